package report

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// MailWidth is the widest line of text that a mailing list leaves unbroken.
const MailWidth = 72

// gutter is the spaces between two columns.
const gutter = 2

// oneLine keeps users' text from starting a line or steering a terminal.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Text writes the table within MailWidth, in as many blocks as its columns
// need. A line is longer only where a break would spoil it: in a figure, a row's name, or the command to reproduce it.
func (t Table) Text(from Provenance) string {
	nameWidth := 0
	for _, row := range t.Rows {
		nameWidth = max(nameWidth, length(row.Name))
	}
	var out strings.Builder
	var block []textColumn
	used := nameWidth
	for i := range t.Columns {
		column := t.textColumn(i, MailWidth-nameWidth-gutter)
		if len(block) > 0 && used+gutter+column.width > MailWidth {
			t.writeBlock(&out, nameWidth, block)
			block, used = nil, nameWidth
		}
		block = append(block, column)
		used += gutter + column.width
	}
	if len(block) > 0 {
		t.writeBlock(&out, nameWidth, block)
	}
	for _, note := range t.Notes {
		out.WriteString(Wrap(note) + "\n\n")
	}
	out.WriteString(Wrap(from.Statement()+" To reproduce:") + "\n  " + oneLine(from.Reproduce) + "\n")
	return out.String()
}

type textColumn struct {
	heading, cells []string
	width          int
}

// textColumn is as wide as its cells, and as the words of its heading that fit in room.
func (t Table) textColumn(index, room int) textColumn {
	var column textColumn
	for _, row := range t.Rows {
		cell := oneLine(row.Cells[index].String())
		column.cells = append(column.cells, cell)
		column.width = max(column.width, length(cell))
	}
	for word := range strings.FieldsSeq(t.Columns[index]) {
		column.width = max(column.width, min(length(word), room))
	}
	column.heading = wrap(t.Columns[index], max(1, column.width))
	return column
}

func (t Table) writeBlock(out *strings.Builder, nameWidth int, block []textColumn) {
	line := func(name string, cell func(textColumn) string) {
		text := name + strings.Repeat(" ", nameWidth-length(name))
		for _, column := range block {
			text += strings.Repeat(" ", gutter+column.width-length(cell(column))) + cell(column)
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
		rest = rest[end:]
		if len(rest) > 0 && rest[0] == ' ' {
			rest = rest[1:]
		}
	}
	return lines
}

func length(text string) int { return utf8.RuneCountInString(text) }
