package proposals

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"walsim/internal/labtest"
	"walsim/sim/calibration/proposal"
)

// workedOut names the times and sizes that are sums, differences or rates.
var workedOut = regexp.MustCompile(`CPU time|I/O wait|after the sync|in a second`)

func TestEveryFigureOfARowIsInItsRun(t *testing.T) {
	seen := map[string]bool{}
	for _, p := range New().posts {
		for _, e := range p.experiments {
			figures := slices.DeleteFunc(slices.Clone(e.Figures), func(f proposal.Figure) bool {
				return seen[f.Name] || f.Unit == proposal.Times || f.Unit == proposal.Share || workedOut.MatchString(f.Name)
			})
			if len(figures) == 0 {
				continue
			}
			shows := labtest.Figures(t, e.href)
			for _, f := range figures {
				seen[f.Name] = true
				if !shows(simulated(f)) {
					t.Errorf("%s: the lab lacks %s, which is %s", e.Title, f.Name, simulated(f))
				}
			}
		}
	}
}

func TestEachRowHasItsOwnAddress(t *testing.T) {
	seen := map[string]bool{}
	for _, p := range New().posts {
		for _, e := range p.experiments {
			if seen[e.id] {
				t.Errorf("two rows are %s", e.id)
			}
			seen[e.id] = true
		}
	}
}

func TestARunAtFullSizeIsNoMiniature(t *testing.T) {
	for shrink, want := range map[int]string{1: "Run at full size.", 12: "Run as a 1:12 miniature."} {
		if got := (experiment{Experiment: proposal.Experiment{Shrink: shrink}}).method(); !strings.HasSuffix(got, want) {
			t.Errorf("at 1:%d it says %q", shrink, got)
		}
	}
}
