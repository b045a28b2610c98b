package diagnosis

import (
	"cmp"

	log "walsim/sim/operator/serverlog"
)

// Replay is how a standby or a restore is getting on. Zero is unknown.
type Replay struct {
	// Rate is in bytes of WAL a second.
	Rate float64 `json:"rate,omitempty"`
	// Segments were restored from the archive, one every SegmentS, with its redo.
	Segments int     `json:"segments,omitempty"`
	SegmentS float64 `json:"segment_s,omitempty"`

	Restartpoints        int     `json:"restartpoints,omitempty"`
	LongestRestartpointS float64 `json:"longest_restartpoint_s,omitempty"`

	// Readable says that it accepts read-only connections, and Streaming that
	// it had used up the archive and was receiving from its primary.
	Readable  bool `json:"readable,omitempty"`
	Streaming bool `json:"streaming,omitempty"`
	// BehindS is how far the last commit replayed lay before the line's own time, or before a restore's target.
	BehindS *float64 `json:"behind_s,omitempty"`
	// ToTarget says that BehindS counts to a recovery target, which does not move.
	ToTarget bool `json:"to_target,omitempty"`
	// Speed is the seconds of the primary's work that are replayed in one second.
	Speed *float64 `json:"speed,omitempty"`
	// Obstacle is what the log last showed it waiting for.
	Obstacle log.Fault `json:"obstacle,omitempty"`
	// Restore says that the WAL has an end. A log of restored files alone may be a standby's too.
	Restore bool `json:"restore,omitempty"`
}

func replayOf(s *start, a *Attempt, given Given) *Replay {
	r := &Replay{Readable: s.has(log.ReadyToRead), Restore: a.Route == Restore && s.has(log.ArchiveRecovery, log.BackupRecovery)}
	var restored, restartpoint log.Event
	var files, points, distances progress
	var previous log.Stamp
	for e := range s.each() {
		switch e.Step {
		case log.RedoStarts:
			r.Segments, files = min(r.Segments, 1), progress{} // the others were fetched for the checkpoint's record
		case log.RestoredSegment:
			files.add(restored.At, e.At, bytesBetween(given.startOf(restored.Segment), given.startOf(e.Segment)))
			restored = e
			r.Segments++
			r.Streaming, r.Obstacle = false, ""
		case log.Streaming:
			r.Streaming, r.Obstacle = true, ""
		case log.RestartpointAt:
			points.add(restartpoint.At, e.At, bytesBetween(restartpoint.LSN, e.LSN))
			restartpoint = e
		case log.RestartpointDone:
			r.Restartpoints++
			r.LongestRestartpointS = max(r.LongestRestartpointS, *cmp.Or(e.Checkpoint.TotalS, new(0.0)))
			began := e.At.Minus(e.Checkpoint.TotalS)
			distances.add(previous, began, e.Checkpoint.Distance)
			previous = began
		case log.Trouble:
			if !a.Opened && e.Fault != log.Permissions && e.Fault != log.OutOfMemory {
				r.Streaming, r.Obstacle = false, e.Fault
			}
		}
	}
	if files.rate() > 0 {
		r.SegmentS = float64(given.startOf(1)) / files.rate()
	}
	r.Rate = cmp.Or(files.rate(), cmp.Or(a.Pace, &Pace{}).Rate, distances.rate(), points.rate())
	if s.has(log.LastTransaction) {
		r.measureLag(s.first(log.LastTransaction), s.latest(log.LastTransaction), s.latest(log.ArchiveRecovery).Mentioned)
	}
	return r
}

// progress adds up the stretches in which replay moved forward.
type progress struct{ bytes, seconds float64 }

func (p *progress) add(from, to log.Stamp, bytes int64) {
	if seconds := from.Until(to); seconds != nil && bytes > 0 {
		p.bytes += float64(bytes)
		p.seconds += *seconds
	}
}

func (p *progress) rate() float64 {
	if p.seconds == 0 {
		return 0
	}
	return p.bytes / p.seconds
}

// measureLag takes the first and the last line that give the time of a commit.
func (r *Replay) measureLag(first, last log.Event, target log.Stamp) {
	r.ToTarget = target.Known()
	behind, known := cmp.Or(target, last.At).Sub(last.Mentioned)
	if known {
		r.BehindS = new(max(0, behind))
	}
	replayed, waited := first.Mentioned.Until(last.Mentioned), first.At.Until(last.At)
	if replayed != nil && waited != nil && *waited >= 1 {
		r.Speed = new(*replayed / *waited)
	}
}

// Outlook says whether replay will reach its end.
type Outlook string

// The outlooks. It is empty if nothing tells.
const (
	KeepingUp     Outlook = "keeping-up"
	Gaining       Outlook = "gaining"
	FallingBehind Outlook = "falling-behind"
	HeldUp        Outlook = "held-up"
)

// Outlook takes the primary's bytes of WAL a second, or 0. inS is the time to the end, if that is known.
func (r *Replay) Outlook(primaryRate float64) (outlook Outlook, inS float64) {
	const closeS = 60
	speed := r.Speed
	if speed == nil && primaryRate > 0 && r.Rate > 0 && !r.Streaming {
		speed = new(r.Rate / primaryRate)
	}
	behindS := *cmp.Or(r.BehindS, new(0.0))
	switch {
	case r.Obstacle != "":
		return HeldUp, 0
	case r.BehindS != nil && behindS < closeS && !r.ToTarget:
		return KeepingUp, 0
	case speed == nil || *speed == 0:
		return "", 0
	case r.ToTarget:
		return Gaining, behindS / *speed
	case r.Restore:
		return "", 0 // an archive has an end, however slowly it is replayed
	case *speed > 1:
		return Gaining, behindS / (*speed - 1)
	}
	return FallingBehind, 0
}
