package chart

import (
	"slices"
	"strings"

	"walsim/web/report/chart/draw"
)

// Winners is a map of which lane wins over two parameters, and by how much.
type Winners struct {
	Across, Up Axis
	Measure    string
	Lanes      []string
	// Alone marks a map of one lane, whose cells hold its figure.
	Alone bool
	// Cells go across, row by row from the bottom.
	Cells     []Outcome
	BreakEven []Crossing
	Notes     Notes
}

// Outcome is one cell of Winners. The zero Outcome has not arrived.
type Outcome struct {
	Done bool
	Lane int    // the winner, or -1
	Text string // short, such as "2.4×" or "tie"
	Tip  string
}

// Crossing is where the break-even line passes between two neighbouring cells.
type Crossing struct {
	From, To int
	Share    float64 // of the way from one's middle to the other's
}

func (w Winners) title() string {
	if w.Alone {
		return w.Measure + " by " + w.Across.Title + " and " + w.Up.Title
	}
	return w.Measure + ": who wins, by " + w.Across.Title + " and " + w.Up.Title
}

// cellGrid places the cells of a map.
type cellGrid struct {
	draw.Box
	columns, rows int
}

func (g cellGrid) cell(i int) draw.Box {
	width, height := g.W/float64(g.columns), g.H/float64(g.rows)
	return draw.Box{X: g.X + float64(i%g.columns)*width, Y: g.Bottom() - float64(i/g.columns+1)*height, W: width, H: height}
}

func (w Winners) layOut(s *sheet) {
	heading := w.Measure
	if !w.Alone {
		heading += ": the winner, and how many times better it is"
	}
	s.y = s.paragraph(s.left, s.y, s.width(), heading, strongFont, draw.Ink) + 8
	if len(w.Cells) == 0 {
		return
	}
	s.y = s.paragraph(s.left, s.y, s.width(), "↑ "+w.Up.Title, strongFont, draw.Ink) + 6
	gutter := 0.0
	for _, label := range w.Up.Labels {
		gutter = max(gutter, min(smallFont.Width(label), s.width()/4))
	}
	rows := len(w.Up.Labels)
	height := float64(rows) * clamp(300/float64(rows), 26, 60)
	g := cellGrid{draw.Box{X: s.left + gutter + 8, Y: s.y, W: s.width() - gutter - 8, H: height}, len(w.Across.Labels), rows}
	for row, label := range w.Up.Labels {
		_, y := g.cell(row * g.columns).Center()
		label = smallFont.Fit(label, gutter+0.01)
		s.text(s.left+gutter-min(gutter, smallFont.Width(label)), y+4, label, smallFont, draw.Muted)
	}
	for column, label := range w.Across.Labels {
		x, _ := g.cell(column).Center()
		s.tryCentered(x, g.Bottom()+16, smallFont.Fit(label, max(g.cell(0).W-10, 80)), smallFont, draw.Muted)
	}
	s.tryCentered(g.X+g.W/2, g.Bottom()+35, strongFont.Fit(w.Across.Title+" →", s.width()), strongFont, draw.Ink)

	for i, outcome := range w.Cells {
		s.rect(outcome.fill(), g.cell(i).Inset(1))
	}
	s.Stroke(draw.Pen{Color: draw.Ink, Width: 2}, w.line(g))
	for i := range w.Cells {
		w.writeCell(s, g, i)
	}
	s.y = g.Bottom() + 45
	s.legend(w.keys()...)
	s.notes(w.Notes)
}

func (o Outcome) fill() draw.Color {
	switch {
	case !o.Done:
		return draw.Well.Faint()
	case o.Lane < 0:
		return draw.Well
	}
	return seriesMark(o.Lane).color.Faint()
}

// writeCell gives a cell its winner's mark, so that colour is not the only sign, and its text if that fits.
func (w Winners) writeCell(s *sheet, g cellGrid, i int) {
	const side = 9.0
	outcome, box := w.Cells[i], g.cell(i)
	if !outcome.Done {
		return
	}
	x, y := box.Center()
	text, indent := outcome.Text, 0.0
	if outcome.Lane >= 0 {
		indent = side + 5
	}
	width := smallFont.Width(text)
	switch {
	case indent+width+6 <= box.W:
		x -= (indent + width) / 2
		s.text(x+indent, y+4, text, smallFont, draw.Ink)
		x += side / 2
	case width+4 <= box.W && box.H >= 34:
		s.text(x-width/2, y+13, text, smallFont, draw.Ink)
		y -= 7
	}
	if outcome.Lane >= 0 {
		seriesMark(outcome.Lane).draw(s, around(x, y, min(side, box.W-2)))
	}
	place := w.Across.Title + ": " + w.Across.Labels[i%g.columns] + "\n" + w.Up.Title + ": " + w.Up.Labels[i/g.columns]
	s.target(Hit{Part: PartPoint, Lane: max(outcome.Lane, 0), Index: i, Box: box, Tip: place + "\n" + outcome.Tip}, nil)
	s.describe(strings.ReplaceAll(place+"\n"+outcome.Tip, "\n", "; ") + ".")
}

func (w Winners) keys() (keys []chip) {
	for lane, name := range w.Lanes {
		if slices.ContainsFunc(w.Cells, func(o Outcome) bool { return o.Done && o.Lane == lane }) {
			keys = append(keys, chip{seriesMark(lane).draw, name + " wins", draw.Ink})
		}
	}
	if len(w.BreakEven) > 0 {
		keys = append(keys, key(stroke(draw.Pen{Color: draw.Ink, Width: 2}), "break-even"))
	}
	return keys
}

// line joins the crossings by marching squares. A square has a cell's middle at each corner,
// and those that hang over the map's edge carry the line out to it.
func (w Winners) line(g cellGrid) *draw.Path {
	type square struct{ column, row int } // of its bottom left corner
	within := map[square][]point{}
	for _, c := range w.BreakEven {
		x0, y0 := g.cell(c.From).Center()
		x1, y1 := g.cell(c.To).Center()
		berth := min(0.5, 14/g.cell(0).H) // keeps the line off the cells' text
		if y0 == y1 {
			berth = min(0.5, 30/g.cell(0).W)
		}
		share := clamp(c.Share, berth, 1-berth)
		at := point{x0 + (x1-x0)*share, y0 + (y1-y0)*share}
		here := square{c.From % g.columns, c.From / g.columns}
		beside := square{here.column - 1, here.row}
		if c.To == c.From+1 {
			beside = square{here.column, here.row - 1}
		}
		within[here], within[beside] = append(within[here], at), append(within[beside], at)
	}
	var line draw.Path
	for row := -1; row < g.rows; row++ {
		for column := -1; column < g.columns; column++ {
			points := within[square{column, row}]
			switch {
			case len(points) != 1:
			case row < 0:
				points = append(points, point{points[0].x, g.Bottom()})
			case row == g.rows-1:
				points = append(points, point{points[0].x, g.Y})
			case column < 0:
				points = append(points, point{g.X, points[0].y})
			case column == g.columns-1:
				points = append(points, point{g.Right(), points[0].y})
			}
			for ; len(points) >= 2; points = points[2:] {
				line.Move(points[0].x, points[0].y).Line(points[1].x, points[1].y)
			}
		}
	}
	return &line
}
