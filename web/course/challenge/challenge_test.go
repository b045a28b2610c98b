package challenge

import (
	"errors"
	"strings"
	"testing"

	"walsim/sim/run"
	"walsim/sim/run/miniature"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

func changed(t *testing.T, c *Challenge, changes string) scenario.Scenario {
	t.Helper()
	s, err := c.Untouched().SetAll(strings.Fields(strings.ReplaceAll(changes, "lane.", lane)))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// The debriefs in docs/guides/workshop.md rest on these.
func TestEachChallengeRewardsWhatItTeaches(t *testing.T) {
	ladders := map[string]struct {
		slowToFast   []string // "" is the untouched database
		refused, why string   // by its run
	}{
		"disk-budget": {slowToFast: []string{
			"", "lane.disk.iops=7000", "lane.recovery_prefetch=off",
			"lane.recovery_prefetch=off lane.shared_buffers=1GB lane.disk.mib_per_s=375 lane.disk.iops=5000",
		}},
		"checkpoints": {slowToFast: []string{
			"", "checkpoint_timeout=1min", "checkpoint_timeout=1min recovery_prefetch=off",
		}, refused: "checkpoint_timeout=30s", why: "commits a second"},
		"standby": {slowToFast: []string{
			"", "lane.max_standby_streaming_delay=1s", "lane.shared_buffers=2GB", "lane.shared_buffers=2GB lane.max_standby_streaming_delay=1s",
		}, refused: "lane.standby.mib_per_s=2 lane.shared_buffers=2GB", why: "acknowledged commits"},
		"patches": {slowToFast: []string{
			"lane.strategy=on-demand", "", "lane.strategy=lean-prefetch", "lane.strategy=instant lane.on_demand_drain_order=wal lane.disk.mib_per_s=375",
		}},
	}
	if len(All()) != len(ladders) {
		t.Fatalf("%d challenges, and %d ladders", len(All()), len(ladders))
	}
	for _, c := range All() {
		t.Run(c.Name, func(t *testing.T) {
			var session run.Session
			try := func(changes string) *result.Result {
				s, err := c.Admit(changed(t, c, changes))
				if err != nil {
					t.Fatalf("%q: %v", changes, err)
				}
				r, err := session.Run(t.Context(), s, run.Options{Budget: miniature.Browser})
				if err != nil {
					t.Fatal(err)
				}
				return r
			}
			untouched, ladder := try(""), ladders[c.Name]
			before, _ := c.Score(untouched, untouched)
			last := 1e9
			for _, changes := range ladder.slowToFast {
				seconds, err := c.Score(try(changes), untouched)
				t.Log(seconds, changes)
				if err != nil || seconds >= last {
					t.Errorf("%q takes %v s, after %v s: %v", changes, seconds, last, err)
				}
				last = seconds
			}
			if last > before/2 {
				t.Errorf("%v s is no great gain on %v s", last, before)
			}
			if ladder.refused != "" {
				if _, err := c.Score(try(ladder.refused), untouched); err == nil || !strings.Contains(err.Error(), ladder.why) {
					t.Errorf("%q: %v", ladder.refused, err)
				}
			}
		})
	}
}

func TestGivingUpDurabilityIsRefused(t *testing.T) {
	for _, c := range All() {
		for _, changes := range []string{"fsync=off", "lane.fsync=off", "full_page_writes=off", "fsync=off lane.fsync=on"} {
			if _, err := c.Admit(changed(t, c, changes)); !errors.Is(err, errDurability) {
				t.Errorf("%s, %s: %v", c.Name, changes, err)
			}
		}
	}
	lost := &result.Result{Recoveries: []result.Recovery{{Opened: true, TimeToAcceptS: 1}}}
	if _, err := All()[0].Score(lost, lost); err == nil {
		t.Error("a recovery that is not verified has a score")
	}
}

func TestOnlyTheKnobsMayChange(t *testing.T) {
	c := Find("disk-budget")
	for changes, want := range map[string]string{
		"lane.disk.iops=7000 lane.disk.mib_per_s=250": "costs $25",
		"lane.disk.iops=6999":                         "disk.iops is not among",
		"lane.disk.profile=nvme":                      "disk.profile",
		"lane.disk.read_latency_ms=0.01":              "read_latency_ms",
		"lane.strategy=instant":                       "strategy",
		"lane.wal_decode_buffer_size=1MB":             "wal_decode_buffer_size",
		"crash.after_transactions=1":                  "crash.after_transactions",
		"shared_buffers=1GB":                          "shared_buffers",
		"host.cpu_speed=9":                            "host.cpu_speed",
		"shrink=1":                                    "shrink",
		"seed=2":                                      "seed",
	} {
		if _, err := c.Admit(changed(t, c, changes)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", changes, err)
		}
	}
	again := c.Untouched()
	again.Crash.Again = []scenario.Recrash{{AfterS: 1}}
	for _, s := range []scenario.Scenario{again, c.Scenario.WithStrategies("stock", "stock")} {
		if _, err := c.Admit(s); err == nil {
			t.Errorf("admitted %s", s.JSON())
		}
	}
}

func TestEveryChoiceSurvivesBeingSent(t *testing.T) {
	for _, c := range All() {
		if _, err := c.Admit(c.Scenario); err != nil || c.Scenario.Shrink == 0 {
			t.Errorf("%s, untouched, at shrink %d: %v", c.Name, c.Scenario.Shrink, err)
		}
		for _, knob := range c.Knobs {
			if len(knob.Dollars) > 0 && len(knob.Dollars) != len(knob.Choices) {
				t.Errorf("%s: %s lacks a price", c.Name, knob.Field)
			}
			for _, choice := range knob.Choices {
				s, err := scenario.Parse(changed(t, c, knob.Field+"="+choice).JSON())
				if err == nil {
					s, err = c.Admit(s)
				}
				if err != nil || s.Get(knob.Field) != choice {
					t.Errorf("%s: %s=%s: %v", c.Name, knob.Field, choice, err)
				}
			}
		}
	}
}
