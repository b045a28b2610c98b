package lesson

import (
	"reflect"
	"strings"

	"walsim/engine/host/cost"
	"walsim/sim/run/result"
)

// Facts are the figures of a lesson's runs, under the names that its formulas use.
type Facts struct {
	values map[string]value
	runs   map[string]*result.Result
	lanes  map[string]*result.Recovery
}

// Facts names the figures of the results, which are those of the lesson's first runs, or of all.
func (l *Lesson) Facts(results []*result.Result) *Facts {
	f := &Facts{map[string]value{}, map[string]*result.Result{}, map[string]*result.Recovery{}}
	for i, run := range l.Runs[:len(results)] {
		f.runs[run.Name] = results[i]
		f.add(run.Name, reflect.ValueOf(results[i]))
		for j, name := range run.Lanes {
			f.addLane(name, &results[i].Recoveries[j])
		}
	}
	return f
}

// add names a result's fields as its JSON does, with dots between. It leaves lists out.
func (f *Facts) add(name string, v reflect.Value) {
	const deepest = 3 // dots, as in lane.redo.spent.cpu_s. A Workload points to another, so there must be a bound.
	switch {
	case strings.Count(name, ".") > deepest:
	case v.Kind() == reflect.Pointer && v.IsNil():
		f.add(name, reflect.Zero(v.Type().Elem()))
	case v.Kind() == reflect.Pointer:
		f.add(name, v.Elem())
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			field, _, _ := strings.Cut(v.Type().Field(i).Tag.Get("json"), ",")
			f.add(name+"."+field, v.Field(i))
		}
	case v.Kind() == reflect.String:
		f.values[name] = words(v.String())
	case v.Kind() == reflect.Bool:
		f.values[name] = truth(v.Bool())
	case v.CanInt():
		f.values[name] = number(float64(v.Int()))
	case v.CanFloat():
		f.values[name] = number(v.Float())
	}
}

var phaseNames = []result.PhaseName{
	result.PhaseDetect, result.PhaseFetch, result.PhaseSync, result.PhaseRedo, result.PhaseScan, result.PhaseCheckpoint, result.PhasePromote, result.PhaseDrain,
}

// addLane also picks single figures out of the lane's lists.
func (f *Facts) addLane(name string, lane *result.Recovery) {
	f.lanes[name] = lane
	f.add(name, reflect.ValueOf(lane))

	var problem result.Problem
	if len(lane.Problems) > 0 {
		problem = lane.Problems[0]
	}
	f.add(name+".problem", reflect.ValueOf(problem))

	for _, phaseName := range phaseNames {
		var last result.Phase
		for _, phase := range lane.Phases {
			if phase.Name == phaseName {
				last = phase
			}
		}
		f.add(name+"."+string(phaseName), reflect.ValueOf(last))
	}

	seconds := map[string]float64{}
	for _, profile := range lane.Profiles {
		for _, item := range profile.Items {
			seconds[item.Group] += item.Seconds
		}
	}
	for _, item := range cost.Table {
		f.values[name+".cpu."+string(item.Group)+"_s"] = number(seconds[string(item.Group)])
	}
}

// Ready reports whether the facts are enough for a step, counted from 0, and for
// the answer that it gives. Its own question needs none until it is answered.
func (l *Lesson) Ready(index int, facts *Facts) bool {
	step := l.Steps[index]
	step.Choices = nil
	if index > 0 {
		step.Choices = l.Steps[index-1].Choices
	}
	return l.checkStep(step, facts, false) == nil
}

// Run is the result of the run of that name, or nil.
func (f *Facts) Run(name string) *result.Result { return f.runs[name] }

// Lanes are the recoveries that a step's picture names.
func (f *Facts) Lanes(names []string) []result.Recovery {
	lanes := make([]result.Recovery, len(names))
	for i, name := range names {
		lanes[i] = *f.lanes[name]
	}
	return lanes
}

// Right reports whether the runs bore a prediction out.
func (f *Facts) Right(choice Choice) bool {
	holds, _ := f.holds(choice.When) // checked by Parse
	return holds
}

// Broken lists the step's claims that the runs do not bear out.
func (f *Facts) Broken(step Step) []string {
	var broken []string
	for _, claim := range step.Claims {
		if holds, _ := f.holds(claim); !holds {
			broken = append(broken, claim)
		}
	}
	return broken
}
