// Package sweep is the page's side of an experiment: the form that asks a question,
// the workers that run it, and its answer as the results arrive.
package sweep

import (
	"slices"
	"strconv"

	"walsim/sim/run/experiment"
	"walsim/sim/run/miniature"
	"walsim/sim/scenario"
	"walsim/web/report"
	"walsim/web/report/chart"
	"walsim/web/report/study"
	"walsim/web/shell/race"
	"walsim/web/shell/ui"
	"walsim/web/worker/simclient"
)

// Sweep runs an experiment, and shows its answer so far. It goes on while it is
// off the screen, until Stop. Keep it in a field of its owner, and place it with <vg-comp>.
type Sweep struct {
	Workers *simclient.Workers
	Picture ui.Picture
	// EveryCore uses a worker for each core, as far as memory allows. Otherwise it uses one worker.
	EveryCore bool
	// Opened, if set, is given the scenario of a run that the user picks.
	Opened func(scenario.Scenario)

	question  experiment.Question
	conductor conductor
	answer    study.Answer // nil if nothing is asked
	// document is set once the answer is whole.
	document    *study.Document
	done, total int
	// earlier lets Back and Forward show an answer without running it again.
	earlier []asked
}

type asked struct {
	question   experiment.Question
	experiment experiment.Experiment
}

// sameRuns reports whether two questions need the same runs. A sweep's measure only judges them.
func sameRuns(a, b experiment.Question) bool {
	return a.Scenario.Equal(b.Scenario) && slices.Equal(a.Vary, b.Vary) && a.Seeds == b.Seeds &&
		a.Sensitivity == b.Sensitivity && (!a.Sensitivity || a.Measure == b.Measure)
}

func (c *Sweep) design(q experiment.Question) (experiment.Experiment, error) {
	const remembered = 6
	if _, err := experiment.FindMeasure(q.Measure); err != nil {
		return nil, err
	}
	for _, a := range c.earlier {
		if sameRuns(a.question, q) {
			return a.experiment, nil
		}
	}
	e, err := q.Design(miniature.Browser)
	if err == nil {
		c.earlier = append(c.earlier[max(0, len(c.earlier)+1-remembered):], asked{q, e})
	}
	return e, err
}

// Ask starts on a question. A wrong one is an error, and leaves the last answer as it was.
func (c *Sweep) Ask(q experiment.Question) error {
	e, err := c.design(q)
	if err != nil {
		return err
	}
	if e != c.conductor.experiment {
		c.Stop()
		c.conductor = conductor{workers: c.Workers, experiment: e, changed: c.draw}
	}
	c.question, c.answer = q, study.Of(e, q)
	if c.Opened != nil {
		c.Picture.Clicked = c.clicked
	}
	if !c.conductor.running() {
		c.resume()
	}
	c.draw()
	return nil
}

func (c *Sweep) resume() {
	slots := 1
	if c.EveryCore {
		slots = simclient.Slots(c.conductor.experiment.Memory())
	}
	c.conductor.start(slots)
}

// Stop frees the workers, and keeps the results so far.
func (c *Sweep) Stop() { c.conductor.stop() }

// Clear is Stop, and shows nothing.
func (c *Sweep) Clear() {
	c.Stop()
	c.answer, c.document = nil, nil
}

// Done reports whether the answer is whole.
func (c *Sweep) Done() bool { return c.document != nil }

// Shrink is the largest shrink factor of a sweep's runs so far.
func (c *Sweep) Shrink() (most int) {
	if sweep, ok := c.answer.(study.Sweep); ok {
		_, most = sweep.Shrink()
	}
	return most
}

func (c *Sweep) draw() {
	c.done, c.total = c.conductor.experiment.Progress()
	c.document = nil
	if c.done == c.total {
		c.document = new(c.answer.Document())
	}
	if sweep, ok := c.answer.(study.Sweep); ok {
		c.Picture.Set(sweep.Picture())
	}
}

// picture is nil for an answer that has none.
func (c *Sweep) picture() *ui.Picture {
	if c.answer == nil || c.question.Sensitivity {
		return nil
	}
	return &c.Picture
}

func (c *Sweep) clicked(hit chart.Hit) {
	if sweep, ok := c.answer.(study.Sweep); ok && hit.Part == chart.PartPoint {
		c.Opened(sweep.Typical(sweep.Measure, hit.Index, hit.Lane))
	}
}

// openRow opens the run behind a row of the answer's table.
func (c *Sweep) openRow(row int) {
	switch answer := c.answer.(type) {
	case study.Sweep:
		point := row % len(answer.Points) // with no axis, the rows are measures of one point
		c.Opened(answer.Typical(answer.Measure, point, max(0, answer.Verdict(answer.Measure, point).Lane())))
	case study.Sensitivity:
		effect := answer.Shown()[row]
		if effect.Flips {
			c.Opened(effect.Furthest.Scenario)
		} else {
			c.Opened(effect.Dearer.Scenario)
		}
	}
}

func (c *Sweep) progress() string {
	if c.question.Sensitivity {
		return strconv.Itoa(c.done) + " of about " + strconv.Itoa(c.total) + " runs…"
	}
	return strconv.Itoa(c.done) + " of " + strconv.Itoa(c.total) + " runs…"
}

func (c *Sweep) provenance() report.Provenance {
	return c.answer.Provenance(race.PageProvenance("", 0))
}

func (c *Sweep) write(form string) []byte {
	data, _ := study.Write(c.answer, form, c.provenance()) // every figure is finite, so JSON cannot fail
	return data
}
