// Package vm is the visibility map, visibilitymap.c: two bits for each heap page, which
// say that all its tuples are visible to everyone, and that all are frozen.
//
//	| page header | 4 heap pages to a byte, lowest bits first ... |
//
// A bit may be clear when it could be set, but never the other way round, since
// vacuum and index-only scans believe it without looking. So the map has no resource
// manager of its own: a bit changes in the heap record that makes it true or false.
// One map page covers 255 MB of heap, which makes it the hottest page of a recovery.
package vm

import (
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
)

// Bits is what the map holds for one heap page.
type Bits uint8

// The bits. AllFrozen is set only together with AllVisible.
const (
	AllVisible Bits = 1
	AllFrozen  Bits = 2
	Both            = AllVisible | AllFrozen
)

const (
	blocksPerByte = 4

	// BlocksPerPage is how many heap pages one map page covers.
	BlocksPerPage = (pg.BlockSize - page.HeaderSize) * blocksPerByte
)

// PageOf names the map page that covers a heap page.
func PageOf(heap pg.PageID) pg.PageID {
	return heap.Rel.Fork(pg.VMFork).Page(heap.Block / BlocksPerPage)
}

func locate(block pg.BlockNumber) (at int, shift uint) {
	return page.HeaderSize + int(block%BlocksPerPage/blocksPerByte), uint(block % blocksPerByte * 2)
}

// Get reads a heap page's bits from the map page that covers it.
func Get(p *page.Page, block pg.BlockNumber) Bits {
	at, shift := locate(block)
	return Bits(p[at]>>shift) & Both
}

// Set sets bits of a heap page. It initialises a new map page.
func Set(p *page.Page, block pg.BlockNumber, bits Bits) {
	if p.IsNew() {
		p.Init(0)
	}
	at, shift := locate(block)
	p[at] |= byte(bits&Both) << shift
}

// Clear clears bits of a heap page, and reports whether any was set.
func Clear(p *page.Page, block pg.BlockNumber, bits Bits) bool {
	at, shift := locate(block)
	before := p[at]
	p[at] &^= byte(bits) << shift
	return p[at] != before
}

// Length is how many map pages a heap of the given length needs. If hasTail,
// the last of them reaches past the heap, and a truncation must ClearTail it.
func Length(heapBlocks pg.BlockNumber) (blocks pg.BlockNumber, hasTail bool) {
	if heapBlocks%BlocksPerPage == 0 {
		return heapBlocks / BlocksPerPage, false
	}
	return heapBlocks/BlocksPerPage + 1, true
}

// ClearTail forgets the heap pages from heapBlocks on, in the map's last page. It is part of
// visibilitymap_prepare_truncate.
func ClearTail(p *page.Page, heapBlocks pg.BlockNumber) {
	at, shift := locate(heapBlocks)
	p[at] &= 1<<shift - 1
	clear(p[at+1:])
}

// Fill makes the given page of the map of a heap whose pages are all frozen.
func Fill(p *page.Page, block, heapBlocks pg.BlockNumber) {
	p.Init(0)
	for at := page.HeaderSize; at < pg.BlockSize; at++ {
		p[at] = 0xFF
	}
	if block == heapBlocks/BlocksPerPage {
		ClearTail(p, heapBlocks)
	}
}
