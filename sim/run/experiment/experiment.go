package experiment

import (
	"errors"
	"slices"
	"strconv"

	"walsim/sim/run/miniature"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// Trial is one run that an experiment wants.
type Trial struct {
	ID       int // unique within the experiment
	Scenario scenario.Scenario
}

// Experiment is a Sweep or a Sensitivity.
type Experiment interface {
	// Wanted lists the trials that can run now and have no result. It is empty at the end.
	Wanted() []Trial
	// Record takes a trial's result.
	Record(id int, outcome *result.Result)
	// Progress counts the results so far, and about how many there will be.
	Progress() (done, total int)
	// Memory is about how many bytes its largest trial takes.
	Memory() float64
}

// Brief is a result without its logs and profiles, which are most of its bulk and which no experiment reads.
func Brief(outcome *result.Result) *result.Result {
	brief := *outcome
	brief.Recoveries = slices.Clone(outcome.Recoveries)
	for i := range brief.Recoveries {
		brief.Recoveries[i].Log, brief.Recoveries[i].Profiles = nil, nil
	}
	return &brief
}

// Question is an experiment as a link or a command line gives it.
type Question struct {
	Scenario scenario.Scenario
	Vary     []string // as ParseAxis reads them
	Seeds    int
	Measure  string // empty for the default
	// Sensitivity asks for that, in place of a sweep.
	Sensitivity bool
}

// Design checks a question, and gives the experiment that answers it.
func (q Question) Design(budget miniature.Budget) (Experiment, error) {
	measure, err := FindMeasure(q.Measure)
	switch {
	case err != nil:
		return nil, err
	case q.Sensitivity && (len(q.Vary) > 0 || q.Seeds > 1):
		return nil, errors.New("sensitivity is found for one point and one seed: set the point in the scenario, and vary nothing")
	case q.Sensitivity:
		return newSensitivity(q.Scenario, measure, budget)
	case len(q.Vary) == 0 && q.Seeds == 1:
		return nil, errors.New("there is nothing to sweep: vary a parameter, or use several seeds")
	}
	return newSweep(q.Scenario, q.Vary, q.Seeds, budget)
}

// Flags are the words after "walsim sweep FILE" that ask the question.
func (q Question) Flags() (words []string) {
	for _, axis := range q.Vary {
		words = append(words, "--vary", axis)
	}
	if q.Seeds > 1 {
		words = append(words, "--seeds", strconv.Itoa(q.Seeds))
	}
	if q.Measure != "" && q.Measure != Measures[0].Name {
		words = append(words, "--measure", q.Measure)
	}
	if q.Sensitivity {
		words = append(words, "--sensitivity")
	}
	return words
}
