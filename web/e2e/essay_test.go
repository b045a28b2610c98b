//go:build !js

package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"walsim/internal/browsertest"
)

var screenshot = flag.String("screenshot", "", "write the README's picture of the first screen to this path")

// essayStep presses a figure's buttons, and then finds a text in the figure's caption and others in its picture.
type essayStep struct {
	figure, presses, caption string
	memory, disk             string
}

var essaySteps = []essayStep{
	{"transfer", "work", "Your $10 has moved", "$90 changed Savings $60", "$100 out of date Savings $50 out of date Log Checking now $90 Savings now $60 Transfer done"},
	{"transfer", "power", "Memory is wiped", "Checking empty Savings empty", "Transfer done"},
	{"transfer", "power work", "Replayed 1 of 3 lines", "$90 not final Savings empty", "$90 replayed Savings now $60 next"},
	{"transfer", "work work", "nothing was lost", "Checking $90 Savings $60", "Checking $90 Savings $60"},
	{"transfer", "work work work power power extra", "nothing was lost", "Checking $60 Savings $90", ""},
	{"transfer", "again", "agree", "Checking $100 Savings $50", ""},
	{"steps", "work", "is nowhere", "$90 not final Savings $50 Lines not yet on the disk Checking now $90", ""},
	{"steps", "work power power", "never happened", "Checking $100 Savings $50", ""},
	{"steps", "work work work", "Committed", "", "Transfer done"},
	{"no-log", "work extra power power", "$10 has vanished", "Checking $90 Savings $50 should be $60", "switched off"},
	{"no-log", "switch work extra power power work work work", "nothing was lost", "Checking $90 Savings $60", ""},
	{"torn-page", "work extra", "torn", "", "$?? torn"},
	{"torn-page", "power work", "has put a whole page in memory", "Checking $90", "$90 + copy"},
	{"torn-page", "work work", "Mended", "", "Checking $90 Savings $60"},
	{"torn-page", "switch work extra power work", "Recovery has stopped", "", "$?? torn"},
	{"thousand", "work work", "2,000 transfers done", "changed", "6,000 lines to replay"},
	{"thousand", "power power work", "replaying all 6,000 lines", "", "0 lines to replay"},
	{"checkpoint", "work extra", "Every account is saved", "", "3,000 crossed off, 0 lines to replay"},
	{"checkpoint", "work power power work", "replaying 3,000 lines. With no checkpoint it would have been all 6,000", "", ""},
}

func words(tab *browsertest.Tab, selector string) string {
	return strings.Join(strings.Fields(tab.Text(selector)), " ")
}

func TestEveryActionOfTheEssay(t *testing.T) {
	for _, way := range []struct {
		name, theme string
		width       int64
		press       func(tab *browsertest.Tab, selector string)
	}{
		{"pointer", "dark", 360, (*browsertest.Tab).Click},
		{"keyboard", "light", 1280, func(tab *browsertest.Tab, selector string) { tab.Press(selector, kb.Enter) }},
	} {
		t.Run(way.name, func(t *testing.T) {
			tab := browsertest.NewTab(t)
			tab.Resize(way.width, 720)
			tab.Prefer(way.theme, true)
			tab.Load(browsertest.SiteURL(t))
			if !browsertest.Eval[bool](tab, `document.querySelector("#transfer-work").getBoundingClientRect().bottom < 640`) {
				t.Error("the first button is not on the first screen")
			}
			for _, step := range essaySteps {
				figure := "#" + step.figure
				for button := range strings.FieldsSeq(step.presses) {
					way.press(tab, figure+"-"+button)
					tab.Wait(figure + ":not([data-asking])")
				}
				wantText(t, words(tab, figure+" .rows-caption"), step.caption)
				wantText(t, words(tab, figure+" .rows-memory"), step.memory)
				wantText(t, words(tab, figure+" .rows-disk"), step.disk)
				if !browsertest.Eval[bool](tab, `Boolean(document.activeElement.closest("`+figure+`"))`) {
					t.Errorf("%s, %s: the focus has left the figure", step.figure, step.presses)
				}
			}
			for _, step := range [][3]string{
				{"disks", "power", "allows 3,000 a second"},
				{"race", "power", "skimming is no quicker than replaying. The second won"}, {"race", "heat-1", "won by putting work off"},
				{"standby", "power", "The standby opened"}, {"standby", "heat-1", "The price is paid every day"},
			} {
				figure, caption := "#"+step[0], "#"+step[0]+" .rows-caption"
				before := words(tab, caption)
				way.press(tab, figure+"-"+step[1])
				tab.Wait(figure + "[data-finished]")
				verdict := words(tab, caption)
				if verdict == before {
					t.Errorf("%v changes nothing", step)
				}
				wantText(t, verdict, step[2])
				for _, clock := range browsertest.Eval[[]string](tab, `[...document.querySelectorAll("`+figure+` .essay-clock")].map(e => e.textContent)`) {
					wantText(t, verdict, strings.TrimPrefix(clock, "Open after"))
				}
			}
			way.press(tab, "#standby summary")
			tab.WaitText("#standby .picture p", "Restart")
			tab.CheckAccessibility()
			tab.CheckFits()
			way.press(tab, "#to-lab")
			tab.Wait("#pull-plug")
			way.press(tab, ".app-name")
			tab.WaitText("#checkpoint .rows-caption", "all 6,000")
		})
	}
}

func TestAnEssayRacePlaysBeforeItsVerdict(t *testing.T) {
	const atTop = `Math.abs(document.querySelector("#%s").closest("section").getBoundingClientRect().top) < 40`
	tab := browsertest.Open(t, "#v=1&page=essay&view=disks")
	tab.WaitFor(fmt.Sprintf(atTop, "disks"))
	tab.WaitText("#disks .rows-caption", "since the last checkpoint")
	tab.Choose("#disks .race-speed", "0.01")
	tab.Click("#disks-power")
	tab.WaitText("#disks .essay-clock", "Closed for")
	tab.Click("#disks .race-play")
	tab.Choose("#disks .race-scrub", "200")
	wantText(t, words(tab, "#disks"), "Closed for", "as fast as the disk allows", "Local disk Open after", "The power has failed")
	tab.Click("#disks-power")
	tab.WaitText("#disks .rows-caption", "Nothing was lost")
	tab.Click("#skip-ahead")
	tab.WaitFor(fmt.Sprintf(atTop, "thousand"))
}

func TestAPressBeforeTheProgramArrivesCounts(t *testing.T) {
	files, arrive := http.FileServer(http.Dir(browsertest.SiteDir(t))), make(chan struct{})
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".wasm.gzip") {
			select {
			case <-arrive:
			case <-r.Context().Done():
			}
		}
		files.ServeHTTP(w, r)
	}))
	t.Cleanup(host.Close)
	tab := browsertest.NewTab(t)
	tab.Resize(1200, 620)
	tab.Prefer("light", true)
	browsertest.Run(tab, chromedp.Navigate(host.URL))
	tab.Wait(`[data-state="loading"]`)
	tab.Press("#transfer-work", kb.Enter)
	close(arrive)
	tab.Wait(`[data-state="running"] #transfer:not([data-asking])`)
	wantText(t, words(tab, "#transfer .rows-memory"), "$90", "$60")
	if focus := focused(tab); focus != "transfer-work" {
		t.Errorf("the focus is on %q", focus)
	}
	if tab.Has("[data-pressed]") {
		t.Error("the button still shows that it is waiting")
	}
	if *screenshot != "" {
		browsertest.Eval[bool](tab, `document.activeElement.blur(), document.body.style = "height: 100vh; overflow: clip; contain: paint", true`)
		tab.Screenshot(*screenshot)
	}
}

func TestFiguresOfTheEssayEmbed(t *testing.T) {
	essay := browsertest.Open(t, "#v=1&page=essay&view=no-log")
	essay.Click("#embed")
	wantText(t, essay.Property("#embed-snippet", "value"), `<walsim-figure view="essay" figure="no-log">`)

	site := newStaticHost(t)
	tab := openHostPage(t, site, site.script()+`
		<walsim-figure view="essay" figure="no-log"></walsim-figure>
		<walsim-figure view="essay" figure="standby"></walsim-figure>`)
	bank, race := tab.Frame("figure=no-log"), tab.Frame("figure=standby")
	bank.WaitText("#preview", "Checking")
	race.WaitText("#preview", "Standby")
	if site.requests(anyProgram) > 0 {
		t.Error("the program was loaded before any press")
	}
	bank.Press("#no-log-work", kb.Enter)
	bank.WaitText("#app .rows-caption", "Done, says the bank")
	race.Press("#standby-power", kb.Enter)
	race.WaitText("#app .rows-caption", "The standby opened")
	// The race has taken the worker, and the bank goes on from where it was.
	for _, button := range []string{"extra", "power", "power"} {
		bank.Press("#no-log-"+button, kb.Enter)
		bank.Wait("#no-log:not([data-asking])")
	}
	bank.WaitText(".rows-caption", "$10 has vanished")
	bank.WaitFor(fitsFrame)
	bank.CheckAccessibility()
	wantOneWorker(t, tab)
}

func TestALessonShowsRowsAndRecords(t *testing.T) {
	tab := openLesson(t, string(small().WithStrategies("stock", "on-demand").JSON()), `"steps": [
		{"title": "Torn", "text": ["Mend it."], "show": {"picture": "rows", "figure": "torn-page", "actions": ["transfer", "tear"]}}]`)
	tab.WaitText(".rows-caption", "page is torn")
	tab.Click("#torn-page-power")
	tab.WaitText(".rows-caption", "closed until")
	tab.CheckAccessibility()
	tab.Click("#torn-page-again")
	tab.WaitText(".rows-caption", "page is torn")
}
