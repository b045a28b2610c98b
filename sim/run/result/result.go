// Package result is what a run reports. Every figure is for the full-size
// system, whatever the miniature's factor.
package result

// Version is the format of Result.
const Version = 1

// TieWithin is the largest ratio of two figures that is called a tie: the model is not finer than that.
const TieWithin = 1.03

// NotVerified starts a caveat about a replay that left some relations out.
const NotVerified = "Not verified: "

// Result is one crash and its recoveries.
type Result struct {
	Version int `json:"version"`
	Shrink  int `json:"shrink"`
	// Caveats say where a miniature or a replay is less than faithful.
	Caveats []string `json:"caveats,omitempty"`
	// Prices are those that the scenario changed. The figures are then not the calibrated model's.
	Prices     []Price    `json:"prices,omitempty"`
	Workload   Workload   `json:"workload"`
	Damage     Damage     `json:"damage"`
	WAL        WAL        `json:"wal"`
	Recoveries []Recovery `json:"recoveries"`
	Live       *Live      `json:"live,omitempty"`
}

// Price is an item of the cost table that a scenario overrode.
type Price struct {
	Field   string  `json:"field"`
	Ns      float64 `json:"ns"`
	TableNs float64 `json:"table_ns"`
}

// Verified reports whether every lane was verified.
func (r *Result) Verified() bool {
	for _, recovery := range r.Recoveries {
		if !recovery.Verified {
			return false
		}
	}
	return true
}

// Workload is the run up to the crash.
type Workload struct {
	DurationS            float64  `json:"duration_s"`
	Transactions         int64    `json:"transactions"`
	CommitsPerS          float64  `json:"commits_per_s"`
	CommitLatencyMs      float64  `json:"commit_latency_ms"`
	WorstCommitLatencyMs float64  `json:"worst_commit_latency_ms"`
	WALBytes             int64    `json:"wal_bytes"` // all that it wrote, across checkpoints
	Checkpoints          int      `json:"checkpoints"`
	SegmentsCreated      int64    `json:"segments_created"`
	SegmentsPreallocated int64    `json:"segments_preallocated"`
	Device               Device   `json:"device"`
	SegmentSyncS         float64  `json:"segment_sync_s"` // spent in the fsync of the segments created
	Everyday             Everyday `json:"everyday,omitzero"`
	// Unpreallocated is the same workload without preallocation, if this one had any.
	Unpreallocated *Workload `json:"unpreallocated,omitempty"`
	// Error is why the server stopped before the planned crash, such as a full disk.
	Error string `json:"error,omitempty"`
}

// Everyday is what running costs while nothing crashes.
type Everyday struct {
	// ForS is the stretch measured: one WholeCycle of checkpoints under crash.moment, and otherwise all of the workload.
	ForS           float64 `json:"for_s"`
	WholeCycle     bool    `json:"whole_cycle,omitempty"`
	CommitsPerS    float64 `json:"commits_per_s"`
	LatencyMs      Latency `json:"latency_ms"`
	WALBytesPerS   float64 `json:"wal_bytes_per_s"`
	WritesPerS     float64 `json:"writes_per_s"` // to the disk, the WAL's included
	WriteBytesPerS float64 `json:"write_bytes_per_s"`
	// AskedCommitsPerS is the fixed rate, if there is one. OverloadedBy says what kept the server from sustaining it.
	AskedCommitsPerS  float64 `json:"asked_commits_per_s,omitempty"`
	AskedWALBytesPerS int64   `json:"asked_wal_bytes_per_s,omitempty"` // if the rate was given that way
	OverloadedBy      Limit   `json:"overloaded_by,omitempty"`
	// PeakWALBytes is the most that a crash would have left to replay.
	PeakWALBytes int64 `json:"peak_wal_bytes"`
	// CheckpointsBehind says that they overran max_wal_size or checkpoint_timeout by more than a tenth.
	CheckpointsBehind bool `json:"checkpoints_behind,omitempty"`
}

// History is the workload and the crash of a lane that does not share the result's.
type History struct {
	Shrink   int      `json:"shrink"`
	Caveats  []string `json:"caveats,omitempty"`
	Workload Workload `json:"workload"`
	Damage   Damage   `json:"damage"`
	WAL      WAL      `json:"wal"`
}

// Damage is what the crash cost.
type Damage struct {
	Kind             string `json:"kind"`
	LostBuffers      int64  `json:"lost_buffers"`     // dirty shared buffers
	LostCachePages   int64  `json:"lost_cache_pages"` // written, but not yet on the disk
	TornPages        int64  `json:"torn_pages"`
	LostWALBytes     int64  `json:"lost_wal_bytes"`
	OpenTransactions int    `json:"open_transactions"`
	// Inside names the hard instants that the crash fell on, as crash.inside does.
	Inside []string `json:"inside,omitempty"`
	// Faults is how often crash.fault struck before the crash.
	Faults int `json:"faults,omitempty"`
	// Torn lists the first torn relation pages.
	Torn []Page `json:"torn,omitempty"`
}

// WAL describes the log from the redo point to its end.
type WAL struct {
	Bytes          int64 `json:"bytes"`
	Records        int64 `json:"records"`
	FullPageImages int64 `json:"full_page_images"`
	DistinctPages  int64 `json:"distinct_pages"`
	// RecordTypes counts records under pg_waldump's names, such as "Heap/HOT_UPDATE".
	RecordTypes map[string]int64 `json:"record_types,omitempty"`
}

// Device counts requests that reached the disk.
type Device struct {
	Reads      int64 `json:"reads"`
	ReadBytes  int64 `json:"read_bytes"`
	Writes     int64 `json:"writes"`
	WriteBytes int64 `json:"write_bytes"`
}

// Recovery is one lane. TimeToAcceptS, FullyRecoveredS and BackToNormalS count from StartedS, and other instants from the crash.
type Recovery struct {
	Strategy    string      `json:"strategy"`
	Via         string      `json:"via"`
	Label       string      `json:"label"`
	Disk        string      `json:"disk"`
	DiskFigures DiskFigures `json:"disk_figures"`
	Verified    bool        `json:"verified"`
	Digest      string      `json:"digest"`
	// CheckedAgainst is the evidence for the model of this strategy and route: "a real server", "a published figure" or "nothing".
	CheckedAgainst string `json:"checked_against"`
	// Problems say why it is not verified.
	Problems []Problem `json:"problems,omitempty"`
	// Opened is false if the server never accepted connections.
	Opened bool `json:"opened"`
	// CrashedInside and Faults are as in Damage, for all that followed the first crash.
	CrashedInside []string `json:"crashed_inside,omitempty"`
	Faults        int      `json:"faults,omitempty"`

	// Notes say what a reader of this lane should know, such as a strategy that its route cannot use.
	Notes []string `json:"notes,omitempty"`

	// LagBytes is the WAL that a failover's standby had not replayed at the crash.
	LagBytes int64 `json:"lag_bytes"`
	// LostCommits were acknowledged, and this lane lacks them. The first of them was LostS before the crash.
	LostCommits int64   `json:"lost_commits"`
	LostS       float64 `json:"lost_s,omitempty"`
	// Where a miniature cannot tell how many would be lost, it is from none up to LostCommitsHigh, and Notes say why.
	LostCommitsHigh int64    `json:"lost_commits_high,omitempty"`
	Restartpoints   int      `json:"restartpoints"`
	Standby         *Standby `json:"standby,omitempty"`
	Queries         *Queries `json:"standby_queries,omitempty"`

	// WALReplayedBytes is the WAL that it had to replay after the first crash.
	WALReplayedBytes int64 `json:"wal_replayed_bytes"`
	// Everyday is nil where no workload ran.
	Everyday *Everyday `json:"everyday,omitempty"`
	// OwnHistory is set if the lane's settings would have shaped the workload.
	OwnHistory *History `json:"own_history,omitempty"`

	// StartedS is when the first server started, or was asked to promote: after detection, and fetching a base backup.
	StartedS float64 `json:"started_s"`
	// DowntimeS is all the time that clients could not write: from the crash, and over further crashes too.
	// The primary of a catch-up is live, so there it is only the switchover.
	// For a lane that never opened, it ends where the server gave up.
	DowntimeS     float64 `json:"downtime_s"`
	TimeToAcceptS float64 `json:"time_to_accept_s"`
	// Where a miniature cannot give TimeToAcceptS to within 15% of the downtime, it lies between these, and Caveats or Notes say why.
	TimeToAcceptLowS  float64 `json:"time_to_accept_low_s,omitempty"`
	TimeToAcceptHighS float64 `json:"time_to_accept_high_s,omitempty"`
	BeforeRedoS       float64 `json:"before_redo_s"`
	RedoS             float64 `json:"redo_s"`
	CheckpointS       float64 `json:"checkpoint_s"`
	FullyRecoveredS   float64 `json:"fully_recovered_s"`
	// These are FullyRecoveredS's range, in the same way.
	FullyRecoveredLowS  float64 `json:"fully_recovered_low_s,omitempty"`
	FullyRecoveredHighS float64 `json:"fully_recovered_high_s,omitempty"`
	// BackToNormalS is the moment from which clients averaged 90% of NormalCommitsPerS, or 0 if none was seen.
	BackToNormalS     float64 `json:"back_to_normal_s"`
	NormalCommitsPerS float64 `json:"normal_commits_per_s"`
	FirstScanS        float64 `json:"first_scan_s,omitempty"`
	// BackgroundCheckpoint is set if the last server opened without waiting for a checkpoint.
	BackgroundCheckpoint *BackgroundCheckpoint `json:"background_checkpoint,omitempty"`
	// Resumed is nil if no client came back.
	Resumed *Resumed `json:"resumed,omitempty"`

	// These stop when the server accepts connections.
	WALReadCalls      int64    `json:"wal_read_calls"`
	WALReadBytes      int64    `json:"wal_read_bytes"`
	Device            Device   `json:"device"`
	RedoUserS         float64  `json:"redo_cpu_user_s"`
	RedoSystemS       float64  `json:"redo_cpu_system_s"`
	PagesRead         int64    `json:"pages_read"`    // into shared buffers, by recovery
	PagesWritten      int64    `json:"pages_written"` // out of shared buffers, by recovery
	CheckpointBuffers int64    `json:"checkpoint_buffers"`
	Prefetch          Prefetch `json:"prefetch"`
	Barriers          int64    `json:"barriers,omitempty"` // where parallel workers all had to meet

	// RecordsReplayed is how many records this run really read, not scaled up.
	RecordsReplayed int64     `json:"records_replayed"`
	Deferred        *Deferred `json:"deferred,omitempty"`
	Phases          []Phase   `json:"phases"`
	// Profiles give each recovery process's CPU time during redo.
	Profiles []Profile `json:"profiles,omitempty"`
	Log      []LogLine `json:"log,omitempty"`
	Trace    *Trace    `json:"trace,omitempty"`
}

// Sound reports whether the lane opened with nothing found wrong. One that is
// sound and yet not Verified was only timed.
func (r *Recovery) Sound() bool { return r.Opened && len(r.Problems) == 0 }

// HasRange reports whether the time to accept is only known to lie in a range.
func (r *Recovery) HasRange() bool { return r.TimeToAcceptHighS > 0 }

// HasAnyRange reports whether that is so of any of its figures.
func (r *Recovery) HasAnyRange() bool {
	return r.HasRange() || r.FullyRecoveredHighS > 0 || r.LostCommitsHigh > 0
}

// DiskFigures tell two disks of one profile apart.
type DiskFigures struct {
	IOPS           int64   `json:"iops"`
	BytesPerS      int64   `json:"bytes_per_s"`
	ReadLatencyMs  float64 `json:"read_latency_ms"`
	WriteLatencyMs float64 `json:"write_latency_ms"`
}

// BackgroundCheckpoint runs beside the clients. Until it ends, another crash replays the same WAL again.
type BackgroundCheckpoint struct {
	// StartS and EndS are 0 if that moment had not come by WatchedToS, the lane's end.
	StartS     float64 `json:"start_s"`
	EndS       float64 `json:"end_s"`
	WatchedToS float64 `json:"watched_to_s"`
}

// Resumed is what clients got from a lane's servers.
type Resumed struct {
	ForS         float64 `json:"for_s"` // how long they were watched, from each opening
	Transactions int64   `json:"transactions"`
	LatencyMs    Latency `json:"latency_ms"`
	// Missed is how many more transactions they would have committed since the crash,
	// at NormalCommitsPerS: all those of the downtime, and any that they were behind when the watch ended.
	Missed int64 `json:"missed"`
}

// Latency is how long transactions took, in milliseconds. Under a fixed rate it counts from their arrival.
type Latency struct {
	P50 float64 `json:"p50"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
	// Rough is set in a miniature, whose few transactions meet stalls and queues at other odds than the full-size system's.
	Rough bool `json:"rough,omitempty"`
}

// Who found a Problem.
const (
	FoundByEngine   = "engine"   // the server itself noticed
	FoundByVerifier = "verifier" // only the ledger could
)

// WhileRunning is the When of an error that stopped the server.
const WhileRunning = "while running"

// Problem is one thing that went wrong.
type Problem struct {
	FoundBy string `json:"found_by"`
	When    string `json:"when"`
	What    string `json:"what"`
}

// Prefetch is pg_stat_recovery_prefetch.
type Prefetch struct {
	Prefetch int64 `json:"prefetch"`
	Hit      int64 `json:"hit"`
	SkipInit int64 `json:"skip_init"`
	SkipNew  int64 `json:"skip_new"`
	SkipFPW  int64 `json:"skip_fpw"`
	SkipRep  int64 `json:"skip_rep"`
}

// Deferred is what it cost a strategy to open before redo was done.
type Deferred struct {
	PendingPages    int64   `json:"pending_pages"`
	IndexBytes      int64   `json:"index_bytes"` // the most held in memory
	SpilledBytes    int64   `json:"spilled_bytes"`
	DrainS          float64 `json:"drain_s"`
	PagesByQueries  int64   `json:"pages_by_queries"`
	PagesByDrain    int64   `json:"pages_by_drain"`
	WALRereadBytes  int64   `json:"wal_reread_bytes"`  // to replay pages, until fully recovered
	WALBeyondWindow int64   `json:"wal_beyond_window"` // of those, read before opening
	// Instant only: what its index covered, and what keeping it costs in normal running.
	TailBytes      int64   `json:"tail_bytes,omitempty"`       // WAL scanned before opening
	IndexLagBytes  int64   `json:"index_lag_bytes,omitempty"`  // the most that a run came late
	IndexCostShare float64 `json:"index_cost_share,omitempty"` // of the workload's time
}

// PhaseName is a stretch of a recovery.
type PhaseName string

// The phases. After a further crash they start over.
const (
	PhaseDetect     PhaseName = "detect" // until anyone acts on the crash
	PhaseFetch      PhaseName = "fetch"  // of the base backup
	PhaseSync       PhaseName = "sync"   // starting, and syncing the data directory
	PhaseRedo       PhaseName = "redo"
	PhaseScan       PhaseName = "scan" // redo, for a strategy that defers it
	PhaseCheckpoint PhaseName = "checkpoint"
	PhasePromote    PhaseName = "promote" // a standby's new timeline, in place of a checkpoint
	PhaseDrain      PhaseName = "drain"
)

// Limit is what kept a phase from going faster.
type Limit string

// The limits.
const (
	LimitCPU        Limit = "cpu"
	LimitIOPS       Limit = "iops"
	LimitThroughput Limit = "throughput"
	LimitLatency    Limit = "latency"
	LimitArchive    Limit = "archive" // the latency or the bandwidth of restore_command
	LimitNetwork    Limit = "network"
	LimitQueries    Limit = "queries" // on a standby, which replay has to wait for
)

// Phase accounts for one stretch, as the process that carried it saw it.
type Phase struct {
	Name   PhaseName `json:"name"`
	StartS float64   `json:"start_s"`
	EndS   float64   `json:"end_s"`
	Spent  Spent     `json:"spent"` // adds up to EndS - StartS
	Limit  Limit     `json:"limit"`
	// Crashed marks a phase that a further crash cut short.
	Crashed bool `json:"crashed,omitempty"`
}

// Spent splits seconds by what they went on.
type Spent struct {
	CPUS      float64 `json:"cpu_s"` // on a core, or waiting for one
	WALReadS  float64 `json:"wal_read_s"`
	PageReadS float64 `json:"page_read_s"`
	WriteS    float64 `json:"write_s"`
	SyncS     float64 `json:"sync_s"`
	BarrierS  float64 `json:"barrier_s,omitempty"`
	OtherS    float64 `json:"other_s"` // waiting for another process, or idle
}

// Profile is one process's CPU time.
type Profile struct {
	Process string     `json:"process"`
	Items   []CPUShare `json:"items"`
}

// CPUShare is the time spent on one item of the cost table.
type CPUShare struct {
	Item    string  `json:"item"`
	Group   string  `json:"group"`
	Count   int64   `json:"count"`
	Seconds float64 `json:"seconds"`
}

// LogLine is a line of the server's log.
type LogLine struct {
	AtS     float64 `json:"at_s"`
	Level   string  `json:"level"`
	Message string  `json:"message"`
}
