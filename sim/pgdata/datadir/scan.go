package datadir

import (
	"context"
	"errors"
	"runtime"
	"sync"

	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
)

const (
	// maxReaders is as many as memory can feed.
	maxReaders = 4
	// Stretches are many, so that readers finish together, and short, so that
	// each one's table of pages stays in the processor's cache.
	stretchesPerReader              = 24
	shortestStretch, longestStretch = 1 << 20, 16 << 20
)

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

// Scan reads every record, up to the target of a restore. progress, if not nil, hears how many bytes have been
// read, one call at a time.
func (in *Input) Scan(ctx context.Context, progress func(bytes int64)) (*wal.Stats, *Ending, error) {
	readers, length := min(runtime.GOMAXPROCS(0), maxReaders), in.Bytes()
	if readers > 1 {
		length = min(max(length/int64(readers*stretchesPerReader), shortestStretch), longestStretch)
	}
	return in.scan(ctx, progress, readers, length)
}

// scan cuts the log into stretches and reads several at once. Page headers show
// where a stretch's first record starts. It counts only if the stretch before
// arrives at that same record, so the outcome is that of a single reader.
func (in *Input) scan(ctx context.Context, progress func(bytes int64), readers int, length int64) (*wal.Stats, *Ending, error) {
	ctx, cancel := context.WithCancel(ctx)
	var reading sync.WaitGroup
	defer reading.Wait()
	defer cancel()
	onRead := meter(ctx, progress)

	// The queue runs only a little ahead of the merging, which bounds the memory.
	stretches, ahead := in.cut(length), 2*readers
	queue := make(chan *stretch, ahead)
	defer close(queue)
	for range readers {
		reading.Go(func() {
			source := &pages{in: in, onRead: onRead}
			defer source.close()
			for s := range queue {
				s.read(source)
				close(s.done)
			}
		})
	}
	for _, s := range stretches[:min(ahead, len(stretches))] {
		s.stats = new(wal.Stats)
		queue <- s
	}

	stats, again := &wal.Stats{Version: in.Format.Version}, &pages{in: in, onRead: onRead}
	defer again.close()
	var marks Landmarks
	for i, next := 0, pg.LSN(0); ; i++ {
		s := stretches[i]
		<-s.done
		if next < s.until { // or else one record covers it all
			if i > 0 && s.stats.Start != next {
				s.from, s.exact = next, true
				s.read(again)
			}
			stats.Merge(s.stats)
			if s.watcher != nil {
				marks.merge(&s.watcher.Landmarks)
			}
			if s.err != nil {
				return in.conclude(stats, marks, s)
			}
			next = s.next
		}
		if i+ahead < len(stretches) {
			stretches[i+ahead].stats = s.stats
			queue <- stretches[i+ahead]
		}
	}
}

// meter adds up the reads of all readers, and stops them when the context ends.
func meter(ctx context.Context, progress func(bytes int64)) func(bytes int) error {
	var mu sync.Mutex
	var total int64
	return func(bytes int) error {
		mu.Lock()
		defer mu.Unlock()
		total += int64(bytes)
		if progress != nil {
			progress(total)
		}
		return ctx.Err()
	}
}

// conclude judges how the last stretch ended.
func (in *Input) conclude(stats *wal.Stats, marks Landmarks, last *stretch) (*wal.Stats, *Ending, error) {
	var ending *Ending
	switch end, ended := errors.AsType[*wal.EndError](last.err); {
	case ended:
		ending = in.judge(end)
	case errors.Is(last.err, errAtTarget):
		ending = in.stoppedAt(max(stats.End, in.Start), last.watcher.stopper.Reason)
	default:
		return nil, nil, last.err
	}
	ending.Landmarks = marks
	if in.Restore != nil {
		in.judgeRestore(ending)
	}
	switch {
	case stats.Records > 0:
		return stats, ending, nil
	case ending.Refusal != nil:
		return nil, nil, ending.Refusal
	case ending.Fault != nil:
		return nil, nil, ending.Fault
	default:
		return nil, nil, fault(ending.File, "no record can be read from %s on, because at byte %d %s", in.Start, ending.Offset, ending.Cause())
	}
}
