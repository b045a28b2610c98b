package chart

import (
	"fmt"
	"strings"

	"walsim/web/report"
	"walsim/web/report/chart/draw"
)

// stack is one bar, in named parts.
type stack struct {
	name, note string
	parts      []part
}

type part struct {
	name, tip string
	color     draw.Color
	seconds   float64
}

func (b stack) seconds() float64 {
	sum := 0.0
	for _, p := range b.parts {
		sum += p.seconds
	}
	return sum
}

// stackGroup is the bars of one lane.
type stackGroup struct {
	name string
	bars []stack
}

// stacks draws every bar to one scale. The words under each repeat its colours' meaning.
func (s *sheet) stacks(groups []stackGroup, ifNone string) {
	const barHeight = 20
	longest, nameWidth := 0.0, 0.0
	if s.width() >= 560 {
		nameWidth = 170
	}
	for _, group := range groups {
		for _, bar := range group.bars {
			longest = max(longest, bar.seconds())
		}
	}
	if longest == 0 {
		s.empty(ifNone)
		return
	}
	left := s.left + nameWidth
	perSecond := (s.right - left - 64) / longest
	for lane, group := range groups {
		if lane > 0 {
			s.rule(s.y)
			s.y += 10
		}
		s.y = s.paragraph(s.left, s.y, s.width(), group.name, headingFont, draw.Ink) + 6
		for _, bar := range group.bars {
			total := bar.seconds()
			if total == 0 {
				continue
			}
			if nameWidth > 0 {
				s.text(s.left, s.y+14, strongFont.Fit(bar.name, nameWidth-8), strongFont, draw.Ink)
				s.text(s.left, s.y+barHeight+15, smallFont.Fit(bar.note, nameWidth-8), smallFont, draw.Muted)
			} else {
				x := s.text(s.left, s.y+12, strongFont.Fit(bar.name, s.width()/2), strongFont, draw.Ink) + 8
				s.text(x, s.y+12, smallFont.Fit(bar.note, s.right-x), smallFont, draw.Muted)
				s.y += 18
			}
			var keys []chip
			var words []string
			x := left
			for _, p := range bar.parts {
				box := draw.Box{X: x, Y: s.y, W: p.seconds * perSecond, H: barHeight}
				x = box.Right()
				share := report.Percent(p.seconds / total)
				s.target(Hit{Lane: lane, Box: box, Tip: fmt.Sprintf("%s: %s, %s%s", p.name, report.Seconds(p.seconds), share, p.tip)}, nil)
				if box.W > 3 {
					box.W--
				}
				s.rect(p.color, box)
				s.inside(box, p.color.Lettering(), p.name)
				if p.seconds/total >= 0.02 {
					keys, words = append(keys, key(swatch(p.color), share+" "+p.name)), append(words, share+" "+p.name)
				}
			}
			s.text(x+6, s.y+14, report.Seconds(total), strongFont, draw.Ink)
			s.y = s.chips(left, s.y+barHeight+3, s.right-left, keys...) + 8
			s.describe(strings.TrimSuffix(fmt.Sprintf("%s, %s: %s (%s), %s", group.name, bar.name, report.Seconds(total), report.List(words), bar.note), ", ") + ".")
		}
	}
}
