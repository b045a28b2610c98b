//go:build !js

package e2e

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"

	"walsim/internal/browsertest"
	"walsim/sim/scenario"
)

func TestRoutesAreChosenWatchedAndRaced(t *testing.T) {
	for theme, width := range map[string]int64{"light": 1440, "dark": 360} {
		t.Run(fmt.Sprint(theme, width), func(t *testing.T) {
			tab := openAt(t, width, theme, fragment("machine", small().WithStrategies("stock", "on-demand", "stock")))
			tab.Wait(recording)
			openDrawer(tab, "lanes")
			if tab.Has("#field-lanes-0-standby-mib_per_s") || tab.Has("#field-archive-fetch_ms") {
				t.Error("a restart is offered the fields of other routes")
			}
			for _, choice := range [][2]string{
				{"lanes-0-via", "failover"}, {"lanes-0-standby-mib_per_s", "0.5"}, {"lanes-1-via", "restore"}, {"archive-fetch_ms", "50"}, {"detect_s", "2"},
			} {
				openDrawer(tab, "lanes")
				tab.Choose("#field-"+choice[0], choice[1])
			}
			tab.Wait(recording)
			wantText(t, pictureText(tab, "#running"), "The archive in the end", "not yet received", "limited by the network")
			tab.CheckAccessibility()
			tab.CheckFits()

			tab.Click("#pull-plug")
			tab.Wait(raceDone)
			browsertest.Run(tab, chromedp.Reload())
			tab.Wait(raceDone)
			s := linkOf(t, tab).Scenario
			if s.Lanes[0].Via != scenario.ViaFailover || s.Lanes[0].Standby.MiBPerS != 0.5 || s.Get("lanes[1].archive.fetch_ms") != "50" {
				t.Errorf("the link has %s", s.JSON())
			}
			wantText(t, tab.Text("#headline"), "Stock via failover", "commits lost")
			wantText(t, pictureText(tab, "#race"), "detecting the failure 2.0 s", "fetching the backup", "works only in crash recovery")
			wantText(t, pictureText(tab, "#lag"), "The standby")
			tab.CheckAccessibility()
			tab.CheckFits()
		})
	}
}
