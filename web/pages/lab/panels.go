package lab

import (
	"github.com/vugu/vugu"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
	"walsim/web/pages/lab/inspector"
	"walsim/web/pages/lab/panel"
	"walsim/web/pages/lab/sweep"
	"walsim/web/shell/dom"
	"walsim/web/shell/ui"
)

const inspectorPanel = "inspector"

// Panels is the row of tabs under the race, and the one that is open.
type Panels struct {
	lab       *Lab
	open      string
	panels    map[string]vugu.Builder
	tabs      []ui.Choice
	inspector *inspector.Inspector
	sweep     *sweep.Panel
}

func newPanels(lab *Lab) Panels {
	run, clock := &lab.racing, &lab.player.Clock
	c := Panels{lab: lab, panels: map[string]vugu.Builder{}, inspector: &inspector.Inspector{Run: run, Clock: clock}}
	c.sweep = sweep.NewPanel(lab.workers, sweep.Host{
		Shown: func() (scenario.Scenario, int) { return lab.editor.Scenario, lab.chosenShrink() },
		Open:  lab.openRace,
		Asked: lab.asked,
	})
	c.add("figures", "Figures", &panel.Figures{Run: run})
	c.add("clients", "Latency", &panel.Clients{Run: run})
	c.add("time", "Where the time went", &panel.Time{Run: run})
	c.add(inspectorPanel, "Pages and records", c.inspector)
	c.add("log", "Server log", &panel.Log{Run: run, Clock: clock})
	c.add(sweep.PanelName, "Experiments", c.sweep)
	return c
}

// add appends a tab. name is its name in links.
func (c *Panels) add(name, title string, contents vugu.Builder) {
	c.panels[name] = contents
	c.tabs = append(c.tabs, ui.Choice{Value: name, Title: title})
}

// asked makes a new experiment a step that Back undoes.
func (c *Lab) asked(isNew bool) {
	if isNew {
		c.link().Push()
	} else {
		c.updateAddress()
	}
}

func (c *Panels) show(name string) {
	c.open = name
	c.lab.updateAddress()
}

func (c *Panels) pickPage(lane int, page result.Page) {
	c.inspector.PickPage(lane, page)
	c.show(inspectorPanel)
	dom.AfterRender(func() { ui.Reveal("panel") })
}
