package run

import (
	"context"

	"walsim/engine/config"
	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/server"
	"walsim/engine/server/replication"
	"walsim/sim/check/ledger"
	"walsim/sim/machine"
	"walsim/sim/machine/clock"
	"walsim/sim/machine/hardware"
	"walsim/sim/run/result"
	"walsim/sim/run/route"
	"walsim/sim/run/trace"
	"walsim/sim/scenario"
	"walsim/sim/workload"
)

// crashPlan is the part of a plan that decides what happens up to the crash.
type crashPlan struct {
	Seed     uint64
	Scale    hardware.Scale
	Workload scenario.WorkloadPlan
	Crash    scenario.CrashPlan
	Settings config.Settings
	Disk     hardware.Disk
	Host     hardware.Host
	Trace    bool
}

func crashPlanOf(p scenario.Plan, scale hardware.Scale, traced bool) crashPlan {
	p.Crash.Again = nil
	return crashPlan{p.Seed, scale, p.Workload, p.Crash, p.Settings, p.Disk, p.Host, traced}
}

func (p crashPlan) factor() trace.Factor { return trace.Factor(p.Scale.Volume) }

// commitFactor is how many commits each stands for. A load has the same few at any size.
func (p crashPlan) commitFactor() trace.Factor {
	if p.Workload.Kind == scenario.Load {
		return 1
	}
	return p.factor()
}

func (p crashPlan) machine(disk hardware.Disk, start host.Time, stage scenario.Stage) machine.Config {
	return machine.Config{Faults: p.faults(stage), Host: p.Host, Disk: disk, Scale: p.Scale, Seed: p.Seed + uint64(start)}
}

// trial is clients at work on a fresh database, up to the planned crash.
type trial struct {
	*instance
	plan     crashPlan
	workload *workload.Workload
	ledger   *ledger.Ledger
	session  *workload.Session // nil if the server never opened
	live     *trace.Live       // nil unless traced
	// These are nil unless the plan keeps an archive.
	primary *route.History
	journal *ledger.Journal

	began        trace.Mark
	origin       pg.LSN
	over         bool
	commits      int64
	commitTime   host.Time
	worstCommit  host.Time
	checkpoints  int
	preallocated int64
	latencies    trace.Latencies
	cycle        cycle
}

// runTrial returns with the machine paused at the crash, and calls watch often on the way. The caller closes it.
func runTrial(ctx context.Context, plan crashPlan, watch func(*trial)) (*trial, error) {
	t, err := startTrial(ctx, plan, nil)
	if err != nil {
		return nil, err
	}
	t.runClients(watch)
	if err := ctx.Err(); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// startTrial returns once the server has opened. standby is nil unless one will connect to it.
func startTrial(ctx context.Context, plan crashPlan, standby *replication.Slot) (*trial, error) {
	collect()
	t := &trial{plan: plan, workload: workload.New(plan.Workload, plan.Seed)}
	t.latencies = trace.Latencies{Factor: plan.factor(), Rate: plan.Workload.Rate, Clients: plan.Workload.Clients}
	image, history, err := setUp(t.workload, plan)
	if err != nil {
		return nil, err
	}
	t.ledger, t.primary = t.workload.NewLedger(), history
	config := server.Config{Settings: plan.Settings, HoldCheckpoints: plan.Crash.HoldCheckpoints, Standby: standby, Notify: t.notify}
	if history != nil {
		t.journal = t.ledger.KeepJournal(func() host.Time { return t.Now() })
		config.Flushed = func(lsn pg.LSN) { history.Flushed(t.Peek(), t.Now(), lsn) }
	}
	t.instance = boot(ctx, clock.New(0), plan.machine(plan.Disk, 0, scenario.DuringWorkload), image, config)
	if t.await(&t.ready) {
		t.preallocate()
	}
	return t, nil
}

// runClients returns with the machine paused at the crash.
func (t *trial) runClients(watch func(*trial)) {
	t.began, t.origin = trace.MarkOf(t.Machine), t.server.Status().Inserted
	if t.primary != nil {
		t.primary.Begin(t.began.At)
	}
	if t.plan.Trace {
		archived := func(end pg.LSN) pg.LSN { return route.FinishedSegmentsEnd(t.server.Format(), end, t.plan.Scale) }
		t.live = trace.NewLive(t.Machine, t.server, t.plan.factor(), t.loadedForks(), t.workload.Name, archived)
	}
	if t.alive() {
		t.work(watch)
	}
}

// loadedForks are the relations to watch. A load has none yet, so it watches those that it will make.
func (t *trial) loadedForks() []workload.Fork {
	plan := t.plan.Workload
	if plan.Kind == scenario.Load {
		plan.Kind = scenario.TPCBLike
	}
	return workload.New(plan, t.plan.Seed).Forks()
}

func (t *trial) preallocate() {
	if w := t.plan.Workload; w.Preallocate != 0 {
		t.do("preallocation", func() {
			var refused error
			if err := pg.Catch(func() { t.preallocated, refused = t.server.Preallocate(w.Preallocate, w.ForcePreallocate) }); err != nil {
				refused = err
			}
			t.failure = refused
		})
	}
}

func (t *trial) notify(e server.Event) {
	t.followCheckpoints(e)
	if t.live != nil {
		t.live.Notify(e)
	}
}

func (t *trial) work(watch func(*trial)) {
	crash := t.plan.Crash
	env := workload.Env{
		Scheduler: t.Machine, Connect: t.server.Connect, Clients: t.plan.Workload.Clients,
		Limit: crash.AfterTransactions, Committed: t.committed, Done: t.end,
	}
	if crash.Inside != "" {
		env.Limit = 0
	}
	if w := t.plan.Workload; w.WALRate > 0 && w.Rate == 0 {
		env.Due = t.walDue
	}
	t.session = t.workload.Start(t.ledger, env)
	// The WAL's length is looked at on a fixed grid, so that tracing does not move the crash.
	const grid = 250 * host.Microsecond
	for !t.over && t.alive() {
		now := t.Time()
		if due := t.NextDue(); due < host.Never && t.done() < 1 {
			now = max(now, due-1) // nothing can change before then
		}
		until := now - now%grid + grid
		if crash.AfterWALBytes == 0 && !crash.Steady {
			until += 20 * grid
		}
		if crash.After > 0 {
			until = min(until, t.began.At+crash.After)
		}
		if t.live != nil {
			until = min(until, t.live.Next)
		}
		t.Run(until)
		if t.live != nil && t.Time() >= t.live.Next {
			t.live.Sample()
		}
		t.over = t.over || t.done() >= 1 && (crash.AfterWALBytes == 0 || t.Time()%grid == 0)
		if t.surveying() {
			t.lookAtCycle()
		}
		watch(t)
	}
	if t.surveying() {
		return
	}
	giveUp := t.commits + patientCommits
	t.seek(crash.Inside, t.plan.Seed, func() bool { return t.commits < giveUp })
}

// done is the share of the way to the planned crash.
func (t *trial) done() float64 {
	const loadedBytesPerRow = 130 // only for the progress bar
	switch crash := t.plan.Crash; {
	case crash.AfterTransactions > 0:
		return float64(t.commits) / float64(crash.AfterTransactions)
	case crash.AfterWALBytes > 0:
		return float64(t.walBytes()) / float64(crash.AfterWALBytes)
	case crash.After > 0:
		return float64(t.Time()-t.began.At) / float64(crash.After)
	case crash.Steady:
		return float64(t.cycle.events) / float64(2*len(t.cycle.ends)+1)
	}
	return min(0.99, float64(t.walBytes())/float64(t.plan.Workload.Accounts*loadedBytesPerRow))
}

func (t *trial) walBytes() int64 { return int64(t.server.Status().Inserted - t.origin) }

func (t *trial) committed(timing workload.Timing) {
	t.commits++
	if t.journal != nil {
		t.journal.Count(timing.XID)
	}
	t.latencies.Add(t.Now(), timing.Queued, timing.Running, 0)
	t.commitTime, t.worstCommit = t.commitTime+timing.Committing, max(t.worstCommit, timing.Committing)
	if t.live != nil {
		t.live.Commit()
	}
	if t.commits == t.plan.Crash.AfterTransactions {
		t.end()
	}
}

func (t *trial) end() {
	t.over = true
	t.Pause()
}

func (t *trial) duration() host.Time { return max(1, t.Time()-t.began.At) }

func (t *trial) commitsPerS() float64 { return float64(t.commits) / t.duration().Seconds() }

// keptUp reports whether the clients have a fixed rate, and were not left behind by it.
func (t *trial) keptUp() bool {
	const tolerance = 20 // a twentieth of the run
	if t.plan.Workload.Rate == 0 || t.session == nil {
		return false
	}
	lag := t.session.Lag(t.Time())
	return lag <= t.duration()/tolerance || lag.Seconds()*t.plan.Workload.Rate <= float64(t.plan.Workload.Clients)
}

// normalRate is the fixed rate if the clients keep up with it, and otherwise the rate that they reach.
func (t *trial) normalRate(day result.Everyday) float64 {
	if t.keptUp() {
		return t.plan.Workload.Rate
	}
	return day.CommitsPerS
}

func (t *trial) report() result.Workload {
	f := t.plan.factor()
	segments := func(n int64) int64 { return (f.Count(n) + int64(t.plan.Scale.Segment)/2) / int64(t.plan.Scale.Segment) }
	report := result.Workload{
		DurationS: f.Seconds(t.duration()), Transactions: t.plan.commitFactor().Count(t.commits), CommitsPerS: t.commitsPerS(),
		CommitLatencyMs: trace.MeanMs(t.commitTime, t.commits), WorstCommitLatencyMs: trace.MeanMs(t.worstCommit, 1),
		WALBytes: f.Count(t.walBytes()), Checkpoints: t.checkpoints,
		SegmentsCreated: segments(t.server.Status().SegmentsCreated), SegmentsPreallocated: segments(t.preallocated),
		SegmentSyncS: f.Seconds(t.server.Status().SegmentSyncTime),
		Device:       trace.Span{From: t.began, To: trace.MarkOf(t.Machine)}.Device(),
		Everyday:     t.everyday(),
	}
	if t.failure != nil {
		report.Error = t.failure.Error()
	}
	return report
}
