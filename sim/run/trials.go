package run

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/recovery/strategy"
	"walsim/engine/server"
	"walsim/sim/machine/vfs"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// trialCommits is enough to measure a rate to a few percent.
const trialCommits = 600

// trials are the side runs that lanes compare themselves with. Each runs once.
type trials struct {
	mu   sync.Mutex
	done []trialOutcome
}

type trialOutcome struct {
	plan crashPlan
	result.Workload
	indexLag   pg.LSN
	normalRate float64
	moment     host.Time // of a steady crash, from the workload's start
}

func (t *trials) outcome(ctx context.Context, plan crashPlan) trialOutcome {
	return t.watchedOutcome(ctx, plan, func(float64) {})
}

func (t *trials) watchedOutcome(ctx context.Context, plan crashPlan, progress func(float64)) trialOutcome {
	t.mu.Lock()
	defer t.mu.Unlock()
	plan.Trace, plan.Crash.KeepsArchive = false, false
	if at := slices.IndexFunc(t.done, func(o trialOutcome) bool { return reflect.DeepEqual(o.plan, plan) }); at >= 0 {
		return t.done[at]
	}
	run, err := runTrial(ctx, plan, func(run *trial) {
		run.forgetWAL(run.origin) // since a side run is never recovered
		progress(run.done())
	})
	if err != nil {
		return trialOutcome{} // cancelled, and the lane's result is thrown away
	}
	defer run.Close()
	report := run.report()
	t.done = append(t.done, trialOutcome{plan, report, run.server.IndexLag, run.normalRate(report.Everyday), run.moment(plan.Crash.CycleShare)})
	return t.done[len(t.done)-1]
}

// normalRate is how fast a lane's clients would commit had nothing crashed. That is
// the workload's own rate, unless the lane has another disk or other clients.
func (c *crash) normalRate(ctx context.Context, lane lanePlan) float64 {
	plan := c.plan
	if lane.Frugal || lane.Resume.Clients == 0 || plan.Workload.Kind == scenario.Load {
		return 0
	}
	if lane.Disk == plan.Disk && lane.Resume.Clients == plan.Workload.Clients && (c.commits >= trialCommits || plan.Crash.Steady) {
		return c.rate
	}
	plan.Disk, plan.Workload.Clients = lane.Disk, lane.Resume.Clients
	plan.Crash = scenario.CrashPlan{AfterTransactions: min(trialCommits, max(c.commits, settlingCommits)), HoldCheckpoints: true}
	return c.outcome(ctx, plan).normalRate
}

// indexUpkeep is what keeping instant's index does to a running server.
type indexUpkeep struct {
	lag       pg.LSN
	costShare float64
	everyday  *result.Everyday
}

// filesFor returns the files that a lane finds. All lanes share one crash, so an
// instant lane's index is made from that crash's WAL, and is as far behind as it
// was in a second run of the workload that really wrote one.
func (c *crash) filesFor(ctx context.Context, lane lanePlan) (*vfs.Image, indexUpkeep) {
	var upkeep indexUpkeep
	if !lane.Strategy.Can(strategy.KeepIndex) || c.plan.Settings.KeepPageIndex {
		return c.withCache(c.image), upkeep
	}
	if plan := c.plan; c.workload != nil {
		plan.Settings.KeepPageIndex, plan.Settings.PageIndexInterval = true, lane.Settings.PageIndexInterval
		indexed := c.outcome(ctx, plan)
		upkeep.lag, upkeep.everyday = indexed.indexLag, &indexed.Everyday
		if rate := c.result.Workload.Everyday.CommitsPerS; plan.Workload.Kind == scenario.Load || rate == 0 {
			upkeep.costShare = 1 - c.result.Workload.DurationS/indexed.DurationS
		} else {
			upkeep.costShare = 1 - indexed.Everyday.CommitsPerS/rate
		}
	}
	collect()
	image := c.image.Clone()
	// A failure leaves a shorter index or none, and recovery then scans.
	_ = server.DeriveIndex(image.FS(), lane.Settings, c.flushed-min(upkeep.lag, c.flushed))
	return c.withCache(image), upkeep
}
