package diagnosis

import (
	"math"

	log "walsim/sim/operator/serverlog"
)

// splitter deals events out to starts, and to the checkpoints of normal running. It holds only the latest start.
type splitter struct {
	all      *log.Events
	latest   *start
	incident incident
	ordinary checkpointMeter
	// heardOf says that there has been a start or a checkpoint.
	heardOf bool
	// opening is when the server was last seen to be open, and trouble is the last fault since.
	opening log.Stamp
	trouble log.Fault
	// stopped says that it has been shut down since.
	stopped bool
}

// current is the start under way, or nil while the server is open or has not been heard of.
func (p *splitter) current() *start {
	if p.latest == nil || p.latest.serving {
		return nil
	}
	return p.latest
}

func (p *splitter) take(ref log.Ref, e log.Event) {
	current := p.current()
	switch {
	case isOrdinaryCheckpoint(e, current):
		p.ordinary.take(e)
		p.opening, p.trouble, p.heardOf = e.At, "", true
		if current != nil {
			current.serving = true
		}
		return
	case current == nil && !p.beginsWhileOpen(e):
		if e.Step == log.Trouble {
			p.trouble = e.Fault
		}
		p.stopped = p.stopped || e.Step == log.Stopped
		return
	case current == nil || belongsToNext(e, current):
		if current != nil && current.onlyTrouble() {
			p.latest, p.trouble = nil, current.latest(log.Trouble).Fault
		}
		p.endStart()
		p.latest = &start{all: p.all, crash: p.trouble}
		p.trouble, p.stopped, p.heardOf = "", false, true
		p.ordinary.endRun()
	}
	p.latest.add(ref, e)
	if e.Step == log.Ready {
		p.opening = e.At
	}
}

func (p *splitter) endStart() {
	if p.latest != nil {
		p.incident.take(p.latest)
	}
}

// beginsWhileOpen reports whether a message shows that a server is starting, when none was known to be.
func (p *splitter) beginsWhileOpen(e log.Event) bool {
	unheardOf := !p.heardOf
	switch e.Step {
	case log.Refused:
		// A client that came just before the opening may be logged just after it.
		const stragglerS = 5
		since, known := e.At.Sub(p.opening)
		return unheardOf || known && since > stragglerS
	case log.Ready:
		return unheardOf
	case log.Trouble:
		return e.Kind == log.Panic || e.Kind != log.Complaint && e.Fault != log.OutOfMemory && (unheardOf || p.stopped)
	case log.Stopped, log.EndOfWAL, log.LastTransaction:
		return false
	}
	return true
}

// belongsToNext reports whether a message cannot be part of the start under way.
func belongsToNext(e log.Event, s *start) bool {
	over := s.has(log.Stopped, log.StartupFailed)
	announced := s.has(log.CleanStart, log.CleanStandbyStart, log.Interrupted, log.Syncing) || s.pastSync()
	switch e.Step {
	case log.ServerStarts:
		return true
	case log.ProcessCrashed:
		return s.onlyTrouble()
	case log.ServerRestarts:
		return announced || over || s.onlyTrouble() || s.has(log.ServerRestarts, log.ServerStarts)
	case log.CleanStart, log.CleanStandbyStart, log.Interrupted:
		return announced || over || s.has(log.RestoredSegment, log.RestartpointDone)
	case log.Syncing:
		return s.pastSync() || startedOver(e, s.latest(log.Syncing))
	case log.CrashRecovery, log.RedoStarts:
		return s.has(e.Step, log.RedoStarts, log.RedoProgress, log.RedoDone, log.ClosingCheckpointStarts)
	case log.RedoProgress:
		return s.has(log.RedoDone) || startedOver(e, s.latest(log.RedoProgress))
	case log.RedoDone, log.ClosingCheckpointStarts:
		return s.has(e.Step)
	}
	return false
}

// onlyTrouble recognises a fault that was not a start's after all, if a crash follows it.
func (s *start) onlyTrouble() bool {
	return len(s.firsts) == 1 && s.has(log.Trouble)
}

// startedOver recognises a progress line whose timer has gone back.
func startedOver(e, before log.Event) bool {
	return e.Elapsed != nil && before.Elapsed != nil && e.Kind == before.Kind && *e.Elapsed < *before.Elapsed
}

func isOrdinaryCheckpoint(e log.Event, s *start) bool {
	switch e.Step {
	case log.CheckpointStarts, log.CheckpointsTooFrequent:
		// A promotion asks for its checkpoint just before it opens.
		return s == nil || e.Kind != log.Forced || !s.has(log.RedoDone, log.PromoteRequest) || s.route() == Restart
	case log.CheckpointDone:
		return s == nil || !s.isClosedBy(e)
	}
	return false
}

// isClosedBy reports whether a completed checkpoint is the one that ends this recovery.
func (s *start) isClosedBy(e log.Event) bool {
	const slackS = 3
	if s.has(log.CheckpointDone) || !s.pastSync() && !s.has(log.UnloggedInit) {
		return false
	}
	began := e.At.Minus(e.Checkpoint.TotalS)
	if s.has(log.ClosingCheckpointStarts) {
		late, _ := began.Sub(s.latest(log.ClosingCheckpointStarts).At)
		return late < slackS
	}
	// Its distance is the WAL that was replayed.
	replayed := bytesBetween(s.latest(log.RedoStarts).LSN, s.latest(log.RedoDone).LSN)
	if s.has(log.RedoStarts) && replayed > 0 && math.Abs(float64(e.Checkpoint.Distance-replayed)) < float64(replayed)/100 {
		return true
	}
	// The first to complete is the closing one, unless it began long after redo was over.
	if !s.has(log.RedoDone, log.UnloggedInit) {
		return true
	}
	late, _ := began.Sub(s.lastOwn)
	return late < slackS+progressIntervalS
}
