//go:build !js

package e2e

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"walsim/internal/browsertest"
	"walsim/internal/testtool"
)

func TestEveryScreenIsAccessibleAndFits(t *testing.T) {
	for theme, width := range map[string]int64{"light": 1440, "dark": 360} {
		t.Run(fmt.Sprint(theme, width), func(t *testing.T) {
			tab := openAt(t, width, theme, fragment("machine", small()))
			check := func(ready string) {
				t.Helper()
				tab.Wait(ready)
				tab.CheckAccessibility()
				tab.CheckFits()
			}
			check(recording)
			for _, drawer := range []string{"workload", "settings", "fidelity", "examples", "lanes"} {
				tab.Click("#choose-" + drawer)
				check("#drawer-" + drawer)
			}
			tab.Click("#field-lanes-0-adjust")
			check(".form-lane-details")
			tab.Click("#choose-disk")
			tab.Type("#field-disk-iops", "5")
			check(".form-problem")
			tab.Click("#pull-plug")
			check(raceDone)
			for _, panel := range []string{"figures", "clients", "time", "log", "sweep"} {
				tab.Click("#panel-" + panel)
				check(`#panel-` + panel + `[aria-expanded="true"]`)
			}
			tab.Type("#sweep-values", "3000, 6000")
			check(sweepDone)
		})
	}
}

func TestThemeFollowsTheSystemUntilChosen(t *testing.T) {
	const paper = `document.querySelector("` + lanes + `")?.getContext("2d").getImageData(0, 0, 1, 1).data[0]`
	const page = `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]`
	tab := openRace(t, small())
	tab.WaitFor(paper + " > 200 && " + page + " > 200")
	tab.Prefer("dark", true)
	tab.WaitFor(paper + " < 50 && " + page + " < 50")
	tab.Click("#theme")
	tab.WaitFor(paper + " > 200 && " + page + " > 200")
	browsertest.Run(tab, chromedp.Reload())
	tab.Wait(raceDone)
	tab.WaitFor(paper + " > 200 && " + page + " > 200")
}

func TestTheFirstScreenNeedsNoScript(t *testing.T) {
	tab := browsertest.NewTab(t)
	browsertest.Call(tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	browsertest.Run(tab, chromedp.Navigate(browsertest.SiteURL(t)))
	wantText(t, tab.Text("main"), "Move $10", "Checking", "$100", "Cut the power", "What a checkpoint buys")
	var size int64
	for _, name := range []string{"index.html", "walsim.css"} {
		size += gzippedSize(t, name)
	}
	if size > 100_000 {
		t.Errorf("the first screen takes %d bytes", size)
	}
}

func TestAllThatTheLabLoadsFitsItsBudget(t *testing.T) {
	tab := openRace(t, small())
	// After ten seconds, boot.js fetches the other pages in the background.
	names := browsertest.Eval[[]string](tab, `performance.getEntriesByType("resource").filter(e => !(e.name.includes("page.wasm") && e.startTime > 10000)).map(e => new URL(e.name)).filter(u => u.protocol === "http:").map(u => u.pathname.split("/").pop())`)
	size := gzippedSize(t, "index.html")
	for _, name := range names {
		size += gzippedSize(t, name)
	}
	t.Logf("%d bytes gzipped: %s", size, names)
	if size > 2_500_000 || size < 1_000_000 {
		t.Errorf("the lab loads %d bytes", size)
	}
}

func gzippedSize(t *testing.T, name string) int64 {
	contents, err := os.ReadFile(filepath.Join(browsertest.SiteDir(t), name))
	if err != nil {
		t.Fatal(err)
	}
	if filepath.Ext(name) == ".gzip" { // a host serves it as it is
		return int64(len(contents))
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if _, err := writer.Write(contents); err != nil || writer.Close() != nil {
		t.Fatal("gzip failed", err)
	}
	return int64(packed.Len())
}

func TestUnbuiltIndexShowsAPictureAndTheCommand(t *testing.T) {
	tab := browsertest.NewTab(t)
	browsertest.Run(tab, chromedp.Navigate("file://"+filepath.ToSlash(filepath.Join(testtool.Root(t), "index.html"))))
	wantText(t, tab.Text("pre"), "./build.sh serve")
	tab.WaitFor(`document.querySelector("img").naturalWidth > 1000`)
}
