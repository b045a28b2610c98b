// Package datadir finds the WAL in a user's files and checks that it is whole.
//
// It takes a data directory, a base backup with its archive, a folder of segments such as
// pg_wal or an archive, or one segment under any name. It reads through fs.FS, whose files must be
// io.ReaderAt, so the page and the command share it and neither can write.
//
// A file's name is not evidence. PostgreSQL renames old segments ahead of the
// end of the log, so the highest name is rarely the end; a segment counts only
// if its header carries the address that its name claims. That also gives a test
// which PostgreSQL itself does not make. Each segment is synced before the next
// is begun, so if reading stops and a later segment is genuine, the stop was no
// crash: a file is missing or damaged.
package datadir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"walsim/engine/format/control"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/recovery/archive"
	"walsim/sim/pgdata/locate"
	"walsim/sim/pgdata/packed"
)

// Request says which files to read.
type Request struct {
	locate.Place
	// Archive, if nil, is whatever lies beside a base backup or a standby's directory that is found under Place.
	Archive *locate.Place
	Target  archive.Target
	// OwnTimeline is recovery_target_timeline = 'current'.
	OwnTimeline bool
	// WALOnly promises that no page will be replayed.
	WALOnly bool
	// Memory is as in packed.Scratch.
	Memory int64
}

// Input is a user's WAL, and the data directory around it if there is one.
type Input struct {
	// Files has the data directory, or else the folder with the segments, at its top.
	Files fs.FS
	// Control is nil if there is no pg_control.
	Control *control.File
	// Restore is nil unless the directory would go through archive recovery.
	Restore *Restore
	Format  wal.Format
	// Start is the redo point, or else the first page that there is.
	Start pg.LSN
	// Segments has one file for each segment number from Start's on, in order.
	Segments []Segment
	// Notes say what was assumed or passed over.
	Notes []string

	request    Request
	scratch    *packed.Scratch
	shown      string // what the user calls Files
	dir        string // of the segments
	model      string // the file that Format is from, if not pg_control
	checkpoint pg.LSN // the record that Start is from, if any
}

// Read opens the files for work, and has a fault in them name the file as the user would.
func Read(ctx context.Context, request Request, work func(*Input) error) error {
	in := newInput(request)
	defer in.scratch.Close()
	err := in.open(ctx)
	if err == nil {
		err = work(in)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if fault, ok := errors.AsType[*Error](err); ok && !fault.outside {
		return &Error{Path: path.Join(in.shown, fault.Path), Cause: fault.Cause, outside: true}
	}
	return err
}

func newInput(request Request) *Input {
	return &Input{request: request, scratch: &packed.Scratch{Memory: request.Memory}, dir: "."}
}

// open reads pg_control and the segments' headers, and no records.
func (in *Input) open(ctx context.Context) error {
	finder := locate.Finder{Unbundler: packed.Unbundler{Scratch: in.scratch}}
	if in.request.WALOnly {
		finder.Skips = RelationFile.MatchString
	}
	found, err := finder.Find(ctx, in.request.Place)
	if err != nil {
		return fromLocate(err, true)
	}
	files, err := in.enter(ctx, finder, found.Main)
	switch {
	case err != nil:
		return err
	case in.Control != nil && in.wantsRestore():
		return in.openRestore(ctx, finder, found, files)
	case in.request.Archive != nil || in.request.Target != archive.Target{} || in.request.OwnTimeline:
		return fault(".", "has no %s: an archive, a target and a timeline go with a base backup or a data directory", pg.ControlPath)
	}
	return in.adoptListed(files)
}

// enter makes a folder, or the one that a file is in, the top of Files. It lists the WAL there.
func (in *Input) enter(ctx context.Context, finder locate.Finder, main locate.Place) (files *locate.Listing, err error) {
	info, err := fs.Stat(main.Files, main.Name)
	if err != nil {
		return nil, Unreadable(main.Shown, err)
	}
	if !info.IsDir() {
		in.Files, in.shown, in.dir = main.Files, strings.TrimSuffix(main.Shown, main.Name), path.Dir(main.Name)
		main.Shown = main.Name
		return &locate.Listing{Segments: []locate.WALFile{locate.Named(main)}}, nil
	}
	in.shown = main.Shown
	in.Files, err = fs.Sub(main.Files, main.Name)
	if err == nil {
		err = in.readControl()
	}
	if err != nil {
		return nil, err
	}
	top := locate.Place{Files: in.Files, Name: ".", Shown: "."}
	switch {
	case in.Control == nil && !in.Has(pg.WALDir):
		files, err = finder.Archive(ctx, top)
	case in.Control != nil && !in.Has(pg.WALDir) && in.wantsRestore():
		files = new(locate.Listing) // a backup's own WAL is optional, and a dropped folder has no empty ones
	case !in.Has(pg.WALDir):
		return nil, fault(pg.WALDir, "is missing, or is a link that cannot be followed, as in a browser: copy the WAL into its place, or give the WAL's folder alone")
	default:
		in.dir = pg.WALDir
		files, err = locate.Folder(ctx, top.Join(pg.WALDir))
	}
	return files, fromLocate(err, false)
}

// Has reports whether a file or folder exists.
func (in *Input) Has(name string) bool {
	_, err := fs.Stat(in.Files, name)
	return err == nil
}

func (in *Input) note(format string, args ...any) {
	in.Notes = append(in.Notes, fmt.Sprintf(format, args...))
}

func (in *Input) readControl() error {
	data, err := readStart(locate.Place{Files: in.Files, Name: pg.ControlPath}, control.FileSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return Unreadable(pg.ControlPath, err)
	}
	file, err := control.Parse(data)
	if err != nil {
		return fault(pg.ControlPath, "%v", err)
	}
	in.Control, in.Format, in.Start, in.checkpoint = &file, file.WALFormat(), file.Copy.Redo, file.CheckPoint
	return nil
}

// readStart reads a small file, or the start of a large one.
func readStart(place locate.Place, most int) ([]byte, error) {
	file, err := packed.Open(place.Files, place.Name)
	if err != nil {
		return nil, err
	}
	data := make([]byte, most)
	n, err := packed.ReadUpTo(file, data, 0)
	return data[:n], errors.Join(err, file.Close())
}

// maxOddFiles is how many files without segments' names a folder may hold and still be searched for WAL.
const maxOddFiles = 1000

// adoptListed takes the files that have segments' names, or if none has, all that
// the folder holds: people rename what they send each other.
func (in *Input) adoptListed(files *locate.Listing) error {
	switch {
	case len(files.Segments) > 0:
		in.noteStrays(files)
		return in.adopt(files.Segments)
	case len(files.Odd) == 0 || len(files.Odd) > maxOddFiles || in.Control != nil:
		return fault(in.dir, "there are no WAL segments here: give a data directory, its pg_wal, or a segment")
	}
	return in.adopt(files.Odd)
}

// noteStrays names the files that are left out, though their names or their headers are like a segment's.
func (in *Input) noteStrays(files *locate.Listing) {
	strays := files.Stray
	for _, file := range files.Odd[:min(len(files.Odd), maxOddFiles)] {
		if slices.ContainsFunc(strays, func(stray locate.Place) bool { return stray.Shown == file.Shown }) {
			continue
		}
		if p, err := probeFile(file.Place, false); err == nil && !p.blank {
			strays = append(strays, file.Place)
		}
	}
	switch count := len(strays); {
	case count == 1:
		in.note("%s is left out: its name is not one that an archiver gives a segment.", strays[0].Shown)
	case count > 1:
		in.note("%s and %d more like it are left out: their names are not ones that an archiver gives segments.", strays[0].Shown, count-1)
	}
}
