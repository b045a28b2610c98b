package miniature

import (
	"walsim/engine/format/pg"
	"walsim/sim/scenario"
)

// Where a database is so large that its transactions hardly ever meet on a page,
// a larger one behaves no differently, and only takes longer to verify. A miniature
// then keeps a sample of it, in which they still hardly ever meet.
const (
	sampleAtLeast = 600_000 // rows
	// A B-tree leaf has 366 rows, so about one visit in 16 finds a leaf that this cycle has changed.
	rowsPerCycleTransaction = 3000
	// A heap page has 61 rows, so about one visit in 20 finds a page that is no longer packed.
	rowsPerTransaction = 600
)

// accountsAt is how many rows a miniature keeps, floors apart.
func accountsAt(p scenario.Plan, f forecast, factor int) float64 {
	rows := float64(p.Workload.Accounts) / float64(factor)
	if factor == 1 || readsWholeTable(p) {
		return rows
	}
	if f.pages == 0 {
		return min(rows, sampleAtLeast)
	}
	needed := max(f.cycle*rowsPerCycleTransaction, (f.transactions+resumedTransactions(p))*rowsPerTransaction)
	return min(rows, max(sampleAtLeast, needed/float64(factor)))
}

func readsWholeTable(p scenario.Plan) bool {
	kind := p.Workload.Kind
	return p.Resume.Scan || kind == scenario.Load || kind == scenario.Truncating || kind == scenario.Churn
}

// uncachedShare is how much of the full-size database does not fit in the page cache.
func uncachedShare(p scenario.Plan, f forecast) float64 {
	return max(0, 1-float64(p.Host.Memory)/pg.BlockSize/f.databasePages)
}
