package embed

import (
	"cmp"
	"time"

	"github.com/vugu/vugu"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
	"walsim/web/course/lesson"
	"walsim/web/pages/essay"
	"walsim/web/pages/lab"
	"walsim/web/pages/lab/inspector"
	"walsim/web/pages/lab/sweep"
	"walsim/web/pages/tutor"
	"walsim/web/report"
	"walsim/web/report/chart"
	"walsim/web/shell/browser"
	"walsim/web/shell/dom"
	"walsim/web/shell/form"
	"walsim/web/shell/link"
	"walsim/web/shell/race"
	"walsim/web/shell/ui"
	"walsim/web/worker/simclient"
)

// Figure is one view of one scenario, with the controls that its author chose.
// It leaves the address alone, which in a frame is part of the host's history.
type Figure struct {
	spec Spec
	// mistake is the author's, and hides the figure. problem is a sweep's, which a reader's next change may mend.
	mistake, problem error
	editor           form.Editor
	// crashed is the scenario whose race is on show, or nil.
	crashed *scenario.Scenario

	run       race.Run
	machine   race.Machine
	player    race.Player
	lag       race.Lag
	maps      ui.Picture
	mapClock  race.Clock
	sweep     sweep.Sweep
	inspector inspector.Inspector
	reader    tutor.Reader
	essay     vugu.Builder
	story     report.Story
	// ready is set once there is something better to show than the still picture.
	ready bool
}

// New makes the figure.
func New(workers *simclient.Workers) *Figure {
	c := &Figure{}
	c.run.Workers, c.sweep.Workers, c.reader.Workers = workers, workers, workers
	c.editor.Changed, c.run.Changed = func(scenario.Scenario) { c.start() }, c.runChanged
	c.mapClock.Label, c.mapClock.Draw = chart.SinceCrash, c.maps.Show
	c.player.PickedPage, c.lag.Run = c.pickPage, &c.run
	c.maps.Clicked = func(hit chart.Hit) {
		if hit.Part == chart.PartPage {
			c.pickPage(hit.Lane, hit.Page)
		}
	}
	workers.TakeTurns("walsim-figures")
	return c
}

// Open implements app.Page. It shows an author's mistakes itself, since they are no damage to a link.
func (c *Figure) Open(address link.Link) error {
	c.Destroy()
	c.spec, c.problem = specOf(address), nil
	shown, err := c.spec.check()
	c.mistake = err
	if err != nil {
		c.reveal()
		return nil
	}
	c.inspector = inspector.Inspector{Run: &c.run, Clock: c.clock()}
	if c.spec.View == Machine {
		shown = lab.Watched(shown)
	}
	c.editor.Load(shown)
	c.start()
	return nil
}

// Destroy drops the run, so that nothing of it shows under another address.
func (c *Figure) Destroy() {
	c.run.Cancel()
	c.sweep.Clear()
	c.run, c.crashed = race.Run{Workers: c.run.Workers, Changed: c.runChanged}, nil
}

func (c *Figure) failure() string {
	return "This figure cannot be shown: " + cmp.Or(c.mistake, c.problem).Error() + "."
}

func (c *Figure) rewind() {
	c.start()
	dom.Focus("h1")
}

func (c *Figure) clock() *race.Clock {
	if c.spec.View == Pages {
		return &c.mapClock
	}
	return &c.player.Clock
}

func (c *Figure) start() {
	s := c.editor.Scenario
	c.crashed = nil
	switch c.spec.View {
	case Lesson:
		c.reveal()
		c.reader.Open(lesson.Find(c.spec.Lesson), 0)
	case Essay:
		c.essay = essay.Alone(c.run.Workers, c.spec.essayFigure(), func() { c.ready = true })
	case Sweep:
		c.reveal()
		c.problem = c.sweep.Ask(c.spec.question(s))
		if c.problem != nil {
			c.sweep.Clear()
		}
	case Machine:
		c.machine.Archive = lab.HasArchive(s)
		c.machine.Clock.Pause()
		c.run.Start(lab.RunningRequest(s))
	default:
		c.race(s)
	}
}

func (c *Figure) race(s scenario.Scenario) {
	c.crashed = &s
	c.run.Start(simclient.RunRequest{Scenario: s, Trace: true})
}

func (c *Figure) crash(kind scenario.CrashKind) {
	clock := &c.machine.Clock
	clock.Pause()
	s := lab.CrashAt(c.editor.Scenario, c.run.Result, kind, clock.At())
	c.machine.Strike(c.run.Result, clock.At(), kind)
	c.race(s)
	dom.Focus("h1")
}

// reveal replaces the still, and takes over the focus of its button if the reader has left it there.
func (c *Figure) reveal() {
	if !c.ready && browser.Document().Call("hasFocus").Bool() {
		dom.Focus("h1")
	}
	c.ready = true
}

// mapTime is the longest that the page maps take to play.
const mapTime = 20 * time.Second

func (c *Figure) runChanged() {
	r, done := c.run.Result, c.run.Done()
	if !c.run.Busy() || c.spec.View == Race && r != nil {
		c.reveal()
	}
	switch {
	case c.crashed == nil:
		if done {
			c.showMachine(r)
		}
		return
	case c.spec.View == Machine && r != nil:
		c.machine.ShowCrash(r)
	}
	if c.spec.View != Pages {
		c.player.Show(&c.run)
	} else if done {
		c.maps.Set(chart.PageMap{Lanes: r.Recoveries})
		c.mapClock.SetEnd(chart.RaceOf(r).Duration(), mapTime)
		c.mapClock.Scrub(c.mapClock.End())
	}
	if !done {
		return
	}
	c.story = report.Tell(r.Recoveries)
	if c.spec.has(play) && !browser.ReducedMotion() { // nothing moves that a reader cannot stop
		c.clock().Play()
	}
}

func (c *Figure) showMachine(r *result.Result) {
	c.machine.Play(r, 0)
	if !c.spec.has(play) {
		c.machine.Clock.Pause()
	}
}

func (c *Figure) pickPage(lane int, page result.Page) {
	if c.spec.has(inspect) && c.run.Done() {
		c.inspector.PickPage(lane, page)
	}
}

func (c *Figure) heading() string {
	switch {
	case c.spec.View == Essay:
		return essay.Title(c.spec.essayFigure())
	case c.spec.View == Sweep:
		return "Recovery against " + cmp.Or(c.spec.Parameter, defaultParameter)
	case c.crashed == nil:
		return "PostgreSQL, running"
	case c.run.Done():
		return c.story.Headline
	}
	return "Each lane recovers its own copy of one crash."
}

// headingClass leaves a figure of the essay where its preview stood.
func (c *Figure) headingClass() string {
	if c.spec.View == Essay {
		return "unseen"
	}
	return ""
}

func (c *Figure) credit() string {
	if !c.spec.showsScenario() {
		return "Simulated by walsim."
	}
	text := "Simulated by walsim: " + report.Machine(c.editor.Plan())
	if c.spec.View == Sweep {
		text += ", apart from what is varied"
		if shrink := c.sweep.Shrink(); shrink > 1 {
			text += ", as miniatures of up to 1:" + report.Count(int64(shrink))
		}
	} else if r := c.run.Result; r != nil && r.Shrink > 1 {
		text += ", as a 1:" + report.Count(int64(r.Shrink)) + " miniature"
	}
	return text + "."
}

func (c *Figure) labAddress() string {
	address := link.Race(*cmp.Or(c.crashed, &c.editor.Scenario))
	switch {
	case c.spec.View == Machine && c.crashed == nil:
		address.View = Machine
	case c.spec.View == Sweep:
		address = sweep.Link(c.spec.question(c.editor.Scenario))
	case c.spec.View == Lesson:
		address = link.Link{Page: tutor.Name, View: c.spec.Lesson}
	case c.spec.View == Essay:
		address = link.Link{Page: essay.Name, View: c.spec.essayFigure()}
	}
	return "./" + address.String()
}
