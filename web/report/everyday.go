package report

import (
	"fmt"
	"math"
	"slices"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// mostTold bounds the histories that a story describes. The table has them all.
const mostTold = 2

// histories says what the lanes with a history of their own replay, and what they cost every day.
func histories(lanes []lane) (points []string) {
	lanes = only(lanes, func(r lane) bool { return r.Everyday != nil })
	own := only(lanes, func(r lane) bool { return r.OwnHistory != nil })
	if len(own) == 0 || len(lanes) == 1 {
		return nil
	}
	usual := contest{lanes: lanes}.baseline()
	if shared := only(lanes, func(r lane) bool { return r.OwnHistory == nil }); len(shared) > 0 && isStandby(usual) && usual.OwnHistory != nil {
		usual = shared[0]
	}
	own = only(own, func(r lane) bool { return r != usual })
	slices.SortStableFunc(own, byDowntime)
	for _, r := range own[:min(len(own), mostTold)] {
		points = append(points, ownHistory(r, usual)+" "+everydayCost(r, usual))
	}
	restarts := only(lanes, func(r lane) bool { return via(r) == scenario.ViaRestart })
	if len(restarts) > 1 && slices.ContainsFunc(restarts, func(r lane) bool { return r.OwnHistory != nil }) && slices.ContainsFunc(restarts, crashedByChance) {
		points = append(points, "Each history crashed wherever its checkpoint cycle happened to be. To compare them fairly, set crash.moment to worst or typical.")
	}
	return points
}

func ownHistory(r, usual lane) string {
	if isStandby(r) {
		return fmt.Sprintf("The primary of %s makes each commit wait for the standby, so it has a history of its own, here set against that of %s.", subject(r), subject(usual))
	}
	return fmt.Sprintf("%s has a history of its own. It replays %s of WAL, where %s replays %s.",
		subject(r), Bytes(r.WALReplayedBytes), subject(usual), Bytes(usual.WALReplayedBytes))
}

// crashedByChance is true if a checkpoint had ended, and the scenario did not say where in the next cycle to crash.
func crashedByChance(r lane) bool {
	checkpointed := differ(float64(r.Everyday.PeakWALBytes), float64(r.WALReplayedBytes), result.TieWithin) || r.OwnHistory != nil && r.OwnHistory.Workload.Checkpoints > 0
	return checkpointed && !r.Everyday.WholeCycle
}

func everydayCost(r, other lane) string {
	own, usual := r.Everyday, other.Everyday
	// A rate varies by a few percent between seeds, and a tail of latency by far more.
	const rates, tails = 1.05, 2
	medians := math.Inf(1) // of interest only where every commit waits longer
	if isStandby(r) {
		medians = 1.1
	}
	ownMs, usualMs := own.LatencyMs, usual.LatencyMs
	var changes []string
	for _, figure := range []struct {
		own, usual, noise         float64
		ownText, usualText, words string
	}{
		{own.CommitsPerS, usual.CommitsPerS, rates, Number(own.CommitsPerS), Number(usual.CommitsPerS), "commits %s times a second (against %s)"},
		{ownMs.P50, usualMs.P50, medians, LatencyOf(ownMs, ownMs.P50), LatencyOf(usualMs, usualMs.P50), "has a median latency of %s (against %s)"},
		{ownMs.P99, usualMs.P99, tails, LatencyOf(ownMs, ownMs.P99), LatencyOf(usualMs, usualMs.P99), "has a p99 latency of %s (against %s)"},
		{own.WALBytesPerS, usual.WALBytesPerS, rates, byteRate(own.WALBytesPerS), byteRate(usual.WALBytesPerS), "logs %s of WAL a second (against %s)"},
		{own.WritesPerS, usual.WritesPerS, rates, Number(own.WritesPerS), Number(usual.WritesPerS), "makes %s disk writes a second (against %s)"},
	} {
		if figure.ownText != figure.usualText && differ(figure.own, figure.usual, figure.noise) {
			changes = append(changes, fmt.Sprintf(figure.words, figure.ownText, figure.usualText))
		}
	}
	if len(changes) == 0 {
		return "Every day it costs about the same."
	}
	return "Every day it " + List(changes) + "."
}

// strains say where a server could not keep up even before the crash.
func strains(lanes []lane) (points []string) {
	var told []string
	for _, r := range lanes {
		strain := strainOf(r)
		if strain == "" || slices.Contains(told, strain) || len(told) == mostTold {
			continue
		}
		told = append(told, strain)
		who := "the server"
		if alike := only(lanes, func(other lane) bool { return strainOf(other) == strain }); len(alike) < len(lanes) {
			who += " of " + subject(r)
			if len(alike) > 1 {
				who += " and " + Counted(int64(len(alike)-1), "other lane")
			}
		}
		points = append(points, "Before the crash, "+who+strain)
	}
	return points
}

func strainOf(r lane) string {
	day := r.Everyday
	if day == nil {
		return ""
	}
	var strain string
	if day.OverloadedBy != "" {
		reached := fmt.Sprintf("committed %s of %s transactions", Number(day.CommitsPerS), Number(day.AskedCommitsPerS))
		if day.WALBytesPerS < float64(day.AskedWALBytesPerS) {
			reached = fmt.Sprintf("logged %s of the %s of WAL", Bytes(int64(day.WALBytesPerS)), Bytes(day.AskedWALBytesPerS))
		}
		limit := LimitTitle(day.OverloadedBy)
		if day.OverloadedBy == result.LimitLatency && isStandby(r) && r.OwnHistory != nil {
			limit = "each commit's wait for the disk and the standby"
		}
		strain = fmt.Sprintf(" could not sustain the load: it %s a second, limited by %s.", reached, limit)
		if day.OverloadedBy == result.LimitLatency {
			strain += " More clients would raise that limit."
		}
	}
	if !day.CheckpointsBehind {
		return strain
	}
	if strain != "" {
		strain += " It also"
	}
	return strain + " fell behind with its checkpoints, leaving up to " + Bytes(day.PeakWALBytes) + " of WAL to replay."
}
