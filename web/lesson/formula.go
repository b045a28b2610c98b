package lesson

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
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
	words  string
	truth  bool
}

func number(n float64) value  { return value{kind: numberKind, number: n} }
func words(text string) value { return value{kind: wordsKind, words: text} }
func truth(holds bool) value  { return value{kind: truthKind, truth: holds} }

const maxFormula = 400

func (f *Facts) evaluate(formula string) (value, error) {
	if len(formula) > maxFormula {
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
	"ms":    func(ms float64) string { return report.Seconds(ms / 1000) },
	"bytes": func(n float64) string { return report.Bytes(int64(n)) },
}

// figure evaluates "formula" or "formula | format", and writes the value.
func (f *Facts) figure(text string) (value, string, error) {
	formula, format := splitFormat(text)
	v, err := f.evaluate(formula)
	switch {
	case err != nil:
		return v, "", err
	case formats[format] == nil:
		return v, "", fmt.Errorf("unknown format %q: use number, seconds, ms, bytes, percent or times", format)
	case v.kind == truthKind:
		return v, "", fmt.Errorf("%q is true or false, and no figure", formula)
	case v.kind == wordsKind:
		return v, v.words, nil
	case math.IsNaN(v.number) || math.IsInf(v.number, 0):
		return number(0), "?", nil
	}
	return v, formats[format](v.number), nil
}

func splitFormat(text string) (formula, format string) {
	formula, format, chosen := strings.Cut(text, "|")
	if formula = strings.TrimSpace(formula); !chosen {
		return formula, formatOf(formula)
	}
	return formula, strings.TrimSpace(format)
}

// Unit is the name of the format that the bar's value is written in.
func (b Bar) Unit() string {
	_, format := splitFormat(b.Value)
	return format
}

// formatOf takes the unit from the last name in a formula.
func formatOf(formula string) string {
	switch {
	case strings.HasSuffix(formula, "_per_s"):
	case strings.HasSuffix(formula, "_s"):
		return "seconds"
	case strings.HasSuffix(formula, "_ms"):
		return "ms"
	case strings.HasSuffix(formula, "bytes"):
		return "bytes"
	}
	return "number"
}

func inName(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

func isName(name string) bool {
	return strings.IndexFunc(name, unicode.IsLetter) == 0 && !strings.ContainsFunc(name, func(r rune) bool { return !inName(r) })
}

// operators are listed from the loosest to the tightest.
var operators = [][]string{{"or"}, {"and"}, {"<", "<=", ">", ">=", "=", "!="}, {"+", "-"}, {"*", "/"}}

// parser evaluates as it reads, and keeps the first error.
type parser struct {
	token, rest string
	values      map[string]value
	err         error
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	p.token, p.rest = "", ""
}

// advance moves on a token, and returns the one that it leaves.
func (p *parser) advance() string {
	left, rest := p.token, strings.TrimSpace(p.rest)
	end := len(rest) - len(strings.TrimLeftFunc(rest, func(r rune) bool { return inName(r) || r == '.' }))
	switch {
	case end > 0 || rest == "":
	case rest[0] == '\'':
		end = 2 + strings.IndexByte(rest[1:], '\'')
	case strings.IndexAny(rest, "<>!") == 0 && strings.HasPrefix(rest[1:], "="):
		end = 2
	default:
		_, end = utf8.DecodeRuneInString(rest)
	}
	p.token, p.rest = rest[:end], rest[end:]
	return left
}

func (p *parser) expression(level int) value {
	if level == len(operators) {
		return p.operand()
	}
	v := p.expression(level + 1)
	for slices.Contains(operators[level], p.token) {
		operator := p.advance()
		var err error
		if v, err = apply(operator, v, p.expression(level+1)); err != nil {
			p.fail("%q %w", operator, err)
		}
	}
	return v
}

func (p *parser) operand() value {
	token := p.advance()
	if v, known := p.values[token]; known {
		return v
	}
	switch {
	case token == "":
		p.fail("it ends too soon")
	case token == "not":
		v := p.operand()
		if v.kind != truthKind {
			p.fail(`"not" needs something true or false`)
		}
		return truth(!v.truth)
	case token == "(":
		v := p.expression(0)
		if p.advance() != ")" {
			p.fail("a bracket is not closed")
		}
		return v
	case len(token) > 1 && token[0] == '\'':
		return words(token[1 : len(token)-1])
	default:
		if n, err := strconv.ParseFloat(token, 64); err == nil {
			return number(n)
		}
		p.fail("no figure is named %q", token)
	}
	return value{}
}

func apply(operator string, a, b value) (value, error) {
	switch operator {
	case "and", "or":
		if a.kind != truthKind || b.kind != truthKind {
			return a, errors.New("needs something true or false on each side")
		}
		return truth(a.truth && b.truth || operator == "or" && a.truth != b.truth), nil
	case "=", "!=":
		if a.kind != b.kind {
			return a, errors.New("needs the same kind of thing on each side")
		}
		return truth((a == b) == (operator == "=")), nil
	}
	if a.kind != numberKind || b.kind != numberKind {
		return a, errors.New("needs a number on each side")
	}
	x, y := a.number, b.number
	return map[string]value{
		"+": number(x + y), "-": number(x - y), "*": number(x * y), "/": number(x / y),
		"<": truth(x < y), "<=": truth(x <= y), ">": truth(x > y), ">=": truth(x >= y),
	}[operator], nil
}
