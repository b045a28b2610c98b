package sweep

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"walsim/engine/config"
	"walsim/engine/recovery/strategy"
	"walsim/sim/run/experiment"
	"walsim/sim/scenario"
	"walsim/web/report"
	"walsim/web/report/study"
	"walsim/web/shell/browser"
	"walsim/web/shell/ui"
	"walsim/web/worker/simclient"
)

// Host is the page around a Panel.
type Host struct {
	// Shown gives the race's scenario, and the shrink factor that the user chose for it.
	Shown func() (s scenario.Scenario, chosenShrink int)
	// Open shows another race.
	Open func(scenario.Scenario)
	// Asked hears that the link has changed: by a new experiment, or only by another measure.
	Asked func(isNew bool)
}

// Panel asks questions about the scenario that a race ran.
type Panel struct {
	host  Host
	sweep Sweep

	axes           [experiment.MaxAxes]axisForm
	seeds, measure string
	everyStrategy  bool
	problem        string
}

// axisForm is one parameter as it is typed. It has no name while it is not varied.
type axisForm struct {
	name, values string
	recoveryOnly bool
}

func (a axisForm) fullName() string {
	if a.recoveryOnly {
		return experiment.EveryLane + a.name
	}
	return a.name
}

// mayBeRecoveryOnly reports whether a lane's own value leaves the crash as it is.
func (a axisForm) mayBeRecoveryOnly() bool {
	field, _ := scenario.FindField(a.name)
	return field.PerLane && !field.ShapesHistory
}

// NewPanel makes the panel.
func NewPanel(workers *simclient.Workers, host Host) *Panel {
	return &Panel{host: host, sweep: Sweep{Workers: workers, EveryCore: true, Opened: host.Open}, seeds: "1"}
}

// Init is called by Vugu when the panel opens.
func (c *Panel) Init() {
	if c.axes[0].name == "" && c.sweep.answer == nil {
		c.choose(0, "disk.iops")
	}
}

// Stop frees the workers. Restore goes on from there.
func (c *Panel) Stop() { c.sweep.Stop() }

// Clear drops the experiment.
func (c *Panel) Clear() { c.sweep.Clear() }

// base is the race's scenario. Its factor may not suit another workload, so unless the user chose it, it is chosen again.
func (c *Panel) base() scenario.Scenario {
	s, chosenShrink := c.host.Shown()
	if slices.ContainsFunc(c.axes[:], func(a axisForm) bool { return a.name != "" && !a.recoveryOnly }) {
		s.Shrink = chosenShrink
	}
	if c.everyStrategy {
		s.Lanes = s.LanesOrDefault()
		for _, name := range strategy.Names() {
			if !slices.ContainsFunc(s.Lanes, func(l scenario.Lane) bool { return cmp.Or(l.Strategy, strategy.Baseline.String()) == name }) {
				s.Lanes = append(s.Lanes, scenario.Lane{Strategy: name})
			}
		}
	}
	return s
}

func (c *Panel) choose(axis int, name string) {
	c.axes[axis], c.problem = axisForm{name: name}, ""
	if suggested, err := experiment.ParseAxis(c.base(), name); err == nil {
		c.axes[axis].values = strings.Join(suggested.Values, ", ")
	}
}

func (c *Panel) start() {
	seeds, err := config.Domain{Type: config.Integer, Min: 1, Max: experiment.MaxSeeds}.Parse(c.seeds)
	if err != nil {
		c.problem = "Seeds: " + err.Error()
		return
	}
	q := experiment.Question{Scenario: c.base(), Seeds: int(seeds.Number), Measure: c.measure}
	for _, a := range c.axes {
		if a.name == "" {
			continue
		}
		axis, err := experiment.ParseAxis(q.Scenario, a.fullName()+"="+a.values)
		if err != nil {
			c.problem = err.Error()
			return
		}
		q.Vary = append(q.Vary, axis.String())
	}
	c.ask(q, true)
}

func (c *Panel) testPrices() {
	s, _ := c.host.Shown()
	c.ask(experiment.Question{Scenario: s, Seeds: 1, Measure: c.measure, Sensitivity: true}, true)
}

func (c *Panel) judgeBy(measure string) {
	c.measure = measure
	if q := c.sweep.question; c.sweep.answer != nil {
		q.Measure = measure
		c.ask(q, false)
	}
}

func (c *Panel) ask(q experiment.Question, isNew bool) {
	c.problem = ""
	if err := c.sweep.Ask(q); err != nil {
		c.problem = err.Error()
		return
	}
	c.host.Asked(isNew)
}

func (c *Panel) note() string {
	var notes []string
	for _, a := range c.axes {
		if field, ok := scenario.FindField(a.name); ok {
			notes = append(notes, field.Name+": "+field.Help)
		}
	}
	return strings.Join(notes, " ")
}

// relation says what the race above has to do with the experiment, unless it is the one that was asked about.
func (c *Panel) relation() string {
	if c.sweep.answer == nil {
		return ""
	}
	shown, _ := c.host.Shown()
	base := c.sweep.question.Scenario
	base.Shrink = shown.Shrink
	if lanes, all := shown.LanesOrDefault(), base.LanesOrDefault(); c.everyStrategy && len(all) > len(lanes) {
		shown.Lanes, base.Lanes = lanes, all[:len(lanes)]
	}
	if base.Equal(shown) {
		return ""
	}
	if sweep, ok := c.sweep.answer.(study.Sweep); ok {
		if place, found := sweep.Find(shown); found {
			return "The race above is this sweep's run at " + place + "."
		}
	}
	return "The race above is of another scenario than this experiment."
}

func (c *Panel) command() string {
	return report.Command(append([]string{"sweep", "scenario.json"}, c.sweep.question.Flags()...))
}

func (c *Panel) saveScenario() {
	browser.Download("scenario.json", "application/json", c.sweep.question.Scenario.JSON())
}

// examples have their links as their values.
var examples = sync.OnceValue(func() (links []ui.Choice) {
	for _, example := range experiment.Examples {
		links = append(links, ui.Choice{Value: Link(example.Question()).String(), Title: example.Title})
	}
	return links
})

// Parameters are what can be swept.
var Parameters = sync.OnceValue(func() (choices []ui.Choice) {
	for _, field := range scenario.Fields {
		choices = append(choices, ui.Choice{Value: field.Name, Title: field.Name})
	}
	return choices
})

// parameters are Parameters, with none, and with a lane's field if a link has named one.
func (a axisForm) parameters() []ui.Choice {
	first := []ui.Choice{{Title: "nothing"}}
	if strings.HasPrefix(a.name, "lanes[") {
		first = append(first, ui.Choice{Value: a.name, Title: a.name})
	}
	return append(first, Parameters()...)
}

func measures() (choices []ui.Choice) {
	for _, measure := range experiment.Measures {
		choices = append(choices, ui.Choice{Value: measure.Name, Title: measure.Title})
	}
	return choices
}

// controlID numbers the controls of the second axis.
func controlID(name string, axis int) string {
	if axis == 0 {
		return "sweep-" + name
	}
	return "sweep-" + name + "-" + strconv.Itoa(axis+1)
}
