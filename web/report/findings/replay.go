package findings

import (
	"fmt"

	"walsim/sim/operator/advice"
	"walsim/sim/operator/diagnosis"
	"walsim/web/report"
	"walsim/web/report/sheet"
)

func rate(bytesPerS float64) string { return report.Bytes(int64(bytesPerS)) + " a second" }

// replaying is the first sentence for a standby or a restore under way.
func replaying(a *advice.Answer) string {
	r, who := a.Log.Replay, "This is a standby"
	if r.Restore {
		who = "This is a restore from an archive or a backup"
	} else if a.State == diagnosis.Restoring {
		who = "This is a restore, or a standby that reads the archive"
	}
	switch {
	case r.Obstacle != "":
		return who + ", and it is held up: " + faultOf(a.Cause).what
	case a.Cause == diagnosis.Stalled:
		return who + ", and its replay has all but stopped"
	case r.Rate > 0:
		return who + ", replaying " + rate(r.Rate)
	}
	return who + ", and the log does not show its rate"
}

// catchingUp is the second sentence for a standby or a restore: how long it needs.
func catchingUp(a *advice.Answer) string {
	r := a.Log.Replay
	switch outlook, inS := r.Outlook(a.WALRate); {
	case a.State == diagnosis.Opened && r.Rate > 0:
		return "It replayed " + rate(r.Rate) + "."
	case a.State == diagnosis.Opened:
		return "The log does not show how quickly it replayed."
	case outlook == diagnosis.HeldUp:
		return "It gets no further until that changes."
	case outlook == diagnosis.KeepingUp:
		return "It is keeping up with its primary."
	case outlook == diagnosis.FallingBehind:
		return "It replays more slowly than the primary writes, so it will not catch up."
	case outlook == diagnosis.Gaining && inS > 0 && r.ToTarget:
		return fmt.Sprintf("At this pace it reaches its target in about %s.", seconds(inS))
	case outlook == diagnosis.Gaining && inS > 0:
		return fmt.Sprintf("At this pace it catches up in about %s.", seconds(inS))
	case outlook == diagnosis.Gaining:
		return "It replays more quickly than the primary writes, so it will catch up."
	case a.Log.TotalWAL > 0 && r.Rate > 0:
		return fmt.Sprintf("At this pace it needs about %s more.", seconds(float64(a.Log.TotalWAL-a.Logged.WALBytes)/r.Rate))
	case r.Rate > 0 && a.State == diagnosis.Restoring:
		return fmt.Sprintf("Each further GB of WAL takes %s.", seconds((1<<30)/r.Rate))
	case r.Streaming:
		return "It has reached its primary's stream; the log does not show its lag."
	case r.Rate == 0:
		return "To tell how long it needs, give more of the log, or run the command below twice."
	}
	return "To tell whether it will catch up, give the primary's rate of WAL."
}

// helpReplay is the third sentence for a standby or a restore: what to do.
func helpReplay(a *advice.Answer) string {
	r := a.Log.Replay
	outlook, _ := r.Outlook(a.WALRate)
	switch {
	case a.Fetching != nil && a.Fetching.AheadS > 0:
		return "Redo waits for each call of restore_command, so time one by hand, and if it is slow have your tool fetch ahead."
	case outlook == diagnosis.FallingBehind:
		return "See whether its startup process is busy or waits for the disk, and give it what it lacks."
	case a.State == diagnosis.Opened:
		return "Nothing is left to do."
	}
	return "Leave it running, and do not delete WAL."
}

func replayed(a *advice.Answer) []sheet.Section {
	r := a.Log.Replay
	if r == nil {
		return nil
	}
	s := sheet.Section{ID: "replay", Title: "How replay is getting on"}
	say := func(format string, args ...any) { s.Paragraphs = append(s.Paragraphs, fmt.Sprintf(format, args...)) }
	if r.SegmentS > 0 {
		say("It restored %s from the archive, one every %s. That covers both the fetch and its redo.", report.Counted(int64(r.Segments), "segment"), seconds(r.SegmentS))
	}
	switch f := a.Fetching; {
	case f == nil:
	case f.AheadS > 0:
		say("On %s the model needs %s for a segment's redo, which leaves %s for restore_command, unless your disk is slower. Fetching %d ahead, as wal-g and pgBackRest can, would bring a segment to %s.",
			a.Expected.Disk, seconds(f.RedoS), seconds(f.FetchS), advice.FetchedAhead, seconds(f.AheadS))
	default:
		say("On %s, redo alone accounts for most of that in the model, so a quicker restore_command would gain little.", a.Expected.Disk)
	}
	if r.Rate > 0 && a.WALRate > 0 {
		say("It replays %s, and the primary writes %s.", rate(r.Rate), rate(a.WALRate))
	}
	if r.Restartpoints > 0 {
		say("It completed %s, the longest in %s. After a crash it would go back only to the last of them.", report.Counted(int64(r.Restartpoints), "restartpoint"), seconds(r.LongestRestartpointS))
	}
	switch {
	case r.BehindS == nil || a.State == diagnosis.Opened:
	case r.ToTarget:
		say("The last commit that it replayed is %s short of its target.", seconds(*r.BehindS))
	default:
		say("The last commit that it replayed was %s old. That is its lag, unless the primary was idle.", seconds(*r.BehindS))
	}
	if r.Speed != nil {
		say("Each second it replays %s of the primary's work.", seconds(*r.Speed))
	}
	if a.State == diagnosis.Opened || a.State == diagnosis.Failed {
		if len(s.Paragraphs) == 0 {
			return nil
		}
		return []sheet.Section{s}
	}
	if r.Readable || r.Restartpoints > 0 {
		say("This gives its lag. Two runs a minute apart show whether it gains:")
		s.Code = []string{"select pg_last_wal_receive_lsn() - pg_last_wal_replay_lsn() as bytes,", "       now() - pg_last_xact_replay_timestamp() as time;"}
	} else {
		say("It accepts no connections until it is consistent. This shows the segment that it has reached:")
		s.Code = []string{startupTitle}
	}
	return []sheet.Section{s}
}
