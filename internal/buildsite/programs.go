//go:build !js

package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"walsim/internal/wasmtune"
)

// notInlined are packages whose size matters more than their speed.
var notInlined = []string{
	"walsim/web/...", "walsim/engine/config", "walsim/sim/machine/hardware", "walsim/sim/scenario", "walsim/sim/scenario/preset",
	"walsim/sim/run", "walsim/sim/run/bank/...", "walsim/sim/run/experiment", "walsim/sim/run/miniature", "walsim/sim/run/pageinspect", "walsim/sim/run/result",
	"walsim/sim/operator/paste", "walsim/sim/calibration/accuracy", "walsim/sim/calibration/proposal",
	"github.com/vugu/...", "github.com/tailscale/...", "github.com/agnivade/...", "golang.org/x/text/...",
	"encoding/json", "encoding/csv", "reflect", "fmt", "time", "net/...", "os", "log", "io/...", "bufio", "context", "syscall", "path", "embed", "strings",
}

var (
	pagePrograms = []string{"wasm/page", "wasm/lab", "wasm/essay"}
	// workerPrograms are the further workers, which only some pages start.
	workerPrograms = []string{"wasm/yoursworker"}
)

// compilePrograms builds main packages, gzipped as boot.js expects.
func compilePrograms(ctx context.Context, packages []string) (files, error) {
	dir, err := os.MkdirTemp("", "walsim-wasm")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	model, err := modelHash()
	if err != nil {
		return nil, err
	}
	compile := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-w -X walsim/web/shell/link.Model="+model, "-o", dir)
	for _, pattern := range notInlined {
		compile.Args = append(compile.Args, "-gcflags="+pattern+"=-l")
	}
	compile.Args = append(compile.Args, "-gcflags=walsim/web/report/chart/...=") // inlined after all, since charts are drawn for every frame
	for _, name := range packages {
		compile.Args = append(compile.Args, "./"+name)
	}
	compile.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	compile.Stderr = os.Stderr
	compile.Cancel = func() error { return compile.Process.Signal(os.Interrupt) } // so that it tidies up
	if err := compile.Run(); err != nil {
		return nil, err
	}

	var group errgroup.Group
	packed := make([][]byte, len(packages))
	for i, name := range packages {
		group.Go(func() (err error) {
			packed[i], err = pack(filepath.Join(dir, filepath.Base(name)), os.Stderr)
			return err
		})
	}
	err = group.Wait()
	programs := files{}
	for i, name := range packages {
		programs[filepath.Base(name)+".wasm.gzip"] = packed[i]
	}
	return programs, err
}

// pack tunes and gzips a program. One that cannot be tuned goes as Go built it, with a warning.
func pack(path string, warnings io.Writer) ([]byte, error) {
	contents, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	tuned, err := wasmtune.Tune(contents)
	if err != nil {
		_, _ = fmt.Fprintf(warnings, "walsim: %s.wasm is not tuned, so it works but is larger and slower: %v\n", filepath.Base(path), err)
		return gzipped(contents)
	}
	return gzipped(tuned)
}

func gzipped(contents []byte) ([]byte, error) {
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, 8) // a valid level; 9 takes far longer for little
	if _, err := writer.Write(contents); err != nil {
		return nil, err
	}
	err := writer.Close()
	return packed.Bytes(), err
}
