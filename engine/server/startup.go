package server

import (
	"cmp"

	"walsim/engine/format/control"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/host/cost"
	"walsim/engine/recovery"
	"walsim/engine/recovery/strategy"
	"walsim/engine/storage/walfile"
	"walsim/engine/storage/xact"
)

// startup is the startup process, as in StartupXLOG: everything between starting and accepting connections.
func (s *Server) startup() {
	s.host.Begin(host.StartingUp)
	s.host.Charge(cost.ServerStart, 1)
	s.readControl()
	clean := s.control.State == control.ShutDown || s.control.State == control.ShutDownInRecovery
	if !clean {
		s.config.Notify(Event{Kind: Interrupted})
		s.syncAfterCrash()
	}
	s.archive = s.findSignal()
	if s.archive != nil {
		s.archive.prepare()
	}
	end := s.readCheckpointRecord()
	s.xacts = xact.Table{Log: xact.LoadLog(s.host), NextXID: s.control.Copy.NextXID}
	s.spawnBackground(CheckpointerProcess, s.runCheckpointer)
	s.spawnBackground(bgwriterProcess, func() { s.store.Pool.RunBackgroundWriter(s.settings) })
	if s.control.State == control.ShutDown && s.archive == nil {
		s.startWritingWAL(end, s.control.Copy.Redo)
		opener{s}.Accept()
		return
	}
	s.store.Files.ClearUnlogged()
	outcome := s.recover()
	redo := s.control.Copy.Redo
	if s.archive != nil {
		redo = s.archive.end(outcome.End)
	}
	s.enter(EndingRecovery)
	s.backlog = outcome.Backlog
	s.startWritingWAL(outcome.End, redo)
	s.store.ResetUnlogged()
	outcome.Open(opener{s})
}

func (s *Server) startWritingWAL(end walfile.End, redo pg.LSN) {
	s.wal = walfile.NewWriter(s.host, s.settings, s.segments, end, redo)
	s.wal.SegmentFilled, s.wal.Durable, s.store.Pool.WAL = s.segmentFilled, s.flushedWAL, s.wal
}

// readCheckpointRecord returns the log's end as it would be after a clean shutdown.
func (s *Server) readCheckpointRecord() walfile.End {
	if s.control.CheckPoint == 0 { // WAL without its data directory has only a redo point
		return walfile.End{}
	}
	reader := walfile.NewReader(s.host, s.format, walfile.Access{Source: s.walSource(), Reads: &s.Recovery.Reads})
	var rec wal.Record
	reader.Seek(s.control.CheckPoint)
	missing := reader.Next(&rec)
	for missing != nil && reader.Retry(missing, true) { // a standby may have to stream it first
		missing = reader.Next(&rec)
	}
	if missing != nil {
		pg.Raisef("could not find a valid checkpoint record at %s: %w", s.control.CheckPoint, missing)
	}
	if s.archive != nil { // a backup's pg_control may be of a later checkpoint
		checkpoint, err := control.ParseCheckpoint(rec.Main)
		pg.Check(err)
		s.control.Copy, s.lastTimeline = checkpoint, checkpoint.Timeline
	}
	end := reader.End(rec.LSN, rec.End, 0)
	reader.Close()
	return end
}

// walSource is nil in crash recovery, which reads only pg_wal.
func (s *Server) walSource() walfile.Source {
	if s.archive == nil {
		return nil
	}
	return s.archive.source
}

// recover runs the redo loop, and checks that it came far enough.
func (s *Server) recover() recovery.Outcome {
	r := &recovery.Recovery{
		Host: s.host, Settings: s.settings, Strategy: s.config.Strategy.In(strategy.CrashRecovery), Format: s.format, WAL: s.walSource(),
		Store: &s.store, Xacts: &s.xacts, Stats: &s.Recovery,
		Spawn: s.spawn, Redone: s.config.Redone, Passed: s.config.Passed, TimingOnly: s.config.TimingOnly,
	}
	if s.archive != nil {
		s.archive.begin(r)
	} else {
		s.writeControl(control.InCrashRecovery)
		s.note("database system was not properly shut down; automatic recovery in progress")
	}
	defer s.host.End(s.host.Begin(host.Redoing))
	from, checkpoint := s.control.Copy.Redo, s.control.CheckPoint
	s.notifySettled(Event{Kind: RedoStarts, LSN: from, Deferred: r.Strategy.Can(strategy.DeferRedo)})
	s.enter(InRedo)
	outcome := r.Run(from)
	if s.archive != nil {
		s.archive.checkEnd(outcome)
		s.promoting = true
	}
	switch end := outcome.End.LSN; {
	case end <= checkpoint:
		pg.Raisef("redo ended before the checkpoint record at %s: %w", checkpoint, outcome.Reason)
	case end < s.control.MinRecoveryPoint:
		pg.Raisef("WAL ends before consistent recovery point %s: %w", s.control.MinRecoveryPoint, outcome.Reason)
	}
	done := Event{Kind: RedoDone, LSN: outcome.End.Last, Deferred: outcome.Backlog != nil}
	if outcome.Reason != nil { // a nil *wal.EndError would make an error that is not nil
		done.Err = outcome.Reason
	}
	s.lastTimeline = cmp.Or(outcome.Timeline, s.lastTimeline)
	s.notifySettled(done)
	return outcome
}

// note writes a line to the log.
func (s *Server) note(message string) { s.config.Notify(Event{Kind: Noted, Message: message}) }

// notifySettled first spends the CPU time of the work so far, so that all of it falls before the event.
func (s *Server) notifySettled(e Event) {
	host.Sleep(s.host, 0)
	s.config.Notify(e)
}
