// Package lab is the main page: a running database, a crash, and the race of its recoveries.
package lab

import (
	"walsim/sim/scenario"
	"walsim/sim/scenario/preset"
	"walsim/web/report"
	"walsim/web/shell/dom"
	"walsim/web/shell/form"
	"walsim/web/shell/race"
	"walsim/web/shell/ui"
	"walsim/web/worker/simclient"
)

// Name is the lab's name in links.
const Name = "lab"

// Lab shows the running database until the user crashes it, and then the race.
type Lab struct {
	workers *simclient.Workers
	// editor holds the scenario on show. Until the user crashes it, its crash is only the end of the recording.
	editor  form.Editor
	choices Choices

	running race.Run // up to that end, with no lanes but its standbys
	machine race.Machine
	// recording is nil while the database runs. After a crash, it is the scenario to go back to.
	recording *scenario.Scenario
	racing    race.Run
	wreck     race.Machine
	player    race.Player
	lag       race.Lag
	contest   contest
	story     report.Story
	panels    Panels

	// startAt is where a link wants the playhead once its run is there. 0 leaves the choice to the lab.
	startAt float64
}

// New makes the lab, on the default scenario.
func New(workers *simclient.Workers) *Lab {
	c := &Lab{workers: workers}
	c.editor.Load(openingScenario())
	c.editor.Changed, c.editor.Adjust = c.edited, c.unpin
	c.choices = Choices{lab: c, lanes: form.Lanes{Editor: &c.editor}}
	c.running.Changed, c.racing.Changed = c.runningChanged, c.racingChanged
	c.running.Workers, c.racing.Workers = workers, workers
	c.racing.Placement = simclient.OnBoth
	c.lag.Run = &c.racing
	c.panels = newPanels(c)
	c.machine.Clock.Rested, c.player.Clock.Rested = c.updateAddress, c.updateAddress
	c.player.Moved, c.player.PickedPage = c.updateAddress, c.panels.pickPage
	c.player.Drawn = c.drawn
	return c
}

func defaultScenario() scenario.Scenario {
	found, _ := preset.Find(preset.Default)
	return found.Scenario
}

func openingScenario() scenario.Scenario { return Watched(defaultScenario()) }

// Destroy is called by Vugu as the user leaves for another page.
func (c *Lab) Destroy() {
	c.contest.settle()
	c.running.Cancel()
	c.racing.Cancel()
	c.panels.sweep.Stop()
	c.workers.ReleaseSecondary()
}

func (c *Lab) crashed() bool { return c.recording != nil }

// run is the run on show.
func (c *Lab) run() *race.Run {
	if c.crashed() {
		return &c.racing
	}
	return &c.running
}

// simulate starts the run that the view needs, unless its result is there already.
func (c *Lab) simulate() {
	request := simclient.RunRequest{Scenario: c.editor.Scenario, Trace: true}
	if c.crashed() {
		c.running.Cancel()
	} else {
		c.racing.Cancel()
		request = RunningRequest(c.editor.Scenario)
	}
	switch run := c.run(); {
	case !run.Request.Scenario.Equal(request.Scenario) || !run.Done() && !run.Busy():
		c.machine.Clock.Pause()
		run.Start(request)
	case run.Done():
		run.Changed()
	}
}

func (c *Lab) runningChanged() {
	if c.running.Done() && !c.crashed() {
		c.machine.Archive = HasArchive(c.editor.Scenario)
		c.machine.Play(c.running.Result, c.startAt)
		c.workers.WarmUp(c.editor.Scenario)
		c.startAt = 0
	}
}

// show changes to another scenario or view. It is a race if there is a recording to go back to.
func (c *Lab) show(s scenario.Scenario, recording *scenario.Scenario) {
	if (recording != nil) != c.crashed() {
		c.choices.open = ""
		dom.Focus("h1")
	}
	if recording == nil {
		c.contest.settle()
		c.panels.sweep.Clear()
	}
	c.editor.Load(s)
	c.recording = recording
	c.step()
}

// step runs the scenario on show, as a step that Back undoes.
func (c *Lab) step() {
	address := c.link()
	address.At = c.startAt
	address.Push()
	c.simulate()
}

// unpin lets go of the factor that a crash pinned, once an edit has changed the history that it was pinned for.
func (c *Lab) unpin(edited scenario.Scenario) scenario.Scenario {
	if before := c.editor.Scenario; c.crashed() && edited.Shrink == before.Shrink && !sameHistory(before, edited) {
		edited.Shrink = c.recording.Shrink
	}
	return edited
}

func (c *Lab) edited(before scenario.Scenario) {
	switch after := c.editor.Scenario; {
	case c.crashed():
		c.contest.settle()
		if !(scenario.Scenario{Lanes: before.Lanes}).Equal(scenario.Scenario{Lanes: after.Lanes}) {
			c.contest.disk = "" // or the lane that was edited might be out of sight
		}
		c.recording = new(carryEdit(before, after, *c.recording))
		c.step()
	case RunningRequest(before).Scenario.Equal(RunningRequest(after).Scenario) && HasArchive(before) == HasArchive(after):
		c.link().Push()
	default:
		c.step()
	}
}

// load starts over from a scenario, at the crash that it describes.
func (c *Lab) load(s scenario.Scenario) {
	c.panels.sweep.Clear()
	c.contest.settle()
	c.contest.announce(0)
	c.startOver(s)
}

// openRace shows one run of an experiment, with its result at once.
func (c *Lab) openRace(s scenario.Scenario) {
	c.contest.settle()
	c.startOver(s)
}

func (c *Lab) startOver(s scenario.Scenario) {
	c.contest.disk = ""
	c.player.Restore(nil)
	c.choices.open = ""
	c.show(s, &s)
	dom.Focus("h1")
	dom.AfterRender(func() { ui.Reveal("headline") })
}

// canCrash reports whether the picture is of the scenario as it now stands.
func (c *Lab) canCrash() bool { return c.running.Done() }

func (c *Lab) crash(kind scenario.CrashKind) {
	clock := &c.machine.Clock
	clock.Pause()
	c.updateAddress()
	c.player.Restore(nil)
	c.wreck.Strike(c.running.Result, clock.At(), kind)
	c.showWreck()
	c.show(CrashAt(c.editor.Scenario, c.running.Result, kind, clock.At()), new(c.editor.Scenario))
}

// rewind goes back to the running database, at the moment of the crash.
func (c *Lab) rewind() {
	c.startAt = c.editor.Scenario.Crash.AfterS
	s := *c.recording
	if s.Equal(c.editor.Scenario) { // an example's or a file's crash, and not one that a button made
		s = Watched(s)
	}
	c.show(s, nil)
}

// raceCancelled goes back to the running database, if there is no crash to show yet and the recording is at hand.
func (c *Lab) raceCancelled() {
	if c.racing.Result == nil && c.running.Done() && onlyLanesDiffer(c.running.Request.Scenario, *c.recording) {
		c.rewind()
	}
}

func (c *Lab) crashAgain(kind scenario.CrashKind) {
	if !c.racing.Done() { // the button stays enabled, to keep the focus
		return
	}
	c.player.Clock.Pause()
	c.updateAddress()
	c.contest.settle()
	c.contest.announce(c.player.Clock.At())
	firstStart, _ := serverStarts(c.racing.Lanes())
	c.show(recrashAt(c.editor.Scenario, kind, c.player.Clock.At()-firstStart), c.recording)
}

func (c *Lab) undoRecrashes() {
	s := c.editor.Scenario
	s.Crash.Again = nil
	c.contest.settle()
	c.show(s, c.recording)
	dom.Focus("#kill-again")
}

func (c *Lab) loadFile(data []byte) error {
	s, err := scenario.Parse(data)
	if err == nil {
		_, err = simclient.Check(s)
	}
	if err == nil {
		c.load(s)
	}
	return err
}
