package form

import (
	"slices"
	"strconv"
	"strings"

	"walsim/engine/recovery/strategy"
	"walsim/sim/machine/hardware"
	"walsim/sim/scenario"
	"walsim/web/shell/dom"
	"walsim/web/shell/ui"
)

// Lanes edits the list of lanes. It has state, so it belongs in a field.
type Lanes struct {
	Editor *Editor

	adjusting int // the lane whose details are open, counted from 1
	problem   string
}

func lanePrefix(lane int) string { return "lanes[" + strconv.Itoa(lane) + "]." }

type laneRow struct {
	index    int
	prefix   string
	title    string // for screen readers
	lane     scenario.Lane
	strategy strategy.Set
	via      scenario.Via
	// differs says how the lane departs from the scenario, beyond what its lists show.
	differs  string
	problems []string // of the values that have no control in Fields
}

func (c *Lanes) rows() []laneRow {
	var rows []laneRow
	for i, lane := range c.Editor.Scenario.LanesOrDefault() {
		row := laneRow{index: i, prefix: lanePrefix(i), title: "lane " + strconv.Itoa(i+1), lane: lane, via: c.Editor.Scenario.ViaOf(lane)}
		row.strategy, _ = strategy.Parse(lane.Strategy) // checked already, and empty is stock
		_, row.differs, _ = strings.Cut(c.Editor.Scenario.DescribeLane(i), ", ")
		for _, name := range []string{"strategy", "via", "label", "disk.profile"} {
			if _, problem := c.Editor.shown(row.prefix + name); problem != "" {
				row.problems = append(row.problems, problem)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// strategyChoices offers each strategy alone, and the combination that a lane has.
func strategyChoices(current strategy.Set) []ui.Choice {
	var list []ui.Choice
	for _, info := range strategy.Table {
		list = append(list, ui.Choice{Value: info.Name, Title: info.Title})
	}
	if len(current.Parts()) > 1 {
		list = append(list, ui.Choice{Value: current.String(), Title: current.Title()})
	}
	return list
}

func diskChoices() []ui.Choice {
	list := []ui.Choice{{Title: "the scenario's disk"}}
	for _, name := range hardware.ProfileNames() {
		list = append(list, ui.Choice{Value: name, Title: "its own " + name})
	}
	return list
}

// ownNames lists the fields of a group that a lane may set for itself.
func ownNames(group scenario.Group) []string {
	return slices.DeleteFunc(Names(group, "disk.profile"), func(name string) bool {
		field, _ := scenario.FindField(name)
		return !field.PerLane
	})
}

func (c *Lanes) combine(row laneRow, part strategy.Set) {
	c.Editor.Set(row.prefix+"strategy", (row.strategy ^ part).String())
}

func (c *Lanes) adjust(row laneRow) {
	if c.adjusting == row.index+1 {
		c.adjusting = 0
	} else {
		c.adjusting = row.index + 1
	}
}

// add appends the first strategy that no lane has yet.
func (c *Lanes) add() {
	lanes := c.Editor.Scenario.LanesOrDefault()
	at := slices.IndexFunc(strategy.Table, func(info strategy.Info) bool {
		return !slices.ContainsFunc(c.rows(), func(row laneRow) bool { return row.strategy.String() == info.Name })
	})
	c.replace(append(lanes, scenario.Lane{Strategy: strategy.Table[max(at, 0)].Name, Disk: lanes[0].Disk}))
	dom.Focus("#" + ControlID(lanePrefix(len(lanes))+"strategy"))
}

func (c *Lanes) remove(row laneRow) {
	c.replace(slices.Delete(c.Editor.Scenario.LanesOrDefault(), row.index, row.index+1))
	dom.Focus("#add-lane")
}

func (c *Lanes) replace(lanes []scenario.Lane) {
	changed := c.Editor.Scenario
	changed.Lanes, c.adjusting, c.problem = lanes, 0, ""
	if err := c.Editor.Replace(changed); err != nil {
		c.problem = err.Error()
	}
}
