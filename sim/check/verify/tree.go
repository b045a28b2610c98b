package verify

import (
	"errors"
	"math"

	"walsim/engine/access/btree"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
)

// downlink is what a parent says of a child: all its entries are above a bound.
type downlink struct {
	child pg.BlockNumber
	above btree.Entry
}

// lowest is below every entry, since no TID is zero.
var lowest = btree.Entry{Key: math.MinInt32}

// treeWalk checks a B-tree one level at a time, from left to right.
type treeWalk struct {
	*checker
	rel      pg.Rel
	visit    func(id pg.PageID, entries []btree.LeafEntry)
	children []downlink // gathered for the next level
}

// walkTree visits an index's entries in order, and raises an error at the first
// flaw in its structure.
func (c *checker) walkTree(rel pg.Rel, visit func(id pg.PageID, entries []btree.LeafEntry)) {
	meta := rel.Page(btree.MetaBlock)
	root, level, err := btree.Root(c.mustRead(meta))
	if err != nil {
		pg.Raisef("%s: %w", meta, err)
	}
	if root == btree.NoSibling {
		return
	}
	w := treeWalk{checker: c, rel: rel, visit: visit, children: []downlink{{root, lowest}}}
	for ; len(w.children) > 0; level-- {
		parents := w.children
		w.children = nil
		w.walkLevel(level, parents)
	}
}

// walkLevel follows a level's right links, and checks them against the parents' downlinks. Damaged
// links cannot lead it in a circle, because each node's left link must name the node before.
func (w *treeWalk) walkLevel(level uint32, downlinks []downlink) {
	var id pg.PageID
	prev, above, lacksDownlink := btree.NoSibling, lowest, false
	err := pg.Catch(func() {
		for block := downlinks[0].child; block != btree.NoSibling; {
			id = w.rel.Page(block)
			n, err := btree.AsNode(w.mustRead(id))
			pg.Check(err)
			if n.Level() != level || n.Prev() != prev {
				pg.Raisef("it follows block %d on level %d, but says block %d on level %d", prev, level, n.Prev(), n.Level())
			}
			if !lacksDownlink {
				if len(downlinks) == 0 || downlinks[0] != (downlink{block, above}) {
					pg.Raisef("its parent has no downlink to it that matches the high key of block %d", prev)
				}
				downlinks = downlinks[1:]
			}
			above = w.walkNode(id, n, above)
			prev, block, lacksDownlink = block, n.Next(), n.SplitIncomplete()
		}
		if len(downlinks) > 0 {
			id = w.rel.Page(downlinks[0].child)
			pg.Raisef("it has a downlink, but is not among the siblings of level %d", level)
		}
	})
	if err != nil && !errors.Is(err, errUnreadable) {
		pg.Raisef("%s: %w", id, err)
	}
	pg.Check(err)
}

// walkNode checks that the items rise from a bound to the high key, which it returns.
func (w *treeWalk) walkNode(id pg.PageID, n btree.Node, above btree.Entry) btree.Entry {
	offset, last, leaf := n.First(), n.MaxOffset(), n.Level() == 0
	if !leaf {
		w.children = append(w.children, downlink{n.Downlink(offset), above})
		offset++
	} else if w.entries = n.AppendLeafEntries(w.entries[:0], offset, above); len(w.entries) > 0 {
		w.visit(id, w.entries)
		offset, above = offset+pg.Offset(len(w.entries)), w.entries[len(w.entries)-1].Entry
	}
	for ; offset <= last; offset++ {
		e := n.Entry(offset)
		if e.Compare(above) <= 0 {
			pg.Raisef("item %d, with key %d, is out of order", offset, e.Key)
		}
		above = e
		if leaf {
			w.visit(id, []btree.LeafEntry{{Entry: e, Killed: n.ItemID(offset).State() == page.Dead}})
		} else {
			w.children = append(w.children, downlink{n.Downlink(offset), e})
		}
	}
	if n.Next() == btree.NoSibling {
		return above
	}
	highKey := n.Entry(btree.HighKey)
	if highKey.Compare(above) < 0 {
		pg.Raisef("key %d is above its high key, %d", above.Key, highKey.Key)
	}
	return highKey
}
