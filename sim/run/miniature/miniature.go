// Package miniature shrinks a plan until it fits a budget of time and memory.
//
// One factor divides everything that is a volume: rows, WAL, buffers, memory,
// and the timers that measure out those volumes. Rates and latencies stay, so
// every ratio that recovery depends on (WAL per page, pool to working set, dirty
// pages to memory) is the full-size system's, and its time is the miniature's
// multiplied by the factor. Work that does not grow with volume is made shorter
// to match: see hardware.Scope.
//
// Some things cannot be divided without changing what they do. They get a floor,
// and where that is likely to show, downtime is given as a range: see Doubts.
package miniature

import (
	"slices"

	"walsim/engine/config"
	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/sim/machine/hardware"
	"walsim/sim/scenario"
)

// Floors.
const (
	minAccounts      = 2000
	minBranches      = 32  // and 8 for each client, so that clients meet no more often than at full size
	minTellers       = 320 // likewise
	minPool          = 64  // pages, and 4 for each client to pin
	minWALBuffers    = 8   // pages
	minMemory        = 4 * hardware.MiB
	minQueue         = 64 * hardware.KiB
	minBgwriterPages = 5
	// A commit takes no less time in a miniature, so any less would mean many checkpoints for each.
	minCheckpointTimeout = int64(10 * host.Millisecond)
)

// Of returns the plan to run in place of a full-size one, the scale between the
// two, and the ways in which the small one is less than faithful. It chooses the
// factor if plan.Shrink is 0, without regard to the lanes, so that adding a lane
// changes no other. Its error is a *scenario.FieldError.
func Of(plan scenario.Plan, budget Budget) (small scenario.Plan, scale hardware.Scale, doubts Doubts, err error) {
	f := forecastOf(plan)
	factor, err := budget.factor(plan, f)
	if err == nil {
		err = budget.CheckLanes(plan, factor)
	}
	if err != nil {
		return small, scale, nil, err
	}
	plan.Shrink = factor
	if factor == 1 {
		return plan, hardware.FullSize, nil, nil
	}
	s := shrinker{factor: int64(factor), segment: segmentFactor(plan, f, factor), forecast: f, lane: everyLane}
	s.clients, s.leastPool = mostClients(plan), leastPool(plan)
	s.checkpoints = !plan.Crash.HoldCheckpoints
	small = s.plan(plan)
	scale = hardware.Scale{
		Volume: factor, Segment: int(s.segment), Pool: poolShrink(plan.Settings, small.Settings),
		ManyDrops: plan.Workload.Kind == scenario.Churn || plan.Workload.Drops > 0,
	}
	return small, scale, s.doubts, nil
}

func mostClients(p scenario.Plan) int64 { return int64(max(p.Workload.Clients, p.Resume.Clients)) }

func leastPool(p scenario.Plan) int64 { return minPool + 4*mostClients(p) }

func poolShrink(full, small config.Settings) float64 {
	return float64(full.SharedBuffers) / float64(small.SharedBuffers)
}

type shrinker struct {
	factor, segment    int64
	clients, leastPool int64
	forecast           forecast
	checkpoints        bool  // the workload runs them
	lane               int   // whose settings are being shrunk
	omittedBytes       int64 // of the database, by keeping a sample
	doubts             Doubts
}

// divided rounds to the nearest, and keeps 0, which means none, apart from the rest.
func divided[T ~int | ~int64](s *shrinker, value T) T {
	if value == 0 {
		return 0
	}
	return max(1, (value+T(s.factor)/2)/T(s.factor))
}

// floored is divided, but not below floor unless the value already was.
func floored[T ~int | ~int64](s *shrinker, value T, floor int64) T {
	return max(divided(s, value), min(value, T(floor)))
}

// floorEffect is the most by which a floor on a cache is taken to change downtime.
// It changes how pages reach the disk and come back, and not how many there are.
const floorEffect = 2

// flooredAloud is floored, with a doubt if the floor binds. It changes downtime in proportion, up to most times.
func flooredAloud[T ~int | ~int64](s *shrinker, value T, floor int64, most float64, what, effect string) T {
	kept := floored(s, value, floor)
	if excess := float64(kept) * float64(s.factor) / float64(value); kept > divided(s, value) && excess > tolerance {
		s.doubts.add(s.lane, 1/min(excess, most), min(excess, most), "At 1/%d size %s cannot shrink in proportion, and stands for %.1f times as much: %s.",
			s.factor, what, excess, effect)
	}
	return kept
}

func (s *shrinker) plan(p scenario.Plan) scenario.Plan {
	if reachesWALCycle(p, s.forecast) {
		p.CycleRounding = cycleError(p.Settings, s.segment, int(s.factor))
	}
	if longer := 1 + p.CycleRounding; longer > tolerance {
		s.doubts.add(everyLane, 1/longer, longer, "At 1/%d size max_wal_size is too few WAL segments, so checkpoints come at other moments.", s.factor)
	}
	p.Workload, p.Crash = s.workload(p), s.crash(p.Crash)
	p.Settings, p.Disk = s.settings(p.Settings), s.disk(p.Disk)
	p.Host.Memory = flooredAloud(s, p.Host.Memory, minMemory, floorEffect, "host.memory", "too few reads reach the disk")
	p.Host.DirtyExpire = divided(s, p.Host.DirtyExpire)
	p.Resume.For = divided(s, p.Resume.For)
	p.Lanes = slices.Clone(p.Lanes)
	s.checkpoints = false
	for s.lane = range p.Lanes {
		lane := &p.Lanes[s.lane]
		small := s.settings(lane.Settings)
		lane.Route = s.route(lane.Route, p.Workload.Kind)
		lane.Settings, lane.Disk, lane.PoolShrink = small, s.disk(lane.Disk), poolShrink(lane.Settings, small)
	}
	return p
}

func (s *shrinker) workload(p scenario.Plan) scenario.WorkloadPlan {
	w, transactions := p.Workload, s.forecast.transactions
	w.FullAccounts, w.FullTellers, w.FullBranches, w.Shrink = w.Accounts, w.Tellers, w.Branches, int(s.factor)
	const manyChores = 1000 // transactions
	if w.Kind == scenario.Churn && !s.checkpoints && transactions < float64(manyChores*s.factor) {
		s.doubts.add(everyLane, 1/1.5, 1.5, "At 1/%d size churn vacuums and drops only a few times, and chance decides how much of the recovery they take.", s.factor)
	}
	if w.Skew > 0 && !p.Settings.FullPageWrites && p.Crash.Cache == scenario.CacheKept && uncachedShare(p, s.forecast) > 0 {
		s.doubts.add(everyLane, 1/1.5, 1.5, "The hottest pages live in shared buffers, and age out of the page cache all at about one time. At 1/%d size it is not sure whether that comes before the crash, and with no page images recovery has to read them.", s.factor)
	}
	w.Accounts = flooredAloud(s, w.Accounts, minAccounts, float64(s.factor), "the database", "there are too many distinct pages and page images")
	if sample := int(accountsAt(p, s.forecast, int(s.factor))); sample > minAccounts && sample < w.FullAccounts/int(s.factor) {
		s.omittedBytes = int64(w.Accounts-sample) / accountsPerPage * pg.BlockSize
		w.Accounts, w.UncachedShare = sample, uncachedShare(p, s.forecast)
	}
	branches, tellers := floored(s, w.Branches, max(minBranches, 8*s.clients)), floored(s, w.Tellers, max(minTellers, 8*s.clients))
	// Packed teller pages are pruned at almost every update until rows have moved off
	// them. That is brief in a long run, but tellers kept at a floor would never get past it.
	const updatesToSettle = 50
	w.SettledTellers = tellers > divided(s, w.Tellers) && transactions > float64(updatesToSettle*w.Tellers)
	w.Tellers, w.Branches = min(tellers, max(w.Accounts, sampleAtLeast)), min(branches, max(w.Accounts, sampleAtLeast))
	w.Preallocate = divided(s, w.Preallocate)
	w.Drops = divided(s, w.Drops)
	return w
}

func (s *shrinker) crash(c scenario.CrashPlan) scenario.CrashPlan {
	c.AfterTransactions, c.AfterWALBytes, c.After = divided(s, c.AfterTransactions), divided(s, c.AfterWALBytes), divided(s, c.After)
	c.OldSegments = divided(s, c.OldSegments*int(s.segment))
	c.Again = slices.Clone(c.Again)
	for i := range c.Again {
		c.Again[i].After = divided(s, c.Again[i].After)
	}
	return c
}

// route leaves the latency of a fetch to the machine, which knows how many fetches it stands for.
func (s *shrinker) route(r scenario.RoutePlan, kind scenario.WorkloadKind) scenario.RoutePlan {
	link, target := &r.Standby, &r.Target
	r.Detect, link.Query, link.CutAt, link.CutFor = divided(s, r.Detect), divided(s, link.Query), divided(s, link.CutAt), divided(s, link.CutFor)
	target.Time, target.WALBytes = divided(s, target.Time), divided(s, target.WALBytes)
	if kind != scenario.Load { // which has the same few commits at any size
		target.Transaction = divided(s, target.Transaction)
	}
	return r
}

func (s *shrinker) disk(d hardware.Disk) hardware.Disk {
	if d.Size > 0 {
		d.Size = max(1, divided(s, d.Size)-s.omittedBytes)
	}
	return d
}

func (s *shrinker) settings(c config.Settings) config.Settings {
	if c.WALBuffers < 0 {
		c.WALBuffers = min(c.SharedBuffers/32, int(c.WALSegmentSize/pg.BlockSize))
	}
	c.WALBuffers = max(c.WALBuffers/int(min(s.segment, c.WALSegmentSize/usualLeastSegment)), minWALBuffers)
	forWorkers := int64(config.BuffersPerWorker * max(c.ParallelRedoWorkers, c.OnDemandDrainWorkers))
	c.SharedBuffers = flooredAloud(s, c.SharedBuffers, max(s.leastPool, forWorkers), floorEffect, "shared_buffers", "fewer pages are evicted, and the checkpoint writes more")

	c = s.walSizes(c)
	if s.checkpoints {
		c.CheckpointTimeout = flooredAloud(s, c.CheckpointTimeout, minCheckpointTimeout, float64(s.factor), "checkpoint_timeout", "timed checkpoints are too rare")
	} else {
		c.CheckpointTimeout = floored(s, c.CheckpointTimeout, minCheckpointTimeout)
	}

	// Shorter rounds of fewer pages keep the background writer's rate, and its round small beside the pool.
	for step := min(int(s.factor), mostBgwriterSteps(c)); step > 1; step-- {
		if c.BgwriterLRUMaxPages%step == 0 {
			c.BgwriterLRUMaxPages, c.BgwriterDelay = c.BgwriterLRUMaxPages/step, c.BgwriterDelay/host.Time(step)
			break
		}
	}
	c.WALPipelineQueueSize = floored(s, c.WALPipelineQueueSize, minQueue)
	c.OnDemandIndexLimit = divided(s, c.OnDemandIndexLimit)
	c.WALRetrieveRetryInterval = divided(s, c.WALRetrieveRetryInterval)
	if c.MaxStandbyStreamingDelay > 0 {
		c.MaxStandbyStreamingDelay = divided(s, c.MaxStandbyStreamingDelay)
	}
	return c
}

// mostBgwriterSteps is into how many rounds a miniature may cut one of the background writer's.
func mostBgwriterSteps(c config.Settings) int {
	return min(c.BgwriterLRUMaxPages/minBgwriterPages, 100)
}
