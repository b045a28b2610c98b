package advice

import (
	"fmt"
	"math"
	"slices"

	"walsim/sim/miniature"
	"walsim/sim/result"
	"walsim/sim/run"
	"walsim/sim/scenario"
)

// situation is a crash to simulate: a scenario, but with its sizes in an operator's terms.
type situation struct {
	start                   scenario.Scenario
	walBytes, databaseBytes int64
	edits                   []edit
}

// edit is one call of scenario.Scenario.Set.
type edit struct{ name, value string }

func (s situation) with(edits ...edit) situation {
	s.edits = slices.Concat(s.edits, edits)
	return s
}

const (
	bytesPerScale    = 15.7e6 // of pgbench's accounts and their index
	loadWALPerScale  = 12e6   // a little under what loading writes, so that the load outlasts the crash
	maxDatabaseRatio = 1000   // to the WAL; in a larger database, too, no page is changed twice
)

// Each run is shrunk to about this much, so that an answer takes seconds.
const (
	simulatedWAL         = 8 << 20
	simulatedBareWAL     = 2 << 20 // with no page images, where the same bytes hold many more records
	simulatedOldSegments = 8000
	simulatedDrops       = 1000
)

func (s situation) scenario() (scenario.Scenario, error) {
	made := s.start
	made.Crash.AfterWALBytes, made.Crash.HoldCheckpoints = scenario.Size(max(1, s.walBytes)), true
	for _, e := range s.edits {
		var err error
		if made, err = made.Set(e.name, e.value); err != nil {
			return made, err
		}
	}
	scale := float64(min(s.databaseBytes, maxDatabaseRatio*s.walBytes)) / bytesPerScale
	if made.Workload.Kind == scenario.Load {
		scale = float64(s.walBytes) / loadWALPerScale
	}
	made.Workload.Scale = min(math.Floor(scale)+1, largest("workload.scale"))

	plan, err := made.Resolve()
	target := int64(simulatedWAL)
	if !plan.Settings.FullPageWrites {
		target = simulatedBareWAL
	}
	smallSegments := int64(plan.Crash.OldSegments) * plan.Settings.WALSegmentSize >> 20
	made.Shrink = int(min(max(1, s.walBytes/target, smallSegments/simulatedOldSegments, int64(plan.Workload.Drops/simulatedDrops)), int64(largest("shrink"))))
	return made, err
}

func largest(name string) float64 {
	field, _ := scenario.FindField(name)
	return field.Max
}

// runner shares one session, so that runs which differ only in their lane share a crash.
type runner struct {
	session run.Session
	runs    int
}

// usualRuns only paces the progress bar.
const usualRuns = 26

func (c *consultation) run(stage string, s situation) (*result.Result, error) {
	made, err := s.scenario()
	if err != nil {
		return nil, err
	}
	options := run.Options{Unverified: true, Budget: miniature.Browser}
	if c.options.Progress != nil {
		options.Progress = func(p result.Progress) {
			c.options.Progress(result.Progress{Stage: stage, Done: min(0.99, (float64(c.runs)+p.Done)/usualRuns)})
		}
	}
	outcome, err := c.session.Run(c.ctx, made, options)
	c.runs++
	if err == nil && outcome.Workload.Error != "" {
		err = fmt.Errorf("the simulated server for %s stopped: %s", stage, outcome.Workload.Error)
	} else if err == nil && !outcome.Recoveries[0].Opened {
		err = fmt.Errorf("the simulated server for %s did not open: %v", stage, outcome.Recoveries[0].Problems)
	}
	return outcome, err
}

func (c *consultation) seconds(stage string, s situation) (float64, error) {
	outcome, err := c.run(stage, s)
	if err != nil {
		return 0, err
	}
	return outcome.Recoveries[0].TimeToAcceptS, nil
}
