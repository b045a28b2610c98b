package trace

import (
	"slices"

	"walsim/engine/format/pg"
	"walsim/engine/host"
	"walsim/engine/server"
	"walsim/sim/machine"
	"walsim/sim/machine/vfs"
	"walsim/sim/run/result"
	"walsim/sim/workload"
)

// Live records the running database for the page to play.
type Live struct {
	Ticker
	machine *machine.Machine
	server  *server.Server
	factor  Factor
	start   host.Time
	origin  pg.LSN
	// archived is where the archive ends, given the WAL's end.
	archived func(pg.LSN) pg.LSN

	cells   []result.Page
	places  []vfs.Place
	frames  []frame
	lastAt  host.Time
	commits int64
	// Records inserted as the last finished checkpoint began, and as the newest did.
	recordsAtRedo, recordsAtNextRedo int64
}

type frame struct {
	result.Frame
	length  host.Time
	commits int64
}

// NewLive starts recording now. Its cells are spread evenly over the main forks.
func NewLive(m *machine.Machine, s *server.Server, f Factor, forks []workload.Fork, name Namer, archived func(pg.LSN) pg.LSN) *Live {
	l := &Live{Ticker: NewTicker(m.Time(), f), machine: m, server: s, factor: f, start: m.Time(), lastAt: m.Time(), origin: s.Status().Inserted, archived: archived}
	var pages, passed int64
	forks = slices.DeleteFunc(slices.Clone(forks), func(fork workload.Fork) bool { return fork.ID.Fork != pg.MainFork })
	for _, fork := range forks {
		pages += int64(fork.Blocks)
	}
	count := min(pages, result.MaxLiveCells)
	for _, fork := range forks {
		for next := int64(len(l.cells)); next < count && next*pages/count < passed+int64(fork.Blocks); next++ {
			id := fork.ID.Page(pg.BlockNumber(next*pages/count - passed))
			l.cells = append(l.cells, name.Page(id))
			l.places = append(l.places, placeOf(id))
		}
		passed += int64(fork.Blocks)
	}
	return l
}

// placeOf says where in which file a page is.
func placeOf(id pg.PageID) vfs.Place {
	return vfs.Place{Path: id.Path(int(id.Block / pg.BlocksPerFile)), Offset: int64(id.Block%pg.BlocksPerFile) * pg.BlockSize}
}

// Commit notes a client's transaction.
func (l *Live) Commit() { l.commits++ }

// Notify follows the checkpoints.
func (l *Live) Notify(e server.Event) {
	switch e.Kind {
	case server.CheckpointStarts:
		l.recordsAtNextRedo = l.server.Status().Records
	case server.CheckpointComplete:
		l.recordsAtRedo = l.recordsAtNextRedo
	}
}

// Sample takes a frame.
func (l *Live) Sample() {
	now, state, f := l.machine.Time(), l.server.Status(), l.factor
	if now == l.lastAt {
		return
	}
	position := func(lsn pg.LSN) int64 { return f.Count(int64(max(lsn, l.origin) - l.origin)) }
	next := frame{length: now - l.lastAt, commits: l.commits, Frame: result.Frame{
		AtS: f.Seconds(now - l.start), WALInserted: position(state.Inserted), WALFlushed: position(state.Flushed), RedoPoint: position(state.Redo),
		WALArchived:     position(l.archived(state.Flushed)),
		RecordsToReplay: f.Count(state.Records - l.recordsAtRedo),
		DirtyBuffers:    f.Count(state.Buffers.Dirty), DirtyCachePages: f.Count(l.machine.DirtyBytes() / pg.BlockSize),
		Cells: make([]result.CellState, len(l.cells)),
	}}
	if state.NextRedo != state.Redo {
		next.NextRedoPoint = position(state.NextRedo)
	}
	for i, cache := range l.machine.CacheStates(l.places) {
		next.Cells[i] = l.cellState(i, cache)
	}
	l.frames = tick(&l.Ticker, now, l.frames, next, joinFrames)
	l.lastAt, l.commits = now, 0
}

func bit(set bool, state result.CellState) result.CellState {
	if set {
		return state
	}
	return 0
}

func (l *Live) cellState(i int, cache vfs.PageState) result.CellState {
	buffered, dirty := l.server.Buffered(l.cells[i].ID())
	return bit(buffered, result.InBuffers) | bit(dirty, result.DirtyInBuffers) |
		bit(cache.Cached, result.InCache) | bit(cache.Dirty, result.DirtyInCache) | bit(cache.WrittenAt > l.lastAt, result.WrittenToDisk)
}

func joinFrames(a, b frame) frame {
	b.length, b.commits = a.length+b.length, a.commits+b.commits
	for i, state := range a.Cells {
		b.Cells[i] |= state & result.WrittenToDisk
	}
	return b
}

// Finish ends the recording at a crash. cached says what the kernel's cache holds of a page afterwards.
func (l *Live) Finish(loss vfs.Loss, cached func(before result.CellState) result.CellState) *result.Live {
	l.Sample()
	live := &result.Live{Cells: l.cells}
	for _, f := range l.frames {
		f.CommitsPerS = float64(f.commits) / f.length.Seconds()
		live.Frames = append(live.Frames, f.Frame)
	}
	for i, place := range l.places {
		before := l.cellState(i, l.machine.CacheState(place.Path, place.Offset))
		live.AfterCrash = append(live.AfterCrash, cached(before)|
			bit(before&result.DirtyInBuffers != 0 || slices.Contains(loss.Lost, place), result.Lost)|bit(slices.Contains(loss.Torn, place), result.Torn))
	}
	return live
}
