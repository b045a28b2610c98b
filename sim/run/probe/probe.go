// Package probe declares what the inspector asks about one lane at one instant,
// and what it is told. It is a leaf: run.Session.Probe gives the answers.
//
// A Request says everything that its answer depends on, so any may follow any
// other. LSNs, block numbers and counts of records are those of the database
// that really ran, which for a miniature is the small one.
package probe

import (
	"walsim/engine/format/pg"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
)

// Bounds on a request and its answer, whatever the run's size.
const (
	MaxLookUps = 20
	MaxListed  = 10 // of a page's records
	MaxForks   = 40
)

// Request is an instant of a lane, and what to show of it.
type Request struct {
	Scenario scenario.Scenario
	Lane     int
	// AtS is the instant, unless Step is set.
	AtS float64
	// Step, if not 0, is the instant just after that step of the lane's redo.
	Step int64
	// Accounts are looked up one after the other, from that instant on. The lane
	// then goes its own way, which only this request's answer shows.
	Accounts []int32

	// Page and Record are what to show. With neither, the step chooses both.
	Page   *pg.PageID
	Record pg.LSN
	// ListFrom is the first of the page's records to list, counted from 1. With 0
	// the list holds Record, or else the next to be applied.
	ListFrom int
	// ToNow compares the crashed page with the page at the instant, not after its redo.
	ToNow bool
}

// Answer is what a Request saw.
type Answer struct {
	AtS   float64 // before any look-up; earlier than asked for if the lane had ended
	Steps int64   // taken by then
	// Last is set when redo has no further step to take.
	Last bool
	Step *Step // the one asked for, if there is such a step

	Forks    []Fork // those that the WAL changes
	Accounts int32  // their numbers run from 1 to this
	LookUps  []LookUp
	Page     *Page
	Record   *Record
}

// Step is a record that reaches one page, or one that recovery is done with at once.
type Step struct {
	LSN  pg.LSN
	Page *result.Page // nil if the record changes none
	// By is empty if a scan only noted the record in its index.
	By result.Recoverer
}

// Fork is a relation's file, by its first page.
type Fork struct {
	First  result.Page
	Blocks pg.BlockNumber // up to the last that the WAL changes
}

// LookUp is one query for an account.
type LookUp struct {
	Account int32
	// Failure says why the query got no answer.
	Failure string
	Found   bool
	Balance int32
	// Ms is a single request's latency, which a miniature does not scale.
	Ms     float64
	Visits []Visit
}

// Visit is a page that a query asked for, in the order in which it first did.
type Visit struct {
	Page        result.Page
	Kind        string
	Buffered    bool // it was in shared buffers
	Replayed    int  // records that this query applied
	Awaited     int  // records that another process applied while this one waited
	StartMs, Ms float64
}

// Page is one page at the instant, and what redo does to it.
type Page struct {
	Page  result.Page
	Kind  string
	Where string // the place that a read would get it from; empty if it does not exist
	LSN   pg.LSN
	// Torn says why the page that the crash left is unusable, and StillTorn that redo has not yet replaced it.
	Torn      string
	StillTorn bool

	// Records is how many the WAL has for it, of which redo is past the first Done.
	Records, Done int
	Listed        []Listed
	Change        Change
}

// Listed is one of a page's records.
type Listed struct {
	Number   int // counted from 1
	LSN      pg.LSN
	Type     string
	Replaces bool // it holds an image of the page, or builds it from nothing
}

// Change is a page before and after.
type Change struct {
	// Note says what the items do not: that a record was skipped, or could not be applied.
	Note    string
	Header  []Fact
	Columns []string
	Rows    []Row
}

// Fact is a property of a page.
type Fact struct{ Name, Before, After string }

// Row is one item, with a cell for each column. Before or After is nil where it is absent.
type Row struct {
	Before, After []string
	Changed       bool
}

// Record is a WAL record, taken apart.
type Record struct {
	LSN    pg.LSN
	Length int
	Type   string // as pg_waldump names it
	Words  string // what it does, as a sentence
	Pages  []result.Page
	Parts  []Part
}

// Part is a run of a record's fields, such as its header.
type Part struct {
	Title  string
	Fields []Field
}

// Field is a run of a record's bytes. A record's fields cover it from end to end.
type Field struct {
	At, Length  int
	Bytes       []byte // shorter than Length in a record of many images
	Name, Value string
}
