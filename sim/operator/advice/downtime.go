package advice

import (
	"cmp"

	"walsim/sim/operator/diagnosis"
	"walsim/sim/operator/fit"
)

// A phase that the log leaves unfinished, with nothing to measure its progress
// by, is taken to be half done, and at worst a quarter.
const likelyMore, atMostMore = 1, 3

// timeDowntime gives the headline figure. It starts from what the log proves, and only ever adds to that.
func (c *consultation) timeDowntime() error {
	switch {
	case c.State == diagnosis.NoCrash && c.Basis == AtWorst:
		c.DowntimeS, c.LowS, c.HighS = c.Worst.Seconds, c.Worst.LowS, c.Worst.HighS
	case c.State == diagnosis.NoCrash:
		return c.timeGivenWAL()
	case c.State == diagnosis.Opened:
		c.addUnlogged()
	case c.Cause == diagnosis.Stalled || c.crash() == nil: // nothing tells how long it will go on
	case c.State == diagnosis.Looping:
		left := c.timeLeft(c.Logged)
		left.add(c.Logged.ProvenS, c.Logged.ProvenS, c.Logged.ProvenS)
		c.Left, c.HighS = left, c.HighS+left.HighS
		c.raiseWorst(0)
	default:
		c.Left = c.timeLeft(c.Logged)
		c.LowS, c.DowntimeS, c.HighS = c.LowS+c.Left.LowS, c.DowntimeS+c.Left.LikelyS, c.HighS+c.Left.HighS
		c.raiseWorst(c.Logged.ProvenS)
	}
	return nil
}

// raiseWorst keeps the worst moment no better than the start under way, which has run for soFarS before Left.
func (c *consultation) raiseWorst(soFarS float64) {
	w, left := &c.Worst, c.Left
	if soFarS+left.LikelyS > w.Seconds && !left.WALKnown {
		w.WALBytes = max(w.WALBytes, (c.Logged.WALBytes+left.WALBytes)/2)
	}
	w.LowS, w.Seconds, w.HighS = max(w.LowS, soFarS+left.LowS), max(w.Seconds, soFarS+left.LikelyS), max(w.HighS, soFarS+left.HighS)
}

// timeGivenWAL is for a crash that has not happened, with the amount of WAL that the user gave.
func (c *consultation) timeGivenWAL() error {
	c.DowntimeS, c.LowS, c.HighS = c.StartS, c.StartS, c.StartS
	widen := func(seconds float64) { c.LowS, c.HighS = min(c.LowS, seconds), max(c.HighS, seconds) }
	for _, v := range c.Variations {
		widen(v.Seconds)
	}
	for _, corner := range c.corners {
		outcome, err := c.Try("The ends of the range", corner)
		if err != nil {
			return err
		}
		widen(outcome.Lane().TimeToAcceptS)
	}
	return nil
}

// addUnlogged adds the phases that the log of an opened server does not time.
func (c *consultation) addUnlogged() {
	a := c.Logged
	if a.TotalS != nil {
		return
	}
	c.DowntimeS += max(0, c.StartS-a.ProvenS)
	c.HighS = c.DowntimeS
	for _, v := range c.Variations {
		if v.Unknown == "" || c.Basis == AtWorst {
			c.HighS = max(c.HighS, c.LowS+v.Seconds-a.ProvenS)
		}
	}
}

func (l *Left) add(low, likely, high float64) {
	l.LowS += low
	l.LikelyS += max(low, likely)
	l.HighS += max(low, likely, high)
}

// timeLeft adds up the rest of the phase under way, and the phases after it.
func (c *consultation) timeLeft(a *diagnosis.Attempt) *Left {
	left := &Left{WALBytes: c.WALBytes, WALKnown: c.Basis == Exact || a.RedoFinished}
	if !left.WALKnown {
		// Where redo is near that bound or past it, the bound was wrong.
		left.WALBytes = max(c.Worst.WALBytes, 2*a.WALBytes)
	}
	soFar, _ := a.Took(a.In)
	if a.In != diagnosis.Redo && a.In != diagnosis.Checkpoint {
		left.add(0, likelyMore*soFar.Seconds, atMostMore*soFar.Seconds)
	}
	// How much slower than so far, or than the best guess, the rest may be.
	fixedS := c.CarriedS + c.Expected.BeforeRedoS
	doubt := max(atMostMore, (c.Worst.HighS-fixedS)/max(1, c.Worst.Seconds-fixedS))
	if !a.RedoFinished {
		c.addRedoLeft(left, a, doubt)
	}
	checkpointS := fit.Simulated(&c.Expected, diagnosis.Checkpoint)
	longestS := checkpointS
	if !left.WALKnown {
		longestS = max(longestS, c.Worst.checkpointS)
	}
	if a.In == diagnosis.Checkpoint {
		left.add(0, max(checkpointS-soFar.Seconds, likelyMore*soFar.Seconds), max(doubt*longestS-soFar.Seconds, atMostMore*soFar.Seconds))
	} else {
		left.add(0, checkpointS, doubt*longestS)
	}
	return left
}

func (c *consultation) addRedoLeft(left *Left, a *diagnosis.Attempt, doubt float64) {
	spent, _ := a.Took(diagnosis.Redo)
	pace := cmp.Or(a.Pace, c.Log.Furthest().Pace)
	if pace == nil || pace.Slowest == 0 {
		// The log shows no progress, so the model's redo has to serve.
		wholeS := c.Expected.RedoS * float64(left.WALBytes) / float64(max(1, c.WALBytes))
		left.add(0, max(wholeS-spent.Seconds, likelyMore*spent.Seconds), max(doubt*wholeS-spent.Seconds, atMostMore*spent.Seconds))
		return
	}
	most := float64(max(0, left.WALBytes-a.WALBytes))
	if !left.WALKnown {
		left.add(0, most/2/pace.Rate, doubt*most/pace.Slowest)
		return
	}
	// Redo has gone on since its last progress line.
	since := spent.Seconds - *cmp.Or(a.ReachedS, &spent.Seconds)
	left.add(max(0, most/pace.Fastest/2-since), most/pace.Rate-since, doubt*most/pace.Slowest)
}
