package btree

import (
	"math"

	"walsim/engine/access"
	"walsim/engine/format/le"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
)

// How full, in percent, a node is left when later inserts are expected to its right.
const (
	leafFill      = 90
	innerFill     = 70
	duplicateFill = 96
	evenFill      = 50
)

// overfull is a full node's items together with the one that does not fit, in key order and counted from 0.
type overfull struct {
	Node
	added   tuple
	addedAt pg.Offset
}

func (o overfull) count() int { return int(o.MaxOffset()-o.First()) + 2 }

// offset is the first old item at or after the i-th.
func (o overfull) offset(i int) pg.Offset {
	offset := o.First() + pg.Offset(i)
	if offset > o.addedAt {
		return offset - 1
	}
	return offset
}

func (o overfull) item(i int) tuple {
	if o.First()+pg.Offset(i) == o.addedAt {
		return o.added
	}
	return o.tuple(o.offset(i))
}

func (o overfull) key(i int) int32 { return o.item(i).entry().Key }

// split is _bt_split: it divides a full node, and logs the first of a split's two records. It
// returns false, and splits nothing, if vacuum made room while it waited for pages. The new page
// then stays empty, as it does when a crash comes first.
func (ix *Index) split(b access.Backend, left pinned, added tuple, child pinned) bool {
	right, sibling := ix.pinNewPage(b), pinned{}
	if left.Next() != NoSibling {
		sibling = ix.pin(b, left.Next())
	}
	divide := !left.fits(added)
	if divide {
		b.Insert(draftSplit(b, left, right, sibling, child, added))
	}
	right.release(b)
	sibling.release(b)
	return divide
}

// StartsSplit reports whether d is the first of a split's two records. Unlike
// any other record's, its insertion may block.
func StartsSplit(d *wal.Draft) bool {
	return d.Rmgr == wal.RmgrBtree && (d.Info == opSplitLeft || d.Info == opSplitRight)
}

func draftSplit(log access.Log, left, right, sibling, child pinned, added tuple) *wal.Draft {
	all := overfull{left.Node, added, left.position(added.entry())}
	stay := all.splitPoint()
	half := leftHalf{firstRight: all.offset(stay), addedAt: all.addedAt, right: right.block()}
	op := opSplitRight
	if int(all.addedAt-left.First()) < stay {
		op, half.added = opSplitLeft, added
	}

	var highKey, keyless tupleSpace
	initNode(right.Page, links{prev: left.block(), next: left.Next(), level: left.Level()})
	if sibling.buffer != nil {
		right.push(left.tuple(HighKey))
	}
	if first := all.item(stay); left.Level() == 0 {
		half.highKey = highKey.leafHighKey(all.item(stay-1).entry(), first.entry())
		right.push(first)
	} else {
		half.highKey = highKey.pivot(first.entry(), first.block())
		right.push(keyless.keyless(first.block()))
	}
	for i := stay + 1; i < all.count(); i++ {
		right.push(all.item(i))
	}
	left.keepLeft(half)

	const postingPosition = 0
	d := log.Draft(wal.RmgrBtree, op)
	d.Main = le.AppendUint32(d.Main, left.Level())
	for _, field := range [...]pg.Offset{half.firstRight, half.addedAt, postingPosition} {
		d.Main = le.AppendUint16(d.Main, uint16(field))
	}
	ref := left.addTo(d, 0, 0)
	ref.Data = append(append(ref.Data, half.added...), half.highKey...)
	ref = right.addTo(d, 1, wal.WillInit)
	ref.Data = append(ref.Data, right.items()...)
	if sibling.buffer != nil {
		sibling.setPrev(right.block())
		sibling.addTo(d, 2, 0)
	}
	child.completeSplit(d, 3)
	return d
}

// splitPoint is how many items stay on the left. The last node of a level is left nearly full,
// since keys that rise never come back to it; any other is halved. A leaf is then divided between
// different keys, however far off, and an inner node at a short pivot nearby, to keep the bound
// that moves up short. It is _bt_findsplitloc.
func (o overfull) splitPoint() int {
	last := o.Next() == NoSibling
	fill := evenFill
	if o.Level() > 0 {
		if last {
			fill = innerFill
		}
		ideal, _ := o.nearest(fill, anywhere)
		reach := o.count() * 75 / 1000 // INTERNAL_SPLIT_DISTANCE
		short, found := o.nearest(fill, func(stay int) bool {
			return len(o.item(stay)) == entrySize && max(stay-ideal, ideal-stay) <= reach
		})
		if found {
			return short
		}
		return ideal
	}
	if last {
		fill = leafFill
	}
	if stay, found := o.nearest(fill, func(stay int) bool { return o.key(stay-1) != o.key(stay) }); found {
		return stay
	}
	if last || o.Entry(HighKey).Key != o.key(0) {
		fill = duplicateFill // the key's last leaf, where its new rows tend to go
	}
	stay, _ := o.nearest(fill, anywhere)
	return stay
}

func anywhere(int) bool { return true }

// nearest finds the allowed point where both halves fit, and the left one's
// share of the free space comes closest to what fill leaves.
func (o overfull) nearest(fill int, allowed func(stay int) bool) (best int, found bool) {
	leftFree, rightFree := nodeSpace, o.Upper()-o.Lower()-len(o.added)-page.ItemIDSize
	least := math.MaxInt
	for stay := 1; stay < o.count(); stay++ {
		moved, first := len(o.item(stay-1))+page.ItemIDSize, len(o.item(stay))
		leftFree, rightFree = leftFree-moved, rightFree+moved
		// The first item on the right also becomes the left's high key.
		left, right := leftFree-first-page.ItemIDSize, rightFree
		if o.Level() == 0 {
			left -= maxPivotSize - entrySize
		} else {
			right += first - tupleHeaderSize
		}
		delta := fill*left - (100-fill)*right
		delta = max(delta, -delta)
		if left >= 0 && right >= 0 && delta < least && allowed(stay) {
			best, least, found = stay, delta, true
		}
	}
	return best, found
}
