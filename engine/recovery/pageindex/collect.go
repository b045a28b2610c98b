package pageindex

import (
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/host/cost"
	"walsim/engine/recovery/redo"
	"walsim/engine/storage/relation"
	"walsim/engine/storage/walfile"
	"walsim/engine/storage/xact"
)

// collectPages is how much WAL one read of a collector fetches.
const collectPages = 16

// collector makes the contents of a run from the WAL.
type collector struct {
	contents
	scratch []byte // nil, or room for one read
	// observe, if not nil, sees each record with what it does.
	observe func(*wal.Record, []redo.PageRef, *relation.Effects)
}

// collect indexes the records from an LSN on. It stops after the first that ends at enough or
// later, or before one that ends past limit. It returns why the log ended, if it did so first. It
// may block.
func (c *collector) collect(h host.Host, format wal.Format, from, enough, limit pg.LSN) *wal.EndError {
	reader := walfile.NewReader(h, format, walfile.Access{Combine: collectPages, Scratch: c.scratch})
	defer reader.Close()
	reader.Seek(from)
	var rec wal.Record
	var lister redo.PageLister
	var effects relation.Effects
	for reached := from; reached < enough; reached = rec.End {
		end := reader.Next(&rec)
		if end != nil || rec.End > limit {
			return end
		}
		pages := lister.Pages(&rec)
		for _, target := range pages {
			c.add(target.Page, newRef(rec.LSN, target))
		}
		h.Charge(cost.IndexReference, len(pages))
		effects.Parse(&rec)
		if effects.Ends && effects.Ending.Outcome == xact.Committed {
			c.committed = append(c.committed, effects.Ending.XIDs...)
		}
		if c.observe != nil {
			c.observe(&rec, pages, &effects)
		}
		h.Yield()
	}
	return nil
}
