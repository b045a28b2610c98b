package replay

import (
	"slices"

	"walsim/sim/machine/hardware"
	"walsim/sim/machine/vfs"
	"walsim/sim/pgdata/datadir"
	"walsim/sim/run/miniature"
	"walsim/sim/scenario"
)

// maxHeldWAL is the most WAL that a replay keeps in memory.
var maxHeldWAL int64 = 1 * hardware.GiB

// worthHolding reports whether reading the user's WAL again would be much of the work. A browser reads
// files slowly, and a lane that replays page by page reads a page of WAL for every record.
func worthHolding(in *datadir.Input, plan scenario.Plan, budget miniature.Budget) bool {
	jumps := func(l scenario.LanePlan) bool { return l.Strategy.ReplaysByPage() }
	return in.Bytes() <= maxHeldWAL && (budget == miniature.Browser || slices.ContainsFunc(plan.Lanes, jumps))
}

// shareHeld has a mounted segment use the memory that holds it, if any does. The simulation sees no difference.
func shareHeld(image *vfs.Image, path string, segment datadir.Segment) error {
	if segment.Held() == nil {
		return nil
	}
	file, err := image.FS().Open(path)
	if err != nil {
		return err
	}
	return file.Donate(segment.Held(), 0)
}
