package chart

import (
	"walsim/sim/run/result"
	"walsim/web/report"
	"walsim/web/report/chart/draw"
)

// stretch is a part of a copy of the WAL. It ends so many bytes before the primary's flush.
type stretch struct {
	color  draw.Color
	behind int64
}

// copies shows how much of the WAL has reached the archive and each standby. Their bars line up with the WAL's own.
func (s *machineSheet) copies() {
	standbys := Standbys(s.Lanes)
	if !s.Archive && len(standbys) == 0 {
		return
	}
	s.y += 12
	s.rule(s.y)
	s.y += 8
	keys := []chip{key(swatch(draw.Green), "archived, or replayed by the standby")}
	switch {
	case len(standbys) == 0:
		keys[0].text = "archived"
	case !s.Archive:
		keys[0].text = "replayed by the standby"
	}
	if s.Archive {
		s.archive()
	}
	for i := range standbys {
		s.standby(&standbys[i])
	}
	if len(standbys) > 0 {
		keys = append(keys, lagKeys[0])
	}
	s.legend(append(keys, lagKeys[1])...)
	if len(standbys) > 0 && s.plotsLag {
		s.lagSoFar(standbys)
	}
}

func (s *machineSheet) archive() {
	const tip = "The archive gets each WAL segment once it is full.\nA restore replays them over the base backup."
	state := func(now moment, _ float64) (string, []stretch) {
		unarchived := now.WALFlushed - now.WALArchived
		caption := report.Bytes(now.WALArchived) + " archived · " + report.Bytes(unarchived) + " in the open segment"
		return caption, []stretch{{notReceivedColor, 0}, {draw.Green, unarchived}}
	}
	s.copyRow("Archive", "", tip, state)
	caption, _ := state(s.at(End), End)
	s.describe("The archive in the end: " + caption + ".")
}

func (s *machineSheet) standby(r *result.Recovery) {
	const tip = "The standby receives the WAL over the network, writes it, and replays it.\nIt must replay all that it has before it opens for writes."
	s.copyRow("Standby", report.LaneName(r), tip, func(_ moment, at float64) (string, []stretch) {
		lag := lagAt(r.Standby.Lag, at)
		return lagText(lag), []stretch{{notReceivedColor, 0}, {notReplayedColor, lag.NotReceivedBytes}, {draw.Green, lag.Bytes()}}
	})
	s.describe("The standby of " + report.LaneName(r) + " in the end: " + lagText(lagAt(r.Standby.Lag, End)) + ".")
}

// copyRow draws a copy's stretches over one another, so the longest comes first.
func (s *machineSheet) copyRow(title, owner, tip string, state func(now moment, at float64) (caption string, stretches []stretch)) {
	bytes, top := s.bytes, s.y
	x := s.text(bytes.start, top+14, title, headingFont, draw.Ink) + 10
	s.text(x, top+14, smallFont.Fit(owner, s.right-x), smallFont, draw.Muted)
	bar := draw.Box{X: bytes.start, Y: top + headingRoom, W: bytes.end + 1 - bytes.start, H: 12}
	s.rect(draw.Well, bar)
	s.target(Hit{Box: bar, Tip: tip}, nil)
	var p draw.Path
	s.moving = append(s.moving, func(on draw.Surface, at float64) {
		now := s.at(at)
		if now.index == len(s.Live.Frames)-1 {
			at = End
		}
		caption, stretches := state(now, at)
		for _, part := range stretches {
			on.Fill(part.color, p.Reset().Rect(draw.Box{X: bar.X, Y: bar.Y, W: bytes.at(float64(now.WALFlushed-part.behind)) - bar.X, H: bar.H}))
		}
		on.Text(draw.Label{Text: smallFont.Fit(caption, bar.W), X: bar.X, Y: bar.Bottom() + 15, Font: smallFont, Color: draw.Muted})
	})
	s.y = bar.Bottom() + 26
}

// lagSoFar plots the standbys' lag, and veils what the playhead has not reached.
func (s *machineSheet) lagSoFar(standbys []result.Recovery) {
	s.y += 6
	plots, time := s.lagPlots(standbys)
	s.moving = append(s.moving, playhead(time, plots, s.figure.Duration))
}

// playhead crosses plots that share a time axis, and veils what it has not reached.
func playhead(time scale, plots []draw.Box, duration float64) func(draw.Surface, float64) {
	var veil, line draw.Path
	return func(on draw.Surface, at float64) {
		if at >= duration {
			return
		}
		x := time.at(at)
		for _, plot := range plots {
			veil.Rect(draw.Box{X: x, Y: plot.Y, W: plot.Right() + 6 - x, H: plot.H})
			line.Rect(draw.Box{X: x - 1, Y: plot.Y - 1, W: 2, H: plot.H + 1})
		}
		on.Fill(draw.Veil, &veil)
		on.Fill(draw.Ink, &line)
		veil.Reset()
		line.Reset()
	}
}
