package chart

import (
	"cmp"
	"slices"

	"walsim/sim/run/result"
	"walsim/web/report"
	"walsim/web/report/chart/draw"
)

// Race shows recoveries of one crash as lanes on one time axis.
type Race struct {
	Lanes  []Lane
	Window Window
	// Disks shows the disk's tracks in every lane, open or not.
	Disks bool

	// sizedAs gives each lane the height that it would have in a race of so many, if this one has fewer.
	sizedAs int
}

// Lane is one row of a Race.
type Lane struct {
	// Recovery is nil while the lane is being computed. Label and Strategy then stand in for it.
	Recovery        *result.Recovery
	Label, Strategy string
	// Open adds the disk's tracks, and one for each process.
	Open bool
	// Hidden leaves the lane out. It keeps its number, and its share in the time axis.
	Hidden bool
}

// RaceOf has a lane for each of a result's recoveries.
func RaceOf(r *result.Result) Race {
	race := Race{Lanes: make([]Lane, len(r.Recoveries))}
	for i := range r.Recoveries {
		race.Lanes[i].Recovery = &r.Recoveries[i]
	}
	return race
}

// Duration is how long the whole race lasts, in seconds.
func (r Race) Duration() float64 {
	end := 0.0
	for _, lane := range r.Lanes {
		if lane.Recovery != nil {
			end = max(end, laneEnd(lane.Recovery))
		}
	}
	return end
}

// Shown are the recoveries that have arrived and are not hidden.
func (r Race) Shown() []result.Recovery {
	var shown []result.Recovery
	for _, lane := range r.Lanes {
		if lane.Recovery != nil && !lane.Hidden {
			shown = append(shown, *lane.Recovery)
		}
	}
	return shown
}

// Finish is the second at which the last clock on show stops.
func (r Race) Finish() float64 {
	finish, shown := 0.0, r.Shown()
	for i := range shown {
		finish = max(finish, clockOf(&shown[i]).stopsAt)
	}
	return finish
}

// SinceCrash names the time axis of any picture of lanes.
const SinceCrash = "Time since the crash"

// AxisTitle is SinceCrash, unless no lane comes back from one.
func (r Race) AxisTitle() string {
	if len(r.Lanes) == 0 || slices.ContainsFunc(r.Lanes, func(l Lane) bool { return l.Recovery == nil || !report.IsCatchUp(l.Recovery) }) {
		return SinceCrash
	}
	return "Time since the standby started"
}

func laneEnd(r *result.Recovery) float64 {
	end := max(r.AcceptsAtS(), r.RecoveredAtS())
	for _, phase := range r.Phases {
		end = max(end, phase.EndS)
	}
	if samples := samplesOf(r); len(samples) > 0 {
		end = max(end, samples[len(samples)-1].AtS)
	}
	return end
}

func samplesOf(r *result.Recovery) []result.Sample {
	if r == nil || r.Trace == nil {
		return nil
	}
	return r.Trace.Samples
}

// raceSheet is what the lanes of one race share.
type raceSheet struct {
	*sheet
	time  scale
	ticks []graduation
	// beside puts headings to the left of the lanes, and not above them.
	beside bool
	// mapWidth is that of the page maps on the right, or 0 if they go under the lanes.
	mapWidth float64

	disks bool
	size  laneSize

	lanes []Lane        // those on show
	cells []result.Cell // of every lane
	// perIcon is how many transactions one refused client stands for, or 0 if no lane has clients.
	perIcon  float64
	keys     []chip     // for what had no room for its own label
	labelled []string   // the phases that are named in some lane, and so need no key
	plots    []draw.Box // what the playhead crosses
}

// laneSize is the room of one lane. The fewer there are, the larger each is, so that all fit on a laptop's screen.
type laneSize struct {
	commits, phases, clock float64
	// crowded puts the clock next to the lane's name, and keeps its routine figures until it is opened.
	crowded bool
}

// mostUncrowded is the most lanes that fit on a laptop's screen with all their figures.
const mostUncrowded = 5

func sizeFor(lanes int, beside bool) laneSize {
	switch {
	case !beside:
		return laneSize{commits: 52, phases: 18, clock: 24}
	case lanes <= 2:
		return laneSize{commits: 124, phases: 26, clock: 44}
	case lanes == 3:
		return laneSize{commits: 78, phases: 22, clock: 38}
	case lanes == 4:
		return laneSize{commits: 46, phases: 18, clock: 30}
	case lanes <= mostUncrowded:
		return laneSize{commits: 27, phases: 16, clock: 22}
	}
	return laneSize{commits: 26, phases: 15, clock: 20, crowded: true}
}

// factsHeight is the room that most lanes take under their tracks.
func (size laneSize) factsHeight() float64 {
	if size.crowded {
		return 3
	}
	return 3 + chipLeading
}

// headingWidth is the room of a heading that is beside its lane.
func (size laneSize) headingWidth() float64 {
	if size.crowded {
		return 276
	}
	return 196
}

// gutterWidth is the room left of the time axis for each track's name and scale.
const gutterWidth = 64

func (r Race) title() string {
	return cmp.Or(report.Tell(r.Shown()).Headline, "Recovery after the crash")
}

func (r Race) layOut(s *sheet) {
	s.figure.Duration = r.Duration()
	shown := slices.DeleteFunc(slices.Clone(r.Lanes), func(lane Lane) bool { return lane.Hidden })
	rs := &raceSheet{sheet: s, lanes: shown, disks: r.Disks, beside: s.width() >= 720}
	rs.size = sizeFor(max(len(shown), r.sizedAs), rs.beside)
	for _, lane := range shown {
		rs.cells = append(rs.cells, cellsOf(lane.Recovery)...)
	}
	if len(rs.cells) > 0 && s.width() >= 520 {
		rs.mapWidth = clamp(float64(int(s.width()*0.15/9))*9, 117, 225)
	}
	window := r.Window.Within(s.figure.Duration)
	rs.time = scale{low: window.From, high: window.To, start: s.left + gutterWidth, end: s.right - 6}
	if rs.beside {
		rs.time.start += rs.size.headingWidth()
	}
	if rs.mapWidth > 0 {
		rs.time.end = s.right - rs.mapWidth - 20
	}
	s.figure.time = rs.time
	rs.perIcon = rs.refusalUnit()
	rs.axis(r.AxisTitle())
	// The curtain is drawn first, so that the lanes can write over it.
	s.moving = append(s.moving, rs.curtain())
	for i, lane := range r.Lanes {
		if !lane.Hidden {
			rs.lane(i, lane)
		}
	}
	s.rule(s.y)
	s.y += 8
	rs.legends()
}

func (s *raceSheet) legends() {
	const oneLine = 1000
	keys := slices.DeleteFunc(s.keys, func(c chip) bool { return slices.Contains(s.labelled, c.text) })
	if len(s.cells) > 0 {
		if s.width() < oneLine {
			s.legend(keys...)
			keys = nil
		}
		keys = slices.Concat(keys, []chip{key(nil, "Pages:")}, pageKeys(s.cells))
	}
	s.legend(keys...)
}

// explain adds a key to the legend, once.
func (s *raceSheet) explain(symbol symbol, text string) {
	if !slices.ContainsFunc(s.keys, func(c chip) bool { return c.text == text }) {
		s.keys = append(s.keys, key(symbol, text))
	}
}

func (s *raceSheet) axis(title string) {
	s.ticks = s.time.timeTicks(52)
	baseline := s.y + 13
	if s.beside {
		s.text(s.left, baseline, title, smallFont, draw.Muted)
	}
	if s.mapWidth > 0 {
		s.text(s.right-s.mapWidth, baseline, "Pages to repair", smallFont, draw.Muted)
	}
	for _, t := range s.ticks {
		s.tryCentered(s.time.at(t.value), baseline, t.label, smallFont, draw.Muted)
	}
	s.target(Hit{Part: PartTimeline, Lane: -1, Box: s.plot(s.y, 20)}, nil)
	s.y += 20
}

// plot is a band across the time axis.
func (s *raceSheet) plot(top, height float64) draw.Box {
	return draw.Box{X: s.time.start, Y: top, W: s.time.end - s.time.start, H: height}
}

// span is the part of a band between two seconds.
func (s *raceSheet) span(band draw.Box, from, to float64) draw.Box {
	band.X = s.time.at(from)
	band.W = s.time.at(to) - band.X
	return band
}

// timeline rules a band with the axis's ticks, and lets the playhead cross it.
func (s *raceSheet) timeline(band draw.Box) {
	var lines draw.Path
	for _, t := range s.ticks {
		x := crisp(s.time.at(t.value))
		lines.Move(x, band.Y).Line(x, band.Bottom())
	}
	s.Stroke(hairline, &lines)
	s.plots = append(s.plots, band)
}

// curtain hides what has not happened yet, and draws the playhead at its edge.
func (s *raceSheet) curtain() func(draw.Surface, float64) {
	var cover, ticks, line draw.Path
	return func(on draw.Surface, at float64) {
		if at >= s.figure.Duration || at > s.time.high || len(s.plots) == 0 {
			return
		}
		x := s.time.at(at)
		for _, plot := range s.plots {
			cover.Rect(draw.Box{X: x, Y: plot.Y, W: plot.Right() + 6 - x, H: plot.H})
			line.Rect(draw.Box{X: x - 1, Y: plot.Y, W: 2, H: plot.H})
			for _, t := range s.ticks {
				if t.value > at {
					ticks.Rect(draw.Box{X: crisp(s.time.at(t.value)) - 0.5, Y: plot.Y, W: 1, H: plot.H})
				}
			}
		}
		on.Fill(draw.Paper, &cover)
		on.Fill(draw.Rule, &ticks)
		if at >= s.time.low {
			on.Fill(draw.Ink, &line)
		}
		cover.Reset()
		ticks.Reset()
		line.Reset()
	}
}

// from draws what appears only once the playhead has reached a second.
func (s *raceSheet) from(second float64, paint func()) {
	s.reveal(s.record(paint), second)
}

func (s *raceSheet) reveal(part *draw.Recording, second float64) {
	s.moving = append(s.moving, func(on draw.Surface, at float64) {
		if at >= min(second, s.figure.Duration) {
			part.Replay(on)
		}
	})
}

// label writes the first of the texts that fits in a bar, once the playhead has passed its last letter.
// It returns that second, and whether any text fitted.
func (s *raceSheet) label(bar draw.Box, color draw.Color, texts ...string) (second float64, fitted bool) {
	before := len(s.written)
	part := s.record(func() { s.inside(bar, color, texts...) })
	if len(s.written) == before {
		return End, false
	}
	second = s.time.value(s.written[before].Right())
	s.reveal(part, second)
	return second, true
}

// ride writes just ahead of the playhead, in the middle of a band, the first of say's texts that fits there.
func (s *raceSheet) ride(band draw.Box, say func(at float64) (draw.Color, []string)) {
	s.moving = append(s.moving, func(on draw.Surface, at float64) {
		if at >= s.figure.Duration || !s.time.holds(at) {
			return
		}
		x := s.time.at(at) + 8
		color, texts := say(at)
		if i := slices.IndexFunc(texts, func(text string) bool { return x+strongFont.Width(text) <= band.Right() }); i >= 0 {
			on.Text(draw.Label{Text: texts[i], X: x, Y: band.Y + band.H/2 + 4, Font: strongFont, Color: color})
		}
	})
}

// gutter writes a track's name or a value of its scale against the left end of the time axis.
func (s *raceSheet) gutter(baseline float64, text string, font draw.Font, color draw.Color) {
	const gap = 6
	text = font.Fit(text, gutterWidth-gap)
	s.text(s.time.start-gap-font.Width(text), baseline, text, font, color)
}
