package btree

import (
	"walsim/engine/access"
	"walsim/engine/format/le"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/host/cost"
)

// Layout is an index built from sorted entries, whose pages are made on demand.
// It is immutable, and takes a few words for each page.
type Layout struct {
	entry  func(i int) Entry
	nodes  []plannedNode      // by block
	levels [][]pg.BlockNumber // each from left to right
}

// plannedNode holds a run of items. A leaf's are entries, and an inner node's
// are the nodes of the level below.
type plannedNode struct {
	links
	first, count int
	firstEntry   int // the lowest entry under it
	free         int // bytes
}

// NewLayout plans an index of n entries, which entry gives in rising order,
// counted from 0. Pages are numbered as PostgreSQL's build numbers them.
func NewLayout(n int, entry func(i int) Entry) *Layout {
	l := &Layout{entry: entry, nodes: make([]plannedNode, 1)}
	if n == 0 {
		return l
	}
	// A node closes when an item comes and finds it past its fill factor. Its last
	// item then becomes its high key, and moves on to open the next node.
	const perEntry = entrySize + page.ItemIDSize
	const perLeaf = (emptyFree - pg.BlockSize*(100-leafFill)/100) / perEntry
	for first := 0; ; first += perLeaf {
		leaf := l.open(0, first, first)
		if first > 0 {
			l.adopt(1, len(l.levels[0])-2)
		}
		if n-first <= perLeaf+1 {
			l.nodes[leaf].count = n - first
			break
		}
		l.nodes[leaf].count = perLeaf
	}
	for level := 1; level < len(l.levels); level++ {
		l.adopt(level, len(l.levels[level-1])-1)
	}
	root, _ := l.root()
	l.nodes[root].flags = flagRoot
	return l
}

// emptyFree is a new node's room, after line pointers for the high key and the next item.
const emptyFree = nodeSpace - 2*page.ItemIDSize

func (l *Layout) open(level, first, firstEntry int) pg.BlockNumber {
	block := l.Blocks()
	node := plannedNode{links: links{level: uint32(level)}, first: first, firstEntry: firstEntry, free: emptyFree}
	if level == len(l.levels) {
		l.levels = append(l.levels, nil)
	} else {
		node.prev = l.last(level)
		l.nodes[node.prev].next = block
	}
	l.nodes = append(l.nodes, node)
	l.levels[level] = append(l.levels[level], block)
	return block
}

func (l *Layout) last(level int) pg.BlockNumber { return l.levels[level][len(l.levels[level])-1] }

// adopt gives the last node of a level a downlink to the child-th node below.
func (l *Layout) adopt(level, child int) {
	if level == len(l.levels) {
		l.open(level, 0, 0)
	} else if full := l.last(level); l.nodes[full].free < pg.BlockSize*(100-innerFill)/100 {
		l.nodes[full].count--
		l.open(level, child-1, l.nodes[l.levels[level-1][child-1]].firstEntry)
		l.addDownlink(level, child-1)
		l.adopt(level+1, len(l.levels[level])-2)
	}
	l.addDownlink(level, child)
}

func (l *Layout) addDownlink(level, child int) {
	var space tupleSpace
	node := &l.nodes[l.last(level)]
	node.free -= len(l.downlink(&space, node, child)) + page.ItemIDSize
	node.count++
}

func (l *Layout) downlink(space *tupleSpace, parent *plannedNode, child int) tuple {
	block := l.levels[parent.level-1][child]
	if child == parent.first {
		return space.keyless(block)
	}
	lowest := l.nodes[block].firstEntry
	return space.pivot(separator(l.entry(lowest-1), l.entry(lowest)), block)
}

func (l *Layout) root() (pg.BlockNumber, uint32) {
	if len(l.levels) == 0 {
		return NoSibling, 0
	}
	return l.last(len(l.levels) - 1), uint32(len(l.levels) - 1)
}

// Blocks is the index's length.
func (l *Layout) Blocks() pg.BlockNumber { return pg.BlockNumber(len(l.nodes)) }

// Fill makes one page, without its LSN and checksum.
func (l *Layout) Fill(block pg.BlockNumber, p *page.Page) {
	if block == MetaBlock {
		root, level := l.root()
		writeMeta(p, appendMeta(make([]byte, 0, metaRecordSize), root, level))
		return
	}
	var space tupleSpace
	plan := &l.nodes[block]
	n, end := initNode(p, plan.links), plan.first+plan.count
	if plan.level == 0 {
		l.fillLeaf(n, plan)
	} else {
		for i := plan.first; i < end; i++ {
			n.push(l.downlink(&space, plan, i))
		}
	}
	switch {
	case plan.next == NoSibling:
	case plan.level == 0:
		n.insert(HighKey, space.leafHighKey(l.entry(end-1), l.entry(end)))
	default:
		n.insert(HighKey, l.downlink(&space, plan, end))
	}
}

// fillLeaf has the effect of a push for each entry. It is written out for speed, since a run
// generates each leaf many times.
func (l *Layout) fillLeaf(n Node, plan *plannedNode) {
	start := prevAt
	for i := range plan.count {
		e := l.entry(plan.first + i)
		start -= entrySize
		t := tuple(n.Page[start:][:entrySize])
		putTID(t, e.TID)
		t.setInfo(entrySize)
		le.PutUint32(t[tupleHeaderSize:], uint32(e.Key))
		n.SetItemID(pg.Offset(i+1), page.NewItemID(page.Normal, start, entrySize))
	}
	n.SetLower(page.HeaderSize + plan.count*page.ItemIDSize)
	n.SetUpper(start)
}

// Build creates the index's file from n entries, as NewLayout takes them, and charges for sorting
// them. With none it makes an empty index. It may block. It is btbuild, in nbtsort.c.
func (ix *Index) Build(b access.Backend, n int, entry func(i int) Entry) {
	const pagesPerRecord = 32
	b.CreateRelation(ix.Rel)
	b.Charge(cost.SortRow, n)
	layout := NewLayout(n, entry)
	batch := make([]*page.Page, min(pagesPerRecord, layout.Blocks()))
	for i := range batch {
		batch[i] = new(page.Page)
	}
	for first := MetaBlock; first < layout.Blocks(); first += pagesPerRecord {
		batch = batch[:min(pagesPerRecord, layout.Blocks()-first)]
		for i, p := range batch {
			layout.Fill(first+pg.BlockNumber(i), p)
		}
		b.AppendDirect(ix.Rel.Fork(pg.MainFork), first, batch)
	}
}
