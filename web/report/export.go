package report

import "strings"

// Markdown writes the table with its provenance under it.
func (t Table) Markdown(from Provenance) string {
	var out strings.Builder
	line := func(first string, rest []string) {
		out.WriteString("| " + MarkdownText(first))
		for _, cell := range rest {
			out.WriteString(" | " + MarkdownText(cell))
		}
		out.WriteString(" |\n")
	}
	line("Figure", t.Columns)
	out.WriteString("|---|" + strings.Repeat("--:|", len(t.Columns)) + "\n")
	for _, row := range t.Rows {
		cells := make([]string, len(row.Cells))
		for i, cell := range row.Cells {
			cells[i] = cell.String()
		}
		line(row.Name, cells)
	}
	for _, note := range t.Notes {
		out.WriteString("\n" + MarkdownText(note) + "\n")
	}
	out.WriteString("\n" + MarkdownText(from.Statement()) + " To reproduce:\n\n    " + oneLine(from.Reproduce) + "\n")
	return out.String()
}

// MarkdownText keeps text on one line, and from being read as markup.
func MarkdownText(text string) string {
	var out strings.Builder
	for _, r := range oneLine(text) {
		if strings.ContainsRune("\\`*_[]<>|&~$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// Forms are the ways to write a table, by name.
var Forms = map[string]func(Table, Provenance) string{"text": Table.Text, "markdown": Table.Markdown, "csv": Table.CSV}
