package wasmtune

import "slices"

// A function, as Go writes it. Local 0 is the place to start at: 0 for a call,
// and that of a return address when a goroutine resumes.
//
//	block                       leaving it unwinds the stack, to switch goroutines
//	  loop                      a jump sets local 0, and comes back here
//	    block block ... block
//	      br_table on local 0
//	    end   basic block 0
//	    end   basic block 1 ...
//	  end
//	end   return 1
type function struct {
	head    []byte // its locals, and what comes before all blocks
	unwinds bool
	blocks  []*block
	places  []int // the block that each value of local 0 leads to
	// nilPanic is the call that a failed nil check makes. All share the first one's, which keeps
	// them out of the way: the panic is the same, and a frame that panics has no live values.
	nilPanic []instruction
}

const placeLocal = 0

// block is a basic block: control enters it only at the top.
type block struct {
	steps   []step
	resumes bool // a goroutine may enter the function here
}

// step is an instruction. If it is a branch out of its block, to says where to.
type step struct {
	instruction
	to int
}

// Where a step may lead, besides to a block.
const (
	onward = -1 - iota
	unwind
	nilPanic
)

func (b *block) successors() (to []int) {
	for _, s := range b.steps {
		if s.to >= 0 {
			to = append(to, s.to)
		}
	}
	return to
}

// parseFunction reports false for a body of any other shape, such as one that has no jumps.
func parseFunction(body reader, runtime runtimeFunctions) (*function, bool) {
	in := body
	for range in.number() { // each count and type of locals
		in.number()
		in.byte()
	}
	f := &function{head: slices.Clone(body[:len(body)-len(in)])}
	code := in.instructions()
	const first = 2 // after the stack pointer is fetched
	table := slices.IndexFunc(code, func(i instruction) bool { return i.op == opBrTable })
	if table <= first || code[0].op != opGlobalGet || !code[table-1].is(opLocalGet, placeLocal) ||
		slices.ContainsFunc(code[first:table-1], func(i instruction) bool { return !i.opens() }) {
		return nil, false
	}
	f.head = slices.Concat(f.head, code[0].bytes, code[1].bytes)
	labels := reader(code[table].bytes[1:])
	for range labels.number() + 1 {
		f.places = append(f.places, labels.number())
	}
	f.blocks = make([]*block, slices.Max(f.places)+1)
	p := parser{function: f, runtime: runtime, rest: code[table+2:], outer: code[first : table-1-len(f.blocks)]}
	f.unwinds = len(p.outer) > 0 && p.outer[0].op == opBlock
	for number := range f.blocks {
		if !p.parseBlock(number) {
			return nil, false
		}
	}
	return f, true
}

type parser struct {
	*function
	runtime runtimeFunctions
	outer   []instruction // the block and the loop around all basic blocks, where there is need of them
	rest    []instruction

	afterCall bool // the block before ended in one
}

func (p *parser) parseBlock(number int) bool {
	b := &block{resumes: p.afterCall}
	p.blocks[number] = b
	calls, depth := 0, 0
	for ; p.rest[0].op != opEnd || depth > 0; p.rest = p.rest[1:] {
		s := step{p.rest[0], onward}
		switch {
		case s.opens():
			depth++
		case s.op == opEnd:
			depth--
		case s.op == opBrTable:
			return false
		case s.op == opCall || s.op == opCallIndirect:
			// Recovering from a panic resumes just before this call.
			b.resumes = b.resumes || s.is(opCall, p.runtime.deferreturn)
			calls++
		case (s.op == opBr || s.op == opBrIf) && s.operand >= depth:
			if !p.resolve(b, &s, number, s.operand-depth) {
				return false
			}
		}
		b.steps = append(b.steps, s)
		if s.op == opEnd {
			p.simplifyIf(b)
		}
	}
	p.rest = p.rest[1:]

	last := step{to: onward}
	if len(b.steps) > 0 {
		last = b.steps[len(b.steps)-1]
	}
	p.afterCall = calls > 0 && last.to == unwind
	switch {
	case last.op == opBr || last.op == opReturn:
	case number == len(p.blocks)-1:
		b.steps = append(b.steps, step{instruction{bytes: []byte{opUnreachable}}, onward})
	default:
		b.steps = append(b.steps, step{instruction{op: opBr}, number + 1})
	}
	return true
}

// resolve says where a branch leads that passes so many of the labels around block number.
func (p *parser) resolve(b *block, s *step, number, passed int) bool {
	beyond := number + 1 + passed - len(p.blocks)
	switch n := len(b.steps); {
	case beyond < 0:
		s.to = number + 1 + passed
	case beyond >= len(p.outer):
		return false
	case p.outer[len(p.outer)-1-beyond].op == opBlock:
		s.to = unwind
	case s.op == opBr && n >= 2 && b.steps[n-2].op == opConst && b.steps[n-1].is(opLocalSet, placeLocal):
		s.to, b.steps = p.places[min(b.steps[n-2].operand, len(p.places)-1)], b.steps[:n-2]
	default:
		return false
	}
	return true
}

// simplifyIf turns the if that has just ended into one branch, if it only jumps or only panics for nil.
func (p *parser) simplifyIf(b *block) {
	end := len(b.steps) - 1
	start := end - 1
	for ; !b.steps[start].opens(); start-- {
		if b.steps[start].op == opEnd {
			return
		}
	}
	inside, to := b.steps[start+1:end], nilPanic
	call := slices.IndexFunc(inside, func(s step) bool { return s.is(opCall, p.runtime.sigpanic) })
	switch {
	case b.steps[start].op != opIf:
		return
	case len(inside) == 1 && inside[0].op == opBr && inside[0].to != onward:
		to = inside[0].to
	case call < 0 || inside[len(inside)-1].to != unwind:
		return
	case p.nilPanic == nil:
		for _, s := range inside[:call+1] {
			p.nilPanic = append(p.nilPanic, s.instruction)
		}
	}
	b.steps = append(b.steps[:start], step{instruction{op: opBrIf}, to})
}
