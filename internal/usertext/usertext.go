// Package usertext holds what every reader of hand-written text needs.
package usertext

import (
	"bytes"
	"io"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader reads UTF-8, or the encoding that a byte-order mark announces.
func NewReader(source io.Reader) io.Reader {
	return transform.NewReader(source, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

// Decode is NewReader for a whole file.
func Decode(data []byte) ([]byte, error) { return io.ReadAll(NewReader(bytes.NewReader(data))) }

// Clip shortens text that a message quotes.
func Clip(text string) string {
	const most = 60
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// Or lists alternatives as a sentence does: "a, b or c".
func Or(words []string) string { return list(words, " or ") }

// And lists words as a sentence does: "a, b and c".
func And(words []string) string { return list(words, " and ") }

func list(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + conjunction + words[last]
}

// Decimal writes a number with commas between its thousands.
func Decimal(n float64, decimals int) string {
	digits := strconv.FormatFloat(math.Abs(n), 'f', decimals, 64)
	whole, _, _ := strings.Cut(digits, ".")
	for at := len(whole) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	if n < 0 && strings.Trim(digits, "0.") != "" {
		return "-" + digits
	}
	return digits
}
