package verify

import (
	"bytes"
	"fmt"
	"hash/crc32"

	"walsim/engine/access/heap"
	"walsim/engine/format/le"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/sim/check/ledger"
)

// tableCheck compares one table's visible rows with the ledger's.
type tableCheck struct {
	*checker
	*ledger.Contents
	pointers pointers

	// The page being scanned.
	id     pg.PageID
	page   *page.Page
	census [heap.MaxTuples]heap.Found
	roots  [heap.MaxTuples + 1]pg.Offset

	lowColumns, highColumns uint64 // masks of the columns that the table has, two to a word

	row        ledger.Row // the one last visited
	rows       int
	rowHash    uint64
	restHash   uint64 // of the data that the ledger does not hold
	balance    int64
	incomplete bool // a page could not be read, so rows are bound to be missing

	wronglyAllVisible []pg.BlockNumber // the visibility map says so, and the page does not

	keysFound []bool // nil unless each row is looked up in the ledger
	expected  int    // rows found whose keys the ledger has
	inserters ledger.XIDSet
}

func newTableCheck(c *checker, contents *ledger.Contents) *tableCheck {
	mask := func(columns int) uint64 { return 1<<(32*max(columns, 0)) - 1 }
	return &tableCheck{checker: c, Contents: contents, incomplete: true, lowColumns: mask(contents.Columns), highColumns: mask(contents.Columns - 2)}
}

// checkRows first compares only the count and the hash of the rows, which shows
// whether any is wrong. If one is, it starts again and names them.
func checkRows(c *checker, contents *ledger.Contents) *tableCheck {
	before := c.findings
	t := newTableCheck(c, contents)
	c.checkSubject(t.Name, func() {
		t.scanHeap()
		if t.Keyless && !t.incomplete {
			t.compareKeyless()
		}
	})
	if t.Keyless || c.count() == before.count() && t.matchesLedger() {
		return t
	}
	c.findings = before
	t = newTableCheck(c, contents)
	t.keysFound = make([]bool, int(t.MaxKey())+1)
	c.checkSubject(t.Name, func() {
		t.scanHeap()
		if !t.incomplete && t.expected < t.Count() {
			t.nameMissingKeys()
		}
	})
	return t
}

func (t *tableCheck) matchesLedger() bool { return t.rows == t.Count() && t.rowHash == t.Hash() }

func checkTable(c *checker, contents *ledger.Contents) *tableCheck {
	t := checkRows(c, contents)
	c.checkSubject(t.Name, func() { // with a quota of its own, so that wrong rows are still listed
		for _, block := range t.wronglyAllVisible {
			t.problem("%s: the visibility map calls it all-visible, but it is not", t.Heap.Page(block))
		}
	})
	for i, index := range t.Indexes {
		c.checkSubject(index.Name, func() { t.checkIndex(i) })
	}
	return t
}

// visit takes the data of a visible tuple, and leaves its columns in t.row.
func (t *tableCheck) visit(offset pg.Offset, data []byte) {
	row := &t.row
	if len(data) < 4*t.Columns {
		t.tupleProblem(offset, "has only %d bytes of data", len(data))
		return
	}
	var padded [16]byte
	columns := &padded
	if len(data) >= len(padded) {
		columns = (*[16]byte)(data)
	} else {
		copy(padded[:], data)
	}
	low, high := le.Uint64(columns[:])&t.lowColumns, le.Uint64(columns[8:])&t.highColumns
	row[0], row[1], row[2], row[3] = int32(low), int32(low>>32), int32(high), int32(high>>32)
	hash, rest := ledger.HashHalves(low, high), data[4*t.Columns:]
	t.rows++
	t.rowHash += hash
	t.balance += int64(row[t.Balance])
	if !bytes.Equal(rest, t.Filler) {
		t.restHash += ledger.Mix(hash + uint64(crc32.ChecksumIEEE(rest)))
		if t.Filler != nil {
			t.tupleProblem(offset, "has a damaged filler")
		}
	}
	if t.Keyless {
		t.visitKeyless(offset)
	} else if t.keysFound != nil {
		t.lookUpRow(offset)
	}
}

func (t *tableCheck) lookUpRow(offset pg.Offset) {
	key, row := t.row[0], t.row[:t.Columns]
	switch want, exists := t.Get(key); {
	case !exists:
		t.tupleProblem(offset, "is %v, but no row with that key is committed", row)
	case t.keysFound[key]:
		t.tupleProblem(offset, "is a second visible row with key %d", key)
	default:
		t.keysFound[key] = true
		t.expected++
		if want != t.row {
			t.tupleProblem(offset, "is %v, but %s %v", row, t.source(key), want[:t.Columns])
		}
	}
}

// source says who made a key's committed row, as the start of a sentence.
func (t *tableCheck) source(key int32) string {
	if xid := t.Writer(key); xid != pg.InvalidXID {
		return fmt.Sprintf("transaction %d committed", xid)
	}
	return "set-up made"
}

func (t *tableCheck) tupleProblem(offset pg.Offset, format string, args ...any) {
	t.problem("%s: tuple %d, from transaction %d, "+format, append([]any{t.id, offset, heap.At(t.page, offset).Xmin()}, args...)...)
}

func (t *tableCheck) visitKeyless(offset pg.Offset) {
	if xmin := heap.At(t.page, offset).Xmin(); t.Inserters().Has(xmin) {
		t.inserters.Add(xmin)
	} else {
		t.tupleProblem(offset, "is visible, but that transaction committed no such row")
	}
}

func (t *tableCheck) compareKeyless() {
	for xid := range t.Inserters().All() {
		if !t.inserters.Has(xid) {
			t.problem("the row that transaction %d committed is missing", xid)
		}
	}
	if t.subjectProblems == 0 && !t.matchesLedger() {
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
