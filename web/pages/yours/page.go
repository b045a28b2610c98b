// Package yours is the page on a user's own database. Nothing that is pasted or
// dropped here is stored or sent anywhere. The address holds only figures derived from it.
package yours

import (
	"slices"
	"strings"
	"time"

	"github.com/vugu/vugu/js"

	"walsim/sim/operator/question"
	"walsim/web/shell/browser"
	"walsim/web/shell/link"
	"walsim/web/shell/ui"
	"walsim/web/worker/simclient"
	"walsim/web/worker/userfiles"
)

// Name is the page's name in a link.
const Name = "yours"

const viewLog, viewWAL, viewPlan = "log", "wal", "plan"

// dragPause is longer than a browser leaves between two dragover events.
const dragPause = 600 * time.Millisecond

var views = []ui.Choice{{Value: viewLog, Title: "From a log and settings"}, {Value: viewWAL, Title: "From real WAL"}, {Value: viewPlan, Title: "Plan ahead"}}

// Page holds the three ways in.
type Page struct {
	workers  *simclient.Workers
	view     string
	given    given
	log      Pasted
	wal      Segments
	plan     Planner
	dragging bool
	leaving  browser.Timer
	unlisten []func()
}

// New makes the page.
func New(workers *simclient.Workers) *Page {
	c := &Page{workers: workers, wal: Segments{workers: workers}}
	c.log.Inquiry = Inquiry{view: viewLog, given: &c.given, start: workers.Advise, reproduce: "walsim advise FILES, with the same answers"}
	c.plan.Inquiry = Inquiry{view: viewPlan, given: &c.given, start: workers.Plan, reproduce: "walsim plan FILES, with the same answers"}
	c.given = given{answers: question.Answers{}, inquiries: []*Inquiry{&c.log.Inquiry, &c.plan.Inquiry}}
	return c
}

// Open shows the view that a link names, and works its answer out again.
func (c *Page) Open(address link.Link) error {
	c.view = viewLog
	if address.View == viewWAL || address.View == viewPlan {
		c.view = address.View
	}
	c.hideOthers()
	inquiry := c.inquiry()
	if inquiry == nil || len(address.Params) == 0 || address.Params.Encode() == inquiry.address.Params.Encode() {
		return nil
	}
	if err := c.given.takeLink(address); err != nil {
		return err
	}
	inquiry.ask(true)
	return nil
}

// inquiry is the view's, or nil if it has none.
func (c *Page) inquiry() *Inquiry {
	return map[string]*Inquiry{viewLog: &c.log.Inquiry, viewPlan: &c.plan.Inquiry}[c.view]
}

func (c *Page) hideOthers() {
	for _, inquiry := range c.given.inquiries {
		inquiry.hidden = inquiry.view != c.view
	}
}

func (c *Page) show(view string) {
	if view == "" {
		return
	}
	c.view = view
	c.hideOthers()
	link.Link{Page: Name, View: view}.Replace()
	if inquiry := c.inquiry(); inquiry != nil {
		inquiry.publish()
	}
}

// Init takes drops anywhere in the window, where the browser would otherwise leave the page for the file.
func (c *Page) Init() {
	if !browser.Present() {
		return
	}
	c.workers.ReleaseSimulators()
	c.unlisten = []func(){browser.Listen(js.Global(), "dragover", c.dragOver), browser.Listen(js.Global(), "drop", c.drop)}
	c.unlisten = append(c.unlisten, c.workers.ReadyYours().Cancel)
}

// Destroy gives the worker's memory back.
func (c *Page) Destroy() {
	for _, stop := range c.unlisten {
		stop()
	}
	c.unlisten = nil
	c.log.work.cancel()
	c.wal.work.cancel()
	c.plan.work.cancel()
	c.workers.ReleaseYours()
}

func holdsFiles(event js.Value) bool {
	return event.Get("dataTransfer").Get("types").Call("includes", "Files").Bool()
}

func (c *Page) dragOver(event js.Value) {
	if !holdsFiles(event) {
		return
	}
	event.Call("preventDefault")
	c.leaving.Start(dragPause, func() { c.dragging = false })
	if !c.dragging {
		c.dragging = true
		browser.Refresh()
	}
}

// isSegmentPath matches a WAL segment's name by hand, since package regexp would add 100 KB to the page.
func isSegmentPath(path string) bool {
	const digits = 24
	name := path[strings.LastIndexByte(path, '/')+1:]
	return len(name) >= digits && strings.Trim(name[:digits], "0123456789ABCDEFabcdef") == ""
}

func (c *Page) drop(event js.Value) {
	if !holdsFiles(event) {
		return
	}
	event.Call("preventDefault")
	// Whatever was being listed or read gives way to this drop.
	c.log.work.reset()
	c.wal.work.reset()
	if c.view == viewPlan {
		c.show(viewLog)
	}
	work := &c.log.work
	if c.view == viewWAL {
		work = &c.wal.work
	}
	work.list(event, func(files userfiles.Selection, err error) {
		if work == &c.wal.work || slices.ContainsFunc(files.Paths, isSegmentPath) {
			c.show(viewWAL)
			c.wal.take(files, err)
		} else {
			c.log.take(files, err)
		}
	})
	browser.Refresh()
}
