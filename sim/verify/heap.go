package verify

import (
	"fmt"

	"walsim/engine/heap"
	"walsim/engine/page"
	"walsim/engine/pg"
	"walsim/engine/vm"
)

// target is what an index entry would find at a line pointer.
type target uint8

const (
	free    target = iota // or heap-only: no entry may point here
	noRow                 // dead, or not yet committed
	visible               // plus the number of indexes that have been seen to point here
)

// pointers remembers a heap's line pointers, for its indexes to be held against.
type pointers struct {
	starts  []int // of each block's in targets, and then their end
	targets []target
	keys    [][]int32 // for each index, beside targets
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

func (p *pointers) addBlock(count pg.Offset) {
	p.targets = append(p.targets, make([]target, count)...)
	for i := range p.keys {
		p.keys[i] = append(p.keys[i], make([]int32, count)...)
	}
	p.starts = append(p.starts, len(p.targets))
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
			t.misMapped = append(t.misMapped, block)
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
	first, last := len(t.pointers.targets), p.MaxOffset()
	t.pointers.addBlock(last)
	targets := t.pointers.targets[first:]
	var roots *[heap.MaxTuples + 1]pg.Offset
	allVisible := p.Has(page.AllVisible)
	for offset := pg.Offset(1); offset <= last; offset++ {
		tuple := heap.At(p, offset)
		if tuple == nil {
			switch p.ItemID(offset).State() {
			case page.Normal:
				t.problem("%s: line pointer %d leads to no sound tuple", id, offset)
			case page.Dead, page.Redirect:
				targets[offset-1] = max(targets[offset-1], noRow)
			}
			continue
		}
		root, tid := offset, pg.TID{Block: id.Block, Offset: offset}
		if !tuple.HeapOnly() {
			targets[offset-1] = max(targets[offset-1], noRow)
		}
		if !tuple.Live(t.statuses) {
			if allVisible {
				t.tupleProblem(tid, tuple, "is not visible, on a page that claims to be all-visible")
			}
			continue
		}
		t.visit(tid, tuple)
		if tuple.HeapOnly() {
			if roots == nil {
				roots = t.findRoots(p)
			}
			if root = roots[offset]; root == 0 {
				t.tupleProblem(tid, tuple, "is visible, but on no HOT chain")
				continue
			}
		}
		targets[root-1] = visible
		for i := range t.Indexes {
			t.pointers.keys[i][first+int(root)-1] = t.row[t.Indexes[i].Column]
		}
	}
}

// findRoots maps each tuple to the line pointer that starts its HOT chain, or to 0.
func (t *tableCheck) findRoots(p *page.Page) *[heap.MaxTuples + 1]pg.Offset {
	clear(t.roots[:])
	for root, last := pg.Offset(1), p.MaxOffset(); root <= last; root++ {
		for offset := range heap.Chain(p, root) {
			t.roots[offset] = root
		}
	}
	return &t.roots
}
