// Package study puts an experiment into words, tables and pictures, for the page and the command alike.
package study

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"walsim/sim/run/experiment"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
	"walsim/web/report"
)

// Sweep is a sweep, finished or not, as one measure judges it.
type Sweep struct {
	*experiment.Sweep
	Measure experiment.Measure
}

func (s Sweep) laneName(lane int) string {
	return report.Name(s.Lanes[lane].Label, s.Lanes[lane].Strategy.String())
}

func (s Sweep) laneNames(lanes []int) string {
	var names []string
	for _, lane := range lanes {
		names = append(names, s.laneName(lane))
	}
	return report.List(names)
}

// sideName is a lane's name, or a phrase for the best of several.
func (s Sweep) sideName(side experiment.Side) string {
	lanes, several := s.Contest.Incumbents, "the best stock lane"
	if side == experiment.Challenger {
		lanes, several = s.Contest.Challengers, "the best of the other lanes"
		if s.Contest.OfPatches {
			several = "the best patch"
		}
	}
	if len(lanes) == 1 {
		return s.laneName(lanes[0])
	}
	return several
}

// Headline says who wins, where, and by how much. It is empty for a single lane.
func (s Sweep) Headline() string {
	if len(s.Contest.Challengers) == 0 {
		return ""
	}
	count, most := map[experiment.Side]int{}, map[experiment.Side]float64{}
	for i := range s.Points {
		v := s.Verdict(s.Measure, i)
		count[v.Winner]++
		most[v.Winner] = max(most[v.Winner], v.Margin())
	}
	var parts []string
	for _, side := range []experiment.Side{experiment.Challenger, experiment.Incumbent, experiment.Tie, experiment.Undecided} {
		if count[side] == 0 {
			continue
		}
		where, by := "", ", by "
		if len(s.Points) > 1 {
			where = fmt.Sprintf(" at %d of %d points", count[side], len(s.Points))
		}
		if count[side] > 1 {
			by = ", by up to "
		}
		switch side {
		case experiment.Tie:
			parts = append(parts, s.tieSubject(len(parts) == 0)+" tie"+where)
		case experiment.Undecided:
			parts = append(parts, "a side has no figure"+where)
		default:
			parts = append(parts, s.sideName(side)+" beats "+s.sideName(rival(side))+where+by+margin(most[side])+" times")
		}
	}
	return s.Measure.Title + ": " + strings.Join(parts, "; ") + "." + s.losses()
}

func (s Sweep) tieSubject(first bool) string {
	if first {
		return s.sideName(experiment.Challenger) + " and " + s.sideName(experiment.Incumbent)
	}
	return "they"
}

func rival(side experiment.Side) experiment.Side {
	if side == experiment.Challenger {
		return experiment.Incumbent
	}
	return experiment.Challenger
}

// breakEvenText says where the challenger's lead ends, along one axis.
func (s Sweep) breakEvenText() string {
	const most = 8
	crossings := s.BreakEven(s.Measure)
	along := [experiment.MaxAxes][]string{}
	for _, c := range crossings {
		along[c.Axis] = append(along[c.Axis], s.crossingText(c))
	}
	a := 0
	if len(along[1]) > len(along[0]) {
		a = 1
	}
	places := along[a]
	if len(places) == 0 {
		return ""
	}
	if len(places) > most {
		places = append(places[:most], fmt.Sprintf("and %d more", len(places)-most))
	}
	return "Break-even in " + axisTitle(s.Axes[a]) + ": " + strings.Join(places, "; ") + "."
}

func (s Sweep) crossingText(c experiment.Crossing) string {
	from, to := s.Points[c.From].Values, s.Points[c.To].Values
	text := "between " + from[c.Axis] + " and " + to[c.Axis]
	if c.Value != nil {
		text = "about " + roughly(s.Axes[c.Axis].Field, *c.Value)
	}
	if other := 1 - c.Axis; other < len(s.Axes) {
		text += " with " + s.Axes[other].Field.ShortName() + "=" + from[other]
	}
	return text
}

// Notes say how to read the figures, and what limits them.
func (s Sweep) Notes() []string {
	var notes []string
	if done, total := s.Progress(); done < total {
		notes = append(notes, fmt.Sprintf("%d of %d runs so far.", done, total))
	}
	if s.Seeds > 1 {
		notes = append(notes, fmt.Sprintf("Each figure is the median of %d seeds, with their range. A lead within 3%%, or one that any seed reverses, is a tie.", s.Seeds))
	} else {
		notes = append(notes, "One seed, so the spread between seeds is not known. A lead within 3% is a tie.")
	}
	if s.count(hasRange) > 0 {
		notes = append(notes, "Where a miniature gives only a range, that is shown, and ranges that overlap are a tie.")
	}
	if _, most := s.Shrink(); most > 1 && (s.Measure.Unit == experiment.Milliseconds || len(s.Axes) == 0) {
		notes = append(notes, "A miniature's latencies are rough: confirm them with a smaller shrink.")
	}
	if load := s.Points[0].Plan.Workload; (load.Rate > 0 || load.WALRate > 0) && (s.Measure.Unit == experiment.CommitsPerS || len(s.Axes) == 0) {
		notes = append(notes, "Lanes that sustain a fixed rate tie in throughput, since only chance arrivals part them.")
	}
	if left := s.outsiders(); left != nil {
		notes = append(notes, "Left out of the contest for another disk or route: "+s.laneNames(left)+".")
	}
	for _, axis := range s.Axes {
		if lanes := s.Unreached(axis); lanes != nil {
			notes = append(notes, axis.Name+" does not reach "+s.laneNames(lanes)+", where the lane's own choice wins.")
		}
		if crash := s.Points[0].Plan.Crash; axis.Field.ShapesHistory && !crash.Steady && !crash.HoldCheckpoints && s.count(checkpointed) > 0 {
			notes = append(notes, axis.Name+" may move the crash's place in the checkpoint cycle: set crash.moment to compare like with like.")
		}
		if axis.Name == "disk.profile" && s.Base.Disk != (scenario.Disk{Profile: s.Base.Disk.Profile}) {
			notes = append(notes, "The scenario's own disk figures apply to every profile.")
		}
	}
	return slices.Concat(notes, s.routeNotes(), s.limits())
}

func hasRange(outcome *result.Result) bool {
	return slices.ContainsFunc(outcome.Recoveries, func(r result.Recovery) bool { return r.HasAnyRange() })
}

func checkpointed(outcome *result.Result) bool { return outcome.Workload.Checkpoints > 0 }

// count is the number of points with such a run.
func (s Sweep) count(such func(*result.Result) bool) (points int) {
	for i := range s.Points {
		if slices.ContainsFunc(s.Points[i].Runs(), such) {
			points++
		}
	}
	return points
}

// limits say where the runs were not the usual model in a healthy state.
func (s Sweep) limits() (notes []string) {
	say := func(what string, such func(*result.Everyday) bool) {
		points := s.count(func(outcome *result.Result) bool {
			return slices.ContainsFunc(outcome.Recoveries, func(r result.Recovery) bool { return r.Everyday != nil && such(r.Everyday) })
		})
		switch {
		case points > 0 && len(s.Points) > 1:
			notes = append(notes, fmt.Sprintf("%s at %d of %d points.", what, points, len(s.Points)))
		case points > 0:
			notes = append(notes, what+".")
		}
	}
	say("Before the crash, a server could not sustain the load", func(e *result.Everyday) bool { return e.OverloadedBy != "" })
	say("Checkpoints fell behind", func(e *result.Everyday) bool { return e.CheckpointsBehind })
	var changed []string
	for _, key := range slices.Sorted(maps.Keys(s.Points[0].Scenario.Prices)) {
		changed = append(changed, "prices."+key)
	}
	if changed != nil {
		notes = append(notes, "These are not the calibrated model's figures, since they change "+report.List(changed)+".")
	}
	return append(notes, s.caveat()...)
}

// walReplayed gives the median WAL replayed by some lanes, or of all, as a range if they differ.
func (s Sweep) walReplayed(point int, lanes ...int) string {
	var medians []float64
	runs := s.Points[point].Runs()
	for lane := range s.Lanes {
		if band, ok := experiment.WALReplayed.Over(runs, lane); ok && (lanes == nil || slices.Contains(lanes, lane)) {
			medians = append(medians, band.Median)
		}
	}
	if medians == nil {
		return ""
	}
	ends := []string{figure(experiment.WALReplayed, slices.Min(medians)), figure(experiment.WALReplayed, slices.Max(medians))}
	return strings.Join(slices.Compact(ends), " to ")
}

func (s Sweep) outsiders() (lanes []int) {
	for lane := range s.Lanes {
		if !slices.Contains(s.Contest.Challengers, lane) && !slices.Contains(s.Contest.Incumbents, lane) {
			lanes = append(lanes, lane)
		}
	}
	return lanes
}

// caveat quotes the caveats of the point that has most. Those of the others differ mainly in their numbers.
func (s Sweep) caveat() []string {
	var worst *experiment.Point
	var caveats []string
	count := 0
	for i := range s.Points {
		runs := s.Points[i].Runs()
		if len(runs) == 0 || len(runs[0].Caveats) == 0 {
			continue
		}
		count++
		if len(runs[0].Caveats) > len(caveats) {
			worst, caveats = &s.Points[i], runs[0].Caveats
		}
	}
	if count == 0 || len(s.Points) == 1 {
		return caveats
	}
	return append([]string{fmt.Sprintf("There are caveats at %d of %d points. At %s:", count, len(s.Points), s.Place(worst))}, caveats...)
}

// Machine describes the host and the disk, at both ends of the sweep if they differ.
func (s Sweep) Machine() string {
	first, last := report.Machine(s.Points[0].Plan), report.Machine(s.Points[len(s.Points)-1].Plan)
	if first != last {
		first += " at the first point, and " + last + " at the last"
	}
	for _, axis := range s.Axes {
		if axis.InLanes() {
			first += ", but for " + axis.Name + " at " + report.List(axis.Values)
		}
	}
	return first
}

// Shrink gives the least and the largest factor of the runs so far.
func (s Sweep) Shrink() (least, most int) {
	for i := range s.Points {
		for _, outcome := range s.Points[i].Runs() {
			most = max(most, outcome.Shrink)
			if least == 0 || outcome.Shrink < least {
				least = outcome.Shrink
			}
		}
	}
	return least, most
}

// Provenance implements Answer.
func (s Sweep) Provenance(from report.Provenance) report.Provenance {
	from.Machine, from.Lanes, from.Shrink = s.Machine(), report.Legend(s.Lanes), 0
	if least, most := s.Shrink(); least == most {
		from.Shrink = most
	}
	return from
}

// cell is a lane's figure at a point, or why it has none.
func (s Sweep) cell(point, lane int) (band experiment.Band, text string, ok bool) {
	runs := s.Points[point].Runs()
	band, ok = s.Measure.Over(runs, lane)
	if ok {
		return band, banded(s.Measure, band), true
	}
	for _, outcome := range runs {
		if r := &outcome.Recoveries[lane]; !r.Sound() {
			return band, report.Verdict(r), false
		}
	}
	return band, "no figure", false
}

// outcome is a verdict in a word or two.
func (s Sweep) outcome(v experiment.Verdict) string {
	if v.Lane() < 0 {
		return string(v.Winner)
	}
	return margin(v.Margin()) + "×"
}
