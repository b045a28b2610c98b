package run

import (
	"context"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"walsim/engine/recovery/strategy"
	"walsim/sim/run/result"
)

var everyStrategy = strings.Join(strategy.Names(), ",")

func TestEverySecondOfARecoveryIsAccountedFor(t *testing.T) {
	for _, lane := range verified(t, small(t, everyStrategy, "crash.kind=power", "resume.clients=2")).Recoveries {
		end := 0.0
		for _, phase := range lane.Phases {
			s := phase.Spent
			sum := s.CPUS + s.WALReadS + s.PageReadS + s.WriteS + s.SyncS + s.BarrierS + s.OtherS
			if phase.StartS != end || math.Abs(sum-(phase.EndS-phase.StartS)) > 1e-4 {
				t.Errorf("%s: after %v comes %+v, whose parts add up to %v", lane.Label, end, phase, sum)
			}
			end = phase.EndS
		}
		if end != lane.FullyRecoveredS {
			t.Errorf("%s: the phases end at %v, but it is fully recovered at %v", lane.Label, end, lane.FullyRecoveredS)
		}
	}
}

func TestTracingChangesNoFigure(t *testing.T) {
	for _, crash := range []string{"crash.after_transactions=800", "crash.after_s=0.4", "crash.after_wal_bytes=3MB"} {
		s := small(t, "stock,on-demand", "crash.after_transactions=", crash, "resume.clients=2")
		plain := verified(t, s)
		traced, err := Run(t.Context(), s, Options{Trace: true})
		if err != nil {
			t.Fatal(err)
		}
		if len(traced.Live.Frames) == 0 || len(traced.Live.Frames) > result.MaxSamples {
			t.Errorf("%s: %d frames", crash, len(traced.Live.Frames))
		}
		traced.Live = nil
		for i := range traced.Recoveries {
			traced.Recoveries[i].Trace = nil
		}
		if !reflect.DeepEqual(plain, traced) {
			t.Errorf("%s: without a trace\n%+v\nwith one\n%+v", crash, plain, traced)
		}
	}
}

func TestALaneIsTheSameWhateverRunsBesideItOrBeforeIt(t *testing.T) {
	alone := verified(t, small(t, "on-demand", "resume.clients=2")).Recoveries[0]
	var session Session
	for _, strategies := range []string{"stock,instant", "stock,on-demand", "parallel,on-demand"} {
		r, err := session.Run(t.Context(), small(t, strategies, "resume.clients=2"), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if lane := r.Recoveries[1]; lane.Strategy == "on-demand" && !reflect.DeepEqual(lane, alone) {
			t.Errorf("among %s:\n%+v\nalone:\n%+v", strategies, lane, alone)
		}
	}
	if len(session.lanes) != 4 {
		t.Errorf("the session ran %d lanes for 4 different ones", len(session.lanes))
	}
}

// countdown is cancelled once it has been asked so many times, as a worker's context may be at any asking.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	c.left--
	if c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestARunCancelledAtAnyMomentLeavesTheSessionUsable(t *testing.T) {
	const many, moments = 1 << 30, 12
	s, options, whole := small(t, "stock,instant", "resume.clients=2"), Options{Frugal: true, LastLaneFirst: true}, &countdown{t.Context(), many}
	want, err := Run(whole, s, options)
	if err != nil {
		t.Fatal(err)
	}
	kept := 0
	for moment := range moments + 1 {
		var session Session
		if _, err := session.Run(&countdown{t.Context(), (many - whole.left - 3) * moment / moments}, s, options); !errors.Is(err, context.Canceled) {
			t.Fatalf("cancelled at moment %d: %v", moment, err)
		}
		kept += len(session.lanes)
		if again, err := session.Run(t.Context(), s, options); err != nil || !reflect.DeepEqual(again, want) {
			t.Errorf("after cancelling at moment %d the session gives another result, or %v", moment, err)
		}
	}
	if kept == 0 {
		t.Error("no cancelled run kept a lane that it had finished")
	}
}

func TestThePageMapSaysWhoRecoveredEachPage(t *testing.T) {
	r, err := Run(t.Context(), small(t, "stock,on-demand", "resume.clients=4"), Options{Trace: true})
	if err != nil {
		t.Fatal(err)
	}
	wanted := [][]result.Recoverer{{result.ByRedo}, {result.ByQuery, result.ByBackground}}
	for i, lane := range r.Recoveries {
		by := map[result.Recoverer]int{}
		for _, cell := range lane.Trace.Cells {
			by[cell.By]++
			if cell.StartS > cell.DoneS || cell.DoneS > lane.FullyRecoveredS {
				t.Fatalf("%s: %+v, in a lane that is fully recovered at %v", lane.Label, cell, lane.FullyRecoveredS)
			}
		}
		for _, who := range wanted[i] {
			if by[who] == 0 || len(by) != len(wanted[i]) {
				t.Errorf("%s: pages were recovered by %v, want %v", lane.Label, by, wanted[i])
			}
		}
	}
}

func TestCheckpointsBoundTheWALToReplayAndRecycleItsSegments(t *testing.T) {
	const maxWAL = 8 << 20
	long := []string{"crash.after_transactions=4000", "workload.scale=0.5", "min_wal_size=2MB", "max_wal_size=8MB"}
	r := verified(t, small(t, "stock,on-demand,instant", long...))
	if w := r.Workload; w.Checkpoints < 3 || r.WAL.Bytes > maxWAL*5/4 || w.SegmentsCreated<<20 > w.WALBytes/3 {
		t.Errorf("%d bytes to replay after %+v", r.WAL.Bytes, w)
	}
	if w := verified(t, small(t, "stock", append(long, "wal_recycle=off")...)).Workload; w.SegmentsCreated < w.WALBytes>>20 {
		t.Errorf("without recycling every segment is new, but: %+v", w)
	}
	if held := verified(t, small(t, "stock", append(long, "crash.hold_checkpoints=true")...)); held.Workload.Checkpoints != 0 || held.WAL.Bytes <= maxWAL {
		t.Errorf("held checkpoints left %d bytes to replay after %+v", held.WAL.Bytes, held.Workload)
	}
}

func TestAnIdleServerSkipsTimedCheckpoints(t *testing.T) {
	timed := func(clients string) (count int) {
		r := verified(t, small(t, "stock", "checkpoint_timeout=30s", "workload.rate=2", "crash.after_transactions=20", "resume.for_s=100", "resume.clients="+clients))
		for _, line := range r.Recoveries[0].Log {
			if line.Message == "checkpoint starting: time" {
				count++
			}
		}
		return count
	}
	if idle, busy := timed("0"), timed("1"); idle != 0 || busy != 3 {
		t.Errorf("%d timed checkpoints with no clients, and %d with one", idle, busy)
	}
}

func TestCommitsThatWaitTogetherShareAFlush(t *testing.T) {
	rate := func(clients string) float64 {
		return verified(t, small(t, "stock", "workload.kind=simple-update", "full_page_writes=off", "shared_buffers=16MB", clients)).Workload.CommitsPerS
	}
	if one, many := rate("workload.clients=1"), rate("workload.clients=16"); many < 4*one {
		t.Errorf("1 client commits %.0f a second, and 16 only %.0f", one, many)
	}
}

func TestAMiniatureDoesNotMultiplyItsCheckpointRecord(t *testing.T) {
	wal := verified(t, small(t, "stock", "shrink=5")).WAL
	var sum int64
	for _, count := range wal.RecordTypes {
		sum += count
	}
	if got := wal.RecordTypes["XLOG/CHECKPOINT_SHUTDOWN"]; got != 1 || sum != wal.Records {
		t.Errorf("%d checkpoint records, and types that add up to %d of %d", got, sum, wal.Records)
	}
}
