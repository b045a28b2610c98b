package tutor

import (
	"strconv"

	"github.com/vugu/vugu/js"

	"walsim/web/shell/browser"
)

// watch fits the stage again whenever it or its place changes size.
func (c *Stage) watch(root js.Value) {
	if browser.Same(root, c.root) {
		return
	}
	c.Destroy()
	// A size may not change inside the observer's callback.
	onResize := func(js.Value) { c.resized.Start(0, c.fit) }
	c.root = root
	c.unwatch = browser.Observe("ResizeObserver", nil, onResize, root, browser.Document().Call("querySelector", ".tutor-reader"))
}

// Destroy is called by Vugu when the stage leaves the page.
func (c *Stage) Destroy() {
	c.resized.Stop()
	if c.unwatch != nil {
		c.unwatch()
	}
	c.root, c.unwatch = js.Undefined(), nil
}

// fit makes a slide's picture as large as its place. Outside a slide it undoes that.
func (c *Stage) fit() {
	if c.unwatch == nil || c.shown == nil {
		return
	}
	c.root.Get("style").Call("removeProperty", "--fit")
	picture := c.drawn()
	slide := c.root.Call("closest", "[data-presenting]").Truthy()
	switch {
	case slide && picture == nil:
		c.fitText()
	case slide:
		frame := c.root.Call("querySelector", ".picture")
		picture.FitHeight(max(1, float64(c.spare()+frame.Get("offsetHeight").Int())))
	case picture != nil:
		picture.FitHeight(0)
	}
}

// spare is the height of the stage's place that it does not fill, in pixels.
func (c *Stage) spare() int {
	const rounding = 2
	return c.root.Get("parentElement").Get("clientHeight").Int() - c.root.Get("offsetHeight").Int() - rounding
}

// fitText sizes a log or a bank.
func (c *Stage) fitText() {
	const largest, smallest, step = 150, 60, 10
	for percent := largest; percent >= smallest; percent -= step {
		c.root.Get("style").Call("setProperty", "--fit", strconv.Itoa(percent)+"%")
		if c.spare() >= 0 {
			return
		}
	}
}
