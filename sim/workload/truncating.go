package workload

import "walsim/engine/heap"

// truncations is how often the orders table loses its end.
const truncations = 3

// ordersPerCut is 2% of the orders, but enough to empty a page.
func (h *handle) ordersPerCut() int {
	return max(h.Rows/50, heap.PerPage(len(h.tuple), roomForUpdates))
}

// tpcbWithOrders also updates one of the orders that are never cut off.
func tpcbWithOrders(c *client) bool {
	t := c.drawTransfer()
	c.roundTrip() // BEGIN
	c.orders.enter()
	c.statement()
	c.orders.add(c.between(1, c.orders.Rows-truncations*c.orders.ordersPerCut()), balanceColumn, t.delta)
	c.tpcb(t)
	c.roundTrip() // END
	return true
}

// shrinkOrders deletes the last orders and has vacuum give back their pages, at
// even steps of the run. A run with no limit on transactions is taken to last
// until it has written about as much WAL as the accounts take up.
func shrinkOrders(c *client) {
	const accountsPerTransaction = 50
	s, orders := c.session, c.orders
	if s.env.Life > 0 {
		return
	}
	length := s.env.Limit
	if length == 0 {
		length = int64(s.plan.Accounts / accountsPerTransaction)
	}
	last := orders.Rows
	for cut := int64(1); cut <= truncations && s.awaitCommits(c, length*cut/(truncations+1)); cut++ {
		c.begin()
		c.statement()
		for range orders.ordersPerCut() {
			orders.remove(int32(last))
			last--
		}
		c.commit()
		// Vacuum cannot remove rows that a running transaction may still see.
		s.awaitCommits(c, s.committed+int64(4*s.env.Clients))
		orders.vacuum()
	}
}
