package server

import (
	"walsim/engine/format/control"
	"walsim/engine/format/le"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/recovery/strategy"
	"walsim/engine/storage/walfile"
)

// opener implements recovery.Server: the steps from the end of redo to the first client.
type opener struct{ *Server }

func (s opener) AwaitCheckpoint() {
	s.store.Pool.Donating = true
	s.awaitCheckpoint(CauseEndOfRecovery)
	s.store.Pool.Donating = false
}

// LogEndOfRecovery is CreateEndOfRecoveryRecord.
func (s opener) LogEndOfRecovery() {
	const padding = 0
	d := new(wal.Draft).Reset(wal.RmgrXLOG, wal.OpEndOfRecovery)
	d.Main = le.AppendUint64(d.Main, uint64(walfile.Timestamp(s.host.Now())))
	d.Main = wal.AppendUint32s(d.Main, s.format.Timeline, s.lastTimeline, control.Replica, padding)
	s.wal.Flush(s.wal.Insert(d, pg.InvalidXID))
	s.lastTimeline = s.format.Timeline
}

func (s opener) RequestCheckpoint() { s.requestCheckpoint(CauseOpened) }

// overwriteNextPage is for a last record that ends with its page. The next page may have outlived the power
// loss, and if its first record points back to the same LSN, a second crash would bring lost commits back.
func (s opener) overwriteNextPage() {
	if s.wal.Inserted()%pg.BlockSize == 0 {
		s.wal.Flush(s.wal.Insert(new(wal.Draft).Reset(wal.RmgrXLOG, wal.OpNothing), pg.InvalidXID))
	}
}

// Accept is where the server opens.
func (s opener) Accept() {
	s.overwriteNextPage()
	s.writeControl(control.InProduction)
	s.promoting = false
	if s.backlog != nil {
		s.enter(Draining)
	} else {
		s.enter(InProduction)
	}
	s.spawnBackground(walWriterProcess, func() { s.wal.RunBackgroundWriter(s.settings.WALWriterDelay) })
	if s.keepsIndex() {
		s.spawnBackground(indexerProcess, s.runIndexer)
	}
	s.notifySettled(Event{Kind: Ready})
	host.Sleep(s.host, 1) // lets an observer stop the machine before any page is replayed
	s.restartCheckpointTimer()
	if s.backlog != nil {
		s.spawnBackground(DrainProcess, s.drain)
	}
}

func (s *Server) keepsIndex() bool {
	return s.settings.KeepPageIndex || s.config.Strategy.Can(strategy.KeepIndex)
}

// drain replays the pages that no client asks for. Only then may a checkpoint follow.
func (s *Server) drain() {
	if s.backlog.AllowsCheckpoint() {
		s.requestCheckpoint(CauseCommand)
	}
	s.backlog.Drain()
	s.notifySettled(Event{Kind: Drained})
	s.backlog = nil
	s.enter(InProduction)
	s.checkpoints.wake.Broadcast(s.host)
}
