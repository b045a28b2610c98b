// Package relation creates, truncates and drops relations and databases. A
// running server and redo share the code: both describe a Change and Apply it.
//
// These records name no page, so no later read could trigger them. Every
// strategy applies them in log order, with nothing else under way.
package relation

import (
	"iter"

	"walsim/engine/access/fsm"
	"walsim/engine/access/vm"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/storage/xact"
)

// Opcodes of the Storage and Database resource managers.
const (
	opCreate       = 0x10
	opTruncate     = 0x20
	opCopyDatabase = 0x00
	opDropDatabase = 0x20
	// changesFiles is XLR_SPECIAL_REL_UPDATE: it warns tools that the record changes a relation, but names no block.
	changesFiles = 0x01
)

// Forks is a set of forks, as a truncation record holds it.
type Forks uint32

// AllForks is the heap and both its maps.
const AllForks = heapFork | vmFork | fsmFork

const (
	heapFork Forks = 1 << iota
	vmFork
	fsmFork
)

// Kind is what a Change does.
type Kind uint8

// The kinds.
const (
	Create Kind = iota
	Truncate
	Drop
	DropDatabase
	CopyDatabase
)

// Change is one operation on files.
type Change struct {
	Kind   Kind
	Rel    pg.Rel         // for a database, its Number is 0
	Fork   pg.Fork        // Create
	Blocks pg.BlockNumber // Truncate: the heap's new length
	Forks  Forks          // Truncate
	Source pg.Rel         // CopyDatabase
}

// Draft fills d with the record of a Create, a Truncate or a DropDatabase.
// A Drop travels in its transaction's last record.
func (c Change) Draft(d *wal.Draft) *wal.Draft {
	switch c.Kind {
	case Create:
		d.Reset(wal.RmgrStorage, opCreate|changesFiles)
		d.Main = wal.AppendUint32s(wal.AppendRel(d.Main, c.Rel), c.Fork)
	case Truncate:
		d.Reset(wal.RmgrStorage, opTruncate|changesFiles)
		d.Main = wal.AppendUint32s(wal.AppendRel(wal.AppendUint32s(d.Main, c.Blocks), c.Rel), c.Forks)
	default:
		const tablespaces = 1
		d.Reset(wal.RmgrDatabase, opDropDatabase|changesFiles)
		d.Main = wal.AppendUint32s(d.Main, c.Rel.Database, tablespaces, c.Rel.Tablespace)
	}
	return d
}

// Effects is what a record does besides changing pages.
type Effects struct {
	Changes []Change
	// Ends says whether the record ends a transaction, as Ending then describes.
	Ends   bool
	Ending xact.Ending
}

// Parse reads a record into e, reusing its memory.
func (e *Effects) Parse(rec *wal.Record) {
	e.Changes, e.Ends = e.Changes[:0], e.Ending.Parse(rec)
	add := func(c Change) { e.Changes = append(e.Changes, c) }
	in := rec.MainFields()
	switch {
	case e.Ends:
		for _, rel := range e.Ending.Drops {
			add(Change{Kind: Drop, Rel: rel})
		}
	case rec.Rmgr == wal.RmgrStorage && rec.Op() == opCreate:
		c := Change{Kind: Create, Rel: in.Rel(), Fork: pg.Fork(in.Uint32())}
		if c.Fork >= pg.ForkCount {
			pg.Raisef("the record at %s creates fork %d, and there is no such fork", rec.LSN, uint32(c.Fork))
		}
		add(c)
	case rec.Rmgr == wal.RmgrStorage && rec.Op() == opTruncate:
		add(Change{Kind: Truncate, Blocks: pg.BlockNumber(in.Uint32()), Rel: in.Rel(), Forks: Forks(in.Uint32())})
	case rec.Rmgr == wal.RmgrDatabase && rec.Op() == opCopyDatabase:
		add(Change{Kind: CopyDatabase, Rel: pg.Rel{Database: in.OID(), Tablespace: in.OID()}, Source: pg.Rel{Database: in.OID(), Tablespace: in.OID()}})
	case rec.Rmgr == wal.RmgrDatabase && rec.Op() == opDropDatabase:
		database := in.OID()
		for range in.Uint32() {
			add(Change{Kind: DropDatabase, Rel: pg.Rel{Database: database, Tablespace: in.OID()}})
		}
	}
}

// WipesDatabase reports whether every page of c.Rel's database and tablespace goes.
func (c Change) WipesDatabase() bool { return c.Kind == DropDatabase || c.Kind == CopyDatabase }

// Cuts yields, for each fork that a Truncate or a Drop shortens, the first page that goes.
func (c Change) Cuts() iter.Seq[pg.PageID] {
	return func(yield func(pg.PageID) bool) {
		for fork := range pg.ForkCount {
			blocks, cut := pg.BlockNumber(0), c.Kind == Drop
			if c.Kind == Truncate {
				blocks, _, cut = c.truncation(fork)
			}
			if cut && !yield(c.Rel.Fork(fork).Page(blocks)) {
				return
			}
		}
	}
}

// truncation is a fork's new length, and whether its last page reaches past the heap's new end.
func (c Change) truncation(fork pg.Fork) (blocks pg.BlockNumber, hasTail, cut bool) {
	switch fork {
	case pg.MainFork:
		return c.Blocks, false, c.Forks&heapFork != 0
	case pg.VMFork:
		blocks, hasTail = vm.Length(c.Blocks)
		return blocks, hasTail, c.Forks&vmFork != 0
	case pg.FSMFork:
		blocks, hasTail = fsm.Length(c.Blocks)
		return blocks, hasTail, c.Forks&fsmFork != 0
	}
	return 0, false, false
}

// Removes reports whether the change does away with a page.
func (c Change) Removes(id pg.PageID) bool {
	if c.WipesDatabase() {
		return id.Rel.Database == c.Rel.Database && id.Rel.Tablespace == c.Rel.Tablespace
	}
	for first := range c.Cuts() {
		if id.RelFork == first.RelFork && id.Block >= first.Block {
			return true
		}
	}
	return false
}
