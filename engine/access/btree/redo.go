package btree

import (
	"walsim/engine/access"
	"walsim/engine/format/le"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host/cost"
)

// The kinds of record: XLOG_BTREE_* in nbtxlog.h.
const (
	opInsertLeaf uint8 = iota << 4
	opInsertUpper
	opInsertMeta
	opSplitLeft // the new item went to the left half
	opSplitRight
	opInsertPosting
	opDedup
	opDelete
	opUnlinkPage
	opUnlinkPageMeta
	opNewRoot
	opMarkHalfDead
	opVacuum
	opReusePage
	opMetaCleanup
)

// Redo applies a Btree record. It raises an error if the record does not fit its pages. It is
// btree_redo, in nbtxlog.c.
func Redo(r access.Replay, rec *wal.Record) {
	d := redoer{r, rec}
	switch op := rec.Op(); op {
	case opInsertLeaf, opInsertPosting:
		d.insert(op == opInsertPosting)
	case opInsertUpper, opInsertMeta:
		d.completeSplit(1)
		d.insert(false)
		d.meta(2)
	case opSplitLeft, opSplitRight:
		d.split(op == opSplitLeft)
	case opNewRoot:
		d.newRoot()
	case opDedup:
		d.dedup()
	case opVacuum:
		d.remove(d.main(4))
	case opDelete:
		d.remove(d.main(8)[4:]) // after the horizon, which only a standby needs
	case opMarkHalfDead:
		d.markHalfDead()
	case opUnlinkPage, opUnlinkPageMeta:
		d.unlink()
	case opMetaCleanup:
		d.meta(0)
	case opReusePage: // only warns a standby's queries
	default:
		pg.Raisef("unknown Btree record 0x%02X", op)
	}
}

type redoer struct {
	access.Replay
	rec *wal.Record
}

func (d redoer) main(size int) []byte {
	need(d.rec.Main, size)
	return d.rec.Main
}

// pendingNode returns the page of a block reference and that reference's data, if the record has
// yet to be applied to it.
func (d redoer) pendingNode(id uint8) (n Node, data []byte, pending bool) {
	p := d.Block(id)
	if p == nil {
		return Node{}, nil, false
	}
	ref := d.rec.Block(id)
	return mustBeNode(ref.Page, p), ref.Data, true
}

// initPage is pendingNode for a page that the record builds from nothing.
func (d redoer) initPage(id uint8) (p *page.Page, data []byte) {
	if ref := d.rec.Block(id); ref != nil {
		return d.Init(id), ref.Data
	}
	return nil, nil
}

func (d redoer) blockNumber(id uint8) pg.BlockNumber {
	if ref := d.rec.Block(id); ref != nil {
		return ref.Page.Block
	}
	return NoSibling
}

func blockAt(data []byte, at int) pg.BlockNumber { return pg.BlockNumber(le.Uint32(data[at:])) }

func (d redoer) meta(id uint8) {
	if p, data := d.initPage(id); p != nil {
		writeMeta(p, data)
	}
}

// completeSplit is _bt_clear_incomplete_split.
func (d redoer) completeSplit(id uint8) {
	if child, _, pending := d.pendingNode(id); pending {
		child.unflag(flagIncompleteSplit)
	}
}

// insert is btree_xlog_insert.
func (d redoer) insert(intoPosting bool) {
	n, data, pending := d.pendingNode(0)
	if !pending {
		return
	}
	offset := offsets(d.main(2)).at(0)
	if !intoPosting {
		n.insert(offset, data)
		return
	}
	need(data, 2+tupleHeaderSize)
	added := tuple(data[2:])
	last := n.splitPosting(offset-1, int(le.Uint16(data)), added)
	n.insert(offset, added)
	copy(n.tuple(offset), last[:])
}

// split is btree_xlog_split.
func (d redoer) split(addedOnLeft bool) {
	main := d.main(10)
	level, postingAt := le.Uint32(main), int(le.Uint16(main[8:]))
	half := leftHalf{firstRight: offsets(main).at(2), addedAt: offsets(main).at(3), right: d.blockNumber(1)}
	d.completeSplit(3)
	if p, items := d.initPage(1); p != nil {
		d.Charge(cost.RedoPrune, 1)
		initNode(p, links{prev: d.blockNumber(0), next: d.blockNumber(2), level: level}).setItems(items)
	}
	if left, data, pending := d.pendingNode(0); pending {
		d.Charge(cost.RedoPrune, 1)
		var added tuple
		if addedOnLeft || postingAt != 0 {
			added, data = cutTuple(data)
		}
		if postingAt != 0 {
			last := left.splitPosting(half.addedAt-1, postingAt, added)
			added = append(last[:], added[tidSize:]...)
		}
		if addedOnLeft {
			half.added = added
		}
		half.highKey, _ = cutTuple(data)
		left.keepLeft(half)
	}
	if sibling, _, pending := d.pendingNode(2); pending {
		sibling.setPrev(half.right)
	}
}

// newRoot is btree_xlog_newroot.
func (d redoer) newRoot() {
	if p, items := d.initPage(0); p != nil {
		initNode(p, links{level: le.Uint32(d.main(8)[4:]), flags: flagRoot}).setItems(items)
	}
	d.completeSplit(1)
	d.meta(2)
}

// cutOffsets takes a list of count numbers from the front of data.
func cutOffsets(data []byte, count pg.Offset) (list offsets, rest []byte) {
	size := 2 * int(count)
	need(data, size)
	return data[:size], data[size:]
}

// dedup is btree_xlog_dedup.
func (d redoer) dedup() {
	if n, data, pending := d.pendingNode(0); pending {
		d.Charge(cost.RedoPrune, 1)
		runs, _ := cutOffsets(data, 2*offsets(d.main(2)).at(0))
		n.deduplicate(runs)
	}
}

// remove is btree_xlog_delete and btree_xlog_vacuum. counts holds the number of items deleted, and
// then of posting lists shortened.
func (d redoer) remove(counts offsets) {
	n, data, pending := d.pendingNode(0)
	if !pending {
		return
	}
	d.Charge(cost.RedoPrune, 1)
	doomed, data := cutOffsets(data, counts.at(0))
	shortened, data := cutOffsets(data, counts.at(1))
	for i := range shortened.count() {
		var count, positions offsets
		count, data = cutOffsets(data, 1)
		positions, data = cutOffsets(data, count.at(0))
		n.dropTIDs(shortened.at(i), positions)
	}
	n.remove(doomed)
	n.unflag(flagHasGarbage)
}

// markHalfDead is the first step of deleting an empty leaf: its key space, and that of any
// ancestors that have no other child, passes to the right. It is btree_xlog_mark_page_halfdead.
func (d redoer) markHalfDead() {
	main := d.main(20)
	if parent, _, pending := d.pendingNode(1); pending {
		offset := offsets(main).at(0)
		parent.tuple(offset).setBlock(parent.Downlink(offset + 1))
		parent.removeOne(offset + 1)
	}
	d.halfDeadLeaf(0, main[8:])
}

// halfDeadLeaf rebuilds an emptied leaf. blocks holds its left and right siblings, and then the
// highest of its ancestors that has yet to be unlinked, which the leaf keeps in its high key.
func (d redoer) halfDeadLeaf(id uint8, blocks []byte) {
	if p, _ := d.initPage(id); p != nil {
		var space tupleSpace
		initNode(p, links{prev: blockAt(blocks, 0), next: blockAt(blocks, 4), flags: flagHalfDead}).push(space.keyless(blockAt(blocks, 8)))
	}
}

// unlink is the second step, once for each level: the siblings are linked to each other, and the
// page keeps only the transaction id after which it may be reused. It is btree_xlog_unlink_page.
func (d redoer) unlink() {
	main := d.main(36)
	prev, next, level, safeXID := blockAt(main, 0), blockAt(main, 4), le.Uint32(main[8:]), main[16:24]
	if left, _, pending := d.pendingNode(1); pending {
		left.setNext(next)
	}
	if p, _ := d.initPage(0); p != nil {
		initNode(p, links{prev: prev, next: next, level: level, flags: flagDeleted | flagHasFullXID})
		p.SetLower(page.HeaderSize + copy(p[page.HeaderSize:], safeXID))
	}
	if right, _, pending := d.pendingNode(2); pending {
		right.setPrev(prev)
	}
	d.halfDeadLeaf(3, main[24:])
	d.meta(4)
}
