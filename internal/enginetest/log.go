package enginetest

import (
	"encoding/binary"
	"fmt"

	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/storage/relation"
	"walsim/engine/storage/walfile"
	"walsim/engine/storage/xact"
)

// Format is that of every script's WAL.
var Format = wal.Format{SegmentSize: 1 << 20, Timeline: 1}

// Start is where that WAL begins.
var Start = Format.SegmentStart(1)

// EmptyRow is a row of no columns as a record holds it: xl_heap_header, and a byte of padding.
var EmptyRow = []byte{0, 0, 0, 0, 24, 0}

const firstXID = 100

// Log is the WAL that a script writes, record by record. The tables' files get none of its changes.
type Log struct {
	rig     *Rig
	writer  *walfile.Writer
	xid     pg.XID
	records []extent
	rows    pg.PageMap[pg.Offset] // how many each page has at the log's end
}

type extent struct{ start, end pg.LSN }

// LSN is where record #n starts.
func (l *Log) LSN(n int) pg.LSN { return l.records[n-1].start }

// End is just past record #n. That of #0 is Start.
func (l *Log) End(n int) pg.LSN {
	if n == 0 {
		return Start
	}
	return l.records[n-1].end
}

// Name is "#n" for the record that starts at lsn.
func (l *Log) Name(lsn pg.LSN) string {
	return l.find(lsn, func(e extent) pg.LSN { return e.start })
}

// NameByEnd is "#n" for the record that ends at lsn, as a page's LSN does.
func (l *Log) NameByEnd(lsn pg.LSN) string {
	return l.find(lsn, func(e extent) pg.LSN { return e.end })
}

func (l *Log) find(lsn pg.LSN, edge func(extent) pg.LSN) string {
	for i, record := range l.records {
		if edge(record) == lsn {
			return fmt.Sprintf("#%d", i+1)
		}
	}
	return lsn.String()
}

// Describe says what a heap page holds.
func (l *Log) Describe(id pg.PageID, p *page.Page) string {
	return fmt.Sprintf("%s rows=%d lsn=%s", PageName(id), p.MaxOffset(), l.NameByEnd(p.LSN()))
}

// Append logs and flushes a record, and prints its number with what it is.
func (l *Log) Append(d *wal.Draft, what string) {
	h := host.Untimed(l.rig.Files())
	if l.writer == nil {
		settings := l.rig.Settings
		settings.FullPageWrites = false // a script says where it wants images
		l.writer = walfile.NewWriter(h, &settings, walfile.NewSegments(h, &settings, Format), walfile.End{LSN: Start}, 0)
	}
	start := l.writer.Next()
	end := l.writer.Insert(d, l.xid)
	l.writer.Flush(end)
	l.records = append(l.records, extent{start, end})
	l.rig.Printf("#%d %s", len(l.records), what)
}

// heapPage is a page of that many rows.
func heapPage(rows pg.Offset) *page.Page {
	const rowBytes = 32
	p := new(page.Page)
	p.Init(0)
	for offset := range rows {
		p.Put(offset+1, rowBytes)
	}
	return p
}

func (l *Log) table(args Args) {
	file, err := l.rig.Files().Create(Table(args.Word(0)).Fork(pg.MainFork).Path(0))
	l.rig.Must(err)
	defer file.Close()
	for block := range args.Int("pages", 1) {
		p := heapPage(0)
		p.SetChecksum(pg.BlockNumber(block))
		l.rig.Must(file.WriteAt(p[:], int64(block)*pg.BlockSize))
	}
}

func (l *Log) insert(args Args) {
	const opInsert, initPage = 0x00, 0x80
	id := args.Pages()[0]
	rows, what := l.rows.At(id), "insert "+PageName(id)
	op, flags := uint8(opInsert), wal.Standard
	if args.Has("init") {
		op, flags, what, *rows = op|initPage, flags|wal.WillInit, what+" init", 0
	}
	*rows++
	d := new(wal.Draft).Reset(wal.RmgrHeap, op)
	d.Add(0, id, heapPage(*rows), flags).Data = EmptyRow
	d.Main = binary.LittleEndian.AppendUint16(nil, uint16(args.Int("offset", int(*rows))))
	d.Main = append(d.Main, 0) // no flags
	l.Append(d, what)
}

func (l *Log) image(args Args) {
	d, what := new(wal.Draft).Reset(wal.RmgrXLOG, wal.OpImage), "image"
	for i, id := range args.Pages() {
		d.Add(uint8(i), id, heapPage(l.rows.Get(id)), wal.Standard|wal.ForceImage)
		what += " " + PageName(id)
	}
	l.Append(d, what)
}

func (l *Log) commit(args Args) {
	what := fmt.Sprintf("commit %d", l.xid)
	var drops []pg.Rel
	if args.Has("drop") {
		drops = append(drops, Table(args.Text("drop", "")))
		what += ", dropping " + args.Text("drop", "")
	}
	l.Append(xact.DraftEnding(new(wal.Draft), xact.Committed, 0, drops), what)
	l.xid++
}

// Committed lists those of the script's transactions that a commit log shows as committed.
func (l *Log) Committed(commits *xact.Log) (xids []pg.XID) {
	for xid := pg.XID(firstXID); xid <= l.xid; xid++ {
		if commits.Outcome(xid) == xact.Committed {
			xids = append(xids, xid)
		}
	}
	return xids
}

func (l *Log) truncate(args Args) {
	change := relation.Change{Kind: relation.Truncate, Rel: Table(args.Word(0)), Blocks: pg.BlockNumber(args.Int("pages", 0)), Forks: relation.AllForks}
	for _, rows := range l.rows.From(change.Rel.Page(change.Blocks)) {
		*rows = 0
	}
	l.Append(change.Draft(new(wal.Draft)), fmt.Sprintf("truncate from %s", PageName(change.Rel.Page(change.Blocks))))
}

func (l *Log) filler(args Args) {
	d := new(wal.Draft).Reset(wal.RmgrXLOG, wal.OpNothing)
	d.Main = make([]byte, args.Int("bytes", 0))
	l.Append(d, "filler")
}
