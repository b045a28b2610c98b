package recovery

import (
	"walsim/engine/pg"
	"walsim/engine/strategy"
	"walsim/engine/wal"
	"walsim/engine/xlog"
)

// item is a record on its way from the decoder to its pages.
type item struct {
	wal.Record
	seen    uint64 // by block id: a prefetcher found these pages in the pool
	holders int
}

// decodedSize is the room that the record takes in PostgreSQL's decode buffer.
func (it *item) decodedSize() int64 {
	const recordOverhead, blockOverhead = 88, 64
	return int64(recordOverhead + blockOverhead*len(it.Blocks) + len(it.Bytes) - wal.RecordHeaderSize)
}

// source yields records in log order.
type source interface {
	// next returns nil at the end. Unless wait is set, it also does so when it
	// would have to wait for another process.
	next(wait bool) *item
}

// itemPool reuses items. It keeps those with room for an image apart, so that a
// queue of small records does not hold a page of memory for each.
type itemPool struct{ small, large []*item }

const smallItemBytes = 1024

func pop(items *[]*item) *item {
	if len(*items) == 0 {
		return &item{holders: 1}
	}
	it := (*items)[len(*items)-1]
	*items = (*items)[:len(*items)-1]
	it.seen, it.holders = 0, 1
	return it
}

func (p *itemPool) take() *item {
	if len(p.large) > 0 {
		return pop(&p.large)
	}
	return pop(&p.small)
}

func (p *itemPool) release(it *item) {
	switch it.holders--; {
	case it.holders > 0:
	case cap(it.Bytes) > smallItemBytes:
		p.large = append(p.large, it)
	default:
		p.small = append(p.small, it)
	}
}

// compact moves a small record out of a large item, before it waits in a queue.
func (p *itemPool) compact(it *item) *item {
	if cap(it.Bytes) <= smallItemBytes || len(it.Bytes) > smallItemBytes/2 {
		return it
	}
	small := pop(&p.small)
	pg.Check(wal.Decode(it.Bytes, &small.Record))
	small.LSN, small.End, small.Version, small.seen = it.LSN, it.End, it.Version, it.seen
	p.release(it)
	return small
}

// decoder is the source at the head of every chain.
type decoder struct {
	reader *xlog.Reader
	items  *itemPool
	stop   pg.LSN // if not 0, no record from here on is wanted
	end    *wal.EndError
	done   bool
}

func (r *Recovery) newDecoder(from pg.LSN, reads *xlog.Reads, scans bool) *decoder {
	access := xlog.Access{Reads: reads, WillNeed: scans && r.Settings.OnDemandWillNeed}
	if r.Strategy.Has(strategy.CombinedReads) {
		access.Combine = r.Settings.IOCombineLimit
	}
	d := &decoder{reader: xlog.NewReader(r.Host, r.Format, access), items: &r.items}
	d.reader.Seek(from)
	return d
}

func (d *decoder) next(bool) *item {
	if d.done {
		return nil
	}
	it := d.items.take()
	if d.end = d.reader.Next(&it.Record); d.end != nil {
		d.items.release(it)
		d.done = true
		return nil
	}
	d.done = d.stop != 0 && it.End >= d.stop
	return it
}

// fifo is a queue that reuses its memory.
type fifo[T any] struct {
	values []T
	head   int
}

func (q *fifo[T]) len() int  { return len(q.values) - q.head }
func (q *fifo[T]) front() *T { return &q.values[q.head] }

func (q *fifo[T]) push(v T) {
	if len(q.values) == cap(q.values) && q.head > len(q.values)/2 {
		q.values, q.head = q.values[:copy(q.values, q.values[q.head:])], 0
	}
	q.values = append(q.values, v)
}

func (q *fifo[T]) pop() T {
	q.head++
	return q.values[q.head-1]
}
