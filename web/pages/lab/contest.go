package lab

import (
	"slices"
	"strings"
	"time"

	"walsim/sim/scenario"
	"walsim/web/report"
	"walsim/web/shell/browser"
	"walsim/web/shell/dom"
	"walsim/web/shell/ui"
)

// contest is how far the telling of a crash has come: the wreck, the race, and then the verdict.
type contest struct {
	// wreckFirst keeps the crashed machine above the lanes, where the running one was, until they start.
	wreckFirst bool
	// lingering holds the start back, so that there is time to see the wreck.
	lingering bool
	linger    browser.Timer
	// suspense withholds the verdict until the playhead, which sets off from startsAt, reaches finish.
	suspense         bool
	started          bool
	startsAt, finish float64
	// disk is the profile whose lanes are on show, or "" for all lanes.
	disk string
}

const wreckTime = 3 * time.Second

// announce makes the next result a race from a second on, unless the user wants no motion.
func (c *contest) announce(from float64) {
	c.suspense, c.started, c.startsAt = !browser.ReducedMotion(), false, from
}

// settle lets the next result be shown as it comes.
func (c *contest) settle() {
	c.linger.Stop()
	c.wreckFirst, c.lingering, c.suspense = false, false, false
}

// showWreck opens the telling of a crash that the user has just caused.
func (c *Lab) showWreck() {
	t := &c.contest
	t.announce(0)
	t.wreckFirst, t.lingering, t.disk = true, t.suspense, ""
	if disks := disksOf(c.editor.Plan()); disks != nil {
		t.disk = disks[0]
	}
	if t.lingering {
		t.linger.Start(wreckTime, func() {
			t.lingering = false
			c.racingChanged()
		})
	}
}

func (c *Lab) racingChanged() {
	t, run := &c.contest, &c.racing
	if run.Result != nil {
		c.wreck.Archive = HasArchive(run.Request.Scenario)
		c.wreck.ShowCrash(run.Result)
	}
	if !run.Busy() && !run.Done() {
		t.settle()
	}
	if t.suspense && len(run.Lanes()) > 0 && (run.Busy() || t.lingering) {
		return // the lanes set off together
	}
	t.wreckFirst = t.wreckFirst && len(run.Lanes()) == 0
	t.started = false
	c.player.Show(run)
	c.pickLanes()
	if run.Done() {
		c.startRace()
	}
}

// pickLanes shows the lanes of the chosen disk, and tells their story.
func (c *Lab) pickLanes() {
	t, plan := &c.contest, c.racing.Plan
	if !slices.Contains(disksOf(plan), t.disk) {
		t.disk = ""
	}
	var hidden []int
	for i, lane := range plan.Lanes {
		if t.disk != "" && lane.Disk.Profile != t.disk {
			hidden = append(hidden, i)
		}
	}
	c.player.Hide(hidden)
	c.story, t.finish = report.Tell(c.player.Race().Shown()), c.player.Race().Finish()
}

func (c *Lab) startRace() {
	t, clock := &c.contest, &c.player.Clock
	switch {
	case t.suspense:
		t.started = true
		clock.Seek(t.startsAt)
		clock.Play()
	case c.startAt > 0:
		c.player.Cue(c.startAt)
	}
	c.startAt = 0
}

// drawn gives the verdict as the playhead crosses the finish.
func (c *Lab) drawn(at float64) {
	if t := &c.contest; t.suspense && t.started && at >= t.finish {
		t.suspense = false
		browser.Refresh()
	}
}

// judged reports whether the verdict is on show.
func (c *Lab) judged() bool { return c.racing.Done() && !c.contest.suspense }

func (c *Lab) skip() {
	c.contest.settle()
	c.racingChanged()
	if c.racing.Done() {
		c.player.Clock.Scrub(c.player.Clock.End())
	}
	dom.Focus("#headline")
}

// chooseDisk runs the race again, among the lanes of one disk or of all.
func (c *Lab) chooseDisk(disk string) {
	t := &c.contest
	t.disk = disk
	c.pickLanes()
	if c.racing.Done() && !t.lingering {
		t.announce(0)
		c.startRace()
	}
	address := c.link()
	if t.suspense {
		address.At = 0
	}
	address.Replace()
}

// disksOf lists the disks to switch between. There are none unless each of several has a race of its own.
func disksOf(plan scenario.Plan) []string {
	var disks []string
	lanes := map[string]int{}
	for _, lane := range plan.Lanes {
		if lanes[lane.Disk.Profile] == 0 {
			disks = append(disks, lane.Disk.Profile)
		}
		lanes[lane.Disk.Profile]++
	}
	if len(disks) < 2 || slices.ContainsFunc(disks, func(disk string) bool { return lanes[disk] < 2 }) {
		return nil
	}
	return disks
}

func (c *Lab) diskChoices() (choices []ui.Choice) {
	disks := disksOf(c.racing.Plan)
	for _, disk := range disks {
		choices = append(choices, ui.Choice{Value: disk, Title: strings.Replace(disk, "nvme", "NVMe", 1)})
	}
	switch {
	case len(disks) == 2:
		choices = append(choices, ui.Choice{Title: "Both"})
	case len(disks) > 2:
		choices = append(choices, ui.Choice{Title: "All"})
	}
	return choices
}
