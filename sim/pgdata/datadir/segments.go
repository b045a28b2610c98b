package datadir

import (
	"cmp"
	"io"
	"slices"

	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/sim/pgdata/locate"
)

// Segment is one file of the log.
type Segment struct {
	locate.WALFile
	Number   uint64
	Timeline uint32
	// Genuine is false for a file that is only waiting its turn: recycled, or all zeros.
	Genuine bool
	// Archived marks a file that a restore would have to fetch.
	Archived bool

	// seekable is false if the file is compressed, or was not looked at.
	seekable bool
	// until, if not 0, is where the timeline that is followed leaves this ancestor's file.
	until    pg.LSN
	held     []byte            // nil unless Hold has read it
	unpacked *io.SectionReader // nil until OpenSegment has needed it
	fault    error             // why it is not WAL; that matters only if reading gets this far
}

// adopt places the files in the log, and keeps those that reading will use.
func (in *Input) adopt(files []locate.WALFile) error {
	if in.Control == nil {
		if err := in.learnFormat(files); err != nil {
			return err
		}
	}
	var all []Segment
	for _, file := range files {
		segment, use, err := in.place(file, len(files) == 1 && in.Control == nil)
		if err != nil {
			return err
		}
		if use {
			all = append(all, segment)
		}
	}
	if err := in.followTimelines(all); err != nil {
		return err
	}
	if in.Control != nil {
		return nil
	}
	first := slices.IndexFunc(in.Segments, func(s Segment) bool { return s.Genuine || s.fault != nil })
	if first < 0 {
		return fault(files[0].Shown, "holds no current WAL: like the files after it, it is recycled, and its header has another segment's address")
	}
	in.Segments = in.Segments[first:]
	p, err := probeFile(in.Segments[0].Place, true)
	in.Start, in.Format.Timeline = p.Address, in.Segments[0].Timeline
	if p.offset > 0 {
		in.note("%s has no segment header, so reading starts at its first page that has one, at %s.", in.Segments[0].Shown, p.Address)
	}
	return err
}

// learnFormat takes the format from the first file that has a header.
func (in *Input) learnFormat(files []locate.WALFile) error {
	for _, file := range files {
		p, err := probeFile(file.Place, true)
		if err != nil {
			return err
		}
		if !p.blank {
			in.Format, in.Start = wal.Format{SegmentSize: p.SegmentSize, SystemID: p.SystemID, Version: p.version}, p.Address
			in.model = file.Shown
			return nil
		}
	}
	return fault(files[0].Shown, "is not WAL: it is empty, or all zeros")
}

// place works out which segment a file is. A file that is alone, or has no
// segment's name, is taken at its header's word.
func (in *Input) place(file locate.WALFile, alone bool) (s Segment, use bool, err error) {
	name := file.Shown
	timeline, number, named := in.Format.ParseSegmentName(file.Asked)
	if in.Control != nil && named && (number < in.Format.Segment(in.Start) || timeline < in.Format.Timeline) {
		return s, false, nil
	}
	if in.Control != nil && file.Partial {
		in.note("%s is left out: recovery never opens a .partial file.", name)
		return s, false, nil
	}
	p, err := probeFile(file.Place, name == in.model)
	s = Segment{WALFile: file, Number: number, Timeline: timeline, seekable: !p.compressed, fault: err}
	if err != nil || p.blank {
		if named {
			return s, true, nil
		}
		return s, false, err
	}
	if err := in.checkCluster(name, false, p); err != nil {
		return s, false, err
	}
	if in.Control == nil && !p.compressed && p.size > p.SegmentSize {
		return s, false, fault(name, "has %d bytes, and a segment has %d: if it is several joined together, take them apart with split -b %[2]d", p.size, p.SegmentSize)
	}
	own := in.Format.Segment(p.start())
	if named && alone && own != number {
		in.note("%s was recycled or renamed: it holds segment %s.", name, wal.Format{SegmentSize: p.SegmentSize, Timeline: p.Timeline}.SegmentName(own))
	}
	if alone || !named {
		s.Number, s.Timeline = own, p.Timeline
	}
	s.Genuine = s.Number == own
	return s, true, nil
}

func (in *Input) checkCluster(name string, outside bool, p probe) error {
	model := cmp.Or(in.model, pg.ControlPath)
	switch {
	case p.SystemID != in.Format.SystemID && p.SystemID != 0 && in.Format.SystemID != 0:
		return faultAt(name, outside, "is from another cluster: its header has the system identifier %d, and %s has %d", p.SystemID, model, in.Format.SystemID)
	case p.version != in.Format.Version:
		return faultAt(name, outside, "is from another cluster: its header is of PostgreSQL %d, and %s is of %d", p.version, model, in.Format.Version)
	case p.SegmentSize != in.Format.SegmentSize:
		return faultAt(name, outside, "is from another cluster: its header gives segments of %d bytes, and %s of %d", p.SegmentSize, model, in.Format.SegmentSize)
	}
	return nil
}

// followTimelines keeps one file for each segment. A new timeline starts with a
// copy of the segment in which it branched off, so the newest genuine file wins,
// and from there on the older timelines are dead ends.
func (in *Input) followTimelines(all []Segment) error {
	rank := func(better bool) int {
		if better {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(all, func(a, b Segment) int {
		return cmp.Or(cmp.Compare(a.Number, b.Number), rank(a.Genuine)-rank(b.Genuine),
			cmp.Compare(b.Timeline, a.Timeline), rank(!a.Partial)-rank(!b.Partial))
	})
	var timeline uint32
	for _, s := range all {
		if last := len(in.Segments) - 1; last >= 0 && in.Segments[last].Number == s.Number {
			kept := in.Segments[last]
			isCopy := s.Asked != "" && s.Asked == kept.Asked // such as one that is being compressed
			if s.Genuine && s.Timeline == kept.Timeline && s.Partial == kept.Partial && !isCopy {
				return fault(s.Shown, "holds the same segment as %s", kept.Shown)
			}
			continue
		}
		if s.Timeline < timeline {
			continue
		}
		if s.Genuine && s.Timeline > timeline {
			if timeline > 0 {
				in.note("The log goes on in timeline %d from %s.", s.Timeline, s.Shown)
			}
			timeline = s.Timeline
		}
		in.Segments = append(in.Segments, s)
	}
	return nil
}

// find returns the segment of that number, or nil.
func (in *Input) find(number uint64) *Segment {
	at, found := slices.BinarySearchFunc(in.Segments, number, func(s Segment, number uint64) int { return cmp.Compare(s.Number, number) })
	if !found {
		return nil
	}
	return &in.Segments[at]
}
