// Package run turns a scenario into a result:
//
//	set-up → workload → crash → lane: recover, resume, verify
//	                          → lane: ...
//
// The crash is a frozen image of the files, with the ledger of what clients were
// told. Each lane boots a machine of its own from it, so lanes cannot affect one
// another, and natively they run side by side. A lane whose settings would have
// shaped the workload gets a workload and a crash of its own.
package run

import (
	"cmp"
	"context"
	"io"
	"reflect"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"walsim/engine/format/pg"
	"walsim/sim/run/miniature"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// Options are the caller's side of a run. None of them changes a figure, except
// that Unverified and Frugal leave some out.
type Options struct {
	// Trace adds what the page plays: Result.Live and each Recovery.Trace.
	Trace bool
	// NoLanes stops at the crash.
	NoLanes bool
	// Unverified only times the lanes: no client resumes, and no row is read back.
	// It is for many runs over a database much larger than its WAL.
	Unverified bool
	// Frugal is for many runs at once. The lanes take turns on the caller's
	// goroutine, and the clients' normal rate is not measured.
	Frugal bool
	// LastLaneFirst starts the lanes in reverse order.
	LastLaneFirst bool
	Budget        miniature.Budget

	// The callbacks may be nil. They are called one at a time.
	Progress func(result.Progress)
	// Crashed gets the result before it has any recoveries.
	Crashed func(*result.Result)
	// Lane gets each recovery as it finishes, in no fixed order.
	Lane func(index int, r result.Recovery)
	// Export gets each file as the crash left it.
	Export func(path string, contents io.Reader) error
}

// Run runs a scenario. Its error is bad input, a cancelled context or a *pg.Bug:
// a recovery that fails is a result.
func Run(ctx context.Context, s scenario.Scenario, options Options) (*result.Result, error) {
	return new(Session).Run(ctx, s, options)
}

// Session keeps the last crash and its lanes, so that a scenario which differs
// only after the crash runs only what is new. The zero Session is ready.
type Session struct {
	crash     *crash
	lanes     []finishedLane
	histories []finishedHistory
	probing
}

// rememberedLanes bounds a session's memory.
const rememberedLanes = 24

type finishedLane struct {
	plan     lanePlan
	recovery result.Recovery
}

// Run is the package's Run, with the session's memory.
func (s *Session) Run(ctx context.Context, sc scenario.Scenario, options Options) (_ *result.Result, err error) {
	defer pg.CatchBug(&err)
	plan, err := sc.Resolve()
	if err != nil {
		return nil, err
	}
	if options.NoLanes {
		plan.Lanes = nil
	}
	if err := checkHistories(plan, options.Budget); err != nil {
		return nil, err
	}
	return s.runPlan(ctx, plan, options)
}

func (s *Session) runPlan(ctx context.Context, full scenario.Plan, options Options) (*result.Result, error) {
	s.dropLane() // its memory is better spent on the run
	plan, doubts, progress, err := s.prepare(ctx, full, options)
	if err != nil {
		return nil, err
	}
	outcome := s.crash.result
	doubts = doubts.AfterCrash(plan, s.crash.history, outcome.WAL)
	outcome.Caveats = doubts.Caveats()
	return s.finish(ctx, &outcome, plan, ownHistories(full), doubts, options, progress)
}

// prepare gives the session the scenario's crash, and returns the plan at the size that it runs at.
func (s *Session) prepare(ctx context.Context, full scenario.Plan, options Options) (scenario.Plan, miniature.Doubts, *progress, error) {
	plan, scale, doubts, err := miniature.Of(full, options.Budget)
	if err != nil {
		return plan, nil, nil, err
	}
	if options.Unverified {
		plan.Resume = scenario.ResumePlan{}
	}
	progress := newProgress(options.Progress, len(plan.Lanes))
	before := crashPlanOf(plan, scale, options.Trace)
	if s.crash != nil && s.crash.asked.Crash.KeepsArchive {
		before.Crash.KeepsArchive = true // so that taking a route away does not run the workload again
		before.Crash.KeepsArchive = plan.Crash.KeepsArchive || reflect.DeepEqual(s.crash.asked, before)
	}
	if s.crash == nil || !reflect.DeepEqual(s.crash.asked, before) {
		s.Close() // lets the old crash's memory go first
		fresh, err := runWorkload(ctx, before, progress.workload)
		if err != nil {
			return plan, nil, nil, err
		}
		s.crash = fresh
	}
	progress.workload(1)
	return plan, doubts, progress, nil
}

// finish adds the lanes to a crash's result.
func (s *Session) finish(ctx context.Context, outcome *result.Result, plan scenario.Plan, own []ownHistory, doubts miniature.Doubts, options Options, progress *progress) (*result.Result, error) {
	if options.Export != nil {
		if err := Export(s.crash.image.FS(), ".", options.Export); err != nil {
			return nil, err
		}
	}
	if options.Crashed != nil {
		options.Crashed(outcome)
	}
	recoveries := make([]result.Recovery, len(plan.Lanes))
	var reporting sync.Mutex
	report := func(i int, recovery result.Recovery) {
		reporting.Lock()
		defer reporting.Unlock()
		recovery.Label = plan.Lanes[i].Label
		recoveries[i] = recovery
		if options.Lane != nil {
			options.Lane(i, recovery)
		}
	}

	var fresh []int
	for i := range plan.Lanes {
		if plan.Lanes[i].History != nil {
			continue
		}
		if at := slices.IndexFunc(s.lanes, func(l finishedLane) bool { return reflect.DeepEqual(l.plan, lanePlanOf(plan, i, options)) }); at >= 0 {
			progress.lane(i, plan.Lanes[i].Label, 1)
			report(i, doubts.Bound(i, s.lanes[at].recovery))
		} else {
			fresh = append(fresh, i)
		}
	}
	if options.LastLaneFirst {
		slices.Reverse(fresh)
	}
	err := inParallel(fresh, options.Frugal, func(i int) (err error) {
		defer pg.CatchBug(&err)
		if ctx.Err() != nil {
			return nil
		}
		recovery := runLane(ctx, s.crash, lanePlanOf(plan, i, options), func(done float64) {
			reporting.Lock()
			defer reporting.Unlock()
			progress.lane(i, plan.Lanes[i].Label, done)
		})
		if ctx.Err() == nil {
			report(i, doubts.Bound(i, recovery))
			reporting.Lock()
			defer reporting.Unlock()
			s.lanes = append(s.lanes[max(0, len(s.lanes)+1-rememberedLanes):], finishedLane{lanePlanOf(plan, i, options), recovery})
		}
		return nil
	})
	err = cmp.Or(err, ctx.Err())
	if err != nil {
		return nil, err
	}
	for _, history := range own {
		lanes, err := s.runHistory(ctx, history, options, func(done float64) {
			for _, i := range history.lanes {
				progress.lane(i, plan.Lanes[i].Label, done)
			}
		})
		if err != nil {
			return nil, err
		}
		for at, i := range history.lanes {
			report(i, lanes[at])
		}
	}
	finished := *outcome
	finished.Recoveries = recoveries
	return &finished, nil
}

// inParallel works through jobs in order, on as many cores as there are.
func inParallel(jobs []int, oneCore bool, work func(int) error) error {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, job := range jobs {
		if !oneCore {
			workers.Go(func() error { return work(job) })
		} else if err := work(job); err != nil {
			return err
		}
	}
	return workers.Wait()
}
