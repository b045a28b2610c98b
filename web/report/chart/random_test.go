package chart

import (
	"math"
	"math/rand/v2"
	"strings"

	"walsim/engine/format/pg"
	"walsim/engine/recovery/strategy"
	"walsim/sim/run/result"
)

// dice makes results of every awkward shape: tiny and huge figures, long names, missing parts.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 1))} }

func (d dice) sometimes() bool { return d.IntN(4) == 0 }

// magnitude is spread evenly over the powers of ten from low to high.
func (d dice) magnitude(low, high float64) float64 { return math.Pow(10, low+d.Float64()*(high-low)) }

func (d dice) name() string {
	words := []string{"stock", "on", "gp3,", "recovery_prefetch=off", "<b>&", "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW", "障害復旧"}
	var name []string
	for range 1 + d.IntN(9) {
		name = append(name, words[d.IntN(len(words))])
	}
	return strings.Join(name, " ")
}

func (d dice) spent(seconds float64) result.Spent {
	var parts [7]float64
	sum := 0.0
	for i := range parts {
		parts[i] = d.magnitude(-3, 0)
		sum += parts[i]
	}
	at := func(i int) float64 { return parts[i] / sum * seconds }
	return result.Spent{CPUS: at(0), WALReadS: at(1), PageReadS: at(2), WriteS: at(3), SyncS: at(4), BarrierS: at(5), OtherS: at(6)}
}

func (d dice) lane(unit float64) result.Recovery {
	r := result.Recovery{Strategy: strategy.Table[d.IntN(len(strategy.Table))].Name, Opened: !d.sometimes(), NormalCommitsPerS: d.magnitude(0, 6)}
	if d.sometimes() {
		r.Label = d.name()
	}
	r.Verified = r.Opened && !d.sometimes()
	if !r.Verified {
		r.Problems = []result.Problem{{FoundBy: "verifier", What: d.name()}, {What: d.name()}}
	}
	trace, now := &result.Trace{}, d.route(&r, unit)
	for life := d.IntN(3); life >= 0; life-- {
		for _, name := range []result.PhaseName{result.PhaseSync, result.PhaseRedo, result.PhaseCheckpoint, result.PhaseDrain} {
			seconds := unit * d.magnitude(-2, 0)
			r.Phases = append(r.Phases, result.Phase{Name: name, StartS: now, EndS: now + seconds, Spent: d.spent(seconds), Limit: result.LimitThroughput})
			r.TimeToAcceptS, now = now-r.StartedS, now+seconds
		}
		if life > 0 {
			trace.CrashesS = append(trace.CrashesS, now)
		}
	}
	r.FullyRecoveredS, r.BackToNormalS = now-r.StartedS, now*d.Float64()*1.2
	r.DowntimeS, r.WALReplayedBytes = r.AcceptsAtS()*float64(1+d.IntN(2))/2, int64(d.magnitude(0, 13))
	r.BackgroundCheckpoint = &result.BackgroundCheckpoint{StartS: now, WatchedToS: now * 1.5}
	for i := range d.IntN(8) {
		ms := d.magnitude(-2, 4)
		r.Resumed = &result.Resumed{ForS: now, Transactions: 1, Missed: int64(d.magnitude(0, 9)), LatencyMs: result.Latency{P50: ms, P99: 2 * ms, Max: ms * d.magnitude(1, 3)}}
		trace.Latency = append(trace.Latency, result.LatencySample{FromS: now * float64(i) / 8, ToS: now * float64(i+1) / 8, Ms: r.Resumed.LatencyMs})
	}
	for range d.IntN(3) {
		r.Profiles = append(r.Profiles, result.Profile{Process: d.name(), Items: []result.CPUShare{
			{Item: "read record", Group: "decode", Seconds: unit * d.magnitude(-3, 0)}, {Item: "system call", Group: "kernel", Seconds: unit * d.magnitude(-3, 0)}}})
	}
	track, n := result.Track{Process: d.name(), Count: d.IntN(200)}, 1+d.IntN(40)
	for i := range n {
		trace.Samples = append(trace.Samples, result.Sample{AtS: now * float64(i+1) / float64(n), CommitsPerS: r.NormalCommitsPerS * d.Float64(),
			LatencyMs: d.magnitude(-2, 4), IOPSShare: d.Float64(), ThroughputShare: d.Float64(), WALShare: d.Float64()})
		track.Spent = append(track.Spent, d.spent(now/float64(n)))
	}
	trace.Tracks = []result.Track{track}
	for i := range d.IntN(result.MaxLaneCells + 1) {
		start := now * d.Float64()
		trace.Cells = append(trace.Cells, result.Cell{Page: result.Page{Relation: "t", Block: pg.BlockNumber(i)}, StartS: start, DoneS: start * 1.1,
			By: []result.Recoverer{"", result.ByRedo, result.ByQuery, result.ByBackground}[d.IntN(4)]})
	}
	if !d.sometimes() {
		r.Trace = trace
	}
	return r
}

func (d dice) machine(lanes []result.Recovery) Machine {
	live := &result.Live{Clients: d.IntN(300), Cells: make([]result.Page, d.IntN(result.MaxLiveCells+1)), SegmentBytes: 16 << 20}
	count := func() int64 { return int64(d.magnitude(0, 9)) }
	step := count()
	for i := range int64(d.IntN(20)) {
		frame := result.Frame{AtS: float64(i), CommitsPerS: d.magnitude(-1, 6), WALInserted: i * step, WALFlushed: i * step, WALArchived: d.Int64N(i*step + 1),
			RedoPoint: d.Int64N(i*step + 1), NextRedoPoint: d.Int64N(i*step + 1), RecordsToReplay: count(), DirtyBuffers: count(), DirtyCachePages: count()}
		for range live.Cells {
			frame.Cells = append(frame.Cells, byte(d.IntN(32)))
		}
		live.Frames = append(live.Frames, frame)
	}
	machine := Machine{Live: live, Lanes: lanes, Archive: d.sometimes(), plotsLag: d.sometimes()}
	if !d.sometimes() {
		machine.Crash = &result.Damage{Kind: "power", LostBuffers: count(), LostCachePages: count(), TornPages: count()}
	}
	return machine
}

func (d dice) pictures() []Picture {
	unit := d.magnitude(-3, 5)
	var res result.Result
	for range d.IntN(5) {
		res.Recoveries = append(res.Recoveries, d.lane(unit))
	}
	race := RaceOf(&res)
	race.Disks = d.sometimes()
	for i := range race.Lanes {
		race.Lanes[i].Open = d.sometimes()
	}
	if d.sometimes() {
		race.Lanes = append(race.Lanes, Lane{Label: d.name(), Strategy: "stock"})
		race.Window = race.Window.Zoom(d.magnitude(0, 4), race.Duration()*d.Float64(), race.Duration())
	}
	sweep := Sweep{Across: Axis{Title: d.name()}, Measure: d.name(), Unit: []string{"s", "bytes", ""}[d.IntN(3)], Notes: Notes{d.name(), []string{d.name()}}}
	winners := Winners{Measure: d.name(), Lanes: []string{d.name(), d.name()}, Up: Axis{Title: d.name()}, Notes: sweep.Notes}
	numeric := d.sometimes()
	accuracy := Accuracy{Measure: d.name(), Reference: "Measured", Unit: " s", Tolerance: 0.25}
	for range d.IntN(16) {
		sweep.Across.Labels = append(sweep.Across.Labels, d.name())
		if numeric {
			sweep.Across.Numbers = append(sweep.Across.Numbers, float64(len(sweep.Series)*len(sweep.Series)))
		}
		series := Series{Name: d.name()}
		for range d.IntN(16) {
			value := unit * d.magnitude(-3, 0)
			series.Points = append(series.Points, Point{Done: !d.sometimes(), Value: value, Low: value * d.Float64(), High: value * 1.2})
		}
		sweep.Series = append(sweep.Series, series)
		measured := unit * d.magnitude(-2, 0)
		accuracy.Cases = append(accuracy.Cases, Case{d.name(), measured, measured * d.magnitude(-0.3, 0.3), d.sometimes()})
	}
	winners.Across = sweep.Across
	for range d.IntN(16) {
		winners.Up.Labels = append(winners.Up.Labels, d.name())
		for range winners.Across.Labels {
			winners.Cells = append(winners.Cells, Outcome{Done: !d.sometimes(), Lane: d.IntN(3) - 1, Text: d.name()})
		}
	}
	tradeoff := Tradeoff{ObjectiveS: unit}
	for i := range 1 + d.IntN(8) {
		tradeoff.Offers = append(tradeoff.Offers, Offer{d.name(), float64(i * i * 100), unit * d.magnitude(-1, 1), !d.sometimes(), i == 0})
	}
	return []Picture{tradeoff, winners, race, Latency{res.Recoveries}, d.machine(res.Recoveries), Lag{res.Recoveries}, PageMap{res.Recoveries}, TimeSpent{res.Recoveries}, Profiles{res.Recoveries}, sweep, accuracy,
		Bars{{d.name(), "s", []Bar{{d.name(), unit, d.name()}, {"b", 0, "0 s"}}}}}
}
