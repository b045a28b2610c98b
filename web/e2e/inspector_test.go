//go:build !js

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"walsim/internal/browsertest"
	"walsim/sim/run"
	"walsim/sim/run/miniature"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
	"walsim/web/report"
	"walsim/web/report/chart"
)

const (
	inspectorSettled = ".inspector[data-settled]"
	inspectorMoment  = "#inspector-moment"
)

func openInspector(t *testing.T, s scenario.Scenario) *browsertest.Tab {
	t.Helper()
	tab := openRace(t, s)
	tab.Click("#panel-inspector")
	tab.Wait(inspectorSettled)
	return tab
}

func tracedRun(t *testing.T, s scenario.Scenario) *result.Result {
	t.Helper()
	r, err := run.Run(t.Context(), s, run.Options{Trace: true, Budget: miniature.Browser})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestAClickOnAPageShowsItsRecordsAndRows(t *testing.T) {
	s := small().WithStrategies("stock", "on-demand")
	tab := openRace(t, s)
	tab.Choose(".race-transport .race-scrub", "0")
	box := tab.Box(lanes)
	squares := chart.Layout(chart.RaceOf(tracedRun(t, s)), chart.Style{Width: box.Width, Scale: 1}).Parts(chart.PartPage)
	square := squares[len(squares)*3/4]
	browsertest.Run(tab, chromedp.MouseClickXY(box.X+square.Box.X+square.Box.W/2, box.Y+square.Box.Y+square.Box.H/2))
	tab.WaitText("#inspector-page h2", fmt.Sprintf("%s block %d, table page", square.Page.Relation, square.Page.Block))
	tab.Wait(inspectorSettled)
	wantText(t, tab.Text("#inspector-state"), "LSN 0/", "on disk", "pending")
	wantText(t, tab.Text(".inspector-rows"), "before", "after", "abalance=")
	if lane := tab.Property("#inspector-lane", "value"); lane != "1" {
		t.Errorf("the inspector shows lane %s", lane)
	}

	tab.Press(".inspector-records button", kb.Enter)
	wantText(t, tab.Text("#inspector-record"), "CRC-32C", "Block reference 0", "Image of block reference 0", " more")
	tab.Click("#inspector-every-byte")
	tab.WaitFor(`document.querySelector(".inspector-bytes").textContent.length > 20000`)

	tab.Choose(".race-transport .race-scrub", "500")
	tab.WaitText("#inspector-state", "Up to date")
	tab.Click("#inspector-span")
	tab.WaitText(".inspector-change", "after all its records")
	tab.Click("#inspector-span")
	tab.WaitText(".inspector-change", "as it is now")
}

func TestAHotPageIsListedInParts(t *testing.T) {
	tab := openInspector(t, small())
	tab.Choose("#inspector-fork", browsertest.Eval[string](tab, `[...document.querySelector("#inspector-fork").options].find(o => o.text === "pgbench_branches").value`))
	tab.WaitText("#inspector-page h2", "pgbench_branches block 0")
	tab.Click(".inspector-paging button")
	tab.WaitFor(`document.querySelector(".inspector-records span").textContent === "1"`)
	tab.Click("#list-later")
	tab.WaitFor(`document.querySelector(".inspector-records span").textContent === "11"`)
	tab.Click("#list-last")
	tab.WaitFor(`document.querySelector(".inspector-records span").textContent > 1000`)
	tab.Type("#inspector-block", "minus one")
	tab.WaitText("#inspector-page [role=alert]", "whole number")
	tab.Type("#inspector-block", "99999")
	tab.WaitText("#inspector-state", "not in its file")
}

func TestSteppingThroughRedo(t *testing.T) {
	tab := openInspector(t, small().WithStrategies("stock", "on-demand"))
	end := tab.Text(".race-transport " + playhead)
	wantText(t, tab.Text(inspectorMoment), "redo is over")
	tab.Press("#redo-first", kb.Enter)
	tab.WaitText(inspectorMoment, "step 1:")
	tab.Press("#redo-on", strings.Repeat(kb.Enter, 4))
	tab.WaitText(inspectorMoment, "step 5:")
	fifth := tab.Text(".inspector-pair")
	tab.Press("#redo-on", kb.Enter)
	tab.WaitText(inspectorMoment, "step 6:")
	sixth := tab.Text(".inspector-pair")
	tab.Press("#redo-back", kb.Enter)
	tab.WaitText(inspectorMoment, "step 5:")
	if again := tab.Text(".inspector-pair"); again != fifth || sixth == fifth || tab.Text(".race-transport "+playhead) == end {
		t.Errorf("steps 5, 6 and 5 showed\n%s\n%s\n%s\nwith the playhead once at %s", fifth, sixth, again, end)
	}
	tab.Choose("#inspector-lane", "1")
	tab.Click("#redo-first")
	tab.WaitText(inspectorMoment, "step 1:")
	tab.Press("#redo-on", strings.Repeat(kb.Enter, 4))
	tab.WaitText(inspectorMoment, "step 5: the scan notes")
}

func TestALookUpDuringOnDemandRecovery(t *testing.T) {
	s := small().WithStrategies("on-demand")
	tab := openInspector(t, s)
	figures := pictureText(tab, ".race-lanes")
	tab.Choose(".race-transport .race-scrub", "0")
	tab.Type("#inspector-account", "seven")
	tab.WaitText("#inspector-wrong", "from 1 to 20,000")
	tab.Type("#inspector-account", "17,000")
	tab.WaitText("#inspector-story", "not yet accepting connections")
	tab.Click("#inspector-opening")
	tab.WaitText("#inspector-story", "The balance of account 17,000")
	wantText(t, tab.Text(".inspector-visits [data-replayed]:last-child"), "pgbench_accounts block", "table page, replayed", " ms")
	wantText(t, tab.Text(inspectorMoment), report.Seconds(tracedRun(t, s).Recoveries[0].TimeToAcceptS))
	tab.WaitText("#inspector-page h2", tab.Text(".inspector-visits li:last-child button"))
	tab.WaitText("#inspector-state", "Up to date")
	tab.Click(".inspector-visits button")
	tab.WaitText("#inspector-page h2", "index metapage")
	tab.Click("#inspector-look-up")
	tab.WaitText("#inspector-story", "replayed nothing")
	if after := pictureText(tab, ".race-lanes"); after != figures {
		t.Errorf("a look-up changed the race from %q to %q", figures, after)
	}
}

func TestTheInspectorIsAccessibleAndFits(t *testing.T) {
	for theme, width := range map[string]int64{"light": 1440, "dark": 360} {
		tab := openAt(t, width, theme, fragment("race", small().WithStrategies("on-demand")))
		tab.Click(raceDone + " #panel-inspector")
		tab.Click("#inspector-look-up")
		tab.Click("#inspector-opening")
		tab.Wait(inspectorSettled + " .inspector-visits [data-replayed]")
		tab.Click(".inspector-records li:last-child button")
		tab.Wait(inspectorSettled + " #inspector-record")
		tab.Click("#inspector-all")
		tab.CheckAccessibility()
		tab.CheckFits()
	}
}
