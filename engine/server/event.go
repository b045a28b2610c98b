package server

import (
	"walsim/engine/format/pg"
	"walsim/engine/host"
)

// EventKind is something that a server would write to its log.
type EventKind uint8

// The kinds, in the order that they come after a crash.
const (
	Interrupted        EventKind = iota // the last server did not shut down
	Noted                               // Message
	RedoStarts                          // LSN, and Deferred if it is only a scan
	BecameConsistent                    // LSN
	RedoDone                            // LSN of the last record, Deferred, and Err for why the log ends, unless a target came first
	CheckpointStarts                    // Checkpoint.Cause
	CheckpointComplete                  // Checkpoint
	Ready                               // to accept connections
	Drained                             // no page is pending any more
	ShutDown
	Panicked // Err
)

// Event is one of them.
type Event struct {
	Kind       EventKind
	LSN        pg.LSN
	Err        error
	Message    string
	Deferred   bool // pages are still waiting for redo
	Checkpoint CheckpointReport
}

// Cause is why a checkpoint runs, in the words of PostgreSQL's log. A later one outranks an earlier.
type Cause uint8

// The causes.
const (
	noCause Cause = iota
	CauseTime
	CauseWAL
	CauseOpened // with no end-of-recovery checkpoint
	CauseCommand
	CauseEndOfRecovery
	CauseShutdown
)

func (c Cause) String() string {
	return [...]string{"", "time", "wal", "force", "immediate force wait", "end-of-recovery immediate wait", "shutdown immediate"}[c]
}

// CheckpointReport is what a checkpoint did.
type CheckpointReport struct {
	Cause                     Cause
	Restartpoint              bool
	Buffers                   int
	SyncedFiles               int
	WriteTime, SyncTime, Time host.Time
}

// Kind is the log's word for it.
func (c CheckpointReport) Kind() string {
	if c.Restartpoint {
		return "restartpoint"
	}
	return "checkpoint"
}
