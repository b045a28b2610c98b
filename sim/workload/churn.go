package workload

import (
	"slices"

	"walsim/engine/format/pg"
	"walsim/sim/check/ledger"
)

// churn changes a few accounts, in the order of their keys so that no two
// clients deadlock, and sometimes rolls back. Any client updates any account,
// but each key has one owner who alone inserts and deletes it.
func churn(c *client) bool {
	const mostRows, abortOneIn = 8, 8
	s := c.session
	c.roundTrip() // BEGIN
	c.accounts.enter()
	key := s.accounts.draw(c.random)
	if c.oneIn(3) {
		key += int32(s.plan.Accounts / 2) // past the initial rows, where the index must split
	}
	for range c.between(1, mostRows) {
		c.churnAccount(key)
		key += c.between(0, 3)
	}
	c.roundTrip() // END or ROLLBACK
	return !c.oneIn(abortOneIn)
}

func (c *client) churnAccount(key int32) {
	const branchColumn = 1 // not indexed, so that some updates are HOT
	t := c.drawTransfer()
	t.account = key
	owned := int(key)%c.session.env.Clients == c.number
	c.statement()
	switch {
	case owned && !c.oneIn(4):
		if row, found := c.accounts.remove(key); found {
			t.delta = -row[balanceColumn]
		} else {
			c.accounts.insert(ledger.Row{key, t.branch, t.delta})
		}
	case c.oneIn(2):
		c.accounts.tryAdd(key, branchColumn, 1)
		return
	case !c.accounts.tryAdd(key, balanceColumn, t.delta):
		return
	}
	c.selectAccount(t)
	c.insertHistory(t)
}

// janitor is the backend that vacuums, and makes, fills, empties and drops tables of its own.
type janitor struct {
	*client
	scratch []*handle
	nextOID pg.OID
	other   pg.OID // the second database
}

func churnChores(c *client) {
	const commitsPerChore, mostTables, accountsPerCommit = 5, 3, 250
	s := c.session
	j := &janitor{client: c, nextOID: pg.OID(s.env.Restarts)*oidsPerRestart + firstScratchOID}
	j.other = j.newOID()
	for _, r := range s.relations {
		if r.Heap.Number%oidsPerRestart >= firstScratchOID {
			j.scratch = append(j.scratch, c.handleOn(r))
		}
	}
	for vacuumedAt := int64(0); s.awaitCommits(c, s.committed+commitsPerChore); {
		if len(j.scratch) == 0 || len(j.scratch) < mostTables && c.oneIn(4) {
			j.createTable()
			continue
		}
		switch h := j.scratch[c.random.IntN(len(j.scratch))]; c.random.IntN(8) {
		case 0, 1:
			// Its cost grows with the table, so a larger one is vacuumed less often, as by autovacuum.
			if s.committed-vacuumedAt >= int64(s.plan.Accounts/accountsPerCommit) {
				vacuumedAt = s.committed
				c.accounts.vacuum()
			}
		case 2, 3:
			j.grow(h)
		case 4, 5, 6:
			j.shrink(h)
		default:
			j.drop(h)
		}
	}
}

func (j *janitor) newOID() pg.OID {
	j.nextOID += 2
	return j.nextOID
}

// end commits most transactions, and reports whether it did.
func (j *janitor) end() bool {
	if j.oneIn(6) {
		j.abort()
		return false
	}
	j.commit()
	return true
}

func (j *janitor) createTable() {
	t := scratchTable(database, j.newOID())
	if j.oneIn(2) {
		t = scratchTable(j.other, t.Heap.Number)
	}
	j.begin()
	j.statement()
	h := j.create(t.Table)
	h.buildIndex(t.Indexes[0], 0)
	j.append(h, 0)
	if j.end() {
		j.scratch = append(j.scratch, h)
	}
}

// rows is the committed length of a scratch table, whose keys count from 1 without gaps.
func (j *janitor) rows(h *handle) int { return j.session.ledger.Table(h.Heap).Count() }

func (j *janitor) append(h *handle, rows int) {
	const fewest, most = 60, 450
	for key := range j.between(fewest, most) {
		h.insert(ledger.Row{int32(rows) + key + 1, int32(rows)})
	}
}

func (j *janitor) grow(h *handle) {
	j.begin()
	j.statement()
	rows := j.rows(h)
	for key := int32(1); int(key) <= rows; key += j.between(1, 60) {
		h.add(key, balanceColumn, key)
	}
	j.append(h, rows)
	j.end()
}

func (j *janitor) shrink(h *handle) {
	j.begin()
	j.statement()
	rows := j.rows(h)
	for key := j.between(0, rows/2) + 1; int(key) <= rows; key++ {
		h.remove(key)
	}
	if deleter := j.write(); j.end() {
		h.vacuumAfter(deleter)
	}
}

// drop removes a table, or half the time the whole database if it is not the clients'.
func (j *janitor) drop(h *handle) {
	doomed := func(other *handle) bool { return other == h }
	j.begin()
	if h.Heap.Database == database || j.oneIn(2) {
		j.statement()
		h.drop()
		if !j.end() {
			return
		}
	} else {
		doomed = func(other *handle) bool { return other.Heap.Database == h.Heap.Database }
		if !j.dropDatabase(h.Heap.Database) {
			return
		}
	}
	j.scratch = slices.DeleteFunc(j.scratch, doomed)
}

// dropDatabase is no transaction: once it has begun, nothing in the database can be relied on.
func (j *janitor) dropDatabase(doomed pg.OID) bool {
	for _, h := range j.scratch {
		if h.Heap.Database == doomed {
			j.tx.Drop(h.Heap)
		}
	}
	j.tx.Committing(pg.InvalidXID)
	if j.DropDatabase(doomed) != nil { // refused while pages await replay, or checkpoints are held
		j.tx.Aborted()
		return false
	}
	j.tx.Acknowledged()
	j.other = j.newOID()
	return true
}
