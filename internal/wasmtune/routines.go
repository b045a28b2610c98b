package wasmtune

// routines stand in for the bodies of the functions that they are named after. They
// are assembly that Go's assembler cannot write, or that lies inside its runtime.
var routines = map[string]func() []byte{
	"memeqbody":                  equalByVectors,
	"walsim_engine_page.mixRows": mixRowsByVectors,
}

// The further opcodes and types of the routines.
const (
	opLocalTee, opLoad, opLoadByte = 0x22, 0x28, 0x2d
	opDiffer, opBelow              = 0x47, 0x49
	opAdd, opNarrow                = 0x6a, 0xa7

	opVector = 0xfd
	// These follow opVector.
	vectorLoad, vectorStore, vectorSplat                      = 0x00, 0x0b, 0x11
	vectorXor, vectorAnySet, vectorShiftRight, vectorMultiply = 0x51, 0x53, 0xad, 0xb5
	vectorBytes                                               = 16

	typeInt, typeVector = 0x7f, 0x7b
	stackPointer        = 0 // a global
)

type assembly []byte

func (a *assembly) op(bytes ...byte) { *a = append(*a, bytes...) }
func (a *assembly) push(value int)   { *a = appendConst(*a, value) }
func (a *assembly) get(local byte)   { a.op(opLocalGet, local) }
func (a *assembly) vector(op int)    { *a = appendNumber(append(*a, opVector), op) }
func (a *assembly) offset(bytes int) { *a = appendNumber(append(*a, 0), bytes) } // after a load or a store
func (a *assembly) add(local byte, op byte, value int) {
	a.get(local)
	a.push(value)
	a.op(op, opLocalSet, local)
}

// equalByVectors compares memory, as every == on arrays and strings does. The runtime's takes a byte at a time.
// It is given two addresses and a length as 64-bit integers, and returns 1 or 0 as one.
func equalByVectors() []byte {
	const left, right, length = 3, 4, 5
	a := assembly{1, 3, typeInt}
	for given := range byte(3) {
		a.get(given)
		a.op(opNarrow, opLocalSet, left+given)
	}
	lengthIsBelow := func(bytes int) {
		a.get(length)
		a.push(bytes)
		a.op(opBelow)
	}
	// compare takes the last so many bytes that are left.
	compare := func(bytes int) {
		a.add(length, opSub, bytes)
		for _, address := range []byte{left, right} {
			if a.op(opLocalGet, address, opLocalGet, length, opAdd); bytes == 1 {
				a.op(opLoadByte)
			} else {
				a.vector(vectorLoad)
			}
			a.offset(0)
		}
		if bytes == 1 {
			a.op(opDiffer)
		} else {
			a.vector(vectorXor)
			a.vector(vectorAnySet)
		}
		a.op(opIf, noResult, opConst64, 0, opReturn, opEnd)
	}

	lengthIsBelow(vectorBytes)
	a.op(opIf, noResult, opLoop, noResult)
	lengthIsBelow(1)
	a.op(opIf, noResult, opConst64, 1, opReturn, opEnd)
	compare(1)
	a.op(opBr, 0, opEnd, opEnd)

	a.op(opLoop, noResult)
	compare(vectorBytes)
	a.push(vectorBytes)
	a.op(opLocalGet, length, opBelow, opBrIf, 0, opEnd)
	a.push(vectorBytes) // the first vector may overlap the second
	a.op(opLocalSet, length)
	compare(vectorBytes)
	return append(a, opConst64, 1, opEnd)
}

// mixRowsByVectors is the page checksum's inner loop, four columns to an instruction.
// Its two arguments are on the goroutine's stack, above the return address.
func mixRowsByVectors() []byte {
	const sums, row, end, mixed, prime, first = 1, 2, 3, 4, 5, 6
	const vectors, pageBytes = 8, 8192
	a := assembly{2, 3, typeInt, 2 + vectors, typeVector}
	for i, local := range []byte{sums, row} {
		a.op(opGlobalGet, stackPointer, opLoad)
		a.offset(8 + 8*i)
		a.op(opLocalSet, local)
	}
	a.get(row)
	a.push(pageBytes)
	a.op(opAdd, opLocalSet, end)
	a.push(16777619)
	a.vector(vectorSplat)
	a.op(opLocalSet, prime)
	load := func(address, i byte) {
		a.get(address)
		a.vector(vectorLoad)
		a.offset(int(i) * vectorBytes)
	}
	for i := range byte(vectors) {
		load(sums, i)
		a.op(opLocalSet, first+i)
	}

	a.op(opLoop, noResult)
	for i := range byte(vectors) {
		load(row, i)
		a.get(first + i)
		a.vector(vectorXor)
		a.op(opLocalTee, mixed, opLocalGet, prime)
		a.vector(vectorMultiply)
		a.get(mixed)
		a.push(17)
		a.vector(vectorShiftRight)
		a.vector(vectorXor)
		a.op(opLocalSet, first+i)
	}
	a.add(row, opAdd, vectors*vectorBytes)
	a.op(opLocalGet, row, opLocalGet, end, opDiffer, opBrIf, 0, opEnd)

	for i := range byte(vectors) {
		a.op(opLocalGet, sums, opLocalGet, first+i)
		a.vector(vectorStore)
		a.offset(int(i) * vectorBytes)
	}
	// Pop the return address, and say that the stack is not unwinding.
	return append(a, opGlobalGet, stackPointer, opConst, 8, opAdd, opGlobalSet, stackPointer, opConst, 0, opEnd)
}
