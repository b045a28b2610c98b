// Package walfile moves the WAL between memory and pg_wal, in virtual time: the
// writing half of xlog.c, and the page reads of xlogrecovery.c. Package wal has its format.
//
// Three positions trail one another:
//
//	flushed ≤ written ≤ inserted
//
// Up to inserted, records exist in memory. Up to written, the kernel has them,
// and they survive a crash of the server. Up to flushed, the disk has them, and
// they survive a power loss. A commit is acknowledged only once it is flushed.
package walfile

import (
	"slices"
	"time"

	"walsim/engine/config"
	"walsim/engine/format/le"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
	"walsim/engine/host/cost"
)

// End is where recovery found the log to stop.
type End struct {
	Last pg.LSN // the start of the last whole record
	LSN  pg.LSN // just past it
	// BrokenAt is the page at which a further record breaks off, if there is one.
	BrokenAt pg.LSN
	// Page is the log from the start of LSN's page up to LSN.
	Page []byte
}

// Writer appends to the log.
type Writer struct {
	// Redo is the redo point of the newest checkpoint, finished or not.
	Redo pg.LSN
	// Records counts the records inserted.
	Records int64
	// SegmentFilled is called as each segment is finished, and must not block.
	SegmentFilled func(segment uint64)
	// Durable is called as each flush ends, with how far it reached. It must not block.
	Durable func(pg.LSN)
	// Progress is broadcast whenever a write or a flush ends.
	Progress host.Signal

	host     host.Host
	segments *Segments
	format   wal.Format
	encoder  wal.Encoder
	capacity pg.LSN // wal_buffers

	// pages holds the log from base, the start of written's page, to the end of inserted's.
	pages                      []byte
	base                       pg.LSN
	last                       pg.LSN // the start of the newest record
	inserted, written, flushed pg.LSN

	busy bool      // a process is writing or flushing
	file host.File // the segment that holds written, once opened
}

// NewWriter continues a log from its end.
func NewWriter(h host.Host, settings *config.Settings, segments *Segments, end End, redo pg.LSN) *Writer {
	w := &Writer{
		Redo: redo, SegmentFilled: func(uint64) {}, Durable: func(pg.LSN) {},
		host: h, segments: segments, format: segments.format,
		encoder:  wal.Encoder{FullPageWrites: settings.FullPageWrites, LZ4: settings.WALCompression == config.LZ4},
		capacity: pg.LSN(bufferPages(settings) * pg.BlockSize),
		last:     end.Last,
	}
	resume := max(end.LSN, end.BrokenAt)
	w.base, w.inserted, w.written, w.flushed = wal.PageStart(resume), resume, resume, resume
	if end.BrokenAt == 0 {
		copy(w.pageAt(w.base), end.Page)
		return w
	}
	// The broken record stays, since a standby may hold its start. This tells readers to pass over it.
	w.inserted += pg.LSN(w.format.PutPageHeader(w.pageAt(resume), resume, 0, wal.Overwrites|wal.Removable))
	d := new(wal.Draft).Reset(wal.RmgrXLOG, wal.OpOverwriteContrecord)
	d.Main = le.AppendUint64(d.Main, uint64(w.format.RecordStart(end.LSN)))
	d.Main = le.AppendUint64(d.Main, uint64(Timestamp(h.Now())))
	w.Insert(d, pg.InvalidXID)
	return w
}

func bufferPages(settings *config.Settings) int {
	if settings.WALBuffers > 0 {
		return settings.WALBuffers
	}
	return max(8, min(settings.SharedBuffers/32, int(settings.WALSegmentSize/pg.BlockSize)))
}

// Timestamp is a virtual instant as records hold it: microseconds since 2000.
// Every simulated machine is switched on at the start of 2026.
func Timestamp(t host.Time) int64 { return 820_540_800_000_000 + int64(t/host.Microsecond) }

// Date is a timestamp as a calendar has it.
func Date(timestamp int64) time.Time {
	const secondsFrom1970To2000 = 946_684_800
	return time.UnixMicro(timestamp + secondsFrom1970To2000*1e6).UTC()
}

// Inserted is the end of the newest record.
func (w *Writer) Inserted() pg.LSN { return w.inserted }

// Flushed is how far the log is durable.
func (w *Writer) Flushed() pg.LSN { return w.flushed }

// MidRecord reports whether the kernel has the start of a record, but not its end.
func (w *Writer) MidRecord() bool {
	next, exists := wal.ParsePageHeader(w.pages)
	return exists && w.written == w.base && next.Flags&wal.Continues != 0
}

// Switching reports whether the log has run into a segment of which nothing is durable yet.
func (w *Writer) Switching() bool {
	return w.busy && w.format.Segment(w.flushed-1) != w.format.Segment(w.written)
}

// Last is the start of the newest record.
func (w *Writer) Last() pg.LSN { return w.last }

// Next is where the next record will start.
func (w *Writer) Next() pg.LSN { return w.format.RecordStart(w.inserted) }

// NeedsImage reports whether p's next change is its first since the redo point,
// and must carry its image.
func (w *Writer) NeedsImage(p *page.Page) bool { return w.encoder.FullPageWrites && p.LSN() <= w.Redo }

// Insert appends a record and returns its end. It never blocks: a process that overfills the
// buffers pays in its next MakeRoom. It is XLogInsert.
func (w *Writer) Insert(d *wal.Draft, xid pg.XID) pg.LSN {
	record := w.encoder.Encode(d, xid, w.last, w.Redo)
	w.last = w.Next()
	w.inserted = w.format.Place(w.inserted, record, w.pageAt)
	w.Records++
	w.host.Charge(cost.InsertRecord, 1)
	w.host.Charge(cost.InsertWALByte, len(record))
	if w.encoder.CompressedBytes > 0 {
		w.host.Charge(cost.CompressByte, w.encoder.CompressedBytes)
	}
	return w.inserted
}

func (w *Writer) pageAt(addr pg.LSN) []byte {
	at := int(addr - w.base)
	if at == len(w.pages) {
		w.pages = slices.Grow(w.pages, pg.BlockSize)[:at+pg.BlockSize]
		clear(w.pages[at:])
	}
	return w.pages[at : at+pg.BlockSize]
}
