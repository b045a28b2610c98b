//go:build !js

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"walsim/internal/browsertest"
	"walsim/sim/scenario"
	"walsim/web/shell/link"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

const (
	raceDone  = "#race[data-done]"
	recording = "#recording"
	playhead  = ".race-time"
	lanes     = ".race-lanes canvas"
)

// small is a scenario that runs in a moment.
func small() scenario.Scenario {
	return scenario.Scenario{
		Version:  scenario.Version,
		Workload: scenario.Workload{Scale: 0.2},
		Crash:    scenario.Crash{AfterTransactions: 1500, Cache: scenario.CacheCold},
	}
}

func fragment(view string, s scenario.Scenario) string {
	return link.Link{Page: "lab", View: view, Scenario: &s}.String()
}

// openAt opens the site in a window of some width, with a theme and reduced motion.
func openAt(t testing.TB, width int64, theme, fragment string) *browsertest.Tab {
	t.Helper()
	tab := browsertest.NewTab(t)
	tab.Resize(width, 800)
	tab.Prefer(theme, true)
	tab.Load(browsertest.SiteURL(t) + fragment)
	return tab
}

// openRace shows a finished race that stands still at its end.
func openRace(t testing.TB, s scenario.Scenario) *browsertest.Tab {
	t.Helper()
	tab := browsertest.NewTab(t)
	tab.Prefer("light", true)
	tab.Load(browsertest.SiteURL(t) + fragment("race", s))
	tab.Wait(raceDone)
	return tab
}

func linkOf(t testing.TB, tab *browsertest.Tab) link.Link {
	t.Helper()
	_, hash, _ := strings.Cut(tab.Address(), "#")
	address, err := link.Parse(hash)
	if err != nil {
		t.Fatal(err)
	}
	return address
}

// pictureText is the text equivalent of the picture inside an element.
func pictureText(tab *browsertest.Tab, within string) string {
	return tab.Property(within+" .picture p", "textContent")
}

func pixels(tab *browsertest.Tab, canvas string) string {
	return browsertest.Eval[string](tab, `document.querySelector("`+canvas+`").toDataURL()`)
}

func wantText(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from:\n%s", want, got)
		}
	}
}

func focused(tab *browsertest.Tab) string {
	return browsertest.Eval[string](tab, "document.activeElement.id || document.activeElement.tagName")
}

// waitForLayout waits until the pictures have followed a change of size. Each round
// of that takes a frame for their observers, and then a timer that those start.
func waitForLayout(tab *browsertest.Tab) {
	browsertest.Eval[bool](tab, `(async () => {
		const sizes = () => [...document.querySelectorAll(".picture, .tutor-stage")].map(e => e.offsetWidth + "x" + e.offsetHeight).join();
		for (let before; before !== sizes();) {
			before = sizes();
			await new Promise(done => requestAnimationFrame(() => setTimeout(() => setTimeout(done))));
		}
		return true;
	})()`)
}

func checkFitsAt(tab *browsertest.Tab, width int64) {
	tab.Resize(width, 800)
	waitForLayout(tab)
	tab.CheckFits()
}

func writeTemp(t *testing.T, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
