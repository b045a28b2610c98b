package serverlog

import (
	"regexp"
	"strconv"
	"sync"

	"walsim/engine/format/pg"
)

// Pattern gives a regular expression. It is compiled at its first use, so that a command that reads no log starts sooner.
type Pattern func() *regexp.Regexp

// NewPattern takes what regexp.MustCompile does.
func NewPattern(expression string) Pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// LSNPattern matches a position in lower case, with a group for each half.
const LSNPattern = `([0-9a-f]{1,8})/([0-9a-f]{1,8})\b`

// FindLSN reads the position that the pattern's first two groups hold. It is 0 if there is none.
func (p Pattern) FindLSN(text string) pg.LSN {
	m := p().FindStringSubmatch(text)
	if m == nil {
		return 0
	}
	high, _ := strconv.ParseUint(m[1], 16, 32) // the pattern allows nothing else
	low, _ := strconv.ParseUint(m[2], 16, 32)
	return pg.LSN(high<<32 | low)
}
