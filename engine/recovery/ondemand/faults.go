package ondemand

import (
	"walsim/engine/config"
	"walsim/engine/format/pg"
	"walsim/engine/recovery/redo"
	"walsim/engine/storage/xact"
)

// faults holds the deliberate bugs of break_recovery. Each breaks one of the rules
// in doc.go, so that people can watch the verifier catch it.
type faults struct {
	unmarked          []pg.XID
	replayedByQueries []pg.PageID
}

// showsStalePages hands a page to a query before it is current.
func (b *Backlog) showsStalePages() bool {
	return b.Settings.Break == config.BreakVisibleEarly && b.agent == redo.ByQuery
}

// withholds keeps a commit back until the drain ends. Nothing triggers it
// sooner, so meanwhile its rows look aborted, and readers hint them so for good.
func (b *Backlog) withholds(ending *xact.Ending) bool {
	if b.Settings.Break != config.BreakDeferCommits {
		return false
	}
	if ending.Outcome == xact.Committed {
		b.unmarked = append(b.unmarked, ending.XIDs...)
	}
	return true
}

// noteReplayed remembers a page that a query replayed, to replay it once more.
// Its image then rewinds whatever clients have done to it since.
func (b *Backlog) noteReplayed(id pg.PageID, by redo.Agent, hadRecords bool) {
	if b.Settings.Break == config.BreakReplayTwice && by == redo.ByQuery && hadRecords {
		b.replayedByQueries = append(b.replayedByQueries, id)
	}
}

// AllowsCheckpoint lets a checkpoint move the redo point past records that are
// still pending. A second crash then loses them.
func (b *Backlog) AllowsCheckpoint() bool { return b.Settings.Break == config.BreakEarlyCheckpoint }

func (b *Backlog) finishFaults() {
	for _, xid := range b.unmarked {
		b.Xacts.Log.Set(xid, xact.Committed)
	}
	for _, id := range b.replayedByQueries {
		b.index.Advance(id, b.from)
		b.bringCurrent(id, redo.ByDrain)
	}
}
