package run

import (
	"slices"

	"walsim/engine/format/pg"
	"walsim/sim/check/verify"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// problem notes something wrong, unless an earlier check already has.
func (l *lane) problem(foundBy, when, what string) {
	if !slices.ContainsFunc(l.result.Problems, func(p result.Problem) bool { return p.What == what }) {
		l.result.Problems = append(l.result.Problems, result.Problem{FoundBy: foundBy, When: when, What: what})
	}
}

// checks reports whether there is anything to hold the lane against.
func (l *lane) checks() bool { return l.ledger != nil || l.crash.judge.Check != nil }

// check examines the paused server, and returns the digest of its rows.
func (l *lane) check(when string, settle bool) (digest string) {
	if !l.checks() {
		return ""
	}
	view, err := l.server.View(l.Peek())
	if err != nil {
		l.problem(result.FoundByEngine, when, err.Error())
		return ""
	}
	var problems []string
	if l.ledger == nil {
		digest, problems = l.crash.judge.Check(view)
	} else {
		if settle {
			l.ledger.Settle(view)
		}
		if l.paused != nil { // the first run of this lane was checked
			return ""
		}
		report := verify.Check(view, l.ledger)
		digest, problems = report.Digest, report.Problems
		for _, what := range report.Unreadable {
			l.problem(result.FoundByEngine, when, what)
		}
	}
	for _, what := range problems {
		l.problem(result.FoundByVerifier, when, what)
	}
	return digest
}

const whenOpening = "as the server opened"

// verifyOpening keeps the digest of the first opening, before any client has changed a row.
func (l *lane) verifyOpening() {
	if l.usesBackup() && !l.settled {
		l.settled = true
		view, err := l.server.View(l.Peek())
		if err == nil {
			err = pg.Catch(func() { l.settleHistory(view) })
		}
		if err != nil {
			l.failure = err
			return
		}
	}
	if digest := l.check(whenOpening, true); l.result.Digest == "" {
		l.result.Digest = digest
	}
}

// verifyToTheEnd checks the recovered server, shuts it down, and checks the next.
func (l *lane) verifyToTheEnd() {
	l.stopClients()
	if !l.await(&l.ended) {
		return
	}
	if l.deferring || l.commits > 0 {
		const when = "once fully recovered"
		if digest := l.check(when, false); l.ledger == nil && digest != l.result.Digest {
			l.problem(result.FoundByVerifier, when, "its pages are not those that it showed as it opened")
		}
	}
	if l.ledger != nil {
		for _, what := range l.ledger.Misreads() {
			l.problem(result.FoundByVerifier, "as a client read", what)
		}
	}
	finished := l.crash.judge.Finished
	if l.ledger == nil && finished == nil {
		return
	}
	l.server.Shutdown()
	if !l.await(&l.shutDown) {
		return
	}
	if finished != nil {
		l.failure = finished(l.plan.LanePlan, l.Peek())
		return
	}
	// Cutting the power shows that the shutdown left nothing unsynced.
	image, _ := l.Crash(l.plan.Settings.Fsync)
	l.switchOff()
	l.instance = boot(l.ctx, l.Clock, l.crash.plan.machine(l.plan.Disk, l.Time(), scenario.DuringRecovery), image, l.serverConfig())
	if l.await(&l.ready) {
		l.check("after a clean restart", false)
	}
}
