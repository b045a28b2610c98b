//go:build !js

// Package browsertest drives the built site in Chromium.
//
//	func TestMain(m *testing.M) { browsertest.Main(m) }
//
//	func TestCrash(t *testing.T) {
//		tab := browsertest.Open(t, "#v=1&page=lab")
//		tab.Click("#pull-plug")
//		tab.WaitText("h1", "accepts connections")
//	}
//
// A test fails on any console error, and on any request to another host. The
// site is served under a sub-path by a plain file server. It is built once for
// each test binary, unless WALSIM_SITE names a directory that holds it.
package browsertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"

	"walsim/internal/testtool"
)

// shared is what the tests of one binary have in common. Main ends it.
var shared struct {
	site, server, browser sync.Once

	dir      string
	buildErr error
	address  string
	cleanups []func()
}

// Main runs a package's tests, then closes the browser and the server.
func Main(m *testing.M) {
	m.Run()
	for _, cleanup := range slices.Backward(shared.cleanups) {
		cleanup()
	}
}

// SiteDir is the directory that holds the built site.
func SiteDir(t testing.TB) string {
	t.Helper()
	root := testtool.Root(t)
	shared.site.Do(func() {
		shared.dir = os.Getenv("WALSIM_SITE")
		if shared.dir == "" {
			shared.dir, shared.buildErr = buildSite(root)
		}
	})
	if shared.buildErr != nil {
		t.Fatal(shared.buildErr)
	}
	return shared.dir
}

func buildSite(root string) (string, error) {
	dir, err := os.MkdirTemp("", "walsim-site")
	if err != nil {
		return "", err
	}
	shared.cleanups = append(shared.cleanups, func() { _ = os.RemoveAll(dir) })
	build := exec.Command("go", "run", "./internal/buildsite", dir)
	build.Dir, build.Env = root, append(os.Environ(), "WALSIM_STILLS=default power-loss why-a-log")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the site: %w\n%s", err, output)
	}
	return dir, nil
}

// SiteURL is the address of the site, ending in a slash.
func SiteURL(t testing.TB) string {
	t.Helper()
	dir := SiteDir(t)
	shared.server.Do(func() {
		const subPath = "/some/sub-path"
		server := httptest.NewServer(http.StripPrefix(subPath, http.FileServer(http.Dir(dir))))
		shared.cleanups = append(shared.cleanups, server.Close)
		shared.address = server.URL + subPath + "/"
	})
	return shared.address
}
