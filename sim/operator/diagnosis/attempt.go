package diagnosis

import (
	"cmp"

	"walsim/engine/format/pg"
	log "walsim/sim/operator/serverlog"
)

// Attempt is one start of the server. A nil time is one that the log does not give.
type Attempt struct {
	// Number counts from 1 within the incident.
	Number    int    `json:"number"`
	Route     Route  `json:"route"`
	RedoStart pg.LSN `json:"redo_start"`
	// WALBytes is how far redo is seen to get. It is all of the WAL only if WALKnown.
	WALBytes     int64 `json:"wal_bytes"`
	WALKnown     bool  `json:"wal_known"`
	RedoFinished bool  `json:"redo_finished"`
	Opened       bool  `json:"opened"`
	// SameKernel says that only the server's processes were restarted, so the page cache survived.
	SameKernel bool `json:"same_kernel,omitempty"`
	// Again says that the server itself reports an earlier recovery that was cut short.
	Again bool `json:"again,omitempty"`
	// Crash is why the server had gone down, if the log says.
	Crash Cause `json:"crash,omitempty"`
	// Fault is why the start ended unopened, and FaultAt is the line that says so.
	Fault   Cause  `json:"fault,omitempty"`
	FaultAt string `json:"fault_at,omitempty"`

	// Phases are those that the log times, in their order. They add up to ProvenS.
	Phases []Spent `json:"phases,omitempty"`
	// In is the phase in which the log leaves an attempt that did not open.
	In Phase `json:"in,omitempty"`
	// ProvenS is the least that the attempt took.
	ProvenS float64 `json:"proven_s"`
	// TotalS runs from its first message to accepting connections or, if it never Opened, to its last.
	TotalS *float64 `json:"total_s,omitempty"`

	BeforeRedoS *float64 `json:"before_redo_s,omitempty"`
	RedoS       *float64 `json:"redo_s,omitempty"`
	RedoUserS   *float64 `json:"redo_cpu_user_s,omitempty"`
	RedoSystemS *float64 `json:"redo_cpu_system_s,omitempty"`
	// ReachedS is how long an unfinished redo took over WALBytes.
	ReachedS    *float64 `json:"reached_s,omitempty"`
	CheckpointS *float64 `json:"checkpoint_s,omitempty"`
	Pace        *Pace    `json:"pace,omitempty"`

	CheckpointBuffers int64 `json:"checkpoint_buffers,omitempty"`
	// SegmentsCleared were removed or recycled by the end-of-recovery checkpoint.
	SegmentsCleared int64 `json:"segments_cleared,omitempty"`

	stage        stage
	began, ended log.Stamp
	// readable says that a standby or a restore got as far as serving reads, or keeping its progress.
	readable bool
	// foundClean says that whatever ran before it had shut down cleanly.
	foundClean bool
	// impossible says why no server can have logged it.
	impossible string
}

// attempt sums a start up. Where the log was cut above "redo starts", earlier is that position.
func (s *start) attempt(earlier pg.LSN, given Given) Attempt {
	done := s.latest(log.RedoDone)
	a := Attempt{
		Route: s.route(), RedoStart: cmp.Or(s.latest(log.RedoStarts).LSN, earlier),
		SameKernel: s.has(log.ServerRestarts, log.ProcessCrashed) && !s.has(log.ServerStarts),
		Crash:      Cause(cmp.Or(s.crash, s.latest(log.ProcessCrashed).Fault, s.first(log.ProcessCrashed).Fault)),
		Again:      s.latest(log.Interrupted).Kind == log.InCrashRecovery, foundClean: s.has(log.CleanStart),
		RedoUserS: done.User, RedoSystemS: done.System,
		readable: s.has(log.ReadyToRead, log.Streaming, log.RestartpointDone, log.RestartpointAt),
	}
	fault, at := s.fault()
	if (fault == "" || fault == Stopped) && !s.has(log.ServerRestarts, log.Interrupted) && s.crash == log.DiskFull && s.has(log.ProcessCrashed) {
		fault, at = Cause(s.crash), *s.firsts[0]
	}
	// Nothing but a write of pg_control lies between the closing checkpoint and the opening.
	a.Opened = s.serving || s.has(log.CheckpointDone) && (fault == "" || fault == Stopped)
	if !a.Opened && fault != "" {
		a.Fault, a.FaultAt = fault, placeOf(at)
	}
	if closing := s.latest(log.CheckpointDone).Checkpoint; closing != nil {
		a.CheckpointBuffers, a.SegmentsCleared = closing.Buffers, closing.SegmentsCleared
	}
	a.stage = s.stage(a.Opened)
	a.RedoFinished = a.stage > inRedo
	s.measureWAL(&a, given)
	s.time(&a)
	a.Pace = s.pace(&a)
	a.impossible = s.impossible(&a)
	return a
}

func (s *start) measureWAL(a *Attempt, given Given) {
	done, closing := s.latest(log.RedoDone), s.latest(log.CheckpointDone).Checkpoint
	from := cmp.Or(a.RedoStart, s.first(log.RedoProgress).LSN)
	reached := max(from, s.latest(log.RedoProgress).LSN)
	if restored := s.latest(log.RestoredSegment); restored.Step != 0 && s.has(log.RedoStarts) {
		reached = max(reached, given.startOf(restored.Segment))
	}
	end := done.LSN
	if a.Route == Restart && (end == 0 || s.cutInRedoDone()) {
		end = s.latest(log.EndOfWAL).LSN
	}
	switch {
	case a.RedoStart != 0 && end >= reached:
		a.WALBytes, a.WALKnown = bytesBetween(from, end), true
	case closing != nil && closing.Distance > 0 && a.Route == Restart:
		a.WALBytes, a.WALKnown = closing.Distance, true
	case s.has(log.RedoDone) && done.LSN == 0: // redo is not required
		a.WALKnown = true
	case from != 0:
		a.WALBytes = bytesBetween(from, max(reached, end))
	}
}

// cutInRedoDone recognises a paste that ends in the middle of redo's last position.
func (s *start) cutInRedoDone() bool {
	const longRecord = 1 << 20
	done := s.latest(log.RedoDone)
	return s.last.Step == log.RedoDone && done.Elapsed == nil && done.LSN+longRecord < s.latest(log.EndOfWAL).LSN
}

// settled reports whether the attempt ended its incident: what came after it did not start over.
func (a *Attempt) settled() bool { return a.Opened || a.readable || a.Route == Clean && a.Fault == "" }

// learnFromNext uses that the redo point moves only when a checkpoint or a restartpoint completes.
func (a *Attempt) learnFromNext(next Attempt) {
	moved := a.RedoStart != 0 && next.RedoStart > a.RedoStart
	switch {
	case a.Route == Restart && (moved || next.foundClean || next.Route == Clean && next.Opened):
		a.Opened, a.Fault, a.FaultAt, a.In, a.TotalS = true, "", "", "", nil
	case moved:
		a.readable = true
	}
}

// cutAfter is the longest that the attempt can have run, given the one that followed it.
func (a *Attempt) cutAfter(next Attempt) float64 {
	if a.Fault != "" && a.TotalS != nil {
		return a.ProvenS
	}
	if between := a.began.Until(next.began); between != nil {
		return max(a.ProvenS, *between)
	}
	return a.ProvenS + progressIntervalS
}

func (a *Attempt) asFarAs(other *Attempt) bool {
	if a.RedoFinished != other.RedoFinished {
		return a.RedoFinished
	}
	return cmp.Or(cmp.Compare(a.WALBytes, other.WALBytes), cmp.Compare(a.ProvenS, other.ProvenS)) >= 0
}

// Took gives a phase's seconds, and whether the log times it.
func (a *Attempt) Took(phase Phase) (spent Spent, timed bool) { return phase.Among(a.Phases) }

// RedoCPUS is redo's time on a core, or nil if the log does not give it.
func (a *Attempt) RedoCPUS() *float64 {
	if a.RedoUserS == nil || a.RedoSystemS == nil {
		return nil
	}
	return new(*a.RedoUserS + *a.RedoSystemS)
}

// Largest is the phase that took longest. Its Phase is empty if none is timed.
func (a *Attempt) Largest() (largest Spent) {
	for _, spent := range a.Phases {
		if spent.Seconds > largest.Seconds {
			largest = spent
		}
	}
	return largest
}

func (a *Attempt) cause(cpuLimit float64) Cause {
	largest, cpu := a.Largest(), a.RedoCPUS()
	if cpuLimit == 0 || cpuLimit > 1 {
		cpuLimit = 1 // redo is one process
	}
	switch phase := cmp.Or(largest.Phase, a.In, Untold); {
	case phase != Redo:
		return Cause(phase)
	case cpu != nil && *cpu/cpuLimit >= largest.Seconds/2:
		return RedoCPU
	case a.Pace != nil && a.Pace.StalledS > largest.Seconds/2:
		return Stalled
	case cpu != nil && a.Route == Restart:
		return RedoDisk
	}
	return Cause(Redo)
}
