package simulate

import (
	"context"

	"walsim/sim/miniature"
	"walsim/sim/probe"
	"walsim/sim/result"
	"walsim/sim/run"
	"walsim/web/job"
	"walsim/web/worker"
)

// HandleProbe does job.Probe.
func (s *Session) HandleProbe(ctx context.Context, request probe.Request, emit func(job.ProbeEvent)) error {
	listen := worker.Sparingly(func(result.Progress) { emit(job.ProbeEvent{}) }) // for a cancellation
	answer, err := s.Probe(ctx, request, run.Options{Trace: true, Budget: miniature.Browser, Progress: listen})
	if err == nil {
		emit(job.ProbeEvent{Answer: answer})
	}
	return err
}
