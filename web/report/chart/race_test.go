package chart

import (
	"bytes"
	"strings"
	"testing"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
	"walsim/web/report/chart/draw"
)

func servedLane(downS float64) result.Recovery {
	return result.Recovery{
		Strategy: "stock", Opened: true, Verified: true, TimeToAcceptS: downS, DowntimeS: downS, FullyRecoveredS: downS,
		NormalCommitsPerS: 100, Resumed: &result.Resumed{Missed: int64(100 * downS)},
		Phases: []result.Phase{{Name: result.PhaseRedo, EndS: downS}},
	}
}

func TestALaneTellsOnlyWhatHasHappened(t *testing.T) {
	race := RaceOf(&result.Result{Recoveries: []result.Recovery{servedLane(17.5), servedLane(4.2)}})
	for _, width := range []float64{350, 1200} {
		f := Layout(race, Style{Width: width})
		for _, c := range []struct {
			at         float64
			has, lacks []string
		}{
			{3, []string{"3.0 s", "300 "}, []string{"4.2 s", "17.5 s", "verified"}},
			{9, []string{"9.0 s", "900 ", "4.2 s", "verified"}, []string{"17.5 s", "1,750"}},
			{End, []string{"4.2 s", "17.5 s", "1,750 transactions missed"}, []string{"so far"}},
		} {
			shown := labelsOf(f, c.at)
			for _, text := range c.has {
				if !shown.has(text) {
					t.Errorf("%g px at %g s lacks %q", width, c.at, text)
				}
			}
			for _, text := range c.lacks {
				if shown.has(text) {
					t.Errorf("%g px at %g s has %q", width, c.at, text)
				}
			}
		}
	}
	race.Lanes[0].Hidden = true
	if f := Layout(race, Style{Width: 900}); race.Finish() != 4.2 || f.Duration != 17.5 || labelsOf(f, End).has("17.5 s") || f.Parts(PartLane)[0].Lane != 1 {
		t.Errorf("with a lane hidden it finishes at %g s of %g, and says %v", race.Finish(), f.Duration, f.Text)
	}
}

func TestAPageMapSaysWhenItsServerIsOpen(t *testing.T) {
	twice := servedLane(9)
	twice.Phases = []result.Phase{{Name: result.PhaseScan, EndS: 2}, {Name: result.PhaseDrain, StartS: 2, EndS: 7}, {Name: result.PhaseScan, StartS: 7, EndS: 9}}
	twice.Trace = &result.Trace{Cells: make([]result.Cell, 1)}
	f := Layout(PageMap{[]result.Recovery{twice}}, Style{Width: 900})
	for at, want := range map[float64]string{1: "Server down", 4: "Server open", 8: "Server down", End: "Server open"} {
		if shown := labelsOf(f, at); !shown.has(want) {
			t.Errorf("at %g s it lacks %q: %v", at, want, shown)
		}
	}
	never := twice
	never.Opened = false
	f = Layout(PageMap{[]result.Recovery{never}}, Style{Width: 900})
	if !labelsOf(f, End).has("Server down") || !strings.Contains(f.Text[0], "never opens") {
		t.Errorf("a lane that never opens has %q, and %v", f.Text, labelsOf(f, End))
	}
}

func TestTheRefusedClientsCountTheTransactionsMissed(t *testing.T) {
	f := Layout(RaceOf(&result.Result{Recoveries: []result.Recovery{servedLane(17.5)}}), Style{Width: 1200})
	var one draw.Path
	refusedClient(&one, draw.Box{W: 16, H: 16})
	var alone draw.Scene
	alone.Still.Fill(draw.Red, &one)
	closings := func(svg []byte) (most int) {
		for path := range bytes.SplitSeq(svg, []byte("<path")) {
			most = max(most, bytes.Count(bytes.SplitN(path, []byte("/>"), 2)[0], []byte("z")))
		}
		return most
	}
	figures := closings(f.SVG(draw.Light, End)) / closings(alone.SVG(draw.Light, End, "", ""))
	if !labelsOf(f, End).has("20 transactions missed") || figures != 1750/20 {
		t.Errorf("%d figures stand for 1,750 transactions, under %v", figures, labelsOf(f, End))
	}
}

func TestManyLanesFitALaptop(t *testing.T) {
	const width, height = 1190, 510 // what the lab leaves of 1280 by 800, under a headline of two lines
	var lanes []result.Recovery
	for range 8 {
		lanes = append(lanes, servedLane(17.5))
		if f := Layout(RaceOf(&result.Result{Recoveries: lanes}), Style{Width: width}); f.Height > height {
			t.Errorf("%d lanes take %g px", len(lanes), f.Height)
		}
	}
	lanes[0].LostCommits = 7
	race := RaceOf(&result.Result{Recoveries: lanes})
	race.Lanes[1].Open = true
	if shown := labelsOf(Layout(race, Style{Width: width}), End); !shown.has("7 commits lost") || !shown.has("1,750 transactions missed") {
		t.Errorf("a loss, or an open lane's figures, are missing from %v", shown)
	}
}

func TestASlideOfThreeLanesHasLargeType(t *testing.T) {
	race := RaceOf(&result.Result{Recoveries: []result.Recovery{servedLane(17.5), servedLane(4.2), servedLane(9)}})
	if f := Fit(race, 1220, 480); f.Height > 480 || f.Scale < 1.3 {
		t.Errorf("it takes %g px at a scale of %g", f.Height, f.Scale)
	}
}

func TestAStruckMachineQuotesNothingThatItHasNotCounted(t *testing.T) {
	frame := result.Frame{AtS: 5, DirtyBuffers: 777, RecordsToReplay: 888, Cells: []result.CellState{result.DirtyInBuffers, result.DirtyInCache}}
	recording := &result.Result{Live: &result.Live{Cells: make([]result.Page, 2), Frames: []result.Frame{{}, frame, {AtS: 9}}}}
	for kind, cached := range map[scenario.CrashKind]result.CellState{scenario.PowerLoss: result.Lost, scenario.ProcessCrash: result.DirtyInCache} {
		struck := Struck(recording, 6, kind)
		if after := struck.Live.AfterCrash; after[0] != result.Lost || after[1] != cached || len(recording.Live.Frames) != 3 {
			t.Errorf("%s leaves %v", kind, after)
		}
		if shown := labelsOf(Layout(struck, Style{Width: 900}), End); !shown.has("changed pages lost") || shown.has("777") || shown.has("888") || shown.has("torn") {
			t.Errorf("%s says %v", kind, shown)
		}
	}
}
