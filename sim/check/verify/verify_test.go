package verify

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"walsim/engine/access"
	"walsim/engine/access/accesstest"
	"walsim/engine/access/btree"
	"walsim/engine/access/heap"
	"walsim/engine/access/vm"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/sim/check/ledger"
	"walsim/sim/scenario"
	"walsim/sim/workload"
)

// history is a database before and after its clients ran.
type history struct {
	before, after *accesstest.Database
	told          *ledger.Ledger
}

func setUp(kind scenario.WorkloadKind, accounts int) (*workload.Workload, *accesstest.Database) {
	w, db := workload.New(scenario.WorkloadPlan{Kind: kind, Accounts: accounts, Tellers: 10, Branches: 2}, 1), accesstest.New()
	for _, fork := range w.Forks() {
		db.Load(fork.ID, fork.Blocks, fork.Fill)
	}
	return w, db
}

// play runs three clients, and calls paused whenever all of them wait.
func play(t testing.TB, kind scenario.WorkloadKind, transactions int64, paused func(history)) history {
	t.Helper()
	w, before := setUp(kind, 1000)
	h := history{before, before.Clone(), w.NewLedger()}
	var clients []func(*accesstest.Backend)
	w.Start(h.told, workload.Env{Scheduler: h.after.Connect(), Clients: 3, Limit: transactions, Connect: func(_ string, body func(access.Backend)) {
		clients = append(clients, func(b *accesstest.Backend) { body(b) })
	}})
	if err := h.after.Interleave(rand.New(rand.NewPCG(1, 1)), func() bool { paused(h); return false }, clients...); err != nil {
		t.Fatal(err)
	}
	return h
}

func tpcb(t testing.TB) history { return play(t, scenario.TPCBLike, 120, func(history) {}) }

func (h history) table(name string) *ledger.Contents {
	return h.told.Tables()[slices.IndexFunc(h.told.Tables(), func(c *ledger.Contents) bool { return c.Name == "pgbench_"+name })]
}

// redo rebuilds the database from its records, but for one.
func (h history) redo(dropped *wal.Record) (*accesstest.Database, error) {
	db := h.after.Clone()
	for _, fork := range db.Forks() {
		db.Load(fork, db.Blocks(fork), func(block pg.BlockNumber, p *page.Page) { *p = *h.before.At(fork.Page(block)) })
	}
	for _, rec := range h.after.Records {
		routine := heap.Redo
		if rec.Rmgr == wal.RmgrBtree {
			routine = btree.Redo
		}
		if rec != dropped {
			if err := db.Redo(rec, routine, nil); err != nil {
				return nil, err
			}
		}
	}
	return db, nil
}

func wantProblem(t *testing.T, report Report, parts ...string) {
	t.Helper()
	if !slices.ContainsFunc(report.Problems, func(problem string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(problem, part) })
	}) {
		t.Errorf("no problem mentions %q:\n%s", parts, strings.Join(report.Problems, "\n"))
	}
}

func TestASoundDatabasePassesAtEveryPause(t *testing.T) {
	for _, kind := range []scenario.WorkloadKind{scenario.TPCBLike, scenario.IndexedUpdate, scenario.Truncating, scenario.Churn} {
		pauses := 0
		play(t, kind, 150, func(h history) {
			pauses++
			if pauses%37 != 0 {
				return
			}
			if report := Check(h.after, h.told); len(report.Problems) > 0 {
				t.Fatalf("%s, pause %d: %s", kind, pauses, strings.Join(report.Problems, "\n"))
			}
		})
	}
}

func TestTheDigestDependsOnVisibleRowsAlone(t *testing.T) {
	h := tpcb(t)
	want := Check(h.after, h.told).Digest
	redone, err := h.redo(nil)
	if err != nil {
		t.Fatal(err)
	}
	if report := Check(redone, h.told); report.Digest != want || len(report.Problems) > 0 {
		t.Errorf("without its hint bits it gives %v, want digest %s", report, want)
	}
	if Check(h.before, h.told).Digest == want {
		t.Error("the clients did not change the digest")
	}
}

func TestADroppedRecordIsCaught(t *testing.T) {
	h, caught := tpcb(t), map[string]int{}
	for _, rec := range h.after.Records {
		name := wal.Version(0).TypeName(rec.Rmgr, rec.Info)
		if !strings.Contains(name, "INSERT") && !strings.Contains(name, "UPDATE") {
			continue // locks and prunes change no row
		}
		db, err := h.redo(rec)
		if err != nil {
			continue // a later record did not fit the page, so redo itself noticed
		}
		if report := Check(db, h.told); len(report.Problems) == 0 {
			t.Errorf("dropping the %s at %s goes unnoticed", name, rec.LSN)
		}
		caught[name]++
	}
	if len(caught) < 3 {
		t.Errorf("only %v got past redo to the verifier", caught)
	}
}

func TestARewoundPageIsNamed(t *testing.T) {
	h := tpcb(t)
	accounts := h.table("accounts")
	for _, id := range []pg.PageID{accounts.Heap.Page(3), h.table("branches").Heap.Page(0)} {
		db := h.after.Clone()
		*db.At(id) = *h.before.At(id)
		report := Check(db, h.told)
		wantProblem(t, report, id.String())
		wantProblem(t, report, "balance: ")
	}
	db, leaf := h.after.Clone(), accounts.Indexes[0].Rel.Page(1)
	*db.At(leaf) = *h.before.At(leaf)
	wantProblem(t, Check(db, h.told), "pgbench_accounts_pkey", "has no entry under key")
}

func TestALostCommitIsNamed(t *testing.T) {
	h := tpcb(t)
	db, _ := h.redo(nil)
	lost := slices.Max(slices.Collect(h.told.Commits()))
	db.SetStatus(lost, access.Aborted)
	report := Check(db, h.told)
	wantProblem(t, report, fmt.Sprintf("transaction %d was acknowledged", lost))
	wantProblem(t, report, fmt.Sprintf("the row that transaction %d committed is missing", lost))
	wantProblem(t, report, "pgbench_accounts", fmt.Sprintf("transaction %d committed", lost))
}

func TestACommitInDoubtIsWhollyThereOrWhollyAbsent(t *testing.T) {
	for name, test := range map[string]struct {
		committing bool
		status     access.Status
		stored     int32 // of the two rows
		problem    string
	}{
		"there":           {true, access.Committed, 2, ""},
		"absent":          {true, access.Aborted, 2, ""},
		"half there":      {true, access.Committed, 1, "are not the 2 that were committed"},
		"never asked for": {false, access.Committed, 2, "block 0: tuple 1, from transaction 1000, is visible"},
	} {
		t.Run(name, func(t *testing.T) {
			rel, db := pg.Rel{Number: 1}, accesstest.New()
			told, b := ledger.New(ledger.Table{Name: "notes", Heap: rel, Columns: 1, Keyless: true}), db.Connect()
			b.StartStatement()
			tx := told.Begin()
			for i := range int32(2) {
				tx.Insert(rel, ledger.Row{})
				if i < test.stored {
					heap.Open(b, rel).Insert(heap.Shape{Columns: 1}.New(4))
				}
			}
			if test.committing {
				tx.Committing(b.XID())
			}
			db.SetStatus(b.XID(), test.status)
			if report := Check(db, told); test.problem != "" {
				wantProblem(t, report, test.problem)
			} else if len(report.Problems) > 0 {
				t.Error(report.Problems)
			}
		})
	}
}

type unreadable struct {
	access.View
	id pg.PageID
}

func (u unreadable) Page(id pg.PageID, scratch *page.Page) (*page.Page, error) {
	if id == u.id {
		return nil, errors.New("bad checksum")
	}
	return u.View.Page(id, scratch)
}

func TestEachKindOfDamageIsNamed(t *testing.T) {
	h := tpcb(t)
	accounts := h.table("accounts")
	first, leaf := accounts.Heap.Page(0), accounts.Indexes[0].Rel.Page(2)
	root := leaf.Rel.Page(3)
	const siblingAt = pg.BlockSize - 12
	for want, test := range map[string]struct {
		id     pg.PageID
		damage func(db *accesstest.Database, p *page.Page)
	}{
		"damaged filler":     {first, func(_ *accesstest.Database, p *page.Page) { heap.At(p, 1).Data()[50]++ }},
		"is missing":         {first, func(_ *accesstest.Database, p *page.Page) { p.SetItemID(1, page.NewItemID(page.Dead, 0, 0)) }},
		"has no row":         {first, func(_ *accesstest.Database, p *page.Page) { p.SetItemID(1, 0) }},
		"second visible row": {first, func(_ *accesstest.Database, p *page.Page) { p.SetItemID(2, p.ItemID(1)) }},
		"visibility map":     {first, func(db *accesstest.Database, _ *page.Page) { vm.Set(db.At(vm.PageOf(first)), 0, vm.AllVisible) }},
		"out of order":       {leaf, func(_ *accesstest.Database, p *page.Page) { p.SetItemID(5, p.ItemID(3)) }},
		"whose key is":       {leaf, func(_ *accesstest.Database, p *page.Page) { p.Item(2)[4] += 5 }},
		"follows block":      {leaf, func(_ *accesstest.Database, p *page.Page) { p.SetUint32(siblingAt, 2) }},
		"no downlink":        {leaf, func(db *accesstest.Database, _ *page.Page) { db.At(root).Item(2)[8]++ }},
		"it is empty":        {leaf, func(_ *accesstest.Database, p *page.Page) { *p = page.Page{} }},
	} {
		db := h.after.Clone()
		test.damage(db, db.At(test.id))
		wantProblem(t, Check(db, h.told), test.id.String(), want)
	}
	if report := Check(unreadable{h.after, first}, h.told); len(report.Problems) != 1 || len(report.Unreadable) != 1 {
		t.Errorf("one unreadable page gives %q", report.Problems)
	} else {
		wantProblem(t, report, first.String(), "bad checksum")
	}
}

func TestRandomDamageGivesABoundedReport(t *testing.T) {
	h, random, noticed := play(t, scenario.Churn, 100, func(history) {}), rand.New(rand.NewPCG(2, 2)), 0
	const rounds = 600
	forks := slices.DeleteFunc(h.after.Forks(), func(fork pg.RelFork) bool { return fork.Fork == pg.FSMFork })
	for range rounds {
		fork := forks[random.IntN(len(forks))]
		p := h.after.At(fork.Page(pg.BlockNumber(random.IntN(int(h.after.Blocks(fork))))))
		sound, reach := *p, []int{64, 600, pg.BlockSize}[random.IntN(3)]
		for range 1 + random.IntN(30) {
			p[(random.IntN(reach)-reach/2+pg.BlockSize)%pg.BlockSize] = byte(random.Uint32() >> random.IntN(32))
		}
		if problems := len(Check(h.after, h.told).Problems); problems > maxProblems+1 {
			t.Fatalf("%d problems", problems)
		} else if problems > 0 {
			noticed++
		}
		*p = sound
	}
	if noticed < rounds/2 {
		t.Errorf("only %d of %d damaged pages were noticed", noticed, rounds)
	}
}

func BenchmarkCheck(b *testing.B) {
	const rows = 200_000
	w, db := setUp(scenario.TPCBLike, rows)
	told := w.NewLedger()
	b.ReportAllocs()
	for b.Loop() {
		if report := Check(db, told); len(report.Problems) > 0 {
			b.Fatal(report.Problems)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
}
