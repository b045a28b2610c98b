package vfs

import (
	"fmt"
	"slices"
	"testing"

	"walsim/engine/host"
	"walsim/sim/machine/hardware"
)

func TestReadaheadRampsUpAndRunsAhead(t *testing.T) {
	r := mount(t, imageOf(2048, "f"), nil)
	r.run(func() {
		f, windows, before := r.open("f"), []int64{}, int64(0)
		for page := range int64(32) {
			r.read(f, page, 1)
			if now := r.cachedPages("f", 100); now > before {
				windows, before = append(windows, (now-before)*pageKiB), now
			}
		}
		if want := []int64{16, 32, 64, 128, 128, 128}; !slices.Equal(windows, want) {
			t.Errorf("windows of %v KiB, want %v", windows, want)
		}
		r.read(f, 32, 2048-32)
	})
	r.expect("requests for 16 MiB", r.Device().Reads, 131)
	if took := r.kernel.Now(); took > 131*host.Millisecond {
		t.Errorf("took %d ns, though 125 MiB/s allows 128 ms", took)
	}
}

func TestWithoutReadaheadEachPageIsTwoRequestsInTurn(t *testing.T) {
	r := mount(t, imageOf(100, "f"), func(c *Config) { c.Host.Readahead = 0 })
	took := r.run(func() { r.read(r.open("f"), 0, 100) })
	r.expect("requests", r.Device().Reads, 200)
	r.expect("tens of latencies waited", int64(took/r.disk.ReadLatency/10), 20)
}

func TestAMissReadsMoreOnlyAfterACachedRun(t *testing.T) {
	r := mount(t, imageOf(1000, "f"), nil)
	r.run(func() {
		f := r.open("f")
		for _, page := range []int64{502, 700, 501, 800, 500} {
			r.read(f, page, 1)
		}
		r.expect("pages after isolated misses", r.cachedPages("f", 1000), 5)
		r.read(f, 503, 1)
		r.expect("pages after a miss behind three", r.cachedPages("f", 1000), 5+4)
	})
}

func TestWillNeedIsCappedAndDoesNotWait(t *testing.T) {
	for readahead, pages := range map[int64]int64{0: 32, 128 << 10: 32, 4 << 20: 512} {
		r := mount(t, imageOf(2048, "f"), func(c *Config) { c.Host.Readahead = readahead })
		took := r.run(func() { r.open("f").WillNeed(0, 16<<20) })
		r.expect("pages", r.cachedPages("f", 2048), pages)
		if readahead == 0 && took >= r.disk.ReadLatency {
			t.Errorf("waited %d ns", took)
		}
	}
}

func TestHolesCostNoRequests(t *testing.T) {
	r := mount(t, NewImage(), nil)
	r.run(func() {
		f := r.create("f")
		r.must(f.Allocate(0, 100*pageSize))
		r.read(f, 0, 100)
	})
	r.expect("requests", r.Device().Reads, 0)
}

func TestAMiniaturesSegmentsAreReadAheadAsOne(t *testing.T) {
	var segments []string
	for i := range 32 {
		segments = append(segments, fmt.Sprintf("pg_wal/0000000100000000%08X", 16+i))
	}
	scaled := func(c *Config) { c.Scale = hardware.Scale{Volume: 16, Segment: 16} }
	r := mount(t, imageOf(128, segments...), scaled)
	r.run(func() {
		for _, path := range segments {
			r.read(r.open(path), 0, 128)
		}
	})
	r.expect("requests, at full size", r.Device().Reads, 2*131*16)

	r = mount(t, imageOf(128, segments...), scaled)
	r.run(func() {
		for _, path := range segments {
			r.open(path).WillNeed(0, 1<<20)
		}
	})
	r.expect("pages advised", r.cached, 2*32)
}

func TestAStreamDoesNotEvictPagesInUse(t *testing.T) {
	r := mount(t, imageOf(4096, "hot", "stream"), func(c *Config) { c.Host.Memory = 512 * pageSize })
	r.run(func() {
		hot := r.open("hot")
		r.read(hot, 0, 100)
		r.read(hot, 0, 100)
		r.read(r.open("stream"), 0, 4096)
	})
	r.expect("hot pages", r.cachedPages("hot", 100), 100)
	r.expect("all pages", r.cachedPages("hot", 4096)+r.cachedPages("stream", 4096), 512)
}

func TestAWarmCacheKeepsWhatFits(t *testing.T) {
	warm := imageOf(300, "base/1", "pg_wal/1").WithCache(true)
	r := mount(t, warm, func(c *Config) { c.Host.Memory = 400 * pageSize })
	r.expect("data pages", r.cachedPages("base/1", 300), 100)
	r.run(func() { r.read(r.open("pg_wal/1"), 0, 300) })
	r.expect("requests", r.Device().Reads, 0)
	r.expect("once cold again", mount(t, warm.WithCache(false), nil).cachedPages("pg_wal/1", 300), 0)
}

func TestAWindowOfOnePageKeepsTwoRequestsInFlight(t *testing.T) {
	r := mount(t, imageOf(100, "f"), func(c *Config) { c.Host.Readahead = pageSize })
	took := r.run(func() { r.read(r.open("f"), 0, 100) })
	r.expect("requests", r.Device().Reads, 100)
	r.expect("tens of latencies waited", int64(took/r.disk.ReadLatency/10), 5)
}

func TestColdInodesAndDirectoriesAreReadOnce(t *testing.T) {
	var paths []string
	for i := range 2000 {
		paths = append(paths, fmt.Sprintf("d/%d", i))
	}
	for warm, requests := range map[bool]int64{true: 0, false: 4 + 11} {
		r := mount(t, imageOf(0, paths...).WithCache(warm), nil)
		r.run(func() {
			for range 2 {
				_, err := r.List("d")
				r.must(err)
				for _, path := range paths {
					r.open(path).Close()
				}
			}
		})
		r.expect("requests", r.Device().Reads, requests)
	}
}
