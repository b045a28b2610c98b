package server

import (
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/storage/buffer"
)

// Status is a server at one instant.
type Status struct {
	State             State
	Inserted, Flushed pg.LSN // both 0 until redo has ended
	Redo              pg.LSN // where recovery would start
	NextRedo          pg.LSN // of the checkpoint under way, or Redo
	Records           int64  // inserted by this server
	SegmentsCreated   int64
	SegmentSyncTime   host.Time
	Buffers           buffer.Counters
	// What is under way. Switching and MidRecord are as in walfile.Writer.
	Streaming bool // a standby has a WAL receiver
	// Promoting lasts from the end of archive recovery's redo until the server opens.
	Promoting, Checkpointing, Switching, MidRecord, Truncating, Splitting bool
}

// Status never blocks, and may be called from outside the machine.
func (s *Server) Status() Status {
	status := Status{
		State: s.state, Redo: s.control.Copy.Redo, Buffers: s.store.Pool.Counters,
		Streaming:     s.archive != nil && s.archive.receiver != nil && s.archive.receiver.Running(),
		Checkpointing: s.checkpoints.started > s.checkpoints.finished,
		Promoting:     s.promoting, Truncating: s.truncating > 0, Splitting: s.splitting > 0,
	}
	if s.wal != nil {
		status.MidRecord, status.Switching = s.wal.MidRecord(), s.wal.Switching()
		status.Inserted, status.Flushed, status.NextRedo = s.wal.Inserted(), s.wal.Flushed(), s.wal.Redo
		status.Records, status.SegmentsCreated, status.SegmentSyncTime = s.wal.Records, s.segments.Created, s.segments.SyncTime
	}
	return status
}

// WALInUseFrom is how far back a server with no standby may still read or write the WAL that it made.
func (s *Server) WALInUseFrom() pg.LSN {
	if s.keepsIndex() {
		return min(s.Status().Flushed, s.IndexedTo)
	}
	return s.Status().Flushed
}

// Buffered says whether a page is in shared buffers, and whether it is dirty there.
func (s *Server) Buffered(id pg.PageID) (present, dirty bool) {
	b, dirty := s.store.Pool.Peek(id)
	return b != nil, dirty
}

// Buffer is a page as shared buffers hold it, whether or not records are pending, or nil.
func (s *Server) Buffer(id pg.PageID) *page.Page {
	if b, _ := s.store.Pool.Peek(id); b != nil {
		return b.Page
	}
	return nil
}
