package heap

import (
	"walsim/engine/access"
	"walsim/engine/access/vm"
	"walsim/engine/format/le"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host/cost"
)

// Flags of a MULTI_INSERT record.
const (
	multiLastOfBatch = 0x02
	multiAllFrozen   = 0x20
)

// maxExtension is the most pages that a bulk load adds at once.
const maxExtension = 64

// applyMultiInsert adds a record's tuples to a page, and counts them. Main holds
// flags, the count and, unless the page starts empty, the offsets. Data holds
// each tuple at an even place: its size, its logged header and the rest.
func applyMultiInsert(p *page.Page, block pg.BlockNumber, by writer, startsEmpty bool, main, data []byte) (int, damage) {
	flags, count := main[0], int(le.Uint16(main[2:]))
	offsets, tuples := fields{rest: main[4:]}, fields{rest: data}
	for i := range count {
		tid := pg.TID{Block: block, Offset: pg.Offset(i + 1)}
		if !startsEmpty {
			tid.Offset = offsets.offset()
		}
		tuples.take((len(data) - len(tuples.rest)) % 2)
		size := tuples.uint16()
		logged := tuples.take(loggedHeader + size)
		if offsets.short || tuples.short {
			return i, shortRecord
		}
		t := by.place(p, tid, logged, size)
		if t == nil {
			return i, noRoom
		}
		copy(t[headerSize:], logged[loggedHeader:])
	}
	if flags&clearedMap != 0 {
		p.Clear(page.AllVisible)
	}
	if flags&multiAllFrozen != 0 {
		p.Set(page.AllVisible)
	}
	return count, sound
}

// Loader is COPY FREEZE: it fills an empty heap that its transaction created.
// The tuples are born frozen, which is safe because nobody else can see the
// heap before the commit, and an abort takes the whole heap with it.
type Loader struct {
	table *Table
	block pg.BlockNumber // the page being filled
	end   pg.BlockNumber // the heap's length
}

// Load starts a bulk load, which keeps to a ring of buffers until End.
func (t *Table) Load() *Loader {
	t.backend.UseRing(access.BulkWriteRing)
	return &Loader{table: t}
}

// End finishes the load.
func (l *Loader) End() {
	l.table.Release()
	l.table.backend.UseRing(access.NoRing)
}

// Add stores copies of a batch of rows, with one record for each page. It is heap_multi_insert.
func (l *Loader) Add(batch []Tuple) {
	t := l.table
	by := t.writer()
	t.backend.Charge(cost.CopyRow, len(batch))
	for len(batch) > 0 {
		if l.block == l.end {
			l.extend(batch)
		}
		t.moveTo(l.block)
		t.pinMap(newPage, t.current.ID)
		batch = batch[l.fill(t.current, by, batch):]
		if len(batch) > 0 {
			l.block++
		}
	}
}

// extend doubles the heap, up to a limit, so a load leaves empty pages for vacuum to cut off.
func (l *Loader) extend(batch []Tuple) {
	perPage := PerPage(len(batch[0]), 100)
	if perPage == 0 {
		pg.Raisef("a tuple of %d bytes does not fit on a page of %s", len(batch[0]), l.table.rel)
	}
	n := min(max((len(batch)+perPage-1)/perPage, int(l.end)), maxExtension)
	l.end = l.table.backend.Extend(l.table.main(), n) + pg.BlockNumber(n)
}

// fill returns how many tuples went onto the page.
func (l *Loader) fill(buffer *access.Buffer, by writer, batch []Tuple) int {
	t, p := l.table, buffer.Page
	count := 0
	for free := FreeSpace(p); count < len(batch) && pg.Align(len(batch[count])) <= free; count++ {
		free -= pg.Align(len(batch[count])) + page.ItemIDSize
	}
	if count == 0 {
		return 0
	}
	var flags uint8
	startsEmpty := p.MaxOffset() == 0
	if startsEmpty {
		flags |= multiAllFrozen
	}
	if count == len(batch) {
		flags |= multiLastOfBatch
	}
	d, block := t.draftOnto(buffer, wal.RmgrHeap2, opMultiInsert)
	d.Main = le.AppendUint16(append(d.Main, flags, 0), uint16(count))
	for i, tuple := range batch[:count] {
		if !startsEmpty {
			d.Main = appendOffset(d.Main, p.MaxOffset()+pg.Offset(i+1))
		}
		if len(block.Data)%2 != 0 {
			block.Data = append(block.Data, 0)
		}
		block.Data = le.AppendUint16(block.Data, uint16(len(tuple)-headerSize))
		block.Data = append(le.AppendUint32(block.Data, uint32(tuple.flags()|xminFrozen)), tuple[hoffAt:]...)
	}
	_, problem := applyMultiInsert(p, buffer.ID.Block, by, startsEmpty, d.Main, block.Data)
	mustFit(buffer, problem)
	t.backend.Insert(d)
	if startsEmpty {
		t.setVisible(buffer, vm.Both, pg.InvalidXID)
	}
	return count
}

// multiInsert is heap_xlog_multi_insert.
func (r redo) multiInsert() {
	main, ref := r.main(4), r.ref(0)
	if p := r.target(); p != nil {
		count, problem := applyMultiInsert(p, ref.Page.Block, r.writer(), r.Info&initPage != 0, main, ref.Data)
		r.mustFit(0, problem)
		r.Charge(cost.RedoTuple, count)
		r.noteIfFilling(ref.Page, p)
	}
}

// MultiInserted is how many tuples a multi-insert record adds, and 0 for any other record.
func MultiInserted(rec *wal.Record) int {
	const countAt = 2
	if kindOf(rec) != heap2|opMultiInsert || len(rec.Main) < countAt+2 {
		return 0
	}
	return int(le.Uint16(rec.Main[countAt:]))
}
