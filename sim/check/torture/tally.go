package torture

import (
	"slices"

	"walsim/sim/run/result"
)

// Outcomes counts the lanes of one hazard's cases by how they ended.
type Outcomes struct {
	Cases int `json:"cases"`
	// Struck counts the cases in which the hazard did occur: a fault is drawn with odds, and may not.
	Struck   int `json:"struck"`
	Right    int `json:"right"`
	Engine   int `json:"noticed_by_engine"`
	Verifier int `json:"noticed_only_by_verifier"`
}

// Tally is what the seeds so far have covered.
type Tally struct {
	Seeds    int                  `json:"seeds"`
	Outcomes map[Hazard]*Outcomes `json:"outcomes"`
	// Inside counts crashes by the hard instant that they fell on.
	Inside map[string]int `json:"inside"`
	// Routes counts lanes by what they met on a route.
	Routes map[RouteEvent]int `json:"routes"`
	// Strategies counts lanes by their combination of strategies.
	Strategies map[string]int `json:"strategies"`
	TornPages  int64          `json:"torn_pages"`
	LostPages  int64          `json:"lost_pages"` // written, but not synced
}

func newTally() *Tally {
	t := &Tally{Outcomes: map[Hazard]*Outcomes{}, Inside: map[string]int{}, Routes: map[RouteEvent]int{}, Strategies: map[string]int{}}
	for _, hazard := range Hazards {
		t.Outcomes[hazard] = &Outcomes{}
	}
	return t
}

func (t *Tally) count(c Case, outcome *result.Result) {
	t.TornPages += outcome.Damage.TornPages
	t.LostPages += outcome.Damage.LostCachePages
	inside, counts := slices.Clone(outcome.Damage.Inside), t.Outcomes[c.Hazard]
	struck := c.Hazard == CrashOnly || c.Hazard == Unsafe || outcome.Damage.Faults > 0 || outcome.Workload.Error != ""
	for i, lane := range outcome.Recoveries {
		t.Strategies[lane.Strategy]++
		route := c.Scenario.Lanes[i].Route
		for _, event := range routeEvents(route, &lane) {
			if event.met {
				t.Routes[event.name]++
			}
		}
		// A refusal that PostgreSQL would make too is right.
		lane.Verified = lane.Verified || len(lane.Problems) == 1 && routeExcuses(route, lane.Problems[0].What)
		inside = append(inside, lane.CrashedInside...)
		struck = struck || lane.Faults > 0 || !lane.Verified
		switch {
		case lane.Verified:
			counts.Right++
		case slices.ContainsFunc(lane.Problems, func(p result.Problem) bool { return p.FoundBy == result.FoundByEngine }):
			counts.Engine++
		default:
			counts.Verifier++
		}
	}
	for _, instant := range inside {
		t.Inside[instant]++
	}
	if struck {
		counts.Struck++
	}
}

func (t *Tally) add(other *Tally) {
	t.Seeds += other.Seeds
	t.TornPages += other.TornPages
	t.LostPages += other.LostPages
	for hazard, o := range other.Outcomes {
		sum := t.Outcomes[hazard]
		*sum = Outcomes{sum.Cases + o.Cases, sum.Struck + o.Struck, sum.Right + o.Right, sum.Engine + o.Engine, sum.Verifier + o.Verifier}
	}
	addCounts(t.Inside, other.Inside)
	addCounts(t.Routes, other.Routes)
	addCounts(t.Strategies, other.Strategies)
}

func addCounts[K comparable](sum, counts map[K]int) {
	for key, n := range counts {
		sum[key] += n
	}
}
