package embed

import (
	"cmp"
	"slices"
	"strings"

	"walsim/sim/run/experiment"
	"walsim/sim/run/miniature"
	"walsim/sim/scenario"
)

// A figure's sweep changes a name with one of these prefixes for the recovery alone, so that every
// point recovers the same crash. Any other name runs the workload again. Changing the list, or
// matching other spellings, would change the results of figures that are already embedded.
var recoveryOnly = []string{"disk.", "recovery_", "on_demand_", "parallel_redo_", "wal_decode_", "wal_pipeline_", "maintenance_io_", "io_combine_", "break_"}

// question is the sweep of a figure whose view is Sweep.
func (s Spec) question(shown scenario.Scenario) experiment.Question {
	name := cmp.Or(s.Parameter, defaultParameter)
	if slices.ContainsFunc(recoveryOnly, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
		name = experiment.EveryLane + name
	} else {
		shown.Shrink = 0 // the factor that suited one workload may not suit the next
	}
	return experiment.Question{Scenario: shown, Vary: []string{name + "=" + s.Values}, Seeds: 1}
}

// checkWhole is check, and also designs a sweep.
func (s Spec) checkWhole() (scenario.Scenario, error) {
	shown, err := s.check()
	if err == nil && s.View == Sweep {
		_, err = s.question(shown).Design(miniature.Browser)
	}
	return shown, err
}
