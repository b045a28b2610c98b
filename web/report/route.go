package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"walsim/engine/recovery/strategy"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// via is a lane's route. As in a scenario, none means a restart.
func via(r lane) scenario.Via { return cmp.Or(scenario.Via(r.Via), scenario.ViaRestart) }

// IsCatchUp reports whether a lane is a new standby of a live primary, and so no way back from the crash.
func IsCatchUp(r *result.Recovery) bool { return via(r) == scenario.ViaCatchUp }

func isWayBack(r lane) bool { return !IsCatchUp(r) }

func isStandby(r lane) bool { return via(r).Mode() == strategy.StandbyMode }

var routeSummaries = map[scenario.Via]string{
	scenario.ViaFailover: "A standby has streamed the WAL all along, and is promoted.",
	scenario.ViaCatchUp:  "The primary stays up, and a new standby streams all of its WAL.",
	scenario.ViaRestore:  "A base backup is fetched, and replays the archived WAL.",
}

// LaneSummary says what a lane will do, and which parts of its strategy its route cannot use.
func LaneSummary(set strategy.Set, route scenario.Via) string {
	sentences := []string{routeSummaries[route]}
	for _, part := range set.Parts() {
		switch {
		case part.OnlyIn != "" && part.OnlyIn != route.Mode():
			sentences = append(sentences, fmt.Sprintf("%s works only in %s, so here it changes nothing.", part.Title, part.OnlyIn))
		case set != strategy.Baseline || route == scenario.ViaRestart: // the baseline's summary is of a restart
			sentences = append(sentences, part.Summary)
		}
	}
	return strings.TrimSpace(strings.Join(sentences, " "))
}

// byRoute groups lanes, with the route that is back first in front.
func byRoute(lanes []lane) (routes [][]lane) {
	for _, route := range scenario.Vias {
		if group := only(lanes, func(r lane) bool { return via(r) == route }); len(group) > 0 {
			routes = append(routes, group)
		}
	}
	slices.SortStableFunc(routes, func(a, b []lane) int { return byDowntime(quickest(a), quickest(b)) })
	return routes
}

func quickest(lanes []lane) lane { return slices.MinFunc(lanes, byDowntime) }

// compareRoutes sets each route's quickest lane against the others'. Strategies are compared only within a route.
func compareRoutes(sound []lane) (headline string, detail []string) {
	routes := byRoute(sound)
	if len(routes) == 1 {
		return compare(sound)
	}
	c := contest{summed: slices.ContainsFunc(sound, WasDownAgain)}
	for _, group := range routes {
		c.lanes = append(c.lanes, quickest(group))
	}
	winner, others := c.lanes[0], c.lanes[1:]
	level := contest{lanes: only(c.lanes, func(r lane) bool { return !beats(winner, r) }), summed: c.summed}
	margin := ""
	if len(level.lanes) > 1 {
		headline, others = level.tied(), only(others, func(r lane) bool { return beats(winner, r) })
	} else {
		headline, others = c.opens(winner)+". "+c.needs(others[0])+".", others[1:]
		margin = c.margin(winner, c.lanes[1])
	}
	for _, r := range others {
		margin += c.needs(r) + ". "
	}
	detail = []string{margin + owed(winner, subject(winner)), Wait(winner)}
	for _, group := range routes {
		if len(group) > 1 {
			within, _ := compare(group)
			within = strings.Replace(": "+within, ": A tie:", ", a tie:", 1)
			detail = append(detail, "Among the "+routePlurals[via(group[0])]+within)
		}
	}
	return headline, detail
}

var routePlurals = map[scenario.Via]string{scenario.ViaRestart: "restarts", scenario.ViaFailover: "failovers", scenario.ViaRestore: "restores"}

func subjects(lanes []lane) []string {
	names := make([]string, len(lanes))
	for i, r := range lanes {
		names[i] = subject(r)
	}
	return names
}

// catchUps tells of new standbys by the time that they take to catch up, the quickest first.
func catchUps(lanes []lane) (headline string, detail []string) {
	if len(lanes) == 0 {
		return "", nil
	}
	slices.SortStableFunc(lanes, func(a, b lane) int { return cmp.Compare(a.RecoveredAtS(), b.RecoveredAtS()) })
	first := lanes[0]
	headline = fmt.Sprintf("%s catches up on %s of WAL in %s.", subject(first), Bytes(first.WALReplayedBytes), RecoveredTime(first))
	for _, r := range lanes[1:] {
		headline += fmt.Sprintf(" %s takes %s.", subject(r), RecoveredTime(r))
	}
	return headline, []string{
		"A catch-up is no way back from a crash: its primary stays up, and clients wait only for the switchover.",
		Wait(lanes[len(lanes)-1]),
	}
}

// Notes are what the run has to say of each lane, such as a strategy that its route cannot use.
func Notes(lanes []result.Recovery) (notes []string) {
	for i := range lanes {
		for _, note := range lanes[i].Notes {
			notes = append(notes, oneLine(subject(&lanes[i])+": "+note))
		}
	}
	return notes
}
