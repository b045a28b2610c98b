// Package userfiles carries the files that a user chose or dropped from the page to
// a worker, where they are a read-only file system. Nothing is read until asked for.
package userfiles

import (
	"errors"
	"fmt"
	"strings"

	"github.com/vugu/vugu/js"

	"walsim/web/shell/browser"
)

// MaxFiles bounds a selection.
const MaxFiles = 100_000

var errTooMany = fmt.Errorf("that is more than %d files: give only pg_wal, or use the command", MaxFiles)

// Selection is some File objects, and the path of each.
type Selection struct {
	Paths []string
	Files js.Value // an array, undefined if there are none
}

func (s *Selection) add(path string, file js.Value) {
	if len(s.Paths) == 0 {
		s.Files = js.Global().Get("Array").New()
	}
	s.Paths = append(s.Paths, path)
	s.Files.Call("push", file)
}

// With adds another selection's files. One that has the path of an earlier file replaces it.
func (s Selection) With(more Selection) (both Selection, err error) {
	replaced := map[string]bool{}
	for _, path := range more.Paths {
		replaced[path] = true
	}
	for at, path := range s.Paths {
		if !replaced[path] {
			both.add(path, s.Files.Index(at))
		}
	}
	for at, path := range more.Paths {
		both.add(path, more.Files.Index(at))
	}
	if len(both.Paths) > MaxFiles {
		return s, errTooMany
	}
	return both, nil
}

// FromInput takes what a file input holds, and empties it so that it can take the same again.
func FromInput(input js.Value) (s Selection, err error) {
	defer input.Set("value", "")
	files := input.Get("files")
	if files.Length() > MaxFiles {
		return s, errTooMany
	}
	for at := range files.Length() {
		file := files.Index(at)
		path := file.Get("name").String()
		if inFolder := file.Get("webkitRelativePath"); inFolder.Truthy() {
			path = inFolder.String()
		}
		s.add(path, file)
	}
	return s, nil
}

// FromDrop takes the files of a drop event, and all that is under its folders.
// That takes a while for a large folder. After cancel, done is not called.
func FromDrop(event js.Value, done func(Selection, error)) (cancel func()) {
	w := &walk{done: done}
	items := event.Get("dataTransfer").Get("items")
	for at := range items.Length() {
		if entry := items.Index(at).Call("webkitGetAsEntry"); entry.Truthy() {
			w.waiting = append(w.waiting, entry)
		} else if file := items.Index(at).Call("getAsFile"); file.Truthy() {
			w.found.add(file.Get("name").String(), file)
		}
	}
	w.next()
	return func() { w.ended = true }
}

// walk visits file system entries, each of which answers by callback. It asks for
// files without waiting for their answers, which take a millisecond each.
type walk struct {
	waiting    []js.Value
	unanswered int // files that have their place in found, but are not there yet
	listing    bool
	found      Selection
	done       func(Selection, error)
	ended      bool
}

func (w *walk) next() {
	if len(w.found.Paths)+len(w.waiting) > MaxFiles {
		w.finish(errTooMany)
	}
	for len(w.waiting) > 0 && !w.listing && !w.ended {
		entry := w.waiting[0]
		w.waiting = w.waiting[1:]
		path := strings.TrimPrefix(entry.Get("fullPath").String(), "/")
		if entry.Get("isDirectory").Bool() {
			w.listing = true
			w.list(entry.Call("createReader"), path)
		} else {
			w.fetch(entry, path)
		}
	}
	if !w.listing && w.unanswered == 0 {
		w.finish(nil)
	}
}

func (w *walk) fetch(entry js.Value, path string) {
	place := len(w.found.Paths)
	w.found.add(path, js.Undefined())
	w.unanswered++
	w.ask(entry, "file", path, func(file js.Value) {
		w.found.Files.Call("splice", place, 1, file) // Vugu's SetIndex cannot take a js.Value
		w.unanswered--
		w.next()
	})
}

// list reads a folder in batches, of which the last is empty.
func (w *walk) list(reader js.Value, path string) {
	w.ask(reader, "readEntries", path, func(batch js.Value) {
		for at := range batch.Length() {
			w.waiting = append(w.waiting, batch.Index(at))
		}
		if batch.Length() == 0 || len(w.waiting) > MaxFiles || w.ended {
			w.listing = false
			w.next()
		} else {
			w.list(reader, path)
		}
	})
}

func (w *walk) ask(object js.Value, method, path string, then func(js.Value)) {
	var succeeded, failed js.Func
	release := func() { succeeded.Release(); failed.Release() }
	succeeded = browser.Callback(func(value js.Value) { release(); then(value) })
	failed = browser.Callback(func(js.Value) { release(); w.finish(errors.New(path + " cannot be read by the browser")) })
	object.Call(method, succeeded, failed)
}

func (w *walk) finish(err error) {
	if w.ended {
		return
	}
	w.ended = true
	w.done(w.found, err)
	browser.Refresh()
}
