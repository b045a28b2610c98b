package torture

import (
	"slices"
	"strings"

	"walsim/engine/config"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// routes sends some of a case's lanes back through a standby or a restore.
func (d *drawer) routes() {
	if d.oneIn(3) {
		d.aimAtRestartpoint()
	}
	for i := range d.Lanes {
		if lane := &d.Lanes[i]; i == 0 || d.oneIn(2) {
			lane.Route = d.route()
			d.sometimes(lane.Settings, "max_standby_streaming_delay", "0", "2ms", "20ms")
			lane.Settings["wal_retrieve_retry_interval"] = "5ms"
			lane.Disk.Profile = oneOf(d, "", "gp3", "nvme")
			if d.oneIn(2) { // so that replay falls behind what was received
				lane.Disk.ReadLatencyMs, lane.Disk.WriteLatencyMs, lane.Cache = 5, 0.01, scenario.CacheCold
			}
		}
	}
	if d.oneIn(3) {
		d.Crash.Again = slices.Insert(d.Crash.Again, 0, scenario.Recrash{Kind: d.crashKind(), AfterS: 0.001, Inside: scenario.InPromotion})
	}
}

// aimAtRestartpoint needs a checkpoint in the WAL, and a segment after it to start a restartpoint.
func (d *drawer) aimAtRestartpoint() {
	if d.Workload.Rate != 0 {
		d.Resume.ForS = d.seconds() // it was long only because the clients were slow
	}
	d.Workload.Kind, d.Workload.Rate, d.Settings["max_wal_size"] = scenario.Churn, 0, "2MB"
	d.Crash.AfterTransactions, d.Crash.AfterS, d.Crash.AfterWALBytes = 0, 0, scenario.Size(1100+d.IntN(400))<<10
	d.Crash.Again = slices.Insert(d.Crash.Again, 0, scenario.Recrash{Kind: d.crashKind(), AfterS: 0.001, Inside: scenario.InRestartpoint})
}

// seconds is somewhere in a usual case's workload.
func (d *drawer) seconds() float64 { return float64(d.spread(1, 7)) / 1000 }

func (d *drawer) route() scenario.Route {
	r := scenario.Route{Via: oneOf(d, scenario.ViaFailover, scenario.ViaFailover, scenario.ViaCatchUp, scenario.ViaRestore, scenario.ViaRestore)}
	r.Cache = oneOf(d, scenario.CacheCold, scenario.CacheWarm)
	if d.oneIn(3) {
		r.DetectS = new(d.seconds())
	}
	if r.Via == scenario.ViaRestore {
		r.Archive, r.Target = d.archive(), d.target()
		return r
	}
	r.Standby = scenario.Standby{LatencyMs: new(oneOf(d, 0, 0.1, 5)), MiBPerS: oneOf(d, 1.0, 10, 1000)}
	if d.oneIn(2) && d.Workload.Rate == 0 {
		r.Standby.QueryS = new(d.seconds())
	}
	if r.Via == scenario.ViaCatchUp {
		return r
	}
	r.Standby.Sync = oneOf(d, config.Async, config.Async, config.RemoteFlush, config.RemoteApply)
	if d.oneIn(2) && d.Workload.Rate == 0 {
		r.Standby.CutAtS = d.seconds()
		if r.Standby.Sync != config.Async || d.oneIn(2) {
			r.Standby.CutForS = d.seconds()
		}
	}
	return r
}

func (d *drawer) archive() scenario.Archive {
	a := scenario.Archive{FetchMs: new(oneOf(d, 0.0, 3)), Prefetch: new(oneOf(d, 0, 2))}
	if d.oneIn(4) {
		a.LastSegment = scenario.LastSegmentLost
	}
	if d.oneIn(2) {
		a.Fault, a.FaultAt = oneOf(d, scenario.SegmentMissing, scenario.SegmentDamaged, scenario.SegmentShort), new(float64(d.IntN(11))/10)
	}
	return a
}

func (d *drawer) target() scenario.Target {
	return oneOf(d, scenario.Target{}, scenario.Target{}, scenario.Target{},
		scenario.Target{TimeS: d.seconds()}, scenario.Target{WALBytes: scenario.Size(d.spread(100, 12))}, scenario.Target{Transaction: int64(d.spread(1, 6))})
}

// PostgreSQL's words for two restores that it refuses.
const (
	targetNotReached = "recovery ended before configured recovery target was reached"
	wrongSegmentSize = "has wrong size"
)

// routeExcuses reports whether PostgreSQL too refuses to open there.
func routeExcuses(r scenario.Route, message string) bool {
	return r.Target != scenario.Target{} && strings.Contains(message, targetNotReached) ||
		r.Archive.Fault == scenario.SegmentShort && strings.Contains(message, wrongSegmentSize)
}

// RouteEvent is something that a lane with a route can meet.
type RouteEvent string

// RouteEvents lists them.
var RouteEvents = func() (events []RouteEvent) {
	for _, e := range routeEvents(scenario.Route{}, &result.Recovery{}) {
		events = append(events, e.name)
	}
	return events
}()

type routeEvent struct {
	name RouteEvent
	met  bool
}

// routeEvents lists every event, and whether a lane's result shows it.
func routeEvents(r scenario.Route, lane *result.Recovery) []routeEvent {
	refused := func(words string) bool {
		return slices.ContainsFunc(lane.Problems, func(p result.Problem) bool { return strings.Contains(p.What, words) })
	}
	promoted := lane.Verified && r.Via == scenario.ViaFailover
	lost := lane.Verified && lane.LostCommits > 0
	targeted := r.Target != scenario.Target{}
	spoiled := lost && !targeted && r.Archive.LastSegment == ""
	return []routeEvent{
		{"a standby promoted", promoted},
		{"a standby promoted with pages pending", promoted && lane.Deferred != nil && len(lane.CrashedInside) == 0 && lane.Deferred.PendingPages > 0},
		{"a synchronous standby", lane.Verified && lane.OwnHistory != nil && lane.Standby != nil},
		{"commits lost to a cut network", lost && r.Standby.CutAtS > 0},
		{"a query cancelled", lane.Queries != nil && lane.Queries.Cancelled > 0},
		{"a query checked", lane.Queries != nil && lane.Queries.Finished > 0},
		{"a target reached", lost && targeted},
		{"a target past the end", refused(targetNotReached)},
		{"a missing segment", spoiled && r.Archive.Fault == scenario.SegmentMissing},
		{"a damaged segment", spoiled && r.Archive.Fault == scenario.SegmentDamaged},
		{"a short segment", refused(wrongSegmentSize)},
		{"a restartpoint", lane.Restartpoints > 0},
	}
}
