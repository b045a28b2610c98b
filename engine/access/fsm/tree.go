// Package fsm is the free-space map, which finds a heap page with room for a tuple:
// PostgreSQL's freespace.c and fsmpage.c.
//
// It keeps one byte for each heap page: its free space in steps of 32 bytes.
// Those bytes are the leaves of a binary tree in which each parent holds the
// larger of its children, so that the root alone tells whether a search can succeed.
//
//	| page header | next slot | 4,095 inner nodes, root first | 4,069 leaves |
//
// Map pages form such a tree in turn, three levels deep and stored depth first.
//
// The map is only a hint. No record describes it, a change to a bottom page
// reaches the upper ones only at the next vacuum, and whoever finds it wrong
// corrects it. Redo updates it as a side effect of heap records, and so reads
// pages that no record names and that no prefetcher can foresee.
package fsm

import (
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
)

const (
	nextSlotAt = page.HeaderSize
	nodesAt    = nextSlotAt + 4
	nodeCount  = pg.BlockSize - nodesAt
	innerNodes = pg.BlockSize/2 - 1
	slotCount  = nodeCount - innerNodes
)

// category is free space in steps of 32 bytes, as fsm_space_avail_to_cat gives it.
type category = uint8

const (
	step         = 32
	largestTuple = 8160
)

func categoryOf(free int) category {
	if free >= largestTuple {
		return 255
	}
	return category(min(free/step, 254))
}

// categoryFor is the least that has the needed bytes: fsm_space_needed_to_cat.
func categoryFor(needed int) category { return category(min((needed+step-1)/step, 255)) }

// node reads the tree, whose last level stops short at the end of the page.
func node(p *page.Page, n int) category {
	if n >= nodeCount {
		return 0
	}
	return p[nodesAt+n]
}

func largerChild(p *page.Page, n int) category { return max(node(p, 2*n+1), node(p, 2*n+2)) }

// setSlot is fsm_set_avail: it sets a leaf, corrects its ancestors, and reports whether the page changed.
func setSlot(p *page.Page, slot int, value category) bool {
	n := innerNodes + slot
	if node(p, n) == value && value <= node(p, 0) {
		return false
	}
	if p.IsNew() {
		p.Init(0)
	}
	p[nodesAt+n] = value
	for n > 0 {
		n = (n - 1) / 2
		p[nodesAt+n] = largerChild(p, n)
	}
	return true
}

// rebuild is fsm_rebuild_page.
func rebuild(p *page.Page) {
	for n := innerNodes - 1; n >= 0; n-- {
		p[nodesAt+n] = largerChild(p, n)
	}
}

// firstFrom is the first slot at or after from, under node n, that holds at
// least want, or -1. The node covers width slots from first on.
func firstFrom(p *page.Page, n, first, width, from int, want category) int {
	if first+width <= from || node(p, n) < want {
		return -1
	}
	if width == 1 {
		return first
	}
	if slot := firstFrom(p, 2*n+1, first, width/2, from, want); slot >= 0 {
		return slot
	}
	return firstFrom(p, 2*n+2, first+width/2, width/2, from, want)
}

// findSlot searches round the page from where the last search ended, and returns -1 if nothing has
// room. With spread, the next search starts one slot further on, so that concurrent backends fill
// different pages. It is fsm_search_avail.
func findSlot(p *page.Page, want category, spread bool) int {
	slot := firstFrom(p, 0, 0, innerNodes+1, int(p.Uint32(nextSlotAt)%slotCount), want)
	if slot < 0 {
		slot = firstFrom(p, 0, 0, innerNodes+1, 0, want)
	}
	if slot >= 0 {
		next := slot
		if spread {
			next++
		}
		p.SetUint32(nextSlotAt, uint32(next))
	}
	return slot
}
