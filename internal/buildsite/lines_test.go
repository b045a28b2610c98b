package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"walsim/internal/testtool"
)

// Growing a stack, collecting it and unwinding it all read the tables that dropLines must keep.
const deepProgram = `package main

import "runtime"

func dive(n int, above *int) int {
	if n == 0 {
		runtime.GC()
		panic("the bottom")
	}
	defer func() { *above += n }()
	return dive(n-1, new(int))
}

func main() {
	sum := new(int)
	defer func() {
		println(recover().(string), *sum)
		dive(0, sum)
	}()
	dive(5000, sum)
}
`

func TestAProgramWithoutLinesRunsAndNamesItsFunctions(t *testing.T) {
	node, dir := testtool.Node(t), t.TempDir()
	if err := (files{"deep.go": []byte(deepProgram)}).write(dir); err != nil {
		t.Fatal(err)
	}
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", "deep.wasm", "deep.go")
	build.Dir, build.Env = dir, append(os.Environ(), "GOOS=js", "GOARCH=wasm", "GOWASM=satconv,signext")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	module, err := os.ReadFile(filepath.Join(dir, "deep.wasm"))
	if err == nil {
		module, err = joinSegments(module, dropLines)
	}
	if err == nil {
		err = files{"deep.wasm": module}.write(dir)
	}
	goRoot, rootErr := exec.Command("go", "env", "GOROOT").Output()
	if err != nil || rootErr != nil {
		t.Fatal(err, rootErr)
	}
	run := exec.Command(node, filepath.Join(strings.TrimSpace(string(goRoot)), "lib", "wasm", "wasm_exec_node.js"), filepath.Join(dir, "deep.wasm"))
	run.Env = []string{}              // a program has little room for one
	output, _ := run.CombinedOutput() // it ends in a panic
	if text := string(output); !strings.HasPrefix(text, "the bottom 5000\n") || !strings.Contains(text, "main.dive(") || strings.Contains(text, "deep.go:") {
		t.Errorf("the program wrote:\n%s", text)
	}
}
