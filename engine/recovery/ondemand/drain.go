package ondemand

import (
	"walsim/engine/config"
	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/recovery/parallel"
	"walsim/engine/recovery/redo"
	"walsim/engine/recovery/source"
	"walsim/engine/storage/walfile"
)

// WorkerProcess is the name of the processes that help with a drain.
const WorkerProcess = "drain worker"

// Drain replays every page that no query has, in the calling process and its
// workers, and then drops the index.
func (b *Backlog) Drain() {
	workers := parallel.Affordable(b.DrainWorkers, b.Store.Pool.Size())
	b.index.Load()
	if b.Settings.OnDemandDrainOrder == config.DrainByWAL {
		b.drainInLogOrder(workers)
	} else {
		b.drainPages(workers, b.index.Pages(b.Settings.OnDemandDrainOrder))
	}
	b.finishFaults()
	for len(b.replaying) > 0 {
		b.replayed.Wait(b.Host, host.WaitLock)
	}
	b.drained, b.Store.Backlog = true, nil
	b.index.Close()
}

// drainPages takes the pages one at a time. Each jumps about the WAL for its
// records, which is why a drain can take far longer than redo would have.
func (b *Backlog) drainPages(workers int, pages []pg.PageID) {
	var next, prefetched int
	var done host.Signal
	working := workers
	work := func() {
		for next < len(pages) {
			id := pages[next]
			next++
			prefetched = max(prefetched, next)
			for prefetched < min(next+b.Settings.MaintenanceIOConcurrency, len(pages)) {
				ahead := pages[prefetched]
				prefetched++
				if b.MayBePending(ahead) {
					b.Prefetch(ahead)
				}
			}
			b.bringCurrent(id, redo.ByDrain)
			b.Host.Yield()
		}
		working--
		done.Broadcast(b.Host)
	}
	for range workers - 1 {
		b.Spawn(WorkerProcess, work)
	}
	work()
	for working > 0 {
		done.Wait(b.Host, host.WaitQueue)
	}
}

// drainInLogOrder reads the WAL once from end to end, as redo would, and moves
// each pending page on by one record at a time. A page that is part-way stays
// pending, so a query that wants it finishes it first.
func (b *Backlog) drainInLogOrder(workers int) {
	if b.index.Horizon == b.from {
		return
	}
	helpers := parallel.Start(parallel.Config{
		Host: b.Host, Spawn: b.Spawn, Name: WorkerProcess, Count: workers, QueueBytes: b.Settings.WALPipelineQueueSize, Job: b.drainJob,
	})
	access := b.WAL
	access.Reads = &b.Stats.Rereads
	records := source.Decoder{Reader: walfile.NewReader(b.Host, b.Format, access)}
	records.Reader.Seek(b.from)
	for reached := b.from; reached < b.index.Horizon; {
		rec := records.Next(true)
		if rec == nil {
			pg.Raisef("could not read the WAL again for the drain: %w", records.End)
		}
		reached = rec.End
		helpers.Send(rec, b.isPending)
		rec.Release()
		b.Host.Yield()
	}
	records.Reader.Close()
	helpers.Stop()
}

func (b *Backlog) isPending(id pg.PageID, lsn pg.LSN) bool { return b.index.From(id) <= lsn }

func (b *Backlog) drainJob(owns func(pg.PageID) bool, queue source.Source) parallel.Job {
	if b.Settings.OnDemandAsyncReads {
		queue = b.Prefetching.Ahead(queue, nil, func(id pg.PageID, lsn pg.LSN) bool { return owns(id) && b.isPending(id, lsn) })
	}
	var lister redo.PageLister
	return parallel.Job{Records: queue, Apply: func(rec *source.Record) {
		for _, ref := range lister.Pages(&rec.Record) {
			if owns(ref.Page) {
				b.step(rec, ref)
			}
		}
	}}
}

// step applies one record to one page, unless a query has taken the page over.
func (b *Backlog) step(rec *source.Record, ref redo.PageRef) {
	id := ref.Page
	if b.index.From(id) > rec.LSN || b.isReplaying(id) {
		return
	}
	b.lock(id)
	page := b.pinStale(ref, nil)
	if page != nil {
		b.applyTo(b.replayer(), page, &rec.Record, redo.ByDrain)
		b.Store.Pool.Unpin(page)
	}
	b.index.Advance(id, rec.End)
	b.unlock(id)
}
