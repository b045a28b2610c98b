package experiment

import (
	"math"
	"slices"
	"testing"

	"walsim/sim/run/miniature"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

func small() scenario.Scenario {
	return scenario.Scenario{
		Version:  scenario.Version,
		Workload: scenario.Workload{Scale: 0.2},
		Crash:    scenario.Crash{AfterTransactions: 500, Cache: scenario.CacheCold},
		Resume:   scenario.Resume{ForS: 0.1},
	}
}

func mustSweep(t *testing.T, s scenario.Scenario, seeds int, vary ...string) *Sweep {
	t.Helper()
	sweep, err := newSweep(s, vary, seeds, miniature.Native)
	if err != nil {
		t.Fatal(err)
	}
	return sweep
}

// answer gives each trial the downtimes of a formula, last trial first. 0 is a lane that failed.
func answer(e Experiment, downtimes func(scenario.Scenario) []float64) {
	for wanted := e.Wanted(); len(wanted) > 0; wanted = e.Wanted() {
		for _, trial := range slices.Backward(wanted) {
			var outcome result.Result
			for _, seconds := range downtimes(trial.Scenario) {
				outcome.Recoveries = append(outcome.Recoveries, result.Recovery{Opened: seconds > 0, DowntimeS: seconds})
			}
			e.Record(trial.ID, &outcome)
		}
	}
}

func TestPointsThatMayShareACrashFollowEachOther(t *testing.T) {
	var got []string
	for _, trial := range mustSweep(t, small(), 2, "crash.after_transactions=300,500", "lanes.disk.iops=3000,9000").Wanted() {
		s := trial.Scenario
		got = append(got, s.Get("seed")+" "+s.Get("crash.after_transactions")+" "+s.Get("lanes[1].disk.iops"))
	}
	if len(got) != 8 || !slices.Equal(got[:5], []string{"1 300 3000", "1 300 9000", "1 500 3000", "1 500 9000", "2 300 3000"}) {
		t.Errorf("got %q", got)
	}
}

func TestLanesAreKeptAndNamedForEveryPoint(t *testing.T) {
	s := small()
	s.Lanes = []scenario.Lane{{}, {Settings: scenario.Settings{"recovery_prefetch": "off"}}, {Disk: scenario.Disk{IOPS: 3000}}, {Disk: scenario.Disk{Profile: "nvme"}}}
	for vary, want := range map[string][]string{
		"disk.iops=3000,6000":       {"stock on gp3", "stock on gp3, recovery_prefetch=off", "stock on gp3, iops=3000", "stock on nvme"},
		"lanes.disk.iops=4000,6000": {"stock on gp3", "stock on gp3, recovery_prefetch=off", "stock on gp3 (2)", "stock on nvme"},
		"disk.profile=gp3,io2":      {"stock", "stock, recovery_prefetch=off", "stock, iops=3000", "stock on nvme"},
	} {
		sweep := mustSweep(t, s, 1, vary)
		if got := sweep.Report(Measures[0]).Lanes; !slices.Equal(got, want) || sweep.Points[1].Plan.Lanes[1].Settings.RecoveryPrefetch {
			t.Errorf("%s: got %q", vary, got)
		}
	}
	if sweep := mustSweep(t, s, 1, "disk.iops"); !slices.Equal(sweep.Unreached(sweep.Axes[0]), []int{2, 3}) {
		t.Errorf("unreached: %v", sweep.Unreached(sweep.Axes[0]))
	}
}

func TestAPatchMeetsTheBestStockOnItsDisk(t *testing.T) {
	s := small().WithStrategies("stock", "stock", "on-demand", "stock")
	s.Lanes[3].Disk.Profile = "nvme"
	for name, c := range map[string]struct {
		bySeed [3][]float64
		want   Verdict
	}{
		"a win":            {[3][]float64{{9, 4, 2, 1}, {9, 3, 1, 1}, {9, 8, 3, 1}}, Verdict{Challenger, 2, 1, 2}},
		"a loss":           {[3][]float64{{9, 1, 2, 1}, {9, 1, 2, 1}, {9, 1, 2, 1}}, Verdict{Incumbent, 2, 1, 0.5}},
		"a seed disagrees": {[3][]float64{{9, 4, 2, 1}, {9, 4, 2, 1}, {9, 4, 5, 1}}, Verdict{Tie, 2, 1, 2}},
		"a narrow lead":    {[3][]float64{{999, 102, 100, 1}, {999, 102, 100, 1}, {999, 102, 100, 1}}, Verdict{Tie, 2, 1, 1.02}},
		"a failure":        {[3][]float64{{9, 4, 2, 1}, {9, 4, 0, 1}, {9, 4, 2, 1}}, Verdict{Undecided, -1, 1, 0}},
	} {
		sweep := mustSweep(t, s, 3)
		answer(sweep, func(s scenario.Scenario) []float64 {
			plan, _ := s.Resolve()
			return c.bySeed[plan.Seed-1]
		})
		if got := sweep.Verdict(Measures[0], 0); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestRangesThatOverlapAreATie(t *testing.T) {
	sweep := mustSweep(t, small(), 1)
	sweep.Record(0, &result.Result{Recoveries: []result.Recovery{
		{Opened: true, DowntimeS: 12, TimeToAcceptS: 10, TimeToAcceptLowS: 5, TimeToAcceptHighS: 20},
		{Opened: true, DowntimeS: 8},
	}})
	if band, _ := Measures[0].Over(sweep.Points[0].Runs(), 0); band != (Band{12, 7, 22}) || sweep.Verdict(Measures[0], 0).Winner != Tie {
		t.Errorf("got %+v and %+v", band, sweep.Verdict(Measures[0], 0))
	}
}

func TestLanesThatSustainAFixedRateTieInThroughput(t *testing.T) {
	throughput, _ := FindMeasure("everyday_commits_per_s")
	for limit, want := range map[result.Limit]Side{"": Tie, result.LimitIOPS: Incumbent} {
		sweep := mustSweep(t, small(), 1)
		sweep.Record(0, &result.Result{Recoveries: []result.Recovery{
			{Opened: true, Everyday: &result.Everyday{AskedCommitsPerS: 1000, CommitsPerS: 1030}},
			{Opened: true, Everyday: &result.Everyday{AskedCommitsPerS: 1000, CommitsPerS: 940, OverloadedBy: limit}},
		}})
		if got := sweep.Verdict(throughput, 0).Winner; got != want {
			t.Errorf("overloaded by %q: got %s", limit, got)
		}
	}
}

func TestBreakEvenLiesWhereTheLeadEnds(t *testing.T) {
	sweep := mustSweep(t, small(), 1, "disk.iops=3000,12000,48000", "host.cores=1,2,32")
	answer(sweep, func(s scenario.Scenario) []float64 {
		return []float64{result.TieWithin * 5000 * float64(s.Host.Cores) / float64(s.Disk.IOPS), 1}
	})
	want := []Crossing{{0, 1, 0, 0, new(5000.0)}, {3, 4, 0, 0, new(10000.0)}, {4, 7, 1, 0, new(2.4)}, {5, 8, 1, 0, new(9.6)}}
	if got := sweep.BreakEven(Measures[0]); !slices.EqualFunc(got, want, func(a, b Crossing) bool {
		return a.From == b.From && a.To == b.To && a.Axis == b.Axis && math.Abs(*a.Value-*b.Value) < 1e-6
	}) {
		t.Errorf("got %+v", got)
	}
}

func TestSensitivityFindsThePriceAndWhereItFlips(t *testing.T) {
	times := func(s scenario.Scenario, name string) float64 {
		field, _ := scenario.FindField(name)
		value, _ := field.Parse(s.Get(name))
		usual, _ := field.Parse(field.Default)
		return value.Number / usual.Number
	}
	e, err := newSensitivity(small(), Measures[0], miniature.Native)
	if err != nil {
		t.Fatal(err)
	}
	answer(e, func(s scenario.Scenario) []float64 {
		return []float64{result.TieWithin * (40 + 20*times(s, "prices.queue_send")), 10 + 2*times(s, "prices.replay_page")}
	})
	effects := e.Effects()
	if top := effects[0]; top.Field != "prices.queue_send" || top.Flips || top.Furthest.Ns > top.Ns/500 {
		t.Errorf("the most effect has %+v", top)
	}
	// 10 + 2x reaches 60 at 25.
	if next := effects[1]; next.Field != "prices.replay_page" || !next.Flips || next.Furthest.Ns < 25*next.Ns || next.Furthest.Ns > 27*next.Ns {
		t.Errorf("the next is %+v, at %+v", next, next.Furthest)
	}
	if done, total := e.Progress(); done != total || effects[2].Flips {
		t.Errorf("%d of %d runs, and the third is %+v", done, total, effects[2])
	}
}
