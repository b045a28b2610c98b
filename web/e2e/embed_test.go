//go:build !js

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"walsim/internal/browsertest"
	"walsim/web/report"
	"walsim/web/shell/link"
)

const (
	figureDone = ".embed[data-done]"
	fitsFrame  = "innerHeight === Math.ceil(document.body.getBoundingClientRect().height)"
	canRun     = `document.readyState === "complete" && document.querySelector("#run")`
	hasStill   = `document.querySelector("#picture")?.naturalWidth > 0`
)

// staticHost serves the site under a sub-path, with no compression and no word on caching, and counts.
type staticHost struct {
	*httptest.Server
	site  string
	bytes atomic.Int64
	mutex sync.Mutex
	paths []string
}

const anyProgram = ".wasm.gzip"

// requests counts those so far whose path has a suffix.
func (h *staticHost) requests(suffix string) (n int) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, path := range h.paths {
		if strings.HasSuffix(path, suffix) {
			n++
		}
	}
	return n
}

type countingWriter struct {
	http.ResponseWriter
	bytes *atomic.Int64
}

func (w countingWriter) Write(p []byte) (int, error) {
	w.bytes.Add(int64(len(p)))
	return w.ResponseWriter.Write(p)
}

func newStaticHost(t *testing.T) *staticHost {
	h := &staticHost{}
	files := http.StripPrefix("/tools/walsim", http.FileServer(http.Dir(browsertest.SiteDir(t))))
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mutex.Lock()
		h.paths = append(h.paths, r.URL.Path)
		h.mutex.Unlock()
		files.ServeHTTP(countingWriter{w, &h.bytes}, r)
	}))
	t.Cleanup(h.Close)
	h.site = h.URL + "/tools/walsim/"
	return h
}

// openHostPage shows somebody's page on an origin of its own, whose policy allows only what docs/guides/embed.md asks for.
func openHostPage(t *testing.T, site *staticHost, body string) *browsertest.Tab {
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", fmt.Sprintf(
			"default-src 'none'; img-src data:; script-src %s; frame-src %[1]s; require-trusted-types-for 'script'", site.site))
		_, _ = fmt.Fprint(w, `<!doctype html><html lang="en"><title>A manual</title><link rel="icon" href="data:,">`, body)
	}))
	t.Cleanup(host.Close)
	tab := browsertest.NewTab(t)
	tab.Resize(900, 4000) // so that no frame is too far down to load
	tab.Prefer("light", true)
	browsertest.Run(tab, chromedp.Navigate(host.URL))
	return tab
}

func (h *staticHost) script() string { return `<script async src="` + h.site + `embed.js"></script>` }

func wantOneWorker(t *testing.T, tab *browsertest.Tab) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); tab.Workers() != 1; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the page has %d workers", tab.Workers())
		}
	}
}

func TestFiveFiguresOnAnotherOrigin(t *testing.T) {
	site, s := newStaticHost(t), small().WithStrategies("stock", "on-demand")
	tab := openHostPage(t, site, site.script()+fmt.Sprintf(`
		<walsim-figure preset="power-loss" view="machine"></walsim-figure>
		<walsim-figure scenario="%s" view="race" controls="figures inspect disk.iops"></walsim-figure>
		<walsim-figure scenario="%[1]s" view="pages"></walsim-figure>
		<walsim-figure scenario="%[1]s" view="sweep" values="3000, 6000"></walsim-figure>
		<walsim-figure view="lesson" lesson="why-a-log"></walsim-figure>`, link.EncodeScenario(s)))
	frames := map[string]*browsertest.Tab{}
	for _, view := range []string{"machine", "race", "pages", "sweep", "lesson"} {
		frames[view] = tab.Frame("view=" + view)
		frames[view].WaitFor(canRun)
	}
	frames["machine"].WaitFor(hasStill)
	frames["lesson"].WaitFor(hasStill)
	if loaded := site.bytes.Load(); loaded > 100_000 || tab.Workers() > 0 {
		t.Errorf("before any figure was used, %d bytes had loaded and %d workers started", loaded, tab.Workers())
	}
	t.Logf("%d bytes before any figure was used", site.bytes.Load())
	wantText(t, frames["machine"].Property("#picture", "alt"), "shared buffers")
	for _, view := range []string{"race", "pages", "sweep"} {
		if browsertest.Eval[bool](frames[view], hasStill) {
			t.Errorf("the %s shows another run's picture", view)
		}
	}
	history := browsertest.Eval[int](tab, "history.length")
	use := func(view, ready string) *browsertest.Tab {
		frames[view].Press("#run", kb.Enter)
		frames[view].Wait(ready)
		wantOneWorker(t, tab)
		return frames[view]
	}

	race, headline := use("race", figureDone), report.Tell(tracedRun(t, s).Recoveries).Headline
	wantText(t, race.Text(".embed"), headline, "Accepts connections", "Next record", "Simulated by walsim")
	if browsertest.Eval[bool](race, `["#poster", ".race-play"].some(s => document.querySelector(s).checkVisibility())`) {
		t.Error("the still, or a control that was not chosen, is showing")
	}
	race.Wait(inspectorSettled)

	pages := use("pages", figureDone)
	wantText(t, pictureText(pages, ".embed"), "recovered in the background")
	pages.Choose(".race-scrub", "0")
	pages.WaitText(playhead, "0 s")
	wantText(t, pictureText(use("sweep", figureDone), ".sweep"), "3,000", "6,000", "On-demand")

	machine := use("machine", figureDone)
	machine.Choose(".race-scrub", "10")
	machine.Press("#pull-plug", kb.Enter)
	machine.WaitText("h1", "accepts connections")

	lesson := use("lesson", ".tutor-reader[data-ready]")
	lesson.Wait(`.tutor-reader[data-step="1"]`)
	browsertest.Eval[bool](lesson, `document.querySelector("#choice-1")?.click(), true`)
	lesson.Press("#step-next", kb.Enter)
	lesson.Wait(`.tutor-reader[data-step="2"]`)

	race.Type("#field-disk-iops", "9000") // long after it gave its worker up
	race.WaitFor(`document.querySelector("` + figureDone + `")?.innerText.includes("9,000 IOPS")`)
	wantOneWorker(t, tab)
	if n, grown := site.requests(anyProgram), browsertest.Eval[int](tab, "history.length")-history; n != 1 || grown != 0 {
		t.Errorf("the program was asked for %d times, and the host's history grew by %d", n, grown)
	}
	race.Wait(inspectorSettled)
	race.CheckAccessibility()
	for view, frame := range frames {
		tab.Box(`[view="` + view + `"]`)
		frame.WaitFor(fitsFrame)
	}
}

func TestAFigureInMidRunGivesWayToAnother(t *testing.T) {
	site := newStaticHost(t)
	tab := openHostPage(t, site, site.script()+`<walsim-figure view="sweep" parameter="seed" values="1,2,3,4,5,6,7,8,9,10,11,12"></walsim-figure>`+
		`<walsim-figure view="race" scenario="`+link.EncodeScenario(small())+`"></walsim-figure>`)
	long, short := tab.Frame("view=sweep"), tab.Frame("view=race")
	long.WaitFor(canRun)
	long.Press("#run", kb.Enter)
	long.WaitText(".sweep", "of 12 runs…")
	short.WaitFor(canRun)
	short.Press("#run", kb.Enter)
	long.WaitText(".sweep [role=alert]", "another figure is running")
	short.Wait(figureDone)
	wantOneWorker(t, tab)
	long.Press(".sweep .race-retry", kb.Enter)
	long.WaitText(".sweep", "of 12 runs…")
	wantOneWorker(t, tab)
}

func TestAFigureFollowsItsHostAndHeedsNobodyElse(t *testing.T) {
	const theme = `document.documentElement.dataset.theme`
	site := newStaticHost(t)
	tab := openHostPage(t, site, site.script()+site.script()+`<walsim-figure></walsim-figure><walsim-figure view="machine" theme="dark"></walsim-figure>`)
	plain, pinned := tab.Frame("theme=light"), tab.Frame("view=machine")
	plain.WaitFor(hasStill)
	plain.WaitFor(fitsFrame)

	// Messages arrive in order, so each last one shows that those before it were heard.
	browsertest.Eval[bool](plain, `(addEventListener("message", e => window.last = e.data), true)`)
	browsertest.Eval[bool](tab, `(addEventListener("message", e => window.last = e.data), postMessage({walsimHeight: 7}, "*"), postMessage("end", "*"), true)`)
	tab.WaitFor(`window.last === "end"`)
	browsertest.Eval[bool](plain, `(postMessage({walsimTheme: "dark"}, "*"), postMessage("end", "*"), true)`)
	plain.WaitFor(`window.last === "end"`)
	if browsertest.Eval[int](tab, `document.querySelector("walsim-figure").clientHeight`) < 100 || browsertest.Eval[string](plain, theme) != "light" {
		t.Error("a message from the wrong window was heeded")
	}

	browsertest.Eval[bool](tab, `(document.body.style.color = "oklch(0.9 0 0)", true)`)
	plain.WaitFor(theme + `=== "dark"`)
	browsertest.Eval[bool](tab, `(document.body.style.color = "", true)`)
	plain.WaitFor(theme + `=== "light"`)
	pinned.WaitFor(theme + `=== "dark"`)

	browsertest.Eval[bool](tab, `(document.querySelector("walsim-figure").setAttribute("view", "<b>pie</b>"), true)`)
	wrong := tab.Frame("pie")
	wrong.WaitFor(canRun)
	wrong.Press("#run", kb.Enter)
	wrong.WaitText("[role=alert]", `"<b>pie</b>" is not a view`)
}

func TestTheEmbedButtonWritesSnippetsThatWork(t *testing.T) {
	site, lab := newStaticHost(t), openRace(t, small().WithStrategies("stock", "instant"))
	headline := lab.Text("#race h1")
	lab.Click("#embed")
	lab.Type("#embed-site", "example.org")
	lab.WaitText("#embed-site-note", "give the address")
	lab.Type("#embed-site", site.site+"index.html#v=1")
	lab.Type("#embed-fields", "shared_bufers")
	lab.WaitText("#embed-problem", `"shared_bufers" is not`)
	lab.Type("#embed-fields", "shared_buffers")
	lab.Click("#embed-figures")
	lab.WaitFor(`document.querySelector("#embed-snippet").value.includes("still=")`)
	lab.CheckAccessibility()
	element := lab.Property("#embed-snippet", "value")
	wantText(t, element, site.script(), `controls="play figures shared_buffers"`)
	lab.Click("#embed-iframe")
	lab.WaitFor(`document.querySelector("#embed-snippet").value.startsWith("<iframe")`)
	iframe := lab.Property("#embed-snippet", "value")
	checkFitsAt(lab, 360)
	lab.Press("#embed-site", kb.Escape)
	lab.WaitGone("#embed-dialog")

	for _, snippet := range []string{element, iframe} {
		page := openHostPage(t, site, snippet)
		figure := page.Frame("view=race")
		figure.WaitFor(hasStill)
		wantText(t, figure.Property("#picture", "alt"), "Instant")
		page.Resize(390, 4000)
		figure.WaitFor(`document.querySelector("#picture").naturalWidth === 340`)
		figure.Press("#run", kb.Enter)
		figure.Wait(figureDone + " .figures")
		wantText(t, figure.Text("h1"), headline)
	}
}

func TestAFigureSurvivesChangesOfItsAddress(t *testing.T) {
	figure := "#v=1&page=embed&s=" + link.EncodeScenario(small())
	tab := browsertest.Open(t, figure+"&view=machine")
	tab.Wait(figureDone)
	for params, says := range map[string]string{"&controls=bogus+inspect": `"bogus" is not`, "&view=sweep&values=5,6": "gp3 allows"} {
		tab.Follow(figure + params)
		tab.WaitText("[role=alert]", says)
	}
	tab.Follow(figure + "&controls=inspect")
	tab.Wait(inspectorSettled)
}

func TestASweepCarriesItsOwnStill(t *testing.T) {
	site, lab := newStaticHost(t), openRace(t, small())
	lab.Click("#embed")
	lab.Type("#embed-site", site.site)
	lab.Choose("#embed-view", "sweep")
	lab.Type("#embed-values", "3000, 7000")
	lab.WaitFor(`/values=.*still=/.test(document.querySelector("#embed-snippet").value)`)
	figure := openHostPage(t, site, lab.Property("#embed-snippet", "value")).Frame("view=sweep")
	figure.WaitFor(hasStill)
	wantText(t, figure.Property("#picture", "alt"), "7,000")
}

func TestAnEmbeddedLessonsNextStepStartsInView(t *testing.T) {
	site := newStaticHost(t)
	tab := openHostPage(t, site, site.script()+`<walsim-figure view="lesson" lesson="why-a-log"></walsim-figure>`+strings.Repeat("<p>More", 100))
	tab.Resize(390, 500)
	figure := tab.Frame("view=lesson")
	figure.WaitFor(hasStill)
	figure.Press("#run", kb.Enter)
	figure.Wait(atStep(1))
	figure.WaitFor(fitsFrame)
	figure.Box("#step-next")
	const top = `document.querySelector("walsim-figure").getBoundingClientRect().top`
	tab.WaitFor(top + ` < -200`)
	figure.Press("#step-next", kb.Enter)
	figure.Wait(atStep(2))
	figure.WaitFor(fitsFrame)
	tab.WaitFor(top + ` > -20`)
}
