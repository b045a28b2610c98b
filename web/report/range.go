package report

import (
	"slices"

	"walsim/engine/recovery/strategy"
	"walsim/sim/run/result"
)

// timing is one of a lane's times. Where a miniature gives only a range, the time lies from low to high, and otherwise high is 0.
type timing struct{ figure, low, high float64 }

func accepting(r lane) timing {
	return timing{r.TimeToAcceptS, r.TimeToAcceptLowS, r.TimeToAcceptHighS}.as(r.AcceptsAtS())
}

func recovering(r lane) timing {
	return timing{r.FullyRecoveredS, r.FullyRecoveredLowS, r.FullyRecoveredHighS}.as(r.RecoveredAtS())
}

func down(r lane) timing { return accepting(r).as(r.DowntimeS) }

// as moves the figure to another, and any range along with it.
func (t timing) as(figure float64) timing {
	if t.high == 0 {
		return timing{figure: figure}
	}
	return timing{figure, max(0, figure+t.low-t.figure), figure + t.high - t.figure}
}

// Span writes a range of seconds, or one figure if both ends read the same.
func Span(low, high float64) string {
	if Seconds(low) == Seconds(high) {
		return Seconds(low)
	}
	return Seconds(low) + " to " + Seconds(high)
}

// SpanOr writes a miniature's range, or its figure where high is 0 and so there is no range.
func SpanOr(figure, low, high float64) string {
	if high == 0 {
		return Seconds(figure)
	}
	return Span(low, high)
}

func (t timing) brief() string { return SpanOr(t.figure, t.low, t.high) }

func (t timing) String() string {
	if t.high == 0 {
		return t.brief()
	}
	return t.brief() + " (" + Seconds(t.figure) + inThisRun + ")"
}

// cell leaves the ends of a range to columns of their own in a spreadsheet.
func (t timing) cell() Cell {
	if t.figure == 0 {
		return Cell{}
	}
	return Cell{t.brief(), unrounded(t.figure)}
}

const inThisRun = " in this run"

// AcceptRange is where a lane's time to accept lies, or "" if the run gave a single figure.
func AcceptRange(r *result.Recovery) string {
	if !r.HasRange() {
		return ""
	}
	return accepting(r).brief()
}

// AcceptTime is when a lane accepts connections, counted from the crash, with its range first if it has one.
func AcceptTime(r *result.Recovery) string { return accepting(r).String() }

// RecoveredTime is when it is fully recovered, in the same way.
func RecoveredTime(r *result.Recovery) string { return recovering(r).String() }

// Downtime is how long it is down in all, in the same way.
func Downtime(r *result.Recovery) string { return down(r).String() }

// ifRanged qualifies a comparison of lanes, if any has a range.
func ifRanged(lanes ...lane) string {
	if slices.ContainsFunc(lanes, lane.HasRange) {
		return inThisRun
	}
	return ""
}

// ranges says how to read a result that has any.
func ranges(lanes []lane) []string {
	if !slices.ContainsFunc(lanes, lane.HasAnyRange) {
		return nil
	}
	return []string{"This miniature can only give a range, for the reason in its caveats or notes. All other figures are those of the one run."}
}

// roughNote says how far the lanes' latencies may be from those at full size.
func roughNote(lanes []result.Recovery) string {
	note := "A miniature's latencies are rough: a p99 or a maximum can be out by a few times"
	if slices.ContainsFunc(lanes, keepsIndex) {
		note += ", and under instant by ten times or more"
	}
	return note + ". Set shrink to 1 before you quote one."
}

func keepsIndex(r result.Recovery) bool {
	set, _ := strategy.Parse(r.Strategy)
	return set.Can(strategy.KeepIndex)
}

// LatencyOf writes one of the milliseconds of a result.Latency.
func LatencyOf(of result.Latency, ms float64) string {
	if of.Rough {
		return "roughly " + Milliseconds(ms)
	}
	return Milliseconds(ms)
}

// latencyCell takes 0 as the latency of no transaction.
func latencyCell(of result.Latency, ms float64) Cell {
	if ms == 0 {
		return Cell{}
	}
	return Cell{LatencyOf(of, ms), unrounded(ms)}
}

func hasRoughLatency(r lane) bool {
	return r.Resumed != nil && r.Resumed.LatencyMs.Rough || r.Everyday != nil && r.Everyday.LatencyMs.Rough
}
