package essay

import (
	"cmp"
	"math"
	"time"

	"github.com/vugu/vugu/js"

	"walsim/sim/run/result"
	"walsim/web/report"
	"walsim/web/shell/browser"
	"walsim/web/shell/race"
	"walsim/web/worker/simclient"
)

// Race plays a Contest. It runs every heat as it comes near the window, so that a press only has to play one.
type Race struct {
	contest Contest
	runs    []race.Run // one for each heat
	heat    int
	clock   race.Clock
	lanes   []lane
	root    js.Value
	// player is the lab's picture of the heat, for a reader who unfolds it.
	player   race.Player
	unfolded bool
	// started is whether the reader has cut the power, and showing whether this heat has run.
	started, showing bool
	ready            func()
	stopWatching     func()
}

// playTime is the longest that a heat takes to play.
const playTime = 8 * time.Second

func newRace(workers *simclient.Workers, contest Contest) *Race {
	c := &Race{contest: contest, runs: make([]race.Run, len(contest.Heats))}
	for i := range c.runs {
		c.runs[i].Workers, c.runs[i].Changed = workers, c.show
	}
	c.clock.Label, c.clock.Draw, c.clock.Rested = "Time since the crash", c.draw, browser.Refresh
	c.lineUp()
	return c
}

func (c *Race) run() *race.Run { return &c.runs[c.heat] }

// lineUp shows the chosen heat's lanes by their names alone, until it has run.
func (c *Race) lineUp() {
	c.clock.Pause()
	c.clock.SetEnd(0, playTime)
	c.lanes, c.showing = nil, false
	for _, planned := range c.contest.Heats[c.heat].Scenario().Lanes {
		c.lanes = append(c.lanes, lane{Recovery: &result.Recovery{Label: planned.Label}})
	}
}

func (c *Race) prepare() {
	for i, heat := range c.contest.Heats {
		if run := &c.runs[i]; !run.Busy() && !run.Done() {
			run.Start(simclient.RunRequest{Scenario: heat.Scenario(), Trace: true})
		}
	}
}

func (c *Race) attach(element js.Value) {
	c.root = element
	c.draw(c.clock.At())
	if c.stopWatching != nil {
		return
	}
	near := func(entries js.Value) {
		if entries.Index(entries.Length() - 1).Get("isIntersecting").Bool() {
			c.prepare()
			browser.Refresh()
		}
	}
	c.stopWatching = browser.Observe("IntersectionObserver", map[string]any{"rootMargin": "150% 0px"}, near, element)
}

// Destroy is called by Vugu when the figure leaves the page.
func (c *Race) Destroy() {
	if c.stopWatching != nil {
		c.stopWatching()
		c.stopWatching = nil
	}
	for i := range c.runs {
		c.runs[i].Cancel()
	}
}

// show hands the player the chosen heat, once that has run.
func (c *Race) show() {
	if c.ready != nil && !c.run().Busy() {
		c.ready()
	}
	if c.showing || !c.run().Done() {
		return
	}
	c.showing = true
	c.player.ShowResult(c.run().Result)
	end := endOf(c.run().Lanes())
	c.lanes = lanesOf(c.run().Lanes(), end)
	c.clock.SetEnd(end, min(playTime, time.Duration(math.Ceil(end))*time.Second)) // never slower than life
	c.clock.Seek(0)
	if c.started {
		c.clock.Replay()
	}
}

// draw moves the lanes to a second, with no render.
func (c *Race) draw(at float64) {
	if !c.root.Truthy() {
		return
	}
	elements := c.root.Call("querySelectorAll", ".essay-lane")
	for i := range min(elements.Length(), len(c.lanes)) {
		element, now := elements.Index(i), c.lanes[i].at(at)
		element.Get("style").Call("setProperty", "--at", percent(at/cmp.Or(c.clock.End(), 1)))
		element.Call("toggleAttribute", "data-open", now.open)
		element.Call("querySelector", ".essay-clock").Set("textContent", now.clock)
		element.Call("querySelector", ".essay-doing").Set("textContent", now.doing)
	}
}

func (c *Race) cut() {
	c.started = true
	c.prepare()
	if c.showing {
		c.clock.Replay()
	}
}

func (c *Race) choose(heat int) {
	c.heat = heat
	c.lineUp()
	c.prepare()
	c.show()
}

func (c *Race) finished() bool { return c.showing && c.clock.At() >= c.clock.End() }

func (c *Race) underWay() bool {
	return c.showing && !c.finished() && (c.clock.Playing() || c.clock.At() > 0)
}

// press cuts the power, or skips to the finish of a heat that is under way.
func (c *Race) press() {
	if c.underWay() {
		c.clock.Scrub(c.clock.End())
	} else {
		c.cut()
	}
}

func (c *Race) pressTitle() string {
	if c.underWay() {
		return "Skip to the end"
	}
	return "Cut the power"
}

func (c *Race) caption() (lead, rest string) {
	if !c.showing {
		return "Both banks are running.", "Which will be back sooner after a crash?"
	}
	r := c.run().Result
	switch {
	case c.underWay():
		return "The power has failed, and is back.", "There is " + report.Bytes(r.WAL.Bytes) + " of log to get through."
	case !c.finished():
		return report.About(r.Workload.Transactions) + " transfers since the last checkpoint.", "They have filled " + report.Bytes(r.WAL.Bytes) + " of log. Which bank will be back sooner?"
	case !r.Verified():
		return report.Tell(r.Recoveries).Headline, ""
	}
	return c.contest.verdict(&r.Recoveries[0], &r.Recoveries[1])
}

func (c *Race) lead() string {
	lead, _ := c.caption()
	return lead
}

func (c *Race) rest() string {
	_, rest := c.caption()
	return rest
}
