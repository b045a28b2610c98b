package lesson

import (
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"walsim/web/report"
)

type kind uint8

const (
	numberKind kind = iota
	wordsKind
	truthKind
)

// value is what a formula gives.
type value struct {
	kind   kind
	number float64
	unit   unit // of a number
	words  string
	truth  bool
}

func number(n float64) value          { return value{kind: numberKind, number: n} }
func measure(n float64, u unit) value { return value{kind: numberKind, number: n, unit: u} }
func words(text string) value         { return value{kind: wordsKind, words: text} }
func truth(holds bool) value          { return value{kind: truthKind, truth: holds} }

const maxFormula = 400

func (f *Facts) evaluate(formula string) (value, error) {
	if utf8.RuneCountInString(formula) > maxFormula {
		return value{}, fmt.Errorf("a formula is longer than the limit of %d characters", maxFormula)
	}
	p := parser{rest: formula, values: f.values}
	p.advance()
	v := p.expression(0)
	if p.token != "" {
		p.fail("unexpected %q", p.token)
	}
	if p.err != nil {
		return v, fmt.Errorf("in %q: %w", formula, p.err)
	}
	return v, nil
}

func (f *Facts) holds(condition string) (bool, error) {
	v, err := f.evaluate(condition)
	if err == nil && v.kind != truthKind {
		err = fmt.Errorf("%q is neither true nor false", condition)
	}
	return v.truth, err
}

var formats = map[string]func(float64) string{
	"number": report.Number, "seconds": report.Seconds, "percent": report.Percent, "times": report.Times,
	"ms":      report.Milliseconds,
	"bytes":   func(n float64) string { return report.Bytes(int64(n)) },
	"bytes/s": func(n float64) string { return report.Bytes(int64(n)) + "/s" },
}

// figure is a formula's value, written out.
type figure struct {
	number       float64
	text, format string
}

// figure evaluates "formula" or "formula | format". The format is otherwise that of the value's unit.
func (f *Facts) figure(text string) (figure, error) {
	formula, format, chosen := strings.Cut(text, "|")
	formula, format = strings.TrimSpace(formula), strings.TrimSpace(format)
	v, err := f.evaluate(formula)
	if !chosen {
		format = v.unit.format()
	}
	switch {
	case err != nil:
		return figure{}, err
	case formats[format] == nil:
		return figure{}, fmt.Errorf("unknown format %q: use number, seconds, ms, bytes, bytes/s, percent or times", format)
	case v.kind == truthKind:
		return figure{}, fmt.Errorf("%q is true or false, and no figure", formula)
	case v.kind == wordsKind:
		return figure{0, v.words, format}, nil
	case math.IsNaN(v.number) || math.IsInf(v.number, 0):
		return figure{0, "?", format}, nil
	}
	return figure{v.number, formats[format](v.number), format}, nil
}

func inName(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

func isName(name string) bool {
	return strings.IndexFunc(name, unicode.IsLetter) == 0 && !strings.ContainsFunc(name, func(r rune) bool { return !inName(r) })
}
