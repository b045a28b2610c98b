package miniature

import (
	"fmt"
	"slices"

	"walsim/engine/strategy"
	"walsim/sim/scenario"
)

// TailCaveats say where a miniature's WAL has turned out too short for instant.
// Its unindexed tail keeps its full length, so it is too large a share of the whole.
func TailCaveats(small scenario.Plan, fullWALBytes int64) (caveats []string) {
	const fewestIntervals = 8
	factor := int64(small.Shrink)
	for _, lane := range small.Lanes {
		interval := lane.Settings.InstantIndexInterval
		if factor <= 1 || !lane.Strategy.Has(strategy.Instant) || fullWALBytes/factor >= fewestIntervals*interval || fullWALBytes <= interval {
			continue
		}
		effect := "its scan caches much of the WAL, so its drain is too quick"
		if fullWALBytes/factor <= interval {
			effect = "it has no index yet, scans all of the WAL, and opens far too late"
		}
		caveats = append(caveats, fmt.Sprintf("At 1/%d size the WAL is too short for instant, whose instant_index_interval does not shrink: %s. A factor of %d or less avoids this.",
			factor, effect, max(1, fullWALBytes/(fewestIntervals*interval))))
	}
	return slices.Compact(caveats)
}
