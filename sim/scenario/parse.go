package scenario

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"walsim/internal/usertext"
)

// Parse reads a scenario file. It checks each field alone, and leaves how they
// fit together to Resolve, so that a caller can still change some.
func Parse(data []byte) (Scenario, error) {
	if len(data) > MaxFileBytes {
		return Scenario{}, fmt.Errorf("a scenario is at most %s of JSON", Size(MaxFileBytes))
	}
	text, err := usertext.JSON(data)
	if err != nil {
		return Scenario{}, err
	}
	document := node(text)
	var s Scenario
	// The version comes first, since a newer one explains any unknown field.
	err = document.members("", func(key string, value node) error {
		if key != "version" {
			return nil
		}
		version, err := whole(1, 1e9).Parse(string(value))
		if err != nil {
			return faultf(key, "%s is not a version: use %d", usertext.Clip(string(value)), Version)
		}
		s.Version = int(version.Number)
		return checkVersion(s.Version)
	})
	if err == nil {
		err = document.members("", s.readMember)
	}
	if err == nil && s.Version == 0 {
		err = faultf("version", `missing: add "version": %d`, Version)
	}
	if err != nil {
		return Scenario{}, err
	}
	return s, nil
}

func checkVersion(version int) error {
	if version > Version {
		return faultf("version", "this scenario is version %d, and this walsim reads up to version %d: use a newer walsim", version, Version)
	}
	return nil
}

func (s *Scenario) readMember(key string, value node) error {
	switch {
	case key == "version":
		return nil
	case key == "lanes":
		return readList(&s.Lanes, key, value, MaxLanes, (*Lane).read)
	case slices.Contains(groups, Group(key)):
		return s.readGroup("", Group(key), value)
	}
	return s.readField("", TopLevel, key, value)
}

func (s *Scenario) readGroup(prefix string, group Group, object node) error {
	return object.members(prefix+string(group), func(key string, value node) error {
		if group == CrashGroup && key == "again" {
			return readList(&s.Crash.Again, "crash.again", value, MaxRecrashes, (*Recrash).read)
		}
		return s.readField(prefix, group, key, value)
	})
}

func (s *Scenario) readField(prefix string, group Group, key string, value node) error {
	path := ""
	if group != TopLevel {
		path = string(group) + "."
	}
	field, ok := FindField(path + key)
	if !ok || field.Group != group {
		return unknown(prefix+path, key, group.members())
	}
	text, err := value.scalar(prefix+field.Name, field)
	if err != nil || value.isNull() {
		return err
	}
	return field.set(s, prefix, text)
}

// members lists all that may stand in the group's object.
func (g Group) members() []string {
	keys := g.keys()
	switch g {
	case CrashGroup:
		keys = append(keys, "again")
	case TopLevel:
		for _, group := range groups {
			keys = append(keys, string(group))
		}
		keys = append(keys, "lanes", "version")
	}
	return keys
}

func (l *Lane) read(path string, object node) error {
	var own Scenario
	err := object.members(path, func(key string, value node) error {
		switch key {
		case "disk", "settings", "standby", "archive", "target":
			return own.readGroup(path+".", Group(key), value)
		case "via", "cache", "detect_s":
			return own.readField(path+".", TopLevel, key, value)
		case "strategy", "label":
			if json.Unmarshal(value, l.text(key)) != nil {
				return faultf(path+"."+key, "is %s: use a string", value.kind())
			}
			return nil
		}
		return unknown(path+".", key, []string{"strategy", "label", "via", "cache", "detect_s", "standby", "archive", "target", "disk", "settings"})
	})
	l.adopt(own)
	return err
}

func (r *Recrash) read(path string, object node) error {
	var own Scenario
	err := object.members(path, func(key string, value node) error {
		if keys := []string{"kind", "after_s", "inside"}; !slices.Contains(keys, key) {
			return unknown(path+".", key, keys)
		}
		return renamed(own.readField("", CrashGroup, key, value), path+"."+key)
	})
	r.Kind, r.AfterS, r.Inside = own.Crash.Kind, own.Crash.AfterS, own.Crash.Inside
	return err
}

func renamed(err error, field string) error {
	if fault, ok := errors.AsType[*FieldError](err); ok {
		fault.Field = field
	}
	return err
}

func readList[T any](list *[]T, path string, array node, most int, read func(*T, string, node) error) error {
	var items []json.RawMessage
	if json.Unmarshal(array, &items) != nil {
		return faultf(path, "is %s: use a list of objects, in [ ]", array.kind())
	}
	if err := checkLength(path, len(items), most); err != nil {
		return err
	}
	for at, item := range items {
		var entry T
		if err := read(&entry, index(path, at), node(item)); err != nil {
			return err
		}
		*list = append(*list, entry)
	}
	return nil
}

func checkLength(path string, length, most int) error {
	if length > most {
		return faultf(path, "has %d entries: use at most %d", length, most)
	}
	return nil
}
