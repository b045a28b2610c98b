// Package server joins the engine's parts into a PostgreSQL server, from its start,
// through recovery, to a shutdown or a crash. Read state.go and then startup.go.
//
// A crash needs no code here. The machine simply stops running these processes,
// and the next Server finds whatever reached its files.
package server

import (
	"fmt"

	"walsim/engine/config"
	"walsim/engine/format/control"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/recovery"
	"walsim/engine/recovery/ondemand"
	"walsim/engine/recovery/redo"
	"walsim/engine/recovery/strategy"
	"walsim/engine/server/replication"
	"walsim/engine/storage/buffer"
	"walsim/engine/storage/relation"
	"walsim/engine/storage/smgr"
	"walsim/engine/storage/walfile"
	"walsim/engine/storage/xact"
)

// The names of the server's own processes.
const (
	StartupProcess      = "startup"
	CheckpointerProcess = "checkpointer"
	DrainProcess        = "drain"
	bgwriterProcess     = "background writer"
	walWriterProcess    = "walwriter"
	indexerProcess      = "indexer"
)

// Config is how a server is started.
type Config struct {
	Settings config.Settings
	Strategy strategy.Set
	// HoldCheckpoints skips the checkpoints that time or WAL volume would cause, and refuses to drop a database, which takes one.
	HoldCheckpoints bool
	// TimingOnly is for WAL whose pages cannot be rebuilt.
	TimingOnly bool
	// Upstream is used if the directory has a recovery.signal or a standby.signal.
	Upstream Upstream
	// Standby, if not nil, is the slot of a standby that will connect to this server.
	Standby *replication.Slot
	// Flushed, if not nil, is told of each flush of the WAL, and must not block.
	Flushed func(pg.LSN)
	// WALCheckedTo is as in wal.Format.
	WALCheckedTo pg.LSN
	// Notify is told of each Event, and must not block.
	Notify func(Event)
	// Redone, if not nil, is told of each record that recovery brings to a page.
	Redone redo.Observer
	// Passed, if not nil, is told of each record that the startup process is done with.
	Passed func(*wal.Record)
}

// Server is one server, from its start until it stops.
type Server struct {
	// Recovery is what recovery has done so far.
	Recovery recovery.Stats
	// IndexLag is the most WAL that was flushed while the page index took in one run.
	IndexLag pg.LSN
	// IndexedTo is where the indexer will read the WAL from next.
	IndexedTo pg.LSN

	// LingerInSplits holds a backend between the two records of a page split, and
	// flushes the first, as a busy server may. It lets a crash fall there.
	LingerInSplits bool

	config   Config
	settings *config.Settings
	host     host.Host
	store    relation.Store
	xacts    xact.Table

	control  control.File
	format   wal.Format
	segments *walfile.Segments
	state    State
	wal      *walfile.Writer  // from EndingRecovery on
	archive  *archiveRecovery // nil except during a restore, or on a standby until it is promoted
	// lastTimeline is the one that the WAL's newest record is on.
	lastTimeline uint32
	indexing     host.Mutex        // held by the one indexer
	backlog      *ondemand.Backlog // nil unless pages are pending

	checkpoints checkpointer
	owesSync    bool // the next checkpoint must sync what the crashed server wrote
	// These are for Status.
	truncating, splitting int // backends
	promoting             bool
}

// Start starts a server on a machine. It returns at once.
func Start(h host.Host, c Config) *Server {
	if !c.Settings.Fsync {
		h = host.WithoutSync(h)
	}
	s := &Server{config: c, host: h}
	s.settings = &s.config.Settings
	files := smgr.New(h)
	s.store = relation.Store{Host: h, Files: files, Pool: buffer.New(h, files, c.Settings.SharedBuffers)}
	s.spawn(StartupProcess, s.startup)
	return s
}

// spawn starts a process. An error in any of them is a PANIC: the server is done for.
func (s *Server) spawn(name string, body func()) {
	s.host.Spawn(name, func() {
		err := pg.Catch(body)
		if err != nil {
			s.enter(Failed)
			s.config.Notify(Event{Kind: Panicked, Err: fmt.Errorf("%s: %w", name, err)})
		}
	})
}

// spawnBackground starts a process that is no part of what the caller is working on.
func (s *Server) spawnBackground(name string, body func()) {
	defer s.host.End(s.host.Begin(host.Running))
	s.spawn(name, body)
}
