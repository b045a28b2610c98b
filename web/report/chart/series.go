package chart

import (
	"slices"
	"sort"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
	"walsim/web/report/chart/draw"
)

func sampleStart(samples []result.Sample, i int) float64 {
	if i == 0 {
		return 0
	}
	return samples[i-1].AtS
}

// sampleAt is the index of the sample that covers a second, or len(samples) past their end.
func sampleAt(samples []result.Sample, at float64) int {
	return sort.Search(len(samples), func(i int) bool { return samples[i].AtS >= at })
}

// visible calls step with the two edges of each sample in the window.
func (s *raceSheet) visible(samples []result.Sample, step func(i int, left, right float64)) {
	for i := sampleAt(samples, s.time.low); i < len(samples) && sampleStart(samples, i) < s.time.high; i++ {
		step(i, s.time.at(sampleStart(samples, i)), s.time.at(samples[i].AtS))
	}
}

// area is the region between floor and each sample's y.
func (s *raceSheet) area(samples []result.Sample, floor float64, y func(i int) float64) *draw.Path {
	var p draw.Path
	level, edge := floor, 0.0
	s.visible(samples, func(i int, left, right float64) {
		if p.Empty() {
			p.Move(left, floor)
		}
		if next := y(i); next != level {
			p.Line(left, level).Line(left, next)
			level = next
		}
		edge = right
	})
	if !p.Empty() {
		p.Line(edge, level).Line(edge, floor).Close()
	}
	return &p
}

// hill is an area whose top joins the samples' middles. It stays upright beside a sample on the floor.
func (s *raceSheet) hill(samples []result.Sample, floor float64, y func(i int) float64) *draw.Path {
	var p draw.Path
	level, edge := floor, 0.0
	s.visible(samples, func(i int, left, right float64) {
		if p.Empty() {
			p.Move(left, floor)
		}
		next := y(i)
		if level == floor || next == floor {
			p.Line(left, level).Line(left, next)
		}
		p.Line((left+right)/2, next)
		level, edge = next, right
	})
	if !p.Empty() {
		p.Line(edge, level).Line(edge, floor).Close()
	}
	return &p
}

// curve joins the middles of the samples that have a y.
func (s *raceSheet) curve(samples []result.Sample, y func(i int) (float64, bool)) *draw.Path {
	var p draw.Path
	joined := false
	s.visible(samples, func(i int, left, right float64) {
		level, ok := y(i)
		if ok && !joined {
			p.Move(left, level)
		}
		if ok {
			p.Line((left+right)/2, level)
		}
		joined = ok
	})
	return &p
}

// coarse averages a lane's commits until each sample is so many pixels wide, so that a
// trend shows through the noise. It keeps the ends of each outage sharp.
func (s *raceSheet) coarse(r *result.Recovery, pixels float64) []result.Sample {
	samples, least := samplesOf(r), (s.time.high-s.time.low)*pixels/(s.time.end-s.time.start)
	var merged []result.Sample
	var sum result.Sample
	start, sharp := 0.0, []float64{r.AcceptsAtS()}
	for _, down := range outages(r, s.time.high) {
		sharp = append(sharp, down.From, down.To)
	}
	if r.StartedS > 0 && r.Via != string(scenario.ViaFailover) && len(samples) > 0 { // no machine ran until then
		merged, start = []result.Sample{{AtS: r.StartedS}}, r.StartedS
	}
	for i, sample := range samples {
		seconds := sample.AtS - sampleStart(samples, i)
		sum.CommitsPerS += sample.CommitsPerS * seconds
		span := sample.AtS - start
		edge := i == len(samples)-1 || slices.ContainsFunc(sharp, func(at float64) bool { return sample.AtS <= at && samples[i+1].AtS > at })
		// A sliver at the end would be all noise, so the last full sample takes it in.
		full := span >= least && samples[len(samples)-1].AtS-sample.AtS >= least/2
		if span > 0 && (full || edge) {
			mean := result.Sample{AtS: sample.AtS, CommitsPerS: sum.CommitsPerS / span}
			merged, sum, start = append(merged, mean), result.Sample{}, sample.AtS
		}
	}
	return merged
}

// latencyScale is logarithmic. It spans at least a factor of ten, so that a steady latency looks steady.
func latencyScale(samples []result.Sample) scale {
	ms := scale{log: true}
	for _, sample := range samples {
		if sample.LatencyMs > 0 && (ms.low == 0 || sample.LatencyMs < ms.low) {
			ms.low = sample.LatencyMs
		}
		ms.high = max(ms.high, sample.LatencyMs)
	}
	ms.high = max(ms.high, 10*ms.low)
	return ms
}

func (s *raceSheet) latency(band draw.Box, samples []result.Sample) *draw.Path {
	ms := latencyScale(samples)
	ms.start, ms.end = band.Bottom(), band.Y
	return s.curve(samples, func(i int) (float64, bool) { return ms.at(samples[i].LatencyMs), samples[i].LatencyMs > 0 })
}
