package accesstest

import (
	"fmt"

	"walsim/engine/access"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host/cost"
)

// Routine is a resource manager's redo routine.
type Routine func(access.Replay, *wal.Record)

// Redo applies a record to the database's pages. If only is not nil, the routine
// is given just the pages that it accepts, as under on-demand replay. Records of
// page images need no routine.
func (db *Database) Redo(rec *wal.Record, routine Routine, only func(pg.PageID) bool) error {
	r := &replay{db: db, rec: rec, only: only}
	err := pg.Catch(func() {
		if rec.Rmgr != wal.RmgrXLOG {
			routine(r, rec)
			return
		}
		for _, ref := range rec.Blocks {
			r.Block(ref.ID)
		}
	})
	for _, ref := range rec.Blocks {
		if err == nil && !r.asked[ref.ID] {
			err = fmt.Errorf("redo did not ask for block %d", ref.ID)
		}
	}
	if err != nil {
		return fmt.Errorf("record at %s: %w", rec.LSN, err)
	}
	for _, p := range r.changed {
		p.SetLSN(rec.End)
	}
	db.end = max(db.end, rec.End)
	return nil
}

type replay struct {
	db       *Database
	rec      *wal.Record
	only     func(pg.PageID) bool
	asked    [wal.MaxBlocks]bool
	restored [wal.MaxBlocks]*page.Page
	changed  []*page.Page
}

func (r *replay) Charge(cost.Item, int) {}
func (r *replay) MapChanged()           {}

func (r *replay) Restored(id uint8) *page.Page { return r.restored[id] }

func (r *replay) page(id pg.PageID) *page.Page {
	if r.only != nil && !r.only(id) {
		return nil
	}
	return r.db.At(id)
}

func (r *replay) reference(id uint8) (*wal.BlockRef, *page.Page) {
	ref := r.rec.Block(id)
	if ref == nil {
		return nil, nil
	}
	r.asked[id] = true
	return ref, r.page(ref.Page)
}

func (r *replay) Block(id uint8) *page.Page {
	ref, p := r.reference(id)
	switch {
	case p == nil:
		return nil
	case ref.ApplyImage:
		pg.Check(ref.Restore(p))
		r.restored[id], r.changed = p, append(r.changed, p)
		return nil
	case p.LSN() >= r.rec.End:
		return nil
	}
	if p.IsNew() && ref.Page.Fork != pg.MainFork {
		p.Init(0)
	}
	r.changed = append(r.changed, p)
	return p
}

func (r *replay) Init(id uint8) *page.Page {
	_, p := r.reference(id)
	if p != nil {
		*p, r.changed = page.Page{}, append(r.changed, p)
	}
	return p
}

func (r *replay) Map(id pg.PageID) *page.Page {
	p := r.page(id)
	if p != nil && p.IsNew() {
		p.Init(0)
	}
	return p
}

// Compare reports the first byte at which a fork differs between two databases.
// It compares copies of the pages, with mask applied and their holes zeroed.
func Compare(got, want *Database, fork pg.RelFork, mask func(*page.Page)) error {
	for block := range max(got.Blocks(fork), want.Blocks(fork)) {
		var pages [2]page.Page
		for i, db := range [...]*Database{got, want} {
			if p := &pages[i]; block < db.Blocks(fork) {
				*p = *db.At(fork.Page(block))
				mask(p)
				clear(p[p.Lower():p.Upper()])
			}
		}
		if pages[0] == pages[1] {
			continue
		}
		for at := range pg.BlockSize {
			if pages[0][at] != pages[1][at] {
				return fmt.Errorf("%s: byte %d is %#02x, want %#02x", fork.Page(block), at, pages[0][at], pages[1][at])
			}
		}
	}
	return nil
}
