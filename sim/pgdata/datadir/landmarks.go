package datadir

import (
	"cmp"
	"regexp"

	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/recovery/archive"
	"walsim/engine/storage/relation"
)

// RelationFile matches a relation's number, its fork and which of the fork's files this is.
var RelationFile = regexp.MustCompile(`^((?:global|base/\d+|pg_tblspc/\d+/[^/]+/\d+)/\d+)(_fsm|_vm|_init)?(\.\d+)?$`)

// Landmarks is what a scan learns besides its totals. A scan of the WAL alone,
// outside a restore, does not look for them.
type Landmarks struct {
	// LastCommit is the time of the last commit or abort, or 0.
	LastCommit int64
	// madeOrDropped has relations, and with the number 0 databases.
	madeOrDropped map[pg.Rel]bool
	truncated     map[pg.Rel]bool
	madePages     map[pg.PageID]bool
	backupEnd     pg.LSN
}

// MakesOrDrops reports whether the WAL explains a relation's absence from the files.
func (l *Landmarks) MakesOrDrops(rel pg.Rel) bool {
	return l.madeOrDropped[rel] || l.madeOrDropped[pg.Rel{Tablespace: rel.Tablespace, Database: rel.Database}]
}

// ExplainsAbsence reports whether a page of a heap or a B-tree may rightly lie past the end of its file.
// A checkpoint syncs every page that is older than the WAL.
func (l *Landmarks) ExplainsAbsence(id pg.PageID) bool {
	return l.madePages[id] || l.truncated[id.Rel] || l.MakesOrDrops(id.Rel)
}

func (l *Landmarks) notePages(rec *wal.Record) {
	for i := range rec.Blocks {
		if ref := &rec.Blocks[i]; ref.WillInit || rec.Rmgr == wal.RmgrXLOG && rec.Op() == wal.OpImage {
			mark(&l.madePages, ref.Page)
		}
	}
}

func (l *Landmarks) note(effects *relation.Effects) {
	if effects.Ends {
		l.LastCommit = effects.Ending.Time
	}
	for _, change := range effects.Changes {
		if change.Kind == relation.Truncate {
			mark(&l.truncated, change.Rel)
		} else if change.Fork == pg.MainFork {
			mark(&l.madeOrDropped, change.Rel)
		}
	}
}

func mark[K comparable](set *map[K]bool, key K) {
	if *set == nil {
		*set = map[K]bool{}
	}
	(*set)[key] = true
}

// merge adds those of the records that come next.
func (l *Landmarks) merge(next *Landmarks) {
	l.LastCommit, l.backupEnd = cmp.Or(next.LastCommit, l.LastCommit), cmp.Or(l.backupEnd, next.backupEnd)
	for rel := range next.madeOrDropped {
		mark(&l.madeOrDropped, rel)
	}
	for rel := range next.truncated {
		mark(&l.truncated, rel)
	}
	for id := range next.madePages {
		mark(&l.madePages, id)
	}
}

// watcher follows the records of one stretch.
type watcher struct {
	Landmarks
	stopper     archive.Stopper
	backupStart pg.LSN
	effects     relation.Effects
	walOnly     bool // no file will be held against the pages
}

// newWatcher returns nil if nothing depends on what it would find.
func (in *Input) newWatcher() *watcher {
	switch {
	case in.Restore != nil:
		return &watcher{stopper: archive.Stopper{Target: in.Restore.Target}, backupStart: in.Restore.backupStart, walOnly: in.request.WALOnly}
	case in.request.WALOnly || in.Control == nil:
		return nil
	}
	return new(watcher)
}

// stopsBefore reports whether recovery would leave a record out, and otherwise notes it.
// A malformed record is passed over here, for redo to report.
func (w *watcher) stopsBefore(rec *wal.Record) (stops bool) {
	if !w.walOnly {
		w.notePages(rec)
	}
	if len(rec.Blocks) > 0 && rec.Rmgr != wal.RmgrTransaction { // the stopper parses only those, so nothing is raised
		return w.stopper.StopsBefore(rec)
	}
	_ = pg.Catch(func() {
		stops = w.stopper.StopsBefore(rec)
		if stops {
			return
		}
		if w.backupStart != 0 && archive.EndsBackup(rec, w.backupStart) {
			w.backupEnd = rec.End
		}
		w.effects.Parse(rec)
		w.note(&w.effects)
	})
	return stops
}
