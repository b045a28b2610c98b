// Package route is what lies outside the second server of a failover, a catch-up or a
// restore: the base backup, the archive, and the link to the primary.
//
// One workload is recorded as a History. A restore fetches from it as from an archive, and
// a standby streams it from a stand-in primary, each flush at the instant that it happened.
package route

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/server"
	"walsim/engine/storage/walfile"
	"walsim/engine/storage/xact"
	"walsim/sim/machine/vfs"
)

// History is a base backup, and all the WAL that the primary flushed after it.
// Once it is finished, lanes may read it side by side.
type History struct {
	Format wal.Format
	// Files is the backup, with every later segment in its pg_wal.
	Files *vfs.Image
	// Origin and Began are where and when the workload started.
	Origin         pg.LSN
	Began, Crashed host.Time
	// Commits lists the commit records, in order.
	Commits func() []Commit

	backup   *vfs.Image
	flushes  []flush
	unstored uint64 // the first segment that Files lacks
}

type flush struct {
	at  host.Time
	lsn pg.LSN
}

// Commit is a commit record.
type Commit struct {
	XID      pg.XID
	LSN, End pg.LSN
	Time     int64 // as the record has it
}

// NewHistory takes the base backup of a primary that has yet to start, and whose log ends at origin.
func NewHistory(primary *vfs.Image, format wal.Format, origin pg.LSN) *History {
	h := &History{Format: format, Origin: origin, backup: primary.Clone(), flushes: []flush{{0, origin}}, unstored: format.Segment(origin)}
	h.Commits = sync.OnceValue(h.readCommits)
	pg.Check(server.MakeBackup(h.backup.FS(), origin))
	h.Files = h.backup.Clone()
	return h
}

// Begin notes the workload's start.
func (h *History) Begin(at host.Time) { h.Began, h.flushes = at, []flush{{at, h.End()}} }

// Flushed notes a flush on the primary, and keeps each segment that it has filled.
func (h *History) Flushed(primary host.FS, at host.Time, lsn pg.LSN) {
	at = max(at, h.flushes[len(h.flushes)-1].at) // a process may run a little ahead of the others
	h.flushes = append(h.flushes, flush{at, lsn})
	for ; h.unstored < h.Format.Segment(lsn); h.unstored++ {
		h.copySegment(h.Files.FS(), primary, h.Format.SegmentStart(h.unstored+1))
	}
}

// Finish keeps the segment that the primary was writing as it crashed.
func (h *History) Finish(primary host.FS, at host.Time) {
	h.Crashed = max(at, h.flushes[len(h.flushes)-1].at)
	if end := h.End(); h.Format.Offset(end) != 0 {
		h.copySegment(h.Files.FS(), primary, end)
	}
}

// copySegment copies the segment that holds the byte before end, with zeros from end on.
func (h *History) copySegment(to, from host.FS, end pg.LSN) {
	segment := h.Format.Segment(end - 1)
	path, length := walfile.SegmentPath(h.Format, segment), int64(end-h.Format.SegmentStart(segment))
	source, err := from.Open(path)
	pg.Check(err)
	defer source.Close()
	copied, err := to.Create(path)
	pg.Check(err)
	defer copied.Close()
	pg.Check(copied.WriteZeros(0, h.Format.SegmentSize))
	pg.Check(host.Copy(copied, source, length))
}

// Backup returns the files that a second server starts on, with a signal file.
func (h *History) Backup(signal string) *vfs.Image {
	image := h.backup.Clone()
	pg.Check(host.WriteText(image.FS(), signal, ""))
	if signal == pg.StandbySignalPath { // a real backup ends with its segment, so a standby makes a new one for the stream
		pg.Check(image.FS().Remove(walfile.SegmentPath(h.Format, h.Format.Segment(h.Origin))))
	}
	return image
}

// End is how far the primary has flushed.
func (h *History) End() pg.LSN { return h.flushes[len(h.flushes)-1].lsn }

// FlushedAt is how far the primary had flushed at an instant, and when it flushed next.
func (h *History) FlushedAt(at host.Time) (lsn pg.LSN, movesAt host.Time) {
	later, _ := slices.BinarySearchFunc(h.flushes, at+1, func(f flush, at host.Time) int { return cmp.Compare(f.at, at) })
	later = max(later, 1)
	if later == len(h.flushes) {
		return h.End(), host.Never
	}
	return h.flushes[later-1].lsn, h.flushes[later].at
}

// WhenFlushed is when the byte at an LSN became durable, or host.Never.
func (h *History) WhenFlushed(lsn pg.LSN) host.Time {
	at, _ := slices.BinarySearchFunc(h.flushes, lsn+1, func(f flush, lsn pg.LSN) int { return cmp.Compare(f.lsn, lsn) })
	if at == len(h.flushes) {
		return host.Never
	}
	return h.flushes[at].at
}

// records yields the workload's WAL.
func (h *History) records() iter.Seq[*wal.Record] {
	return func(yield func(*wal.Record) bool) {
		reader := walfile.NewReader(host.Untimed(h.Files.Clone().FS()), h.Format, walfile.Access{Combine: 8})
		defer reader.Close()
		reader.Seek(h.Format.RecordStart(h.Origin))
		for rec := new(wal.Record); reader.Next(rec) == nil; {
			if !yield(rec) {
				return
			}
		}
	}
}

func (h *History) readCommits() (commits []Commit) {
	var ending xact.Ending
	for rec := range h.records() {
		if ending.Parse(rec) && ending.Outcome == xact.Committed {
			commits = append(commits, Commit{ending.XIDs[0], rec.LSN, rec.End, ending.Time})
		}
	}
	return commits
}
