package findings

import (
	"fmt"

	"walsim/sim/operator/advice"
	"walsim/sim/operator/diagnosis"
	"walsim/sim/operator/serverlog"
	"walsim/web/report"
	"walsim/web/report/sheet"
)

// An answer leads with three sentences: what is happening, how long, and what to do.

// happening is the first sentence, without its verdict or its full stop.
func happening(a *advice.Answer) string {
	down, cause := seconds(a.Log.OutageS), mostly(a)
	switch a.State {
	case diagnosis.Opened:
		return opened(a) + cause
	case diagnosis.Recovering:
		if a.Cause == diagnosis.Stalled {
			return "Redo has all but stopped" + after(a)
		}
		return "The server is still recovering" + after(a) + cause
	case diagnosis.Looping:
		if a.Broken() {
			return fmt.Sprintf("The server is in a restart loop, with %d attempts so far: %s", a.Log.Tries, faultOf(a.Cause).what)
		}
		if a.Log.OutageS == 0 {
			return fmt.Sprintf("The server is in a restart loop, with %d attempts so far", a.Log.Tries)
		}
		return fmt.Sprintf("The server is in a restart loop: %d attempts in at least %s", a.Log.Tries, down)
	case diagnosis.Failed:
		if !triedToRecover(a.Log.Last()) {
			return "The server is down: " + faultOf(a.Cause).what
		}
		return "The server failed to start: " + faultOf(a.Cause).what
	case diagnosis.Standby, diagnosis.Restoring:
		return replaying(a)
	}
	if a.Basis == advice.Exact {
		return fmt.Sprintf("A crash with %s of WAL to replay would mean about %s of downtime", report.Bytes(a.WALBytes), seconds(a.DowntimeS))
	}
	return fmt.Sprintf("No crash is shown, but one at the worst moment would mean about %s of downtime", seconds(a.DowntimeS))
}

// triedToRecover is false for a clean start, and for a log that ends as the server goes down.
func triedToRecover(last *diagnosis.Attempt) bool {
	goingDown := len(last.Phases) == 1 && last.Phases[0].Phase == diagnosis.Stopping
	return last.Route != diagnosis.Clean && !goingDown
}

func opened(a *advice.Answer) string {
	down, attempts := seconds(a.Log.OutageS), ""
	if a.Log.Tries > 1 {
		attempts = fmt.Sprintf(" and %d attempts", a.Log.Tries)
	}
	switch {
	case a.Log.OutageS == 0 && !a.Log.Timed:
		return "The server recovered, in a time that the log does not give"
	case a.Logged.Route == diagnosis.StandbyRoute:
		return "The standby was promoted, and took writes after " + down
	case a.Logged.Route == diagnosis.Restore:
		return "The restore finished, and the server opened after " + down + attempts
	case a.Log.Timed:
		return "The server opened after " + down + attempts
	}
	return "The server opened after at least " + down + attempts
}

func after(a *advice.Answer) string {
	if a.Log.OutageS == 0 {
		return ""
	}
	return " after " + seconds(a.Log.OutageS)
}

var spentOn = map[diagnosis.Cause]string{
	diagnosis.Cause(diagnosis.Stopping):      "ending its other processes",
	diagnosis.Cause(diagnosis.Sync):          "syncing the data directory",
	diagnosis.Cause(diagnosis.Redo):          "redo",
	diagnosis.Cause(diagnosis.UnloggedReset): "resetting unlogged relations",
	diagnosis.Cause(diagnosis.Checkpoint):    "the closing checkpoint",
	diagnosis.RedoDisk:                       "redo waiting for the disk",
	diagnosis.RedoCPU:                        "redo short of CPU",
	advice.ArchiveFetch:                      "fetching WAL from the archive",
	diagnosis.Stalled:                        "a stall in redo",
}

func mostly(a *advice.Answer) string {
	what, known := spentOn[a.Cause]
	if !known || a.Logged.Largest().Seconds == 0 {
		return ""
	}
	return ", the largest part spent on " + what
}

// verdict ends the first sentence.
func verdict(a *advice.Answer) (string, sheet.Tone) {
	tone := map[diagnosis.State]sheet.Tone{diagnosis.Failed: sheet.Bad, diagnosis.Looping: sheet.Bad, diagnosis.Recovering: sheet.Caution}[a.State]
	if a.Deadline == nil || a.Broken() {
		return ".", tone
	}
	deadline := "your deadline of " + seconds(a.Deadline.Seconds)
	switch a.Deadline.Verdict {
	case advice.Fits:
		return "; it fits " + deadline + ", even at the worst moment.", sheet.Good
	case advice.DoesNotFit:
		return "; it does not fit " + deadline + ".", sheet.Bad
	case advice.AtRisk:
		return "; " + deadline + " is at risk.", sheet.Caution
	}
	return "; there is no telling whether it fits " + deadline + ".", sheet.Caution
}

// howLong is the second sentence.
func howLong(a *advice.Answer) string {
	w := a.Worst
	switch {
	case a.Broken():
		return "It stays down until that is mended."
	case a.Log.Replay != nil && a.State != diagnosis.Looping:
		return catchingUp(a)
	case a.Left != nil && a.State == diagnosis.Looping:
		return fmt.Sprintf("Each attempt starts over, and one that is left alone needs about %s (%s).", seconds(a.Left.LikelyS), report.Span(a.Left.LowS, a.Left.HighS))
	case a.Left != nil && a.Left.HighS < 2:
		return "It has little left to do, and should open at any moment."
	case a.Left != nil:
		return fmt.Sprintf("Expect about %s more (%s).", seconds(a.Left.LikelyS), report.Span(a.Left.LowS, a.Left.HighS))
	case a.OpenEnded:
		return "The log gives no ground for a time left."
	case a.State == diagnosis.NoCrash:
		return fmt.Sprintf("What is unknown makes that %s.", report.Span(a.LowS, a.HighS))
	}
	return fmt.Sprintf("A crash at the worst moment would take about %s (%s).", seconds(w.Seconds), report.Span(w.LowS, w.HighS))
}

// whatToDo is the third sentence.
func whatToDo(a *advice.Answer) string {
	raise := "raise the timeout to " + minutes(a.TimeoutS)
	if a.TimeoutS == 0 {
		raise = "lift the timeout"
	}
	tooShort := a.Deadline != nil && a.Deadline.Verdict != advice.Fits && a.TimeoutS > a.Deadline.Seconds
	_, isFault := faults[a.Cause]
	best := a.Recommended()
	switch {
	case isFault || a.Broken():
		return faultOf(a.Cause).remedy
	case a.State == diagnosis.Looping:
		return "Find what restarts it, " + raise + ", and do not delete WAL."
	case a.Cause == diagnosis.Stalled && a.OpenEnded:
		return "See what the startup process waits for before anything else, and do not delete WAL."
	case a.State == diagnosis.Recovering && (tooShort || a.Log.SupervisorGaveUp):
		return "Do not kill it or delete WAL, and " + raise + "."
	case a.State == diagnosis.Recovering:
		return "Do not kill it, or it starts over, and do not delete WAL."
	case a.Log.Replay != nil:
		return helpReplay(a)
	case a.Log.Trouble == diagnosis.Cause(serverlog.DiskFull):
		return "Its disk is full now, which stops a recovery too: make room, but never by deleting from pg_wal."
	case a.Worst.Overloaded:
		return "Give it a disk that keeps up with its writes: walsim plan finds the cheapest."
	case best != nil && tooShort:
		return capital(raise) + ", and try " + saving(a, *best)
	case best != nil:
		return "Try " + saving(a, *best)
	case tooShort:
		return capital(raise) + "."
	}
	return fmt.Sprintf("No setting shortens it much, so let a supervisor wait %s.", minutes(a.TimeoutS))
}

// saving names the start that a gain was measured on, since the sentence before it may be about the worst moment.
func saving(a *advice.Answer, change advice.Change) string {
	return fmt.Sprintf("“%s”, which saves %s of %s.", change.Title, report.Percent(a.Gain(change)), measuredAgainst(a))
}

// fault is why a start fails, and the one thing to do about it.
type fault struct{ what, remedy string }

var faults = map[diagnosis.Cause]fault{
	diagnosis.Cause(serverlog.DiskFull): {
		"its disk is full", "Enlarge the volume or move other files off it, but never delete from pg_wal.",
	},
	diagnosis.Cause(serverlog.OutOfMemory): {
		"it ran out of memory", "Give it more memory, or lower shared_buffers, and start it again.",
	},
	diagnosis.Cause(serverlog.Killed): {
		"its startup process was killed", "Look in the kernel's log for the OOM killer, and if so raise the memory limit or lower shared_buffers.",
	},
	diagnosis.Cause(serverlog.MissingWAL): {
		"WAL that it needs is missing", "Put that WAL back from the archive, or start from a new backup; pg_resetwal loses data.",
	},
	diagnosis.Cause(serverlog.TargetNotReached): {
		"the WAL does not cover its recovery target", "Choose a target between the backup's end and the last archived commit, or archive the missing WAL.",
	},
	diagnosis.Cause(serverlog.Corruption): {
		"it found damaged data", "Copy the data directory before anything else, then fail over or restore a backup.",
	},
	diagnosis.Cause(serverlog.IOError): {
		"its storage returned an error", "Check the volume and the kernel's log, and start it again once the file system is sound and writable.",
	},
	diagnosis.Cause(serverlog.Permissions): {
		"it may not use its files", "Mend the owner and mode of the data directory, and start it again.",
	},
	diagnosis.Cause(serverlog.BadSettings): {
		"its settings or its version do not suit this data directory", "Change what the message names, and start it again.",
	},
	diagnosis.Cause(serverlog.WrongTimeline): {
		"its history has left the timeline that it is to follow", "Check recovery_target_timeline, or use pg_rewind or a new backup.",
	},
	diagnosis.Cause(serverlog.NoPrimary): {
		"it cannot reach its primary", "Check primary_conninfo, and that the primary is up.",
	},
	diagnosis.Cause(serverlog.Paused): {
		"replay is paused", "If it stopped where you wanted, run pg_wal_replay_resume().",
	},
	diagnosis.Stopped: {
		"it was shut down before it opened", "Start it again, give it time to finish, and do not delete WAL.",
	},
}

func faultOf(cause diagnosis.Cause) fault {
	if known, ok := faults[cause]; ok {
		return known
	}
	return fault{"its startup process ended abnormally", "Look for a FATAL, a PANIC or a signal where it ended, and copy the data directory before you change anything."}
}
