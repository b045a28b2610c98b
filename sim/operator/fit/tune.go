package fit

import (
	"cmp"
	"math"
	"strconv"

	"walsim/engine/host"
	"walsim/sim/machine/hardware"
	"walsim/sim/operator/diagnosis"
	"walsim/sim/operator/trial"
	"walsim/sim/scenario"
)

// No real machine lies outside these.
const (
	slowestCPU, fastestCPU   = 0.05, 20
	slowestDisk, fastestDisk = 200, 1.0 / 50 // times the time of the one given or assumed
)

const (
	stage = "Fitting the machine to your log"
	// closeEnough is the share of a phase at which the search stops.
	closeEnough = 0.03
)

// tune sets a candidate's CPU, then its disk, then its cost of a sync.
func (s search) tune(what string, c candidate) (m Machine, err error) {
	m = Machine{What: what, Setup: c.setup, Outcome: c.outcome, Reads: 1, Writes: 1}
	if err := s.tuneCPU(&m, c.stale); err != nil {
		return m, err
	}
	if err := s.tuneSpread(&m); err != nil {
		return m, err
	}
	plan, err := m.Outcome.Scenario.Resolve()
	if err != nil {
		return m, err
	}
	// At first only recovery gets the disk, so that all steps share one crash.
	const sharedSteps, ownSteps = 8, 2
	if err := s.tuneDisk(&m, plan.Disk, sharedSteps, m.Setup.RecoveringOn); err != nil {
		return m, err
	}
	s.tuneSync(&m)
	m.Outcome, err = s.Try(stage, m.Setup)
	if err != nil {
		return m, err
	}
	// The workload has now run on that disk too, and its crash differs a little.
	if what == "" && m.DiskFitted() {
		if err := s.tuneDisk(&m, plan.Disk, ownSteps, m.Setup.OnDisk); err != nil {
			return m, err
		}
	}
	m.Checks = s.check(m.Outcome.Lane())
	return m, nil
}

func (s search) tuneCPU(m *Machine, stale bool) (err error) {
	speed := s.speedFor(m)
	// Replaying a drop searches all of shared_buffers (DropRelationsAllBuffers), which takes no system call.
	inUserSpace := s.CPUS != nil && *s.UserS > 0.75**s.CPUS
	if speed < 4*slowestCPU && inUserSpace && !s.given.Drops && m.Setup.Workload.Kind != scenario.Load {
		if err := s.tryDrops(m); err != nil {
			return err
		}
		speed = s.speedFor(m)
	}
	if math.Abs(speed-1) > 2*closeEnough {
		speed *= cmp.Or(m.Setup.Host.CPUSpeed, 1)
		m.Setup, stale = m.Setup.With("host.cpu_speed", number(min(max(speed, slowestCPU), fastestCPU))), true
	}
	if stale {
		m.Outcome, err = s.Try(stage, m.Setup)
	}
	return err
}

// tuneSpread lets the workload explain the log, before a disk that the user named is doubted.
// The more pages the same WAL changes, the more redo reads and the checkpoint writes.
func (s search) tuneSpread(m *Machine) error {
	const steps, response = 2, 0.8
	if !s.given.Disk || !s.TimesTheMachine() || s.Shape.Known() || m.What != "" || m.Setup.Workload.Kind == scenario.Load {
		return nil
	}
	// slower is the logarithm of how many times longer the log's phases are.
	slower := func(m *Machine) float64 {
		logged, simulated := toleranceS, toleranceS
		for _, spent := range s.Phases {
			if spent.Phase != diagnosis.Sync && !spent.AtLeast {
				logged += spent.Seconds
				simulated += Simulated(m.Outcome.Lane(), spent.Phase)
			}
		}
		return math.Log(logged / simulated)
	}
	off := func(m *Machine) float64 { return math.Abs(slower(m)) }
	for step := 0; step < steps && off(m) > closeEnough && off(m) < math.Ln2; step++ {
		next := *m
		next.Setup = m.Setup.WithSpread(m.Setup.Spread() * math.Exp(slower(m)/response))
		next.Setup.WrittenBytes = min(next.Setup.WrittenBytes, s.mostWritten)
		var err error
		next.Outcome, err = s.Try(stage, next.Setup)
		if err != nil {
			return err
		}
		if err := s.tuneCPU(&next, false); err != nil || off(&next) >= off(m) {
			return err
		}
		*m = next
	}
	return nil
}

// speedFor is how many times quicker the machine's CPU has to be.
func (s search) speedFor(m *Machine) float64 {
	const measurableS = 0.2
	simulated := Simulated(m.Outcome.Lane(), RedoCPU)
	redo, timed := diagnosis.Redo.Among(s.Phases)
	switch {
	case s.CPUS != nil && max(*s.CPUS, simulated) >= measurableS:
		return simulated / max(*s.CPUS, 0.01)
	case timed && !redo.AtLeast && redo.Seconds >= 1:
		// Redo was on a core for no longer than it took.
		const mostOfIt = 0.8
		return max(1, simulated/m.Setup.RedoCores()/(mostOfIt*redo.Seconds))
	}
	return 1
}

// tryDrops explains much CPU for little WAL by drops, each of which searches the whole pool.
func (s search) tryDrops(m *Machine) error {
	const walPerDrop = 1000 // with the table's creation
	most := min(float64(m.Setup.WALBytes/walPerDrop), trial.Largest("workload.drops"))
	if most < 1 {
		return nil
	}
	without := Simulated(m.Outcome.Lane(), RedoCPU)
	outcome, err := s.Try(stage, m.Setup.With("workload.drops", whole(most)))
	if err != nil {
		return err
	}
	added := Simulated(outcome.Lane(), RedoCPU) - without
	if added < without {
		return nil // the pool is too small for them to matter
	}
	m.Setup = m.Setup.With("workload.drops", whole(max(1, most*min(1, (*s.CPUS-without)/added))))
	m.Outcome, err = s.Try(stage, m.Setup)
	return err
}

// knob is how many times slower one direction of the disk is, and the phase that decides it.
type knob struct {
	factor float64
	logged diagnosis.Spent
	timed  bool
	// last is the step before, and quick and slow are the nearest on either side of the log.
	last, quick, slow step
}

// step is a factor, and the seconds that the phase took with it.
type step struct{ factor, seconds float64 }

// towards is where the line through two steps meets so many seconds.
func (s step) towards(other step, seconds float64) float64 {
	return s.factor + (other.factor-s.factor)*(seconds-s.seconds)/(other.seconds-s.seconds)
}

// turn takes a step towards the logged time, and reports whether it did.
// cpuS is the part of the phase that no disk changes.
func (k *knob) turn(simulatedS, cpuS, allowed float64) bool {
	const longestStep = 16
	wanted, now := k.logged.Seconds, step{k.factor, simulatedS}
	if !k.timed || math.Abs(excess(k.logged, simulatedS)) <= max(allowed*wanted, toleranceS/5) {
		return false
	}
	own, other := &k.quick, &k.slow
	if simulatedS > wanted {
		own, other = other, own
	}
	// The other knob moves this phase too, so a bound goes stale.
	if *own == k.last {
		*other = step{}
	}
	*own = now
	responds := k.last.factor != 0 && (now.seconds-k.last.seconds)*math.Copysign(1, now.factor-k.last.factor) > closeEnough/3*now.seconds
	var next float64
	switch {
	case k.quick.factor != 0 && k.slow.factor != 0:
		next = k.quick.towards(k.slow, wanted)
	case responds:
		next = now.towards(k.last, wanted)
	case k.last.factor != 0 && (simulatedS > wanted || k.factor == slowestDisk):
		k.timed = false // the disk is not what holds this phase up
		k.factor = k.last.factor
		return true
	case simulatedS > wanted:
		next = k.factor * wanted / simulatedS
	default:
		next = k.factor * (wanted - min(cpuS, simulatedS)) / max(simulatedS-cpuS, closeEnough*wanted)
	}
	k.last = now
	k.factor = min(max(next, k.factor/longestStep, fastestDisk), k.factor*longestStep, slowestDisk)
	return k.factor != now.factor
}

// tuneDisk slows or quickens a disk. on gives the setup to run with each step's.
func (s search) tuneDisk(m *Machine, disk hardware.Disk, steps int, on func(scenario.Disk) trial.Setup) (err error) {
	if !s.TimesTheMachine() {
		return nil
	}
	reads, writes := knob{factor: m.Reads}, knob{factor: m.Writes}
	reads.logged, reads.timed = diagnosis.Redo.Among(s.Phases)
	writes.logged, writes.timed = diagnosis.Checkpoint.Among(s.Phases)
	cached := m.Outcome.Lane().Device.ReadBytes < m.Setup.WALBytes/10
	readsFollow := !reads.timed || reads.logged.Seconds < 1 || cached
	writesFollow := !writes.timed || writes.logged.AtLeast && !readsFollow
	allowed := closeEnough
	if s.given.Disk {
		allowed = Tolerance // a disk that the user named is doubted only if a phase is missed
	}
	for range steps {
		lane := m.Outcome.Lane()
		turned := !readsFollow && reads.turn(lane.RedoS, Simulated(lane, RedoCPU)/m.Setup.RedoCores(), allowed)
		turned = writes.turn(Simulated(lane, diagnosis.Checkpoint), 0, allowed) || turned
		if !turned {
			break
		}
		// A direction that the log does not time is taken to be like the other.
		if readsFollow {
			reads.factor = writes.factor
		} else if writesFollow && writes.last.factor == 0 {
			writes.factor = reads.factor
		}
		m.Reads, m.Writes = reads.factor, writes.factor
		m.Setup = m.Setup.OnDisk(m.Alike(disk))
		m.Outcome, err = s.Try(stage, on(m.Setup.Disk))
		if err != nil {
			return err
		}
	}
	return nil
}

// DiskFitted reports whether the log needed another disk than the one given or assumed.
func (m *Machine) DiskFitted() bool { return m.Reads != 1 || m.Writes != 1 }

// Alike slows a disk's reads and writes by as much as the machine's are.
func (m *Machine) Alike(disk hardware.Disk) scenario.Disk {
	reads, writes := m.Reads, m.Writes
	iops := func(factor float64) int { return int(min(max(figure(float64(disk.IOPS)/factor), 10), 1e7)) }
	mib := func(factor float64) float64 {
		return min(max(figure(float64(disk.BytesPerS)/hardware.MiB/factor), 1), 1e5)
	}
	ms := func(latency host.Time, factor float64) float64 {
		return min(max(figure(latency.Seconds()*1000*factor), 0.001), 1000)
	}
	quicker := min(reads, writes)
	made := scenario.Disk{
		Profile: "custom", IOPS: iops(quicker), MiBPerS: mib(quicker),
		ReadLatencyMs: ms(disk.ReadLatency, reads), WriteLatencyMs: ms(disk.WriteLatency, writes),
	}
	if reads > quicker {
		made.ReadIOPS, made.ReadMiBPerS = iops(reads), mib(reads)
	}
	if writes > quicker {
		made.WriteIOPS, made.WriteMiBPerS = iops(writes), mib(writes)
	}
	return made
}

// tuneSync spreads what is left of the time before redo over the files. syncfs does not visit them.
func (s search) tuneSync(m *Machine) {
	logged, timed := diagnosis.Sync.Among(s.Phases)
	left := logged.Seconds - m.Outcome.Lane().BeforeRedoS
	files, _ := strconv.ParseFloat(m.Setup.Get("host.files"), 64)
	if timed && left > toleranceS/5 && files > 0 && m.Setup.Get("recovery_init_sync_method") == "fsync" && m.Setup.Get("fsync") == "on" {
		m.Setup = m.Setup.With("host.file_sync_ms", number(min(1000*left/files, trial.Largest("host.file_sync_ms"))))
	}
}

// figure rounds to three digits, which also keeps the platform's last bits out of a scenario.
func figure(value float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', 2, 64), 64)
	return rounded
}

func number(value float64) string { return strconv.FormatFloat(figure(value), 'f', -1, 64) }

func whole(value float64) string { return strconv.FormatFloat(math.Round(value), 'f', 0, 64) }
