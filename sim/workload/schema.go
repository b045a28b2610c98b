package workload

import (
	"bytes"
	"fmt"
	"slices"

	"walsim/engine/access/heap"
	"walsim/engine/format/le"
	"walsim/engine/format/pg"
	"walsim/sim/check/ledger"
	"walsim/sim/scenario"
)

const (
	accountsName = "pgbench_accounts"
	tellersName  = "pgbench_tellers"
	branchesName = "pgbench_branches"
	historyName  = "pgbench_history"
	ordersName   = "orders"
)

// A crash can leave the files of a table that was never committed, so each restart
// of the server numbers its new files from a range of its own.
const (
	database        pg.OID = 5
	oidsPerRestart  pg.OID = 10_000_000
	firstScratchOID pg.OID = 20_000
)

const (
	columnSize = 4
	timeSize   = 8

	balanceColumn       = 2 // of accounts, tellers and orders
	branchBalanceColumn = 1
	deltaColumn         = 3 // of history

	// roomForUpdates is a fill factor that lets every update be HOT.
	roomForUpdates = 90
	// settledFill is about how full constant updates leave the pages of a small table.
	settledFill = 70
)

// blanks is a char(84) that holds nothing.
var blanks = spaces(84)

// spaces is a text of that many, after its length: one byte where that is enough, and otherwise four.
func spaces(count int) []byte {
	const longestShortText = 126
	if count == 0 {
		return nil
	}
	header := []byte{byte(count+1)<<1 | 1}
	if count > longestShortText {
		header = le.AppendUint32(nil, uint32(count+4)<<2)
	}
	return append(header, bytes.Repeat([]byte{' '}, count)...)
}

// table is int4 columns, then a timestamp if it has no key, and last a filler that may be null.
type table struct {
	ledger.Table
	columns    []string
	fillFactor int
}

func relOf(database, number pg.OID) pg.Rel {
	return pg.Rel{Tablespace: pg.DefaultTablespace, Database: database, Number: number}
}

func keyedTable(name string, heap pg.Rel, index pg.OID, filler []byte, columns ...string) table {
	key := ledger.Index{Name: name + "_pkey", Rel: relOf(heap.Database, index)}
	return table{ledger.Table{Name: name, Heap: heap, Columns: len(columns), Filler: filler, Indexes: []ledger.Index{key}}, columns, 100}
}

// withRows gives the table rows that are shared out evenly between the branches.
func (t table) withRows(rows, branches int) table {
	t.Rows = rows
	t.Initial = func(key int32) ledger.Row {
		return ledger.Row{key, int32(int64(key-1)*int64(branches)/int64(rows)) + 1}
	}
	return t
}

// afterRestarts renumbers the table's files.
func (t table) afterRestarts(restarts int) table {
	t.Heap.Number += pg.OID(restarts) * oidsPerRestart
	t.Indexes = slices.Clone(t.Indexes)
	for i := range t.Indexes {
		t.Indexes[i].Rel.Number += pg.OID(restarts) * oidsPerRestart
	}
	return t
}

// The places of pgbench's tables in a list, in the order that it fills them.
const (
	branchesAt = iota
	tellersAt
	accountsAt
	historyAt
)

// pgbenchTables numbers the files as pgbench -i does in a new cluster.
func pgbenchTables(plan scenario.WorkloadPlan) []table {
	null := []byte{}
	branches := keyedTable(branchesName, relOf(database, 16400), 16403, null, "bid", "bbalance")
	branches.Rows, branches.Initial = plan.Branches, func(key int32) ledger.Row { return ledger.Row{key} }
	tellers := keyedTable(tellersName, relOf(database, 16402), 16405, null, "tid", "bid", "tbalance").withRows(plan.Tellers, plan.Branches)
	if plan.SettledTellers {
		tellers.fillFactor = settledFill
	}
	return []table{
		branches,
		tellers,
		keyedTable(accountsName, relOf(database, 16399), 16407, blanks, "aid", "bid", "abalance").withRows(plan.Accounts, plan.Branches),
		{ledger.Table{Name: historyName, Heap: relOf(database, 16401), Columns: 4, Keyless: true, Trailer: spaces(plan.HistoryFiller)}, []string{"tid", "bid", "aid", "delta"}, 100},
	}
}

func simpleUpdateTables(plan scenario.WorkloadPlan) []table {
	tables := pgbenchTables(plan)
	tables[accountsAt].Balance, tables[historyAt].Balance = balanceColumn, deltaColumn
	return tables
}

func tpcbTables(plan scenario.WorkloadPlan) []table {
	tables := simpleUpdateTables(plan)
	tables[tellersAt].Balance, tables[branchesAt].Balance = balanceColumn, branchBalanceColumn
	return tables
}

func hotUpdateTables(plan scenario.WorkloadPlan) []table {
	tables := pgbenchTables(plan)
	tables[accountsAt].fillFactor = roomForUpdates
	return tables
}

func indexBalances(tables []table) []table {
	index := ledger.Index{Name: accountsName + "_abalance_idx", Rel: relOf(database, 16409), Column: balanceColumn}
	tables[accountsAt].Indexes = append(tables[accountsAt].Indexes, index)
	return tables
}

func indexedUpdateTables(plan scenario.WorkloadPlan) []table {
	return indexBalances(pgbenchTables(plan))
}

func churnTables(plan scenario.WorkloadPlan) []table { return indexBalances(simpleUpdateTables(plan)) }

func truncatingTables(plan scenario.WorkloadPlan) []table {
	const fewestOrders = 500
	orders := keyedTable(ordersName, relOf(database, 16410), 16413, blanks, "oid", "bid", "amount")
	orders.fillFactor = roomForUpdates
	return append(tpcbTables(plan), orders.withRows(max(plan.Accounts/10, fewestOrders), plan.Branches))
}

// scratchTable is a table of the churn workload. Its number is even, and its index has the next.
func scratchTable(database, number pg.OID) table {
	return keyedTable(fmt.Sprintf("scratch_%d", number), relOf(database, number), number+1, blanks, "id", "batch", "amount")
}

// newTuple makes a row of the table whose columns are all zero.
func newTuple(t *ledger.Table) heap.Tuple {
	shape, size, filler := heap.Shape{Columns: t.Columns + 1}, t.Columns*columnSize, t.Filler
	if t.Keyless {
		shape.Columns, size, filler = shape.Columns+1, size+timeSize, t.Trailer
	}
	shape.VarWidth = len(filler) > 0
	if !shape.VarWidth {
		shape.Nulls = 1 << (shape.Columns - 1)
	}
	tuple := shape.New(size + len(filler))
	copy(tuple.Data()[size:], filler)
	return tuple
}

func column(data []byte, i int) int32 { return int32(le.Uint32(data[i*columnSize:])) }

func putColumns(tuple heap.Tuple, columns []int32) {
	for i, value := range columns {
		le.PutUint32(tuple[heap.DataStart+i*columnSize:], uint32(value))
	}
}
