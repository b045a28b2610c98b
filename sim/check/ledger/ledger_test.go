package ledger

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"walsim/engine/access"
	"walsim/engine/access/accesstest"
	"walsim/engine/format/pg"
)

var accounts = Table{Name: "accounts", Heap: pg.Rel{Number: 1}, Columns: 2, Rows: 200, Initial: func(key int32) Row { return Row{key, 7} }}

func commit(tx *Tx, xid pg.XID) {
	tx.Committing(xid)
	tx.Acknowledged()
}

func TestClonesFollowTheirOwnModels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	ledgers, models := []*Ledger{New(accounts)}, []map[int32]Row{{}}
	for key := range int32(accounts.Rows) {
		models[0][key+1] = accounts.Initial(key + 1)
	}
	for step := range 5000 {
		which, key := random.IntN(len(ledgers)), random.Int32N(400)
		l, model := ledgers[which], models[which]
		if step%500 == 499 {
			ledgers, models = append(ledgers, l.Clone()), append(models, maps.Clone(model))
		}
		tx := l.Begin()
		switch row, exists := model[key]; {
		case random.IntN(5) == 0:
			tx.Insert(accounts.Heap, Row{key, -1})
			tx.Aborted()
			continue
		case !exists:
			tx.ReadNone(accounts.Heap, key)
			model[key] = Row{key, random.Int32()}
			tx.Insert(accounts.Heap, model[key])
		case step%3 == 0:
			tx.Delete(accounts.Heap, row)
			delete(model, key)
		case step%3 == 1:
			model[key] = Row{key, row[1] + 1<<30}
			tx.Add(accounts.Heap, key, 1, 1<<30)
			tx.Read(accounts.Heap, model[key])
		default:
			model[key] = Row{key, random.Int32()}
			tx.Update(accounts.Heap, row, model[key])
		}
		commit(tx, pg.XID(step+3))
	}
	for i, l := range ledgers {
		table := l.Table(accounts.Heap)
		for key := range int32(400) {
			want, wanted := models[i][key]
			if got, exists := table.Get(key); got != want || exists != wanted {
				t.Fatalf("ledger %d has %v, %t for key %d; want %v, %t", i, got, exists, key, want, wanted)
			}
		}
		if table.Count() != len(models[i]) || len(l.Misreads()) > 0 {
			t.Errorf("ledger %d counts %d of %d rows, with misreads %q", i, table.Count(), len(models[i]), l.Misreads())
		}
	}
}

func TestSettleDecidesWhatACrashLeftInDoubt(t *testing.T) {
	db, l := accesstest.New(), New(accounts)
	kept, lost := db.Connect().XID(), db.Connect().XID()
	db.SetStatus(kept, access.Committed)
	for key, xid := range []pg.XID{kept, lost, pg.InvalidXID} {
		tx := l.Begin()
		tx.Add(accounts.Heap, int32(key+1), 1, 100)
		if xid != pg.InvalidXID {
			tx.Committing(xid)
		}
	}
	if open := l.Crash(); open != 3 {
		t.Errorf("%d transactions were open, want 3", open)
	}
	l.Settle(db.Clone())
	for key, want := range []int32{107, 7, 7} {
		if row, _ := l.Table(accounts.Heap).Get(int32(key + 1)); row[1] != want {
			t.Errorf("key %d has %d, want %d", key+1, row[1], want)
		}
	}
	if commits := slices.Collect(l.Commits()); !slices.Equal(commits, []pg.XID{kept}) || l.Crash() != 0 {
		t.Errorf("the commits are %v, want only %d and nothing open", commits, kept)
	}
}

func TestTablesComeAndGoWithTheirTransactions(t *testing.T) {
	l, empty := New(), accounts
	empty.Rows = 0
	tx := l.Begin()
	tx.Create(empty)
	tx.Load(empty.Heap, 30)
	tx.Load(empty.Heap, 12)
	tx.CreateIndex(empty.Heap, Index{Name: "key"})
	if l.Table(empty.Heap) != nil {
		t.Error("the table exists before its commit")
	}
	commit(tx, 3)
	before := l.Clone()
	tx = l.Begin()
	tx.Drop(empty.Heap)
	commit(tx, 4)
	if table := before.Table(empty.Heap); table.Count() != 42 || len(table.Indexes) != 1 || len(l.Tables()) != 0 {
		t.Errorf("it had %d rows and %d indexes, and %d tables outlive its drop", table.Count(), len(table.Indexes), len(l.Tables()))
	}
}

func TestReadsAreChecked(t *testing.T) {
	scan := func(l *Ledger, sawWriter bool, extra int32) {
		s := l.StartScan(accounts.Heap, func(pg.XID) bool { return !sawWriter })
		for key := range int32(accounts.Rows) {
			s.Row(Row{key + 1, 7 + extra})
			extra = 0
		}
		s.End()
	}
	for name, test := range map[string]struct {
		read func(l *Ledger)
		want string
	}{
		"a commit not yet acknowledged": {func(l *Ledger) { l.Begin().Read(accounts.Heap, Row{1, 8}) }, ""},
		"a lost update":                 {func(l *Ledger) { l.Begin().Read(accounts.Heap, Row{1, 7}) }, "[1 7] from accounts in place of [1 8]"},
		"a dirty read":                  {func(l *Ledger) { l.Begin().Read(accounts.Heap, Row{2, 8}) }, "in place of [2 7]"},
		"a row from nowhere":            {func(l *Ledger) { l.Begin().Read(accounts.Heap, Row{900, 7}) }, "should have 0 rows"},
		"a missing row":                 {func(l *Ledger) { l.Begin().ReadNone(accounts.Heap, 5) }, "did not find key 5"},
		"a scan before the commit":      {func(l *Ledger) { scan(l, false, 0) }, ""},
		"a scan after it":               {func(l *Ledger) { scan(l, true, 1) }, ""},
		"a scan that missed it":         {func(l *Ledger) { scan(l, true, 0) }, "a scan of accounts"},
	} {
		l := New(accounts)
		committing, open := l.Begin(), l.Begin()
		committing.Add(accounts.Heap, 1, 1, 1)
		committing.Committing(3)
		open.Add(accounts.Heap, 2, 1, 1)
		test.read(l)
		if got := strings.Join(l.Misreads(), "; "); !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestATransactionAllocatesNothingOnceWarm(t *testing.T) {
	l := New(accounts)
	if allocations := testing.AllocsPerRun(100, func() {
		tx := l.Begin()
		tx.Update(accounts.Heap, Row{1, 7}, Row{1, 7})
		commit(tx, 3)
	}); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
