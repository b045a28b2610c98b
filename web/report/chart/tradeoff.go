package chart

import (
	"fmt"

	"walsim/web/report"
	"walsim/web/report/chart/draw"
)

// Tradeoff plots what disks cost a month against the downtime that each gives.
type Tradeoff struct {
	ObjectiveS float64
	// Offers has the cheapest first.
	Offers []Offer
}

// Offer is one disk of a Tradeoff.
type Offer struct {
	Name                string
	MonthlyUSD, Seconds float64
	KeepsUp, Chosen     bool
}

func (Tradeoff) title() string { return "Downtime at the worst moment, against monthly cost" }

var (
	offerMark    = mark{disc, draw.Blue}
	chosenMark   = mark{diamond, draw.Green}
	objectivePen = draw.Pen{Color: draw.Ink, Width: 1, Dash: 4}
)

func (t Tradeoff) layOut(s *sheet) {
	if len(t.Offers) == 0 {
		return
	}
	s.y = s.paragraph(s.left, s.y, s.width(), "Downtime at the worst moment", strongFont, draw.Ink) + 14
	// A disk that does not keep up has no steady figure, so it does not set the scale.
	top := t.ObjectiveS
	for _, offer := range t.Offers {
		if offer.KeepsUp {
			top = max(top, offer.Seconds)
		}
	}
	y := scale{high: top * 1.25, start: s.y + clamp(s.width()*0.4, 180, 300), end: s.y}
	left := s.frame(y, y.timeTicks(44))
	cheapest, dearest := t.Offers[0].MonthlyUSD, t.Offers[len(t.Offers)-1].MonthlyUSD
	margin := max(1, (dearest-cheapest)/16)
	x := scale{low: max(0, cheapest-margin), high: dearest + margin, start: left, end: s.right}
	s.line(axisPen, left, crisp(y.start), s.right, crisp(y.start))
	for _, tick := range x.ticks(80, 1, "") {
		s.line(axisPen, crisp(x.at(tick.value)), y.start, crisp(x.at(tick.value)), y.start+5)
		s.tryCentered(x.at(tick.value), y.start+19, "$"+tick.label, smallFont, draw.Muted)
	}
	s.tryCentered((left+s.right)/2, y.start+38, "Disk cost a month", strongFont, draw.Ink)
	s.line(objectivePen, left, crisp(y.at(t.ObjectiveS)), s.right, crisp(y.at(t.ObjectiveS)))
	keys := t.plot(s, x, y)
	s.y = y.start + 48
	s.legend(append(keys, key(stroke(objectivePen), "objective, "+report.Seconds(t.ObjectiveS)))...)
}

func (t Tradeoff) plot(s *sheet, x, y scale) []chip {
	keys := []chip{key(chosenMark.draw, "chosen"), key(offerMark.draw, "keeps up")}
	var line draw.Path
	behind := false
	for _, offer := range t.Offers {
		switch {
		case !offer.KeepsUp:
			behind = true
		case line.Empty():
			line.Move(x.at(offer.MonthlyUSD), y.at(offer.Seconds))
		default:
			line.Line(x.at(offer.MonthlyUSD), y.at(offer.Seconds))
		}
	}
	s.Stroke(draw.Pen{Color: offerMark.color, Width: 2}, &line)
	for i, offer := range t.Offers {
		shown, side, atX, atY, outcome := offerMark, 9.0, x.at(offer.MonthlyUSD), y.at(offer.Seconds), report.Seconds(offer.Seconds)
		if offer.Chosen {
			shown, side = chosenMark, 15
		}
		if !offer.KeepsUp {
			shown, atY, outcome = crashMark, y.end+6, "does not keep up"
		}
		shown.at(s, atX, atY, side)
		cost := report.Dollars(offer.MonthlyUSD) + " a month"
		s.target(Hit{Part: PartPoint, Index: i, Box: around(atX, atY, 20), Tip: fmt.Sprintf("%s\n%s\n%s", offer.Name, cost, outcome)}, nil)
		s.describe(fmt.Sprintf("%s, at %s: %s.", offer.Name, cost, outcome))
	}
	if behind {
		keys = append(keys, key(crashMark.draw, "does not keep up"))
	}
	return keys
}
