package walfile

import (
	"errors"
	"io/fs"

	"walsim/engine/config"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
)

const temporaryPath = pg.WALDir + "/xlogtemp"

// SegmentPath is where a segment's file is.
func SegmentPath(format wal.Format, segment uint64) string {
	return pg.WALDir + "/" + format.SegmentName(segment)
}

// Segments makes, recycles and removes the files of pg_wal. Its methods may block.
type Segments struct {
	// Created counts the segments made because a write or a checkpoint needed one.
	Created int64
	// SyncTime is how long their first fsyncs took, preallocated ones aside.
	SyncTime host.Time

	// NoRecycling has Retire remove all that it retires, since a restore brings its own files.
	NoRecycling bool

	host       host.Host
	settings   *config.Settings
	format     wal.Format
	installing host.Mutex
	lastSync   host.Time
}

// NewSegments manages the pg_wal of one server.
func NewSegments(h host.Host, settings *config.Settings, format wal.Format) *Segments {
	return &Segments{host: h, settings: settings, format: format}
}

// open returns nil if the segment does not exist.
func (s *Segments) open(segment uint64) host.File {
	file, err := s.host.Open(SegmentPath(s.format, segment))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	pg.Check(err)
	return file
}

func (s *Segments) exists(segment uint64) bool {
	return host.Exists(s.host, SegmentPath(s.format, segment))
}

// openForWriting makes the segment if it must. Every commit waits meanwhile.
func (s *Segments) openForWriting(segment uint64) host.File {
	defer s.host.End(s.host.Begin(host.HandlingSegment))
	file := s.open(segment)
	if file == nil {
		s.Ensure(segment)
		file = s.open(segment)
	}
	return file
}

// Ensure makes a segment unless it exists.
func (s *Segments) Ensure(segment uint64) {
	made, err := s.make(segment)
	if err != nil {
		pg.Raisef("could not create WAL segment %s: %w", s.format.SegmentName(segment), err)
	}
	if made {
		s.Created++
		s.SyncTime += s.lastSync
	}
}

// WantsNext is PreallocXlogFiles' test: the segment in which the log ends is three quarters full.
func (s *Segments) WantsNext(end pg.LSN) bool {
	return s.format.Offset(end) >= s.format.SegmentSize/4*3
}

// Preallocate makes the segments that the next bytes of WAL from lsn will need,
// and returns how many were new. On a boundary, the segment that starts there is
// the first of them; elsewhere the one in use exists already.
func (s *Segments) Preallocate(lsn pg.LSN, bytes int64) (made int64, err error) {
	first := s.format.Segment(lsn-1) + 1
	for i := range (bytes + s.format.SegmentSize - 1) / s.format.SegmentSize {
		isNew, err := s.make(first + uint64(i))
		if err != nil {
			return made, err
		}
		if isNew {
			made++
		}
	}
	return made, nil
}

// make fills a temporary file first, so that a segment's name never leads to a short file. With
// its blocks all in place, a commit's fdatasync has no metadata to write. It is XLogFileInit.
func (s *Segments) make(segment uint64) (made bool, err error) {
	defer s.host.End(s.host.Begin(host.HandlingSegment))
	s.installing.Lock(s.host, host.WaitSync)
	made = !s.exists(segment)
	if made {
		err = s.fillTemporary()
		if err == nil {
			s.install(temporaryPath, segment)
		} else {
			err = errors.Join(err, s.host.Remove(temporaryPath))
		}
	}
	s.installing.Unlock(s.host)
	return made, err
}

func (s *Segments) fillTemporary() error {
	file, err := s.host.Create(temporaryPath)
	if err != nil {
		return err
	}
	size := s.format.SegmentSize
	if s.settings.WALInitZero {
		err = s.fillWithZeros(file)
	} else {
		err = file.WriteZeros(size-1, 1)
	}
	if start := s.host.Now(); err == nil {
		err = file.Sync()
		s.lastSync = s.host.Now() - start
	}
	file.Close()
	return err
}

func (s *Segments) fillWithZeros(file host.File) (err error) {
	const piece = 1 << 20
	defer s.host.End(s.host.Begin(host.FillingSegment))
	for at := int64(0); at < s.format.SegmentSize && err == nil; at += piece {
		err = file.WriteZeros(at, min(piece, s.format.SegmentSize-at))
	}
	return err
}

// install is InstallXLogFileSegment.
func (s *Segments) install(from string, segment uint64) {
	host.RenameDurably(s.host, from, SegmentPath(s.format, segment))
}

// Retire deals with the segments before a finished checkpoint's redo point. It renames enough of
// them to hold the WAL expected after that point, and removes the rest. Segments ahead of the log
// stay, however many they are. It is RemoveOldXlogFiles.
func (s *Segments) Retire(redo, end pg.LSN, expected int64) (recycled, removed int) {
	recycles := s.settings.WALRecycle && !s.NoRecycling
	keepFrom, size := s.format.Segment(redo), s.format.SegmentSize
	wanted := min(max((s.format.Offset(redo)+expected+size-1)/size, s.settings.MinWALSize/size-1), s.settings.MaxWALSize/size-1)
	lastWanted, slot := keepFrom+uint64(max(wanted, 0)), s.format.Segment(end)

	defer s.host.End(s.host.Begin(host.HandlingSegment))
	entries, err := s.host.List(pg.WALDir)
	pg.Check(err)
	for _, entry := range entries {
		_, segment, ok := s.format.ParseSegmentName(entry.Name)
		if !ok || segment >= keepFrom {
			continue
		}
		s.installing.Lock(s.host, host.WaitSync)
		for recycles && slot <= lastWanted && s.exists(slot) {
			slot++
		}
		if path := pg.WALDir + "/" + entry.Name; recycles && slot <= lastWanted {
			s.install(path, slot)
			recycled++
		} else {
			pg.Check(s.host.Remove(path))
			pg.Check(s.host.SyncDir(pg.WALDir))
			removed++
		}
		s.installing.Unlock(s.host)
	}
	return recycled, removed
}
