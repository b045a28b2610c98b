package run

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"

	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/storage/smgr"
	"walsim/sim/machine/vfs"
	"walsim/sim/run/pageinspect"
	"walsim/sim/run/probe"
	"walsim/sim/run/trace"
	"walsim/sim/scenario"
)

// probing is what a Session keeps between probes.
type probing struct {
	paused *pausedLane
	// moment is the part of the answer that look-ups leave alone.
	moment probe.Answer

	history   *pageinspect.History
	historyOf *vfs.Image

	// own probes the lanes that have a crash of their own.
	own *Session
}

func (p *probing) dropLane() {
	if p.own != nil {
		p.own.Close()
		p.own = nil
	}
	if p.paused != nil {
		p.paused.close()
		p.paused = nil
	}
}

// Close lets go of everything that the session keeps. A session that has never probed needs no Close.
func (s *Session) Close() {
	s.dropLane()
	*s = Session{}
}

// Probe runs a lane again to an instant, and looks inside it. The lane stays
// paused there, so a request for the same instant or a later one goes on from
// it. Give it the options that the lane was run with.
func (s *Session) Probe(ctx context.Context, request probe.Request, options Options) (_ *probe.Answer, err error) {
	defer pg.CatchBug(&err)
	if len(request.Accounts) > probe.MaxLookUps {
		return nil, fmt.Errorf("at most %d accounts can be looked up at one instant", probe.MaxLookUps)
	}
	if request.Page != nil && request.Page.Fork >= pg.ForkCount {
		return nil, fmt.Errorf("there is no fork %d", uint32(request.Page.Fork))
	}
	plan, err := request.Scenario.Resolve()
	if err != nil {
		return nil, err
	}
	return s.probePlan(ctx, plan, request, options)
}

func (s *Session) probePlan(ctx context.Context, full scenario.Plan, request probe.Request, options Options) (*probe.Answer, error) {
	plan, _, progress, err := s.prepare(ctx, full, options)
	if err != nil {
		return nil, err
	}
	if request.Lane < 0 || request.Lane >= len(plan.Lanes) {
		return nil, fmt.Errorf("there is no lane %d: the scenario has %d", request.Lane+1, len(plan.Lanes))
	}
	for _, history := range ownHistories(full) {
		if at := slices.Index(history.lanes, request.Lane); at >= 0 {
			s.own, request.Lane = cmp.Or(s.own, new(Session)), at
			return s.own.probePlan(ctx, history.besides(s.crash), request, options)
		}
	}
	lane, to := lanePlanOf(plan, request.Lane, options), instantOf(request.AtS, request.Step, s.crash.plan.factor())
	if s.paused == nil || !reflect.DeepEqual(s.paused.plan, lane) || !s.paused.canReach(to, request.Accounts) {
		s.dropLane()
		s.paused = newPausedLane(s.crash, lane)
	}
	p := s.paused
	if p.asked != to {
		p.runUntil(to.at, func() bool {
			if p.InProcess() {
				return p.isAt(to)
			}
			progress.lane(request.Lane, plan.Lanes[request.Lane].Label, p.walShare())
			return p.isAt(to) || ctx.Err() != nil
		})
		p.asked = (instant{})
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		p.asked, s.moment = to, p.describe(to)
	}
	for _, account := range request.Accounts[len(p.done):] {
		p.lookUp(account)
	}
	return s.answer(request)
}

func (p *pausedLane) describe(asked instant) probe.Answer {
	answer := probe.Answer{
		AtS: p.factor.Seconds(min(p.Now()-p.origin, asked.at-1)), Steps: p.steps, Accounts: p.crash.workload.Accounts(),
		Last: p.redoIsOver(),
	}
	if asked.step == 0 || asked.step != p.steps {
		return answer
	}
	answer.Step = &probe.Step{LSN: p.step.lsn}
	if p.step.hasPage {
		answer.Step.Page = new(trace.Namer(p.crash.workload.Name).Page(p.step.page))
	}
	if !p.step.putOff {
		answer.Step.By = trace.Recoverer(p.step.by)
	}
	return answer
}

func (s *Session) answer(request probe.Request) (answer *probe.Answer, err error) {
	p := s.paused
	files := p.files
	switch {
	case len(p.crashes) > 0:
	case p.usesBackup():
		files = p.crash.primary.Files
	default:
		files = s.crash.image // the same WAL and pages in every lane
	}
	if s.historyOf != files {
		s.history, s.historyOf = nil, nil
		s.history, err = pageinspect.NewHistory(files.Clone().FS(), s.crash.workload)
		if err != nil {
			return nil, err
		}
		s.historyOf = files
	}
	answer = new(s.moment)
	answer.Forks, answer.LookUps = s.history.Forks(), p.done
	if step := answer.Step; step != nil && request.Page == nil && request.Record == 0 {
		request.Record = step.LSN
		if step.Page != nil {
			request.Page = new(step.Page.ID())
		}
	}
	answer.Record = s.history.Record(request.Record)
	if request.Page != nil {
		answer.Page = s.history.Page(*request.Page, p.present(*request.Page), request)
	}
	return answer, nil
}

func (p *pausedLane) present(id pg.PageID) pageinspect.Present {
	now := pageinspect.Present{Through: p.through.Get(id)}
	if p.hasRedoneAll() {
		now.Through = math.MaxInt64 // also for a page that was dropped
	} else if id.Fork == pg.VMFork && !p.deferring { // most of its records do not name it
		now.Through = max(now.Through+1, p.server.Recovery.Position) - 1
	}
	if _, dirty := p.server.Buffered(id); dirty {
		now.Where = "shared buffers, dirty"
	} else {
		now.Where = "shared buffers"
	}
	now.Bytes = p.server.Buffer(id)
	if now.Bytes != nil {
		return now
	}
	now.Bytes = pageinspect.Read(smgr.New(host.Untimed(p.Peek())), id)
	switch cache := p.CacheState(id.Path(int(id.Block/pg.BlocksPerFile)), int64(id.Block%pg.BlocksPerFile)*pg.BlockSize); {
	case now.Bytes == nil:
		now.Where = ""
	case cache.Dirty:
		now.Where = "the page cache, dirty"
	case cache.Cached:
		now.Where = "the page cache"
	default:
		now.Where = "its file on disk"
	}
	return now
}
