package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"walsim/engine/format/pg"
	"walsim/internal/bench/bigrun"
	"walsim/internal/testcluster"
	"walsim/sim/run/result"
)

// stopwatch times whole processes, and reports each name's mean seconds and mean peak memory.
type stopwatch struct {
	b       *testing.B
	program string
	values  map[string][]float64
}

func newStopwatch(b *testing.B, buildFlags ...string) *stopwatch {
	w := &stopwatch{b, filepath.Join(b.TempDir(), "walsim"), map[string][]float64{}}
	if output, err := exec.Command("go", append([]string{"build", "-o", w.program}, buildFlags...)...).CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, output)
	}
	return w
}

// note reports the mean so far. The testing package keeps a unit's last value.
func (w *stopwatch) note(unit string, value float64) {
	w.values[unit] = append(w.values[unit], value)
	sum := 0.0
	for _, each := range w.values[unit] {
		sum += each
	}
	w.b.ReportMetric(sum/float64(len(w.values[unit])), unit)
}

// attempt is for a program that may end in an error.
func (w *stopwatch) attempt(name string, cmd *exec.Cmd) (stdout []byte, err error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	began := time.Now()
	stdout, err = cmd.Output()
	if err != nil {
		err = fmt.Errorf("%v: %w\n%s", cmd.Args, err, &stderr)
	}
	if cmd.ProcessState == nil {
		w.b.Fatal(err)
	}
	w.noteProcess(name, began, cmd)
	return stdout, err
}

// noteProcess is for one that has just ended.
func (w *stopwatch) noteProcess(name string, began time.Time, cmd *exec.Cmd) {
	w.note(name+"-s", time.Since(began).Seconds())
	w.note(name+"-MB", float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6)
}

func (w *stopwatch) time(name string, cmd *exec.Cmd) []byte {
	stdout, err := w.attempt(name, cmd)
	if err != nil {
		w.b.Fatal(err)
	}
	return stdout
}

func (w *stopwatch) walsim(args ...string) *exec.Cmd { return exec.Command(w.program, args...) }

// recovery has PostgreSQL recover a copy. Single-user mode recovers and exits.
func (w *stopwatch) recovery(crashed *testcluster.Cluster, sharedBuffers string) {
	w.time("postgres", crashed.Clone().SingleUser("shared_buffers="+sharedBuffers))
}

// inspection has inspect and pg_waldump count the same records.
func (w *stopwatch) inspection(c *testcluster.Cluster) {
	var report struct{ WAL result.WAL }
	if err := json.Unmarshal(w.time("inspect", w.walsim("inspect", c.Data, "--json")), &report); err != nil {
		w.b.Fatal(err)
	}
	// pg_waldump reports the end of WAL as an error.
	stats, err := w.attempt("waldump", c.Command("pg_waldump", "--stats", "--path", filepath.Join(c.Data, pg.WALDir), "--start", c.Control().Copy.Redo.String()))
	if !strings.Contains(string(stats), strconv.FormatInt(report.WAL.Records, 10)) {
		w.b.Fatalf("pg_waldump did not count %d records: %v\n%s", report.WAL.Records, err, stats)
	}
}

// BenchmarkRealFiles gives one crashed directory to walsim and to PostgreSQL's own programs.
func BenchmarkRealFiles(b *testing.B) {
	for name, load := range map[string]testcluster.Load{
		"images":  {Scale: 20, Clients: 4, Transactions: 60_000},
		"lz4":     {Scale: 20, Clients: 4, Transactions: 60_000, Settings: []string{"wal_compression=lz4"}},
		"records": {Scale: 1, Clients: 4, Transactions: 200_000},
	} {
		if testing.Short() {
			load.Scale, load.Transactions = 1, load.Transactions/100
		}
		b.Run(name, func(b *testing.B) {
			w, crashed := newStopwatch(b), load.Crash(b)
			for b.Loop() {
				w.recovery(crashed, "1GB")
				w.time("replay", w.walsim("replay", crashed.Data, "--strategy=stock", "--no-verify"))
				w.time("verified", w.walsim("replay", crashed.Data, "--strategy=stock"))
				w.inspection(crashed)
			}
		})
	}
}

// BenchmarkBigRun does one experiment for real and at full size in walsim, and inspects the real WAL.
func BenchmarkBigRun(b *testing.B) {
	w, big := newStopwatch(b), bigrun.Case()
	s := big.Scenario
	for b.Loop() {
		began := time.Now()
		crashed := testcluster.Load{Scale: int(s.Workload.Scale), Clients: s.Workload.Clients, Transactions: int(s.Crash.AfterTransactions)}.Crash(b)
		workload := time.Since(began).Seconds()
		w.recovery(crashed, s.Get("shared_buffers"))
		recoveries := w.values["postgres-s"]
		w.note("real-here-s", workload+recoveries[len(recoveries)-1])
		w.note("real-gp3-s", workload+big.Measured.Seconds)
		w.inspection(crashed)

		run := w.walsim("run", "-", "--shrink=1")
		run.Stdin = strings.NewReader(string(s.JSON()))
		w.time("run", run)
	}
}

// longRestore is 6 hours of WAL at 30 MB/s, over a database of 2 TB.
const longRestore = `{
	"version": 1,
	"workload": {"kind": "tpcb-like", "scale": 135000, "clients": 32, "wal_rate": "30MB"},
	"crash": {"kind": "power", "after_s": 21600},
	"settings": {"shared_buffers": "32GB", "max_wal_size": "64GB", "checkpoint_timeout": "15min"},
	"disk": {"profile": "gp3", "iops": 16000, "mib_per_s": 1000},
	"host": {"cores": 16, "memory": "96GB"},
	"archive": {"fetch_ms": 200, "mib_per_s": 500, "compression": 4, "prefetch": 8},
	"lanes": [{"strategy": "stock", "via": "restore"}]
}`

// BenchmarkLongRestore times the workload, the restore and its verification.
func BenchmarkLongRestore(b *testing.B) {
	const walBytes = 6 * 3600 * 30 << 20
	w := newStopwatch(b)
	for b.Loop() {
		run := w.walsim("run", "-", "--json")
		run.Stdin = strings.NewReader(longRestore)
		var outcome result.Result
		if err := json.Unmarshal(w.time("run", run), &outcome); err != nil {
			b.Fatal(err)
		}
		if replayed := outcome.Recoveries[0].WALReplayedBytes; !outcome.Verified() || replayed < walBytes/10*9 {
			b.Fatalf("verified: %t, after %d bytes of WAL", outcome.Verified(), replayed)
		}
		w.note("cpu-s", (run.ProcessState.UserTime() + run.ProcessState.SystemTime()).Seconds())
	}
}

// BenchmarkCommands times the commands that have no peer.
func BenchmarkCommands(b *testing.B) {
	seeds, logBytes := 500, 60_000_000
	if testing.Short() {
		seeds, logBytes = seeds/100, logBytes/100
	}
	w := newStopwatch(b)
	log := w.denseLog(logBytes)
	for b.Loop() {
		w.time("run", w.walsim("run", "default"))
		w.time("report", w.walsim("report", "default", "--as=race"))
		w.time("advise", w.walsim("advise", "--wal=10GB", "--deadline=90s"))
		w.time("import", w.walsim("import", log))
		w.time("advise-log", w.walsim("advise", log))
		began := time.Now()
		w.time("torture", w.walsim("torture", "--seeds", strconv.Itoa(seeds)))
		w.note("seeds/s", float64(seeds)/time.Since(began).Seconds())
	}
}
