package app

import (
	"github.com/vugu/vugu/js"

	"walsim/web/shell/browser"
	"walsim/web/shell/dom"
)

// sharing lets two programs take turns in one document. A visit that begins at the essay or the lab loads
// a program with only that page, which invites wasm/page as a guest when the user first asks for another.
// Both then follow the address: the guest shows the other pages, and the host keeps its results.
// The dialog for embedding is the guest's too, so to open it over the host's page, the guest takes that over.
type sharing struct {
	// host is the name of the document's first program, and of its page if it has only one.
	host                string
	isGuest, handedOver bool
	// The rest are the host's.
	inviting, hasGuest, wantsDialog bool
	guestError                      error
}

func (c *App) join(binary string) {
	dataset := browser.RootData()
	c.isGuest = dataset.Get("host").Truthy()
	if !c.isGuest {
		dataset.Set("host", binary)
	}
	c.host = dataset.Get("host").String()
}

// away reports whether the other program shows the page that the address names.
func (c *App) away() bool {
	if c.route.name == c.host && !c.handedOver {
		return c.isGuest
	}
	return c.hasGuest
}

// waiting reports whether the page's program has yet to arrive.
func (c *App) waiting() bool { return c.pages[c.route.name] == nil && c.makers[c.route.name] == nil }

// handOverEvent is an event on the window, and a flag in the glue for a guest that has yet to start.
const handOverEvent = "handover"

func (c *App) invite() {
	switch {
	case c.hasGuest:
		c.makeWay()
	case !c.inviting:
		c.inviting, c.guestError = true, nil
		browser.Await(browser.Glue().Call("loadPage", "page"), func(run js.Value, err error) {
			c.inviting, c.hasGuest, c.guestError = false, err == nil, err
			if c.hasGuest {
				c.makeWay()
				dom.AfterRender(func() { js.Global().Call("queueMicrotask", run) })
			}
		})
	}
}

func (c *App) makeWay() {
	if c.wantsDialog {
		c.handedOver = true
		browser.Glue().Set(handOverEvent, true)
		dom.AfterRender(func() { browser.Announce(handOverEvent) })
	}
	if c.away() {
		c.arrive()
	}
}

func (c *App) takeOver() {
	if browser.Glue().Get(handOverEvent).Truthy() && !c.handedOver {
		c.handedOver = true
		c.open()
		c.embedding.Toggle()
		browser.Refresh()
	}
}
