package wasmtune

import (
	"bytes"
	"testing"
)

func TestSegmentsJoinWithZerosBetween(t *testing.T) {
	keep := func([]byte) error { return nil }
	got, err := joinSegments(reader{2, 0, opConst, 5, opEnd, 1, 'c', 0, opConst, 1, opEnd, 2, 'a', 'b'}, keep)
	if want := []byte{1, 0, opConst, 0, opEnd, 6, 0, 'a', 'b', 0, 0, 'c'}; err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
	if _, err := joinSegments(reader{1, 1, 4, 'p', 'a', 's', 's'}, keep); err == nil {
		t.Error("a passive segment was taken for an active one")
	}
}
