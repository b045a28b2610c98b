package yours

import (
	"errors"

	"github.com/vugu/vugu/js"

	"walsim/web/report"
	"walsim/web/shell/browser"
	"walsim/web/shell/dom"
	"walsim/web/shell/link"
	"walsim/web/shell/race"
	"walsim/web/shell/ui"
	"walsim/web/worker/rpc"
	"walsim/web/worker/simclient"
)

// Inquiry puts what was given to the worker, and shows its answer: advice, or a plan.
type Inquiry struct {
	view      string
	given     *given
	start     func(simclient.AdviseRequest, js.Value, func(simclient.Finding), func(error)) *rpc.Call
	reproduce string
	// hidden says that another view has the page, and its address.
	hidden bool

	work   Work
	answer Sheet
	// address repeats the answer. It is the zero Link unless that is whole and current.
	address  link.Link
	outdated bool
	copied   string
}

func (c *Inquiry) whole() bool { return c.address.Page != "" }

func (c *Inquiry) asked() bool {
	return c.answer.sheet.Headline != "" || c.work.busy || c.work.err != nil
}

// outdate drops the work under way, which is for what was given before.
func (c *Inquiry) outdate() {
	if c.work.busy {
		c.work.reset()
	}
	c.outdated, c.answer.stale, c.address = c.answer.sheet.Headline != "", true, link.Link{}
	c.publish()
}

// publish keeps the address at the answer that is shown, for Share and Embed.
func (c *Inquiry) publish() {
	switch {
	case c.hidden:
	case c.whole():
		c.address.Replace()
	default:
		link.Link{Page: Name, View: c.view}.Replace()
	}
}

func (c *Inquiry) ask(reveal bool) {
	c.outdate()
	c.outdated, c.copied = false, ""
	known, err := c.given.answers.Check()
	if err == nil && !c.given.hasText() && len(known) == 0 {
		err = errors.New("there is nothing to go by. Paste a log or settings, or answer a question")
	}
	if err != nil {
		c.work.refuse(err)
		return
	}
	c.work.begin(func(found simclient.Finding) {
		c.answer.show(*found.Sheet, c.provenance(found))
		if found.Whole {
			c.address = link.Link{Page: Name, View: c.view, Params: c.given.params(found.Figures), Scenario: found.Scenario}
			c.publish()
		}
		if reveal {
			dom.AfterRender(func() { ui.Reveal("yours-headline") })
			reveal = false
		}
	}, func(event func(simclient.Finding), done func(error)) *rpc.Call {
		return c.start(c.given.request(), c.given.files.Files, event, done)
	})
}

func (c *Inquiry) provenance(found simclient.Finding) *report.Provenance {
	if found.Scenario == nil {
		return nil
	}
	plan, _ := found.Scenario.Resolve() // it has run
	from := race.ProvenanceOf(plan, 0)
	from.Reproduce = c.reproduce
	return &from
}

// Compute dims the part of an answer whose rest will not come.
func (c *Inquiry) Compute() {
	if !c.work.busy && !c.whole() {
		c.answer.stale = true
	}
}

func (c *Inquiry) copy() {
	c.copied = "The browser refused"
	if browser.Copy(c.answer.sheet.Text()) {
		c.copied = "Copied"
	}
}

func (c *Inquiry) save() {
	browser.Download("walsim-summary.txt", "text/plain", []byte(c.answer.sheet.Text()))
}
