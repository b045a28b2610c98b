// Package control is global/pg_control and the checkpoint record that it points to.
//
// The file is the first thing that a starting server reads. Its state says
// whether the last one shut down cleanly, and if not, its checkpoint says where
// redo starts. Nothing says where redo ends: only reading the WAL tells that.
//
//	0           8         12        16      24     32           40          128        292
//	| system id | version | catalog | state | time | checkpoint | its copy | settings | CRC |
//
// It is overwritten in place, with no log to repair it. That is safe only
// because all of it fits in one 512-byte sector, which a disk writes whole.
package control

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"walsim/engine/pg"
)

// FileSize is the length of the file, nearly all of it zeros.
const FileSize = 8192

// State is what the server was doing when it last wrote the file.
type State uint32

// The states.
const (
	Starting State = iota
	ShutDown
	ShutDownInRecovery
	ShuttingDown
	InCrashRecovery
	InArchiveRecovery
	InProduction
)

func (s State) String() string {
	if s > InProduction {
		return "unknown"
	}
	return [...]string{"starting up", "shut down", "shut down in recovery", "shutting down",
		"in crash recovery", "in archive recovery", "in production"}[s]
}

// File is the part of pg_control that recovery needs. One that was parsed keeps
// its other fields; a new one has PostgreSQL 18's defaults there.
type File struct {
	SystemID    uint64
	State       State
	Time        int64  // seconds since 1970
	CheckPoint  pg.LSN // where the latest checkpoint's record starts
	Copy        Checkpoint
	SegmentSize int64
	Checksums   bool
	LogHints    bool // wal_log_hints

	parsed *layout
}

// layout is the file up to the fields that differ between versions.
type layout struct {
	SystemID                            uint64
	Version, Catalog                    uint32
	State                               State
	_                                   [4]byte
	Time                                int64
	CheckPoint                          pg.LSN
	Copy                                Checkpoint
	UnloggedLSN                         pg.LSN
	ArchiveRecovery                     [36]byte
	WALLevel                            int32
	LogHints                            bool
	_                                   [3]byte
	Connections, Workers, Senders       int32
	Prepared, Locks                     int32
	CommitTimestamps                    bool
	_                                   [3]byte
	Alignment                           uint32
	FloatProbe                          float64
	BlockSize, BlocksPerFile            uint32
	WALBlockSize, SegmentSize           uint32
	NameLength, IndexKeys               uint32
	ToastChunkSize, LargeObjectPageSize uint32
	Float8ByValue                       bool
	_                                   [3]byte
	ChecksumVersion                     uint32
	Tail                                [40]byte // from 18 char's signedness, then a nonce and the CRC
}

var defaults = layout{
	Version: 1800, Catalog: 202506291, UnloggedLSN: 1000, WALLevel: Replica,
	Connections: 100, Workers: 8, Senders: 10, Locks: 64, Alignment: 8, FloatProbe: 1234567,
	BlockSize: pg.BlockSize, BlocksPerFile: pg.BlocksPerFile, WALBlockSize: pg.BlockSize,
	NameLength: 64, IndexKeys: 32, ToastChunkSize: 1996, LargeObjectPageSize: 2048, Float8ByValue: true,
	Tail: [40]byte{1},
}

// crcOffsets has the layouts that can be read: that of PostgreSQL 13 to 16, of 17 and of 18.
var crcOffsets = map[uint32]int{1300: 288, 1700: 288, 1800: 292}

func crcOf(covered []byte) uint32 { return crc32.Checksum(covered, crc32.MakeTable(crc32.Castagnoli)) }

// Bytes is the whole file.
func (f File) Bytes() []byte {
	l := defaults
	if f.parsed != nil {
		l = *f.parsed
	}
	l.SystemID, l.State, l.Time, l.CheckPoint, l.Copy = f.SystemID, f.State, f.Time, f.CheckPoint, f.Copy
	l.SegmentSize, l.LogHints, l.ChecksumVersion = uint32(f.SegmentSize), f.LogHints, 0
	if f.Checksums {
		l.ChecksumVersion = 1
	}
	data, at := appendFixed(make([]byte, 0, FileSize), l)[:FileSize], crcOffsets[l.Version]
	binary.LittleEndian.PutUint32(data[at:], crcOf(data[:at]))
	return data
}

// Parse reads the file, and refuses one from a server built with other page or file sizes.
func Parse(data []byte) (File, error) {
	l := new(layout)
	if _, err := binary.Decode(data, binary.LittleEndian, l); err != nil {
		return File{}, fmt.Errorf("pg_control is cut short at %d bytes", len(data))
	}
	switch at, known := crcOffsets[l.Version]; {
	case !known:
		return File{}, fmt.Errorf("pg_control has version %d, which is not that of PostgreSQL 15 to 18", l.Version)
	case binary.LittleEndian.Uint32(data[at:]) != crcOf(data[:at]):
		return File{}, errors.New("pg_control does not match its CRC")
	case l.BlockSize != pg.BlockSize || l.WALBlockSize != pg.BlockSize:
		return File{}, fmt.Errorf("pg_control is from a server built with pages of %d bytes and WAL pages of %d; only %d is supported",
			l.BlockSize, l.WALBlockSize, pg.BlockSize)
	case l.BlocksPerFile != pg.BlocksPerFile:
		return File{}, fmt.Errorf("pg_control is from a server built with %d pages to a file; only %d is supported", l.BlocksPerFile, pg.BlocksPerFile)
	case l.SegmentSize < pg.BlockSize || l.SegmentSize&(l.SegmentSize-1) != 0:
		return File{}, fmt.Errorf("pg_control gives the impossible WAL segment size %d", l.SegmentSize)
	}
	return File{
		SystemID: l.SystemID, State: l.State, Time: l.Time, CheckPoint: l.CheckPoint, Copy: l.Copy,
		SegmentSize: int64(l.SegmentSize), Checksums: l.ChecksumVersion != 0, LogHints: l.LogHints, parsed: l,
	}, nil
}
