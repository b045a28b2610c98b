// Package chart draws results. Each picture is written once, against package
// draw, and so appears alike on the page's canvas and in an exported SVG.
//
//	figure := chart.Layout(chart.RaceOf(result), chart.Style{Width: 900})
//	canvas.Show(&figure.Scene, draw.Light, devicePixelRatio, playhead) // every frame
//	hit, ok := figure.Hit(x, y, playhead)                              // on hover or click
//
// Lay a picture out again only when its data, its width or its zoom changes.
package chart

import (
	"math"
	"slices"
	"strings"

	"walsim/sim/run/result"
	"walsim/web/report/chart/draw"
)

// Picture is one of Machine, Race, Latency, Lag, PageMap, TimeSpent, Profiles, Bars, Sweep, Tradeoff, Winners and Accuracy.
type Picture interface {
	title() string
	layOut(*sheet)
}

// Style is the room that a picture has.
type Style struct {
	Width float64 // in CSS pixels
	// Scale enlarges type and marks alike, for a projector. 0 is 1.
	Scale float64
}

// minWidth is the narrowest layout. A narrower figure is that layout, reduced.
const minWidth = 290

// End is a playhead past the end of any picture.
const End = math.MaxFloat64

// Figure is a picture laid out for one width.
type Figure struct {
	draw.Scene
	Title string
	// Text says in sentences what the picture shows.
	Text []string
	// Duration is the last second that a playhead can show, or 0 if nothing moves.
	Duration float64

	time    scale // of a picture with a time axis
	targets []target
}

// Layout lays a picture out.
func Layout(picture Picture, style Style) *Figure {
	s := newSheet(style, 1)
	picture.layOut(s)
	return s.finish(picture.title())
}

// SVG renders the figure with the playhead at the given second.
func (f *Figure) SVG(theme draw.Theme, at float64) []byte {
	return f.Scene.SVG(theme, at, f.Title, strings.Join(f.Text, "\n"))
}

// Part is a kind of thing that can be pointed at.
type Part uint8

// The parts.
const (
	PartMark     Part = iota // only has a tip
	PartLane                 // a lane's heading, which opens it
	PartTimeline             // somewhere on the time axis: see Figure.TimeAt
	PartPage                 // a cell of a page map
	PartPoint                // a point of a sweep or of an accuracy plot
)

// Hit is what lies under a point.
type Hit struct {
	Part  Part
	Lane  int         // the lane, or a sweep's series
	Index int         // of a PartPoint
	Page  result.Page // of a PartPage
	Box   draw.Box    // in CSS pixels
	Tip   string      // lines of plain text
}

type target struct {
	Hit
	// tip is given the pointer's x in drawing units, and the playhead.
	tip func(x, at float64) string
}

// Hit finds what lies under a point in CSS pixels.
func (f *Figure) Hit(x, y, at float64) (Hit, bool) {
	x, y = x/f.Scale, y/f.Scale
	for _, t := range slices.Backward(f.targets) {
		if t.Box.Contains(x, y) {
			hit := f.scaled(t)
			if t.tip != nil {
				hit.Tip = t.tip(x, at)
			}
			return hit, true
		}
	}
	return Hit{}, false
}

// Parts lists every part of one kind in reading order, for a keyboard to step through.
// Hit, at the middle of a part's box, gives its tip.
func (f *Figure) Parts(kind Part) []Hit {
	var hits []Hit
	for _, t := range f.targets {
		if t.Part == kind {
			hits = append(hits, f.scaled(t))
		}
	}
	return hits
}

func (f *Figure) scaled(t target) Hit {
	t.Box = draw.Box{X: t.Box.X * f.Scale, Y: t.Box.Y * f.Scale, W: t.Box.W * f.Scale, H: t.Box.H * f.Scale}
	return t.Hit
}

// TimeAt is the second at x CSS pixels on a race's axis, kept within its window.
func (f *Figure) TimeAt(x float64) float64 { return f.time.value(x / f.Scale) }

// TimeAxis is where a race's axis starts and ends, in CSS pixels, for a slider to line up with.
func (f *Figure) TimeAxis() (left, right float64) {
	return f.time.start * f.Scale, f.time.end * f.Scale
}
