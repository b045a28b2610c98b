package chart

import (
	"fmt"
	"strings"

	"walsim/sim/run/result"
	"walsim/web/report"
	"walsim/web/report/chart/draw"
)

var activityColors = [len(report.Activities)]draw.Color{draw.Blue, draw.Sky, draw.Orange, draw.Purple, draw.Green, draw.Red, draw.Grey}

func activityKeys(total [len(report.Activities)]float64) []chip {
	var keys []chip
	for i, seconds := range total {
		if seconds > 0 {
			keys = append(keys, key(swatch(activityColors[i]), report.Activities[i]))
		}
	}
	return keys
}

func (s *raceSheet) momentTips(r *result.Recovery) func(x, at float64) string {
	return func(x, _ float64) string { return momentTip(r, s.time.value(x)) }
}

// shareTrack adds a row that runs from 0 to 100%.
func (s *raceSheet) shareTrack(lane int, r *result.Recovery, name, detail string, color draw.Color, of func(result.Sample) float64) {
	samples := r.Trace.Samples
	band := s.row(lane, name, detail, "0", "100%", s.momentTips(r))
	y := scale{high: 1, start: band.Bottom(), end: band.Y}
	s.Fill(color, s.area(samples, band.Bottom(), func(i int) float64 { return y.at(of(samples[i])) }))
}

// diskTracks shows how near the disk comes to each of its two limits.
func (s *raceSheet) diskTracks(lane int, r *result.Recovery) {
	iops, throughput := "of "+report.Count(r.DiskFigures.IOPS)+" IOPS", "of "+report.Bytes(r.DiskFigures.BytesPerS)+" a second"
	s.shareTrack(lane, r, "Disk requests", iops, draw.Grey, func(at result.Sample) float64 { return at.IOPSShare })
	s.shareTrack(lane, r, "Disk throughput", throughput, draw.Grey, func(at result.Sample) float64 { return at.ThroughputShare })
}

// tracks adds the other rows of an opened lane.
func (s *raceSheet) tracks(lane int, r *result.Recovery) {
	samples, tip := r.Trace.Samples, s.momentTips(r)
	s.shareTrack(lane, r, "WAL read so far", "", draw.Sky, func(at result.Sample) float64 { return at.WALShare })
	if ms := latencyScale(samples); ms.high > 0 {
		band := s.row(lane, "Client latency", "the mean, on a log scale", report.Milliseconds(ms.low), report.Milliseconds(ms.high), tip)
		s.Stroke(draw.Pen{Color: draw.Green, Width: 1.2}, s.latency(band.Inset(2), samples))
	}
	var used [len(report.Activities)]float64
	for _, track := range r.Trace.Tracks {
		for i, seconds := range s.processTrack(lane, track, samples[:min(len(samples), len(track.Spent))]) {
			used[i] += seconds
		}
	}
	s.y = s.chips(s.time.start, s.y+2, s.right-s.time.start, activityKeys(used)...) + 8
}

// processTrack stacks what a process did in each sample, and returns the totals. Idle time is left blank.
func (s *raceSheet) processTrack(lane int, track result.Track, samples []result.Sample) (total [len(report.Activities)]float64) {
	stacks := make([][len(report.Activities)]float64, len(samples))
	chief, busy := 0, 0.0
	for i := range samples {
		sum, room := 0.0, (samples[i].AtS-sampleStart(samples, i))*float64(max(1, track.Count))
		for a, seconds := range report.Split(track.Spent[i]) {
			sum, total[a], busy = sum+seconds, total[a]+seconds, busy+seconds
			if room > 0 {
				stacks[i][a] = sum / room
			}
		}
	}
	if len(samples) == 0 {
		return total
	}
	life := samples[len(samples)-1].AtS * float64(max(1, track.Count))
	if !(busy/life >= 0.005) { // an empty row would only be clutter
		return [len(total)]float64{}
	}
	for a := range total {
		if total[a] > total[chief] {
			chief = a
		}
	}
	name, summary := track.Process, report.Percent(min(1, total[chief]/life))+" of the time "+report.Activities[chief]
	if track.Count > 1 {
		name += fmt.Sprintf(" × %d", track.Count)
	}
	band := s.row(lane, name, summary, "0", "100%", func(x, _ float64) string {
		at := s.time.value(x)
		tip, below := name+" at "+report.Seconds(at), 0.0
		if i := sampleAt(samples, at); i < len(samples) {
			for a, level := range stacks[i] {
				if level-below >= 0.005 {
					tip += "\n" + report.Percent(min(1, level-below)) + " " + report.Activities[a]
				}
				below = level
			}
		}
		if below < 0.995 {
			tip += "\n" + report.Percent(1-below) + " idle"
		}
		return tip
	})
	y := scale{high: 1, start: band.Bottom(), end: band.Y}
	for a := len(total) - 1; a >= 0; a-- {
		if total[a] > 0 {
			s.Fill(activityColors[a], s.area(samples, band.Bottom(), func(i int) float64 { return y.at(stacks[i][a]) }))
		}
	}
	s.describe(fmt.Sprintf("Process %s spends %s.", name, summary))
	return total
}

// row starts one track, whose scale runs from low to high, and returns the band to draw it in.
func (s *raceSheet) row(lane int, name, detail, low, high string, tip func(x, at float64) string) draw.Box {
	const height, indent = 26, 15
	if s.beside {
		s.text(s.left+indent, s.y+12, strongFont.Fit(name, s.size.headingWidth()-indent), strongFont, draw.Ink)
		s.text(s.left+indent, s.y+26, smallFont.Fit(detail, s.size.headingWidth()-indent), smallFont, draw.Muted)
	} else {
		x := s.text(s.left, s.y+12, strongFont.Fit(name, s.width()/2), strongFont, draw.Ink) + 8
		s.text(x, s.y+12, smallFont.Fit(detail, s.right-x), smallFont, draw.Muted)
		s.y += 16
	}
	band, whole := s.plot(s.y+2, height), s.plot(s.y, height+8)
	if !s.beside {
		whole.H -= 4
	}
	s.gutter(band.Y+9, high, smallFont, draw.Muted)
	s.gutter(band.Bottom(), low, smallFont, draw.Muted)
	s.rect(draw.Well, band)
	s.timeline(whole)
	s.target(Hit{Part: PartTimeline, Lane: lane, Box: whole}, tip)
	s.y += height + 8
	return band
}

// momentTip says what a lane is doing at one second.
func momentTip(r *result.Recovery, at float64) string {
	lines := []string{report.LaneName(r) + " at " + report.Seconds(at)}
	for _, phase := range r.Phases {
		if at >= phase.StartS && at < phase.EndS {
			line := report.PhaseTitle(phase.Name) + " for " + report.Seconds(phase.EndS-phase.StartS)
			if phase.Limit != "" {
				line += ", limited by " + report.LimitTitle(phase.Limit)
			}
			lines = append(lines, line)
		}
	}
	samples := samplesOf(r)
	if i := sampleAt(samples, at); i < len(samples) {
		now := samples[i]
		if now.CommitsPerS > 0 {
			lines = append(lines, fmt.Sprintf("%s commits a second, %s each", report.Number(now.CommitsPerS), report.Milliseconds(now.LatencyMs)))
		}
		lines = append(lines, fmt.Sprintf("disk: %s of its IOPS, %s of its throughput", report.Percent(now.IOPSShare), report.Percent(now.ThroughputShare)))
	}
	return strings.Join(lines, "\n")
}
