package scenario

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"walsim/engine/recovery/strategy"
	"walsim/internal/usertext"
)

// Set returns a copy with one field changed; an empty value restores its
// default. A lane's fields are named as "lanes[1].disk.iops". Set also drops
// what the new value replaces, such as an earlier moment to crash.
func (s Scenario) Set(name, value string) (Scenario, error) {
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	if name == "" || strings.HasSuffix(name, ".") {
		return s, faultf(usertext.Clip(name+"="+value), "the field's name is missing: write NAME=VALUE, such as disk.iops=6000")
	}
	if strings.HasPrefix(name, "lanes") {
		return s.setInLane(name, value)
	}
	field, ok := FindField(name)
	if !ok {
		return s, unknownName(name)
	}
	changed := s
	if value == "" {
		field.clear(&changed)
		return changed, nil
	}
	if slices.Contains(moments, field.Name) {
		changed.Crash.AfterTransactions, changed.Crash.AfterWALBytes, changed.Crash.AfterS, changed.Crash.Moment = 0, 0, 0, ""
	}
	if field.Group == TargetGroup {
		changed.Target = Target{}
	}
	if err := field.set(&changed, "", value); err != nil {
		return s, err
	}
	switch {
	case field.Name == "crash.kind" && changed.Crash.Kind == PowerLoss:
		changed.Crash.Cache = ""
	case field.Name == "workload.kind" && changed.Workload.Kind == Load:
		changed.Crash.AfterTransactions, changed.Crash.Moment, changed.Workload.WALRate = 0, "", 0
	case field.Name == "crash.moment":
		changed.Crash.HoldCheckpoints = false
	case field.Name == "workload.rate":
		changed.Workload.WALRate = 0
	case field.Name == "workload.wal_rate":
		changed.Workload.Rate = 0
	}
	return changed, nil
}

// SetAll applies changes of the form NAME=VALUE, in order.
func (s Scenario) SetAll(changes []string) (Scenario, error) {
	for _, change := range changes {
		name, value, ok := strings.Cut(change, "=")
		if !ok {
			return s, &FieldError{Field: usertext.Clip(change), Message: "write NAME=VALUE, such as shared_buffers=1GB"}
		}
		var err error
		s, err = s.Set(name, value)
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

func unknownName(name string) error {
	group, key, _ := strings.Cut(name, ".")
	if slices.Contains(groups, Group(group)) {
		return unknown(group+".", key, Group(group).keys())
	}
	var names []string
	for _, field := range Fields {
		names = append(names, field.Name)
	}
	return unknown("", name, names)
}

// splitLane cuts "lanes[1].disk.iops" into 1 and "disk.iops".
func (s Scenario) splitLane(name string) (at int, rest string, ok bool) {
	digits, rest, found := strings.Cut(strings.TrimPrefix(name, "lanes["), "].")
	at, err := strconv.Atoi(digits)
	return at, rest, found && err == nil && at >= 0 && at < len(s.LanesOrDefault())
}

func (s Scenario) setInLane(name, value string) (Scenario, error) {
	lanes := s.LanesOrDefault()
	at, rest, ok := s.splitLane(name)
	if !ok || strings.HasPrefix(strings.TrimSpace(rest), "lanes") {
		return s, faultf(usertext.Clip(name), "names no lane's field: write lanes[N].FIELD, with N from 0 to %d", len(lanes)-1)
	}
	lane := &lanes[at]
	if text := lane.text(rest); text != nil {
		*text = value
	} else {
		if field, ok := FindField(rest); ok && !field.PerLane {
			return s, faultf(name, "all lanes share %s: a lane has its own strategy, label, route, disk and settings", field.Name)
		}
		own, err := lane.own().Set(rest, value)
		if err != nil {
			return s, renamed(err, usertext.Clip(name))
		}
		if own.Via != lane.Via {
			own = own.onlyWhatRouteUses(cmp.Or(own.Via, s.Via, ViaRestart))
		}
		lane.adopt(own)
	}
	s.Lanes = lanes
	return s, nil
}

// own holds the lane's route, disk and settings where Fields can reach them.
func (l Lane) own() Scenario { return Scenario{Route: l.Route, Disk: l.Disk, Settings: l.Settings} }

func (l *Lane) adopt(own Scenario) { l.Route, l.Disk, l.Settings = own.Route, own.Disk, own.Settings }

func (l *Lane) text(key string) *string {
	switch key {
	case "strategy":
		return &l.Strategy
	case "label":
		return &l.Label
	}
	return nil
}

// Get gives the value in force, written or default, as Set takes it. It is
// empty for a field that does not apply.
func (s Scenario) Get(name string) string {
	if at, rest, ok := s.splitLane(name); ok {
		lane := s.LanesOrDefault()[at]
		if text := lane.text(rest); text != nil {
			return *text
		}
		return s.asSeenBy(lane).Get(rest)
	}
	field, ok := FindField(name)
	if !ok {
		return ""
	}
	full := s.withDefaults()
	if field.Group == DiskGroup {
		full.Disk = full.Disk.withFigures()
	}
	return cmp.Or(field.get(&full), field.Default)
}

// IsSet reports whether the scenario itself gives the field a value.
func (s Scenario) IsSet(name string) bool {
	field, ok := FindField(name)
	return ok && field.get(&s) != ""
}

// LanesOrDefault gives a copy of the lanes that will run.
func (s Scenario) LanesOrDefault() []Lane {
	if len(s.Lanes) == 0 {
		return s.WithStrategies(strategy.DefaultRace()...).Lanes
	}
	return slices.Clone(s.Lanes)
}

// WithStrategies returns a copy whose lanes are these strategies, on the scenario's disk.
func (s Scenario) WithStrategies(names ...string) Scenario {
	s.Lanes = nil
	for _, name := range names {
		s.Lanes = append(s.Lanes, Lane{Strategy: name})
	}
	return s
}

// with returns a copy, so that scenarios can share a map. An empty value removes the name.
func (s Settings) with(name, value string) Settings { return with(s, name, value, value != "") }

func with[M ~map[string]V, V string | float64](values M, name string, value V, set bool) M {
	changed := M{}
	maps.Copy(changed, values)
	changed[name] = value
	if !set {
		delete(changed, name)
	}
	if len(changed) == 0 {
		return nil
	}
	return changed
}

// JSON is the scenario as a file, with only the fields that were written.
func (s Scenario) JSON() []byte {
	s.Version = cmp.Or(s.Version, Version)
	text, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		panic(err) // only a NaN or an infinity, which no field accepts
	}
	return append(text, '\n')
}

// Equal reports whether two scenarios would be written as the same file.
func (s Scenario) Equal(other Scenario) bool { return string(s.JSON()) == string(other.JSON()) }
