package paste

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"walsim/sim/scenario"
)

// Each form sets the same three settings, and some also hold a password.
var settingsForms = map[string]string{
	"postgresql.conf": "#shared_buffers = 128MB\t# min 128kB\nshared_buffers = 1GB\nMax_WAL_Size = '6 GB' # was max_wal_size = 1GB\nrecovery_prefetch no\nprimary_conninfo = 'password=hunter2'\nshared_buffers=262144#2GB\n# fsync = off",
	"grep":            "postgresql.conf:12:shared_buffers = 2GB\npostgresql.conf:13:#fsync = off\ndb-1  | max_wal_size = 6GB\n> recovery_prefetch = off",
	"patroni":         "Our file:\npostgresql:\n  password: hunter2\n  parameters:\n    shared_buffers: \"2GB\"\n\n    max_wal_size: 6144 # MB\n    recovery_prefetch: off\n    # fsync: off\nThanks!",
	"flow yaml":       "parameters: {shared_buffers: 2GB, max_wal_size: 6GB, recovery_prefetch: false}",
	"yaml list":       "- name: shared_buffers\n  value: 2GB\n- name: max_wal_size\n  value: '6GB'\n- option: recovery_prefetch\n  value: off",
	"loose yaml":      "    shared_buffers: 2GB\n    max_wal_size: 6GB\n    recovery_prefetch: 'off'\n    fsync: {{ hunter2 }}",
	"json":            `{"parameters": {"shared_buffers": 262144, "max_wal_size": "6GB", "recovery_prefetch": "off", "password": "hunter2"}}`,
	"json rows":       `[{"name": "shared_buffers", "setting": "262144"}, {"name": "max_wal_size", "setting": 6144}, {"name": "recovery_prefetch", "setting": "off"}]`,
	"alter system":    "postgres=# ALTER SYSTEM SET shared_buffers TO '2GB';\nalter system set max_wal_size='6GB'; alter system set recovery_prefetch = off;\nALTER SYSTEM SET fsync = off;\nALTER SYSTEM RESET fsync;\n-- ALTER SYSTEM SET fsync = off;",
	"alter in lines":  "postgres=# ALTER SYSTEM SET shared_buffers\npostgres-# TO '2GB';\nALTER SYSTEM\n  SET max_wal_size = -- larger\n  '6GB';\nalter system set\nrecovery_prefetch to off\n# alter system set fsync = off",
	"command line":    `postgres -c shared_buffers=2GB --max-wal-size=6GB -c "recovery_prefetch=off" -c ssl_passphrase_command=hunter2`,
	"compose command": "command:\n  - -c\n  - shared_buffers=2GB\n  - \"-c\"\n  - \"max_wal_size=6GB\"\nargs: [\"-c\", \"recovery_prefetch=off\"]",
	"show all":        "  name | setting | description\n---+---+---\n shared_buffers | 2GB | Sets, for one, the buffers.\n max_wal_size | 6GB | Sets.\n recovery_prefetch | off | Prefetch.\n primary_conninfo | password=hunter2 | Sets.\n(4 rows)",
	"show":            " shared_buffers\n--------\n 2GB\n(1 row)\n\n max_wal_size\n------\n 6GB\n\n recovery_prefetch\n---\n off\n",
	"pg_settings":     " unit | name | setting\n 8kB | shared_buffers | 262144\n MB | max_wal_size | 6144\n x | recovery_prefetch | off",
	"empty first":     " unit | name | setting\n 8kB | shared_buffers | 262144\n MB | max_wal_size | 6144\n  | recovery_prefetch | off",
	"markdown":        "| name | unit | setting |\n|---|---|---|\n| `shared_buffers` | 8kB | 262144 |\n| max_wal_size | MB | 6144 |\n| recovery_prefetch | | off |",
	"expanded":        "-[ RECORD 1 ]--\nname | shared_buffers\nsetting | 262144\nunit | 8kB\nname | max_wal_size\nsetting | 6144\nname | recovery_prefetch\nsetting | off",
	"csv":             "name,setting,unit\n\"shared_buffers\",\"262144\",8kB\nmax_wal_size,6144,MB\nrecovery_prefetch,off,",
	"no separators":   "shared_buffers 262144 8kB\nmax_wal_size\t6144\tMB\nrecovery_prefetch off Prefetch referenced blocks during recovery.",
	"reloaded":        "LOG:  parameter \"max_wal_size\" changed to \"6GB\"\nERROR:  cannot\nSTATEMENT:  ALTER SYSTEM SET fsync = off\nshared_buffers = ‘2GB’\nrecovery_prefetch\u00a0= off\nShould I try max_wal_size=1GB?",
}

func TestEveryFormOfSettingsReadsAlike(t *testing.T) {
	want := scenario.Settings{"shared_buffers": "2GB", "max_wal_size": "6GB", "recovery_prefetch": "off"}
	for form, text := range settingsForms {
		for _, variant := range []string{text, strings.ToUpper(text), strings.ToLower(text), strings.ReplaceAll(text, "\n", " \r\n")} {
			facts, err := read(variant)
			if err != nil || !maps.Equal(facts.Settings, want) {
				t.Errorf("%s: got %+v, %v from\n%s", form, facts, err, variant)
				break
			}
			if kept, _ := json.Marshal(facts); strings.Contains(strings.ToLower(string(kept)), "hunter2") {
				t.Errorf("%s: kept the password", form)
			}
		}
	}
}

func TestAlterSystemsFileWins(t *testing.T) {
	facts, err := Read(Source{"postgresql.auto.conf", strings.NewReader("wal_compression = zstd")}, Source{"postgresql.conf", strings.NewReader("wal_compression = off")})
	if err != nil || facts.Settings["wal_compression"] != "lz4" || len(OfKind(facts.Notes, Assumed)) != 1 {
		t.Errorf("got %+v, %v", facts, err)
	}
}

const controlData = "Latest checkpoint location:           3/2000060\nLatest checkpoint's REDO location:    3/2000028\nLatest checkpoint's full_page_writes: off\nBytes per WAL segment:                67108864\nData page checksum version:           0\n"

func TestControlDataGivesAStartAndAsksForTheRest(t *testing.T) {
	quoted, _ := json.Marshal(controlData)
	for _, text := range []string{controlData, "INFO: pg_controldata:\n  " + strings.ReplaceAll(controlData, "\n", "\n  "), string(quoted), `{"msg":"x","out":` + string(quoted) + "}"} {
		facts := mustRead(t, text)
		s, notes, err := facts.Scenario()
		if err != nil || facts.Redo != 0x302000028 || s.Get("wal_segment_size") != "64MB" || s.Get("full_page_writes") != "off" || s.Get("data_checksums") != "off" || s.Crash.AfterWALBytes != 0 || len(OfKind(notes, Missing)) != 1 {
			t.Errorf("got %+v, %v from %s", facts, err, text)
		}
	}
}

func TestAnOlderServerHasNoChecksumsUnlessItSaysSo(t *testing.T) {
	for text, want := range map[string]string{
		"server_version = 18.1\n":                                "on",
		"server_version = 17.4\n":                                "off",
		"server_version = 17.4\nData page checksum version: 1\n": "on",
		"server_version = 17.4\ndata_checksums | on\n":           "on",
		"server_version = 18.1\nDatenseitenprüfsummenversion: 0": "off",
	} {
		s, _, err := mustRead(t, "shared_buffers = 1GB\n"+text).Scenario()
		if got := s.Get("data_checksums"); err != nil || got != want {
			t.Errorf("%q gives %s, %v", text, got, err)
		}
	}
}

var shapeForms = []string{
	"# select wal_records, wal_fpi, wal_bytes from pg_stat_wal;\n wal_records | wal_fpi | wal_bytes | stats_reset\n---+---+---+---\n 5000 | 100 | 1300000 | 2026-03-04\n(1 row)",
	"-[ RECORD 1 ]---\nwal_records | 5000\nwal_fpi | 100\nwal_bytes | 1300000\nwal_buffers_full | 7",
	"wal_records,wal_fpi,wal_bytes\n5000,100,1300000",
	`{"wal_records": 5000, "wal_fpi": 100, "wal_bytes": 1300000}`,
	"Heap  4000 ( 80.00)  400000 ( 83.19)  819200 (100.00)  1219200 ( 93.78)\n  --------\nTotal   5000   480800 [36.98%]   819200 [63.02%]   1300000 [100%]",
}

func TestEveryFormOfTheWALsShapeReadsAlike(t *testing.T) {
	for _, text := range shapeForms {
		if got := mustRead(t, text).Shape; got != (Shape{5000, 100, 1300000}) {
			t.Errorf("got %+v from\n%s", got, text)
		}
	}
}

// BenchmarkRead's speed should not fall as the text grows, whatever the text.
func BenchmarkRead(b *testing.B) {
	for name, line := range map[string]string{
		"log":           "2026-03-04 10:00:00.000 UTC [9] FATAL:  the database system is starting up\n",
		"jsonlog":       `{"timestamp":"2026-03-04 10:00:00.000 UTC","message":"the database system is starting up"}` + "\n",
		"prose":         "nothing that matters, at some length, as an application would log it\n",
		"unclosed json": "{\"a\":\n",
		"unclosed csv":  "2026-03-04 10:00:00.000 UTC,\"\n",
		"one line":      `{"a":1}`,
	} {
		for _, size := range []scenario.Size{1 << 20, 4 << 20} {
			text := strings.Repeat(line, int(size)/len(line))
			b.Run(name+"/"+size.String(), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					_, _ = read(text)
				}
			})
		}
	}
}
