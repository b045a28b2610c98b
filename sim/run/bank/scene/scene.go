// Package scene is what a reader can do to the tiny bank, and what they then see.
// It imports no engine, so the page can use it. Package bank fills it in.
package scene

import "slices"

// Amounts, in dollars, and sizes.
const (
	Amount = 10   // of every transfer
	Burst  = 1000 // transfers in a Thousand
)

// The limits of one bank.
const (
	MaxActions   = 500        // after which it allows nothing more
	MaxTransfers = 20 * Burst // after which it starts no more, but can still crash and recover
)

// Action is one press of a button.
type Action string

// The actions.
const (
	Transfer   Action = "transfer"   // all three steps
	Step       Action = "step"       // take from one account, add to the other, or commit
	Thousand   Action = "thousand"   // transfers between random accounts
	Save       Action = "save"       // write the first account's page to the disk
	Checkpoint Action = "checkpoint" // and wait for it
	Cut        Action = "cut"        // the power
	Tear       Action = "tear"       // cut it halfway through a Save
	Start      Action = "start"      // and stop before the first line to replay
	Replay     Action = "replay"     // one line; after the last, the server opens
	ReplayAll  Action = "replay-all"
)

// Setup is a bank before anything has happened.
type Setup struct {
	// Crowd is 24 accounts in place of two.
	Crowd bool `json:",omitempty"`
	// NoLog overwrites rows in place, and logs nothing. PostgreSQL has no such switch.
	NoLog bool `json:",omitempty"`
	// Checksums and Images are data_checksums and full_page_writes.
	Checksums bool `json:",omitempty"`
	Images    bool `json:",omitempty"`
}

// Script is a bank, and all that has been done to it.
type Script struct {
	Setup   Setup
	Actions []Action
}

// Phase is where the server stands.
type Phase string

// The phases.
const (
	Open      Phase = "open"
	Off       Phase = "off"
	Replaying Phase = "replaying"
	Failed    Phase = "failed" // recovery met a page that it cannot read
)

// Scene is the bank at rest.
type Scene struct {
	Phase Phase
	// Did is the last action that was allowed, and Can those that are allowed now.
	Did Action
	Can []Action
	// Memory and Disk have a row for each account.
	Memory, Disk []Row
	// Told is each balance as the confirmed transfers made it.
	Told []int

	// Lines are a few of the log's on the disk: the newest, or those around the next to replay.
	Lines []Line
	// Waiting are the lines that are only in memory.
	Waiting []Line
	// Written counts the lines on the disk. The last Needed of them lie past the redo point.
	Written, Needed int
	// Replayed counts the lines that the last recovery has been through.
	Replayed int

	// From and To are the accounts of the last transfer, and Steps how many it has made if it is not committed.
	From, To, Steps int
	// Confirmed counts the transfers whose commit has returned.
	Confirmed int
	// Interrupted says that the last cut fell inside a transfer, and Tore that it tore a page.
	Interrupted, Tore bool
	// While the server is open, Total is the sum of the committed balances, which should be Deposited.
	// Wrong counts those that are not as Told.
	Total, Deposited, Wrong int
}

// Allows reports whether an action would do anything.
func (s *Scene) Allows(a Action) bool { return slices.Contains(s.Can, a) }

// Row is an account, as one copy of its page has it.
type Row struct {
	Balance int
	Absent  bool `json:",omitempty"` // the page is not in memory
	Pending bool `json:",omitempty"` // the balance is that of a transfer not known to be committed
	Torn    bool `json:",omitempty"` // the page fails its checksum
}

// LineKind is what a record of the WAL does. The server's own bookkeeping records have none, and are not shown.
type LineKind string

// The kinds.
const (
	Change LineKind = "change" // Heap/HOT_UPDATE
	Commit LineKind = "commit"
	Copy   LineKind = "copy" // XLOG/FPI_FOR_HINT
	Prune  LineKind = "prune"
)

// Line is a record of the WAL.
type Line struct {
	Number           int // from 1
	Kind             LineKind
	Account, Balance int
	Image            bool `json:",omitempty"` // it carries the whole page
}
