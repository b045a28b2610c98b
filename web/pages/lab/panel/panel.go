// Package panel holds the details of a race: its figures, what clients felt, where its time went, and its server logs.
package panel

import (
	"strconv"

	"walsim/sim/run/result"
	"walsim/web/report/chart"
	"walsim/web/shell/race"
	"walsim/web/shell/ui"
)

// Figures is the table of a run's figures.
type Figures struct{ Run *race.Run }

// Clients draws each lane's latency over time.
type Clients struct {
	Run *race.Run

	picture ui.Picture
	drawn   shown
}

// shown is all that a picture of a run's lanes depends on.
type shown struct {
	result *result.Result
	lanes  int
}

func shownOf(run *race.Run) shown { return shown{run.Result, len(run.Lanes())} }

// Compute is called by Vugu before each render.
func (c *Clients) Compute() {
	if view := shownOf(c.Run); view != c.drawn {
		c.drawn = view
		c.picture.Set(chart.Latency{Lanes: c.Run.Lanes()})
	}
}

// Time says what each lane waited for, and draws it phase by phase or by the CPU's work.
type Time struct {
	Run *race.Run

	byCPU   bool
	picture ui.Picture
	drawn   timeView
}

// timeView is all that Time's picture depends on.
type timeView struct {
	shown
	byCPU bool
}

// Compute is called by Vugu before each render.
func (c *Time) Compute() {
	view := timeView{shownOf(c.Run), c.byCPU}
	if view == c.drawn {
		return
	}
	c.drawn = view
	if c.byCPU {
		c.picture.Set(chart.Profiles{Lanes: c.Run.Lanes()})
	} else {
		c.picture.Set(chart.TimeSpent{Lanes: c.Run.Lanes()})
	}
}

// Log is one lane's server log. A line's time moves the playhead.
type Log struct {
	Run   *race.Run
	Clock *race.Clock

	lane int
}

func (c *Log) choose(value string) { c.lane, _ = strconv.Atoi(value) }

func (c *Log) chosen() int { return max(0, min(c.lane, len(c.Run.Lanes())-1)) }

func (c *Log) lines() []result.LogLine {
	if len(c.Run.Lanes()) == 0 {
		return nil
	}
	return c.Run.Lanes()[c.chosen()].Log
}
