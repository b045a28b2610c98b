package btree

import (
	"walsim/engine/le"
	"walsim/engine/page"
	"walsim/engine/pg"
)

// LeafEntry is an entry of a leaf, and whether a search has killed it.
type LeafEntry struct {
	Entry
	Killed bool
}

// AppendLeafEntries appends the entries from an offset on, for as long as each is a plain
// one that is above the one before. It is the quick way through a sound leaf, and raises nothing.
func (n Node) AppendLeafEntries(entries []LeafEntry, from pg.Offset, above Entry) []LeafEntry {
	upper := n.Upper()
	for offset, last := from, n.MaxOffset(); offset <= last; offset++ {
		id := n.ItemID(offset)
		if id.Len() != entrySize || id.Start() < upper || id.Start() > prevAt-entrySize {
			break
		}
		t := tuple(n.Page[id.Start():][:entrySize])
		e := Entry{int32(le.Uint32(t[tupleHeaderSize:])), readTID(t)}
		if t.info()&infoAltTID != 0 || e.Key <= above.Key && e.Compare(above) <= 0 {
			break
		}
		entries, above = append(entries, LeafEntry{e, id.State() == page.Dead}), e
	}
	return entries
}
