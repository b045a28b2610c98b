// Package form edits a scenario through controls made from scenario.Fields.
// A wrong value stays in its field, with the reason, and never reaches the scenario.
package form

import (
	"errors"
	"slices"

	"walsim/sim/scenario"
	"walsim/web/worker/simclient"
)

// Editor is the state that the controls of one scenario share.
type Editor struct {
	// Scenario is the last good one.
	Scenario scenario.Scenario
	// Changed is called after an edit has changed Scenario.
	Changed func(before scenario.Scenario)
	// Adjust, if set, may alter what an edit makes of Scenario, before that is checked.
	Adjust func(edited scenario.Scenario) scenario.Scenario

	drafts []draft
	plan   *scenario.Plan // of Scenario, once asked for
}

// draft is a value that was refused.
type draft struct{ name, text, problem string }

// Load starts over from a scenario, without calling Changed.
func (e *Editor) Load(s scenario.Scenario) { e.Scenario, e.drafts, e.plan = s, nil, nil }

// Plan is the scenario, resolved.
func (e *Editor) Plan() scenario.Plan {
	if e.plan == nil {
		plan, _ := e.Scenario.Resolve() // only what resolves is loaded or accepted
		e.plan = &plan
	}
	return *e.plan
}

// Set changes a field, or keeps the text as a draft if that gives a wrong scenario.
func (e *Editor) Set(name, text string) {
	e.drafts = slices.DeleteFunc(e.drafts, func(d draft) bool { return d.name == name })
	edit := draft{name: name, text: text}
	// Values may be right only together, as gp3's throughput and the IOPS that it needs.
	if len(e.drafts) > 0 {
		if changed, err := e.with(append(slices.Clone(e.drafts), edit)); err == nil {
			e.drafts = nil
			e.accept(changed)
			return
		}
	}
	changed, err := e.with([]draft{edit})
	if err != nil {
		edit.problem = explain(name, err)
		e.drafts = append(e.drafts, edit)
		return
	}
	e.accept(changed)
}

// Replace takes a whole new scenario, unless it is wrong.
func (e *Editor) Replace(s scenario.Scenario) error {
	if _, err := simclient.Check(s); err != nil {
		return err
	}
	e.drafts = nil
	e.accept(s)
	return nil
}

// Refused lists the fields that hold a wrong value.
func (e *Editor) Refused() []string {
	var names []string
	for _, d := range e.drafts {
		names = append(names, d.name)
	}
	return names
}

func (e *Editor) accept(s scenario.Scenario) {
	before := e.Scenario
	e.Scenario, e.plan = s, nil
	e.dropHiddenDrafts()
	if !s.Equal(before) {
		e.Changed(before)
	}
}

func (e *Editor) with(edits []draft) (s scenario.Scenario, err error) {
	s = e.Scenario
	for _, edit := range edits {
		s, err = set(s, edit.name, edit.text)
		if err != nil {
			return s, err
		}
	}
	if e.Adjust != nil {
		s = e.Adjust(s)
	}
	_, err = simclient.Check(s)
	return s, err
}

// set is Scenario.Set as a form means it: another kind of disk starts from its own figures.
func set(s scenario.Scenario, name, text string) (scenario.Scenario, error) {
	if name == "disk.profile" {
		s.Disk = scenario.Disk{}
	}
	s.Lanes = slices.Clone(s.Lanes)
	for i := range s.Lanes {
		if name == lanePrefix(i)+"disk.profile" {
			s.Lanes[i].Disk = scenario.Disk{}
		}
	}
	return s.Set(name, text)
}

// explain leaves out the field's name where the message stands at that field.
func explain(name string, err error) string {
	if fault, ok := errors.AsType[*scenario.FieldError](err); ok && fault.Field == name {
		return fault.Message
	}
	return err.Error()
}

// shown is what a field's control holds, and what is wrong with that.
func (e *Editor) shown(name string) (text, problem string) {
	for _, d := range e.drafts {
		if d.name == name {
			return d.text, d.problem
		}
	}
	return e.Scenario.Get(name), ""
}
