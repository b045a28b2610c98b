package report

import (
	"encoding/csv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MailWidth is the widest line of text that a mailing list leaves unbroken.
const MailWidth = 72

// Markdown writes the table with its provenance under it.
func (t Table) Markdown(from Provenance) string {
	var out strings.Builder
	line := func(first string, rest []string) {
		out.WriteString("| " + markdownText(first))
		for _, cell := range rest {
			out.WriteString(" | " + markdownText(cell))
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
	out.WriteString("\n" + markdownText(from.Statement()) + " To reproduce:\n\n    " + oneLine(from.Reproduce) + "\n")
	return out.String()
}

func markdownText(text string) string {
	var out strings.Builder
	for _, r := range oneLine(text) {
		if strings.ContainsRune("\\`*_[]<>|&~$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// oneLine keeps users' text from starting a line or steering a terminal.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Text writes the table within MailWidth, in as many blocks as its columns
// need. Only the command to reproduce it may be longer, since a break would spoil it.
func (t Table) Text(from Provenance) string {
	const gutter = 2
	nameWidth := 0
	for _, row := range t.Rows {
		nameWidth = max(nameWidth, length(row.Name))
	}
	var out strings.Builder
	var block []textColumn
	used := nameWidth
	for i := range t.Columns {
		column := t.textColumn(i, MailWidth-nameWidth-gutter)
		if used += gutter + column.width; used > MailWidth {
			t.writeBlock(&out, nameWidth, block)
			block, used = nil, nameWidth+gutter+column.width
		}
		block = append(block, column)
	}
	if len(block) > 0 {
		t.writeBlock(&out, nameWidth, block)
	}
	out.WriteString(Wrap(from.Statement()+" To reproduce:") + "\n  " + oneLine(from.Reproduce) + "\n")
	return out.String()
}

type textColumn struct {
	heading, cells []string
	width          int
}

func (t Table) textColumn(index, widest int) textColumn {
	var column textColumn
	for _, row := range t.Rows {
		cell := []rune(oneLine(row.Cells[index].String()))
		cell = cell[:min(len(cell), widest)]
		column.cells = append(column.cells, string(cell))
		column.width = max(column.width, len(cell))
	}
	for word := range strings.FieldsSeq(t.Columns[index]) {
		column.width = max(column.width, min(length(word), widest))
	}
	column.heading = wrap(t.Columns[index], max(1, column.width))
	return column
}

func (t Table) writeBlock(out *strings.Builder, nameWidth int, block []textColumn) {
	line := func(name string, cell func(textColumn) string) {
		text := name + strings.Repeat(" ", nameWidth-length(name))
		for _, column := range block {
			text += strings.Repeat(" ", 2+column.width-length(cell(column))) + cell(column)
		}
		out.WriteString(strings.TrimRight(text, " ") + "\n")
	}
	height := 0
	for _, column := range block {
		height = max(height, len(column.heading))
	}
	for above := height; above > 0; above-- {
		line("", func(c textColumn) string {
			if above > len(c.heading) {
				return ""
			}
			return c.heading[len(c.heading)-above]
		})
	}
	line("", func(c textColumn) string { return strings.Repeat("-", c.width) })
	for i, row := range t.Rows {
		line(row.Name, func(c textColumn) string { return c.cells[i] })
	}
	out.WriteString("\n")
}

// Wrap breaks a paragraph into lines within MailWidth.
func Wrap(text string) string { return WrapTo(text, MailWidth) }

// WrapTo breaks a paragraph into lines within a width.
func WrapTo(text string, width int) string { return strings.Join(wrap(text, width), "\n") }

func wrap(text string, width int) []string {
	var lines []string
	for rest := []rune(oneLine(text)); len(rest) > 0; {
		end := min(width, len(rest))
		for at := end; end < len(rest) && at > 0; at-- {
			if rest[at] == ' ' {
				end = at
				break
			}
		}
		lines = append(lines, string(rest[:end]))
		if rest = rest[end:]; len(rest) > 0 && rest[0] == ' ' {
			rest = rest[1:]
		}
	}
	return lines
}

func length(text string) int { return utf8.RuneCountInString(text) }

// CSV writes one record for each lane, with unrounded figures and the provenance in the last two fields.
func (t Table) CSV(from Provenance) string {
	header := []string{"Lane"}
	if from.Real {
		header[0] = "Figure"
	}
	for _, row := range t.Rows {
		if row.Unit != "" {
			row.Name += " (" + row.Unit + ")"
		}
		header = append(header, row.Name)
	}
	records := [][]string{append(header, "Source", "To reproduce")}
	for i, name := range t.Columns {
		record := []string{name}
		for _, row := range t.Rows {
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
	if field = oneLine(field); strings.IndexAny(field, "=+-@") == 0 {
		return "'" + field
	}
	return field
}

// Forms are the ways to write a table, by name.
var Forms = map[string]func(Table, Provenance) string{"text": Table.Text, "markdown": Table.Markdown, "csv": Table.CSV}
