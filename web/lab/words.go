package lab

import (
	"strconv"
	"strings"

	"walsim/sim/miniature"
	"walsim/sim/scenario"
	"walsim/web/report"
)

func (c *Lab) headline() string {
	switch {
	case c.racing.Done():
		return c.story.Headline
	case c.racing.Busy():
		return "Each lane recovers its own copy of this crash."
	}
	return "The recovery did not finish."
}

func (c *Lab) damage() string {
	r := c.racing.Result
	if r == nil {
		return "Crashing…"
	}
	text := "At " + report.Seconds(r.Workload.DurationS) + ": " + report.Damage(r.Damage)
	if r.Workload.Error != "" {
		text = "The server stopped by itself: " + r.Workload.Error + ". " + text
	}
	if c.racing.Plan.Crash.Kind == scenario.ProcessCrash {
		text += cacheNotes[c.racing.Plan.Crash.Cache]
	}
	return strings.TrimSpace(text + " " + report.Preallocation(r.Workload))
}

var cacheNotes = map[scenario.CacheState]string{
	scenario.CacheCold: " This scenario then flushes and empties the page cache.",
	scenario.CacheWarm: " This scenario then flushes the page cache and loads all files into it.",
}

func (c *Lab) recordingNote() string {
	if clock := &c.machine.Clock; clock.At() >= clock.End() {
		return "The workload ends here. Crash it now, or drag back to an earlier moment."
	}
	return "This is a real engine on a simulated disk, running in your browser. Drag the slider to choose your moment."
}

// scale gives the shrink factor of the scenario on show, and its caveats.
func (c *Lab) scale() (shrink int, caveats []string) {
	if run := c.run(); run.Result != nil {
		return run.Result.Shrink, run.Result.Caveats
	}
	plan, _ := c.current().Resolve() // checked before it was shown
	_, scale, caveats, _ := miniature.Of(plan, miniature.Browser)
	return scale.Volume, caveats
}

func (c *Lab) caveats() []string {
	_, caveats := c.scale()
	return caveats
}

func (c *Lab) fidelity() string {
	shrink, caveats := c.scale()
	text := "Full size"
	if shrink > 1 {
		text = "1:" + strconv.Itoa(shrink) + " miniature"
	}
	if len(caveats) > 0 {
		text += ", " + report.Counted(int64(len(caveats)), "caveat")
	}
	return text
}
