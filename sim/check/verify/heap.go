package verify

import (
	"fmt"
	"slices"

	"walsim/engine/access/heap"
	"walsim/engine/access/vm"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
)

// target is what an index entry would find at a line pointer.
type target uint8

const (
	free    target = iota // unused, or a heap-only tuple: no entry may point here
	noRow                 // dead, or not yet committed
	visible               // a visible row; checkIndex(i) makes it visible+i+1 on finding its entry
)

// pointers remembers every line pointer of a heap, so that its indexes can be checked without reading it again.
type pointers struct {
	starts  []int // where each block's line pointers start in targets, and last where they all end
	targets []target
	keys    [][]int32 // for each index, the key of each visible row, in step with targets
}

// find returns a line pointer's place in targets.
func (p *pointers) find(tid pg.TID) (at int, exists bool) {
	if int64(tid.Block)+1 >= int64(len(p.starts)) || tid.Offset == 0 {
		return 0, false
	}
	at = p.starts[tid.Block] + int(tid.Offset) - 1
	return at, at < p.starts[tid.Block+1]
}

func (p *pointers) reserve(indexes, rows int) {
	room := rows + rows/4
	p.starts, p.targets = append(p.starts, 0), make([]target, 0, room)
	for range indexes {
		p.keys = append(p.keys, make([]int32, 0, room))
	}
}

func (p *pointers) addBlock(count int) {
	// Memory that a slice has not yet reached is still zero.
	end := len(p.targets) + count
	p.targets, p.starts = slices.Grow(p.targets, count)[:end], append(p.starts, end)
	for i, keys := range p.keys {
		p.keys[i] = slices.Grow(keys, count)[:end]
	}
}

func (t *tableCheck) scanHeap() {
	t.pointers.reserve(len(t.Indexes), t.Count())
	visibility, readable := &page.Page{}, true
	for block := range t.view.Blocks(t.Heap.Fork(pg.MainFork)) {
		id := t.Heap.Page(block)
		if block%vm.BlocksPerPage == 0 {
			t.readMap(vm.PageOf(id), visibility)
		}
		p, err := t.read(id)
		if err == nil {
			err = checkHeapHeader(id, p)
		}
		if err != nil {
			t.failed(err)
			t.pointers.addBlock(0)
			readable = false
			continue
		}
		if vm.Get(visibility, block) != 0 && !p.Has(page.AllVisible) {
			t.wronglyAllVisible = append(t.wronglyAllVisible, block)
		}
		t.scanPage(id, p)
	}
	t.incomplete = !readable
}

func checkHeapHeader(id pg.PageID, p *page.Page) error {
	if err := p.VerifyHeader(); err != nil {
		return fmt.Errorf("%s: %w", id, err)
	}
	if p.MaxOffset() > heap.MaxTuples {
		return fmt.Errorf("%s: it has %d line pointers, more than a heap page can", id, p.MaxOffset())
	}
	return nil
}

func (t *tableCheck) readMap(id pg.PageID, into *page.Page) {
	*into = page.Page{}
	if id.Block >= t.view.Blocks(id.RelFork) {
		return
	}
	if p, err := t.read(id); err != nil {
		t.failed(err)
	} else {
		*into = *p
	}
}

func (t *tableCheck) scanPage(id pg.PageID, p *page.Page) {
	t.id, t.page = id, p
	census, first := heap.Census(p, t.statuses, &t.census), len(t.pointers.targets)
	t.pointers.addBlock(len(census))
	targets, allVisible, knowsRoots := t.pointers.targets[first:], p.Has(page.AllVisible), false
	indexes := t.Indexes
	for i, found := range census {
		offset := pg.Offset(i + 1)
		if found.Is&heap.Indexed != 0 {
			targets[i] = max(targets[i], noRow)
		}
		if found.Is&heap.Visible == 0 {
			if found.Is&heap.Unsound != 0 {
				t.problem("%s: line pointer %d leads to no sound tuple", id, offset)
			} else if allVisible && found.Is&heap.Stored != 0 {
				t.tupleProblem(offset, "is not visible, on a page that claims to be all-visible")
			}
			continue
		}
		t.visit(offset, p[found.Start:found.End])
		root := offset
		if found.Is&heap.HeapOnly != 0 {
			if !knowsRoots {
				t.findRoots(census)
			}
			root, knowsRoots = t.roots[offset], true
			if root == 0 {
				t.tupleProblem(offset, "is visible, but on no HOT chain")
				continue
			}
		}
		targets[root-1] = visible
		for i, keys := range t.pointers.keys {
			keys[first+int(root)-1] = t.row[indexes[i].Column]
		}
	}
}

// findRoots maps each heap-only tuple to the line pointer that starts its HOT chain, or to 0.
func (t *tableCheck) findRoots(census []heap.Found) {
	clear(t.roots[:len(census)+1])
	for i, found := range census {
		if root := pg.Offset(i + 1); found.Is&heap.HOTContinues != 0 {
			for offset := range heap.Chain(t.page, root) {
				t.roots[offset] = root
			}
		}
	}
}
