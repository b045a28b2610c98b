package walfile

import (
	"io"

	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/host/cost"
)

// Reads counts system calls that read WAL.
type Reads struct{ Calls, Bytes int64 }

// Access is how a Reader goes about the files.
type Access struct {
	// Source, if nil, is the Local one.
	Source Source
	// Combine is how many pages one read fetches. Stock PostgreSQL's is 1.
	Combine int
	// WillNeed advises the kernel of each whole segment as it is opened.
	WillNeed bool
	// Random is for a reader that jumps between segments all the time.
	Random bool
	// Scratch, if not nil, is the memory that reads go into, for a caller who makes many readers in turn.
	Scratch []byte
	// Reads, if not nil, is added to.
	Reads *Reads
}

// pageReader feeds a wal.Reader with pages, as XLogPageRead does.
type pageReader struct {
	Access
	host   host.Host
	format wal.Format

	file    host.File
	segment uint64
	// visited keeps a random reader's segments open, to save our own time. It is still charged for each reopening.
	visited map[uint64]host.File

	// cache holds pages from cacheAt on, in Scratch unless they are borrowed. It never spans two segments.
	cache   []byte
	cacheAt pg.LSN
}

func (s *pageReader) ReadPage(addr pg.LSN) ([]byte, error) {
	if addr >= s.cacheAt && addr+pg.BlockSize <= s.cacheAt+pg.LSN(len(s.cache)) {
		return s.cache[addr-s.cacheAt:][:pg.BlockSize], nil
	}
	if addr >= s.Source.Limit() {
		return nil, io.EOF
	}
	if segment := s.format.Segment(addr); s.file == nil || segment != s.segment {
		if err := s.enter(segment, addr); err != nil {
			return nil, err
		}
	}
	if err := s.fill(addr, max(1, s.Combine)); err != nil {
		return nil, err
	}
	return s.cache[:min(len(s.cache), pg.BlockSize)], nil
}

// enter switches to a segment. Its first page says whose it is, so that is read even when another is wanted.
func (s *pageReader) enter(segment uint64, addr pg.LSN) (err error) {
	if s.Random {
		s.host.Charge(cost.OpenFile, 1)
		s.file, err = s.visit(segment)
		return s.entered(segment, addr, err)
	}
	s.close()
	s.file, err = s.Source.Open(segment)
	if err == nil && s.WillNeed {
		s.file.WillNeed(s.format.Offset(addr), s.format.SegmentSize-s.format.Offset(addr))
	}
	return s.entered(segment, addr, err)
}

func (s *pageReader) entered(segment uint64, addr pg.LSN, err error) error {
	s.segment, s.cache = segment, nil
	if start := s.format.SegmentStart(segment); err == nil && addr != start {
		return s.fill(start, 1)
	}
	return err
}

func (s *pageReader) visit(segment uint64) (file host.File, err error) {
	file = s.visited[segment]
	if file == nil {
		file, err = s.Source.Open(segment)
		if err == nil {
			s.visited[segment] = file
		}
	}
	return file, err
}

// fill reads up to that many pages, and keeps none of what lies past the source's limit.
// After a short read it keeps only the page that was asked for.
func (s *pageReader) fill(addr pg.LSN, pages int) error {
	offset := s.format.Offset(addr)
	available := int64(s.Source.Limit() - addr)
	pages = int(min(int64(pages), (available-1)/pg.BlockSize+1))
	buffer := s.Scratch[:min(int64(pages)*pg.BlockSize, s.format.SegmentSize-offset)]
	s.cache, s.cacheAt = nil, addr
	read, err := s.file.Borrow(buffer, offset)
	n := len(read)
	if err == nil && n < len(buffer) {
		n = min(n, pg.BlockSize)
		var rest int
		rest, err = host.ReadFull(s.file, buffer[n:pg.BlockSize], offset+int64(n))
		n += rest
		read = buffer[:n]
	}
	if s.Reads != nil {
		s.Reads.Calls++
		s.Reads.Bytes += int64(n)
	}
	if err == nil && n == 0 {
		return io.EOF
	}
	s.cache = read[:min(int64(len(read)), available)]
	return err
}

func (s *pageReader) close() {
	if s.file != nil && !s.Random {
		s.file.Close()
	}
	s.file, s.cache = nil, nil
}
