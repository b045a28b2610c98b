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
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"walsim/engine/format/crc"
	"walsim/engine/format/le"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
)

// FileSize is the length of the file, nearly all of it zeros.
const FileSize = 8192

// State is what the server was doing when it last wrote the file. It is DBState.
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
	SystemID   uint64
	State      State
	Time       int64  // seconds since 1970
	CheckPoint pg.LSN // where the latest checkpoint's record starts
	Copy       Checkpoint
	Consistency
	SegmentSize int64
	Checksums   bool
	LogHints    bool // wal_log_hints
	Version     wal.Version

	parsed *layout
}

// Consistency is how far archive recovery must come before the files make sense together.
type Consistency struct {
	// MinRecoveryPoint is at least the LSN of every page that recovery has written.
	MinRecoveryPoint    pg.LSN
	MinRecoveryTimeline uint32
	_                   [4]byte
	// BackupStart is set until the record that ends the base backup has been replayed.
	// A backup taken from a standby has no such record, and BackupEnd says where it ends.
	BackupStart, BackupEnd pg.LSN
	BackupEndRequired      bool
	_                      [3]byte
}

// WALFormat describes the cluster's log, on the timeline of its checkpoint.
func (f File) WALFormat() wal.Format {
	return wal.Format{SegmentSize: f.SegmentSize, SystemID: f.SystemID, Timeline: f.Copy.Timeline, Version: f.Version}
}

// layout is the file up to the fields that differ between versions. It is ControlFileData.
type layout struct {
	SystemID                            uint64
	Version, Catalog                    uint32
	State                               State
	_                                   [4]byte
	Time                                int64
	CheckPoint                          pg.LSN
	Copy                                Checkpoint
	UnloggedLSN                         pg.LSN
	Consistency                         Consistency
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
	UnloggedLSN: 1000, WALLevel: Replica,
	Connections: 100, Workers: 8, Senders: 10, Locks: 64, Alignment: 8, FloatProbe: 1234567,
	BlockSize: pg.BlockSize, BlocksPerFile: pg.BlocksPerFile, WALBlockSize: pg.BlockSize,
	NameLength: 64, IndexKeys: 32, ToastChunkSize: 1996, LargeObjectPageSize: 2048, Float8ByValue: true,
	Tail: [40]byte{1},
}

// release is how a major version marks the file. Several share a layout, but none a catalog version.
type release struct {
	major            wal.Version
	version, catalog uint32
	crcOffset        int
}

var releases = []release{{15, 1300, 202209061, 288}, {16, 1300, 202307071, 288}, {17, 1700, 202406281, 288}, {18, 1800, 202506291, 292}}

// Bytes is the whole file.
func (f File) Bytes() []byte {
	l := defaults
	if f.parsed != nil {
		l = *f.parsed
	}
	l.SystemID, l.State, l.Time, l.CheckPoint, l.Copy = f.SystemID, f.State, f.Time, f.CheckPoint, f.Copy
	l.Consistency = f.Consistency
	l.SegmentSize, l.LogHints, l.ChecksumVersion = uint32(f.SegmentSize), f.LogHints, 0
	if f.Checksums {
		l.ChecksumVersion = 1
	}
	r := releases[cmp.Or(f.Version, wal.NewestVersion)-wal.OldestVersion]
	l.Version, l.Catalog = r.version, r.catalog
	data, at := appendFixed(make([]byte, 0, FileSize), l)[:FileSize], r.crcOffset
	le.PutUint32(data[at:], crc.Update(0, data[:at]))
	return data
}

// Parse reads the file, and refuses one from a server built with other page or file sizes.
func Parse(data []byte) (File, error) {
	l := new(layout)
	if _, err := binary.Decode(data, binary.LittleEndian, l); err != nil {
		return File{}, fmt.Errorf("pg_control is cut short at %d bytes", len(data))
	}
	known := slices.IndexFunc(releases, func(r release) bool { return r.version == l.Version && r.catalog == l.Catalog })
	if known < 0 {
		return File{}, fmt.Errorf("pg_control has version %d and catalog version %d: an unsupported version, not PostgreSQL %d to %d",
			l.Version, l.Catalog, wal.OldestVersion, wal.NewestVersion)
	}
	switch at := releases[known].crcOffset; {
	case le.Uint32(data[at:]) != crc.Update(0, data[:at]):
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
		SystemID: l.SystemID, State: l.State, Time: l.Time, CheckPoint: l.CheckPoint, Copy: l.Copy, Consistency: l.Consistency,
		SegmentSize: int64(l.SegmentSize), Checksums: l.ChecksumVersion != 0, LogHints: l.LogHints,
		Version: releases[known].major, parsed: l,
	}, nil
}
