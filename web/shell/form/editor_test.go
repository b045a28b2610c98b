package form

import (
	"fmt"
	"strings"
	"testing"

	"walsim/sim/scenario"
	"walsim/sim/scenario/preset"
)

func editorOf(lanes ...scenario.Lane) (e *Editor, changes *int) {
	changes = new(0)
	return &Editor{Scenario: scenario.Scenario{Lanes: lanes}, Changed: func(scenario.Scenario) { *changes++ }}, changes
}

func TestAWrongValueStaysInItsField(t *testing.T) {
	e, changes := editorOf()
	e.Set("shared_buffers", "12 parsecs")
	e.Set("workload.clients", "8")
	if text, problem := e.shown("shared_buffers"); text != "12 parsecs" || !strings.Contains(problem, "MB") {
		t.Errorf("the field shows %q, %q", text, problem)
	}
	if *changes != 1 || e.Scenario.IsSet("shared_buffers") || e.Scenario.Workload.Clients != 8 {
		t.Errorf("%d changes gave %s", *changes, e.Scenario.JSON())
	}
	e.Set("shared_buffers", "1GB")
	if len(e.Refused()) != 0 || e.Scenario.Get("shared_buffers") != "1GB" {
		t.Errorf("still refused: %v", e.Refused())
	}
}

func TestValuesThatAreRightOnlyTogether(t *testing.T) {
	e, _ := editorOf()
	e.Set("disk.mib_per_s", "1000")
	if len(e.Refused()) != 1 {
		t.Fatal("gp3 took 1,000 MiB/s at 3,000 IOPS")
	}
	e.Set("disk.iops", "16000")
	if len(e.Refused()) != 0 || e.Scenario.Disk.MiBPerS != 1000 {
		t.Errorf("got %s", e.Scenario.JSON())
	}
}

func TestALaneFollowsTheDiskUnlessItsLabelSaysOtherwise(t *testing.T) {
	found, _ := preset.Find(preset.Default)
	for edits, want := range map[string]string{
		"disk.iops=16000":                                                      "stock on gp3 at 16000",
		"disk.profile=io2 disk.iops=9000":                                      "stock on io2 at 9000",
		"disk.profile=io2 disk.iops=50000 disk.profile=gp3":                    "stock on gp3 at 3000",
		"disk.profile=io2 disk.profile=gp3 disk.iops=9000":                     "stock on gp3 at 9000",
		"disk.iops=16000 lanes[0].disk.profile=nvme lanes[0].disk.profile=":    "stock on gp3 at 16000",
		"disk.iops=16000 lanes[0].disk.profile=nvme lanes[0].disk.profile=gp3": "stock on gp3, iops=3000 at 3000",
	} {
		e, _ := editorOf(found.Scenario.Lanes...)
		for edit := range strings.FieldsSeq(edits) {
			name, value, _ := strings.Cut(edit, "=")
			e.Set(name, value)
		}
		if lane := e.Plan().Lanes[0]; fmt.Sprint(lane.Label, " at ", lane.Disk.IOPS) != want {
			t.Errorf("%s: got %s at %d, want %s", edits, lane.Label, lane.Disk.IOPS, want)
		}
	}
}

func TestALaneThatNamesNoStrategyCountsAsStock(t *testing.T) {
	e, _ := editorOf(scenario.Lane{})
	(&Lanes{Editor: e}).add()
	if lanes := e.Plan().Lanes; len(lanes) != 2 || lanes[0].Strategy == lanes[1].Strategy {
		t.Errorf("adding a lane gave %s", e.Scenario.JSON())
	}
}
