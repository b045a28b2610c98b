package report

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

func TestNumbers(t *testing.T) {
	for _, c := range [][2]string{
		{Seconds(0.0421), "42 ms"}, {Seconds(0.0999), "0.10 s"}, {Seconds(0.999), "1.0 s"}, {Seconds(99.97), "100 s"},
		{Seconds(1050), "17.5 min"}, {Seconds(9000), "2.5 h"}, {Seconds(0.00025), "0.25 ms"},
		{Number(0.042), "0.042"}, {Number(3.14), "3.1"}, {Number(9.97), "10"}, {Number(-1240.2), "-1,240"}, {Number(1e-9), "0"},
		{About(25139), "25,100"}, {About(999), "999"}, {Count(1234567), "1,234,567"}, {Counted(1, "page"), "1 page"}, {Counted(0, "page"), "0 pages"},
		{Bytes(512), "512 bytes"}, {Bytes(1<<20 - 1), "1 MB"}, {Bytes(3 << 29), "1.5 GB"},
		{Percent(0.001), "<1%"}, {Percent(0.998), ">99%"}, {Percent(1), "100%"},
		{LogLine(result.LogLine{AtS: 3661.0996, Level: "LOG", Message: "redo done"}), "01:01:01.100 LOG:  redo done"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func sound(strategy string, acceptS float64) result.Recovery {
	return result.Recovery{Strategy: strategy, Verified: true, Opened: true, TimeToAcceptS: acceptS, DowntimeS: acceptS, FullyRecoveredS: acceptS}
}

func routed(via, strategy string, startedS, acceptS float64) result.Recovery {
	r := sound(strategy, acceptS)
	r.Via, r.Label, r.StartedS, r.DowntimeS = via, strategy+" via "+via, startedS, startedS+acceptS
	return r
}

func TestNotesAreInEveryExport(t *testing.T) {
	lane := routed("restore", "on-demand", 1, 1)
	lane.Notes = []string{"it changes nothing"}
	for form, write := range Forms {
		if export := write(Figures([]result.Recovery{lane}), Provenance{}); !strings.Contains(export, lane.Notes[0]) {
			t.Errorf("no note in the %s:\n%s", form, export)
		}
	}
}

func TestSentencesAtTheEdges(t *testing.T) {
	var plan scenario.Plan
	plan.Workload.Kind, plan.Workload.Clients = "tpcb-like", 1
	floor, dead, brief := sound("stock", 1), result.Recovery{}, sound("on-demand", 0.221)
	floor.Standby = &result.Standby{KeepsUp: true, WALBytesPerS: 20 << 20, MostWALBytesPerS: 20 << 20, Limit: result.LimitCPU}
	dead.Standby = &result.Standby{WALBytesPerS: 20 << 20}
	brief.Deferred, brief.FullyRecoveredS = &result.Deferred{PendingPages: 445}, 0.224
	work, _, _ := strings.Cut(Backlog(&result.Result{Workload: result.Workload{Transactions: 1}}, plan), ",")
	for _, c := range [][2]string{
		{work, "1 client ran 1 tpcb-like transaction"},
		{Standby(&floor), "The standby keeps up with 20 MB of WAL a second."},
		{Standby(&dead), "The standby stopped."},
		{owed(&brief, "It"), "It is still replaying 445 pages for another 3 ms."},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestTell(t *testing.T) {
	stock, lazy, broken := sound("stock", 20), sound("on-demand", 4), sound("instant", 1)
	stock.Phases = []result.Phase{{Name: result.PhaseRedo, EndS: 15, Limit: result.LimitIOPS, Spent: result.Spent{PageReadS: 14, CPUS: 1}}}
	lazy.Deferred, lazy.FullyRecoveredS = &result.Deferred{PendingPages: 9000}, 30
	broken.Verified, broken.Problems = false, []result.Problem{{What: "a commit is missing"}}
	twice, full := sound("on-demand", 6), sound("stock", 1)
	twice.Phases = []result.Phase{
		{Name: result.PhaseSync, EndS: 0.1}, {Name: result.PhaseScan, StartS: 0.1, EndS: 5, Limit: result.LimitThroughput, Crashed: true},
		{Name: result.PhaseSync, StartS: 5, EndS: 5.1}, {Name: result.PhaseScan, StartS: 5.1, EndS: 6, Limit: result.LimitCPU},
	}
	full.Problems = []result.Problem{{FoundBy: result.FoundByEngine, When: result.WhileRunning, What: "no space left"}}
	fast := sound("stock", 2)
	fast.Label, fast.Disk = "stock on nvme, fsync=off", "nvme"
	near, tuned := sound("stock", 0.60), sound("stock", 10)
	near.Disk, tuned.Label = "io2", "stock, recovery_prefetch=off"
	slowTwice, quickTwice := sound("stock", 40), sound("on-demand", 42)
	slowTwice.DowntimeS, quickTwice.DowntimeS = 20, 6
	unwaited := sound("unwaited-checkpoint", 16)
	unwaited.BackgroundCheckpoint, unwaited.WALReplayedBytes = &result.BackgroundCheckpoint{StartS: 16, EndS: 50}, 1<<30
	lossy, slowFailover, restored, caughtUp := routed("failover", "stock", 5, 1), routed("failover", "early-promotion", 5, 25), routed("restore", "stock", 50, 10), routed("catch-up", "stock", 0, 9)
	lossy.LostCommits, lossy.LostS = 12, 0.5
	lossy.Phases = []result.Phase{{Name: result.PhaseDetect, EndS: 5}, {Name: result.PhaseRedo, StartS: 5, EndS: 6}}
	caughtUp.DowntimeS, caughtUp.FullyRecoveredS, caughtUp.WALReplayedBytes = 0.1, 8.9, 1<<30
	const noWayBack = "A catch-up is no way back from a crash: its primary stays up, and clients wait only for the switchover."
	for name, c := range map[string]struct {
		lanes            []result.Recovery
		headline, detail string
	}{
		"a win at a price": {[]result.Recovery{stock, lazy}, "On-demand accepts connections after 4.0 s. Stock needs 20.0 s.",
			"The winner is back 5 times sooner. But it is still replaying 9,000 pages until 30.0 s. " +
				"Stock spends 75% of its downtime in redo, mostly reading pages, limited by the disk's IOPS."},
		"a label in lower case": {[]result.Recovery{{Label: "kept current", Opened: true, TimeToAcceptS: 2, DowntimeS: 2}}, `"kept current" accepts connections after 2.0 s.`, ""},
		"the first lane wins": {[]result.Recovery{sound("stock", 8), sound("parallel", 10)},
			"Stock accepts connections after 8.0 s. Parallel needs 10.0 s.", "The winner has 20% less downtime."},
		"one change at a time": {[]result.Recovery{sound("stock", 10), sound("parallel", 8), fast},
			"Parallel accepts connections after 8.0 s. Stock needs 10.0 s.",
			"The winner has 20% less downtime. On another disk, Stock on NVMe (fsync=off) accepts connections after 2.0 s."},
		"another disk that gains nothing": {[]result.Recovery{sound("stock", 1), sound("parallel", 0.61), near},
			"Parallel accepts connections after 0.61 s. Stock needs 1.0 s.", "The winner is back 1.6 times sooner."},
		"equal once rounded": {[]result.Recovery{sound("stock", 1.04), sound("parallel", 1)}, "A tie: Stock and Parallel accept connections after about 1.0 s.", ""},
		"a tuned stock lane": {[]result.Recovery{tuned, sound("stock", 20), sound("parallel", 8)},
			"Parallel accepts connections after 8.0 s: 20% less downtime than the best stock lane, and 2.5 times sooner than Stock.",
			"The best stock lane is Stock (recovery_prefetch=off), at 10.0 s. Stock needs 20.0 s."},
		"downtime is summed": {[]result.Recovery{slowTwice, quickTwice}, "On-demand is down for 6.0 s in all. Stock is down for 20.0 s.", "The winner has 70% less downtime."},
		"a checkpoint after opening": {[]result.Recovery{sound("stock", 20), unwaited}, "Unwaited checkpoint accepts connections after 16.0 s. Stock needs 20.0 s.",
			"The winner has 20% less downtime. But it checkpoints beside its clients. Until that ends at 50.0 s, another crash replays the same 1 GB of WAL, and all since."},
		"a standby is no stock restart": {[]result.Recovery{sound("stock", 10), sound("parallel", 8), routed("failover", "stock", 0, 2)},
			"Stock via failover accepts connections after 2.0 s. Parallel needs 8.0 s.",
			"The winner is back 4 times sooner. Among the restarts: Parallel accepts connections after 8.0 s. Stock needs 10.0 s."},
		"a tie": {[]result.Recovery{sound("stock", 10), sound("pipelined", 9.9)},
			"A tie: Stock and Pipelined accept connections after about 10.0 s.", ""},
		"wrong data never wins": {[]result.Recovery{sound("stock", 8), broken}, "Stock accepts connections after 8.0 s.",
			"Instant opens after 1.0 s, but fails verification: a commit is missing."},
		"a second crash": {[]result.Recovery{twice}, "On-demand accepts connections after 6.0 s.",
			"On-demand spends 90% of its last recovery scanning the WAL, limited by the CPU. " +
				"Further crashes make the server start 2 times. Downtime is the sum of its outages. Other times count from the first crash, and phases and counts are those of its last start."},
		"an error is not wrong data": {[]result.Recovery{sound("parallel", 8), full}, "Parallel accepts connections after 8.0 s.",
			"Stock opens after 1.0 s, and then stops with an error: no space left."},
		"routes": {[]result.Recovery{sound("stock", 18), restored, lossy, slowFailover},
			"Stock via failover accepts connections after 6.0 s with 12 commits lost. Stock needs 18.0 s.",
			"The winner is back 3 times sooner. Stock via restore needs 60.0 s. The acknowledged work that Stock via failover loses is from the last 0.50 s before the crash. " +
				"Stock via failover spends 83% of its downtime waiting for the failure to be detected. " +
				"Among the failovers: Stock via failover accepts connections after 6.0 s with 12 commits lost. Early promotion via failover needs 30.0 s."},
		"a catch-up never wins": {[]result.Recovery{caughtUp, sound("stock", 18)}, "Stock accepts connections after 18.0 s.",
			"Stock via catch-up catches up on 1 GB of WAL in 8.9 s. " + noWayBack},
		"only a catch-up": {[]result.Recovery{caughtUp}, "Stock via catch-up catches up on 1 GB of WAL in 8.9 s.", noWayBack},
		"nothing opens":   {[]result.Recovery{{Strategy: "stock"}}, "The database did not come back intact.", "Stock never accepts connections."},
	} {
		if got := Tell(c.lanes); got.Headline != c.headline || got.Detail() != c.detail {
			t.Errorf("%s:\n%s\n%s", name, got.Headline, got.Detail())
		}
	}
}

func awkwardTable() (Table, Provenance) {
	lanes := []result.Recovery{sound("stock", 1.23456), sound("stock", 2), sound("stock", 3)}
	lanes[0].Label, lanes[1].Label, lanes[2].Label = "\t=cmd|x", "<b>a|b</b>\n# c", strings.Repeat("long", 30)
	for range 6 {
		lanes = append(lanes, sound("on-demand+combined-reads", 4))
	}
	return Figures(lanes), Provenance{Version: "1.2", Machine: "2 cores", Shrink: 8, Reproduce: "walsim run default"}
}

func TestEveryExportCarriesItsProvenance(t *testing.T) {
	table, from := awkwardTable()
	for _, export := range []string{table.Markdown(from), table.Text(from), table.CSV(from)} {
		for _, want := range []string{"Simulated by walsim 1.2", "2 cores", "shrink factor 8", "walsim run default"} {
			if !strings.Contains(oneLine(export), want) {
				t.Errorf("no %q in:\n%s", want, export)
			}
		}
	}
}

func TestTextFitsAMailingList(t *testing.T) {
	table, from := awkwardTable()
	text := table.Text(from)
	for line := range strings.SplitSeq(text, "\n") {
		if length(line) > MailWidth {
			t.Errorf("too wide: %q", line)
		}
	}
	if got := strings.Count(text, "verified"); got != len(table.Columns) {
		t.Errorf("%d of %d lanes are in:\n%s", got, len(table.Columns), text)
	}
}

func TestALongRowNameCutsNoFigure(t *testing.T) {
	const figure = "12.3 s (11.1 to 13.2) *"
	for _, nameLength := range []int{60, MailWidth, 2 * MailWidth} {
		table := Table{Columns: []string{"Stock", "Parallel"}, Rows: []Row{{Name: strings.Repeat("x", nameLength), Cells: []Cell{{Text: figure}, {Text: figure}}}}}
		if text := table.Text(Provenance{}); strings.Count(text, figure) != 2 || strings.Count(text, table.Rows[0].Name) != 2 {
			t.Errorf("want a block for each whole figure:\n%s", text)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	table, from := awkwardTable()
	if markdown := table.Markdown(from); !strings.Contains(markdown, `| \<b\>a\|b\</b\> # c |`) {
		t.Errorf("markup survives in:\n%s", markdown)
	}
	records, err := csv.NewReader(strings.NewReader(table.CSV(from))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	accept := slices.Index(records[0], "Accepts connections (s)")
	if got := records[1]; got[0] != "'=cmd|x" || got[accept] != "1.23456" {
		t.Errorf("the first lane is %q", got)
	}
}

func TestAWorkloadThatStoppedIsNotASaving(t *testing.T) {
	w := result.Workload{DurationS: 1, SegmentsPreallocated: 25, Unpreallocated: &result.Workload{DurationS: 4}}
	if got := Preallocation(w); !strings.Contains(got, "75% less") {
		t.Errorf("finished: %s", got)
	}
	w.Error = "no space left on device"
	if got := Preallocation(w); strings.Contains(got, "less") || !strings.Contains(got, "25 WAL segments") {
		t.Errorf("stopped: %s", got)
	}
}

func TestRareFiguresShowOnlyWhereALaneHasThem(t *testing.T) {
	lanes := []result.Recovery{sound("parallel", 1), sound("instant", 1)}
	lanes[1].Deferred = &result.Deferred{}
	plain := len(Figures(lanes).Rows)
	lanes[0].Barriers, lanes[1].Deferred = 3, &result.Deferred{SpilledBytes: 1, TailBytes: 1, WALBeyondWindow: 1}
	if got := len(Figures(lanes).Rows) - plain; got != 4 {
		t.Errorf("%d more rows, not 4", got)
	}
}

func TestNoRatioIsWrittenAsOneTimes(t *testing.T) {
	for ratio, want := range map[float64]string{1: "1.00 times", 1.04: "1.04 times", 0.997: "1.00 times", 1.06: "1.1 times", 2: "2 times"} {
		if got := Times(ratio); got != want {
			t.Errorf("%v is %q", ratio, got)
		}
	}
}
