package route

import (
	"errors"
	"io/fs"

	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/host/cost"
	"walsim/engine/recovery/archive"
	"walsim/sim/machine"
	"walsim/sim/machine/disk"
	"walsim/sim/machine/hardware"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// Fetcher is restore_command, on one machine.
type Fetcher struct {
	Archive Archive
	Plan    scenario.ArchivePlan
	Scale   hardware.Scale
	Machine *machine.Machine

	// asked holds when the last few segments were asked for, each of which started a fetch further ahead.
	asked []host.Time
	ready host.Time // when the last segment had arrived
}

// Restore is an archive.RestoreCommand.
func (f *Fetcher) Restore(name, to string, need archive.Need) bool {
	m := f.Machine
	source, err := f.Archive.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		f.callOnce(0)
		return false
	}
	pg.Check(err)
	defer source.Close()
	if need == archive.NextSegment {
		m.Charge(cost.RunCommand, 1)
		m.WaitUntil(host.WaitStream, f.arrival(source.Size()))
		defer m.End(m.Begin(host.FillingSegment))
	} else {
		f.callOnce(source.Size() * int64(f.Scale.Segment))
	}
	if f.Plan.Compression > 1 && f.Plan.Prefetch == 0 { // what is fetched ahead is decompressed on other cores
		m.Charge(cost.DecompressByte, int(source.Size()))
	}
	copied, err := m.Create(to)
	pg.Check(err)
	defer copied.Close()
	pg.Check(host.Copy(copied, source, source.Size()))
	return true
}

// callOnce is a call whose number does not grow with the WAL, so a miniature scales its time down.
func (f *Fetcher) callOnce(bytes int64) {
	m := f.Machine
	defer m.SetScope(m.SetScope(hardware.Fixed))
	m.Charge(cost.RunCommand, 1)
	m.WaitUntil(host.WaitStream, m.Now()+(f.Plan.Fetch+transferTime(f.Plan, bytes))/host.Time(f.Scale.Volume))
}

// arrival is when the next segment is there. Fetches that run side by side share their waits, and not the bandwidth.
func (f *Fetcher) arrival(bytes int64) host.Time {
	transfer := transferTime(f.Plan, bytes)
	alone := f.Plan.Fetch/host.Time(f.Scale.Segment) + transfer
	f.asked = append(f.asked[max(0, len(f.asked)-f.Plan.Prefetch):], f.Machine.Now())
	started := f.asked[0]
	// One of a miniature's segments stands for many, which overlap as its own do.
	inTurn := max(started, f.ready) + max(transfer, alone/host.Time(f.Plan.Prefetch+1))
	f.ready = max(inTurn, started+min(alone, alone*host.Time(f.Scale.Segment)/host.Time(f.Scale.Volume)))
	return f.ready
}

func transferTime(plan scenario.ArchivePlan, bytes int64) host.Time {
	if plan.BytesPerS == 0 {
		return 0
	}
	return host.Time(float64(bytes) / plan.Compression / float64(plan.BytesPerS) * float64(host.Second))
}

// BackupSize is a base backup's. A miniature may have more or fewer rows than its share:
// its Bytes stand for Rows of the database's FullRows. Both are 0 at full size.
type BackupSize struct {
	Bytes          int64
	Rows, FullRows int
}

// FetchBackup times the copy of a base backup from the archive to an idle disk, and says which of them held it back.
func FetchBackup(backup BackupSize, plan scenario.ArchivePlan, config machine.Config) (host.Time, result.Limit) {
	size := backup.Bytes
	device := disk.New(config.Disk, config.Scale, config.Seed, 0)
	first := plan.Fetch / host.Time(config.Scale.Volume)
	done := first
	for copied := int64(0); copied < size; copied += disk.Unit {
		bytes := min(disk.Unit, size-copied)
		done, _ = device.Submit(first+transferTime(plan, copied+bytes), disk.Request{Write: true, Bytes: bytes})
	}
	busy := device.Counters(done)
	if backup.Rows > 0 { // the other rows come at the same pace
		done = host.Time(float64(done) * float64(backup.FullRows) / float64(backup.Rows))
	}
	switch {
	case first+transferTime(plan, size) > max(busy.IOPSBusy, busy.ThroughputBusy):
		return done, result.LimitArchive
	case busy.IOPSBusy > busy.ThroughputBusy:
		return done, result.LimitIOPS
	}
	return done, result.LimitThroughput
}
