package race

import (
	"time"

	"github.com/vugu/vugu/js"

	"walsim/web/report"
	"walsim/web/shell/browser"
	"walsim/web/shell/ui"
)

// Clock is a playhead and its controls: play, pause, speed and scrub. While it
// plays or is dragged, it calls Draw and moves its own slider, with no render.
type Clock struct {
	// Label names the slider.
	Label string
	// Draw shows a second of the simulation.
	Draw func(at float64)
	// Rested, if set, is called once the playhead has stopped somewhere.
	Rested func()

	at, end, speed float64
	playing        bool
	scrubbing      bool // during the Draw of a Scrub
	speedChosen    bool

	slider, readout js.Value
	stopSlider      func()
	shown           string
	onFrame         js.Func
	request         js.Value
	lastFrameMs     float64
	resting         browser.Timer
}

// speeds are in simulated seconds for each real one.
var speeds = []float64{0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 20, 50, 100, 500, 2000}

// At is the playhead, in seconds.
func (c *Clock) At() float64 { return c.at }

// End is the last second.
func (c *Clock) End() float64 { return c.end }

// Playing reports whether the playhead moves by itself.
func (c *Clock) Playing() bool { return c.playing }

// SetEnd sets the last second. Unless the user has chosen a speed, it picks
// the slowest at which the whole takes no more than the given time.
func (c *Clock) SetEnd(end float64, within time.Duration) {
	c.end, c.at = end, min(c.at, end)
	if c.speedChosen {
		return
	}
	for _, speed := range speeds {
		c.speed = speed
		if end/speed <= within.Seconds() {
			break
		}
	}
}

// Seek moves the playhead.
func (c *Clock) Seek(at float64) {
	c.at = max(0, min(at, c.end))
	c.show()
}

// Scrub is a Seek by the user, which pauses.
func (c *Clock) Scrub(at float64) {
	c.Pause()
	c.scrubbing = true
	c.Seek(at)
	c.scrubbing = false
	c.rest()
}

// Play goes on from the playhead, or from the start if it is at the end.
func (c *Clock) Play() {
	if c.playing || !browser.Present() {
		return
	}
	if c.at >= c.end {
		c.at = 0
	}
	c.playing, c.lastFrameMs = true, 0
	c.onFrame = browser.Callback(c.frame)
	c.request = js.Global().Call("requestAnimationFrame", c.onFrame)
	browser.Refresh()
}

// Replay plays from the start, or goes to the end if the user wants no motion.
func (c *Clock) Replay() {
	if browser.ReducedMotion() {
		c.Seek(c.end)
		return
	}
	c.Seek(0)
	c.Play()
}

// Pause stops the playhead where it is.
func (c *Clock) Pause() {
	if c.playing {
		c.playing = false
		js.Global().Call("cancelAnimationFrame", c.request)
		c.onFrame.Release()
		browser.Refresh()
	}
}

// Toggle plays or pauses.
func (c *Clock) Toggle() {
	if c.playing {
		c.Scrub(c.at)
	} else {
		c.Play()
	}
}

// restDelay spares the address, which browsers let change only so often.
const restDelay = 300 * time.Millisecond

func (c *Clock) rest() {
	if c.Rested != nil && browser.Present() {
		c.resting.Start(restDelay, c.Rested)
	}
}

func (c *Clock) frame(timestamp js.Value) {
	// A hidden tab gets no frames, and should not jump when it returns.
	const longestStepMs = 100
	nowMs, at := timestamp.Float(), c.at
	if c.lastFrameMs > 0 {
		at += c.speed * min(nowMs-c.lastFrameMs, longestStepMs) / 1000
	}
	c.lastFrameMs = nowMs
	if at >= c.end {
		c.Scrub(at)
		return
	}
	c.request = js.Global().Call("requestAnimationFrame", c.onFrame)
	c.Seek(at)
}

// sliderSteps is the slider's range. A key moves it by one step.
const sliderSteps = 500

func (c *Clock) show() {
	c.Draw(c.at)
	if c.slider.Truthy() {
		c.showControls()
	}
}

func (c *Clock) showControls() {
	if c.end > 0 {
		c.slider.Set("value", c.at/c.end*sliderSteps)
	}
	if text := report.Seconds(c.at); text != c.shown {
		c.shown = text
		c.readout.Set("textContent", text)
		c.slider.Call("setAttribute", "aria-valuetext", text)
	}
}

func (c *Clock) attach(root js.Value) {
	if !c.slider.Truthy() || !root.Call("contains", c.slider).Bool() {
		c.detach()
		c.slider, c.readout = root.Call("querySelector", "input"), root.Call("querySelector", ".race-time")
		c.stopSlider = browser.Listen(c.slider, "input", func(js.Value) {
			c.Scrub(c.slider.Get("valueAsNumber").Float() / sliderSteps * c.end)
		})
	}
	c.showControls()
}

func (c *Clock) detach() {
	if c.slider.Truthy() {
		c.stopSlider()
	}
	c.slider, c.shown = js.Undefined(), ""
}

// Destroy is called by Vugu when the clock leaves the page.
func (c *Clock) Destroy() {
	c.Pause()
	c.resting.Stop()
	c.detach()
}

type playButton struct {
	label string
	icon  ui.IconPath
}

func (c *Clock) button() playButton {
	switch {
	case c.playing:
		return playButton{"Pause", ui.IconPause}
	case c.at >= c.end && c.end > 0:
		return playButton{"Play again", ui.IconAgain}
	}
	return playButton{"Play", ui.IconPlay}
}

func (c *Clock) chooseSpeed(index int) { c.speed, c.speedChosen = speeds[index], true }
