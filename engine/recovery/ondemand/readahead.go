package ondemand

import (
	"walsim/engine/format/pg"
	"walsim/engine/recovery/pageindex"
)

// Prefetch starts the reads that replaying a page will need, and reports whether
// it could. Without on_demand_async_reads it cannot, and the page then looks
// like a hit to a scan, which shortens its look-ahead. It may block.
func (b *Backlog) Prefetch(id pg.PageID) bool {
	if !b.Settings.OnDemandAsyncReads {
		return false
	}
	w := b.replayer()
	refs := b.worthReplaying(b.index.Pending(id, &w.scratch))
	needsPage := len(refs) == 0 || !refs[0].Overwrites() || !b.SkipReplaced
	if needsPage && !b.Store.Pool.Holds(id) {
		b.Store.Files.Open(id.RelFork).Prefetch(id.Block, 1)
	}
	b.advise(w, refs)
	return true
}

// advise asks the kernel for the WAL of a page's next records, and returns how
// many that covers. Records that lie close together share one request.
func (b *Backlog) advise(w *replayer, refs []pageindex.Ref) (covered int) {
	if !b.Settings.OnDemandAsyncReads || b.Settings.EffectiveIOConcurrency == 0 {
		return len(refs)
	}
	// Lengths are not indexed, so guess: an image takes a page, and other records little.
	end := func(ref pageindex.Ref) pg.LSN {
		const smallRecord = 256
		if ref.Overwrites() {
			return ref.LSN() + pg.BlockSize + smallRecord
		}
		return ref.LSN() + smallRecord
	}
	longest := pg.LSN(b.Settings.IOCombineLimit * pg.BlockSize)
	for requests := 0; requests < b.Settings.EffectiveIOConcurrency && covered < len(refs); requests++ {
		from := refs[covered].LSN()
		covered++
		for covered < len(refs) && end(refs[covered])-from <= longest {
			covered++
		}
		w.reader.Advise(from, end(refs[covered-1]))
	}
	return covered
}
