package main

import (
	"slices"
	"sync"
	"testing"

	"walsim/sim/calibration/accuracy"
)

var predictOnce = sync.OnceValues(func() ([]accuracy.Case, error) { return predict(0) })

func freshCases(t *testing.T) []accuracy.Case {
	t.Helper()
	cases, err := predictOnce()
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

// This stands in for the lint's check of generated files, which would run every case a second time.
func TestThePagesPredictionsAreFresh(t *testing.T) {
	for i, stored := range accuracy.Cases() {
		if fresh := freshCases(t)[i].Predicted; fresh != stored.Predicted {
			t.Fatalf("%s is stale: run go generate ./sim/calibration/...\nstored %+v\n fresh %+v", stored.Name, stored.Predicted, fresh)
		}
	}
}

func TestPredictionsHoldTheLine(t *testing.T) {
	for _, kind := range accuracy.Kinds {
		cases := accuracy.OfKind(freshCases(t), kind)
		for _, role := range []accuracy.Role{accuracy.Fitted, accuracy.Seen} {
			ofRole := slices.DeleteFunc(slices.Clone(cases), func(c accuracy.Case) bool { return c.Role != role })
			if len(ofRole) == 0 {
				continue
			}
			if median, _ := accuracy.Errors(ofRole); median > accuracy.MedianError {
				t.Errorf("%s, %s: the median error is %.0f%%", kind, role, 100*median)
			}
		}
		for _, c := range cases {
			for _, miss := range c.Misses() {
				// The one miss that the page publishes may not grow.
				if c.Name == "failover slow s20 1200/s" && miss == c.Headline() && miss.Predicted < miss.Measured+1 {
					continue
				}
				t.Errorf("%s: %s is %v, and measured %v", c.Name, miss.Name, miss.Predicted, miss.Measured)
			}
		}
	}
}

// None of these effects is written into the engine or the machine.
func TestEffectsEmerge(t *testing.T) {
	cases := freshCases(t)
	of := func(name string) accuracy.Figures {
		at := slices.IndexFunc(cases, func(c accuracy.Case) bool { return c.Name == name })
		if at < 0 {
			t.Fatalf("no case is named %q", name)
		}
		return cases[at].Predicted.Figures
	}
	usual, unfetched := of("tpcb-s20 gp3"), of("tpcb-s20 gp3 recovery_prefetch=off")
	if usual.Seconds < 1.7*unfetched.Seconds || usual.Reads-unfetched.Reads < usual.FullPageImages*3/4 {
		t.Errorf("with page images, prefetching should read most imaged pages for nothing:\n on %+v\noff %+v", usual, unfetched)
	}
	if on, off := of("tpcb-s20-nofpw gp3"), of("tpcb-s20-nofpw gp3 recovery_prefetch=off"); on.Seconds > 0.8*off.Seconds {
		t.Errorf("without page images, prefetching should help: %v s against %v s", on.Seconds, off.Seconds)
	}
	walPages := usual.WALBytes / 8192
	if unaided := of("tpcb-s20 gp3 recovery_prefetch=off readahead_kb=0"); unfetched.Reads > walPages/12 || unaided.Reads < walPages {
		t.Errorf("readahead should hide the reads of %d WAL pages: %d requests with it, %d without", walPages, unfetched.Reads, unaided.Reads)
	}
	if large := of("tpcb-s20 gp3 shared_buffers=1GB"); usual.CheckpointS < 2*large.CheckpointS || usual.CheckpointBuffers > large.CheckpointBuffers/2 {
		t.Errorf("a small pool's checkpoint should take longer over fewer buffers:\nsmall %+v\nlarge %+v", usual, large)
	}
}

func TestEveryBoundCanBeMissed(t *testing.T) {
	for _, c := range accuracy.Cases() {
		c.Predicted.Figures = accuracy.Figures{
			Seconds: 1e9, RedoS: 1e9, CheckpointS: 1e9, FullyRecoveredS: 1e9, FirstScanS: 1e9, Transactions: 1e15, LagBytes: 1e15,
			WALBytes: 1e15, Records: 1e15, FullPageImages: 1e15, DistinctPages: 1e15, SegmentsCreated: 1e15, ReadBytes: 1e15, WriteBytes: 1e15,
		}
		if misses := c.Misses(); len(misses) < 3 || !c.Headline().Miss() {
			t.Errorf("%s misses only %+v", c.Name, misses)
		}
	}
}

func TestABadPredictionIsAMiss(t *testing.T) {
	c := freshCases(t)[0]
	c.Predicted.Figures = c.Measured
	// Two wrong phases that cancel.
	c.Predicted.RedoS, c.Predicted.CheckpointS = c.Measured.CheckpointS, c.Measured.RedoS
	if misses := c.Misses(); len(misses) != 2 || c.Headline().Miss() {
		t.Errorf("got %+v", misses)
	}
}
