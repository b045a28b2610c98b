package btree

import (
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
)

// parts divides a leaf tuple into its header with the key, and its heap TIDs.
func (t tuple) parts() (head tuple, tids []byte) {
	if t.info()&infoAltTID == 0 || t.status()&isPosting == 0 {
		return t, t[:tidSize]
	}
	start, size := uint64(t.block()), uint64(t.status()&countMask)*tidSize
	if start < tupleHeaderSize || start+size > uint64(len(t)) {
		pg.Raisef("a posting list of %d bytes cannot have %d bytes of TIDs from byte %d", len(t), size, start)
	}
	return t[:start], t[start : start+size]
}

func leafSize(head tuple, tids []byte) int {
	if len(tids) == tidSize {
		return pg.Align(len(head))
	}
	return pg.Align(len(head) + len(tids))
}

// join is the reverse of parts. It fills a tuple of leafSize bytes.
func (t tuple) join(head tuple, tids []byte) {
	clear(t[copy(t, head):])
	info := head.info()&^(infoSizeMask|infoAltTID) | uint16(len(t))
	if len(tids) == tidSize {
		copy(t, tids)
		t.setInfo(info)
		return
	}
	copy(t[len(head):], tids)
	putTID(t, pg.TID{Block: pg.BlockNumber(len(head)), Offset: pg.Offset(len(tids)/tidSize) | isPosting})
	t.setInfo(info | infoAltTID)
}

// splitPosting makes way for a tuple whose TID falls inside the posting list at offset. The list
// takes that TID at the given position and keeps its size, by giving up its last TID, which is
// returned for the new tuple to carry instead. It is _bt_swap_posting.
func (n Node) splitPosting(offset pg.Offset, position int, added tuple) (last [tidSize]byte) {
	_, tids := n.tuple(offset).parts()
	at := position * tidSize
	if at == 0 || at >= len(tids) {
		pg.Raisef("B-tree item %d has %d TIDs, and cannot be split at TID %d", offset, len(tids)/tidSize, position)
	}
	copy(last[:], tids[len(tids)-tidSize:])
	copy(tids[at+tidSize:], tids[at:])
	copy(tids[at:], added[:tidSize])
	return last
}

// dropTIDs removes the TIDs at the given positions from a posting list. It is _bt_update_posting.
func (n Node) dropTIDs(offset pg.Offset, positions offsets) {
	var space [pg.BlockSize]byte
	head, tids := tuple(append(space[:0], n.tuple(offset)...)).parts()
	kept, next := tids[:0], 0
	for at := 0; at < len(tids); at += tidSize {
		if next < positions.count() && int(positions.at(next))*tidSize == at {
			next++
		} else {
			kept = append(kept, tids[at:at+tidSize]...)
		}
	}
	if next < positions.count() || len(kept) == 0 {
		pg.Raisef("B-tree item %d has %d TIDs, and cannot lose the %d listed", offset, len(tids)/tidSize, positions.count())
	}
	n.shrink(offset, leafSize(head, kept)).join(head, kept)
}

// deduplicate merges runs of equal keys into posting lists. Each run is a BTDedupInterval:
// its first offset and its length.
func (n Node) deduplicate(runs offsets) {
	var space page.Page
	var tidSpace [pg.BlockSize]byte
	old := n.moveItemsTo(&space)
	for offset := HighKey; offset <= old.MaxOffset(); {
		if runs.count() < 2 || runs.at(0) != offset || runs.at(1) == 0 {
			n.push(old.tuple(offset))
			offset++
			continue
		}
		head, _ := old.tuple(offset).parts()
		merged := tidSpace[:0]
		for range runs.at(1) {
			_, tids := old.tuple(offset).parts()
			merged = append(merged, tids...)
			offset++
		}
		n.reserve(n.MaxOffset()+1, leafSize(head, merged)).join(head, merged)
		runs = runs[4:]
	}
	if len(runs) > 0 {
		pg.Raisef("a B-tree page of %d items has no run of duplicates at item %d", old.MaxOffset(), runs.at(0))
	}
	n.unflag(flagHasGarbage)
}
