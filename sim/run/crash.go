package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"walsim/engine/access"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/server"
	"walsim/engine/storage/walfile"
	"walsim/sim/check/ledger"
	"walsim/sim/machine/hardware"
	"walsim/sim/machine/vfs"
	"walsim/sim/run/miniature"
	"walsim/sim/run/result"
	"walsim/sim/run/route"
	"walsim/sim/run/trace"
	"walsim/sim/scenario"
	"walsim/sim/workload"
)

// ErrNoControlFile means that a crash left nothing to start a recovery from.
var ErrNoControlFile = errors.New("the crashed server left no usable " + pg.ControlPath)

// crash is what survived, frozen. Lanes only read it.
type crash struct {
	asked   crashPlan
	plan    crashPlan // with the rate that asked leaves to be found
	result  result.Result
	image   *vfs.Image
	survey  *trace.Survey
	flushed pg.LSN

	// Without a workload the files are someone else's, and only the judge can check them.
	workload  *workload.Workload
	ledger    *ledger.Ledger
	judge     Judge
	isStandby bool // the files have a standby.signal

	// primary and journal are what the lanes that do not restart need, and nil if there are none.
	primary *route.History
	journal *ledger.Journal

	history miniature.History
	moment  host.Time // of the crash from the workload's start, if it was planned by time
	commits int64
	rate    float64 // of commits in normal running
	trials
}

// Judge checks recoveries of files that come with no ledger.
type Judge struct {
	// Check examines the database as a server opens, and again once it is fully recovered. Nil checks nothing.
	Check func(access.View) (digest string, problems []string)
	// Finished, if not nil, gets a lane's files after a clean shutdown.
	Finished func(lane scenario.LanePlan, files host.FS) error
	// TimingOnly is for WAL whose pages cannot be rebuilt.
	TimingOnly bool
	// Stats, if the caller has them, spare reading the WAL an extra time where no lane follows single pages.
	Stats *wal.Stats
	// Archive, if not nil, is for files that have a recovery.signal or a standby.signal. Its Open is nil if only pg_wal has WAL.
	Archive *route.Archive
	// Survey, if not nil, stands in for reading pg_wal from pg_control's redo point on.
	Survey func() *trace.Survey
}

// Lanes recovers crashed files that no workload made, at full size and with no clients.
func Lanes(ctx context.Context, image *vfs.Image, plan scenario.Plan, judge Judge, options Options) (*result.Result, error) {
	plan.Resume = scenario.ResumePlan{}
	c := &crash{plan: crashPlanOf(plan, hardware.FullSize, options.Trace), image: image, judge: judge}
	c.result = result.Result{Version: result.Version, Shrink: 1, Prices: result.ChangedPrices(plan.Host)}
	plan.Lanes = slices.Clone(plan.Lanes)
	for i := range plan.Lanes {
		if lane := &plan.Lanes[i]; lane.History != nil {
			lane.History = nil
			c.result.Caveats = append(c.result.Caveats, fmt.Sprintf("The settings of %q reach only its recovery: these files and their WAL are already written.", lane.Label))
		}
	}
	c.setRoutes(plan.Lanes)
	defers := slices.ContainsFunc(plan.Lanes, func(l scenario.LanePlan) bool { return l.Strategy.ReplaysByPage() })
	if judge.Stats != nil && !defers && !options.Trace {
		c.survey = trace.SurveyOf(judge.Stats)
	} else if judge.Survey != nil {
		c.survey = judge.Survey()
	} else if err := c.surveyWAL(func(pg.Rel) string { return "" }); err != nil {
		return nil, err
	}
	c.result.WAL, c.flushed = c.survey.WAL(c.plan.factor()), c.survey.End
	progress := newProgress(options.Progress, len(plan.Lanes))
	progress.workload(1)
	return (&Session{crash: c}).finish(ctx, &c.result, plan, nil, nil, options, progress)
}

// setRoutes has every lane come back as the caller's files ask to.
func (c *crash) setRoutes(lanes []scenario.LanePlan) {
	files, via := c.image.Clone().FS(), scenario.ViaRestart
	c.isStandby = host.Exists(files, pg.StandbySignalPath)
	if c.isStandby || host.Exists(files, pg.RecoverySignalPath) {
		via = scenario.ViaRestore
	}
	for i := range lanes {
		asked := &lanes[i].Route
		if asked.Via != via && asked.Via != scenario.ViaRestart {
			c.result.Caveats = append(c.result.Caveats, fmt.Sprintf("%q runs via %s, since that is what these files are for.", lanes[i].Label, via))
		}
		if spoils := asked.Archive.Fault != "" || asked.Archive.LosesLastSegment; spoils || asked.Target != (scenario.TargetPlan{}) {
			c.result.Caveats = append(c.result.Caveats, fmt.Sprintf("%q ignores its target, archive.fault and archive.last_segment, which are for a simulated workload.", lanes[i].Label))
		}
		*asked = scenario.RoutePlan{Via: via, Detect: asked.Detect, Archive: asked.Archive}
	}
}

func runWorkload(ctx context.Context, plan crashPlan, progress func(float64)) (*crash, error) {
	c := &crash{asked: plan, plan: plan}
	// Trial runs may come first, and share the progress bar with the one that crashes.
	left := 1.0
	nextShare := func(share float64) func(float64) {
		from, length := 1-left, left*share
		left -= length
		return func(done float64) { progress(from + length*done) }
	}
	if plan.Workload.WALRate > 0 {
		c.plan.Workload.Rate = c.rateForWAL(ctx, nextShare(1.0/3))
	}
	plan = c.plan
	var steady trialOutcome
	if plan.Crash.Steady {
		// A seed always gives one run, so the cycle that a survey finds is the cycle that will crash.
		steady = c.watchedOutcome(ctx, plan, nextShare(0.5))
		plan.Crash.After = steady.moment
	}
	var unpreallocated *result.Workload
	if without := plan; plan.Workload.Preallocate != 0 { // first, so that its memory serves the crash
		without.Workload.Preallocate = 0
		unpreallocated = new(c.outcome(ctx, without).Workload)
	}
	last := nextShare(1)
	t, err := runTrial(ctx, plan, func(t *trial) { last(t.done()) })
	if err != nil {
		return nil, err
	}
	defer t.Close()
	if err := c.freeze(t); err != nil {
		return nil, err
	}
	c.result.Workload.Unpreallocated, c.moment = unpreallocated, plan.Crash.After
	if plan.Crash.Steady {
		c.result.Workload.Everyday, c.rate = steady.Everyday, steady.normalRate
	}
	return c, ctx.Err()
}

// freeze crashes a trial's machine, and keeps what survives.
func (c *crash) freeze(t *trial) error {
	plan := t.plan
	state, f := t.server.Status(), plan.factor()
	if t.primary != nil {
		t.primary.Finish(t.Peek(), t.Time())
		t.journal.Close()
		c.primary, c.journal = t.primary, t.journal
	}
	c.workload, c.ledger, c.flushed, c.commits = t.workload, t.ledger, state.Flushed, t.commits
	c.history = miniature.History{Checkpoints: t.cycle.all, Crash: t.mark(), Commits: t.commits}
	var loss vfs.Loss
	c.image, loss = t.Crash(plan.Crash.Kind == scenario.PowerLoss)
	c.result = result.Result{Version: result.Version, Shrink: plan.Scale.Volume, Workload: t.report()}
	c.result.Prices = result.ChangedPrices(plan.Host)
	c.rate = t.normalRate(c.result.Workload.Everyday)
	if err := c.surveyWAL(t.workload.Name); err != nil {
		return err
	}
	c.result.Damage = result.Damage{
		Kind: string(plan.Crash.Kind), LostBuffers: f.Count(state.Buffers.Dirty), LostCachePages: f.Count(loss.LostPages),
		LostWALBytes: int64(max(state.Inserted, c.survey.End) - c.survey.End), OpenTransactions: c.ledger.Crash(),
		Inside: t.instants(), Faults: t.struck(),
	}
	c.listTornPages(loss.Torn)
	if t.live != nil {
		live := t.live.Finish(loss, c.cacheAfter)
		live.Clients, live.BufferPoolPages = plan.Workload.Clients, f.Count(int64(plan.Settings.SharedBuffers))
		live.SegmentBytes = plan.Settings.WALSegmentSize * int64(plan.Scale.Segment)
		live.Unsynced = !plan.Settings.Fsync
		c.result.Live = live
	}
	return nil
}

func (c *crash) surveyWAL(name trace.Namer) error {
	files := c.image.Clone().FS()
	control, err := server.ReadControl(files)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoControlFile, err)
	}
	format, err := walfile.FormatOf(files, control)
	if err != nil {
		return err
	}
	if c.judge.Stats != nil {
		format.CheckedTo = c.judge.Stats.End
	}
	c.survey = trace.NewSurvey(files, format, control.Copy.Redo, walfile.NoLimit, name)
	c.result.WAL = c.survey.WAL(c.plan.factor())
	return nil
}

// surveyHistory is of the workload's WAL from one record's end up to an LSN.
func (c *crash) surveyHistory(from, to pg.LSN) *trace.Survey {
	h := c.primary
	return trace.NewSurvey(h.Files.Clone().FS(), h.Format, h.Format.RecordStart(max(from, h.Origin)), to, c.workload.Name)
}

func (c *crash) listTornPages(torn []vfs.Place) {
	const listed = 20
	damage, forks := &c.result.Damage, c.workload.Forks()
	for _, place := range torn {
		if !strings.HasPrefix(place.Path, "base/") {
			continue
		}
		damage.TornPages += int64(c.plan.Scale.Volume)
		at := slices.IndexFunc(forks, func(fork workload.Fork) bool { return fork.ID.Path(0) == place.Path })
		if at >= 0 && len(damage.Torn) < listed {
			damage.Torn = append(damage.Torn, trace.Namer(c.workload.Name).Page(forks[at].ID.Page(pg.BlockNumber(place.Offset/pg.BlockSize))))
		}
	}
}

// withCache puts the page cache as the plan wants recovery to find it.
func (c *crash) withCache(image *vfs.Image) *vfs.Image {
	if crash := c.plan.Crash; c.workload != nil && crash.Kind == scenario.ProcessCrash && crash.Cache != scenario.CacheKept {
		if crash.Cache == scenario.CacheWarm {
			return warmed(image, c.workload, c.plan)
		}
		return image.WithCache(false)
	}
	return image
}

func (c *crash) cacheAfter(before result.CellState) result.CellState {
	switch crash := c.plan.Crash; {
	case crash.Kind == scenario.PowerLoss || crash.Cache == scenario.CacheCold:
		return 0
	case crash.Cache == scenario.CacheWarm:
		return result.InCache
	}
	return before & (result.InCache | result.DirtyInCache)
}
