package page

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"walsim/engine/pg"
)

// newSlab asks for huge pages once the demand is large, because touching memory
// for the first time 4 KiB at a time would be most of a full-size run.
func newSlab(wanted int) []Page {
	const small, large = 256, 4096
	if wanted <= small {
		return make([]Page, wanted)
	}
	slab := make([]Page, large)
	_ = unix.Madvise(unsafe.Slice(&slab[0][0], large*pg.BlockSize), unix.MADV_HUGEPAGE) // only advice
	return slab
}
