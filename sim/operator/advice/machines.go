package advice

import (
	"cmp"
	"fmt"
	"slices"

	"walsim/sim/operator/diagnosis"
	"walsim/sim/operator/fit"
	"walsim/sim/operator/question"
	"walsim/sim/operator/trial"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// modelled are the phases that the engine has.
var modelled = []diagnosis.Phase{diagnosis.Sync, diagnosis.Redo, diagnosis.Checkpoint}

// evidence is what a run of WALBytes has to reproduce.
func (c *consultation) evidence() fit.Evidence {
	e := fit.Evidence{Shape: c.facts.Shape}
	a := c.crash()
	if a == nil {
		e.DirtyBuffers = c.Log.Checkpoints.Buffers
		return e
	}
	e.UserS, e.CPUS, e.DirtyBuffers = a.RedoUserS, a.RedoCPUS(), a.CheckpointBuffers
	for _, phase := range modelled {
		spent, timed := a.Took(phase)
		if phase == diagnosis.Redo && spent.AtLeast && a.Pace != nil && a.Pace.Rate > 0 && !a.Pace.Stuck {
			// The part that the log shows sets the pace for all of it.
			spent, timed = diagnosis.Spent{Phase: phase, Seconds: max(spent.Seconds, float64(c.WALBytes)/a.Pace.Rate)}, true
		}
		if timed && (!spent.AtLeast || spent.Seconds > 0) {
			e.Phases = append(e.Phases, spent)
		}
	}
	return e
}

func (c *consultation) fitMachines() (err error) {
	if err := c.estimateWAL(); err != nil {
		return err
	}
	evidence, start := c.evidence(), c.base
	byCheckpoints := c.crash() == nil && evidence.DirtyBuffers > 0 && c.Log.Checkpoints.Distance > 0
	if byCheckpoints {
		start = c.sized(start, c.Log.Checkpoints.Distance)
	}
	c.machines, err = fit.Machines(c.Runner, start, evidence, fit.Given{
		Disk: c.answered(question.Disk), Cache: c.known.Has(question.Cache), CPULimit: c.answered(question.CPULimit),
		Workload: c.answered(question.Workload), Drops: c.answered(question.Drops),
	})
	if err != nil {
		return err
	}
	best := &c.machines[0]
	c.cycleSetup = best.Setup
	if byCheckpoints {
		best.Setup = c.withWAL(best.Setup, c.WALBytes)
		best.Outcome, err = c.Try("Your database", best.Setup)
		if err != nil {
			return err
		}
	}
	c.base, c.Scenario, c.Expected, c.Caveats = best.Setup, best.Outcome.Scenario, *best.Outcome.Lane(), best.Outcome.Caveats
	c.shaped = evidence.TimesTheMachine() || best.Setup.WrittenBytes != c.sized(start, best.Setup.WALBytes).WrittenBytes
	c.Check = checkOf(best)
	c.CarriedS = c.carriedS()
	c.StartS = c.rebased(&c.Expected, false)
	c.noteAssumptions(evidence.TimesTheMachine(), c.shaped)
	c.tellInferred(best)
	if c.Cause == diagnosis.Cause(diagnosis.Redo) {
		c.Cause = redoCause(&c.Expected, c.base)
	}
	return nil
}

// estimateWAL finds the WAL that would take as long as the log's redo, where the log gives no position.
func (c *consultation) estimateWAL() error {
	a := c.crash()
	if c.Basis != Estimated || a.Pace != nil {
		return nil
	}
	outcome, err := c.Try("Estimating the WAL", c.base)
	if err != nil {
		return err
	}
	ratio := *a.RedoS / outcome.Lane().RedoS
	if cpu := a.RedoCPUS(); cpu != nil && *cpu > 0 {
		ratio = *cpu / fit.Simulated(outcome.Lane(), fit.RedoCPU)
	}
	c.WALBytes = max(1, a.WALBytes, int64(min(ratio*float64(c.WALBytes), trial.Largest("crash.after_wal_bytes"))))
	c.base = c.sized(c.base, c.WALBytes)
	return nil
}

// withWAL changes the amount of WAL and keeps its shape, as far as the database's size allows.
func (c *consultation) withWAL(s trial.Setup, walBytes int64) trial.Setup {
	whole := int64(c.known[question.DatabaseSize].Number)
	spread, coversAll := s.Spread(), s.WrittenBytes == whole
	s.WALBytes = walBytes
	if !coversAll {
		s = s.WithSpread(spread)
		s.WrittenBytes = min(s.WrittenBytes, cmp.Or(whole, s.WrittenBytes))
	}
	return s
}

func checkOf(m *fit.Machine) *Check {
	if len(m.Checks) == 0 {
		return nil
	}
	check := &Check{Phases: m.Checks, Missed: m.Missed(), RedoOnly: true}
	for _, phase := range m.Checks {
		if phase.Phase != fit.RedoCPU {
			check.LoggedS += phase.LoggedS
			check.PredictedS += phase.SimulatedS
			check.RedoOnly = check.RedoOnly && phase.Phase == diagnosis.Redo
		}
	}
	return check
}

// redoCause goes by the fitted run, where the log gives no CPU time.
func redoCause(lane *result.Recovery, s trial.Setup) diagnosis.Cause {
	if fit.Simulated(lane, fit.RedoCPU)/s.RedoCores() >= lane.RedoS/2 {
		return diagnosis.RedoCPU
	}
	return diagnosis.RedoDisk
}

// rebased is a run's time to accept connections, corrected so that the fitted run would give the
// log's time. Phases that the engine lacks are added as logged. The fit's error in a phase is
// added too, or with grows, for a run with another amount of WAL, it is scaled with that phase.
func (c *consultation) rebased(lane *result.Recovery, grows bool) (seconds float64) {
	for _, phase := range modelled {
		seconds += c.rebasedPhase(lane, phase, grows)
	}
	return seconds + c.CarriedS
}

func (c *consultation) rebasedPhase(lane *result.Recovery, phase diagnosis.Phase, grows bool) float64 {
	seconds, checks := fit.Simulated(lane, phase), c.machines[0].Checks
	at := slices.IndexFunc(checks, func(check fit.Check) bool { return check.Phase == phase })
	if at < 0 {
		return seconds
	}
	logged, fitted := checks[at].LoggedS, checks[at].SimulatedS
	// A short phase says little about a long one, and a stall does not grow with the WAL.
	proportional := grows && phase != diagnosis.Sync && fitted >= 1 && c.Cause != diagnosis.Stalled
	switch {
	case fitted > logged && checks[at].AtLeast:
		return seconds
	case proportional || fitted > logged && seconds <= fitted:
		return seconds * logged / fitted
	}
	return seconds + logged - fitted
}

// carriedS is the logged time that no simulated phase stands for.
func (c *consultation) carriedS() (seconds float64) {
	a := c.crash()
	if a == nil {
		return 0
	}
	untimedS := 0.0
	for _, phase := range modelled {
		if _, timed := a.Took(phase); !timed {
			untimedS += fit.Simulated(&c.Expected, phase)
		}
	}
	for _, spent := range a.Phases {
		switch {
		case spent.Phase == diagnosis.Untold:
			seconds += max(0, spent.Seconds-untimedS) // those phases may lie within it
		case !slices.Contains(modelled, spent.Phase):
			seconds += spent.Seconds
		}
	}
	return seconds
}

func (c *consultation) tellInferred(m *fit.Machine) {
	infer := func(format string, args ...any) { c.Inferred = append(c.Inferred, fmt.Sprintf(format, args...)) }
	s := m.Setup
	if c.shaped {
		infer("The workload is like %s", fit.DescribeShape(c.cycleSetup))
	}
	if m.What != "" && m.What != fit.DescribeShape(s) {
		infer("It had %s", m.What)
	}
	if s.Workload.Drops > 0 && !c.answered(question.Drops) {
		infer("Redo spent its CPU as it would on %d drops of tables, each of which searches all of shared_buffers", s.Workload.Drops)
	}
	if speed := s.Host.CPUSpeed; speed != 0 {
		infer("A core gets through this WAL at %.2g times the speed of our reference machine", speed)
	}
	switch disk := s.Disk; {
	case m.DiskFitted():
		reads, writes := limits(disk.ReadIOPS, disk.ReadMiBPerS, disk), limits(disk.WriteIOPS, disk.WriteMiBPerS, disk)
		if reads == writes {
			infer("The disk behaves like one with %s", reads)
		} else {
			infer("The disk reads like one with %s, and writes like one with %s", reads, writes)
		}
		if slower := max(m.Reads, m.Writes); c.answered(question.Disk) && slower >= 1.5 {
			infer("That is up to %.3g times slower than the disk that you gave: look for an instance's own limits, spent burst credits, or other users of it", slower)
		}
	case c.evidence().TimesTheMachine():
		infer("The disk behaves like %s", m.Outcome.Lane().Disk)
	}
	if ms := s.Host.FileSyncMs; ms > 0 {
		files := *cmp.Or(s.Host.Files, new(usualFiles()))
		infer("Syncing the data directory takes as long as %d files at %.3g ms each, or more files at less", files, ms)
	}
}

func usualFiles() int {
	plan, _ := scenario.Scenario{Version: scenario.Version}.Resolve() // the defaults are valid
	return plan.Host.Files
}

func limits(iops int, mibPerS float64, whole scenario.Disk) string {
	return fmt.Sprintf("%d IOPS and %g MiB/s", cmp.Or(iops, whole.IOPS), cmp.Or(mibPerS, whole.MiBPerS))
}
