package ui

import (
	"math"
	"strconv"

	"github.com/vugu/vugu/js"

	"walsim/web/browser"
	"walsim/web/chart/draw"
)

// Picture shows a scene on a canvas as wide as its place. It follows the size
// and the theme, and draws without a render. Keep it in a field of the
// component that owns it, and place it with <vg-comp>.
type Picture struct {
	// Description is the picture's text equivalent.
	Description string

	layout func(width float64) *draw.Scene
	scene  *draw.Scene // nil if it must be laid out again
	width  float64
	at     float64
	theme  draw.Theme

	frame   js.Value // the element around the canvas
	canvas  canvas
	detach  []func()
	resized browser.Timer
}

// SetLayout says what to draw, from the next render or Show on. Call it again when that changes.
func (c *Picture) SetLayout(layout func(width float64) *draw.Scene) { c.layout, c.scene = layout, nil }

// Show draws the picture with its playhead at a second.
func (c *Picture) Show(at float64) {
	c.at = at
	if c.layout == nil || c.width == 0 {
		return
	}
	if c.scene == nil {
		c.scene = c.layout(c.width)
		c.frame.Get("style").Set("height", strconv.Itoa(int(math.Ceil(c.scene.Height)))+"px")
	}
	c.canvas.Show(c.scene, c.theme, js.Global().Get("devicePixelRatio").Float(), at)
}

// Point is where a pointer or wheel event happened, in CSS pixels from the picture's corner.
func (c *Picture) Point(event js.Value) (x, y float64) {
	box := c.frame.Call("getBoundingClientRect")
	return event.Get("clientX").Float() - box.Get("left").Float(), event.Get("clientY").Float() - box.Get("top").Float()
}

func (c *Picture) attach(frame js.Value) {
	if !js.Global().Get("Object").Call("is", frame, c.frame).Bool() {
		c.Destroy()
		c.frame, c.canvas, c.theme = frame, newCanvas(frame.Get("firstElementChild")), Theme()
		c.watch()
		c.measure()
	} else if c.scene == nil {
		c.Show(c.at)
	}
}

func (c *Picture) watch() {
	// A new width changes the height, which may not happen inside the observer's callback.
	onResize := browser.Callback(func(js.Value) {
		if c.frame.Get("clientWidth").Float() != c.width {
			c.resized.Start(0, c.measure)
		}
	})
	observer := js.Global().Get("ResizeObserver").New(onResize)
	observer.Call("observe", c.frame)
	stopThemes := onThemeChange(func(js.Value) {
		c.theme = Theme()
		c.Show(c.at)
	})
	c.detach = []func(){func() { observer.Call("disconnect") }, onResize.Release, stopThemes, c.resized.Stop}
}

func (c *Picture) measure() {
	c.width, c.scene = c.frame.Get("clientWidth").Float(), nil
	c.Show(c.at)
}

// Destroy is called by Vugu when the picture leaves the page.
func (c *Picture) Destroy() {
	for _, stop := range c.detach {
		stop()
	}
	c.detach, c.frame, c.canvas, c.width = nil, js.Undefined(), nil, 0
}

type canvas interface {
	Show(scene *draw.Scene, theme draw.Theme, density, at float64)
}
