package chart

import (
	"cmp"
	"math"
	"slices"

	"walsim/sim/run/result"
	"walsim/web/report"
	"walsim/web/report/chart/draw"
)

// outages are the stretches in which a lane has no server that clients can write to.
func outages(r *result.Recovery, end float64) []Window {
	var down []Window
	for _, phase := range r.Phases {
		last := len(down) - 1
		adjoins := last >= 0 && phase.StartS <= down[last].To+1e-6
		followsDrain := phase.Name == result.PhaseCheckpoint && last >= 0 && r.Deferred != nil && !adjoins
		switch {
		case phase.Name == result.PhaseDrain, followsDrain: // both run beside the clients
		case adjoins:
			down[last].To = phase.EndS
		default:
			down = append(down, Window{phase.StartS, phase.EndS})
		}
	}
	if len(down) == 0 {
		down = []Window{{0, r.AcceptsAtS()}}
	}
	last := &down[len(down)-1]
	last.To = max(last.To, r.AcceptsAtS())
	if !r.Opened {
		last.To = end
	}
	if report.IsCatchUp(r) {
		down[0].From = min(primaryServesUntil(r, end), down[0].To)
	}
	return down
}

// primaryServesUntil is when a catch-up's switchover begins.
func primaryServesUntil(r *result.Recovery, end float64) float64 {
	return cmp.Or(r.RecoveredAtS(), end)
}

func isDown(outages []Window, at float64) bool {
	return slices.ContainsFunc(outages, func(outage Window) bool { return at >= outage.From && at < outage.To })
}

// downBy is how long the outages have lasted by a second.
func downBy(down []Window, at float64) float64 {
	seconds := 0.0
	for _, outage := range down {
		seconds += clamp(at, outage.From, outage.To) - outage.From
	}
	return seconds
}

// commitSamples are few, since a miniature commits so seldom that chance shows in any finer step.
func (s *raceSheet) commitSamples(r *result.Recovery) []result.Sample {
	const steps = 30
	return s.coarse(r, (s.time.end-s.time.start)/steps)
}

// rateScale is shared only by lanes with a like normal rate, since a faster disk may commit ten times as often.
func (s *raceSheet) rateScale(band draw.Box, r *result.Recovery) scale {
	most := 1.2 * r.NormalCommitsPerS
	for _, lane := range s.lanes {
		other := lane.Recovery
		if other == nil || math.Abs(other.NormalCommitsPerS-r.NormalCommitsPerS) > r.NormalCommitsPerS/4 {
			continue
		}
		for _, sample := range s.commitSamples(other) {
			most = max(most, sample.CommitsPerS)
		}
	}
	if most > 0 {
		step := roundStep(most / 5)
		most = math.Ceil(most/step) * step
	}
	return scale{high: most, start: band.Bottom(), end: band.Y}
}

// commits is the clients' track: their refusals while the server is down, and their commits a second once it is open.
func (s *raceSheet) commits(band draw.Box, r *result.Recovery) {
	samples, rate, down := s.commitSamples(r), s.rateScale(band, r), outages(r, s.figure.Duration)
	s.nameCommits(band, rate.high)
	if rate.high > 0 {
		s.Fill(draw.GreenWash, s.hill(samples, band.Bottom(), func(i int) float64 { return rate.at(samples[i].CommitsPerS) }))
	}
	if report.IsCatchUp(r) {
		box := s.span(band, 0, down[0].From)
		s.rect(draw.GreenMist, box)
		s.label(box, draw.Muted, "the primary serves the clients", "primary is up")
	}
	for i, outage := range down {
		if i > 0 {
			s.openUntilCrash(band, r, Window{down[i-1].To, outage.From})
		}
		s.outage(band, r, outage)
	}
	s.ride(band, func(at float64) (draw.Color, []string) {
		if !isDown(down, at) {
			return draw.Green, []string{"open"}
		}
		if !hasClients(r) {
			return draw.Red, []string{"down"}
		}
		count := report.About(int64(math.Round(r.NormalCommitsPerS * downBy(down, at))))
		return draw.Red, []string{count + " transactions missed so far", count + " missed"}
	})
	if r.Opened {
		s.afterOpening(band, r, rate, samples)
	}
}

func (s *raceSheet) nameCommits(band draw.Box, most float64) {
	const threeLines = 44
	top := report.Number(most) + "/s"
	switch {
	case most == 0:
		s.gutter(band.Y+band.H/2+4, "Server", strongFont, draw.Ink)
	case band.H < threeLines:
		s.gutter(band.Y+10, top, smallFont, draw.Muted)
		s.gutter(band.Y+24, "Commits", strongFont, draw.Ink)
	default:
		s.gutter(band.Y+10, top, smallFont, draw.Muted)
		s.gutter(band.Y+band.H/2+4, "Commits", strongFont, draw.Ink)
		s.gutter(band.Bottom()-1, "0", smallFont, draw.Muted)
	}
}

func (s *raceSheet) afterOpening(band draw.Box, r *result.Recovery, rate scale, samples []result.Sample) {
	// Nothing is simulated past a lane's end. Fill the gap, or it reads as another outage.
	idleFrom, texts := r.AcceptsAtS(), []string{"open"}
	if slices.ContainsFunc(samples, func(at result.Sample) bool { return at.CommitsPerS > 0 && at.AtS > idleFrom }) {
		idleFrom = laneEnd(r)
		served := s.span(band, r.AcceptsAtS(), idleFrom)
		served.Y, served.H = served.Bottom()-labelHeight, labelHeight
		if _, said := s.label(served, draw.Ink, "open: clients commit again", "open"); said {
			texts = nil
		}
	}
	rest := s.span(band, idleFrom, s.time.high)
	wash, ink := draw.GreenMist, draw.Muted
	if !r.Sound() {
		wash, ink, texts = draw.Well, draw.Red, []string{"open, but damaged", "damaged"}
	} else if r.BackToNormalS > 0 && r.NormalCommitsPerS > 0 {
		normal := report.Number(r.NormalCommitsPerS) + " commits/s"
		rest.Y, texts = min(rate.at(r.NormalCommitsPerS), band.Bottom()-labelHeight), append([]string{"open, at its normal " + normal, normal}, texts...)
		rest.H = band.Bottom() - rest.Y
	}
	s.rect(wash, rest)
	rest.X, rest.W = rest.X+6, rest.W-6
	s.label(rest, ink, texts...)
}

// openUntilCrash fills the rest of an open stretch, in which clients had nothing more to measure before a further crash.
func (s *raceSheet) openUntilCrash(band draw.Box, r *result.Recovery, open Window) {
	for _, sample := range samplesOf(r) {
		if sample.CommitsPerS > 0 && sample.AtS <= open.To {
			open.From = max(open.From, sample.AtS)
		}
	}
	if box := s.span(band, open.From, open.To); open.From < open.To {
		s.rect(draw.GreenMist, box)
		s.label(box, draw.Muted, "open")
	}
}

const labelHeight = 20

func hasClients(r *result.Recovery) bool { return r != nil && report.Missed(r) != "" }

// refusalShape is the side of a refused client's icon, and how many stand in a column of the commits track.
func (s *raceSheet) refusalShape() (side float64, rows int) {
	side = clamp(math.Round(s.size.commits/4.5), 14, 22)
	return side, max(1, int((s.size.commits-labelHeight)/(side+1)))
}

// refusalUnit is how many transactions one icon stands for: the least round number that keeps the busiest lane's icons apart.
func (s *raceSheet) refusalUnit() float64 {
	busiest := 0.0
	for _, lane := range s.lanes {
		if hasClients(lane.Recovery) {
			busiest = max(busiest, lane.Recovery.NormalCommitsPerS)
		}
	}
	side, rows := s.refusalShape()
	const elbowRoom = 1.25
	columnS := (s.time.high - s.time.low) * elbowRoom * side / (s.time.end - s.time.start)
	if busiest*columnS <= 0 {
		return 0
	}
	return max(1, roundStep(busiest*columnS/float64(rows)))
}

// outage fills a stretch of downtime with refused clients. There is one each time that the clients, at their normal
// rate, would have committed perIcon more transactions. Nobody waits: those transactions are never run.
func (s *raceSheet) outage(band draw.Box, r *result.Recovery, outage Window) {
	box := s.span(band, outage.From, outage.To)
	s.rect(draw.RedWash, box)
	if !hasClients(r) || s.perIcon == 0 {
		s.label(box, draw.Red, "down")
		return
	}
	side, rows := s.refusalShape()
	if band.H >= labelHeight+side {
		s.label(draw.Box{X: box.X, Y: box.Y, W: box.W, H: labelHeight}, draw.Red, "down: clients are refused", "down")
	}
	var icons draw.Path
	apartS := s.perIcon / r.NormalCommitsPerS
	for n := max(1, int(math.Ceil((s.time.low-outage.From)/apartS))); outage.From+float64(n)*apartS <= min(outage.To, s.time.high); n++ {
		x := s.time.at(outage.From + float64(n)*apartS)
		x = max(box.X, x-side*(x-box.X)/max(box.W, side)) // which keeps the first and the last inside
		// Even rows fill before odd ones, so that neighbours in time do not stand on each other's heads.
		row := 2 * ((n - 1) % rows)
		if row >= rows {
			row = (row - rows) | 1
		}
		refusedClient(&icons, draw.Box{X: x, Y: band.Bottom() - 1 - float64(row+1)*(side+1), W: side, H: side})
	}
	if !icons.Empty() {
		s.Fill(draw.Red, &icons)
		s.explain(mark{refusedClient, draw.Red}.draw, "refused: each is "+report.Counted(int64(s.perIcon), "transaction")+" missed")
	}
}
