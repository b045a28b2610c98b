package run

import (
	"math"
	"testing"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

func within(got, want, share float64) bool { return math.Abs(got-want) <= share*want }

func TestDowntimeIsTheSumOfTheTimesDown(t *testing.T) {
	s := small(t, "stock,on-demand", "crash.cache=cold")
	for name, afterS := range map[string]float64{"once open": 30, "in redo": 0.05} {
		s.Crash.Again = []scenario.Recrash{{AfterS: afterS}}
		for _, lane := range verified(t, s).Recoveries {
			want := 0.0
			for _, phase := range lane.Phases {
				if phase.Name != result.PhaseDrain {
					want += phase.EndS - phase.StartS
				}
			}
			if wasOpen := lane.TimeToAcceptS-lane.DowntimeS > 1; !within(lane.DowntimeS, want, 1e-6) || wasOpen != (afterS > 1) {
				t.Errorf("%s, %s: down for %v s of %v s, want %v s", name, lane.Label, lane.DowntimeS, lane.TimeToAcceptS, want)
			}
		}
	}
}

func TestClientsAtAFixedRateQueue(t *testing.T) {
	const rate = 500
	s := small(t, "stock,on-demand", "workload.scale=1", "shared_buffers=32MB", "crash.cache=cold", "workload.rate=500", "resume.clients=4", "resume.for_s=2",
		"lanes[1].disk.profile=custom", "lanes[1].disk.iops=500", "lanes[1].disk.read_latency_ms=8")
	lanes := verified(t, s).Recoveries
	for _, lane := range lanes {
		r := lane.Resumed
		if arrived := rate * (lane.DowntimeS + r.ForS); !within(float64(r.Missed+r.Transactions), arrived, 0.1) {
			t.Errorf("%s: %d served and %d missed, of about %.0f", lane.Label, r.Transactions, r.Missed, arrived)
		}
		if l := r.LatencyMs; l.P50 <= 0 || l.P50 > l.P99 || l.P99 > l.Max {
			t.Errorf("%s: latency %+v", lane.Label, l)
		}
	}
	// On its slow disk, the last that on-demand served had waited for about as long as the queue behind it took to arrive.
	lazy := lanes[1].Resumed
	queued := float64(lazy.Missed) - rate*lanes[1].DowntimeS
	if queued < 100 || !within(lazy.LatencyMs.Max, 1000*queued/rate, 0.3) {
		t.Errorf("%.0f are queued, and the longest took %.0f ms", queued, lazy.LatencyMs.Max)
	}
}

func TestABacklogIsAsLongInAMiniature(t *testing.T) {
	var lanes [2][]result.Recovery
	for i, shrink := range []string{"1", "4"} {
		lanes[i] = verified(t, small(t, "stock,on-demand", "shrink="+shrink, "workload.scale=2", "shared_buffers=64MB", "crash.after_transactions=8000",
			"crash.cache=cold", "workload.rate=600", "resume.clients=4", "resume.for_s=3")).Recoveries
	}
	for i := range lanes[0] {
		full, mini := lanes[0][i].Resumed, lanes[1][i].Resumed
		if !within(mini.LatencyMs.P50, full.LatencyMs.P50, 0.3) || !within(float64(mini.Missed), float64(full.Missed), 0.3) {
			t.Errorf("%s: %+v at full size, and %+v at a quarter", lanes[0][i].Label, full, mini)
		}
	}
}

func TestTheStallOnTheBusiestPagesIsAsLongInAMiniature(t *testing.T) {
	near := func(a, b float64) bool { return max(a, b) < 2*min(a, b) }
	for _, rate := range []string{"0", "1000"} {
		var latency [2]result.Latency
		for i, shrink := range []string{"1", "8"} {
			lane := verified(t, small(t, "on-demand", "shrink="+shrink, "workload.scale=4", "shared_buffers=64MB", "crash.after_transactions=16000",
				"disk.profile=nvme", "workload.rate="+rate, "resume.clients=4", "resume.for_s=2")).Recoveries[0]
			latency[i] = lane.Resumed.LatencyMs
		}
		full, mini := latency[0], latency[1]
		if !near(mini.Max, full.Max) || !near(mini.P50, full.P50) || rate != "0" && !near(mini.P99, full.P99) {
			t.Errorf("at a rate of %s: %+v at full size, and %+v at an eighth", rate, full, mini)
		}
	}
}

func TestTheTraceHasTheLatencyThatTheResultSumsUp(t *testing.T) {
	s := small(t, "stock,on-demand", "crash.cache=cold", "workload.rate=500", "resume.clients=4")
	s.Crash.Again = []scenario.Recrash{{AfterS: 1}}
	for _, lane := range mustRun(t, s, Options{Trace: true}).Recoveries {
		longest, end := 0.0, 0.0
		for _, sample := range lane.Trace.Latency {
			if sample.FromS < end || sample.FromS < 1 && sample.ToS > 1.001 {
				t.Errorf("%s: %+v overlaps the stretch before, or the crash", lane.Label, sample)
			}
			longest, end = max(longest, sample.Ms.Max), sample.ToS
		}
		if longest != lane.Resumed.LatencyMs.Max || len(lane.Trace.Latency) < 3 {
			t.Errorf("%s: %+v, from %+v", lane.Label, lane.Resumed, lane.Trace.Latency)
		}
	}
}

func TestACheckpointThatNobodyWaitsForIsReported(t *testing.T) {
	lanes := verified(t, small(t, "stock,unwaited-checkpoint,on-demand", "checkpoint_timeout=30s", "resume.for_s=40")).Recoveries
	for i, lane := range lanes {
		late := lane.BackgroundCheckpoint
		if (late == nil) != (i == 0) || late != nil && (late.StartS < lane.FullyRecoveredS || late.EndS <= late.StartS || late.WatchedToS < late.EndS) {
			t.Errorf("%s, recovered at %v s: %+v", lane.Label, lane.FullyRecoveredS, late)
		}
	}
}
