package miniature

import (
	"fmt"
	"slices"

	"walsim/sim/machine/hardware"
	"walsim/sim/scenario"
)

// The automatic factor brings a run down to aim. It goes up to stretch where
// a checkpoint cycle would otherwise have less than is ample.
var (
	aim     = demand{work: 1.35, memory: 300 * hardware.MiB}
	stretch = demand{work: 6, memory: 500 * hardware.MiB}
)

// ampleMemory is a page cache whose share for dirty pages is well above what the disk's queue holds.
// It matters where pages are evicted from shared buffers.
const ampleMemory = 32 * hardware.MiB

// In one checkpoint cycle of a miniature.
const (
	ampleTransactions  = 600
	ampleForClient     = 15
	ampleWAL           = 4 * hardware.MiB
	ampleLoad          = 16 * hardware.MiB // COPY's ring of buffers and its batches of rows shrink less than the rest
	fewestTransactions = 20                // with fewer, a run is refused
)

// automaticFactor meets the aim, unless that would leave too little to replay.
func automaticFactor(plan scenario.Plan, f forecast) (int, error) {
	factor := min(leastFactor(plan, f, aim), scenario.MaxShrink)
	if plan.Workload.Kind == scenario.Load {
		return loadFactor(plan, f, factor)
	}
	if forcesCheckpoints(plan) && stretchedFactor(plan, f) == 1 {
		return 1, nil // any miniature of it gives only a wide range
	}
	faithful := rounded(min(f.cycle/float64(max(ampleTransactions, ampleForClient*plan.Workload.Clients)), f.walBytes(f.cycle)/ampleWAL))
	if pool := float64(plan.Settings.SharedBuffers); f.pagesTouched(f.cycle) > pool {
		faithful = min(faithful, rounded(pool/float64(leastPool(plan))), rounded(float64(plan.Host.Memory)/ampleMemory))
	}
	factor = min(factor, max(faithful, stretchedFactor(plan, f)))
	if factor > faithful && f.cycle < float64(factor*fewestTransactions) {
		if err := tooLittleToReplay(plan, f, factor); err != nil {
			return 0, err
		}
	}
	return fitToCycle(plan, f, factor), nil
}

// stretchedFactor is the least that is ever chosen for fidelity's sake. It leaves
// room for an archive of all the WAL, since any lane may come to need one.
func stretchedFactor(plan scenario.Plan, f forecast) int {
	return max(leastFactor(plan, f, stretch), rounded(walWritten(plan, f)/stretch.memory))
}

// loadFactor is automaticFactor for a load, which has only its WAL to go by.
func loadFactor(plan scenario.Plan, f forecast, aimed int) (int, error) {
	if !reachesWALCycle(plan, f) {
		return aimed, nil
	}
	factor := min(aimed, max(rounded(walCycle(plan)/ampleLoad), stretchedFactor(plan, f)))
	if factor > 1 && walCycle(plan)/float64(factor) < cycleSegments*leastSegment {
		return 0, &scenario.FieldError{Field: "workload.scale", Message: "this load has too many checkpoints for a miniature that still has WAL to replay: load less, or raise max_wal_size"}
	}
	return fitToCycle(plan, f, factor), nil
}

// forcesCheckpoints is true of a workload whose checkpoints come every so many transactions, at any size.
func forcesCheckpoints(plan scenario.Plan) bool {
	return plan.Workload.Kind == scenario.Churn && !plan.Crash.HoldCheckpoints
}

// tooLittleToReplay refuses a run whose database or history has forced so large a factor.
// Where something after the crash has, the workload is short, and a range will do.
func tooLittleToReplay(plan scenario.Plan, f forecast, factor int) error {
	const manyCheckpoints = 100
	restarts := func(lane scenario.LanePlan) bool { return lane.Route.Via == scenario.ViaRestart }
	switch checkpoints := f.transactions / f.cycle; {
	case checkpoints > manyCheckpoints && slices.ContainsFunc(plan.Lanes, restarts):
		return &scenario.FieldError{Field: momentField(plan), Message: fmt.Sprintf(
			"about %.0f checkpoints come before this crash, too many for a miniature that still has WAL to replay: crash sooner, or set crash.moment for the steady state", checkpoints)}
	case readsWholeTable(plan) && accountsAt(plan, f, factor)*perRowVerified > stretch.work/2:
		return &scenario.FieldError{Field: "workload.scale", Message: "churn, truncating and resume.scan read a whole table, and this one is too large for a miniature that still has WAL to replay: use a smaller scale"}
	}
	return nil
}
