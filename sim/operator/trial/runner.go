package trial

import (
	"context"
	"fmt"

	"walsim/sim/run"
	"walsim/sim/run/miniature"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// Runner shares one session, so that runs which differ only in their lane share a crash.
type Runner struct {
	ctx      context.Context
	progress func(result.Progress)
	session  run.Session
	// usual only paces the progress bar.
	runs, usual int
}

// NewRunner is for about so many runs. progress may be nil.
func NewRunner(ctx context.Context, progress func(result.Progress), usualRuns int) *Runner {
	return &Runner{ctx: ctx, progress: progress, usual: usualRuns}
}

// Outcome is a run of one lane.
type Outcome struct {
	Scenario scenario.Scenario
	*result.Result
}

// Lane is its recovery.
func (o Outcome) Lane() *result.Recovery { return &o.Recoveries[0] }

// DiskOverloaded reports whether the disk's limits kept the clients from their rate.
func (o Outcome) DiskOverloaded() bool {
	limit := o.Workload.Everyday.OverloadedBy
	return limit == result.LimitIOPS || limit == result.LimitThroughput
}

// Sustain runs a steady setup, with more clients or cores if only those keep it from its rate.
// They are the workload's own, and say nothing about the user's system. It returns the setup that ran.
func (r *Runner) Sustain(stage string, s Setup) (Setup, Outcome, error) {
	const tries, more, mostClients = 3, 3, 400
	for try := 1; ; try++ {
		outcome, err := r.Try(stage, s)
		if err != nil || try == tries {
			return s, outcome, err
		}
		if outcome.Workload.Everyday.OverloadedBy == "" || outcome.DiskOverloaded() {
			return s, outcome, nil
		}
		s.Workload.Clients = min(more*s.Workload.Clients, mostClients)
		s.Host.Cores = max(s.Host.Cores, s.Workload.Clients)
	}
}

// Try runs a setup whose first lane must open.
func (r *Runner) Try(stage string, setup Setup) (Outcome, error) {
	s, err := setup.Build()
	if err != nil {
		return Outcome{}, err
	}
	options := run.Options{Unverified: true, Budget: miniature.Browser}
	if r.progress != nil {
		options.Progress = func(p result.Progress) {
			r.progress(result.Progress{Stage: stage, Done: min(0.99, (float64(r.runs)+p.Done)/float64(r.usual))})
		}
	}
	outcome, err := r.session.Run(r.ctx, s, options)
	r.runs++
	switch {
	case err != nil:
	case outcome.Workload.Error != "":
		err = fmt.Errorf("%s: the simulated server stopped: %s", stage, outcome.Workload.Error)
	case !outcome.Recoveries[0].Opened:
		err = fmt.Errorf("%s: the simulated server did not open: %v", stage, outcome.Recoveries[0].Problems)
	}
	return Outcome{s, outcome}, err
}
