package main

import (
	"cmp"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"text/tabwriter"

	"walsim/sim/check/torture"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

func init() {
	register[tortureCommand]("torture", "Crash many small databases at hard instants, and check every recovery.")
}

type tortureCommand struct {
	Seeds     int      `default:"1000" placeholder:"N" help:"How many seeds to try (default ${default})."`
	FirstSeed uint64   `default:"1" placeholder:"S" help:"The seed to start from (default ${default})."`
	Set       []string `placeholder:"NAME=VALUE" sep:"none" help:"Change a field or a setting in every seed's scenario. May be repeated."`
	JSON      bool     `help:"Print the report as JSON."`
}

func (c *tortureCommand) Run(env *environment) error {
	if c.Seeds < 1 {
		return fmt.Errorf("--seeds %d: use at least 1", c.Seeds)
	}
	if seed, _ := scenario.FindField("seed"); float64(c.FirstSeed)+float64(c.Seeds) > seed.Max {
		return fmt.Errorf("--first-seed %d: the last seed must be below %.0f", c.FirstSeed, seed.Max)
	}
	// Each seed's memory is small and soon garbage, so collecting less often costs little.
	defer debug.SetGCPercent(debug.SetGCPercent(200))
	progress := env.newProgress()
	report, err := torture.Run(env.ctx, torture.Options{
		FirstSeed: c.FirstSeed, Seeds: c.Seeds,
		Change: func(s scenario.Scenario) (scenario.Scenario, error) { return withChanges(s, c.Set) },
		Progress: func(done int) {
			progress.show(result.Progress{Stage: fmt.Sprintf("%d seeds passed", done), Done: float64(done) / float64(c.Seeds)})
		},
	})
	progress.clear()
	if err != nil {
		return err
	}
	failure := report.Failure
	switch {
	case c.JSON:
		err = env.printJSON(report)
	case failure != nil:
		_, err = env.stdout.Write(failure.Scenario.JSON())
	default:
		_, err = io.WriteString(env.stdout, tallyText(&report.Tally))
	}
	if failure != nil {
		return cmp.Or(err, fmt.Errorf("%w at seed %d (%s): %s\nwalsim run repeats it from the scenario printed", errUnverified, failure.Seed, failure.Hazard, failure.What))
	}
	return err
}

func tallyText(tally *torture.Tally) string {
	var text strings.Builder
	// Writing to a strings.Builder cannot fail.
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	write := func(format string, args ...any) { _, _ = fmt.Fprintf(table, format, args...) }
	write("%d seeds passed, with %d combinations of strategies.\n", tally.Seeds, len(tally.Strategies))
	write("First crashes tore %d relation pages and lost %d unsynced pages.\n\n", tally.TornPages, tally.LostPages)
	write("Hazard\tSeeds\tStruck\tLanes right\tEngine noticed\tOnly the verifier\n")
	for _, hazard := range torture.Hazards {
		o := tally.Outcomes[hazard]
		write("%s\t%d\t%d\t%d\t%d\t%d\n", hazard, o.Cases, o.Struck, o.Right, o.Engine, o.Verifier)
	}
	write("\nInstant\tCrashes\n")
	for _, instant := range scenario.Instants {
		write("%s\t%d\n", instant, tally.Inside[string(instant)])
	}
	write("\nOn a route\tLanes\n")
	for _, event := range torture.RouteEvents {
		write("%s\t%d\n", event, tally.Routes[event])
	}
	_ = table.Flush()
	return text.String()
}
