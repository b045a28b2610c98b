package run

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"walsim/engine/server"
)

func eventAt(events []server.Event, kind server.EventKind) int {
	return slices.IndexFunc(events, func(e server.Event) bool { return e.Kind == kind })
}

func TestAWaitedCheckpointFailsWhilePagesArePending(t *testing.T) {
	var events []server.Event
	l := restarted(t, small(t, "on-demand"), &events)
	var during, after error
	l.await(&l.ready)
	l.do("psql", func() { during = l.server.Checkpoint() })
	l.await(&l.drained)
	l.do("psql", func() { after = l.server.Checkpoint() })
	if !errors.Is(during, server.ErrCheckpointRefused) || after != nil || l.failure != nil {
		t.Errorf("during the drain: %v; after it: %v; the server: %v", during, after, l.failure)
	}
}

func TestNoCheckpointStartsBeforeTheDrainEnds(t *testing.T) {
	for name, c := range map[string]struct {
		setting string
		ask     func(*instance)
		cause   server.Cause
	}{
		"nobody asks":     {"on_demand_checkpoint=fail", func(l *instance) { l.await(&l.drained); l.Run(l.Time() + 1e6) }, server.CauseOpened},
		"a command waits": {"on_demand_checkpoint=wait", func(l *instance) { l.do("psql", func() { l.failure = l.server.Checkpoint() }) }, server.CauseCommand},
		"a shutdown":      {"on_demand_checkpoint=fail", func(l *instance) { l.server.Shutdown(); l.await(&l.shutDown) }, server.CauseShutdown},
	} {
		var events []server.Event
		l := restarted(t, small(t, "on-demand", c.setting), &events)
		l.await(&l.ready)
		if l.drained {
			t.Fatal("nothing was pending as the server opened")
		}
		c.ask(l)
		started, drained := eventAt(events, server.CheckpointStarts), eventAt(events, server.Drained)
		if l.failure != nil || drained < 0 || started < drained || events[started].Checkpoint.Cause != c.cause {
			t.Errorf("%s: %v, with events %+v", name, l.failure, events)
		}
	}
}

func TestACheckpointForWALIsPostponedUntilTheDrainEnds(t *testing.T) {
	// A slow disk draws the drain out, while clients write past max_wal_size.
	lane := verified(t, small(t, "on-demand", "crash.hold_checkpoints=true", "crash.cache=cold", "workload.scale=1",
		"host.readahead_kb=0", "recovery_prefetch=off", "min_wal_size=2MB", "max_wal_size=2MB", "resume.clients=8")).Recoveries[0]
	for _, line := range lane.Log {
		if line.AtS < lane.FullyRecoveredS && strings.HasPrefix(line.Message, "checkpoint starting") {
			t.Errorf("a checkpoint started at %v, and the drain ended at %v", line.AtS, lane.FullyRecoveredS)
		}
	}
	if lane.Deferred.PagesByQueries < 300 {
		t.Errorf("clients replayed %d pages, too few to have asked for a checkpoint", lane.Deferred.PagesByQueries)
	}
}

func TestTheScansPrefetcherDelaysTheOpeningAndLeavesTheDrainNothingToRead(t *testing.T) {
	lanes := verified(t, small(t, "on-demand,on-demand", "workload.scale=2", "crash.cache=cold", "resume.clients=0",
		"lanes[1].settings.recovery_prefetch=off")).Recoveries
	on, off := lanes[0], lanes[1]
	if on.Prefetch.Hit != 0 || on.Prefetch.Prefetch == 0 || on.RedoS < 2*off.RedoS || on.Deferred.DrainS > off.Deferred.DrainS/2 {
		t.Errorf("with prefetch %+v: a scan of %v s and a drain of %v s; without: %v s and %v s", on.Prefetch, on.RedoS, on.Deferred.DrainS, off.RedoS, off.Deferred.DrainS)
	}
}

func TestKeepingATruncatedTablesMapCurrentDragsItsPagesIntoTheScan(t *testing.T) {
	lanes := verified(t, small(t, "on-demand,on-demand", "workload.kind=truncating", "workload.scale=2",
		"lanes[1].settings.on_demand_truncation=keep-current")).Recoveries
	if evicted, kept := lanes[0], lanes[1]; evicted.PagesRead == 0 || evicted.PagesRead > 10 || kept.PagesRead < 10*evicted.PagesRead {
		t.Errorf("the scan read %d pages when evicting, and %d when keeping current", evicted.PagesRead, kept.PagesRead)
	}
}

func TestTheIndexKeepsToItsLimit(t *testing.T) {
	long := []string{"crash.after_transactions=6000", "resume.clients=2"}
	whole := verified(t, small(t, "on-demand", long...)).Recoveries[0].Deferred
	for _, order := range []string{"hash", "page", "hottest", "wal"} {
		s := small(t, "stock,on-demand", append(long, "on_demand_drain_order="+order)...)
		s.Settings["on_demand_index_limit"] = strconv.FormatInt(whole.IndexBytes/10, 10)
		capped := verified(t, s).Recoveries[1].Deferred
		if capped.IndexBytes > whole.IndexBytes/10 || capped.SpilledBytes == 0 || whole.SpilledBytes != 0 {
			t.Errorf("draining by %s: %+v with a tenth of the memory of %+v", order, capped, whole)
		}
	}
}

func TestMoreWorkersAndAsynchronousReadsShortenAColdDrain(t *testing.T) {
	lanes := verified(t, small(t, "on-demand,on-demand,on-demand", "workload.scale=5", "crash.cache=cold", "recovery_prefetch=off", "full_page_writes=off",
		"disk.iops=16000", "disk.mib_per_s=1000", "disk.read_latency_ms=2", // so that waiting, not CPU time, is most of a drain
		"lanes[1].settings.on_demand_drain_workers=4", "lanes[2].settings.on_demand_async_reads=on")).Recoveries
	for _, lane := range lanes[1:] {
		if lane.Deferred.DrainS > lanes[0].Deferred.DrainS/2 {
			t.Errorf("%s drains in %v s, against %v s", lane.Label, lane.Deferred.DrainS, lanes[0].Deferred.DrainS)
		}
	}
}

func TestPendingPagesCostAScanItsLookAheadUnlessReadsAreAsynchronous(t *testing.T) {
	lanes := verified(t, small(t, "on-demand,on-demand", "workload.scale=1", "crash.after_transactions=5000", "crash.cache=cold", "recovery_prefetch=off",
		"full_page_writes=off", "host.readahead_kb=0", "disk.iops=16000", "disk.mib_per_s=1000", "resume.scan=true",
		"lanes[1].settings.on_demand_async_reads=on")).Recoveries
	if waiting, ahead := lanes[0].FirstScanS, lanes[1].FirstScanS; ahead == 0 || ahead > waiting/2 {
		t.Errorf("the first scan takes %v s, and %v s with asynchronous reads", waiting, ahead)
	}
}
