package fit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"walsim/engine/format/pg"
	"walsim/sim/operator/diagnosis"
	"walsim/sim/operator/trial"
	"walsim/sim/scenario"
)

// candidate is a workload's shape, run on the machine that was given or assumed.
type candidate struct {
	setup   trial.Setup
	outcome trial.Outcome
	misfit  float64
	// stale says that the setup has changed since its outcome.
	stale bool
}

// spreads are tried below the base's own: see trial.Setup.Spread.
var spreads = []float64{1, 0.5, 0.12}

// shapes gives the workloads that were tried, the likeliest first.
func (s search) shapes(base trial.Setup) ([]candidate, error) {
	var tried []candidate
	try := func(setups ...trial.Setup) error {
		for _, setup := range setups {
			outcome, err := s.Try("Finding your workload's shape", setup)
			if err != nil {
				return err
			}
			tried = append(tried, candidate{setup: setup, outcome: outcome, misfit: s.misfit(setup, outcome, base)})
		}
		slices.SortStableFunc(tried, func(a, b candidate) int { return cmp.Compare(a.misfit, b.misfit) })
		return nil
	}
	const leastWAL = 4 << 20 // less has no shape to speak of
	hasShape := base.WALBytes >= leastWAL && (s.TimesTheMachine() || s.DirtyBuffers > 0 || s.Shape.Known())
	if !hasShape || base.Workload.Kind == scenario.Load {
		err := try(base)
		return tried, err
	}
	grid := []trial.Setup{base}
	for _, spread := range spreads {
		if spread < base.Spread()/1.2 {
			grid = append(grid, base.WithSpread(spread))
		}
	}
	err := try(grid...)
	// Only sharp evidence is worth a finer search.
	sharp := s.given.Disk && s.TimesTheMachine() || s.Shape.Known()
	for step := 0; step < 2 && sharp && err == nil && len(tried) > 1; step++ {
		err = try(base.WithSpread(towardsBetterNeighbour(tried)))
	}
	if err == nil && !s.given.Workload && s.TimesTheMachine() {
		best := tried[0].setup
		err = try(best.With("workload.kind", string(scenario.IndexedUpdate)).WithSpread(best.Spread()*0.7), base.With("workload.kind", string(scenario.Load)))
	}
	return tried, err
}

// towardsBetterNeighbour is the spread halfway from the best to the better of those beside it.
func towardsBetterNeighbour(ranked []candidate) float64 {
	best := ranked[0].setup.Spread()
	for _, other := range ranked[1:] {
		low, high := min(best, other.setup.Spread()), max(best, other.setup.Spread())
		between := func(c candidate) bool { return c.setup.Spread() > low && c.setup.Spread() < high }
		if !slices.ContainsFunc(ranked, between) {
			return math.Sqrt(low * min(high, 4*low))
		}
	}
	return best
}

// misfit adds up squared errors, each in units of how far off the right shape may be.
func (s search) misfit(setup trial.Setup, o trial.Outcome, base trial.Setup) (sum float64) {
	add := func(simulated, logged, floor, doubt float64) {
		off := math.Log((simulated+floor)/(logged+floor)) / doubt
		sum += off * off
	}
	lane := o.Lane()
	// With nothing to tell them apart, the shape that was given or assumed wins.
	add(setup.Spread(), min(base.Spread(), max(4, setup.Spread())), 0, 3)
	if setup.Workload.Kind != base.Workload.Kind {
		sum++
	}
	if s.DirtyBuffers > 0 {
		add(float64(lane.CheckpointBuffers), float64(s.DirtyBuffers), 100, 0.3)
	}
	if shape := s.Shape; shape.Known() && o.WAL.Bytes > 0 {
		perPage := func(count, bytes int64) float64 { return float64(count) * pg.BlockSize / float64(bytes) }
		add(perPage(o.WAL.FullPageImages, o.WAL.Bytes), perPage(shape.Images, shape.Bytes), 0.1, 0.15)
		add(perPage(o.WAL.Records, o.WAL.Bytes), perPage(shape.Records, shape.Bytes), 1, 0.5)
	}
	if s.CPUS != nil {
		add(lane.RedoUserS, *s.UserS, 0.1, 0.7)
		add(lane.RedoSystemS, *s.CPUS-*s.UserS, 0.1, 1)
	}
	doubt := 1.0
	if s.given.Disk {
		doubt = 0.1
	}
	for _, spent := range s.Phases {
		simulated := Simulated(lane, spent.Phase)
		if spent.Phase == diagnosis.Redo && s.CPUS != nil {
			// The CPU's speed comes later. It adds to the waits, or hides behind them.
			atTrueSpeed := simulated + (*s.CPUS-Simulated(lane, RedoCPU))/setup.RedoCores()
			simulated = max(min(spent.Seconds, max(simulated, atTrueSpeed)), min(simulated, atTrueSpeed), 0)
		}
		if spent.Phase != diagnosis.Sync {
			add(spent.Seconds+excess(spent, simulated), spent.Seconds, toleranceS, doubt)
		}
	}
	return sum
}

// rivalShape is the likeliest of those that differ clearly from the best, if the evidence allows it.
func rivalShape(ranked []candidate) (candidate, bool) {
	const allowed = 6 // added misfit
	best := ranked[0]
	for _, other := range ranked[1:] {
		ratio := min(4, other.setup.Spread()) / min(4, best.setup.Spread())
		differs := other.setup.Workload.Kind != best.setup.Workload.Kind || ratio > 3 || ratio < 1.0/3
		if differs && other.misfit < best.misfit+allowed {
			return other, true
		}
	}
	return candidate{}, false
}

// DescribeShape says in a few words what a setup's clients do.
func DescribeShape(s trial.Setup) string {
	const mb = 1 << 20
	what := "small transactions"
	switch s.Workload.Kind {
	case scenario.Load:
		return "a bulk load"
	case scenario.IndexedUpdate:
		what = "updates that also change indexes"
	}
	size := float64(s.WrittenBytes) / mb
	if size >= 1<<10 {
		return fmt.Sprintf("%s, spread over %s GB", what, number(size/(1<<10)))
	}
	return fmt.Sprintf("%s, spread over %s MB", what, number(max(1, size)))
}
