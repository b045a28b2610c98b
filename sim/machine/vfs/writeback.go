package vfs

import (
	"math/bits"

	"walsim/engine/host"
	"walsim/engine/host/cost"
	"walsim/sim/machine/disk"
	"walsim/sim/machine/hardware"
)

// syncHandOffs is how often a sync with something to write has to get a core. On the machine that was
// measured those are the write, the sync, the block device's worker, its driver and the flush of its cache.
// On busy cores they delay each WAL flush until the clients that the last one released have run.
const syncHandOffs = 5

// flight is a write that the device has been given.
type flight struct {
	node       *inode
	first, end int64
	done       host.Time
}

// soil readies a page for a write, keeping the version that the disk holds.
// A version still on its way there counts as arrived, since an fsync may be waiting for it.
func (f *FS) soil(n *inode, page int64) {
	p := f.slot(n, page)
	if n.isDirty(page) {
		p.scope = min(p.scope, f.kernel.Scope())
		return
	}
	if n.isHole(page) || f.disk.CopyOnWrite {
		p.flags |= firstTime
	}
	f.forgetOld(n, p)
	p.old, p.scope = p.data, f.kernel.Scope()
	if p.flags&ownsData != 0 {
		p.flags ^= ownsData | ownsOld
	}
	if n.dirty == 0 {
		f.watch(n)
	}
	f.setDirty(n, page, true)
}

// nextDirty is the first dirty page in [page, end), or end.
func (n *inode) nextDirty(page, end int64) int64 {
	for n.dirty > 0 && page < min(end, int64(len(n.chunks))*chunkPages) {
		if c := n.chunks[page/chunkPages]; c != nil && c.dirty>>(page%chunkPages) != 0 {
			return min(end, page+int64(bits.TrailingZeros64(c.dirty>>(page%chunkPages))))
		}
		page += chunkPages - page%chunkPages
	}
	return end
}

// writeBack submits the dirty pages in [page, end), merging neighbours, and stops
// early once it has done most. It blocks only for its turn at the disk, and returns where it stopped.
func (f *FS) writeBack(n *inode, page, end, most int64, u urgency) int64 {
	for page = n.nextDirty(page, end); page < end && most > 0; page = n.nextDirty(page, end) {
		f.awaitDepth(u)
		if !n.isDirty(page) {
			continue
		}
		w := flight{node: n, first: page}
		r := disk.Request{Write: true, At: addressOf(n, page), Scope: hardware.Fixed, Waiter: f.kernel.Scope()}
		for ; page < min(end, w.first+f.maxRequest) && n.isDirty(page); page++ {
			r.Scope, r.Bytes = min(r.Scope, n.peek(page).scope), r.Bytes+pageSize
		}
		r.Waiter = max(r.Waiter, r.Scope)
		var room host.Time
		w.end, most = page, most-(page-w.first)
		w.done, room = f.submit(r)
		f.launch(w)
		f.kernel.WaitUntil(u.wait(), room)
		f.kernel.Yield()
	}
	return page
}

func (f *FS) launch(w flight) {
	f.reap()
	n := w.node
	for page := w.first; page < w.end; page++ {
		p := f.slot(n, page)
		if p.flags&firstTime != 0 {
			n.reshaped = f.journal.running
		}
		p.flags &^= firstTime
		p.writtenAt = max(p.writtenAt, w.done)
		f.setDirty(n, page, false)
	}
	n.writtenAt = max(n.writtenAt, w.done)
	f.inFlight.push(w)
	f.inFlightPages += w.end - w.first
}

// reap forgets the writes that have completed, and what they overwrote.
func (f *FS) reap() {
	for now := f.kernel.Time(); f.inFlight.len() > 0 && f.inFlight.first().done <= now; {
		w := f.inFlight.pop()
		f.inFlightPages -= w.end - w.first
		for page := w.first; page < w.end; page++ {
			if p := w.node.peek(page); p.old != nil && p.writtenAt <= now && !w.node.isDirty(page) {
				f.forgetOld(w.node, f.slot(w.node, page))
			}
		}
	}
}

// sync is fsync, or with timestamps false fdatasync, which spares the journal
// when the file's size and blocks have not changed.
func (f *FS) sync(path string, n *inode, timestamps bool) error {
	if f.kernel.Closed() {
		return nil
	}
	f.kernel.Charge(cost.SyncFile, 1)
	if n.dirty > 0 && f.faults.strikes(f.faults.odds.IOError, &f.faults.Count.IOErrors) {
		return pathError("fsync", path, host.ErrIO)
	}
	size := n.size
	if n.dirty > 0 {
		for range syncHandOffs {
			f.kernel.HandOff()
		}
	}
	if size == 0 && f.fileSync > 0 {
		f.kernel.WaitUntil(host.WaitSync, f.kernel.Now()+f.fileSync/host.Time(f.scale.Divisor(f.kernel.Scope())))
	}
	f.writeBack(n, 0, pagesOf(size), pagesOf(size), awaited)
	f.awaitWrites(n)
	needed := n.reshaped
	if timestamps {
		needed = max(needed, n.touched)
	}
	f.commit(needed)
	n.synced(size)
	f.reap()
	f.kernel.Yield()
	return nil
}

// awaitWrites blocks until the file's submitted writes are complete.
func (f *FS) awaitWrites(n *inode) {
	done := n.writtenAt
	f.kernel.WaitUntil(host.WaitSync, done)
	f.seenDone = max(f.seenDone, done)
}

func (n *inode) synced(size int64) { n.syncedSize = min(n.size, max(n.syncedSize, size)) }
