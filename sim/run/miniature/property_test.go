package miniature_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"walsim/sim/run"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

var (
	scenarioCount = flag.Int("scenarios", 3, "how many random scenarios to hold against a larger miniature")
	firstScenario = flag.Int("first-scenario", 0, "the number of the first of them")
)

// realistic draws a server that an operator might run, and a crash of it. Most have
// live checkpoints, and many ask more of the disk than it has.
func realistic(number int) []string {
	random := rand.New(rand.NewPCG(uint64(number), 0))
	among := func(values ...any) any { return values[random.IntN(len(values))] }
	between := func(low, high float64) int { return int(low * math.Pow(high/low, random.Float64())) }
	scale := between(100, 300_000) // 1.5 GB to 4.4 TB
	memoryGB := min(max(scale/between(30, 600), 4), 512)
	var assignments []string
	set := func(name string, value any) { assignments = append(assignments, fmt.Sprint(name, "=", value)) }
	set("workload.kind", among("tpcb-like", "tpcb-like", "tpcb-like", "simple-update", "indexed-update", "hot-update", "insert-only"))
	set("workload.scale", scale)
	set("workload.clients", between(4, 100))
	set("workload.rate", among(0, between(200, 5000), between(200, 5000)))
	set("workload.skew", among(0, 0, 0, 0.6, 1.1))
	set("host.cores", among(4, 8, 16))
	set("host.memory", fmt.Sprint(memoryGB*3/4, "GB"))
	set("shared_buffers", fmt.Sprint(memoryGB/4, "GB"))
	set("max_wal_size", among("1GB", "4GB", "16GB", "64GB"))
	set("checkpoint_timeout", among("5min", "5min", "15min", "30min"))
	set("recovery_prefetch", among("try", "try", "off"))
	set("disk.profile", among("gp3", "gp3", "io2", "nvme"))
	kind := among("power", "process")
	set("crash.kind", kind)
	if kind == "process" { // a power loss could tear a page beyond repair
		set("full_page_writes", among("on", "off"))
	}
	held := among("off", "off", "off", "off", "on")
	set("crash.hold_checkpoints", held)
	switch moment := random.IntN(4); {
	case moment == 0:
		set("crash.after_wal_bytes", fmt.Sprint(between(1, 100), "GB"))
	case moment == 1 && held == "off":
		set("crash.moment", among("worst", "typical"))
	default:
		set("crash.after_s", between(120, 7200))
	}
	set("resume.clients", 0)
	return assignments
}

// downtimes are one scenario's at one factor, a seed each.
type downtimes []float64

// apart is by what share the nearest two of them differ, or 0 if their spreads overlap.
func (d downtimes) apart(truth downtimes) float64 {
	return max(0, slices.Min(d)/slices.Max(truth)-1, 1-slices.Max(d)/slices.Min(truth))
}

func recoverStock(t *testing.T, assignments []string, shrink, seed int) (*result.Result, error) {
	t.Helper()
	s, err := scenario.Scenario{Version: scenario.Version, Shrink: shrink, Lanes: []scenario.Lane{{}}}.SetAll(append(assignments, fmt.Sprint("seed=", seed)))
	if err != nil {
		t.Fatal(err)
	}
	r, err := run.Run(t.Context(), s, run.Options{Unverified: true, Frugal: true})
	if err == nil && !r.Recoveries[0].Sound() {
		t.Fatal(assignments, r.Recoveries[0].Problems)
	}
	return r, err
}

// A verdict is how a scenario met the promise.
type verdict string

const (
	agreed      verdict = "within 15%"
	withinSeeds verdict = "within 15% beyond the spread between seeds"
	ranged      verdict = "in its range"
	refused     verdict = "refused"
	missed      verdict = "missed"
)

// judge holds the automatic factor against one four times smaller.
func judge(t *testing.T, assignments []string) verdict {
	const tolerance, seeds = 0.15, 3
	small, err := recoverStock(t, assignments, 0, 1)
	if _, isInput := errors.AsType[*scenario.FieldError](err); isInput {
		t.Log(err)
		return refused
	} else if err != nil {
		t.Fatal(err)
	}
	downtime := func(shrink, seed int) float64 {
		r, err := recoverStock(t, assignments, shrink, seed)
		if err != nil {
			t.Fatal(err)
		}
		return r.Recoveries[0].TimeToAcceptS
	}
	lane, larger := small.Recoveries[0], max(1, (small.Shrink+2)/4)
	got, truth := downtimes{lane.TimeToAcceptS}, downtimes{downtime(larger, 1)}
	t.Logf("1:%d gives %.1f s (%.1f to %.1f), and 1:%d gives %.1f s: %+.0f%%", small.Shrink, got[0], lane.TimeToAcceptLowS, lane.TimeToAcceptHighS, larger, truth[0], 100*(got[0]/truth[0]-1))
	t.Log(strings.Join(assignments, " "), small.Caveats)
	switch {
	case lane.HasRange() && (truth[0] < lane.TimeToAcceptLowS || truth[0] > lane.TimeToAcceptHighS):
		return missed
	case lane.HasRange():
		return ranged
	case got.apart(truth) <= tolerance:
		return agreed
	}
	for seed := 2; seed <= seeds; seed++ {
		got, truth = append(got, downtime(small.Shrink, seed)), append(truth, downtime(larger, seed))
		if got.apart(truth) <= tolerance {
			return withinSeeds
		}
	}
	t.Logf("over %d seeds: %.1f against %.1f", seeds, got, truth)
	return missed
}

// Each of these is prone to give another answer at another factor.
func TestScenariosThatAreHardToShrink(t *testing.T) {
	for name, c := range map[string]struct {
		mayRange    bool
		assignments string
	}{
		"timed checkpoints": {false, "workload.scale=1000 workload.clients=16 workload.rate=500 crash.after_s=1400 shared_buffers=4GB max_wal_size=16GB"},
		"a saturated disk":  {true, "workload.scale=5000 workload.clients=64 crash.moment=worst shared_buffers=8GB max_wal_size=4GB"},
		"little WAL":        {true, "workload.scale=20000 workload.clients=200 crash.after_wal_bytes=200MB crash.hold_checkpoints=on shared_buffers=16GB host.memory=48GB"},
		"skewed keys":       {false, "workload.scale=5000 workload.skew=1 crash.after_wal_bytes=50GB crash.hold_checkpoints=on shared_buffers=16GB host.memory=48GB"},
		"churn":             {false, "workload.scale=5000 workload.kind=churn crash.after_wal_bytes=50GB crash.hold_checkpoints=on shared_buffers=16GB host.memory=48GB disk.profile=nvme"},
		"64 TB":             {false, "workload.scale=4500000 crash.moment=worst shared_buffers=64GB host.memory=192GB"},
	} {
		t.Run(name, func(t *testing.T) {
			got := judge(t, strings.Fields(c.assignments+" crash.kind=power resume.clients=0"))
			if got == missed || got == refused || got == ranged && !c.mayRange {
				t.Error(got)
			}
		})
	}
}

func TestTheFactorDoesNotChangeTheAnswer(t *testing.T) {
	tally := map[verdict]int{}
	for number := *firstScenario; number < *firstScenario+*scenarioCount; number++ {
		t.Run(fmt.Sprint(number), func(t *testing.T) {
			assignments := realistic(number)
			found := judge(t, assignments)
			tally[found]++
			if found == missed {
				t.Error(found)
			}
		})
	}
	t.Log(tally)
	// Ranges and refusals alone would keep the promise, and be of no use.
	if figures := tally[agreed] + tally[withinSeeds]; 3*figures < *scenarioCount {
		t.Errorf("only %d of %d scenarios got a single figure", figures, *scenarioCount)
	}
}
