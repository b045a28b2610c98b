package simclient

import (
	"github.com/vugu/vugu/js"

	"walsim/engine/recovery/strategy"
	"walsim/sim/machine/hardware"
	"walsim/sim/run/bank/scene"
	"walsim/sim/run/miniature"
	"walsim/sim/run/probe"
	"walsim/sim/scenario"
	"walsim/web/worker/rpc"
)

// Workers are a tab's Web Workers, each of which starts with its first job. The shell
// makes them once and hands them to every page, so that one memory budget holds.
type Workers struct {
	primary rpc.Client
	// secondary is a further simulation worker, for experiments and races of many lanes.
	secondary rpc.Client
	// further are an experiment's, for the cores beyond two.
	further []*rpc.Client
	// yours works on a user's own text and files. It is a separate download, since only one page needs it.
	yours rpc.Client

	// lastSoloCrash is the last scenario, without its lanes, for which the primary worker had the whole
	// memory budget. That worker may have grown too large to run another crash beside the secondary.
	lastSoloCrash *scenario.Scenario
	warmUp        *rpc.Call // nil until WarmUp has started it
	takesTurns    bool
}

// NewWorkers starts none yet. binary is the folder under wasm/ of a program that holds the simulator.
func NewWorkers(binary string) *Workers {
	return &Workers{primary: rpc.Client{Binary: binary}, secondary: rpc.Client{Binary: binary}, yours: rpc.Client{Binary: "yoursworker"}}
}

// Placement says which workers take a run.
type Placement uint8

// The placements.
const (
	OnPrimary Placement = iota
	// OnBoth splits the lanes, where that is worth it. Each worker runs the workload for itself, since
	// workers share no memory. One then takes the lanes from the first on, and the other from the last.
	OnBoth
)

// mostForTwo is the largest run that a race gives to both workers.
const mostForTwo = 100 * hardware.MiB

// FitsTwice reports whether this browser can run two such plans at once.
func FitsTwice(plan scenario.Plan) bool {
	cores := js.Global().Get("navigator").Get("hardwareConcurrency")
	small, _, _, err := miniature.Of(plan, miniature.Browser)
	return cores.Truthy() && cores.Int() > 1 && err == nil && miniature.Memory(plan, small.Shrink) <= mostForTwo
}

// worthSplitting is true only of a race that one worker would take too long over. A second
// worker runs the workload again and holds a crash of its own, which is a third more memory for the tab.
func worthSplitting(plan scenario.Plan) bool { return len(plan.Lanes) > 5 }

// Run starts RunJob, for a request that has passed Check.
func (w *Workers) Run(where Placement, request RunRequest, plan scenario.Plan, event func(RunEvent), done func(error)) (cancel func()) {
	w.warmUp.Cancel()
	crash := request.Scenario
	crash.Lanes = nil
	fits := FitsTwice(plan)
	maySplit := where == OnBoth && !request.NoLanes
	if fits && w.lastSoloCrash != nil && !w.lastSoloCrash.Equal(crash) {
		w.primary.Release() // only a new worker gives memory back
		w.lastSoloCrash = nil
	}
	if fits && maySplit && worthSplitting(plan) {
		w.lastSoloCrash = nil
		return w.startSplit(request, len(plan.Lanes), event, done)
	}
	if !fits || maySplit {
		w.secondary.Release()
	}
	if !fits {
		w.lastSoloCrash = &crash
	}
	return RunJob.Start(&w.primary, request, event, done).Cancel
}

// Probe starts ProbeJob on the primary worker, which has kept the last run's crash.
func (w *Workers) Probe(request probe.Request, event func(*probe.Answer), done func(error)) *rpc.Call {
	return ProbeJob.Start(&w.primary, request, event, done)
}

// Bank starts BankJob. It goes to the secondary worker, so that a press never waits behind a run, unless this frame may hold only one.
func (w *Workers) Bank(script scene.Script, event func(scene.Scene), done func(error)) *rpc.Call {
	worker := &w.secondary
	if w.takesTurns {
		worker = &w.primary
	}
	return BankJob.Start(worker, script, event, done)
}

// Advise starts AdviseJob. files is an array of File objects, one for each of the request's paths.
func (w *Workers) Advise(request AdviseRequest, files js.Value, event func(Finding), done func(error)) *rpc.Call {
	return AdviseJob.StartWithFiles(&w.yours, request, files, event, done)
}

// Plan starts PlanJob, with files as for Advise.
func (w *Workers) Plan(request AdviseRequest, files js.Value, event func(Finding), done func(error)) *rpc.Call {
	return PlanJob.StartWithFiles(&w.yours, request, files, event, done)
}

// ReadyYours starts the worker for a user's files while the user is still looking for them.
func (w *Workers) ReadyYours() *rpc.Call {
	return ReadyJob.Start(&w.yours, AdviseRequest{}, func(Finding) {}, func(error) {})
}

// Replay starts ReplayJob, with files as for Advise.
func (w *Workers) Replay(request ReplayRequest, files js.Value, event func(Finding), done func(error)) *rpc.Call {
	return ReplayJob.StartWithFiles(&w.yours, request, files, event, done)
}

// WarmUp has the primary worker recover the crash that it has kept in two ways, once, and throws the result
// away. A browser optimises only code that has run for a while, so a tab's first race would
// otherwise take a third longer. Any real run cancels it.
func (w *Workers) WarmUp(s scenario.Scenario) {
	plan, err := Check(s)
	if w.warmUp != nil || err != nil || !FitsTwice(plan) {
		return
	}
	s = s.WithStrategies(strategy.DefaultRace()...)
	w.warmUp = RunJob.Start(&w.primary, RunRequest{Scenario: s, Trace: true, Secondary: true}, func(RunEvent) {}, func(error) {})
}

// ReleaseSecondary gives that worker's memory back, unless it has a job. It also ends the warming up.
func (w *Workers) ReleaseSecondary() {
	w.warmUp.Cancel()
	w.secondary.Release()
}

// ReleaseSimulators does that for both simulation workers.
func (w *Workers) ReleaseSimulators() {
	w.primary.Release()
	w.ReleaseSecondary()
}

// ReleaseYours gives back the memory of the worker for a user's files, unless it has a job.
func (w *Workers) ReleaseYours() { w.yours.Release() }

// TakeTurns lets only one of the frames that name this channel keep a primary worker at a time.
func (w *Workers) TakeTurns(channel string) {
	w.takesTurns = true
	w.primary.TakeTurns(channel)
}
