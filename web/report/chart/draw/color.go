package draw

// Color is a role. A Theme gives it a shade.
type Color uint8

// The colours. The hues are Okabe and Ito's, which colour-blind readers can tell apart.
const (
	Paper Color = iota
	Ink
	Muted // secondary text
	Rule  // grid lines
	Well  // an empty cell or track
	Veil  // laid over what the playhead has not reached
	Blue
	Sky
	Orange
	Green
	Purple
	Red
	Grey
	GreenWash
	GreenMist
	RedWash
	SkyWash
	OrangeText
	onDeep // text on Blue, Green, Purple and Red
	onPale // text on Sky, Orange and Grey
	colorCount
)

var shades = [colorCount]struct{ light, dark string }{
	Paper:      {"#ffffff", "#181e26"},
	Ink:        {"#1b2430", "#e8ecf1"},
	Muted:      {"#566173", "#a0abba"},
	Rule:       {"#e2e0da", "#313a46"},
	Well:       {"#eeece6", "#262e39"},
	Veil:       {"#ffffff99", "#181e2699"},
	Blue:       {"#0069a8", "#4ba3e3"},
	Sky:        {"#8cc8ee", "#b5dcf5"},
	Orange:     {"#e69f00", "#eeb02e"},
	Green:      {"#007d5b", "#3cc79c"},
	Purple:     {"#9a4f88", "#d994c0"},
	Red:        {"#b8321a", "#ff8a6b"},
	Grey:       {"#b4bac3", "#8994a3"},
	GreenWash:  {"#bfe6d8", "#1d4a40"},
	GreenMist:  {"#ecf7f3", "#1a2c2c"},
	RedWash:    {"#fbeae6", "#3a2526"},
	SkyWash:    {"#dcedf9", "#20384b"},
	OrangeText: {"#8a5c00", "#eeb02e"},
	onDeep:     {"#ffffff", "#10151b"},
	onPale:     {"#10151b", "#10151b"},
}

const faint Color = 1 << 7

// faintOpacity is the same share as a number and as two digits of a CSS colour.
const faintOpacity, faintDigits = "0.2", "33"

// Faint is an opaque colour made see-through, for a band or a cell.
func (c Color) Faint() Color { return c | faint }

// Lettering is the colour of text written on c.
func (c Color) Lettering() Color {
	switch c {
	case Blue, Green, Purple, Red:
		return onDeep
	case Sky, Orange, Grey:
		return onPale
	case Ink, Muted:
		return Paper
	}
	return Ink
}

// Theme is a set of shades.
type Theme uint8

// The themes.
const (
	Light Theme = iota
	Dark
	// Inherit is for SVG placed inside a page, whose color-scheme then decides.
	Inherit
)

// CSS is the shade of c.
func (t Theme) CSS(c Color) string {
	shade := shades[c&^faint]
	if c&faint != 0 {
		shade.light, shade.dark = shade.light+faintDigits, shade.dark+faintDigits
	}
	switch t {
	case Dark:
		return shade.dark
	case Inherit:
		return "light-dark(" + shade.light + "," + shade.dark + ")"
	}
	return shade.light
}
