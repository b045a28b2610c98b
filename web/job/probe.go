package job

import (
	"walsim/sim/probe"
	"walsim/web/worker"
)

// Probe looks inside a lane of a traced run. It is quick after that scenario's Run.
var Probe = worker.Job[probe.Request, ProbeEvent]{Name: "probe"}

// ProbeEvent has no Answer while the lane is on its way to the instant.
type ProbeEvent struct{ Answer *probe.Answer }
