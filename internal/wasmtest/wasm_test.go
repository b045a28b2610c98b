package wasmtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"walsim/internal/testtool"
)

var forWasm = []string{"GOOS=js", "GOARCH=wasm"}

// goLines runs the go command in the module's root.
func goLines(t *testing.T, env []string, args ...string) []string {
	t.Helper()
	command := exec.Command("go", args...)
	command.Dir, command.Env = testtool.Root(t), append(os.Environ(), env...)
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s%s", args[0], err, output, &stderr)
	}
	return strings.Split(strings.TrimSpace(string(output)), "\n")
}

// differingPackages are the engine's that are built from other files for wasm than for linux/amd64.
func differingPackages(t *testing.T) (names []string) {
	list := []string{"list", "-f", "{{.ImportPath}} {{.GoFiles}}", "./engine/..."}
	native := goLines(t, []string{"GOOS=linux", "GOARCH=amd64"}, list...)
	for _, line := range goLines(t, forWasm, list...) {
		if !slices.Contains(native, line) {
			names = append(names, strings.Fields(line)[0])
		}
	}
	return names
}

func TestUnitTestsPassAsWasm(t *testing.T) {
	node := testtool.Node(t)
	packages := differingPackages(t)
	if !slices.Contains(packages, "walsim/engine/format/crc") {
		t.Fatalf("the search for packages that differ found only %v", packages)
	}
	loader := filepath.Join(goLines(t, nil, "env", "GOROOT")[0], "lib", "wasm", "wasm_exec_node.js")
	// A wasm program has little room for an environment, and cannot start PostgreSQL.
	runner := "env -i '" + node + "' '" + loader + "'"
	results := goLines(t, forWasm, append([]string{"test", "-count=1", "-exec", runner, "-skip", "PostgreSQL"}, packages...)...)
	for _, result := range results {
		t.Log(result)
		if !strings.HasPrefix(result, "ok") || strings.Contains(result, "no tests") {
			t.Error("each of these packages needs tests that run as wasm")
		}
	}
}
