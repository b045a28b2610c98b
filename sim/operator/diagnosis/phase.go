package diagnosis

import (
	"cmp"
	"math"
	"slices"

	log "walsim/sim/operator/serverlog"
)

// Phase is a stretch of a start.
type Phase string

// The phases, in their order.
const (
	// Stopping runs from the crash of one process until the postmaster has ended the others.
	Stopping Phase = "stopping"
	// Sync is SyncDataDirectory, with the rest of the start before it.
	Sync Phase = "sync"
	Redo Phase = "redo"
	// UnloggedReset is both of ResetUnloggedRelations' walks, before redo and after it.
	UnloggedReset Phase = "unlogged-reset"
	Checkpoint    Phase = "checkpoint"
	// Untold is time that the log's lines do not assign to a phase.
	Untold Phase = "unknown"
)

// Spent is the time that a phase took.
type Spent struct {
	Phase   Phase   `json:"phase"`
	Seconds float64 `json:"seconds"`
	// AtLeast says that the log does not show its end.
	AtLeast bool `json:"at_least,omitempty"`
}

// Among finds the phase's time, and reports whether it is there.
func (p Phase) Among(phases []Spent) (spent Spent, timed bool) {
	for _, spent := range phases {
		if spent.Phase == p {
			return spent, true
		}
	}
	return Spent{Phase: p}, false
}

// stage is how far a start got.
type stage int

const (
	inStopping stage = iota
	inSync
	inCleanup // ResetUnloggedRelations(UNLOGGED_RELATION_CLEANUP)
	inRedo
	inInit // ResetUnloggedRelations(UNLOGGED_RELATION_INIT)
	inCheckpoint
	finished
)

var phaseOf = [finished]Phase{Stopping, Sync, UnloggedReset, Redo, UnloggedReset, Checkpoint}

func (s *start) stage(opened bool) stage {
	crash := s.route() == Restart
	switch {
	case opened:
		return finished
	case s.has(log.ClosingCheckpointStarts):
		return inCheckpoint
	case s.has(log.UnloggedInit):
		return inInit
	case s.has(log.RedoDone) || crash && s.has(log.EndOfWAL) && s.has(log.RedoStarts, log.RedoProgress):
		return inCheckpoint
	case s.has(log.RedoStarts, log.RedoProgress) || s.replaying():
		return inRedo
	case s.has(log.CrashRecovery, log.UnloggedCleanup):
		return inCleanup
	case s.has(log.ProcessCrashed) && !s.has(log.ServerRestarts, log.Interrupted, log.Syncing):
		return inStopping
	}
	return inSync
}

var replaySteps = []log.Step{
	log.BackupRecovery, log.StandbyMode, log.ArchiveRecovery, log.RestoredSegment, log.Consistent, log.ReadyToRead, log.Streaming,
	log.RestartpointStarts, log.RestartpointDone, log.RestartpointAt,
}

func (s *start) replaying() bool { return s.has(replaySteps...) }

// stated gives the seconds that the messages themselves give each stage.
func (s *start) stated() (seconds [finished]*float64) {
	walks := map[log.Kind]float64{} // each walk of the directory has a timer of its own
	for e := range s.each(log.Syncing) {
		walks[e.Kind] = *e.Elapsed
		seconds[inSync] = new(walks[""] + walks[log.PreFsync] + walks[log.Syncfs])
	}
	seconds[inCleanup], seconds[inInit] = s.latest(log.UnloggedCleanup).Elapsed, s.latest(log.UnloggedInit).Elapsed
	seconds[inRedo] = cmp.Or(s.latest(log.RedoDone).Elapsed, s.latest(log.RedoProgress).Elapsed)
	if closing := s.latest(log.CheckpointDone).Checkpoint; closing != nil {
		seconds[inCheckpoint] = closing.TotalS
	}
	return seconds
}

// marks gives the time at which each stage began, and last the time at which the start ended.
// A line that gives its elapsed time also tells when its stage began.
func (s *start) marks(reached stage) (marks [finished + 1]log.Stamp) {
	at := func(step log.Step) log.Stamp { return s.latest(step).At }
	since := func(e log.Event) log.Stamp { return e.At.Minus(e.Elapsed) }
	marks[inSync] = cmp.Or(s.first(log.ServerRestarts, log.ServerStarts, log.CleanStart, log.CleanStandbyStart, log.Interrupted).At, since(s.first(log.Syncing)))
	if s.firsts[0].Step == log.ProcessCrashed {
		marks[inStopping] = s.firsts[0].At
	}
	marks[inCleanup] = cmp.Or(at(log.CrashRecovery), since(s.latest(log.UnloggedCleanup)))
	marks[inRedo] = cmp.Or(at(log.RedoStarts), since(s.latest(log.RedoDone)), since(s.latest(log.RedoProgress)))
	if s.replaying() && !s.has(log.CrashRecovery) {
		// Fetching the first files counts as redo.
		marks[inRedo] = earliest(marks[inRedo], s.first(replaySteps...).At)
	}
	if s.has(log.RedoDone) && s.latest(log.RedoDone).LSN == 0 {
		marks[inRedo] = cmp.Or(marks[inRedo], at(log.RedoDone))
	}
	if reached > inRedo {
		marks[inInit] = cmp.Or(at(log.RedoDone), since(s.latest(log.UnloggedInit)))
	}
	if reached > inRedo && s.route() == Restart {
		marks[inInit] = cmp.Or(marks[inInit], at(log.EndOfWAL))
	}
	marks[inCheckpoint] = cmp.Or(at(log.ClosingCheckpointStarts), at(log.CheckpointDone).Minus(s.stated()[inCheckpoint]))
	marks[finished] = cmp.Or(at(log.Ready), at(log.CheckpointDone))

	// The two walks for unlogged relations are brief unless the log shows otherwise.
	marks[inCleanup] = cmp.Or(marks[inCleanup], marks[inRedo])
	if reached >= inRedo && s.has(log.RedoDone, log.RedoProgress, log.EndOfWAL) {
		marks[inRedo] = cmp.Or(marks[inRedo], marks[inCleanup])
	}
	if reached >= inCheckpoint {
		marks[inInit] = cmp.Or(marks[inInit], marks[inCheckpoint])
		marks[inCheckpoint] = cmp.Or(marks[inCheckpoint], at(log.UnloggedInit), marks[inInit])
	}
	return marks
}

func earliest(stamps ...log.Stamp) (first log.Stamp) {
	for _, stamp := range stamps {
		if before, _ := stamp.Sub(first); !first.Known() || before < 0 {
			first = stamp
		}
	}
	return first
}

// lastSeenClosed is the last time at which the start is known to have been under way.
func (s *start) lastSeenClosed() (last log.Stamp) {
	for e := range s.each() {
		if e.At.Known() {
			last = e.At
		}
		if e.Step == log.Ready || e.Step == log.StartupFailed || e.Step == log.Stopped {
			break
		}
	}
	return last
}

// time fills in an attempt's phases.
func (s *start) time(a *Attempt) {
	marks, stated := s.marks(a.stage), s.stated()
	a.began, a.ended = earliest(append(marks[:], s.firsts[0].At)...), s.lastSeenClosed()
	if s.timeStandby(a) {
		return
	}
	if a.stage < finished {
		marks[a.stage+1], a.In = a.ended, phaseOf[a.stage]
	}
	if a.stage == inSync && !s.has(log.Interrupted, log.Syncing) {
		a.In, marks[inSync] = Untold, log.Stamp{} // only refusals, or a start that has said nothing yet
	}
	exact := [finished]bool{inRedo: s.latest(log.RedoDone).Elapsed != nil && !s.replaying(), inCheckpoint: stated[inCheckpoint] != nil}
	var seconds [finished]*float64
	for at := range min(a.stage+1, finished) {
		seconds[at] = stated[at]
		between := marks[at].Until(marks[at+1])
		if between != nil && !exact[at] {
			seconds[at] = new(max(*between, *cmp.Or(stated[at], between)))
		}
	}
	span := a.began.Until(a.ended)
	a.ProvenS = reconcile(&seconds, stated, span)
	sawTop := s.has(log.ProcessCrashed, log.ServerRestarts, log.ServerStarts, log.CleanStart, log.CleanStandbyStart, log.Interrupted)
	if sawTop && span != nil && (!a.Opened || marks[finished].Known()) {
		a.TotalS = new(a.ProvenS)
	}
	a.listPhases(seconds, marks, exact)
	if progress := s.latest(log.RedoProgress); !a.RedoFinished && a.RedoStart != 0 {
		a.ReachedS = progress.Elapsed
	}
}

// reconcile gives the least that the whole took. Times in whole seconds can make
// the phases add up to more than the whole, and then those that were not stated give way.
func reconcile(seconds *[finished]*float64, stated [finished]*float64, span *float64) float64 {
	sum := func(figures [finished]*float64) (total float64) {
		for _, figure := range figures {
			total += *cmp.Or(figure, new(0.0))
		}
		return total
	}
	if span == nil {
		return rounded(sum(*seconds))
	}
	whole := max(*span, sum(stated))
	for at, figure := range seconds {
		if excess := sum(*seconds) - whole; figure != nil && excess > 0 {
			seconds[at] = new(max(*figure-excess, *cmp.Or(stated[at], new(0.0))))
		}
	}
	return rounded(whole)
}

func rounded(seconds float64) float64 { return math.Round(seconds*1000) / 1000 }

func (a *Attempt) listPhases(seconds [finished]*float64, marks [finished + 1]log.Stamp, exact [finished]bool) {
	const negligibleS = 0.5
	untold := a.ProvenS
	for at, figure := range seconds {
		if figure == nil {
			continue
		}
		spent := Spent{phaseOf[at], rounded(*figure), stage(at) == a.stage || !exact[at] && !marks[at+1].Known()}
		untold -= spent.Seconds
		if spent.Phase == UnloggedReset && spent.Seconds < negligibleS && stage(at) != a.stage {
			untold += spent.Seconds
			continue
		}
		a.addPhase(spent)
		switch {
		case spent.AtLeast:
		case stage(at) == inRedo:
			a.RedoS = &spent.Seconds
		case stage(at) == inCheckpoint:
			a.CheckpointS = &spent.Seconds
		}
	}
	if seconds[inSync] != nil && seconds[inCleanup] != nil && a.stage >= inRedo {
		a.BeforeRedoS = new(rounded(*seconds[inSync] + *seconds[inCleanup]))
	}
	if rounded(untold) > 0 {
		a.addPhase(Spent{Phase: Untold, Seconds: rounded(untold)})
	}
}

func (a *Attempt) addPhase(spent Spent) {
	at := slices.IndexFunc(a.Phases, func(other Spent) bool { return other.Phase == spent.Phase })
	if at < 0 {
		a.Phases = append(a.Phases, spent)
		return
	}
	a.Phases[at] = Spent{spent.Phase, rounded(a.Phases[at].Seconds + spent.Seconds), spent.AtLeast}
}

// timeStandby times only what clients waited for: a promotion, or the start up to serving reads.
// It reports whether the attempt was such a standby's.
func (s *start) timeStandby(a *Attempt) bool {
	if a.Route != StandbyRoute || !a.Opened && !a.readable {
		return false
	}
	from, to := s.first(log.ServerStarts, log.CleanStandbyStart, log.Interrupted, log.StandbyMode), s.first(log.ReadyToRead)
	if a.Opened {
		from, to = s.first(log.PromoteRequest, log.RedoDone), s.latest(log.Ready)
	}
	a.began, a.ended = from.At, to.At
	a.TotalS = from.At.Until(to.At)
	if a.TotalS == nil {
		return true
	}
	a.ProvenS = *a.TotalS
	before, after, between := Sync, Redo, s.first(replaySteps...)
	if a.Opened {
		before, after, between = Redo, Untold, s.latest(log.RedoDone)
	}
	if a.Opened && s.has(log.ClosingCheckpointStarts) {
		after = Checkpoint
	}
	first := min(a.ProvenS, *cmp.Or(from.At.Until(between.At), new(0.0)))
	a.Phases = []Spent{{Phase: before, Seconds: first}, {Phase: after, Seconds: rounded(a.ProvenS - first)}}
	a.RedoUserS, a.RedoSystemS = nil, nil // they cover all the time that it was a standby
	return true
}
