// Package pageinspect puts WAL records and pages into words, for the inspector.
//
// Redo of a page depends on that page and its own records alone. So the page
// before and after any record can be had without a server: take it as the crash
// left it, and apply its records to the copy with the engine's own routines.
// That gives the same bytes whichever strategy, process or query applies them.
package pageinspect

import (
	"slices"

	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/recovery/redo"
	"walsim/engine/server"
	"walsim/engine/storage/smgr"
	"walsim/engine/storage/walfile"
	"walsim/sim/run/probe"
	"walsim/sim/run/result"
	"walsim/sim/run/trace"
)

// Schema knows what the files do not: the names of relations and of their columns.
type Schema interface {
	Name(pg.Rel) string
	Describe(heap pg.Rel, data []byte) string
}

// History is the files that a crash left, with their WAL indexed by page.
type History struct {
	schema  Schema
	host    host.Host
	files   *smgr.Manager
	reader  *walfile.Reader
	starts  []pg.LSN // of every record
	records pg.PageMap[*[]pg.LSN]
	forks   []probe.Fork
	rec     wal.Record
	lister  redo.PageLister

	checksums bool
}

// NewHistory reads the WAL from the redo point. The files must take no time, and never change.
func NewHistory(files host.FS, schema Schema) (*History, error) {
	control, format, err := server.ReadFormat(files)
	if err != nil {
		return nil, err
	}
	h := &History{schema: schema, host: host.Untimed(files), checksums: control.Checksums}
	h.files, h.reader = smgr.New(h.host), walfile.NewReader(h.host, format, walfile.Access{Random: true})
	h.reader.Seek(control.Copy.Redo)
	_ = pg.Catch(func() { // damage that stops this stops recovery at the same record
		for h.reader.Next(&h.rec) == nil {
			h.starts = append(h.starts, h.rec.LSN)
			for _, touch := range h.lister.Pages(&h.rec) {
				list := h.records.At(touch.Page)
				if *list == nil {
					*list = new([]pg.LSN)
				}
				**list = append(**list, h.rec.LSN)
			}
		}
	})
	for id := range h.records.All() {
		if last := len(h.forks) - 1; last >= 0 && h.forks[last].First.ID().RelFork == id.RelFork {
			h.forks[last].Blocks = id.Block + 1
		} else if len(h.forks) < probe.MaxForks {
			h.forks = append(h.forks, probe.Fork{First: h.Name(id), Blocks: id.Block + 1})
		}
	}
	return h, nil
}

// Name describes a page for an answer.
func (h *History) Name(id pg.PageID) result.Page { return trace.Namer(h.schema.Name).Page(id) }

// Forks are those that the WAL changes.
func (h *History) Forks() []probe.Fork { return h.forks }

// Read returns a page as its file has it, unchecked, or nil if it is not there.
func Read(files *smgr.Manager, id pg.PageID) (p *page.Page) {
	err := pg.Catch(func() {
		if file := files.Open(id.RelFork); id.Block < file.Blocks() {
			p = new(page.Page)
			file.Read(id.Block, (*[pg.BlockSize]byte)(p))
		}
	})
	if err != nil {
		return nil
	}
	return p
}

// Present is a page in a lane at an instant.
type Present struct {
	Bytes *page.Page // nil if it does not exist
	Where string
	// Through is the last record that redo has brought to it.
	Through pg.LSN
}

// Page describes a page. Its Change is that of the request's record, if that is one of the page's.
func (h *History) Page(id pg.PageID, now Present, request probe.Request) *probe.Page {
	var records []pg.LSN
	if list := h.records.Get(id); list != nil {
		records = *list
	}
	crashed := Read(h.files, id)
	answer := &probe.Page{Page: h.Name(id), Where: now.Where, Records: len(records)}
	answer.Done, _ = slices.BinarySearch(records, now.Through+1)
	if now.Bytes != nil {
		answer.LSN = now.Bytes.LSN()
	}
	if crashed != nil && h.checksums {
		if err := crashed.Verify(id.Block); err != nil {
			answer.Torn, answer.StillTorn = err.Error(), now.Bytes != nil && *now.Bytes == *crashed
		}
	}

	before, after, note := crashed, now.Bytes, ""
	at, chosen := slices.BinarySearch(records, request.Record)
	switch {
	case chosen:
		before, note = h.replay(id, crashed, records[:at])
		after = before
		if note == "" {
			after, note = h.replay(id, before, records[at:at+1])
		}
		if note == "" && before != nil && *before == *after {
			note = h.whyUnchanged(id, before)
		}
	case !request.ToNow:
		after, note = h.replay(id, crashed, records)
	}
	if !chosen {
		at = min(answer.Done, len(records)-1)
	}
	answer.Kind, answer.Change = Kind(id, after), h.compare(id, before, after)
	answer.Change.Note = note

	from := max(at, 0) / probe.MaxListed * probe.MaxListed
	if request.ListFrom > 0 {
		from = max(0, min(request.ListFrom, len(records))-1)
	}
	for i, lsn := range records[from:min(from+probe.MaxListed, len(records))] {
		h.reader.Fetch(lsn, &h.rec)
		answer.Listed = append(answer.Listed, probe.Listed{Number: from + i + 1, LSN: lsn, Type: typeName(&h.rec), Replaces: h.touch(id).Overwrites})
	}
	return answer
}

// Record takes a record apart. It returns nil if none starts at that LSN.
func (h *History) Record(lsn pg.LSN) *probe.Record {
	if _, found := slices.BinarySearch(h.starts, lsn); !found {
		return nil
	}
	h.reader.Fetch(lsn, &h.rec)
	record := decode(&h.rec, h.schema)
	for _, touch := range h.lister.Pages(&h.rec) {
		record.Pages = append(record.Pages, h.Name(touch.Page))
	}
	return record
}
