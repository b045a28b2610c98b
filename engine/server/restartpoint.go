package server

import (
	"walsim/engine/format/control"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
)

// restartpoints is what archive recovery knows of the primary's checkpoints. It can write no
// WAL, so it can start again only from a checkpoint whose record it has replayed.
type restartpoints struct {
	// The newest such record: its start, its end and its contents.
	at, end pg.LSN
	newest  control.Checkpoint
	// redo is that of the newest restartpoint, finished or not.
	redo    pg.LSN
	segment uint64 // that replay is in
}

// watchForRestartpoint is RecoveryRestartPoint, and asks for one when enough WAL has been replayed.
func (a *archiveRecovery) watchForRestartpoint(rec *wal.Record) {
	r, op := &a.restartpoints, rec.Op()
	if rec.Rmgr == wal.RmgrXLOG && (op == wal.OpCheckpointOnline || op == wal.OpCheckpointShutdown) {
		a.recovery.Settle()
		checkpoint, err := control.ParseCheckpoint(rec.Main)
		pg.Check(err)
		if len(a.invalid) == 0 { // a start from this checkpoint would not find the invalid pages again
			r.at, r.end, r.newest = rec.LSN, rec.End, checkpoint
		}
	}
	segment := a.format.Segment(rec.End)
	if segment != r.segment && a.checkpointNeeded(r.redo, segment) {
		a.requestCheckpoint(CauseWAL)
	}
	r.segment = segment
}

func (a *archiveRecovery) canRestartpoint() bool {
	return a.serving && a.restartpoints.newest.Redo > a.control.Copy.Redo
}

// restartpoint is CreateRestartPoint. A promotion does not wait for it, so it may end on a primary.
func (a *archiveRecovery) restartpoint(cause Cause) {
	report, start := CheckpointReport{Cause: cause, Restartpoint: true}, a.host.Now()
	a.config.Notify(Event{Kind: CheckpointStarts, Checkpoint: report})
	defer a.host.End(a.host.Begin(host.Checkpointing))
	from, previous := a.restartpoints, a.control.Copy.Redo
	redo := from.newest.Redo
	a.restartpoints.redo = redo
	position := func() pg.LSN {
		if a.wal != nil {
			return a.wal.Inserted()
		}
		return a.Recovery.Position
	}
	flushWAL := func() { a.store.Pool.WAL.Flush(a.recovery.Replaying()) }
	a.flushChanges(&report, start, flushWAL, a.pacer(cause, redo, position))

	a.control.CheckPoint, a.control.Copy = from.at, from.newest
	a.minRecoveryPoint.advance(from.end)
	received, _ := a.Standing()
	a.segments.Retire(redo, max(position(), received), a.expectedWAL(int64(redo-previous)))
	report.Time = a.host.Now() - start
	a.notifySettled(Event{Kind: CheckpointComplete, LSN: redo, Checkpoint: report})
}
