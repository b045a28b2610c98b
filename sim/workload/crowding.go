package workload

import (
	"walsim/engine/access/vm"
	"walsim/engine/format/pg"
)

// Crowding lists the forks that a miniature shrinks less than its WAL, such as the one page of the
// branches. For each it says how many times as many records a page gets at full size.
func (w *Workload) Crowding() map[pg.RelFork]float64 {
	if w.plan.Shrink <= 1 {
		return nil
	}
	full := w.plan
	full.Accounts, full.Tellers, full.Branches = full.FullAccounts, full.FullTellers, full.FullBranches
	crowding := map[pg.RelFork]float64{}
	for i, large := range w.kind.tables(full) {
		if large.Rows == 0 {
			continue // it grows with the WAL
		}
		smallBlocks, largeBlocks := float64(newLoadedHeap(w.tables[i]).blocks), float64(newLoadedHeap(large).blocks)
		for fork, blocksPerPage := range map[pg.Fork]float64{pg.MainFork: 1, pg.VMFork: vm.BlocksPerPage} {
			const rounding = 1.1
			ratio := float64(w.plan.Shrink) * max(1, smallBlocks/blocksPerPage) / max(1, largeBlocks/blocksPerPage)
			if ratio > rounding {
				crowding[large.Heap.Fork(fork)] = ratio
			}
		}
	}
	return crowding
}
