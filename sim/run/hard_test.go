package run

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"walsim/engine/host"
	"walsim/engine/pg"
	"walsim/engine/server"
	"walsim/engine/wal"
	"walsim/engine/xlog"
	"walsim/sim/scenario"
)

// crashInside returns the last Btree record of each index that a crash left, and why its WAL ends.
func crashInside(t *testing.T, instant scenario.Instant) (last map[pg.Rel]string, end *wal.EndError) {
	t.Helper()
	s := scenario.Scenario{
		Version: 1, Shrink: 1, Workload: scenario.Workload{Kind: scenario.Churn, Scale: 0.01},
		Crash: scenario.Crash{AfterTransactions: 20, Inside: instant}, Settings: scenario.Settings{"wal_buffers": "4"},
	}
	var session Session
	outcome, err := session.Run(t.Context(), s, Options{})
	if err != nil || !outcome.Verified() || !slices.Contains(outcome.Damage.Inside, string(instant)) {
		t.Fatalf("%+v, %v", outcome, err)
	}
	files := session.crash.image.FS()
	control, err := server.ReadControl(files)
	if err != nil {
		t.Fatal(err)
	}
	reader, last := xlog.NewReader(host.Untimed(files), control.WALFormat(), xlog.Access{}), map[pg.Rel]string{}
	reader.Seek(control.Copy.Redo)
	for rec := new(wal.Record); ; {
		if end := reader.Next(rec); end != nil {
			return last, end
		}
		if rec.Rmgr == wal.RmgrBtree {
			last[rec.Blocks[0].Page.Rel] = control.WALFormat().Version.TypeName(rec.Rmgr, rec.Info)
		}
	}
}

func TestACrashInsideAPageSplitKeepsOnlyItsFirstRecord(t *testing.T) {
	last, _ := crashInside(t, scenario.InPageSplit)
	if !slices.ContainsFunc(slices.Collect(maps.Values(last)), func(name string) bool { return strings.Contains(name, "SPLIT") }) {
		t.Errorf("the indexes' last records are %v", last)
	}
}

func TestACrashInsideASpanningRecordKeepsOnlyItsStart(t *testing.T) {
	if _, end := crashInside(t, scenario.InSpanningRecord); end.MissingContinuation == 0 {
		t.Errorf("no record is broken off: %v", end)
	}
}
