package archive

import (
	"io/fs"
	"slices"

	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/storage/walfile"
)

// RestoreCommand is restore_command. It copies a file from the archive to a path, in
// the calling process, and reports whether the archive has it.
type RestoreCommand func(name, to string, need Need) bool

// Need is why a file is asked for. Only the calls for a NextSegment grow in number with the WAL.
type Need uint8

// The needs.
const (
	NextSegment Need = iota
	LastSegmentAgain
	HistoryFile
)

// Stream is a WAL receiver, as the process that reads the WAL sees it.
type Stream interface {
	// Start connects, and asks for the WAL from the start of a segment: RequestXLogStreaming.
	Start(from pg.LSN)
	// Stop blocks until the receiver has flushed what it has, and ended: ShutdownWalRcv.
	Stop()
	// Running is false once its connection has ended.
	Running() bool
	// Flushed is how far the stream is durable, and FlushedBefore how far it was before its last flush.
	Flushed() pg.LSN
	FlushedBefore() pg.LSN
}

// Source is the walfile.Source of archive recovery: WaitForWALToBecomeAvailable. It tries
// the archive, then pg_wal. A standby that finds nothing more there turns to the stream,
// and back again if that fails, until it is promoted.
type Source struct {
	Host   host.Host
	Format wal.Format
	// Restore and Stream may be nil.
	Restore RestoreCommand
	Stream  Stream
	// RetryInterval is the least time between two attempts to stream.
	RetryInterval host.Time

	// Arrived is to be broadcast whenever the Stream has flushed more, or has ended.
	Arrived host.Signal
	// CaughtUpAt is when the reader last came to the newest piece of the stream: XLogReceiptTime.
	CaughtUpAt host.Time

	promoting   bool
	streaming   bool
	nextAttempt host.Time
	told        pg.LSN // the last Limit that the reader was given while streaming
	restored    string // the file that the reader was last given, if the archive had it
	// branchedAt is set while the reader has an ancestor's copy of a segment that a newer timeline took over.
	branchedAt pg.LSN
}

// Promote makes the WAL end once all that was received has been read. It never blocks.
func (s *Source) Promote() {
	s.promoting = true
	s.Arrived.Broadcast(s.Host)
}

// Promoting reports whether Promote was called.
func (s *Source) Promoting() bool { return s.promoting }

// Open implements walfile.Source, as XLogFileReadAnyTLI does: the newest timeline first.
func (s *Source) Open(segment uint64) (host.File, error) {
	s.branchedAt = 0
	wanted := s.Format.SegmentName(segment)
	if s.streaming || s.find(wanted) {
		return s.Host.Open(pg.WALDir + "/" + wanted)
	}
	for _, a := range slices.Backward(s.Format.History) {
		name := s.Format.SegmentNameOn(a.Timeline, segment)
		if a.End > s.Format.SegmentStart(segment) && s.Format.Segment(a.End) == segment && s.find(name) {
			s.branchedAt = a.End
			return s.Host.Open(pg.WALDir + "/" + name)
		}
	}
	return nil, &fs.PathError{Op: "open", Path: wanted, Err: fs.ErrNotExist}
}

// find reports whether pg_wal has a segment, after trying to restore it: pg_wal's own copy may be unfinished.
func (s *Source) find(name string) bool {
	if name == s.restored {
		return true
	}
	s.restored = ""
	defer s.Host.End(s.Host.Begin(host.HandlingSegment))
	if s.restore(name, NextSegment) {
		s.restored = name
		return true
	}
	return host.Exists(s.Host, pg.WALDir+"/"+name)
}

// FetchAgain restores the segment of the last record once more, as FinishWalRecovery does when it reads that record again.
func (s *Source) FetchAgain(last pg.LSN) {
	defer s.Host.End(s.Host.Begin(host.CopyingLastSegment))
	s.restore(s.Format.SegmentName(s.Format.Segment(last)), LastSegmentAgain)
}

// restore is RestoreArchivedFile and KeepFileRestoredFromArchive.
func (s *Source) restore(name string, need Need) bool {
	temporary := pg.WALDir + "/RECOVERYXLOG"
	if need == HistoryFile {
		temporary = pg.WALDir + "/RECOVERYHISTORY"
	}
	if s.Restore == nil || !s.Restore(name, temporary, need) {
		return false
	}
	file, err := s.Host.Open(temporary)
	pg.Check(err)
	got := file.Size()
	file.Close()
	if size := s.Format.SegmentSize; need != HistoryFile && got != size {
		pg.Raisef("archive file %q has wrong size: %d instead of %d", name, got, size)
	}
	host.RenameDurably(s.Host, temporary, pg.WALDir+"/"+name)
	return true
}

// Limit implements walfile.Source. Streamed WAL is replayed only once it is flushed,
// so that no page gets ahead of the log that a crash would leave.
func (s *Source) Limit() pg.LSN {
	switch {
	case s.streaming:
		s.told = s.Stream.Flushed()
		return s.told
	case s.branchedAt != 0:
		return s.branchedAt
	}
	return walfile.NoLimit
}

// Retry implements walfile.Source. At the end of the files it starts the stream, and at the end
// of the stream it waits for more. A bad record, a lost connection or a promotion leads back to the files.
func (s *Source) Retry(end *wal.EndError, wait bool) bool {
	ranOut := end.Reason == wal.CutShort // anything else on the stream is a bad record
	if !s.streaming {
		if !wait || !s.startStreaming(end.LSN) {
			return false
		}
		ranOut = true
	}
	for !ranOut || s.Stream.Flushed() <= s.told {
		if !wait {
			return false
		}
		if !ranOut || s.promoting || !s.Stream.Running() {
			s.Stream.Stop()
			s.streaming = false
			break // pg_wal has all that it received
		}
		s.Arrived.Wait(s.Host, host.WaitStream)
	}
	if s.Stream.FlushedBefore() <= s.told {
		s.CaughtUpAt = s.Host.Now()
	}
	return true
}

func (s *Source) startStreaming(from pg.LSN) bool {
	for s.Stream != nil && !s.promoting && s.Host.Now() < s.nextAttempt {
		s.Arrived.WaitUntil(s.Host, host.WaitStream, s.nextAttempt)
	}
	if s.Stream == nil || s.promoting {
		return false
	}
	s.streaming, s.told, s.nextAttempt = true, from, s.Host.Now()+s.RetryInterval
	s.Stream.Start(s.Format.SegmentStart(s.Format.Segment(from)))
	return true
}
