package lab

import (
	"math"
	"slices"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
	"walsim/web/shell/form"
	"walsim/web/worker/simclient"
)

// soonest is the earliest moment that a scenario can name.
const soonest = 0.001

func toMillisecond(s float64) float64 { return max(soonest, math.Round(s*1000)/1000) }

// CrashAt crashes the recording of a scenario at a second. It pins the recording's shrink factor, and the
// rate of transactions that it found for workload.wal_rate, since others would live through another history.
func CrashAt(s scenario.Scenario, recording *result.Result, kind scenario.CrashKind, at float64) scenario.Scenario {
	s.Crash.Kind, s.Shrink = kind, recording.Shrink
	if kind == scenario.PowerLoss {
		s.Crash.Cache = ""
	}
	if at < recording.Workload.DurationS {
		s.Crash.AfterTransactions, s.Crash.AfterWALBytes, s.Crash.Moment, s.Crash.Inside = 0, 0, "", ""
		s.Crash.AfterS = toMillisecond(at)
	}
	if s.Workload.WALRate > 0 {
		s.Workload.Rate, s.Workload.WALRate = recording.Workload.Everyday.AskedCommitsPerS, 0
	}
	return s
}

// Watched is a scenario for the running view. The default example restarts with an empty
// page cache, which nobody who kills its process has asked for.
func Watched(s scenario.Scenario) scenario.Scenario {
	if (scenario.Scenario{Crash: s.Crash}).Equal(scenario.Scenario{Crash: defaultScenario().Crash}) {
		s.Crash.Cache = ""
	}
	return s
}

// carryEdit makes in the recording's scenario the edit that was made after a crash.
func carryEdit(before, after, recording scenario.Scenario) scenario.Scenario {
	written := func(s scenario.Scenario, name string) string {
		if !s.IsSet(name) {
			return ""
		}
		return s.Get(name)
	}
	s := after
	s.Crash = recording.Crash
	if after.Shrink == before.Shrink {
		s.Shrink = recording.Shrink
	}
	for _, name := range form.Names(scenario.CrashGroup) {
		if value := written(after, name); value != written(before, name) {
			s, _ = s.Set(name, value) // it is allowed, since after has it
		}
	}
	if _, err := simclient.Check(s); err != nil {
		return after
	}
	return s
}

// sameHistory reports whether two scenarios run alike up to the instant of their crash.
func sameHistory(a, b scenario.Scenario) bool {
	a.Crash.Kind, a.Crash.Cache = b.Crash.Kind, b.Crash.Cache
	return onlyLanesDiffer(a, b)
}

// onlyLanesDiffer counts the scenario's route among the lanes, since it is only their default.
func onlyLanesDiffer(a, b scenario.Scenario) bool {
	a.Lanes, a.Route = b.Lanes, b.Route
	return a.Equal(b)
}

// serverStarts gives the first and the last second of the race at which a lane's server starts or is promoted.
func serverStarts(lanes []result.Recovery) (first, last float64) {
	first = math.Inf(1)
	for i := range lanes {
		first, last = min(first, lanes[i].StartedS), max(last, lanes[i].StartedS)
	}
	return min(first, last), last
}

// recrashAt crashes every lane again so many seconds after its first server starts, in place of any later crash.
func recrashAt(s scenario.Scenario, kind scenario.CrashKind, at float64) scenario.Scenario {
	again := s.Crash.Again
	kept := 0
	for ; kept < min(len(again), scenario.MaxRecrashes-1) && again[kept].AfterS < at; kept++ {
		at -= again[kept].AfterS
	}
	s.Crash.Again = append(slices.Clone(again[:kept]), scenario.Recrash{Kind: kind, AfterS: toMillisecond(at)})
	return s
}
