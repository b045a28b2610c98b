package diagnosis

import (
	"cmp"

	"walsim/engine/format/pg"
	log "walsim/sim/operator/serverlog"
)

// Checkpoints is what the checkpoints of normal running show. Zero is unknown.
type Checkpoints struct {
	Count int `json:"count,omitempty"`
	// WALRate is the most bytes a second between two of them.
	WALRate float64 `json:"wal_rate,omitempty"`
	// Distance is the most WAL between two, and Buffers is what that one wrote.
	Distance int64 `json:"distance_bytes,omitempty"`
	Buffers  int64 `json:"buffers,omitempty"`
	// PeakWAL is the most that a crash would have replayed: a distance, and what was written while that checkpoint ran.
	PeakWAL int64 `json:"peak_wal_bytes,omitempty"`
	// ByWAL counts those that max_wal_size started, and WALCycle is the least distance of one.
	ByWAL    int   `json:"by_wal,omitempty"`
	WALCycle int64 `json:"wal_cycle_bytes,omitempty"`
	// TimeoutS is the least that checkpoint_timeout can be, and TimeoutSeen says that it is just that.
	TimeoutS    float64 `json:"timeout_s,omitempty"`
	TimeoutSeen bool    `json:"timeout_seen,omitempty"`
	// PoolBytes is shared_buffers, from the percentage of it that any checkpoint wrote.
	PoolBytes int64 `json:"pool_bytes,omitempty"`

	// impossible says why no server can have logged one of them.
	impossible string
}

// usualTarget is checkpoint_completion_target's default.
const usualTarget = 0.9

// checkpointMeter uses that a checkpoint's distance is the WAL written since the one before it started.
type checkpointMeter struct {
	Checkpoints
	given Given
	// previous is when the last one began. started and warned are what has been said of the next.
	previous log.Stamp
	started  log.Event
	warned   *float64
}

func (m *checkpointMeter) take(e log.Event) {
	switch e.Step {
	case log.CheckpointsTooFrequent:
		m.warned = e.Elapsed
	case log.CheckpointStarts:
		m.started = e
	case log.CheckpointDone:
		began := cmp.Or(e.At.Minus(e.Checkpoint.TotalS), m.started.At)
		sinceLast := cmp.Or(m.previous.Until(began), m.warned)
		m.add(*e.Checkpoint, m.started.Kind, sinceLast, m.given)
		m.impossible = cmp.Or(m.impossible, impossibleCheckpoint(e, sinceLast))
		m.previous, m.started, m.warned = began, log.Event{}, nil
	}
}

// endRun keeps the time across a start from counting as that between two checkpoints.
func (m *checkpointMeter) endRun() { m.previous, m.started, m.warned = log.Stamp{}, log.Event{}, nil }

func (c *Checkpoints) add(done log.Checkpoint, trigger log.Kind, sinceLast *float64, given Given) {
	c.Count++
	if done.Distance > c.Distance {
		c.Distance, c.Buffers = done.Distance, done.Buffers
	}
	if trigger == log.ByWAL && done.Distance > 0 {
		c.ByWAL++
		c.WALCycle = min(cmp.Or(c.WALCycle, done.Distance), done.Distance)
	}
	took := *cmp.Or(done.TotalS, new(0.0))
	// A checkpoint sleeps at most 100 ms a buffer. One that took less was kept to its schedule.
	const napS = 0.1
	paced := trigger != log.Forced && took >= 1 && took < 0.8*napS*float64(done.Buffers)
	interval := 0.0
	switch {
	case sinceLast != nil && *sinceLast >= 1:
		interval = *sinceLast
	case trigger == log.ByTime && given.CheckpointTimeoutS > 0:
		interval = given.CheckpointTimeoutS
	case paced:
		interval = took / usualTarget
	}
	if given.CheckpointTimeoutS > 0 {
		interval = min(interval, max(given.CheckpointTimeoutS, took)) // lines may have been left out
	}
	if paced && interval > 0 && trigger != log.ByWAL {
		interval = min(interval, 2*took) // likewise: no usual target is under a half
		c.noteTimeout(interval, trigger == log.ByTime)
	}
	share := usualTarget
	if interval > 0 {
		c.WALRate = max(c.WALRate, float64(done.Distance)/interval)
		share = min(1, took/interval)
	}
	c.PeakWAL = max(c.PeakWAL, int64(float64(done.Distance)*(1+share)))
}

func (c *Checkpoints) noteTimeout(interval float64, seen bool) {
	switch {
	case seen && c.TimeoutSeen:
		c.TimeoutS = min(c.TimeoutS, interval)
	case seen:
		c.TimeoutS, c.TimeoutSeen = interval, true
	case !c.TimeoutSeen:
		c.TimeoutS = max(c.TimeoutS, interval)
	}
}

// fuller picks the checkpoint that tells more about the size of the pool. next may be nil.
func fuller(most log.Checkpoint, next *log.Checkpoint) log.Checkpoint {
	const leastPercent = 0.3
	if next != nil && next.PoolPercent >= leastPercent && next.Buffers >= most.Buffers {
		return *next
	}
	return most
}

// sizePool goes by the checkpoint that wrote most, and takes the roundest size that its percentage allows.
func (c *Checkpoints) sizePool(most log.Checkpoint) {
	const rounding, mostBuffers = 0.05, 1 << 30
	if most.Buffers == 0 || float64(most.Buffers)*100/most.PoolPercent > mostBuffers {
		return
	}
	// The percentage has one decimal, so the pool lies between these.
	low := int64(float64(most.Buffers)*100/(most.PoolPercent+rounding)) * pg.BlockSize
	high := int64(float64(most.Buffers)*100/(most.PoolPercent-rounding)+1) * pg.BlockSize
	for unit := int64(1 << 40); c.PoolBytes < max(low, 1) && unit >= pg.BlockSize; unit /= 2 {
		c.PoolBytes = high / unit * unit
	}
}
