package server

import (
	"cmp"
	"fmt"

	"walsim/engine/format/control"
	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/recovery"
	"walsim/engine/recovery/archive"
	"walsim/engine/recovery/standby"
	"walsim/engine/recovery/strategy"
	"walsim/engine/server/replication"
	"walsim/engine/storage/walfile"
)

// Upstream is where a restore or a standby gets its WAL.
type Upstream struct {
	// Restore is restore_command, or nil.
	Restore archive.RestoreCommand
	// Dial is primary_conninfo, as in replication.Receiver. A standby that has none ends with the WAL that it has.
	Dial func() replication.Conn
	// ReportsReplay tells the primary of each commit as it is replayed, which remote_apply needs.
	ReportsReplay bool
	Target        archive.Target
}

// archiveRecovery is a server during a restore, or as a standby. This file has its start and
// its end; replay.go has its part in the redo loop, and restartpoint.go its checkpoints.
type archiveRecovery struct {
	*Server
	mode     strategy.Mode
	signal   string // the file that asked for it
	source   *archive.Source
	receiver *replication.Receiver // nil unless it streams
	recovery *recovery.Recovery
	stopper  archive.Stopper
	invalid  archive.InvalidPages
	queries  *standby.Queries
	// serving is true while records are applied in order, so that queries and restartpoints may start.
	serving  bool
	hasLabel bool

	minRecoveryPoint minRecoveryPoint
	restartpoints    restartpoints
}

// findSignal is readRecoverySignalFile. It returns nil if no file asks for archive recovery.
func (s *Server) findSignal() *archiveRecovery {
	a := &archiveRecovery{Server: s, mode: strategy.StandbyMode, signal: pg.StandbySignalPath, invalid: archive.InvalidPages{}}
	if !host.Exists(s.host, a.signal) {
		a.mode, a.signal = strategy.ArchiveRecovery, pg.RecoverySignalPath
	}
	switch {
	case !host.Exists(s.host, a.signal):
		return nil
	case s.control.State == control.InCrashRecovery: // archive recovery had ended, and a crash came before the file was removed
		a.removeSignal()
		return nil
	}
	return a
}

// prepare is InitWalRecovery: it finds the checkpoint to start from, and the timeline to follow.
func (a *archiveRecovery) prepare() {
	upstream, file := a.config.Upstream, a.control
	a.stopper.Target = upstream.Target
	a.source = &archive.Source{Host: a.host, Format: a.format, Restore: upstream.Restore, RetryInterval: a.settings.WALRetrieveRetryInterval}
	timeline := file.Copy.Timeline
	a.hasLabel = host.Exists(a.host, pg.BackupLabelPath)
	if a.hasLabel {
		timeline = a.readLabel(&file)
	}
	a.source.Follow(upstream.Target.Timeline, file.CheckPoint, timeline)
	a.source.Require(file.MinRecoveryPoint, file.MinRecoveryTimeline)
	a.adoptControl(file, a.source.Format)
	a.segments.NoRecycling = upstream.Dial == nil
	if a.mode == strategy.StandbyMode && upstream.Dial != nil {
		a.receiver = &replication.Receiver{
			Host: a.host, Spawn: a.spawnBackground, Segments: a.segments, Dial: upstream.Dial,
			Replayed: func() pg.LSN { return a.Recovery.Position }, Arrived: &a.source.Arrived, Log: a.note,
		}
		a.source.Stream = a.receiver
	}
}

// readLabel points file at the backup's own checkpoint, and returns that checkpoint's timeline.
func (a *archiveRecovery) readLabel(file *control.File) (timeline uint32) {
	text, err := host.ReadText(a.host, pg.BackupLabelPath)
	pg.Check(err)
	label, err := control.ParseLabel(text)
	pg.Check(err)
	a.note(fmt.Sprintf("starting backup recovery with redo LSN %s, checkpoint LSN %s, on timeline ID %d", label.Start, label.Checkpoint, label.Timeline))
	file.CheckPoint, file.BackupStart, file.BackupEndRequired = label.Checkpoint, label.Start, true
	if label.FromStandby {
		file.BackupEnd = file.MinRecoveryPoint
	}
	return label.Timeline
}

// begin moves what backup_label said into pg_control, and hooks archive recovery into the redo loop.
func (a *archiveRecovery) begin(r *recovery.Recovery) {
	checkpoint := a.control.Copy
	if a.control.MinRecoveryPoint < checkpoint.Redo {
		a.control.MinRecoveryPoint, a.control.MinRecoveryTimeline = checkpoint.Redo, checkpoint.Timeline
	}
	a.writeControl(control.InArchiveRecovery)
	if a.hasLabel {
		host.RenameDurably(a.host, pg.BackupLabelPath, pg.BackupLabelPath+".old")
	}
	r.Archive, r.Strategy = a, a.config.Strategy.In(a.mode)
	switch {
	case a.mode == strategy.StandbyMode:
		a.note("entering standby mode")
	case a.stopper.Target.IsSet():
		a.note("starting point-in-time recovery to " + a.stopper.Target.String())
	default:
		a.note("starting archive recovery")
	}
	if a.stopper.Target.IsSet() {
		r.StopsBefore = a.stopper.StopsBefore
	}
	a.recovery, a.serving = r, true
	a.queries = standby.New(a.host, &a.xacts, cmp.Or(checkpoint.OldestActiveXID, checkpoint.NextXID))
	a.minRecoveryPoint = minRecoveryPoint{archive: a, durable: a.control.MinRecoveryPoint}
	a.restartpoints.redo = checkpoint.Redo
	a.store.Pool.WAL = &a.minRecoveryPoint
	a.restartCheckpointTimer()
	if a.receiver == nil && a.mode == strategy.StandbyMode {
		a.source.Promote()
	}
	if r.Strategy.Can(strategy.PromoteEarly) {
		a.spawnBackground(indexerProcess, a.indexBacklog)
	}
}

// checkEnd refuses an end of recovery that would open a database which is not what was asked for.
func (a *archiveRecovery) checkEnd(outcome recovery.Outcome) {
	target, reached := a.stopper.Target, a.stopper.Reason != ""
	switch {
	case reached && a.state != Consistent:
		pg.Raisef("requested recovery stop point is before consistent recovery point: %s comes before the end of the backup, or before what was already replayed", target)
	case reached:
		a.note("recovery stopping " + a.stopper.Reason)
	case target.IsSet():
		pg.Raisef("recovery ended before configured recovery target was reached: %s is not in the WAL: %w", target, outcome.Reason)
	case a.control.BackupStart != 0:
		pg.Raisef("WAL ends before end of online backup: %w", outcome.Reason)
	}
}

// end starts a new timeline where recovery stopped, and returns the newest redo point.
// Until pg_control is written, a crash leads to archive recovery again, and after it to crash recovery.
func (a *archiveRecovery) end(at walfile.End) (redo pg.LSN) {
	if a.stopper.Reason == "" { // at a target, the segment is still open
		a.source.FetchAgain(at.Last)
	}
	next := a.source.Branch(at.LSN, cmp.Or(a.stopper.Reason, "no recovery target specified"))
	a.note(fmt.Sprintf("selected new timeline ID: %d", next.Timeline))
	a.segments.StartTimeline(next)
	a.format, a.segments.NoRecycling = next, false
	a.control.MinRecoveryPoint, a.control.MinRecoveryTimeline = at.LSN, next.Timeline
	a.writeControl(control.InCrashRecovery)
	a.removeSignal()
	a.note("archive recovery complete")
	a.checkpoints.requested, a.checkpoints.due = noCause, 0
	a.archive = nil
	return a.restartpoints.redo
}

func (a *archiveRecovery) removeSignal() {
	pg.Check(a.host.Remove(a.signal))
	pg.Check(a.host.SyncDir("."))
}

// Promote is pg_ctl promote. It reports false, and does nothing, unless the server is a standby
// that has got as far as redo. It never blocks, and may be called from outside the machine.
func (s *Server) Promote() bool {
	a := s.archive
	if a == nil || a.mode != strategy.StandbyMode || !s.state.InRecovery() {
		return false
	}
	s.note("received promote request")
	a.source.Promote()
	if a.recovery.Strategy.Can(strategy.PromoteEarly) {
		a.queries.Hurry()
	}
	return true
}

// Standing is pg_last_wal_receive_lsn and pg_last_wal_replay_lsn. Both are 0 outside archive recovery.
func (s *Server) Standing() (received, replayed pg.LSN) {
	a := s.archive
	if a == nil || a.recovery == nil {
		return 0, 0
	}
	received = s.Recovery.Position
	if a.receiver != nil {
		received = max(received, a.receiver.Received)
	}
	return received, a.recovery.Applied()
}
