// Package accuracy is the page that sets walsim's predictions beside real PostgreSQL's measurements.
package accuracy

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"walsim/engine/host/cost"
	"walsim/engine/recovery/strategy"
	"walsim/sim/calibration/accuracy"
	"walsim/sim/machine/hardware"
	"walsim/sim/scenario"
	"walsim/web/report"
	"walsim/web/report/chart"
	"walsim/web/shell/link"
	"walsim/web/shell/race"
	"walsim/web/shell/ui"
)

// Name is the page's name in a link.
const Name = "accuracy"

// Page lists the cases.
type Page struct {
	cases   []accuracy.Case
	untimed int // how many of them the plot cannot show
	groups  []group
	disks   []disk
	plot    ui.Picture
	folds   ui.Folds
}

type disk struct{ name, limits string }

type group struct {
	title, meaning string
	cases          []accuracy.Case
}

var kinds = map[accuracy.Kind]struct{ title, meaning string }{
	accuracy.Recovery: {"Stock recovery", "PostgreSQL 18.6, restarted after a crash. The prices of redo were fitted to the CPU times of the cases marked as fitted."},
	accuracy.Strategy: {"Patched servers", "The development branch of July 2026, as it was and with each change. Pipelined and combined reads are their authors' patches. " +
		"On-demand was reconstructed from its author's published source, and is not his own build. The price of its index was fitted to these runs' CPU times. " +
		"Lean prefetch and the unwaited checkpoint are small changes written for the measurement. " +
		"The pipeline's one case waits for the disk: on small cached records and two cores it was no faster than stock."},
	accuracy.Route:   {"Restores, catch-ups and failovers", "PostgreSQL 18.6, with the primary on the same two cores and a Unix socket for a network. No price was fitted to these."},
	accuracy.Load:    {"Loads", "The time of pgbench -i itself. No price was fitted to these."},
	accuracy.Serving: {"Normal running", "Transactions in a fixed time. The prices of a statement and of a round trip were set from pgbench's CPU time in these measurements."},
}

// New reads the figures.
func New() *Page {
	c := &Page{cases: accuracy.Cases()}
	for _, kind := range accuracy.Kinds {
		c.groups = append(c.groups, group{kinds[kind].title, kinds[kind].meaning, accuracy.OfKind(c.cases, kind)})
	}
	plot := chart.Accuracy{Measure: "Time to accept connections, catch up or load", Reference: "Measured", Unit: " s", Tolerance: accuracy.WorstError}
	for _, one := range c.cases {
		if time := one.Headline(); time.Unit == accuracy.Seconds {
			plot.Cases = append(plot.Cases, chart.Case{Name: one.Name, Measured: time.Measured, Predicted: time.Predicted, Fitted: one.Role == accuracy.Fitted})
		}
	}
	c.untimed = len(c.cases) - len(plot.Cases)
	c.plot.Set(plot)
	c.disks = disksOf(accuracy.OfKind(c.cases, accuracy.Recovery))
	return c
}

func (c *Page) leftOut() string {
	return "The picture leaves out " + report.Counted(int64(c.untimed), "case") + " whose figure is not a time."
}

// disksOf lists the disks of recoveries, each under the second word of its cases' names.
func disksOf(cases []accuracy.Case) (disks []disk) {
	for _, c := range cases {
		name, d := strings.Fields(c.Name)[1], c.Scenario.Lanes[0].Disk
		if !slices.ContainsFunc(disks, func(known disk) bool { return known.name == name }) {
			disks = append(disks, disk{name, fmt.Sprintf("%s IOPS, %s MiB/s, reads in %.1f ms", report.Count(int64(d.IOPS)), report.Number(d.MiBPerS), d.ReadLatencyMs)})
		}
	}
	return disks
}

// Open implements app.Page.
func (c *Page) Open(address link.Link) error {
	c.folds.Restore(address)
	return nil
}

// evidence is what some strategies and routes were checked against.
type evidence struct {
	against strategy.Evidence
	names   []string
}

func evidences() (all []evidence) {
	add := func(against strategy.Evidence, name string) {
		at := slices.IndexFunc(all, func(e evidence) bool { return e.against == against })
		if at < 0 {
			at, all = len(all), append(all, evidence{against: against})
		}
		all[at].names = append(all[at].names, name)
	}
	for _, info := range strategy.Table {
		add(info.CheckedAgainst, info.Name)
	}
	for _, info := range scenario.ViaTable {
		add(info.CheckedAgainst, string(info.Via))
	}
	return all
}

func provenance() report.Provenance {
	return race.PageProvenance("as in each case, whose measurement was on an emulated disk and not on AWS", 0)
}

func summary(cases []accuracy.Case) string {
	median, worst := accuracy.Errors(cases)
	furthest := cases[slices.IndexFunc(cases, func(c accuracy.Case) bool { return math.Abs(c.Headline().Error()) == worst })].Headline()
	return fmt.Sprintf("Over %s, the median error is %s. The worst is %s: %s, against %s measured.",
		report.Counted(int64(len(cases)), "case"), report.Percent(median), report.Percent(worst), predicted(furthest), measured(furthest))
}

func href(c accuracy.Case) string {
	return link.Race(c.Scenario).String()
}

func format(unit accuracy.Unit, value float64) string {
	switch unit {
	case accuracy.Seconds:
		return report.Seconds(value)
	case accuracy.Bytes:
		return report.Bytes(int64(value))
	}
	return report.Count(int64(value))
}

func predicted(c accuracy.Comparison) string { return format(c.Unit, c.Predicted) }

func measured(c accuracy.Comparison) string { return format(c.Unit, c.Measured) }

func signed(c accuracy.Comparison) string {
	switch percent := math.Round(100 * c.Error()); {
	case c.Measured == 0:
		return "–"
	case percent < 0:
		return fmt.Sprintf("−%.0f%%", -percent)
	case percent > 0:
		return fmt.Sprintf("+%.0f%%", percent)
	}
	return "0%"
}

func bound(c accuracy.Comparison) string {
	switch {
	case c.Allowed == 0:
		return ""
	case c.Miss():
		return "✗ not within " + format(c.Unit, c.Allowed)
	}
	return "✓ within " + format(c.Unit, c.Allowed)
}

func verdict(c accuracy.Case) string {
	if misses := c.Misses(); len(misses) > 0 {
		return "✗ " + report.Count(int64(len(misses))) + " missed"
	}
	return "✓ in bounds"
}

func verdictClass(miss bool) string {
	if miss {
		return "miss"
	}
	return "hit"
}

// missClass marks a miss where a narrow screen has the verdict out of sight.
func missClass(c accuracy.Comparison) string {
	if c.Miss() {
		return "miss"
	}
	return ""
}

func method(c accuracy.Case) string {
	var runs []string
	for _, value := range c.Runs {
		runs = append(runs, format(c.Headline().Unit, value))
	}
	return "Measured in " + report.Counted(int64(len(runs)), "run") + ": " + report.List(runs) + ". Predicted by a 1:" + report.Count(int64(c.Predicted.Shrink)) + " miniature, as in the lab."
}

// figure is one line of the table of a disk or of the prices.
type figure struct{ name, value, status, source string }

func diskFigures(p hardware.Profile) []figure {
	line := func(name string, f hardware.Figure, value string) figure {
		if f.Documented {
			return figure{name, value, "documented", f.Source}
		}
		return figure{name, value, "assumed", f.Source}
	}
	return []figure{
		line("IOPS", p.IOPS, report.Number(p.IOPS.Value)),
		line("Throughput", p.MiBPerS, report.Number(p.MiBPerS.Value)+" MiB/s"),
		line("Read latency", p.ReadLatencyMs, fmt.Sprint(p.ReadLatencyMs.Value, " ms")),
		line("Write latency", p.WriteLatencyMs, fmt.Sprint(p.WriteLatencyMs.Value, " ms")),
		line("Spread of latency", p.Jitter, "±"+report.Percent(p.Jitter.Value)),
	}
}

func price(c cost.Cost) string { return report.Number(float64(c.Picoseconds)/1000) + " ns" }
