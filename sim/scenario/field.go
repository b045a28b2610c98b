package scenario

import (
	"slices"
	"strconv"
	"strings"

	"walsim/engine/config"
	"walsim/engine/strategy"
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
)

// Groups lists the objects, in the order of a file.
var Groups = []Group{WorkloadGroup, CrashGroup, SettingsGroup, DiskGroup, HostGroup, ResumeGroup}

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
	// Origin says, for a setting, whether PostgreSQL has it.
	Origin strategy.Origin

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

// set stores text if the field allows it. The error names the field after prefix.
func (f Field) set(s *Scenario, prefix, text string) error {
	value, err := f.Parse(text)
	if err != nil {
		return faultf(prefix+f.Name, "%v", err)
	}
	f.put(s, value)
	return nil
}

func (g Group) keys() []string {
	var keys []string
	for _, field := range Fields {
		if field.Group == g {
			keys = append(keys, field.Key())
		}
	}
	return keys
}

type numeric interface {
	~int | ~int64 | ~uint64 | ~float64
}

// number is a field whose zero means "not written".
func number[T numeric](domain config.Domain, at func(*Scenario) *T) Field {
	return Field{
		Domain: domain,
		get: func(s *Scenario) string {
			if *at(s) == 0 {
				return ""
			}
			return domain.Format(float64(*at(s)))
		},
		put: func(s *Scenario, v config.Value) { *at(s) = T(v.Number) },
	}
}

// optional is a field for which zero is a value of its own.
func optional[T numeric](domain config.Domain, at func(*Scenario) **T) Field {
	return Field{
		Domain: domain,
		get: func(s *Scenario) string {
			if *at(s) == nil {
				return ""
			}
			return domain.Format(float64(**at(s)))
		},
		put: func(s *Scenario, v config.Value) {
			*at(s) = nil
			if v.Text != "" {
				*at(s) = new(T(v.Number))
			}
		},
	}
}

func toggle(at func(*Scenario) *bool) Field {
	return Field{
		Domain: config.Domain{Type: config.Bool},
		get: func(s *Scenario) string {
			if *at(s) {
				return "on"
			}
			return ""
		},
		put: func(s *Scenario, v config.Value) { *at(s) = v.Number != 0 },
	}
}

func choice[T ~string](at func(*Scenario) *T, choices ...T) Field {
	field := Field{
		Domain: config.Domain{Type: config.Enum},
		get:    func(s *Scenario) string { return string(*at(s)) },
		put:    func(s *Scenario, v config.Value) { *at(s) = T(v.Text) },
	}
	for _, word := range choices {
		field.Choices = append(field.Choices, string(word))
	}
	return field
}

func describe(name, preset string, field Field, help string) Field {
	field.Name, field.Default, field.Help = name, preset, help
	if group, _, dotted := strings.Cut(name, "."); dotted {
		field.Group = Group(group)
	}
	field.PerLane = field.Group == DiskGroup
	return field
}

func settingFields() []Field {
	var fields []Field
	for _, setting := range config.Table {
		fields = append(fields, Field{
			Name: setting.Name, Group: SettingsGroup, Domain: setting.Domain, Default: setting.Default,
			Help: setting.Help, PerLane: !setting.ShapesWAL, Origin: setting.Origin,
			get: func(s *Scenario) string { return s.Settings[setting.Name] },
			put: func(s *Scenario, v config.Value) { s.Settings = s.Settings.with(setting.Name, v.Text) },
		})
	}
	return fields
}

func whole(low, high float64) config.Domain {
	return config.Domain{Type: config.Integer, Min: low, Max: high}
}

func between(low, high float64) config.Domain {
	return config.Domain{Type: config.Real, Min: low, Max: high}
}

func size(low, high float64) config.Domain {
	return config.Domain{Type: config.Integer, Unit: "B", Min: low, Max: high}
}

func index(list string, at int) string { return list + "[" + strconv.Itoa(at) + "]" }
