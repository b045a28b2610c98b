package datadir

import (
	"fmt"
	"path"
	"slices"

	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
)

// Ending is where and why the WAL ends.
type Ending struct {
	wal.EndError
	// File and Offset are the place of EndError.At. The file may not exist.
	File   string
	Offset int64
	// Fault is nil if a crash or a copy could have left this end. Otherwise the
	// files are incomplete or damaged, and it is an *Error that says how.
	Fault error
	// LaterPages counts the pages further on in File that are current too.
	LaterPages int
	// Removed says that File does not exist though a later name does, which PostgreSQL never leaves.
	Removed bool

	// Stopped, unless empty, says where a restore reached its target. Only LSN, File and Offset are then set.
	Stopped string
	// Consistent is the first place where a restore may stop, or 0 if the WAL does not reach it.
	Consistent pg.LSN
	// Refusal, if not nil, is why PostgreSQL would not open at the end of a restore. A Fault alone does not stop one.
	Refusal error
	Landmarks

	fatal bool // the Fault is one that PostgreSQL notices
}

// Cause is the reason with its details.
func (e *Ending) Cause() string {
	if e.Stopped != "" {
		return "the target is reached, " + e.Stopped
	}
	if e.Detail == "" {
		return string(e.Reason)
	}
	return fmt.Sprintf("%s (%s)", e.Reason, e.Detail)
}

func (in *Input) judge(end *wal.EndError) *Ending {
	number := in.Format.Segment(end.At)
	segment, later := in.find(number), in.nextGenuine(number)
	if segment != nil && segment.until != 0 && end.Reason == wal.CutShort {
		segment, end.Reason = nil, wal.NoSegment // it only stood in for the new timeline's first
	}
	e := &Ending{EndError: *end, Offset: in.Format.Offset(end.At)}
	if end.Reason == wal.NoSegment {
		e.Detail = ""
	}
	if segment == nil {
		in.judgeMissing(e, number, later)
	} else {
		in.judgeFile(e, segment, later)
	}
	return e
}

// nextGenuine looks at archived files only now. They may be recycled ones, if a pg_wal was given as the archive.
func (in *Input) nextGenuine(after uint64) *Segment {
	at := slices.IndexFunc(in.Segments, func(s Segment) bool {
		if s.Number <= after || !s.Archived {
			return s.Number > after && s.Genuine
		}
		p, err := probeFile(s.Place, false)
		return err != nil || !p.blank && in.Format.Segment(p.start()) == s.Number
	})
	if at < 0 {
		return nil
	}
	return &in.Segments[at]
}

// judgeMissing is for an end where there is no file.
func (in *Input) judgeMissing(e *Ending, number uint64, later *Segment) {
	var outside bool
	e.File, outside = in.missingPath(number)
	switch before := in.find(number - 1); {
	case before != nil && before.unpacksTooLong(in.Format.SegmentSize):
		e.Fault = faultAt(before.Shown, before.Archived, "unpacks to more than a segment: if it is several joined together, "+
			"unpack it and take them apart with split -b %d", in.Format.SegmentSize)
	case later != nil:
		e.Fault = faultAt(e.File, outside, "this segment is missing: the WAL breaks off at %s, and goes on in %s", e.LSN, later.Shown)
	case in.Control != nil && e.At <= in.checkpoint:
		e.Fault = faultAt(e.File, outside, "this segment is missing: %s has its redo point at %s and its checkpoint at %s", in.startedBy(), in.Start, in.checkpoint)
	default:
		e.Removed = len(in.Segments) > 0 && in.Segments[len(in.Segments)-1].Number > number && !outside
	}
}

// judgeFile is for an end inside a file.
func (in *Input) judgeFile(e *Ending, segment, later *Segment) {
	e.File = segment.Shown
	var length int64
	if e.Reason == wal.CutShort {
		length, e.Fault = segment.length(in.Format.SegmentSize)
	}
	blame := func(format string, args ...any) { e.Fault = faultAt(e.File, segment.Archived, format, args...) }
	switch {
	case e.Fault != nil:
	case e.Reason == wal.CutShort && segment.Archived:
		e.fatal = true
		blame("archive file has wrong size: %d instead of %d, and the WAL breaks off at %s", length, in.Format.SegmentSize, e.LSN)
	case length > 0 && (!segment.Partial || later != nil):
		blame("the file is cut short: it has %d of a segment's %d bytes, and the WAL breaks off at %s", length, in.Format.SegmentSize, e.LSN)
	case later != nil:
		blame("is damaged at byte %d (%s): %s, yet the WAL goes on in %s", e.Offset, e.At, e.Cause(), later.Shown)
	case segment.Archived && e.Reason != wal.Unwritten && e.Reason != wal.Recycled:
		blame("is damaged at byte %d (%s): %s, yet a segment is archived only once it is complete", e.Offset, e.At, e.Cause())
	case in.Control != nil && e.LSN <= in.checkpoint:
		blame("is damaged at byte %d (%s): %s, before the checkpoint that %s has at %s", e.Offset, e.At, e.Cause(), in.startedBy(), in.checkpoint)
	default:
		e.LaterPages = in.countPages(max(wal.PageStart(e.At), e.MissingContinuation)+pg.BlockSize, in.Format.SegmentStart(segment.Number+1))
	}
}

// startedBy is the file that says where redo starts.
func (in *Input) startedBy() string {
	if in.Restore != nil && in.Restore.Kind == BaseBackup {
		return pg.BackupLabelPath
	}
	return path.Base(pg.ControlPath)
}

// missingPath is where a segment would be.
func (in *Input) missingPath(number uint64) (name string, outside bool) {
	format := in.Format
	if in.Restore != nil && in.Restore.Archive != "" {
		return path.Join(in.Restore.Archive, format.SegmentName(number)), true
	}
	for _, s := range in.Segments {
		if s.Genuine && s.Number < number && in.Restore == nil {
			format.Timeline = s.Timeline
		}
	}
	return path.Join(in.dir, format.SegmentName(number)), false
}

// countPages counts the pages in a range that have their own address.
func (in *Input) countPages(from, to pg.LSN) (count int) {
	source := &pages{in: in}
	defer source.close()
	for addr := from; addr < to; addr += pg.BlockSize {
		page, err := source.ReadPage(addr)
		header, whole := wal.ParsePageHeader(page)
		if err != nil || !whole {
			break
		}
		if header.Address == addr {
			count++
		}
	}
	return count
}
