//go:build !js

package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/vugu/vugu"
	"github.com/vugu/vugu/staticrender"

	"walsim/sim/run/bank"
	"walsim/sim/run/bank/scene"
	"walsim/web/pages/essay"
	"walsim/web/shell/app"
)

// prerender draws the essay as HTML, so that it can be read before any program has arrived.
func prerender() ([]byte, error) {
	opening, err := openingScenes()
	if err != nil {
		return nil, err
	}
	return render(app.Still(essay.Still(opening)))
}

// openingScenes is the state of each of the essay's tiny banks before any press.
var openingScenes = sync.OnceValues(playOpeningScenes)

func playOpeningScenes() (essay.Scenes, error) {
	var session bank.Session
	defer session.Close()
	opening := essay.Scenes{}
	for _, figure := range scene.Figures {
		shown, err := session.Play(scene.Script{Setup: figure.Setup})
		if err != nil {
			return nil, err
		}
		opening[figure.Name] = shown
	}
	return opening, nil
}

func render(component vugu.Builder) ([]byte, error) {
	env, err := vugu.NewBuildEnv()
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	err = staticrender.New(&html).Render(env.RunBuild(component))
	return html.Bytes(), err
}

// indexPage fills the marked parts of index.html.
func indexPage(essayHTML []byte, build string) ([]byte, error) {
	head := fmt.Appendf(nil, `<link rel="stylesheet" href="walsim.css?build=%[1]s">`+"\n"+`<script defer src="boot.js?build=%[1]s"></script>`, build)
	return fillIndex(head, essayHTML)
}

func figurePage(build string) ([]byte, error) {
	page, err := os.ReadFile("web/pages/embed/figure.html")
	if err != nil {
		return nil, err
	}
	return replacePart(page, "head", fmt.Appendf(nil, `<script defer src="figure.js?build=%s"></script>`, build))
}

func fillIndex(head, essayHTML []byte) ([]byte, error) {
	page, err := os.ReadFile("index.html")
	if err != nil {
		return nil, err
	}
	page, err = replacePart(page, "head", head)
	if err != nil {
		return nil, err
	}
	return replacePart(page, "app", essayHTML)
}

// replacePart puts contents in place of all from <!-- name --> to <!-- /name -->.
func replacePart(page []byte, name string, contents []byte) ([]byte, error) {
	before, rest, _ := bytes.Cut(page, []byte("<!-- "+name+" -->"))
	_, after, found := bytes.Cut(rest, []byte("<!-- /"+name+" -->"))
	if !found {
		return nil, fmt.Errorf("a page has no part marked %q", name)
	}
	return slices.Concat(before, contents, after), nil
}
