package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// expectMemory asks for huge pages under that much of the heap to come. Touching
// fresh memory 4 KiB at a time otherwise takes a quarter of a replay. The
// advice outlives the slice, whose addresses the next allocations reuse.
func expectMemory(bytes int64) {
	const least, most = 64 << 20, 4 << 30
	if bytes >= least {
		_ = unix.Madvise(make([]byte, min(bytes, most)), unix.MADV_HUGEPAGE) // only advice
		runtime.GC()
	}
}
