// Package config holds the server's settings, under PostgreSQL's names.
package config

import "walsim/engine/host"

// Compression is a value of wal_compression.
type Compression string

// The methods that the engine can write.
const (
	NoCompression Compression = "off"
	LZ4           Compression = "lz4"
)

// Settings is the configuration of one server, in bytes, pages and virtual time.
type Settings struct {
	SharedBuffers int // pages

	Fsync          bool
	FullPageWrites bool
	DataChecksums  bool // counts only as a cluster is made; after that pg_control says
	WALCompression Compression
	WALSegmentSize int64
	WALBuffers     int // pages; -1 derives it from SharedBuffers
	WALWriterDelay host.Time
	WALInitZero    bool
	WALRecycle     bool
	MinWALSize     int64
	MaxWALSize     int64

	CheckpointTimeout          host.Time
	CheckpointCompletionTarget float64
	CheckpointFlushAfter       int // pages

	BgwriterDelay         host.Time
	BgwriterLRUMaxPages   int
	BgwriterLRUMultiplier float64
	BgwriterFlushAfter    int // pages

	RecoveryInitSyncfs       bool // recovery_init_sync_method is syncfs
	RecoveryPrefetch         bool
	WALDecodeBufferSize      int64
	MaintenanceIOConcurrency int
	EffectiveIOConcurrency   int
	IOCombineLimit           int // pages

	MaxStandbyStreamingDelay host.Time // negative waits for ever
	WALRetrieveRetryInterval host.Time

	// The rest exist only in proposed patches and in our own designs.

	WALPipelineQueueSize int64 // wal_pipeline_queue_size
	ParallelRedoWorkers  int   // parallel_redo_workers

	OnDemandWillNeed        bool       // on_demand_willneed: advise each segment as the scan opens it
	OnDemandCheckpointWaits bool       // on_demand_checkpoint: wait, not fail
	OnDemandKeepCurrent     bool       // on_demand_truncation: keep-current, not evict
	OnDemandIndexLimit      int64      // on_demand_index_limit: 0 is no limit
	OnDemandDrainWorkers    int        // on_demand_drain_workers
	OnDemandAsyncReads      bool       // on_demand_async_reads
	OnDemandDrainOrder      DrainOrder // on_demand_drain_order

	KeepPageIndex     bool  // instant_index: keep the page index on disk while running
	PageIndexInterval int64 // instant_index_interval: bytes of WAL in each new run

	// Break switches on one deliberate bug: break_recovery.
	Break Break
}

// BuffersPerWorker is the share of the pool without which a redo or drain worker does not start.
const BuffersPerWorker = 4

// DrainOrder is the order in which pending pages are replayed in the background.
type DrainOrder string

// The orders.
const (
	DrainByHash  DrainOrder = "hash"
	DrainByPage  DrainOrder = "page"
	DrainHottest DrainOrder = "hottest"
	DrainByWAL   DrainOrder = "wal"
)

// StandbySync is what a commit waits for: synchronous_commit, on a primary that names the standby.
type StandbySync string

// The levels.
const (
	Async       StandbySync = "off"
	RemoteFlush StandbySync = "on"
	RemoteApply StandbySync = "remote_apply"
)

// Break names a deliberate bug in on-demand replay, for the verifier to catch.
type Break string

// The bugs.
const (
	Unbroken             Break = "off"
	BreakVisibleEarly    Break = "visible-early"
	BreakReplayTwice     Break = "replay-twice"
	BreakDeferCommits    Break = "defer-commit-status"
	BreakEarlyCheckpoint Break = "checkpoint-while-pending"
)
