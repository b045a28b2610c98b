package chart

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
	"walsim/web/report"
	"walsim/web/report/chart/draw"
)

// Machine shows the running database: where its changes are at the playhead.
type Machine struct {
	Live *result.Live
	// Crash, unless nil, is shown once the playhead reaches the last frame.
	Crash *result.Damage
	// Lanes add a row for each standby among them.
	Lanes []result.Recovery
	// Archive adds a row for the WAL archive.
	Archive bool

	// crashedRecords are those that the crash left to replay. A frame has only an estimate.
	crashedRecords int64
	// plotsLag adds each standby's lag over time.
	plotsLag bool
	// uncounted says that only the kind of Crash is known so far.
	uncounted bool
}

// MachineOf shows a result's run and its crash.
func MachineOf(r *result.Result) Machine {
	restores := slices.ContainsFunc(r.Recoveries, func(lane result.Recovery) bool { return lane.Via == string(scenario.ViaRestore) })
	return Machine{Live: r.Live, Crash: &r.Damage, crashedRecords: r.WAL.Records, Lanes: r.Recoveries, Archive: restores}
}

// RunningOf shows a result's run, and leaves its crash out.
func RunningOf(r *result.Result) Machine {
	machine := MachineOf(r)
	machine.Crash, machine.plotsLag = nil, true
	return machine
}

// Struck shows a crash at a second of a recording, before any run has counted its damage.
// What the recording has in memory there is what that kind of crash loses.
func Struck(r *result.Result, second float64, kind scenario.CrashKind) Machine {
	live := *r.Live
	now := Machine{Live: &live}.at(second)
	live.Frames, live.AfterCrash = live.Frames[:now.index+1], nil
	wiped := result.InBuffers | result.DirtyInBuffers
	if kind == scenario.PowerLoss {
		wiped |= result.InCache | result.DirtyInCache
	}
	for _, bits := range now.Cells {
		if bits&wiped&(result.DirtyInBuffers|result.DirtyInCache) != 0 {
			bits |= result.Lost
		}
		live.AfterCrash = append(live.AfterCrash, bits&^wiped)
	}
	return Machine{Live: &live, Crash: &result.Damage{Kind: string(kind)}, uncounted: true}
}

func (m Machine) damage() result.Damage {
	if m.Crash == nil {
		return result.Damage{}
	}
	return *m.Crash
}

// moment is the machine at one playhead.
type moment struct {
	*result.Frame
	index int
	// phase counts frames, with the fraction between two. It moves the flow.
	phase float64
	crash *result.Damage // nil while running
}

func (m Machine) at(second float64) moment {
	frames := m.Live.Frames
	i := max(0, sort.Search(len(frames), func(i int) bool { return frames[i].AtS > second })-1)
	now := moment{Frame: &frames[i], index: i, phase: float64(i)}
	if i == len(frames)-1 {
		now.crash = m.Crash
		if m.Crash != nil {
			last := *now.Frame
			last.RecordsToReplay = m.crashedRecords
			now.Frame = &last
		}
	} else if step := frames[i+1].AtS - now.AtS; step > 0 {
		now.phase += max(0, second-now.AtS) / step
	}
	return now
}

// commitRate averages the frames up to one, since a miniature's frame may hold no commit at all.
func (m Machine) commitRate(index int) float64 {
	const steadying = 12
	recent, sum := m.Live.Frames[max(0, index+1-steadying):index+1], 0.0
	for _, frame := range recent {
		sum += frame.CommitsPerS
	}
	return sum / float64(len(recent))
}

type machineSheet struct {
	*sheet
	Machine
	flows []flow
	// bytes places the WAL's positions, in its own bar and in its copies'.
	bytes scale
}

func (m Machine) title() string { return "Where the database's changes are" }

func (m Machine) layOut(s *sheet) {
	if m.Live == nil || len(m.Live.Frames) == 0 {
		s.empty("This run has no workload to show.")
		return
	}
	s.figure.Duration = m.Live.Frames[len(m.Live.Frames)-1].AtS
	ms := &machineSheet{sheet: s, Machine: m}
	if s.width() >= 760 {
		ms.across()
	} else {
		ms.down()
	}
	s.note("Each mark is one page, from an even sample.")
	ms.copies()
	s.moving = append(s.moving, ms.flowing())
	ms.tell()
}

// The room inside an enclosure's edge, and of a part's heading.
const (
	padding     = 12
	headingRoom = 22
)

// across puts memory over the disk, with the clients on their left.
func (s *machineSheet) across() {
	const clientsWidth, gap, cellsHeight = 128, 44, 60
	buffers, cache, files := s.stores()
	x, top := s.left+clientsWidth, s.y
	width := (s.right - x - 2*padding - gap) / 2
	left, right := x+padding, x+padding+width+gap
	var middle, logMiddle, filesTop float64
	s.memory(x, func() {
		s.store(buffers, draw.Box{X: left, Y: s.y, W: width, H: cellsHeight})
		middle = s.y + headingRoom + cellsHeight/2
		s.y = s.store(cache, draw.Box{X: right, Y: s.y, W: width, H: cellsHeight})
	})
	between := s.y
	s.y += 12
	s.disk(x, func() {
		filesTop = s.y
		logMiddle = s.log(left, width, 38)
		s.y = s.store(files, draw.Box{X: right, Y: filesTop, W: width, H: cellsHeight})
	})
	s.clients(draw.Box{X: s.left, Y: top + 8, W: clientsWidth - 32, H: 28})
	rail, arrow := s.left+10, s.right-padding-24
	s.pipe(committing, point{rail, top + 84}, point{rail, logMiddle}, point{left - 4, logMiddle})
	if !s.Live.Unsynced {
		s.text(rail+8, logMiddle-8, "at every commit", smallFont, draw.Muted)
	}
	s.pipe(committing, point{rail, middle + 18}, point{left - 4, middle + 18})
	s.pipe(evicting, point{right - gap + 6, middle}, point{right - 8, middle})
	s.pipe(writingBack, point{arrow, between - 22}, point{arrow, filesTop + 14})
	s.text(arrow-10-smallFont.Width("much later"), filesTop-8, "much later", smallFont, draw.Muted)
	s.y += 8
}

// down stacks the clients, memory and the disk.
func (s *machineSheet) down() {
	const railRoom, cellsHeight = 20, 56
	buffers, cache, files := s.stores()
	rail, x := s.left+6, s.left+railRoom
	left, width := x+padding, s.right-x-2*padding
	arrow, top := s.right-padding-8, s.y
	s.clients(draw.Box{X: x, Y: top, W: s.right - x, H: 16})
	s.y += 62
	var middle, logMiddle float64
	s.memory(x, func() {
		middle = s.y + headingRoom + cellsHeight/2
		bottom := s.store(buffers, draw.Box{X: left, Y: s.y, W: width, H: cellsHeight})
		s.pipe(evicting, point{arrow, bottom - 14}, point{arrow, bottom + 10})
		s.y = s.store(cache, draw.Box{X: left, Y: bottom + 10, W: width, H: cellsHeight})
	})
	between := s.y
	s.y += 10
	s.disk(x, func() {
		s.y = s.store(files, draw.Box{X: left, Y: s.y, W: width, H: cellsHeight}) + 8
		logMiddle = s.log(left, width, 18)
	})
	s.pipe(writingBack, point{arrow, between - 20}, point{arrow, between + 34})
	s.pipe(committing, point{rail, top + 26}, point{rail, logMiddle}, point{left - 4, logMiddle})
	s.pipe(committing, point{rail, middle}, point{left - 4, middle})
	s.y += 8
}

// enclose lays out contents in a box from x to the sheet's edge, and fills the box behind them.
func (s *machineSheet) enclose(x float64, name string, fill draw.Color, contents func(), fate func(now moment) (string, draw.Color)) *draw.Path {
	const nameRoom = 30
	top := s.y
	s.y += nameRoom
	inside := s.record(contents)
	s.y += 8
	outline := new(draw.Path).Rounded(draw.Box{X: x, Y: top + 1, W: s.right - x - 1, H: s.y - top - 1}, 10)
	s.Fill(fill, outline)
	inside.Replay(s)
	x = s.text(x+padding, top+22, name, titleFont, draw.Ink) + 10
	s.moving = append(s.moving, func(on draw.Surface, at float64) {
		text, color := fate(s.at(at))
		on.Text(draw.Label{Text: strongFont.Fit(text, s.right-padding-x), X: x, Y: top + 22, Font: strongFont, Color: color})
	})
	return outline
}

// memory has a broken edge, since nothing in it lasts.
func (s *machineSheet) memory(x float64, contents func()) {
	fill, edge := draw.Paper, draw.Grey
	if s.Crash != nil {
		fill, edge = draw.RedWash, draw.Red
	}
	outline := s.enclose(x, "Memory", fill, contents, func(now moment) (string, draw.Color) {
		switch {
		case now.crash == nil:
			return "fast, but lost with the power", draw.OrangeText
		case powerLost(now.crash):
			return "wiped with the power", draw.Red
		}
		return "PostgreSQL's part is wiped", draw.Red
	})
	s.Stroke(draw.Pen{Color: edge, Width: 1.5, Dash: 5}, outline)
}

func (s *machineSheet) disk(x float64, contents func()) {
	outline := s.enclose(x, "Disk", draw.Well, contents, func(now moment) (string, draw.Color) {
		switch {
		case s.Live.Unsynced:
			return "fsync is off: not all of this is here", draw.Red
		case now.crash != nil:
			return "still here", draw.Blue
		}
		return "slow, but it survives", draw.Blue
	})
	s.Stroke(draw.Pen{Color: draw.Muted, Width: 2}, outline)
}

// name writes a part's name, and what it is where there is room.
func (s *machineSheet) name(room draw.Box, name, gloss string) {
	x := s.text(room.X, room.Y+14, name, headingFont, draw.Ink) + 8
	if x+smallFont.Width(gloss) <= room.Right() {
		s.text(x, room.Y+14, gloss, smallFont, draw.Muted)
	}
}

func (s *machineSheet) clients(room draw.Box) {
	const widest = 24
	s.text(room.X, room.Y+14, "Clients", headingFont, draw.Ink)
	g := fitGrid(draw.Box{X: room.X, Y: room.Y + headingRoom, W: room.W, H: room.H}, s.Live.Clients, 6, min(widest, room.H+2))
	paint := g.animate([]mark{{terminal, draw.Ink}, {terminal, draw.Grey}})
	s.moving = append(s.moving, func(on draw.Surface, at float64) {
		now, state := s.at(at), 0
		caption := report.Number(s.commitRate(now.index)) + " commits/s"
		if now.crash != nil {
			state, caption = 1, "cut off"
		}
		paint(on, func(int) int { return state })
		on.Text(draw.Label{Text: smallFont.Fit(caption, room.W+26), X: room.X, Y: room.Y + headingRoom + room.H + 14, Font: smallFont, Color: draw.Muted})
	})
}

// log draws the WAL as a bar that fills from the left, and returns the height of its middle.
func (s *machineSheet) log(x, width, height float64) float64 {
	s.name(draw.Box{X: x, Y: s.y, W: width}, "The log (WAL)", "every change, in order")
	bar := draw.Box{X: x, Y: s.y + headingRoom + 1, W: width, H: height}
	frames := s.Live.Frames
	bytes := scale{low: float64(min(0, frames[0].RedoPoint)), high: float64(max(1, frames[len(frames)-1].WALInserted)), start: bar.X, end: bar.Right() - 1}
	s.bytes = bytes
	var joints, p draw.Path
	if segment := float64(s.Live.SegmentBytes); segment > 0 && segment/(bytes.high-bytes.low)*width >= 6 {
		for at := segment; at < bytes.high; at += segment {
			joints.Rect(draw.Box{X: math.Round(bytes.at(at)), Y: bar.Y, W: 1, H: bar.H})
		}
	}
	s.rect(draw.Paper, bar)
	s.target(Hit{Box: bar, Tip: "The write-ahead log, oldest on the left.\nRecovery replays it from the redo point to its end."}, nil)
	s.moving = append(s.moving, func(on draw.Surface, at float64) {
		now := s.at(at)
		stretch := func(color draw.Color, from, to float64) {
			on.Fill(color, p.Reset().Rect(draw.Box{X: from, Y: bar.Y, W: max(0, to-from), H: bar.H}))
		}
		redo, flushed, end := bytes.at(float64(now.RedoPoint)), bytes.at(float64(now.WALFlushed)), bytes.at(float64(now.WALInserted))
		stretch(draw.Grey, bar.X, redo)
		stretch(draw.Blue, redo, flushed)
		stretch(draw.Sky, flushed, end)
		on.Fill(draw.Paper, &joints)

		caption := report.Bytes(max(0, now.WALFlushed-now.RedoPoint)) + " to replay · " + report.Counted(now.RecordsToReplay, "record")
		if s.uncounted {
			caption = "to replay"
		}
		keys := []chip{{strip(draw.Blue), caption, draw.Ink}}
		if redo > bar.X+1 {
			keys = append(keys, key(strip(draw.Grey), "no longer needed"))
		}
		keyLine(on, bar.X, bar.Right(), bar.Bottom()+37, keys)
		flags := []flag{{redo, "redo point", draw.Pen{Color: draw.Ink, Width: 2}}}
		if now.crash != nil {
			flags = append(flags, flag{end, "crash", draw.Pen{Color: draw.Red, Width: 2}})
		} else if now.NextRedoPoint > now.RedoPoint {
			flags = append(flags, flag{bytes.at(float64(now.NextRedoPoint)), "checkpoint running", draw.Pen{Color: draw.Purple, Width: 2, Dash: 3}})
		}
		plantFlags(on, bar, flags)
	})
	s.y = bar.Bottom() + 41
	return bar.Y + bar.H/2
}

// flag is a named position on the WAL.
type flag struct {
	x    float64
	text string
	pen  draw.Pen
}

// plantFlags takes them from left to right, and slides their labels apart.
func plantFlags(on draw.Surface, bar draw.Box, flags []flag) {
	const gap = 10
	reserved, free := -float64(gap), bar.X
	for _, f := range flags {
		reserved += smallFont.Width(f.text) + gap
	}
	for _, f := range flags {
		width := smallFont.Width(f.text)
		x := clamp(f.x-width/2, free, bar.Right()-reserved)
		on.Stroke(f.pen, new(draw.Path).Move(f.x, bar.Y-3).Line(f.x, bar.Bottom()+4))
		on.Text(draw.Label{Text: f.text, X: x, Y: bar.Bottom() + 17, Font: smallFont, Color: f.pen.Color})
		free, reserved = x+width+gap, reserved-width-gap
	}
}

func (s *machineSheet) tell() {
	last := s.at(End)
	s.describe(fmt.Sprintf("Changes by %s go to the WAL, on the disk, and to shared buffers, in memory. Changed pages move on to the page cache, and then to the disk.",
		report.Counted(int64(s.Live.Clients), "client")))
	if s.uncounted {
		s.describe("The crash has wiped shared buffers.")
		return
	}
	s.describe(fmt.Sprintf("After %s, %s of WAL lie past the redo point. %s in shared buffers and %s in the page cache are newer than the disk.",
		report.Seconds(last.AtS), report.Bytes(max(0, last.WALFlushed-last.RedoPoint)),
		report.Counted(last.DirtyBuffers, "page"), report.Count(last.DirtyCachePages)))
	if s.Crash != nil {
		s.describe(report.Damage(*s.Crash))
	}
}
