package lab

import (
	"slices"
	"testing"

	"walsim/sim/run"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

var oneMinute = &result.Result{Shrink: 11, Workload: result.Workload{DurationS: 60}}

func TestACrashPinsItsHistory(t *testing.T) {
	chosen := defaultScenario()
	crashed := CrashAt(chosen, oneMinute, scenario.PowerLoss, 12.3456)
	if c := crashed.Crash; c.AfterS != 12.346 || c.AfterTransactions != 0 || c.Cache != "" || crashed.Shrink != 11 {
		t.Errorf("got %s", crashed.JSON())
	}
	if atEnd := CrashAt(chosen, oneMinute, scenario.ProcessCrash, 60); atEnd.Crash.AfterTransactions != chosen.Crash.AfterTransactions {
		t.Errorf("at the end it lost the scenario's own moment: %s", atEnd.JSON())
	}
}

func TestKillingDoesWhatItsButtonSays(t *testing.T) {
	for _, c := range []struct {
		name, value, says string
		cache             scenario.CacheState
	}{
		{"crash.after_transactions", "5000", "wipes its memory", ""},
		{"crash.moment", "worst", "wipes its memory", ""},
		{"crash.cache", "cold", "restarts with an empty page cache", scenario.CacheCold},
	} {
		var lab Lab
		edited, _ := openingScenario().Set(c.name, c.value)
		lab.editor.Load(edited)
		killed := CrashAt(edited, oneMinute, scenario.ProcessCrash, 30)
		if _, err := killed.Resolve(); err != nil || killed.Crash.Cache != c.cache || lab.killLoses() != c.says {
			t.Errorf("%s: %q gives %s, %v", c.name, lab.killLoses(), killed.JSON(), err)
		}
	}
}

func TestAnEditAfterACrashReachesTheRaceAndTheRecording(t *testing.T) {
	for _, c := range []struct {
		name, value string
		afterS      float64
		shrink      int
	}{
		{"lanes[0].strategy", "parallel", 30, 11},
		{"crash.cache", "warm", 30, 11},
		{"workload.scale", "5000", 30, 0},
		{"crash.after_transactions", "5000", 0, 0},
		{"shrink", "20", 30, 20},
	} {
		lab := Lab{recording: new(openingScenario())}
		lab.editor.Load(CrashAt(*lab.recording, oneMinute, scenario.ProcessCrash, 30))
		before := lab.editor.Scenario
		lab.editor.Adjust, lab.editor.Changed = lab.unpin, func(scenario.Scenario) {}
		lab.editor.Set(c.name, c.value)
		race := lab.editor.Scenario
		if race.Get(c.name) != c.value || race.Crash.AfterS != c.afterS || race.Shrink != c.shrink {
			t.Errorf("%s: the race is %s", c.name, race.JSON())
		}
		if want, _ := lab.recording.Set(c.name, c.value); !carryEdit(before, race, *lab.recording).Equal(want) {
			t.Errorf("%s: the recording is %s", c.name, carryEdit(before, race, *lab.recording).JSON())
		}
	}
}

func TestAFurtherCrashCountsFromTheLastStart(t *testing.T) {
	var s scenario.Scenario
	for _, at := range []float64{2, 5, 9, 6} {
		s = recrashAt(s, scenario.ProcessCrash, at)
	}
	var gaps []float64
	for _, again := range s.Crash.Again {
		gaps = append(gaps, again.AfterS)
	}
	if !slices.Equal(gaps, []float64{2, 3, 1}) {
		t.Errorf("got %v", gaps)
	}
}

func TestARateOfWALIsCrashedAsItWasRecorded(t *testing.T) {
	s := scenario.Scenario{
		Version: scenario.Version, Shrink: 1,
		Workload: scenario.Workload{Scale: 0.1, WALRate: 1 << 20}, Crash: scenario.Crash{AfterS: 2},
	}
	recording, err := run.Run(t.Context(), s, run.Options{NoLanes: true})
	if err != nil {
		t.Fatal(err)
	}
	crashed, err := run.Run(t.Context(), CrashAt(s, recording, scenario.ProcessCrash, 0.5), run.Options{NoLanes: true})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := crashed.Workload.Everyday.AskedCommitsPerS, recording.Workload.Everyday.AskedCommitsPerS; got != want || want == 0 {
		t.Errorf("the crash ran at %v transactions a second, and the recording at %v", got, want)
	}
}
