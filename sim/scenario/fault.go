package scenario

// Fault is a way for the machine's file calls to misbehave.
type Fault string

// The faults.
const (
	ShortReads Fault = "short-reads"
	IOErrors   Fault = "io-errors"
	BitFlips   Fault = "bit-flips"
)

// Stage is the part of a run that meets a fault.
type Stage string

// The stages.
const (
	DuringWorkload Stage = "workload"
	DuringRecovery Stage = "recovery" // and all that follows it
)

// FaultPlan is a resolved fault. The zero FaultPlan is none.
type FaultPlan struct {
	Kind   Fault
	Odds   float64
	During Stage
}

func (c Crash) faultPlan() FaultPlan {
	if c.Fault == "" {
		return FaultPlan{}
	}
	return FaultPlan{c.Fault, c.FaultOdds, c.FaultDuring}
}
