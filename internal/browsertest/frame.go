//go:build !js

package browsertest

import (
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// Frame waits for a frame whose fragment contains some text, and gives a Tab that looks
// inside it. The frame may be on another port of the same host. Use Press there, not Click.
func (tab *Tab) Frame(text string) *Tab {
	tab.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		for _, child := range Call(tab, page.GetFrameTree, cdp.Empty{}).FrameTree.ChildFrames {
			if strings.Contains(child.Frame.URLFragment, text) {
				world := Call(tab, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: child.Frame.ID})
				return &Tab{Context: tab.Context, t: tab.t, world: world.ExecutionContextID}
			}
		}
	}
	tab.t.Fatalf("no frame has %q in its address", text)
	return nil
}

// Workers counts the Web Workers of the tab and its frames.
func (tab *Tab) Workers() (n int) {
	tab.t.Helper()
	targets, err := chromedp.Targets(tab.Context)
	if err != nil {
		tab.t.Fatal(err)
	}
	for _, target := range targets {
		if target.Type == "worker" && target.BrowserContextID == chromedp.FromContext(tab.Context).BrowserContextID {
			n++
		}
	}
	return n
}
