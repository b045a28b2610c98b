// Package race runs a scenario in the worker and plays its result.
package race

import (
	"strconv"
	"time"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
	"walsim/web/report"
	"walsim/web/shell/browser"
	"walsim/web/shell/ui"
	"walsim/web/worker/simclient"
)

// Run is one scenario's result, as it arrives from the worker. It is idle until Start, which needs Workers.
type Run struct {
	Request simclient.RunRequest
	Plan    scenario.Plan
	// Result is nil until the crash. Its Recoveries are the lanes that have arrived, in order.
	Result   *result.Result
	Progress result.Progress
	// Err is why the run ended early: a wrong scenario, or rpc.ErrDied.
	Err error
	// Changed, if set, is called at the start, soon after the crash or a lane arrives, and at the end.
	Changed func()
	// Workers are the tab's, and Placement says which of them it may use.
	Workers   *simclient.Workers
	Placement simclient.Placement

	state    state
	stop     func() // cancels the job
	settling browser.Timer
	early    map[int]result.Recovery // lanes that arrived before their turn
}

type state uint8

const (
	idle state = iota
	busy
	done
	cancelled
	failed
)

// Start drops what the Run held, and runs a request.
func (r *Run) Start(request simclient.RunRequest) {
	if r.state == busy {
		r.stop()
		r.settling.Stop()
	}
	*r = Run{Request: request, Changed: r.Changed, Workers: r.Workers, Placement: r.Placement, state: busy, early: map[int]result.Recovery{}}
	var err error
	r.Plan, err = simclient.Check(request.Scenario)
	if err != nil {
		r.end(err)
		return
	}
	r.stop = r.Workers.Run(r.Placement, request, r.Plan, r.receive, r.end)
	r.notify()
}

// Cancel stops a run that is under way, and keeps what has arrived.
func (r *Run) Cancel() {
	if r.state == busy {
		r.stop()
		r.state = cancelled
		r.notify()
	}
}

// Busy reports whether the run is under way.
func (r *Run) Busy() bool { return r.state == busy }

// Done reports whether the whole result has arrived.
func (r *Run) Done() bool { return r.state == done }

// Lanes are the recoveries that have arrived.
func (r *Run) Lanes() []result.Recovery {
	if r.Result == nil {
		return nil
	}
	return r.Result.Recoveries
}

// LaneChoices names those lanes for a select, with each one's index as its value.
func (r *Run) LaneChoices() (choices []ui.Choice) {
	for i := range r.Lanes() {
		choices = append(choices, ui.Choice{Value: strconv.Itoa(i), Title: report.LaneName(&r.Lanes()[i])})
	}
	return choices
}

func (r *Run) receive(event simclient.RunEvent) {
	// Lanes that were kept from the last run come all at once, and a drawing takes longer than a message.
	const burst = 20 * time.Millisecond
	switch {
	case event.Progress != nil:
		r.Progress = *event.Progress
	case event.Crashed != nil:
		r.Result = event.Crashed
		r.settling.Start(burst, r.notify)
	case event.Lane != nil:
		r.early[event.Lane.Index] = event.Lane.Recovery
		for next, ok := r.early[len(r.Lanes())]; ok; next, ok = r.early[len(r.Lanes())] {
			r.Result.Recoveries = append(r.Result.Recoveries, next)
			r.settling.Start(burst, r.notify)
		}
	}
}

func (r *Run) end(err error) {
	r.Err, r.state = err, done
	if err != nil {
		r.state = failed
	}
	r.notify()
}

func (r *Run) notify() {
	r.settling.Stop()
	if r.Changed != nil {
		r.Changed()
	}
}
