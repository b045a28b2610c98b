package chart

import (
	"fmt"
	"math"

	"walsim/sim/run/result"
	"walsim/web/report"
	"walsim/web/report/chart/draw"
)

// The states of a page during recovery.
const (
	stale = iota
	replaying
	redone
	byQuery
	inBackground
	pageStates
)

var (
	pageMarks = [pageStates]mark{{hollow, draw.Orange}, {half, draw.Blue}, {square, draw.Blue}, {diamond, draw.Green}, {disc, draw.Sky}}
	pageWords = [pageStates]string{"stale", "replaying", "redone", "recovered by a query", "recovered in the background"}
)

func pageState(cell *result.Cell, at float64) int {
	switch {
	case cell.By == "" || at < cell.StartS:
		return stale
	case at < cell.DoneS:
		return replaying
	case cell.By == result.ByQuery:
		return byQuery
	case cell.By == result.ByBackground:
		return inBackground
	}
	return redone
}

// pageKeys explains the states that the cells pass through.
func pageKeys(cells []result.Cell) []chip {
	var seen [pageStates]bool
	for i := range cells {
		seen[stale], seen[replaying], seen[pageState(&cells[i], End)] = true, true, true
	}
	var keys []chip
	for state, words := range pageWords {
		if seen[state] {
			keys = append(keys, key(pageMarks[state].draw, words))
		}
	}
	return keys
}

func (s *sheet) pageGrid(g grid, lane int, cells []result.Cell) {
	shown := make([]*result.Cell, g.count)
	for i := range shown {
		cell := &cells[g.source(i, len(cells))]
		shown[i] = cell
		s.target(Hit{Part: PartPage, Lane: lane, Page: cell.Page, Box: g.slot(i)}, func(_, at float64) string {
			state := pageState(cell, at)
			tip := fmt.Sprintf("%s\n%s in the WAL\n%s", pageName(cell.Page), report.Counted(int64(cell.Records), "record"), pageWords[state])
			if state > replaying {
				tip += " at " + report.Seconds(cell.DoneS)
			}
			return tip
		})
	}
	paint := g.animate(pageMarks[:])
	s.moving = append(s.moving, func(on draw.Surface, at float64) {
		paint(on, func(i int) int { return pageState(shown[i], at) })
	})
}

// pageSummary counts the cells by state.
func pageSummary(cells []result.Cell, at float64) string {
	var counts [pageStates]int
	for i := range cells {
		counts[pageState(&cells[i], at)]++
	}
	var parts []string
	for state, n := range counts {
		if n > 0 {
			parts = append(parts, report.Percent(float64(n)/float64(len(cells)))+" "+pageWords[state])
		}
	}
	return report.List(parts)
}

// PageMap shows the pages that the WAL changes, as each lane brings them up to date.
type PageMap struct{ Lanes []result.Recovery }

func (m PageMap) title() string { return "Pages during recovery" }

func (m PageMap) layOut(s *sheet) {
	const gap = 24
	across := max(1, min(len(m.Lanes), int((s.width()+gap)/(300+gap))))
	width := (s.width()+gap)/float64(across) - gap
	var all []result.Cell
	top, placed := s.y, 0
	for lane := range m.Lanes {
		r := &m.Lanes[lane]
		cells := cellsOf(r)
		if len(cells) == 0 {
			continue
		}
		if placed%across == 0 {
			top = s.y
		}
		x := s.left + float64(placed%across)*(width+gap)
		placed++
		s.text(x, top+14, headingFont.Fit(report.LaneName(r), width), headingFont, draw.Ink)
		g := fitGrid(draw.Box{X: x, Y: top + 42, W: width, H: 240}, len(cells), 9, 22)
		s.pageGrid(g, lane, cells)
		baseline := top + 32
		s.moving = append(s.moving, func(on draw.Surface, at float64) {
			on.Text(draw.Label{Text: smallFont.Fit(pageProgress(r, cells, at), width), X: x, Y: baseline, Font: smallFont, Color: draw.Muted})
		})
		s.y = max(s.y, g.y+g.height()+12)
		s.figure.Duration = max(s.figure.Duration, laneEnd(r))
		s.describe(pagesText(r, cells))
		all = append(all, cells...)
	}
	if placed == 0 {
		s.empty("There are no pages to show.")
		return
	}
	s.legend(pageKeys(all)...)
	s.note("Each mark is one page, from an even sample of those that the WAL changes.")
}

func pagesText(r *result.Recovery, cells []result.Cell) string {
	if !r.Opened {
		return fmt.Sprintf("%s never opens. In the end its pages are %s.", report.LaneName(r), pageSummary(cells, End))
	}
	return fmt.Sprintf("%s: as it opens, its pages are %s. In the end they are %s.", report.LaneName(r), pageSummary(cells, r.AcceptsAtS()), pageSummary(cells, End))
}

func pageProgress(r *result.Recovery, cells []result.Cell, at float64) string {
	current := 0
	for i := range cells {
		if pageState(&cells[i], at) > replaying {
			current++
		}
	}
	server := "open"
	switch {
	case report.IsCatchUp(r) && (!r.Opened || at < r.AcceptsAtS()):
		server = "catching up"
	case isDown(outages(r, math.Inf(1)), at):
		server = "down"
	}
	return fmt.Sprintf("Server %s · %s of pages up to date", server, report.Percent(float64(current)/float64(len(cells))))
}

func cellsOf(r *result.Recovery) []result.Cell {
	if r == nil || r.Trace == nil {
		return nil
	}
	return r.Trace.Cells
}
