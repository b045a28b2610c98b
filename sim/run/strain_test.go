package run

import (
	"testing"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

func timed(t *testing.T, s scenario.Scenario) []result.Recovery {
	t.Helper()
	r, err := Run(t.Context(), s, Options{Unverified: true, Frugal: true})
	if err != nil {
		t.Fatal(err)
	}
	return r.Recoveries
}

// holds reports whether a full-size figure is in a miniature's range or, if that has none, within 15% of its figure.
func holds(full, figure, low, high float64) bool {
	if high == 0 {
		low, high = figure/1.15, figure*1.15
	}
	return low <= full && full <= high
}

func requireTimesHeld(t *testing.T, full, small result.Recovery) {
	t.Helper()
	if !holds(full.TimeToAcceptS, small.TimeToAcceptS, small.TimeToAcceptLowS, small.TimeToAcceptHighS) {
		t.Errorf("%s opens after %g s, and its miniature after %g (%g to %g)", full.Label, full.TimeToAcceptS, small.TimeToAcceptS, small.TimeToAcceptLowS, small.TimeToAcceptHighS)
	}
	if !holds(full.FullyRecoveredS, small.FullyRecoveredS, small.FullyRecoveredLowS, small.FullyRecoveredHighS) {
		t.Errorf("%s is recovered after %g s, and its miniature after %g (%g to %g)", full.Label, full.FullyRecoveredS, small.FullyRecoveredS, small.FullyRecoveredLowS, small.FullyRecoveredHighS)
	}
}

func TestAMiniaturesFailoverHoldsTheFullSizeFigures(t *testing.T) {
	const starved = " disk.profile=custom disk.iops=400 disk.mib_per_s=40"
	lanes := []string{"stock" + starved, "early-promotion" + starved, "stock disk.profile=custom disk.iops=8000 disk.mib_per_s=12", "stock disk.profile=gp3"}
	at := func(shrink string) []result.Recovery {
		return timed(t, routed(t, lanes, shrink, "via=failover", "workload.scale=8", "workload.clients=8", "crash.after_transactions=20000",
			"crash.kind=power", "wal_segment_size=16MB", "shared_buffers=64MB"))
	}
	full := at("shrink=1")
	if full[0].LostCommits < 1000 {
		t.Fatalf("the starved standby loses only %d commits", full[0].LostCommits)
	}
	for _, shrink := range []string{"shrink=6", "shrink=20"} {
		for i, small := range at(shrink) {
			requireTimesHeld(t, full[i], small)
			const inFlight = 8 // a commit for each client
			if lost := full[i].LostCommits; lost > inFlight && !holds(float64(lost), float64(small.LostCommits), 0, float64(small.LostCommitsHigh)) {
				t.Errorf("%s loses %d commits, and with %s %d, or up to %d", small.Label, lost, shrink, small.LostCommits, small.LostCommitsHigh)
			}
			if small.HasAnyRange() && len(small.Notes) == 0 {
				t.Errorf("%s does not say why it has a range", small.Label)
			}
		}
	}
}

func TestAFailoverThatIsSureEnoughHasNoRange(t *testing.T) {
	for _, lane := range shrunk(t, "stock via=failover detect_s=30", "stock via=failover disk.profile=nvme") {
		if lane.HasRange() || lane.FullyRecoveredHighS > 0 {
			t.Errorf("%s opens after %g to %g s", lane.Label, lane.TimeToAcceptLowS, lane.TimeToAcceptHighS)
		}
	}
}

func TestAMiniatureTooShortForInstantHoldsTheFullSizeDrain(t *testing.T) {
	at := func(shrink string) result.Recovery {
		return timed(t, small(t, "instant", shrink, "workload.scale=20", "crash.after_transactions=2000", "crash.cache=cold",
			"wal_segment_size=16MB", "shared_buffers=128MB", "instant_index_interval=2MB"))[0]
	}
	full := at("shrink=1")
	for _, shrink := range []string{"shrink=4", "shrink=20"} {
		small := at(shrink)
		requireTimesHeld(t, full, small)
		if small.FullyRecoveredHighS == 0 {
			t.Errorf("with %s there is no range", shrink)
		}
	}
}

func TestChurnWithCheckpointsRunsAtFullSizeOrHasARange(t *testing.T) {
	churn := func(changes ...string) scenario.Scenario {
		return routed(t, []string{"stock", "stock via=restore"}, append([]string{"workload.kind=churn", "workload.scale=2", "shared_buffers=128MB", "crash.cache=cold"}, changes...)...)
	}
	if long := timed(t, churn("shrink=0", "crash.after_transactions=100000"))[0]; !long.HasRange() {
		t.Errorf("a long run gives a bare %v s", long.TimeToAcceptS)
	}
	full, err := Run(t.Context(), churn("shrink=0", "crash.after_transactions=5000"), Options{Unverified: true, Frugal: true})
	if err != nil || full.Shrink != 1 || full.Workload.Checkpoints == 0 {
		t.Fatalf("a short run gives %+v, %v", full, err)
	}
	for _, shrink := range []string{"shrink=2", "shrink=10"} {
		for i, small := range timed(t, churn(shrink, "crash.after_transactions=5000")) {
			requireTimesHeld(t, full.Recoveries[i], small)
		}
	}
}

func TestUpkeepIsNotCountedAmongLostCommits(t *testing.T) {
	// A tenth of churn's transactions find no row to change, and so have nothing to lose.
	for workload, want := range map[string]int64{"workload.kind=truncating": 300, "workload.kind=churn": 270, "workload.drops=20": 300} {
		r := eachVerified(t, routed(t, []string{"stock via=failover standby.cut_at_s=0.001"}, workload, "crash.after_transactions=300"))
		if lost := r.Recoveries[0].LostCommits; lost > r.Workload.Transactions || lost < want-want/20 {
			t.Errorf("%s: a standby that got nothing loses %d of %d transactions", workload, lost, r.Workload.Transactions)
		}
	}
}

func TestOnlyAMiniaturesLatenciesAreRough(t *testing.T) {
	for shrink, want := range map[string]bool{"shrink=1": false, "shrink=3": true} {
		lane := eachVerified(t, small(t, "stock", shrink, "resume.clients=2", "crash.after_transactions=300")).Recoveries[0]
		if lane.Resumed.LatencyMs.Rough != want || lane.Everyday.LatencyMs.Rough != want {
			t.Errorf("%s gives %+v and %+v", shrink, lane.Resumed.LatencyMs, lane.Everyday.LatencyMs)
		}
	}
}
