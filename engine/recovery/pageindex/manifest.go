package pageindex

import (
	"errors"
	"fmt"
	"slices"

	"walsim/engine/format/le"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/recovery/redo"
	"walsim/engine/storage/relation"
)

// The head file points to the newest manifest. It is overwritten in place, which
// is safe because it fits in a sector.
const (
	headPath  = Dir + "/head"
	headBytes = crcBytes + 3*8
)

// Manifest is all that a restart reads of the index before it opens. It grows
// with the number of relations, and with the logarithm of the log's length.
type Manifest struct {
	From, To  pg.LSN // the stretch that the runs cover
	Last      pg.LSN // the start of the record that ends at To
	NewestXID pg.XID
	// FileChanges are the records that create, truncate or drop something.
	FileChanges []pg.LSN
	// lengths holds, under each fork's block 0, how long redo up to To would have made it at least.
	lengths pg.PageMap[pg.BlockNumber]
	runs    []extent
	file    uint64 // the one that holds the manifest
}

// Lengths yields, as the page just past its end, each fork that redo may have had to extend.
func (m *Manifest) Lengths(yield func(pg.PageID) bool) {
	for id, blocks := range m.lengths.All() {
		if !yield(id.Page(*blocks)) {
			return
		}
	}
}

func (m *Manifest) observe(rec *wal.Record, pages []redo.PageRef, effects *relation.Effects) {
	m.Last, m.To = rec.LSN, rec.End
	m.sawXID(rec.XID)
	for _, target := range pages {
		if target.Creates() {
			length := m.lengths.At(target.Page.Page(0))
			*length = max(*length, target.Page.Block+1)
		}
	}
	if effects.Ends {
		for _, xid := range effects.Ending.XIDs {
			m.sawXID(xid)
		}
	}
	if len(effects.Changes) > 0 {
		m.FileChanges = append(m.FileChanges, rec.LSN)
	}
	for _, change := range effects.Changes {
		m.shorten(change)
	}
}

func (m *Manifest) sawXID(xid pg.XID) {
	if xid >= pg.FirstXID && (m.NewestXID == pg.InvalidXID || m.NewestXID.Precedes(xid)) {
		m.NewestXID = xid
	}
}

func (m *Manifest) shorten(change relation.Change) {
	for first := range change.Cuts() {
		length := m.lengths.At(first.Page(0))
		*length = min(*length, first.Block)
	}
	if change.WipesDatabase() {
		for id, length := range m.lengths.All() {
			if change.Removes(id) {
				*length = 0
			}
		}
	}
}

// forgetBefore drops what a finished checkpoint has made needless.
func (m *Manifest) forgetBefore(redo pg.LSN) {
	m.From = max(m.From, redo)
	m.runs = slices.DeleteFunc(m.runs, func(e extent) bool { return e.to <= redo })
	m.FileChanges = slices.DeleteFunc(m.FileChanges, func(lsn pg.LSN) bool { return lsn < redo })
}

func (m *Manifest) encode() []byte {
	var out encoder
	out.begin()
	out.numbers(uint64(m.From), uint64(m.To), uint64(m.Last), uint64(m.NewestXID), uint64(len(m.runs)), uint64(len(m.FileChanges)))
	for _, e := range m.runs {
		out.numbers(e.file, uint64(e.start), uint64(e.footer), uint64(e.end), uint64(e.from), uint64(e.to))
	}
	for _, lsn := range m.FileChanges {
		out.numbers(uint64(lsn))
	}
	for end := range m.Lengths {
		out.page(end)
	}
	out.end()
	return out.bytes
}

func encodeHead(file uint64, offset int64, length int) []byte {
	var out encoder
	out.begin()
	for _, field := range []uint64{file, uint64(offset), uint64(length)} {
		out.bytes = le.AppendUint64(out.bytes, field)
	}
	out.end()
	return out.bytes
}

func readFilePiece(h host.Host, path string, offset int64, length uint64) (decoder, error) {
	file, err := h.Open(path)
	if err != nil {
		return nil, err
	}
	in, err := readPiece(h, file, make([]byte, length), offset)
	file.Close()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return in, nil
}

// ReadManifest returns the newest manifest, if it covers a redo point. It may block.
func ReadManifest(h host.Host, redo pg.LSN) (*Manifest, error) {
	head, err := readFilePiece(h, headPath, 0, headBytes)
	if err != nil {
		return nil, err
	}
	field := func(i int) uint64 { return le.Uint64(head[8*i:]) }
	in, err := readFilePiece(h, runPath(field(0)), int64(field(1)), field(2))
	if err != nil {
		return nil, err
	}
	m := &Manifest{file: field(0), From: pg.LSN(in.number()), To: pg.LSN(in.number()), Last: pg.LSN(in.number()), NewestXID: pg.XID(in.number())}
	if redo < m.From || redo >= m.To {
		return nil, errors.New("it does not reach the redo point")
	}
	m.runs, m.FileChanges = make([]extent, in.number()), make([]pg.LSN, in.number())
	for i := range m.runs {
		m.runs[i] = extent{
			file: in.number(), start: int64(in.number()), footer: int64(in.number()), end: int64(in.number()),
			from: pg.LSN(in.number()), to: pg.LSN(in.number()),
		}
	}
	for i := range m.FileChanges {
		m.FileChanges[i] = pg.LSN(in.number())
	}
	for len(in) > 0 {
		end := in.page()
		*m.lengths.At(end.Page(0)) = end.Block
	}
	m.forgetBefore(redo)
	return m, nil
}
