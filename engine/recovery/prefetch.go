package recovery

import (
	"slices"

	"walsim/engine/cost"
	"walsim/engine/pg"
	"walsim/engine/storage"
	"walsim/engine/wal"
)

// PrefetchStats is pg_stat_recovery_prefetch: what became of each block reference.
type PrefetchStats struct{ Prefetch, Hit, SkipInit, SkipNew, SkipFPW, SkipRep int64 }

const (
	// distancePerIO is how many block references the prefetcher may look ahead for each read that it may start.
	distancePerIO = 4
	recentPages   = 4
)

// prefetcher decodes ahead of redo, and asks the kernel for the pages that redo will miss.
//
// It cannot see a read finish, so it counts one as in flight until its record has been handed on.
type prefetcher struct {
	*Recovery
	from  source
	wants func(pg.PageID, pg.LSN) bool // nil wants every page
	lean  *leanFilter                  // nil in PostgreSQL 18

	decoded      fifo[*item]
	decodedBytes int64
	current      *item // the record being examined
	nextBlock    int

	window   fifo[examined]
	inFlight int
	handedOn pg.LSN
	recent   [recentPages]pg.PageID
	nextSlot int
	// absent lists ranges that do not exist until some record has been replayed.
	absent  []absence
	effects storage.Effects
}

type examined struct {
	lsn       pg.LSN
	startedIO bool
}

type absence struct {
	first pg.PageID
	until pg.LSN
}

// prefetch puts a prefetcher in front of a source, if the settings allow.
// applied is how far redo has come; nil means as far as the records handed on.
func (r *Recovery) prefetch(from source, applied *pg.LSN, wants func(pg.PageID, pg.LSN) bool) source {
	if !r.Settings.RecoveryPrefetch || r.Settings.MaintenanceIOConcurrency == 0 {
		return from
	}
	p := &prefetcher{Recovery: r, from: from, wants: wants}
	if applied == nil {
		applied = &p.handedOn
	}
	p.lean = r.newLeanFilter(applied)
	return p
}

func (p *prefetcher) next(wait bool) *item {
	for p.window.len() > 0 && p.window.front().lsn < p.handedOn {
		if p.window.pop().startedIO {
			p.inFlight--
		}
	}
	if len(p.absent) > 0 {
		p.absent = slices.DeleteFunc(p.absent, func(a absence) bool { return a.until < p.handedOn })
	}
	p.lookAhead(wait)
	if p.decoded.len() == 0 {
		return nil
	}
	it := p.decoded.pop()
	if it == p.current {
		p.current = nil
	}
	p.decodedBytes -= it.decodedSize()
	p.handedOn = it.End
	return it
}

func (p *prefetcher) lookAhead(wait bool) {
	most := p.Settings.MaintenanceIOConcurrency
	for p.inFlight < most && p.window.len() < most*distancePerIO {
		if p.current == nil || p.nextBlock == len(p.current.Blocks) {
			if !p.decodeOne(wait && p.decoded.len() == 0) {
				return
			}
			continue
		}
		ref := &p.current.Blocks[p.nextBlock]
		p.nextBlock++
		if p.wants == nil || p.wants(ref.Page, p.current.LSN) {
			startedIO := p.examine(ref)
			if startedIO {
				p.inFlight++
			}
			p.window.push(examined{p.current.LSN, startedIO})
		}
	}
}

func (p *prefetcher) decodeOne(wait bool) bool {
	if p.decodedBytes >= p.Settings.WALDecodeBufferSize {
		return false
	}
	it := p.from.next(wait)
	if it == nil {
		return false
	}
	p.decoded.push(it)
	p.decodedBytes += it.decodedSize()
	p.current, p.nextBlock = it, 0
	if it.Rmgr == wal.RmgrStorage {
		p.effects.Parse(&it.Record)
		for _, change := range p.effects.Changes {
			p.absent = append(p.absent, absence{change.Rel.Fork(change.Fork).Page(change.Blocks), it.LSN})
		}
	}
	return true
}

// examine decides on one block reference, and reports whether it asked for a read.
func (p *prefetcher) examine(ref *wal.BlockRef) bool {
	p.tab.Charge(cost.PrefetchBlock, 1)
	stats, id := &p.Stats.Prefetch, ref.Page
	switch {
	case id.Fork != pg.MainFork:
	case ref.Image != nil:
		// Neither this nor the next case remembers the page. Its next reference
		// finds it missing from the pool, and reads what is about to be replaced.
		stats.SkipFPW++
		p.lean.willReplace(id, p.current.End)
	case ref.WillInit:
		stats.SkipInit++
		p.lean.willReplace(id, p.current.End)
	case slices.ContainsFunc(p.absent, func(a absence) bool { return id.RelFork == a.first.RelFork && id.Block >= a.first.Block }):
		stats.SkipNew++
	case p.isRecent(id), p.lean != nil && p.lean.awaitsReplacement(id):
		stats.SkipRep++
	default:
		p.recent[p.nextSlot], p.nextSlot = id, (p.nextSlot+1)%recentPages
		return p.fetch(ref)
	}
	return false
}

func (p *prefetcher) isRecent(id pg.PageID) bool {
	for i := range p.recent {
		if recent := &p.recent[i]; recent.Block == id.Block && recent.RelFork == id.RelFork {
			return true
		}
	}
	return false
}

func (p *prefetcher) fetch(ref *wal.BlockRef) bool {
	stats, id := &p.Stats.Prefetch, ref.Page
	p.tab.Charge(cost.BufferLookup, 1)
	if p.Store.Pool.Holds(id) {
		stats.Hit++
		p.current.seen |= 1 << ref.ID
		return false
	}
	file := p.Store.Files.Open(id.RelFork)
	if id.Block >= file.Blocks() {
		stats.SkipNew++
		p.absent = append(p.absent, absence{id, p.current.LSN})
		return false
	}
	stats.Prefetch++
	file.Prefetch(id.Block, 1)
	return true
}
