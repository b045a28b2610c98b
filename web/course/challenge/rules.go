package challenge

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// errDurability refuses a scenario that would be fast at the price of acknowledged commits.
var errDurability = errors.New("it gives up durability")

// Cost is what a scenario's choices cost for a month, in dollars.
func (c *Challenge) Cost(s scenario.Scenario) (dollars int) {
	for _, knob := range c.Knobs {
		dollars += knob.Price(s.Get(knob.Field))
	}
	return dollars
}

// Take gives the challenge's scenario with the knobs as s has them, and nothing else of s.
func (c *Challenge) Take(s scenario.Scenario) (scenario.Scenario, error) {
	taken := c.Scenario
	for _, knob := range c.Knobs {
		choice := s.Get(knob.Field)
		if !slices.Contains(knob.Choices, choice) {
			return taken, fmt.Errorf("its %s is not among the choices", knob.Name())
		}
		var err error
		taken, err = taken.Set(knob.Field, choice)
		if err != nil {
			return taken, err
		}
	}
	return taken, nil
}

// Admit applies the rules that need no run. It gives the scenario to run, which
// is the same for all who made the same choices, or the rule that s breaks.
func (c *Challenge) Admit(s scenario.Scenario) (scenario.Scenario, error) {
	plan, err := s.Resolve()
	if err != nil {
		return s, err
	}
	if !plan.Settings.Fsync || !plan.Lanes[0].Settings.Fsync || !plan.Settings.FullPageWrites {
		return s, fmt.Errorf("%w: fsync and full_page_writes must stay on", errDurability)
	}
	if len(plan.Lanes) != 1 || len(plan.Crash.Again) > 0 {
		return s, errors.New("it must have one crash and one lane")
	}
	taken, err := c.Take(s)
	if err != nil {
		return s, err
	}
	if name := difference(s, taken); name != "" {
		return s, fmt.Errorf("it changes %s, which this challenge fixes", name)
	}
	if cost := c.Cost(taken); cost > c.Dollars {
		return s, fmt.Errorf("it costs $%d a month, and the budget is $%d", cost, c.Dollars)
	}
	return taken, nil
}

// difference names a field whose value in force differs, if there is one.
func difference(a, b scenario.Scenario) string {
	if a.Equal(b) { // as the page sends it, and far quicker to see
		return ""
	}
	for _, name := range everyField() {
		if a.Get(name) != b.Get(name) {
			return name
		}
	}
	return ""
}

func everyField() []string {
	names := []string{lane + "strategy"}
	for _, field := range scenario.Fields {
		names = append(names, field.Name)
	}
	for _, field := range scenario.Fields {
		if field.PerLane {
			names = append(names, lane+field.Name)
		}
	}
	return names
}

// Score gives the seconds that an admitted scenario took, or the rule that its run
// breaks. They are in whole tenths, so that times which read the same rank the same.
func (c *Challenge) Score(run, untouched *result.Result) (float64, error) {
	recovery := &run.Recoveries[0]
	if !recovery.Verified || run.Workload.Error != "" {
		return 0, errors.New("the database did not come back with every commit")
	}
	if recovery.LostCommits > 0 {
		return 0, fmt.Errorf("%w: it lost %d acknowledged commits", errDurability, recovery.LostCommits)
	}
	if got, least := run.Workload.CommitsPerS, c.KeepCommits*untouched.Workload.CommitsPerS; got < least {
		return 0, fmt.Errorf("before the crash it made %d commits a second, and must keep %d", int(got), int(least)+1)
	}
	return max(1, math.Round(c.Goal.seconds(recovery)*10)) / 10, nil
}
