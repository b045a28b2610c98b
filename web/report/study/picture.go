package study

import (
	"cmp"
	"strings"

	"walsim/sim/run/experiment"
	"walsim/web/report/chart"
)

// Picture is a map of who wins for two axes, and otherwise a plot.
// A hit's Index is the point's.
func (s Sweep) Picture() chart.Picture {
	notes := chart.Notes{Small: s.Notes()}
	if done, total := s.Progress(); done == total {
		notes.Finding = strings.TrimSpace(s.Headline() + " " + s.breakEvenText())
	}
	if len(s.Axes) == 2 {
		return s.winners(notes)
	}
	return s.plot(notes)
}

func (s Sweep) walTip(point int, lanes ...int) string {
	return experiment.WALReplayed.Title + ": " + cmp.Or(s.walReplayed(point, lanes...), "not known")
}

func chartAxis(axis experiment.Axis) chart.Axis {
	return chart.Axis{Title: axisTitle(axis), Labels: axisLabels(axis), Numbers: axis.Numbers}
}

func (s Sweep) plot(notes chart.Notes) chart.Sweep {
	plot := chart.Sweep{Across: chart.Axis{Labels: []string{""}}, Measure: s.Measure.Title, Notes: notes}
	if len(s.Axes) > 0 {
		plot.Across = chartAxis(s.Axes[0])
	}
	size := 1.0
	switch s.Measure.Unit {
	case experiment.Seconds:
		plot.Unit = "s"
	case experiment.Milliseconds:
		plot.Unit, size = "s", 1e-3
	case experiment.Bytes, experiment.BytesPerS:
		plot.Unit = "bytes"
	}
	for lane := range s.Lanes {
		series := chart.Series{Name: s.laneName(lane)}
		for i := range s.Points {
			band, text, ok := s.cell(i, lane)
			series.Points = append(series.Points, chart.Point{
				Done: len(s.Points[i].Runs()) > 0, Value: band.Median * size, Low: band.Low * size, High: band.High * size, Text: text, Failed: !ok,
				Tip: s.walTip(i, lane),
			})
		}
		plot.Series = append(plot.Series, series)
	}
	for _, c := range s.BreakEven(s.Measure) {
		if c.Value != nil {
			plot.BreakEven = append(plot.BreakEven, *c.Value)
		}
	}
	return plot
}

func (s Sweep) winners(notes chart.Notes) chart.Winners {
	w := chart.Winners{Across: chartAxis(s.Axes[0]), Up: chartAxis(s.Axes[1]), Measure: s.Measure.Title, Notes: notes, Alone: len(s.Lanes) == 1}
	for lane := range s.Lanes {
		w.Lanes = append(w.Lanes, s.laneName(lane))
	}
	for i := range s.Points {
		v := s.Verdict(s.Measure, i)
		cell := chart.Outcome{Done: len(s.Points[i].Runs()) > 0, Lane: v.Lane(), Text: s.outcome(v)}
		for lane, name := range w.Lanes {
			band, text, ok := s.cell(i, lane)
			if lane > 0 {
				cell.Tip += "\n"
			}
			cell.Tip += name + ": " + text
			if w.Alone && ok {
				cell.Text = figure(s.Measure, band.Median)
			}
		}
		cell.Tip += "\n" + s.walTip(i)
		w.Cells = append(w.Cells, cell)
	}
	for _, c := range s.BreakEven(s.Measure) {
		w.BreakEven = append(w.BreakEven, chart.Crossing{From: c.From, To: c.To, Share: c.Share})
	}
	return w
}
