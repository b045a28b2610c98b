//go:build !js

package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"walsim/internal/testtool"
)

func TestServeMakesTheLaterFilesThatABuildHas(t *testing.T) {
	t.Chdir(testtool.Root(t))
	t.Setenv("WALSIM_STILLS", "power-loss")
	want, err := drawStills()
	if err != nil {
		t.Fatal(err)
	}
	for name := range want {
		if strings.HasSuffix(name, ".html") {
			t.Errorf("Docusaurus would redirect %s", name)
		}
	}
	licences, err := gatherLicences()
	if err != nil {
		t.Fatal(err)
	}
	first := files{"index.html": []byte("<p>essay")}
	site := newLazySite(t.Context(), first, nil)
	for _, part := range []files{first, want, licences} {
		for name, contents := range part {
			if got, err := fs.ReadFile(site, name); err != nil || !bytes.Equal(got, contents) {
				t.Errorf("%s differs: %v", name, err)
			}
		}
	}
	for _, name := range strings.Fields("nothing.js stills/nothing.race.800.svg.gzip stills/power-loss.race.1.svg.gzip stills/essay.nothing.html.gzip") {
		if _, err := site.Open(name); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
