package datadir

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"math"

	"walsim/sim/pgdata/packed"
)

// Unreadable words an error in reading the segment as a fault.
func (s *Segment) Unreadable(err error) error { return unreadableAt(s.Shown, s.Archived, err) }

// open returns the file's contents and their length, which is unknownLength if they are compressed.
func (s *Segment) open() (packed.File, int64, error) {
	if s.held != nil {
		return keptFile{bytes.NewReader(s.held)}, int64(len(s.held)), nil
	}
	info, err := fs.Stat(s.Files, s.Name)
	if err != nil {
		return nil, 0, err
	}
	file, err := packed.Open(s.Files, s.Name)
	if _, compressed := file.(*packed.Stream); compressed {
		return file, unknownLength, nil
	}
	return file, info.Size(), err
}

const unknownLength = -1

// length is how many bytes the file holds. It gives up on a compressed one at most.
func (s *Segment) length(most int64) (int64, error) {
	file, length, err := s.open()
	if err != nil {
		return 0, s.Unreadable(err)
	}
	defer func() { _ = file.Close() }() // it was only read
	if length == unknownLength {
		length, err = io.Copy(io.Discard, io.NewSectionReader(file, 0, most))
	}
	if err != nil {
		return 0, s.Unreadable(err)
	}
	return length, nil
}

// unpacksTooLong has to unpack a whole segment, so it is asked only where the WAL breaks off.
func (s *Segment) unpacksTooLong(segmentSize int64) bool {
	if s.seekable {
		return false
	}
	length, err := s.length(segmentSize + 1)
	return err == nil && length > segmentSize
}

// OpenSegment opens a segment for reading in any order, and gives its length.
// A compressed one is unpacked the first time. Calls must come one at a time.
func (in *Input) OpenSegment(s *Segment) (packed.File, int64, error) {
	if s.unpacked == nil {
		file, length, err := s.open()
		if err != nil || length != unknownLength {
			return file, length, err
		}
		defer func() { _ = file.Close() }() // it was only read
		kept, err := in.scratch.Keep(io.NewSectionReader(file, 0, math.MaxInt64), in.Format.SegmentSize)
		if err != nil {
			return nil, 0, err
		}
		s.unpacked = kept
	}
	return keptFile{s.unpacked}, s.unpacked.Size(), nil
}

// Hold reads the whole, plain segments into memory, so that no later pass reads their files. It
// leaves an error for that pass to find. progress hears how many bytes have been read.
func (in *Input) Hold(ctx context.Context, progress func(bytes int64)) {
	for i := range in.Segments {
		if s := &in.Segments[i]; s.Genuine && ctx.Err() == nil {
			s.hold(in.Format.SegmentSize)
			progress(int64(i+1) * in.Format.SegmentSize)
		}
	}
}

func (s *Segment) hold(size int64) {
	file, length, err := s.open()
	if err != nil {
		return
	}
	defer func() { _ = file.Close() }() // it was only read
	if length != size {
		return
	}
	contents := make([]byte, size)
	if n, _ := file.ReadAt(contents, 0); n == len(contents) {
		s.held = contents
	}
}

// Held is the segment's contents, which nobody may change, or nil unless Hold has read them.
func (s *Segment) Held() []byte { return s.held }

// keptFile lasts as long as the Input.
type keptFile struct{ io.ReaderAt }

func (keptFile) Close() error { return nil }
