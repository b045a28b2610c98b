package run

import (
	"reflect"
	"testing"

	"walsim/sim/run/probe"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

func steady(t *testing.T, strategies string, changes ...string) scenario.Scenario {
	base := []string{"workload.scale=0.5", "shared_buffers=16MB", "max_wal_size=8MB", "min_wal_size=2MB", "crash.moment=worst", "crash.cache=cold"}
	return small(t, strategies, append(base, changes...)...)
}

func TestTheWALToReplayGrowsThroughTheCycle(t *testing.T) {
	for _, changes := range [][]string{{"seed=1"}, {"fsync=off"}, {"max_wal_size=1GB", "checkpoint_timeout=30s", "workload.rate=20"}} {
		var last *result.Result
		for _, moment := range []string{"0", "typical", "90%", "worst"} {
			r := mustRun(t, steady(t, "stock", append(changes, "crash.moment="+moment)...), Options{Trace: moment == "worst"})
			if r.Workload.Checkpoints != 1 || last != nil && (r.WAL.Bytes <= last.WAL.Bytes || r.Workload.Everyday != last.Workload.Everyday) {
				t.Fatalf("%v at %s: %d bytes to replay, and %+v, after %+v", changes, moment, r.WAL.Bytes, r.Workload, last)
			}
			last = r
		}
		if day := last.Workload.Everyday; !day.WholeCycle || !within(float64(last.WAL.Bytes), float64(day.PeakWALBytes), 0.03) {
			t.Errorf("%v: the worst moment replays %d bytes, in %+v", changes, last.WAL.Bytes, day)
		}
	}
}

func TestARateOfWAL(t *testing.T) {
	for _, moment := range []string{"crash.moment=typical", "crash.after_s=8"} {
		r := mustRun(t, steady(t, "stock,stock", moment, "workload.wal_rate=1MB/s", "lanes[1].full_page_writes=off", "lanes[1].max_wal_size=2MB"), Options{})
		day, lean := r.Recoveries[0].Everyday, r.Recoveries[1].Everyday
		if !within(day.WALBytesPerS, 1<<20, 0.1) || day.OverloadedBy != "" {
			t.Errorf("%s: %+v", moment, day)
		}
		if lean.AskedCommitsPerS != day.AskedCommitsPerS || lean.WALBytesPerS > day.WALBytesPerS/2 {
			t.Errorf("%s: without page images %+v, and with them %+v", moment, lean, day)
		}
	}
}

func TestAResultSaysWhatCannotKeepUp(t *testing.T) {
	for name, c := range map[string]struct {
		changes []string
		by      result.Limit
		behind  bool
	}{
		"a light load":   {[]string{"workload.rate=200"}, "", false},
		"a narrow disk":  {[]string{"workload.wal_rate=20MB", "disk.profile=custom", "disk.mib_per_s=5"}, result.LimitThroughput, false},
		"one client":     {[]string{"workload.rate=5000", "workload.clients=1"}, result.LimitLatency, false},
		"a slow core":    {[]string{"workload.rate=5000", "host.cpu_speed=0.02"}, result.LimitCPU, false},
		"too few writes": {[]string{"workload.clients=64", "workload.kind=simple-update", "max_wal_size=2MB", "disk.profile=custom", "disk.iops=100"}, "", true},
	} {
		day := mustRun(t, steady(t, "stock", c.changes...), Options{NoLanes: true}).Workload.Everyday
		if day.OverloadedBy != c.by || c.by == "" && day.CheckpointsBehind != c.behind {
			t.Errorf("%s: %+v", name, day)
		}
	}
}

func TestALanesOwnHistoryIsTheScenariosWithItsSettings(t *testing.T) {
	plain := mustRun(t, steady(t, "stock"), Options{}).Recoveries[0]
	for _, change := range []string{"max_wal_size=4MB", "wal_compression=lz4"} {
		s := steady(t, "on-demand,stock", "lanes[0]."+change)
		lanes, alone := mustRun(t, s, Options{}).Recoveries, mustRun(t, steady(t, "on-demand", change), Options{})
		own := lanes[0]
		if own.OwnHistory == nil || !reflect.DeepEqual(own.OwnHistory.WAL, alone.WAL) || own.WALReplayedBytes != alone.WAL.Bytes || *own.Everyday == *plain.Everyday {
			t.Fatalf("%s: %+v", change, own)
		}
		own.OwnHistory, own.Label = nil, alone.Recoveries[0].Label
		if !reflect.DeepEqual(own, alone.Recoveries[0]) || !reflect.DeepEqual(lanes[1], plain) {
			t.Errorf("%s: the lanes differ from runs of their own", change)
		}
	}
}

func TestAProbeLooksIntoALanesOwnHistory(t *testing.T) {
	steps := func(s scenario.Scenario, lane int) int64 {
		var session Session
		defer session.Close()
		answer, err := session.Probe(t.Context(), probe.Request{Scenario: s, Lane: lane, AtS: 1000}, Options{})
		if err != nil {
			t.Fatal(err)
		}
		return answer.Steps
	}
	s := steady(t, "stock,stock", "lanes[1].max_wal_size=4MB")
	if own, alone := steps(s, 1), steps(steady(t, "stock", "max_wal_size=4MB"), 0); own != alone || own == steps(s, 0) {
		t.Errorf("%d steps, and %d alone", own, alone)
	}
}

func TestAPriceReachesOnlyItsOwnWork(t *testing.T) {
	base := mustRun(t, small(t, "stock,on-demand"), Options{})
	cheap := mustRun(t, small(t, "stock,on-demand", "prices.replay_page=1us"), Options{})
	if want := []result.Price{{Field: "prices.replay_page", Ns: 1000, TableNs: cheap.Prices[0].TableNs}}; base.Prices != nil || !reflect.DeepEqual(cheap.Prices, want) {
		t.Errorf("the result lists %+v", cheap.Prices)
	}
	if !reflect.DeepEqual(cheap.Recoveries[0], base.Recoveries[0]) || cheap.Recoveries[1].Deferred.DrainS >= base.Recoveries[1].Deferred.DrainS {
		t.Errorf("the drain took %v s, and %v s before", cheap.Recoveries[1].Deferred.DrainS, base.Recoveries[1].Deferred.DrainS)
	}
}
