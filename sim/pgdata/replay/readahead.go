package replay

import (
	"sync"

	"walsim/sim/pgdata/packed"
)

type window [128 << 10]byte

var windows = sync.Pool{New: func() any { return new(window) }}

// readAhead spares a file that is read in order a real system call for each page. The simulation sees none of it.
type readAhead struct {
	mu     sync.Mutex
	next   int64 // where the last read ended
	streak int   // of reads that began where the one before ended

	window     *window // nil, or it holds the file from start to end
	start, end int64
}

// serve reports whether it filled p. It leaves errors for a plain read to find.
func (r *readAhead) serve(file packed.File, p []byte, offset int64) bool {
	const inOrder = 4 // more pages than a record with an image lies on
	if !r.mu.TryLock() {
		return false // lanes do not wait for one another
	}
	defer r.mu.Unlock()
	r.streak++
	if offset != r.next {
		r.streak = 0
	}
	r.next = offset + int64(len(p))
	if r.window == nil && r.streak >= inOrder {
		r.window = windows.Get().(*window)
		n, _ := file.ReadAt(r.window[:], offset)
		r.start, r.end = offset, offset+int64(n)
	}
	held := r.window != nil && offset >= r.start && r.next <= r.end
	if held {
		copy(p, r.window[offset-r.start:])
	}
	if r.next >= r.end || r.streak >= inOrder && !held {
		r.drop()
	}
	return held
}

func (r *readAhead) drop() {
	if r.window != nil {
		windows.Put(r.window)
		r.window = nil
	}
}
