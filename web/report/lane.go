package report

import (
	"cmp"
	"strings"

	"walsim/engine/recovery/strategy"
	"walsim/sim/run/result"
)

type lane = *result.Recovery

// Name is what a lane is called. A label made from its strategy, such as
// "stock on nvme, fsync=off", becomes "Stock on NVMe (fsync=off)".
func Name(label, strategyName string) string {
	rest, made := strings.CutPrefix(cmp.Or(label, strategyName), strategyName)
	set, err := strategy.Parse(strategyName)
	if err != nil || !made || rest != "" && rest[0] != ' ' && rest[0] != ',' {
		return cmp.Or(label, strategyName)
	}
	disk, settings, found := strings.Cut(rest, ", ")
	name := set.Title() + strings.Replace(disk, " on nvme", " on NVMe", 1)
	if found {
		name += " (" + settings + ")"
	}
	return name
}

// LaneName is the Name of a recovery.
func LaneName(r *result.Recovery) string { return Name(r.Label, r.Strategy) }

// Origin says whether a strategy is in PostgreSQL, proposed, or our own.
func Origin(strategyName string) strategy.Origin {
	set, err := strategy.Parse(strategyName)
	if err != nil {
		return ""
	}
	return set.Origin()
}

// Verdict is a word or two on whether a lane's data came back right.
func Verdict(r *result.Recovery) string {
	switch {
	case r.Verified:
		return "verified"
	case r.Sound():
		return "not verified"
	case !r.Opened:
		return "did not start"
	}
	for _, problem := range r.Problems {
		if problem.FoundBy == result.FoundByEngine {
			return "failed"
		}
	}
	return "wrong data"
}

// PhaseTitle names a phase for a reader.
func PhaseTitle(name result.PhaseName) string {
	switch name {
	case result.PhasePromote:
		return "promotion"
	case result.PhaseDetect:
		return "detecting the failure"
	case result.PhaseFetch:
		return "fetching the backup"
	case result.PhaseSync:
		return "start and sync"
	case result.PhaseDrain:
		return "background drain"
	}
	return string(name)
}

// LimitTitle names what held a phase back, to follow "limited by".
func LimitTitle(limit result.Limit) string {
	switch limit {
	case result.LimitCPU:
		return "the CPU"
	case result.LimitIOPS:
		return "the disk's IOPS"
	case result.LimitThroughput:
		return "the disk's throughput"
	case result.LimitLatency:
		return "the disk's latency"
	case result.LimitArchive:
		return "the archive"
	case result.LimitNetwork:
		return "the network"
	case result.LimitQueries:
		return "its long queries"
	}
	return string(limit)
}

// Activities name the parts of a result.Spent, in the order of Split.
var Activities = [...]string{"computing", "reading WAL", "reading pages", "writing", "syncing", "waiting at barriers", "waiting for others"}

// Split lists the seconds spent on each of Activities.
func Split(s result.Spent) [len(Activities)]float64 {
	return [...]float64{s.CPUS, s.WALReadS, s.PageReadS, s.WriteS, s.SyncS, s.BarrierS, s.OtherS}
}

// chiefActivity is the activity that took longest, and its share of the whole.
func chiefActivity(s result.Spent) (activity string, share float64) {
	parts, most, total := Split(s), 0, 0.0
	for i, seconds := range parts {
		total += seconds
		if seconds > parts[most] {
			most = i
		}
	}
	if total == 0 {
		return Activities[most], 0
	}
	return Activities[most], parts[most] / total
}
