package heap

import (
	"walsim/engine/access"
	"walsim/engine/format/le"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host/cost"
)

// pruneIfWorthwhile is a reader's pruning. It waits until the page is nearly full, since each
// prune costs a record, and gives way to anyone else's pin. It is heap_page_prune_opt.
func (t *Table) pruneIfWorthwhile(buffer *access.Buffer) {
	p := buffer.Page
	if p.PruneXID() == pg.InvalidXID {
		return
	}
	t.horizon = t.backend.Horizon()
	if (p.Has(page.Full) || FreeSpace(p) < pg.BlockSize/10) && p.PruneXID().Precedes(t.horizon) && t.backend.SolePin(buffer) {
		t.prune(buffer, t.horizon, opPruneOnAccess)
	}
}

// pruner plans the pruning of one page. Its memory serves the next page too.
type pruner struct {
	statuses [MaxTuples + 1]vacuumStatus
	chained  [MaxTuples + 1]bool // reached from a root, and so already decided
	chain    []pg.Offset

	redirects, nowDead, nowUnused []byte // as the record lists them
	newestRemoved                 pg.XID // standby queries older than this must end
}

// prune is heap_page_prune_and_freeze, without the freezing. The caller must hold the only pin on the page.
func (t *Table) prune(buffer *access.Buffer, horizon pg.XID, op uint8) {
	p, plan, check := buffer.Page, &t.pruner, visibilityCheck{backend: t.backend, buffer: buffer}
	plan.reset()
	var suspects [MaxTuples]pg.Offset // only redirects and deleted tuples can start something to prune
	count, nextPrune := 0, pg.InvalidXID
	for offset, last := pg.Offset(1), lastOffset(p); offset <= last; offset++ {
		id, state := p.ItemID(offset), live
		if id.State() == page.Normal && !hintedLive(p, id) {
			if tuple := At(p, offset); tuple != nil {
				state = check.vacuumStatus(tuple, horizon)
				if state == recentlyDead || state == deleteInProgress {
					nextPrune = older(nextPrune, tuple.Xmax())
				}
			}
		}
		plan.statuses[offset] = state
		if state == dead || state == recentlyDead || id.State() == page.Redirect {
			suspects[count] = offset
			count++
		}
	}
	check.done()
	for _, offset := range suspects[:count] {
		if id := p.ItemID(offset); plan.chained[offset] || id.State() == page.Redirect && plan.leadsToLive(id) {
			continue
		}
		plan.pruneChain(p, offset)
	}
	for _, offset := range suspects[:count] {
		if plan.statuses[offset] == dead && !plan.chained[offset] { // what an aborted HOT update left
			plan.nowUnused = appendOffset(plan.nowUnused, offset)
		}
	}

	hinted := p.PruneXID() != nextPrune || p.Has(page.Full)
	p.SetPruneXID(nextPrune)
	p.Clear(page.Full)
	if len(plan.redirects)+len(plan.nowDead)+len(plan.nowUnused) > 0 {
		t.logPrune(buffer, op, pruneMovesTuples)
	} else if hinted {
		t.backend.MarkHint(buffer, standard)
	}
}

// hintedLive reports whether a tuple's hint bits alone show it to be live.
func hintedLive(p *page.Page, id page.ItemID) bool {
	const hints = byte((xminCommitted | xmaxInvalid) >> 24)
	return p[(id.Start()+infomaskAt+1)%pg.BlockSize]&hints == hints
}

func (plan *pruner) leadsToLive(redirect page.ItemID) bool {
	return redirect.Start() <= MaxTuples && plan.statuses[redirect.Start()] == live
}

func (plan *pruner) reset() {
	clear(plan.chained[:])
	plan.redirects, plan.nowDead, plan.nowUnused = plan.redirects[:0], plan.nowDead[:0], plan.nowUnused[:0]
	plan.newestRemoved = pg.InvalidXID
}

// pruneChain removes a chain up to its last dead version. The root's line pointer stays, for the
// index. It is heap_prune_chain.
func (plan *pruner) pruneChain(p *page.Page, root pg.Offset) {
	chain, doomed := plan.chain[:0], 0
	for offset, tuple := range Chain(p, root) {
		if plan.chained[offset] {
			break
		}
		plan.chained[offset], chain = true, append(chain, offset)
		if plan.statuses[offset] == dead {
			doomed = len(chain)
			if tuple.has(xminCommitted) {
				plan.newestRemoved = newer(plan.newestRemoved, tuple.Xmax())
			}
		} else if plan.statuses[offset] != recentlyDead {
			break
		}
	}
	plan.chain = chain
	if doomed == 0 {
		return
	}
	if doomed == len(chain) {
		plan.nowDead = appendOffset(plan.nowDead, root)
	} else {
		plan.redirects = appendOffset(appendOffset(plan.redirects, root), chain[doomed])
	}
	for _, offset := range chain[:doomed] {
		if offset != root {
			plan.nowUnused = appendOffset(plan.nowUnused, offset)
		}
	}
}

// logPrune carries out the pruner's plan.
func (t *Table) logPrune(buffer *access.Buffer, op, flags uint8) {
	plan := &t.pruner
	d := t.backend.Draft(wal.RmgrHeap2, op)
	block := addPage(d, 0, buffer, standard)
	list := func(flag uint8, entries []byte, entrySize int) {
		if len(entries) > 0 {
			flags |= flag
			block.Data = append(le.AppendUint16(block.Data, uint16(len(entries)/entrySize)), entries...)
		}
	}
	list(pruneHasRedirects, plan.redirects, 4)
	list(pruneHasDead, plan.nowDead, 2)
	list(pruneHasUnused, plan.nowUnused, 2)
	if plan.newestRemoved == pg.InvalidXID {
		d.Main = append(d.Main, 0, flags)
	} else {
		d.Main = appendXID(append(d.Main, 0, flags|pruneHasHorizon), plan.newestRemoved)
	}
	mustFit(buffer, applyPrune(buffer.Page, flags, block.Data))
	t.backend.Charge(cost.RedoPrune, 1)
	t.backend.Insert(d)
}
