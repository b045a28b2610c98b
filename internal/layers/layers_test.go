package layers

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// depth is how far in a package lies. The tools under internal stand outside, with the programs.
func depth(t *testing.T, path string) int {
	if path == "walsim/internal/usertext" {
		return 4
	}
	top := strings.Split(path, "/")[1]
	at, known := map[string]int{"cmd": 0, "wasm": 0, "internal": 0, "web": 1, "sim": 2, "engine": 3}[top]
	if !known {
		t.Fatalf("%s is in no layer", path)
	}
	return at
}

// Tests may import outward, and "go list" leaves their imports out.
func TestImportsRunOneWay(t *testing.T) {
	for _, platform := range [][]string{nil, {"GOOS=js", "GOARCH=wasm"}} {
		list := exec.Command("go", "list", "-f", `{{range .Imports}}{{$.ImportPath}} {{.}}{{"\n"}}{{end}}`, "walsim/...")
		list.Env = append(os.Environ(), platform...)
		listed, err := list.Output()
		if err != nil || !strings.Contains(string(listed), "walsim/sim/run walsim/engine/server\n") {
			t.Fatalf("go list: %v\n%s", err, listed)
		}
		for line := range strings.Lines(string(listed)) {
			importer, imported, _ := strings.Cut(strings.TrimSpace(line), " ")
			if strings.HasPrefix(imported, "walsim/") && depth(t, imported) < depth(t, importer) {
				t.Errorf("%s imports %s", importer, imported)
			}
		}
	}
}
