package simworker

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"walsim/engine/config"
	"walsim/engine/recovery/strategy"
	"walsim/sim/run"
	"walsim/sim/run/miniature"
	"walsim/sim/scenario"
	"walsim/web/report"
	"walsim/web/report/chart"
	"walsim/web/report/chart/draw"
)

var mixes = flag.Int("mixes", 30, "how many seeded mixes of extreme values to run")

// extremes are a field's choices, or the ends of its range and the least values that are not 0.
func extremes(field scenario.Field) []string {
	switch field.Type {
	case config.Bool:
		return []string{"on", "off"}
	case config.Enum:
		return field.Choices
	}
	values := []string{field.Format(field.Min), field.Format(field.Max)}
	switch {
	case field.Min > 0:
		return values
	case field.Type == config.Real:
		return append(values, "0.000000001", "0.01", "1")
	}
	return append(values, "1")
}

// smallWith is a scenario that runs in a moment, with one lane that the seed chooses.
func smallWith(t *testing.T, random *rand.Rand, changes []string) scenario.Scenario {
	s, err := scenario.Scenario{Version: scenario.Version}.WithStrategies(strategy.Table[random.IntN(len(strategy.Table))].Name).
		SetAll(append([]string{"workload.scale=0.02", "crash.after_transactions=40", "host.files=1", "wal_segment_size=1MB"}, changes...))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEachFieldAtItsExtremes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, field := range scenario.Fields {
		for _, value := range extremes(field) {
			change := field.Name + "=" + value
			s := smallWith(t, random, []string{change})
			t.Run(change, func(t *testing.T) { endsWell(t, s) })
		}
	}
}

func TestExtremesThatFeedEachOther(t *testing.T) {
	for name, changes := range map[string]string{
		"crowded-pool":   "shrink=1 workload.clients=300 shared_buffers=128kB workload.kind=churn",
		"tiny-and-slow":  "shrink=1000000 disk.profile=custom disk.iops=10 disk.write_latency_ms=1000 host.dirty_expire_s=604800",
		"tiny-and-idle":  "shrink=1000000 workload.rate=1 checkpoint_timeout=30s bgwriter_delay=10ms",
		"starved":        "host.cpu_speed=0.01 host.cpu_quota=0.01 host.cores=1 host.memory=1MB",
		"huge-pool-idle": "shared_buffers=8589934584kB resume.clients=0 resume.for_s=604800",
		"huge-pool-drop": "shared_buffers=8589934584kB workload.drops=100 host.cpu_speed=0.01",
		"files-for-days": "host.files=20000 workload.rate=1 crash.after_s=604800 host.dirty_expire_s=604800",
		"huge-segments":  "wal_segment_size=1GB crash.old_segments=10000000 workload.preallocate=1024TB workload.force_preallocate=on",
		"long-queue":     "resume.clients=100 resume.for_s=604800 host.memory=1MB",
		"no-room":        "workload.kind=load disk.size=1MB wal_segment_size=1GB",
	} {
		s := smallWith(t, rand.New(rand.NewPCG(3, uint64(len(name)))), strings.Fields(changes))
		t.Run(name, func(t *testing.T) { endsWell(t, s) })
	}
}

func TestMixesOfExtremes(t *testing.T) {
	for seed := range *mixes {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { endsWell(t, mix(t, rand.New(rand.NewPCG(2, uint64(seed))))) })
	}
}

// mix sets a dozen fields, passing over values that contradict those before them.
func mix(t *testing.T, random *rand.Rand) scenario.Scenario {
	s := smallWith(t, random, nil)
	pick := func(field scenario.Field) string {
		values := extremes(field)
		return values[random.IntN(len(values))]
	}
	for range 12 {
		field := scenario.Fields[random.IntN(len(scenario.Fields))]
		if changed, err := s.Set(field.Name, pick(field)); err == nil {
			if _, err := changed.Resolve(); err == nil {
				s = changed
			}
		}
	}
	if after, _ := scenario.FindField("crash.after_s"); random.IntN(4) == 0 {
		for range 1 + random.IntN(2)*(scenario.MaxRecrashes-1) {
			s.Crash.Again = append(s.Crash.Again, scenario.Recrash{AfterS: []float64{after.Min, after.Max}[random.IntN(2)]})
		}
	}
	return s
}

var nonsense = regexp.MustCompile(`runtime error|\bNaN\b|[+-]Inf\b|_(s|ms|bytes)":-\d`)

// endsWell requires a refusal that names a field, or a result that can be sent, told and drawn.
func endsWell(t *testing.T, s scenario.Scenario) {
	t.Parallel()
	t.Log(strings.Join(strings.Fields(string(s.JSON())), ""))
	const patience = 2 * time.Minute // only ends a run that is stuck
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	outcome, err := run.Run(ctx, s, run.Options{Trace: true, Budget: miniature.Browser})
	if refusal := new(scenario.FieldError); errors.As(err, &refusal) {
		t.Log(refusal)
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	shown, err := json.Marshal(outcome)
	if err != nil {
		t.Fatal(err)
	}
	shown = fmt.Append(shown, report.Tell(outcome.Recoveries), report.Figures(outcome.Recoveries).Text(report.Provenance{}))
	for _, name := range []string{"race", "latency", "lag", "machine", "pages", "time", "cpu"} {
		shown = append(shown, chart.Layout(chart.Named(name, outcome), chart.Style{Width: chart.ExportWidth}).SVG(draw.Light, chart.End)...)
	}
	if at := nonsense.FindIndex(shown); at != nil {
		t.Errorf("the result has %s", shown[max(0, at[0]-100):min(len(shown), at[1]+100)])
	}
}
