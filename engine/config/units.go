package config

import (
	"slices"
	"strings"

	"walsim/engine/format/pg"
)

// namedUnit is a number of bytes or of nanoseconds.
type namedUnit struct {
	name string // as PostgreSQL spells it
	size float64
	also string // other spellings, in lower case, separated by spaces
}

// Every size is a power of 1,024, as in PostgreSQL, however it is spelled.
var (
	sizeUnits = []namedUnit{
		{"B", 1, "byte bytes"}, {"kB", 1 << 10, "k ki kib"}, {"MB", 1 << 20, "m mi mib"},
		{"GB", 1 << 30, "g gi gib"}, {"TB", 1 << 40, "t ti tib"},
	}
	timeUnits = []namedUnit{
		{"us", 1e3, "µs μs"}, {"ms", 1e6, "msec"}, {"s", 1e9, "sec secs second seconds"},
		{"min", 60e9, "m mins minute minutes"}, {"h", 3600e9, "hr hrs hour hours"}, {"d", 86400e9, "day days"},
	}
)

// Cores is a value of Domain.Counts that lets "500m" mean half a core, as in Kubernetes.
const Cores = "cores"

// unitsLike lists the units that a value counted in the named one may be written in.
func unitsLike(name string) []namedUnit {
	switch name {
	case "", Cores:
		return nil
	case "ns":
		return append([]namedUnit{{"ns", 1, "nsec"}}, timeUnits[:2]...)
	case "us", "ms", "s":
		return timeUnits
	}
	return sizeUnits
}

// sizeOf gives the size of a unit in any spelling, or 0 if it is not among units.
func sizeOf(spelling string, units []namedUnit) float64 {
	if spelling == "8kB" {
		return pg.BlockSize
	}
	for _, unit := range units {
		if strings.EqualFold(unit.name, spelling) || slices.Contains(strings.Fields(unit.also), strings.ToLower(spelling)) {
			return unit.size
		}
	}
	return 0
}

// UnitSize is the bytes or nanoseconds in the Unit.
func (d Domain) UnitSize() float64 { return sizeOf(d.Unit, unitsLike(d.Unit)) }

func unitNames(units []namedUnit) []string {
	var names []string
	for _, unit := range units {
		names = append(names, unit.name)
	}
	return names
}
