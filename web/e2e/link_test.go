//go:build !js

package e2e

import (
	"os"
	"strings"
	"testing"

	"walsim/internal/browsertest"
	"walsim/web/shell/link"
)

func TestALinkGivesTheSameViewInAnotherProfile(t *testing.T) {
	tab := browsertest.Open(t, fragment("machine", small()))
	tab.Choose(".race-scrub", "400")
	tab.Click("#kill-process")
	tab.Wait(raceDone)
	tab.Choose(".race-scrub", "100")
	tab.Click(".race-zoom-in")
	tab.Click(".race-heading")
	tab.Click("#panel-figures")
	tab.Click("#share")
	tab.WaitText("#share", "Link copied")

	other := browsertest.NewTab(t)
	other.Load(tab.Address())
	other.Wait(raceDone)
	for _, part := range []string{"h1", "#damage", ".figures", playhead} {
		if got, want := other.Text(part), tab.Text(part); got != want {
			t.Errorf("%s: got %q, want %q", part, got, want)
		}
	}
	if !other.Has(`.race-heading[aria-expanded="true"]`) || other.Has(".race-zoom-all:disabled") || other.Has("#other-model") {
		t.Error("the open lane or the zoom is lost, or the model differs")
	}
	other.Click("#rewind")
	if !linkOf(t, other).Scenario.Equal(small()) {
		t.Errorf("before the crash the scenario is %s", linkOf(t, other).Scenario.JSON())
	}
}

func TestBackAndForwardStepThroughEdits(t *testing.T) {
	tab := openRace(t, small())
	first := tab.Text("h1")
	tab.Click("#choose-disk")
	tab.Choose("#field-disk-profile", "nvme")
	tab.Wait(raceDone)
	second := tab.Text("h1")
	for _, step := range []struct{ call, headline, disk string }{{"back", first, "gp3"}, {"forward", second, "nvme"}} {
		browsertest.Eval[bool](tab, "history."+step.call+"(), true")
		tab.WaitText("#choose-disk", step.disk)
		tab.WaitText("h1", step.headline)
	}
}

func TestAVersion1LinkFromAnotherModelOpensAndSaysSo(t *testing.T) {
	old, err := os.ReadFile("../shell/link/testdata/version-1.txt")
	if err != nil {
		t.Fatal(err)
	}
	tab := browsertest.Open(t, strings.TrimSpace(string(old)))
	tab.Wait(raceDone + " .figures")
	wantText(t, tab.Text("#other-model"), "another version of the model")
}

func TestALinkThatCannotBeOpenedSaysWhyAndOffersTheDefault(t *testing.T) {
	const damaged, beyond = "This link is damaged", "This link asks for what this page cannot show"
	whole, impossible, huge := fragment("race", small()), small(), small()
	impossible.Disk.IOPS = 5
	huge.Shrink, huge.Crash.AfterTransactions = 1, 900_000_000
	tab := browsertest.Open(t, whole[:len(whole)-9])
	tab.WaitText("#damaged-link", "cut short")
	wantText(t, tab.Text("#damaged-link h1"), damaged)
	for _, c := range []struct{ fragment, heading, says string }{
		{fragment("race", impossible), beyond, "wrong at disk.iops"},
		{fragment("race", huge), beyond, "too large to run here"},
		{whole + "&x=" + strings.Repeat("x", link.MaxLength), beyond, "limit of 64 KiB"},
		{"#v=1&t=soon", damaged, "playhead"},
		{"#v=1&page=nowhere", beyond, "names a page"},
	} {
		tab.Follow(c.fragment)
		tab.WaitText("#damaged-link", c.says)
		wantText(t, tab.Text("#damaged-link h1"), c.heading)
	}
	tab.Click("#damaged-link a")
	tab.Wait("#running")
}
