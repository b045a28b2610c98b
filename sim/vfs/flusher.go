package vfs

import "walsim/engine/host"

// Linux's defaults, as thousandths of the page cache's memory.
const (
	backgroundPermille = 100
	// Writers are slowed from 15% on and stopped at 20%, and so settle in the middle.
	throttlePermille = 175
)

const flusherPeriod = 5 * host.Second

// flusher is the kernel process that writes back what nobody syncs.
type flusher struct {
	expire, period host.Time
	idle           bool // it has no timer running
	wake           host.Signal
	turn           int // the file that background writing comes to next
}

func (f *FS) startFlusher(expire host.Time) {
	f.flusher = flusher{expire: expire, period: flusherPeriod / host.Time(f.scale.Volume)}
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
	for f.nodes[l.turn].dirty == 0 {
		l.turn = (l.turn + 1) % len(f.nodes)
	}
	n := f.nodes[l.turn]
	l.turn = (l.turn + 1) % len(f.nodes)
	end := n.pages()
	n.flushCursor = f.writeBack(n, n.flushCursor, end, max(1, f.disk.BytesPerS/2/pageSize/int64(f.scale.Volume)), background)
	if n.flushCursor >= end {
		n.flushCursor = 0
	}
}

// flushExpired writes out each file that has been dirty for too long, and commits the journal.
func (f *FS) flushExpired() {
	k := f.kernel
	for _, n := range f.nodes {
		if n.dirty > 0 && k.Now()-n.dirtiedAt >= f.flusher.expire {
			f.writeBack(n, 0, n.pages(), n.pages(), background)
			n.dirtiedAt = k.Now()
		}
	}
	if len(f.journal.undo) > 0 {
		k.SetScope(host.Fixed)
		f.commit(f.journal.running)
		k.SetScope(host.PerVolume)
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
