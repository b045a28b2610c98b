package tutor

import (
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/vugu/vugu/js"

	"walsim/sim/run/bank/scene"
	"walsim/sim/run/result"
	"walsim/web/course/lesson"
	"walsim/web/pages/essay/rows"
	"walsim/web/report"
	"walsim/web/report/chart"
	"walsim/web/shell/browser"
	"walsim/web/shell/dom"
	"walsim/web/shell/race"
	"walsim/web/shell/ui"
)

// Stage shows a step's picture.
type Stage struct {
	lesson *lesson.Lesson
	facts  *lesson.Facts
	shown  *lesson.Show

	machine race.Machine
	player  race.Player
	picture ui.Picture // for the rest
	clock   race.Clock // of a page map
	bank    rows.Figure

	root    js.Value
	resized browser.Timer
	unwatch func() // nil while it is off the page
}

// playTime is the longest that a picture plays, since it has only a paragraph or two to go with it.
const playTime = 25 * time.Second

func (c *Stage) show(l *lesson.Lesson, show *lesson.Show, facts *lesson.Facts) {
	c.machine.Clock.Pause()
	c.player.Clock.Pause()
	c.clock.Pause()
	c.lesson, c.shown, c.facts = l, show, facts
	if show == nil {
		return
	}
	dom.AfterRender(c.fit)
	switch lanes := facts.Lanes(show.Lanes); show.Picture {
	case lesson.Running:
		c.machine.Play(facts.Run(show.Run), 0)
		play(&c.machine.Clock, c.machine.Clock.End())
	case lesson.Rows:
		figure, _ := scene.Find(show.Figure) // checked by Parse
		c.bank.Open(figure, show.Actions...)
	case lesson.Crash:
		c.machine.ShowCrash(facts.Run(show.Run))
	case lesson.Race:
		c.player.ShowDisks(show.Disks)
		c.player.Restore(url.Values{"open": {strconv.Itoa(slices.Index(show.Lanes, show.Open))}})
		c.player.ShowResult(&result.Result{Recoveries: lanes})
		play(&c.player.Clock, c.player.Clock.End())
	case lesson.Pages:
		c.picture.Set(facts.Chart(*show))
		c.clock.Label, c.clock.Draw = chart.SinceCrash, c.picture.Show
		play(&c.clock, chart.RaceOf(&result.Result{Recoveries: lanes}).Duration())
	case lesson.Time, lesson.Lag, lesson.CPU, lesson.Bars:
		c.picture.Set(facts.Chart(*show))
	}
}

func play(clock *race.Clock, end float64) {
	clock.SetEnd(end, playTime)
	clock.Replay()
}

// drawn is the picture on show, or nil for a log or a bank.
func (c *Stage) drawn() *ui.Picture {
	switch c.shown.Picture {
	case lesson.Running, lesson.Crash:
		return &c.machine.Picture
	case lesson.Race:
		return &c.player.Picture
	case lesson.Log, lesson.Rows:
		return nil
	}
	return &c.picture
}

func (c *Stage) logs() []result.Recovery {
	if c.shown.Picture != lesson.Log {
		return nil
	}
	return c.facts.Lanes(c.shown.Lanes)
}

// provenance describes the run that the picture's first part comes from.
// Bars of plain numbers are shown before that run has ended.
func (c *Stage) provenance() report.Provenance {
	run := c.lesson.Runs[max(0, slices.IndexFunc(c.lesson.Runs, func(run lesson.Run) bool {
		return run.Name == c.shown.Run || len(c.shown.Lanes) > 0 && slices.Contains(run.Lanes, c.shown.Lanes[0])
	}))]
	plan, _ := run.Scenario.Resolve() // checked by Parse
	if outcome := c.facts.Run(run.Name); outcome != nil {
		plan.Shrink = outcome.Shrink
	}
	return race.ProvenanceOf(plan, plan.Shrink)
}

// note says at what size the lesson ran.
func (c *Stage) note() string {
	if c.shown.Picture == lesson.Rows {
		return "Simulated, with one account to a page."
	}
	var factors []string
	for _, run := range c.lesson.Runs {
		outcome := c.facts.Run(run.Name)
		if outcome == nil || outcome.Shrink <= 1 {
			continue
		}
		if factor := "1/" + strconv.Itoa(outcome.Shrink); !slices.Contains(factors, factor) {
			factors = append(factors, factor)
		}
	}
	if c.facts.Run(c.lesson.Runs[0].Name) == nil {
		return ""
	}
	if len(factors) == 0 {
		return "Simulated at full size."
	}
	return "Simulated at " + report.List(factors) + " size, and scaled back."
}
