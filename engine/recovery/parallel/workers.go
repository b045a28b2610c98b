// Package parallel spreads records over worker processes, by page.
//
// Each page has one owner, so its records are applied in log order. A record with
// pages of several owners goes to each of them, and they need not meet: a redo
// routine changes each page from the record and that page alone.
package parallel

import (
	"walsim/engine/config"
	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/host/cost"
	"walsim/engine/recovery/redo"
	"walsim/engine/recovery/source"
)

// Config is how workers are started.
type Config struct {
	Host  host.Scheduler
	Spawn host.Spawner
	Name  string // of their processes
	Count int
	// QueueBytes is the size of all their queues together.
	QueueBytes int64
	// HasReaders, if not nil, reports whether anybody may call AwaitPage just now.
	HasReaders func() bool
	// Job gives a worker its work, from the pages that it owns and the queue of its records.
	Job func(owns func(pg.PageID) bool, queue source.Source) Job
}

// Job is what one worker does.
type Job struct {
	Records source.Source
	Apply   func(*source.Record)
}

// Affordable is how many of the workers wanted a pool of that many buffers can serve. Each
// may wait for a buffer while it pins others, so too many would all wait for ever.
func Affordable(wanted, buffers int) int { return min(wanted, buffers/config.BuffersPerWorker) }

// Workers is the running workers, as the process that sends them records sees them.
type Workers struct {
	host       host.Scheduler
	all        []*worker
	lister     redo.PageLister
	unfinished int // records sent and not yet applied, once for each worker
	finished   host.Signal

	hasReaders func() bool
	// lastSent is, for each page, what its owner's sent was after the page's newest record. It is kept only while there are readers.
	lastSent pg.PageMap[int64]
}

type worker struct {
	queue         *source.Queue
	sent, applied int64
	// unlisted is what sent was after the newest record that lastSent has no note of.
	unlisted int64
	position pg.LSN // it has applied all its records before here; stale while it is idle
	advanced host.Signal
}

// Start starts the workers.
func Start(c Config) *Workers {
	w := &Workers{host: c.Host, hasReaders: c.HasReaders}
	for number := range c.Count {
		one := &worker{queue: source.NewQueue(c.Host, c.QueueBytes/int64(c.Count))}
		w.all = append(w.all, one)
		job := c.Job(func(id pg.PageID) bool { return w.owner(id) == number }, one.queue)
		c.Spawn(c.Name, func() { w.work(one, job) })
	}
	return w
}

func (w *Workers) work(one *worker, job Job) {
	for rec := job.Records.Next(true); rec != nil; rec = job.Records.Next(true) {
		job.Apply(rec)
		one.applied++
		one.position = rec.End
		one.advanced.Broadcast(w.host)
		rec.Release()
		w.unfinished--
		if w.unfinished == 0 {
			w.finished.Broadcast(w.host)
		}
		w.host.Yield()
	}
}

func (w *Workers) owner(id pg.PageID) int {
	const goldenRatio = 0x9E3779B1
	hash := (uint32(id.Rel.Number)*goldenRatio + uint32(id.Block) + uint32(id.Fork)<<24) * goldenRatio
	return int(uint64(hash) * uint64(len(w.all)) >> 32)
}

// Send gives a record to the owners of those of its pages that are wanted. It blocks while a queue is full.
func (w *Workers) Send(rec *source.Record, wanted source.PageFilter) {
	var owners uint64
	listing := w.hasReaders != nil && w.hasReaders()
	for _, ref := range w.lister.Pages(&rec.Record) {
		if wanted != nil && !wanted(ref.Page, rec.LSN) {
			continue
		}
		owner := w.owner(ref.Page)
		owners |= 1 << owner
		if listing {
			w.host.Charge(cost.BufferLookup, 1)
			*w.lastSent.At(ref.Page) = w.all[owner].sent + 1
		}
	}
	for number, one := range w.all {
		if owners>>number&1 == 0 {
			continue
		}
		if one.sent == one.applied {
			one.position = rec.LSN
		}
		one.sent++
		if !listing {
			one.unlisted = one.sent
		}
		rec.Hold()
		w.unfinished++
		one.queue.Send(rec)
	}
}

// Applied is how far the log has reached its pages, given how far it has been sent.
func (w *Workers) Applied(sent pg.LSN) pg.LSN {
	for _, one := range w.all {
		if one.applied < one.sent {
			sent = min(sent, one.position)
		}
	}
	return sent
}

// Flush wakes the workers for whatever they have been sent.
func (w *Workers) Flush() {
	for _, one := range w.all {
		one.queue.Flush()
	}
}

// Await blocks until every record sent so far has been applied.
func (w *Workers) Await(why host.Wait) {
	w.Flush()
	for w.unfinished > 0 {
		w.finished.Wait(w.host, why)
	}
}

// AwaitPage blocks until one page has every record that was sent so far. A reader who
// calls it for each page never meets a page that is older than one that it has seen.
func (w *Workers) AwaitPage(id pg.PageID) {
	one := w.all[w.owner(id)]
	w.await(one, max(one.unlisted, w.lastSent.Get(id)))
}

// AwaitSent is Await for a process other than the sender, which goes on sending meanwhile.
func (w *Workers) AwaitSent() {
	for _, one := range w.all {
		w.await(one, one.sent)
	}
}

func (w *Workers) await(one *worker, record int64) {
	for one.applied < record {
		one.queue.Flush()
		one.advanced.Wait(w.host, host.WaitLock)
	}
}

// Stop lets the workers finish what they have, and waits for that.
func (w *Workers) Stop() {
	for _, one := range w.all {
		one.queue.Close()
	}
	w.Await(host.WaitQueue)
}
