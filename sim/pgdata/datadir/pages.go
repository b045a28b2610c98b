package datadir

import (
	"io"
	"io/fs"

	"walsim/engine/format/pg"
	"walsim/sim/pgdata/packed"
)

// chunkSize makes reads few, and still leaves what they bring in the processor's cache.
const chunkSize = 128 << 10

// pages is a wal.PageSource for reading forwards. Whoever makes one closes it.
type pages struct {
	in    *Input
	start pg.LSN // of chunk
	chunk []byte
	file  packed.File // nil, or that of open
	open  *Segment
	// onRead, if not nil, hears of each read, and can stop the reader.
	onRead func(bytes int) error
}

func (p *pages) ReadPage(addr pg.LSN) ([]byte, error) {
	if addr < p.start || addr-p.start >= pg.LSN(len(p.chunk)) {
		if err := p.fill(addr); err != nil {
			return nil, err
		}
	}
	page := p.chunk[addr-p.start:]
	return page[:min(len(page), pg.BlockSize)], nil
}

func (p *pages) fill(addr pg.LSN) error {
	format := p.in.Format
	segment := p.in.find(format.Segment(addr))
	if segment == nil {
		return fs.ErrNotExist
	}
	if segment.fault != nil {
		return segment.fault
	}
	if p.chunk == nil {
		p.chunk = make([]byte, chunkSize)
	}
	if segment != p.open {
		p.close()
		file, length, err := segment.open()
		if err != nil {
			return segment.Unreadable(err)
		}
		if segment.Archived && length != unknownLength && length != format.SegmentSize {
			_ = file.Close()
			return io.EOF // PostgreSQL reads nothing of it
		}
		p.file, p.open = file, segment
	}
	offset := format.Offset(addr)
	length := min(chunkSize, format.SegmentSize-offset)
	if segment.until != 0 {
		length = min(length, int64(max(segment.until, addr)-addr))
	}
	n, err := packed.ReadUpTo(p.file, p.chunk[:length], offset)
	p.start, p.chunk = addr, p.chunk[:n]
	if err != nil {
		return segment.Unreadable(err)
	}
	if p.onRead != nil {
		return p.onRead(n)
	}
	return nil
}

func (p *pages) close() {
	if p.file != nil {
		_ = p.file.Close() // it was only read
	}
	p.file, p.open = nil, nil
}
