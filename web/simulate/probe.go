package simulate

import (
	"context"
	"time"

	"walsim/sim/miniature"
	"walsim/sim/probe"
	"walsim/sim/result"
	"walsim/sim/run"
	"walsim/web/job"
)

// HandleProbe does job.Probe.
func (s *Session) HandleProbe(ctx context.Context, request probe.Request, emit func(job.ProbeEvent)) error {
	lastEvent := time.Now()
	answer, err := s.Probe(ctx, request, run.Options{Trace: true, Budget: miniature.Browser, Progress: func(result.Progress) {
		if time.Since(lastEvent) >= progressInterval { // only so as to hear of a cancellation
			lastEvent = time.Now()
			emit(job.ProbeEvent{})
		}
	}})
	if err == nil {
		emit(job.ProbeEvent{Answer: answer})
	}
	return err
}
