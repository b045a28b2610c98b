//go:build !js

package e2e

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"walsim/internal/browsertest"
	"walsim/sim/scenario"
)

func TestChooseDiskWorkloadSettingsAndLanes(t *testing.T) {
	tab := openRace(t, small())
	for _, edit := range []struct{ drawer, field, text string }{
		{"disk", "disk-read_latency_ms", "5"}, {"workload", "workload-scale", "0.5"}, {"settings", "shared_buffers", "1MB"},
	} {
		before := tab.Text("h1")
		tab.Click("#choose-" + edit.drawer)
		tab.Type("#field-"+edit.field, edit.text)
		tab.Wait(raceDone)
		if tab.Text("h1") == before {
			t.Errorf("%s = %s changed nothing", edit.field, edit.text)
		}
		if focus := focused(tab); focus != "field-"+edit.field {
			t.Errorf("the run moved the focus to %q", focus)
		}
	}
	tab.Click("#choose-lanes")
	tab.Click("#add-lane")
	tab.Choose("#field-lanes-2-disk-profile", "nvme")
	tab.Click("#field-lanes-2-adjust")
	tab.Click("#field-lanes-2-pipelined")
	tab.Click("#field-lanes-0-remove")
	tab.Wait(raceDone)
	if lanes := linkOf(t, tab).Scenario.Lanes; len(lanes) != 2 || lanes[1].Strategy != "combined-reads+pipelined" || lanes[1].Disk.Profile != "nvme" {
		t.Errorf("the lanes are %+v", lanes)
	}
	tab.Press("#add-lane", kb.Escape)
	tab.WaitGone(".lab-drawer")
}

func TestAWrongValueIsFlaggedAndTheResultStays(t *testing.T) {
	tab := openRace(t, small())
	headline := tab.Text("h1")
	for _, c := range []struct{ drawer, field, text, says string }{
		{"settings", "shared_buffers", "128 parsecs", "MB"},
		{"disk", "disk-mib_per_s", "1000", "IOPS"},
		{"fidelity", "shrink", "-3", "0"},
	} {
		tab.Click("#choose-" + c.drawer)
		tab.Type("#field-"+c.field, c.text)
		wantText(t, tab.Text("#field-"+c.field+"-note.form-problem"), c.says)
		tab.Wait("#choose-" + c.drawer + " .lab-refused")
		if value := tab.Property("#field-"+c.field+`[aria-invalid="true"]`, "value"); value != c.text {
			t.Errorf("%s holds %q", c.field, value)
		}
	}
	if !tab.Has(raceDone) || tab.Text("h1") != headline || !linkOf(t, tab).Scenario.Equal(small()) {
		t.Error("the last good result is gone")
	}
}

func TestAScenarioTooBigForMemoryIsRefused(t *testing.T) {
	s := small()
	s.Shrink = 1
	tab := openRace(t, s)
	tab.Click("#choose-workload")
	tab.Click(".lab-drawer details:nth-of-type(2) summary")
	tab.Type("#field-crash-after_transactions", "900000000")
	wantText(t, tab.Text("#field-crash-after_transactions-note.form-problem"), "shrink")
	tab.Wait(raceDone)
}

func TestMarkupInALabelStaysText(t *testing.T) {
	s := small()
	s.Lanes = []scenario.Lane{{Label: `<img src=x class="injected">`}, {Strategy: "on-demand"}}
	tab := openRace(t, s)
	for _, panel := range []string{"figures", "time", "log"} {
		tab.Click("#panel-" + panel)
		tab.WaitText("#panel", "<img src=x")
	}
	if tab.Has(".injected") {
		t.Error("the label became an element")
	}
}

func TestScenariosSaveAndLoad(t *testing.T) {
	tab := openRace(t, small())
	headline := tab.Text("h1")
	tab.Click("#choose-examples")
	saved := tab.Download("#save-scenario")

	wrong := writeTemp(t, "wrong.json", `{"version": 1, "disk": {"ipos": 3000}}`)
	other := browsertest.Open(t, fragment("machine", small()))
	other.Prefer("light", true)
	other.Click("#choose-examples")
	other.Upload("#load-scenario", wrong)
	wantText(t, other.Text("#file-error"), "wrong.json", "disk.ipos", "iops")
	other.Upload("#load-scenario", saved)
	other.WaitText("h1", headline)

	other.Click("#choose-examples")
	other.Click("#example-power-loss")
	other.Wait(raceDone)
	wantText(t, other.Text("#damage"), "in the page cache")
}
