package wasmtune

import "slices"

// encoder writes a function with WebAssembly's own blocks and loops.
type encoder struct {
	*function
	out    []byte
	labels []int // where a branch to each open one leads, innermost last
	// branchedTo marks the blocks that need a label.
	branchedTo []bool
	// loopResumes is set if a loop has a switch of its own, which must see local 0 cleared on each later turn.
	loopResumes bool
}

func (f *function) encode(top *region) []byte {
	e := &encoder{function: f, out: f.head, branchedTo: make([]bool, len(f.blocks))}
	e.plan(top)
	if f.unwinds {
		e.open(opBlock, unwind)
	}
	if f.nilPanic != nil {
		e.open(opBlock, nilPanic)
	}
	e.region(top)
	if f.nilPanic != nil {
		e.close()
		for _, i := range f.nilPanic {
			e.out = append(e.out, i.bytes...)
		}
		e.out = append(e.out, opReturn)
	}
	if f.unwinds {
		e.close()
		return append(appendConst(e.out, 1), opEnd)
	}
	return append(e.out, opUnreachable, opEnd)
}

// plan drops each jump to the part that follows anyway, and notes where the others lead.
func (e *encoder) plan(r *region) {
	for i, part := range r.parts {
		if part.parts != nil {
			e.loopResumes = e.loopResumes || e.resumesIn(part)
			e.plan(part)
			continue
		}
		b := e.blocks[part.first]
		if last := len(b.steps) - 1; i+1 < len(r.parts) && b.steps[last].op == opBr && b.steps[last].to == r.parts[i+1].first {
			b.steps = b.steps[:last]
		}
		for _, to := range b.successors() {
			e.branchedTo[to] = true
		}
	}
}

func (e *encoder) resumesIn(r *region) (resumes bool) {
	r.all(func(b int) { resumes = resumes || e.blocks[b].resumes })
	return resumes
}

func (e *encoder) open(op byte, leadsTo int) {
	e.out, e.labels = append(e.out, op, noResult), append(e.labels, leadsTo)
}

func (e *encoder) close() { e.out, e.labels = append(e.out, opEnd), e.labels[:len(e.labels)-1] }

func (e *encoder) depthOf(to int) int {
	for i, label := range slices.Backward(e.labels) {
		if label == to {
			return len(e.labels) - 1 - i
		}
	}
	panic("a branch has no label to lead to")
}

func (e *encoder) region(r *region) {
	labelled := func(part *region) bool { return e.branchedTo[part.first] || e.resumesIn(part) }
	for _, part := range slices.Backward(r.parts[1:]) {
		if labelled(part) {
			e.open(opBlock, part.first)
		}
	}
	e.resume(r)
	for i, part := range r.parts {
		if i > 0 && labelled(part) {
			e.close()
		}
		if part.parts == nil {
			e.block(e.blocks[part.first])
		} else {
			e.open(opLoop, part.first)
			e.region(part)
			e.close()
		}
	}
}

// resume writes the switch that takes a resuming goroutine to the part that holds its place.
// Any other place is in the first part.
func (e *encoder) resume(r *region) {
	partOf := map[int]int{}
	for _, part := range r.parts[1:] {
		part.all(func(b int) {
			if e.blocks[b].resumes {
				partOf[b] = part.first
			}
		})
	}
	if len(partOf) == 0 {
		return
	}
	e.out = append(e.out, opLocalGet, placeLocal)
	e.open(opIf, onward)
	var depths []int
	start := 0
	for place, b := range e.places {
		if part, resumes := partOf[b]; resumes {
			if depths == nil {
				start = place
			}
			depths = append(append(depths, make([]int, place-start-len(depths))...), e.depthOf(part))
		}
	}
	e.out = append(appendConst(append(e.out, opLocalGet, placeLocal), start), opSub, opBrTable)
	e.out = appendNumber(e.out, len(depths))
	for _, depth := range append(depths, 0) {
		e.out = appendNumber(e.out, depth)
	}
	e.close()
}

func (e *encoder) block(b *block) {
	if b.resumes && e.loopResumes {
		e.out = append(appendConst(e.out, 0), opLocalSet, placeLocal)
	}
	for _, s := range b.steps {
		switch {
		case s.to != onward:
			e.out = appendNumber(append(e.out, s.op), e.depthOf(s.to))
		case s.opens():
			e.out, e.labels = append(e.out, s.bytes...), append(e.labels, onward)
		case s.op == opEnd:
			e.close()
		default:
			e.out = append(e.out, s.bytes...)
		}
	}
}
