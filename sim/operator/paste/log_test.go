package paste

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"walsim/sim/scenario"
)

// recovery is one crash recovery: the seconds past 10:00, and the message.
var recovery = [][2]string{
	{"00.100", "starting PostgreSQL 18.1 on x86_64-pc-linux-gnu, compiled by gcc 14.2.0, 64-bit"},
	{"00.200", "database system was interrupted; last known up at 2026-03-04 09:00:00 UTC"},
	{"02.000", "database system was not properly shut down; automatic recovery in progress"},
	{"02.100", "redo starts at A/F0000000"},
	{"12.100", "redo in progress, elapsed time: 10.00 s, current LSN: B/1000"},
	{"32.500", "invalid record length at B/10000028: expected at least 24, got 0"},
	{"32.600", "redo done at B/10000000 system usage: CPU: user: 4.25 s, system: 1.50 s, elapsed: 30.50 s"},
	{"32.700", "checkpoint starting: end-of-recovery immediate wait"},
	{"40.000", "checkpoint complete: wrote 900 buffers (5.5%), wrote 3 SLRU buffers; 0 WAL file(s) added, 30 removed, 2 recycled; write=3.000 s, sync=4.000 s, total=7.300 s; sync files=9, longest=2.000 s, average=0.400 s; distance=524288 kB, estimate=524288 kB; lsn=B/10000028, redo lsn=B/10000028"},
	{"40.350", "database system is ready to accept connections"},
}

const (
	stderrForm = "2026-03-04 10:00:@ UTC [7] LOG:  $\n"
	finished   = "from A/F0000000, 536,870,912 bytes of WAL, redo 30.50 s, accepting connections after 40.25 s"
)

// written puts each line's seconds at the form's @ and its message at the $.
func written(form string, lines [][2]string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.NewReplacer("@", line[0], "$", line[1]).Replace(form))
	}
	return text.String()
}

func read(texts ...string) (*Facts, error) {
	var sources []Source
	for at, text := range texts {
		sources = append(sources, Source{fmt.Sprint("file", at), strings.NewReader(text)})
	}
	return Read(sources...)
}

func mustRead(t *testing.T, texts ...string) *Facts {
	t.Helper()
	facts, err := read(texts...)
	if err != nil {
		t.Fatal(err)
	}
	return facts
}

func logForms() map[string]string {
	plain := written(stderrForm, recovery)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	reversed := slices.Clone(recovery)
	slices.Reverse(reversed)
	return map[string]string{
		"stderr":         plain,
		"no space":       written("2026-03-04 10:00:@ +05:30 u@dLOG:  $\n", recovery),
		"epoch":          written("17726184@ LOG:  00000: $\n", recovery),
		"compose":        written("\x1b[36mdb-1  |\x1b[0m "+stderrForm+"db-1  | 2026-03-04 10:00:@ UTC [9] FATAL:  the database system is starting up\n", recovery),
		"kubectl":        written("2026-03-04T11:11:11.000000001Z "+stderrForm, recovery),
		"journald":       written("Mar 04 11:11:11 db postgres[7]: "+stderrForm, recovery),
		"syslog":         written("Mar  4 10:00:@ db postgres[7]: [3-1] LOG:  $\n", recovery),
		"patroni":        written("2026-03-04 11:11:11,500 INFO: "+stderrForm, recovery),
		"csvlog":         written("2026-03-04 10:00:@ UTC,,,7,,a.b,1,,2026-03-04 09:59:59 UTC,,0,LOG,00000,\"$\",\"two\nlines\",,,,,,,,\"\",\"startup\",,0\n", recovery),
		"shifted csvlog": written("2026-03-04 10:00:@ UTC,,,7,,a.b,1,,2026-03-04 09:59:59 UTC,,0,LOG,00000,,\"$\"\n", recovery),
		"jsonlog":        written(`{"timestamp":"2026-03-04 10:00:@ UTC","session_start":"2026-03-04 09:59:59 UTC","message":"$"}`+"\n", recovery),
		"pretty json":    written("{\n  \"message\": \"$\",\n  \"timestamp\": \"2026-03-04 10:00:@ UTC\"\n}\n", recovery),
		"cloudnativepg":  written(`pod/db-1 {"ts":"2026-03-04T11:11:11Z","msg":"record","record":{"log_time":"2026-03-04 10:00:@ UTC","message":"$"}}`+"\n", recovery),
		"docker json":    written(`{"log":"2026-03-04 10:00:@ UTC [7] LOG:  $\n","time":"2026-03-04T11:11:11Z"}`+"\n", recovery),
		"newest first":   written(stderrForm, reversed),
		"twice":          plain + plain,
		"windows":        "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"utf-16":         wide,
		"upper case":     strings.ToUpper(plain),
		"spaced":         strings.ReplaceAll(plain, " ", "  "),
		"in a mail":      "Hello, {\"why\n```\n" + written("> "+stderrForm, recovery) + "```\nfsync is slow, I think.\n",
		"zeroed block":   strings.Repeat("\x00", 512) + "\n" + plain,
		"spoofed":        plain + "2026-03-04 10:00:50.000 UTC [8] LOG:  statement: select 'redo starts at 0/1'\n",
		"no line ends":   strings.ReplaceAll(plain, "\n", " "),
		"escaped ends":   strings.ReplaceAll(plain, "\n", `\n`),
		"spoofed twice":  plain + "2026-03-04 10:00:50.000 UTC [8] LOG:  statement: select 'LOG:  a LOG:  redo starts at 0/1'\n",
		"german": strings.NewReplacer("starting PostgreSQL 18.1 on", "PostgreSQL 18.1 startet auf", "redo starts at", "Redo beginnt bei", "redo done at", "Redo fertig bei",
			"user: 4.25", "Benutzer: 4,25", "system: 1.50", "System: 1,50", "elapsed: 30.50", "verstrichen: 30,50",
			"database system is ready to accept connections", "Datenbanksystem ist bereit, um Verbindungen anzunehmen").Replace(plain),
	}
}

func TestEveryFormOfALogReadsAlike(t *testing.T) {
	for form, text := range logForms() {
		t.Run(form, func(t *testing.T) {
			facts := mustRead(t, text)
			if len(facts.Log.Attempts) != 1 || summary(facts.Log.Attempts[0]) != finished || len(facts.Settings) > 0 {
				t.Fatalf("got %v and %v", facts.Log.Attempts, facts.Settings)
			}
			a := facts.Log.Attempts[0]
			if got := fmt.Sprint(*a.BeforeRedoS, *a.RedoUserS, *a.RedoSystemS, *a.CheckpointS, a.CheckpointBuffers, a.SegmentsCleared); got != "2 4.25 1.5 7.3 900 32" {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestPartialLogs(t *testing.T) {
	lines := func(from, to int) string { return written(stderrForm, recovery[from:to]) }
	later := func(text string) string { return strings.ReplaceAll(text, " 10:00:", " 10:05:") }
	const killed = "from A/F0000000, at least 268,439,552 bytes of WAL, still closed when its log ends after 12.00 s"
	old := slices.Clone(recovery[1:7])
	old[5][1] = "redo done at B/10000000"
	for name, c := range map[string]struct {
		texts    []string
		attempts int
		want     string
	}{
		"no prefix":          {[]string{written("LOG:  $\n", recovery)}, 1, "redo 30.50 s, accepting connections after an unknown total"},
		"killed":             {[]string{lines(0, 5)}, 1, killed},
		"killed twice":       {[]string{lines(0, 5) + later(lines(0, 4))}, 2, killed},
		"killed, then done":  {[]string{lines(0, 5) + later(lines(0, 10))}, 2, finished},
		"done, then killed":  {[]string{lines(0, 10) + later(lines(0, 5))}, 1, killed},
		"rotated":            {[]string{lines(5, 10), lines(0, 5)}, 1, finished},
		"top cut":            {[]string{lines(4, 10)}, 1, "536,870,912 bytes of WAL, redo 30.50 s, accepting connections after an unknown"},
		"with controldata":   {[]string{lines(4, 5), "Latest checkpoint's REDO location:    A/F0000000"}, 1, "at least 268,439,552"},
		"cut in an LSN":      {[]string{lines(0, 6) + "LOG:  redo done at B/10000"}, 1, " 536,870,952 bytes"},
		"no CPU part":        {[]string{written(stderrForm, old)}, 1, " 536,870,912 bytes of WAL, redo 30.50 s, still closed"},
		"clocks change zone": {[]string{lines(0, 9) + strings.Replace(lines(9, 10), "UTC", "CEST", 1)}, 1, "an unknown total"},
	} {
		facts := mustRead(t, c.texts...)
		if got := summary(*facts.Log.Furthest()); len(facts.Log.Attempts) != c.attempts || !strings.Contains(got, c.want) {
			t.Errorf("%s: chose %q of %d attempts", name, got, len(facts.Log.Attempts))
		}
	}
}

func TestALinkHoldsTheFiguresAndNoText(t *testing.T) {
	failed := written(stderrForm, recovery[:7]) + "FATAL:  hunter2: No space left on device\nshared_buffers = 1GB\n"
	figures := mustRead(t, failed).Figures()
	back, err := FromFigures(figures)
	if err != nil || string(back.Figures()) != string(figures) || back.Log.Cause != "disk-full" || strings.Contains(string(figures), "file0") || strings.Contains(string(figures), "hunter2") {
		t.Errorf("%v from %s", err, figures)
	}
	for _, garbled := range []string{string(figures[:99]), `{"log": {"state": "looping"}}`, `{"log": {"state": "no-crash"}, "settings": {"fsync": "run this"}}`} {
		if _, err := FromFigures([]byte(garbled)); err == nil {
			t.Errorf("took %s", garbled)
		}
	}
}

func TestTheRedoRangeBecomesTheCrash(t *testing.T) {
	s, _, err := mustRead(t, written(stderrForm, recovery)).Scenario()
	if err != nil || s.Crash.AfterWALBytes != 512<<20 || !s.Crash.HoldCheckpoints || s.Crash.Cache != scenario.CacheCold {
		t.Errorf("got %+v, %v", s.Crash, err)
	}
	restarted := slices.Clone(recovery)
	restarted[0][1] = "all server processes terminated; reinitializing"
	s, _, _ = mustRead(t, written(stderrForm, restarted)).Scenario()
	if s.Crash.Cache != scenario.CacheKept {
		t.Errorf("the cache is %s after a backend's crash", s.Crash.Cache)
	}
}

func TestOrdinaryCheckpointsGiveTheWALRate(t *testing.T) {
	facts := mustRead(t, written(stderrForm, [][2]string{
		{"00", "checkpoint starting: time"}, {"10", "checkpoint complete: distance=999999 kB"},
		{"40", "checkpoint starting: wal"}, {"45", "checkpoint complete: distance=40960 kB"},
	}))
	if facts.Log.Checkpoints.WALRate != 1<<20 || len(facts.Log.Attempts) > 0 {
		t.Errorf("got %v bytes a second, and %v", facts.Log.Checkpoints.WALRate, facts.Log.Attempts)
	}
}

func TestMaxWALSizeIsInferredWithTheServersCompletionTarget(t *testing.T) {
	checkpoint := written(stderrForm, [][2]string{{"00", "checkpoint starting: wal"}, {"10", "checkpoint complete: distance=2097152 kB"}})
	for given, want := range map[string]string{"": "3904MB", "checkpoint_completion_target = 0.5": "3GB", "server_version = 13.4": "3GB"} {
		s, _, err := mustRead(t, checkpoint+given).Scenario()
		if got := s.Get("max_wal_size"); err != nil || got != want {
			t.Errorf("with %q: got %s, %v; want %s", given, got, err, want)
		}
	}
}

func TestUselessInputNamesItsCause(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                             "file0 is empty",
		"\x1f\x8b\x08\x00\x00":            "is not text",
		"LOG:  redo zaczyna od 0/1000028": "may be about redo, in words that are not known",
		"dear all":                        "holds no crash recovery log",
		strings.Repeat("x", MaxBytes+1):   "more than 64MB",
		"fsync = on\nshared_buffers = 4Gi secret": "file0, line 2: shared_buffers has a value that cannot be read",
		"we run with shared_buffers=4GB":          "line 1 names shared_buffers",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestALogThatAMailProgramFolded(t *testing.T) {
	for width := narrowestMail; width <= widestMail; width += 2 {
		for _, quote := range []string{"", "> "} {
			var text strings.Builder
			for whole := range strings.Lines(written("2026-03-04 10:00:@ UTC [70123] app postgres LOG:  $\n", recovery)) {
				line := quote
				for word := range strings.FieldsSeq(whole) {
					if len(line)+len(word) > width {
						text.WriteString(strings.TrimSpace(line) + "\n")
						line = quote
					}
					line += word + " "
				}
				text.WriteString(strings.TrimSpace(line) + "\n")
			}
			facts := mustRead(t, text.String()+"shared_buffers = 1GB\n")
			s, _, _ := facts.Scenario()
			if got := summary(*facts.Log.Last()); got != finished || s.Get("shared_buffers") != "1GB" {
				t.Errorf("at %d: %s", width, got)
			}
		}
	}
}

func TestASettingInYAMLIsPlacedOnItsOwnLine(t *testing.T) {
	_, notes, _ := mustRead(t, "postgresql:\n  parameters:\n    fsync: on\n    shared_buffers: 2GB\n    # shared_buffers: 1GB\n").Scenario()
	if got := fmt.Sprint(notes); !strings.Contains(got, "2GB (file0, line 4)") || !strings.Contains(got, "on (file0, line 3)") {
		t.Error(got)
	}
}
