package report

import (
	"fmt"
	"slices"

	"walsim/sim/run/result"
)

// bottleneck is the longest phase before a lane's last server accepts connections, or nil if it has none.
func bottleneck(lane *result.Recovery) *result.Phase {
	var longest *result.Phase
	_, phases := starts(lane)
	for i := range phases {
		phase := &phases[i]
		if phase.Name == result.PhaseDrain || lane.Opened && phase.StartS >= lane.AcceptsAtS() {
			continue
		}
		if longest == nil || phase.EndS-phase.StartS > longest.EndS-longest.StartS {
			longest = phase
		}
	}
	return longest
}

var diskLimits = []result.Limit{result.LimitIOPS, result.LimitThroughput, result.LimitLatency}

// Wait says what a lane spent its downtime on, or nothing if it never opened.
func Wait(lane *result.Recovery) string {
	phase := bottleneck(lane)
	if phase == nil || !lane.Opened || lane.DowntimeS == 0 {
		return ""
	}
	where := map[result.PhaseName]string{
		result.PhaseDetect:     "waiting for the failure to be detected",
		result.PhaseFetch:      "fetching the base backup",
		result.PhaseSync:       "starting and syncing its files",
		result.PhaseRedo:       "in redo",
		result.PhaseScan:       "scanning the WAL",
		result.PhasePromote:    "on the promotion",
		result.PhaseCheckpoint: "on the closing checkpoint",
	}[phase.Name]
	if phase.Name == result.PhaseCheckpoint && lane.BackgroundCheckpoint != nil {
		where = "recording the end of recovery"
	}
	whole, seconds := "downtime", lane.DowntimeS
	if IsCatchUp(lane) {
		whole, seconds = "time", lane.AcceptsAtS()
	}
	if count, last := starts(lane); count > 1 {
		whole, seconds = "last recovery", lane.AcceptsAtS()-last[0].StartS
	}
	text := fmt.Sprintf("%s spends %s of its %s %s", subject(lane), Percent(min(1, (phase.EndS-phase.StartS)/seconds)), whole, where)
	if activity, share := chiefActivity(phase.Spent); share > 0.5 && phase.Name == result.PhaseRedo && slices.Contains(diskLimits, phase.Limit) {
		text += ", mostly " + activity
	}
	if phase.Limit != "" {
		text += ", limited by " + LimitTitle(phase.Limit)
	}
	return text + "."
}
