package replay

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"walsim/engine/format/control"
	"walsim/engine/format/page"
	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/storage/walfile"
	"walsim/sim/machine/vfs"
	"walsim/sim/pgdata/datadir"
	"walsim/sim/pgdata/locate"
	"walsim/sim/pgdata/packed"
)

// disk is the user's files as the simulated machine finds them.
type disk struct {
	image   *vfs.Image
	archive *vfs.Image // nil unless the WAL has one
	files   *userFiles
	hasData bool
	count   int
	bytes   int64
}

var (
	// versionDir is where a tablespace keeps the files of one version.
	versionDir = regexp.MustCompile(`^(pg_tblspc/\d+/)PG_(\d+)_\d+/`)
	// essential are the folders without which a recovery would be wrong.
	essential = regexp.MustCompile(`^(\.|(base|global|pg_tblspc|pg_wal|pg_xact)(/.*)?)$`)
)

func mount(in *datadir.Input, stats *wal.Stats, fail func(error)) (*disk, error) {
	d := &disk{image: vfs.NewImage(), files: &userFiles{in: in, fail: fail}}
	file := control.File{
		State: control.InProduction, SystemID: in.Format.SystemID, SegmentSize: in.Format.SegmentSize,
		Version: in.Format.Version, Checksums: !in.Format.Version.Before(18), // each version's default
		Copy: control.Checkpoint{Redo: stats.Start, Timeline: in.Format.Timeline, FullPageWrites: true, NextXID: pg.FirstXID},
	}
	if in.Control != nil {
		file = *in.Control
		if err := d.addFolder(".", in.Format.Version); err != nil {
			return nil, err
		}
	}
	if !d.hasData {
		if err := d.addStandIns(stats); err != nil {
			return nil, err
		}
	}
	mountWAL := d.addCrashedWAL
	if in.Restore != nil {
		mountWAL = d.addRestore
	}
	if err := mountWAL(in); err != nil {
		return nil, err
	}
	contents := file.Bytes()
	return d, d.add(pg.ControlPath, control.FileSize, func(_ int64, page *[pg.BlockSize]byte) { copy(page[:], contents) })
}

// addCrashedWAL gives the engine whole segments, under the names of one timeline.
func (d *disk) addCrashedWAL(in *datadir.Input) error {
	for i, segment := range in.Segments {
		err := d.addSegment(walfile.SegmentPath(in.Format, segment.Number), &in.Segments[i])
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *disk) addSegment(name string, segment *datadir.Segment) error {
	if err := d.add(name, d.files.in.Format.SegmentSize, d.files.segmentFiller(segment)); err != nil {
		return err
	}
	return shareHeld(d.image, name, *segment)
}

func (d *disk) add(name string, size int64, fill filler) error {
	d.count, d.bytes = d.count+1, d.bytes+size
	if d.count > packed.MaxFiles {
		return packed.ErrTooManyFiles
	}
	if _, err := d.image.FS().Create(name); err != nil { // such as a folder in a segment's place
		return datadir.Unreadable(name, err)
	}
	d.image.Generate(name, size, fill)
	return nil
}

// addFolder mounts every file, since a crashed server syncs them all before it starts.
func (d *disk) addFolder(dir string, version wal.Version) error {
	if strings.Count(dir, "/") >= locate.MaxDepth {
		return &datadir.Error{Path: dir, Cause: locate.ErrTooDeep.Error()}
	}
	entries, err := fs.ReadDir(d.files.in.Files, dir)
	if err != nil {
		return unlessDispensable(dir, err)
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if entry.Type()&fs.ModeSymlink != 0 && !essential.MatchString(name) {
			continue
		}
		switch info, statError := fs.Stat(d.files.in.Files, name); {
		case statError != nil:
			err = unlessDispensable(name, statError)
		case info.IsDir():
			err = d.addFolder(name, version)
		case info.Mode().IsRegular():
			err = d.addFile(name, info.Size(), version)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// unlessDispensable passes over the likes of lost+found.
func unlessDispensable(name string, err error) error {
	if errors.Is(err, fs.ErrPermission) && (path.Base(name) == "lost+found" || !essential.MatchString(name)) {
		return nil
	}
	return datadir.Unreadable(name, err)
}

func (d *disk) addFile(name string, size int64, version wal.Version) error {
	mounted := name
	if match := versionDir.FindStringSubmatch(name); match != nil {
		if match[2] != fmt.Sprint(version) {
			return nil // another cluster's
		}
		mounted = match[1] + pg.TablespaceVersionDir + "/" + name[len(match[0]):]
	}
	d.hasData = d.hasData || strings.HasPrefix(name, "base/") && datadir.RelationFile.MatchString(name)
	return d.add(mounted, size, d.files.dataFiller(name, size))
}

// addStandIns makes each fork that the WAL names, just long enough and with empty pages.
func (d *disk) addStandIns(stats *wal.Stats) error {
	for _, fork := range stats.ByFork() {
		for first := int64(0); first <= int64(fork.LastBlock); first += pg.BlocksPerFile {
			blocks := min(int64(fork.LastBlock)+1-first, pg.BlocksPerFile)
			err := d.add(fork.Fork.Path(int(first/pg.BlocksPerFile)), blocks*pg.BlockSize, func(offset int64, bytes *[pg.BlockSize]byte) {
				p := (*page.Page)(bytes)
				p.Init(0)
				p.SetChecksum(pg.BlockNumber(first + offset/pg.BlockSize))
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
