//go:build !js

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"walsim/internal/browsertest"
	"walsim/sim/scenario"
)

// axisPoint is a place on the race's time axis, at a share of its width.
func axisPoint(tab *browsertest.Tab, share float64) (x, y float64) {
	slider, picture := tab.Box(".race-scrub"), tab.Box(lanes)
	const thumb = 16
	return slider.X + thumb/2 + share*(slider.Width-thumb), picture.Y + 45
}

func waitForSlider(tab *browsertest.Tab, share float64) {
	tab.WaitFor(fmt.Sprintf(`(e => Math.abs(e.value / e.max - %g) < 0.02)(document.querySelector(".race-scrub"))`, share))
}

func waitForZoom(tab *browsertest.Tab, zoomed bool) {
	tab.WaitFor(fmt.Sprintf(`location.hash.includes("zoom=") === %t`, zoomed))
}

func TestPlayPauseAndSpeed(t *testing.T) {
	tab := openRace(t, small())
	finished := pixels(tab, lanes)
	if label := tab.Property(".race-play", "ariaLabel"); label != "Play again" {
		t.Fatalf("with reduced motion the race began to play: its button says %q", label)
	}
	tab.Choose(".race-speed", "0.01")
	tab.Click(".race-play")
	tab.WaitFor(`(e => e.value > 0 && e.value < 500)(document.querySelector(".race-scrub"))`) // until the first frame it is at its end
	tab.Click(".race-play")
	if tab.Property(".race-play", "ariaLabel") != "Play" || pixels(tab, lanes) == finished {
		t.Error("it did not pause in mid-race")
	}
	tab.Choose(".race-speed", "10")
	tab.Click(".race-play")
	tab.Wait(`.race-play[aria-label="Play again"]`)
	if pixels(tab, lanes) != finished {
		t.Error("the race ended in another picture")
	}
}

func TestScrubAndZoomByMouse(t *testing.T) {
	tab := openRace(t, small())
	fromX, y := axisPoint(tab, 0.2)
	toX, _ := axisPoint(tab, 0.6)
	browsertest.Run(tab, chromedp.DragAndDropXY(fromX, y, toX, y))
	waitForSlider(tab, 0.6)

	browsertest.Call(tab, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseWheel", X: toX, Y: y, DeltaX: 1, DeltaY: -120, Modifiers: 2})
	waitForZoom(tab, true)
	tab.Click(".race-zoom-all")
	waitForZoom(tab, false)
	tab.Click(".race-zoom-in")
	waitForZoom(tab, true)
}

func TestScrubAndZoomByKeyboard(t *testing.T) {
	tab := openRace(t, small())
	tab.Press(".race-lanes", kb.Home+strings.Repeat(kb.ArrowRight, 10))
	waitForSlider(tab, 0.2)
	whole := pixels(tab, lanes)
	tab.Press(".race-lanes", "ww")
	waitForZoom(tab, true)
	zoomed := pixels(tab, lanes)
	tab.Press(".race-lanes", "d")
	if panned := pixels(tab, lanes); zoomed == whole || panned == zoomed {
		t.Error("the picture did not follow the keys")
	}
	tab.Choose(".race-speed", "1")
	tab.Press(".race-lanes", "0 ")
	waitForZoom(tab, false)
	waitForSlider(tab, 1)
}

func TestScrubAndZoomByTouch(t *testing.T) {
	tab := openRace(t, small())
	browsertest.Run(tab, chromedp.EmulateViewport(1440, 1200, chromedp.EmulateTouch))
	touch := func(kind input.DispatchTouchEventType, shares ...float64) {
		points := []*input.TouchPoint{}
		for id, share := range shares {
			x, y := axisPoint(tab, share)
			points = append(points, &input.TouchPoint{X: x, Y: y, ID: new(float64(id))})
		}
		browsertest.Call(tab, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: points})
	}
	touch("touchStart", 0.2)
	touch("touchMove", 0.3)
	touch("touchMove", 0.4)
	touch("touchEnd")
	waitForSlider(tab, 0.4)

	touch("touchStart", 0.45, 0.55)
	touch("touchMove", 0.4, 0.6)
	touch("touchMove", 0.2, 0.8)
	touch("touchEnd")
	waitForZoom(tab, true)
	waitForSlider(tab, 0.4)
}

func TestOpenALaneAndReadItsDetails(t *testing.T) {
	tab := openRace(t, small())
	closed := tab.Box(lanes).Height
	tab.Press(`.race-heading[data-lane="1"]`, kb.Enter)
	tab.Wait(`.race-heading[data-lane="1"][aria-expanded="true"]`)
	if tab.Box(lanes).Height <= closed {
		t.Error("the lane did not grow")
	}
	wantText(t, pictureText(tab, ".race-lanes"), "startup")

	x, y := axisPoint(tab, 0.01)
	browsertest.Run(tab, chromedp.MouseEvent("mouseMoved", x, y))
	tab.Wait(".race-lanes .tip:not([hidden])")

	tab.Click("#panel-figures")
	wantText(t, tab.Text(".figures"), "Stock", "On-demand")
	tab.Click("#panel-clients")
	wantText(t, pictureText(tab, "#panel"), "p99", "Transactions missed")
	tab.Click("#panel-time")
	byPhase := pictureText(tab, "#panel")
	wantText(t, byPhase, "redo")
	tab.Click("#time-by-cpu")
	if pictureText(tab, "#panel") == byPhase {
		t.Error("the CPU profile did not appear")
	}
	tab.Click("#panel-log")
	wantText(t, tab.Text(".panel-lines"), "redo starts at", "redo done at", "database system is ready to accept connections")
	tab.Click(".panel-lines button")
	tab.WaitFor(`document.querySelector(".race-scrub").value < 250`)
}

func TestCrashAgainDuringRecovery(t *testing.T) {
	tab := openRace(t, small())
	once := tab.Text("h1")
	tab.Choose(".race-scrub", "25")
	tab.Click("#pull-again")
	tab.Wait(raceDone + " #undo-again")
	if again := linkOf(t, tab).Scenario.Crash.Again; len(again) != 1 || again[0].Kind != scenario.PowerLoss {
		t.Errorf("the address has the further crashes %+v", again)
	}
	if twice := tab.Text("h1"); twice == once || !strings.Contains(twice, "accepts connections") {
		t.Errorf("after a second crash: %s", twice)
	}
	tab.Click("#undo-again")
	tab.WaitText("h1", once)
}

func TestACheckpointMovesTheRedoPoint(t *testing.T) {
	tab := browsertest.Open(t, "#v=1&page=lab")
	tab.Click("#watch-checkpoint")
	tab.WaitText("#choose-settings", "checkpoint_timeout = 30s")
	tab.Wait(recording)
	tab.Choose(".race-scrub", "500")
	tab.WaitText(recording, "ends here")
	if tab.Has("#watch-checkpoint") {
		t.Error("it still offers a checkpoint")
	}
	if r := simulateNatively(t, *linkOf(t, tab).Scenario, true)[0].Crashed; r.Live.Frames[len(r.Live.Frames)-1].RedoPoint <= 0 {
		t.Error("the redo point never moved")
	}
}
