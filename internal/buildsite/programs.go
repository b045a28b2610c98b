package main

import (
	"bytes"
	"compress/gzip"
	"os"
	"os/exec"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// compilePrograms builds the page and every further worker, gzipped as boot.js expects.
func compilePrograms() (files, error) {
	dir, err := os.MkdirTemp("", "walsim-wasm")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	model, err := modelHash()
	if err != nil {
		return nil, err
	}
	packages := append(glob("wasm/*worker"), "wasm/page")
	compile := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -X walsim/web/link.Model="+model, "-o", dir)
	for _, name := range packages {
		compile.Args = append(compile.Args, "./"+filepath.ToSlash(name))
	}
	compile.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "GOWASM=satconv,signext")
	compile.Stderr = os.Stderr
	if err := compile.Run(); err != nil {
		return nil, err
	}

	var group errgroup.Group
	packed := make([][]byte, len(packages))
	for i, name := range packages {
		group.Go(func() (err error) {
			packed[i], err = gzipFile(filepath.Join(dir, filepath.Base(name)))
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

func gzipFile(path string) ([]byte, error) {
	contents, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if _, err := writer.Write(contents); err != nil {
		return nil, err
	}
	err = writer.Close()
	return packed.Bytes(), err
}
