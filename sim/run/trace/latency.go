package trace

import (
	"math"
	"slices"
	"sort"

	"walsim/engine/host"
	"walsim/sim/run/result"
)

// Latencies are the transactions of a run, in the order that they were acknowledged.
//
// A miniature's transaction takes as long as a full-size one, and so does a queue
// that forms by chance or behind one slow request. A backlog is different. It grows
// for as long as the server is too slow, and that stretch is shorter by the factor.
// So the waits in a backlog are scaled back, and so are Stalls with the queue behind them.
type Latencies struct {
	Factor  Factor
	Rate    float64 // of arrivals; 0 if each client starts as soon as it can
	Clients int

	done []transaction
	// backlog is the wait that each of the latest transactions would have had if they arrived
	// evenly, since the last that would have had none. That leaves the luck of the arrivals out.
	backlog []host.Time
	owed    host.Time // the same wait, for the next transaction
	// behindStalls is how much longer the next transaction would queue at full size because of Stalls.
	behindStalls host.Time
}

type transaction struct {
	end, took  host.Time
	queuedMore host.Time // at full size
	// stalledMore is at full size too. Only each client's first transactions stall, however
	// many follow, so it counts for the longest latency and not for the percentiles.
	stalledMore host.Time
}

func (t transaction) latency() host.Time { return t.took + t.queuedMore }

// Add notes a transaction that waited for a free client, then ran, and has now ended. stalledMore is from Stalls.
func (l *Latencies) Add(end, queued, running, stalledMore host.Time) {
	l.done = append(l.done, transaction{end: end, took: queued + running, stalledMore: stalledMore})
	if l.Rate == 0 || l.Factor == 1 {
		return
	}
	overrun := running/host.Time(l.Clients) - host.Time(float64(host.Second)/l.Rate)
	if stalledMore > 0 {
		l.behindStalls += stalledMore / host.Time(l.Clients)
	} else if l.behindStalls > 0 {
		l.done[len(l.done)-1].queuedMore = l.behindStalls
		l.behindStalls = max(0, l.behindStalls+overrun*host.Time(l.Factor-1))
	}
	l.backlog = append(l.backlog, l.owed)
	l.owed += overrun
	if l.owed <= 0 {
		l.endBacklog()
	}
}

// EndQueue says that nobody is waiting any more, or that those who were are gone.
func (l *Latencies) EndQueue() {
	l.endBacklog()
	l.behindStalls = 0
}

func (l *Latencies) endBacklog() {
	if l.isLasting() {
		for i, wait := range l.backlog {
			t := &l.done[len(l.done)-len(l.backlog)+i]
			t.queuedMore = max(t.queuedMore, wait*host.Time(l.Factor-1)) // both count a stall's queue
		}
	}
	l.backlog, l.owed = l.backlog[:0], 0
}

// isLasting is true of a backlog that grew over several turns of each client, and by more than uneven transactions explain.
func (l *Latencies) isLasting() bool {
	const turns, fewestArrivals = 3, 4
	if len(l.backlog) <= turns*l.Clients {
		return false
	}
	peak := slices.Index(l.backlog, slices.Max(l.backlog))
	// A single stall makes all of its queue in the first turn.
	grown := (l.backlog[peak] - l.backlog[l.Clients]).Seconds() * l.Rate
	return peak >= turns*l.Clients && grown > max(fewestArrivals, math.Sqrt(float64(peak)))
}

func (l *Latencies) between(after, by host.Time) []transaction {
	past := func(at host.Time) int {
		return sort.Search(len(l.done), func(i int) bool { return l.done[i].end > at })
	}
	return l.done[past(after):past(by)]
}

func (l *Latencies) meanMs(after, by host.Time) float64 {
	part, sum := l.between(after, by), 0.0
	for _, t := range part {
		sum += MeanMs(t.latency(), 1)
	}
	return sum / float64(max(1, len(part)))
}

// Between sums up the transactions that ended after one instant and by another. Call EndQueue first.
func (l *Latencies) Between(after, by host.Time) result.Latency {
	part := l.between(after, by)
	if len(part) == 0 {
		return result.Latency{}
	}
	sorted, longest := make([]host.Time, len(part)), host.Time(0)
	for i, t := range part {
		sorted[i], longest = t.latency(), max(longest, t.latency()+t.stalledMore)
	}
	slices.Sort(sorted)
	percentile := func(p int) float64 { return MeanMs(sorted[(p*len(sorted)+99)/100-1], 1) }
	return result.Latency{P50: percentile(50), P99: percentile(99), Max: MeanMs(longest, 1), Rough: l.Factor > 1}
}

// Since cuts the time from an instant to the last transaction into equal stretches, and sums up those that have any.
func (l *Latencies) Since(from host.Time) (samples []result.LatencySample) {
	const transactionsEach, mostStretches = 50, 40
	part := l.between(from, host.Never)
	last := from
	for _, t := range part {
		last = max(last, t.end)
	}
	count := host.Time(min(max(1, len(part)/transactionsEach), mostStretches))
	for i := range count {
		start, end := from+(last-from)*i/count, from+(last-from)*(i+1)/count
		if ms := l.Between(start, end); ms.Max > 0 {
			samples = append(samples, result.LatencySample{FromS: l.Factor.Seconds(start), ToS: l.Factor.Seconds(end), Ms: ms})
		}
	}
	return samples
}
