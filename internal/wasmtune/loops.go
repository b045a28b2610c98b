package wasmtune

import "slices"

// region is one basic block, or else a loop or a whole function. Its parts are in
// such an order that each branch goes forward, or back to the first part of a loop.
type region struct {
	first int // block
	parts []*region
}

// all visits the region's blocks.
func (r *region) all(visit func(block int)) {
	if r.parts == nil {
		visit(r.first)
	}
	for _, part := range r.parts {
		part.all(visit)
	}
}

// nestLoops leaves out the blocks that cannot be reached. It reports false if
// some loop has two ways in, as one made with goto may.
func nestLoops(blocks []*block) (*region, bool) {
	order, sources := reversePostorder(blocks)
	rank := make([]int, len(blocks))
	regions := make([]*region, len(blocks)) // by first block
	for i, b := range order {
		rank[b], regions[b] = i, &region{first: b}
	}
	// Inner loops come first, and are then stood for by their first block.
	within := make([]int, len(blocks))
	for b := range within {
		within[b] = b
	}
	outermost := func(b int) int {
		for within[b] != b {
			b = within[b]
		}
		return b
	}
	for _, head := range slices.Backward(order) {
		pending := slices.DeleteFunc(slices.Clone(sources[head]), func(b int) bool { return rank[b] < rank[head] })
		if len(pending) == 0 {
			continue
		}
		loop := &region{first: head, parts: []*region{regions[head]}}
		for len(pending) > 0 {
			b := outermost(pending[0])
			pending = pending[1:]
			if rank[b] < rank[head] {
				return nil, false
			}
			if b != head {
				within[b], loop.parts, pending = head, append(loop.parts, regions[b]), append(pending, sources[b]...)
			}
		}
		slices.SortFunc(loop.parts, func(a, b *region) int { return rank[a.first] - rank[b.first] })
		regions[head] = loop
	}
	top := &region{first: order[0]}
	for _, b := range order {
		if within[b] == b {
			top.parts = append(top.parts, regions[b])
		}
	}
	return top, true
}

// reversePostorder keeps to Go's own order where it may, since that has the likely path first.
// It also returns the blocks that branch to each.
func reversePostorder(blocks []*block) (order []int, sources [][]int) {
	sources = make([][]int, len(blocks))
	seen := make([]bool, len(blocks))
	var visit func(int)
	visit = func(b int) {
		if seen[b] {
			return
		}
		seen[b] = true
		for _, next := range slices.Backward(slices.Sorted(slices.Values(blocks[b].successors()))) {
			sources[next] = append(sources[next], b)
			visit(next)
		}
		order = append(order, b)
	}
	visit(0)
	for number, b := range blocks {
		if b.resumes {
			visit(number)
		}
	}
	slices.Reverse(order)
	// What only a recovered panic reaches may lead anywhere but to block 0.
	return slices.Insert(slices.DeleteFunc(order, func(b int) bool { return b == 0 }), 0, 0), sources
}
