//go:build !js

package e2e

import (
	"flag"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"walsim/internal/browsertest"
	"walsim/web/course/lesson"
)

var slidesFolder = flag.String("slides", "", "a folder for a picture of each slide")

// checkSlide presents the step that is showing on a small projector, and then goes back to reading it.
func checkSlide(t *testing.T, tab *browsertest.Tab, name string) {
	const overflow = `Math.max(...[".tutor-reader", ".tutor-figure"].map(s => document.querySelector(s)).map(e => e.scrollHeight - e.clientHeight))`
	tab.Resize(1280, 720)
	reading := tab.Address()
	browsertest.Eval[bool](tab, `location.replace(location.href + "&present=1"), true`)
	tab.Wait("[data-presenting]")
	waitForLayout(tab)
	if excess := browsertest.Eval[int](tab, overflow); excess > 0 {
		t.Errorf("the slide %s is %d px too tall", name, excess)
	}
	if *slidesFolder != "" {
		tab.Screenshot(filepath.Join(*slidesFolder, name+".png"))
	}
	browsertest.Eval[bool](tab, fmt.Sprintf(`location.replace(%q), true`, reading))
	tab.WaitGone("[data-presenting]")
	tab.Resize(390, 800)
}

func TestTheLessonsAreOneDeck(t *testing.T) {
	first, second := lesson.All()[0], lesson.All()[1]
	last := len(first.Steps)
	tab := browsertest.Open(t, fmt.Sprintf("%s&view=%s&step=%d&present=1", lessonsPage, first.Name, last))
	tab.Press(".tutor-text h1", kb.PageDown)
	tab.WaitText(".tutor-bar", second.Title)
	tab.Press(".tutor-text h1", kb.PageUp)
	tab.WaitText(".tutor-bar", first.Title)
	tab.Wait(atStep(last) + "[data-presenting]")

	count := func(selector string) int {
		return browsertest.Eval[int](tab, fmt.Sprintf("document.querySelectorAll(%q).length", selector))
	}
	tab.Press(".tutor-text h1", "n")
	tab.Wait("#notes")
	if shown, notes := count(".tutor-text .tutor-paragraph"), count("#notes .tutor-paragraph"); shown != 1 || notes != len(first.Steps[last-1].Text) {
		t.Errorf("the slide has %d paragraphs, and its notes %d", shown, notes)
	}
	tab.CheckAccessibility()
}
