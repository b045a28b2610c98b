package lab

import (
	"fmt"
	"net/url"

	"walsim/sim/scenario"
	"walsim/web/shell/link"
	"walsim/web/worker/simclient"
)

// The views in a link. The scenario of a race has the user's crash in it, and
// its parameter "chosen" has the crash and the shrink factor which that replaced.
const (
	viewMachine = "machine"
	viewRace    = "race"
)

// Open shows what a link holds.
func (c *Lab) Open(address link.Link) error {
	shown := defaultScenario()
	switch {
	case address.Scenario != nil:
		shown = *address.Scenario
	case address.View != viewRace:
		shown = openingScenario()
	}
	chosen := shown
	if address.Params.Has("chosen") {
		replaced, err := link.DecodeScenario(address.Params.Get("chosen"))
		if err != nil {
			return err
		}
		chosen.Crash, chosen.Shrink = replaced.Crash, replaced.Shrink
	}
	for _, s := range []scenario.Scenario{shown, chosen} {
		if _, err := s.Resolve(); err != nil {
			return fmt.Errorf("its scenario is wrong at %w", err)
		}
		if _, err := simclient.Check(s); err != nil {
			return fmt.Errorf("its scenario is too large to run here (%w)", err)
		}
	}
	c.contest.settle()
	c.contest.disk = address.Params.Get("disk")
	// A step back or forward among races, or a link to a detail, wants its answer at once.
	if address.View == viewRace && address.At == 0 && !c.crashed() && !address.Params.Has("panel") {
		c.contest.announce(0)
	}
	c.editor.Load(chosen)
	c.recording, c.startAt = nil, address.At
	if address.View == viewRace {
		c.editor.Load(shown)
		c.recording = &chosen
	}
	c.player.Restore(address.Params)
	c.panels.open = address.Params.Get("panel")
	c.simulate()
	if !c.crashed() {
		address.Params = nil
	}
	return c.panels.sweep.Restore(address.Params)
}

func (c *Lab) link() link.Link {
	address := link.Link{Page: Name, View: viewMachine, At: c.machine.Clock.At(), Scenario: new(c.editor.Scenario)}
	if !c.crashed() {
		return address
	}
	address.View, address.At, address.Params = viewRace, c.player.Clock.At(), url.Values{}
	c.player.Save(address.Params)
	if c.contest.disk != "" {
		address.Params.Set("disk", c.contest.disk)
	}
	if c.panels.open != "" {
		address.Params.Set("panel", c.panels.open)
	}
	c.panels.sweep.Save(address.Params)
	if chosen := *c.recording; !chosen.Equal(c.editor.Scenario) {
		address.Params.Set("chosen", link.EncodeScenario(scenario.Scenario{Crash: chosen.Crash, Shrink: chosen.Shrink}))
	}
	return address
}

func (c *Lab) updateAddress() { c.link().Replace() }
