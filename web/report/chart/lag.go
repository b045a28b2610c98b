package chart

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"walsim/sim/run/result"
	"walsim/web/report"
	"walsim/web/report/chart/draw"
)

// Lag shows how far each lane's standby was behind its primary, up to the crash. All share both axes.
type Lag struct{ Lanes []result.Recovery }

const (
	notReceivedColor = draw.Orange
	notReplayedColor = draw.Sky
)

var lagKeys = []chip{key(swatch(notReplayedColor), "received, not yet replayed"), key(swatch(notReceivedColor), "not yet received")}

func (l Lag) title() string { return "How far the standbys are behind" }

// Standbys are the lanes whose standby's lag was traced.
func Standbys(lanes []result.Recovery) []result.Recovery {
	return slices.DeleteFunc(slices.Clone(lanes), func(r result.Recovery) bool { return r.Standby == nil || len(r.Standby.Lag) == 0 })
}

// lagAt is the last sample that was taken by a second. Before the first there is no lag.
func lagAt(samples []result.LagSample, at float64) result.LagSample {
	taken := sort.Search(len(samples), func(i int) bool { return samples[i].AtS > at })
	if taken == 0 {
		return result.LagSample{}
	}
	return samples[taken-1]
}

func lagText(sample result.LagSample) string {
	return fmt.Sprintf("%s not yet received · %s not yet replayed", report.Bytes(sample.NotReceivedBytes), report.Bytes(sample.NotReplayedBytes))
}

// lagAxes are what the plots of several standbys share.
type lagAxes struct {
	time, bytes scale
	ticks       []graduation
}

func lagAxesOf(standbys []result.Recovery) lagAxes {
	const least = 1 << 20 // or the few records that are always on their way would look like a problem
	axes := lagAxes{bytes: scale{high: least}}
	for _, r := range standbys {
		for _, sample := range r.Standby.Lag {
			axes.time.high, axes.bytes.high = max(axes.time.high, sample.AtS), max(axes.bytes.high, float64(sample.Bytes()))
		}
	}
	unit := math.Pow(1024, math.Floor(math.Log2(axes.bytes.high)/10))
	step := unit * max(1, roundStep(axes.bytes.high/unit/3))
	axes.bytes.high = step * math.Ceil(axes.bytes.high/step)
	for value := 0.0; value <= axes.bytes.high; value += step {
		axes.ticks = append(axes.ticks, graduation{value, report.Bytes(int64(value))})
	}
	axes.ticks[0].label = "0"
	return axes
}

func (l Lag) layOut(s *sheet) {
	standbys := Standbys(l.Lanes)
	if len(standbys) == 0 {
		s.empty("No lane has a standby that follows the workload.")
		return
	}
	s.legend(lagKeys...)
	s.lagPlots(standbys)
}

// lagPlots returns where it put them, for a playhead to cross.
func (s *sheet) lagPlots(standbys []result.Recovery) (plots []draw.Box, time scale) {
	axes := lagAxesOf(standbys)
	for i := range standbys {
		s.y += 10
		plots = append(plots, s.lagPlot(&standbys[i], axes))
	}
	s.note("WAL that the primary has flushed and the standby has not replayed, against the time since the workload began.")
	time = axes.time
	time.start, time.end = plots[0].X, plots[0].Right()
	return plots, time
}

func (s *sheet) lagPlot(r *result.Recovery, axes lagAxes) draw.Box {
	const height = 72
	s.y = s.paragraph(s.left, s.y, s.width(), report.LaneName(r), headingFont, draw.Ink)
	s.y = s.paragraph(s.left, s.y, s.width(), report.Standby(r), smallFont, draw.Ink)
	s.describe(report.LaneName(r) + ": " + report.Standby(r))
	time, bytes, samples := axes.time, axes.bytes, r.Standby.Lag
	bytes.end = s.y + 12
	bytes.start = bytes.end + height
	time.start, time.end = s.frame(bytes, axes.ticks), s.right
	area := func(color draw.Color, of func(result.LagSample) int64) {
		outline := new(draw.Path).Move(time.start, bytes.start)
		for _, sample := range samples {
			outline.Line(time.at(sample.AtS), bytes.at(float64(of(sample))))
		}
		s.Fill(color, outline.Line(time.at(samples[len(samples)-1].AtS), bytes.start).Close())
	}
	area(notReceivedColor, result.LagSample.Bytes)
	area(notReplayedColor, func(sample result.LagSample) int64 { return sample.NotReplayedBytes })
	s.line(axisPen, time.start, crisp(bytes.start), time.end, crisp(bytes.start))
	plot := draw.Box{X: time.start, Y: bytes.end, W: time.end - time.start, H: height}
	s.target(Hit{Box: plot}, func(x, _ float64) string {
		at := time.value(x)
		return "At " + report.Seconds(at) + "\n" + lagText(lagAt(samples, at))
	})
	s.timeLabels(time, bytes.start)
	return plot
}
