//go:build !js

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"walsim/internal/browsertest"
	"walsim/web/course/lesson"
)

const lessonsPage = "#v=1&page=lessons"

func atStep(number int) string {
	return fmt.Sprintf(`.tutor-reader[data-ready][data-step="%d"]`, number)
}

func TestALearnerFinishesEveryLesson(t *testing.T) {
	tab := browsertest.Open(t, lessonsPage)
	tab.Resize(390, 800)
	tab.Click("#lesson-" + lesson.All()[0].Name)
	for n, l := range lesson.All() {
		tab.WaitText(".tutor-bar", l.Title)
		for i, step := range l.Steps {
			tab.Wait(atStep(i + 1))
			text := tab.Text(".tutor-text")
			wantText(t, text, step.Title)
			if strings.ContainsAny(text, "…{}[]") || tab.Has(".tutor-broken") {
				t.Errorf("%s, step %d: %s", l.Name, i+1, text)
			}
			if i > 0 && len(l.Steps[i-1].Choices) > 0 {
				wantText(t, tab.Text("#verdict"), l.Steps[i-1].Choices[0].Text)
			}
			switch {
			case step.Show == nil || step.Show.Picture == lesson.Log:
			case step.Show.Picture == lesson.Rows:
				tab.WaitText(".tutor-stage .rows-log", "Checking now $90")
			default:
				tab.WaitFor(`document.querySelector(".tutor-stage .picture p")?.textContent.length > 20`)
			}
			checkFitsAt(tab, 390)
			checkSlide(t, tab, fmt.Sprint(l.Name, "-", i+1))
			if len(step.Choices) > 0 {
				tab.Wait("#step-next:disabled")
				tab.Click("#choice-1")
			}
			if i < len(l.Steps)-1 {
				tab.Click("#step-next")
			}
		}
		if n < len(lesson.All())-1 {
			tab.Click("#next-lesson")
		}
	}
	tab.Click("#try-in-lab")
	tab.Wait(raceDone)
}

func TestLessonsAreAccessible(t *testing.T) {
	tab := browsertest.Open(t, lessonsPage)
	tab.Click("#glossary summary")
	tab.CheckAccessibility()
	l := lesson.All()[0]
	for i := range l.Steps {
		tab.Prefer([]string{"light", "dark"}[i%2], true)
		tab.Follow(fmt.Sprintf("%s&view=%s&step=%d", lessonsPage, l.Name, i+1))
		tab.Wait(atStep(i + 1))
		tab.CheckAccessibility()
	}
}

func TestTermsExplainThemselves(t *testing.T) {
	const shown = `[...document.querySelectorAll(".tutor-meaning")].filter(e => e.checkVisibility()).map(e => e.textContent).join()`
	tab := browsertest.Open(t, lessonsPage+"&view=why-a-log")
	tab.Wait(atStep(1))
	tab.WaitFor(shown + ` === ""`)
	tab.Press(".tutor-term", kb.Tab)
	tab.WaitFor(shown + `.includes("8 kB block")`)
	tab.Press(".tutor-term:focus", kb.Escape)
	tab.WaitFor(shown + ` === ""`)
	tab.Click(".tutor-term")
	tab.WaitFor(shown + `.includes("completely or not at all")`)
}

func TestAClickerStepsThroughALesson(t *testing.T) {
	const typeSize = `parseFloat(getComputedStyle(document.querySelector(".tutor-paragraph")).fontSize)`
	tab := browsertest.Open(t, lessonsPage+"&view=why-a-log")
	tab.Resize(1920, 1080)
	tab.Wait(atStep(1))
	before := browsertest.Eval[float64](tab, typeSize)
	tab.Click("#present")
	tab.WaitFor(fmt.Sprintf("%s > %g", typeSize, 1.3*before))
	tab.Press(".tutor-text h1", kb.PageDown+kb.PageDown+"2"+kb.ArrowRight)
	tab.WaitText("#verdict", "You were right")
	tab.Press(".tutor-text h1", kb.PageUp)
	tab.Wait(atStep(3))
	tab.Press(".tutor-text h1", "1") // too late
	tab.Wait(`#choice-2[aria-pressed="true"]:disabled`)
	browsertest.Eval[int](tab, "history.back(), 0")
	tab.Wait(atStep(4))
	browsertest.Run(tab, chromedp.Reload())
	tab.Wait(atStep(4) + "[data-presenting]")
	tab.Press(".tutor-text h1", kb.Escape)
	tab.WaitGone("[data-presenting]")
}

func TestATeachersOwnLessonFile(t *testing.T) {
	original, err := os.ReadFile("../course/lesson/files/01-why-a-log.json")
	if err != nil {
		t.Fatal(err)
	}
	save := func(changes ...string) string {
		return writeTemp(t, "mine.json", strings.NewReplacer(changes...).Replace(string(original)))
	}
	tab := browsertest.Open(t, lessonsPage)
	tab.Upload("#open-lesson", save("[WAL]", "[wall]"))
	wantText(t, tab.Text("#lesson-problem"), "mine.json", "step 1", `"wall" is not in the glossary`)
	tab.Upload("#open-lesson", save("a small bank", "<i>my</i> bank", "lost_buffers > 1000", "lost_buffers < 0"))
	tab.Wait(atStep(1))
	wantText(t, tab.Text(".tutor-text"), "<i>my</i> bank")
	tab.Click("#step-next")
	tab.Wait(atStep(2) + " .rows-log")
	tab.Click("#step-next")
	wantText(t, tab.Text(".tutor-broken"), "lost_buffers < 0")

	tab.Click("#embed")
	tab.WaitText("#embed-problem", "a lesson from a file stays in your browser")
	if snippet := tab.Property("#embed-snippet", "value"); snippet != "" {
		t.Errorf("it offers %s", snippet)
	}
}

// openLesson opens a file with one run, whose lanes are a and b.
func openLesson(t *testing.T, scenario, rest string) *browsertest.Tab {
	text := `{"version": 1, "title": "Mine", "runs": [{"name": "r", "lanes": ["a", "b"], "scenario": ` + scenario + `}], ` + rest + `}`
	tab := browsertest.Open(t, lessonsPage)
	tab.Upload("#open-lesson", writeTemp(t, "mine.json", text))
	return tab
}

func TestALessonOpensThoughItsRunIsTooLarge(t *testing.T) {
	tab := openLesson(t, `{"version": 1, "shrink": 1, "workload": {"scale": 20000, "drops": 1000000}}`, `"steps": [
		{"title": "Two", "show": {"picture": "bars", "bars": [{"title": "Plain", "bars": [{"name": "two", "value": "2"}]}]}},
		{"title": "Race", "show": {"picture": "race", "lanes": ["a"]}}]`)
	wantText(t, string(saved(t, tab, "#picture-svg")), "Plain") // it needs no run
	tab.Click("#step-next")
	tab.WaitText(".tutor-figure [role=alert]", "This scenario cannot run. shrink")
}

func TestALessonFullOfRepeatsIsShown(t *testing.T) {
	tab := openLesson(t, string(small().JSON()), `"terms": {"t": "`+strings.Repeat("long ", 5000)+`"}, "steps": [{"title": "Many",
		"text": ["`+strings.Repeat("[t]", 4000)+`"], "show": {"picture": "race", "lanes": [`+strings.Repeat(`"a",`, 6000)+`"b"]}}]`)
	tab.Wait(atStep(1))
	wantText(t, pictureText(tab, ".tutor-figure"), "Stock", "On-demand")
}

// BenchmarkLessons opens each lesson in a new tab, and times its first step and all of its runs.
// Chromium cannot slow a worker down, so the times for a slow CPU are four times those measured.
// Memory is the whole tab's: its peak with Chromium's shared code, and its own at the end.
func BenchmarkLessons(b *testing.B) {
	const slowdown = 4
	for _, l := range sized(lesson.All(), lesson.All()[:1]) {
		b.Run(l.Name, func(b *testing.B) {
			for b.Loop() {
				tab := browsertest.NewTab(b)
				tab.Prefer("light", true)
				tab.Load(browsertest.SiteURL(b) + lessonsPage)
				before, _ := renderer(b, tab, "VmHWM")
				seconds := browsertest.Eval[[]float64](tab, `new Promise(resolve => {
					const start = performance.now(), times = [];
					new MutationObserver(() => ["ready", "complete"].forEach((state, i) => {
						if (document.querySelector(".tutor-reader[data-" + state + "]")) times[i] ??= (performance.now() - start) / 1000;
						if (times[1]) resolve(times);
					})).observe(document.body, {attributes: true, subtree: true});
					document.querySelector("#lesson-`+l.Name+`").click();
				})`)
				after, peak := renderer(b, tab, "VmHWM")
				_, own := renderer(b, tab, "RssAnon")
				b.ReportMetric(slowdown*seconds[0], "slow-first-step-s")
				b.ReportMetric(slowdown*seconds[1], "slow-all-runs-s")
				b.ReportMetric(after-before, "cpu-s")
				b.ReportMetric(peak, "peak-MiB")
				b.ReportMetric(own, "own-MiB")
			}
		})
	}
}
