// Package standby is the read-only queries of a hot standby, and their conflicts with replay (standby.c).
//
// A query sees the commits that were replayed before its snapshot, and replay goes
// on meanwhile. That is safe until a record removes something that the query may
// still need: the primary knew nothing of it. Replay then waits for the query, for
// as long as max_standby_streaming_delay allows, and after that cancels it.
package standby

import (
	"slices"

	"walsim/engine/access/btree"
	"walsim/engine/access/heap"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/storage/relation"
	"walsim/engine/storage/xact"
)

// Queries is the queries that hold a snapshot.
type Queries struct {
	host    host.Scheduler
	xacts   *xact.Table
	oldest  pg.XID // no transaction before this is still running on the primary
	active  []*Query
	ended   host.Signal
	hurried bool
}

// Query is one snapshot.
type Query struct {
	// Cancelled is set, and the query's process woken, when it must end. Replay waits until it has.
	Cancelled bool

	process        host.Process
	xmin           pg.XID
	committedSince map[pg.XID]bool
	relations      []pg.Rel // that it has read, and so holds a lock on
}

// New starts at a checkpoint, at which oldest was the oldest running transaction.
func New(h host.Scheduler, xacts *xact.Table, oldest pg.XID) *Queries {
	return &Queries{host: h, xacts: xacts, oldest: oldest}
}

// Any reports whether a query is running.
func (s *Queries) Any() bool { return len(s.active) > 0 }

// Begin takes a snapshot for the running process.
func (s *Queries) Begin() *Query {
	for s.oldest.Precedes(s.xacts.NextXID) && s.xacts.Log.Outcome(s.oldest) != xact.Unknown {
		s.oldest++
	}
	q := &Query{process: s.host.Self(), xmin: s.oldest, committedSince: map[pg.XID]bool{}}
	s.active = append(s.active, q)
	return q
}

// End gives a snapshot up.
func (s *Queries) End(q *Query) {
	s.active = slices.DeleteFunc(s.active, func(other *Query) bool { return other == q })
	s.ended.Broadcast(s.host)
}

// Concurrent reports whether a transaction that has committed did so after the snapshot.
func (q *Query) Concurrent(xid pg.XID) bool { return q.committedSince[xid] }

// Lock notes that the query reads a relation.
func (q *Query) Lock(rel pg.Rel) {
	if !slices.Contains(q.relations, rel) {
		q.relations = append(q.relations, rel)
	}
}

// Ended hides a transaction that replay has just ended from the snapshots that exist.
func (s *Queries) Ended(ending *xact.Ending) {
	for _, q := range s.active {
		for _, xid := range ending.XIDs {
			q.committedSince[xid] = true
		}
	}
}

// ResolveSnapshots is ResolveRecoveryConflictWithSnapshot, for a record that is about to be applied.
func (s *Queries) ResolveSnapshots(rec *wal.Record, deadline host.Time) {
	var horizon pg.XID
	switch rec.Rmgr {
	case wal.RmgrHeap2:
		horizon = heap.ConflictHorizon(rec)
	case wal.RmgrBtree:
		horizon = btree.ConflictHorizon(rec)
	}
	if horizon >= pg.FirstXID {
		s.resolve(deadline, func(q *Query) bool { return !horizon.Precedes(q.xmin) })
	}
}

// ResolveLocks is ResolveRecoveryConflictWithLock, for a truncation or a drop.
func (s *Queries) ResolveLocks(c relation.Change, deadline host.Time) {
	s.resolve(deadline, func(q *Query) bool {
		return slices.ContainsFunc(q.relations, func(rel pg.Rel) bool { return c.Removes(rel.Page(pg.InvalidBlock)) })
	})
}

// Hurry makes replay cancel conflicting queries at once from now on. It never blocks.
func (s *Queries) Hurry() {
	s.hurried = true
	s.ended.Broadcast(s.host)
}

// CancelAll ends every query at once.
func (s *Queries) CancelAll() { s.resolve(0, func(*Query) bool { return true }) }

// resolve blocks until no query conflicts. From the deadline on it cancels those that do.
func (s *Queries) resolve(deadline host.Time, conflicts func(*Query) bool) {
	for slices.ContainsFunc(s.active, conflicts) {
		if !s.hurried && s.host.Now() < deadline {
			s.ended.WaitUntil(s.host, host.WaitConflict, deadline)
			continue
		}
		for _, q := range s.active {
			if conflicts(q) {
				q.Cancelled = true
				s.host.Unpark(q.process)
			}
		}
		s.ended.Wait(s.host, host.WaitConflict)
	}
}
