package run

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"walsim/sim/run/probe"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// routed is a small scenario with a lane for each text: a strategy, and then that lane's changes.
func routed(t testing.TB, lanes []string, changes ...string) scenario.Scenario {
	t.Helper()
	var strategies []string
	for i, lane := range lanes {
		words := strings.Fields(lane)
		strategies = append(strategies, words[0])
		for _, change := range words[1:] {
			changes = append(changes, fmt.Sprintf("lanes[%d].%s", i, change))
		}
	}
	return small(t, strings.Join(strategies, ","), changes...)
}

// eachVerified runs a scenario whose lanes must all verify, each with its own share of the commits.
func eachVerified(t testing.TB, s scenario.Scenario) *result.Result {
	t.Helper()
	return mustRun(t, s, Options{Trace: true})
}

const slowDisk = "disk.profile=custom disk.iops=300 disk.read_latency_ms=3"

func TestEveryRouteThatLosesNothingOpensWithTheRestartsRows(t *testing.T) {
	s := routed(t, []string{"stock", "parallel via=restore", "combined-reads+pipelined via=catch-up", "pipelined via=failover detect_s=1"}, "workload.rate=200", "crash.after_s=5", "disk.profile=nvme")
	for _, lane := range verified(t, s).Recoveries {
		if lane.LostCommits != 0 {
			t.Errorf("%s lost %d commits", lane.Label, lane.LostCommits)
		}
	}
}

func TestAddingARouteChangesNoOtherLane(t *testing.T) {
	alone, beside := verified(t, routed(t, []string{"stock label=a"})), eachVerified(t, routed(t, []string{"stock label=a", "stock via=restore"}))
	beside.Recoveries[0].Trace = nil
	if !reflect.DeepEqual(alone.Recoveries[0], beside.Recoveries[0]) || !reflect.DeepEqual(alone.Workload, beside.Workload) {
		t.Errorf("alone %+v\nbeside %+v", alone.Recoveries[0], beside.Recoveries[0])
	}
}

func TestPhasesCoverTheDowntimeFromTheCrash(t *testing.T) {
	lanes := []string{"stock", "stock via=failover", "early-promotion via=failover " + slowDisk, "stock via=restore archive.mib_per_s=2"}
	for _, lane := range eachVerified(t, routed(t, lanes, "detect_s=0.5", "resume.clients=2")).Recoveries {
		at := 0.0
		for _, phase := range lane.Phases {
			if math.Abs(phase.StartS-at) > 1e-6 {
				t.Errorf("%s: %s starts at %g, and the phase before ends at %g", lane.Label, phase.Name, phase.StartS, at)
			}
			at = phase.EndS
		}
		if lane.Phases[0].Name != result.PhaseDetect || math.Abs(at-lane.RecoveredAtS()) > 1e-6 || math.Abs(lane.DowntimeS-lane.AcceptsAtS()) > 1e-6 || lane.StartedS < 0.5 {
			t.Errorf("%s: started at %g, down for %g, recovered at %g, phases %+v", lane.Label, lane.StartedS, lane.DowntimeS, lane.RecoveredAtS(), lane.Phases)
		}
		if samples := lane.Trace.Samples; samples[0].AtS > lane.StartedS || samples[len(samples)-1].AtS < lane.DowntimeS || len(lane.Log) == 0 || lane.Log[0].AtS < 0.5-1e-6 {
			t.Errorf("%s: samples from %g to %g, log %v", lane.Label, samples[0].AtS, samples[len(samples)-1].AtS, lane.Log)
		}
	}
}

func TestARestoreHoldsJustTheCommitsUpToItsTarget(t *testing.T) {
	lanes := []string{"stock target.transaction=400", "parallel target.time_s=1", "pipelined target.wal_bytes=300kB"}
	r := eachVerified(t, routed(t, lanes, "via=restore", "workload.rate=500", "crash.after_transactions=1000"))
	if lost := r.Recoveries[0].LostCommits; lost != r.Workload.Transactions-400 {
		t.Errorf("a restore to the 400th of %d commits lacks %d", r.Workload.Transactions, lost)
	}
	if lane := r.Recoveries[1]; math.Abs(lane.LostS-(r.Workload.DurationS-1)) > 0.05 {
		t.Errorf("a restore to 1 s of %g lacks the last %g s", r.Workload.DurationS, lane.LostS)
	}
	if replayed := r.Recoveries[2].WALReplayedBytes; replayed < 300<<10 || replayed > 320<<10 {
		t.Errorf("a restore to 300 kB replayed %d bytes", replayed)
	}
}

func TestARestoreThatCannotBeDoneNamesTheCause(t *testing.T) {
	for change, want := range map[string]string{
		"target.time_s=1000":  "recovery ended before configured recovery target was reached: time 2026-01-01 00:16:40",
		"archive.fault=short": `archive file "000000010000000000000011" has wrong size`,
	} {
		r, err := Run(t.Context(), routed(t, []string{"stock via=restore " + change}), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if lane := r.Recoveries[0]; lane.Opened || len(lane.Problems) != 1 || !strings.Contains(lane.Problems[0].What, want) {
			t.Errorf("%s: %v", change, lane.Problems)
		}
	}
}

func TestAGapInTheArchiveEndsARestoreThereAndIsNamed(t *testing.T) {
	for _, lane := range eachVerified(t, routed(t, []string{"stock archive.fault=missing", "stock archive.fault=damaged"}, "via=restore")).Recoveries {
		if lane.LostCommits < 500 || len(lane.Notes) != 1 || !strings.Contains(lane.Notes[0], "000000010000000000000011") {
			t.Errorf("%s lost %d commits, and notes %q", lane.Label, lane.LostCommits, lane.Notes)
		}
	}
}

func TestFetchingAheadHidesTheArchivesLatencyButNotItsBandwidth(t *testing.T) {
	lanes := []string{"stock archive.fetch_ms=400", "stock archive.fetch_ms=400 archive.prefetch=7", "stock archive.mib_per_s=1 archive.prefetch=7", "stock archive.mib_per_s=1 archive.compression=4"}
	r := eachVerified(t, routed(t, lanes, "via=restore", "disk.profile=nvme", "workload.scale=1", "crash.after_transactions=3000"))
	segments := float64(r.Workload.WALBytes >> 20)
	for i, perSegment := range []float64{0.4, 0.05, 1, 0.25} {
		if lane := r.Recoveries[i]; math.Abs(lane.RedoS/segments/perSegment-1) > 0.15 || lane.Phases[2].Limit != result.LimitArchive {
			t.Errorf("%s: %g segments took %g s, limited by %s", lane.Label, segments, lane.RedoS, lane.Phases[2].Limit)
		}
	}
}

func TestOnlyAnAsynchronousStandbyLosesCommitsAndOnlyASynchronousOneSlowsThePrimary(t *testing.T) {
	lanes := []string{"stock", "stock standby.sync=on", "stock standby.sync=remote_apply"}
	r := eachVerified(t, routed(t, lanes, "via=failover", "crash.kind=power", "crash.after_s=0.5", "standby.latency_ms=2", "standby.mib_per_s=1", "disk.profile=nvme"))
	async := r.Recoveries[0]
	if s := async.Standby; async.LostCommits == 0 || math.Abs(async.LostS-s.LagS) > 0.05 || s.NotReceivedBytes == 0 || async.OwnHistory != nil {
		t.Errorf("the asynchronous standby lost %d commits of %g s: %+v", async.LostCommits, async.LostS, *s)
	}
	for _, lane := range r.Recoveries[1:] {
		if lane.LostCommits != 0 || lane.Everyday.LatencyMs.P50 < 4 || lane.Everyday.CommitsPerS > async.Everyday.CommitsPerS/4 {
			t.Errorf("%s lost %d commits, and its primary ran at %+v", lane.Label, lane.LostCommits, *lane.Everyday)
		}
	}
}

func TestALongQueryHoldsReplayUpUntilItIsCancelled(t *testing.T) {
	lanes := []string{"stock max_standby_streaming_delay=300ms", "stock max_standby_streaming_delay=-1"}
	r := eachVerified(t, routed(t, lanes, "via=failover", "standby.query_s=1", "workload.rate=500", "crash.after_s=3.5", "disk.profile=nvme"))
	bounded, patient := r.Recoveries[0], r.Recoveries[1]
	if q := bounded.Queries; q.Finished != 0 || q.Cancelled < 3 || math.Abs(q.ReplayWaitedS/float64(q.Cancelled)-0.3) > 0.1 {
		t.Errorf("with a delay of 0.3 s: %+v", *q)
	}
	if q := patient.Queries; q.Finished < 3 || q.Cancelled != 0 || patient.Standby.PeakLagBytes < 2*bounded.Standby.PeakLagBytes {
		t.Errorf("with no limit: %+v, and a peak lag of %d beside %d", *q, patient.Standby.PeakLagBytes, bounded.Standby.PeakLagBytes)
	}
}

func TestEarlyPromotionOpensFiveTimesSoonerOnAStandbyThatIsFarBehind(t *testing.T) {
	lanes := []string{"stock " + slowDisk, "early-promotion " + slowDisk}
	s := routed(t, lanes, "via=failover", "shrink=0", "workload.scale=20", "workload.rate=600", "crash.after_s=40", "full_page_writes=off",
		"disk.profile=nvme", "wal_segment_size=16MB", "shared_buffers=128MB", "resume.clients=2", "resume.for_s=2")
	r := eachVerified(t, s).Recoveries
	if stock, early := r[0], r[1]; stock.Standby.LagS < 10 || stock.Standby.KeepsUp || early.Standby.LagS < 10 || 5*early.DowntimeS > stock.DowntimeS || early.Digest != stock.Digest {
		t.Errorf("%g s behind, stock is down for %g s and early-promotion for %g s", stock.Standby.LagS, stock.DowntimeS, early.DowntimeS)
	}
}

func TestParallelDoublesWhatACPUBoundStandbyFollows(t *testing.T) {
	s := routed(t, []string{"stock", "parallel"}, "via=failover", "cache=warm", "disk.profile=nvme", "host.cores=16", "workload.scale=2",
		"full_page_writes=off", "shared_buffers=64MB", "crash.after_transactions=10000")
	r := eachVerified(t, s).Recoveries
	if stock, parallel := r[0].Standby, r[1].Standby; stock.Limit != result.LimitCPU || parallel.MostWALBytesPerS < 2*stock.MostWALBytesPerS {
		t.Errorf("stock follows %g bytes a second, limited by %s, and parallel %g", stock.MostWALBytesPerS, stock.Limit, parallel.MostWALBytesPerS)
	}
}

func TestAStrategyThatARouteCannotUseSaysSoAndChangesNothing(t *testing.T) {
	r := eachVerified(t, routed(t, []string{"stock", "on-demand"}, "via=restore")).Recoveries
	if len(r[0].Notes) != 0 || len(r[1].Notes) != 1 || !strings.HasPrefix(r[1].Notes[0], "on-demand works only in crash recovery") || r[0].DowntimeS != r[1].DowntimeS {
		t.Errorf("notes %q and %q, down for %g and %g", r[0].Notes, r[1].Notes, r[0].DowntimeS, r[1].DowntimeS)
	}
}

func TestTheVerifierNoticesASecondServerWithTheWrongCommits(t *testing.T) {
	c, plan := crashed(t, routed(t, []string{"stock via=restore target.transaction=400"}))
	commits := c.primary.Commits()
	for _, wanted := range []int{399, 401} {
		l := newLane(t.Context(), c, plan, func(float64) {})
		l.restore(t.Context())
		l.holds = commitRange{commits[wanted-1].End, commits[wanted-1].End}
		l.await(&l.ready)
		l.verifyOpening()
		l.close()
		if !slices.ContainsFunc(l.result.Problems, func(p result.Problem) bool { return strings.Contains(p.What, "commits up to") }) {
			t.Errorf("holding 400 commits in place of %d gives %v", wanted, l.result.Problems)
		}
	}
}

func TestAProbeFindsARoutesLaneWhereItsResultHasIt(t *testing.T) {
	s := routed(t, []string{"stock via=restore", "stock via=failover " + slowDisk, "stock via=failover standby.sync=on", "stock via=catch-up"}, "detect_s=0.1", "full_page_writes=off", "crash.after_transactions=300")
	session := new(Session)
	defer session.Close()
	for i, lane := range eachVerified(t, s).Recoveries {
		for _, at := range []float64{0.05, lane.AcceptsAtS() + 1e-4} {
			answer, err := session.Probe(t.Context(), probe.Request{Scenario: s, Lane: i, AtS: at, Accounts: []int32{7}}, Options{Trace: true})
			if err != nil {
				t.Fatal(err)
			}
			open := at > lane.AcceptsAtS()
			if math.Abs(answer.AtS-at) > 1e-3 || answer.LookUps[0].Found != open {
				t.Errorf("%s at %g s of %g: the answer is for %g s, with %+v", lane.Label, at, lane.AcceptsAtS(), answer.AtS, answer.LookUps[0])
			}
		}
	}
}

// shrunk runs a minute at 1,000 transactions a second, so small that each segment stands for a dozen.
func shrunk(t *testing.T, lanes ...string) []result.Recovery {
	t.Helper()
	return eachVerified(t, routed(t, lanes, "shrink=200", "workload.scale=20", "workload.rate=1000", "crash.after_s=60", "crash.kind=power",
		"wal_segment_size=16MB", "shared_buffers=128MB", "resume.clients=0")).Recoveries
}

func TestAMiniaturesPromotionDoesNotWaitForWALThatIsFarAway(t *testing.T) {
	r := shrunk(t, "stock via=failover", "stock via=failover standby.latency_ms=40", "stock via=failover standby.latency_ms=40 detect_s=0.1")
	near, far, detected := r[0], r[1], r[2]
	if far.LostCommits < 20 || far.LostCommits > 60 || far.DowntimeS > near.DowntimeS+0.2 {
		t.Errorf("40 ms away it loses %d commits, and is down for %g s beside %g", far.LostCommits, far.DowntimeS, near.DowntimeS)
	}
	if detected.LostCommits > 2 || detected.TimeToAcceptS > near.TimeToAcceptS+0.2 {
		t.Errorf("asked after 100 ms it loses %d commits, and opens in %g s beside %g", detected.LostCommits, detected.TimeToAcceptS, near.TimeToAcceptS)
	}
}

func TestAMiniatureCountsAllThatACutHoldsBack(t *testing.T) {
	if lane := shrunk(t, "stock via=failover standby.cut_at_s=50")[0]; math.Abs(lane.LostS-10) > 1 || math.Abs(lane.Standby.LagS-10) > 1 {
		t.Errorf("cut for 10 s, it is %g s behind and loses %g s", lane.Standby.LagS, lane.LostS)
	}
}

func TestAMiniaturesMissingSegmentIsWhereItWasAskedFor(t *testing.T) {
	r := shrunk(t, "stock via=restore archive.fault=missing", "stock via=restore archive.fault=damaged")
	if earlier := r[1].WALReplayedBytes - r[0].WALReplayedBytes; earlier < 0 || earlier > 16<<20 {
		t.Errorf("a gap ends the restore %d bytes before damage at the same place does", earlier)
	}
}

func TestAStandbyThatItsNetworkStarvesDoesNotKeepUp(t *testing.T) {
	lanes := []string{"stock standby.cut_at_s=0.3", "stock standby.mib_per_s=0.5"}
	for _, lane := range eachVerified(t, routed(t, lanes, "via=failover", "crash.after_s=0.5", "disk.profile=nvme")).Recoveries {
		if s := lane.Standby; s.KeepsUp || s.Limit != result.LimitNetwork || s.MostWALBytesPerS >= s.WALBytesPerS {
			t.Errorf("%s keeps up: %t, to %g of %g bytes a second, limited by %s", lane.Label, s.KeepsUp, s.MostWALBytesPerS, s.WALBytesPerS, s.Limit)
		}
	}
}

func TestATargetPastTheLastCommitIsExplained(t *testing.T) {
	r, err := Run(t.Context(), routed(t, []string{"stock via=restore target.transaction=301"}, "crash.after_transactions=100", "workload.clients=1"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if lane := r.Recoveries[0]; lane.Opened || len(lane.Notes) != 1 || !strings.Contains(lane.Notes[0], "last commit, number 100,") {
		t.Errorf("opened: %t, with notes %q", lane.Opened, lane.Notes)
	}
}

func TestReplaysWaitForAQueryIncludesThePromotions(t *testing.T) {
	lane := eachVerified(t, routed(t, []string{"stock via=failover standby.query_s=20"}, "workload.rate=500", "crash.after_s=1")).Recoveries[0]
	if lane.DowntimeS < 15 || lane.Queries.ReplayWaitedS < lane.DowntimeS-1 {
		t.Errorf("down for %g s, with %+v", lane.DowntimeS, *lane.Queries)
	}
}

func TestRedosCPUTimeIsNeverNegative(t *testing.T) {
	lanes := []string{"parallel", "parallel standby.sync=on", "parallel+combined-reads standby.sync=remote_apply"}
	for _, lane := range eachVerified(t, routed(t, lanes, "via=failover", "workload.rate=100", "crash.after_transactions=50")).Recoveries {
		if lane.RedoUserS < 0 || lane.RedoSystemS < 0 {
			t.Errorf("%s: user %g s, system %g s", lane.Label, lane.RedoUserS, lane.RedoSystemS)
		}
	}
}

func TestALoadHasTheSameCommitsAtAnySize(t *testing.T) {
	var counts [2][2]int64
	for i, shrink := range []string{"shrink=1", "shrink=5"} {
		r := eachVerified(t, routed(t, []string{"stock via=restore target.transaction=2"}, "workload.kind=load", "workload.scale=0.5", shrink))
		counts[i] = [2]int64{r.Workload.Transactions, r.Recoveries[0].LostCommits}
	}
	if counts[0] != counts[1] || counts[0][1] == 0 {
		t.Errorf("transactions and lost commits are %v at full size, and %v in a miniature", counts[0], counts[1])
	}
}

func TestAStandbyThatHasStoppedDoesNotKeepUp(t *testing.T) {
	r, err := Run(t.Context(), routed(t, []string{"stock", "stock standby.sync=on"}, "via=failover", "crash.after_transactions=100",
		"lanes[0].disk.profile=custom", "lanes[0].disk.size=4MB", "lanes[1].disk.profile=custom", "lanes[1].disk.size=4MB", "wal_segment_size=16MB"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, lane := range r.Recoveries {
		if lane.Opened || lane.Standby.KeepsUp || lane.Standby.Limit != "" {
			t.Errorf("%s opened: %t, with %+v", lane.Label, lane.Opened, *lane.Standby)
		}
	}
}

func TestAMiniatureSaysWhenABusyDiskSlowsAPromotionTooMuch(t *testing.T) {
	const narrow = " via=failover disk.profile=custom disk.iops=40 disk.mib_per_s=125"
	r := shrunk(t, "stock"+narrow, "early-promotion"+narrow, "stock via=failover standby.mib_per_s=2", "stock via=failover")
	for i, want := range []bool{true, true, false, false} {
		if said := strings.Contains(strings.Join(r[i].Notes, " "), "busy disk"); said != want {
			t.Errorf("%s notes %q", r[i].Label, r[i].Notes)
		}
	}
}

func TestAMiniaturesArchiveEndsBetweenTwoRecords(t *testing.T) {
	// Here the share of the segment that is lost begins in the padding after a commit record.
	s := routed(t, []string{"stock via=restore archive.last_segment=lost"}, "seed=431", "shrink=100", "workload.kind=insert-only", "workload.scale=1", "workload.clients=1",
		"crash.after_transactions=5000", "shared_buffers=128MB", "wal_segment_size=4MB", "max_wal_size=400MB", "min_wal_size=200MB", "disk.profile=nvme")
	if lane := eachVerified(t, s).Recoveries[0]; lane.LostCommits == 0 {
		t.Errorf("%s loses nothing", lane.Label)
	}
}

func TestAPhasesActivitiesAddUpWhileARestartpointRunsBesideIt(t *testing.T) {
	lanes := []string{"stock", "parallel", "stock archive.fetch_ms=200", "stock " + slowDisk}
	for _, lane := range eachVerified(t, routed(t, lanes, "via=restore", "workload.scale=1", "crash.after_transactions=2000", "max_wal_size=4MB", "min_wal_size=2MB")).Recoveries {
		for _, phase := range lane.Phases {
			s := phase.Spent
			if sum := s.CPUS + s.WALReadS + s.PageReadS + s.WriteS + s.SyncS + s.BarrierS + s.OtherS; math.Abs(sum-(phase.EndS-phase.StartS)) > 1e-6 {
				t.Errorf("%s: %g s are spent in %+v", lane.Label, sum, phase)
			}
		}
	}
}

func TestAMiniaturesSlowPromotionHasARangeThatHoldsALargerRun(t *testing.T) {
	lane := func(shrink string) result.Recovery {
		return eachVerified(t, routed(t, []string{"early-promotion via=failover " + slowDisk}, "shrink="+shrink, "workload.scale=20", "workload.rate=600",
			"crash.after_s=100", "full_page_writes=off", "disk.profile=nvme", "wal_segment_size=16MB", "shared_buffers=128MB")).Recoveries[0]
	}
	if larger, smaller := lane("16"), lane("128"); larger.TimeToAcceptS < smaller.TimeToAcceptLowS || larger.TimeToAcceptS > smaller.TimeToAcceptHighS {
		t.Errorf("%g s is not within %g to %g", larger.TimeToAcceptS, smaller.TimeToAcceptLowS, smaller.TimeToAcceptHighS)
	}
}
