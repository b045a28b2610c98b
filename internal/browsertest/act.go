//go:build !js

package browsertest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// patience is how long a wait may last before the test is taken to be stuck.
const patience = 2 * time.Minute

func quote(text string) string {
	quoted, _ := json.Marshal(text) // never fails for a string
	return string(quoted)
}

func element(selector string) string { return "document.querySelector(" + quote(selector) + ")" }

// Load goes to an address of the site, and waits for the page to run.
func (tab *Tab) Load(address string) {
	tab.t.Helper()
	Run(tab, chromedp.Navigate(address))
	tab.Wait(`[data-state="running"]`)
}

// Follow changes the address's fragment, as a link within the page does.
func (tab *Tab) Follow(fragment string) { Eval[string](tab, "location.hash = "+quote(fragment)) }

// Address is the tab's URL.
func (tab *Tab) Address() string { return Eval[string](tab, "location.href") }

// Resize sets the window's size in CSS pixels.
func (tab *Tab) Resize(width, height int64) { Run(tab, chromedp.EmulateViewport(width, height)) }

// Prefer sets the system's theme, "light" or "dark", and whether it asks for reduced motion.
func (tab *Tab) Prefer(theme string, reducedMotion bool) {
	motion := "no-preference"
	if reducedMotion {
		motion = "reduce"
	}
	Call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: theme}, {Name: "prefers-reduced-motion", Value: motion},
	}})
}

// WaitFor waits until a JavaScript expression is truthy.
func (tab *Tab) WaitFor(expression string) {
	tab.t.Helper()
	// Each look costs the browser CPU time that the awaited work needs, so they grow rarer.
	const shortestPause, longestPause = 5 * time.Millisecond, 100 * time.Millisecond
	look := "(" + expression + `) ? "true" : ` + element("body > .notice.error") + ` ? "stopped" : "false"`
	for start := time.Now(); ; time.Sleep(min(shortestPause+time.Since(start)/20, longestPause)) {
		switch seen := Eval[string](tab, look); {
		case seen == "true":
			return
		case seen == "stopped" || time.Since(start) > patience:
			tab.t.Fatalf("waited in vain for %s\nThe page says:\n%s", expression, Eval[string](tab, "document.body.innerText"))
		}
	}
}

// Wait waits for an element to exist.
func (tab *Tab) Wait(selector string) {
	tab.t.Helper()
	tab.WaitFor(element(selector))
}

// WaitGone waits until no element matches.
func (tab *Tab) WaitGone(selector string) {
	tab.t.Helper()
	tab.WaitFor("!" + element(selector))
}

// WaitText waits for an element to contain some text.
func (tab *Tab) WaitText(selector, text string) {
	tab.t.Helper()
	tab.WaitFor(element(selector) + "?.textContent.includes(" + quote(text) + ")")
}

// Has reports whether an element exists now.
func (tab *Tab) Has(selector string) bool { return Eval[bool](tab, "Boolean("+element(selector)+")") }

// Text waits for an element, and gives the text that it shows.
func (tab *Tab) Text(selector string) string {
	tab.t.Helper()
	return tab.Property(selector, "innerText")
}

// Property waits for an element, and gives one of its properties as text.
func (tab *Tab) Property(selector, name string) string {
	tab.t.Helper()
	tab.Wait(selector)
	return Eval[string](tab, "String("+element(selector)+"["+quote(name)+"])")
}

// Box is an element's place in the window.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Box waits for an element to be shown and enabled, scrolls to it, and gives its place.
func (tab *Tab) Box(selector string) Box {
	tab.t.Helper()
	tab.WaitFor(element(selector) + `?.checkVisibility() && !` + element(selector) + `.matches(':disabled, [aria-disabled="true"]')`)
	return Eval[Box](tab, `(e => (e.scrollIntoView({block: "nearest"}), e.getBoundingClientRect().toJSON()))(`+element(selector)+")")
}

// catchMiss swallows the next click, and says so, unless it lands on the element.
const catchMiss = `window.clickMissed = false, addEventListener("click", event => {
	if (window.clickMissed = !event.target.closest(%s)) {
		event.preventDefault();
		event.stopImmediatePropagation();
	}
}, {capture: true, once: true}), true`

// Click clicks the middle of an element with the mouse. A result that arrives
// meanwhile can move the element, so like a person it aims again after a miss.
func (tab *Tab) Click(selector string) {
	tab.t.Helper()
	const tries = 5
	for range tries {
		box := tab.Box(selector)
		Eval[bool](tab, fmt.Sprintf(catchMiss, quote(selector)))
		Run(tab, chromedp.MouseClickXY(box.X+box.Width/2, box.Y+box.Height/2))
		// This fails if the click has left the page, which it cannot have done by missing.
		missed, err := chromedp.Run(tab.Context, chromedp.Evaluate[bool]("window.clickMissed === true", tab.inWorld))
		if err != nil || !missed {
			return
		}
	}
	tab.t.Fatalf("%d clicks all missed %s: something covers it", tries, selector)
}

// Press focuses an element and presses keys, such as kb.ArrowRight.
func (tab *Tab) Press(selector, keys string) {
	tab.t.Helper()
	tab.Box(selector)
	Eval[bool](tab, element(selector)+".focus(), true")
	Run(tab, chromedp.KeyEvent(keys))
}

// Type types over the text of an input, and presses Enter.
func (tab *Tab) Type(selector, text string) {
	tab.t.Helper()
	tab.Box(selector)
	Eval[bool](tab, element(selector)+".select(), true")
	tab.Press(selector, "\b"+text+"\r")
}

// Choose sets a select, a slider or a textarea to a value.
func (tab *Tab) Choose(selector, value string) {
	tab.t.Helper()
	tab.Box(selector)
	Eval[bool](tab, fmt.Sprintf(`(e => (e.value = %s, ["input", "change"].every(name => e.dispatchEvent(new Event(name, {bubbles: true})))))(%s)`,
		quote(value), element(selector)))
}

// Upload chooses files in a file input.
func (tab *Tab) Upload(selector string, paths ...string) {
	tab.t.Helper()
	tab.Wait(selector)
	Run(tab, chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
}

// Download clicks an element, and gives the path of the file that this saves.
func (tab *Tab) Download(selector string) string {
	tab.t.Helper()
	dir := tab.t.TempDir()
	_, err := chromedp.CallBrowser(tab.Context, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: "allow", DownloadPath: dir, BrowserContextID: chromedp.FromContext(tab.Context).BrowserContextID,
	})
	if err != nil {
		tab.t.Fatal(err)
	}
	tab.Click(selector)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if saved, _ := os.ReadDir(dir); len(saved) == 1 && filepath.Ext(saved[0].Name()) != ".crdownload" && saved[0].Name()[0] != '.' {
			return filepath.Join(dir, saved[0].Name())
		}
	}
	tab.t.Fatalf("%s saved no file", selector)
	return ""
}

// BeforeLoad runs a script in each page that the tab loads, ahead of the page's own.
func (tab *Tab) BeforeLoad(script string) {
	Call(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

// Screenshot writes the whole page as a PNG.
func (tab *Tab) Screenshot(path string) {
	tab.t.Helper()
	Eval[bool](tab, "new Promise(done => requestAnimationFrame(() => setTimeout(done, 50, true)))")
	if err := os.WriteFile(path, Run(tab, chromedp.FullScreenshot(100)), 0o644); err != nil {
		tab.t.Fatal(err)
	}
}
