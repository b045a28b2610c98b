package strategy

// Ability is something that a strategy does differently from released PostgreSQL.
// Code outside package recovery asks for these, and never for a strategy's name.
type Ability uint16

// The abilities, by the part of recovery that they change.
const (
	// CombineReads reads many pages of WAL in one system call.
	CombineReads Ability = 1 << iota
	// DecodeApart reads and decodes in a process of its own.
	DecodeApart
	// SkipReplacedPages never reads a page that a later record replaces whole.
	SkipReplacedPages
	// UseWorkers has several processes apply the records.
	UseWorkers
	// OpenBeforeCheckpoint opens the server once redo is done, and leaves the checkpoint to the background.
	OpenBeforeCheckpoint
	// DeferRedo opens the server first, and replays each page when it is wanted.
	DeferRedo
	// KeepIndex keeps the index of each page's records on disk while the server runs.
	KeepIndex
	// PromoteEarly makes a standby index the WAL that it has yet to replay, and defer that redo when it is promoted.
	PromoteEarly
)

// Mode is a kind of recovery.
type Mode string

// The modes.
const (
	CrashRecovery   Mode = "crash recovery"
	ArchiveRecovery Mode = "archive recovery"
	StandbyMode     Mode = "standby mode"
)

// Origin says whether a strategy exists outside walsim.
type Origin string

// The origins, from the most established to the least.
const (
	Released  Origin = "PostgreSQL 18"
	Proposed  Origin = "proposed patch"
	OwnDesign Origin = "our design"
)

// Info is one strategy.
type Info struct {
	Name      string
	Title     string
	Origin    Origin
	Summary   string
	Abilities Ability
	// CheckedAgainst is the evidence for its simulated times.
	CheckedAgainst Evidence
	// OnlyIn, if set, is the one mode that it applies to. In any other it changes nothing.
	OnlyIn Mode
	// Defaults are the settings whose default differs under it.
	Defaults map[string]string
	// RacedByDefault gives it a lane in a scenario that lists none.
	RacedByDefault bool
}

// Table lists the strategies, the most established first. The first is the Baseline.
var Table = []Info{
	{
		Name: "stock", Title: "Stock", Origin: Released, CheckedAgainst: RealServer, RacedByDefault: true,
		Summary: "Replays all of the WAL, writes a checkpoint, then opens.",
	},
	{
		Name: "on-demand", Title: "On-demand", Origin: Proposed, CheckedAgainst: RealServer, RacedByDefault: true,
		Summary:   "Indexes the WAL by page and opens. Each page is replayed when it is first read.",
		Abilities: DeferRedo, OnlyIn: CrashRecovery,
	},
	{
		Name: "combined-reads", Title: "Combined reads", Origin: Proposed, CheckedAgainst: RealServer,
		Summary:   "Reads many WAL pages in each system call.",
		Abilities: CombineReads,
	},
	{
		Name: "pipelined", Title: "Pipelined", Origin: Proposed, CheckedAgainst: RealServer,
		Summary:   "One process decodes the WAL while another applies it.",
		Abilities: DecodeApart,
	},
	{
		Name: "unwaited-checkpoint", Title: "Unwaited checkpoint", Origin: Proposed, CheckedAgainst: RealServer,
		Summary:   "Opens as soon as redo is done, as a promotion does, and checkpoints in the background.",
		Abilities: OpenBeforeCheckpoint,
	},
	{
		Name: "lean-prefetch", Title: "Lean prefetch", Origin: OwnDesign, CheckedAgainst: RealServer,
		Summary:   "Never prefetches a page that an image is about to replace.",
		Abilities: SkipReplacedPages,
	},
	{
		Name: "parallel", Title: "Parallel", Origin: OwnDesign, CheckedAgainst: NoEvidence,
		Summary:   "Splits redo by page across workers.",
		Abilities: UseWorkers,
	},
	{
		Name: "instant", Title: "Instant", Origin: OwnDesign, CheckedAgainst: NoEvidence,
		Summary:   "Keeps the page index on disk, so a restart scans only the tail of the WAL.",
		Abilities: DeferRedo | KeepIndex | SkipReplacedPages, OnlyIn: CrashRecovery, Defaults: quickDrain,
	},
	{
		Name: "early-promotion", Title: "Early promotion", Origin: OwnDesign, CheckedAgainst: NoEvidence,
		Summary:   "A standby indexes the WAL that it has yet to replay. Promoted, it opens at once and replays each page when it is first read.",
		Abilities: PromoteEarly | SkipReplacedPages, OnlyIn: StandbyMode, Defaults: quickDrain,
	},
}

var quickDrain = map[string]string{"on_demand_drain_workers": "4", "on_demand_async_reads": "on", "on_demand_drain_order": "wal"}
