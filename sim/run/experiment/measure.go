package experiment

import (
	"fmt"
	"math"
	"slices"

	"walsim/internal/usertext"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// Unit is what a Measure counts.
type Unit string

// The units.
const (
	Seconds      Unit = "s"
	Milliseconds Unit = "ms"
	Count        Unit = ""
	CommitsPerS  Unit = "commits/s"
	Bytes        Unit = "bytes"
	BytesPerS    Unit = "bytes/s"
)

// Measure is a figure by which lanes can be compared.
type Measure struct {
	Name, Title  string
	Unit         Unit
	moreIsBetter bool
	// doubt, if not nil, is how far below and above the figure a miniature's range for it reaches.
	doubt func(*result.Recovery) (below, above float64)
	// OfRoutes marks a figure that says nothing while every lane restarts.
	OfRoutes bool
	// read gives false if the lane has no such figure.
	read func(*result.Recovery) (float64, bool)
}

func ofLane(name, title string, read func(*result.Recovery) float64) Measure {
	return Measure{Name: name, Title: title, Unit: Seconds, read: func(r *result.Recovery) (float64, bool) {
		return read(r), read(r) > 0
	}}
}

func ofOpening(name, title string, read func(*result.Recovery) float64) Measure {
	m := ofLane(name, title, read)
	m.doubt = func(r *result.Recovery) (float64, float64) {
		return reach(r.TimeToAcceptLowS, r.TimeToAcceptS, r.TimeToAcceptHighS)
	}
	return m
}

func fullRecovery() Measure {
	m := ofLane("fully_recovered_s", "Time to full recovery", func(r *result.Recovery) float64 { return r.FullyRecoveredS })
	m.doubt = func(r *result.Recovery) (float64, float64) {
		return reach(r.FullyRecoveredLowS, r.FullyRecoveredS, r.FullyRecoveredHighS)
	}
	return m
}

// reach takes a high of 0 as no range.
func reach(low, figure, high float64) (below, above float64) {
	if high == 0 {
		return 0, 0
	}
	return figure - low, high - figure
}

func ofClients(name, title string, unit Unit, read func(*result.Resumed) float64) Measure {
	return Measure{Name: name, Title: title, Unit: unit, read: func(r *result.Recovery) (float64, bool) {
		if r.Resumed == nil {
			return 0, false
		}
		return read(r.Resumed), true
	}}
}

func ofEveryDay(name, title string, unit Unit, read func(*result.Everyday) float64) Measure {
	return Measure{Name: name, Title: title, Unit: unit, moreIsBetter: unit == CommitsPerS, read: func(r *result.Recovery) (float64, bool) {
		if r.Everyday == nil {
			return 0, false
		}
		return read(r.Everyday), true
	}}
}

// ofWayBack gives a catch-up no figure. Its primary stays up, so it would win every comparison with a way back from the crash.
func ofWayBack(m Measure) Measure {
	read := m.read
	m.read = func(r *result.Recovery) (float64, bool) {
		value, ok := read(r)
		return value, ok && r.Via != string(scenario.ViaCatchUp)
	}
	return m
}

// LostCommits is told beside any verdict on a lane that has some.
var LostCommits = Measure{Name: "lost_commits", Title: "Commits lost", Unit: Count, OfRoutes: true, read: func(r *result.Recovery) (float64, bool) {
	return float64(r.LostCommits), true
}, doubt: func(r *result.Recovery) (float64, float64) {
	return reach(0, float64(r.LostCommits), float64(r.LostCommitsHigh))
}}

// WALReplayed is shown beside every other measure, since it explains most of them.
var WALReplayed = Measure{Name: "wal_replayed_bytes", Title: "WAL replayed", Unit: Bytes, read: func(r *result.Recovery) (float64, bool) {
	return float64(r.WALReplayedBytes), true
}}

// Measures lists them, the default first.
var Measures = []Measure{
	ofWayBack(ofOpening("downtime_s", "Downtime", func(r *result.Recovery) float64 { return r.DowntimeS })),
	ofOpening("time_to_accept_s", "Time to accept connections", func(r *result.Recovery) float64 { return r.TimeToAcceptS }),
	fullRecovery(),
	ofLane("back_to_normal_s", "Time to 90% speed", func(r *result.Recovery) float64 { return r.BackToNormalS }),
	ofWayBack(ofClients("missed", "Transactions missed", Count, func(r *result.Resumed) float64 { return float64(r.Missed) })),
	ofClients("p50_ms", "Median latency after opening", Milliseconds, func(r *result.Resumed) float64 { return r.LatencyMs.P50 }),
	ofClients("p99_ms", "p99 latency after opening", Milliseconds, func(r *result.Resumed) float64 { return r.LatencyMs.P99 }),
	ofClients("max_ms", "Worst latency after opening", Milliseconds, func(r *result.Resumed) float64 { return r.LatencyMs.Max }),
	WALReplayed,
	LostCommits,
	{Name: "lag_bytes", Title: "Standby's lag at the crash", Unit: Bytes, OfRoutes: true, read: func(r *result.Recovery) (float64, bool) {
		return float64(r.LagBytes), r.Standby != nil
	}},
	ofEveryDay("everyday_commits_per_s", "Everyday throughput", CommitsPerS, func(e *result.Everyday) float64 { return e.CommitsPerS }),
	ofEveryDay("everyday_p99_ms", "Everyday p99 latency", Milliseconds, func(e *result.Everyday) float64 { return e.LatencyMs.P99 }),
	ofEveryDay("everyday_wal_bytes_per_s", "Everyday WAL", BytesPerS, func(e *result.Everyday) float64 { return e.WALBytesPerS }),
	ofEveryDay("everyday_write_bytes_per_s", "Everyday disk writes", BytesPerS, func(e *result.Everyday) float64 { return e.WriteBytesPerS }),
}

// FindMeasure looks a measure up by its name. An empty name gives the default.
func FindMeasure(name string) (Measure, error) {
	var names []string
	for _, m := range Measures {
		if name == "" || m.Name == name {
			return m, nil
		}
		names = append(names, m.Name)
	}
	return Measures[0], fmt.Errorf("%q is not a measure: use %s", usertext.Clip(name), usertext.Or(names))
}

// Of reads the measure from one lane of a run. A lane that failed has no figure.
func (m Measure) Of(outcome *result.Result, lane int) (value float64, ok bool) {
	r := &outcome.Recoveries[lane]
	if !r.Sound() {
		return 0, false
	}
	return m.read(r)
}

// Band is a figure over several seeds. It also covers any range that a miniature gave.
type Band struct {
	Median float64 `json:"median"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
}

// Over gives a lane's band, unless there is no run or any run lacks the figure.
func (m Measure) Over(runs []*result.Result, lane int) (Band, bool) {
	var values []float64
	band := Band{Low: math.Inf(1), High: math.Inf(-1)}
	for _, outcome := range runs {
		value, ok := m.Of(outcome, lane)
		if !ok {
			return Band{}, false
		}
		values = append(values, value)
		low, high := value, value
		if m.doubt != nil {
			below, above := m.doubt(&outcome.Recoveries[lane])
			low, high = max(0, value-below), value+above
		}
		band.Low, band.High = min(band.Low, low), max(band.High, high)
	}
	n := len(values)
	if n == 0 {
		return Band{}, false
	}
	slices.Sort(values)
	band.Median = (values[(n-1)/2] + values[n/2]) / 2
	return band, true
}

// lead is how many times better one value is than another. It is finite even against 0.
func (m Measure) lead(value, other float64) float64 {
	if m.moreIsBetter {
		value, other = other, value
	}
	least := 1e-9
	if m.Unit == Count || m.Unit == Bytes {
		least = 1
	}
	return max(other, least) / max(value, least)
}
