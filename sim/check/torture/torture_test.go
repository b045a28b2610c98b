package torture

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"walsim/engine/recovery/strategy"
	"walsim/sim/run"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// pairsOfStrategies lists each strategy alone, and with each other.
func pairsOfStrategies() (pairs []strategy.Set) {
	for i, a := range strategy.Each() {
		for _, b := range strategy.Each()[:i] {
			pairs = append(pairs, a|b)
		}
	}
	return append(pairs, strategy.Baseline)
}

func torture(t *testing.T, o Options) *Report {
	t.Helper()
	report, err := Run(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func mustPass(t *testing.T, o Options) *Report {
	t.Helper()
	report := torture(t, o)
	if f := report.Failure; f != nil {
		t.Fatalf("seed %d (%s): %s\n%s", f.Seed, f.Hazard, f.What, f.Scenario.JSON())
	}
	return report
}

func TestSeedsPassAndReachEveryInstantFaultAndStrategy(t *testing.T) {
	report := mustPass(t, Options{FirstSeed: 1, Seeds: 150})
	// Hazards are rare, so each gets enough cases of its own that luck does not decide.
	const casesOfEach = 40
	for _, hazard := range Hazards {
		for seed := uint64(151); report.Outcomes[hazard].Cases < casesOfEach; seed++ {
			if Draw(seed).Hazard == hazard {
				report.add(&mustPass(t, Options{FirstSeed: seed, Seeds: 1}).Tally)
			}
		}
	}
	for _, instant := range scenario.Instants {
		if report.Inside[string(instant)] < 3 {
			t.Errorf("only %d crashes fell inside a %s", report.Inside[string(instant)], instant)
		}
	}
	for _, event := range RouteEvents {
		if report.Routes[event] == 0 {
			t.Errorf("no lane met %s", event)
		}
	}
	for hazard, o := range report.Outcomes {
		harmless := hazard == CrashOnly || hazard == ShortReads
		if o.Struck < 3 || o.Right == 0 || (o.Engine == 0) != harmless {
			t.Errorf("%s: %+v", hazard, *o)
		}
	}
	if report.Outcomes[Unsafe].Verifier == 0 {
		t.Error("unsafe settings never did harm that only the verifier could see")
	}
	if report.TornPages == 0 || report.LostPages == 0 {
		t.Errorf("%d pages torn, and %d lost", report.TornPages, report.LostPages)
	}
	for _, pair := range pairsOfStrategies() {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(report.Strategies)), func(name string) bool {
			set, _ := strategy.Parse(name)
			return set&pair == pair
		}) {
			t.Errorf("no lane had %s", pair)
		}
	}
}

// harmless draws n wanted scenarios that have no hazard, and whose lanes all restart.
func harmless(n int, wanted func(scenario.Scenario) bool) (cases []scenario.Scenario) {
	for seed := uint64(1000); len(cases) < n; seed++ {
		if c := Draw(seed); c.Hazard == CrashOnly && c.Scenario.Lanes[0].Via == "" && wanted(c.Scenario) {
			cases = append(cases, c.Scenario)
		}
	}
	return cases
}

// digests runs a scenario whose lanes must all verify, and adds their digests to a set.
func digests(t *testing.T, s scenario.Scenario, set map[string]bool) {
	t.Helper()
	outcome, err := run.Run(t.Context(), s, run.Options{Frugal: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, lane := range outcome.Recoveries {
		set[lane.Digest] = true
		if !lane.Verified || len(set) > 1 {
			t.Fatalf("%s: digests %v, problems %v\n%s", lane.Strategy, set, lane.Problems, s.JSON())
		}
	}
}

func TestStockAndOnDemandGiveOneDigestOverCrashesOfBothKinds(t *testing.T) {
	for _, kind := range []scenario.CrashKind{scenario.ProcessCrash, scenario.PowerLoss} {
		t.Run(string(kind), func(t *testing.T) {
			t.Parallel()
			for _, s := range harmless(105, func(s scenario.Scenario) bool { return s.Crash.Kind == kind }) {
				s.Crash.Again = nil
				digests(t, s.WithStrategies("stock", "on-demand"), map[string]bool{})
			}
		})
	}
}

func TestEveryCombinationGivesOneDigestAfterTruncationsAndDrops(t *testing.T) {
	t.Parallel()
	var names []string
	for set := range strategy.Set(1) << (len(strategy.Table) - 1) {
		if set.In(strategy.CrashRecovery) == set {
			names = append(names, set.String())
		}
	}
	recrashes := []scenario.Recrash{{Kind: scenario.PowerLoss, AfterS: 0.001, Inside: scenario.InRedo}, {AfterS: 0.001, Inside: scenario.InDrain}}
	truncatesAndDrops := func(s scenario.Scenario) bool {
		if s.Workload.Kind != scenario.Churn || s.Crash.HoldCheckpoints {
			return false
		}
		crashed, err := run.Run(t.Context(), s, run.Options{NoLanes: true})
		return err == nil && crashed.WAL.RecordTypes["Storage/TRUNCATE"] > 0 && crashed.WAL.RecordTypes["Database/DROP"] > 0
	}
	for i, s := range harmless(2, truncatesAndDrops) {
		s.Resume.Clients = new(0)
		set := map[string]bool{}
		for _, again := range [][]scenario.Recrash{nil, recrashes[i : i+1]} {
			s.Crash.Again = again
			for some := range slices.Chunk(names, scenario.MaxLanes) {
				digests(t, s.WithStrategies(some...), set)
			}
		}
	}
}

func setting(name, value string) func(scenario.Scenario) (scenario.Scenario, error) {
	return func(s scenario.Scenario) (scenario.Scenario, error) { return s.Set(name, value) }
}

func TestEveryBreakIsFoundAndShrunkToAScenarioThatShowsIt(t *testing.T) {
	namesTheHarm := regexp.MustCompile(`block \d+|transaction \d+|checkpoint record at`)
	for _, change := range []string{
		"break_recovery=visible-early", "break_recovery=replay-twice", "break_recovery=defer-commit-status",
		"break_recovery=checkpoint-while-pending", "full_page_writes=off", "fsync=off",
	} {
		t.Run(change, func(t *testing.T) {
			t.Parallel()
			name, value, _ := strings.Cut(change, "=")
			failure := torture(t, Options{FirstSeed: 1, Seeds: 200, Change: setting(name, value)}).Failure
			if failure == nil || !namesTheHarm.MatchString(failure.What) {
				t.Fatalf("the failure is %+v", failure)
			}
			s, err := scenario.Parse(failure.Scenario.JSON())
			if err != nil {
				t.Fatal(err)
			}
			if len(s.Lanes) != 1 || len(s.JSON()) >= len(Draw(failure.Seed).Scenario.JSON())*3/4 {
				t.Errorf("it is hardly shrunk:\n%s", s.JSON())
			}
			outcome, err := run.Run(t.Context(), s, run.Options{})
			if err != nil || outcome.Verified() || !strings.Contains(failure.What, outcome.Recoveries[0].Problems[0].What) {
				t.Errorf("running it gives %+v, %v; want %s", outcome, err, failure.What)
			}
			s, _ = s.Set(name, "")
			digests(t, s, map[string]bool{})
		})
	}
}

func TestPagesThatCannotBeReplayedAreEachDiagnosed(t *testing.T) {
	failed := 0
	for _, s := range harmless(60, func(s scenario.Scenario) bool { return s.Workload.Kind == scenario.Churn && s.Crash.Again == nil }) {
		s, _ = s.WithStrategies("on-demand").Set("break_recovery", "replay-twice")
		s.Resume, s.Settings["shared_buffers"] = scenario.Resume{Clients: new(3), ForS: 0.05}, "64"
		s.Crash.Again = []scenario.Recrash{{AfterS: 0.5}}
		tally := newTally()
		if wrong, err := (Case{s, Unsafe}).try(t.Context(), tally); wrong != "" || err != nil {
			t.Fatalf("%s %v\n%s", wrong, err, s.JSON())
		}
		failed += tally.Outcomes[Unsafe].Engine
	}
	if failed == 0 {
		t.Error("no page failed to replay")
	}
}

func TestACaseThatLosesItsControlFileWasStruck(t *testing.T) {
	for seed := range uint64(100) {
		c := Case{Draw(seed).Scenario, BitFlips}
		c.Scenario.Crash.Fault, c.Scenario.Crash.FaultOdds, c.Scenario.Crash.FaultDuring = scenario.BitFlips, 1, scenario.DuringWorkload
		if _, err := c.run(t.Context()); !errors.Is(err, run.ErrNoControlFile) {
			continue
		}
		tally := newTally()
		wrong, err := c.try(t.Context(), tally)
		if got := *tally.Outcomes[BitFlips]; wrong != "" || err != nil || got != (Outcomes{Struck: 1, Engine: lanesPerCase}) {
			t.Errorf("seed %d is tallied as %+v: %s %v", seed, got, wrong, err)
		}
		return
	}
	t.Error("no case lost its control file")
}

func TestTheJudgeExcusesOnlyAHazardsOwnError(t *testing.T) {
	lane := func(foundBy, what string) []result.Recovery {
		return []result.Recovery{{Problems: []result.Problem{{FoundBy: foundBy, What: what}}}}
	}
	for name, test := range map[string]struct {
		hazard Hazard
		lanes  []result.Recovery
		passes bool
	}{
		"its own error":     {IOErrors, lane(result.FoundByEngine, "read: input/output error"), true},
		"another's error":   {FullDisk, lane(result.FoundByEngine, "read: input/output error"), false},
		"a lost row":        {IOErrors, lane(result.FoundByVerifier, "a row is missing"), false},
		"reported damage":   {BitFlips, lane(result.FoundByVerifier, "a row is missing"), true},
		"no reason":         {CrashOnly, []result.Recovery{{}}, false},
		"different digests": {ShortReads, []result.Recovery{{Verified: true, Digest: "a"}, {Verified: true, Digest: "b"}}, false},
	} {
		if wrong := (Case{scenario.Scenario{Lanes: make([]scenario.Lane, 2)}, test.hazard}).judge(&result.Result{Recoveries: test.lanes}); (wrong == "") != test.passes {
			t.Errorf("%s: %q", name, wrong)
		}
	}
}

func TestReportsRepeatAndBadChangesAreErrors(t *testing.T) {
	o := Options{FirstSeed: 300, Seeds: 8}
	if first, second := mustPass(t, o), mustPass(t, o); !reflect.DeepEqual(first, second) {
		t.Errorf("%+v, and then %+v", first, second)
	}
	o.Change = setting("crash.inside", "drain")
	if _, err := Run(t.Context(), o); !errors.As(err, new(*scenario.FieldError)) {
		t.Errorf("an impossible change gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, Options{Seeds: 1 << 30}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled torture gives %v", err)
	}
}

func BenchmarkSeed(b *testing.B) {
	b.ReportAllocs()
	for seed := uint64(1); b.Loop(); seed++ {
		if t := (Options{}).try(b.Context(), seed); t.err != nil || t.wrong != "" {
			b.Fatalf("seed %d: %v %s", seed, t.err, t.wrong)
		}
	}
}
