// Package inspector is the lab's panel that looks inside one lane at the
// playhead: at a page, a record, the next step of redo, or a query.
package inspector

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"walsim/engine/config"
	"walsim/engine/format/pg"
	"walsim/sim/run/probe"
	"walsim/sim/run/result"
	"walsim/web/report"
	"walsim/web/shell/dom"
	"walsim/web/shell/race"
	"walsim/web/shell/ui"
	"walsim/web/worker/rpc"
)

// Inspector follows the playhead whenever that stands still.
type Inspector struct {
	Run   *race.Run
	Clock *race.Clock

	of      *result.Result
	request probe.Request
	changed bool      // since the request was last sent
	call    *rpc.Call // nil unless one is under way
	answer  probe.Answer
	err     error

	account, wrongAccount, wrongBlock string
	allRows, allBytes                 bool
	awaitsQuery                       bool // to show the page that it ends on
}

// PickPage shows a page of a lane, at the playhead.
func (c *Inspector) PickPage(lane int, page result.Page) {
	c.Clock.Scrub(c.Clock.At())
	c.follow()
	if lane != c.request.Lane {
		c.chooseLane(strconv.Itoa(lane))
	}
	c.showPage(page.ID(), 0)
}

// Compute is called by Vugu before each render. One request is under way at a
// time, since to cancel it could cost the worker its crash.
func (c *Inspector) Compute() {
	c.follow()
	if c.changed && c.call == nil && c.Run.Done() {
		c.changed, c.request.Scenario = false, c.Run.Request.Scenario
		c.call = c.Run.Workers.Probe(c.request, c.receive, func(err error) { c.call, c.err = nil, err })
	}
}

// Destroy is called by Vugu when the panel closes.
func (c *Inspector) Destroy() {
	c.call.Cancel()
	c.call, c.changed = nil, true
}

// follow keeps up with the run and the playhead.
func (c *Inspector) follow() {
	if c.of != c.Run.Result && len(c.Run.Lanes()) > 0 {
		c.call.Cancel()
		*c = Inspector{Run: c.Run, Clock: c.Clock, of: c.Run.Result, changed: true}
		c.request.Page = firstPage(c.of)
	}
	if !c.Clock.Playing() && c.Clock.At() != c.request.AtS {
		c.keepPage()
		c.request.AtS, c.request.Step, c.request.Accounts, c.changed = c.Clock.At(), 0, nil, true
	}
}

// firstPage is one worth a look: a torn page, or else one with a few records.
func firstPage(r *result.Result) *pg.PageID {
	cells := r.Recoveries[0].Trace.Cells
	switch at := slices.IndexFunc(cells, func(cell result.Cell) bool { return cell.Records >= 4 }); {
	case len(r.Damage.Torn) > 0:
		return new(r.Damage.Torn[0].ID())
	case len(cells) > 0:
		return new(cells[max(at, 0)].Page.ID())
	}
	return nil
}

// keepPage holds on to the page that a step chose.
func (c *Inspector) keepPage() {
	if c.request.Page == nil && c.answer.Page != nil {
		c.request.Page = new(c.answer.Page.Page.ID())
	}
}

func (c *Inspector) receive(answer *probe.Answer) {
	c.answer = *answer
	c.account = cmp.Or(c.account, strconv.Itoa(int(c.answer.Accounts/4*3)))
	if lookUp := c.lastLookUp(); c.awaitsQuery && !c.changed && lookUp != nil && len(lookUp.Visits) > 0 {
		c.showPage(lookUp.Visits[len(lookUp.Visits)-1].Page.ID(), 0)
	}
	if c.request.Step > 0 && !c.changed && !c.Clock.Playing() {
		c.request.Step = min(c.request.Step, c.answer.Steps+1)
		c.Clock.Scrub(c.answer.AtS)
		c.request.AtS = c.Clock.At()
	}
}

// settled reports whether what is shown is what was asked for.
func (c *Inspector) settled() bool {
	return c.Run.Done() && c.call == nil && !c.changed && !c.Clock.Playing()
}

func (c *Inspector) lane() *result.Recovery { return &c.Run.Lanes()[c.request.Lane] }

func (c *Inspector) chooseLane(value string) {
	c.keepPage()
	c.request.Lane, _ = strconv.Atoi(value)
	c.request.Step, c.request.Accounts, c.changed = 0, nil, true
}

// pause takes the playhead as the instant, if it was moving.
func (c *Inspector) pause() {
	c.Clock.Pause()
	c.follow()
}

func (c *Inspector) stepTo(step int64) {
	c.pause()
	c.request = probe.Request{Lane: c.request.Lane, AtS: c.request.AtS, Step: max(step, 1)}
	c.changed = true
}

// stepBy goes forwards or back. From an instant, one step back is the last that was taken.
func (c *Inspector) stepBy(steps int64) {
	c.pause()
	switch {
	case c.request.Step > 0:
		c.stepTo(c.request.Step + steps)
	case c.settled(): // or else it has yet to learn how many steps lie before the playhead
		c.stepTo(c.answer.Steps + max(steps, 0))
	}
}

func (c *Inspector) showPage(id pg.PageID, record pg.LSN) {
	c.request.Page, c.request.Record, c.request.ListFrom, c.request.ToNow = &id, record, 0, false
	c.wrongBlock, c.changed, c.awaitsQuery = "", true, false
}

func (c *Inspector) openPage(page result.Page, record pg.LSN) {
	c.showPage(page.ID(), record)
	dom.AfterRender(func() { ui.Reveal("inspector-place") })
}

func (c *Inspector) showRecord(lsn pg.LSN) {
	c.showPage(c.answer.Page.Page.ID(), lsn)
	c.request.ListFrom = c.answer.Page.Listed[0].Number
}

func (c *Inspector) list(from int) {
	c.keepPage()
	if c.answer.Record != nil {
		c.request.Record = c.answer.Record.LSN
	}
	lastPart := (c.answer.Page.Records-1)/probe.MaxListed*probe.MaxListed + 1
	c.request.ListFrom, c.changed = max(1, min(from, lastPart)), true
}

func (c *Inspector) forks() (choices []ui.Choice) {
	for i, fork := range c.answer.Forks {
		choices = append(choices, ui.Choice{Value: strconv.Itoa(i), Title: forkName(fork.First)})
	}
	return choices
}

// fork is the place of the page's file among the answer's, or -1.
func (c *Inspector) fork() int {
	return slices.IndexFunc(c.answer.Forks, func(fork probe.Fork) bool {
		return c.answer.Page != nil && fork.First.ID().RelFork == c.answer.Page.Page.ID().RelFork
	})
}

func (c *Inspector) chooseFork(value string) {
	at, _ := strconv.Atoi(value)
	c.showPage(c.answer.Forks[at].First.ID(), 0)
}

var wholeNumbers = config.Domain{Type: config.Integer, Max: 1<<31 - 1}

func (c *Inspector) chooseBlock(text string) {
	block, err := wholeNumbers.Parse(text)
	if err != nil {
		c.wrongBlock = "A block is a whole number, counted from 0."
		return
	}
	c.showPage(c.answer.Page.Page.ID().Page(pg.BlockNumber(block.Number)), 0)
}

func (c *Inspector) lookUp() {
	account, err := wholeNumbers.Parse(c.account)
	c.wrongAccount = ""
	if err != nil {
		c.wrongAccount = fmt.Sprintf("Accounts are numbered from 1 to %s.", report.Count(int64(c.answer.Accounts)))
		return
	}
	c.pause()
	if len(c.request.Accounts) == probe.MaxLookUps {
		c.request.Accounts = nil
	}
	c.request.Accounts, c.changed, c.awaitsQuery = append(c.request.Accounts, int32(account.Number)), true, true
}

func (c *Inspector) lookUpAtOpening() {
	c.Clock.Scrub(c.lane().AcceptsAtS())
	c.request.AtS = -1 // another instant, even if the playhead was there
	c.lookUp()
	dom.Focus("#inspector-look-up")
}

// nextSpan switches what the page is compared with.
func (c *Inspector) nextSpan() {
	toNow := !c.recordChosen() && !c.request.ToNow
	c.showPage(c.answer.Page.Page.ID(), 0)
	c.request.ToNow = toNow
}

func (c *Inspector) nextTorn() {
	torn := c.of.Damage.Torn
	c.showPage(torn[(slices.Index(torn, c.answer.Page.Page)+1)%len(torn)].ID(), 0)
}
