package chart

import (
	"walsim/web/report"
	"walsim/web/report/chart/draw"
)

// Bars compares a few figures. Groups in the same unit share a scale, from zero.
type Bars []BarGroup

// BarGroup is figures in one unit.
type BarGroup struct {
	Title, Unit string
	Bars        []Bar
}

// Bar is one figure.
type Bar struct {
	Name  string
	Value float64
	Text  string // the value, with its unit
}

func (groups Bars) title() string { return "Figures compared" }

func (groups Bars) layOut(s *sheet) {
	const height = 22
	nameWidth, textWidth, longest := 0.0, 0.0, map[string]float64{}
	for _, group := range groups {
		for _, bar := range group.Bars {
			longest[group.Unit] = max(longest[group.Unit], bar.Value, 1e-12)
			nameWidth, textWidth = max(nameWidth, smallFont.Width(bar.Name)+12), max(textWidth, headingFont.Width(bar.Text)+8)
		}
	}
	textWidth = min(textWidth, s.width()/2)
	if nameWidth > s.width()*0.35 {
		nameWidth = 0 // each name then goes above its bar
	}
	for i, group := range groups {
		if i > 0 {
			s.y += 16
		}
		s.y = s.paragraph(s.left, s.y, s.width(), group.Title, headingFont, draw.Ink) + 6
		length := scale{high: longest[group.Unit], start: 1, end: s.width() - nameWidth - textWidth}
		var words []string
		for _, bar := range group.Bars {
			if nameWidth > 0 {
				s.text(s.left, s.y+15, bar.Name, smallFont, draw.Ink)
			} else {
				s.y = s.paragraph(s.left, s.y, s.width(), bar.Name, smallFont, draw.Ink) + 2
			}
			box := draw.Box{X: s.left + nameWidth, Y: s.y, W: length.at(bar.Value), H: height}
			s.rect(draw.Blue, box)
			s.text(box.Right()+7, s.y+16, headingFont.Fit(bar.Text, textWidth-7), headingFont, draw.Ink)
			s.y += height + 6
			words = append(words, bar.Name+": "+bar.Text)
		}
		s.describe(group.Title + ". " + report.List(words) + ".")
	}
}
