package torture

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"walsim/engine/recovery/strategy"
	"walsim/sim/scenario"
)

// keptFields are never reset to their defaults, which would make another case or a big database.
var keptFields = []string{"seed", "shrink", "workload.scale", "crash.after_transactions", "crash.after_s", "crash.after_wal_bytes", "wal_segment_size", "host.files", "resume.for_s"}

// shrink simplifies a failing case for as long as it fails in the same way.
func shrink(ctx context.Context, c Case, wrong string) (Case, string) {
	if wrong == errHang.Error() { // each try could take hangLimit
		return c, wrong
	}
	for improved := true; improved; {
		improved = false
		for simpler := range simplifications(&c.Scenario) {
			again, _ := Case{simpler, c.Hazard}.try(ctx, newTally())
			if failureKind(again) == failureKind(wrong) {
				c.Scenario, wrong, improved = simpler, again, true
			}
		}
	}
	return c, wrong
}

// failureKind is how a failure's message starts, without its pages, keys and transactions.
func failureKind(wrong string) string {
	const longest = 60
	words := strings.Join(strings.FieldsFunc(wrong, func(r rune) bool { return !unicode.IsLower(r) }), " ")
	words, _, _ = strings.Cut(words, " lane ")
	return words[:min(len(words), longest)]
}

// simplifications yields scenarios one step simpler than *s, which the caller may replace as it goes.
func simplifications(s *scenario.Scenario) iter.Seq[scenario.Scenario] {
	return func(yield func(scenario.Scenario) bool) {
		more := true
		offer := func(edit func(*scenario.Scenario)) {
			simpler := *s
			simpler.Lanes, simpler.Crash.Again = slices.Clone(s.Lanes), slices.Clone(s.Crash.Again)
			edit(&simpler)
			more = more && (simpler.Equal(*s) || yield(simpler))
		}
		for i := len(s.Lanes) - 1; i >= 0 && len(s.Lanes) > 1; i-- {
			offer(func(s *scenario.Scenario) { s.Lanes = slices.Delete(s.Lanes, i, i+1) })
		}
		for i := len(s.Crash.Again) - 1; i >= 0; i-- {
			offer(func(s *scenario.Scenario) { s.Crash.Again = slices.Delete(s.Crash.Again, i, i+1) })
		}
		offer(func(s *scenario.Scenario) { s.Crash.Inside = "" })
		offer(func(s *scenario.Scenario) { s.Resume.Clients = new(0) })
		offer(func(s *scenario.Scenario) { s.Workload.Clients = 1 })
		offer(func(s *scenario.Scenario) { s.Crash.AfterTransactions -= s.Crash.AfterTransactions / 2 })
		for i := range s.Lanes {
			simplifyLane(i, s.Lanes[i], offer)
		}
		for _, field := range scenario.Fields {
			// Fewer clients are simpler, and the default is more.
			if !slices.Contains(keptFields, field.Name) && field.Key() != "clients" {
				offer(func(s *scenario.Scenario) { *s, _ = s.Set(field.Name, "") })
			}
		}
	}
}

func simplifyLane(i int, lane scenario.Lane, offer func(func(*scenario.Scenario))) {
	for _, part := range strategy.Each() {
		offer(func(s *scenario.Scenario) {
			set, _ := strategy.Parse(s.Lanes[i].Strategy)
			s.Lanes[i].Strategy = (set &^ part).String()
		})
	}
	for _, field := range scenario.Fields {
		if field.Routes != nil {
			offer(func(s *scenario.Scenario) { *s, _ = s.Set(fmt.Sprintf("lanes[%d].%s", i, field.Name), "") })
		}
	}
	for _, name := range slices.Sorted(maps.Keys(lane.Settings)) {
		offer(func(s *scenario.Scenario) {
			s.Lanes[i].Settings = maps.Clone(s.Lanes[i].Settings)
			delete(s.Lanes[i].Settings, name)
		})
	}
}
