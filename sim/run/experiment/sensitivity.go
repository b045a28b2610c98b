package experiment

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"walsim/engine/host/cost"
	"walsim/sim/run/miniature"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// Dearer is the factor by which each price is tried. A smaller one would drown in the
// few percent by which any change to a run's timing moves its result.
const Dearer = 10

const (
	// searched is how many of the prices with the most effect are searched for a flip.
	searched = 3
	// halvings narrow a factor of ten to 7%.
	halvings = 5
)

// Sensitivity finds which assumed prices decide a comparison. It runs the scenario, then
// runs it with each such price Dearer, and then searches along the few that matter most.
type Sensitivity struct {
	// Baseline is the scenario as it stands, with only the lanes of its contest.
	Baseline *Sweep
	Measure  Measure

	budget miniature.Budget
	prices []price
	probes []*probe // probes[i] is trial i+1, and the baseline is trial 0
}

// price is a field, and its nanoseconds in the scenario.
type price struct {
	scenario.Field
	source string
	ns     float64
}

// probe is the scenario with one price changed.
type probe struct {
	field    string
	ns       float64
	scenario scenario.Scenario
	refused  bool
	verdict  *Verdict // nil until it has run
}

// newSensitivity refuses a scenario with nothing to compare.
func newSensitivity(s scenario.Scenario, m Measure, budget miniature.Budget) (*Sensitivity, error) {
	whole, err := newSweep(s, nil, 1, budget)
	if err != nil {
		return nil, err
	}
	if len(whole.Contest.Challengers) == 0 {
		return nil, errors.New("sensitivity is that of a comparison: give the scenario a second lane")
	}
	lanes := s.LanesOrDefault()
	s.Lanes = nil
	for _, lane := range slices.Sorted(slices.Values(slices.Concat(whole.Contest.Incumbents, whole.Contest.Challengers))) {
		s.Lanes = append(s.Lanes, lanes[lane])
	}
	e := &Sensitivity{Measure: m, budget: budget}
	for item, row := range cost.Table {
		if !strings.HasPrefix(row.Source, "assumed") && !strings.HasPrefix(row.Source, "calibrated") {
			continue
		}
		field, _ := scenario.FindField(scenario.PriceField(cost.Item(item)))
		if value, _ := field.Parse(s.Get(field.Name)); value.Number > 0 {
			e.prices = append(e.prices, price{field, row.Source, value.Number})
		}
	}
	e.Baseline, err = newSweep(s, nil, 1, budget)
	return e, err
}

// probe gives the run at a multiple of a price, as far as its range allows, and wants it if it is new.
func (e *Sensitivity) probe(p price, factor float64) *probe {
	ns, _ := strconv.ParseFloat(strconv.FormatFloat(p.ns*factor, 'g', 3, 64), 64)
	ns = max(p.Min, min(ns, p.Max))
	if at := slices.IndexFunc(e.probes, func(b *probe) bool { return b.field == p.Name && b.ns == ns }); at >= 0 {
		return e.probes[at]
	}
	s, err := e.Baseline.Base.Set(p.Name, p.Format(ns))
	if err == nil {
		_, _, err = admit(s, e.budget)
	}
	made := &probe{field: p.Name, ns: ns, scenario: s, refused: err != nil}
	if made.refused {
		made.verdict = &Verdict{Winner: Undecided, Challenger: -1, Incumbent: -1}
	}
	e.probes = append(e.probes, made)
	return made
}

// Effect is what one assumed price does to the comparison.
type Effect struct {
	Field  string  `json:"field"`
	Source string  `json:"source"`
	Ns     float64 `json:"ns"`
	// Dearer is the run at Dearer times that.
	Dearer Probe `json:"dearer"`
	// Furthest is set for a price that was searched. It is the nearest run with another
	// winner if Flips, and otherwise the furthest that was tried.
	Furthest *Probe `json:"furthest,omitempty"`
	Flips    bool   `json:"flips"`
}

// Probe is one run with a price changed.
type Probe struct {
	Ns       float64           `json:"ns"`
	Verdict  Verdict           `json:"verdict"`
	Scenario scenario.Scenario `json:"-"`
}

func (p *probe) finished() Probe { return Probe{p.ns, *p.verdict, p.scenario} }

// Verdict is the Baseline's.
func (e *Sensitivity) Verdict() Verdict { return e.Baseline.Verdict(e.Measure, 0) }

// Effects lists the prices tried so far, those that move the lead most first.
func (e *Sensitivity) Effects() []Effect {
	base := e.Verdict()
	if base.Winner == Undecided {
		return nil
	}
	var effects []Effect
	for _, p := range e.prices {
		if dearer := e.probe(p, Dearer); dearer.verdict != nil {
			effects = append(effects, Effect{Field: p.Name, Source: p.source, Ns: p.ns, Dearer: dearer.finished()})
		}
	}
	// harm is how far a dearer price moves the lead against the winner.
	harm := func(effect Effect) float64 {
		if effect.Dearer.Verdict.Winner == Undecided {
			return 0
		}
		moved := math.Log(effect.Dearer.Verdict.Lead / base.Lead)
		switch base.Winner {
		case Challenger:
			return -moved
		case Incumbent:
			return moved
		}
		return math.Abs(moved)
	}
	slices.SortStableFunc(effects, func(a, b Effect) int { return cmp.Compare(math.Abs(harm(b)), math.Abs(harm(a))) })
	if len(effects) < len(e.prices) || len(effects) == 0 {
		return effects
	}
	worst := slices.MaxFunc(effects, func(a, b Effect) int { return cmp.Compare(harm(a), harm(b)) })
	for i := range effects {
		if effect := &effects[i]; i < searched || effect.Field == worst.Field || flipped(base, effect.Dearer.Verdict) {
			e.search(effect, base, harm(*effect) >= 0)
		}
	}
	return effects
}

func flipped(base, v Verdict) bool { return v.Winner != base.Winner && v.Winner != Undecided }

// search goes out by factors of ten until the winner changes, and then bisects.
// It stops at the first probe that has not run, and the next call gets further.
func (e *Sensitivity) search(effect *Effect, base Verdict, upwards bool) {
	p := e.prices[slices.IndexFunc(e.prices, func(p price) bool { return p.Name == effect.Field })]
	ladder := []float64{0.1, 0.001}
	if upwards {
		ladder = []float64{Dearer, 100, 1000}
	}
	holds, fails := 1.0, 0.0
	var furthest *Probe
	for _, factor := range ladder {
		b := e.probe(p, factor)
		if b.verdict == nil {
			return
		}
		if b.verdict.Winner == Undecided {
			break
		}
		furthest = new(b.finished())
		if flipped(base, *b.verdict) {
			fails = b.ns / p.ns
			break
		}
		holds = b.ns / p.ns
	}
	for step := 0; fails > 0 && step < halvings; step++ {
		middle := math.Sqrt(holds * fails)
		switch b := e.probe(p, middle); {
		case b.verdict == nil:
			return
		case flipped(base, *b.verdict):
			fails, furthest = middle, new(b.finished())
		default:
			holds = middle
		}
	}
	effect.Furthest, effect.Flips = furthest, fails > 0
}

// Wanted implements Experiment.
func (e *Sensitivity) Wanted() []Trial {
	trials := e.Baseline.Wanted()
	e.Effects() // makes the probes that the results so far call for
	for i, b := range e.probes {
		if b.verdict == nil {
			trials = append(trials, Trial{i + 1, b.scenario})
		}
	}
	return trials
}

// Record implements Experiment.
func (e *Sensitivity) Record(id int, outcome *result.Result) {
	if id == 0 {
		e.Baseline.Record(id, outcome)
		return
	}
	e.probes[id-1].verdict = new(e.Baseline.Contest.judge(e.Measure, []*result.Result{outcome}))
}

// Progress implements Experiment.
func (e *Sensitivity) Progress() (done, total int) {
	wanted := len(e.Wanted())
	done, _ = e.Baseline.Progress()
	for _, b := range e.probes {
		if b.verdict != nil && !b.refused {
			done++
		}
	}
	if wanted == 0 {
		return done, done
	}
	return done, max(done+wanted, 1+len(e.prices)+searched*halvings)
}

// Memory implements Experiment.
func (e *Sensitivity) Memory() float64 { return e.Baseline.Memory() }
