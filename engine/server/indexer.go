package server

import (
	"walsim/engine/config"
	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/recovery/pageindex"
)

const indexerPoll = 5 * host.Millisecond

// runIndexer keeps the page index on disk, a little behind the log.
func (s *Server) runIndexer() {
	s.indexing.Lock(s.host, host.WaitIdle) // a standby's indexer may still be finishing a run
	opening := s.host.Begin(host.OpeningFile)
	keeper := pageindex.NewKeeper(s.host, s.format, s.control.Copy.Redo, s.settings.PageIndexInterval, s.Recovery.IndexedTo != 0)
	s.host.End(opening)
	for !s.state.Ended() {
		due := keeper.Due()
		s.IndexedTo = keeper.Reached()
		if s.wal.Flushed() >= due && keeper.Extend(s.control.Copy.Redo, s.wal.Flushed()) {
			s.IndexLag = max(s.IndexLag, s.wal.Flushed()-due)
		} else {
			host.Sleep(s.host, indexerPoll)
		}
	}
}

// indexBacklog keeps the page index of the WAL that a standby has received and not yet
// replayed. While replay keeps up there is none, and it does nothing.
func (a *archiveRecovery) indexBacklog() {
	a.indexing.Lock(a.host, host.WaitIdle)
	defer a.indexing.Unlock(a.host)
	from := a.control.Copy.Redo
	keeper := pageindex.NewKeeper(a.host, a.format, from, a.settings.PageIndexInterval, false)
	for a.serving && !a.state.Ended() {
		received, _ := a.Standing()
		from = max(from, a.control.Copy.Redo)
		if a.Recovery.Position > keeper.Reached() {
			from = a.Recovery.Position
		}
		due := max(from, keeper.Reached()) + pg.LSN(a.settings.PageIndexInterval)
		if received < due || !keeper.Extend(from, received) {
			host.Sleep(a.host, indexerPoll)
		}
	}
}

// DeriveIndex writes the index that a crashed server would have left, had it kept
// one up to the given point in its WAL. It takes no virtual time.
func DeriveIndex(files host.FS, settings config.Settings, upTo pg.LSN) error {
	file, format, err := ReadFormat(files)
	if err != nil {
		return err
	}
	return pg.Catch(func() {
		keeper := pageindex.NewKeeper(host.Untimed(files), format, file.Copy.Redo, settings.PageIndexInterval, false)
		for keeper.Due() <= upTo && keeper.Extend(file.Copy.Redo, upTo) {
		}
	})
}
