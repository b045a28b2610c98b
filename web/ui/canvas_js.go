package ui

import (
	sysjs "syscall/js"

	"github.com/vugu/vugu/js"

	"walsim/web/chart/draw"
)

func newCanvas(element js.Value) canvas { return draw.NewCanvas(sysjs.Value(element)) }
