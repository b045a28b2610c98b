// Package trial runs the many small simulations behind advice and plans. They
// are timed but not verified.
package trial

import (
	"cmp"
	"fmt"
	"math"

	"walsim/sim/run/miniature"
	"walsim/sim/scenario"
)

// Setup is a crash to simulate: a scenario, but with its sizes in an operator's terms.
type Setup struct {
	scenario.Scenario
	// WALBytes is what redo has to replay. Under crash.moment it is only a forecast, which sizes the miniature.
	WALBytes int64
	// WrittenBytes is the part of the database on which the writes fall.
	WrittenBytes int64

	err error // of the first edit that failed
}

// With sets fields as scenario.Scenario.Set does. Its arguments are names and values in turn.
func (s Setup) With(namesAndValues ...string) Setup {
	for at := 0; at+1 < len(namesAndValues) && s.err == nil; at += 2 {
		s.Scenario, s.err = s.Set(namesAndValues[at], namesAndValues[at+1])
	}
	return s
}

// OnDisk replaces the disk, with all of its figures.
func (s Setup) OnDisk(disk scenario.Disk) Setup {
	s.Disk = disk
	return s
}

// RecoveringOn replaces the disk for recovery alone, so that the workload need not run again.
func (s Setup) RecoveringOn(disk scenario.Disk) Setup {
	s.Lanes = s.LanesOrDefault()
	s.Lanes[0].Disk = disk
	return s
}

const (
	bytesPerScale   = 15.7e6 // of pgbench's accounts and their index
	loadWALPerScale = 12e6   // a little under what loading writes, so that the load outlasts the crash
	// imageRatio is about how many times more WAL a transaction writes with a page image than without.
	imageRatio = 16
	// widestSpread is the database, in multiples of touchedBytes, past which hardly a page is changed twice.
	widestSpread = 32
)

// Each run is shrunk to about this much, so that an answer takes seconds.
const (
	simulatedImages      = 6 << 20 // bytes of WAL that is mostly page images
	simulatedRecords     = 3 << 19 // of WAL with none, where the same bytes hold many more records
	simulatedOldSegments = 8000
	simulatedMemory      = 400 << 20
	simulatedDrops       = 1000
)

// touchedBytes is about how much of a very large database the WAL would change.
func (s Setup) touchedBytes() float64 {
	if s.Get("full_page_writes") == "off" {
		return imageRatio * float64(s.WALBytes)
	}
	return float64(s.WALBytes)
}

// Spread is the written part of the database, in multiples of touchedBytes.
// Under 1, pages are changed again and again, and small records outweigh images.
func (s Setup) Spread() float64 { return float64(s.WrittenBytes) / max(1, s.touchedBytes()) }

// WithSpread sizes the written part of the database.
func (s Setup) WithSpread(spread float64) Setup {
	s.WrittenBytes = int64(spread * s.touchedBytes())
	return s
}

// RedoCores is how much of a core redo can have, since it is one process.
func (s Setup) RedoCores() float64 { return min(1, cmp.Or(s.Host.CPUQuota, 1)) }

// Steady is the same system with checkpoints running, crashed at its worst moment with a cold cache.
// It writes so many bytes of WAL a second, or with 0 as many as it can.
func (s Setup) Steady(walRate float64) Setup {
	const walPerClient, fewestClients, mostClients = 3 << 20, 8, 64
	clients := min(max(math.Ceil(walRate/walPerClient), fewestClients), mostClients)
	if s.Workload.Kind == scenario.Load {
		s = s.With("workload.kind", "")
	}
	s = s.With("crash.moment", string(scenario.Worst), "crash.cache", string(scenario.CacheCold), "crash.hold_checkpoints", "",
		"crash.old_segments", "", "workload.drops", "", "workload.clients", fmt.Sprint(clients))
	if walRate > 0 {
		field, _ := scenario.FindField("workload.wal_rate")
		s = s.With(field.Name, fmt.Sprintf("%.0f", min(max(walRate, field.Min), field.Max)))
	}
	return s
}

// Crowded has as many clients as pile up on a server that is not keeping up. They then take the disk from its checkpoints.
func (s Setup) Crowded() Setup {
	const crowd = 32
	s.Workload.Clients = max(s.Workload.Clients, crowd)
	return s
}

// AtRate gives a steady setup a fixed number of transactions a second, whatever WAL they write.
func (s Setup) AtRate(commitsPerS float64) Setup {
	s.Workload.WALRate, s.Workload.Rate = 0, min(max(1, math.Round(commitsPerS)), Largest("workload.rate"))
	return s
}

// Build gives the scenario. Unless it is Steady, that writes WALBytes with no checkpoint, and crashes.
func (s Setup) Build() (scenario.Scenario, error) {
	if s.err != nil {
		return s.Scenario, s.err
	}
	made, steady := s.Scenario, s.Crash.Moment != ""
	made.Crash.HoldCheckpoints = !steady
	if made.Crash.AfterTransactions == 0 && !steady {
		made.Crash.AfterWALBytes = scenario.Size(min(max(1, s.WALBytes), int64(Largest("crash.after_wal_bytes"))))
	}
	switch {
	case made.Workload.Kind == scenario.Load:
		made.Workload.Scale = scaleOf(float64(s.WALBytes) / loadWALPerScale)
	case steady: // its pace depends on how much of the database is cached
		made.Workload.Scale = scaleOf(float64(s.WrittenBytes) / bytesPerScale)
	default:
		made.Workload.Scale = scaleOf(min(float64(s.WrittenBytes), widestSpread*s.touchedBytes()) / bytesPerScale)
	}
	plan, err := made.Resolve()
	if err != nil {
		return made, err
	}
	smallSegments := int64(plan.Crash.OldSegments) * plan.Settings.WALSegmentSize >> 20
	factor := max(1, s.WALBytes/s.affordableWAL(), smallSegments/simulatedOldSegments, int64(plan.Workload.Drops/simulatedDrops))
	made.Shrink = cmp.Or(made.Shrink, int(min(factor, scenario.MaxShrink)))
	// A large pool or database can need a larger factor than the WAL does.
	for made.Shrink < scenario.MaxShrink/2 && miniature.Memory(plan, made.Shrink) > simulatedMemory {
		made.Shrink *= 2
	}
	return made, nil
}

// affordableWAL is how much of this setup's WAL makes a quick run.
func (s Setup) affordableWAL() int64 {
	switch {
	case s.Workload.Kind == scenario.Load:
		return simulatedImages
	case s.Get("full_page_writes") == "off" || s.Get("wal_compression") != "off" || s.Workload.Kind == scenario.InsertOnly:
		return simulatedRecords
	}
	return simulatedRecords + int64((simulatedImages-simulatedRecords)*min(1, s.Spread()*s.Spread()))
}

// scaleOf rounds a scale up to a tenth, within its range.
func scaleOf(scale float64) float64 {
	return min(math.Floor(10*scale+1)/10, Largest("workload.scale"))
}

// LargestDatabase is the most bytes that writes can be spread over.
func LargestDatabase() int64 { return int64(Largest("workload.scale") * bytesPerScale) }

// Largest is the most that a scenario's field takes.
func Largest(name string) float64 {
	field, _ := scenario.FindField(name)
	return field.Max
}
