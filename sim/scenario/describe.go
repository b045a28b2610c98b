package scenario

import (
	"strings"

	"walsim/engine/config"
)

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

func byProfile(field Field) Field {
	field.byProfile = true
	return field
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

func describe(name, byDefault string, field Field, help string) Field {
	field.Name, field.Default, field.Help = name, byDefault, help
	if group, _, dotted := strings.Cut(name, "."); dotted {
		field.Group = Group(group)
	}
	field.PerLane = field.Group == DiskGroup
	field.Domain = withUnitOf(name, field.Domain)
	return field
}

// withUnitOf lets a field be typed in any unit of the kind that its name ends with.
func withUnitOf(name string, domain config.Domain) config.Domain {
	switch ending := name[strings.LastIndexAny(name, "._")+1:]; {
	case strings.HasSuffix(name, "mib_per_s"):
		domain.Counts, domain.PerSecond = "MB", true
	case ending == "rate" || ending == "iops":
		domain.PerSecond = true
	case ending == "s" || ending == "ms":
		domain.Counts = ending
	case ending == "kb":
		domain.Counts = "kB"
	case ending == "cores" || ending == "quota":
		domain.Counts = config.Cores
	}
	return domain
}

func settingFields() []Field {
	var fields []Field
	for _, setting := range config.Table {
		fields = append(fields, Field{
			Name: setting.Name, Group: SettingsGroup, Domain: setting.Domain, Default: setting.Default,
			Help: setting.Help, PerLane: true, ShapesHistory: setting.ShapesHistory, Origin: setting.Origin,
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
