package accesstest

import (
	"iter"
	"maps"
	"slices"

	"walsim/engine/access"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
)

// Backend implements access.Backend.
type Backend struct {
	*Database
	process
	draft    wal.Draft
	xid      pg.XID
	command  uint32
	drops    []pg.Rel
	snapshot *snapshot // nil outside a transaction
}

type snapshot struct {
	running []pg.XID
	next    pg.XID
}

// Connect returns a backend that runs on the caller's goroutine and never waits.
func (db *Database) Connect() *Backend {
	b := &Backend{Database: db}
	db.backends = append(db.backends, b)
	return b
}

// Pin implements access.Pages.
func (b *Backend) Pin(id pg.PageID) *access.Buffer {
	b.Yield()
	p, err := b.Page(id, nil)
	pg.Check(err)
	b.pins[id]++
	return &access.Buffer{ID: id, Page: p}
}

// Unpin implements access.Pages.
func (b *Backend) Unpin(buffer *access.Buffer) {
	if buffer.Page == nil {
		pg.Raisef("%s was unpinned twice", buffer.ID)
	}
	buffer.Page = nil
	b.pins[buffer.ID]--
	if b.pins[buffer.ID] == 0 {
		delete(b.pins, buffer.ID)
	}
}

// Extend implements access.Pages.
func (b *Backend) Extend(fork pg.RelFork, n int) pg.BlockNumber {
	b.Yield()
	first := b.Blocks(fork)
	b.At(fork.Page(first + pg.BlockNumber(n) - 1))
	b.Yield()
	return first
}

// Scan implements access.Pages.
func (b *Backend) Scan(fork pg.RelFork) iter.Seq[*access.Buffer] {
	return func(yield func(*access.Buffer) bool) {
		for block := range b.Blocks(fork) {
			buffer := b.Pin(fork.Page(block))
			more := yield(buffer)
			b.Unpin(buffer)
			if !more {
				return
			}
		}
	}
}

// SolePin implements access.Pages.
func (b *Backend) SolePin(buffer *access.Buffer) bool { return b.pins[buffer.ID] == 1 }

// LogsHints implements access.Log.
func (b *Backend) LogsHints() bool { return true }

// MarkHint implements access.Pages.
func (b *Backend) MarkHint(buffer *access.Buffer, flags wal.BlockFlag) {
	if b.NeedsImage(buffer.Page) {
		d := b.Draft(wal.RmgrXLOG, wal.OpImageForHint)
		d.Add(0, buffer.ID, buffer.Page, flags|wal.ForceImage)
		b.Insert(d)
	}
}

// UseRing implements access.Pages.
func (b *Backend) UseRing(access.Ring) {}

// Draft implements access.Log.
func (b *Backend) Draft(rmgr wal.Rmgr, info uint8) *wal.Draft { return b.draft.Reset(rmgr, info) }

// Insert implements access.Log.
func (b *Backend) Insert(d *wal.Draft) pg.LSN { return b.insert(d, b.xid) }

// NeedsImage implements access.Log.
func (b *Backend) NeedsImage(p *page.Page) bool { return b.redo != 0 && p.LSN() <= b.redo }

// StartStatement implements access.Transaction.
func (b *Backend) StartStatement() {
	b.Yield()
	if b.snapshot != nil {
		b.command++
	}
	b.snapshot = &snapshot{next: b.nextXID()}
	for _, other := range b.backends {
		if other.xid != pg.InvalidXID {
			b.snapshot.running = append(b.snapshot.running, other.xid)
		}
	}
}

// Commit implements access.Transaction.
func (b *Backend) Commit() {
	b.Yield()
	maps.DeleteFunc(b.forks, func(fork pg.RelFork, _ []*page.Page) bool { return slices.Contains(b.drops, fork.Rel) })
	b.finish(access.Committed)
}

// Abort implements access.Transaction.
func (b *Backend) Abort() { b.finish(access.Aborted) }

func (b *Backend) finish(status access.Status) {
	if b.xid != pg.InvalidXID {
		b.SetStatus(b.xid, status)
	}
	b.xid, b.command, b.drops, b.snapshot = pg.InvalidXID, 0, nil, nil
	b.Yield()
}

// XID implements access.Transaction.
func (b *Backend) XID() pg.XID {
	if b.xid == pg.InvalidXID {
		b.xid = b.nextXID()
		b.statuses = append(b.statuses, access.InProgress)
	}
	return b.xid
}

// IsMine implements access.Transaction.
func (b *Backend) IsMine(xid pg.XID) bool { return xid != pg.InvalidXID && xid == b.xid }

// Command implements access.Transaction.
func (b *Backend) Command() uint32 { return b.command }

// Concurrent implements access.Transaction.
func (b *Backend) Concurrent(xid pg.XID) bool {
	return xid >= b.snapshot.next || slices.Contains(b.snapshot.running, xid)
}

// Horizon implements access.Transaction.
func (b *Backend) Horizon() pg.XID {
	horizon := b.nextXID()
	for _, other := range b.backends {
		if other.xid != pg.InvalidXID {
			horizon = min(horizon, other.xid)
		}
		if other.snapshot != nil {
			horizon = min(horizon, slices.Min(append(other.snapshot.running, other.snapshot.next)))
		}
	}
	return horizon
}

// WaitFor implements access.Transaction.
func (b *Backend) WaitFor(xid pg.XID) {
	for b.Status(xid) == access.InProgress {
		b.Park(0, 0)
	}
}

// CreateRelation implements access.Storage. Like the other changes to files, it logs nothing.
func (b *Backend) CreateRelation(rel pg.Rel) { b.forks[rel.Fork(pg.MainFork)] = nil }

// DropAtCommit implements access.Storage.
func (b *Backend) DropAtCommit(rel pg.Rel) { b.drops = append(b.drops, rel) }

// Truncate implements access.Storage. It removes the maps altogether.
func (b *Backend) Truncate(rel pg.Rel, blocks pg.BlockNumber) {
	main := rel.Fork(pg.MainFork)
	b.forks[main] = b.forks[main][:blocks]
	delete(b.forks, rel.Fork(pg.FSMFork))
	delete(b.forks, rel.Fork(pg.VMFork))
}

// AppendDirect implements access.Storage.
func (b *Backend) AppendDirect(fork pg.RelFork, first pg.BlockNumber, pages []*page.Page) {
	d := b.Draft(wal.RmgrXLOG, wal.OpImage)
	for i, p := range pages {
		id := fork.Page(first + pg.BlockNumber(i))
		*b.At(id) = *p
		d.Add(uint8(i), id, b.At(id), wal.Standard|wal.ForceImage)
	}
	b.Insert(d)
}

// DropDatabase implements access.Storage.
func (b *Backend) DropDatabase(database pg.OID) error {
	maps.DeleteFunc(b.forks, func(fork pg.RelFork, _ []*page.Page) bool { return fork.Rel.Database == database })
	return nil
}

var _ access.Backend = (*Backend)(nil)
