package pageinspect

import (
	"fmt"

	"walsim/engine/format/le"
	"walsim/engine/format/wal"
)

// layout is how one type of record reads.
type layout struct {
	// main lists the main data's fields as name:length, under pg_waldump's names
	// where it prints them. A suffix chooses a form other than decimal.
	main string
	// words may name any field, as {off}, and the page of a block reference, as {page0}.
	words string
	// data cuts as much as it knows of the first block reference's data.
	data func(*cutter, *wal.Record, Schema)
}

const (
	updateMain     = "old_xmax:4 old_off:2 old_infobits:1bits flags:1x new_xmax:4 new_off:2"
	pruneMain      = "reason:1 flags:1x snapshotConflictHorizon:4"
	splitMain      = "level:4 firstrightoff:2 newitemoff:2 postingoff:2"
	splitWords     = "Splits {page0}, which was full: its items from number {firstrightoff} on move to {page1}."
	checkpointMain = "redo:8lsn tli:4 prev_tli:4"
)

// layouts has every type of record that a run writes.
var layouts = map[string]layout{
	"Heap/INSERT": {"off:2 flags:1x", "Transaction {xid} inserts a row as item {off} of {page0}.", tuple},
	"Heap/DELETE": {"xmax:4 off:2 infobits:1bits flags:1x", "Transaction {xid} deletes item {off} of {page0}.", nil},
	"Heap/LOCK":   {"xmax:4 off:2 infobits:1bits flags:1x", "Transaction {xid} locks item {off} of {page0}.", nil},
	"Heap/UPDATE": {updateMain, "Transaction {xid} replaces item {old_off} of {page1} with a new version, item {new_off} of {page0}.", newVersion},
	"Heap/HOT_UPDATE": {updateMain,
		"Transaction {xid} replaces item {old_off} of {page0} with a new version on the same page, item {new_off}, so no index has to change.", newVersion},

	"Heap2/PRUNE_ON_ACCESS":      {pruneMain, "A passing query clears row versions that nobody can see any more out of {page0}.", pruneLists},
	"Heap2/PRUNE_VACUUM_SCAN":    {pruneMain, "Vacuum clears dead row versions out of {page0}, or freezes old ones.", pruneLists},
	"Heap2/PRUNE_VACUUM_CLEANUP": {pruneMain, "Vacuum frees the dead line pointers of {page0}, now that no index leads to them.", pruneLists},
	"Heap2/VISIBLE":              {"snapshotConflictHorizon:4 flags:1x", "Notes in the visibility map that everyone can see every row of {page1}.", nil},
	"Heap2/MULTI_INSERT":         {"flags:1x padding:1 ntuples:2", "Transaction {xid} inserts {ntuples} rows into {page0} at once.", nil},

	"Btree/INSERT_LEAF":  {"off:2", "Adds an index entry as item {off} of {page0}.", indexEntry},
	"Btree/INSERT_UPPER": {"off:2", "Completes the split of {page1}, by adding a link to its new half as item {off} of {page0}.", nil},
	"Btree/SPLIT_L":      {splitMain, splitWords, nil},
	"Btree/SPLIT_R":      {splitMain, splitWords, nil},
	"Btree/NEWROOT":      {"rootblk:4 level:4", "Makes {page0} the root of its index, at level {level}.", nil},
	"Btree/VACUUM":       {"ndeleted:2 nupdated:2", "Vacuum removes entries of dead rows from {page0}: {ndeleted} of them.", nil},
	"Btree/DELETE": {"snapshotConflictHorizon:4 ndeleted:2 nupdated:2 is_catalog:1",
		"Removes entries of dead rows from {page0}, {ndeleted} of them, to make room without a split.", nil},

	"Transaction/COMMIT": {"time:8time", "Transaction {xid} commits. Its client was told so only once this record was flushed.", nil},
	"Transaction/ABORT":  {"time:8time", "Transaction {xid} rolls back. Its changes stay on their pages, where nobody will see them.", nil},
	"CLOG/ZEROPAGE":      {"page:8", "Starts page {page} of the commit log.", nil},
	"Storage/CREATE":     {"tablespace:4 database:4 relation:4 fork:4", "Creates a file for relation {relation}.", nil},
	"Storage/TRUNCATE":   {"blocks:4 tablespace:4 database:4 relation:4 flags:4", "Cuts relation {relation} down to {blocks} pages.", nil},
	"Database/DROP":      {"database:4 tablespaces:4 tablespace:4", "Drops database {database}, with all its files.", nil},

	"Standby/RUNNING_XACTS": {"xcnt:4 subxcnt:4 overflowed:4 nextXid:4 oldestRunningXid:4 latestCompletedXid:4",
		"Lists the transactions under way, for a standby. Crash recovery has no use for it.", nil},

	"XLOG/CHECKPOINT_REDO":      {"wal_level:4", "Marks a checkpoint's redo point: where recovery will start, if that checkpoint completes.", nil},
	"XLOG/CHECKPOINT_ONLINE":    {checkpointMain, "Ends a checkpoint: every change before {redo} is in the data files.", nil},
	"XLOG/CHECKPOINT_SHUTDOWN":  {checkpointMain, "Is a checkpoint taken with no client connected: every change before it is in the data files.", nil},
	"XLOG/END_OF_RECOVERY":      {"time:8time tli:4 prev_tli:4 wal_level:4 padding:4", "Marks where a recovery ended, and the server opened without waiting for a checkpoint.", nil},
	"XLOG/NOOP":                 {"", "Changes nothing. It overwrites the start of a WAL page, so that a record which a crash left there cannot come back.", nil},
	"XLOG/FPI":                  {"", "Holds whole pages, beginning with {page0}, which redo copies into place.", nil},
	"XLOG/FPI_FOR_HINT":         {"", "Holds an image of {page0}. Only hint bits changed, but writing those could tear the page too.", nil},
	"XLOG/OVERWRITE_CONTRECORD": {"lsn:8lsn time:8time", "Stands where a crash lost the rest of the record at {lsn}.", nil},
}

const tupleHeader = "infomask2:2x infomask:2x hoff:1 nulls:1x"

// tuple cuts the end of a row's header, and its columns.
func tuple(c *cutter, rec *wal.Record, schema Schema) {
	ref := rec.Block(0)
	end := c.at + len(ref.Data)
	c.fields(tupleHeader)
	c.cut(end-c.at, "row", schema.Describe(ref.Page.Rel, c.bytes[c.at:end]))
}

// newVersion is tuple for an update, which leaves out the bytes at either end that it shares with the old version.
func newVersion(c *cutter, rec *wal.Record, schema Schema) {
	const flagsAt, sharesPrefix, sharesSuffix = 7, 0x20, 0x40
	flags, end := rec.Main[flagsAt], c.at+len(rec.Block(0).Data)
	if flags&(sharesPrefix|sharesSuffix) == 0 {
		tuple(c, rec, schema)
		return
	}
	if flags&sharesPrefix != 0 {
		c.number(2, "leading bytes kept from the old row")
	}
	if flags&sharesSuffix != 0 {
		c.number(2, "trailing bytes kept from the old row")
	}
	c.fields(tupleHeader)
	c.cut(end-c.at, "bytes that differ", "")
}

func pruneLists(c *cutter, rec *wal.Record, _ Schema) {
	const freezes, redirects, planSize = 0x10, 0x20, 12
	flags := rec.Main[1]
	if flags&freezes != 0 {
		plans := int(c.peek(2))
		c.fields("nplans:2 padding:2")
		c.cut(plans*planSize, "freeze plans", "")
	}
	for i, name := range [...]string{"redirected", "dead", "unused"} {
		if flags&(redirects<<i) == 0 {
			continue
		}
		count, size := int(c.peek(2)), 2
		c.number(2, "n"+name)
		if name == "redirected" { // pairs of offsets
			size = 4
		}
		var list []byte
		for at := c.at; at < c.at+count*size; at += 2 {
			separator := ", "
			if (at-c.at)%size != 0 {
				separator = "->"
			}
			list = fmt.Appendf(list, "%s%d", separator, le.Uint16(c.bytes[at:]))
		}
		if count > 0 {
			c.cut(count*size, name, "["+string(list[2:])+"]")
		}
	}
}

func indexEntry(c *cutter, _ *wal.Record, _ Schema) {
	tid := c.bytes[c.at:] // ItemPointerData: the block's high half, its low half, and the offset
	block := uint32(le.Uint16(tid))<<16 | uint32(le.Uint16(tid[2:]))
	c.cut(6, "row address", fmt.Sprintf("(%d,%d)", block, le.Uint16(tid[4:])))
	c.fields("size:2")
	c.cut(4, "key", decimal(int32(c.peek(4))))
	c.fields("padding:4")
}
