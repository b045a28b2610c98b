package archive

import (
	"slices"

	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/storage/walfile"
)

// Follow sets the timeline that recovery heads for: the one wanted, or with 0 the latest.
// The checkpoint that redo starts from, which is on the timeline on, must be in its history.
func (s *Source) Follow(wanted uint32, checkpoint pg.LSN, on uint32) {
	switch {
	case wanted == 0:
		// A history file that only pg_wal has is from an earlier attempt to end this very restore.
		wanted = s.newestTimeline(s.Restore == nil)
	case wanted != 1 && !s.findHistory(wanted, true):
		pg.Raisef("recovery target timeline %d does not exist: there is no %s", wanted, wal.HistoryName(wanted))
	}
	if wanted > 1 && !host.Exists(s.Host, walfile.HistoryPath(wanted)) {
		s.findHistory(wanted, false)
	}
	history, err := walfile.ReadHistory(s.Host, wanted)
	pg.Check(err)
	s.Format.Timeline, s.Format.History = wanted, history
	if s.Format.TimelineAt(checkpoint) == on {
		return
	}
	at := slices.IndexFunc(history, func(a wal.Ancestor) bool { return a.Timeline == on })
	if at < 0 {
		pg.Raisef("requested timeline %d is not a child of this server's history: the latest checkpoint is on timeline %d, which %s does not list",
			wanted, on, wal.HistoryName(wanted))
	}
	pg.Raisef("requested timeline %d is not a child of this server's history: the latest checkpoint is at %s on timeline %d, but %s leaves that timeline at %s",
		wanted, checkpoint, on, wal.HistoryName(wanted), history[at].End)
}

// Require refuses a timeline that left the server's own before its minRecoveryPoint:
// pages on disk would be from a future that the timeline does not have.
func (s *Source) Require(minRecoveryPoint pg.LSN, on uint32) {
	if minRecoveryPoint != 0 && s.Format.TimelineAt(minRecoveryPoint-1) != on {
		pg.Raisef("requested timeline %d does not contain minimum recovery point %s on timeline %d: see %s",
			s.Format.Timeline, minRecoveryPoint, on, wal.HistoryName(s.Format.Timeline))
	}
}

// Branch picks a timeline that nobody has used, to go on from an LSN.
func (s *Source) Branch(at pg.LSN, reason string) wal.Format {
	next := s.Format.Branch(s.newestTimeline(true)+1, at, reason)
	s.findHistory(next.History[len(next.History)-1].Timeline, false) // writeTimeLineHistory asks for it, even for timeline 1
	return next
}

// newestTimeline is findNewestTimeLine.
func (s *Source) newestTimeline(orInWALDir bool) uint32 {
	newest := s.Format.Timeline
	for s.findHistory(newest+1, orInWALDir) {
		newest++
	}
	return newest
}

func (s *Source) findHistory(timeline uint32, orInWALDir bool) bool {
	return s.restore(wal.HistoryName(timeline), HistoryFile) || orInWALDir && host.Exists(s.Host, walfile.HistoryPath(timeline))
}
