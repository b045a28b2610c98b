package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// operators are listed from the loosest to the tightest.
var operators = [][]string{{"or"}, {"and"}, {"<", "<=", ">", ">=", "=", "==", "!="}, {"+", "-"}, {"*", "/"}}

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

// advance reads the next token, and returns the one before it.
func (p *parser) advance() string {
	left, rest := p.token, strings.TrimSpace(p.rest)
	end := len(rest) - len(strings.TrimLeftFunc(rest, func(r rune) bool { return inName(r) || r == '.' }))
	switch {
	case end > 0 || rest == "":
	case rest[0] == '\'':
		end = 2 + strings.IndexByte(rest[1:], '\'')
	case strings.IndexAny(rest, "<>!=") == 0 && strings.HasPrefix(rest[1:], "="):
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
		v, err = apply(operator, v, p.expression(level+1))
		if err != nil {
			p.fail("%q %w", operator, err)
		}
	}
	return v
}

func (p *parser) operand() value {
	token := p.advance()
	if v, known := p.values[token]; known {
		v.unit = unitOf(token)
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
	case token == "-", token == "+":
		v, err := apply(token, number(0), p.operand())
		if err != nil {
			p.fail("%q needs a number after it", token)
		}
		return v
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
		if operator == "or" {
			return truth(a.truth || b.truth), nil
		}
		return truth(a.truth && b.truth), nil
	case "=", "==", "!=":
		if a.kind != b.kind {
			return a, errors.New("needs the same kind of thing on each side")
		}
		a.unit = b.unit // so that a figure can equal a bare number
		return truth((a == b) == (operator != "!=")), nil
	}
	if a.kind != numberKind || b.kind != numberKind {
		return a, errors.New("needs a number on each side")
	}
	x, y := a.number, b.number
	shared := cmp.Or(b.unit, a.unit) // a bare number takes the other's
	return map[string]value{
		"+": measure(x+y, shared), "-": measure(x-y, shared),
		"*": measure(x*y, a.unit.times(b.unit)), "/": measure(x/y, a.unit.over(b.unit)),
		"<": truth(x < y), "<=": truth(x <= y), ">": truth(x > y), ">=": truth(x >= y),
	}[operator], nil
}
