package main

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// expectMemory has that much of the heap to come made ready, in huge pages and on
// another core. Touching fresh memory otherwise takes a third of a replay. The advice
// outlives the slice, whose addresses the next allocations reuse, and changes no byte.
func expectMemory(bytes int64) {
	const least, most, step = 64 << 20, 4 << 30, 2 << 20
	if bytes < least || bytes > most {
		return
	}
	region := make([]byte, bytes)
	if unix.Madvise(region, unix.MADV_HUGEPAGE) != nil {
		return
	}
	start := uintptr(unsafe.Pointer(&region[0]))
	go func() {
		for at, failure := start, unix.Errno(0); at+step <= start+uintptr(bytes) && failure == 0; at += step {
			_, _, failure = unix.Syscall(unix.SYS_MADVISE, at, step, unix.MADV_POPULATE_WRITE)
		}
	}()
	runtime.GC()
}
