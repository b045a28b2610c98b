package heap

import (
	"walsim/engine/access"
	"walsim/engine/access/vm"
	"walsim/engine/format/le"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
)

// The block ids of an update, after the new version's page at 0.
const (
	updateOldID    = 1 // only if it is another page
	updateNewMapID = 2
	updateOldMapID = 3
)

// Flags of an update record. clearedMap speaks of the old version's page.
const (
	updateClearedNew = 0x02
	updatePrefix     = 0x20
	updateSuffix     = 0x40
)

// minShared is the shortest run of bytes that pays for the two that state its length.
const minShared = 3

// update is an UPDATE or HOT_UPDATE record. The new page's data holds the
// lengths of what the new version shares with the start and the end of the old
// one, and then the tuple from its logged header on, without those parts.
type update struct {
	xmaxChange
	newXmax pg.XID
	next    pg.TID
	hot     bool
}

const updateSize = xmaxChangeSize + 6

// endOld marks the old version as replaced.
func (u *update) endOld(p *page.Page, by writer) Tuple {
	t := u.end(p, by, u.next)
	if t != nil && u.hot {
		t.set(hotUpdated)
	}
	return t
}

// placeNew adds the new version to a page. old is the old version's data, for the shared start and
// end, and is nil unless both are on one page.
func (u *update) placeNew(p *page.Page, by writer, old, data []byte) damage {
	f, prefix, suffix := fields{rest: data}, 0, 0
	if u.flags&updatePrefix != 0 {
		prefix = f.uint16()
	}
	if u.flags&updateSuffix != 0 {
		suffix = f.uint16()
	}
	header := f.take(loggedHeader)
	nulls := f.take(max(0, int(header[loggedHeader-1])-headerSize))
	if f.short {
		return shortRecord
	}
	if max(prefix, suffix) > len(old) {
		return wrongLength
	}
	t := by.place(p, u.next, header, len(nulls)+prefix+len(f.rest)+suffix)
	if t == nil {
		return noRoom
	}
	at := headerSize + copy(t[headerSize:], nulls)
	at += copy(t[at:], old[:prefix])
	at += copy(t[at:], f.rest)
	copy(t[at:], old[len(old)-suffix:])
	t.setXmax(u.newXmax)
	if u.flags&updateClearedNew != 0 {
		p.Clear(page.AllVisible)
	}
	return sound
}

// appendNew is the inverse of placeNew.
func (u *update) appendNew(dst []byte, tuple Tuple, header flags, old []byte) []byte {
	data := tuple.Data()
	prefix, suffix := shared(old, data)
	if prefix > 0 {
		u.flags |= updatePrefix
		dst = le.AppendUint16(dst, uint16(prefix))
	}
	if suffix > 0 {
		u.flags |= updateSuffix
		dst = le.AppendUint16(dst, uint16(suffix))
	}
	dst = append(le.AppendUint32(dst, uint32(header)), tuple[hoffAt:tuple[hoffAt]]...)
	return append(dst, data[prefix:len(data)-suffix]...)
}

// shared measures the start and the end that two versions have in common, which a record leaves out.
func shared(a, b []byte) (prefix, suffix int) {
	most := min(len(a), len(b))
	for prefix < most && a[prefix] == b[prefix] {
		prefix++
	}
	if prefix < minShared {
		prefix = 0
	}
	for suffix+8 <= most-prefix && le.Uint64(a[len(a)-suffix-8:]) == le.Uint64(b[len(b)-suffix-8:]) {
		suffix += 8
	}
	for suffix < most-prefix && a[len(a)-suffix-1] == b[len(b)-suffix-1] {
		suffix++
	}
	if suffix < minShared {
		suffix = 0
	}
	return prefix, suffix
}

// Update replaces a claimed row with a copy of tuple, whose unique keys must be the same. Unless
// the update was hot, every index needs an entry for the new address; it cannot be hot if an
// indexed column changes. It is heap_update.
func (t *Table) Update(row Row, tuple Tuple, indexedChange bool) (tid pg.TID, hot bool) {
	by, old := t.writer(), t.current
	record := update{xmaxChange: xmaxChange{xmax: by.xid, offset: row.TID.Offset}}
	header := tuple.flags() | isUpdate
	if !row.Tuple.has(xmaxInvalid) { // this transaction's lock passes to the new version
		record.newXmax, header = by.xid, header&^xmaxInvalid|keyShareLock|lockOnly
	}
	target := old
	if pg.Align(len(tuple)) > FreeSpace(old.Page) {
		t.Lock(row)
		target = t.findRoom(len(tuple), old)
		defer t.backend.Unpin(target)
	}
	samePage := target.ID.Block == old.ID.Block
	op := uint8(opUpdate)
	record.hot = samePage && !indexedChange
	if record.hot {
		op, header = opHOTUpdate, header|heapOnly
	}

	record.flags = flagIfAllVisible(old.Page, clearedMap)
	oldMap := t.clearMap(oldPage, old, vm.Both)
	var newMap *access.Buffer
	if !samePage {
		record.flags |= flagIfAllVisible(target.Page, updateClearedNew)
		newMap = t.clearMap(newPage, target, vm.Both)
		old.Page.Set(page.Full)
	}

	d, block := t.draftOnto(target, wal.RmgrHeap, op)
	record.next = pg.TID{Block: target.ID.Block, Offset: nextOffset(target.Page)}
	var sharable []byte
	if samePage && !t.backend.NeedsImage(old.Page) {
		sharable = row.Tuple.Data()
	}
	block.Data = record.appendNew(block.Data, tuple, header, sharable)
	mustFit(old, found(record.endOld(old.Page, by)))
	mustFit(target, record.placeNew(target.Page, by, sharable, block.Data))
	if !samePage {
		addPage(d, updateOldID, old, standard)
	}
	addMap(d, updateNewMapID, newMap)
	if newMap == nil || oldMap != nil && oldMap.ID != newMap.ID {
		addMap(d, updateOldMapID, oldMap)
	}
	d.Main = appendOffset(appendXID(record.appendTo(d.Main), record.newXmax), record.next.Offset)
	t.backend.Insert(d)
	return record.next, record.hot
}

// update is heap_xlog_update.
func (r redo) update() {
	main, ref := r.main(updateSize), r.ref(0)
	record := update{
		xmaxChange: parseXmaxChange(main),
		newXmax:    pg.XID(le.Uint32(main[xmaxChangeSize:])),
		next:       pg.TID{Block: ref.Page.Block, Offset: pg.Offset(le.Uint16(main[xmaxChangeSize+4:]))},
		hot:        r.Info&opMask == opHOTUpdate,
	}
	var p *page.Page
	var old []byte
	if r.Record.Block(updateOldID) != nil {
		if from := r.Block(updateOldID); from != nil {
			r.mustFit(updateOldID, found(record.endOld(from, r.writer())))
		}
		p = r.target()
	} else if p = r.Block(0); p != nil {
		t := record.endOld(p, r.writer())
		r.mustFit(0, found(t))
		old = t.Data()
	}
	if p != nil {
		r.mustFit(0, record.placeNew(p, r.writer(), old, ref.Data))
		if !record.hot {
			r.noteIfFilling(ref.Page, p)
		}
	}
}
