// Package trace turns what a machine and a server count into the phases,
// profiles, logs and series of a result, scaled to full size. It only watches:
// a run gives the same figures with or without it.
package trace

import (
	"slices"

	"walsim/engine/host"
	"walsim/engine/host/cost"
	"walsim/engine/recovery"
	"walsim/engine/recovery/ondemand"
	"walsim/engine/recovery/source"
	"walsim/engine/server"
	"walsim/sim/machine"
	"walsim/sim/machine/disk"
	"walsim/sim/machine/kernel"
	"walsim/sim/run/result"
)

// Factor is how many times smaller than life a run is.
type Factor int

// Seconds is a span of the run's virtual time at full size.
func (f Factor) Seconds(t host.Time) float64 { return (t * host.Time(f)).Seconds() }

// Count is a volume at full size.
func (f Factor) Count(n int64) int64 { return n * int64(f) }

// Mark is a machine's totals at one instant.
type Mark struct {
	At       host.Time
	Device   disk.Counters
	accounts []kernel.Account
}

// MarkOf reads a machine's totals.
func MarkOf(m *machine.Machine) Mark {
	return Mark{At: m.Time(), Device: m.Device(), accounts: m.Accounts()}
}

// Span is the stretch between two marks of one machine.
type Span struct{ From, To Mark }

// Device is the requests made in the span.
func (s Span) Device() result.Device {
	from, to := s.From.Device, s.To.Device
	return result.Device{
		Reads: to.Reads - from.Reads, ReadBytes: to.ReadBytes - from.ReadBytes,
		Writes: to.Writes - from.Writes, WriteBytes: to.WriteBytes - from.WriteBytes,
	}
}

// usage is the times of an account, which can be added and subtracted.
type usage struct {
	onCore, system host.Time
	waits          [host.WaitCount]host.Time
}

func (u *usage) add(other usage, sign host.Time) {
	u.onCore, u.system = u.onCore+sign*other.onCore, u.system+sign*other.system
	for why, t := range other.waits {
		u.waits[why] += sign * t
	}
}

func usageOf(a *kernel.Account) usage { return usage{a.OnCore, a.System, a.Waits} }

func (u *usage) cpu() host.Time { return u.onCore + u.waits[host.WaitCore] }

func (u *usage) io() host.Time {
	return u.waits[host.WaitWALRead] + u.waits[host.WaitPageRead] + u.waits[host.WaitWrite] + u.waits[host.WaitSync]
}

func (u *usage) busy() host.Time { return u.cpu() + u.io() + u.waits[host.WaitBarrier] }

// fitInto shrinks the times of processes that overlapped, in proportion.
func (u *usage) fitInto(length host.Time) {
	if u.busy() <= length {
		return
	}
	share := float64(length) / float64(u.busy())
	u.onCore = host.Time(float64(u.onCore) * share)
	for why, t := range u.waits {
		u.waits[why] = host.Time(float64(t) * share)
	}
}

func (u *usage) spent(f Factor, other host.Time) result.Spent {
	return result.Spent{
		CPUS: f.Seconds(u.cpu()), WALReadS: f.Seconds(u.waits[host.WaitWALRead]), PageReadS: f.Seconds(u.waits[host.WaitPageRead]),
		WriteS: f.Seconds(u.waits[host.WaitWrite]), SyncS: f.Seconds(u.waits[host.WaitSync]),
		BarrierS: f.Seconds(u.waits[host.WaitBarrier]), OtherS: f.Seconds(other),
	}
}

// before is the i-th account as the span began. Accounts are only ever appended.
func (s Span) before(i int) *kernel.Account {
	if i < len(s.From.accounts) {
		return &s.From.accounts[i]
	}
	return &kernel.Account{}
}

func (s Span) usage(processes ...string) (sum usage) {
	for i := range s.To.accounts {
		if after := &s.To.accounts[i]; slices.Contains(processes, after.Name) {
			sum.add(usageOf(after), 1)
			sum.add(usageOf(s.before(i)), -1)
		}
	}
	return sum
}

var redoProcesses = []string{server.StartupProcess, source.DecoderProcess, recovery.RedoWorkerProcess}

// RedoCPU is the user and system time of all the processes that take part in redo.
func (s Span) RedoCPU() (user, system host.Time) {
	sum := s.usage(redoProcesses...)
	system = min(max(0, sum.system), sum.onCore) // an account's split is an estimate, which a short span can see move back
	return sum.onCore - system, system
}

// RedoProfiles says what each of those processes spent its CPU time on.
func (s Span) RedoProfiles(f Factor) (profiles []result.Profile) {
	for i := range s.To.accounts {
		after, before := &s.To.accounts[i], s.before(i)
		if !slices.Contains(redoProcesses, after.Name) {
			continue
		}
		profile := result.Profile{Process: after.Name}
		for item, price := range cost.Table {
			if count := after.Items[item] - before.Items[item]; count > 0 {
				profile.Items = append(profile.Items, result.CPUShare{
					Item: price.Name, Group: string(price.Group), Count: count, Seconds: f.Seconds(after.ItemTime[item] - before.ItemTime[item]),
				})
			}
		}
		profiles = append(profiles, profile)
	}
	return profiles
}

// Phase accounts for the span as the processes that carry such a phase saw it.
func (s Span) Phase(f Factor, name result.PhaseName) result.Phase {
	// Carriers take turns, so their times add up to the phase's. Helpers run beside them.
	carriers, helpers := redoProcesses[:1], redoProcesses[1:]
	switch name {
	case result.PhaseCheckpoint:
		carriers = []string{server.StartupProcess, server.CheckpointerProcess}
	case result.PhaseDrain:
		carriers, helpers = []string{server.DrainProcess}, []string{ondemand.WorkerProcess}
	}
	carried, length := s.usage(carriers...), s.To.At-s.From.At
	all := s.usage(helpers...)
	all.add(carried, 1)
	limit := s.limitWithSupply(all)
	carried.fitInto(length) // a restartpoint may still run beside the startup process
	if name == result.PhaseDetect {
		limit = ""
	}
	return result.Phase{
		Name: name, StartS: f.Seconds(s.From.At), EndS: f.Seconds(s.To.At),
		Spent: carried.spent(f, max(0, length-carried.busy())),
		Limit: limit,
	}
}

// Limit names what held some processes back.
func (s Span) Limit(processes ...string) result.Limit { return s.limit(s.usage(processes...)) }

// limit names what held the span back. Waiting for a disk that has capacity to spare is latency.
func (s Span) limit(u usage) result.Limit {
	iops, throughput := s.busy()
	saturated := 4*(iops+throughput) >= 3*(s.To.At-s.From.At) // busy for three quarters of the span
	switch {
	case u.cpu() >= u.io():
		return result.LimitCPU
	case !saturated:
		return result.LimitLatency
	case iops > throughput:
		return result.LimitIOPS
	}
	return result.LimitThroughput
}

func (s Span) busy() (iops, throughput host.Time) {
	return s.To.Device.IOPSBusy - s.From.Device.IOPSBusy, s.To.Device.ThroughputBusy - s.From.Device.ThroughputBusy
}
