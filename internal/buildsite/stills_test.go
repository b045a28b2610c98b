//go:build !js

package main

import (
	"bytes"
	"testing"

	"walsim/web/pages/embed"
)

func TestALessonsStillIsOfItsOwnFirstStep(t *testing.T) {
	// The second opens on a server's log, which is no chart.
	for name, want := range map[string]string{"lean-prefetch": "Prefetch off", "iops-and-throughput": ""} {
		views, err := viewsOf(name)
		if err != nil {
			t.Fatal(err)
		}
		still := views[embed.Lesson]
		if (still.Picture == nil) != (want == "") || want != "" && !bytes.Contains(still.SVG(embed.StillWidths[0]), []byte(want)) {
			t.Errorf("%s has a still of %T, and should show %q", name, still.Picture, want)
		}
		if err := (files{}).addStills(name, views); err != nil {
			t.Error(err)
		}
	}
}
