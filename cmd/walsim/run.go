package main

import (
	"errors"
	"fmt"

	"walsim/sim/run"
	"walsim/web/report"
)

func init() { register[runCommand]("run", "Crash a simulated database and compare its recoveries.") }

type runCommand struct {
	scenarioFlags
	JSON   bool   `help:"Print the whole result as JSON."`
	Export string `placeholder:"DIR" help:"Write the crashed files into a new or empty folder."`
}

func (c *runCommand) Run(env *environment) error {
	s, plan, err := c.resolve(env)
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
