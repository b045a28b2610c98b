package pageindex

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"walsim/engine/config"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/host/cost"
	"walsim/engine/recovery/redo"
	"walsim/engine/storage/relation"
	"walsim/engine/storage/xact"
)

// Usage is what an index has cost in space, and how far it could be trusted.
type Usage struct {
	PeakBytes    int64 // in memory
	SpilledBytes int64
	RebuiltRuns  int
}

// Index is the pending references of one recovery.
type Index struct {
	// Horizon is how far recovery has read. Later references are not yet pending.
	Horizon pg.LSN
	Usage   *Usage

	host    host.Host
	format  wal.Format
	commits *xact.Log
	redo    pg.LSN
	limit   int64

	memory  *table
	runs    []*run
	runsEnd pg.LSN // the runs cover the log up to here, and the table in memory the rest
	loaded  bool
	loading host.Mutex
	*positions
}

// New returns an empty index for the log from a redo point on. It keeps to limit bytes of memory, unless that is 0.
func New(h host.Host, format wal.Format, commits *xact.Log, redo pg.LSN, limit int64, usage *Usage) *Index {
	return &Index{
		Horizon: redo, Usage: usage, host: h, format: format, commits: commits, redo: redo, limit: limit,
		memory: &table{}, runsEnd: redo, loaded: true, positions: &positions{},
	}
}

// Adopt takes over the runs of a manifest, and reads none of them yet.
func (x *Index) Adopt(m *Manifest) {
	for _, e := range m.runs {
		if e.to > x.redo {
			x.runs = append(x.runs, &run{extent: e})
		}
	}
	x.runsEnd, x.loaded = m.To, false
}

// Peek returns a read-only view of the index through other files and another commit log.
func (x *Index) Peek(h host.Host, commits *xact.Log) *Index {
	view := New(h, x.format, commits, x.redo, 0, &Usage{})
	view.Horizon, view.memory, view.runsEnd, view.positions, view.loaded = x.Horizon, x.memory, x.runsEnd, x.positions, false
	for _, r := range x.runs {
		view.runs = append(view.runs, &run{extent: r.extent})
	}
	return view
}

// Add notes that a record changes a page.
func (x *Index) Add(lsn pg.LSN, target redo.PageRef) {
	x.host.Charge(cost.IndexReference, 1)
	x.memory.add(target.Page, newRef(lsn, target))
}

// Trim spills the table if the next record could take the index past its limit. It may block.
func (x *Index) Trim() {
	const largestRecord = wal.MaxBlocks * (bytesPerPage + bytesPerRef)
	if x.limit > 0 && x.measure()+largestRecord > x.limit && x.memory.bytes() > x.limit/4 {
		x.spill()
	}
}

// Seal ends the scan. Replay will need memory for the pages' positions, so an index with a limit
// may spill its table first: always if it has spilled before, and if it has adopted runs, unless
// the table is small.
func (x *Index) Seal() {
	if x.Usage.SpilledBytes > 0 || x.limit > 0 && len(x.runs) > 0 && x.memory.bytes() > x.limit/4 {
		x.spill()
	}
	x.measure()
}

// measure returns the memory in use, and notes its peak. A table's entries have room
// for their pages' positions, but runs have none.
func (x *Index) measure() int64 {
	bytes := x.memory.bytes()
	if len(x.runs) > 0 {
		bytes += x.replayedPages * bytesPerPosition
	}
	for _, r := range x.runs {
		bytes += int64(len(r.fences)) * bytesPerFence
		if r.rebuilt != nil {
			bytes += r.rebuilt.bytes()
		}
	}
	x.Usage.PeakBytes = max(x.Usage.PeakBytes, bytes)
	return bytes
}

func (x *Index) spill() {
	x.measure()
	e := extent{file: spillFile, from: x.runsEnd, to: x.Horizon}
	var file host.File
	if last := len(x.runs) - 1; last >= 0 && x.runs[last].file == spillFile {
		file, e.start = x.runs[last].handle, x.runs[last].end
	} else {
		var err error
		file, err = x.host.Create(runPath(spillFile))
		pg.Check(err)
	}
	r, err := writeRun(x.host, file, e, &contents{table: *x.memory})
	pg.Check(err)
	x.Usage.SpilledBytes += r.end - r.start
	x.runs = append(x.runs, r)
	x.runsEnd, x.memory = r.to, &table{}
}

// Close removes the spill file. It may block.
func (x *Index) Close() {
	x.measure()
	if err := x.host.Remove(runPath(spillFile)); !errors.Is(err, fs.ErrNotExist) {
		pg.Check(err)
	}
}

// Load opens the adopted runs, and marks the commits that they hold. No row may
// be read before it has returned. It may block.
func (x *Index) Load() {
	if x.loaded {
		return
	}
	x.loading.Lock(x.host, host.WaitPageRead)
	defer x.loading.Unlock(x.host)
	for _, r := range x.runs {
		if r.handle != nil || r.rebuilt != nil {
			continue
		}
		opening := x.host.Begin(host.OpeningFile)
		committed, err := r.open(x.host)
		x.host.End(opening)
		if err != nil {
			committed = x.rebuild(r)
		}
		for _, xid := range committed {
			x.commits.Set(xid, xact.Committed)
		}
	}
	x.loaded = true
}

// rebuildOnce replaces a run whose block proved damaged.
func (x *Index) rebuildOnce(r *run) {
	x.loading.Lock(x.host, host.WaitWALRead)
	defer x.loading.Unlock(x.host) // deferred, since the verifier goes on reading after an error
	if r.rebuilt == nil {
		x.rebuild(r)
	}
}

func (x *Index) rebuild(r *run) (committed []pg.XID) {
	var c collector
	if end := c.collect(x.host, x.format, max(r.from, x.redo), r.to, r.to); end != nil {
		pg.Raisef("could not rebuild the page index from %s to %s: %w", r.from, r.to, end)
	}
	r.rebuilt = &c.table
	x.Usage.RebuiltRuns++
	return c.committed
}

// From is the position before which a page needs no record.
func (x *Index) From(id pg.PageID) pg.LSN { return max(x.redo, x.position(id)) }

// MayBePending is false only for a page that needs no record. It reads nothing.
func (x *Index) MayBePending(id pg.PageID) bool {
	from := x.From(id)
	return from < min(x.runsEnd, x.Horizon) || x.memory.newest(id) >= from
}

// Pending returns a page's pending records in log order, in s. It may block.
func (x *Index) Pending(id pg.PageID, s *Scratch) []Ref {
	x.Load()
	s.refs = s.refs[:0]
	for _, r := range x.runs {
		for r.to > x.From(id) && r.lookUp(x.host, id, s) != nil {
			x.rebuildOnce(r)
		}
	}
	s.refs = x.memory.appendRefs(s.refs, x.memory.lists.Get(id))
	first, _ := slices.BinarySearch(s.refs, Ref(x.From(id)))
	end, _ := slices.BinarySearch(s.refs, Ref(x.Horizon))
	return s.refs[first:max(first, end)]
}

// Forget drops the records so far of the pages that a change removes.
func (x *Index) Forget(c relation.Change) { x.cut(c, x.Horizon) }

// Pages lists every page in the index, in the order that a drain takes them. It may block.
func (x *Index) Pages(order config.DrainOrder) []pg.PageID {
	x.Load()
	var counts pg.PageMap[int32]
	for _, r := range x.runs {
		for r.scan(x.host, func(id pg.PageID, refs []Ref) { *counts.At(id) += int32(len(refs)) }) != nil {
			x.rebuildOnce(r)
		}
	}
	for id, l := range x.memory.lists.All() {
		*counts.At(id) += l.length
	}
	var pages []pg.PageID
	for id := range counts.All() {
		pages = append(pages, id)
	}
	switch order {
	case config.DrainByHash:
		slices.SortStableFunc(pages, func(a, b pg.PageID) int { return cmp.Compare(a.Hash(), b.Hash()) })
	case config.DrainHottest:
		x.host.Charge(cost.SortRow, len(pages))
		slices.SortStableFunc(pages, func(a, b pg.PageID) int { return cmp.Compare(counts.Get(b), counts.Get(a)) })
	}
	return pages
}
