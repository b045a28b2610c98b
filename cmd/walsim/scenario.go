package main

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"walsim/sim/scenario"
	"walsim/sim/scenario/preset"
	"walsim/web/report"
)

// scenarioFlags choose a scenario and change it.
type scenarioFlags struct {
	Scenario string   `arg:"" name:"preset-or-file" help:"A preset's name or a scenario file; - is standard input."`
	Strategy []string `placeholder:"A,B" help:"Replace the lanes with these strategies. Combine two with +."`
	Set      []string `placeholder:"NAME=VALUE" sep:"none" help:"Change a field or a setting. May be repeated."`
	Shrink   string   `placeholder:"N" help:"Run a miniature N times smaller. 1 is full size, and 0 chooses."`
}

func (c scenarioFlags) resolve(env *environment) (scenario.Scenario, scenario.Plan, error) {
	s, err := env.loadScenario(c.Scenario)
	if err != nil {
		return s, scenario.Plan{}, err
	}
	return c.applyTo(env, s)
}

func (c scenarioFlags) applyTo(env *environment, s scenario.Scenario) (_ scenario.Scenario, plan scenario.Plan, err error) {
	if len(c.Strategy) > 0 {
		s = s.WithStrategies(c.Strategy...)
	}
	s, err = env.changed(s, c.Set)
	if err == nil && c.Shrink != "" {
		s, err = s.Set("shrink", c.Shrink)
	}
	if err == nil {
		plan, err = s.Resolve()
	}
	return s, plan, err
}

// loadScenario takes a preset's name or a file's.
func (env *environment) loadScenario(name string) (scenario.Scenario, error) {
	if found, ok := preset.Find(name); ok {
		return found.Scenario, nil
	}
	data, err := env.readFile(name, scenario.MaxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return scenario.Scenario{}, fmt.Errorf("%s is neither a file nor a preset: walsim presets lists them", name)
	}
	if err != nil {
		return scenario.Scenario{}, err
	}
	s, err := scenario.Parse(data)
	if err != nil {
		return s, fmt.Errorf("%s: %w", name, err)
	}
	return s, nil
}

// withChanges applies the values of --set, in order.
func withChanges(s scenario.Scenario, changes []string) (scenario.Scenario, error) {
	s, err := s.SetAll(changes)
	if err != nil {
		return s, fmt.Errorf("--set %w", err)
	}
	return s, nil
}

// changed is withChanges, with a message for each change that some lane overrides.
func (env *environment) changed(s scenario.Scenario, changes []string) (scenario.Scenario, error) {
	s, err := withChanges(s, changes)
	if err != nil {
		return s, err
	}
	for _, change := range changes {
		name, _, _ := strings.Cut(change, "=")
		if lanes := s.LanesOverriding(name); len(lanes) > 0 {
			env.note("--set %s does not reach %s, where the lane's own choice wins: set it there, or replace the lanes with --strategy", name, report.List(lanes))
		}
	}
	return s, nil
}
