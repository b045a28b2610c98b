package workload

import (
	"slices"

	"walsim/engine/access/btree"
	"walsim/engine/access/heap"
	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/sim/check/ledger"
)

// relation is a table as one server's backends share it.
type relation struct {
	ledger.Table
	trees       []*btree.Index // one for each of Indexes
	lock        tableLock
	truncations int
	fillers     map[int]*heap.Table // the first handle of each team
}

func newRelation(t ledger.Table) *relation {
	r := &relation{Table: t, fillers: map[int]*heap.Table{}}
	for _, index := range t.Indexes {
		r.trees = append(r.trees, &btree.Index{Rel: index.Rel})
	}
	return r
}

// tableLock keeps transactions out of a table while vacuum truncates it.
type tableLock struct {
	users     int
	exclusive bool
	changed   host.Signal
}

func (l *tableLock) enter(s host.Scheduler) {
	for l.exclusive {
		l.changed.Wait(s, host.WaitLock)
	}
	l.users++
}

func (l *tableLock) leave(s host.Scheduler) {
	l.users--
	if l.users == 0 {
		l.changed.Broadcast(s)
	}
}

// exclude runs work alone in the table. Only one process may ever call it.
func (l *tableLock) exclude(s host.Scheduler, work func()) {
	for l.exclusive = true; l.users > 0; {
		l.changed.Wait(s, host.WaitLock)
	}
	work()
	l.exclusive = false
	l.changed.Broadcast(s)
}

// enter keeps vacuum from truncating the table until the transaction ends. It
// must come before the transaction locks any row, or the two could deadlock.
func (h *handle) enter() {
	h.lock.enter(h.client)
	h.client.entered = append(h.client.entered, h.relation)
	if h.seenTruncations != h.truncations {
		h.seenTruncations = h.truncations
		h.heap.Forget()
	}
}

// vacuum is VACUUM, outside any transaction of the client's.
func (h *handle) vacuum() {
	c := h.client
	c.statement()
	h.heap.Vacuum(func(dead []pg.TID) {
		for _, tree := range h.trees {
			tree.BulkDelete(c.Backend, func(tid pg.TID) bool {
				_, found := slices.BinarySearchFunc(dead, btree.Entry{TID: tid}, func(d pg.TID, e btree.Entry) int {
					return btree.Entry{TID: d}.Compare(e)
				})
				return found
			})
		}
	})
	h.lock.exclude(c, func() {
		defer c.End(c.Begin(host.Truncating))
		if h.heap.Truncate() {
			h.truncations++
		}
		c.Commit()
	})
}

// vacuumAfter first waits until no snapshot can see the rows that a committed transaction deleted.
func (h *handle) vacuumAfter(deleter pg.XID) {
	for c := h.client; !deleter.Precedes(c.Horizon()); {
		if !c.session.awaitCommits(c, c.session.committed+1) {
			return
		}
	}
	h.vacuum()
}

// create makes a table's empty heap. Its indexes come with buildIndex.
func (c *client) create(t ledger.Table) *handle {
	t.Rows, t.Indexes = 0, nil
	c.write()
	c.CreateRelation(t.Heap)
	c.tx.Create(t)
	return c.handleOn(newRelation(t))
}

// buildIndex is CREATE INDEX, on a table that nobody else is writing.
func (h *handle) buildIndex(index ledger.Index, expectedRows int) {
	c := h.client
	c.write()
	entries := make([]btree.Entry, 0, expectedRows)
	for row := range h.heap.IndexScan() {
		entries = append(entries, btree.Entry{Key: h.columns(row.Tuple)[index.Column], TID: row.TID})
	}
	slices.SortFunc(entries, btree.Entry.Compare)
	tree := &btree.Index{Rel: index.Rel}
	tree.Build(c.Backend, len(entries), func(i int) btree.Entry { return entries[i] })
	h.Indexes, h.trees = append(slices.Clip(h.Indexes), index), append(h.trees, tree)
	c.tx.CreateIndex(h.Heap, index)
}

func (h *handle) drop() {
	c := h.client
	c.write()
	c.DropAtCommit(h.Heap)
	for _, index := range h.Indexes {
		c.DropAtCommit(index.Rel)
	}
	c.tx.Drop(h.Heap)
}
