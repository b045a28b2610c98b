package scenario

import (
	"cmp"
	"slices"
	"strings"

	"walsim/engine/config"
	"walsim/engine/host"
	"walsim/engine/recovery/strategy"
)

// Via is a way back from the crash.
type Via string

// The routes. The base backup of the last three is taken as the workload begins.
const (
	ViaRestart  Via = "restart"  // the crashed server recovers its own files
	ViaFailover Via = "failover" // a standby has streamed since the workload began, and is promoted
	ViaCatchUp  Via = "catch-up" // a standby starts at the workload's end, and streams all of it from a live primary
	ViaRestore  Via = "restore"  // a base backup replays the archive
)

// Vias lists them.
var Vias = []Via{ViaRestart, ViaFailover, ViaCatchUp, ViaRestore}

// Mode is the kind of recovery that the route runs.
func (v Via) Mode() strategy.Mode {
	switch v {
	case ViaFailover, ViaCatchUp:
		return strategy.StandbyMode
	case ViaRestore:
		return strategy.ArchiveRecovery
	}
	return strategy.CrashRecovery
}

// Route is how a lane comes back. A scenario's is the default for its lanes.
type Route struct {
	Via     Via        `json:"via,omitempty"`
	Cache   CacheState `json:"cache,omitempty"` // of the second server
	DetectS *float64   `json:"detect_s,omitempty"`
	Standby Standby    `json:"standby,omitzero"`
	Archive Archive    `json:"archive,omitzero"`
	Target  Target     `json:"target,omitzero"`
}

// Standby is a standby's link to the primary, and its queries.
type Standby struct {
	Sync      config.StandbySync `json:"sync,omitempty"`
	LatencyMs *float64           `json:"latency_ms,omitempty"`
	MiBPerS   float64            `json:"mib_per_s,omitempty"`
	QueryS    *float64           `json:"query_s,omitempty"`
	CutAtS    float64            `json:"cut_at_s,omitempty"`
	CutForS   float64            `json:"cut_for_s,omitempty"`
}

// LastSegment is what becomes of the WAL segment that the primary was still writing.
type LastSegment string

// Its fates.
const (
	LastSegmentKept LastSegment = "kept"
	LastSegmentLost LastSegment = "lost"
)

// ArchiveFault is something wrong with one archived segment.
type ArchiveFault string

// The faults.
const (
	SegmentMissing ArchiveFault = "missing"
	SegmentDamaged ArchiveFault = "damaged"
	SegmentShort   ArchiveFault = "short"
)

// Archive is where a restore fetches its base backup and its WAL from.
type Archive struct {
	FetchMs     *float64     `json:"fetch_ms,omitempty"`
	MiBPerS     float64      `json:"mib_per_s,omitempty"`
	Compression float64      `json:"compression,omitempty"`
	Prefetch    *int         `json:"prefetch,omitempty"`
	LastSegment LastSegment  `json:"last_segment,omitempty"`
	Fault       ArchiveFault `json:"fault,omitempty"`
	FaultAt     *float64     `json:"fault_at,omitempty"`
}

// Target is where a restore stops, counted from the workload's start. At most one field is set.
type Target struct {
	TimeS       float64 `json:"time_s,omitempty"`
	WALBytes    Size    `json:"wal_bytes,omitempty"`
	Transaction int64   `json:"transaction,omitempty"`
}

// RoutePlan is a resolved Route. What its Via does not use is zero.
type RoutePlan struct {
	Via     Via
	Warm    bool
	Detect  host.Time
	Standby StandbyPlan
	Archive ArchivePlan
	Target  TargetPlan
}

// StandbyPlan is a resolved Standby.
type StandbyPlan struct {
	Sync      config.StandbySync
	Latency   host.Time
	BytesPerS int64
	Query     host.Time // 0 is no query
	// The link is down from CutAt, if that is not 0, for CutFor, or with 0 for good.
	CutAt, CutFor host.Time
}

// Synchronous reports whether commits wait for the standby.
func (p StandbyPlan) Synchronous() bool {
	return p.Sync == config.RemoteFlush || p.Sync == config.RemoteApply
}

// ArchivePlan is a resolved Archive.
type ArchivePlan struct {
	Fetch            host.Time
	BytesPerS        int64 // 0 is no limit
	Compression      float64
	Prefetch         int
	LosesLastSegment bool
	Fault            ArchiveFault
	FaultAt          float64
}

// TargetPlan is a resolved Target.
type TargetPlan struct {
	Time                  host.Time
	WALBytes, Transaction int64
}

var (
	secondServers = []Via{ViaFailover, ViaCatchUp, ViaRestore}
	standbys      = []Via{ViaFailover, ViaCatchUp}
	// targets exclude each other.
	targets = []string{"target.time_s", "target.wal_bytes", "target.transaction"}
)

// onRoutes marks a field that a lane may have its own value of, and that only these routes use.
func onRoutes(field Field, routes ...Via) Field {
	field.PerLane, field.Routes = true, routes
	return field
}

var routeFields = []Field{
	onRoutes(describe("via", string(ViaRestart), choice(func(s *Scenario) *Via { return &s.Via }, Vias...),
		"The way back from the crash: restart the server, promote a standby that has streamed all along, let a new standby catch up, or restore a base backup and its archive."), Vias...),
	onRoutes(describe("cache", string(CacheCold), choice(func(s *Scenario) *CacheState { return &s.Cache }, CacheCold, CacheWarm),
		"The page cache of a standby or a restored server, as it starts."), secondServers...),
	onRoutes(describe("detect_s", "0", optional(between(0, seconds.Max), func(s *Scenario) **float64 { return &s.DetectS }),
		"Seconds from the crash until someone restarts, promotes or begins to restore."), ViaRestart, ViaFailover, ViaRestore),

	onRoutes(describe("standby.sync", string(config.Async), choice(func(s *Scenario) *config.StandbySync { return &s.Standby.Sync }, config.Async, config.RemoteFlush, config.RemoteApply),
		"What a commit waits for: nothing, the standby's flush (on), or its replay (remote_apply). A synchronous standby slows the primary, so its lane has a workload of its own."), ViaFailover),
	onRoutes(describe("standby.latency_ms", "0.1", optional(between(0, 1000), func(s *Scenario) **float64 { return &s.Standby.LatencyMs }),
		"Milliseconds from the primary to the standby, one way."), standbys...),
	onRoutes(describe("standby.mib_per_s", "1192", number(between(0.01, 1e5), func(s *Scenario) *float64 { return &s.Standby.MiBPerS }),
		"Most MiB a second from the primary to the standby. The default is 10 Gbit/s."), standbys...),
	onRoutes(describe("standby.query_s", "0", optional(between(0, seconds.Max), func(s *Scenario) **float64 { return &s.Standby.QueryS }),
		"Start a query on the standby this often. Each holds its snapshot this long, and then reads the main table. 0 runs none."), standbys...),
	onRoutes(describe("standby.cut_at_s", "", number(seconds, func(s *Scenario) *float64 { return &s.Standby.CutAtS }),
		"Cut the network this many seconds into the workload."), ViaFailover),
	onRoutes(describe("standby.cut_for_s", "", number(seconds, func(s *Scenario) *float64 { return &s.Standby.CutForS }),
		"Seconds until it is back. Left out, it stays cut."), ViaFailover),

	onRoutes(describe("archive.fetch_ms", "0", optional(between(0, 600_000), func(s *Scenario) **float64 { return &s.Archive.FetchMs }),
		"Milliseconds that restore_command waits on each call, before it copies the file."), ViaRestore),
	onRoutes(describe("archive.mib_per_s", "", number(between(0.01, 1e5), func(s *Scenario) *float64 { return &s.Archive.MiBPerS }),
		"Most MiB a second from the archive, for the base backup and the WAL. Left out, only the disk limits them."), ViaRestore),
	onRoutes(describe("archive.compression", "1", number(between(1, 100), func(s *Scenario) *float64 { return &s.Archive.Compression }),
		"How many times smaller the archive's files are. Above 1, fewer bytes travel and a core decompresses them."), ViaRestore),
	onRoutes(describe("archive.prefetch", "0", optional(whole(0, 1024), func(s *Scenario) **int { return &s.Archive.Prefetch }),
		"Segments fetched ahead and side by side, as wal-g and pgBackRest can."), ViaRestore),
	onRoutes(describe("archive.last_segment", string(LastSegmentKept), choice(func(s *Scenario) *LastSegment { return &s.Archive.LastSegment }, LastSegmentKept, LastSegmentLost),
		"Whether the segment that the primary was still writing reaches the archive. It is lost if the primary's disk is."), ViaRestore),
	onRoutes(describe("archive.fault", "", choice(func(s *Scenario) *ArchiveFault { return &s.Archive.Fault }, SegmentMissing, SegmentDamaged, SegmentShort),
		"Spoil one archived segment: remove it, flip a bit in it, or cut it short."), ViaRestore),
	onRoutes(describe("archive.fault_at", "0.5", optional(between(0, 1), func(s *Scenario) **float64 { return &s.Archive.FaultAt }),
		"How far through the workload's WAL archive.fault lies."), ViaRestore),

	onRoutes(describe("target.time_s", "", number(seconds, func(s *Scenario) *float64 { return &s.Target.TimeS }),
		"Restore to this many seconds into the workload: recovery_target_time."), ViaRestore),
	onRoutes(describe("target.wal_bytes", "", number(size(1, 16<<40), func(s *Scenario) *Size { return &s.Target.WALBytes }),
		"Restore to this far into the workload's WAL: recovery_target_lsn."), ViaRestore),
	onRoutes(describe("target.transaction", "", number(whole(1, 1e10), func(s *Scenario) *int64 { return &s.Target.Transaction }),
		"Restore to the workload's commit of this number, counted from 1: recovery_target_xid."), ViaRestore),
}

// ViaOf is a lane's route.
func (s Scenario) ViaOf(lane Lane) Via { return cmp.Or(lane.Via, s.Via, ViaRestart) }

// UsedVia reports whether the field has any effect on a lane with that route.
func (f Field) UsedVia(via Via) bool { return f.Routes == nil || slices.Contains(f.Routes, via) }

// routePlan resolves the route of a scenario as one lane sees it. own is what the lane itself wrote.
func (s Scenario) routePlan(prefix string, own Scenario) (RoutePlan, error) {
	s = s.withDefaults()
	for _, field := range routeFields {
		if field.Group != TopLevel && own.IsSet(field.Name) && !field.UsedVia(s.Via) {
			return RoutePlan{}, faultf(prefix+field.Name, "has no effect via %s: leave it out, or set %svia to %s", s.Via, prefix, field.Routes[0])
		}
	}
	s = s.onlyWhatRouteUses(s.Via)
	if given := slices.DeleteFunc(slices.Clone(targets), func(name string) bool { return !s.IsSet(name) }); len(given) > 1 {
		return RoutePlan{}, faultf(prefix+given[1], "a restore has one target: keep one of %s", strings.Join(given, " and "))
	}
	plan := planOfRoute(s.Route)
	switch link := plan.Standby; {
	case link.CutFor > 0 && link.CutAt == 0:
		return plan, faultf(prefix+"standby.cut_for_s", "has no cut to end: also give standby.cut_at_s")
	case link.CutAt > 0 && link.CutFor == 0 && link.Synchronous():
		return plan, faultf(prefix+"standby.cut_at_s", "commits would wait for a synchronous standby for ever: also give standby.cut_for_s")
	}
	return plan, nil
}

// onlyWhatRouteUses clears the route's fields that have no effect on it.
func (s Scenario) onlyWhatRouteUses(via Via) Scenario {
	for _, field := range routeFields {
		if !field.UsedVia(via) {
			field.clear(&s)
		}
	}
	return s
}

func planOfRoute(r Route) RoutePlan {
	const millisecond, mebibyte = 0.001, 1 << 20
	link, archive := r.Standby, r.Archive
	return RoutePlan{
		Via: r.Via, Warm: r.Cache == CacheWarm, Detect: duration(orZero(r.DetectS)),
		Standby: StandbyPlan{
			Sync: link.Sync, Latency: duration(orZero(link.LatencyMs) * millisecond), BytesPerS: int64(link.MiBPerS * mebibyte),
			Query: duration(orZero(link.QueryS)), CutAt: duration(link.CutAtS), CutFor: duration(link.CutForS),
		},
		Archive: ArchivePlan{
			Fetch: duration(orZero(archive.FetchMs) * millisecond), BytesPerS: int64(archive.MiBPerS * mebibyte), Compression: archive.Compression,
			Prefetch: orZero(archive.Prefetch), LosesLastSegment: archive.LastSegment == LastSegmentLost, Fault: archive.Fault, FaultAt: orZero(archive.FaultAt),
		},
		Target: TargetPlan{Time: duration(r.Target.TimeS), WALBytes: int64(r.Target.WALBytes), Transaction: r.Target.Transaction},
	}
}

func orZero[T numeric](value *T) T {
	if value == nil {
		return 0
	}
	return *value
}
