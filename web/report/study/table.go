package study

import (
	"slices"
	"strconv"
	"strings"

	"walsim/sim/run/experiment"
	"walsim/web/report"
)

// Table has a row for each point. With no axis, it has one for each measure.
func (s Sweep) Table() report.Table {
	var table report.Table
	for lane := range s.Lanes {
		table.Columns = append(table.Columns, s.laneName(lane))
	}
	if len(s.Contest.Challengers) > 0 {
		table.Columns = append(table.Columns, "Lead")
	}
	if len(s.Axes) == 0 {
		for _, m := range experiment.Measures {
			if !m.OfRoutes || s.anyLane(usesSecondServer) {
				table.Rows = append(table.Rows, Sweep{s.Sweep, m}.row(m.Title, 0))
			}
		}
		return table
	}
	table.Columns = append(table.Columns, experiment.WALReplayed.Title)
	for i, p := range s.Points {
		row := s.row(strings.Join(p.Values, ", "), i)
		row.Cells = append(row.Cells, report.Cell{Text: s.walReplayed(i)})
		table.Rows = append(table.Rows, row)
	}
	return table
}

func (s Sweep) row(name string, point int) report.Row {
	row := report.Row{Name: name}
	for lane := range s.Lanes {
		_, text, _ := s.cell(point, lane)
		row.Cells = append(row.Cells, report.Cell{Text: text})
	}
	if len(s.Contest.Challengers) > 0 {
		v := s.Verdict(s.Measure, point)
		if v.Lane() >= 0 {
			row.Cells[v.Lane()].Text += " *"
		}
		row.Cells = append(row.Cells, report.Cell{Text: s.outcome(v)})
	}
	return row
}

// Caption says what the Table's rows and cells are.
func (s Sweep) Caption() string {
	var titles []string
	for _, axis := range s.Axes {
		titles = append(titles, axisTitle(axis))
	}
	caption := "Every measure"
	if titles != nil {
		caption = s.Measure.Title + " by " + report.List(titles)
	}
	if len(s.Contest.Challengers) > 0 {
		caption += " (* marks a winner)"
	}
	return caption
}

// JSON implements Answer.
func (s Sweep) JSON() ([]byte, error) { return indented(s.Report(s.Measure)) }

// Document implements Answer.
func (s Sweep) Document() Document {
	return Document{[]string{s.Headline(), s.breakEvenText(), strings.Join(s.Notes(), " "), s.Caption() + ":"}, s.Table()}
}

// CSV has a record for each lane of each run, with every measure unrounded.
func (s Sweep) CSV(from report.Provenance) string {
	var header []string
	for _, axis := range s.Axes {
		header = append(header, axis.Name)
	}
	header = append(header, "run_seed", "run_shrink", "lane", "verdict")
	for _, m := range experiment.Measures {
		header = append(header, m.Name)
	}
	records := [][]string{append(header, "Source", "To reproduce")}
	for i := range s.Points {
		p := &s.Points[i]
		for nth, outcome := range p.Runs() {
			for lane := range s.Lanes {
				record := slices.Clone(p.Values)
				record = append(record, strconv.FormatUint(p.Seed(nth), 10), strconv.Itoa(outcome.Shrink), s.laneName(lane), report.Verdict(&outcome.Recoveries[lane]))
				for _, m := range experiment.Measures {
					record = append(record, exact(m.Of(outcome, lane)))
				}
				records = append(records, append(record, from.Statement(), from.Reproduce))
			}
		}
	}
	return report.CSV(records)
}

func exact(value float64, ok bool) string {
	if !ok {
		return ""
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
