package run

import (
	"context"
	"iter"

	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/recovery/redo"
	"walsim/sim/machine/vfs"
	"walsim/sim/run/result"
	"walsim/sim/run/trace"
)

// pausedLane is a lane run again, as a coroutine that stops where it is asked
// to: at an instant, or inside the process that takes a given step of redo.
// Stopping spends no virtual time, so it is the lane that was published.
type pausedLane struct {
	*lane
	next    func() (struct{}, bool)
	suspend func(struct{}) bool
	close   func()
	ended   bool

	// until is an instant that no run of the machine passes, and arrived is asked at every chance to stop.
	until   host.Time
	arrived func() bool

	files   *vfs.Image         // that the current server started on
	through pg.PageMap[pg.LSN] // the last record that it has brought to each page
	steps   int64
	step    step // the last
	asked   instant
	query   *query // the look-up under way
	lookUps
}

// step is what becomes a probe.Step.
type step struct {
	lsn     pg.LSN
	page    pg.PageID
	hasPage bool
	putOff  bool
	by      redo.Agent
}

func newPausedLane(c *crash, plan lanePlan) *pausedLane {
	p := &pausedLane{}
	ctx, cancel := context.WithCancel(context.Background())
	var stop func()
	p.next, stop = iter.Pull(func(suspend func(struct{}) bool) {
		p.suspend = suspend
		p.lane = newLane(ctx, c, plan, func(float64) {})
		p.paused = p
		p.play(ctx)
	})
	p.close = func() {
		cancel()
		stop()
		if p.lane != nil {
			p.lane.close()
		}
	}
	return p
}

// runUntil lets the lane go on until it has arrived or ended.
func (p *pausedLane) runUntil(until host.Time, arrived func() bool) {
	p.until, p.arrived = until, arrived
	if !p.ended && (p.lane == nil || !arrived()) {
		_, suspended := p.next()
		p.ended = !suspended
	}
}

// mayStop is a chance to stop. It may be called inside a process.
func (p *pausedLane) mayStop() {
	if p.arrived() {
		p.suspend(struct{}{})
	}
}

// bound is called between runs of the machine, and says how far the next may go.
func (p *pausedLane) bound(until host.Time) host.Time {
	p.mayStop()
	if p.until != host.Never && p.origin+p.until > p.Time() {
		return min(until, p.origin+p.until)
	}
	return until
}

// booting forgets the server before, since the next redoes everything again.
func (p *pausedLane) booting(files *vfs.Image) { p.files, p.through = files, pg.PageMap[pg.LSN]{} }

func (p *pausedLane) redone(id pg.PageID, lsn pg.LSN, by redo.Agent) {
	*p.through.At(id) = lsn
	if p.query != nil {
		p.query.redone(id, p.Self())
	}
	p.took(step{lsn: lsn, page: id, hasPage: true, by: by})
}

// passed counts the records that reach no page now: those that have none, and those that a scan puts off.
func (p *pausedLane) passed(rec *wal.Record) {
	if len(rec.Blocks) == 0 {
		p.took(step{lsn: rec.LSN})
	} else if p.deferring {
		p.took(step{lsn: rec.LSN, page: rec.Blocks[0].Page, hasPage: true, putOff: true})
	}
}

func (p *pausedLane) took(s step) {
	if p.role == following {
		return
	}
	p.steps++
	p.step = s
	p.mayStop()
}

// instant is where a request wants the lane: after a step, or if that is 0, at a time.
type instant struct {
	at   host.Time
	step int64
}

func instantOf(seconds float64, step int64, f trace.Factor) instant {
	if step > 0 {
		return instant{at: host.Never, step: step}
	}
	// Rounding up makes a published moment, such as the server's opening, one that has happened.
	const longest = 1e9
	return instant{at: host.Time(min(max(seconds, 0), longest)/float64(f)*float64(host.Second)) + 1}
}

func (p *pausedLane) isAt(to instant) bool {
	if to.step > 0 {
		return p.steps >= to.step || !p.InProcess() && p.redoIsOver()
	}
	return !p.InProcess() && p.Time()-p.origin >= to.at
}

func (p *pausedLane) hasRedoneAll() bool {
	return p.recovered() || p.phase == result.PhaseCheckpoint || p.phase == result.PhasePromote
}

func (p *pausedLane) redoIsOver() bool {
	return p.ended || p.hasRedoneAll() && len(p.crashes) == len(p.plan.Again)
}

// canReach reports whether going on from here gives what starting again would.
func (p *pausedLane) canReach(to instant, accounts []int32) bool {
	switch {
	case len(p.done) > 0:
		return to == p.asked && p.leadTo(accounts)
	case to.step > 0:
		return p.steps < to.step || to == p.asked
	}
	return p.Now()-p.origin < to.at || to == p.asked
}
