package page

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"walsim/engine/pg"
)

// newSlab asks for huge pages once the demand is large, because touching memory
// for the first time 4 KiB at a time would be most of a full-size run.
func newSlab(wanted int) []Page {
	const hugePage, largest = 256, 4096
	slab := make([]Page, min(wanted, largest))
	if wanted >= hugePage {
		_ = unix.Madvise(unsafe.Slice(&slab[0][0], len(slab)*pg.BlockSize), unix.MADV_HUGEPAGE) // only advice
	}
	return slab
}
