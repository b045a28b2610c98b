package server

import (
	"iter"

	"walsim/engine/access"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/storage/buffer"
)

// The sizes of PostgreSQL's rings, in pages.
const (
	bulkWritePages = 2048
	vacuumPages    = 256
	bulkReadPages  = 288
)

func (b *backend) Pin(id pg.PageID) *access.Buffer { return b.pin(id, b.ringFor(id)) }

func (b *backend) pin(id pg.PageID, ring *buffer.Ring) *access.Buffer {
	b.server.wal.MakeRoom()
	return b.server.store.Pin(id, ring)
}

// ringFor keeps the maps, which bulk work uses over and over, out of its ring.
func (b *backend) ringFor(id pg.PageID) *buffer.Ring {
	if id.Fork != pg.MainFork {
		return nil
	}
	return b.ring
}

func (b *backend) Unpin(pinned *access.Buffer)        { b.pool.Unpin(pinned) }
func (b *backend) SolePin(pinned *access.Buffer) bool { return b.pool.SolePin(pinned) }

func (b *backend) Blocks(fork pg.RelFork) pg.BlockNumber {
	return b.server.store.Files.Open(fork).Blocks()
}

// MarkHint is MarkBufferDirtyHint, with XLogSaveBufferForHint.
func (b *backend) MarkHint(pinned *access.Buffer, flags wal.BlockFlag) {
	_, dirty := b.pool.Peek(pinned.ID)
	if b.LogsHints() && !dirty && pinned.Page.LSN() <= b.server.wal.Redo {
		d := b.Draft(wal.RmgrXLOG, wal.OpImageForHint)
		d.Add(0, pinned.ID, pinned.Page, flags)
		b.Insert(d)
	}
	b.pool.MarkDirty(pinned)
}

func (b *backend) Extend(fork pg.RelFork, n int) pg.BlockNumber {
	s := b.server
	s.wal.MakeRoom()
	first := s.store.Files.Open(fork).Extend(n)
	for i := 0; s.backlog != nil && i < n; i++ {
		s.backlog.Extended(fork.Page(first + pg.BlockNumber(i)))
	}
	// Making room can block, and others may use a new page meanwhile. So only a
	// bulk load, which has its relation to itself, may skip reading the zeros back.
	for i := 0; b.ring != nil && fork.Fork == pg.MainFork && i < n; i++ {
		b.pool.Unpin(b.pool.Pin(fork.Page(first+pg.BlockNumber(i)), buffer.Zero, b.ring))
	}
	return first
}

func (b *backend) UseRing(ring access.Ring) {
	b.ring = nil
	switch ring {
	case access.BulkWriteRing:
		if b.bulkRing == nil {
			b.bulkRing = b.pool.NewRing(bulkWritePages)
		}
		b.ring = b.bulkRing
	case access.VacuumRing:
		b.ring = b.pool.NewRing(vacuumPages)
	}
}

// Scan is a read stream (read_stream.c). Its look-ahead doubles with each miss and shrinks with
// each hit, so it reads far ahead only while that helps.
func (b *backend) Scan(fork pg.RelFork) iter.Seq[*access.Buffer] { return b.scan(fork, b.pin, b.Unpin) }

func (b *backend) scan(fork pg.RelFork, pin func(pg.PageID, *buffer.Ring) *access.Buffer, unpin func(*access.Buffer)) iter.Seq[*access.Buffer] {
	return func(yield func(*access.Buffer) bool) {
		s, file, ring := b.server, b.server.store.Files.Open(fork), b.ring
		blocks := file.Blocks()
		if ring == nil && int(blocks) > b.pool.Size()/4 {
			ring = b.pool.NewReadRing(bulkReadPages)
		}
		farthest := pg.BlockNumber(max(1, s.settings.EffectiveIOConcurrency*s.settings.IOCombineLimit))
		distance, ahead := pg.BlockNumber(1), pg.BlockNumber(0)
		for block := pg.BlockNumber(0); block < min(blocks, file.Blocks()); block++ {
			for ahead < min(block+distance, blocks) {
				pages, missed := b.readAhead(fork.Page(ahead), blocks)
				ahead += pages
				if missed {
					distance = min(2*distance, farthest)
				} else {
					distance = max(distance-1, 1)
				}
			}
			pinned := pin(fork.Page(block), ring)
			more := yield(pinned)
			unpin(pinned)
			b.Yield()
			if !more {
				return
			}
		}
	}
}

// readAhead starts one combined read, and returns how many pages it dealt with.
func (b *backend) readAhead(first pg.PageID, end pg.BlockNumber) (pages pg.BlockNumber, missed bool) {
	s := b.server
	pending := func(id pg.PageID) bool { return s.backlog != nil && s.backlog.MayBePending(id) }
	if pending(first) {
		return 1, s.backlog.Prefetch(first)
	}
	for id := first; id.Block < end && int(pages) < s.settings.IOCombineLimit && !b.pool.Holds(id) && !pending(id); id.Block++ {
		pages++
	}
	if pages == 0 {
		return 1, false
	}
	s.store.Files.Open(first.RelFork).Prefetch(first.Block, int(pages))
	return pages, true
}
