package main

import (
	"bytes"
	"slices"
	"testing"
)

func TestSegmentsJoinWithZerosBetween(t *testing.T) {
	module := func(data ...byte) []byte {
		return slices.Concat([]byte("\x00asm\x01\x00\x00\x00"), []byte{10, 1, 0}, []byte{11, byte(len(data))}, data, []byte{0, 2, 1, 'x'})
	}
	got, err := joinSegments(module(2, 0, opConst, 5, opEnd, 1, 'c', 0, opConst, 1, opEnd, 2, 'a', 'b'), func([]byte) error { return nil })
	if want := module(1, 0, opConst, 0, opEnd, 6, 0, 'a', 'b', 0, 0, 'c'); err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
	if _, err := joinSegments(module(1, 1, 4, 'p', 'a', 's', 's'), func([]byte) error { return nil }); err == nil {
		t.Error("a passive segment was taken for an active one")
	}
}
