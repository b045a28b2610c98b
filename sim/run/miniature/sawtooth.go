package miniature

import (
	"math"
	"slices"

	"walsim/sim/scenario"
)

// aboutCheckpoints asks whether the crash could fall elsewhere in the checkpoint cycle at full
// size. The WAL to replay is a sawtooth: it grows until a checkpoint ends, and then drops.
func (d *Doubts) aboutCheckpoints(small scenario.Plan, h History) {
	if len(h.Checkpoints) == 0 {
		return
	}
	teeth := sawtoothOf(h)
	late := h.lateness(small)
	drift := h.drift(small, teeth, late)
	moved := 1+drift/teeth.now > tolerance || teeth.sinceEnd < drift || h.nearsAnEnd(small, drift)
	switch {
	case late > tolerance:
		// A late checkpoint lets more pages be dirtied and evicted, which makes it later still.
		margin := min(math.Sqrt(late), 1.5)
		low, high := 1/margin, margin
		if !small.Crash.Steady {
			low, high = teeth.least/teeth.now/margin, teeth.most/teeth.now*margin
		}
		d.add(everyLane, low, high, "Checkpoints fall behind their schedule, and how far depends on small things. At 1/%d size the WAL to replay is therefore only known roughly.", small.Shrink)
	case moved && !small.Crash.Steady:
		d.add(everyLane, teeth.least/teeth.now, teeth.most/teeth.now,
			"At 1/%d size it is not sure where in a checkpoint cycle this crash falls, so the range covers the whole cycle. crash.moment chooses a place in it.", small.Shrink)
	}
}

// sawtooth is bytes of WAL to replay.
type sawtooth struct {
	now, least, most float64
	sinceEnd         float64 // written since the last checkpoint ended
}

func sawtoothOf(h History) sawtooth {
	const recent = 4 // checkpoints
	var redo, end int64
	var lows, highs []float64
	for _, c := range h.Checkpoints {
		if c.End == (Mark{}) {
			lows = append(lows, float64(h.Crash.WALBytes-c.Start.WALBytes))
			break
		}
		lows, highs = append(lows, float64(c.End.WALBytes-c.Start.WALBytes)), append(highs, float64(c.End.WALBytes-redo))
		redo, end = c.Start.WALBytes, c.End.WALBytes
	}
	s := sawtooth{now: max(1, float64(h.Crash.WALBytes-redo)), sinceEnd: math.Inf(1)}
	if len(highs) > 0 {
		s.sinceEnd = float64(h.Crash.WALBytes - end)
		// One that has just begun will not end sooner than those before it did.
		if last := len(lows) - 1; last == len(highs) {
			lows[last] = max(lows[last], slices.Min(lows[:last]))
		}
	}
	highs = append(highs, s.now)
	s.least, s.most = slices.Min(lows[max(0, len(lows)-recent):]), slices.Max(highs[max(0, len(highs)-recent):])
	return s
}

// progress is how much of its schedule a checkpoint has used by an instant.
func (c Checkpoint) progress(small scenario.Plan, by Mark) float64 {
	settings := small.Settings
	ofWAL := float64(by.WALBytes-c.Start.WALBytes) / (fullCycle(settings) * float64(settings.WALSegmentSize))
	return max(ofWAL, float64(by.At-c.Start.At)/float64(settings.CheckpointTimeout))
}

// lateness is the longest checkpoint, in cycles.
func (h History) lateness(small scenario.Plan) (most float64) {
	for _, c := range h.Checkpoints {
		end := c.End
		if end == (Mark{}) {
			end = h.Crash
		}
		most = max(most, c.progress(small, end))
	}
	return most
}

// drift is by how many bytes of WAL the crash may be out of step with the checkpoints. Where both
// go by the clock, or both by the WAL, that is little. Otherwise it grows with the whole workload.
func (h History) drift(small scenario.Plan, teeth sawtooth, late float64) float64 {
	const ofCycle, ofWorkload = 0.04, 0.05
	timed := func(c Checkpoint) bool { return c.Timed }
	byWAL := func(c Checkpoint) bool { return !c.Timed }
	inStep := late <= 1 && (small.Crash.After > 0 && !slices.ContainsFunc(h.Checkpoints, byWAL) ||
		small.Crash.AfterWALBytes > 0 && !slices.ContainsFunc(h.Checkpoints, timed))
	switch {
	case !inStep:
		return float64(h.Crash.WALBytes) * (ofWorkload + 1/math.Sqrt(float64(max(1, h.Commits))))
	case small.Crash.AfterWALBytes > 0:
		return float64(teeth.most*ofCycle) + float64(float64(h.Crash.WALBytes)*small.CycleRounding)
	}
	return teeth.most * ofCycle
}

// nearsAnEnd reports whether a checkpoint could have ended, had the crash come later by drift.
func (h History) nearsAnEnd(small scenario.Plan, drift float64) bool {
	running := h.Checkpoints[len(h.Checkpoints)-1]
	if running.End != (Mark{}) {
		return false
	}
	written := max(1, float64(h.Crash.WALBytes-running.Start.WALBytes))
	expected := small.Settings.CheckpointCompletionTarget
	if len(h.Checkpoints) > 1 {
		before := h.Checkpoints[len(h.Checkpoints)-2]
		expected = min(expected, before.progress(small, before.End))
	}
	return running.progress(small, h.Crash)*(1+drift/written) >= expected
}
