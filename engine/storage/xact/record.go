package xact

import (
	"walsim/engine/format/le"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
)

// Opcodes of the Transaction resource manager.
const (
	opCommit         = 0x00
	opAbort          = 0x20
	opCommitPrepared = 0x30
	opAbortPrepared  = 0x40
	opMask           = 0x70
	hasInfo          = 0x80
)

// OpZeroPage is the CLOG record that starts a page. Its data is the page's number.
const OpZeroPage = 0x00

// The optional parts of a commit or abort record.
const (
	hasDatabase      = 1 << 0
	hasSubxacts      = 1 << 1
	hasDrops         = 1 << 2
	hasInvalidations = 1 << 3
	hasTwoPhase      = 1 << 4
	hasDroppedStats  = 1 << 8
)

const timeBytes = 8

// Ending is a commit or abort record.
type Ending struct {
	Outcome Outcome
	Time    int64    // in microseconds since 2000
	XIDs    []pg.XID // the transaction and its subtransactions
	Drops   []pg.Rel // relations whose files go now
}

// DraftEnding fills d with the record that ends a transaction at a time, in microseconds.
func DraftEnding(d *wal.Draft, outcome Outcome, time int64, drops []pg.Rel) *wal.Draft {
	d.Reset(wal.RmgrTransaction, opCommit)
	if outcome == Aborted {
		d.Info = opAbort
	}
	d.Main = le.AppendUint64(d.Main, uint64(time))
	if len(drops) > 0 {
		d.Info |= hasInfo
		d.Main = wal.AppendUint32s(d.Main, hasDrops, uint32(len(drops)))
		for _, rel := range drops {
			d.Main = wal.AppendRel(d.Main, rel)
		}
	}
	return d
}

// Parse reads a record into e, reusing its memory, and reports whether the record ends a
// transaction. It is ParseCommitRecord and ParseAbortRecord.
func (e *Ending) Parse(rec *wal.Record) bool {
	if rec.Rmgr != wal.RmgrTransaction {
		return false
	}
	switch rec.Info & opMask {
	case opCommit, opCommitPrepared:
		e.Outcome = Committed
	case opAbort, opAbortPrepared:
		e.Outcome = Aborted
	default:
		return false
	}
	e.XIDs, e.Drops = append(e.XIDs[:0], rec.XID), e.Drops[:0]
	if len(rec.Main) >= timeBytes {
		e.Time = int64(le.Uint64(rec.Main))
	}
	if rec.Info&hasInfo == 0 {
		return true
	}
	const databaseBytes, itemBytes = 8, 16
	in := rec.MainFields()
	in.Skip(timeBytes)
	parts := in.Uint32()
	count := func(part uint32) int {
		if parts&part == 0 {
			return 0
		}
		return int(in.Uint32())
	}
	if parts&hasDatabase != 0 {
		in.Skip(databaseBytes)
	}
	for range count(hasSubxacts) {
		e.XIDs = append(e.XIDs, pg.XID(in.Uint32()))
	}
	for range count(hasDrops) {
		e.Drops = append(e.Drops, in.Rel())
	}
	if parts&hasTwoPhase != 0 {
		statsBytes := itemBytes
		if rec.Version.Before(18) {
			statsBytes = 12 // an object's id had 32 bits
		}
		in.Skip(count(hasDroppedStats) * statsBytes)
		in.Skip(count(hasInvalidations) * itemBytes)
		e.XIDs[0] = pg.XID(in.Uint32())
	}
	return true
}
