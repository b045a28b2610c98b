package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"walsim/sim/result"
	"walsim/sim/run"
	"walsim/sim/scenario"
	"walsim/web/report"
)

func init() { register[runCommand]("run", "Crash a simulated database and compare its recoveries.") }

// scenarioFlags choose a scenario and change it.
type scenarioFlags struct {
	Scenario string   `arg:"" name:"preset-or-file" help:"A preset's name or a scenario file; - is standard input."`
	Strategy []string `placeholder:"A,B" help:"Replace the lanes with these strategies. Combine two with +."`
	Set      []string `placeholder:"NAME=VALUE" sep:"none" help:"Change a field or a setting. May be repeated."`
	Shrink   string   `placeholder:"N" help:"Run a miniature N times smaller. 1 is full size, and 0 chooses."`
}

type runCommand struct {
	scenarioFlags
	JSON   bool   `help:"Print the whole result as JSON."`
	Export string `placeholder:"DIR" help:"Write the crashed files into a new or empty folder."`
}

func (c *runCommand) Run(env *environment) error {
	s, plan, err := resolved(c.scenario(env))
	if err != nil {
		return err
	}
	progress := env.newProgress()
	options := run.Options{Progress: progress.show}
	if c.Export != "" {
		folder, err := newFolder(c.Export)
		if err != nil {
			return fmt.Errorf("--export: %w", err)
		}
		options.Export = folder.write
	}
	outcome, err := run.Run(env.ctx, s, options)
	progress.clear()
	if err != nil {
		return err
	}
	if c.Export != "" && outcome.Shrink > 1 {
		env.note("the exported files are a miniature's, at 1/%d size: --shrink 1 gives full size", outcome.Shrink)
	}
	if c.JSON {
		return errors.Join(env.printJSON(outcome), verdict(outcome))
	}
	return env.printResult(outcome, plan, report.Backlog(outcome, plan)+" "+report.Crash(outcome, plan.Crash))
}

func (c *scenarioFlags) scenario(env *environment) (scenario.Scenario, error) {
	s, err := env.loadScenario(c.Scenario)
	if err != nil {
		return s, err
	}
	if len(c.Strategy) > 0 {
		s = s.WithStrategies(c.Strategy...)
	}
	if s, err = env.changed(s, c.Set); err != nil || c.Shrink == "" {
		return s, err
	}
	return s.Set("shrink", c.Shrink)
}

// printResult returns errUnverified if anything is wrong with a lane.
func (env *environment) printResult(outcome *result.Result, plan scenario.Plan, crash string) error {
	if _, err := io.WriteString(env.stdout, resultText(outcome, crash, env.provenance(outcome, plan))); err != nil {
		return err
	}
	return verdict(outcome)
}

func verdict(outcome *result.Result) error {
	var failed []string
	for at := range outcome.Recoveries {
		if lane := &outcome.Recoveries[at]; !lane.Sound() {
			failed = append(failed, lane.Label)
		}
	}
	if len(failed) > 0 {
		return fmt.Errorf("%w: %s", errUnverified, strings.Join(failed, "; "))
	}
	return nil
}

func resultText(outcome *result.Result, crash string, from report.Provenance) string {
	story := report.Tell(outcome.Recoveries)
	var text strings.Builder
	for _, paragraph := range append([]string{crash, report.Preallocation(outcome.Workload), story.Headline + " " + story.Detail()}, outcome.Caveats...) {
		if paragraph != "" {
			text.WriteString(strings.TrimSpace(report.Wrap(paragraph)) + "\n\n")
		}
	}
	return text.String() + report.Figures(outcome.Recoveries).Text(from)
}
