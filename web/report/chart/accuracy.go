package chart

import (
	"fmt"
	"math"

	"walsim/web/report"
	"walsim/web/report/chart/draw"
)

// Accuracy plots predicted figures against real ones, on logarithmic axes. A perfect model lies on the diagonal.
type Accuracy struct {
	Measure   string  // such as "Time to accept connections"
	Reference string  // what the real figures are: "Measured" or "Published"
	Unit      string  // follows each number, such as " s" or "×"
	Tolerance float64 // the error that counts as a match, such as 0.25
	Cases     []Case
}

// Case is one point of an Accuracy. One with a figure that is not above zero is told in the text but not plotted.
type Case struct {
	Name                string
	Measured, Predicted float64
	// Fitted marks a figure that the model was tuned to, which is no evidence for it.
	Fitted bool
}

func (c Case) plotted() bool { return c.Measured > 0 && c.Predicted > 0 }

func (a Accuracy) title() string { return a.Measure + ": predicted against real" }

func (a Accuracy) layOut(s *sheet) {
	low, high := math.Inf(1), 0.0
	for _, c := range a.Cases {
		s.describe(a.tell(c, ": ") + ".")
		if c.plotted() {
			low, high = min(low, c.Measured, c.Predicted), max(high, c.Measured, c.Predicted)
		}
	}
	if high == 0 {
		s.empty("There are no figures to compare yet.")
		return
	}
	// A plot much wider than tall would hide the errors.
	right := s.right
	s.right = min(right, s.left+640)
	s.y = s.paragraph(s.left, s.y, s.width(), a.Measure+": predicted", strongFont, draw.Ink) + 12
	y := scale{low: low / 1.4, high: high * 1.4, start: s.y + min(s.width()*0.8, 420), end: s.y, log: true}
	ticks := a.ticks(y)
	x := y
	x.start, x.end = s.frame(y, ticks), s.right
	for _, t := range ticks {
		at := crisp(x.at(t.value))
		s.line(hairline, at, y.end, at, y.start)
		s.tryCentered(at, y.start+17, t.label, smallFont, draw.Muted)
	}
	s.tryCentered((x.start+x.end)/2, y.start+36, a.Reference, strongFont, draw.Ink)
	over, under := 1+a.Tolerance, max(1-a.Tolerance, 1e-9)
	s.Fill(draw.SkyWash, new(draw.Path).Move(x.start, y.start).Line(x.start, y.at(y.low*over)).Line(x.at(x.high/over), y.end).
		Line(x.end, y.end).Line(x.end, y.at(y.high*under)).Line(x.at(x.low/under), y.start).Close())
	exact := draw.Pen{Color: draw.Muted, Width: 1, Dash: 3}
	s.line(exact, x.start, y.start, x.end, y.end)
	keys := a.points(s, x, y)
	s.y, s.right = y.start+46, right
	s.legend(append(keys, key(stroke(exact), "exact"), key(swatch(draw.SkyWash), "within "+report.Percent(a.Tolerance)))...)
}

// points plots the cases, names the misses where there is room, and returns their keys.
func (a Accuracy) points(s *sheet, x, y scale) []chip {
	const match, miss, fitted = 0, 1, 2
	marks := [...]mark{match: {disc, draw.Blue}, miss: {triangle, draw.Red}, fitted: {hollow, draw.Muted}}
	words := [...]string{match: "not fitted", miss: "miss", fitted: "fitted"}
	var counts [len(marks)]int
	var misses []Case
	for i, c := range a.Cases {
		if !c.plotted() {
			continue
		}
		kind := match
		if math.Abs(c.Predicted/c.Measured-1) > a.Tolerance {
			kind, misses = miss, append(misses, c)
		} else if c.Fitted {
			kind = fitted
		}
		counts[kind]++
		px, py := x.at(c.Measured), y.at(c.Predicted)
		marks[kind].at(s, px, py, 9)
		s.written = append(s.written, around(px, py, 8))
		s.target(Hit{Part: PartPoint, Index: i, Box: around(px, py, 18), Tip: a.tell(c, "\n")}, nil)
	}
	for _, c := range misses {
		px, py := x.at(c.Measured), y.at(c.Predicted)+4
		before := px - 10 - smallFont.Width(c.Name)
		if before < x.start {
			before, py = x.start+4, py-14 // above its mark, since after it is the diagonal
		}
		if c.Predicted < c.Measured || !s.tryText(before, py, c.Name, smallFont, draw.Red) {
			s.tryText(px+10, y.at(c.Predicted)+4, c.Name, smallFont, draw.Red)
		}
	}
	var keys []chip
	for kind, n := range counts {
		if n > 0 {
			keys = append(keys, key(marks[kind].draw, fmt.Sprintf("%s (%d)", words[kind], n)))
		}
	}
	return keys
}

func (a Accuracy) ticks(c scale) []graduation {
	multiples := []float64{1, 2, 5}
	if span := c.high / c.low; span > 2000 {
		multiples = []float64{1}
	} else if span < 8 {
		multiples = []float64{1, 1.5, 2, 3, 5, 7}
	}
	var ticks []graduation
	for power := math.Pow(10, math.Floor(math.Log10(c.low))); power <= c.high; power *= 10 {
		for _, multiple := range multiples {
			if v := multiple * power; c.holds(v) {
				ticks = append(ticks, graduation{v, report.Number(v) + a.Unit})
			}
		}
	}
	return ticks
}

func (a Accuracy) tell(c Case, separator string) string {
	text := c.Name + separator + a.Reference + " " + report.Number(c.Measured) + a.Unit + ", predicted " + report.Number(c.Predicted) + a.Unit
	if c.Measured > 0 {
		off, direction := c.Predicted/c.Measured-1, " high"
		if off < 0 {
			off, direction = -off, " low"
		}
		text += ", " + report.Percent(off) + direction
	}
	if c.Fitted {
		text += " (fitted)"
	}
	return text
}
