package vfs

import "walsim/engine/host"

// The defaults of Linux's write-back throttling (blk-wbt) for an SSD.
const (
	readLatencyTarget = 2 * host.Millisecond
	depthWindow       = 100 * host.Millisecond
	usualDepth        = 16
	greatestDepth     = 96 // three quarters of the queue
	// Depths halve or double by steps, from 1 to greatestDepth.
	narrowest, widest = 4, -3
	// After this many windows with no writes, the depth is the usual one again.
	restingWindows = 5
	// leastWindow keeps a miniature's windows long enough to hold some requests.
	leastWindow = 10 * host.Millisecond
)

// urgency is who is waiting for a write.
type urgency uint8

const (
	background urgency = iota // the flusher
	started                   // sync_file_range
	awaited                   // fsync
)

// writeDepth limits the writes in flight so that they do not starve reads. It
// narrows after each window in which even the fastest read was slow, and widens after any other.
//
// A prefetcher that saturates the disk makes every read slow. Write-back then
// shrinks to one request at a time, and leaves its work to the checkpoint.
type writeDepth struct {
	step                int
	window              host.Time
	openedAt            host.Time
	fastestRead         host.Time // in this window; 0 if there was none
	wrote               bool      // in this window
	lastRead, lastWrite host.Time
	longestPause        host.Time // between two reads, of those that a full-size window would span
}

// length is a window's. A miniature's is short, so that the depth settles in as small a share of the
// run. But it must span the pauses between reads, or it would take each for their end.
func (d *writeDepth) length() host.Time {
	return min(max(d.window, leastWindow, 2*d.longestPause), depthWindow)
}

// observe notes a request that was submitted at now.
func (d *writeDepth) observe(now, done host.Time, write bool) {
	d.advance(now)
	if write {
		d.wrote, d.lastWrite = true, now
		return
	}
	if pause := now - d.lastRead; d.lastRead > 0 && pause < depthWindow {
		d.longestPause = max(d.longestPause, pause)
	}
	d.lastRead = now
	if d.fastestRead == 0 || done-now < d.fastestRead {
		d.fastestRead = done - now
	}
}

func (d *writeDepth) advance(now host.Time) {
	length := d.length()
	if now-d.openedAt < length {
		return
	}
	switch {
	case now-d.lastWrite > restingWindows*depthWindow:
		d.step = 0
	case !d.wrote:
	case d.fastestRead > readLatencyTarget:
		d.step = min(max(d.step+1, 0), narrowest)
	case d.fastestRead > 0:
		d.step = max(d.step-1, widest)
	default: // with no reads about, a step for each full-size window
		d.step = max(d.step-int(length/d.window), widest)
	}
	d.openedAt, d.fastestRead, d.wrote = now, 0, false
}

// limit is how many writes may be in flight before one of this urgency has to wait.
func (d *writeDepth) limit(now host.Time, u urgency) int {
	d.advance(now)
	depth := min(1+(usualDepth-1)<<max(0, -d.step)>>max(0, d.step), greatestDepth)
	switch {
	case u == awaited:
		return depth
	case u == background || now-d.lastRead < d.length():
		return (depth + 3) / 4
	}
	return (depth + 1) / 2
}

// awaitDepth blocks until one more write may be submitted.
func (f *FS) awaitDepth(u urgency) {
	for k := f.kernel; k.InProcess(); {
		f.reap()
		if f.inFlight.len() < f.depth.limit(k.Now(), u) {
			return
		}
		k.WaitUntil(u.wait(), max(f.inFlight.first().done, k.Now()+1))
	}
}

func (u urgency) wait() host.Wait {
	if u == awaited {
		return host.WaitSync
	}
	return host.WaitWrite
}
