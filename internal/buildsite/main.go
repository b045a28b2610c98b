//go:build !js

// Command buildsite writes the static site into a directory, or serves it. It runs from the module's root.
package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"walsim/internal/notices"
)

// files maps names in the site to their contents.
type files map[string][]byte

func main() {
	log.SetFlags(0)
	log.SetPrefix("walsim: ")
	var err error
	switch {
	case len(os.Args) > 1 && os.Args[1] == "serve":
		err = serve(os.Args[2:])
	case len(os.Args) == 2:
		err = build(context.Background(), os.Args[1])
	default:
		log.Fatal("usage: buildsite DIRECTORY, or buildsite serve [FLAGS]")
	}
	if err != nil {
		log.Fatal(err)
	}
}

func build(ctx context.Context, dir string) error {
	var group errgroup.Group
	var site, workers, stills, licences files
	var essayHTML []byte
	group.Go(func() (err error) {
		// One after the other, or each would compile all that they share.
		site, essayHTML, err = firstFiles(ctx)
		if err == nil {
			workers, err = compilePrograms(ctx, workerPrograms)
		}
		return err
	})
	group.Go(func() (err error) {
		stills, err = drawStills()
		return err
	})
	group.Go(func() (err error) {
		licences, err = gatherLicences()
		return err
	})
	if err := group.Wait(); err != nil {
		return err
	}
	maps.Copy(site, workers)
	maps.Copy(site, stills)
	if err := site.addPages(essayHTML, site.hash()); err != nil {
		return err
	}
	single, err := packedPage(essayHTML, site)
	if err != nil {
		return err
	}
	site[singleFile] = single
	maps.Copy(site, licences)
	return site.write(dir)
}

// firstFiles gives what a visitor needs first, and the essay as HTML.
func firstFiles(ctx context.Context) (site files, essayHTML []byte, err error) {
	var group errgroup.Group
	var programs files
	group.Go(func() (err error) {
		programs, err = compilePrograms(ctx, pagePrograms)
		return err
	})
	group.Go(func() (err error) {
		site, err = staticFiles()
		return err
	})
	group.Go(func() (err error) {
		essayHTML, err = prerender()
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, nil, err
	}
	maps.Copy(site, programs)
	return site, essayHTML, nil
}

// addPages adds the files that name the build.
func (f files) addPages(essayHTML []byte, build string) (err error) {
	f["index.html"], err = indexPage(essayHTML, build)
	if err != nil {
		return err
	}
	f["figure.html"], err = figurePage(build)
	if err != nil {
		return err
	}
	f["offline.js"] = offlineScript(f, build)
	return f.addCard("docs/screenshot.png", os.Getenv("WALSIM_SITE_URL"))
}

func gatherLicences() (files, error) {
	text, err := notices.Of("js", "wasm", "./wasm/...")
	return files{notices.File: text}, err
}

func (f files) hash() string {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(f)) {
		sum.Write([]byte(name))
		sum.Write(f[name])
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:4])
}

func (f files) write(dir string) error {
	for name, contents := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, contents, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// modelHash identifies the code that results come from.
func modelHash() (string, error) {
	sources := files{}
	for _, root := range []string{"engine", "sim"} {
		err := fs.WalkDir(os.DirFS("."), root, func(path string, _ fs.DirEntry, err error) error {
			if err == nil && strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
				sources[path], err = os.ReadFile(path)
			}
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return sources.hash(), nil
}
