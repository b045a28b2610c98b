package miniature

import (
	"cmp"
	"fmt"
	"slices"

	"walsim/sim/run/result"
)

// tolerance is how near a miniature's downtime is held to a larger one's. A doubt
// that is smaller gives no range, and every range is wider by this much at each end.
const tolerance = 1.15

// everyLane is the lane of a doubt about the crash itself.
const everyLane = -1

// doubt is one way in which a miniature is less than faithful.
type doubt struct {
	why  string
	lane int
	// At full size, downtime is between these multiples of the miniature's.
	low, high float64
	// drainS is by how much later than that it may be fully recovered.
	drainS float64
}

// Doubts are all those about one run.
type Doubts []doubt

func (d *Doubts) add(lane int, low, high float64, format string, args ...any) {
	*d = append(*d, doubt{why: fmt.Sprintf(format, args...), lane: lane, low: min(low, 1), high: max(high, 1)})
}

// Caveats are their reasons, in sentences.
func (d Doubts) Caveats() (caveats []string) {
	for _, one := range d {
		if !slices.Contains(caveats, one.why) {
			caveats = append(caveats, one.why)
		}
	}
	return caveats
}

// Bound gives a lane's recovery ranges, if there is doubt about its times. It widens those that it has.
func (d Doubts) Bound(lane int, r result.Recovery) result.Recovery {
	low, high, drainS := 1.0, 1.0, 0.0
	var counted []string
	for _, one := range d {
		if (one.lane == lane || one.lane == everyLane) && !slices.Contains(counted, one.why) {
			low, high, drainS, counted = low*one.low, high*one.high, drainS+one.drainS, append(counted, one.why)
		}
	}
	if r.Opened && low < high {
		r.TimeToAcceptLowS = cmp.Or(r.TimeToAcceptLowS, r.TimeToAcceptS/tolerance) * low
		r.TimeToAcceptHighS = cmp.Or(r.TimeToAcceptHighS, r.TimeToAcceptS*tolerance) * high
	}
	if r.FullyRecoveredS > 0 && r.Opened && (low < high || drainS > 0) {
		r.FullyRecoveredLowS = cmp.Or(r.FullyRecoveredLowS, r.FullyRecoveredS/tolerance) * low
		r.FullyRecoveredHighS = float64(cmp.Or(r.FullyRecoveredHighS, r.FullyRecoveredS*tolerance)*high) + drainS
	}
	return r
}

// Range widens the least and the most that a time may be by the tolerance. It returns zeros, for no range,
// if they hardly differ, or if both are within the tolerance of the miniature's figure once the startedS
// between the crash and the start of that time is added to each.
func Range(startedS, figure, least, most float64) (low, high float64) {
	const unnoticedS = 0.1
	if most-least < unnoticedS || startedS+most <= (startedS+figure)*tolerance && (startedS+least)*tolerance >= startedS+figure {
		return 0, 0
	}
	return least / tolerance, most * tolerance
}

// Most widens the most that a count may be.
func Most(count int64) int64 { return int64(float64(count) * tolerance) }
