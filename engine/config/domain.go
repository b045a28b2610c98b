package config

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"walsim/internal/usertext"
)

// Type is the sort of value that a Domain holds.
type Type string

// The types.
const (
	Bool    Type = "bool"
	Integer Type = "integer"
	Real    Type = "real"
	Enum    Type = "enum"
)

// Domain is a set of values, and the syntax that they are written in.
type Domain struct {
	Type Type
	// Unit is what a bare number counts, if the value may be written with a
	// unit: "B", "8kB", "MB", "ms" or "s".
	Unit     string
	Min, Max float64 // in Unit
	Choices  []string
	// Counts is for a value that has no Unit, since it prints as a bare number. It
	// lets the value be typed with one: "kB", "MB", "ns", "us", "ms", "s" or Cores.
	Counts string
	// PerSecond lets a rate be typed as "5MB/s".
	PerSecond bool

	unsimulated []string // choices that only PostgreSQL has
	cIntegers   bool     // a leading 0 is octal and 0x is hexadecimal, as in postgresql.conf
}

// Value is a member of a Domain.
type Value struct {
	Number float64 // in the domain's Unit; 1 or 0 for a Bool
	Text   string  // as SHOW prints it
}

// Parse reads a value. Its error says what is allowed.
func (d Domain) Parse(text string) (Value, error) {
	value, fault := d.parse(strings.Trim(strings.TrimSpace(text), `'"`)) // quoted, as in postgresql.conf
	if fault != "" {
		return Value{}, fmt.Errorf("%q %s: use %s", usertext.Clip(text), fault, d.Allowed())
	}
	return value, nil
}

func (d Domain) parse(text string) (value Value, fault string) {
	switch d.Type {
	case Bool:
		if value, ok := parseBool(text); ok {
			return value, ""
		}
	case Enum:
		word := text
		if value, ok := parseBool(text); ok && slices.Contains(d.Choices, value.Text) {
			word = value.Text
		}
		if at := slices.IndexFunc(d.Choices, func(choice string) bool { return strings.EqualFold(choice, word) }); at >= 0 {
			return Value{Text: d.Choices[at]}, ""
		}
		if slices.Contains(d.unsimulated, strings.ToLower(text)) {
			return Value{}, "is a choice in PostgreSQL that walsim does not simulate"
		}
	default:
		number, fault := d.parseNumber(text)
		if fault == "" && (number < d.Min || number > d.Max) {
			fault = "is out of range"
		}
		if number == 0 {
			number = 0 // never negative zero
		}
		return Value{number, d.Format(number)}, fault
	}
	return Value{}, "is not allowed"
}

// parseBool takes any unambiguous prefix of the usual words.
func parseBool(text string) (Value, bool) {
	text = strings.ToLower(text)
	begins := func(word string) bool { return strings.HasPrefix(word, text) }
	on := slices.ContainsFunc([]string{"on", "true", "yes", "1"}, begins)
	off := slices.ContainsFunc([]string{"off", "false", "no", "0"}, begins)
	if on {
		return Value{1, "on"}, !off
	}
	return Value{0, "off"}, off
}

// Format writes a number of the domain's Unit in the largest unit that divides it.
func (d Domain) Format(number float64) string {
	if number > 0 {
		for _, unit := range slices.Backward(unitsLike(d.Unit)) {
			if count := number * d.UnitSize() / unit.size; count == math.Trunc(count) {
				return strconv.FormatFloat(count, 'f', -1, 64) + unit.name
			}
		}
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// Range gives the values in a few words, for a table or a hint.
func (d Domain) Range() string {
	switch d.Type {
	case Bool:
		return "on or off"
	case Enum:
		return usertext.Or(d.Choices)
	}
	return d.Format(d.Min) + " to " + d.Format(d.Max)
}

// Allowed gives the values and their syntax, for an error.
func (d Domain) Allowed() string {
	base := cmp.Or(d.Unit, d.Counts)
	switch units := unitsLike(base); {
	case units != nil:
		return fmt.Sprintf("%s, in %s (a bare number counts %s)", d.Range(), usertext.Or(unitNames(units)), base)
	case d.Type == Integer:
		return "a whole number from " + d.Range()
	case d.Type == Real:
		return "a number from " + d.Range()
	}
	return d.Range()
}
