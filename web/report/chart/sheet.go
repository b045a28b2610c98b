package chart

import (
	"math"
	"slices"

	"walsim/web/report/chart/draw"
)

// The type scale.
var (
	smallFont   = draw.Font{Size: 12}
	strongFont  = draw.Font{Size: 12, Bold: true}
	headingFont = draw.Font{Size: 14, Bold: true}
	titleFont   = draw.Font{Size: 18, Bold: true}
)

var (
	hairline = draw.Pen{Color: draw.Rule, Width: 1}
	axisPen  = draw.Pen{Color: draw.Grey, Width: 1}
)

// sheet is a figure being laid out from the top down.
type sheet struct {
	*draw.Recording
	figure      *Figure
	left, right float64
	y           float64 // the top of what comes next
	margin      float64
	written     []draw.Box
	moving      []func(on draw.Surface, at float64)
}

func newSheet(style Style, margin float64) *sheet {
	width, zoom := max(style.Width, 1), style.Scale
	if zoom <= 0 {
		zoom = 1
	}
	zoom = min(zoom, width/(minWidth+2*margin))
	figure := &Figure{Scene: draw.Scene{Width: width, Scale: zoom}}
	return &sheet{Recording: &figure.Still, figure: figure, left: margin, right: width/zoom - margin, y: margin, margin: margin}
}

func (s *sheet) finish(title string) *Figure {
	s.figure.Title = title
	s.figure.Height = math.Ceil((s.y + s.margin) * s.figure.Scale)
	if moving := s.moving; len(moving) > 0 {
		s.figure.Moving = func(on draw.Surface, at float64) {
			for _, paint := range moving {
				paint(on, at)
			}
		}
	}
	return s.figure
}

func (s *sheet) width() float64 { return s.right - s.left }

func (s *sheet) describe(sentence string) { s.figure.Text = append(s.figure.Text, sentence) }

func (s *sheet) target(hit Hit, tip func(x, at float64) string) {
	s.figure.targets = append(s.figure.targets, target{hit, tip})
}

// record keeps what paint draws off the sheet, for the caller to place.
func (s *sheet) record(paint func()) *draw.Recording {
	still, part := s.Recording, new(draw.Recording)
	s.Recording = part
	paint()
	s.Recording = still
	return part
}

func (s *sheet) rect(color draw.Color, b draw.Box) {
	if b.W > 0 && b.H > 0 {
		s.Fill(color, new(draw.Path).Rect(b))
	}
}

func (s *sheet) line(pen draw.Pen, x0, y0, x1, y1 float64) {
	s.Stroke(pen, new(draw.Path).Move(x0, y0).Line(x1, y1))
}

func (s *sheet) rule(y float64) { s.line(hairline, s.left, crisp(y), s.right, crisp(y)) }

// crisp centres a one-pixel line on a pixel.
func crisp(at float64) float64 { return math.Floor(at) + 0.5 }

// text writes a label on its baseline y, and returns its right edge.
func (s *sheet) text(x, y float64, text string, font draw.Font, color draw.Color) float64 {
	label := draw.Label{Text: text, X: x, Y: y, Font: font, Color: color}
	if text != "" {
		s.Text(label)
		s.written = append(s.written, label.Bounds())
	}
	return label.Bounds().Right()
}

// tryText writes a label only if it stays on the sheet and clear of the others.
func (s *sheet) tryText(x, y float64, text string, font draw.Font, color draw.Color) bool {
	bounds := draw.Label{Text: text, X: x, Y: y, Font: font}.Bounds()
	if bounds.X < s.left-0.01 || bounds.Right() > s.right+0.01 {
		return false
	}
	bounds.X, bounds.W = bounds.X-5, bounds.W+10
	if slices.ContainsFunc(s.written, bounds.Overlaps) {
		return false
	}
	s.text(x, y, text, font, color)
	return true
}

// tryCentered is tryText about x, moved inwards at the sheet's edges.
func (s *sheet) tryCentered(x, y float64, text string, font draw.Font, color draw.Color) bool {
	width := font.Width(text)
	return s.tryText(clamp(x-width/2, s.left, s.right-width), y, text, font, color)
}

// inside writes the first of the texts that fits in a bar.
func (s *sheet) inside(bar draw.Box, color draw.Color, texts ...string) {
	for _, text := range texts {
		if smallFont.Width(text)+10 <= bar.W && s.tryText(bar.X+5, bar.Y+bar.H/2+4, text, smallFont, color) {
			return
		}
	}
}

// paragraph writes wrapped text under top, and returns its bottom.
func (s *sheet) paragraph(x, top, width float64, text string, font draw.Font, color draw.Color) float64 {
	for _, line := range font.Wrap(text, width) {
		s.text(x, top+font.Size, line, font, color)
		top += font.Leading()
	}
	return top
}

// chip is a symbol and its words, as in a legend. The symbol may be nil.
type chip struct {
	symbol symbol
	text   string
	color  draw.Color // of the text
}

func key(symbol symbol, text string) chip { return chip{symbol, text, draw.Muted} }

// chipRow flows chips into lines.
type chipRow struct{ x, top, width, used float64 }

const chipLeading = 17

func (r *chipRow) add(s *sheet, c chip) {
	const side, gap = 10, 14
	indent := 0.0
	if c.symbol != nil {
		indent = side + 5
	}
	text := smallFont.Fit(c.text, r.width-indent)
	if r.used > 0 && r.used+indent+smallFont.Width(text) > r.width {
		r.used, r.top = 0, r.top+chipLeading
	}
	if c.symbol != nil {
		c.symbol(s, draw.Box{X: math.Round(r.x + r.used), Y: r.top + 3, W: side, H: side})
	}
	r.used = s.text(r.x+r.used+indent, r.top+12, text, smallFont, c.color) - r.x + gap
}

func (r *chipRow) bottom() float64 {
	if r.used > 0 {
		return r.top + chipLeading
	}
	return r.top
}

// chips flows them into lines under top, and returns the bottom.
func (s *sheet) chips(x, top, width float64, chips ...chip) float64 {
	row := chipRow{x: x, top: top, width: width}
	for _, c := range chips {
		row.add(s, c)
	}
	return row.bottom()
}

// legend writes keys across the sheet.
func (s *sheet) legend(keys ...chip) { s.y = s.chips(s.left, s.y, s.width(), keys...) }

// note writes a muted paragraph across the sheet.
func (s *sheet) note(text string) {
	s.y = s.paragraph(s.left, s.y, s.width(), text, smallFont, draw.Muted)
}

// empty stands a sentence in for a picture that has nothing to show.
func (s *sheet) empty(why string) {
	s.note(why)
	s.describe(why)
}

// timeLabels names the ticks of a time axis under a plot's foot, and moves down past them.
func (s *sheet) timeLabels(time scale, foot float64) {
	for _, t := range time.timeTicks(56) {
		s.tryCentered(time.at(t.value), foot+18, t.label, smallFont, draw.Muted)
	}
	s.y = foot + 26
}

func clamp(v, low, high float64) float64 { return max(low, min(v, high)) }

// frame rules a plot with the ticks of its vertical scale, and returns the room right of their labels.
func (s *sheet) frame(y scale, ticks []graduation) (left float64) {
	for _, t := range ticks {
		left = max(left, smallFont.Width(t.label))
	}
	left += s.left + 8
	for _, t := range ticks {
		at := crisp(y.at(t.value))
		s.line(hairline, left, at, s.right, at)
		s.tryText(left-8-smallFont.Width(t.label), at+4, t.label, smallFont, draw.Muted)
	}
	return left
}
