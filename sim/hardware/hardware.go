// Package hardware describes disks and machines. It simulates nothing, so the
// page can import it.
package hardware

import "walsim/engine/host"

// Disk is a block device, the limits in front of it, and the file system on it.
type Disk struct {
	Profile      string
	IOPS         int64
	BytesPerS    int64
	ReadLatency  host.Time // of one 8 KiB request on an idle disk
	WriteLatency host.Time
	Jitter       float64 // spread of latency, as a share of it
	Size         int64   // capacity in bytes; 0 is never full
	CopyOnWrite  bool
}

// Host is a machine and its kernel's settings.
type Host struct {
	Cores       int
	CPUSpeed    float64 // 1 is the machine that the cost table describes
	CPUQuota    float64 // cores; 0 is no limit
	Memory      int64   // bytes that the page cache may use
	Readahead   int64   // bytes
	MaxRequest  int64   // bytes
	DirtyExpire host.Time
	Files       int // files in the data directory besides the workload's
}

// Scale says how much smaller than life a miniature is. All of its virtual time
// is multiplied by Volume afterwards, so work that does not grow that much is
// made shorter by the machine: see host.Scope.
type Scale struct {
	Volume  int // data, WAL, buffers, memory and timers are divided by this
	Segment int // a WAL segment's size is divided by this power of two
}

// FullSize is the Scale of a run that is no miniature.
var FullSize = Scale{Volume: 1, Segment: 1}
