package scenario

import (
	"fmt"
	"slices"
	"strings"

	"walsim/engine/config"
	"walsim/engine/recovery/strategy"
)

// Group is the object of a scenario file that a field stands in.
type Group string

// The groups.
const (
	TopLevel      Group = ""
	WorkloadGroup Group = "workload"
	CrashGroup    Group = "crash"
	SettingsGroup Group = "settings"
	DiskGroup     Group = "disk"
	HostGroup     Group = "host"
	ResumeGroup   Group = "resume"
	PricesGroup   Group = "prices"
	StandbyGroup  Group = "standby"
	ArchiveGroup  Group = "archive"
	TargetGroup   Group = "target"
)

// groups lists the objects, in the order of a file.
var groups = []Group{WorkloadGroup, CrashGroup, SettingsGroup, DiskGroup, HostGroup, ResumeGroup, PricesGroup, StandbyGroup, ArchiveGroup, TargetGroup}

// Field describes one settable name.
type Field struct {
	Name  string // dotted, as "disk.iops", but bare for a PostgreSQL setting
	Group Group
	config.Domain
	// Default is empty if there is none, or if it depends on other fields. Help then says.
	Default string
	Help    string
	// PerLane says that a lane may have its own value.
	PerLane bool
	// Routes lists those that use the field, if it is part of a Route.
	Routes []Via
	// ShapesHistory says that a lane with its own value gets a workload and a crash of its own.
	ShapesHistory bool
	// Origin says, for a setting, whether PostgreSQL has it.
	Origin strategy.Origin

	// byProfile says that the disk's profile may allow less than the Domain does.
	byProfile bool
	// words name some of the Domain's numbers.
	words []config.Value

	get func(*Scenario) string        // "" if not written
	put func(*Scenario, config.Value) // the zero Value clears it
}

// Key is the field's name within its group.
func (f Field) Key() string { return strings.TrimPrefix(f.Name, string(f.Group)+".") }

// path is the field's place in a file.
func (f Field) path() string {
	if f.Group == SettingsGroup {
		return "settings." + f.Name
	}
	return f.Name
}

// FindField looks a field up, in any letter case. A setting may have "settings." before it.
func FindField(name string) (Field, bool) {
	at := slices.IndexFunc(Fields, func(f Field) bool {
		return strings.EqualFold(f.Name, name) || strings.EqualFold(f.path(), name)
	})
	if at < 0 {
		return Field{}, false
	}
	return Fields[at], true
}

// Parse is the Domain's, but leaves the range of a disk's figure to Resolve,
// which knows the profile and quotes its rules.
func (f Field) Parse(text string) (config.Value, error) {
	if f.byProfile {
		wider := f.Domain
		wider.Min, wider.Max = 0, 1000*f.Max
		if value, err := wider.Parse(text); err == nil && value.Number > 0 {
			return value, nil
		}
	}
	value, err := f.Domain.Parse(text)
	for _, word := range f.words {
		if strings.EqualFold(strings.TrimSpace(text), word.Text) {
			return word, nil
		}
		if err != nil {
			err = fmt.Errorf("%w, or %s", err, word.Text)
		}
	}
	return value, err
}

// set stores text if the field allows it. The error names the field after prefix.
func (f Field) set(s *Scenario, prefix, text string) error {
	value, err := f.Parse(text)
	if err != nil {
		return faultf(prefix+f.Name, "%v", err)
	}
	f.put(s, value)
	return nil
}

func (f Field) clear(s *Scenario) { f.put(s, config.Value{}) }

func (g Group) keys() []string {
	var keys []string
	for _, field := range Fields {
		if field.Group == g {
			keys = append(keys, field.Key())
		}
	}
	return keys
}
