package tutor

import (
	"fmt"
	"slices"

	"github.com/vugu/vugu/js"

	"walsim/sim/run/result"
	"walsim/web/course/lesson"
	"walsim/web/report"
	"walsim/web/shell/browser"
	"walsim/web/shell/dom"
	"walsim/web/shell/link"
	"walsim/web/shell/race"
	"walsim/web/worker/simclient"
)

// Reader steps through one lesson. Keep it in a field of its owner, Open a
// lesson, and place it with <vg-comp>.
type Reader struct {
	Workers *simclient.Workers
	// Moved, if set, hears that the user went to another step, or in or out of presenter mode.
	Moved func()
	// Listed adds what belongs only on the Lessons page: links to other pages, and presenter mode.
	Listed bool

	lesson     *lesson.Lesson
	step       int
	guesses    map[int]int  // the choice made at each question's step
	answered   map[int]bool // the questions whose answer has been shown, by step
	presenting bool
	notes      bool // a slide shows its speaker's notes
	stopKeys   func()

	run     race.Run
	results []*result.Result // of the runs so far
	facts   *lesson.Facts    // nil until the runs that this step needs have ended
	stage   Stage
}

// Open shows a step of a lesson, counted from 0. Its runs go on while the user
// reads, so that the answer is ready by the time the question has been read.
func (c *Reader) Open(l *lesson.Lesson, step int) {
	if l != c.lesson {
		c.run.Cancel()
		c.lesson, c.results, c.facts = l, nil, nil
		c.guesses, c.answered = map[int]int{}, map[int]bool{}
	}
	c.step = max(0, min(step, len(l.Steps)-1))
	c.run.Changed = c.runChanged
	c.showStep()
	if !c.run.Busy() {
		c.runNext()
	}
}

func (c *Reader) runChanged() {
	if c.run.Done() {
		c.results = append(c.results, c.run.Result)
		if c.facts == nil {
			c.showStep()
		}
		c.runNext()
	}
}

func (c *Reader) runNext() {
	if next := len(c.results); next < len(c.lesson.Runs) {
		c.run.Workers = c.Workers
		c.run.Start(simclient.RunRequest{Scenario: c.lesson.Runs[next].Scenario.Scenario, Trace: true})
	}
}

func (c *Reader) showStep() {
	c.facts = c.lesson.Facts(c.results)
	if !c.lesson.Ready(c.step, c.facts) {
		c.facts = nil
		return
	}
	c.answered[c.step-1] = true
	c.stage.bank.Workers = c.Workers
	c.stage.show(c.lesson, c.current().Show, c.facts)
}

// Init is called by Vugu when the reader enters the page.
func (c *Reader) Init() {
	if browser.Present() {
		c.stopKeys = browser.Listen(browser.Document(), "keydown", c.key)
	}
}

// Destroy is called by Vugu when the reader leaves the page.
func (c *Reader) Destroy() {
	c.run.Cancel()
	if c.stopKeys != nil {
		c.stopKeys()
		c.stopKeys = nil
	}
	c.present(false)
}

func (c *Reader) current() lesson.Step { return c.lesson.Steps[c.step] }

func (c *Reader) asking() bool { return len(c.current().Choices) > 0 }

func (c *Reader) last() bool { return c.step == len(c.lesson.Steps)-1 }

// stepText is a step's paragraphs. If the step asks, its last one is the question, which stands with the choices.
type stepText struct{ body, question [][]lesson.Span }

// text is only one sentence on a slide.
func (c *Reader) text() stepText {
	if c.presenting {
		return stepText{body: [][]lesson.Span{c.lesson.Slide(c.current(), c.facts)}}
	}
	text := c.lesson.Fill(c.current(), c.facts)
	if !c.asking() || len(text) == 0 {
		return stepText{body: text}
	}
	return stepText{body: text[:len(text)-1], question: text[len(text)-1:]}
}

// guess takes a prediction, until its answer has been shown.
func (c *Reader) guess(choice int) {
	if !c.answered[c.step] {
		c.guesses[c.step] = choice
	}
}

func (c *Reader) guessed(choice int) bool {
	guess, made := c.guesses[c.step]
	return made && guess == choice
}

// mustGuess holds a learner at a question. A presenter asks the room instead.
func (c *Reader) mustGuess() bool {
	_, made := c.guesses[c.step]
	return c.asking() && !made && !c.presenting && !c.answered[c.step]
}

func (c *Reader) nextLabel() string {
	if c.asking() && !c.answered[c.step] {
		return "Find out"
	}
	return "Next"
}

type verdict struct {
	text  string
	right bool
}

// verdict compares the guess at the step before with the run. It is empty unless that step asked.
func (c *Reader) verdict() verdict {
	if c.step == 0 || c.facts == nil {
		return verdict{}
	}
	choices := c.lesson.Steps[c.step-1].Choices
	var answers []string
	for _, at := range c.facts.Answers(c.lesson.Steps[c.step-1]) {
		answers = append(answers, "“"+choices[at].Text+"”")
	}
	guess, made := c.guesses[c.step-1]
	switch {
	case len(choices) == 0:
		return verdict{}
	case len(answers) == 0:
		return verdict{text: "The run bore out none of the choices."}
	case !made:
		return verdict{text: fmt.Sprintf("The run says: %s.", report.List(answers))}
	case c.facts.Right(choices[guess]):
		return verdict{text: fmt.Sprintf("You were right: “%s”.", choices[guess].Text), right: true}
	}
	return verdict{text: fmt.Sprintf("You said “%s”. The run says: %s.", choices[guess].Text, report.List(answers))}
}

func (c *Reader) broken() []string {
	if c.facts == nil {
		return nil
	}
	return c.facts.Broken(c.current())
}

func (c *Reader) flaws() []string {
	if c.facts == nil {
		return nil
	}
	return c.lesson.Flaws(c.step, c.facts)
}

func (c *Reader) goTo(step int) {
	if step < 0 || step >= len(c.lesson.Steps) {
		return
	}
	c.step = step
	c.showStep()
	c.moved()
	dom.AfterRender(toTop)
}

func (c *Reader) moved() {
	if c.Moved != nil {
		c.Moved()
	}
	browser.Refresh()
}

// toTop puts the eye and the focus on a new screen's heading.
func toTop() {
	if heading := browser.Document().Call("querySelector", ".tutor-reader h1, .tutor-list h1"); heading.Truthy() {
		heading.Call("focus", map[string]any{"preventScroll": true})
		heading.Call("closest", ".tutor-reader, .tutor-list").Set("scrollTop", 0)
	}
	js.Global().Call("scrollTo", 0, 0)
	// In an embedded lesson it is the host's page that has scrolled, and only this can move it.
	if bar := browser.Document().Call("querySelector", "[data-figure] .tutor-bar"); bar.Truthy() {
		bar.Call("scrollIntoView", map[string]any{"block": "nearest"})
	}
}

// neighbour is the built-in lesson at a distance from this one, or nil.
func (c *Reader) neighbour(distance int) *lesson.Lesson {
	all := lesson.All()
	at := slices.Index(all, c.lesson)
	if at < 0 || at+distance < 0 || at+distance >= len(all) {
		return nil
	}
	return all[at+distance]
}

func (c *Reader) following() *lesson.Lesson { return c.neighbour(1) }

func (c *Reader) labLink() string {
	return link.Race(c.lesson.Runs[0].Scenario.Scenario).String()
}

func (c *Reader) followingLabel() string {
	if c.presenting {
		return "Next lesson"
	}
	return "Next: " + c.following().Title
}
