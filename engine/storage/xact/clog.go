// Package xact keeps track of transactions: which are running, and how the rest ended.
//
// A commit is a WAL record. The commit log, two bits for each transaction, only
// caches those records and is written at checkpoints, so recovery must redo them
// all before anyone reads a row. A transaction that is neither running nor
// marked committed was cut short by a crash, and counts as aborted.
package xact

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"

	"walsim/engine/format/pg"
	"walsim/engine/host"
)

// The geometry of pg_xact.
const (
	XIDsPerPage  = pg.BlockSize * 4
	pagesPerFile = 32
)

// Outcome is a transaction's two bits.
type Outcome uint8

// The outcomes.
const (
	Unknown Outcome = iota
	Committed
	Aborted
)

// Log is the commit log, clog.c. It is small, so all of it stays in memory.
type Log struct {
	pages map[uint32]*logPage
	last  *logPage
}

type logPage struct {
	number uint32
	dirty  bool
	bits   [pg.BlockSize]byte
}

func filePath(page uint32) string { return fmt.Sprintf("%s/%04X", pg.XactDir, page/pagesPerFile) }

// LoadLog reads pg_xact.
func LoadLog(files host.FS) *Log {
	l := &Log{pages: map[uint32]*logPage{}}
	entries, err := files.List(pg.XactDir)
	if !errors.Is(err, fs.ErrNotExist) {
		pg.Check(err)
	}
	for _, entry := range entries {
		number, err := strconv.ParseUint(entry.Name, 16, 12)
		if err != nil {
			continue
		}
		file, err := files.Open(pg.XactDir + "/" + entry.Name)
		pg.Check(err)
		for i := range min(pagesPerFile, (file.Size()+pg.BlockSize-1)/pg.BlockSize) {
			_, err := host.ReadFull(file, l.page(uint32(number)*pagesPerFile + uint32(i)).bits[:], i*pg.BlockSize)
			pg.Check(err)
		}
		file.Close()
	}
	return l
}

// Clone returns a copy that shares nothing.
func (l *Log) Clone() *Log {
	clone := &Log{pages: make(map[uint32]*logPage, len(l.pages))}
	for number, p := range l.pages {
		clone.pages[number] = new(*p)
	}
	return clone
}

func (l *Log) page(number uint32) *logPage {
	if l.last == nil || l.last.number != number {
		l.last = l.pages[number]
		if l.last == nil {
			l.last = &logPage{number: number}
			l.pages[number] = l.last
		}
	}
	return l.last
}

// Outcome says how a transaction ended.
func (l *Log) Outcome(xid pg.XID) Outcome {
	return Outcome(l.page(uint32(xid / XIDsPerPage)).bits[xid%XIDsPerPage/4] >> (xid % 4 * 2) & 3)
}

// Set records how a transaction ended.
func (l *Log) Set(xid pg.XID, outcome Outcome) {
	p, shift := l.page(uint32(xid/XIDsPerPage)), xid%4*2
	bits := &p.bits[xid%XIDsPerPage/4]
	*bits, p.dirty = *bits&^(3<<shift)|byte(outcome)<<shift, true
}

// End records how a transaction and its subtransactions ended: TransactionIdCommitTree.
func (l *Log) End(ending *Ending) {
	for _, xid := range ending.XIDs {
		l.Set(xid, ending.Outcome)
	}
}

// ZeroPage starts a page afresh.
func (l *Log) ZeroPage(number uint32) { *l.page(number) = logPage{number: number, dirty: true} }

// Write makes the changed pages durable. Commits are marked before their records are flushed, so
// it copies the pages first and then calls flushWAL. It is CheckPointCLOG.
func (l *Log) Write(files host.FS, flushWAL func()) {
	var changed []logPage
	for _, number := range slices.Sorted(maps.Keys(l.pages)) {
		if p := l.pages[number]; p.dirty {
			p.dirty, changed = false, append(changed, *p)
		}
	}
	flushWAL()
	for len(changed) > 0 {
		path := filePath(changed[0].number)
		file, err := host.OpenOrCreate(files, path)
		pg.Check(err)
		for ; len(changed) > 0 && filePath(changed[0].number) == path; changed = changed[1:] {
			pg.Check(file.WriteAt(changed[0].bits[:], int64(changed[0].number%pagesPerFile)*pg.BlockSize))
		}
		pg.Check(file.Sync())
		file.Close()
	}
	if err := files.SyncDir(pg.XactDir); !errors.Is(err, fs.ErrNotExist) {
		pg.Check(err)
	}
}
