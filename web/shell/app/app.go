package app

import (
	"cmp"
	"errors"
	"time"

	"github.com/vugu/vugu/js"

	"walsim/web/report/chart/draw"
	"walsim/web/shell/browser"
	"walsim/web/shell/dom"
	"walsim/web/shell/link"
	"walsim/web/shell/ui"
	"walsim/web/worker/simclient"
)

// App is the root component.
type App struct {
	workers *simclient.Workers
	makers  Makers
	pages   map[string]Page
	sharing
	route      route
	linkError  error // why the address cannot be opened
	otherModel bool
	shareNote  string // what came of pressing Share
	shareTimer browser.Timer
	embedding  Dialog // nil in a program of one page
}

// Still is the shell around the first page, for pre-rendering.
func Still(first Page) *App {
	return &App{pages: map[string]Page{routes[0].name: first}, route: routes[0]}
}

// Main runs the page, for ever. binary is the program's folder under wasm/, which its workers run too.
func Main(binary string, program Program) {
	c := &App{workers: simclient.NewWorkers(binary), makers: program.Pages, pages: map[string]Page{}}
	if program.Dialog != nil {
		c.embedding = program.Dialog(c.workers)
	}
	c.join(binary)
	c.open()
	browser.Listen(js.Global(), "hashchange", func(event js.Value) {
		if c.linkError == nil {
			left().Set(c.route.name, js.Global().Get("URL").New(event.Get("oldURL")).Get("hash").String())
		}
		before := c.route.name
		c.open()
		if c.route.name != before {
			c.arrive()
		}
		browser.Refresh()
	})
	root := browser.Document().Call("getElementById", "app")
	if c.isGuest {
		root = root.Call("appendChild", browser.Document().Call("createElement", "div"))
	}
	dom.Mount(root, c)
	if c.isGuest {
		c.arrive()
		c.takeOver()
		browser.Listen(js.Global(), handOverEvent, func(js.Value) { c.takeOver() })
	}
	browser.RootData().Set("state", "running")
	select {}
}

// left holds each page's address as the user left it, for the header's links. Both programs share it.
func left() js.Value { return browser.Glue().Get("left") }

func (c *App) arrive() {
	if c.away() {
		if c.embeds() {
			c.embedding.Toggle()
		}
		dom.AfterRender(c.workers.ReleaseSimulators) // so that one memory budget holds
		return
	}
	js.Global().Call("scrollTo", 0, 0)
	dom.Focus("main")
}

func (c *App) open() {
	c.route, _ = findRoute(c.host) // the page that shows the error, if the link names none
	address, err := link.Current()
	if err == nil {
		err = c.show(address)
	}
	c.linkError, c.otherModel = err, err == nil && address.OtherModel
	if c.route.title != "" {
		browser.Document().Set("title", c.route.title+" · walsim")
	}
}

func (c *App) errorHeading() string {
	if _, damaged := errors.AsType[link.Damage](c.linkError); damaged {
		return "This link is damaged"
	}
	return "This link asks for what this page cannot show"
}

func (c *App) show(address link.Link) error {
	name := cmp.Or(address.Page, labRoute.name)
	if link.Bare() {
		name = routes[0].name
	}
	found, known := findRoute(name)
	if !known {
		return errors.New("it names a page that this walsim does not have")
	}
	c.route = found
	switch {
	case c.away():
		return nil
	case c.waiting():
		c.invite()
		return nil
	case c.pages[name] == nil:
		c.pages[name] = c.makers[name](c.workers)
	}
	return c.pages[c.route.name].Open(address)
}

// href leads to a page as it was left, or from the page itself to its start.
func (c *App) href(r route) string {
	if browser.Present() && r.name != c.route.name && left().Get(r.name).Truthy() {
		return left().Get(r.name).String()
	}
	return link.Link{Page: r.name}.String()
}

func (c *App) embeds() bool { return c.embedding != nil && c.embedding.IsShown() }

func (c *App) toggleEmbedding() {
	if c.embedding != nil {
		c.embedding.Toggle()
		return
	}
	c.wantsDialog = true
	c.invite()
}

func (c *App) share() {
	c.shareNote = "Copy the address bar"
	if browser.Copy(js.Global().Get("location").Get("href").String()) {
		c.shareNote = "Link copied"
	}
	c.shareTimer.Start(3*time.Second, func() { c.shareNote = "" })
}

func (c *App) switchTheme() {
	name := "dark"
	if ui.Theme() == draw.Dark {
		name = "light"
	}
	ui.SetTheme(name)
	browser.Remember("theme", name)
}
