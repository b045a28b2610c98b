package advice

import (
	"cmp"

	"walsim/sim/operator/diagnosis"
	"walsim/sim/operator/fit"
	"walsim/sim/operator/trial"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// cyclesAtWorst is about how many checkpoint cycles of WAL the worst moment has.
const cyclesAtWorst = 1.9

// running is the best machine, with the part of the database that normal running writes to.
// A crash does not show whether more WAL would reach more pages, so it is taken that it would.
func (c *consultation) running() trial.Setup {
	s := c.cycleSetup
	if c.crash() != nil || !c.shaped {
		s = c.withWAL(c.base, c.Worst.WALBytes)
	}
	s.WALBytes = c.Worst.WALBytes
	return s
}

// runSteadily crashes the best machine at the worst moment of normal running. Only
// that shows whether the disk and the checkpoints keep up. widen takes a time into the range.
func (c *consultation) runSteadily(widen func(seconds float64)) error {
	const stage = "The worst moment, with checkpoints running"
	w := &c.Worst
	plan, err := c.Scenario.Resolve()
	if err != nil {
		return err
	}
	if c.WALRate == 0 {
		flatOut, err := c.Try(stage, c.running().Steady(0).Crowded())
		if err != nil {
			return err
		}
		w.FullLoadS, w.FullLoadWALBytes = c.rebased(flatOut.Lane(), true), flatOut.WAL.Bytes
		w.HighS = max(w.HighS, w.FullLoadS*slowEnd(flatOut))
	}
	// This fills a cycle's WAL a little before checkpoint_timeout.
	gentle := 1.25 * float64(w.WALBytes) / cyclesAtWorst / plan.Settings.CheckpointTimeout.Seconds()
	var outcome trial.Outcome
	c.steady, outcome, err = c.Sustain(stage, c.running().Steady(cmp.Or(c.WALRate, gentle)))
	if err != nil {
		return err
	}
	if outcome.DiskOverloaded() && c.believes(outcome) {
		c.steady = c.steady.Crowded()
		outcome, err = c.Try(stage, c.steady)
		if err != nil {
			return err
		}
	}
	c.everyday = outcome.Workload.Everyday
	if !c.believes(outcome) {
		return nil
	}
	seconds := c.rebased(outcome.Lane(), true)
	widen(seconds)
	widen(seconds * slowEnd(outcome))
	w.Overloaded, w.Behind = outcome.DiskOverloaded(), w.Behind || c.everyday.CheckpointsBehind && float64(outcome.WAL.Bytes) > 1.25*float64(w.WALBytes)
	// A steady state has no bulk load, drops or old WAL files, and may have less WAL than the log or the user has shown.
	plain := plan.Workload.Kind != scenario.Load && plan.Workload.Drops == 0 && plan.Crash.OldSegments == 0
	if seconds < w.Seconds && (!plain || float64(outcome.WAL.Bytes) < (1-fit.Tolerance)*float64(c.provenWAL())) {
		return nil
	}
	w.Seconds, w.WALBytes, c.worstRun = seconds, max(outcome.WAL.Bytes, c.provenWAL()), yardstick{c.steady, outcome}
	if c.State == diagnosis.NoCrash && c.Basis == AtWorst {
		// This run is the answer, so it is also the one to repeat and to change.
		c.base, c.WALBytes, c.StartS = c.steady, w.WALBytes, seconds
		c.Scenario, c.Expected, c.Caveats = outcome.Scenario, *outcome.Lane(), outcome.Caveats
	}
	return nil
}

// slowEnd is how many times longer a run may take at full size. How far checkpoints
// fall behind depends on small things, so there a miniature only gives a range.
func slowEnd(o trial.Outcome) float64 {
	if !o.Workload.Everyday.CheckpointsBehind {
		return 1
	}
	return max(1, o.Lane().TimeToAcceptHighS/o.Lane().TimeToAcceptS)
}

// believes reports whether a steady run speaks for the user's system.
func (c *consultation) believes(outcome trial.Outcome) bool {
	day := outcome.Workload.Everyday
	switch {
	case day.OverloadedBy != "" && (!outcome.DiskOverloaded() || c.WALRate == 0):
		return false // it fell behind for want of simulated clients, or at a rate that was only a guess
	case c.WALRate > 0 && c.WALRate <= c.Log.Checkpoints.WALRate && !c.Worst.Behind:
		// The log shows the real server keeping up with this rate.
		return day.OverloadedBy == "" && !day.CheckpointsBehind
	}
	return true
}

func compareRunning(before, after result.Everyday) *Normal {
	if before.CommitsPerS == 0 || after.CommitsPerS == 0 || before.WALBytesPerS == 0 || before.WriteBytesPerS == 0 {
		return nil
	}
	throughput := after.CommitsPerS / before.CommitsPerS
	normal := &Normal{
		WALPerTransaction:    after.WALBytesPerS / before.WALBytesPerS / throughput,
		WritesPerTransaction: after.WriteBytesPerS / before.WriteBytesPerS / throughput,
	}
	// Where both keep to the rate, any difference is chance.
	if before.OverloadedBy != "" || after.OverloadedBy != "" {
		normal.Throughput = throughput
	}
	return normal
}
