package embed

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"walsim/sim/scenario"
	"walsim/sim/scenario/preset"
	"walsim/web/course/lesson"
	"walsim/web/pages/essay"
	"walsim/web/pages/lab"
	"walsim/web/pages/tutor"
	"walsim/web/shell/browser"
	"walsim/web/shell/dom"
	"walsim/web/shell/link"
	"walsim/web/shell/ui"
	"walsim/web/worker/simclient"
)

// Dialog writes the snippet that embeds what the page is showing.
type Dialog struct {
	Workers *simclient.Workers

	open     bool
	from     string // the scenario in the address that it was filled from
	reading  string // the lesson in that address
	borrowed bool   // the page has no scenario of its own
	site     string
	spec     Spec
	chosen   []string // the controls that are ticked
	fields   string   // the settings that readers may change, as typed
	asIframe bool
	made     outcome
	copied   string // the snippet on the clipboard

	withStill bool
	still     carried
}

// IsShown implements app.Dialog.
func (c *Dialog) IsShown() bool { return c.open }

// Toggle opens or closes the dialog.
func (c *Dialog) Toggle() {
	c.open = !c.open
	if !c.open {
		dom.Focus("#embed")
		return
	}
	address, _ := link.Current()
	*c = Dialog{Workers: c.Workers, open: true, chosen: strings.Fields(defaultControls), withStill: true}
	c.site = browser.Recall("site")
	if c.site == "" {
		c.site, _ = siteAddress(link.Link{}.Address())
	}
	c.spec = Spec{View: Race, Preset: preset.Default, Parameter: defaultParameter, Lesson: lesson.All()[0].Name, Figure: essay.Figures[0].Value}
	if address.View == Machine {
		c.spec.View = Machine
	} else if link.Bare() || address.Page == essay.Name {
		c.spec.View, c.spec.Figure = Essay, cmp.Or(address.View, c.spec.Figure)
	}
	dom.Focus("#embed-site")
}

// Compute is called by Vugu before each render. The dialog follows the scenario in the address.
func (c *Dialog) Compute() {
	address, _ := link.Current()
	var encoded string
	if address.Scenario != nil {
		encoded = link.EncodeScenario(*address.Scenario)
	}
	if encoded != c.from {
		c.from, c.spec.Preset, c.spec.Scenario = encoded, preset.Default, nil
		if address.Scenario != nil {
			c.take(*address.Scenario)
		}
	}
	c.followLesson(address)
	c.borrowed = link.Bare() || address.Scenario == nil && address.Page != "" && address.Page != lab.Name
	spec := c.figure()
	shown, err := spec.checkWhole()
	if err == nil && c.carriesStill() {
		c.still.follow(c.Workers, spec, shown)
	} else {
		c.still.stop()
	}
	c.made = c.outcome(err)
}

// followLesson chooses each lesson that the page comes to show.
func (c *Dialog) followLesson(address link.Link) {
	var reading string
	if address.Page == tutor.Name && (address.View == tutor.OwnLesson || lesson.Find(address.View) != nil) {
		reading = address.View
	}
	if reading != c.reading && reading != "" {
		c.spec.View, c.spec.Lesson = Lesson, reading
	}
	c.reading = reading
}

// Destroy is called by Vugu when the dialog closes.
func (c *Dialog) Destroy() { c.still.stop() }

func (c *Dialog) title() string {
	switch {
	case c.spec.View == Lesson:
		return "Put this lesson in your own page"
	case c.spec.View == Essay:
		return "Put a figure of the essay in your own page"
	case c.borrowed:
		return "Put the lab's default scenario in your own page"
	}
	return "Put this scenario in your own page"
}

func (c *Dialog) take(s scenario.Scenario) {
	all := preset.All()
	if at := slices.IndexFunc(all, func(p preset.Preset) bool { return p.Scenario.Equal(s) }); at >= 0 {
		c.spec.Preset = all[at].Name
	} else {
		c.spec.Preset, c.spec.Scenario = "", &s
	}
}

// mayCarryStill reports whether the site has no still of the figure.
func (c *Dialog) mayCarryStill() bool {
	return c.spec.View == Sweep || c.spec.Scenario != nil && c.spec.showsScenario()
}

func (c *Dialog) carriesStill() bool { return c.withStill && c.mayCarryStill() }

func (c *Dialog) setSite(text string) {
	c.site = text
	if site, err := siteAddress(text); err == nil {
		browser.Remember("site", site)
	}
}

func (c *Dialog) toggleControl(name string) {
	if at := slices.Index(c.chosen, name); at >= 0 {
		c.chosen = slices.Delete(c.chosen, at, at+1)
	} else {
		c.chosen = append(c.chosen, name)
	}
}

func (c *Dialog) offered() []control {
	return slices.DeleteFunc(slices.Clone(controls), func(offer control) bool { return !slices.Contains(offer.views, c.spec.View) })
}

// figure is the dialog's choices, less those that the view has no use for.
func (c *Dialog) figure() Spec {
	if c.spec.View == Lesson {
		return Spec{View: Lesson, Lesson: c.spec.Lesson}
	}
	if c.spec.View == Essay {
		return Spec{View: Essay, Figure: c.spec.Figure}
	}
	s := c.spec
	s.Lesson, s.Figure = "", ""
	if s.View != Sweep {
		s.Parameter, s.Values = "", ""
	}
	var names []string
	for _, offer := range c.offered() {
		if slices.Contains(c.chosen, offer.name) {
			names = append(names, offer.name)
		}
	}
	s.Controls = cmp.Or(strings.Join(append(names, splitNames(c.fields)...), " "), none)
	return s
}

// outcome is the snippet, or why there is none.
type outcome struct {
	snippet, preview     string
	wrongSite, wrongSpec string
	isLocal              bool
}

func (c *Dialog) outcome(mistake error) (o outcome) {
	s := c.figure()
	s.Still = c.still.packed
	if mistake != nil {
		o.wrongSpec = "This figure cannot be made: " + mistake.Error() + "."
	}
	site, err := siteAddress(c.site)
	if err != nil {
		o.wrongSite = "Please " + err.Error()
	}
	if o != (outcome{}) {
		return o
	}
	o.snippet, o.preview = s.element(site), s.frameAddress(site)
	if c.asIframe {
		o.snippet = s.iframe(site)
	}
	parsed, _ := url.Parse(site)
	o.isLocal = slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, parsed.Hostname())
	return o
}

func (c *Dialog) siteNote() string {
	if c.made.isLocal {
		return "Only this computer can reach that address. Put the site on any static host, and give its address here."
	}
	return cmp.Or(c.made.wrongSite, "Readers load the figure from there.")
}

func (c *Dialog) copy() {
	if browser.Copy(c.made.snippet) {
		c.copied = c.made.snippet
	}
}

func (c *Dialog) copyTitle() string {
	if c.copied == c.made.snippet {
		return "Copied"
	}
	return "Copy the snippet"
}

func (c *Dialog) lessons() (choices []ui.Choice) {
	if c.spec.Lesson == tutor.OwnLesson {
		choices = append(choices, ui.Choice{Value: tutor.OwnLesson, Title: "Your lesson file"})
	}
	for _, l := range lesson.All() {
		choices = append(choices, ui.Choice{Value: l.Name, Title: l.Title})
	}
	return choices
}
