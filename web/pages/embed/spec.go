// Package embed puts a live figure in somebody else's page. It has the figure, which
// figure.html shows in a frame, and the dialog that writes the snippet for one.
//
//	host page       <walsim-figure>   embed.js     makes the frame, sizes it, tells it the theme
//	figure.html     a still picture   figure.js    loads boot.js once the reader presses Run
//	                Figure            page.wasm    the program that the lab is
package embed

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"walsim/internal/usertext"
	"walsim/sim/scenario"
	"walsim/sim/scenario/preset"
	"walsim/web/course/lesson"
	"walsim/web/pages/essay"
	"walsim/web/pages/tutor"
	"walsim/web/shell/link"
	"walsim/web/shell/ui"
	"walsim/web/worker/simclient"
)

// Name is the figure's name in links.
const Name = "embed"

// The views.
const (
	Machine = "machine"
	Race    = "race"
	Pages   = "pages"
	Sweep   = "sweep"
	Lesson  = "lesson"
	Essay   = "essay"
)

var views = []ui.Choice{
	{Value: Machine, Title: "The running machine"}, {Value: Race, Title: "The race"}, {Value: Pages, Title: "The page maps"},
	{Value: Sweep, Title: "A sweep"}, {Value: Lesson, Title: "A lesson"}, {Value: Essay, Title: "A figure of the essay"},
}

// The controls, besides the names of a scenario's fields.
const (
	play    = "play"
	crash   = "crash"
	figures = "figures"
	inspect = "inspect"
	lag     = "lag"
	none    = "none"
)

// control is one that an author may give readers.
type control struct {
	name, title string
	views       []string
}

var controls = []control{
	{play, "Play and scrub", []string{Machine, Race, Pages}},
	{crash, "Crash it", []string{Machine}},
	{figures, "Table of figures", []string{Machine, Race, Pages}},
	{lag, "Standbys' lag", []string{Machine, Race, Pages}},
	{inspect, "Page and record inspector", []string{Race, Pages}},
}

const (
	defaultControls  = play + " " + crash
	defaultParameter = "disk.iops"
	maxFields        = 12
)

// Spec is a figure as its author writes it. Each field is an attribute of
// <walsim-figure> and a parameter of the frame's address, and may be empty.
type Spec struct {
	Preset, View, Controls    string
	Parameter, Values, Lesson string
	Figure                    string // of the essay
	// Still is what Still.SVG gives, gzipped and in base64url. Only figure.js reads it.
	Still    string
	Scenario *scenario.Scenario // in place of a preset
}

type attribute struct {
	name  string
	value *string
}

func (s *Spec) attributes() []attribute {
	return []attribute{
		{"preset", &s.Preset}, {"view", &s.View}, {"lesson", &s.Lesson}, {"figure", &s.Figure}, {"parameter", &s.Parameter},
		{"values", &s.Values}, {"controls", &s.Controls}, {"still", &s.Still},
	}
}

func specOf(address link.Link) (s Spec) {
	for _, a := range s.attributes() {
		*a.value = address.Params.Get(a.name)
	}
	s.View, s.Scenario = cmp.Or(address.View, Race), address.Scenario
	return s
}

func (s Spec) essayFigure() string { return cmp.Or(s.Figure, essay.Figures[0].Value) }

// showsScenario is false for the views that bring their own runs.
func (s Spec) showsScenario() bool { return s.View != Lesson && s.View != Essay }

// splitNames takes spaces or commas between them.
func splitNames(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }

func (s Spec) controlNames() []string { return splitNames(cmp.Or(s.Controls, defaultControls)) }

func (s Spec) has(name string) bool {
	at := slices.IndexFunc(controls, func(c control) bool { return c.name == name })
	return slices.Contains(controls[at].views, s.View) && slices.Contains(s.controlNames(), name)
}

// fields are the controls that change the scenario.
func (s Spec) fields() []string {
	return slices.DeleteFunc(s.controlNames(), func(name string) bool {
		return name == none || slices.ContainsFunc(controls, func(c control) bool { return c.name == name })
	})
}

// check gives the figure's scenario, or says what its author got wrong.
func (s Spec) check() (scenario.Scenario, error) {
	found, known := preset.Find(cmp.Or(s.Preset, preset.Default))
	shown := found.Scenario
	if s.Scenario != nil {
		shown = *s.Scenario
	}
	switch {
	case !known:
		return shown, fmt.Errorf("there is no preset named %q", usertext.Clip(s.Preset))
	case s.View == Lesson && s.Lesson == tutor.OwnLesson:
		return shown, errors.New("a lesson from a file stays in your browser, and a figure can show only its site's lessons. To add yours to your copy of the site, see docs/reference/lesson-files.md")
	case s.View == Lesson && lesson.Find(s.Lesson) == nil:
		return shown, fmt.Errorf("there is no lesson named %q", usertext.Clip(s.Lesson))
	case s.View == Essay && essay.Title(s.essayFigure()) == "":
		return shown, fmt.Errorf("the essay has no figure named %q", usertext.Clip(s.Figure))
	case s.Scenario != nil && s.Preset != "":
		return shown, errors.New("it has both a preset and a scenario")
	case !slices.ContainsFunc(views, func(v ui.Choice) bool { return v.Value == s.View }):
		return shown, fmt.Errorf("%q is not a view: choose machine, race, pages, sweep, lesson or essay", usertext.Clip(s.View))
	case len(s.fields()) > maxFields:
		return shown, fmt.Errorf("it has more than the limit of %d fields", maxFields)
	}
	for _, name := range s.fields() {
		if _, ok := scenario.FindField(name); !ok {
			return shown, fmt.Errorf("%q is not a control, a field or a setting", usertext.Clip(name))
		}
	}
	_, err := simclient.Check(shown)
	return shown, err
}
