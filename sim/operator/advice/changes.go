package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"walsim/engine/config"
	"walsim/engine/format/pg"
	"walsim/engine/recovery/strategy"
	"walsim/sim/operator/diagnosis"
	"walsim/sim/operator/question"
	"walsim/sim/operator/trial"
	"walsim/sim/scenario"
)

// The versions that brought the settings.
const (
	SyncfsSince   = 14
	PrefetchSince = 15
	lz4Since      = 15
)

// candidate is a change to try. None touches fsync or full_page_writes: no
// amount of downtime is worth the data.
type candidate struct {
	Change
	setup trial.Setup
	// everyDay has the settings, as names and values in turn, that the change gives normal running.
	everyDay []string
	// sameWork says that redo computes what it did before, so it cannot beat the log's CPU time.
	sameWork bool
}

// yardstick is the crash that changes are measured against.
type yardstick struct {
	setup   trial.Setup
	outcome trial.Outcome
}

// inRecovery lists the changes that leave the crash as it was.
func (c *consultation) inRecovery(y yardstick, plan scenario.Plan) (all []candidate) {
	add := func(name, value string, since int, price string) {
		all = append(all, candidate{
			Change: Change{Title: name + " = " + value, Price: price, Since: since},
			setup:  y.setup.With("lanes[0]."+name, value), sameWork: name != "recovery_prefetch" || value == "on",
		})
	}
	if plan.Settings.RecoveryPrefetch {
		add("recovery_prefetch", "off", PrefetchSince, "None on a primary. A standby with the same setting may lag more.")
	} else {
		add("recovery_prefetch", "on", PrefetchSince, "None: only recovery reads it.")
	}
	if plan.Settings.RecoveryPrefetch && plan.Settings.MaintenanceIOConcurrency < 128 {
		add("maintenance_io_concurrency", "128", PrefetchSince, "Vacuum reads further ahead too, which is not simulated.")
	}
	if !plan.Settings.RecoveryInitSyncfs {
		add("recovery_init_sync_method", "syncfs", SyncfsSince, "None, but a start still waits for all that is unwritten on that file system, and Linux before 5.8 hides its errors.")
	}
	for _, info := range strategy.Table {
		if info.Origin == strategy.Released || info.OnlyIn == strategy.StandbyMode {
			continue
		}
		price := "None in normal running."
		if info.Abilities&strategy.DeferRedo != 0 {
			price = "Queries are slower, and checkpoints wait, until it is fully recovered."
		}
		all = append(all, candidate{
			Change: Change{Title: fmt.Sprintf("%s (%s)", info.Name, info.Origin), Patch: true, Price: price},
			setup:  y.setup.With("lanes[0].strategy", info.Name),
		})
	}
	return all
}

// inNormalRunning lists the changes under which the workload has to run again.
func (c *consultation) inNormalRunning(y yardstick, plan scenario.Plan) (all []candidate) {
	add := func(title, price string, sameWork bool, edits ...string) {
		all = append(all, candidate{Change: Change{Title: title, Price: price}, setup: y.setup.With(edits...), sameWork: sameWork})
	}
	addSetting := func(change Change, setup trial.Setup, settings ...string) {
		if setup.Crash.Moment != "" {
			setup = setup.AtRate(c.everyday.AskedCommitsPerS)
		}
		all = append(all, candidate{Change: change, setup: setup.With(settings...), everyDay: settings})
	}
	settings, pool := plan.Settings, scenario.Size(plan.Settings.SharedBuffers)*pg.BlockSize
	// Where the pool's size is only assumed, four times that might be less than the user has.
	if larger := 4 * pool; y.setup.IsSet("shared_buffers") && int64(larger) <= plan.Host.Memory/2 {
		price := "Memory, which the page cache loses."
		if !c.answered(question.Memory) {
			price += fmt.Sprintf(" It is only for a machine that has %s to spare, so check yours.", 2*larger)
		}
		addSetting(Change{Title: "shared_buffers = " + larger.String(), Price: price}, y.setup,
			"shared_buffers", larger.String(), "host.memory", (scenario.Size(plan.Host.Memory) - larger + pool).String())
	}
	if smaller := scenario.Size(settings.SharedBuffers/4) * pg.BlockSize; smaller >= 128<<20 && plan.Workload.Drops > 0 {
		addSetting(Change{Title: "shared_buffers = " + smaller.String(), Price: "More reads miss the pool."}, y.setup, "shared_buffers", smaller.String())
	}
	transactions := y.outcome.Workload.Transactions
	counted := plan.Workload.Kind != scenario.Load && transactions > 0 && float64(transactions) <= trial.Largest("crash.after_transactions")
	if counted && settings.FullPageWrites && settings.WALCompression == config.NoCompression {
		// The same work is compared, not the same bytes of WAL.
		same := y.setup
		if same.Crash.Moment == "" {
			same = same.With("crash.after_transactions", strconv.FormatInt(transactions, 10))
		}
		same.Shrink = y.outcome.Scenario.Shrink
		addSetting(Change{Title: "wal_compression = lz4", Since: lz4Since, Price: "CPU for each page image. The simulated pages compress far better than most, so expect less."},
			same, "wal_compression", "lz4")
	}
	add("read_ahead_kb = 4096 in the kernel", "Short scans may read more than they use.", true, "host.readahead_kb", "4096")
	if plan.Host.CPUQuota > 0 && plan.Host.CPUQuota < 1 {
		add("Lift the CPU limit", "Cores that other containers could have used.", true, "host.cpu_quota", "0")
	}
	if plan.Crash.OldSegments > 0 {
		add("Keep old WAL files from piling up", "Watching the archiver and the replication slots.", true, "crash.old_segments", "0")
	}
	if settings.MaxWALSize >= 8*settings.WALSegmentSize && settings.CheckpointTimeout.Seconds() >= 60 && !c.Worst.Behind {
		const mb = 1 << 20 // the unit of max_wal_size
		size, timeout := scenario.Size(settings.MaxWALSize/2/mb*mb).String(), fmt.Sprintf("%.0fs", settings.CheckpointTimeout.Seconds()/2)
		halved := y.setup
		halved.WALBytes /= 2
		addSetting(Change{Title: "Halve max_wal_size and checkpoint_timeout", Price: "Twice as many checkpoints, and their writes."},
			halved, "max_wal_size", size, "checkpoint_timeout", timeout)
	}
	return all
}

// chooseYardstick takes the crash of the answer or, if a deadline is asked about and the worst moment is slower, that.
func (c *consultation) chooseYardstick() yardstick {
	c.StartIsWorst = c.known.Has(question.Deadline) && c.Worst.Seconds > (1+Noise)*c.StartS
	if c.StartIsWorst {
		c.StartS = c.Worst.Seconds
		return c.worstRun
	}
	if c.base.Crash.Moment != "" {
		return c.worstRun // it has become the answer's crash
	}
	return yardstick{c.base, c.machines[0].Outcome}
}

func (c *consultation) rankChanges() error {
	y := c.chooseYardstick()
	plan, err := y.outcome.Scenario.Resolve()
	if err != nil {
		return err
	}
	disks, err := c.otherDisks(y, plan)
	if err != nil {
		return err
	}
	for _, each := range slices.Concat(c.inRecovery(y, plan), disks, c.inNormalRunning(y, plan)) {
		if !c.Log.Versions.MayHave(each.Since) {
			continue
		}
		change, err := c.try(y, each)
		if err != nil {
			return err
		}
		c.Changes = append(c.Changes, change)
	}
	slices.SortStableFunc(c.Changes, func(a, b Change) int { return cmp.Compare(a.Seconds, b.Seconds) })
	return nil
}

func (c *consultation) try(y yardstick, each candidate) (Change, error) {
	change := each.Change
	outcome, err := c.Try(each.Title, each.setup)
	if err != nil {
		return change, err
	}
	lane := outcome.Lane()
	change.Seconds = c.rebased(lane, false)
	if a := c.crash(); each.sameWork && a != nil && a.RedoCPUS() != nil {
		leastS := *a.RedoCPUS() / each.setup.RedoCores()
		change.Seconds += max(0, min(leastS, *cmp.Or(a.RedoS, &leastS))-c.rebasedPhase(lane, diagnosis.Redo, false))
	}
	// The worst moment's figure is not always its run's. No change is credited with what was added to it.
	if runS := c.rebased(y.outcome.Lane(), false); c.StartIsWorst {
		change.Seconds = change.Seconds*min(1, c.StartS/runS) + max(0, c.StartS-runS)
	}
	if c.Log.Versions.Min >= change.Since {
		change.Since = 0
	}
	if lane.Deferred != nil {
		change.FullyRecoveredS = change.Seconds + lane.FullyRecoveredS - lane.TimeToAcceptS
		if cost := lane.Deferred.IndexCostShare; cost != 0 {
			change.Normal = &Normal{Throughput: 1 - cost, WALPerTransaction: 1}
		}
	}
	if each.everyDay == nil || c.Gain(change) == 0 {
		return change, nil
	}
	if each.setup.Crash.Moment == "" {
		outcome, err = c.Try(each.Title, c.steady.AtRate(c.everyday.AskedCommitsPerS).With(each.everyDay...))
	}
	if err == nil {
		change.Normal = compareRunning(c.everyday, outcome.Workload.Everyday)
	}
	return change, err
}
