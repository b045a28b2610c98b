// Package strategy is the table of the ways of recovering. A row says what its
// strategy can do, and rows combine with "+" into a Set that can do all of it.
package strategy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"walsim/internal/usertext"
)

// Set is a combination of strategies: a bit for each row of the Table after the first.
type Set uint32

// Baseline is the empty Set: recovery as PostgreSQL is released.
const Baseline Set = 0

// ofRow is the Set of one row. For row 0 that is the Baseline.
func ofRow(row int) Set { return 1 << row >> 1 }

// Each lists the Table's strategies, one to a Set.
func Each() []Set {
	sets := make([]Set, len(Table))
	for row := range Table {
		sets[row] = ofRow(row)
	}
	return sets
}

// Parse reads names joined by "+", such as "on-demand+combined-reads".
func Parse(text string) (Set, error) {
	var set Set
	for name := range strings.SplitSeq(text, "+") {
		name = strings.TrimSpace(name)
		at := slices.IndexFunc(Table, func(info Info) bool { return strings.EqualFold(info.Name, name) })
		if at < 0 {
			return 0, fmt.Errorf("unknown strategy %q: use stock, or any of %s joined by +", usertext.Clip(name), strings.Join(Names()[1:], ", "))
		}
		set |= ofRow(at)
	}
	return set, nil
}

// Can reports whether any strategy in the set has the ability.
func (s Set) Can(ability Ability) bool {
	for row := range Table {
		if s&ofRow(row) != 0 && Table[row].Abilities&ability != 0 {
			return true
		}
	}
	return false
}

// ReplaysByPage reports whether the set may replay a page's records apart from the rest of the WAL.
func (s Set) ReplaysByPage() bool { return s.Can(DeferRedo | PromoteEarly) }

// In is the part of the set that applies to a mode.
func (s Set) In(mode Mode) Set {
	for row, info := range Table {
		if info.OnlyIn != "" && info.OnlyIn != mode {
			s &^= ofRow(row)
		}
	}
	return s
}

// Parts lists the strategies that s combines.
func (s Set) Parts() []Info {
	var parts []Info
	for row, info := range Table {
		if s&ofRow(row) != 0 || s == ofRow(row) {
			parts = append(parts, info)
		}
	}
	return parts
}

// Defaults lists the settings whose default differs under the set.
func (s Set) Defaults() map[string]string {
	defaults := map[string]string{}
	for _, info := range s.Parts() {
		maps.Copy(defaults, info.Defaults)
	}
	return defaults
}

// Origin is that of the least established part.
func (s Set) Origin() Origin {
	parts := s.Parts()
	return parts[len(parts)-1].Origin
}

// String is the form that Parse reads.
func (s Set) String() string { return s.join("+", func(i Info) string { return i.Name }) }

// Title is the name for a heading.
func (s Set) Title() string { return s.join(" + ", func(i Info) string { return i.Title }) }

// Summary is a sentence for each part.
func (s Set) Summary() string { return s.join(" ", func(i Info) string { return i.Summary }) }

// DefaultRace names the strategies that race where a scenario lists no lanes.
func DefaultRace() (names []string) {
	for _, info := range Table {
		if info.RacedByDefault {
			names = append(names, info.Name)
		}
	}
	return names
}

// Names lists the strategies of the Table.
func Names() []string {
	names := make([]string, len(Table))
	for i, info := range Table {
		names[i] = info.Name
	}
	return names
}

func (s Set) join(separator string, word func(Info) string) string {
	var words []string
	for _, info := range s.Parts() {
		words = append(words, word(info))
	}
	return strings.Join(words, separator)
}
