package chart

import (
	"fmt"
	"math"
	"slices"

	"walsim/sim/run/result"
	"walsim/web/report"
	"walsim/web/report/chart/draw"
)

// Latency shows how long each lane's transactions took over time. All lanes share both axes.
type Latency struct{ Lanes []result.Recovery }

func (l Latency) title() string { return "What clients feel" }

// percentiles are drawn in this order, so that p99 shows where it equals the maximum.
var percentiles = []struct {
	name string
	pen  draw.Pen
	of   func(result.Latency) float64
}{
	{"maximum", draw.Pen{Color: draw.Muted, Width: 1, Dash: 3}, func(l result.Latency) float64 { return l.Max }},
	{"p99", draw.Pen{Color: draw.OrangeText, Width: 1.5}, func(l result.Latency) float64 { return l.P99 }},
	{"p50", draw.Pen{Color: draw.Blue, Width: 2}, func(l result.Latency) float64 { return l.P50 }},
}

func latencyOf(r *result.Recovery) []result.LatencySample {
	if r.Trace == nil {
		return nil
	}
	return r.Trace.Latency
}

func (l Latency) layOut(s *sheet) {
	time, ms := scale{}, scale{low: math.Inf(1), log: true}
	for i := range l.Lanes {
		time.high = max(time.high, laneEnd(&l.Lanes[i]))
		for _, sample := range latencyOf(&l.Lanes[i]) {
			ms.low, ms.high = min(ms.low, sample.Ms.P50), max(ms.high, sample.Ms.Max)
		}
	}
	if ms.high == 0 {
		s.empty("No client came back, so there is no latency to show.")
		return
	}
	ticks := decades(ms.low, ms.high)
	ms.low, ms.high = ticks[0].value, ticks[len(ticks)-1].value
	var keys []chip
	for _, p := range slices.Backward(percentiles) {
		keys = append(keys, key(stroke(p.pen), p.name))
	}
	s.legend(append(keys, key(swatch(draw.RedWash), "down"))...)
	for i := range l.Lanes {
		s.y += 10
		s.latencyPlot(i, &l.Lanes[i], time, ms, ticks)
	}
	s.note("A transaction's latency, on a log scale, against the time since the crash. At a fixed rate it counts the wait for a free client. A line ends where its lane was no longer watched. A miniature can miss a short backlog, so its latencies are rough.")
}

// decades are powers of ten that take in two figures in milliseconds: at most five of them, evenly spaced.
func decades(low, high float64) (ticks []graduation) {
	const most, tiniest = 5, 1e-3
	from := math.Floor(math.Log10(max(low, tiniest)))
	span := max(1, math.Ceil(math.Log10(high))-from)
	step := math.Ceil(span / (most - 1))
	for power := from; power < from+span+step; power += step {
		value := math.Pow(10, power)
		label := report.Number(value) + " ms"
		if value >= 1000 {
			label = report.Number(value/1000) + " s"
		}
		ticks = append(ticks, graduation{value, label})
	}
	return ticks
}

func (s *sheet) latencyPlot(lane int, r *result.Recovery, time, ms scale, ticks []graduation) {
	const height = 96
	s.y = s.paragraph(s.left, s.y, s.width(), report.LaneName(r), headingFont, draw.Ink)
	summary := feltText(r)
	s.note(summary)
	s.describe(report.LaneName(r) + ": " + summary)
	ms.end = s.y + 12
	ms.start = ms.end + height
	time.start, time.end = s.frame(ms, ticks), s.right
	box := func(from, to float64) draw.Box {
		return draw.Box{X: time.at(from), Y: ms.end, W: time.at(to) - time.at(from), H: height}
	}
	for _, down := range outages(r, time.high) {
		s.rect(draw.RedWash, box(down.From, down.To))
	}
	samples := latencyOf(r)
	for _, p := range percentiles {
		var steps draw.Path
		for i, sample := range samples {
			y := ms.at(p.of(sample.Ms))
			if i == 0 || sample.FromS > samples[i-1].ToS {
				steps.Move(time.at(sample.FromS), y)
			}
			steps.Line(time.at(sample.FromS), y).Line(time.at(sample.ToS), y)
		}
		s.Stroke(p.pen, &steps)
	}
	for _, sample := range samples {
		tip := fmt.Sprintf("%s to %s\n%s", report.Seconds(sample.FromS), report.Seconds(sample.ToS), percentileText(sample.Ms))
		s.target(Hit{Lane: lane, Box: box(sample.FromS, sample.ToS), Tip: tip}, nil)
	}
	s.timeLabels(time, ms.start)
}

func percentileText(l result.Latency) string {
	return fmt.Sprintf("p50 %s, p99 %s, maximum %s", report.LatencyOf(l, l.P50), report.LatencyOf(l, l.P99), report.LatencyOf(l, l.Max))
}

func feltText(r *result.Recovery) string {
	if r.Resumed == nil || r.Resumed.Transactions == 0 {
		return "No transaction was committed."
	}
	text := fmt.Sprintf("Over %s of service: %s.", report.Seconds(r.Resumed.ForS), percentileText(r.Resumed.LatencyMs))
	if missed := report.Missed(r); missed != "" {
		text += " Transactions missed: " + missed + "."
	}
	return text
}
