package pageindex

import (
	"slices"

	"walsim/engine/format/pg"
	"walsim/engine/storage/relation"
)

// positions holds, for each page, the LSN before which it needs no record.
type positions struct {
	replayed      pg.PageMap[pg.LSN]
	replayedPages int64
	cuts          pg.PageMap[*[]cut] // under each fork's block 0
	databaseDrops []databaseDrop
}

// cut says that a fork lost its pages from a block on, at an LSN.
type cut struct {
	block pg.BlockNumber
	lsn   pg.LSN
}

// databaseDrop says that a database lost all its pages, at an LSN.
type databaseDrop struct {
	change relation.Change
	lsn    pg.LSN
}

// Advance notes that a page needs no record that starts before lsn.
func (p *positions) Advance(id pg.PageID, lsn pg.LSN) {
	at := p.replayed.At(id)
	if *at == 0 {
		p.replayedPages++
	}
	*at = lsn
}

func (p *positions) position(id pg.PageID) pg.LSN {
	lsn := p.replayed.Get(id)
	if cuts := p.cuts.Get(id.Page(0)); cuts != nil {
		for _, c := range *cuts {
			if id.Block >= c.block {
				lsn = max(lsn, c.lsn)
			}
		}
	}
	for _, drop := range p.databaseDrops {
		if drop.change.Removes(id) {
			lsn = max(lsn, drop.lsn)
		}
	}
	return lsn
}

func (p *positions) cut(change relation.Change, lsn pg.LSN) {
	if change.WipesDatabase() {
		p.databaseDrops = append(p.databaseDrops, databaseDrop{change, lsn})
	}
	for first := range change.Cuts() {
		cuts := p.cuts.At(first.Page(0))
		if *cuts == nil {
			*cuts = new([]cut)
		}
		// This cut covers every earlier one that left the fork as long or longer.
		**cuts = append(slices.DeleteFunc(**cuts, func(c cut) bool { return c.block >= first.Block }), cut{first.Block, lsn})
	}
}
