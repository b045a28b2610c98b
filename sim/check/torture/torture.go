// Package torture crashes small databases by the thousand, at awkward instants such as inside a page split.
//
// A seed draws a whole scenario: a workload of about a thousand rows, a pool
// that barely holds its pins, 1 MiB segments, a machine, a crash, further
// crashes inside recovery, and three combinations of strategies. In one case in
// three, some lanes come back through a standby or a restore. One in three has a
// hazard, which decides what must hold:
//
//	none, short reads      every lane verifies, and all open with the same rows
//	I/O errors, full disk  the same, but a server may stop with that very error
//	flipped bits,          data may be lost; the run must end, and the tally says
//	unsafe settings        whether the engine noticed or only the verifier could
//
// A case is only a scenario, so whatever it finds can be run again by itself.
package torture

import (
	"context"
	"runtime"
	"sync"

	"walsim/sim/scenario"
)

// Options say which seeds to try.
type Options struct {
	FirstSeed uint64
	Seeds     int
	// Change, if not nil, edits each drawn scenario. The case is still judged by its
	// own hazard, so a change that loses data shows as a failure.
	Change func(scenario.Scenario) (scenario.Scenario, error)
	// Progress, if not nil, is told how many seeds are done. It is called one call at a time.
	Progress func(done int)
}

// Report is what a torture covered, up to its first failure if it had one.
type Report struct {
	Tally
	Failure *Failure `json:"failure,omitempty"`
}

// Failure is the lowest seed that went wrong.
type Failure struct {
	Seed   uint64 `json:"seed"`
	Hazard Hazard `json:"hazard"`
	What   string `json:"what"`
	// Scenario is the seed's, shrunk, and goes wrong as What says.
	Scenario scenario.Scenario `json:"scenario"`
}

// trial is one seed's outcome.
type trial struct {
	Case
	seed  uint64
	tally *Tally
	wrong string
	err   error
}

func (o Options) try(ctx context.Context, seed uint64) trial {
	t := trial{Case: Draw(seed), seed: seed, tally: newTally()}
	if o.Change != nil {
		t.Scenario, t.err = o.Change(t.Scenario)
		if t.err != nil {
			return t
		}
	}
	t.tally.Seeds, t.tally.Outcomes[t.Hazard].Cases = 1, 1
	t.wrong, t.err = t.try(ctx, t.tally)
	return t
}

// Run tries the seeds on all cores, and reports as if it had taken them in
// order. Its error is a change that made a scenario invalid, or a cancelled context.
func Run(ctx context.Context, o Options) (*Report, error) {
	report := &Report{Tally: *newTally()}
	var failed *trial
	o.inOrder(ctx, func(t trial) bool {
		report.add(t.tally)
		if t.err != nil || t.wrong != "" {
			failed = &t
			return false
		}
		if o.Progress != nil {
			o.Progress(report.Seeds)
		}
		return true
	})
	if failed == nil {
		return report, nil
	}
	if failed.err != nil {
		return nil, failed.err
	}
	small, wrong := shrink(ctx, failed.Case, failed.wrong)
	report.Failure = &Failure{failed.seed, small.Hazard, wrong, small.Scenario}
	return report, ctx.Err()
}

// inOrder hands trials to use in the order of their seeds, until it returns false.
func (o Options) inOrder(ctx context.Context, use func(trial) bool) {
	const ahead = 64 // seeds that may finish while a slow one holds up the order
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()

	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var pending []chan trial
	for next := 0; next < o.Seeds || len(pending) > 0; pending = pending[1:] {
		for ; next < o.Seeds && len(pending) < ahead+cap(cores); next++ {
			seed, done := o.FirstSeed+uint64(next), make(chan trial, 1)
			pending = append(pending, done)
			running.Go(func() {
				cores <- struct{}{}
				done <- o.try(ctx, seed)
				<-cores
			})
		}
		if !use(<-pending[0]) {
			return
		}
	}
}
