package run

import (
	"slices"

	"walsim/engine/access"
	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/server"
	"walsim/sim/run/pageinspect"
	"walsim/sim/run/probe"
	"walsim/sim/run/trace"
)

// lookUps are the queries that a paused lane has been asked. After the first it is no longer the published lane.
type lookUps struct{ done []probe.LookUp }

// leadTo reports whether they are the first of the given accounts.
func (l lookUps) leadTo(accounts []int32) bool {
	return len(l.done) <= len(accounts) &&
		slices.EqualFunc(l.done, accounts[:len(l.done)], func(done probe.LookUp, account int32) bool { return done.Account == account })
}

// query is a backend that notes what each page costs it.
type query struct {
	access.Backend
	probe.LookUp
	server *server.Server
	name   trace.Namer
	self   host.Process
	start  host.Time
	visit  *probe.Visit // the page that it is waiting for
}

// Pin implements access.Backend.
func (q *query) Pin(id pg.PageID) *access.Buffer {
	start := q.Now()
	at := slices.IndexFunc(q.Visits, func(v probe.Visit) bool { return v.Page.ID() == id })
	if at < 0 {
		buffered, _ := q.server.Buffered(id)
		at, q.Visits = len(q.Visits), append(q.Visits, probe.Visit{Page: q.name.Page(id), Buffered: buffered, StartMs: milliseconds(start - q.start)})
	}
	visit := &q.Visits[at]
	q.visit = visit
	pinned := q.Backend.Pin(id)
	q.visit = nil
	visit.Kind = pageinspect.Kind(id, pinned.Page)
	visit.Ms += milliseconds(q.Now() - start)
	return pinned
}

func (q *query) redone(id pg.PageID, by host.Process) {
	switch {
	case q.visit == nil || q.visit.Page.ID() != id:
	case by == q.self:
		q.visit.Replayed++
	default:
		q.visit.Awaited++
	}
}

func milliseconds(t host.Time) float64 { return float64(t) / float64(host.Millisecond) }

// lookUp connects one more client, and runs the lane until it has its answer.
func (p *pausedLane) lookUp(account int32) {
	q := &query{LookUp: probe.LookUp{Account: account}, server: p.server, name: p.crash.workload.Name}
	var answered bool
	if p.resumed && p.alive() {
		instance := p.instance
		p.query = q
		p.server.Connect("look-up", func(b access.Backend) {
			q.Backend, q.self, q.start = b, b.Self(), b.Now()
			found, ok := p.crash.workload.LookUp(q, p.ledger, account)
			q.Found, q.Balance, q.Ms, answered = ok, found.Balance, milliseconds(b.Now()-q.start), true
			instance.Pause()
		})
		p.runUntil(host.Never, func() bool { return answered || p.instance != instance })
		if p.ended && p.instance == instance {
			p.await(&answered)
		}
	}
	switch {
	case answered:
	case p.failure != nil:
		q.Failure = "the server has stopped: " + p.failure.Error()
	case p.query != nil:
		q.Failure = "the server crashed again before it could answer"
	default:
		q.Failure = "the database system is not yet accepting connections"
	}
	p.query, p.done = nil, append(p.done, q.LookUp)
}
