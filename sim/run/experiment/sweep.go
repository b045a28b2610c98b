package experiment

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"walsim/sim/run/miniature"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// Limits of a Sweep.
const (
	MaxAxes  = 2
	MaxSeeds = 32
	MaxRuns  = 2000
)

// Sweep is a scenario run at every point of a grid, with results as they arrive.
type Sweep struct {
	Base scenario.Scenario
	// Axes may be empty, for one point over several seeds.
	Axes  []Axis
	Seeds int
	// Lanes are labelled by how they differ at every point.
	Lanes   []scenario.LanePlan
	Contest Contest
	// Points go along the first axis, row by row.
	Points []Point

	memory float64
	done   int
}

// Point is one place on the grid.
type Point struct {
	Values   []string // one for each axis
	Scenario scenario.Scenario
	Plan     scenario.Plan
	runs     []*result.Result // by seed, and nil until it arrives
}

// Runs are the results so far, in the order of their seeds.
func (p *Point) Runs() []*result.Result {
	return slices.DeleteFunc(slices.Clone(p.runs), func(r *result.Result) bool { return r == nil })
}

// Seed is that of the point's nth run. They count up from the scenario's own.
func (p *Point) Seed(nth int) uint64 { return p.Plan.Seed + uint64(nth) }

// newSweep reads each of vary with ParseAxis. It refuses at once any point that the budget would.
func newSweep(base scenario.Scenario, vary []string, seeds int, budget miniature.Budget) (*Sweep, error) {
	if len(vary) > MaxAxes {
		return nil, fmt.Errorf("vary at most %d parameters", MaxAxes)
	}
	if seeds < 1 || seeds > MaxSeeds {
		return nil, fmt.Errorf("use 1 to %d seeds", MaxSeeds)
	}
	s := &Sweep{Base: base, Seeds: seeds, Points: []Point{{Scenario: base}}}
	for _, text := range vary {
		axis, err := ParseAxis(base, text)
		if err == nil {
			err = s.cross(axis)
		}
		if err != nil {
			return nil, err
		}
	}
	if runs := len(s.Points) * seeds; runs > MaxRuns {
		return nil, fmt.Errorf("that is %d runs, and a sweep has at most %d: use fewer values or seeds", runs, MaxRuns)
	}
	for i := range s.Points {
		if err := s.check(&s.Points[i], budget); err != nil {
			return nil, err
		}
	}
	for _, axis := range s.Axes {
		if !s.hasUseFor(axis.Field) {
			return nil, errNoEffect(axis)
		}
	}
	s.Contest, s.Lanes = contestOf(base, s.Points[0].Plan), slices.Clone(s.Points[0].Plan.Lanes)
	s.label()
	return s, nil
}

func errNoEffect(axis Axis) error {
	return &scenario.FieldError{Field: axis.Name, Message: fmt.Sprintf("has no effect on any lane: give one via=%s", axis.Field.Routes[0])}
}

// hasUseFor reports whether the route of some lane, at some point, uses a field.
func (s *Sweep) hasUseFor(field scenario.Field) bool {
	return slices.ContainsFunc(s.Points, func(p Point) bool {
		return slices.ContainsFunc(p.Plan.Lanes, func(lane scenario.LanePlan) bool { return field.UsedVia(lane.Route.Via) })
	})
}

// cross repeats the points so far at each value of a further axis.
func (s *Sweep) cross(axis Axis) error {
	if slices.ContainsFunc(s.Axes, func(a Axis) bool { return a.Name == axis.Name }) {
		return &scenario.FieldError{Field: axis.Name, Message: "is varied twice: choose another parameter"}
	}
	if !slices.ContainsFunc(s.Points, func(p Point) bool { return len(axis.targets(p.Scenario)) > 0 }) {
		return errNoEffect(axis)
	}
	var points []Point
	for _, value := range axis.Values {
		for _, p := range s.Points {
			changed, err := axis.set(p.Scenario, value)
			if err != nil {
				return err
			}
			points = append(points, Point{Values: append(slices.Clone(p.Values), value), Scenario: changed})
		}
	}
	if len(s.Axes) > 0 && points[0].Scenario.Equal(points[1].Scenario) {
		return fmt.Errorf("%s replaces %s, so they cannot be varied together", axis.Name, s.Axes[0].Name)
	}
	s.Axes, s.Points = append(s.Axes, axis), points
	return nil
}

func (s *Sweep) check(p *Point, budget miniature.Budget) error {
	plan, memory, err := admit(p.Scenario, budget)
	if err != nil && len(s.Axes) > 0 {
		return fmt.Errorf("at %s: %w", s.Place(p), err)
	}
	p.Plan, p.runs, s.memory = plan, make([]*result.Result, s.Seeds), max(s.memory, memory)
	if seed, _ := scenario.FindField("seed"); err == nil && float64(p.Seed(s.Seeds-1)) > seed.Max {
		return errors.New("the last seed is out of range: start from a smaller one")
	}
	return err
}

// admit resolves a scenario, and says about how many bytes it takes to run within a budget.
func admit(s scenario.Scenario, budget miniature.Budget) (plan scenario.Plan, memory float64, err error) {
	plan, err = s.Resolve()
	if err != nil {
		return plan, 0, err
	}
	small, _, _, err := miniature.Of(plan, budget)
	if err != nil {
		return plan, 0, err
	}
	return plan, miniature.Memory(plan, small.Shrink), nil
}

func (s *Sweep) label() {
	first := s.Points[0].Scenario
	for i, label := range first.Labels(s.varied()...) {
		lane := &s.Lanes[i]
		lane.Label = label
		if lane.Description != "" {
			lane.Description = first.DescribeLane(i, s.varied()...)
		}
	}
}

// varied lists the names that the axes set, as scenario.Set takes them.
func (s *Sweep) varied() (names []string) {
	for _, axis := range s.Axes {
		names = append(names, axis.targets(s.Base)...)
	}
	return names
}

// Place names a point, as "disk.iops=3000, max_wal_size=1GB".
func (s *Sweep) Place(p *Point) string {
	var parts []string
	for i, axis := range s.Axes {
		parts = append(parts, axis.Name+"="+p.Values[i])
	}
	return strings.Join(parts, ", ")
}

// Find names the run of the sweep that has a scenario, as Place does.
func (s *Sweep) Find(run scenario.Scenario) (place string, found bool) {
	for i := range s.Points {
		p := &s.Points[i]
		for nth := range s.Seeds {
			if !reflect.DeepEqual(p.scenarioAt(nth), run) {
				continue
			}
			place = s.Place(p)
			if s.Seeds > 1 {
				place = strings.TrimPrefix(fmt.Sprintf("%s, seed=%d", place, p.Seed(nth)), ", ")
			}
			return place, true
		}
	}
	return "", false
}

// Columns is the number of points in a row of the grid.
func (s *Sweep) Columns() int {
	if len(s.Axes) == 0 {
		return 1
	}
	return len(s.Axes[0].Values)
}

// Wanted implements Experiment. It fills the grid at one seed before the next.
func (s *Sweep) Wanted() []Trial {
	// Points that may share a crash follow each other, since a worker keeps its last.
	downColumns := len(s.Axes) == 2 && s.Axes[1].InLanes()
	columns := s.Columns()
	rows := len(s.Points) / columns
	var trials []Trial
	for nth := range s.Seeds {
		for i := range s.Points {
			if downColumns {
				i = i%rows*columns + i/rows
			}
			if p := &s.Points[i]; p.runs[nth] == nil {
				trials = append(trials, Trial{i*s.Seeds + nth, p.scenarioAt(nth)})
			}
		}
	}
	return trials
}

func (p *Point) scenarioAt(nth int) scenario.Scenario {
	s := p.Scenario
	if nth > 0 {
		s.Seed = new(p.Seed(nth))
	}
	return s
}

// Record implements Experiment.
func (s *Sweep) Record(id int, outcome *result.Result) {
	s.Points[id/s.Seeds].runs[id%s.Seeds] = outcome
	s.done++
}

// Progress implements Experiment.
func (s *Sweep) Progress() (done, total int) { return s.done, len(s.Points) * s.Seeds }

// Memory implements Experiment.
func (s *Sweep) Memory() float64 { return s.memory }

// Verdict judges a point by the results that it has so far.
func (s *Sweep) Verdict(m Measure, point int) Verdict {
	return s.Contest.judge(m, s.Points[point].Runs())
}

// Typical is the scenario of the point's run whose figure is nearest to a lane's median.
func (s *Sweep) Typical(m Measure, point, lane int) scenario.Scenario {
	p := &s.Points[point]
	band, _ := m.Over(p.Runs(), lane)
	typical, nearest := 0, math.Inf(1)
	for nth, outcome := range p.runs {
		if outcome == nil {
			continue
		}
		value, ok := m.Of(outcome, lane)
		if !ok {
			return p.scenarioAt(nth) // the run that the point shows as failed
		}
		if distance := math.Abs(value - band.Median); distance < nearest {
			typical, nearest = nth, distance
		}
	}
	return p.scenarioAt(typical)
}

// Unreached lists the lanes that keep a value of their own along an axis.
func (s *Sweep) Unreached(axis Axis) (lanes []int) {
	if axis.InLanes() {
		return nil
	}
	for i, lane := range s.Base.Lanes {
		if lane.Overrides(axis.Field) {
			lanes = append(lanes, i)
		}
	}
	return lanes
}
