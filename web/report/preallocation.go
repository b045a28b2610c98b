package report

import (
	"fmt"

	"walsim/sim/result"
)

// Preallocation compares a workload with and without it, or is empty if there was none.
func Preallocation(w result.Workload) string {
	without := w.Unpreallocated
	if without == nil {
		return ""
	}
	change := Percent(1-w.DurationS/without.DurationS) + " less"
	if w.DurationS > without.DurationS {
		change = Percent(w.DurationS/without.DurationS-1) + " more"
	}
	text := fmt.Sprintf("With %s preallocated the workload took %s, against %s without: %s. Writers waited for %s to be made, against %s.",
		Counted(w.SegmentsPreallocated, "WAL segment"), Seconds(w.DurationS), Seconds(without.DurationS), change,
		Count(w.SegmentsCreated), Count(without.SegmentsCreated))
	if w.Transactions > 0 {
		const ms = 1e-3
		text += fmt.Sprintf(" Commits took %s on average and %s at worst, against %s and %s.",
			Seconds(w.CommitLatencyMs*ms), Seconds(w.WorstCommitLatencyMs*ms), Seconds(without.CommitLatencyMs*ms), Seconds(without.WorstCommitLatencyMs*ms))
	}
	return text
}
