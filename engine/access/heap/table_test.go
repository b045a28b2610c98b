package heap

import (
	"math/rand/v2"
	"slices"
	"testing"

	"walsim/engine/access/accesstest"
	"walsim/engine/access/vm"
	"walsim/engine/format/le"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
)

var testRel = pg.Rel{Tablespace: pg.DefaultTablespace, Database: 5, Number: 16384}

func counter(value uint32) Tuple {
	tuple := Shape{Columns: 2}.New(100)
	le.PutUint32(tuple.Data(), value)
	return tuple
}

// loaded is a database with three frozen pages of counters at zero.
func loaded() *accesstest.Database {
	db := accesstest.New()
	b := db.Connect()
	b.StartStatement()
	loader := Open(b, testRel).Load()
	loader.Add(slices.Repeat([]Tuple{counter(0)}, 3*PerPage(len(counter(0)), 100)))
	loader.End()
	b.Commit()
	return db
}

// increment adds one to the nth row that a scan finds.
func increment(b *accesstest.Backend, table *Table, n int) {
	b.StartStatement()
	for row := range table.Scan() {
		n--
		if n < 0 {
			row = table.Claim(row.TID)
			table.Update(row, counter(le.Uint32(row.Tuple.Data())+1), false)
			table.Release()
			return
		}
	}
}

func TestConcurrentUpdatesLoseNothing(t *testing.T) {
	for seed := range uint64(10) {
		db, random, committed := loaded(), rand.New(rand.NewPCG(seed, 0)), uint32(0)
		client := func(b *accesstest.Backend) {
			table := Open(b, testRel)
			for range 60 {
				increment(b, table, 180+random.IntN(3))
				if random.IntN(5) == 0 {
					b.Abort()
				} else {
					b.Commit()
					committed++
				}
			}
		}
		if err := db.Interleave(random, nil, client, client, client, client); err != nil {
			t.Fatal(err)
		}
		b, rows, sum := db.Connect(), 0, uint32(0)
		b.StartStatement()
		for row := range Open(b, testRel).Scan() {
			rows, sum = rows+1, sum+le.Uint32(row.Tuple.Data())
		}
		if rows != 183 || sum != committed || db.Pinned() != 0 {
			t.Errorf("seed %d: %d rows add up to %d after %d commits, with %d pages pinned", seed, rows, sum, committed, db.Pinned())
		}
	}
}

func TestRecordsThatNameNoMapPageStillClearIt(t *testing.T) {
	db := loaded()
	before, b := db.Clone(), db.Connect()
	db.Records = nil
	increment(b, Open(b, testRel), 0)
	mapPage := vm.PageOf(testRel.Page(0))
	for i, want := range []vm.Bits{vm.AllVisible, 0} { // the lock, and then the update
		rec := db.Records[i]
		if implied := ImpliedMapPages(rec, nil); len(implied) > 0 {
			t.Errorf("record %d names its map page, yet implies %v", i, implied)
		}
		rec.Blocks = rec.Blocks[:len(rec.Blocks)-1]
		if implied := ImpliedMapPages(rec, nil); !slices.Equal(implied, []pg.PageID{mapPage}) {
			t.Errorf("record %d implies %v", i, implied)
		}
		if err := before.Redo(rec, Redo, func(id pg.PageID) bool { return id == mapPage }); err != nil {
			t.Fatal(err)
		}
		if got := vm.Get(before.At(mapPage), 0); got != want {
			t.Errorf("record %d leaves bits %d, want %d", i, got, want)
		}
	}
}

// Redo may refuse a damaged record or page, but only with an error.
func TestRedoSurvivesDamage(t *testing.T) {
	db := loaded()
	b := db.Connect()
	table := Open(b, testRel)
	for n := range 12 {
		increment(b, table, n%2*150)
		b.Commit()
	}
	b.StartStatement()
	table.Vacuum(func([]pg.TID) {})

	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	for range 3000 {
		redone := accesstest.New()
		victim := random.IntN(len(db.Records))
		for i, original := range db.Records {
			rec := &wal.Record{LSN: original.LSN, End: original.End}
			if err := wal.Decode(original.Bytes, rec); err != nil {
				t.Fatal(err)
			}
			if i == victim {
				harm(random, rec, redone.At(rec.Blocks[0].Page))
			}
			if redone.Redo(rec, Redo, nil) != nil {
				refused++
				break
			}
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}

func harm(random *rand.Rand, rec *wal.Record, p *page.Page) {
	data := &rec.Blocks[0].Data
	switch random.IntN(6) {
	case 0:
		rec.Main = rec.Main[:random.IntN(len(rec.Main))]
	case 1:
		*data = (*data)[:random.IntN(len(*data)+1)]
	case 2:
		rec.Info = uint8(random.Uint32())
	default:
		parts := [...][]byte{rec.Main, (*data)[:min(len(*data), 12)], p[10:18], p[page.HeaderSize:300]}
		if part := parts[random.IntN(len(parts))]; len(part) > 0 {
			part[random.IntN(len(part))] = uint8(random.Uint32())
		}
	}
}
