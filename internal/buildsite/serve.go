//go:build !js

package main

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"testing/fstest"
	"time"

	"github.com/alecthomas/kong"

	"walsim/internal/notices"
	"walsim/web/server"
)

// serve builds what a visitor needs first, and serves the site while it builds the rest.
func serve(args []string) error {
	var flags server.Flags
	if _, err := kong.Must(&flags, kong.Name("./build.sh serve")).Parse(args); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	log.Print("compiling the page for the browser (2 of 2).")
	first, essayHTML, err := firstFiles(ctx)
	if err != nil {
		return err
	}
	// Browsers keep a build's files for ever, and no hash can cover those that are yet to be made.
	if err := first.addPages(essayHTML, fmt.Sprintf("%x", time.Now().UnixMilli())); err != nil {
		return err
	}
	site := newLazySite(ctx, first, essayHTML)
	log.Print(`"Your database" is compiled in the background, and a figure's still picture is drawn when it is first shown.`)
	var background sync.WaitGroup
	background.Go(func() { _, _ = site.workers() }) // a request for one reports any error
	defer background.Wait()
	defer stop() // first, to end the compiler that Wait would wait for
	return flags.Serve(ctx, site, os.Stdout, log.Default())
}

// lazySite is the files of a build, of which all but the first are made when they are asked for.
type lazySite struct {
	first                            files
	workers, licences, single, essay part
	stills                           map[string]part
}

func newLazySite(ctx context.Context, first files, essayHTML []byte) *lazySite {
	s := &lazySite{first: first, licences: sync.OnceValues(gatherLicences), essay: sync.OnceValues(essayStills), stills: stillParts()}
	for name, draw := range s.stills {
		s.stills[name] = sync.OnceValues(draw)
	}
	s.workers = sync.OnceValues(func() (files, error) { return compilePrograms(ctx, workerPrograms) })
	s.single = sync.OnceValues(func() (files, error) {
		workers, err := s.workers()
		if err != nil {
			return nil, err
		}
		all := maps.Clone(first)
		maps.Copy(all, workers)
		page, err := packedPage(essayHTML, all)
		return files{singleFile: page}, err
	})
	return s
}

// partWith is the only part that can have the file.
func (s *lazySite) partWith(name string) part {
	inStills, isStill := strings.CutPrefix(name, stillsDir)
	subject, _, _ := strings.Cut(inStills, ".")
	switch {
	case isStill && strings.HasSuffix(name, ".html.gzip"):
		return s.essay
	case isStill && s.stills[subject] != nil:
		return s.stills[subject]
	case strings.HasSuffix(name, "worker.wasm.gzip"):
		return s.workers
	case name == notices.File:
		return s.licences
	case name == singleFile:
		return s.single
	}
	return func() (files, error) { return s.first, nil }
}

// Open implements fs.FS.
func (s *lazySite) Open(name string) (fs.File, error) {
	made, err := s.partWith(name)()
	if err != nil {
		log.Printf("%s: %v", name, err)
		return nil, err
	}
	folder := fstest.MapFS{}
	for name, contents := range made {
		folder[name] = &fstest.MapFile{Data: contents}
	}
	return folder.Open(name)
}
