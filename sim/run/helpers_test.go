package run

import (
	"strings"
	"testing"

	"walsim/engine/server"
	"walsim/sim/machine/clock"
	"walsim/sim/machine/hardware"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// small is a quick full-size scenario, with changes of the form name=value.
func small(t testing.TB, strategies string, changes ...string) scenario.Scenario {
	t.Helper()
	s := scenario.Scenario{Version: scenario.Version}.WithStrategies(strings.Split(strategies, ",")...)
	base := []string{
		"shrink=1", "workload.scale=0.2", "crash.after_transactions=1500", "host.files=0", "resume.clients=0",
		"wal_segment_size=1MB", "shared_buffers=1MB", "instant_index_interval=128kB",
	}
	s, err := s.SetAll(append(base, changes...))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// mustRun runs a scenario, and requires every lane to verify.
func mustRun(t testing.TB, s scenario.Scenario, options Options) *result.Result {
	t.Helper()
	r, err := Run(t.Context(), s, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, lane := range r.Recoveries {
		if !lane.Verified {
			t.Fatalf("%s: %v", lane.Label, lane.Problems)
		}
	}
	return r
}

// verified is mustRun, and also requires one digest of all lanes.
func verified(t testing.TB, s scenario.Scenario) *result.Result {
	t.Helper()
	r := mustRun(t, s, Options{})
	for _, lane := range r.Recoveries {
		if lane.Digest != r.Recoveries[0].Digest {
			t.Fatalf("%s: digest %s beside %s", lane.Label, lane.Digest, r.Recoveries[0].Digest)
		}
	}
	return r
}

// crashed runs a scenario up to its crash, and returns that with its first lane's plan.
func crashed(t testing.TB, s scenario.Scenario) (*crash, lanePlan) {
	t.Helper()
	plan, err := s.Resolve()
	if err != nil {
		t.Fatal(err)
	}
	c, err := runWorkload(t.Context(), crashPlanOf(plan, hardware.FullSize, false), func(float64) {})
	if err != nil {
		t.Fatal(err)
	}
	return c, lanePlanOf(plan, 0, Options{})
}

// restarted starts the first lane's server on a scenario's crash. Its events are appended to the slice.
func restarted(t testing.TB, s scenario.Scenario, events *[]server.Event) *instance {
	t.Helper()
	c, lane := crashed(t, s)
	image, _ := c.filesFor(t.Context(), lane)
	l := boot(t.Context(), clock.New(0), c.plan.machine(lane.Disk, 0, scenario.DuringRecovery), image, server.Config{
		Settings: lane.Settings, Strategy: lane.Strategy, Notify: func(e server.Event) { *events = append(*events, e) },
	})
	t.Cleanup(l.Close)
	return l
}
