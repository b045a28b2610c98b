package run

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"

	"walsim/engine/format/pg"
	"walsim/sim/run/probe"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// probed is a traced run, and the session that can look inside it.
type probed struct {
	*result.Result
	t        *testing.T
	session  Session
	scenario scenario.Scenario
}

func newProbed(t *testing.T, s scenario.Scenario) *probed {
	t.Helper()
	p := &probed{t: t, scenario: s}
	t.Cleanup(p.session.Close)
	var err error
	p.Result, err = p.session.Run(t.Context(), s, Options{Trace: true})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func (p *probed) ask(request probe.Request) *probe.Answer {
	p.t.Helper()
	request.Scenario = p.scenario
	answer, err := p.session.Probe(p.t.Context(), request, Options{Trace: true})
	if err != nil {
		p.t.Fatal(err)
	}
	return answer
}

func (p *probed) hottest(lane int) result.Cell {
	return slices.MaxFunc(p.Recoveries[lane].Trace.Cells, func(a, b result.Cell) int { return a.Records - b.Records })
}

const forever = 1e6

func TestAProbedLaneIsThePublishedOne(t *testing.T) {
	s := small(t, everyStrategy, "resume.clients=2", "crash.cache=cold")
	s.Crash.Again = []scenario.Recrash{{Kind: scenario.PowerLoss, AfterS: 0.15}}
	p := newProbed(t, s)
	for lane, published := range p.Recoveries {
		for i := range 12 {
			answer := p.ask(probe.Request{Lane: lane, AtS: published.FullyRecoveredS * float64(i) / 12, Page: new(p.hottest(lane).Page.ID())})
			p.ask(probe.Request{Lane: lane, Step: answer.Steps + 1})
		}
		p.ask(probe.Request{Lane: lane, AtS: forever})
		again := p.session.paused
		if !reflect.DeepEqual(again.result.Phases, published.Phases) || again.factor.Seconds(again.normalAt()) != published.BackToNormalS {
			t.Errorf("%s: stopping changed the lane:\n%+v\n%+v", published.Label, again.result.Phases, published.Phases)
		}
	}
	p.ask(probe.Request{Lane: 0, AtS: forever, Accounts: []int32{1, 2}})
	p.session.lanes = nil
	if after, err := p.session.Run(t.Context(), s, Options{Trace: true}); err != nil || !reflect.DeepEqual(after, p.Result) {
		t.Errorf("probing changed the result of the next run (error %v)", err)
	}
}

func TestAPageIsPendingForAsLongAsTheMapSays(t *testing.T) {
	p := newProbed(t, small(t, everyStrategy, "resume.clients=2", "crash.cache=cold"))
	for lane, published := range p.Recoveries {
		cell := p.hottest(lane)
		at := func(seconds float64) *probe.Page {
			return p.ask(probe.Request{Lane: lane, AtS: seconds, Page: new(cell.Page.ID())}).Page
		}
		stale, done := at(cell.StartS-0.001), at(cell.DoneS+0.001)
		if stale.Records != cell.Records || stale.Done != 0 || done.Done != cell.Records || done.LSN <= stale.LSN {
			t.Errorf("%s: of %d records, %d were done before the first and %d after the last", published.Label, cell.Records, stale.Done, done.Done)
		}
		if cell.Records < 1000 || len(stale.Listed) != probe.MaxListed {
			t.Errorf("%s: %d of %d records are listed", published.Label, len(stale.Listed), cell.Records)
		}
	}
}

func afters(change probe.Change) (rows [][]string) {
	for _, row := range change.Rows {
		if row.After != nil {
			rows = append(rows, row.After)
		}
	}
	return rows
}

func TestEachStepLeavesItsPageAsTheRecordSays(t *testing.T) {
	p := newProbed(t, small(t, "stock,parallel,on-demand", "workload.kind=indexed-update", "crash.after_transactions=60"))
	for lane, published := range p.Recoveries {
		records, changed := map[pg.LSN]bool{}, 0
		for step := int64(1); ; step++ {
			answer := p.ask(probe.Request{Lane: lane, Step: step})
			if answer.Step == nil {
				if !answer.Last || answer.Steps != step-1 {
					t.Fatalf("%s: step %d is missing from %+v", published.Label, step, answer)
				}
				break
			}
			records[answer.Record.LSN] = true
			if answer.Page == nil || answer.Step.By == "" {
				continue
			}
			now := p.ask(probe.Request{Lane: lane, Step: step, Page: new(answer.Page.Page.ID()), ToNow: true}).Page
			if !reflect.DeepEqual(afters(now.Change), afters(answer.Page.Change)) {
				t.Fatalf("%s: step %d, %s: the lane's page is not the one shown", published.Label, step, answer.Record.Words)
			}
			if slices.ContainsFunc(answer.Page.Change.Rows, func(row probe.Row) bool { return row.Changed }) {
				changed++
			}
		}
		if int64(len(records)) != p.WAL.Records || changed < 60 {
			t.Errorf("%s: the steps met %d of %d records, and %d changed a row", published.Label, len(records), p.WAL.Records, changed)
		}
	}
}

func TestAnAnswerDoesNotDependOnTheQuestionsBefore(t *testing.T) {
	p := newProbed(t, small(t, "on-demand", "resume.clients=2", "crash.cache=cold"))
	opens := p.Recoveries[0].TimeToAcceptS
	requests := []probe.Request{
		{Step: 900}, {Step: 899}, {AtS: opens}, {AtS: opens, Accounts: []int32{19_000}}, {AtS: opens, Accounts: []int32{19_000, 5}},
		{AtS: opens, Accounts: []int32{5}}, {AtS: opens}, {Step: 12_000, Accounts: []int32{7}}, {Step: 12_001}, {AtS: forever}, {AtS: 0},
	}
	var answers []*probe.Answer
	for _, request := range requests {
		answers = append(answers, p.ask(request))
	}
	for i, request := range requests {
		p.session.dropLane()
		if !reflect.DeepEqual(p.ask(request), answers[i]) {
			t.Errorf("request %d has two answers", i)
		}
	}
}

func replayed(lookUp probe.LookUp) (records int) {
	for _, visit := range lookUp.Visits {
		records += visit.Replayed
	}
	return records
}

func TestALookUpReplaysItsOwnPages(t *testing.T) {
	const account = 19_000
	p := newProbed(t, small(t, "on-demand,stock", "crash.cache=cold"))
	opens := p.Recoveries[0].TimeToAcceptS
	lookUps := p.ask(probe.Request{AtS: opens, Accounts: []int32{account, account, 20_001}}).LookUps
	first, second := lookUps[0], lookUps[1]
	table := first.Visits[len(first.Visits)-1]
	pending := p.ask(probe.Request{AtS: opens, Page: new(table.Page.ID())}).Page
	if !first.Found || table.Kind != "table page" || table.Replayed == 0 || table.Replayed != pending.Records-pending.Done {
		t.Errorf("the first look-up was %+v, where its page had %d records", first, pending.Records)
	}
	if replayed(second) != 0 || second.Ms >= first.Ms || second.Balance != first.Balance || lookUps[2].Found {
		t.Errorf("after %+v came %+v", first, lookUps[1:])
	}
	if early := p.ask(probe.Request{Lane: 1, AtS: opens, Accounts: []int32{account}}).LookUps[0]; !strings.Contains(early.Failure, "not yet accepting") {
		t.Errorf("a closed server answered %+v", early)
	}
	if late := p.ask(probe.Request{Lane: 1, AtS: forever, Accounts: []int32{account}}).LookUps[0]; !late.Found || late.Balance != first.Balance || replayed(late) != 0 {
		t.Errorf("stock answered %+v, and on-demand %+v", late, first)
	}
}

func TestATornPageIsShownAsTorn(t *testing.T) {
	for _, images := range []string{"on", "off"} {
		var p *probed
		for seed := uint64(1); p == nil || len(p.Damage.Torn) == 0; seed++ {
			if seed > 30 {
				t.Fatal("no crash tore a page")
			}
			s := small(t, "stock", "crash.kind=power", "full_page_writes="+images, "host.dirty_expire_s=0.1", "crash.inside=checkpoint", "checkpoint_timeout=30s", "max_wal_size=2MB", "min_wal_size=2MB")
			s.Seed = new(seed)
			p = newProbed(t, s)
		}
		id := new(p.Damage.Torn[0].ID())
		crashed, last := p.ask(probe.Request{Page: id}).Page, p.ask(probe.Request{Page: id, AtS: forever}).Page
		state := crashed.Change.Header[0]
		if crashed.Torn == "" || !crashed.StillTorn || state.Before != "torn" {
			t.Errorf("full_page_writes=%s: at the crash the page is %+v", images, crashed)
		}
		if mended := images == "on"; last.StillTorn == mended || (state.After == "whole") != mended || strings.Contains(crashed.Change.Note, "no image") == mended {
			t.Errorf("full_page_writes=%s: in the end still torn is %v, with %+v and the note %q", images, last.StillTorn, state, crashed.Change.Note)
		}
	}
}

func TestWrongProbes(t *testing.T) {
	p := newProbed(t, small(t, "stock"))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.session.Probe(cancelled, probe.Request{Scenario: p.scenario, AtS: forever}, Options{Trace: true}); err == nil {
		t.Error("a cancelled probe was answered")
	}
	for _, request := range []probe.Request{{Lane: 1}, {Lane: -1}, {Accounts: make([]int32, probe.MaxLookUps+1)}, {Page: &pg.PageID{RelFork: pg.RelFork{Fork: 9}}}} {
		request.Scenario = p.scenario
		if _, err := p.session.Probe(t.Context(), request, Options{Trace: true}); err == nil {
			t.Errorf("%+v was answered", request)
		}
	}
	beyond := p.hottest(0).Page.ID()
	beyond.Block = pg.InvalidBlock - 1
	if answer := p.ask(probe.Request{AtS: forever, Page: &beyond, Record: 12345, ListFrom: 7}); answer.Record != nil || answer.Page.Where != "" || answer.Page.Records != 0 {
		t.Errorf("what does not exist was shown as %+v and %+v", answer.Record, answer.Page)
	}
}
