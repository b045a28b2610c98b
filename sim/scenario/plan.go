package scenario

import (
	"walsim/engine/config"
	"walsim/engine/host"
	"walsim/engine/recovery/strategy"
	"walsim/sim/machine/hardware"
)

// Plan is a checked Scenario with every default filled in, in the units that a run uses.
type Plan struct {
	Seed uint64
	// Shrink is the factor asked for, where 0 leaves the choice to the run.
	// In a miniature's plan it is the factor applied.
	Shrink int
	// CycleRounding is the share by which whole segments make a miniature's checkpoint cycle too long or too short.
	CycleRounding float64
	Workload      WorkloadPlan
	Crash         CrashPlan
	Settings      config.Settings
	Disk          hardware.Disk
	Host          hardware.Host
	Resume        ResumePlan
	Lanes         []LanePlan
}

// WorkloadPlan is a resolved Workload.
type WorkloadPlan struct {
	Kind                        WorkloadKind
	Accounts, Tellers, Branches int // rows
	Clients                     int
	Rate, Skew                  float64
	WALRate                     int64 // bytes a second, for which a run finds the Rate
	Preallocate                 int64 // bytes; 0 is none
	ForcePreallocate            bool
	Drops                       int // tables made and dropped before the first transaction
	HistoryFiller               int // bytes added to each row of pgbench_history
	// SettledTellers starts the tellers spread out, as updates soon leave them. Only a miniature sets it.
	SettledTellers bool
	// A miniature draws skewed keys from FullAccounts, and folds each Shrink pages of those into one.
	FullAccounts, Shrink int
	// FullTellers and FullBranches are likewise the rows at full size.
	FullTellers, FullBranches int
	// UncachedShare is how much of a miniature's sample of a larger database stands for pages that do not fit in memory.
	UncachedShare float64
}

// CrashPlan is a resolved Crash. At most one of Steady and the After fields is
// set; with none, the crash comes when the workload ends.
type CrashPlan struct {
	Kind              CrashKind
	Cache             CacheState
	AfterTransactions int64
	AfterWALBytes     int64
	After             host.Time
	// Steady crashes at CycleShare of the time from the first checkpoint's end to the second's.
	Steady          bool
	CycleShare      float64
	HoldCheckpoints bool
	// KeepsArchive keeps the base backup and all WAL since, for a lane that does not restart. It changes no figure.
	KeepsArchive bool
	OldSegments  int // WAL files from before the workload that are still there
	Inside       Instant
	Fault        FaultPlan
	Again        []RecrashPlan
}

// RecrashPlan is a resolved Recrash.
type RecrashPlan struct {
	Kind   CrashKind
	After  host.Time
	Inside Instant
}

// ResumePlan is a resolved Resume.
type ResumePlan struct {
	Clients int
	// For is how long the clients run once the server opens. With 0 they run
	// until it is fully recovered and they are back to their normal speed.
	For  host.Time
	Scan bool
}

// LanePlan is a resolved Lane, with the scenario's disk and settings under its own.
type LanePlan struct {
	Label string // the strategy, and whatever else tells the lane from the others
	// Description says how a lane differs, if its Label is the user's own and so may not.
	Description string
	Strategy    strategy.Set
	Route       RoutePlan
	Disk        hardware.Disk
	Settings    config.Settings
	// History is the full-size settings of the lane's own workload, or nil if it shares the scenario's crash.
	History *config.Settings
	// PoolShrink is how many times smaller a miniature has made the lane's shared_buffers, or 0.
	PoolShrink float64
}
