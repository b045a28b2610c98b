package experiment

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"walsim/engine/config"
	"walsim/internal/usertext"
	"walsim/sim/run/miniature"
	"walsim/sim/scenario"
)

// maxValues bounds an axis.
const maxValues = 24

// EveryLane, before a field's name, sets it in each lane and not in the scenario.
// So "lanes.disk.iops" recovers one crash on several disks.
const EveryLane = "lanes."

// Axis is a parameter and the values to try.
type Axis struct {
	// Name is as scenario.Set takes it, or EveryLane and a field's name.
	Name   string   `json:"name"`
	Values []string `json:"values"` // in their usual spelling
	// Numbers are the Values in rising order, or nil if they are words.
	Numbers []float64      `json:"-"`
	Field   scenario.Field `json:"-"`
}

// String is the form that ParseAxis reads.
func (a Axis) String() string { return a.Name + "=" + strings.Join(a.Values, ",") }

// InLanes reports whether the axis changes lanes, and not the scenario that they follow.
func (a Axis) InLanes() bool { return a.Name != a.Field.Name }

// ParseAxis reads "NAME=A,B,C". With no values, it suggests some around the scenario's own.
func ParseAxis(base scenario.Scenario, text string) (Axis, error) {
	name, list, _ := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	if name == "" || strings.HasSuffix(name, ".") {
		return Axis{}, fmt.Errorf("%q lacks the name of what to vary: write NAME=A,B,C, such as disk.iops=3000,6000", usertext.Clip(text))
	}
	prefix := ""
	if strings.HasPrefix(name, "lanes") {
		prefix = name[:strings.Index(name, ".")+1]
	}
	field, ok := scenario.FindField(strings.TrimPrefix(name, prefix))
	if !ok {
		_, err := Axis{Name: name}.set(base, "")
		return Axis{}, cmp.Or(err, fmt.Errorf("%s: cannot be varied: add a lane for each value", usertext.Clip(name)))
	}
	a := Axis{Name: prefix + field.Name, Field: field}
	texts, err := splitValues(list)
	if err == nil && len(texts) == 0 {
		texts = a.suggest(base)
	}
	if err == nil {
		err = a.read(texts)
	}
	if err != nil {
		return Axis{}, &scenario.FieldError{Field: a.Name, Message: err.Error()}
	}
	return a, nil
}

var errCount = fmt.Errorf("give 2 to %d different values, with commas between them", maxValues)

func (a *Axis) read(texts []string) error {
	var values []config.Value
	for _, text := range texts {
		value, err := a.Field.Parse(text)
		if err != nil {
			return err
		}
		if !slices.Contains(values, value) {
			values = append(values, value)
		}
		if len(values) > maxValues {
			return errCount
		}
	}
	if len(values) < 2 {
		return errCount
	}
	numeric := a.Field.Type == config.Integer || a.Field.Type == config.Real
	if numeric {
		slices.SortStableFunc(values, func(x, y config.Value) int { return cmp.Compare(x.Number, y.Number) })
	}
	for _, value := range values {
		a.Values = append(a.Values, value.Text)
		if numeric {
			a.Numbers = append(a.Numbers, value.Number)
		}
	}
	return nil
}

// targets are the names that scenario.Set takes for the axis. They leave out any lane whose route has no use for it.
func (a Axis) targets(s scenario.Scenario) (names []string) {
	name, everyLane := strings.CutPrefix(a.Name, EveryLane)
	if !everyLane {
		return []string{name}
	}
	for i, lane := range s.LanesOrDefault() {
		if a.Field.UsedVia(s.ViaOf(lane)) {
			names = append(names, fmt.Sprintf("lanes[%d].%s", i, name))
		}
	}
	return names
}

func (a Axis) set(s scenario.Scenario, value string) (_ scenario.Scenario, err error) {
	for _, name := range a.targets(s) {
		s, err = s.Set(name, value)
		if err != nil {
			break
		}
	}
	return s, err
}

// fits is false of a scenario that no factor suits within a budget.
func fits(s scenario.Scenario, budget miniature.Budget) bool {
	plan, err := s.Resolve()
	if err == nil {
		_, _, _, err = miniature.Of(plan, budget)
	}
	return err == nil
}

// suggest offers a field's choices, or the allowed values nearest to the scenario's, by doubling and halving.
func (a Axis) suggest(base scenario.Scenario) []string {
	inTab := fits(base, miniature.Browser) // if so, no suggestion may be what makes the page refuse the sweep
	allowed := func(value string) bool {
		s, err := a.set(base, value)
		if err == nil {
			_, err = s.Resolve()
		}
		return err == nil && (!inTab || fits(s, miniature.Browser))
	}
	field := a.Field
	switch field.Type {
	case config.Bool:
		return []string{"off", "on"}
	case config.Enum:
		return slices.DeleteFunc(slices.Clone(field.Choices), func(value string) bool {
			s, _ := a.set(base, value)
			return !allowed(value) || fits(base, miniature.Native) && !fits(s, miniature.Native)
		})
	}
	current, _ := field.Parse(base.Get(strings.TrimPrefix(a.Name, EveryLane))) // 0 if it has no value
	middle := cmp.Or(max(current.Number, 0), max(field.Min, 0), 1)
	if current.Number == 0 && field.Unit == "B" {
		middle = 1 << 30
		if field.PerSecond {
			middle = 4 << 20
		}
	}
	var values []string
	for _, factor := range []float64{1, 2, 0.5, 4, 0.25, 8, 0.125, 16} {
		number := middle * factor
		if field.Type == config.Integer {
			number = math.Round(number)
		}
		if value := field.Format(number); len(values) < 5 && !slices.Contains(values, value) && allowed(value) {
			values = append(values, value)
		}
	}
	return values
}

// between is the number a share of the way from one value to the next, on a
// logarithmic scale where both are positive.
func between(from, to, share float64) float64 {
	if from > 0 && to > 0 {
		return from * math.Pow(to/from, share)
	}
	return from + float64((to-from)*share)
}
