package wasmtune

import (
	"encoding/binary"
	"fmt"
)

// The opcodes that matter here.
const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opElse         = 0x05
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opDrop         = 0x1a
	opSelect       = 0x1b
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opFirstMemory  = 0x28
	opLastMemory   = 0x3e
	opMemorySize   = 0x3f
	opConst        = 0x41
	opConst64      = 0x42
	opConstF32     = 0x43
	opConstF64     = 0x44
	opSub          = 0x6b
	opLastNumeric  = 0xc4
	opPrefix       = 0xfc
	// These follow opPrefix.
	opLastTruncation, opMemoryCopy, opMemoryFill = 7, 10, 11

	noResult = 0x40 // the type of a block
)

// reader is the rest of something encoded. It panics if that is cut short, and Tune makes an error of that.
type reader []byte

func (r *reader) take(n int) (taken []byte) {
	taken, *r = (*r)[:n], (*r)[n:]
	return taken
}

func (r *reader) byte() byte    { return r.take(1)[0] }
func (r *reader) sized() []byte { return r.take(r.number()) }

// number also passes over a signed one, and reads it rightly if it is positive.
func (r *reader) number() (value int) {
	for shift := 0; ; shift += 7 {
		b := r.byte()
		value |= int(b&0x7f) << shift
		if b < 0x80 {
			return value
		}
	}
}

func appendNumber(out []byte, value int) []byte { return binary.AppendUvarint(out, uint64(value)) }

func appendSized(out, contents []byte) []byte {
	return append(appendNumber(out, len(contents)), contents...)
}

// appendConst appends the instruction that pushes a number which is not negative.
func appendConst(out []byte, value int) []byte {
	out = appendNumber(append(out, opConst), value)
	if last := &out[len(out)-1]; *last&0x40 != 0 { // which would read as a sign
		*last |= 0x80
		return append(out, 0)
	}
	return out
}

type instruction struct {
	op      byte
	operand int // the first, if it is a number
	bytes   []byte
}

func (i instruction) is(op byte, operand int) bool { return i.op == op && i.operand == operand }
func (i instruction) opens() bool                  { return i.op >= opBlock && i.op <= opIf }

// instructions decodes all that is left. It panics at one that it does not know, since it cannot tell where that ends.
func (r *reader) instructions() (code []instruction) {
	for len(*r) > 0 {
		start := *r
		next := instruction{op: r.byte()}
		switch op := next.op; {
		case next.opens(), op == opBr, op == opBrIf, op == opCall, op >= opLocalGet && op <= opGlobalSet, op >= opMemorySize && op <= opConst64:
			next.operand = r.number()
		case op == opCallIndirect, op >= opFirstMemory && op <= opLastMemory:
			r.number()
			r.number()
		case op == opBrTable:
			for range r.number() + 1 {
				r.number()
			}
		case op == opConstF32:
			r.take(4)
		case op == opConstF64:
			r.take(8)
		case op == opPrefix:
			switch second := r.number(); {
			case second == opMemoryCopy:
				r.take(2)
			case second == opMemoryFill:
				r.take(1)
			case second > opLastTruncation:
				panic(fmt.Sprintf("unknown opcode %#x %d", op, second))
			}
		case op == opUnreachable, op == opNop, op == opElse, op == opEnd, op == opReturn, op == opDrop, op == opSelect, op > opConstF64 && op <= opLastNumeric:
			// These have no operands.
		default:
			panic(fmt.Sprintf("unknown opcode %#x", op))
		}
		next.bytes = start[:len(start)-len(*r)]
		code = append(code, next)
	}
	return code
}
