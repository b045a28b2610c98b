package advice

import (
	"cmp"

	"walsim/engine/config"
	"walsim/sim/operator/diagnosis"
	"walsim/sim/operator/fit"
	"walsim/sim/operator/question"
	"walsim/sim/operator/trial"
	"walsim/sim/scenario"
)

// worstWAL gives the WAL behind a crash just before a checkpoint completes, if
// checkpoints keep up. Redo then starts where the previous checkpoint began, a
// whole cycle earlier than this one, which has itself run for
// checkpoint_completion_target of a cycle. It is never less than the log shows.
func (c *consultation) worstWAL(settings config.Settings) Worst {
	cycles := 1 + settings.CheckpointCompletionTarget
	segments := max(1, int64(float64(settings.MaxWALSize/settings.WALSegmentSize)/cycles))
	worst := Worst{Trigger: "max_wal_size", WALRate: c.WALRate}
	cycle := float64(segments * settings.WALSegmentSize)
	if timed := c.WALRate * settings.CheckpointTimeout.Seconds(); c.WALRate > 0 && timed < cycle {
		cycle, worst.Trigger = timed, "checkpoint_timeout"
	}
	logged := c.loggedWAL()
	worst.SizeAssumed = c.facts.Settings["max_wal_size"] == "" && c.Log.Checkpoints.Count == 0
	worst.Behind = float64(logged) > 1.25*float64(settings.MaxWALSize)
	worst.WALBytes = int64(min(max(cycle*cycles, float64(logged), 1), trial.Largest("crash.after_wal_bytes")))
	return worst
}

// loggedWAL is the most that the log shows a crash replaying, or having had to.
func (c *consultation) loggedWAL() int64 {
	return max(c.Log.Checkpoints.PeakWAL, c.Log.TotalWAL, cmp.Or(c.crash(), &diagnosis.Attempt{}).WALBytes)
}

// provenWAL also counts an amount that the user gave.
func (c *consultation) provenWAL() int64 {
	if c.answered(question.WAL) {
		return max(c.loggedWAL(), c.WALBytes)
	}
	return c.loggedWAL()
}

func cold(s trial.Setup) trial.Setup { return s.With("crash.cache", string(scenario.CacheCold)) }

// timeWorstMoment takes its figure from a steady state of the best machine. For
// the range it replays that much WAL on each machine that the evidence allows.
func (c *consultation) timeWorstMoment() error {
	const stage = "The worst moment"
	w := &c.Worst
	w.WALBytes = max(w.WALBytes, c.WALBytes)
	setup := cold(c.withWAL(c.base, w.WALBytes))
	best, err := c.Try(stage, setup)
	if err != nil {
		return err
	}
	c.worstRun = yardstick{setup, best}
	w.Seconds, w.checkpointS = c.rebased(best.Lane(), true), fit.Simulated(best.Lane(), diagnosis.Checkpoint)
	w.LowS, w.HighS = w.Seconds, w.Seconds
	widen := func(seconds float64) { w.LowS, w.HighS = min(w.LowS, seconds), max(w.HighS, seconds) }
	for at, m := range c.machines[1:] {
		outcome, err := c.Try(stage, cold(c.withWAL(m.Setup, w.WALBytes)))
		if err != nil {
			return err
		}
		c.Variations[at].WorstS = outcome.Lane().TimeToAcceptS + c.CarriedS
		widen(c.Variations[at].WorstS)
	}
	for _, v := range c.Variations {
		if v.Unknown != "" && c.variedAtWorst() {
			widen(v.Seconds)
		}
	}
	others := c.otherWorsts()
	for _, corner := range c.corners {
		others = append(others, c.withWAL(corner, w.WALBytes))
	}
	for _, s := range others {
		outcome, err := c.Try(stage, cold(s))
		if err != nil {
			return err
		}
		widen(c.rebased(outcome.Lane(), true))
	}
	if err := c.runSteadily(widen); err != nil {
		return err
	}
	if c.evidence().TimesTheMachine() {
		// A machine may be this far from the log, and still count as reproducing it.
		w.LowS, w.HighS = min(w.LowS, w.Seconds*(1-fit.Tolerance)), max(w.HighS, w.Seconds*(1+fit.Tolerance))
	}
	// No crash that the log shows can be worse than the worst.
	logged := max(c.Log.LongestEarlierS, c.Log.LongestAttemptS())
	w.LowS, w.Seconds, w.HighS = max(w.LowS, logged), max(w.Seconds, logged, c.StartS), max(w.HighS, logged, c.StartS)
	return nil
}

// variedAtWorst reports whether the variations of unknowns had the worst moment's WAL.
func (a *Answer) variedAtWorst() bool { return a.Logged != nil || a.Basis == AtWorst }

// otherWorsts are what one logged crash leaves open about the worst.
func (c *consultation) otherWorsts() (all []trial.Setup) {
	a, w := c.crash(), &c.Worst
	if a == nil {
		return nil
	}
	// It may have come at the best moment, with one cycle of WAL and not nearly two.
	if more := int64(cyclesAtWorst * float64(a.WALBytes)); w.SizeAssumed && more > w.WALBytes {
		all, w.HighWALBytes = append(all, c.withWAL(c.base, more)), more
	}
	// More WAL may only change the same pages again. That says little if the crash had hardly any.
	const mostGrowth = 8
	if same := c.base; c.shaped && same.Spread() < assumedSpread/2 && w.WALBytes < mostGrowth*same.WALBytes {
		same.WALBytes = w.WALBytes
		all = append(all, same)
	}
	return all
}
