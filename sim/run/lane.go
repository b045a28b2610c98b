package run

import (
	"context"
	"fmt"

	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/recovery/redo"
	"walsim/engine/server"
	"walsim/sim/check/ledger"
	"walsim/sim/machine/clock"
	"walsim/sim/machine/vfs"
	"walsim/sim/run/result"
	"walsim/sim/run/route"
	"walsim/sim/run/trace"
	"walsim/sim/scenario"
)

// lanePlan is the part of a plan that decides one lane, given the crash.
type lanePlan struct {
	scenario.LanePlan
	Resume     scenario.ResumePlan
	Again      []scenario.RecrashPlan
	Unverified bool
	Frugal     bool
}

func lanePlanOf(p scenario.Plan, index int, options Options) lanePlan {
	plan := lanePlan{p.Lanes[index], p.Resume, p.Crash.Again, options.Unverified, options.Frugal}
	plan.Label, plan.Description = "", ""
	return plan
}

// lane is one recovery of a crash, through as many servers as further crashes make it take.
type lane struct {
	*instance // the current one
	crash     *crash
	plan      lanePlan
	factor    trace.Factor
	progress  func(float64)
	ledger    *ledger.Ledger
	upkeep    indexUpkeep
	survey    *trace.Survey // of the WAL that it has to replay
	result    result.Recovery

	// origin is the crash on the lane's clock, and started is as in result.Recovery.
	origin, started host.Time
	downSince       host.Time // host.Never while a primary serves the clients
	deviceFrom      trace.Mark

	archive *route.Archive // of a restore
	holds   commitRange
	settled bool // a second server has opened, and so the commits that it holds are known
	standby

	log     trace.Log
	series  *trace.Series // nil unless traced
	pages   *trace.PageMap
	crashes []float64
	paused  *pausedLane // nil unless the lane is run again for a probe
	timeline
	clients
	service
}

func newLane(ctx context.Context, c *crash, plan lanePlan, progress func(float64)) *lane {
	l := &lane{crash: c, plan: plan, factor: c.plan.factor(), progress: progress, log: trace.Log{Factor: c.plan.factor()}}
	l.result = result.Recovery{Strategy: plan.Strategy.String(), Via: string(plan.Route.Via), Disk: plan.Disk.Profile, NormalCommitsPerS: c.normalRate(ctx, plan)}
	l.result.CheckedAgainst = string(plan.CheckedAgainst())
	l.latencies = trace.Latencies{Factor: l.factor, Rate: c.plan.Workload.Rate, Clients: plan.Resume.Clients}
	l.result.DiskFigures = result.DiskFigures{
		IOPS: plan.Disk.IOPS, BytesPerS: plan.Disk.BytesPerS, ReadLatencyMs: trace.MeanMs(plan.Disk.ReadLatency, 1), WriteLatencyMs: trace.MeanMs(plan.Disk.WriteLatency, 1),
	}
	l.replays(c.survey)
	l.noteUnusedStrategies()
	if c.workload != nil {
		l.result.Everyday = new(c.result.Workload.Everyday)
	}
	if c.ledger != nil && !plan.Unverified && !l.usesBackup() {
		l.ledger = c.ledger.Clone()
	}
	if c.plan.Trace {
		l.series = trace.NewSeries(0, l.factor)
	}
	return l
}

func (l *lane) replays(survey *trace.Survey) {
	l.survey, l.result.WALReplayedBytes = survey, l.factor.Count(int64(survey.End-survey.Redo))
}

// usesBackup reports whether the lane starts from the workload's base backup.
func (l *lane) usesBackup() bool {
	return l.plan.Route.Via != scenario.ViaRestart && l.crash.primary != nil
}

// play runs every server of the lane, for as long as there is anything to measure.
func (l *lane) play(ctx context.Context) {
	c, plan := l.crash, l.plan
	switch plan.Route.Via {
	case scenario.ViaFailover:
		l.failOver(ctx)
	case scenario.ViaCatchUp:
		l.catchUp(ctx)
	case scenario.ViaRestore:
		l.restore(ctx)
	default:
		l.restart(ctx)
	}
	l.result.StartedS = l.factor.Seconds(l.started - l.origin)
	for _, again := range plan.Again {
		l.live(l.booted.At + again.After)
		l.seek(again.Inside, c.plan.Seed, l.attend)
		if !l.alive() {
			break
		}
		l.start(ctx, l.crashAgain(again.Kind), l.Time())
	}
	l.live(host.Never)
}

// restart boots the crashed server's own files.
func (l *lane) restart(ctx context.Context) {
	var image *vfs.Image
	image, l.upkeep = l.crash.filesFor(ctx, l.plan)
	if l.upkeep.everyday != nil {
		l.result.Everyday = l.upkeep.everyday
	}
	collect()
	l.waitBeforeStart(result.PhaseDetect, l.plan.Route.Detect, "")
	l.start(ctx, image, l.started)
}

func runLane(ctx context.Context, c *crash, plan lanePlan, progress func(float64)) result.Recovery {
	l := newLane(ctx, c, plan, progress)
	l.play(ctx)
	l.report()
	if l.alive() {
		l.verifyToTheEnd()
	}
	if l.failure != nil {
		l.problem(result.FoundByEngine, result.WhileRunning, l.failure.Error())
	}
	l.close()
	l.result.Verified = len(l.result.Problems) == 0 && l.checks()
	progress(1)
	return l.result
}

func (l *lane) serverConfig() server.Config {
	return server.Config{Settings: l.plan.Settings, Strategy: l.plan.Strategy, TimingOnly: l.crash.judge.TimingOnly}
}

func (l *lane) start(ctx context.Context, image *vfs.Image, at host.Time) {
	if l.instance != nil { // a standby's primary is on the same clock
		l.startOn(ctx, l.Clock, image)
	} else {
		l.startOn(ctx, clock.New(at), image)
	}
}

func (l *lane) startOn(ctx context.Context, on *clock.Clock, image *vfs.Image) {
	config := l.serverConfig()
	config.Notify, config.Upstream = l.notify, l.upstream()
	l.pages = l.survey.NewPageMap(l.factor)
	if l.series != nil || l.plan.Strategy.ReplaysByPage() {
		now := func() host.Time { return l.Now() }
		config.Redone = func(id pg.PageID, lsn pg.LSN, by redo.Agent) {
			l.pages.Redone(id, lsn, by, now)
			if by == redo.ByQuery {
				l.stalls.Replayed(id, now())
			}
		}
	}
	if l.paused != nil {
		l.paused.booting(image)
		config.Redone, config.Passed = l.paused.redone, l.paused.passed
	}
	hardware := l.crash.plan.machine(l.plan.Disk, on.Time(), scenario.DuringRecovery)
	hardware.Scale.Pool = l.plan.PoolShrink
	// Only a fault or a further crash can change WAL that was surveyed. A real server that is
	// still running may recycle its own, but that shows in each page's header.
	if l.plan.Route.Via == scenario.ViaRestart && len(l.crashes) == 0 && hardware.Faults == (vfs.Faults{}) {
		config.WALCheckedTo = l.survey.End
	}
	l.instance = boot(ctx, on, hardware, image, config)
	l.timeline, l.clients, l.querying = newTimeline(trace.MarkOf(l.Machine)), clients{}, false
	l.deviceFrom = l.booted
	if l.series != nil {
		l.series.Boot(l.Machine)
	}
}

// shareBeforeOpening is of a lane's progress.
const shareBeforeOpening = 0.6

// nextLook is how far the machine may run before the lane looks at it again.
func (l *lane) nextLook() host.Time {
	if l.role == catchingUp { // the lane has to see the end of that for itself
		const longest, shortest = 5 * host.Millisecond, 20 * host.Microsecond
		return l.Time() + max(shortest, host.Time((1-l.walShare())*float64(longest)))
	}
	return l.Time() + 50*host.Millisecond
}

// live runs the current server until a crash is due, or, if none is, until there is nothing left to measure.
func (l *lane) live(crashAt host.Time) {
	for l.alive() && l.Time() < crashAt {
		if !l.attend() {
			if crashAt == host.Never {
				return
			}
			l.stopClients()
		}
		until := min(crashAt, l.nextLook())
		if l.stopAt > l.Time() {
			until = min(until, l.stopAt)
		}
		if l.series != nil {
			until = min(until, l.series.Next)
		}
		if l.paused != nil {
			until = l.paused.bound(until)
		}
		l.Run(until)
		if l.series != nil && l.Time() >= l.series.Next {
			l.sample()
		}
		if l.resumed && crashAt == host.Never && l.paused == nil { // no recovery or probe will read it
			l.forgetWAL(l.resumeLSN)
		}
		if l.origin == 0 {
			l.progress(shareBeforeOpening * l.walShare())
		}
	}
}

// attend verifies a server that has just opened, and lets the clients in. It
// reports whether there is anything left to measure.
func (l *lane) attend() bool {
	l.attendStandby()
	if l.ready && !l.resumed {
		l.verifyOpening()
		if !l.alive() {
			return false
		}
		l.resume()
	}
	return !l.resumed || !l.recovered() || !l.clientsAreThrough()
}

func (l *lane) recovered() bool { return l.ready && (l.drained || !l.deferring) }

func (l *lane) walShare() float64 { return l.survey.Share(l.server.Recovery.Position) }

func (l *lane) sample() {
	if l.series != nil {
		l.series.Sample(l.Machine, l.walShare())
	}
}

func (l *lane) crashAgain(kind scenario.CrashKind) *vfs.Image {
	l.sample()
	l.cutPhaseShort()
	l.closeService(l.Time())
	l.log.Add(l.Time(), "CRASH", fmt.Sprintf("%s crash", kind))
	l.crashes = append(l.crashes, l.factor.Seconds(l.Time()))
	l.result.CrashedInside = append(l.result.CrashedInside, l.instants()...)
	image, _ := l.Crash(kind == scenario.PowerLoss)
	if l.ledger != nil {
		l.ledger.Crash()
	}
	if l.link != nil {
		l.link.Disconnect()
	}
	l.switchOff()
	l.result.Opened, l.result.BackgroundCheckpoint = false, nil
	return image
}

func (l *lane) switchOff() {
	l.result.Faults += l.struck()
	l.Close()
}

// close also ends a standby's primary.
func (l *lane) close() {
	if l.link != nil {
		l.link.CrashPrimary(true)
	}
	l.switchOff()
}

// report completes the figures. What follows it is only checking, and is not timed.
func (l *lane) report() {
	l.sample()
	l.cutPhaseShort()
	l.result.Log, l.log.Lines = l.log.Lines, nil
	l.reportBacklog()
	l.boundFailover()
	l.reportClients()
	if late := l.result.BackgroundCheckpoint; late != nil {
		late.WatchedToS = l.factor.Seconds(l.Time())
	}
	l.reported = true
	if l.series != nil {
		l.result.Trace = &result.Trace{Cells: l.pages.Cells, CrashesS: l.crashes, Latency: l.overTime}
		l.series.Fill(l.result.Trace, &l.latencies)
	}
	l.result.CountFrom(l.factor.Seconds(l.origin))
}
