package btree

import (
	"errors"
	"fmt"

	"walsim/engine/format/page"
	"walsim/engine/format/pg"
)

// Where the fields of BTPageOpaqueData lie, in the special space.
const (
	specialSize = 16
	prevAt      = pg.BlockSize - specialSize
	nextAt      = prevAt + 4
	levelAt     = prevAt + 8
	flagsAt     = prevAt + 12
	cycleAt     = prevAt + 14

	nodeSpace = prevAt - page.HeaderSize // for items and their line pointers
)

// The bits of btpo_flags.
const (
	flagLeaf uint16 = 1 << iota
	flagRoot
	flagDeleted
	flagMeta
	flagHalfDead
	flagSplitEnd
	flagHasGarbage
	flagIncompleteSplit
	flagHasFullXID
)

// NoSibling ends a level. It is the metapage's number, which no link can mean.
const NoSibling pg.BlockNumber = 0

// HighKey is where a node that has a right sibling keeps its upper bound.
const HighKey pg.Offset = 1

// Node is a page of a B-tree.
type Node struct{ *page.Page }

// AsNode checks that a page has a B-tree's shape.
func AsNode(p *page.Page) (Node, error) {
	if p.IsNew() {
		return Node{}, errors.New("it is empty where a B-tree page should be")
	}
	if p.Special() != prevAt || p.Lower() < page.HeaderSize || p.Lower() > p.Upper() || p.Upper() > prevAt {
		return Node{}, fmt.Errorf("it is not a B-tree page: lower %d, upper %d, special %d", p.Lower(), p.Upper(), p.Special())
	}
	return Node{p}, nil
}

// links is what a node's special space says. It is BTPageOpaqueData.
type links struct {
	prev, next pg.BlockNumber
	level      uint32
	flags      uint16
}

func initNode(p *page.Page, l links) Node {
	p.Init(specialSize)
	n := Node{p}
	n.setPrev(l.prev)
	n.setNext(l.next)
	p.SetUint32(levelAt, l.level)
	if l.level == 0 && l.flags&flagMeta == 0 {
		l.flags |= flagLeaf
	}
	p.SetUint16(flagsAt, l.flags)
	return n
}

// Prev is the left sibling.
func (n Node) Prev() pg.BlockNumber { return pg.BlockNumber(n.Uint32(prevAt)) }

// Next is the right sibling.
func (n Node) Next() pg.BlockNumber { return pg.BlockNumber(n.Uint32(nextAt)) }

// Level is the height above the leaves.
func (n Node) Level() uint32 { return n.Uint32(levelAt) }

// SplitIncomplete reports whether the right sibling still lacks its downlink.
func (n Node) SplitIncomplete() bool { return n.flagged(flagIncompleteSplit) }

// HoldsItems is false for the metapage and for a deleted page, which keep other things where line pointers would be.
func (n Node) HoldsItems() bool { return !n.flagged(flagMeta | flagDeleted) }

// First is the offset of the first item that is not the high key.
func (n Node) First() pg.Offset {
	if n.Next() == NoSibling {
		return HighKey
	}
	return HighKey + 1
}

func (n Node) setPrev(block pg.BlockNumber) { n.SetUint32(prevAt, uint32(block)) }
func (n Node) setNext(block pg.BlockNumber) { n.SetUint32(nextAt, uint32(block)) }
func (n Node) flagged(flag uint16) bool     { return n.Uint16(flagsAt)&flag != 0 }
func (n Node) flag(flag uint16)             { n.SetUint16(flagsAt, n.Uint16(flagsAt)|flag) }
func (n Node) unflag(flag uint16)           { n.SetUint16(flagsAt, n.Uint16(flagsAt)&^flag) }

// tuple returns an item in place, and raises an error if there is no such item.
func (n Node) tuple(offset pg.Offset) tuple {
	if offset == 0 || offset > n.MaxOffset() {
		pg.Raisef("a B-tree page of %d items has no item %d", n.MaxOffset(), offset)
	}
	id := n.ItemID(offset)
	if id.Len() < tupleHeaderSize || id.Start() < n.Upper() || id.Start()+pg.Align(id.Len()) > prevAt {
		pg.Raisef("B-tree item %d lies outside its page's items", offset)
	}
	return n.Page[id.Start() : id.Start()+id.Len()]
}

// Mask hides what PostgreSQL lets differ between a B-tree page and its replayed copy, beyond what
// it hides on every page: the marks that searches and vacuum leave without logging them. It is
// btree_mask.
func Mask(p *page.Page) {
	n, err := AsNode(p)
	if err != nil {
		return
	}
	if n.flagged(flagLeaf) && !n.flagged(flagDeleted) {
		for offset := range n.MaxOffset() {
			n.setState(offset+1, page.Unused)
		}
	}
	n.unflag(flagHasGarbage | flagSplitEnd)
	n.SetUint16(cycleAt, 0)
}

func (n Node) setState(offset pg.Offset, state page.ItemState) {
	id := n.ItemID(offset)
	n.SetItemID(offset, page.NewItemID(state, id.Start(), id.Len()))
}
