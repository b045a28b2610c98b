package datadir

import (
	"context"
	"errors"
	"math"
	"runtime"
	"sync"

	"walsim/engine/pg"
	"walsim/engine/wal"
)

// maxStretches bounds the readers of one scan, since each has a table of pages of its own.
const maxStretches = 4

// Bytes is how much there is to read, at most.
func (in *Input) Bytes() int64 {
	end := in.Start
	for _, s := range in.Segments {
		if s.Genuine {
			end = in.Format.SegmentStart(s.Number + 1)
		}
	}
	return int64(end - in.Start)
}

// Scan reads every record. progress, if not nil, hears how many bytes have been
// read, one call at a time.
func (in *Input) Scan(ctx context.Context, progress func(bytes int64)) (*wal.Stats, *Ending, error) {
	return in.scan(ctx, progress, min(runtime.GOMAXPROCS(0), maxStretches))
}

// scan cuts the log into stretches and reads them at once. Page headers show
// where a stretch's first record starts. It counts only if the stretch before
// arrives at that same record, so the outcome is that of a single reader.
func (in *Input) scan(ctx context.Context, progress func(bytes int64), count int) (*wal.Stats, *Ending, error) {
	ctx, cancel := context.WithCancel(ctx)
	var readers sync.WaitGroup
	defer readers.Wait()
	defer cancel()
	var meter sync.Mutex
	var total int64
	onRead := func(bytes int) error {
		meter.Lock()
		defer meter.Unlock()
		if total += int64(bytes); progress != nil {
			progress(total)
		}
		return ctx.Err()
	}

	stretches := make([]*stretch, count)
	step := wal.PageStart(pg.LSN(in.Bytes() / int64(count)))
	for i := range stretches {
		s := &stretch{reader: wal.NewReader(in.Format, &pages{in: in, onRead: onRead}), done: make(chan struct{})}
		s.from, s.until = wal.PageStart(in.Start)+pg.LSN(i)*step, math.MaxUint64
		if stretches[i] = s; i > 0 {
			s.from = max(s.from, wal.PageStart(in.Start)+pg.BlockSize)
			stretches[i-1].until = s.from
		}
	}
	for i, s := range stretches {
		readers.Go(func() {
			defer close(s.done)
			if i == 0 && in.Control != nil {
				s.reader.Seek(in.Start)
			} else {
				s.err = s.reader.SeekPage(s.from)
			}
			s.read()
		})
	}

	stats := &wal.Stats{Version: in.Format.Version}
	last := stretches[0]
	<-last.done
	for _, s := range stretches[1:] {
		if last.err != nil {
			break
		}
		if <-s.done; s.stats.Start == last.beyond.LSN {
			stats.Merge(&last.stats)
			last = s
		} else {
			last.until = s.until
			last.read()
		}
	}
	stats.Merge(&last.stats)
	return in.conclude(stats, last.err)
}

// stretch is the records that start in one range of the log.
type stretch struct {
	from, until pg.LSN
	reader      *wal.Reader
	stats       wal.Stats
	beyond      wal.Record // the first record from until on, if err is nil
	err         error
	done        chan struct{}
}

// read goes as far as until. It can be called again with a later one.
func (s *stretch) read() {
	rec, err := &s.beyond, s.err
	if err == nil && rec.LSN == 0 {
		err = s.reader.Next(rec)
	}
	for ; err == nil && rec.LSN < s.until; err = s.reader.Next(rec) {
		s.stats.Add(rec)
	}
	s.err = err
}

func (in *Input) conclude(stats *wal.Stats, err error) (*wal.Stats, *Ending, error) {
	end, ok := errors.AsType[*wal.EndError](err)
	if !ok {
		return nil, nil, err
	}
	switch ending := in.judge(end); {
	case stats.Records > 0:
		return stats, ending, nil
	case ending.Fault != nil:
		return nil, nil, ending.Fault
	default:
		return nil, nil, fault(ending.File, "no record can be read from %s on, because at byte %d %s", in.Start, ending.Offset, ending.Cause())
	}
}
