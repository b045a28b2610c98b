package server

import (
	"iter"

	"walsim/engine/access"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/recovery/standby"
	"walsim/engine/storage/buffer"
	"walsim/engine/storage/xact"
)

// Reader is a backend of a hot standby. It may only read.
type Reader interface {
	access.Backend
	// Cancelled reports whether the statement is in replay's way, and must Commit now.
	// Its process is unparked when that happens.
	Cancelled() bool
	// Serving is false once the standby is being promoted.
	Serving() bool
}

// ConnectReader runs body as a backend of a standby that is consistent. It returns at once.
func (s *Server) ConnectReader(name string, body func(Reader)) {
	r := &reader{backend: &backend{Scheduler: s.host, server: s, pool: s.store.Pool}, archive: s.archive}
	s.spawnBackground(name, func() { body(r) })
}

// reader works on copies of pages. Replay then never waits for its pins, and its hint
// bits, which no WAL record would protect, never reach a file.
type reader struct {
	*backend
	archive *archiveRecovery
	query   *standby.Query // nil between statements
	spare   []*access.Buffer
}

func (r *reader) Cancelled() bool { return r.query.Cancelled }
func (r *reader) Serving() bool   { return r.archive.serving }

func (r *reader) StartStatement() {
	pg.Assert(r.Serving(), "a standby's query starts only while replay is in order")
	r.query = r.archive.queries.Begin()
}

func (r *reader) Commit() {
	r.archive.queries.End(r.query)
	r.query = nil
}

func (r *reader) IsMine(pg.XID) bool         { return false }
func (r *reader) Concurrent(xid pg.XID) bool { return r.query.Concurrent(xid) }

// Horizon counts every transaction as possibly running, so that a reader prunes nothing.
func (r *reader) Horizon() pg.XID { return pg.FirstXID }

// Status takes a transaction whose end has not been replayed to be running on the primary.
func (r *reader) Status(xid pg.XID) access.Status {
	if xid >= pg.FirstXID && r.server.xacts.Log.Outcome(xid) == xact.Unknown {
		return access.InProgress
	}
	return r.backend.Status(xid)
}

func (r *reader) Pin(id pg.PageID) *access.Buffer { return r.copyOf(id, nil) }

func (r *reader) Scan(fork pg.RelFork) iter.Seq[*access.Buffer] {
	r.query.Lock(fork.Rel)
	r.archive.recovery.AwaitRecords() // so that the file is as long as the snapshot expects
	return r.scan(fork, r.copyOf, r.Unpin)
}

func (r *reader) copyOf(id pg.PageID, ring *buffer.Ring) *access.Buffer {
	r.query.Lock(id.Rel)
	r.archive.recovery.AwaitPage(id)
	shared := r.pool.Pin(id, buffer.Read, ring)
	defer r.pool.Unpin(shared)
	last := len(r.spare) - 1
	if last < 0 {
		return &access.Buffer{ID: id, Page: new(*shared.Page)}
	}
	own := r.spare[last]
	r.spare = r.spare[:last]
	own.ID, *own.Page = id, *shared.Page
	return own
}

func (r *reader) Unpin(own *access.Buffer)               { r.spare = append(r.spare, own) }
func (r *reader) SolePin(*access.Buffer) bool            { return false }
func (r *reader) MarkHint(*access.Buffer, wal.BlockFlag) {}
