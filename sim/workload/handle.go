package workload

import (
	"walsim/engine/access/btree"
	"walsim/engine/access/heap"
	"walsim/engine/format/le"
	"walsim/engine/format/pg"
	"walsim/engine/storage/walfile"
	"walsim/sim/check/ledger"
)

// handle is one client's way into a table. Its methods are the bodies of
// statements: each works on the engine, and tells the ledger what it did and saw.
type handle struct {
	*relation
	client          *client
	heap            *heap.Table
	tuple           heap.Tuple // the next one to store
	seenTruncations int
}

func (c *client) handleOn(r *relation) *handle {
	h := &handle{relation: r, client: c, heap: heap.Open(c.Backend, r.Heap), tuple: newTuple(&r.Table)}
	if shrink := c.session.plan.Shrink; shrink > 1 {
		h.joinTeam(c.number / shrink)
	}
	return h
}

// joinTeam has a miniature's clients fill pages together. It keeps all
// of them, and a part-filled page for each would count many times over.
func (h *handle) joinTeam(team int) {
	if first := h.fillers[team]; first != nil {
		h.heap.FillWith(first)
	} else {
		h.fillers[team] = h.heap
	}
}

func (h *handle) columns(tuple heap.Tuple) (row ledger.Row) {
	data := tuple.Data()
	if len(data) < h.Columns*columnSize {
		pg.Raisef("a row of %s has only %d bytes of data", h.Name, len(data))
	}
	for i := range h.Columns {
		row[i] = column(data, i)
	}
	return row
}

// find leaves a page pinned, until the heap is released.
func (h *handle) find(key int32) (found heap.Row) {
	h.trees[0].Search(h.client.reader, key, func(tid pg.TID) btree.Verdict {
		row, allDead := h.heap.Fetch(tid)
		switch {
		case row.Tuple != nil:
			found = row
			return btree.Stop
		case allDead:
			return btree.Kill
		}
		return btree.Next
	})
	return found
}

// claim finds the row to change, and its columns.
func (h *handle) claim(key int32) (heap.Row, ledger.Row, bool) {
	row := h.find(key)
	if row.Tuple != nil {
		h.client.write()
		row = h.heap.Claim(row.TID)
	}
	if row.Tuple == nil {
		h.heap.Release()
		return row, ledger.Row{}, false
	}
	return row, h.columns(row.Tuple), true
}

// read is SELECT, of a row that nobody else can be changing.
func (h *handle) read(key int32) {
	if row := h.find(key); row.Tuple != nil {
		h.client.tx.Read(h.Heap, h.columns(row.Tuple))
	} else {
		h.client.tx.ReadNone(h.Heap, key)
	}
	h.heap.Release()
}

// add is UPDATE, of a row that must exist.
func (h *handle) add(key int32, column int, delta int32) {
	if !h.tryAdd(key, column, delta) {
		h.client.tx.ReadNone(h.Heap, key)
	}
}

func (h *handle) tryAdd(key int32, column int, delta int32) (found bool) {
	old, row, found := h.claim(key)
	if !found {
		return false
	}
	h.client.tx.Read(h.Heap, row)
	h.client.tx.Add(h.Heap, key, column, delta)
	row[column] += delta
	indexedChange := false
	for i := range h.Indexes {
		indexedChange = indexedChange || h.Indexes[i].Column == column && delta != 0
	}
	putColumns(h.tuple, row[:h.Columns])
	tid, hot := h.heap.Update(old, h.tuple, indexedChange)
	h.heap.Release()
	if !hot {
		h.index(row, tid)
	}
	return true
}

func (h *handle) index(row ledger.Row, tid pg.TID) {
	for i, tree := range h.trees {
		tree.Insert(h.client.Backend, btree.Entry{Key: row[h.Indexes[i].Column], TID: tid}, h.heap)
	}
}

// insert is INSERT. The client must know that the key is free.
func (h *handle) insert(row ledger.Row) {
	c := h.client
	c.write()
	putColumns(h.tuple, row[:h.Columns])
	if h.Keyless {
		le.PutUint64(h.tuple[len(h.tuple)-len(h.Trailer)-timeSize:], uint64(walfile.Timestamp(c.began)))
	}
	c.tx.Insert(h.Heap, row)
	h.index(row, h.heap.Insert(h.tuple))
}

// remove is DELETE, of a key that nobody else inserts or deletes. It returns the row, if there was one.
func (h *handle) remove(key int32) (ledger.Row, bool) {
	old, row, found := h.claim(key)
	if !found {
		h.client.tx.ReadNone(h.Heap, key)
		return row, false
	}
	h.client.tx.Delete(h.Heap, row)
	h.heap.Delete(old)
	h.heap.Release()
	return row, true
}
