//go:build !js

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"walsim/internal/browsertest"
)

func TestTheSingleFileIsTheWholeLab(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(browsertest.SiteDir(t), "walsim.html"))
	if err != nil {
		t.Fatal(err)
	}
	alone := writeTemp(t, "walsim.html", string(page))
	tab := browsertest.NewTab(t)
	tab.Load("file://" + filepath.ToSlash(alone) + fragment("machine", small()))
	tab.Click("#pull-plug")
	tab.Wait(raceDone)
	wantText(t, tab.Text("#race h1"), "accepts connections")
	if !browsertest.Eval[bool](tab, `walsim.startWorker("yoursworker").then(() => true)`) {
		t.Error("the second program does not start")
	}
}

func TestTheSiteOpensAgainWithoutItsHost(t *testing.T) {
	site, tab := newStaticHost(t), browsertest.NewTab(t)
	tab.Load(site.site + fragment("machine", small()))
	tab.WaitFor("navigator.serviceWorker.controller")
	// Only the lab's is counted, since boot.js fetches the other pages after ten seconds.
	if n := site.requests("/lab.wasm.gzip"); n != 1 {
		t.Errorf("the program was asked for %d times", n)
	}
	site.Close()
	browsertest.Call(tab, network.ClearBrowserCache, cdp.Empty{})
	browsertest.Run(tab, chromedp.Navigate("about:blank"))
	tab.Load(site.site + fragment("race", small()))
	tab.Wait(raceDone)
	wantText(t, tab.Text("#race h1"), "accepts connections")
}

func TestTheOtherPagesArriveLaterAndTheLabKeepsItsRace(t *testing.T) {
	tab := browsertest.NewTab(t)
	tab.BeforeLoad(holdJobs + `; const online = fetch;
		window.fetch = (name, options) => window.offline ? Promise.reject(new Error("offline")) : online(name, options)`)
	tab.Load(browsertest.SiteURL(t) + fragment("race", small()))
	tab.Wait(raceDone)
	headline := tab.Text("h1")
	browsertest.Eval[bool](tab, "window.offline = true")
	tab.Click(`nav a[href*="proposals"]`)
	tab.Wait("#page-error")
	browsertest.Eval[bool](tab, "window.offline = false, hold()")
	tab.Click("#page-error button")
	// Until the lab has made way, its own link leads to its start.
	const labIsAway = `document.querySelector("main h1") && !document.querySelector(".lab") && document.activeElement.matches("main")`
	for range 2 {
		tab.WaitFor(labIsAway)
		tab.CheckAccessibility()
		tab.Click(`nav a[href*="page=lab"]`)
		tab.WaitText("h1", headline) // with every job held, so not by running it again
		tab.WaitFor(`document.querySelectorAll("header, main").length === 2`)
		tab.Click(`nav a[href*="accuracy"]`)
	}

	tab.WaitFor(labIsAway)
	browsertest.Eval[int](tab, "release()")
	tab.Click(`nav a[href*="page=lab"]`)
	tab.Wait(raceDone)
	tab.Click("#embed")
	tab.Wait("#embed-dialog")
	tab.WaitText("h1", headline)
	tab.WaitFor(`document.querySelectorAll("header, main").length === 2 && document.activeElement.id === "embed-site"`)
}
