package miniature_test

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"testing"
	"time"

	"walsim/sim/run"
	"walsim/sim/run/miniature"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

var workloads = []scenario.WorkloadKind{
	scenario.TPCBLike, scenario.SimpleUpdate, scenario.Load, scenario.InsertOnly,
	scenario.HOTUpdate, scenario.IndexedUpdate, scenario.Truncating, scenario.Churn,
}

// crashAfter is a cold crash after that much WAL, over a database of about the same size.
func crashAfter(kind scenario.WorkloadKind, walMB int64) scenario.Scenario {
	s := scenario.Scenario{
		Version:  scenario.Version,
		Workload: scenario.Workload{Kind: kind, Scale: float64(walMB) / 20},
		Crash:    scenario.Crash{Cache: scenario.CacheCold, AfterWALBytes: scenario.Size(walMB << 20), HoldCheckpoints: true},
		Disk:     scenario.Disk{Profile: "nvme"},
		Lanes:    []scenario.Lane{{Disk: scenario.Disk{Profile: "gp3"}}, {}},
	}
	if kind == scenario.Load {
		s.Workload.Scale, s.Crash.AfterWALBytes = float64(walMB)/12.3, 0
	}
	return s
}

func simulate(t testing.TB, s scenario.Scenario, shrink int) *result.Result {
	t.Helper()
	options := run.Options{Unverified: true, Frugal: true}
	s.Shrink = shrink
	if shrink == 0 {
		options.Budget = miniature.Browser
	}
	r, err := run.Run(context.Background(), s, options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// excess is by what share the small run takes longer to accept connections, on each disk.
func excess(small, large *result.Result) map[string]float64 {
	shares := map[string]float64{}
	for i, lane := range small.Recoveries {
		shares[lane.Disk] = lane.TimeToAcceptS/large.Recoveries[i].TimeToAcceptS - 1
	}
	return shares
}

func agrees(share float64) bool { return math.Abs(share) <= 0.10 }

func TestAMiniatureAgreesWithALargerOne(t *testing.T) {
	for _, kind := range workloads {
		t.Run(string(kind), func(t *testing.T) {
			s := crashAfter(kind, 400)
			for disk, share := range excess(simulate(t, s, 64), simulate(t, s, 16)) {
				if !agrees(share) {
					t.Errorf("on %s, 1:64 is %+.0f%% off 1:16", disk, 100*share)
				}
			}
		})
	}
}

// Replaying a drop searches the whole pool, so these grow with both the drops and the pool.
func TestDropsCostTheSameAtAnyFactor(t *testing.T) {
	s := crashAfter(scenario.TPCBLike, 20)
	s.Workload.Drops, s.Crash.AfterWALBytes, s.Crash.AfterTransactions = 4000, 0, 8000
	s.Lanes = []scenario.Lane{{Settings: scenario.Settings{"shared_buffers": "64GB"}}}
	for _, share := range excess(simulate(t, s, 40), simulate(t, s, 10)) {
		if !agrees(share) {
			t.Errorf("1:40 is %+.0f%% off 1:10", 100*share)
		}
	}
}

// BenchmarkAgreement holds a browser's miniature against 2 GB of WAL at full size,
// and at 50 GB against one ten times larger. It needs about 8 GiB.
func BenchmarkAgreement(b *testing.B) {
	for _, gb := range []int64{2, 50} {
		for _, kind := range workloads {
			b.Run(fmt.Sprintf("%dGB/%s", gb, kind), func(b *testing.B) {
				s := crashAfter(kind, gb<<10)
				if gb > 2 {
					s.Workload.Scale *= 2
					s.Settings, s.Host.Memory = scenario.Settings{"shared_buffers": "16GB"}, 48<<30
				}
				for b.Loop() {
					small, larger := simulate(b, s, 0), 1
					if gb > 2 {
						larger = small.Shrink / 10
					}
					for disk, share := range excess(small, simulate(b, s, larger)) {
						if !agrees(share) && len(small.Caveats) == 0 {
							b.Errorf("on %s, 1:%d is %+.0f%% off 1:%d, with no caveat", disk, small.Shrink, 100*share, larger)
						}
						b.ReportMetric(100*share, "%-on-"+disk)
					}
					b.ReportMetric(float64(small.Shrink), "factor")
				}
			})
		}
	}
}

// BenchmarkGrowth reports how a full-size run's cost grows from 200 MB of WAL to ten times that.
func BenchmarkGrowth(b *testing.B) {
	cost := func(walMB int64) (seconds, bytes float64) {
		s := crashAfter(scenario.TPCBLike, walMB)
		s.Shrink, s.Lanes = 1, s.Lanes[:1]
		var session run.Session
		start := time.Now()
		if r, err := session.Run(context.Background(), s, run.Options{}); err != nil || !r.Verified() {
			b.Fatal("not verified: ", err)
		}
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return time.Since(start).Seconds(), float64(memory.Sys) // Sys never falls, so it is the peak so far
	}
	smallTime, smallMemory := cost(200)
	largeTime, largeMemory := cost(2000)
	b.ReportMetric(largeTime/smallTime, "x-time")
	b.ReportMetric(largeMemory/smallMemory, "x-memory")
}
