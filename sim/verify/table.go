package verify

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"walsim/engine/heap"
	"walsim/engine/pg"
	"walsim/sim/ledger"
)

// tableCheck compares one table's visible rows with the ledger's.
type tableCheck struct {
	*checker
	*ledger.Contents
	pointers pointers
	roots    [heap.MaxTuples + 1]pg.Offset

	row        ledger.Row // the one last visited
	rows       int
	rowHash    uint64
	restHash   uint64 // of the data that the ledger does not hold
	balance    int64
	incomplete bool // a page could not be read, so rows are bound to be missing

	misMapped []pg.BlockNumber // all-visible by the map alone

	keysFound []bool
	expected  int // rows found whose keys the ledger has
	inserters ledger.XIDSet
}

func checkTable(c *checker, contents *ledger.Contents) *tableCheck {
	t := &tableCheck{checker: c, Contents: contents, incomplete: true}
	if !t.Keyless {
		t.keysFound = make([]bool, int(t.MaxKey())+1)
	}
	c.about(t.Name, func() {
		switch t.scanHeap(); {
		case t.incomplete:
		case t.Keyless:
			t.compareKeyless()
		case t.expected < t.Count():
			t.nameMissingKeys()
		}
	})
	c.about(t.Name, func() { // apart, so that it does not crowd out the rows
		for _, block := range t.misMapped {
			t.problem("%s: the visibility map calls it all-visible, but it is not", t.Heap.Page(block))
		}
	})
	for i, index := range t.Indexes {
		c.about(index.Name, func() { t.checkIndex(i) })
	}
	return t
}

// visit takes a visible tuple, and leaves its columns in t.row.
func (t *tableCheck) visit(tid pg.TID, tuple heap.Tuple) {
	data, row := tuple.Data(), &t.row
	if len(data) < 4*t.Columns {
		t.tupleProblem(tid, tuple, "has only %d bytes of data", len(data))
		return
	}
	for column := range row[:t.Columns] {
		row[column], data = int32(binary.LittleEndian.Uint32(data)), data[4:]
	}
	hash := row.Hash()
	t.rows++
	t.rowHash += hash
	t.balance += int64(row[t.Balance])
	if !equal(data, t.Filler) {
		t.restHash += ledger.Mix(hash + uint64(crc32.ChecksumIEEE(data)))
		if t.Filler != nil {
			t.tupleProblem(tid, tuple, "has a damaged filler")
		}
	}

	switch {
	case t.Keyless:
		t.visitKeyless(tid, tuple)
	case t.Holds(row) && !t.keysFound[row[0]]:
		t.keysFound[row[0]] = true
		t.expected++
	default:
		t.wrongRow(tid, tuple)
	}
}

// equal is bytes.Equal, which as wasm compares a byte at a time, for every row's filler.
func equal(a, b []byte) bool {
	le := binary.LittleEndian
	for ; len(a) >= 16 && len(b) >= 16; a, b = a[16:], b[16:] {
		if le.Uint64(a) != le.Uint64(b) || le.Uint64(a[8:]) != le.Uint64(b[8:]) {
			return false
		}
	}
	return bytes.Equal(a, b)
}

func (t *tableCheck) wrongRow(tid pg.TID, tuple heap.Tuple) {
	key, row := t.row[0], t.row[:t.Columns]
	switch want, exists := t.Get(key); {
	case !exists:
		t.tupleProblem(tid, tuple, "is %v, but no row with that key is committed", row)
	case t.keysFound[key]:
		t.tupleProblem(tid, tuple, "is a second visible row with key %d", key)
	default:
		t.keysFound[key] = true
		t.expected++
		t.tupleProblem(tid, tuple, "is %v, but %s %v", row, t.source(key), want[:t.Columns])
	}
}

// source says who made a key's committed row, as the start of a sentence.
func (t *tableCheck) source(key int32) string {
	if xid := t.Writer(key); xid != pg.InvalidXID {
		return fmt.Sprintf("transaction %d committed", xid)
	}
	return "set-up made"
}

func (t *tableCheck) tupleProblem(tid pg.TID, tuple heap.Tuple, format string, args ...any) {
	t.problem("%s: tuple %d, from transaction %d, "+format, append([]any{t.Heap.Page(tid.Block), tid.Offset, tuple.Xmin()}, args...)...)
}

func (t *tableCheck) visitKeyless(tid pg.TID, tuple heap.Tuple) {
	if t.Inserters().Has(tuple.Xmin()) {
		t.inserters.Add(tuple.Xmin())
	} else {
		t.tupleProblem(tid, tuple, "is visible, but that transaction committed no such row")
	}
}

func (t *tableCheck) compareKeyless() {
	for xid := range t.Inserters().All() {
		if !t.inserters.Has(xid) {
			t.problem("the row that transaction %d committed is missing", xid)
		}
	}
	if t.inRow == 0 && (t.rows != t.Count() || t.rowHash != t.Hash()) {
		t.problem("the %d rows in rel %s are not the %d that were committed", t.rows, t.Heap, t.Count())
	}
}

func (t *tableCheck) nameMissingKeys() {
	for key, found := range t.keysFound {
		if found {
			continue
		}
		if _, exists := t.Get(int32(key)); !exists {
			continue
		}
		if t.full() {
			t.omitted++
		} else if tid, indexed := t.lastIndexed(int32(key)); indexed {
			t.problem("%s: %s a row with key %d, which is missing", t.Heap.Page(tid.Block), t.source(int32(key)), key)
		} else {
			t.problem("%s a row with key %d, which is missing from rel %s", t.source(int32(key)), key, t.Heap)
		}
	}
}
