package report

import (
	"fmt"
	"slices"
	"strings"

	"walsim/sim/run/result"
)

// LostCommits is a few words on the acknowledged commits that a lane lacks, or "" if it has them all.
func LostCommits(r *result.Recovery) string {
	if !mayLose(r) {
		return ""
	}
	return lostCount(r, "commit", " lost")
}

func mayLose(r lane) bool { return r.LostCommits > 0 || r.LostCommitsHigh > 0 }

// LostWhen says how far back a lane's lost commits reach.
func LostWhen(r *result.Recovery) string {
	if r.LostCommits == 0 {
		return "from before the crash"
	}
	if r.LostS == 0 {
		return "from the instant of the crash"
	}
	return "from the last " + Seconds(r.LostS) + " before the crash"
}

// withLoss follows a lane's time, so that the time is never quoted without its price.
func withLoss(r lane) string {
	if !mayLose(r) {
		return ""
	}
	return " with " + LostCommits(r)
}

// losses has a sentence for each distinct loss of acknowledged commits. It does not repeat a count that was told.
func losses(lanes []lane, told string) (points []string) {
	for rest := only(lanes, mayLose); len(rest) > 0; {
		first := rest[0]
		alike := func(r lane) bool {
			return LostCommits(r) == LostCommits(first) && Seconds(r.LostS) == Seconds(first.LostS)
		}
		group, verb := only(rest, alike), "loses"
		if len(group) > 1 {
			verb = "each lose"
		}
		who := List(subjects(group))
		switch {
		case !strings.Contains(told, withLoss(first)) && !strings.Contains(told, "("+LostCommits(first)):
			points = append(points, fmt.Sprintf("%s %s %s, %s.", who, verb, lostCount(first, "acknowledged commit", ""), LostWhen(first)))
		case first.LostCommits > 0:
			points = append(points, fmt.Sprintf("The acknowledged work that %s %s is %s.", who, verb, LostWhen(first)))
		}
		rest = slices.DeleteFunc(rest, alike)
	}
	return points
}

// lostCount counts a lane's lost commits with a noun, and then gives any words that follow it.
func lostCount(r lane, noun, after string) string {
	if r.LostCommitsHigh == 0 {
		return Counted(r.LostCommits, noun) + after
	}
	return fmt.Sprintf("up to %s%s (%s%s)", Counted(r.LostCommitsHigh, noun), after, Count(r.LostCommits), inThisRun)
}
