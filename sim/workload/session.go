package workload

import (
	"math/rand/v2"

	"walsim/engine/access"
	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/sim/check/ledger"
	"walsim/sim/scenario"
)

// ClientProcess names the backends of clients.
const ClientProcess = "backend"

// Env is the server that clients connect to, and what its owner wants of them.
type Env struct {
	Scheduler host.Scheduler
	// Connect runs body in a new backend process of the given name.
	Connect  func(name string, body func(access.Backend))
	Clients  int
	Restarts int   // how many crashes came before
	Limit    int64 // commits, after which the clients end; 0 is no limit
	// Due, if set, says when the next transaction may start, in place of a fixed rate.
	Due func() host.Time
	// Committed, if set, is called as each client's commit is acknowledged.
	Committed func(Timing)
	// Done, if set, is called when all clients have ended.
	Done func()
}

// Timing is how long one transaction took.
type Timing struct {
	XID        pg.XID    // invalid if it wrote nothing
	Queued     host.Time // from its arrival until a client was free, under a fixed rate
	Running    host.Time // from then until it was acknowledged
	Committing host.Time // the last part of Running
}

// Session is the clients of one server, from its start until it stops.
type Session struct {
	*Workload
	env       Env
	ledger    *ledger.Ledger
	relations []*relation
	accounts  accountKeys

	clients          int   // that were started
	running, working int   // processes, and those of them that are clients
	begun, committed int64 // transactions; begun leaves out the aborted
	due              host.Time
	stopped, loading bool
	choresAt         int64       // the number of commits that the chores wait for
	choresDue        host.Signal // also when the clients have ended
	woken            host.Signal // the load has ended, or Stop was called
}

// Start connects the clients. No transaction in the ledger may be in doubt.
func (w *Workload) Start(l *ledger.Ledger, env Env) *Session {
	s := w.newSession(l, env)
	s.accounts, s.due = newAccountKeys(w.plan), env.Scheduler.Now()
	s.loading = w.plan.Kind == scenario.Load
	s.working = env.Clients
	if s.loading && env.Restarts == 0 {
		s.working = 1
	}
	s.clients = s.working
	for number := range s.working {
		s.connect(ClientProcess, number, func(c *client) {
			c.work()
			s.working--
			if s.working == 0 {
				s.choresDue.Broadcast(c)
			}
		})
	}
	if w.kind.chores != nil && s.working > 0 {
		s.connect("vacuum", env.Clients, w.kind.chores)
	}
	if s.running == 0 && env.Done != nil {
		env.Done()
	}
	return s
}

func (w *Workload) newSession(l *ledger.Ledger, env Env) *Session {
	s := &Session{Workload: w, env: env, ledger: l}
	for _, contents := range l.Tables() {
		s.relations = append(s.relations, newRelation(contents.Table))
	}
	return s
}

func (s *Session) connect(name string, number int, body func(*client)) {
	s.running++
	s.env.Connect(name, func(backend access.Backend) {
		body(s.newClient(backend, number))
		s.running--
		if s.running == 0 && s.env.Done != nil {
			s.env.Done()
		}
	})
}

func (s *Session) newClient(backend access.Backend, number int) *client {
	random := rand.New(rand.NewPCG(ledger.Mix(s.seed), ledger.Mix(uint64(s.env.Restarts)<<32|uint64(number))))
	c := &client{Backend: backend, reader: backend, session: s, number: number, random: random}
	c.openTables()
	return c
}

// Stop makes the clients end after their current transaction.
func (s *Session) Stop() {
	s.stopped = true
	s.woken.Broadcast(s.env.Scheduler)
}

// next waits until a client's next transaction is due, and reports whether there is one.
// Under a rate limit, arrivals are a Poisson process that all clients share.
func (s *Session) next(c *client) bool {
	if s.stopped || s.env.Limit > 0 && s.begun >= s.env.Limit {
		return false
	}
	s.begun++
	for s.env.Due != nil && !s.stopped && c.Now() < s.env.Due() {
		s.woken.WaitUntil(c, host.WaitIdle, s.env.Due())
	}
	if rate := s.plan.Rate; rate > 0 {
		s.due += host.Time(exponential(c.random) / rate * float64(host.Second))
		c.queued = max(0, c.Now()-s.due)
		for due := s.due; !s.stopped && c.Now() < due; {
			s.woken.WaitUntil(c, host.WaitIdle, due)
		}
	}
	return !s.stopped
}

// Lag is how far the clients have fallen behind the arrivals of a fixed rate.
func (s *Session) Lag(now host.Time) host.Time { return max(0, now-s.due) }

// awaitCommits blocks until the clients have made n commits, and reports false if they end first.
func (s *Session) awaitCommits(c *client, n int64) bool {
	for s.choresAt = n; s.committed < n && s.working > 0; {
		s.choresDue.Wait(c, host.WaitIdle)
	}
	return s.working > 0 && !s.stopped
}

// acknowledged reports a commit to the session's owner and to the chores.
func (s *Session) acknowledged(c *client, commitBegan host.Time) {
	s.committed++
	if s.committed == s.choresAt {
		s.choresDue.Broadcast(c)
	}
	if now := c.Now(); s.env.Committed != nil {
		s.env.Committed(Timing{XID: c.xid, Queued: c.queued, Running: now - c.began, Committing: now - commitBegan})
	}
}
