package yours

import (
	"path"
	"slices"
	"strings"

	"walsim/sim/machine/hardware"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
	"walsim/web/report"
	"walsim/web/shell/race"
	"walsim/web/shell/ui"
	"walsim/web/worker/rpc"
	"walsim/web/worker/simclient"
	"walsim/web/worker/userfiles"
)

// Segments takes real WAL, says what is in it, and races the strategies over it.
type Segments struct {
	workers  *simclient.Workers
	files    userfiles.Selection
	scenario scenario.Scenario
	problem  string // with the scenario

	work     Work
	contents Sheet
	lanes    []simclient.Lane // those that have arrived, in their order
	whole    bool             // they all have
	race     result.Result
	story    report.Story
	player   race.Player
}

func (c *Segments) take(files userfiles.Selection, err error) {
	c.contents.sheet.Headline, c.lanes, c.whole = "", nil, false
	if err != nil {
		c.work.refuse(err)
		return
	}
	c.files = files
	c.start()
}

func (c *Segments) set(name, value string) {
	changed, err := c.scenario.Set(name, value)
	c.problem = ""
	if err != nil {
		c.problem = err.Error()
		return
	}
	c.scenario = changed
	if len(c.files.Paths) > 0 {
		c.start()
	}
}

func (c *Segments) start() {
	c.lanes, c.race, c.whole = nil, result.Result{}, false
	c.work.begin(c.found, func(event func(simclient.Finding), done func(error)) *rpc.Call {
		return c.workers.Replay(simclient.ReplayRequest{Paths: c.files.Paths, Scenario: c.scenario}, c.files.Files, event, done)
	})
}

// isWarning picks the caveats that stand above the race, since its times may be wrong.
func isWarning(caveat string) bool { return strings.HasPrefix(caveat, result.NotVerified) }

func (c *Segments) found(finding simclient.Finding) {
	if finding.Sheet != nil {
		from := race.PageProvenance("", 1)
		from.Real, from.Reproduce = true, "walsim inspect PGDATA"
		c.contents.show(*finding.Sheet, &from)
	}
	c.race.Caveats, c.whole = finding.Caveats, finding.Whole
	if finding.Lane != nil {
		c.lanes = append(c.lanes, *finding.Lane)
		slices.SortFunc(c.lanes, func(a, b simclient.Lane) int { return a.Index - b.Index })
		c.race.Recoveries = nil
		for _, lane := range c.lanes {
			c.race.Recoveries = append(c.race.Recoveries, lane.Recovery)
		}
		c.story = report.Tell(c.race.Recoveries)
		c.player.ShowResult(&c.race)
	}
}

func (c *Segments) provenance() report.Provenance {
	plan, _ := c.scenario.Resolve() // it has run
	from := race.ProvenanceOf(plan, 1)
	var names []string
	for _, lane := range c.race.Recoveries {
		names = append(names, lane.Strategy)
	}
	from.Reproduce = "echo '" + string(c.scenario.JSON()) + "' | walsim replay PGDATA --scenario - --strategy " + strings.Join(names, ",")
	return from
}

func (c *Segments) finished() bool { return c.whole && !c.work.busy }

func (c *Segments) chooseCache(state string) { c.set("crash.cache", state) }

var caches = []ui.Choice{{Value: string(scenario.CacheCold), Title: "empty"}, {Value: string(scenario.CacheWarm), Title: "full"}}

func (c *Segments) chooseDisk(profile string) { c.set("disk.profile", profile) }

func disks() (choices []ui.Choice) {
	for _, name := range hardware.ProfileNames() {
		if name != "custom" {
			choices = append(choices, ui.Choice{Value: name, Title: name})
		}
	}
	return choices
}

// named is a few words for a selection.
func named(files userfiles.Selection) string {
	count := report.Counted(int64(len(files.Paths)), "file")
	if folder, _, nested := strings.Cut(files.Paths[0], "/"); nested {
		return count + " in " + folder
	}
	if len(files.Paths) > 3 {
		return count + ", from " + path.Base(files.Paths[0])
	}
	return report.List(files.Paths)
}
