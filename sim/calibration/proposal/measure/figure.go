package main

import (
	"fmt"
	"slices"

	"walsim/engine/host/cost"
	"walsim/sim/calibration/proposal"
	"walsim/sim/run/result"
)

// reading takes one number from a run.
type reading func(*result.Result) float64

// tolerance is how far a simulated figure may lie outside the published range.
type tolerance struct {
	words  string
	widens func(proposal.Range) proposal.Range
}

func withinPercent(percent float64) tolerance {
	return tolerance{fmt.Sprintf("%g%%", percent), func(r proposal.Range) proposal.Range {
		return proposal.Range{Low: r.Low * (1 - percent/100), High: r.High * (1 + percent/100)}
	}}
}

func withinPoints(points float64) tolerance {
	return tolerance{fmt.Sprintf("%g points", points), func(r proposal.Range) proposal.Range {
		return proposal.Range{Low: r.Low - points/100, High: r.High + points/100}
	}}
}

var withinTwofold = tolerance{"a factor of 2", func(r proposal.Range) proposal.Range { return proposal.Range{Low: r.Low / 2, High: r.High * 2} }}

type figure struct {
	proposal.Figure
	read      reading
	tolerance tolerance
	weight    float64 // in a fit
	cause     cause
}

// cause explains a miss.
type cause struct {
	words string
	// trial is the changes, each NAME=VALUE, that take the cause away. A run with them puts it to the test.
	trial []string
}

func because(words string, trial ...string) cause { return cause{words, trial} }

// row is a prediction that nobody has published a figure for.
func row(name string, unit proposal.Unit, read reading) figure {
	return figure{Figure: proposal.Figure{Name: name, Unit: unit, Role: proposal.Predicted}, read: read, weight: 1}
}

func (f figure) between(low, high float64, t tolerance) figure {
	f.Published, f.tolerance = &proposal.Range{Low: low, High: high}, t
	return f
}

func (f figure) published(value float64, t tolerance) figure { return f.between(value, value, t) }

func (f figure) as(role proposal.Role) figure {
	f.Role = role
	return f
}

func (f figure) headline() figure {
	f.Headline = true
	return f
}

func (f figure) weighing(weight float64) figure {
	f.weight = weight
	return f
}

// ifMissed gives the cause of a miss. It is tried and shown only while there is one.
func (f figure) ifMissed(c cause) figure {
	f.cause = c
	return f
}

func (f figure) judge(r *result.Result) proposal.Figure {
	f.Simulated = f.read(r)
	if f.Published != nil {
		allowed := f.tolerance.widens(*f.Published)
		f.Tolerance, f.Miss = f.tolerance.words, f.Simulated < allowed.Low || f.Simulated > allowed.High
	}
	if f.Miss {
		f.Cause = f.cause.words
	}
	return f.Figure
}

// lane reads a figure of one lane.
func lane[T int64 | float64](index int, read func(*result.Recovery) T) reading {
	return func(r *result.Result) float64 { return float64(read(&r.Recoveries[index])) }
}

func ratio(a, b reading) reading { return func(r *result.Result) float64 { return a(r) / b(r) } }

// saved is the share of before that after no longer takes.
func saved(before, after reading) reading {
	return func(r *result.Result) float64 { return 1 - after(r)/before(r) }
}

func timeToAccept(r *result.Recovery) float64 { return r.TimeToAcceptS }
func redo(r *result.Recovery) float64         { return r.RedoS }
func checkpoint(r *result.Recovery) float64   { return r.CheckpointS }
func redoCPU(r *result.Recovery) float64      { return r.RedoUserS + r.RedoSystemS }
func firstScan(r *result.Recovery) float64    { return r.FirstScanS }
func drain(r *result.Recovery) float64        { return r.Deferred.DrainS }

// profileShare is the share of the startup process's CPU time that went on some items of the cost table.
func profileShare(counts func(result.CPUShare) bool) func(*result.Recovery) float64 {
	return func(r *result.Recovery) float64 {
		var part, whole float64
		for _, item := range r.Profiles[0].Items {
			whole += item.Seconds
			if counts(item) {
				part += item.Seconds
			}
		}
		return part / whole
	}
}

func inGroups(groups ...cost.Group) func(result.CPUShare) bool {
	return func(item result.CPUShare) bool { return slices.Contains(groups, cost.Group(item.Group)) }
}
