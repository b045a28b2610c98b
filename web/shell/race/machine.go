package race

import (
	"time"

	"walsim/sim/run/result"
	"walsim/sim/scenario"
	"walsim/web/report/chart"
	"walsim/web/shell/browser"
	"walsim/web/shell/ui"
)

// Machine shows the database before the crash, playing, or as the crash left it.
// Keep it in a field of its owner, and place it with <vg-comp>.
type Machine struct {
	Clock   Clock
	Picture ui.Picture
	// Archive shows the archive even if no lane of the result restores from it.
	Archive bool

	result   *result.Result // nil while there is nothing to show
	crashed  bool
	standbys int // how many had arrived when the crash was drawn
}

// OpeningShare is how far into its recording the database first appears.
const OpeningShare = 0.5

// recordingTime is the longest that a recording takes to play, unless the user slows it.
const recordingTime = 3 * time.Minute

// Play plays a traced run's workload from OpeningShare, or shows it paused at a second other than 0.
func (c *Machine) Play(r *result.Result, at float64) {
	c.result, c.crashed = r, false
	c.draw(chart.RunningOf(r))
	c.Clock.Label, c.Clock.Draw = "Time since the workload began", c.Picture.Show
	c.Clock.SetEnd(r.Workload.DurationS, recordingTime)
	c.Clock.Pause()
	if at > 0 {
		c.Clock.Seek(at)
		return
	}
	c.Clock.Seek(OpeningShare * c.Clock.End())
	if !browser.ReducedMotion() {
		c.Clock.Play()
	}
}

// ShowCrash shows what a traced run's crash lost and tore.
func (c *Machine) ShowCrash(r *result.Result) {
	newStandby := r == c.result && len(chart.Standbys(r.Recoveries)) != c.standbys
	if r != c.result || !c.crashed || newStandby {
		c.result, c.crashed, c.standbys = r, true, len(chart.Standbys(r.Recoveries))
		c.draw(chart.MachineOf(r))
		c.Picture.Show(chart.End)
	}
}

// Strike shows at once a crash at a second of a recording, until ShowCrash has the run that counts its damage.
func (c *Machine) Strike(r *result.Result, at float64, kind scenario.CrashKind) {
	c.result, c.crashed = r, true
	c.Picture.Set(chart.Struck(r, at, kind))
	c.Picture.Show(chart.End)
}

func (c *Machine) draw(picture chart.Machine) {
	picture.Archive = picture.Archive || c.Archive
	c.Picture.Set(picture)
}

// Result is the run on show, or nil.
func (c *Machine) Result() *result.Result { return c.result }
