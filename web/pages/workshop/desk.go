package workshop

import (
	"fmt"
	"strconv"

	"walsim/engine/recovery/strategy"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
	"walsim/web/course/challenge"
	"walsim/web/report"
	"walsim/web/report/chart"
	"walsim/web/server/room"
	"walsim/web/shell/form"
	"walsim/web/shell/race"
	"walsim/web/shell/ui"
	"walsim/web/worker/simclient"
)

// Desk is where one person works on a challenge: first a prediction, then tries.
type Desk struct {
	challenge *challenge.Challenge
	brief     Brief
	guest     *Guest // nil outside a room

	guess, guessProblem string
	predictedS          float64 // only outside a room, since Guest keeps a room's
	revealed            bool

	chosen   scenario.Scenario
	changes  string // how chosen differs from the untouched scenario
	controls []control
	// untouched runs first, and then tried for each set of choices.
	untouched, tried race.Run
	player           race.Player
	lag              ui.Picture
	hasStandby       bool
	beforeS, seconds float64 // the scores of untouched and of tried, or 0 until they have run
	refusal          error
	asleep           bool // it has left the page, and its runs were stopped
}

// control is one knob.
type control struct {
	ui.Select
	help string
}

func newDesk(workers *simclient.Workers, c *challenge.Challenge, linked *scenario.Scenario, guest *Guest) (*Desk, error) {
	desk := &Desk{challenge: c, brief: Brief{c}, guest: guest, chosen: c.Untouched(), asleep: true}
	desk.untouched.Workers, desk.tried.Workers = workers, workers
	if linked != nil {
		var err error
		desk.chosen, err = c.Take(*linked)
		if err != nil {
			return nil, err
		}
	}
	if guest == nil && linked != nil || guest != nil && guest.hasSeenAnswer() {
		desk.reveal()
	}
	desk.untouched.Changed, desk.tried.Changed = desk.try, desk.show
	desk.describe()
	return desk, nil
}

// Compute starts the runs when the desk comes into view.
func (c *Desk) Compute() {
	if c.asleep && c.revealed {
		c.asleep = false
		c.untouched.Start(simclient.RunRequest{Scenario: c.challenge.Untouched(), Trace: true})
	}
}

// Destroy frees the worker for another page.
func (c *Desk) Destroy() {
	c.asleep = true
	c.untouched.Cancel()
	c.tried.Cancel()
}

func (c *Desk) describe() {
	c.changes, c.controls = c.challenge.Changes(c.chosen), nil
	for _, knob := range c.challenge.Knobs {
		each := control{Select: ui.Select{ID: form.ControlID(knob.Name()), Label: "Strategy", Value: c.chosen.Get(knob.Field)}}
		if field, ok := scenario.FindField(knob.Name()); ok {
			each.Label, each.help = form.Title(field), field.Help
		} else {
			set, _ := strategy.Parse(each.Value) // one of the choices
			each.help = set.Summary()
		}
		each.Changed = func(choice string) { c.choose(knob, choice) }
		for _, choice := range knob.Choices {
			title := choice
			if price := knob.Price(choice); price > 0 {
				title += " ($" + strconv.Itoa(price) + ")"
			}
			each.Choices = append(each.Choices, ui.Choice{Value: choice, Title: title})
		}
		c.controls = append(c.controls, each)
	}
}

func (c *Desk) choose(knob challenge.Knob, choice string) {
	c.chosen, _ = c.challenge.Choose(c.chosen, knob, choice) // a test makes every choice
	c.describe()
	address := soloLink(c.challenge)
	if c.guest != nil {
		address = roomLink(c.guest.id)
	}
	address.Scenario = &c.chosen
	address.Replace()
	c.try()
}

func (c *Desk) try() {
	c.seconds = 0
	c.tried.Cancel()
	_, c.refusal = c.challenge.Admit(c.chosen)
	if c.refusal == nil && c.untouched.Done() {
		c.tried.Start(simclient.RunRequest{Scenario: c.chosen, Trace: true})
	}
	if c.untouched.Done() && c.beforeS == 0 {
		c.beforeS, _ = c.challenge.Score(c.untouched.Result, c.untouched.Result) // a test checks that it has one
		c.race()
	}
}

func (c *Desk) running() *race.Run {
	if c.untouched.Done() {
		return &c.tried
	}
	return &c.untouched
}

func (c *Desk) show() {
	if c.tried.Done() {
		c.seconds, c.refusal = c.challenge.Score(c.tried.Result, c.untouched.Result)
		c.race(c.tried.Lanes()...)
	}
}

func (c *Desk) race(own ...result.Recovery) {
	lanes := append([]result.Recovery{c.untouched.Lanes()[0]}, own...)
	for i := range lanes {
		lanes[i].Label = [...]string{"Untouched", "Yours"}[i]
	}
	c.player.ShowResult(&result.Result{Recoveries: lanes})
	c.hasStandby = len(chart.Standbys(lanes)) > 0
	c.lag.Set(chart.Lag{Lanes: lanes})
}

func (c *Desk) verdict() string {
	switch {
	case c.refusal != nil:
		return "Not allowed: " + c.refusal.Error() + "."
	case c.seconds == 0:
		return "Yours…"
	case c.seconds < c.beforeS:
		return "Yours takes " + report.Seconds(c.seconds) + ", " + report.Percent(1-c.seconds/c.beforeS) + " less."
	case c.seconds > c.beforeS:
		return "Yours takes " + report.Seconds(c.seconds) + ", which is longer."
	}
	return "Yours takes as long. Change something."
}

// allowance says how much of each limit the choices use.
func (c *Desk) allowance() string {
	switch {
	case c.challenge.Dollars > 0:
		return fmt.Sprintf("$%d of $%d a month.", c.challenge.Cost(c.chosen), c.challenge.Dollars)
	case c.tried.Done() && c.untouched.Done():
		return report.Percent(c.tried.Result.Workload.CommitsPerS/c.untouched.Result.Workload.CommitsPerS) + " of the commits a second."
	}
	return ""
}

func (c *Desk) summary() string { return report.Seconds(c.seconds) + " with " + c.changes }

func (c *Desk) canSubmit() bool {
	return c.seconds > 0 && c.guest.hindrance() == "" && c.guest.sentAs(c.summary()) == nil
}

// submitLabel repeats the entry's status, which on a phone is listed out of sight.
func (c *Desk) submitLabel() string {
	switch sent := c.guest.sentAs(c.summary()); {
	case sent == nil:
		return "Submit"
	case sent.pending():
		return "Pending…"
	}
	return "Received"
}

func (c *Desk) submit() { c.guest.submit(room.Entry{Scenario: c.chosen.JSON()}, c.summary()) }
