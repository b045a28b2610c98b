// Command release packs the command for each system, and the site on its own and for npm.
// It runs from the module's root, after the site has been built into the command's sources.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"walsim/internal/notices"
)

var systems = []struct{ name, goos, goarch string }{
	{"linux-amd64", "linux", "amd64"}, {"linux-arm64", "linux", "arm64"},
	{"macos-amd64", "darwin", "amd64"}, {"macos-arm64", "darwin", "arm64"},
	{"windows-amd64", "windows", "amd64"},
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 4 {
		log.Fatal("usage: release SITE DIRECTORY COMMIT")
	}
	if err := release(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(site, dir, commit string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var sums []byte
	pack := func(name, from string, write archiver) error {
		var archive bytes.Buffer
		if err := write(&archive, os.DirFS(from)); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), name)
		log.Print(filepath.Join(dir, name))
		return os.WriteFile(filepath.Join(dir, name), archive.Bytes(), 0o644)
	}
	if err := pack("walsim-site.zip", site, writeZip); err != nil {
		return err
	}
	staging, err := os.MkdirTemp("", "walsim-release")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()
	npm := filepath.Join(staging, "npm")
	if err := stageForNPM(filepath.Join(npm, "package"), site, commit); err != nil {
		return err
	}
	if err := pack("walsim-npm.tgz", npm, writeTarball); err != nil {
		return err
	}
	for _, system := range systems {
		name, suffix, write := "walsim-"+system.name, ".tar.gz", writeTarball
		if system.goos == "windows" {
			suffix, write = ".zip", writeZip
		}
		root := filepath.Join(staging, name)
		if err := stage(filepath.Join(root, name), system.goos, system.goarch, commit); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := pack(name+suffix, root, write); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums, 0o644)
}

// stage fills a folder with the command and its manual.
func stage(dir, goos, goarch, commit string) error {
	if err := stageManual(dir, os.DirFS(".")); err != nil {
		return err
	}
	licences, err := notices.Of(goos, goarch, "./cmd/walsim")
	if err != nil {
		return err
	}
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w -X main.commit="+commit, "-o", dir, "./cmd/walsim")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch), os.Stderr
	return errors.Join(os.WriteFile(filepath.Join(dir, notices.File), licences, 0o644), build.Run())
}

type archiver = func(io.Writer, fs.FS) error

func writeZip(to io.Writer, files fs.FS) error {
	archive := zip.NewWriter(to)
	return errors.Join(archive.AddFS(files), archive.Close())
}

func writeTarball(to io.Writer, files fs.FS) error {
	packed := gzip.NewWriter(to)
	archive := tar.NewWriter(packed)
	return errors.Join(archive.AddFS(files), archive.Close(), packed.Close())
}
