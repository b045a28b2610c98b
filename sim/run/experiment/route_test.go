package experiment

import (
	"slices"
	"testing"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

func routed(t *testing.T, changes ...string) scenario.Scenario {
	t.Helper()
	s, err := small().WithStrategies("stock", "stock", "parallel", "stock").SetAll(changes)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAContestIsWithinOneRouteAndLeavesCatchUpsOut(t *testing.T) {
	for name, c := range map[string]struct {
		vias                    [4]string
		incumbents, challengers []int
	}{
		"the patch's route":     {[4]string{"restart", "failover", "failover", "restore"}, []int{1}, []int{2}},
		"no route has both":     {[4]string{"catch-up", "restart", "failover", "restore"}, []int{1}, []int{2, 3}},
		"nothing but catch-ups": {[4]string{"catch-up", "catch-up", "catch-up", "catch-up"}, []int{0, 1, 3}, []int{2}},
	} {
		s := routed(t, "lanes[0].via="+c.vias[0], "lanes[1].via="+c.vias[1], "lanes[2].via="+c.vias[2], "lanes[3].via="+c.vias[3])
		if got := mustSweep(t, s, 1).Contest; !slices.Equal(got.Incumbents, c.incumbents) || !slices.Equal(got.Challengers, c.challengers) {
			t.Errorf("%s: %+v", name, got)
		}
	}
	catchUp := &result.Result{Recoveries: []result.Recovery{{Via: "catch-up", Opened: true, DowntimeS: 0.1}}}
	if downtime, ok := Measures[0].Of(catchUp, 0); ok {
		t.Errorf("a catch-up competes with a downtime of %g s", downtime)
	}
}

func TestARoutesFieldIsSweptInTheLanesThatUseIt(t *testing.T) {
	sweep := mustSweep(t, routed(t, "lanes[1].via=restore"), 1, "lanes.archive.fetch_ms=10,100")
	if got := sweep.Points[1].Scenario.Get("lanes[1].archive.fetch_ms"); got != "100" || len(sweep.varied()) != 1 {
		t.Errorf("it sets %q, and the restore's to %s", sweep.varied(), got)
	}
}

func TestALanesOwnTargetKeepsEveryTargetOfTheScenarioOut(t *testing.T) {
	sweep := mustSweep(t, routed(t, "via=restore", "lanes[1].target.transaction=100"), 1, "target.time_s=1,2")
	if got := sweep.Unreached(sweep.Axes[0]); !slices.Equal(got, []int{1}) || sweep.Points[1].Plan.Lanes[1].Route.Target.Time != 0 {
		t.Errorf("unreached: %v", got)
	}
}
