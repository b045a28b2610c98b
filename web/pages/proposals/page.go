// Package proposals is the page that sets each proposal's published figures beside the simulated ones.
package proposals

import (
	"slices"
	"strconv"
	"strings"

	"walsim/sim/calibration/proposal"
	"walsim/sim/scenario"
	"walsim/sim/scenario/preset"
	"walsim/web/report"
	"walsim/web/shell/link"
	"walsim/web/shell/ui"
)

// Name is the page's name in a link.
const Name = "proposals"

// Page lists the proposals.
type Page struct {
	posts []post
	folds ui.Folds
}

type post struct {
	proposal.Post
	experiments []experiment
}

type experiment struct {
	proposal.Experiment
	id, href  string
	headlines []proposal.Figure
	misses    int64
	causes    []cause // numbered from 1, since misses share them
}

// cause explains some misses, and gives what came of putting it to the test.
type cause struct {
	words  string
	misses []proposal.Figure
	trial  []string // the changes, or nil if it was not tried
	href   string
}

// New reads the figures.
func New() *Page {
	page := &Page{}
	for _, p := range proposal.Posts() {
		shown := post{Post: p}
		for _, e := range p.Experiments {
			shown.experiments = append(shown.experiments, show(e))
		}
		page.posts = append(page.posts, shown)
	}
	return page
}

func show(e proposal.Experiment) experiment {
	found, _ := preset.Find(e.Preset)
	s, _ := e.Apply(found.Scenario) // it ran, to give the figures
	shown := experiment{Experiment: e, id: ui.FoldID(e.Title), href: link.Race(s).String()}
	for _, f := range e.Figures {
		if f.Headline {
			shown.headlines = append(shown.headlines, f)
		}
		if f.Miss {
			shown.misses++
			shown.explain(f, s)
		}
	}
	return shown
}

func (e *experiment) explain(miss proposal.Figure, s scenario.Scenario) {
	if e.causeOf(miss) < 0 {
		c := cause{words: miss.Cause}
		if miss.Trial != nil {
			tried, _ := s.SetAll(miss.Trial.Set) // it ran too
			c.trial, c.href = miss.Trial.Set, link.Race(tried).String()
		}
		e.causes = append(e.causes, c)
	}
	c := &e.causes[e.causeOf(miss)]
	c.misses = append(c.misses, miss)
}

func (e experiment) causeOf(miss proposal.Figure) int {
	return slices.IndexFunc(e.causes, func(c cause) bool { return c.words == miss.Cause })
}

// outcome is what the trial gave for each miss.
func (c cause) outcome() string {
	var figures []string
	for _, f := range c.misses {
		mark := " ✓"
		if f.Trial.Miss {
			mark = " ✗"
		}
		figures = append(figures, format(f.Unit, f.Trial.Simulated)+mark+" for “"+f.Name+"”")
	}
	return " gives " + report.List(figures) + "."
}

func (c cause) trialName() string { return "A run with " + report.List(c.trial) }

// Open implements app.Page.
func (c *Page) Open(address link.Link) error {
	c.folds.Restore(address)
	return nil
}

func (e experiment) method() string {
	text := "Nothing was fitted to these figures."
	if len(e.Fitted) > 0 {
		text = "Matched and fitted: " + strings.Join(e.Fitted, ", ") + "."
	}
	if e.Shrink == 1 {
		return text + " Run at full size."
	}
	return text + " Run as a 1:" + report.Count(int64(e.Shrink)) + " miniature."
}

func (e experiment) contents() string {
	text := report.Counted(int64(len(e.Figures)), "figure")
	if e.misses > 0 {
		text += ", " + report.Count(e.misses) + " missed"
	}
	return text
}

func format(unit proposal.Unit, value float64) string {
	switch unit {
	case proposal.Seconds:
		return report.Seconds(value)
	case proposal.Rough:
		return report.About(int64(value))
	case proposal.Bytes:
		return report.Bytes(int64(value))
	case proposal.Times:
		return report.Times(value)
	case proposal.Share:
		return report.Percent(value)
	}
	return report.Count(int64(value))
}

func simulated(f proposal.Figure) string { return format(f.Unit, f.Simulated) }

func published(f proposal.Figure) string {
	switch p := f.Published; {
	case p == nil:
		return "–"
	case p.Low == p.High:
		return format(f.Unit, p.Low)
	default:
		return format(f.Unit, p.Low) + " to " + format(f.Unit, p.High)
	}
}

func comparison(f proposal.Figure) string {
	switch {
	case f.Published == nil:
		return ""
	case f.Miss:
		return "published " + published(f) + " ✗"
	}
	return "published " + published(f) + " ✓"
}

func (e experiment) verdict(f proposal.Figure) string {
	switch {
	case f.Published == nil:
		return ""
	case f.Miss:
		return "✗ not within " + f.Tolerance + " (" + strconv.Itoa(e.causeOf(f)+1) + ")"
	}
	return "✓ within " + f.Tolerance
}

// missClass marks a miss where a narrow screen has the verdict out of sight.
func missClass(f proposal.Figure) string {
	if f.Miss {
		return "miss"
	}
	return ""
}

func verdictClass(f proposal.Figure) string {
	switch {
	case f.Published == nil:
		return "muted"
	case f.Miss:
		return "miss"
	}
	return "hit"
}
