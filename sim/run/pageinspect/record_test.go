package pageinspect_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"walsim/engine/format/pg"
	"walsim/internal/testtool"
	"walsim/sim/run"
	"walsim/sim/run/probe"
	"walsim/sim/scenario"
)

var workloads = []string{
	`"workload": {"kind": "tpcb-like", "scale": 0.02}, "crash": {"after_transactions": 200}`,
	`"workload": {"kind": "churn", "scale": 0.02}, "crash": {"after_transactions": 2500, "hold_checkpoints": true}`,
	`"workload": {"kind": "truncating", "scale": 0.02}, "crash": {"after_transactions": 600}, "settings": {"wal_compression": "lz4"}`,
	`"workload": {"kind": "load", "scale": 0.05}`,
}

// eachRecord goes back from the last record of a recovery to its first. Its crashed WAL goes into dir, unless that is empty.
func eachRecord(t *testing.T, strategy, fields, dir string, visit func(*probe.Record)) {
	t.Helper()
	s, err := scenario.Parse([]byte(`{"version": 1, "shrink": 1, "host": {"files": 0}, "resume": {"clients": 0}, "lanes": [{"strategy": "` + strategy + `"}], ` + fields + `}`))
	if err != nil {
		t.Fatal(err)
	}
	var session run.Session
	defer session.Close()
	_, err = session.Run(t.Context(), s, run.Options{Export: func(path string, contents io.Reader) error {
		if dir == "" || !strings.HasPrefix(path, "pg_wal/") {
			return nil
		}
		segment, err := io.ReadAll(contents)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, filepath.Base(path)), segment, 0o644)
	}})
	if err != nil {
		t.Fatal(err)
	}
	ask := func(request probe.Request) *probe.Answer {
		request.Scenario = s
		answer, err := session.Probe(t.Context(), request, run.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return answer
	}
	last := ask(probe.Request{Step: math.MaxInt64}).Steps
	for record := ask(probe.Request{Step: last}).Record; record != nil; {
		visit(record)
		previous := binary.LittleEndian.Uint64(record.Parts[0].Fields[2].Bytes)
		record = ask(probe.Request{Step: last, Record: max(pg.LSN(previous), 1)}).Record
	}
}

func TestFieldsCoverEveryRecord(t *testing.T) {
	types := map[string]bool{}
	for _, fields := range workloads {
		eachRecord(t, "stock", fields, "", func(record *probe.Record) {
			types[record.Type] = true
			at, kept := 0, 0
			for _, part := range record.Parts {
				for _, field := range part.Fields {
					if field.At != at || field.Length <= 0 || len(field.Bytes) == 0 {
						t.Fatalf("%s: %+v follows byte %d", record.Type, field, at)
					}
					at, kept = at+field.Length, kept+len(field.Bytes)
				}
			}
			if at != record.Length || kept > 20<<10 {
				t.Fatalf("%s: the fields cover %d of %d bytes, and hold %d", record.Type, at, record.Length, kept)
			}
			if !strings.HasSuffix(record.Words, ".") || strings.Contains(record.Words, "  ") || strings.Contains(record.Words, " .") {
				t.Fatalf("%s reads %q", record.Type, record.Words)
			}
		})
	}
	if len(types) < 20 {
		t.Errorf("the workloads wrote only %v", slices.Sorted(maps.Keys(types)))
	}
}

func TestTheRecordThatEndedARecoveryIsPutIntoWords(t *testing.T) {
	const crashesAgain = `"workload": {"scale": 0.02}, "crash": {"after_transactions": 20, "again": [{"after_s": 0.001, "inside": "checkpoint"}]}`
	var words string
	eachRecord(t, "unwaited-checkpoint", crashesAgain, "", func(record *probe.Record) {
		if record.Type == "XLOG/END_OF_RECOVERY" {
			words = record.Words
		}
	})
	if !strings.Contains(words, "where a recovery ended") {
		t.Errorf("it reads %q", words)
	}
}

var (
	dumpLine  = regexp.MustCompile(`^rmgr: (\w+) +len \(rec/tot\): +\d+/ *(\d+), tx: +(\d+), lsn: 0/0*(\w+), prev 0/0*(\w+), desc: (\S+)(.*)`)
	dumpField = regexp.MustCompile(`(\w+): (\[[^]]*]|\w+)`)
)

func TestRecordsReadAsPgWaldumpReadsThem(t *testing.T) {
	postgres := testtool.PostgreSQL(t, 18)
	compared := map[string]bool{}
	for _, fields := range workloads {
		dir, ours, first := postgres.TempDir(), map[string]*probe.Record{}, ""
		eachRecord(t, "stock", fields, dir, func(record *probe.Record) {
			first = record.LSN.String()
			ours[first] = record
		})
		dump, _ := postgres.Command("pg_waldump", "--path", dir, "--start", first).Output() // it fails where the WAL ends
		for line := range bytes.Lines(dump) {
			theirs := dumpLine.FindStringSubmatch(string(line))
			record := ours["0/"+theirs[4]]
			delete(ours, "0/"+theirs[4])
			if record == nil || record.Type != theirs[1]+"/"+theirs[6] || strconv.Itoa(record.Length) != theirs[2] {
				t.Fatalf("%s is %+v", line, record)
			}
			want := map[string]string{"transaction": theirs[3], "previous record": "0/" + theirs[5]}
			for _, field := range dumpField.FindAllStringSubmatch(theirs[7], -1) {
				want[field[1]] = field[2]
			}
			for _, part := range record.Parts {
				for _, field := range part.Fields {
					if value, printed := want[field.Name]; printed && !strings.HasPrefix(part.Title, "Block reference") {
						compared[field.Name] = true
						if value != field.Value {
							t.Fatalf("%s has %s as %s", line, field.Name, field.Value)
						}
					}
				}
			}
		}
		if len(ours) > 0 {
			t.Errorf("pg_waldump did not print %d records", len(ours))
		}
	}
	if len(compared) < 20 {
		t.Errorf("only these fields were compared: %v", slices.Sorted(maps.Keys(compared)))
	}
}
