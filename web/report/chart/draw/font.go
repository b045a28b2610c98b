package draw

import (
	"strings"
	"unicode/utf8"
)

// family lists typefaces that share the widths below.
const family = "Helvetica,Arial,'Liberation Sans',sans-serif"

// Font is a size and weight of the one typeface.
type Font struct {
	Size float64
	Bold bool
}

// Advance widths of ASCII from the space on, in thousandths of the size.
var (
	regularWidths = [95]uint16{
		278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278,
		556, 556, 556, 556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556,
		1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556, 833, 722, 778,
		667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556,
		333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500, 222, 833, 556, 556,
		556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
	}
	boldWidths = [95]uint16{
		278, 333, 474, 556, 556, 889, 722, 238, 333, 333, 389, 584, 278, 333, 278, 278,
		556, 556, 556, 556, 556, 556, 556, 556, 556, 556, 333, 333, 584, 584, 584, 611,
		975, 722, 722, 722, 722, 667, 611, 778, 722, 278, 556, 722, 611, 833, 722, 778,
		667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 333, 278, 333, 584, 556,
		333, 556, 611, 556, 611, 556, 333, 611, 611, 278, 278, 556, 278, 889, 611, 611,
		611, 611, 389, 556, 333, 611, 556, 778, 556, 556, 500, 389, 280, 389, 584,
	}
)

// advance errs on the wide side for what the tables lack.
func (f Font) advance(r rune) float64 {
	thousandths := uint16(1250)
	switch {
	case r >= ' ' && r <= '~' && f.Bold:
		thousandths = boldWidths[r-' ']
	case r >= ' ' && r <= '~':
		thousandths = regularWidths[r-' ']
	case r == '·' || r == '’':
		thousandths = 333
	case r == '×' || r == '±' || r == '−' || r == '–' || r == 'µ':
		thousandths = 584
	case r < 0x2000:
		thousandths = 780
	case r < 0x10000:
		thousandths = 1000
	}
	return float64(thousandths) * f.Size / 1000
}

// Width is how wide text is.
func (f Font) Width(text string) float64 {
	width := 0.0
	for _, r := range text {
		width += f.advance(r)
	}
	return width
}

// Leading is the distance between baselines.
func (f Font) Leading() float64 { return float64(int(f.Size*1.3 + 0.5)) }

// fitting is how many bytes of text fit in width.
func (f Font) fitting(text string, width float64) int {
	for at, r := range text {
		width -= f.advance(r)
		if width < -1e-6 {
			return at
		}
	}
	return len(text)
}

// Fit returns text, cut short with an ellipsis if it is wider than width.
func (f Font) Fit(text string, width float64) string {
	if f.fitting(text, width) == len(text) {
		return text
	}
	kept := strings.TrimRight(text[:f.fitting(text, width-f.Width("…"))], " ")
	if kept == "" {
		return ""
	}
	return kept + "…"
}

// Wrap breaks text into lines no wider than width, at spaces where it can.
func (f Font) Wrap(text string, width float64) []string {
	var lines []string
	for text = strings.Join(strings.Fields(text), " "); text != ""; {
		end := f.fitting(text, width)
		if end < len(text) {
			if space := strings.LastIndexByte(text[:end+1], ' '); space > 0 {
				end = beforeNumber(text[:space])
			} else if end == 0 {
				_, end = utf8.DecodeRuneInString(text)
			}
		}
		lines = append(lines, text[:end])
		text = strings.TrimPrefix(text[end:], " ")
	}
	return lines
}

// beforeNumber is where a line ends if it leaves a closing number to go with its unit on the next.
func beforeNumber(line string) int {
	space := strings.LastIndexByte(line, ' ')
	if space > 0 && strings.TrimRight(line, "0123456789") != line && strings.Trim(line[space+1:], "0123456789.,") == "" {
		return space
	}
	return len(line)
}
