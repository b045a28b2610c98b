package pageinspect

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"walsim/engine/access/btree"
	"walsim/engine/access/heap"
	"walsim/engine/access/vm"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/sim/run/probe"
)

// item is one line of a page's contents.
type item struct {
	// place orders the items, and says which is which in two versions of a page.
	place [2]int64
	cells []string // the first is its position, which may shift without its changing
}

func byPlace(a, b item) int { return slices.Compare(a.place[:], b.place[:]) }

// Kind says what sort of page this is. The page may be nil.
func Kind(id pg.PageID, p *page.Page) string {
	switch {
	case id.Fork == pg.VMFork:
		return "visibility map page"
	case id.Fork == pg.FSMFork:
		return "free space map page"
	case p == nil || p.IsNew():
		return "empty page"
	}
	switch node, err := btree.AsNode(p); {
	case err != nil:
		return "table page"
	case id.Block == btree.MetaBlock:
		return "index metapage"
	case node.Level() > 0:
		return "inner index page"
	}
	return "index leaf page"
}

func (h *History) compare(id pg.PageID, before, after *page.Page) (change probe.Change) {
	oldFacts, newFacts := h.facts(id, before), h.facts(id, after)
	for i, name := range factNames {
		if oldFacts[i] != "" || newFacts[i] != "" {
			change.Header = append(change.Header, probe.Fact{Name: name, Before: cmp.Or(oldFacts[i], "none"), After: cmp.Or(newFacts[i], "none")})
		}
	}
	oldColumns, old := h.items(id, before)
	columns, items := h.items(id, after)
	change.Columns = columns
	if columns == nil {
		change.Columns = oldColumns
	} else if len(oldColumns) != len(columns) {
		old = nil // a page of another kind has no item in common
	}
	for _, list := range [][]item{old, items} { // slices.SortStableFunc would put another copy of the sort into the wasm
		sort.SliceStable(list, func(i, j int) bool { return byPlace(list[i], list[j]) < 0 })
	}
	for len(old)+len(items) > 0 {
		var row probe.Row
		order := cmp.Compare(len(items), len(old))
		if len(old) > 0 && len(items) > 0 {
			order = byPlace(old[0], items[0])
		}
		if order <= 0 {
			row.Before, old = old[0].cells, old[1:]
		}
		if order >= 0 {
			row.After, items = items[0].cells, items[1:]
		}
		row.Changed = order != 0 || !slices.Equal(row.Before[1:], row.After[1:])
		change.Rows = append(change.Rows, row)
	}
	return change
}

const (
	factState = iota
	factLSN
	factFree
	factFlags
	factSibling
	factRoot
)

var factNames = [...]string{factState: "State", factLSN: "LSN", factFree: "Free bytes", factFlags: "Flags", factSibling: "Right sibling", factRoot: "Root"}

func (h *History) facts(id pg.PageID, p *page.Page) (facts [len(factNames)]string) {
	switch {
	case p == nil:
		facts[factState] = "not in the file"
		return facts
	case h.isTorn(id, p):
		facts[factState] = "torn"
	case p.IsNew():
		facts[factState] = "all zeros"
		return facts
	default:
		facts[factState] = "whole"
	}
	facts[factLSN] = p.LSN().String()
	if id.Fork != pg.MainFork {
		return facts
	}
	facts[factFree] = strconv.Itoa(max(0, p.Upper()-p.Lower()))
	node, err := btree.AsNode(p)
	if err != nil {
		facts[factFlags] = those(flag{p.Has(page.AllVisible), "all visible"}, flag{p.Has(page.Full), "full"})
		return facts
	}
	if root, level, err := btree.Root(p); err == nil {
		facts[factRoot] = fmt.Sprintf("block %d, level %d", root, level)
		return facts
	}
	facts[factFlags] = those(flag{node.SplitIncomplete(), "split incomplete"})
	if node.Next() != btree.NoSibling {
		facts[factSibling] = fmt.Sprintf("block %d", node.Next())
	}
	return facts
}

type flag struct {
	set  bool
	name string
}

// those lists the names of the flags that are set.
func those(flags ...flag) string {
	var names []string
	for _, f := range flags {
		if f.set {
			names = append(names, f.name)
		}
	}
	return strings.Join(names, ", ")
}

// items reads what it can, since a torn page's line pointers may lead anywhere.
func (h *History) items(id pg.PageID, p *page.Page) (columns []string, items []item) {
	if p == nil || p.IsNew() || p.VerifyHeader() != nil {
		return nil, nil
	}
	switch node, err := btree.AsNode(p); {
	case id.Fork == pg.VMFork:
		return []string{"Table blocks", "Map says"}, mapItems(id, p)
	case id.Fork != pg.MainFork || err == nil && id.Block == btree.MetaBlock:
		return nil, nil
	case err == nil:
		return []string{"Item", "Key", "Leads to"}, indexItems(node)
	}
	for offset := pg.Offset(1); offset <= min(p.MaxOffset(), heap.MaxTuples); offset++ {
		if p.ItemID(offset).State() != page.Unused {
			items = append(items, item{[2]int64{int64(offset)}, h.tupleCells(id, p, offset)})
		}
	}
	return []string{"Item", "Row", "xmin", "xmax", "State"}, items
}

func (h *History) tupleCells(id pg.PageID, p *page.Page, offset pg.Offset) []string {
	cells := []string{strconv.Itoa(int(offset)), "", "", "", ""}
	switch pointer, t := p.ItemID(offset), heap.At(p, offset); {
	case pointer.State() == page.Redirect:
		cells[4] = fmt.Sprintf("redirect to item %d", pointer.Start())
	case pointer.State() == page.Dead:
		cells[4] = "dead"
	case t == nil || t.Xmin() == pg.InvalidXID:
		cells[4] = "unreadable"
	default:
		moved := t.Next() != pg.TID{Block: id.Block, Offset: offset}
		ended := t.Xmax() != pg.InvalidXID && !t.LockedOnly()
		cells[1], cells[2], cells[3] = h.schema.Describe(id.Rel, t.Data()), decimal(t.Xmin()), decimal(t.Xmax())
		cells[4] = those(flag{t.Frozen(), "frozen"}, flag{t.HeapOnly(), "heap-only"}, flag{t.LockedOnly(), "locked"},
			flag{ended && moved, "replaced by " + t.Next().String()}, flag{ended && !moved, "deleted"})
	}
	return cells
}

func decimal[T ~uint16 | ~uint32 | ~uint64 | ~int32](n T) string {
	return strconv.FormatInt(int64(n), 10)
}

func indexItems(node btree.Node) (items []item) {
	for offset := pg.Offset(1); offset <= node.MaxOffset(); offset++ {
		it := item{[2]int64{math.MinInt64}, []string{decimal(offset), "lowest", ""}}
		err := pg.Catch(func() {
			if node.Level() > 0 && offset >= node.First() {
				it.cells[2] = "block " + decimal(node.Downlink(offset))
				if offset == node.First() { // it has no key
					return
				}
			}
			entry := node.Entry(offset)
			it.place = [2]int64{int64(entry.Key), int64(entry.TID.Block)<<16 | int64(entry.TID.Offset)}
			it.cells[1] = decimal(entry.Key)
			if offset < node.First() {
				it.place, it.cells[2] = [2]int64{math.MinInt64, -1}, "nothing: it is the high key"
			} else if node.Level() == 0 {
				it.cells[2] = "row " + entry.TID.String()
			}
		})
		if err != nil {
			it.cells[1] = "unreadable"
		}
		items = append(items, it)
	}
	return items
}

// mapItems gives runs of table pages that have the same bits, up to a bound.
func mapItems(id pg.PageID, p *page.Page) (items []item) {
	const mostRuns = 300
	first := id.Block * vm.BlocksPerPage
	for start, end := first, first+vm.BlocksPerPage; start < end; {
		bits, next := vm.Get(p, start), start+1
		for next < end && vm.Get(p, next) == bits {
			next++
		}
		says := cmp.Or(those(flag{bits&vm.AllVisible != 0, "all visible"}, flag{bits&vm.AllFrozen != 0, "all frozen"}), "nothing")
		if len(items) == mostRuns {
			next, says = end, "not listed"
		}
		items = append(items, item{[2]int64{int64(start), int64(next)}, []string{fmt.Sprintf("%d to %d", start, next-1), says}})
		start = next
	}
	return items
}
