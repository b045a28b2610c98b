package race

import (
	"errors"

	"walsim/web/worker"
)

// Status shows a run's progress with a way to cancel it, or why it ended early
// with a way to try again. It shows nothing for a run that is idle or done.
type Status struct{ Run *Run }

func (c *Status) stage() string {
	switch stage := c.Run.Progress.Stage; stage {
	case "":
		return "Starting the simulator…"
	case "workload":
		return "Running the workload…"
	default:
		return "Recovering: " + stage + "…"
	}
}

func (c *Status) failure() string {
	if errors.Is(c.Run.Err, worker.ErrDied) {
		return "Sorry, " + c.Run.Err.Error() + ". Your scenario is kept."
	}
	return "This scenario cannot run. " + c.Run.Err.Error()
}
