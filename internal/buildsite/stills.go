//go:build !js

package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"walsim/sim/run"
	"walsim/sim/run/miniature"
	"walsim/sim/run/result"
	"walsim/sim/scenario"
	"walsim/sim/scenario/preset"
	"walsim/web/course/lesson"
	"walsim/web/pages/embed"
	"walsim/web/pages/essay"
)

// stillsDir holds the stills: the pictures that embedded figures show until a reader uses them.
const stillsDir = "stills/"

// part makes some of the site's files.
type part func() (files, error)

// stillParts maps the name of each preset and lesson to a part that runs it as a browser would, and draws its stills.
func stillParts() map[string]part {
	running := make(chan struct{}, min(runtime.GOMAXPROCS(0), 4)) // each run may take a browser tab's memory
	parts := map[string]part{}
	for _, name := range subjects() {
		parts[name] = func() (files, error) {
			running <- struct{}{}
			defer func() { <-running }()
			views, err := viewsOf(name)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			stills := files{}
			return stills, stills.addStills(name, views)
		}
	}
	return parts
}

func subjects() (names []string) {
	for _, p := range preset.All() {
		names = append(names, p.Name)
	}
	for _, l := range lesson.All() {
		names = append(names, l.Name)
	}
	return names
}

// viewsOf gives the stills of a preset, of a lesson, or of both if they share the name.
func viewsOf(name string) (views map[string]embed.Still, err error) {
	views = map[string]embed.Still{}
	if p, found := preset.Find(name); found {
		views, err = presetStills(p.Scenario)
		if err != nil {
			return nil, err
		}
	}
	if l := lesson.Find(name); l != nil {
		views[embed.Lesson], err = lessonStill(l)
	}
	return views, err
}

// drawStills draws them all. That is much of a build's work, so WALSIM_STILLS may list
// the only presets and lessons wanted, or be "none".
func drawStills() (files, error) {
	only := strings.Fields(os.Getenv("WALSIM_STILLS"))
	stills, err := essayStills()
	if err != nil {
		return nil, err
	}
	var adding sync.Mutex
	var group errgroup.Group
	for name, draw := range stillParts() {
		if len(only) > 0 && !slices.Contains(only, name) {
			continue
		}
		group.Go(func() error {
			drawn, err := draw()
			adding.Lock()
			defer adding.Unlock()
			maps.Copy(stills, drawn)
			return err
		})
	}
	return stills, group.Wait()
}

// essayStills are the essay's figures one by one, for embedding. Their names must not end
// in .html, which some servers redirect.
func essayStills() (files, error) {
	opening, err := openingScenes()
	if err != nil {
		return nil, err
	}
	stills := files{}
	for _, figure := range essay.Figures {
		markup, err := render(essay.StillFigure(opening, figure.Value))
		if err != nil {
			return nil, err
		}
		stills[stillsDir+"essay."+figure.Value+".html.gzip"], err = gzipped(markup)
		if err != nil {
			return nil, err
		}
	}
	return stills, nil
}

// addStills writes an empty drawing for a view that has no picture, which spares its figure a failed request.
func (f files) addStills(name string, views map[string]embed.Still) error {
	for view, still := range views {
		for _, width := range embed.StillWidths {
			var svg []byte
			if still.Picture != nil {
				svg = still.SVG(width)
			}
			packed, err := gzipped(svg)
			if err != nil {
				return err
			}
			f[fmt.Sprintf("%s%s.%s.%g.svg.gzip", stillsDir, name, view, width)] = packed
		}
	}
	return nil
}

func runAsBrowser(s scenario.Scenario) (*result.Result, error) {
	return run.Run(context.Background(), s, run.Options{Trace: true, Budget: miniature.Browser})
}

func presetStills(s scenario.Scenario) (map[string]embed.Still, error) {
	r, err := runAsBrowser(s)
	if err != nil {
		return nil, err
	}
	views := map[string]embed.Still{}
	for _, view := range embed.StillViews {
		views[view] = embed.StillOf(r, view)
	}
	return views, nil
}

// lessonStill makes only the runs that the first step needs.
func lessonStill(l *lesson.Lesson) (embed.Still, error) {
	var results []*result.Result
	for len(results) < len(l.Runs) && !l.Ready(0, l.Facts(results)) {
		r, err := runAsBrowser(l.Runs[len(results)].Scenario.Scenario)
		if err != nil {
			return embed.Still{}, err
		}
		results = append(results, r)
	}
	return embed.LessonStill(l, l.Facts(results)), nil
}
