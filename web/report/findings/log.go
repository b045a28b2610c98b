package findings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"walsim/sim/operator/advice"
	"walsim/sim/operator/diagnosis"
	"walsim/sim/operator/fit"
	"walsim/sim/operator/serverlog"
	"walsim/web/report"
	"walsim/web/report/sheet"
)

var phaseNames = map[diagnosis.Phase]string{
	diagnosis.Stopping:      "Ending the other processes",
	diagnosis.Sync:          "Start and sync",
	diagnosis.Redo:          "Redo",
	diagnosis.UnloggedReset: "Resetting unlogged relations",
	diagnosis.Checkpoint:    "Closing checkpoint",
	diagnosis.Untold:        "Not assigned by any line",
	fit.RedoCPU:             "Redo's CPU time",
}

// logged describes what the log itself shows.
func logged(a *advice.Answer) []sheet.Section {
	log := a.Logged
	if log == nil || log.Route == diagnosis.StandbyRoute && len(log.Phases) == 0 && log.Fault == "" {
		return nil
	}
	s := sheet.Section{ID: "logged", Title: "What the log shows"}
	for _, paragraph := range []string{crashed(a), attempts(a), redone(log), cpuAgainstElapsed(a), stalled(log), unloggedAdded(a)} {
		if paragraph != "" {
			s.Paragraphs = append(s.Paragraphs, paragraph)
		}
	}
	for _, spent := range log.Phases {
		figure := seconds(spent.Seconds)
		if spent.AtLeast {
			figure = "at least " + figure
		}
		if spent.Seconds > log.ProvenS/20 || spent.Phase != diagnosis.Untold && !spent.AtLeast {
			s.Items = append(s.Items, sheet.Item{Name: phaseNames[spent.Phase], Figure: figure, Share: spent.Seconds / max(log.ProvenS, 0.001)})
		}
	}
	s.Lines = explainPhase(a)
	return []sheet.Section{s}
}

func crashed(a *advice.Answer) (text string) {
	if crash, known := faults[a.Log.Attempts[0].Crash]; known {
		text = "The log says why it went down: " + crash.what + ". "
		if a.Log.Attempts[0].SameKernel && a.Log.Attempts[0].Crash == diagnosis.Cause(serverlog.Killed) {
			text = "It went down because one of its processes was killed with signal 9, as the OOM killer does. "
		}
	}
	for _, attempt := range slices.Backward(a.Log.Attempts) {
		if attempt.FaultAt != "" {
			text += fmt.Sprintf("Attempt %d ended at %s. ", attempt.Number, attempt.FaultAt)
			break
		}
	}
	if a.Log.SupervisorGaveUp {
		text += "Its supervisor reported a timeout. "
	}
	return strings.TrimSpace(text)
}

func attempts(a *advice.Answer) string {
	if a.Log.Tries < 2 && a.Logged.Again {
		return "The server says that an earlier recovery was cut short, so the outage began before this log does. If a supervisor did that, it will do so again."
	}
	if a.Log.Tries < 2 {
		return ""
	}
	which := "the one that got furthest"
	if a.State == diagnosis.Opened || a.State == diagnosis.Recovering || a.Log.Replay != nil {
		which = "the last"
	}
	return fmt.Sprintf("It has been started %d times since it was last open, and no attempt that was cut short ran for more than %s. The figures below are of %s.",
		a.Log.Tries, seconds(a.Log.CutAfterS), which)
}

func redone(log *diagnosis.Attempt) string {
	amount, pace := report.Bytes(log.WALBytes), ""
	if log.Pace != nil && log.WALBytes > 0 {
		pace = ", at " + rate(log.Pace.Rate)
	}
	switch {
	case log.Route == diagnosis.Clean:
		return "No recovery had begun."
	case log.Route != diagnosis.Restart && log.WALBytes == 0:
		return ""
	case log.WALKnown:
		return fmt.Sprintf("Redo replayed %s of WAL%s.", amount, pace)
	case log.RedoFinished && log.WALBytes > 0:
		return fmt.Sprintf("Redo finished. The log shows %s of its WAL%s, but not all of it.", amount, pace)
	case log.RedoFinished:
		return "Redo finished, but the log does not say how much WAL it replayed."
	case log.WALBytes > 0:
		return fmt.Sprintf("Redo is seen to get through %s of WAL%s. No log says how much is left.", amount, pace)
	case log.In == diagnosis.Redo:
		return "Redo had begun, and the log does not say how far it got."
	case log.In == diagnosis.Untold:
		return "The log does not say which phase it is in. A standby with hot_standby off refuses connections in the same words."
	}
	return "Redo had not begun."
}

func cpuAgainstElapsed(a *advice.Answer) string {
	const busy = 0.8
	log := a.Logged
	if log.RedoCPUS() == nil || log.RedoS == nil || *log.RedoS == 0 {
		return ""
	}
	share := min(1, *log.RedoCPUS() / *log.RedoS)
	rest := "For the rest it waited: for the disk, or under a CPU limit."
	switch limit := min(1, cmp.Or(a.CPULimit, 1)); {
	case share > busy:
		rest = "It was bound by its one core, so a faster disk would do little for it."
	case share/limit > busy && share < 1.1*limit:
		rest = "That is about all that its CPU limit allows, so a faster disk would do little for it."
	case share >= 1.1*limit:
		rest = "That is more than the CPU limit that you gave allows, so that limit did not hold then."
	case log.Route != diagnosis.Restart:
		rest = "For the rest it waited: for restore_command, or for the disk."
	}
	return fmt.Sprintf("Redo was on a CPU for %s of its time (%s user, %s system). %s", report.Percent(share), seconds(*log.RedoUserS), seconds(*log.RedoSystemS), rest)
}

func stalled(log *diagnosis.Attempt) string {
	if log.Pace == nil || log.Pace.StalledS == 0 {
		return ""
	}
	return fmt.Sprintf("For %s redo all but stood still. One record can take that long, such as a drop or a CREATE DATABASE, and so can storage that hangs.", seconds(log.Pace.StalledS))
}

func unloggedAdded(a *advice.Answer) string {
	if a.State != diagnosis.Opened || seconds(a.DowntimeS) == seconds(a.Log.OutageS) {
		return ""
	}
	return fmt.Sprintf("The log does not time every phase. With the model's figures for the others, it was down for about %s (%s).", seconds(a.DowntimeS), report.Span(a.LowS, a.HighS))
}

// explainPhase covers the causes that the changes may have no cure for.
func explainPhase(a *advice.Answer) []string {
	switch diagnosis.Phase(a.Cause) {
	case diagnosis.Sync:
		text := "Before redo, every file in the data directory is synced, so the time follows the number of files and the cost of a sync."
		if !a.Log.Versions.MayHave(advice.SyncfsSince) {
			text += " Fewer tables and partitions shorten it, and PostgreSQL 14 and later can do it in one call."
		}
		return []string{text}
	case diagnosis.UnloggedReset:
		return []string{"After a crash every directory is listed twice, and each unlogged table and index is made anew and synced. No setting shortens that: fewer unlogged relations, or fewer files, do."}
	case diagnosis.Stopping:
		return []string{"The postmaster waits for all of its processes before it starts over. One that dumps core, or is stuck in I/O, holds it up."}
	}
	return nil
}

const startupTitle = "ps -ef | grep '[s]tartup'"

// running is for a recovery that has not ended: what the time left rests on, and how to narrow it.
func running(a *advice.Answer) []sheet.Section {
	log := a.Logged
	if a.State != diagnosis.Recovering && a.State != diagnosis.Looping || a.Broken() || log.Route != diagnosis.Restart {
		return nil
	}
	s := sheet.Section{ID: "left", Title: "How much is left"}
	say := func(format string, args ...any) { s.Paragraphs = append(s.Paragraphs, fmt.Sprintf(format, args...)) }
	if log.In != diagnosis.Redo && a.Left != nil {
		say("Nothing measures the progress of the phase under way, so it is taken to be half done, and at worst a quarter.")
	}
	switch {
	case a.Left == nil:
		say("This shows whether the startup process is computing (R) or waiting for storage (D), and in which call:")
		s.Code = []string{"ps -C postgres -o pid,stat,time,wchan:30,args | grep '[s]tartup'"}
	case log.RedoFinished:
		say("Redo is over. Falling figures here show that the last writes are reaching the disk:")
		s.Code = []string{"grep -E '^(Dirty|Writeback):' /proc/meminfo"}
	case a.Left.WALKnown:
		say("Redo has %s of WAL in all, and is seen to get through %s.", report.Bytes(a.Left.WALBytes), report.Bytes(log.WALBytes))
	default:
		say("The end of the WAL is unknown. The range allows for up to %s in all, and there may be more if checkpoints were falling behind.", report.Bytes(a.Left.WALBytes))
		say("To narrow it, run these, which only read, and paste what they print with the log. The error that pg_waldump ends with gives the end of the WAL.")
		s.Code = []string{
			`pg_controldata "$PGDATA" | grep 'REDO location'`,
			`pg_waldump --quiet --path "$PGDATA/pg_wal" --start ` + startOfDump(log),
			startupTitle,
		}
	}
	s.Lines = []string{"A recovery that is killed starts over from the same point. Deleting from pg_wal, or running pg_resetwal, loses committed data."}
	return []sheet.Section{s}
}

func startOfDump(log *diagnosis.Attempt) string {
	switch {
	case log.Pace != nil:
		return log.Pace.Position.String()
	case log.RedoStart != 0:
		return log.RedoStart.String()
	}
	return "THAT_REDO_LOCATION"
}
