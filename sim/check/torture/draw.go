package torture

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"

	"walsim/engine/config"
	"walsim/engine/recovery/strategy"
	"walsim/sim/check/ledger"
	"walsim/sim/scenario"
)

// Hazard is what a case adds to its crashes.
type Hazard string

// The hazards.
const (
	CrashOnly  Hazard = "crashes only"
	ShortReads Hazard = "short reads"
	IOErrors   Hazard = "I/O errors"
	FullDisk   Hazard = "full disk"
	BitFlips   Hazard = "flipped bits"
	Unsafe     Hazard = "unsafe settings"
)

// Hazards lists them.
var Hazards = []Hazard{CrashOnly, ShortReads, IOErrors, FullDisk, BitFlips, Unsafe}

// Case is one seed's experiment.
type Case struct {
	Scenario scenario.Scenario
	Hazard   Hazard
}

const (
	lanesPerCase = 3
	longOneIn    = 64
)

// drawer fills in a scenario at random. The order of its draws decides what each seed stands for.
type drawer struct {
	*rand.Rand
	scenario.Scenario
}

func (d *drawer) oneIn(n int) bool { return d.IntN(n) == 0 }

func oneOf[T any](d *drawer, choices ...T) T { return choices[d.IntN(len(choices))] }

// spread draws from low up to low<<doublings, roughly evenly on a logarithmic scale.
func (d *drawer) spread(low, doublings int) int {
	low <<= d.IntN(doublings)
	return low + d.IntN(low)
}

// sometimes gives a setting one of the values, or half the time leaves it alone.
func (d *drawer) sometimes(settings scenario.Settings, name string, values ...string) {
	if d.oneIn(2) {
		settings[name] = oneOf(d, values...)
	}
}

// Draw makes a seed's case.
func Draw(seed uint64) Case {
	d := &drawer{rand.New(rand.NewPCG(seed, 0x746F7274757265)), scenario.Scenario{Version: scenario.Version, Seed: &seed, Shrink: 1}}
	d.workload()
	d.settings()
	d.machine()
	d.crashes()
	for range lanesPerCase {
		d.lane()
	}
	if d.oneIn(longOneIn) {
		d.lengthen()
	}
	hazard := d.hazard()
	if d.oneIn(3) {
		d.routes()
	}
	return Case{d.Scenario, hazard}
}

func (d *drawer) workload() {
	w := &d.Workload
	w.Kind = oneOf(d, scenario.TPCBLike, scenario.SimpleUpdate, scenario.Load, scenario.InsertOnly, scenario.HOTUpdate, scenario.IndexedUpdate, scenario.Truncating)
	if d.oneIn(3) {
		w.Kind = scenario.Churn
	}
	w.Scale, w.Clients = float64(d.spread(4, 2))/1000, 1+d.IntN(5)
	if d.oneIn(4) {
		w.Skew = oneOf(d, 0.8, 1.5, 3)
	}
	if d.oneIn(16) {
		w.Preallocate = new(scenario.Size(2 << 20))
	}
	d.Resume = scenario.Resume{Clients: new(d.IntN(5)), Scan: d.oneIn(4)}
}

func (d *drawer) settings() {
	// Enough for every backend's pins at once, and little more.
	const pinsPerBackend, spare = 4, 12
	buffers := pinsPerBackend*max(d.Workload.Clients, *d.Resume.Clients, 1) + spare + oneOf(d, 0, 0, 16, 100)
	s := scenario.Settings{"shared_buffers": fmt.Sprint(buffers), "wal_segment_size": "1MB", "min_wal_size": "2MB", "max_wal_size": oneOf(d, "2MB", "2MB", "4MB")}
	d.sometimes(s, "wal_compression", "off", "lz4")
	d.sometimes(s, "wal_buffers", "4", "16")
	d.sometimes(s, "wal_writer_delay", "2ms", "20ms")
	d.sometimes(s, "wal_init_zero", "off")
	d.sometimes(s, "wal_recycle", "on", "off")
	d.sometimes(s, "checkpoint_completion_target", "0", "0.1")
	d.sometimes(s, "checkpoint_flush_after", "0", "2")
	d.sometimes(s, "bgwriter_delay", "10ms")
	s["instant_index_interval"] = oneOf(d, "8kB", "32kB", "64kB", "128kB", "256kB")
	d.Settings = s
}

func (d *drawer) machine() {
	d.Host = scenario.Host{Cores: oneOf(d, 1, 2, 8), Files: new(d.IntN(3)), Memory: oneOf[scenario.Size](d, 1<<20, 4<<20, 1<<30), ReadaheadKB: new(oneOf(d, 0, 128))}
	if d.oneIn(2) {
		d.Host.DirtyExpireS = oneOf(d, 0.002, 0.05)
	}
	if d.oneIn(4) {
		d.Host.CPUSpeed = 0.1 // so that processes are preempted in the middle of statements
	}
	d.Disk = scenario.Disk{Profile: oneOf(d, "gp3", "gp3", "gp2", "io2", "nvme"), Jitter: new(oneOf(d, 0.1, 1))}
	if d.oneIn(8) {
		d.Disk.FileSystem = "cow"
	}
	d.Resume.ForS = float64(d.spread(4, 3)) / 1000
	if d.Disk.Profile == "nvme" {
		d.Resume.ForS /= 4
	}
}

func (d *drawer) crashKind() scenario.CrashKind {
	return oneOf(d, scenario.ProcessCrash, scenario.PowerLoss)
}

func (d *drawer) crashes() {
	c := &d.Crash
	c.Kind = d.crashKind()
	c.AfterTransactions = int64(d.spread(2, 6))
	if c.Kind == scenario.ProcessCrash {
		c.Cache = oneOf(d, scenario.CacheKept, scenario.CacheKept, scenario.CacheCold)
	}
	if d.Workload.Kind == scenario.Load {
		c.AfterTransactions, c.AfterS = 0, float64(d.spread(1, 6))/1000
	} else if d.IntN(5) < 3 {
		instant := oneOf(d, scenario.InCheckpoint, scenario.InPageSplit, scenario.InTruncation, scenario.InSpanningRecord)
		if d.oneIn(16) {
			instant = scenario.InSegmentSwitch // rarer, since it takes a whole segment to get there
		}
		d.aim(instant)
	}
	for len(c.Again) < 3 && d.IntN(5) < 2 {
		again := scenario.Recrash{Kind: d.crashKind(), AfterS: float64(d.spread(16, 4)) / 1000}
		if !d.oneIn(4) {
			again.AfterS, again.Inside = 0.001, oneOf(d, scenario.InRedo, scenario.InCheckpoint, scenario.InDrain, scenario.InDrain, scenario.InPageSplit, scenario.InSpanningRecord)
		}
		c.Again = append(c.Again, again)
	}
}

// aim makes the first crash wait for an instant, and makes sure that one comes soon.
func (d *drawer) aim(instant scenario.Instant) {
	d.Crash.Inside = instant
	switch instant {
	case scenario.InCheckpoint:
		// The timer is 30 s at the least, so the clients must be slow enough to get there in few transactions.
		d.Settings["checkpoint_timeout"], d.Workload.Rate = "30s", float64(d.spread(1, 2))
		delete(d.Settings, "wal_writer_delay")
		delete(d.Settings, "bgwriter_delay")
		d.Host.DirtyExpireS, d.Resume.ForS = 0, 1
	case scenario.InSpanningRecord:
		d.Settings["wal_buffers"], d.Settings["wal_writer_delay"] = "4", "1ms"
	case scenario.InTruncation:
		d.Workload.Kind = scenario.Churn
		if d.oneIn(2) {
			d.Workload.Kind, d.Crash.AfterTransactions = scenario.Truncating, 1+d.Int64N(8) // it truncates early on
		}
	default:
		d.Workload.Kind = scenario.Churn
	}
}

// strategies draws a combination. Each strategy is in or out by a hash of its own
// name, so adding one to the table leaves every seed's other draws as they were.
func (d *drawer) strategies() (set strategy.Set) {
	salt := d.Uint64()
	for _, one := range strategy.Each() {
		if ledger.Mix(salt^uint64(crc32.ChecksumIEEE([]byte(one.String()))))&1 != 0 {
			set |= one
		}
	}
	return set
}

// lane draws every setting whatever the strategy, which ignores those that are not its own.
// A case's first lane is often one of the default race.
func (d *drawer) lane() {
	set := d.strategies()
	name := set.String()
	if len(d.Lanes) == 0 && !d.oneIn(4) {
		name = oneOf(d, strategy.DefaultRace()...)
	}
	s := scenario.Settings{}
	d.sometimes(s, "recovery_init_sync_method", "syncfs")
	d.sometimes(s, "maintenance_io_concurrency", "0", "1", "100")
	d.sometimes(s, "io_combine_limit", "1", "3", "32")
	d.sometimes(s, "wal_pipeline_queue_size", "64kB")
	s["parallel_redo_workers"] = oneOf(d, "1", "2", "3")
	d.sometimes(s, "on_demand_truncation", "keep-current")
	d.sometimes(s, "on_demand_checkpoint", "wait")
	d.sometimes(s, "on_demand_index_limit", "3kB", "16kB")
	d.sometimes(s, "on_demand_drain_workers", "1", "3")
	d.sometimes(s, "on_demand_async_reads", "on", "off")
	d.sometimes(s, "on_demand_drain_order", "hash", "page", "hottest", "wal")
	if !d.oneIn(4) && set.Can(strategy.KeepIndex) {
		d.Settings["instant_index"] = "on"
	}
	d.Lanes = append(d.Lanes, scenario.Lane{Strategy: name, Settings: s})
}

// lengthen makes time for several checkpoints, before the crash and after each
// recovery, so that WAL files are recycled and what one server left meets the next.
func (d *drawer) lengthen() {
	const times = 10
	d.Crash.AfterTransactions *= times
	d.Resume.ForS *= 2 * times
	for i := range d.Crash.Again {
		d.Crash.Again[i].AfterS += d.Resume.ForS
	}
	if d.Workload.Kind == scenario.Load {
		d.Workload.Scale, d.Crash.AfterS = float64(d.spread(4*times, 2))/1000, d.Crash.AfterS*times
	}
}

func (d *drawer) hazard() Hazard {
	fault := func(kind scenario.Fault, rarest int) {
		c := &d.Crash
		c.Fault, c.FaultOdds, c.FaultDuring = kind, float64(d.spread(rarest, 4))/1000, oneOf(d, scenario.DuringWorkload, scenario.DuringRecovery)
	}
	hazard := CrashOnly
	if d.oneIn(3) {
		hazard = oneOf(d, Hazards[1:]...)
	}
	switch hazard {
	case ShortReads:
		fault(scenario.ShortReads, 30)
	case IOErrors:
		fault(scenario.IOErrors, 1)
	case BitFlips:
		fault(scenario.BitFlips, 1)
	case FullDisk:
		d.fillDisk()
	case Unsafe:
		name, value := oneOf(d, "fsync", "full_page_writes", "break_recovery"), "off"
		if name == "break_recovery" {
			value = string(oneOf(d, config.BreakVisibleEarly, config.BreakReplayTwice, config.BreakDeferCommits, config.BreakEarlyCheckpoint))
		}
		d.Settings[name] = value
	}
	return hazard
}

// fillDisk leaves room for the tables, one WAL segment and a little more. The
// first lane recovers on that disk, and the others on one that was enlarged.
func (d *drawer) fillDisk() {
	d.Workload.Preallocate = nil
	d.Disk.Profile, d.Disk.Size = "custom", scenario.Size(1300+d.spread(32, 4))<<10
	for i := range d.Lanes[1:] {
		d.Lanes[1+i].Disk.Size = 1 << 30
	}
}
