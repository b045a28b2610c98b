package lesson

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Glossary maps terms to what they mean.
type Glossary map[string]string

//go:embed glossary.json
var glossaryFile []byte

// Terms is the glossary that every lesson shares. The caller must not change it.
var Terms = sync.OnceValue(func() (terms Glossary) {
	if err := json.Unmarshal(glossaryFile, &terms); err != nil {
		panic(err) // built in, and read by this package's test
	}
	return terms
})

var sharedTerms = sync.OnceValue(func() Glossary { return Terms().folded() })

// fold goes by way of capitals, since some letters have two small forms, as Σ has.
func fold(term string) string { return strings.ToLower(strings.ToUpper(term)) }

// folded is the glossary with each term in one letter case, for define.
func (g Glossary) folded() Glossary {
	lower := Glossary{}
	for _, term := range slices.Sorted(maps.Keys(g)) {
		lower[fold(term)] = g[term]
	}
	return lower
}

// define looks a term up, in any letter case and with or without a plural's "s".
func (g Glossary) define(term string) (meaning string, found bool) {
	term = fold(term)
	meaning, found = g[term]
	if !found {
		meaning, found = g[strings.TrimSuffix(term, "s")]
	}
	return meaning, found
}

// Role is what a stretch of text is.
type Role uint8

// The roles.
const (
	Plain  Role = iota
	Code        // `shared_buffers`
	Term        // [WAL], or [the log|WAL]
	Figure      // {stock.redo_s}, or {a.redo_s / b.redo_s | times}
)

// Span is a stretch of a paragraph. Its text is never markup.
type Span struct {
	Role    Role
	Text    string
	Meaning string // of a Term
}

// Fill splits each paragraph of one of the lesson's steps into spans.
// While facts is nil, an ellipsis stands for each figure.
func (l *Lesson) Fill(step Step, facts *Facts) [][]Span {
	// Each mention of a term carries its meaning. Past this many bytes of them, only the first does.
	room, explained := 4*MaxBytes, map[string]bool{}
	paragraphs := make([][]Span, len(step.Text))
	for i, text := range step.Text {
		paragraphs[i], _ = l.spans(text, facts) // checked by Parse
		for at, span := range paragraphs[i] {
			room -= len(span.Meaning)
			if room < 0 && span.Role == Term && explained[span.Meaning] {
				paragraphs[i][at] = Span{Text: span.Text}
			}
			explained[span.Meaning] = true
		}
	}
	return paragraphs
}

func (l *Lesson) spans(paragraph string, facts *Facts) ([]Span, error) {
	const openers, closers = "`[{", "`]}" // in the order of Code, Term and Figure
	var spans []Span
	for paragraph != "" {
		at := strings.IndexAny(paragraph, openers)
		if at < 0 {
			return append(spans, Span{Text: paragraph}), nil
		}
		if at > 0 {
			spans = append(spans, Span{Text: paragraph[:at]})
		}
		which := strings.IndexByte(openers, paragraph[at])
		inside, rest, closed := strings.Cut(paragraph[at+1:], closers[which:which+1])
		if !closed {
			return nil, fmt.Errorf("the %c before %.30q is never closed", openers[which], inside)
		}
		span, err := l.span(Code+Role(which), inside, facts)
		if err != nil {
			return nil, err
		}
		spans, paragraph = append(spans, span), rest
	}
	return spans, nil
}

func (l *Lesson) span(role Role, inside string, facts *Facts) (span Span, err error) {
	span = Span{Role: role, Text: inside}
	switch {
	case role == Term:
		shown, term, renamed := strings.Cut(inside, "|")
		if !renamed {
			term = shown
		}
		var found bool
		span.Meaning, found = l.Terms.define(term)
		if !found {
			span.Meaning, found = sharedTerms().define(term)
		}
		span.Text = shown
		if !found {
			err = fmt.Errorf(`%q is not in the glossary: add it to the lesson's "terms"`, term)
		}
	case role == Figure && facts == nil:
		span.Text = "…"
	case role == Figure:
		var shown figure
		shown, err = facts.figure(inside)
		span.Text = shown.text
	}
	return span, err
}
