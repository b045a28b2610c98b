package datadir

import (
	"io/fs"
	"math/bits"

	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/sim/pgdata/locate"
	"walsim/sim/pgdata/packed"
)

// probe is the first page header of a file.
type probe struct {
	wal.PageHeader
	version    wal.Version
	size       int64 // of the file as it is kept
	compressed bool
	offset     int64 // of that page: more than 0 if zeros come first
	blank      bool  // there is no header, only zeros
}

// start is the address of the file's first byte.
func (p probe) start() pg.LSN { return p.Address - pg.LSN(p.offset) }

// probeFile reads and checks a file's header. With search it looks past pages of zeros.
func probeFile(place locate.Place, search bool) (p probe, err error) {
	name := place.Shown
	info, err := fs.Stat(place.Files, place.Name)
	if err != nil {
		return p, Unreadable(name, err)
	}
	if !info.Mode().IsRegular() {
		return p, fault(name, "is not WAL: it is not an ordinary file")
	}
	file, err := packed.Open(place.Files, place.Name)
	if err != nil {
		return p, Unreadable(name, err)
	}
	defer func() { _ = file.Close() }() // it was only read
	p.size = info.Size()
	_, p.compressed = file.(*packed.Stream)
	var head [wal.LongHeaderSize]byte
	for ; p.offset < maxSegmentSize && (search || p.offset == 0); p.offset += pg.BlockSize {
		n, err := packed.ReadUpTo(file, head[:], p.offset)
		if err != nil {
			return p, Unreadable(name, err)
		}
		if head != [len(head)]byte{} {
			return p, p.check(name, head[:n])
		}
		if n < len(head) {
			break
		}
	}
	p.blank = true
	return p, nil
}

const maxSegmentSize = 1 << 30

func validSegmentSize(size int64) bool {
	return size >= pg.BlockSize && size <= maxSegmentSize && bits.OnesCount64(uint64(size)) == 1
}

func (p *probe) check(name string, head []byte) error {
	var whole, readable bool
	p.PageHeader, whole = wal.ParsePageHeader(head)
	if !whole {
		return fault(name, "is not WAL, or is cut short: its %d bytes do not hold a page header", len(head))
	}
	const magicFamily = 0xD0 // every release's magic starts with D0 or D1
	p.version, readable = wal.VersionOf(p.Magic)
	_, swapped := wal.VersionOf(bits.ReverseBytes16(p.Magic))
	long := p.Flags&wal.LongHeader != 0
	switch {
	case swapped:
		return fault(name, "is from a big-endian server, which is not supported")
	case !readable && p.Magic>>8&^1 == magicFamily:
		return fault(name, "is from an unsupported version of PostgreSQL: the page magic at byte %d is 0x%04X, and versions %d to %d have 0x%04X to 0x%04X",
			p.offset, p.Magic, wal.OldestVersion, wal.NewestVersion, wal.OldestVersion.Magic(), wal.NewestVersion.Magic())
	case !readable:
		return fault(name, "is not WAL: at byte %d it has 0x%04X in place of a page magic", p.offset, p.Magic)
	case long && p.PageSize != pg.BlockSize:
		return fault(name, "is from a server built with WAL pages of %d bytes, as its header says; only %d is supported", p.PageSize, pg.BlockSize)
	case !long:
		p.SegmentSize = p.size
	}
	if !validSegmentSize(p.SegmentSize) || p.Address%pg.LSN(p.SegmentSize) != pg.LSN(p.offset) {
		return fault(name, "has no valid segment header: byte %d starts the page at %s, so this is a piece of a segment, or damaged", p.offset, p.Address)
	}
	return nil
}
