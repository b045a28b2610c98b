package report

import (
	"encoding/csv"
	"slices"
	"strings"
)

// CSV writes one record for each lane, with unrounded figures and the provenance in the last two fields.
func (t Table) CSV(from Provenance) string {
	header, rows := []string{"Lane"}, slices.Concat(t.Rows, t.Extra)
	if from.Real {
		header[0] = "Figure"
	}
	for _, row := range rows {
		if row.Unit != "" {
			row.Name += " (" + row.Unit + ")"
		}
		header = append(header, row.Name)
	}
	records := [][]string{append(header, "Source", "To reproduce")}
	for i, name := range t.Columns {
		record := []string{name}
		for _, row := range rows {
			record = append(record, row.Cells[i].Exact)
		}
		records = append(records, append(record, from.Statement(), from.Reproduce))
	}
	return CSV(records)
}

// CSV writes records in which no field is a formula. It may change them.
func CSV(records [][]string) string {
	for _, record := range records {
		for i, field := range record {
			record[i] = inert(field)
		}
	}
	var out strings.Builder
	_ = csv.NewWriter(&out).WriteAll(records) // a strings.Builder cannot fail
	return out.String()
}

// inert keeps a spreadsheet from taking a field for a formula.
func inert(field string) string {
	field = oneLine(field)
	if strings.IndexAny(field, "=+-@") == 0 {
		return "'" + field
	}
	return field
}
