package run

import (
	"math"
	"testing"

	"walsim/sim/run/result"
)

// inMemory is redo that waits for nothing: many small records, cached files, and a pool that holds them all.
var inMemory = []string{"crash.after_transactions=10000", "crash.cache=warm", "disk.profile=nvme", "shared_buffers=64MB", "crash.hold_checkpoints=true"}

func TestCombinedReadsSaveDeviceRequestsOnlyUnderASmallKernelReadahead(t *testing.T) {
	lanes := func(readahead string) (stock, combined result.Recovery) {
		r := verified(t, small(t, "stock,combined-reads", "crash.cache=cold", "recovery_prefetch=off", "wal_segment_size=16MB", "workload.scale=1", readahead))
		return r.Recoveries[0], r.Recoveries[1]
	}
	stock, combined := lanes("host.readahead_kb=128")
	if calls := float64(stock.WALReadCalls) / float64(combined.WALReadCalls); math.Abs(calls-16) > 1 || combined.Device.Reads < stock.Device.Reads*8/10 {
		t.Errorf("with readahead: %.1f times fewer calls, and %d requests for %d", calls, combined.Device.Reads, stock.Device.Reads)
	}
	stock, combined = lanes("host.readahead_kb=8")
	if combined.Device.Reads > stock.Device.Reads/8 {
		t.Errorf("with 8 kB of readahead: %d requests for %d", combined.Device.Reads, stock.Device.Reads)
	}
	// With none, the kernel reads 4 kB at a time whatever it is asked for.
	stock, combined = lanes("host.readahead_kb=0")
	if min(stock.Device.Reads, combined.Device.Reads) < 2*stock.WALReadCalls {
		t.Errorf("without readahead: %d requests for %d calls, and %d when combined", stock.Device.Reads, stock.WALReadCalls, combined.Device.Reads)
	}
}

func TestAFullQueueHoldsThePipelinesDecoderBack(t *testing.T) {
	r, err := Run(t.Context(), small(t, "pipelined", "crash.cache=cold", "full_page_writes=off", "recovery_prefetch=off",
		"workload.scale=2", "wal_pipeline_queue_size=64kB"), Options{Trace: true})
	if err != nil {
		t.Fatal(err)
	}
	lane, heldBack, profiled := r.Recoveries[0], 0.0, 0.0
	for _, track := range lane.Trace.Tracks {
		for i := 0; track.Process == "decoder" && i < len(track.Spent); i++ {
			heldBack += track.Spent[i].OtherS
		}
	}
	for _, profile := range lane.Profiles {
		for _, item := range profile.Items {
			profiled += item.Seconds
		}
	}
	if heldBack < lane.RedoS/2 {
		t.Errorf("the decoder waited for room %v s of %v", heldBack, lane.RedoS)
	}
	if reported := lane.RedoUserS + lane.RedoSystemS; len(lane.Profiles) != 2 || math.Abs(profiled/reported-1) > 0.01 {
		t.Errorf("%d profiles add up to %v s, and the log says %v s", len(lane.Profiles), profiled, reported)
	}
}

func TestFourWorkersHalveCPUBoundRedoUntilTheDispatcherIsTheLimit(t *testing.T) {
	lanes := verified(t, small(t, "stock,parallel,parallel", append(inMemory, "workload.scale=8", "host.cores=8",
		"lanes[2].settings.parallel_redo_workers=32")...)).Recoveries
	if stock, four, many := lanes[0].RedoS, lanes[1].RedoS, lanes[2].RedoS; four > stock/2 || many < four/2 {
		t.Errorf("redo takes %v s alone, %v s with 4 workers and %v s with 32", stock, four, many)
	}
}

func TestParallelWorkersMeetOnlyAtChangesToFiles(t *testing.T) {
	if calm := verified(t, small(t, "parallel")).Recoveries[0]; calm.Barriers != 0 {
		t.Errorf("pgbench has %d barriers", calm.Barriers)
	}
	if churn := verified(t, small(t, "parallel", "workload.kind=truncating")).Recoveries[0]; churn.Barriers != 3 || churn.Phases[1].Spent.BarrierS == 0 {
		t.Errorf("three truncations made %d barriers, in %+v", churn.Barriers, churn.Phases[1])
	}
}

func TestLeanPrefetchIsAsFastAsTheBetterOfPrefetchOnAndOff(t *testing.T) {
	for _, workload := range [][]string{
		{"full_page_writes=on"}, {"full_page_writes=off"}, {"full_page_writes=off", "workload.scale=20"},
		{"workload.kind=load", "workload.scale=1", "crash.after_transactions="}, {"workload.kind=indexed-update"},
	} {
		lanes := verified(t, small(t, "stock,stock,lean-prefetch", append([]string{
			"crash.cache=cold", "workload.scale=1", "wal_segment_size=16MB", "shared_buffers=4MB", "lanes[1].settings.recovery_prefetch=off",
		}, workload...)...)).Recoveries
		if on, off, lean := lanes[0].TimeToAcceptS, lanes[1].TimeToAcceptS, lanes[2].TimeToAcceptS; lean > 1.03*min(on, off) {
			t.Errorf("%v: %v s with prefetch, %v s without, %v s lean", workload, on, off, lean)
		}
	}
}
