package chart

import (
	"math"
	"slices"
	"strings"

	"walsim/web/report"
	"walsim/web/report/chart/draw"
)

// Sweep plots a figure against one parameter, with a line and a band for each lane.
type Sweep struct {
	Across  Axis
	Measure string // such as "Downtime"
	Unit    string // "s", "bytes", or "" for a plain number
	Series  []Series
	// BreakEven has the places on a numeric axis where a lead ends.
	BreakEven []float64
	Notes     Notes
}

// Axis is a parameter's values.
type Axis struct {
	Title  string // with its unit
	Labels []string
	// Numbers place the labels, in rising order. Without them, the labels are spaced evenly.
	Numbers []float64
}

// Series is one line of a Sweep.
type Series struct {
	Name string
	// Points has one entry for each value. It may be short while they arrive.
	Points []Point
}

// Point is one lane at one value. The zero Point has not arrived.
type Point struct {
	Done             bool
	Value, Low, High float64
	// Text is the figure in words, or why there is none.
	Text   string
	Failed bool
	Tip    string // a further line of its tip
}

func (p Point) sound() bool { return p.Done && !p.Failed }

var seriesMarks = []mark{
	{disc, draw.Blue}, {square, draw.OrangeText}, {triangle, draw.Green}, {diamond, draw.Purple},
	{triangleDown, draw.Red}, {hollow, draw.Ink}, {half, draw.Muted},
}

func seriesMark(i int) mark {
	n := len(seriesMarks)
	return mark{seriesMarks[i%n].shape, seriesMarks[(i+i/n)%n].color}
}

var breakEvenPen = draw.Pen{Color: draw.Ink, Width: 2, Dash: 5}

func (w Sweep) title() string {
	if w.Across.Title == "" {
		return w.Measure
	}
	return w.Measure + " against " + w.Across.Title
}

func (w Sweep) point(lane, i int) Point {
	if points := w.Series[lane].Points; i >= 0 && i < min(len(points), len(w.Across.Labels)) {
		return points[i]
	}
	return Point{}
}

// sweepPlot is a Sweep with its scales.
type sweepPlot struct {
	Sweep
	*sheet
	x, y scale
}

func (w Sweep) layOut(s *sheet) {
	p := sweepPlot{Sweep: w, sheet: s, y: w.verticalScale()}
	heading := w.Measure
	if p.y.log {
		heading += ", on a logarithmic scale"
	}
	s.y = s.paragraph(s.left, s.y, s.width(), heading, strongFont, draw.Ink) + 14
	p.y.start, p.y.end = s.y+clamp(s.width()*0.4, 200, 320), s.y
	p.layOutAxis(s.frame(p.y, p.y.ticksIn(w.Unit)))
	var keys []chip
	for lane, series := range w.Series {
		keys = append(keys, chip{seriesMark(lane).draw, series.Name, draw.Ink})
		p.band(lane)
	}
	for _, value := range w.BreakEven {
		s.line(breakEvenPen, p.x.at(value), p.y.start, p.x.at(value), p.y.end)
	}
	for lane := range w.Series {
		p.join(lane)
	}
	failed := false
	for lane := range w.Series {
		failed = p.marks(lane) || failed
	}
	if failed {
		keys = append(keys, key(crashMark.draw, "no figure"))
	}
	if len(w.BreakEven) > 0 {
		keys = append(keys, key(stroke(breakEvenPen), "break-even"))
	}
	s.y = p.y.start + 48
	s.legend(keys...)
	s.notes(w.Notes)
}

// Notes stand under a picture, so that it does not move as they change.
type Notes struct {
	Finding string
	Small   []string
}

func (s *sheet) notes(n Notes) {
	if n.Finding != "" {
		s.y = s.paragraph(s.left, s.y+8, s.width(), n.Finding, headingFont, draw.Ink)
		s.describe(n.Finding)
	}
	if len(n.Small) > 0 {
		s.y += 4
		s.note(strings.Join(n.Small, " "))
		s.figure.Text = append(s.figure.Text, n.Small...)
	}
}

// verticalScale starts at 0, unless that would flatten the smallest figures onto the axis.
func (w Sweep) verticalScale() scale {
	const widestLinear = 50
	low, high := math.Inf(1), 0.0
	for _, series := range w.Series {
		for _, p := range series.Points {
			if p.sound() {
				low, high = min(low, p.Low), max(high, p.High)
			}
		}
	}
	if low > 0 && high > widestLinear*low {
		return scale{low: low / 1.4, high: high * 1.2, log: true}
	}
	return scale{high: high * 1.06}
}

// ticksIn are ticks for a vertical scale of a Sweep's unit.
func (c scale) ticksIn(unit string) []graduation {
	const spacing = 44
	switch {
	case c.log:
		return c.decades(unit)
	case unit == "s":
		return c.timeTicks(spacing)
	case unit == "bytes" && c.high >= 2<<30:
		return c.ticks(spacing, 1<<30, " GB")
	case unit == "bytes":
		return c.ticks(spacing, 1<<20, " MB")
	}
	return c.ticks(spacing, 1, "")
}

func (c scale) decades(unit string) (ticks []graduation) {
	size, suffix := 1.0, ""
	switch unit {
	case "s":
		suffix = " s"
	case "bytes":
		size, suffix = 1<<20, " MB"
	}
	for power := math.Ceil(math.Log10(c.low / size)); math.Pow(10, power)*size <= c.high; power++ {
		value := math.Pow(10, power)
		label := report.Number(value) + suffix
		if unit == "s" && value < 1 {
			label = report.Number(value*1000) + " ms"
		}
		ticks = append(ticks, graduation{value * size, label})
	}
	return ticks
}

func (p *sweepPlot) layOutAxis(left float64) {
	const widestLinear = 8
	axis, count := p.Across, float64(len(p.Across.Labels))
	p.x = scale{low: -0.5, high: count - 0.5, start: left, end: p.right}
	title := axis.Title
	if numbers := axis.Numbers; numbers != nil {
		inset := min(36, (p.right-left)/8)
		p.x = scale{low: numbers[0], high: numbers[len(numbers)-1], start: left + inset, end: p.right - inset}
		p.x.log = p.x.low > 0 && p.x.high >= widestLinear*p.x.low
	}
	if p.x.log {
		title += ", on a logarithmic scale"
	}
	foot := p.y.start
	p.line(axisPen, left, crisp(foot), p.right, crisp(foot))
	for i, label := range axis.Labels {
		p.line(axisPen, crisp(p.at(i)), foot, crisp(p.at(i)), foot+5)
		p.tryCentered(p.at(i), foot+19, smallFont.Fit(label, max((p.right-left)/count-10, 80)), smallFont, draw.Muted)
	}
	p.tryCentered((left+p.right)/2, foot+38, strongFont.Fit(title, p.width()), strongFont, draw.Ink)
}

// at is where the ith value lies.
func (p *sweepPlot) at(i int) float64 {
	if p.Across.Numbers != nil {
		return p.x.at(p.Across.Numbers[i])
	}
	return p.x.at(float64(i))
}

// near lists the lanes whose points at a value lie within some pixels of a lane's, that lane among them.
func (p *sweepPlot) near(lane, i int, pixels float64) (lanes []int) {
	y := p.y.at(p.point(lane, i).Value)
	for other := range p.Series {
		if point := p.point(other, i); point.sound() && math.Abs(p.y.at(point.Value)-y) < pixels {
			lanes = append(lanes, other)
		}
	}
	return lanes
}

// joined reports whether a line runs from the value before to the ith. Words have no line between them.
func (p *sweepPlot) joined(lane, i int) bool {
	return p.Across.Numbers != nil && p.point(lane, i-1).sound() && p.point(lane, i).sound()
}

func (p *sweepPlot) band(lane int) {
	var band draw.Path
	for i := range p.Across.Labels {
		if from, to := p.point(lane, i-1), p.point(lane, i); p.joined(lane, i) && (from.Low < from.High || to.Low < to.High) {
			band.Move(p.at(i-1), p.y.at(from.Low)).Line(p.at(i), p.y.at(to.Low)).Line(p.at(i), p.y.at(to.High)).Line(p.at(i-1), p.y.at(from.High)).Close()
		}
	}
	p.Fill(seriesMark(lane).color.Faint(), &band)
}

// join draws a lane's line. Lines that would cover each other run side by side.
func (p *sweepPlot) join(lane int) {
	const width = 2
	var line draw.Path
	for i := range p.Across.Labels {
		if !p.joined(lane, i) {
			continue
		}
		before := p.near(lane, i-1, width)
		together := slices.DeleteFunc(p.near(lane, i, width), func(other int) bool { return !slices.Contains(before, other) })
		shift := spread(together, lane) * width
		line.Move(p.at(i-1), p.y.at(p.point(lane, i-1).Value)+shift).Line(p.at(i), p.y.at(p.point(lane, i).Value)+shift)
	}
	p.Stroke(draw.Pen{Color: seriesMark(lane).color, Width: width}, &line)
}

// spread is a lane's place in a row of them, counted from the row's middle.
func spread(lanes []int, lane int) float64 {
	return float64(slices.Index(lanes, lane)) - float64(len(lanes)-1)/2
}

// marks draws a lane's points, beside any that they would cover, and reports whether one failed.
func (p *sweepPlot) marks(lane int) (failed bool) {
	const side = 9
	series := p.Series[lane]
	var words []string
	for i, label := range p.Across.Labels {
		point := p.point(lane, i)
		if !point.Done {
			continue
		}
		shown, x, y := seriesMark(lane), p.at(i), p.y.at(point.Value)
		switch {
		case point.Failed:
			shown, y, failed = crashMark, p.y.start-8-float64(lane%8)*12, true
		case p.Across.Numbers == nil:
			lanes := float64(len(p.Series))
			x += (float64(lane) - (lanes-1)/2) * min(40, 0.7*(p.x.end-p.x.start)/float64(len(p.Across.Labels))/lanes)
		default:
			x += spread(p.near(lane, i, side), lane) * (side + 1)
		}
		if point.Low < point.High && !p.joined(lane, i) && !p.joined(lane, i+1) {
			p.rect(shown.color.Faint(), draw.Box{X: x - side/2.0, Y: p.y.at(point.High), W: side, H: p.y.at(point.Low) - p.y.at(point.High)})
		}
		shown.at(p.sheet, x, y, side)
		tip, said := series.Name+"\n"+point.Text, point.Text
		if p.Across.Title != "" {
			tip, said = series.Name+"\n"+p.Across.Title+": "+label+"\n"+point.Text, point.Text+" at "+label
		}
		p.target(Hit{Part: PartPoint, Lane: lane, Index: i, Box: draw.Box{X: x - 7, Y: y - 10, W: 14, H: 20}, Tip: tip + "\n" + point.Tip}, nil)
		words = append(words, said)
	}
	if len(words) > 0 {
		p.describe(series.Name + ": " + report.List(words) + ".")
	}
	return failed
}
