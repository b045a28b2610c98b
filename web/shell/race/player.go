package race

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vugu/vugu/js"

	"walsim/sim/run/result"
	"walsim/web/report"
	"walsim/web/report/chart"
	"walsim/web/shell/browser"
	"walsim/web/shell/ui"
)

// Player plays a race: its lanes on one time axis, to play, scrub, zoom and open.
// Keep it in a field of its owner, and place it with <vg-comp>.
type Player struct {
	Clock   Clock
	Picture ui.Picture
	// Moved, if set, is called once a zoom or an opened lane has settled.
	Moved func()
	// PickedPage, if set, hears of a click on a lane's page map.
	PickedPage func(lane int, page result.Page)
	// Drawn, if set, hears of each second that is shown.
	Drawn func(at float64)

	race         chart.Race
	hidden, open []int // lanes
	arriving     bool  // the run's lanes are still coming
	taken        bool  // the user moved the playhead meanwhile
	headings     []chart.Hit
	gesture      gesture
	root         js.Value
	settling     browser.Timer
}

// raceTime is the longest that a race takes to play, unless the user slows it.
const raceTime = 20 * time.Second

// Show shows a run as far as it has come. Call it from the run's Changed.
func (c *Player) Show(run *Run) {
	if c.arriving && run.Busy() && run.Result != nil && len(run.Lanes()) == 0 {
		return // only the crash has come
	}
	// While lanes arrive the playhead stays at the end, unless the user has taken it.
	c.taken = c.arriving && run.Result != nil && c.Clock.At() < c.Clock.End()
	c.arriving = run.Busy()
	lanes := chart.RaceOf(&result.Result{Recoveries: run.Lanes()}).Lanes
	for _, lane := range run.Plan.Lanes[len(lanes):] {
		if run.Busy() {
			lanes = append(lanes, chart.Lane{Label: lane.Label, Strategy: lane.Strategy.String()})
		}
	}
	c.show(lanes)
}

// ShowResult shows a whole result.
func (c *Player) ShowResult(r *result.Result) {
	c.arriving, c.taken = false, false
	c.show(chart.RaceOf(r).Lanes)
}

func (c *Player) show(lanes []chart.Lane) {
	c.race.Lanes = lanes
	c.Clock.Label, c.Clock.Draw = c.race.AxisTitle(), c.draw
	c.Picture.Clicked, c.Picture.LaidOut = c.click, c.laidOut
	c.update()
	c.Clock.SetEnd(c.race.Duration(), raceTime)
	if !c.taken {
		c.Clock.Pause()
		c.Clock.Seek(c.Clock.End())
	}
}

// Cue moves the playhead to a second, unless the user moved it while the lanes arrived.
func (c *Player) Cue(at float64) {
	if !c.taken {
		c.Clock.Seek(at)
	}
}

// Hide leaves lanes out of the picture, and shows all others.
func (c *Player) Hide(lanes []int) {
	c.hidden = lanes
	c.update()
}

// ShowDisks gives every lane the disk's tracks, from the next Show or ShowResult on.
func (c *Player) ShowDisks(shown bool) { c.race.Disks = shown }

// Race is what the player shows.
func (c *Player) Race() chart.Race { return c.race }

// Save writes the zoom and the open lanes into a link's parameters.
func (c *Player) Save(params url.Values) {
	if window := c.race.Window; window != (chart.Window{}) {
		params.Set("zoom", fmt.Sprintf("%.5g %.5g", window.From, window.To))
	}
	for _, lane := range c.open {
		params.Add("open", strconv.Itoa(lane))
	}
}

// Restore reads what Save wrote, and takes the plain view for whatever is missing or wrong.
func (c *Player) Restore(params url.Values) {
	c.race.Window, c.open = chart.Window{}, nil
	first, last, _ := strings.Cut(params.Get("zoom"), " ")
	from, _ := strconv.ParseFloat(first, 64)
	to, _ := strconv.ParseFloat(last, 64)
	if from >= 0 && to > from {
		c.race.Window = chart.Window{From: from, To: to}
	}
	for _, text := range params["open"] {
		if lane, err := strconv.Atoi(text); err == nil {
			c.open = append(c.open, lane)
		}
	}
	c.update()
}

func (c *Player) update() {
	for i := range c.race.Lanes {
		c.race.Lanes[i].Open = slices.Contains(c.open, i)
		c.race.Lanes[i].Hidden = slices.Contains(c.hidden, i)
	}
	c.Picture.Set(c.race)
}

// draw turns to the next stretch of a zoomed race as the playhead leaves the window.
func (c *Player) draw(at float64) {
	end := c.Clock.End()
	if window := c.race.Window.Within(end); c.following() && (at < window.From || at > window.To) {
		c.race.Window = c.race.Window.Pan(at-window.From-(window.To-window.From)/10, end)
		c.update()
	}
	c.Picture.Show(at)
	if c.Drawn != nil {
		c.Drawn(at)
	}
}

func (c *Player) following() bool { return c.Clock.Playing() || c.Clock.scrubbing }

func (c *Player) laidOut(figure *chart.Figure) {
	c.headings = figure.Parts(chart.PartLane)
	left, right := figure.TimeAxis()
	if c.root.Truthy() {
		c.root.Get("style").Call("setProperty", "--axis-left", ui.Pixels(left))
		c.root.Get("style").Call("setProperty", "--axis-width", ui.Pixels(right-left))
	}
	browser.Refresh()
}

func (c *Player) click(hit chart.Hit) {
	if hit.Part == chart.PartPage && c.PickedPage != nil {
		c.PickedPage(hit.Lane, hit.Page)
	}
}

func (c *Player) toggleLane(lane int) {
	if slices.Contains(c.open, lane) {
		c.open = slices.DeleteFunc(c.open, func(open int) bool { return open == lane })
	} else {
		c.open = append(c.open, lane)
	}
	c.moved()
}

func (c *Player) zoom(factor, about float64) {
	c.race.Window = c.race.Window.Zoom(factor, about, c.Clock.End())
	c.moved()
}

func (c *Player) pan(seconds float64) {
	c.race.Window = c.race.Window.Pan(seconds, c.Clock.End())
	c.moved()
}

// zoomBy zooms about the playhead. A finished race is zoomed about its start, where the lanes differ.
func (c *Player) zoomBy(factor float64) {
	about := c.Clock.At()
	if about >= c.Clock.End() {
		about = 0
	}
	c.zoom(factor, about)
}

func (c *Player) showAll() {
	c.race.Window = chart.Window{}
	c.moved()
}

func (c *Player) zoomed() bool { return c.race.Window != chart.Window{} }

// moved leaves the drawing to the next render, so that several changes cost one layout.
func (c *Player) moved() {
	c.update()
	browser.Refresh()
	if c.Moved != nil {
		c.settling.Start(restDelay, c.Moved)
	}
}

func (c *Player) headingLabel(heading chart.Hit) string {
	if heading.Lane >= len(c.race.Lanes) || c.race.Lanes[heading.Lane].Recovery == nil {
		return "Show this lane's disk and processes"
	}
	return "Show the disk and processes of " + report.LaneName(c.race.Lanes[heading.Lane].Recovery)
}

func placeOf(hit chart.Hit) string {
	return "left:" + ui.Pixels(hit.Box.X) + ";top:" + ui.Pixels(hit.Box.Y) + ";width:" + ui.Pixels(hit.Box.W) + ";height:" + ui.Pixels(hit.Box.H)
}
