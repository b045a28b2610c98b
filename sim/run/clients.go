package run

import (
	"math"

	"walsim/engine/access"
	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/sim/run/result"
	"walsim/sim/run/trace"
	"walsim/sim/workload"
)

const (
	// Clients are back to normal from the moment after which they average normalShare
	// of their normal rate. It takes settlingCommits after that moment to tell.
	normalShare     = 0.9
	settlingCommits = 200
)

// clients are those who come back once one server opens. Whoever came while it
// was down was refused, as PostgreSQL refuses them, and does not try again.
type clients struct {
	resumed   bool
	resumedAt host.Time
	resumeLSN pg.LSN // where their WAL starts
	session   *workload.Session
	ended     bool
	scanning  bool
	stopAt    host.Time // when resume.for_s is up
	stopped   bool

	commits          int64
	commitsRecovered int64 // since the server was fully recovered
	queueing         bool  // the last transaction had to wait for a free client
	trough           trough
	stalls           trace.Stalls
}

// trough is the moment at which clients were furthest behind normalShare of their normal rate.
// Unlike the first window to reach that rate, it is not moved by one lucky burst.
type trough struct {
	at      host.Time
	commits int64
	behind  float64 // transactions
}

// service is what the clients of all of a lane's servers got.
type service struct {
	latencies trace.Latencies
	overTime  []result.LatencySample // only if traced
	watched   host.Time
	served    int64
	unserved  float64 // of those that normal running would have committed while watched
}

func (l *lane) resume() {
	resume := l.plan.Resume
	l.resumed, l.resumedAt, l.ended = true, l.Time(), resume.Clients == 0
	l.resumeLSN = l.server.Status().Inserted
	if resume.For > 0 {
		l.stopAt = l.Time() + resume.For
	}
	if resume.Scan {
		l.scanning = true
		l.server.Connect("scan", l.scan)
	}
	if resume.Clients > 0 {
		l.stalls.Crowding = l.crash.workload.Crowding()
		l.session = l.crash.workload.Start(l.ledger, workload.Env{
			Scheduler: l.Machine, Connect: l.server.Connect, Clients: resume.Clients, Restarts: 1 + len(l.crashes),
			Committed: l.committed,
			Done: func() {
				l.ended = true
				l.Pause()
			},
		})
	}
}

func (l *lane) scan(b access.Backend) {
	start := b.Now()
	l.crash.workload.ScanMain(b, l.ledger)
	l.result.FirstScanS, l.scanning = l.factor.Seconds(b.Now()-start), false
	l.Pause()
}

func (l *lane) committed(t workload.Timing) {
	if l.stopped {
		return
	}
	if l.series != nil {
		l.series.Commit()
	}
	now := l.Now()
	l.latencies.Add(now, t.Queued, t.Running, l.stalls.Since(now-t.Running))
	l.queueing = t.Queued > 0
	l.commits++
	if l.recovered() {
		l.commitsRecovered++
	}
	behind := float64(normalShare*l.shortfall(now)) - float64((1-normalShare)*float64(l.commits))
	if l.commits == 1 || behind > l.trough.behind {
		l.trough = trough{now, l.commits, behind}
	}
	if l.stopAt > 0 && now >= l.stopAt || l.stopAt == 0 && l.seenEnough() {
		l.stopClientsAt(now)
		l.Pause()
	}
}

// shortfall is how many more transactions normal running would have committed since the opening.
// Where it keeps up with a fixed rate, that is the queue, which leaves the luck of the arrivals out.
func (l *lane) shortfall(now host.Time) float64 {
	normal := l.result.NormalCommitsPerS
	if normal == l.latencies.Rate {
		return normal * l.session.Lag(now).Seconds()
	}
	return float64(normal*(now-l.resumedAt).Seconds()) - float64(l.commits)
}

// normalAt is when the clients were back to normal, or 0 if that is not known.
func (l *lane) normalAt() host.Time {
	if l.result.NormalCommitsPerS == 0 || l.commits < l.trough.commits+settlingCommits {
		return 0
	}
	return l.trough.at
}

// seenEnough is true once the server is recovered and the clients are back to normal
// with no queue, or have done as much as before the crash without getting there.
func (l *lane) seenEnough() bool {
	settled := l.normalAt() != 0 && !l.queueing || l.result.NormalCommitsPerS == 0
	return l.commitsRecovered >= max(l.crash.commits, 2*settlingCommits) || settled && l.commitsRecovered >= min(2*settlingCommits, l.crash.commits)
}

func (l *lane) stopClients() { l.stopClientsAt(l.Time()) }

func (l *lane) stopClientsAt(now host.Time) {
	l.closeService(now)
	if l.session != nil {
		l.session.Stop()
	}
}

// closeService ends the watch on this server's clients.
func (l *lane) closeService(now host.Time) {
	if !l.stopped && l.session != nil {
		l.latencies.EndQueue()
		if l.series != nil {
			l.overTime = append(l.overTime, l.latencies.Since(l.resumedAt)...)
		}
		l.watched += now - l.resumedAt
		l.served += l.commits
		l.unserved += max(0, l.shortfall(now))
	}
	l.stopped = true
}

func (l *lane) clientsAreThrough() bool {
	return !l.scanning && l.Time() >= l.stopAt && (l.stopped || l.ended || l.stopAt > 0)
}

func (l *lane) reportClients() {
	r, f := &l.result, l.factor
	l.closeService(l.Time())
	r.BackToNormalS = l.sinceStart(max(l.normalAt(), l.started))
	if l.plan.Resume.Clients == 0 || !r.Opened {
		return
	}
	refused := float64(r.NormalCommitsPerS * r.DowntimeS)
	r.Resumed = &result.Resumed{
		ForS: f.Seconds(l.watched), Transactions: f.Count(l.served),
		Missed: int64(math.Round(refused + float64(l.unserved*float64(f)))),
	}
	r.Resumed.LatencyMs = l.latencies.Between(0, host.Never)
}
