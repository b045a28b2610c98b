package job

import (
	"walsim/sim/probe"
	"walsim/web/worker"
)

// Probe looks inside a lane of a traced run. It is quick after that scenario's Run.
var Probe = worker.Job[probe.Request, *probe.Answer]{Name: "probe"}
