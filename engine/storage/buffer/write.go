package buffer

import (
	"slices"

	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/host/cost"
	"walsim/engine/storage/smgr"
)

// pendingWrite is a frame that one process has claimed for writing.
type pendingWrite struct {
	*frame
	file *smgr.Fork
	// before is the page as it was claimed, unless it is to be written at once. PostgreSQL
	// locks a page while it flushes that WAL. Here the page may change, and this copy is then
	// written: waiting for a busy page to stand still could take any number of flushes.
	before *page.Page
}

// write hands a pinned frame to the kernel if it is dirty, and reports whether it did. It is FlushBuffer.
func (p *Pool) write(f *frame) bool {
	w, dirty := p.claim(f)
	if dirty {
		p.finish(w)
	}
	return dirty
}

func (p *Pool) awaitsWAL(f *frame) bool { return p.WAL != nil && f.Page.LSN() > p.WAL.Flushed() }

// claim starts the write of a pinned frame, if it is dirty.
func (p *Pool) claim(f *frame) (w pendingWrite, dirty bool) {
	for f.writing {
		f.ioDone.Wait(p.host, host.WaitWrite)
	}
	if !f.dirty {
		return w, false
	}
	pg.Assert(f.pins > 0 && !f.loading, "a buffer is written only while it is pinned and valid")
	f.writing = true
	w = pendingWrite{frame: f, file: p.files.Open(f.ID.RelFork)}
	if p.awaitsWAL(f) {
		w.before = new(*f.Page)
	}
	return w, true
}

// finish writes a version of the page whose WAL is durable. Unless that is the newest, the frame stays dirty.
func (p *Pool) finish(w pendingWrite) {
	f, version := w.frame, w.before
	if version != nil {
		p.WAL.Flush(version.LSN())
	}
	if !p.awaitsWAL(f) {
		version = f.Page
		p.setDirty(f, false)
	}
	p.SetChecksum(version, f.ID.Block)
	f.donated = p.Donating && f.pins == 1 && !f.dirty
	if f.donated {
		w.file.Donate(f.ID.Block, (*[pg.BlockSize]byte)(version))
	} else {
		w.file.Write(f.ID.Block, (*[pg.BlockSize]byte)(version))
	}
	f.writing = false
	f.ioDone.Broadcast(p.host)
}

// reclaim gives a frame whose memory was donated a copy of its own.
func (p *Pool) reclaim(f *frame) {
	own := p.supply.Take()
	*own = *f.Page
	f.Page, f.donated = own, false
}

// clean writes a frame that the caller has not pinned, and queues it for write-back. It is SyncOneBuffer.
func (p *Pool) clean(f *frame, queue *writebackQueue) bool {
	f.pins++
	id, wrote := f.ID, p.write(f)
	f.pins--
	if wrote {
		p.scheduleWriteback(id, queue)
	}
	return wrote
}

func (p *Pool) scheduleWriteback(id pg.PageID, queue *writebackQueue) {
	if queue.limit == 0 {
		return
	}
	queue.pages = append(queue.pages, id)
	if len(queue.pages) >= queue.limit {
		p.startWriteback(queue)
	}
}

// writebackQueue holds written pages until there are enough to push to the disk together.
type writebackQueue struct {
	limit int // a *_flush_after setting; 0 leaves it all to the kernel
	pages []pg.PageID
}

// startWriteback makes one call for each run of adjacent pages. Scattered pages therefore cost a
// request each, which is why a small pool's checkpoint is slow. It is IssuePendingWritebacks.
func (p *Pool) startWriteback(queue *writebackQueue) {
	pages := queue.pages
	slices.SortFunc(pages, pg.PageID.ComparePage)
	for pages = slices.Compact(pages); len(pages) > 0; {
		first, n := pages[0], 1
		for n < len(pages) && pages[n] == first.Page(first.Block+pg.BlockNumber(n)) {
			n++
		}
		p.files.Open(first.RelFork).StartWriteback(first.Block, n)
		pages = pages[n:]
	}
	queue.pages = queue.pages[:0]
}

// WriteDirty writes every page that is dirty now, in file order, and returns how many it wrote
// itself. It calls pace after each, with the share that is done. It is a checkpoint's BufferSync.
func (p *Pool) WriteDirty(flushAfter int, pace func(done float64)) (written int) {
	defer p.host.End(p.host.Begin(host.WritingBuffers))
	var marked []*frame
	for _, f := range p.table.All() {
		if (*f).dirty {
			(*f).forCheckpoint = true
			marked = append(marked, *f)
		}
	}
	p.meter.Charge(cost.BufferScan, p.size)
	queue := writebackQueue{limit: flushAfter}
	var busy []*frame
	for i, f := range marked {
		switch {
		case !f.forCheckpoint:
		case p.awaitsWAL(f):
			busy = append(busy, f)
		case p.clean(f, &queue):
			written++
		}
		pace(float64(i+1) / float64(len(marked)))
	}
	written += p.writeTogether(busy, &queue)
	p.startWriteback(&queue)
	return written
}

// writeTogether writes a checkpoint's pages that were changing as their turn came, and returns
// how many it wrote. They are a handful in a pool of any size, and share one flush of the WAL.
func (p *Pool) writeTogether(busy []*frame, queue *writebackQueue) int {
	var writes []pendingWrite
	for _, f := range busy {
		if !f.forCheckpoint {
			continue
		}
		f.pins++
		w, dirty := p.claim(f)
		if !dirty {
			f.pins--
			continue
		}
		if w.before == nil {
			w.before = new(*f.Page) // it may change while the others wait
		}
		writes = append(writes, w)
	}
	for _, w := range writes {
		p.finish(w)
		w.pins--
		p.scheduleWriteback(w.ID, queue)
	}
	return len(writes)
}

// Flush writes one page, if the pool holds it and it is dirty. It is FlushOneBuffer.
func (p *Pool) Flush(id pg.PageID) {
	if f := p.table.Get(id); f != nil {
		p.clean(f, &writebackQueue{})
	}
}
