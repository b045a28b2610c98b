package report

import (
	"fmt"

	"walsim/sim/run/result"
)

// owed is what a lane that opened early still had to do.
func owed(r lane, who string) string {
	late := r.BackgroundCheckpoint
	switch {
	case r.Deferred != nil && r.RecoveredAtS() > r.AcceptsAtS():
		if RecoveredTime(r) == Seconds(r.AcceptsAtS()) {
			return fmt.Sprintf("%s is still replaying %s for another %s.", who, Counted(r.Deferred.PendingPages, "page"), Seconds(r.RecoveredAtS()-r.AcceptsAtS()))
		}
		return fmt.Sprintf("%s is still replaying %s until %s.", who, Counted(r.Deferred.PendingPages, "page"), RecoveredTime(r))
	case late == nil || isStandby(r): // no promotion waits for its checkpoint
		return ""
	}
	until := "ends"
	if late.EndS > 0 {
		until += " at " + Seconds(late.EndS)
	}
	again := "the same " + Bytes(r.WALReplayedBytes) + " of WAL, and all since"
	if r.Restartpoints > 0 {
		again = "all the WAL since its last restartpoint"
	}
	return fmt.Sprintf("%s checkpoints beside its clients. Until that %s, another crash replays %s.", who, until, again)
}

// Missed is the transactions that a lane's clients missed, or "" if that is not known.
func Missed(r lane) string {
	if r.Resumed == nil || r.NormalCommitsPerS == 0 || IsCatchUp(r) {
		return ""
	}
	return About(r.Resumed.Missed)
}

// felt compares what the clients of two lanes got. Lanes whose normal rates differ
// have different numbers of transactions to miss, so they are not compared.
func felt(a, b lane) string {
	if Missed(a) == "" || Missed(b) == "" || differ(a.NormalCommitsPerS, b.NormalCommitsPerS, result.TieWithin) {
		return ""
	}
	noun := "transactions"
	if a.Resumed.Missed == 1 {
		noun = "transaction"
	}
	text := fmt.Sprintf("Clients miss %s %s under %s, and %s under %s.", Missed(a), noun, subject(a), Missed(b), subject(b))
	const noticeable = 3
	if slowest, other := a.Resumed.LatencyMs.Max, b.Resumed.LatencyMs.Max; other > 0 && slowest > noticeable*other {
		text += fmt.Sprintf(" Their longest wait is %s, against %s.", LatencyOf(a.Resumed.LatencyMs, slowest), LatencyOf(b.Resumed.LatencyMs, other))
	}
	return text
}

// differ is true if either figure exceeds the other by more than a ratio.
func differ(a, b, ratio float64) bool { return max(a, b) > ratio*min(a, b) }
