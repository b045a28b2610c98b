package ui

import (
	"math"
	"strconv"
	"strings"

	"github.com/vugu/vugu/js"

	"walsim/web/report/chart"
	"walsim/web/report/chart/draw"
	"walsim/web/shell/browser"
)

// Picture shows a chart on a canvas as wide as its place, with its tips and its
// text equivalent. It follows the size, the font size and the theme, and draws
// without a render. Keep it in a field of its owner, and place it with <vg-comp>.
type Picture struct {
	// Clicked, if set, hears of a click or tap on a part of the chart.
	Clicked func(chart.Hit)
	// LaidOut, if set, hears of each new layout.
	LaidOut func(*chart.Figure)

	chart  chart.Picture
	figure *chart.Figure // nil if it must be laid out again
	style  chart.Style
	height float64 // to fill, or 0
	at     float64
	theme  draw.Theme

	frame   js.Value // the element around the canvas
	canvas  *draw.Canvas
	detach  []func()
	resized browser.Timer
}

// Set says what to draw, from the next render or Show on. Call it only when that changes.
func (c *Picture) Set(picture chart.Picture) { c.chart, c.figure = picture, nil }

// FitHeight scales the picture to fill a height in CSS pixels. With 0 it follows the font size.
func (c *Picture) FitHeight(height float64) {
	if height != c.height {
		c.height, c.figure = height, nil
		c.Show(c.at)
	}
}

// Chart is what was last Set.
func (c *Picture) Chart() chart.Picture { return c.chart }

// Figure is the layout on show, or nil if there is none.
func (c *Picture) Figure() *chart.Figure { return c.figure }

// Show draws the picture with its playhead at a second, or at chart.End.
func (c *Picture) Show(at float64) {
	c.at = at
	if c.chart == nil || c.style.Width == 0 {
		return
	}
	if c.figure == nil {
		c.layOut()
	}
	c.canvas.Show(&c.figure.Scene, c.theme, js.Global().Get("devicePixelRatio").Float(), at)
}

func (c *Picture) layOut() {
	if c.height > 0 {
		c.figure = chart.Fit(c.chart, c.style.Width, c.height)
	} else {
		c.figure = chart.Layout(c.chart, c.style)
	}
	c.frame.Get("style").Set("height", Pixels(c.figure.Height))
	c.part("canvas").Call("setAttribute", "aria-label", c.figure.Title)
	c.part("p").Set("textContent", strings.Join(c.figure.Text, " "))
	c.hideTip()
	if c.LaidOut != nil {
		c.LaidOut(c.figure)
	}
}

// Pixels writes a CSS length.
func Pixels(length float64) string { return strconv.Itoa(int(math.Round(length))) + "px" }

func (c *Picture) part(selector string) js.Value { return c.frame.Call("querySelector", selector) }

// Point is where a pointer or wheel event happened, in CSS pixels from the picture's corner.
func (c *Picture) Point(event js.Value) (x, y float64) {
	box := c.frame.Call("getBoundingClientRect")
	return event.Get("clientX").Float() - box.Get("left").Float(), event.Get("clientY").Float() - box.Get("top").Float()
}

// Hit is the part of the chart under a pointer event.
func (c *Picture) Hit(event js.Value) (chart.Hit, bool) {
	if c.figure == nil {
		return chart.Hit{}, false
	}
	x, y := c.Point(event)
	return c.figure.Hit(x, y, c.at)
}

func (c *Picture) attach(frame js.Value) {
	if !browser.Same(frame, c.frame) {
		c.Destroy()
		c.frame, c.theme = frame, Theme()
		c.canvas = draw.NewCanvas(c.part("canvas"))
		c.watch()
		c.measure()
	} else if c.figure == nil {
		c.Show(c.at)
	}
}

func (c *Picture) watch() {
	// A new width changes the height, which may not happen inside the observer's callback.
	onResize := func(js.Value) {
		if c.room() != c.style {
			c.resized.Start(0, c.measure)
		}
	}
	c.detach = []func(){
		browser.Observe("ResizeObserver", nil, onResize, c.frame),
		c.resized.Stop,
		onThemeChange(func(js.Value) {
			c.theme = Theme()
			c.Show(c.at)
		}),
		browser.Listen(c.frame, "pointermove", c.hover),
		browser.Listen(c.frame, "pointerleave", func(js.Value) { c.hideTip() }),
		browser.Listen(c.frame, "click", c.click),
	}
}

func (c *Picture) room() chart.Style {
	fontSize := js.Global().Call("getComputedStyle", c.frame).Get("fontSize")
	return chart.Style{Width: c.frame.Get("clientWidth").Float(), Scale: js.Global().Call("parseFloat", fontSize).Float() / 16}
}

func (c *Picture) measure() {
	c.style, c.figure = c.room(), nil
	c.Show(c.at)
}

// Destroy is called by Vugu when the picture leaves the page.
func (c *Picture) Destroy() {
	for _, stop := range c.detach {
		stop()
	}
	c.detach, c.frame, c.canvas, c.style = nil, js.Undefined(), nil, chart.Style{}
}
