// Package simulate is the worker's side of the jobs that package job declares.
package simulate

import (
	"context"
	"runtime"

	"walsim/sim/miniature"
	"walsim/sim/result"
	"walsim/sim/run"
	"walsim/web/job"
	"walsim/web/worker"
)

// Main serves the jobs, for ever.
func Main() {
	// A run collects between machines. Counted as live but never touched, this spares it the
	// collections in between, during which a program with one thread runs slowly.
	ballast := make([]byte, 40<<20)
	defer runtime.KeepAlive(ballast)
	var session Session
	worker.Serve(
		job.Run.Handle(session.Handle),
		job.Probe.Handle(session.HandleProbe),
	)
}

// Session keeps the last crash and its lanes for the next job. The zero Session is ready.
type Session struct{ run.Session }

// Handle does job.Run.
func (s *Session) Handle(ctx context.Context, request job.RunRequest, emit func(job.RunEvent)) error {
	_, err := s.Run(ctx, request.Scenario, run.Options{
		Trace: request.Trace, NoLanes: request.NoLanes, LastLaneFirst: request.Assists, Budget: miniature.Browser,
		Progress: worker.Sparingly(func(progress result.Progress) { emit(job.RunEvent{Progress: &progress}) }),
		Crashed: func(r *result.Result) {
			if !request.Assists {
				emit(job.RunEvent{Crashed: r})
			}
		},
		Lane: func(index int, r result.Recovery) { emit(job.RunEvent{Lane: &job.Lane{Index: index, Recovery: r}}) },
	})
	return err
}
