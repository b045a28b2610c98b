package testcluster

import "testing"

// Load is a pgbench run that leaves a crash big enough to time.
type Load struct {
	Name                string
	scale, transactions string // the latter for each of four clients
}

// Loads has one whose WAL is mostly page images, and one of small records.
var Loads = []Load{{"images", "20", "25000"}, {"records", "1", "75000"}}

// Crash runs the load on PostgreSQL 18, from a checkpoint to a crash.
func (l Load) Crash(t testing.TB) *Cluster {
	t.Helper()
	c := New(t, 18, "--wal-segsize=16")
	c.Start()
	c.Pgbench("--initialize", "--scale", l.scale)
	c.SQL("CHECKPOINT")
	c.Pgbench("--no-vacuum", "--protocol=prepared", "--client=4", "--transactions", l.transactions)
	c.Crash()
	return c
}
