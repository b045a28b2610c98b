package report

import (
	"slices"
	"strings"
	"testing"

	"walsim/sim/run/result"
)

func TestARangeIsShownWhereverItsFigureIs(t *testing.T) {
	lanes := []result.Recovery{{
		Strategy: "early-promotion", Via: "failover", Opened: true, Verified: true, StartedS: 10, DowntimeS: 22,
		TimeToAcceptS: 12, TimeToAcceptLowS: 8, TimeToAcceptHighS: 22,
		FullyRecoveredS: 30, FullyRecoveredLowS: 25, FullyRecoveredHighS: 50, Deferred: &result.Deferred{PendingPages: 5, DrainS: 18},
		LostCommitsHigh: 900,
	}}
	story := Tell(lanes)
	for _, want := range []string{"after 18.0 s to 32.0 s (22.0 s in this run) with up to 900 commits lost (0 in this run).", "until 35.0 s to 60.0 s (40.0 s in this run)."} {
		if told := story.Headline + story.Detail(); !strings.Contains(told, want) {
			t.Errorf("%q lacks %q", told, want)
		}
	}
	if got := Safety(lanes); got != "" {
		t.Errorf("a lane that may lose commits gives %q", got)
	}
	table := Figures(lanes)
	for name, want := range map[string]Cell{
		"Downtime": {"18.0 s to 32.0 s", "22"}, "Accepts connections": {"18.0 s to 32.0 s", "22"}, "From start to accept": {"8.0 s to 22.0 s", "12"},
		"Fully recovered": {"35.0 s to 60.0 s", "40"}, "Background drain": {"13.0 s to 38.0 s", "18"}, "Commits lost": {"0 to 900", "0"},
		"Accepts at the latest": {"32.0 s", "32"}, "Recovered at the earliest": {"35.0 s", "35"}, "Commits lost at most": {"900", "900"},
	} {
		if !slices.ContainsFunc(slices.Concat(table.Rows, table.Extra), func(r Row) bool { return r.Name == name && r.Cells[0] == want }) {
			t.Errorf("no row %q has %v", name, want)
		}
	}
}

func TestAMiniaturesLatencyIsNeverGivenAsExact(t *testing.T) {
	for _, rough := range []bool{false, true} {
		lane := func(strategy string, downS, maxMs float64) result.Recovery {
			return result.Recovery{
				Strategy: strategy, Opened: true, DowntimeS: downS, TimeToAcceptS: downS, NormalCommitsPerS: 100,
				Resumed: &result.Resumed{Missed: 10, LatencyMs: result.Latency{P50: 2, P99: 5, Max: maxMs, Rough: rough}},
			}
		}
		lanes := []result.Recovery{lane("stock", 20, 6), lane("on-demand", 5, 80)}
		table := Figures(lanes)
		for want, text := range map[string]string{
			"wait is roughly 80 ms, against roughly 6 ms": Tell(lanes).Detail(),
			"roughly 2 ms": table.Text(Provenance{}), "Set shrink to 1": table.Markdown(Provenance{}), "rough, from a miniature": table.CSV(Provenance{}),
		} {
			if strings.Contains(text, want) != rough {
				t.Errorf("with rough=%t, %q is wrongly there or not in %s", rough, want, text)
			}
		}
	}
}

func TestEachHistorysLatencyIsAsRoughAsItsOwnRun(t *testing.T) {
	fullSize := &result.Recovery{Everyday: &result.Everyday{LatencyMs: result.Latency{P99: 5}}}
	miniature := &result.Recovery{Everyday: &result.Everyday{LatencyMs: result.Latency{P99: 80, Rough: true}}}
	if got, want := everydayCost(fullSize, miniature), "Every day it has a p99 latency of 5 ms (against roughly 80 ms)."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLostCommitsAreCountedOnce(t *testing.T) {
	lane := func(via string, downS float64, lost int64) result.Recovery {
		return result.Recovery{Strategy: "stock", Label: via, Via: via, Opened: true, DowntimeS: downS, TimeToAcceptS: downS, LostCommits: lost, LostS: 4}
	}
	// The second failover is not in the headline, and its count is the end of the restore's.
	story := Tell([]result.Recovery{lane("restore", 90, 2530), lane("failover", 1, 0), lane("failover", 2, 530), lane("failover", 3, 0)})
	told := story.Headline + story.Detail()
	if strings.Count(told, " 2,530 ") != 1 || strings.Count(told, " 530 ") != 1 || strings.Count(told, "from the last 4.0 s") != 2 {
		t.Error(told)
	}
}
