package page

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"walsim/engine/pg"
)

// newSlab has a large slab made of huge pages, and on another core. Touching
// fresh memory for the first time would otherwise be a third of a full-size run.
func newSlab(wanted int) []Page {
	const hugePage, largest = 256, 4096
	slab := make([]Page, min(wanted, largest))
	if wanted < hugePage {
		return slab
	}
	// Both calls are only advice, and change no byte.
	memory := unsafe.Slice(&slab[0][0], len(slab)*pg.BlockSize)
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE)
	go func() { _ = unix.Madvise(memory[hugePage*pg.BlockSize:], unix.MADV_POPULATE_WRITE) }()
	return slab
}
