// Package fit searches for the machines that reproduce a log.
//
// A log gives the amount of WAL, the time of each phase and redo's CPU time. It
// does not give what is in the WAL, the disk, the cache or the CPU. The search
// settles those in turn, each on the figures that it decides:
//
//	the workload's shape   buffers written, CPU time, and the phases if the disk is known
//	the CPU's speed        redo's CPU time
//	the disk's reads       the rest of redo
//	the disk's writes      the closing checkpoint
//	the cost of a sync     the time before redo
//
// Each is a field of a scenario, so the result is an ordinary scenario. Each
// phase is then checked on its own, so that two wrong ones cannot cancel.
package fit

import (
	"cmp"
	"math"
	"slices"

	"walsim/sim/operator/diagnosis"
	"walsim/sim/operator/paste"
	"walsim/sim/operator/trial"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// Evidence is what a machine has to reproduce. Zero and nil are unknown.
type Evidence struct {
	// Phases has any of sync, redo and the checkpoint.
	Phases       []diagnosis.Spent
	UserS, CPUS  *float64 // of redo: in user space, and in all
	DirtyBuffers int64    // written by a checkpoint after this much WAL
	Shape        paste.Shape
}

// TimesTheMachine reports whether the log shows redo or the checkpoint for long enough to tell one machine from another.
func (e Evidence) TimesTheMachine() bool {
	return slices.ContainsFunc(e.Phases, func(spent diagnosis.Spent) bool { return spent.Phase != diagnosis.Sync && spent.Seconds >= 1 })
}

// Given marks what the user has said, and the search therefore leaves or prefers.
type Given struct {
	Disk, Cache, CPULimit, Workload, Drops bool
}

// Machine is a setup, and how it compares with the log.
type Machine struct {
	// What is the guess that sets it apart from the best.
	What    string
	Setup   trial.Setup
	Outcome trial.Outcome
	Checks  []Check
	// Reads and Writes are how many times slower its disk is than the one given or assumed.
	Reads, Writes float64
}

// Check holds one phase against the log.
type Check struct {
	Phase      diagnosis.Phase `json:"phase"`
	LoggedS    float64         `json:"logged_s"`
	AtLeast    bool            `json:"at_least,omitempty"`
	SimulatedS float64         `json:"simulated_s"`
	Missed     bool            `json:"missed"`
}

// RedoCPU stands for redo's CPU time among the checks.
const RedoCPU diagnosis.Phase = "redo-cpu"

// Missed reports whether any phase is too far from the log's.
func (m *Machine) Missed() bool {
	return slices.ContainsFunc(m.Checks, func(c Check) bool { return c.Missed })
}

// Simulated is a lane's seconds in a phase. It is 0 for one that the engine does not have.
func Simulated(lane *result.Recovery, phase diagnosis.Phase) float64 {
	switch phase {
	case diagnosis.Sync:
		return lane.BeforeRedoS
	case diagnosis.Redo:
		return lane.RedoS
	case diagnosis.Checkpoint:
		return max(0, lane.TimeToAcceptS-lane.BeforeRedoS-lane.RedoS)
	case RedoCPU:
		return lane.RedoUserS + lane.RedoSystemS
	}
	return 0
}

// Tolerance is the share by which a phase may be out. Up to toleranceS it may be out in any case.
const Tolerance, toleranceS = 0.15, 0.5

func (e Evidence) check(lane *result.Recovery) (checks []Check) {
	logged := slices.Clone(e.Phases)
	if e.CPUS != nil {
		logged = append(logged, diagnosis.Spent{Phase: RedoCPU, Seconds: *e.CPUS})
	}
	for _, spent := range logged {
		simulated := Simulated(lane, spent.Phase)
		missed := math.Abs(excess(spent, simulated)) > max(Tolerance*spent.Seconds, toleranceS)
		checks = append(checks, Check{spent.Phase, spent.Seconds, spent.AtLeast, simulated, missed})
	}
	return checks
}

// excess is by how much the simulation is longer. A phase that had not ended cannot be exceeded.
func excess(logged diagnosis.Spent, simulatedS float64) float64 {
	if logged.AtLeast {
		return min(0, simulatedS-logged.Seconds)
	}
	return simulatedS - logged.Seconds
}

func (m *Machine) secondsOff() (seconds float64) {
	for _, c := range m.Checks {
		seconds += math.Abs(excess(diagnosis.Spent{Seconds: c.LoggedS, AtLeast: c.AtLeast}, c.SimulatedS))
	}
	return seconds
}

// search is one call of Machines.
type search struct {
	*trial.Runner
	Evidence
	given Given
	// mostWritten is the size of the database, as given or assumed.
	mostWritten int64
}

// Machines gives the machine that reproduces the evidence best, and after it the others that do too.
func Machines(runner *trial.Runner, base trial.Setup, evidence Evidence, given Given) ([]Machine, error) {
	s := search{runner, evidence, given, base.WrittenBytes}
	shapes, err := s.shapes(base)
	if err != nil {
		return nil, err
	}
	best, err := s.tune("", shapes[0])
	if err != nil {
		return nil, err
	}
	machines := []Machine{best}
	for _, other := range s.otherGuesses(best, shapes) {
		machine, err := s.tune(other.what, other.candidate)
		if err != nil {
			return nil, err
		}
		machines = append(machines, machine)
	}
	// The guesses are in order of likelihood, so the first that misses nothing wins.
	distance := func(m Machine) float64 {
		if !m.Missed() {
			return 0
		}
		return m.secondsOff()
	}
	slices.SortStableFunc(machines, func(a, b Machine) int { return cmp.Compare(distance(a), distance(b)) })
	return append(machines[:1], slices.DeleteFunc(machines[1:], func(m Machine) bool { return m.Missed() })...), nil
}

type guess struct {
	what string
	candidate
}

// otherGuesses are the explanations that the log cannot rule out.
func (s search) otherGuesses(best Machine, shapes []candidate) (all []guess) {
	if !s.TimesTheMachine() {
		return nil
	}
	first := shapes[0]
	changed := func(what, name, value string) {
		all = append(all, guess{what, candidate{setup: first.setup.With(name, value), outcome: first.outcome, stale: true}})
	}
	diskExplainsIt := s.given.Disk && best.Reads < 1.5 && !best.Missed()
	if other, ok := rivalShape(shapes); ok {
		all = append(all, guess{DescribeShape(other.setup), other})
	}
	cold := first.setup.Crash.Cache == scenario.CacheCold
	switch {
	case !cold && best.Missed():
		changed("a page cache that had nothing left to write", "crash.cache", string(scenario.CacheWarm))
		changed("a page cache that did not hold the files", "crash.cache", string(scenario.CacheCold))
	case cold && !s.given.Cache && best.Reads < 0.7:
		changed("every file still in the page cache", "crash.cache", string(scenario.CacheWarm))
	}
	redo, timed := diagnosis.Redo.Among(s.Phases)
	const busy = 0.6
	if !s.given.CPULimit && !diskExplainsIt && timed && s.CPUS != nil && *s.CPUS < busy*redo.Seconds && *s.CPUS > 0.05*redo.Seconds {
		cores := number(*s.CPUS / redo.Seconds * 1.03)
		changed("a CPU limit of "+cores+" cores", "host.cpu_quota", cores)
	}
	return all
}
