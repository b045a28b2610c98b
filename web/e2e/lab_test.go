//go:build !js

package e2e

import (
	"strings"
	"testing"

	"walsim/internal/browsertest"
	"walsim/sim/scenario"
)

func TestNewcomerCrashesAndCompares(t *testing.T) {
	tab := browsertest.Open(t, "#v=1")
	tab.Wait(recording)
	opened, first := tab.Text(playhead), pixels(tab, "#running canvas")
	tab.WaitFor(`document.querySelector("#running canvas").toDataURL() !== "` + first + `"`)
	tab.WaitFor(`document.querySelector(".race-time").textContent !== "` + opened + `"`)

	tab.Click(".race-play")
	tab.Choose(".race-scrub", "300") // a chance moment might be shown rounded one way, and crashed at the other
	moment := tab.Text(playhead)
	tab.Click("#pull-plug")
	tab.Wait(raceDone)
	wantText(t, tab.Text("#damage"), moment)
	wantText(t, tab.Text("h1"), "accepts connections")
	wantText(t, strings.ToLower(pictureText(tab, "#race")), "stock on gp3", "on-demand on gp3")
	if crash := linkOf(t, tab).Scenario.Crash; crash.Kind != scenario.PowerLoss || crash.AfterS == 0 {
		t.Errorf("the address has the crash %+v", crash)
	}
	tab.Click("#panel-figures")
	if verified := strings.Count(strings.ToLower(tab.Text(".figures")), "\tverified"); verified != 4 {
		t.Errorf("%d lanes are verified:\n%s", verified, tab.Text(".figures"))
	}

	tab.Click("#rewind")
	tab.Wait(recording)
	tab.WaitText(playhead, moment)
	browsertest.Eval[bool](tab, "history.back(), true")
	tab.Wait(raceDone)
}
