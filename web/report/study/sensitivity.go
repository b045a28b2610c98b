package study

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"walsim/internal/usertext"
	"walsim/sim/run/experiment"
	"walsim/web/report"
)

// Sensitivity is the search for the prices that decide a comparison.
type Sensitivity struct{ *experiment.Sensitivity }

func (s Sensitivity) baseline() Sweep { return Sweep{s.Baseline, s.Measure} }

func nanoseconds(ns float64) string {
	switch {
	case ns >= 1e6:
		return report.Number(ns/1e6) + " ms"
	case ns >= 1e3:
		return report.Number(ns/1e3) + " µs"
	}
	return report.Number(ns) + " ns"
}

// standing is a verdict as a clause.
func (s Sensitivity) standing(v experiment.Verdict) string {
	switch v.Winner {
	case experiment.Tie:
		return "they tie"
	case experiment.Undecided:
		return "a side has no figure"
	}
	return s.baseline().laneName(v.Lane()) + " wins by " + margin(v.Margin()) + " times"
}

// findings are the comparison, the price that it is most sensitive to, and where its winner changes.
func (s Sensitivity) findings() []string {
	findings, effects := []string{s.baseline().Headline()}, s.Effects()
	if len(effects) == 0 {
		return findings
	}
	top := effects[0]
	findings = append(findings, fmt.Sprintf("Of %d assumed prices, it is most sensitive to %s, which is %s. At %s, %s.",
		len(effects), top.Field, nanoseconds(top.Ns), nanoseconds(top.Dearer.Ns), s.standing(top.Dearer.Verdict)))
	ends, holds := "The lead ends", "The winner is the same"
	if s.Verdict().Winner == experiment.Tie {
		ends, holds = "The tie ends", "They still tie"
	}
	var flips, others []string
	for _, effect := range effects {
		if effect.Furthest == nil {
			continue
		}
		place := effect.Field + " at " + furthest(effect)
		if effect.Flips {
			flips = append(flips, place)
		} else {
			others = append(others, place)
		}
	}
	if flips != nil {
		findings = append(findings, ends+" with "+usertext.Or(flips)+".")
	}
	if others != nil {
		findings = append(findings, holds+" with "+usertext.Or(others)+".")
	}
	return findings
}

func furthest(effect experiment.Effect) string {
	return nanoseconds(effect.Furthest.Ns) + " (" + margin(effect.Furthest.Ns/effect.Ns) + " times its price)"
}

// Method says what was and was not tried.
func (s Sensitivity) Method() string {
	return fmt.Sprintf("Each CPU price that is assumed, or calibrated on a published post, was made %d times dearer, one at a time and at one seed. "+
		"Only those with the most effect were searched further. A lead within 3%% is a tie. The disk's figures were not changed: sweep those.", experiment.Dearer)
}

// Shown are the effects worth a row: the largest, and any that were searched.
func (s Sensitivity) Shown() []experiment.Effect {
	const largest = 6
	effects := s.Effects()
	rest := slices.DeleteFunc(effects[min(largest, len(effects)):], func(e experiment.Effect) bool { return e.Furthest == nil })
	return append(effects[:min(largest, len(effects))], rest...)
}

// Table has a row for each of Shown.
func (s Sensitivity) Table() report.Table {
	table := report.Table{Columns: []string{"Price", fmt.Sprintf("Lead at %d times the price", experiment.Dearer), "Winner changes at"}}
	for _, effect := range s.Shown() {
		dearer := effect.Dearer.Verdict
		lead, changes := s.baseline().outcome(dearer), "not searched"
		if dearer.Lane() >= 0 && dearer.Lane() != s.Verdict().Lane() {
			lead += " " + s.baseline().laneName(dearer.Lane())
		}
		switch {
		case effect.Flips:
			changes = nanoseconds(effect.Furthest.Ns)
		case effect.Furthest != nil:
			changes = "not by " + nanoseconds(effect.Furthest.Ns)
		}
		table.Rows = append(table.Rows, report.Row{Name: effect.Field, Cells: []report.Cell{{Text: nanoseconds(effect.Ns)}, {Text: lead}, {Text: changes}}})
	}
	return table
}

// Document implements Answer.
func (s Sensitivity) Document() Document {
	return Document{[]string{strings.Join(s.findings(), " "), strings.Join(append([]string{s.Method()}, s.baseline().limits()...), " ")}, s.Table()}
}

// CSV has a record for every price that was tried.
func (s Sensitivity) CSV(from report.Provenance) string {
	records := [][]string{{"price", "ns", "source", "lead", "dearer_ns", "dearer_lead", "dearer_winner", "furthest_ns", "flips", "Source", "To reproduce"}}
	for _, effect := range s.Effects() {
		dearer, furthest, flips := effect.Dearer, "", ""
		if effect.Furthest != nil {
			furthest, flips = exact(effect.Furthest.Ns, true), strconv.FormatBool(effect.Flips)
		}
		records = append(records, []string{
			effect.Field, exact(effect.Ns, true), effect.Source, exact(s.Verdict().Lead, true),
			exact(dearer.Ns, true), exact(dearer.Verdict.Lead, dearer.Verdict.Lead > 0), s.standing(dearer.Verdict), furthest, flips, from.Statement(), from.Reproduce,
		})
	}
	return report.CSV(records)
}

// JSON implements Answer.
func (s Sensitivity) JSON() ([]byte, error) { return indented(s.Report()) }

// Provenance implements Answer.
func (s Sensitivity) Provenance(from report.Provenance) report.Provenance {
	return s.baseline().Provenance(from)
}
