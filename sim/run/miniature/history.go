package miniature

import (
	"slices"

	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/recovery/strategy"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// Mark is an instant of a miniature's workload, counted from its start.
type Mark struct {
	At       host.Time
	WALBytes int64
}

// Checkpoint is one of a workload's. End is the zero Mark while it runs.
type Checkpoint struct {
	Start, End Mark
	Timed      bool
}

// History is a miniature's workload, at its own size.
type History struct {
	Checkpoints []Checkpoint
	Crash       Mark
	Commits     int64
}

// AfterCrash adds the doubts that only the course of the workload shows.
func (d Doubts) AfterCrash(small scenario.Plan, h History, wal result.WAL) Doubts {
	if small.Shrink <= 1 || wal.Bytes == 0 {
		return d
	}
	d = slices.Clone(d)
	d.aboutEvictions(small, wal)
	d.aboutPageIndex(small, wal)
	d.aboutForcedCheckpoints(small, h, wal)
	ofRestart := restartDoubts(small, h, wal)
	for i, lane := range small.Lanes {
		if lane.Route.Via != scenario.ViaRestart {
			d.aboutShortCycles(small, h, i)
			continue
		}
		for _, one := range ofRestart {
			one.lane = i
			d = append(d, one)
		}
	}
	return d
}

// restartDoubts are about the WAL since the last checkpoint, which only a restart depends on.
func restartDoubts(small scenario.Plan, h History, wal result.WAL) (d Doubts) {
	d.aboutLittleWAL(small, wal)
	if small.Workload.Kind == scenario.Churn { // see aboutForcedCheckpoints
		return d
	}
	before := len(d)
	d.aboutCheckpoints(small, h)
	if small.Workload.Kind == scenario.Load && len(d) > before {
		d.add(everyLane, 0.5, 2, "A load's rows and its index replay at different speeds, and it is not sure how much of each is left.")
	}
	return d
}

// busyPages is about how many pages every cycle changes, at any size. The floors on tellers and branches grow with the clients.
func busyPages(small scenario.Plan) float64 {
	const least, clientsPerPage = 20, 4
	return least + float64(small.Workload.Clients)/clientsPerPage
}

// aboutShortCycles is for a lane that replays the whole workload, and so the busy pages' images once for each checkpoint.
func (d *Doubts) aboutShortCycles(small scenario.Plan, h History, lane int) {
	surplus := busyPages(small) * float64(len(h.Checkpoints)+1) * pg.BlockSize / float64(max(1, h.Crash.WALBytes))
	if 1+surplus > tolerance {
		most := min(1+surplus, float64(small.Shrink))
		d.add(lane, 1/most, most, "At 1/%d size there is so little WAL in each checkpoint cycle that the busiest pages count for too much.", small.Shrink)
	}
}

// aboutLittleWAL weighs what a recovery meets as often at any size, and a miniature
// therefore too often: the busy pages, and the WAL that the clients had yet to flush.
func (d *Doubts) aboutLittleWAL(small scenario.Plan, wal result.WAL) {
	factor, clients := float64(small.Shrink), float64(small.Workload.Clients)
	pages, bytes := float64(wal.DistinctPages)/factor, float64(wal.Bytes)/factor
	surplus := busyPages(small) / max(pages, bytes/pg.BlockSize, 1)
	unflushed := 0.0
	if small.Workload.Kind != scenario.Load {
		commits := float64(wal.RecordTypes["Transaction/COMMIT"]) / factor
		unflushed = clients / max(1, commits)
		if commits < fewestTransactions { // all of it may be what happens only once
			surplus = factor
		}
	}
	if 1+max(surplus, unflushed) > tolerance {
		d.add(everyLane, max(1/factor, 1/(1+2*surplus)), min(factor, 1+2*unflushed),
			"At 1/%d size only %.0f kB of WAL is replayed, for %d clients. The busiest pages, and the commits under way at the crash, count for too much.",
			small.Shrink, bytes/1024, small.Workload.Clients)
	}
}

// aboutForcedCheckpoints is for churn, whose DROP DATABASE forces a checkpoint. Where the last one
// falls is chance: a restart may have next to nothing to replay, or as much as the workload wrote.
func (d *Doubts) aboutForcedCheckpoints(small scenario.Plan, h History, wal result.WAL) {
	if !forcesCheckpoints(small) {
		return
	}
	factor := float64(small.Shrink)
	for i, lane := range small.Lanes {
		low, high := 1/factor, factor // each checkpoint starts the page images over
		if lane.Route.Via == scenario.ViaRestart {
			low, high = pg.BlockSize/float64(wal.Bytes), float64(h.Crash.WALBytes)*factor/float64(wal.Bytes)
		}
		d.add(i, low, high, "churn forces a checkpoint whenever it drops a database, and at 1/%d size there are too few of them. Set crash.hold_checkpoints, or shrink to 1.", small.Shrink)
	}
}

// aboutEvictions is for a page cache so small that the disk's queue, which does
// not shrink, takes up its share for dirty pages. Evicted pages are then written too often.
func (d *Doubts) aboutEvictions(small scenario.Plan, wal result.WAL) {
	if small.Host.Memory >= ampleMemory/2 {
		return
	}
	for i, lane := range small.Lanes {
		if wal.DistinctPages/int64(small.Shrink) > int64(lane.Settings.SharedBuffers) {
			d.add(i, 1/1.5, 1, "At 1/%d size the page cache is too small to gather the pages that recovery evicts, so they are written too often.", small.Shrink)
		}
	}
}

// aboutPageIndex is for lanes that keep a page index on disk. The WAL that it has yet to cover does not shrink.
func (d *Doubts) aboutPageIndex(small scenario.Plan, wal result.WAL) {
	const fewestIntervals = 8
	factor := int64(small.Shrink)
	for i, lane := range small.Lanes {
		interval := lane.Settings.PageIndexInterval
		if !lane.Strategy.Can(strategy.KeepIndex) || wal.Bytes/factor >= fewestIntervals*interval || wal.Bytes <= interval {
			continue
		}
		effect, low := "its scan caches much of the WAL that its drain would have to read", 1.0
		if wal.Bytes/factor <= interval {
			effect, low = "it has no index yet, scans all of the WAL, and opens far too late", 1/float64(factor)
		}
		d.add(i, low, 1, "At 1/%d size the WAL is too short for instant, whose instant_index_interval does not shrink: %s. A factor of at most %d avoids this.",
			factor, effect, max(1, wal.Bytes/(fewestIntervals*interval)))
		// The tail is up to an interval and the run that was being written. At worst, the drain reads each of its pages alone.
		cached := min(wal.Bytes, 2*interval*factor)
		perPage := max(lane.Disk.ReadLatency.Seconds(), 1/float64(lane.Disk.IOPS), pg.BlockSize/float64(lane.Disk.BytesPerS))
		(*d)[len(*d)-1].drainS = float64(cached/pg.BlockSize) * perPage
	}
}
