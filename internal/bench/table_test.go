package main

import "testing"

func TestReachedAgainstTarget(t *testing.T) {
	measured := parse(`goos: linux
BenchmarkRealFiles/images
BenchmarkRealFiles/images     3   9000 ns/op   0.5000 replay-s   1.500 postgres-s
BenchmarkRealFiles/records    3   9000 ns/op   2.000 replay-s   3.000 postgres-s
BenchmarkPresets/crash-twice  1   2500000000 ns/op
BenchmarkPresets/default      1   900000000 ns/op
BenchmarkCommands             1   5 ns/op   120.0 seeds/s   0.0123 run-s
BenchmarkFiftyRuns            1   5 ns/op   400.0 tab-MiB@50
BenchmarkTenfold/log          1   5 ns/op   9.500 time-×
--- SKIP: BenchmarkMiniature
`)
	against := func(sub string) line {
		return line{ours: realFiles.in(sub, "replay-s"), beside: "real", peer: realFiles.in(sub, "postgres-s"), target: 2}
	}
	for l, want := range map[line][4]string{
		against("images"):                               {"real: 1.5 s", "0.5 s, 3×", "2×", "yes"},
		against("records"):                              {"real: 3 s", "2 s, 1.5×", "2×", "**no**"},
		{ours: presets.of("ns/op"), target: 2}:          {"", "2.5 s (crash-twice)", "2 s", "**no**"},
		{ours: commands.of("seeds/s"), target: 9}:       {"", "120 seeds/s", "9 seeds/s", "yes"},
		{ours: commands.of("run-s")}:                    {"", "12.3 ms", "", ""},
		{ours: fiftyRuns.of("tab-MiB@50")}:              {"", "400 MiB", "", ""},
		{ours: tenfold.in("log", "time-×"), target: 10}: {"", "9.5×", "10×", "yes"},
		{ours: miniature.of("ns/op"), target: 2}:        {"", "not measured", "2 s", ""},
	} {
		if got := l.cells(measured); got != want {
			t.Errorf("%+v gives %q, not %q", l, got, want)
		}
	}
}
