package trace

import (
	"slices"

	"walsim/engine/host"
	"walsim/sim/machine"
	"walsim/sim/machine/kernel"
	"walsim/sim/run/result"
)

// Ticker says when to take samples. Nobody knows how long a run will be, so it
// starts fine and doubles its step whenever the samples are thinned.
type Ticker struct {
	Next host.Time
	step host.Time
}

// NewTicker starts ticking at an instant.
func NewTicker(start host.Time, f Factor) Ticker {
	step := max(5*host.Millisecond/host.Time(f), 10*host.Microsecond)
	return Ticker{Next: start + step, step: step}
}

// tick appends a sample, and joins the samples in pairs if they are too many.
func tick[T any](t *Ticker, now host.Time, samples []T, sample T, join func(earlier, later T) T) []T {
	samples = append(samples, sample)
	if len(samples) == result.MaxSamples {
		for i := range len(samples) / 2 {
			samples[i] = join(samples[2*i], samples[2*i+1])
		}
		samples, t.step = samples[:len(samples)/2], 2*t.step
	}
	t.Next = now + t.step
	return samples
}

// Series records a lane over time, across all its servers' lives.
type Series struct {
	Ticker
	factor           Factor
	last             Mark // without accounts, which are too costly to copy at every sample
	times, lastTimes []kernel.Times
	commits          int64 // since the last sample
	intervals        []interval
	tracks           []result.Track
}

type interval struct {
	end, length      host.Time
	commits          int64
	iops, throughput host.Time
	walShare         float64
	usages           []usage // by track
}

// NewSeries starts an empty series at an instant.
func NewSeries(start host.Time, f Factor) *Series {
	return &Series{Ticker: NewTicker(start, f), factor: f}
}

// Idle covers the time until an instant, in which no machine runs.
func (s *Series) Idle(until host.Time) {
	s.intervals = tick(&s.Ticker, until, s.intervals, interval{end: until, length: until - s.last.At}, joinIntervals)
	s.last.At = until
}

// Boot notes that a new machine takes over.
func (s *Series) Boot(m *machine.Machine) {
	s.last, s.lastTimes = Mark{At: m.Time(), Device: m.Device()}, m.AppendTimes(s.lastTimes[:0])
}

// Commit notes a client's transaction.
func (s *Series) Commit() { s.commits++ }

// Sample closes the interval that ends now.
func (s *Series) Sample(m *machine.Machine, walShare float64) {
	now := Mark{At: m.Time(), Device: m.Device()}
	if now.At == s.last.At {
		return
	}
	in := interval{end: now.At, length: now.At - s.last.At, commits: s.commits, walShare: walShare}
	in.iops, in.throughput = Span{s.last, now}.busy()
	s.times = m.AppendTimes(s.times[:0])
	in.usages = make([]usage, 0, len(s.times))
	for i := range s.times {
		times := &s.times[i]
		track := s.trackOf(times)
		in.usages = grown(in.usages, track+1)
		in.usages[track] = usage{onCore: times.OnCore, waits: times.Waits}
		if i < len(s.lastTimes) {
			in.usages[track].add(usage{onCore: s.lastTimes[i].OnCore, waits: s.lastTimes[i].Waits}, -1)
		}
	}
	s.intervals = tick(&s.Ticker, now.At, s.intervals, in, joinIntervals)
	s.last, s.commits = now, 0
	s.times, s.lastTimes = s.lastTimes, s.times
}

func (s *Series) trackOf(times *kernel.Times) int {
	track := slices.IndexFunc(s.tracks, func(t result.Track) bool { return t.Process == times.Name })
	if track < 0 {
		track = len(s.tracks)
		s.tracks = append(s.tracks, result.Track{Process: times.Name})
	}
	s.tracks[track].Count = max(s.tracks[track].Count, times.Count)
	return track
}

func grown(usages []usage, length int) []usage {
	return append(usages, make([]usage, max(0, length-len(usages)))...)
}

func joinIntervals(a, b interval) interval {
	b.length, b.commits = a.length+b.length, a.commits+b.commits
	b.iops, b.throughput = a.iops+b.iops, a.throughput+b.throughput
	b.usages = grown(b.usages, len(a.usages))
	for track, u := range a.usages {
		b.usages[track].add(u, 1)
	}
	return b
}

// Fill puts the samples and the tracks into a trace.
func (s *Series) Fill(t *result.Trace, latencies *Latencies) {
	t.Tracks = slices.Clone(s.tracks)
	for _, in := range s.intervals {
		share := func(busy host.Time) float64 { return min(1, float64(busy)/float64(in.length)) }
		mean := latencies.meanMs(in.end-in.length, in.end)
		t.Samples = append(t.Samples, result.Sample{
			AtS: s.factor.Seconds(in.end), CommitsPerS: float64(in.commits) / in.length.Seconds(), LatencyMs: mean,
			IOPSShare: share(in.iops), ThroughputShare: share(in.throughput), WALShare: in.walShare,
		})
		for track, u := range grown(in.usages, len(t.Tracks)) {
			other := u.waits[host.WaitLock] + u.waits[host.WaitQueue] + u.waits[host.WaitCheckpoint] + u.waits[host.WaitConflict]
			t.Tracks[track].Spent = append(t.Tracks[track].Spent, u.spent(s.factor, other))
		}
	}
}

// MeanMs is the mean of n latencies. One request's latency is never scaled.
func MeanMs(sum host.Time, n int64) float64 {
	return float64(sum/host.Time(max(n, 1))) / float64(host.Millisecond)
}
