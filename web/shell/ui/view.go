package ui

import (
	"github.com/vugu/vugu/js"

	"walsim/web/report/chart/draw"
	"walsim/web/shell/browser"
)

// The root element's data-theme is "light" or "dark", or absent to follow the system.
// Whoever changes it calls SetTheme, and the pictures follow.
const themeChanged = "walsim-theme"

// Theme is the theme in force.
func Theme() draw.Theme {
	if !browser.Present() {
		return draw.Light
	}
	chosen := browser.RootData().Get("theme")
	if chosen.Truthy() && chosen.String() == "dark" || !chosen.Truthy() && systemDark().Get("matches").Bool() {
		return draw.Dark
	}
	return draw.Light
}

// SetTheme overrides the system's theme with "light" or "dark".
func SetTheme(name string) {
	browser.RootData().Set("theme", name)
	browser.Announce(themeChanged)
}

func systemDark() js.Value { return browser.Media("(prefers-color-scheme: dark)") }

// onThemeChange calls changed after the user's choice or the system's changes.
func onThemeChange(changed func(js.Value)) (stop func()) {
	stopChosen := browser.Listen(js.Global(), themeChanged, changed)
	stopSystem := browser.Listen(systemDark(), "change", changed)
	return func() {
		stopChosen()
		stopSystem()
	}
}

// Reveal scrolls just far enough to show an element.
func Reveal(id string) {
	if element := browser.Document().Call("getElementById", id); element.Truthy() {
		element.Call("scrollIntoView", map[string]any{"block": "nearest"})
	}
}
