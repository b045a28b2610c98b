package datadir

import (
	"errors"
	"math"

	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
)

var errAtTarget = errors.New("the recovery target is reached")

// stretch is the records that start in one range of the log.
type stretch struct {
	from, until pg.LSN
	exact       bool   // a record starts at from, which is otherwise a page
	giveUpAt    pg.LSN // the search for the first record

	stats   *wal.Stats
	next    pg.LSN   // the first record from until on, if err is nil
	err     error    // errAtTarget, or why no more could be read
	watcher *watcher // may be nil
	done    chan struct{}
}

// cut covers the log with stretches of about that length. The last has no end, so it always meets an error.
func (in *Input) cut(length int64) []*stretch {
	const never = math.MaxUint64
	stretches := []*stretch{{from: in.Start, until: never, exact: in.Control != nil, giveUpAt: never, done: make(chan struct{})}}
	step := wal.PageStart(pg.LSN(length)) + pg.BlockSize
	for _, segment := range in.Segments { // not simply up to the last, whose number may be anything
		last := stretches[len(stretches)-1]
		start := in.Format.SegmentStart(segment.Number)
		from := max(wal.PageStart(last.from)+step, start)
		if !segment.seekable && last.from < start { // it is read from its start, by one reader
			from = start
		}
		for ; segment.Genuine && in.Format.Segment(from) == segment.Number && (segment.seekable || from == start); from += step {
			last.until = from
			last = &stretch{from: from, until: never, giveUpAt: from + step, done: make(chan struct{})}
			stretches = append(stretches, last)
		}
	}
	return stretches
}

func (s *stretch) read(source *pages) {
	s.stats.Reset()
	s.watcher = source.in.newWatcher()
	reader, rec := wal.NewReader(source.in.Format, source), new(wal.Record)
	reader.Seek(s.from)
	if !s.exact {
		s.err = reader.SeekPage(s.from, s.giveUpAt)
		if s.err != nil {
			return
		}
	}
	err := reader.Next(rec)
	for ; err == nil && rec.LSN < s.until; err = reader.Next(rec) {
		if s.watcher == nil || !s.watcher.stopsBefore(rec) {
			s.stats.Add(rec)
		}
		if s.watcher != nil && s.watcher.stopper.Reason != "" {
			err = errAtTarget
			break
		}
	}
	s.next, s.err = rec.LSN, err
}
