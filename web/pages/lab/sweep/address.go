package sweep

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"walsim/sim/run/experiment"
	"walsim/sim/scenario"
	"walsim/web/shell/link"
)

// PanelName is the panel's name in links.
const PanelName = "sweep"

// Link leads to a question's race, with the experiment running under it.
func Link(q experiment.Question) link.Link {
	address := link.Race(q.Scenario)
	address.Params = url.Values{"panel": {PanelName}}
	save(q, address.Params, q.Scenario)
	return address
}

// Save adds the experiment, if there is one, to a link's parameters.
func (c *Panel) Save(params url.Values) {
	if shown, _ := c.host.Shown(); c.sweep.answer != nil {
		save(c.sweep.question, params, shown)
	}
}

func save(q experiment.Question, params url.Values, shown scenario.Scenario) {
	params["vary"] = q.Vary
	if q.Seeds > 1 {
		params.Set("seeds", strconv.Itoa(q.Seeds))
	}
	if q.Measure != "" {
		params.Set("measure", q.Measure)
	}
	if q.Sensitivity {
		params.Set("sensitivity", "1")
	}
	if !q.Scenario.Equal(shown) {
		params.Set("swept", link.EncodeScenario(q.Scenario))
	}
}

// Restore shows the experiment that a link holds, and runs whatever of it is missing.
func (c *Panel) Restore(params url.Values) (err error) {
	c.problem = ""
	if !params.Has("vary") && !params.Has("seeds") && !params.Has("sensitivity") {
		c.Clear()
		return nil
	}
	q := experiment.Question{Vary: params["vary"], Measure: params.Get("measure"), Sensitivity: params.Has("sensitivity")}
	q.Scenario, _ = c.host.Shown()
	q.Seeds, err = strconv.Atoi(cmp.Or(params.Get("seeds"), "1"))
	if err != nil {
		return link.Damage("its number of seeds is not a number")
	}
	if params.Has("swept") {
		q.Scenario, err = link.DecodeScenario(params.Get("swept"))
		if err != nil {
			return err
		}
	}
	if err := c.sweep.Ask(q); err != nil {
		return fmt.Errorf("its experiment is wrong: %w", err)
	}
	c.fillForm(q)
	return nil
}

func (c *Panel) fillForm(q experiment.Question) {
	c.measure = q.Measure
	if q.Sensitivity {
		return
	}
	c.axes, c.seeds = [experiment.MaxAxes]axisForm{}, strconv.Itoa(q.Seeds)
	for i, text := range q.Vary {
		axis, _ := experiment.ParseAxis(q.Scenario, text) // Ask has checked it
		name, recoveryOnly := strings.CutPrefix(axis.Name, experiment.EveryLane)
		c.axes[i] = axisForm{name, strings.Join(axis.Values, ", "), recoveryOnly}
	}
}
