package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"walsim/engine/host"
	"walsim/engine/recovery/strategy"
)

// Setting describes one line of postgresql.conf.
type Setting struct {
	Name string
	Domain
	Default string
	Help    string
	// Origin says whether PostgreSQL has the setting.
	Origin strategy.Origin
	// ShapesHistory marks a setting that does its work before a crash, and so decides what the crash leaves to recover.
	ShapesHistory bool

	store func(*Settings, Value)
}

// Find looks a setting up, in any letter case.
func Find(name string) (Setting, bool) {
	at := slices.IndexFunc(Table, func(s Setting) bool { return strings.EqualFold(s.Name, name) })
	if at < 0 {
		return Setting{}, false
	}
	return Table[at], true
}

// Defaults is the configuration of a server that sets nothing.
func Defaults() Settings { return defaults() }

var defaults = sync.OnceValue(func() Settings {
	var settings Settings
	for _, setting := range Table {
		if err := settings.Set(setting.Name, setting.Default); err != nil {
			panic(err)
		}
	}
	return settings
})

// Set changes one setting to a value in PostgreSQL's syntax.
func (s *Settings) Set(name, text string) error {
	setting, ok := Find(name)
	if !ok {
		return errors.New("unknown setting")
	}
	value, err := setting.Parse(text)
	if err == nil {
		setting.store(s, value)
	}
	return err
}

// Check applies the rules that a range cannot express. It names the setting at fault.
func (s *Settings) Check() (name string, err error) {
	bytes := Domain{Type: Integer, Unit: "B"}
	twoSegments := fmt.Errorf("must hold two WAL segments: use at least %s, or a smaller wal_segment_size", bytes.Format(float64(2*s.WALSegmentSize)))
	switch {
	case s.WALSegmentSize&(s.WALSegmentSize-1) != 0:
		return "wal_segment_size", errors.New("use a power of two from 1MB to 1GB")
	case s.MinWALSize < 2*s.WALSegmentSize:
		return "min_wal_size", twoSegments
	case s.MaxWALSize < 2*s.WALSegmentSize:
		return "max_wal_size", twoSegments
	}
	return "", nil
}

// slot is a Domain and the place in Settings that its values go to.
type slot struct {
	Domain
	store func(*Settings, Value)
}

func integers(unit string, low, high float64) Domain {
	return Domain{Type: Integer, Unit: unit, Min: low, Max: high, cIntegers: true}
}

func boolean(field func(*Settings) *bool) slot {
	return slot{Domain{Type: Bool}, func(s *Settings, v Value) { *field(s) = v.Number != 0 }}
}

// either stores whether any but the first choice was made.
func either(field func(*Settings) *bool, choices ...string) slot {
	return slot{Domain{Type: Enum, Choices: choices}, func(s *Settings, v Value) { *field(s) = v.Text != choices[0] }}
}

func enum[T ~string](field func(*Settings) *T, choices ...T) slot {
	domain := Domain{Type: Enum}
	for _, choice := range choices {
		domain.Choices = append(domain.Choices, string(choice))
	}
	return slot{domain, func(s *Settings, v Value) { *field(s) = T(v.Text) }}
}

// without names the choices that PostgreSQL has and walsim lacks.
func (s slot) without(choices ...string) slot {
	s.unsimulated = choices
	return s
}

// count stores a number of its own unit: pages for "8kB".
func count(field func(*Settings) *int, unit string, low, high float64) slot {
	return slot{integers(unit, low, high), func(s *Settings, v Value) { *field(s) = int(v.Number) }}
}

// measure stores bytes or nanoseconds.
func measure[T int64 | host.Time](field func(*Settings) *T, unit string, low, high float64) slot {
	domain := integers(unit, low, high)
	return slot{domain, func(s *Settings, v Value) { *field(s) = T(v.Number) * T(domain.UnitSize()) }}
}

func fraction(field func(*Settings) *float64, low, high float64) slot {
	return slot{Domain{Type: Real, Min: low, Max: high}, func(s *Settings, v Value) { *field(s) = v.Number }}
}

func define(origin strategy.Origin) func(name, byDefault string, slot slot, help string) Setting {
	return func(name, byDefault string, slot slot, help string) Setting {
		return Setting{Name: name, Domain: slot.Domain, Default: byDefault, Help: help, Origin: origin, store: slot.store}
	}
}

func shapesHistory(setting Setting) Setting {
	setting.ShapesHistory = true
	return setting
}
