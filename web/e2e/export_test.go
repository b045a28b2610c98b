//go:build !js

package e2e

import (
	"bytes"
	"image/png"
	"os"
	"regexp"
	"testing"

	"walsim/internal/browsertest"
	"walsim/sim/run"
	"walsim/web/report"
	"walsim/web/report/chart"
	"walsim/web/report/chart/draw"
)

func saved(t *testing.T, tab *browsertest.Tab, button string) []byte {
	t.Helper()
	data, err := os.ReadFile(tab.Download(button))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestThePageSavesWhatTheCommandWrites(t *testing.T) {
	s := small()
	s.Shrink = 1
	tab := openRace(t, s)
	tab.Click("#panel-figures")
	tab.Wait("#figures-csv")
	outcome, err := run.Run(t.Context(), s, run.Options{Trace: true})
	if err != nil {
		t.Fatal(err)
	}
	plan, _ := s.Resolve()
	markdown := saved(t, tab, "#figures-markdown")
	version := regexp.MustCompile(`walsim (\(model \w+\))`).FindSubmatch(markdown)
	if version == nil {
		t.Fatalf("no version in:\n%s", markdown)
	}
	from := report.Provenance{Version: string(version[1]), Machine: report.Machine(plan), Shrink: outcome.Shrink, Reproduce: tab.Address()}
	table := report.Figures(outcome.Recoveries)
	figure := chart.Export(chart.Named("race", outcome), chart.Style{Width: chart.ExportWidth}, from)
	for button, want := range map[string]string{
		"#figures-text": table.Text(from), "#figures-csv": table.CSV(from), "#race-svg": string(figure.SVG(draw.Light, chart.End)),
	} {
		if got := string(saved(t, tab, button)); got != want {
			t.Errorf("%s saves %d bytes, and the command %d:\n%.2000s", button, len(got), len(want), got)
		}
	}

	picture, err := png.Decode(bytes.NewReader(saved(t, tab, "#race-png")))
	if err != nil {
		t.Fatal(err)
	}
	size := picture.Bounds().Size()
	shades := map[uint32]bool{}
	for y := range size.Y {
		red, _, _, _ := picture.At(size.X/4, y).RGBA()
		shades[red] = true
	}
	if size.X != 2*chart.ExportWidth || size.Y != 2*int(figure.Height) || len(shades) < 5 {
		t.Errorf("the PNG is %v, with %d shades down it", size, len(shades))
	}
	wantText(t, string(saved(t, tab, "#crash-svg")), "Shared buffers", "Simulated by walsim")
}
