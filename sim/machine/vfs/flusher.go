package vfs

import (
	"slices"

	"walsim/engine/host"
	"walsim/sim/machine/hardware"
)

// Linux's defaults, as thousandths of the page cache's memory.
const (
	backgroundPermille = 100
	// Writers are slowed from 15% on and stopped at 20%, and so settle in the middle.
	throttlePermille = 175
)

const (
	flusherPeriod = 5 * host.Second
	// In the smallest miniatures, a shorter period would be all that the machine did.
	minFlusherPeriod = 500 * host.Microsecond
)

// flusher is the kernel process that writes back what nobody syncs.
type flusher struct {
	expire, period host.Time
	idle           bool // it has no timer running
	wake           host.Signal
	turn           nodeID // the file that background writing comes to next
	// watched has every dirty file, in order, so that a round does not pass a million clean ones.
	watched []nodeID
}

// watch notes that a file has become dirty.
func (f *FS) watch(n *inode) {
	n.dirtiedAt = f.kernel.Now()
	if at, found := slices.BinarySearch(f.flusher.watched, n.id); !found {
		f.flusher.watched = slices.Insert(f.flusher.watched, at, n.id)
	}
}

// nextDirty is the first dirty file from an id on, or nil.
func (f *FS) nextDirty(from nodeID) *inode {
	l := &f.flusher
	at, _ := slices.BinarySearch(l.watched, from)
	end := at
	for end < len(l.watched) && f.nodes[l.watched[end]].dirty == 0 {
		end++
	}
	l.watched = slices.Delete(l.watched, at, end)
	if at == len(l.watched) {
		return nil
	}
	return f.nodes[l.watched[at]]
}

func (f *FS) startFlusher(expire host.Time) {
	f.flusher = flusher{expire: expire, period: max(flusherPeriod/host.Time(f.scale.Volume), minFlusherPeriod)}
	for _, n := range f.nodes {
		if n.dirty > 0 {
			f.watch(n)
		}
	}
	f.kernel.Spawn("flusher", f.flush)
}

func (f *FS) overBackground() bool { return f.dirty*1000 > f.capacity*backgroundPermille }

// notice wakes the flusher if a change has given it work.
func (l *flusher) notice(f *FS) {
	if l.idle || f.overBackground() {
		l.idle = false
		l.wake.Broadcast(f.kernel)
	}
}

func (f *FS) flush() {
	l, k := &f.flusher, f.kernel
	for tick := k.Now() + l.period; ; {
		switch {
		case f.overBackground():
			f.flushSome()
		case f.dirty == 0 && len(f.journal.undo) == 0:
			l.idle = true
			l.wake.Wait(k, host.WaitIdle)
			tick = k.Now() + l.period
		case k.Now() < tick:
			l.wake.WaitUntil(k, host.WaitIdle, tick)
		default:
			f.flushExpired()
			tick = max(tick+l.period, k.Now())
		}
	}
}

// flushSome gives the next dirty file its turn: half a second of the disk's
// throughput, going on from where its last turn ended.
func (f *FS) flushSome() {
	l := &f.flusher
	n := f.nextDirty(l.turn)
	if n == nil {
		n = f.nextDirty(0)
	}
	l.turn = (n.id + 1) % nodeID(len(f.nodes))
	end := n.pages()
	n.flushCursor = f.writeBack(n, n.flushCursor, end, max(1, f.disk.LimitsFor(true).BytesPerS/2/pageSize/int64(f.scale.Volume)), background)
	if n.flushCursor >= end {
		n.flushCursor = 0
	}
}

// flushExpired writes out each file that has been dirty for too long, and commits the journal.
func (f *FS) flushExpired() {
	k, files := f.kernel, nodeID(len(f.nodes))
	for n := f.nextDirty(0); n != nil && n.id < files; n = f.nextDirty(n.id + 1) {
		if k.Now()-n.dirtiedAt >= f.flusher.expire {
			f.writeBack(n, 0, n.pages(), n.pages(), background)
			n.dirtiedAt = k.Now()
		}
	}
	if len(f.journal.undo) > 0 {
		k.SetScope(hardware.Fixed)
		f.commit(f.journal.running)
		k.SetScope(hardware.PerVolume)
	}
}

// throttle holds a writer back while too much of memory is waiting for the disk.
func (f *FS) throttle() {
	for k := f.kernel; f.overThrottle() && k.InProcess(); f.reap() {
		next := k.Now() + f.disk.WriteLatency // the flusher is about to submit more
		if f.inFlight.len() > 0 {
			next = max(f.inFlight.first().done, k.Now()+1)
		}
		k.WaitUntil(host.WaitWrite, next)
	}
}

func (f *FS) overThrottle() bool { return (f.dirty+f.inFlightPages)*1000 > f.capacity*throttlePermille }
