// Package testtool finds the outside programs that some tests need.
//
// A test whose program is missing is skipped with the reason. With
// WALSIM_REQUIRE_TOOLS set, as in CI, it fails instead.
//
//	WALSIM_POSTGRES   directories of PostgreSQL programs, separated as in PATH
//	WALSIM_CHROMIUM   the browser, if it is not on PATH under a usual name
//	WALSIM_FIREFOX    likewise
//	WALSIM_WEBKIT     likewise, for WebKitGTK's MiniBrowser
//	WALSIM_NODE       likewise
package testtool

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing ends a test that cannot run without the named tool.
func Missing(t testing.TB, tool string) {
	t.Helper()
	if os.Getenv("WALSIM_REQUIRE_TOOLS") != "" {
		t.Fatalf("needs %s", tool)
	}
	// build.sh reads this list to name what was skipped.
	if list := os.Getenv("WALSIM_SKIP_LIST"); list != "" {
		if err := appendLine(list, fmt.Sprintf("%s %s: needs %s", packageDir(t), t.Name(), tool)); err != nil {
			t.Fatal(err)
		}
	}
	t.Skipf("needs %s", tool)
}

func appendLine(path, line string) error {
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintln(file, line); err != nil {
		_ = file.Close()
		return err
	}
	return file.Close()
}

// Root is the directory that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	for dir := workingDir(t); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test does not run inside the module")
	return ""
}

func workingDir(t testing.TB) string {
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func packageDir(t testing.TB) string {
	dir, err := filepath.Rel(Root(t), workingDir(t))
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// Chromium is the path of Chromium or Chrome.
func Chromium(t testing.TB) string {
	t.Helper()
	return Program(t, "Chromium", os.Getenv("WALSIM_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
}

// Firefox is the path of Firefox.
func Firefox(t testing.TB) string {
	t.Helper()
	return Program(t, "Firefox", os.Getenv("WALSIM_FIREFOX"), "firefox", "firefox-esr")
}

// Node is the path of Node.js.
func Node(t testing.TB) string {
	t.Helper()
	return Program(t, "Node.js", os.Getenv("WALSIM_NODE"), "node")
}

// Program is the path of the first candidate that can be run.
func Program(t testing.TB, tool string, candidates ...string) string {
	t.Helper()
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	Missing(t, tool)
	return ""
}

// NodePackage is the directory of a package that this folder's package.json
// lists and that "./build.sh tools" has fetched.
func NodePackage(t testing.TB, name string) string {
	t.Helper()
	dir := filepath.Join(Root(t), ".tools", "node_modules", name)
	if _, err := os.Stat(dir); err != nil {
		Missing(t, "the Node package "+name+" (./build.sh tools)")
	}
	return dir
}
