// Package sweep runs a scenario for several values of one parameter, and plots every lane against it.
package sweep

import (
	"strings"

	"walsim/sim/result"
	"walsim/sim/scenario"
	"walsim/web/chart"
	"walsim/web/job"
	"walsim/web/race"
	"walsim/web/report"
	"walsim/web/ui"
)

// Measure is a figure that a sweep can plot.
type Measure struct {
	Title   string
	seconds func(*result.Recovery) float64
}

// Measures lists them, the default first.
var Measures = []Measure{
	{"Time to accept connections", func(r *result.Recovery) float64 { return r.TimeToAcceptS }},
	{"Time to 90% of normal throughput", func(r *result.Recovery) float64 { return r.BackToNormalS }},
	{"Time to full recovery", func(r *result.Recovery) float64 { return r.FullyRecoveredS }},
}

// Sweep runs its points one after another, and plots them as they arrive.
// Keep it in a field of its owner, and place it with <vg-comp>.
type Sweep struct {
	Picture ui.Picture

	measure   int
	parameter string
	values    []string
	names     []string // of the lanes
	points    []scenario.Scenario
	lanes     [][]result.Recovery // for each point
	next      int                 // the point being run
	shrink    int                 // the largest factor so far
	run       race.Run
}

// Start sweeps one of scenario.Fields. A wrong value is an error, and leaves the last sweep as it was.
func (c *Sweep) Start(base scenario.Scenario, parameter string, values []string) error {
	plan, err := base.Resolve()
	if err != nil {
		return err
	}
	all, err := points(base, parameter, values)
	if err != nil {
		return err
	}
	c.parameter, c.values, c.points, c.names = parameter, values, all, nil
	for _, lane := range plan.Lanes {
		c.names = append(c.names, report.Name(lane.Label, lane.Strategy.String()))
	}
	c.lanes, c.next, c.shrink, c.run.Changed = make([][]result.Recovery, len(all)), 0, 0, c.changed
	c.run.Start(job.RunRequest{Scenario: all[0]})
	return nil
}

// Plot chooses one of Measures.
func (c *Sweep) Plot(measure int) {
	c.measure = measure
	c.draw()
}

// Done reports whether every point has arrived.
func (c *Sweep) Done() bool { return c.run.Done() }

// Shrink is the largest shrink factor of the points so far.
func (c *Sweep) Shrink() int { return c.shrink }

// Destroy is called by Vugu when the sweep leaves the page.
func (c *Sweep) Destroy() { c.run.Cancel() }

func (c *Sweep) provenance() report.Provenance {
	from := c.run.Provenance()
	from.Machine += " at the last point"
	from.Reproduce += " and sweep " + c.parameter + " over " + strings.Join(c.values, ", ")
	return from
}

func (c *Sweep) changed() {
	c.lanes[c.next] = c.run.Lanes()
	if c.run.Result != nil {
		c.shrink = max(c.shrink, c.run.Result.Shrink)
	}
	c.draw()
	if c.run.Done() && c.next+1 < len(c.points) {
		c.next++
		c.run.Start(job.RunRequest{Scenario: c.points[c.next]})
	}
}

func (c *Sweep) draw() {
	measure := Measures[c.measure]
	picture := chart.Sweep{Parameter: c.parameter, Measure: measure.Title, Values: c.values}
	for lane, name := range c.names {
		series := chart.Series{Name: name, Points: make([]chart.Point, len(c.values))}
		for i, recoveries := range c.lanes {
			if lane < len(recoveries) {
				series.Points[i] = measure.of(&recoveries[lane])
			}
		}
		picture.Series = append(picture.Series, series)
	}
	c.Picture.Set(picture)
}

func (m Measure) of(r *result.Recovery) chart.Point {
	p := chart.Point{Done: true, Seconds: m.seconds(r)}
	if !r.Verified {
		p.Failure = report.Verdict(r)
	} else if p.Seconds == 0 {
		p.Failure = "not reached"
	}
	return p
}
