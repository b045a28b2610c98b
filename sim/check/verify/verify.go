// Package verify holds a database against the ledger of what its clients were told.
//
// It looks through an access.View, so it costs no virtual time and does none of
// a recovery's work. It reads every heap page and every index page once:
//
//   - each acknowledged transaction has committed;
//   - the visible rows are exactly the ledger's, which also shows that nothing
//     uncommitted is visible and that no commit is there in part;
//   - the balances of the TPC-B tables agree;
//   - pages that claim to be all-visible are;
//   - each index is a sound tree, leads to each visible row under its key, and
//     never to a free line pointer or to another key's row.
//
// The checks of structure are those of amcheck's verify_heapam and bt_index_parent_check,
// and of pg_visibility's pg_check_visible, in part.
//
// Clients may be paused in mid-transaction. Damage of any kind is a problem in
// the report, never a panic or an endless loop.
package verify

import (
	"encoding/hex"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"walsim/engine/access"
	"walsim/engine/access/btree"
	"walsim/engine/access/heap"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/sim/check/ledger"
)

// Report is what Check found.
type Report struct {
	// Digest hashes the visible rows, and not where or how they are stored.
	Digest string
	// Problems is empty if the database is right. Each names a page or a
	// transaction where one can be blamed.
	Problems []string
	// Unreadable is those of the Problems that the engine would report itself, on reading the page.
	Unreadable []string
}

// One damaged page tends to cause many problems, so each subject (a table or an index) reports only its first few.
const (
	maxPerSubject = 3
	maxProblems   = 20
)

type checker struct {
	view            access.View
	statuses        heap.Statuses // the same view: converting it for each tuple is slow in wasm
	scratch         page.Page
	entries         []btree.LeafEntry
	subject         string
	subjectProblems int
	findings
}

type findings struct {
	problems, unreadable []string
	omitted              int
}

func (f findings) count() int { return len(f.problems) + f.omitted }

// Check verifies a database. It changes neither the view nor the ledger.
func Check(view access.View, told *ledger.Ledger) Report {
	c := &checker{view: view, statuses: view}
	told = told.Clone()
	c.checkSubject("commit status", func() {
		told.Settle(view)
		for xid := range told.Commits() {
			if view.Status(xid) != access.Committed {
				c.problem("transaction %d was acknowledged, but has not committed", xid)
			}
		}
	})

	digest := fnv.New128a()
	var balanced []*tableCheck
	for _, contents := range slices.SortedFunc(slices.Values(told.Tables()), byHeap) {
		t := checkTable(c, contents)
		_, _ = fmt.Fprintf(digest, "%s %d %x\n", t.Name, t.rows, t.rowHash+t.restHash)
		if t.Balance != 0 && !t.incomplete {
			balanced = append(balanced, t)
		}
	}
	c.checkSubject("balance", func() {
		for _, t := range balanced {
			if first := balanced[0]; t.balance != first.balance {
				c.problem("%s adds up to %d, but %s to %d", first.Name, first.balance, t.Name, t.balance)
			}
		}
	})

	if c.omitted > 0 {
		c.problems = append(c.problems, fmt.Sprintf("and %d more", c.omitted))
	}
	return Report{Digest: hex.EncodeToString(digest.Sum(nil)), Problems: c.problems, Unreadable: c.unreadable}
}

func byHeap(a, b *ledger.Contents) int {
	return a.Heap.Fork(pg.MainFork).Compare(b.Heap.Fork(pg.MainFork))
}

// checkSubject runs the checks of one subject. An error that they raise ends them, as a problem.
func (c *checker) checkSubject(subject string, check func()) {
	c.subject, c.subjectProblems = subject, 0
	if err := pg.Catch(check); err != nil {
		c.failed(err)
	}
}

var errUnreadable = errors.New("a read fails")

func (c *checker) failed(err error) {
	listed := !c.full()
	c.problem("%v", err)
	if listed && errors.Is(err, errUnreadable) {
		c.unreadable = append(c.unreadable, c.problems[len(c.problems)-1])
	}
}

// full reports whether further problems of the subject would only be counted.
func (c *checker) full() bool {
	return c.subjectProblems >= maxPerSubject || len(c.problems) >= maxProblems
}

func (c *checker) problem(format string, args ...any) {
	if c.full() {
		c.omitted++
		return
	}
	c.subjectProblems++
	c.problems = append(c.problems, c.subject+": "+fmt.Sprintf(format, args...))
}

// read returns a page that lasts until the next read.
func (c *checker) read(id pg.PageID) (*page.Page, error) {
	p, err := c.view.Page(id, &c.scratch)
	switch {
	case err == nil:
		return p, nil
	case strings.Contains(err.Error(), id.String()):
		return nil, fmt.Errorf("%w: %w", errUnreadable, err)
	}
	return nil, fmt.Errorf("%w: %s: %w", errUnreadable, id, err)
}
