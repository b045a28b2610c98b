// Package accesstest is a database in memory, with no pool, files or time, for
// testing what is written against package access. It writes real WAL records,
// can interleave backends at every call that may block, and can redo its log.
package accesstest

import (
	"fmt"
	"maps"
	"slices"

	"walsim/engine/access"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
)

// The first position and transaction of a Database, above those of loaded pages.
const (
	FirstLSN pg.LSN = 1 << 32
	FirstXID pg.XID = 1000
)

// Database is shared by its backends. It implements access.View.
type Database struct {
	Records []*wal.Record

	forks    map[pg.RelFork][]*page.Page
	pins     map[pg.PageID]int
	statuses []access.Status // from FirstXID on
	backends []*Backend
	redo     pg.LSN
	end      pg.LSN
}

// New returns an empty database.
func New() *Database {
	return &Database{forks: map[pg.RelFork][]*page.Page{}, pins: map[pg.PageID]int{}, end: FirstLSN}
}

// Load makes a fork without logging it.
func (db *Database) Load(fork pg.RelFork, blocks pg.BlockNumber, fill func(pg.BlockNumber, *page.Page)) {
	for block := range blocks {
		fill(block, db.At(fork.Page(block)))
	}
}

// Clone copies the pages and statuses, as if all were written and the server
// then crashed: transactions in progress are aborted, and the log starts empty.
func (db *Database) Clone() *Database {
	clone := New()
	for fork, pages := range db.forks {
		clone.Load(fork, pg.BlockNumber(len(pages)), func(block pg.BlockNumber, p *page.Page) { *p = *pages[block] })
	}
	for _, status := range db.statuses {
		if status == access.InProgress {
			status = access.Aborted
		}
		clone.statuses = append(clone.statuses, status)
	}
	clone.redo, clone.end = db.redo, db.end
	return clone
}

// Checkpoint moves the redo point, so that each page's next record carries its image.
func (db *Database) Checkpoint() { db.redo = db.end }

// At returns a page to be changed, and lengthens its fork if need be.
func (db *Database) At(id pg.PageID) *page.Page {
	for db.Blocks(id.RelFork) <= id.Block {
		db.forks[id.RelFork] = append(db.forks[id.RelFork], new(page.Page))
	}
	return db.forks[id.RelFork][id.Block]
}

// Forks lists the forks that exist.
func (db *Database) Forks() []pg.RelFork {
	return slices.SortedFunc(maps.Keys(db.forks), pg.RelFork.Compare)
}

// Blocks implements access.View.
func (db *Database) Blocks(fork pg.RelFork) pg.BlockNumber {
	return pg.BlockNumber(len(db.forks[fork]))
}

// Page implements access.View.
func (db *Database) Page(id pg.PageID, _ *page.Page) (*page.Page, error) {
	if pages := db.forks[id.RelFork]; int(id.Block) < len(pages) {
		return pages[id.Block], nil
	}
	return nil, fmt.Errorf("%s is past the end of its fork", id)
}

// Status implements access.View. Ids below FirstXID have committed.
func (db *Database) Status(xid pg.XID) access.Status {
	switch {
	case xid < FirstXID:
		return access.Committed
	case xid >= db.nextXID():
		return access.Aborted
	}
	return db.statuses[xid-FirstXID]
}

// SetStatus changes how a transaction that has an id stands.
func (db *Database) SetStatus(xid pg.XID, status access.Status) { db.statuses[xid-FirstXID] = status }

func (db *Database) nextXID() pg.XID { return FirstXID + pg.XID(len(db.statuses)) }

// Pinned is how many pages are pinned.
func (db *Database) Pinned() int { return len(db.pins) }

func (db *Database) insert(d *wal.Draft, xid pg.XID) pg.LSN {
	encoder := wal.Encoder{FullPageWrites: true}
	rec := &wal.Record{LSN: db.end}
	pg.Check(wal.Decode(encoder.Encode(d, xid, 0, db.redo), rec))
	db.end += pg.LSN(pg.Align(len(rec.Bytes)))
	rec.End = db.end
	db.Records = append(db.Records, rec)
	for _, block := range d.Blocks {
		block.Bytes.SetLSN(db.end)
	}
	return db.end
}
