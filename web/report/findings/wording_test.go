package findings

import (
	"strings"
	"testing"

	"walsim/sim/operator/advice"
	"walsim/sim/operator/paste"
	"walsim/sim/operator/plan"
	"walsim/sim/operator/question"
	"walsim/sim/scenario"
)

func TestAPlanPromisesOnlyWhatHolds(t *testing.T) {
	for _, c := range []struct {
		settings     scenario.Settings
		otherVolume  int64
		want, absent string
	}{
		{nil, 384 << 30, "It loses no commit", "volumes of"},
		{nil, 104 << 30, "volumes of 104 GB to 384 GB", "a volume of"},
		{nil, 104 << 30, "of at least 384 GiB", "is off"},
		{scenario.Settings{"fsync": "off"}, 384 << 30, "fsync is off", "loses no commit"},
		{scenario.Settings{"full_page_writes": "off"}, 384 << 30, "full_page_writes is off", "loses no commit"},
	} {
		best := plan.Option{VolumeBytes: 384 << 30, WorstS: 1, Scenario: &scenario.Scenario{Version: scenario.Version, Settings: c.settings}}
		told := Plan(&plan.Plan{Best: &best, Curve: []plan.Option{{VolumeBytes: c.otherVolume}, best}, Failover: &plan.Failover{}, Restore: &plan.Restore{}})
		if text := strings.Join(strings.Fields(told.Text()), " "); !strings.Contains(text, c.want) || strings.Contains(text, c.absent) {
			t.Errorf("want %q and no %q in\n%s", c.want, c.absent, told.Text())
		}
	}
}

func TestAPlanLeadsWithWhatItLeavesOut(t *testing.T) {
	best := plan.Option{WorstS: 1, Scenario: &scenario.Scenario{Version: scenario.Version}}
	told := Plan(&plan.Plan{Best: &best, Failover: &plan.Failover{}, Restore: &plan.Restore{}, UnplannedDisk: "nvme", Assumed: []question.Name{question.Memory}})
	if !strings.Contains(told.Lead, "had to guess the memory") || !strings.Contains(told.Lead, "no plan for your nvme disk") {
		t.Error(told.Lead)
	}
}

func TestALogThatEndsAtTheCrashShowsNoFailedStart(t *testing.T) {
	facts, err := paste.Read(paste.Source{Name: "log", Text: strings.NewReader(`
2026-05-01 10:00:00.000 UTC [9] PANIC:  could not write to file "pg_wal/xlogtemp.9": No space left on device
2026-05-01 10:00:00.100 UTC [1] LOG:  server process (PID 9) was terminated by signal 6: Aborted
2026-05-01 10:00:00.200 UTC [1] LOG:  terminating any other active server processes
`)})
	if err != nil {
		t.Fatal(err)
	}
	a, err := advice.Ask(t.Context(), facts, nil, advice.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := Advice(a).Headline, "The server is down: its disk is full."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
