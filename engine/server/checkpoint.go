package server

import (
	"walsim/engine/format/control"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
)

// checkpoint moves the redo point, as CreateCheckPoint does. It notes where the log
// stands, makes every change before that point durable, and only then tells
// pg_control, so a crash in the middle falls back on the checkpoint before.
func (s *Server) checkpoint(cause Cause) {
	report, start := CheckpointReport{Cause: cause}, s.host.Now()
	s.config.Notify(Event{Kind: CheckpointStarts, Checkpoint: report})
	defer s.host.End(s.host.Begin(host.Checkpointing))

	// With no clients about, the checkpoint's own record is its redo point.
	online := cause < CauseEndOfRecovery
	if !online {
		s.writeControl(control.ShuttingDown)
	}
	previous, redo := s.control.Copy.Redo, s.wal.Next()
	description := s.describeCheckpoint(redo)
	if online {
		description.OldestActiveXID = s.xacts.Oldest()
	}
	s.wal.Redo = redo
	if online {
		d := new(wal.Draft).Reset(wal.RmgrXLOG, wal.OpCheckpointRedo)
		d.Main = wal.AppendUint32s(d.Main, uint32(control.Replica))
		s.wal.Insert(d, pg.InvalidXID)
	}
	for s.checkpoints.delays > 0 {
		s.checkpoints.progress.Wait(s.host, host.WaitLock)
	}
	s.flushChanges(&report, start, func() { s.wal.Flush(s.wal.Inserted()) }, s.pacer(cause, redo, s.wal.Inserted))
	if s.owesSync {
		s.syncDataDirectory()
	}

	if online {
		s.logRunningTransactions()
		s.logCheckpoint(wal.OpCheckpointOnline, description, control.InProduction)
	} else {
		s.logCheckpoint(wal.OpCheckpointShutdown, description, control.ShutDown)
	}
	if s.state != Draining { // only break_recovery gets here while draining, and its drain still needs the WAL
		s.segments.Retire(s.oldestNeeded(redo), s.wal.Inserted(), s.expectedWAL(int64(redo-previous)))
	}
	if online && s.segments.WantsNext(s.wal.Inserted()) {
		s.segments.Ensure(s.format.Segment(s.wal.Inserted()) + 1)
	}
	report.Time = s.host.Now() - start
	s.notifySettled(Event{Kind: CheckpointComplete, LSN: redo, Checkpoint: report})
}

// flushChanges makes every change so far durable in its own file: CheckPointGuts. It writes
// no WAL, and calls flushWAL before it writes commits whose records may not be durable yet.
func (s *Server) flushChanges(report *CheckpointReport, start host.Time, flushWAL func(), pace func(done float64)) {
	s.xacts.Log.Write(s.host, flushWAL)
	report.Buffers = s.store.Pool.WriteDirty(s.settings.CheckpointFlushAfter, pace)
	report.WriteTime = s.host.Now() - start
	report.SyncedFiles = s.store.Files.SyncAll()
	report.SyncTime = s.host.Now() - start - report.WriteTime
}

func (s *Server) describeCheckpoint(redo pg.LSN) control.Checkpoint {
	c := s.control.Copy
	c.Timeline, c.PreviousTimeline, c.OldestActiveXID = s.format.Timeline, s.lastTimeline, pg.InvalidXID
	c.Redo, c.NextXID, c.FullPageWrites, c.Time = redo, s.xacts.NextXID, s.settings.FullPageWrites, s.date().Unix()
	return c
}

func (s *Server) logCheckpoint(op uint8, c control.Checkpoint, state control.State) {
	d := new(wal.Draft).Reset(wal.RmgrXLOG, op)
	d.Main = c.Append(d.Main)
	at := s.wal.Next()
	s.wal.Flush(s.wal.Insert(d, pg.InvalidXID))
	s.control.CheckPoint, s.control.Copy, s.control.Consistency = at, c, control.Consistency{}
	s.lastTimeline = s.format.Timeline
	s.writeControl(state)
}

// logRunningTransactions is LogStandbySnapshot: what a standby would need to start from this checkpoint.
func (s *Server) logRunningTransactions() {
	const opRunningXacts, subtransactions, overflowed = 0x10, 0, 0
	running := s.xacts.Running(nil)
	d := new(wal.Draft).Reset(wal.RmgrStandby, opRunningXacts)
	d.Main = wal.AppendUint32s(d.Main, uint32(len(running)), subtransactions, overflowed)
	d.Main = wal.AppendUint32s(d.Main, s.xacts.NextXID, s.xacts.Oldest(), s.xacts.Oldest()-1)
	d.Main = wal.AppendUint32s(d.Main, running...)
	s.wal.Insert(d, pg.InvalidXID)
}

// expectedWAL guesses how much will be written before the next checkpoint ends, with a tenth to spare:
// UpdateCheckPointDistanceEstimate and XLOGfileslop.
func (s *Server) expectedWAL(distance int64) int64 {
	c := &s.checkpoints
	c.distance = max(distance, (9*c.distance+distance)/10)
	return int64(float64(c.distance)*(1+s.settings.CheckpointCompletionTarget)) * 11 / 10
}

// FlushPage makes one page durable in its file, as an eviction and the kernel do in their own time. Call it from a process.
func (s *Server) FlushPage(id pg.PageID) {
	s.store.Pool.Flush(id)
	s.store.Files.SyncAll()
}
