package workload

import (
	"math/rand/v2"

	"walsim/engine/access"
	"walsim/engine/access/btree"
	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/host/cost"
	"walsim/sim/check/ledger"
)

// client is one connection: its backend, and the program at the other end.
type client struct {
	access.Backend
	reader  btree.Reader // the same backend: as wasm, converting it for each search is slow
	session *Session
	number  int
	random  *rand.Rand

	accounts, tellers, branches, history, orders *handle // nil if there is no such table

	tx      *ledger.Tx
	began   host.Time
	queued  host.Time   // before it began
	xid     pg.XID      // once the transaction has written
	entered []*relation // whose shared locks it holds
}

func (c *client) openTables() {
	c.accounts, c.tellers, c.branches = c.open(accountsName), c.open(tellersName), c.open(branchesName)
	c.history, c.orders = c.open(historyName), c.open(ordersName)
}

func (c *client) open(name string) *handle {
	for _, r := range c.session.relations {
		if r.Name == name {
			return c.handleOn(r)
		}
	}
	return nil
}

func (c *client) work() {
	s := c.session
	if s.env.Restarts == 0 {
		c.dropTables()
	}
	if s.loading {
		c.awaitLoad()
		if s.env.Restarts == 0 {
			return
		}
	}
	for s.next(c) {
		c.begin()
		if s.kind.transact(c) {
			s.acknowledged(c, c.commit())
		} else {
			c.abort()
			s.begun--
		}
	}
}

// roundTrip is the wait for the client's next message, in which others get their turn.
func (c *client) roundTrip() {
	c.Charge(cost.ClientRoundTrip, 1)
	c.Yield()
}

// statement starts one that reads or writes a table.
func (c *client) statement() {
	c.Charge(cost.Statement, 1)
	c.roundTrip()
	c.StartStatement()
}

func (c *client) begin() { c.tx, c.began, c.xid = c.session.ledger.Begin(), c.Now(), pg.InvalidXID }

// write comes before the transaction changes anything.
func (c *client) write() pg.XID {
	if c.xid == pg.InvalidXID {
		c.xid = c.XID()
	}
	return c.xid
}

// commit returns when it began.
func (c *client) commit() host.Time {
	began := c.Now()
	c.tx.Committing(c.xid)
	c.Commit()
	c.tx.Acknowledged()
	c.leaveTables()
	return began
}

func (c *client) abort() {
	c.tx.Aborted()
	c.Abort()
	c.leaveTables()
}

func (c *client) leaveTables() {
	for _, r := range c.entered {
		r.lock.leave(c)
	}
	c.entered = c.entered[:0]
}

// between is uniform, and includes both ends.
func (c *client) between(low, high int) int32 { return int32(low + c.random.IntN(high-low+1)) }

func (c *client) oneIn(n int) bool { return c.random.IntN(n) == 0 }
