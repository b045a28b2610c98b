package heap

import (
	"walsim/engine/access"
	"walsim/engine/access/vm"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/host/cost"
)

// MinSkip is the shortest run of all-visible pages that vacuum skips: a shorter gap would only upset readahead.
const MinSkip = 32

// Vacuum reclaims the heap's dead tuples, in three passes. It prunes each page and collects the
// dead line pointers; has cleanIndexes remove the entries for them, which come in order; and only
// then frees them for reuse. Only one backend may vacuum a heap at a time. It is lazy_scan_heap
// and lazy_vacuum, in vacuumlazy.c.
func (t *Table) Vacuum(cleanIndexes func(dead []pg.TID)) {
	t.backend.UseRing(access.VacuumRing)
	var dead []pg.TID
	blocks := t.backend.Blocks(t.main())
	for block := pg.BlockNumber(0); block < blocks; {
		next := t.nextToVacuum(block, blocks)
		if next-block >= MinSkip {
			block = next
		}
		for ; block <= next; block++ {
			dead = t.vacuumPage(block, dead)
			t.backend.Yield()
		}
	}
	t.Release()
	if len(dead) > 0 {
		cleanIndexes(dead)
	}
	for len(dead) > 0 {
		dead = t.freeDead(dead)
		t.backend.Yield()
	}
	t.Release()
	t.backend.UseRing(access.NoRing)
	t.freeSpace.Vacuum()
}

// nextToVacuum is the first page from block on that is not all-visible, or else the last page.
func (t *Table) nextToVacuum(block, blocks pg.BlockNumber) pg.BlockNumber {
	for ; block < blocks-1; block++ {
		t.pinMap(newPage, t.rel.Page(block))
		if vm.Get(t.maps[newPage].Page, block)&vm.AllVisible == 0 {
			break
		}
	}
	return block
}

func (t *Table) visit(block pg.BlockNumber) *page.Page {
	t.pinMap(newPage, t.rel.Page(block))
	t.moveTo(block)
	return t.current.Page
}

// vacuumPage appends the page's dead line pointers. It leaves unpruned a page that somebody else has pinned.
func (t *Table) vacuumPage(block pg.BlockNumber, dead []pg.TID) []pg.TID {
	p, before := t.visit(block), len(dead)
	if !p.IsNew() && t.backend.SolePin(t.current) {
		t.prune(t.current, t.backend.Horizon(), opPruneVacuumScan)
	}
	for offset, last := pg.Offset(1), lastOffset(p); offset <= last; offset++ {
		if p.ItemID(offset).State() == page.Dead {
			dead = append(dead, pg.TID{Block: block, Offset: offset})
		}
	}
	t.backend.Charge(cost.ScanRow, int(lastOffset(p)))
	if len(dead) == before {
		t.finishPage()
	}
	return dead
}

// freeDead frees the line pointers of the first page in the list, and returns the rest. It is lazy_vacuum_heap_page.
func (t *Table) freeDead(dead []pg.TID) []pg.TID {
	block := dead[0].Block
	t.visit(block)
	t.pruner.reset()
	for ; len(dead) > 0 && dead[0].Block == block; dead = dead[1:] {
		t.pruner.nowUnused = appendOffset(t.pruner.nowUnused, dead[0].Offset)
	}
	t.logPrune(t.current, opPruneVacuumCleanup, 0)
	t.finishPage()
	return dead
}

// finishPage tells both maps how vacuum leaves the current page.
func (t *Table) finishPage() {
	p, block := t.current.Page, t.current.ID.Block
	if !p.IsNew() {
		if bits, newest := t.visibility(); bits&^vm.Get(t.maps[newPage].Page, block) != 0 {
			t.setVisible(t.current, bits, newest)
		}
	}
	free := FreeSpace(p)
	t.unpin(&t.current)
	t.freeSpace.Record(block, free)
}

// visibility is the map bits that the current page deserves, and its youngest xmin that is not
// frozen. It is heap_page_is_all_visible.
func (t *Table) visibility() (bits vm.Bits, newest pg.XID) {
	p, horizon, check := t.current.Page, t.backend.Horizon(), visibilityCheck{backend: t.backend, buffer: t.current}
	defer check.done()
	bits = vm.Both
	for offset, last := pg.Offset(1), lastOffset(p); offset <= last; offset++ {
		tuple := At(p, offset)
		switch {
		case p.ItemID(offset).State() == page.Dead:
			return 0, pg.InvalidXID
		case tuple == nil:
		case check.vacuumStatus(tuple, horizon) != live || !tuple.Frozen() && !tuple.Xmin().Precedes(horizon):
			return 0, pg.InvalidXID
		case !tuple.Frozen():
			bits, newest = vm.AllVisible, newer(newest, tuple.Xmin())
		case tuple.Xmax() != pg.InvalidXID:
			bits = vm.AllVisible
		}
	}
	return bits, newest
}

// Truncate gives back the empty pages at the heap's end, and reports whether there were any. The
// caller keeps other backends out meanwhile, and then has them Forget. It is lazy_truncate_heap.
func (t *Table) Truncate() bool {
	blocks := t.backend.Blocks(t.main())
	keep := blocks
	for ; keep > 0; keep-- {
		t.moveTo(keep - 1)
		if !isEmpty(t.current.Page) {
			break
		}
	}
	t.Release()
	if keep == blocks {
		return false
	}
	t.backend.XID() // PostgreSQL takes one with the exclusive lock
	t.backend.Truncate(t.rel, keep)
	t.Forget()
	t.freeSpace.Vacuum()
	return true
}

func isEmpty(p *page.Page) bool {
	for offset, last := pg.Offset(1), lastOffset(p); offset <= last; offset++ {
		if p.ItemID(offset).State() != page.Unused {
			return false
		}
	}
	return true
}
