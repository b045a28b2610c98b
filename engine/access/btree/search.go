package btree

import (
	"walsim/engine/access"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
)

// Index is an index of one int4 column. The backends of one server must share
// one Index, and the next server needs a new one.
type Index struct {
	Rel pg.Rel

	root pg.BlockNumber // the metapage's, once that has been read
	// splitLock is held from a split until its parent has the downlink. Under it
	// no other backend changes an inner node or the bounds of a leaf.
	splitLock host.Mutex
}

// Reader is the part of a backend that a search needs.
type Reader interface {
	Pin(id pg.PageID) *access.Buffer
	Unpin(b *access.Buffer)
	MarkHint(b *access.Buffer, flags wal.BlockFlag)
}

// pinned is a node in the pool.
type pinned struct {
	Node
	buffer *access.Buffer
}

func (n pinned) block() pg.BlockNumber { return n.buffer.ID.Block }

func (n pinned) addTo(d *wal.Draft, id uint8, flags wal.BlockFlag) *wal.DraftBlock {
	return d.Add(id, n.buffer.ID, n.Page, flags|wal.Standard)
}

func mustBeNode(id pg.PageID, p *page.Page) Node {
	n, err := AsNode(p)
	if err != nil {
		pg.Raisef("%s: %w", id, err)
	}
	return n
}

func (ix *Index) pin(b Reader, block pg.BlockNumber) pinned {
	buffer := b.Pin(ix.Rel.Page(block))
	return pinned{mustBeNode(buffer.ID, buffer.Page), buffer}
}

// follow trades a node for one that it links to, which must be on the given level.
func (ix *Index) follow(b Reader, from pinned, to pg.BlockNumber, level uint32) pinned {
	b.Unpin(from.buffer)
	n := ix.pin(b, to)
	if n.Level() != level || to == MetaBlock {
		pg.Raisef("%s: a link to level %d leads to it, but it is not on that level", n.buffer.ID, level)
	}
	return n
}

func (ix *Index) readRoot(b Reader) pg.BlockNumber {
	meta := b.Pin(ix.Rel.Page(MetaBlock))
	root, _, err := Root(meta.Page)
	if err != nil {
		pg.Raisef("%s: %w", meta.ID, err)
	}
	b.Unpin(meta)
	return root
}

// hasRoot reports whether the index ever had an entry.
func (ix *Index) hasRoot(b Reader) bool {
	if ix.root == NoSibling {
		ix.root = ix.readRoot(b)
	}
	return ix.root != NoSibling
}

// position is the first offset whose entry is not below e. It is _bt_binsrch.
func (n Node) position(e Entry) pg.Offset {
	low, high := n.First(), n.MaxOffset()+1
	if n.Level() > 0 {
		low++ // past the keyless pivot
	}
	for upper := n.Upper(); low < high; {
		// For speed, the whole entry is decoded only if the key does not decide.
		middle, key := (low+high)/2, e.Key
		if id := n.ItemID(middle); fitsEntry(id, upper) {
			key = tuple(n.Page[id.Start():]).key()
		}
		if key < e.Key || key == e.Key && n.Entry(middle).Compare(e) < 0 {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func (n Node) endsBefore(e Entry) bool {
	return n.Next() != NoSibling && n.Entry(HighKey).Compare(e) < 0
}

// stepRight insists that bounds rise, so that damaged links cannot lead in a circle.
func (ix *Index) stepRight(b Reader, from pinned) pinned {
	bound := from.Entry(HighKey)
	n := ix.follow(b, from, from.Next(), from.Level())
	n.checkAbove(bound)
	return n
}

func (n pinned) checkAbove(leftBound Entry) {
	if n.Next() != NoSibling && n.Entry(HighKey).Compare(leftBound) <= 0 {
		pg.Raisef("%s: its high key is not above its left sibling's", n.buffer.ID)
	}
}

// descend pins the node of the given level where e belongs. A writer is instead given the first
// node on the way whose split is incomplete, if there is one. It is _bt_search, with
// _bt_moveright.
func (ix *Index) descend(b Reader, e Entry, level uint32, writer bool) pinned {
	n := ix.pin(b, ix.root)
	for {
		switch {
		case writer && n.SplitIncomplete():
			return n
		case n.endsBefore(e):
			n = ix.stepRight(b, n)
		case n.Level() <= level:
			return n
		default:
			n = ix.follow(b, n, n.Downlink(n.position(e)-1), n.Level()-1)
		}
	}
}

// Verdict is what a search's visitor makes of a heap tuple.
type Verdict uint8

// The verdicts.
const (
	Next Verdict = iota // go on to the next entry
	Stop
	Kill // no snapshot can see any version at this TID: mark the entry, and go on
)

// Search visits the key's entries in the order of their TIDs, skipping killed
// ones. It holds no pin during a visit, which may block. Entries inserted after
// it began may be missed.
func (ix *Index) Search(b Reader, key int32, visit func(pg.TID) Verdict) {
	if !ix.hasRoot(b) {
		return
	}
	lowest := Entry{key, pg.TID{Offset: 1}}
	for leaf := ix.descend(b, lowest, 0, false); ; {
		next := NoSibling
		var bound Entry
		if leaf.Next() != NoSibling {
			bound = leaf.Entry(HighKey)
			if bound.Key == key {
				next = leaf.Next()
			}
		}
		stopped := ix.visitLeaf(b, leaf, lowest, visit)
		if stopped || next == NoSibling {
			return
		}
		leaf = ix.pin(b, next)
		leaf.checkAbove(bound)
	}
}

// visitLeaf unpins the leaf once it has copied the matches out: _bt_readpage, and then _bt_killitems.
func (ix *Index) visitLeaf(b Reader, leaf pinned, lowest Entry, visit func(pg.TID) Verdict) (stopped bool) {
	type match struct {
		tid    pg.TID
		offset pg.Offset
	}
	matches := make([]match, 0, 32)
	for offset := leaf.position(lowest); offset <= leaf.MaxOffset(); offset++ {
		e := leaf.Entry(offset)
		if e.Key != lowest.Key {
			break
		}
		if leaf.ItemID(offset).State() != page.Dead {
			matches = append(matches, match{e.TID, offset})
		}
	}
	block, lsn := leaf.block(), leaf.LSN()
	b.Unpin(leaf.buffer)

	killed := matches[:0]
	for _, m := range matches {
		verdict := visit(m.tid)
		if verdict == Stop {
			stopped = true
			break
		}
		if verdict == Kill {
			killed = append(killed, m)
		}
	}
	if len(killed) == 0 {
		return stopped
	}
	// Had the leaf changed, vacuum might have freed a TID for a live row to reuse.
	leaf = ix.pin(b, block)
	if leaf.LSN() == lsn {
		for _, m := range killed {
			leaf.setState(m.offset, page.Dead)
		}
		leaf.flag(flagHasGarbage)
		b.MarkHint(leaf.buffer, wal.Standard)
	}
	b.Unpin(leaf.buffer)
	return stopped
}
