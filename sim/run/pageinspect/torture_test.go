package pageinspect_test

import (
	"testing"

	"walsim/sim/check/torture"
	"walsim/sim/run"
	"walsim/sim/run/probe"
)

// Torture's scenarios tear pages, flip bits, drop tables and crash again.
func TestAnyPageOfAnyRunCanBeShown(t *testing.T) {
	const seeds, mostRows = 20, 1000
	var session run.Session
	defer session.Close()
	options, kinds := run.Options{Trace: true, Frugal: true}, map[string]bool{}
	for seed := range uint64(seeds) {
		s := torture.Draw(seed).Scenario
		r, err := session.Run(t.Context(), s, options)
		if err != nil {
			continue // a fault left nothing to recover
		}
		lane := int(seed) % len(r.Recoveries)
		ask := func(request probe.Request) *probe.Answer {
			request.Scenario, request.Lane = s, lane
			answer, err := session.Probe(t.Context(), request, options)
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			return answer
		}
		recovery, pages := r.Recoveries[lane], r.Damage.Torn
		for i, cells := 0, recovery.Trace.Cells; i < len(cells); i += len(cells)/8 + 1 {
			pages = append(pages, cells[i].Page)
		}
		for _, at := range []float64{0, recovery.TimeToAcceptS, recovery.FullyRecoveredS} {
			for i, id := range pages {
				request := probe.Request{AtS: at, Page: new(id.ID()), ToNow: i%2 == 0, Accounts: []int32{1}}
				page := ask(request).Page
				kinds[page.Kind] = true
				if len(page.Change.Rows) > mostRows || page.Done > page.Records {
					t.Fatalf("seed %d: %+v", seed, page)
				}
				if len(page.Listed) > 0 {
					request.Record = page.Listed[len(page.Listed)-1].LSN
					if ask(request).Record == nil {
						t.Fatalf("seed %d: the listed record %s cannot be shown", seed, request.Record)
					}
				}
			}
		}
	}
	if len(kinds) < 5 {
		t.Errorf("the pages were only %v", kinds)
	}
}
