package btree

import (
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
)

// LeafEntry is an entry of a leaf, and whether a search has killed it.
type LeafEntry struct {
	Entry
	Killed bool
}

// fitsEntry reports whether a line pointer leads to an item of an entry's size, among the
// items. Unlike Node.tuple it raises nothing, and so is small enough to inline.
func fitsEntry(id page.ItemID, upper int) bool {
	return id.Len() == entrySize && id.Start() >= upper && id.Start() <= prevAt-entrySize
}

// AppendLeafEntries is the quick way through a sound leaf. It appends the entries from an offset on,
// and stops, raising nothing, at an item that is malformed, a posting list, or not above the one before.
func (n Node) AppendLeafEntries(entries []LeafEntry, from pg.Offset, above Entry) []LeafEntry {
	upper := n.Upper()
	for offset, last := from, n.MaxOffset(); offset <= last; offset++ {
		id := n.ItemID(offset)
		if !fitsEntry(id, upper) {
			break
		}
		t := tuple(n.Page[id.Start():][:entrySize])
		e := Entry{t.key(), readTID(t)}
		if t.info()&infoAltTID != 0 || e.Key <= above.Key && e.Compare(above) <= 0 {
			break
		}
		entries = append(entries, LeafEntry{e, id.State() == page.Dead})
		above = e
	}
	return entries
}
