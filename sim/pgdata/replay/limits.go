package replay

import (
	"fmt"

	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/storage/smgr"
	"walsim/sim/machine/hardware"
	"walsim/sim/run/miniature"
)

// maxBrowserPages is how many pages a lane may change in a tab: 1 GiB of them.
const maxBrowserPages = 1 << 17

// Tests lower these.
var (
	// maxRelationBytes bounds the tables that have an entry for each stretch of a relation.
	maxRelationBytes int64 = 16 << 40
	// maxTrackedBytes bounds pages that cost bookkeeping without being in the WAL:
	// those of a warm cache, and the zeros that redo adds to reach a page past a file's end.
	maxTrackedBytes int64 = 64 * hardware.GiB
	// maxHeapPages is how many pages a lane may change before they go to a temporary file: 4 GiB of them.
	maxHeapPages int64 = 1 << 19
)

// checkSpan refuses WAL whose block numbers no table could hold, before any is made.
func checkSpan(stats *wal.Stats) error {
	var span int64
	for _, fork := range stats.ByFork() {
		span += (int64(fork.LastBlock) + 1) * pg.BlockSize
	}
	if span > maxRelationBytes {
		return fmt.Errorf("the WAL names relations of %d GB in all, and the most is %d GB", span/hardware.GiB, maxRelationBytes/hardware.GiB)
	}
	return nil
}

func (d *disk) checkLimits(stats *wal.Stats, warm bool, budget miniature.Budget) error {
	if pages := stats.DistinctPages(); budget == miniature.Browser && pages > maxBrowserPages {
		return fmt.Errorf("the WAL changes %d pages, and a browser tab can hold %d: use the command walsim replay", pages, maxBrowserPages)
	}
	if warm && d.bytes > maxTrackedBytes {
		return fmt.Errorf("crash.cache: the files have %d GB, and a warm cache can be simulated for at most %d GB", d.bytes/hardware.GiB, maxTrackedBytes/hardware.GiB)
	}
	files, missing := smgr.New(host.Untimed(d.image.FS())), int64(0)
	return pg.Catch(func() {
		for _, fork := range stats.ByFork() {
			blocks := files.Open(fork.Fork).Blocks()
			missing += max(0, int64(fork.LastBlock)+1-int64(blocks)-fork.Pages) * pg.BlockSize
			if missing > maxTrackedBytes {
				pg.Raisef("%s has %d pages, and the WAL names block %d: over %d GB of the data files are missing",
					fork.Fork.Path(0), blocks, fork.LastBlock, maxTrackedBytes/hardware.GiB)
			}
		}
	})
}
