//go:build !js

package ui

import "github.com/vugu/vugu/js"

// newCanvas is never reached natively, where a page is only pre-rendered.
func newCanvas(js.Value) canvas { return nil }
