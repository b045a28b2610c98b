package main

import (
	"encoding/binary"
	"errors"
	"slices"
)

// joinSegments rewrites a WebAssembly module's initial memory as one data segment, which edit may change.
//
// Go's linker leaves out every run of zeros, which makes some 100,000 segments.
// Their addresses compress far worse than the zeros would.
func joinSegments(module []byte, edit func(memory []byte) error) ([]byte, error) {
	const header, dataSection = 8, 11
	for rest := module[header:]; len(rest) > 0; {
		size, width := binary.Uvarint(rest[1:])
		contents, after := rest[1+width:][:size], rest[1+width+int(size):]
		if rest[0] == dataSection {
			joined, err := joinedData(contents, edit)
			return slices.Concat(module[:len(module)-len(rest)+1], binary.AppendUvarint(nil, uint64(len(joined))), joined, after), err
		}
		rest = after
	}
	return nil, errors.New("the module has no data section")
}

// A segment is: 0 (the memory), i32.const, its address, end, its length, its bytes.
const opConst, opEnd = 0x41, 0x0b

func joinedData(section []byte, edit func(memory []byte) error) ([]byte, error) {
	// Addresses are signed, but a positive one reads the same either way.
	next := func() uint64 {
		value, width := binary.Uvarint(section)
		section = section[width:]
		return value
	}
	var memory []byte
	for range next() {
		index, op, address, end, length := next(), next(), next(), next(), next()
		if index != 0 || op != opConst || end != opEnd {
			return nil, errors.New("the module's data segments are not as Go's linker wrote them")
		}
		memory = append(memory, make([]byte, max(0, int(address+length)-len(memory)))...)
		section = section[copy(memory[address:], section[:length]):]
	}
	if err := edit(memory); err != nil {
		return nil, err
	}
	return append(binary.AppendUvarint([]byte{1, 0, opConst, 0, opEnd}, uint64(len(memory))), memory...), nil
}
