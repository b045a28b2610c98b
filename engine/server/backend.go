package server

import (
	"errors"

	"walsim/engine/access"
	"walsim/engine/access/btree"
	"walsim/engine/format/le"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/host/cost"
	"walsim/engine/storage/buffer"
	"walsim/engine/storage/relation"
	"walsim/engine/storage/walfile"
	"walsim/engine/storage/xact"
)

// backend is one client's process. It implements access.Backend.
type backend struct {
	host.Scheduler
	server   *Server
	pool     *buffer.Pool
	session  *xact.Session
	ring     *buffer.Ring
	bulkRing *buffer.Ring // kept from one batch of a load to the next
	draft    wal.Draft

	statements uint32 // in this transaction
	// created and dropped are the relations that go if the transaction aborts, and if it commits.
	created, dropped []pg.Rel
}

// Connect runs body as a backend of a server that is ready. It returns at once.
func (s *Server) Connect(name string, body func(access.Backend)) {
	s.spawnBackground(name, func() {
		b := &backend{Scheduler: s.host, server: s, pool: s.store.Pool, session: s.xacts.Connect()}
		body(b)
		s.xacts.Disconnect(b.session)
	})
}

// Preallocate is pg_wal_preallocate: it makes the segments for that many bytes
// of WAL, and returns how many were new. Unless forced it stops at max_wal_size.
// Call it from a process.
func (s *Server) Preallocate(bytes int64, force bool) (int64, error) {
	if !s.state.AcceptsWrites() {
		return 0, errors.New("recovery is in progress: WAL cannot be preallocated on a standby, or before the server opens")
	}
	if !force {
		bytes = min(bytes, s.settings.MaxWALSize)
	}
	return s.segments.Preallocate(s.wal.Inserted(), bytes)
}

func (b *backend) Draft(rmgr wal.Rmgr, info uint8) *wal.Draft { return b.draft.Reset(rmgr, info) }

func (b *backend) NeedsImage(p *page.Page) bool { return b.server.wal.NeedsImage(p) }

func (b *backend) LogsHints() bool { return !b.pool.NoChecksums }

func (b *backend) Insert(d *wal.Draft) pg.LSN {
	end := b.server.wal.Insert(d, b.session.XID)
	for i := range d.Blocks {
		block := &d.Blocks[i]
		if block.Flags&wal.OnlyHint == 0 {
			block.Bytes.SetLSN(end)
		}
		if pinned, _ := b.pool.Peek(block.Page); pinned != nil {
			b.pool.MarkDirty(pinned)
		}
	}
	if s := b.server; s.LingerInSplits && btree.StartsSplit(d) {
		s.wal.Flush(end)
		s.splitting++
		host.Sleep(b, host.Microsecond)
		s.splitting--
	}
	return end
}

func (b *backend) StartStatement() {
	b.server.wal.MakeRoom()
	b.statements++
	b.session.TakeSnapshot()
}

func (b *backend) Command() uint32                 { return max(b.statements, 1) - 1 }
func (b *backend) IsMine(xid pg.XID) bool          { return xid == b.session.XID && xid != pg.InvalidXID }
func (b *backend) Concurrent(xid pg.XID) bool      { return b.session.Concurrent(xid) }
func (b *backend) Status(xid pg.XID) access.Status { return b.server.xacts.Status(xid) }
func (b *backend) Horizon() pg.XID                 { return b.server.xacts.Horizon() }
func (b *backend) WaitFor(xid pg.XID)              { b.server.xacts.WaitFor(b.Scheduler, xid) }

func (b *backend) XID() pg.XID {
	if b.session.XID != pg.InvalidXID {
		return b.session.XID
	}
	if next := b.server.xacts.NextXID; next%xact.XIDsPerPage == 0 { // ExtendCLOG
		number := uint32(next / xact.XIDsPerPage)
		b.server.xacts.Log.ZeroPage(number)
		d := b.Draft(wal.RmgrCLOG, xact.OpZeroPage)
		d.Main = le.AppendUint64(d.Main, uint64(number))
		b.Insert(d)
	}
	b.session.Assign()
	return b.session.XID
}

func (b *backend) Commit() { b.end(xact.Committed, b.dropped) }
func (b *backend) Abort()  { b.end(xact.Aborted, b.created) }

// end logs the outcome, and shows a commit to others only once it is durable.
// An abort need not wait, unless files are to go: a crash would abort it anyway.
func (b *backend) end(outcome xact.Outcome, drops []pg.Rel) {
	s := b.server
	b.Charge(cost.Commit, 1)
	if xid := b.session.XID; xid != pg.InvalidXID {
		end := b.Insert(xact.DraftEnding(&b.draft, outcome, walfile.Timestamp(b.Now()), drops))
		s.xacts.Log.Set(xid, outcome)
		if outcome == xact.Committed || len(drops) > 0 {
			s.wal.Flush(end)
		}
		if outcome == xact.Committed {
			s.awaitStandby(end)
		}
	}
	b.session.End(b.Scheduler)
	for _, rel := range drops {
		s.store.Apply(relation.Change{Kind: relation.Drop, Rel: rel})
	}
	b.statements, b.created, b.dropped = 0, nil, nil
}
