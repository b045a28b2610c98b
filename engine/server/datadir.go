package server

import (
	"errors"
	"io/fs"

	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/recovery/strategy"
)

// syncDataDirectory is SyncDataDirectory. It makes durable whatever the crashed server
// left in the kernel's cache. Otherwise a checkpoint after recovery could trust a page that
// redo found current, and a power loss then take that page back.
func (s *Server) syncDataDirectory() {
	switch {
	case !s.settings.Fsync:
	case s.settings.RecoveryInitSyncfs:
		pg.Check(s.host.SyncAll())
	default:
		s.syncTree(".")
	}
	s.owesSync = false
}

// syncAfterCrash syncs the data directory. A crash recovery that keeps its index on disk syncs only pg_wal, and leaves
// the rest to the next checkpoint: until then the WAL still has all that a power loss could take from the data files.
func (s *Server) syncAfterCrash() {
	if !s.config.Strategy.Can(strategy.KeepIndex) || host.Exists(s.host, pg.StandbySignalPath) || host.Exists(s.host, pg.RecoverySignalPath) {
		s.syncDataDirectory()
		return
	}
	s.syncTree(pg.WALDir)
	s.owesSync = true
}

func (s *Server) syncTree(dir string) {
	s.walk(dir, func(file host.File) { file.StartWriteback(0, 0) }, false)
	s.walk(dir, func(file host.File) { pg.Check(file.Sync()) }, true)
}

func (s *Server) walk(dir string, visit func(host.File), syncDirs bool) {
	entries, err := s.host.List(dir)
	if errors.Is(err, fs.ErrNotExist) { // a client has dropped it meanwhile
		return
	}
	pg.Check(err)
	for _, entry := range entries {
		path := entry.Name
		if dir != "." {
			path = dir + "/" + path
		}
		if entry.IsDir {
			s.walk(path, visit, syncDirs)
			continue
		}
		s.visitFile(path, dir == pg.WALDir, visit)
	}
	if syncDirs {
		pg.Check(s.host.SyncDir(dir))
	}
}

func (s *Server) visitFile(path string, isSegment bool, visit func(host.File)) {
	if isSegment {
		defer s.host.End(s.host.Begin(host.HandlingSegment))
	}
	file, err := s.host.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return
	}
	pg.Check(err)
	visit(file)
	file.Close()
}
