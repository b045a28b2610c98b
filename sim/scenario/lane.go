package scenario

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"walsim/engine/config"
	"walsim/engine/recovery/strategy"
)

// asSeenBy lays a lane's route, disk and settings over the scenario's. A lane that
// names a profile starts from that profile, not from the scenario's disk, and a lane's target replaces the scenario's.
func (s Scenario) asSeenBy(lane Lane) Scenario {
	if lane.Disk.Profile != "" {
		s.Disk = Disk{}
	}
	if lane.Target != (Target{}) {
		s.Target = Target{}
	}
	own := lane.own()
	for _, field := range Fields {
		if text := field.get(&own); text != "" {
			value, _ := field.Parse(text) // Resolve reports a bad value before it gets here
			field.put(&s, value)
		}
	}
	if set, err := strategy.Parse(lane.Strategy); err == nil {
		for name, value := range set.Defaults() {
			s.Settings = s.Settings.with(name, cmp.Or(s.Settings[name], value))
		}
	}
	return s
}

// Overrides reports whether the scenario's value of a field does not reach the lane.
func (l Lane) Overrides(field Field) bool {
	own := l.own()
	return field.get(&own) != "" || field.Group == DiskGroup && l.Disk.Profile != "" || field.Group == TargetGroup && l.Target != Target{}
}

// LanesOverriding names the lanes that override a field.
func (s Scenario) LanesOverriding(name string) (lanes []string) {
	field, ok := FindField(name)
	for at, lane := range s.Lanes {
		if ok && lane.Overrides(field) {
			lanes = append(lanes, index("lanes", at))
		}
	}
	return lanes
}

func (s Scenario) lanePlans() ([]LanePlan, error) {
	lanes := s.LanesOrDefault()
	if err := checkLength("lanes", len(lanes), MaxLanes); err != nil {
		return nil, err
	}
	plans := make([]LanePlan, len(lanes))
	for at := range lanes {
		var err error
		plans[at], err = s.lanePlan(index("lanes", at)+".", &lanes[at])
		if err != nil {
			return nil, err
		}
	}
	s.Lanes = lanes
	for at, label := range s.Labels() {
		plans[at].Label = label
		if strings.TrimSpace(lanes[at].Label) != "" {
			plans[at].Description = s.DescribeLane(at)
		}
	}
	return plans, nil
}

// lanePlan also leaves the lane's values in their usual spelling.
func (s Scenario) lanePlan(prefix string, lane *Lane) (plan LanePlan, err error) {
	plan.Strategy, err = strategy.Parse(cmp.Or(lane.Strategy, strategy.Baseline.String()))
	if err != nil {
		return plan, faultf(prefix+"strategy", "%v", err)
	}
	if utf8.RuneCountInString(lane.Label) > MaxLabel || strings.ContainsFunc(lane.Label, unicode.IsControl) {
		return plan, faultf(prefix+"label", "use one line of at most %d characters", MaxLabel)
	}
	own, err := lane.own().checked(prefix)
	if err != nil {
		return plan, err
	}
	lane.adopt(own)
	seen := s.asSeenBy(*lane)
	plan.Settings, err = seen.Settings.resolve(prefix)
	if err != nil {
		return plan, err
	}
	plan.Route, err = seen.routePlan(prefix, own)
	if err != nil {
		return plan, err
	}
	if plan.Route.Via == ViaRestart {
		plan.History, err = s.Settings.historyFor(prefix, lane.Settings)
	} else {
		err = s.checkSecondServer(prefix, *lane)
	}
	if err != nil {
		return plan, err
	}
	plan.Disk, err = seen.Disk.resolve(prefix)
	return plan, err
}

// checkSecondServer refuses the settings that initdb fixes, since a base backup brings the primary's.
func (s Scenario) checkSecondServer(prefix string, lane Lane) error {
	for _, name := range []string{"wal_segment_size", "data_checksums"} {
		if own := lane.Settings[name]; own != "" && own != s.Get(name) {
			return faultf(prefix+name, "a base backup has the primary's, which is %s: set it for the whole scenario", s.Get(name))
		}
	}
	return nil
}

// historyFor gives the settings under which a lane's workload runs, or nil if they are the scenario's.
func (s Settings) historyFor(prefix string, lane Settings) (*config.Settings, error) {
	shared, err := s.resolve("")
	if err != nil {
		return nil, err
	}
	for _, setting := range config.Table {
		if value := lane[setting.Name]; value != "" && setting.ShapesHistory {
			s = s.with(setting.Name, value)
		}
	}
	own, err := s.resolve(prefix)
	if err != nil || own == shared {
		return nil, err
	}
	return &own, nil
}
