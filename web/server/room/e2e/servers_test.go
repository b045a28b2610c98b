//go:build !js

package e2e

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"walsim/internal/browsertest"
	"walsim/internal/testtool"
	"walsim/web/server/room"
	"walsim/web/server/room/roomtest"
)

var scratch string

// builtVariable hands the built command to a test that runs in a process of its own.
const builtVariable = "WALSIM_TEST_COMMAND"

func TestMain(m *testing.M) {
	var err error
	scratch, err = os.MkdirTemp("", "walsim-rooms")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	browsertest.Main(m)
}

func build(t *testing.T, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = testtool.Root(t)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}

// walsim builds the command once. An overlay puts the tests' site in it, and leaves the source tree alone.
func walsim(t *testing.T) string {
	binary := cmp.Or(os.Getenv(builtVariable), filepath.Join(scratch, "walsim"))
	if _, err := os.Stat(binary); err == nil {
		return binary
	}
	site, replace := browsertest.SiteDir(t), map[string]string{}
	err := fs.WalkDir(os.DirFS(site), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && name != "walsim" {
			replace[filepath.Join(testtool.Root(t), "web/server/site/built/site", name)] = filepath.Join(site, name)
		}
		return err
	})
	overlay, _ := json.Marshal(map[string]map[string]string{"Replace": replace})
	if err != nil || os.WriteFile(binary+".json", overlay, 0o600) != nil {
		t.Fatal("writing the overlay failed", err)
	}
	build(t, "go", "build", "-overlay", binary+".json", "-ldflags=-s -w", "-o", binary, "./cmd/walsim")
	return binary
}

// server is a process that a test started, and that ends with it.
type server struct {
	roomtest.Client
	cmd *exec.Cmd
}

// start waits for a line of "Open ADDRESS".
func start(t *testing.T, cmd *exec.Cmd) *server {
	t.Helper()
	cmd.Stderr = os.Stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatalf("%s did not start: %v", cmd, err)
	}
	client := &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	s := &server{roomtest.Client{T: t, Do: client.Do}, cmd}
	t.Cleanup(func() { s.end(os.Interrupt) })
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	if _, err := fmt.Sscanf(line, "Open %s", &s.Site); err != nil {
		t.Fatalf("%s said %q", cmd, line)
	}
	return s
}

func (s *server) end(signal os.Signal) {
	_ = s.cmd.Process.Signal(signal) // it may have ended already
	_ = s.cmd.Wait()
}

// serve starts "walsim serve" with a data folder of its own.
func serve(t *testing.T, args ...string) *server {
	t.Helper()
	cmd := exec.Command(walsim(t), append([]string{"serve", "--listen", ":0"}, args...)...)
	cmd.Env = append(os.Environ(), "XDG_DATA_HOME="+t.TempDir())
	return start(t, cmd)
}

// again starts the same command, on the same address and data folder.
func (s *server) again(t *testing.T) *server {
	t.Helper()
	cmd := exec.Command(s.cmd.Path, append(s.cmd.Args[1:], "--listen", strings.Trim(strings.TrimPrefix(s.Site, "http:"), "/"))...)
	cmd.Env = s.cmd.Env
	return start(t, cmd)
}

func miniflare(t *testing.T) *server {
	node, library := testtool.Node(t), testtool.NodePackage(t, "miniflare")
	edge, dir := filepath.Join(testtool.Root(t), "wasm", "edge"), t.TempDir()
	build(t, filepath.Join(edge, "build.sh"), dir)
	t.Setenv(room.KeyVariable, roomtest.Key)
	worker := start(t, exec.Command(node, "testdata/miniflare.cjs", library, filepath.Join(edge, "wrangler.json"), dir))
	worker.Key = roomtest.Key
	return worker
}
