package pageindex

import (
	"errors"
	"io/fs"
	"slices"
	"strconv"

	"walsim/engine/format/pg"
	"walsim/engine/format/wal"
	"walsim/engine/host"
)

// Every mergeWidth runs of one level become one of the next, so that a look-up
// reads few. The top level is left alone, which bounds the time of a merge.
const (
	mergeWidth = 8
	topLevel   = 3
)

// Keeper writes the index to disk as the log grows. It reads only WAL that is
// already durable, so the index can never promise a record that a crash lost.
//
// It appends to one file, and starts another after each checkpoint and each
// restart, so that old ones can be removed whole.
type Keeper struct {
	host     host.Host
	format   wal.Format
	interval pg.LSN

	manifest *Manifest
	file     host.File
	size     int64
	head     host.File
	scratch  [collectPages * pg.BlockSize]byte
}

// NewKeeper starts an index at the redo point, unless it continues one and finds it sound. It may block.
func NewKeeper(h host.Host, format wal.Format, redo pg.LSN, interval int64, continues bool) *Keeper {
	k := &Keeper{host: h, format: format, interval: pg.LSN(interval), manifest: &Manifest{From: redo, To: redo}}
	if continues {
		if m, err := ReadManifest(h, redo); err == nil {
			k.manifest = m
		}
	}
	return k
}

// Reached is where the next run will start.
func (k *Keeper) Reached() pg.LSN { return k.manifest.To }

// Due is how far the log must be durable for the next run.
func (k *Keeper) Due() pg.LSN { return k.manifest.To + k.interval }

// Extend adds one run, of records that end by flushed, and reports whether there
// were any. redo is that of the last finished checkpoint. It may block.
func (k *Keeper) Extend(redo, flushed pg.LSN) bool {
	m := k.manifest
	if m.To < redo {
		*m = Manifest{From: m.From, To: redo, file: m.file}
	}
	from := m.To
	c := collector{scratch: k.scratch[:], observe: m.observe}
	// The log may end early, if a checkpoint has just recycled it or a record is half flushed.
	_ = c.collect(k.host, k.format, from, from+k.interval, flushed)
	if m.To == from {
		return false
	}
	newFile := k.file == nil || redo > m.From
	m.forgetBefore(redo)
	if newFile {
		k.startFile()
	}
	k.appendRun(extent{from: from, to: m.To}, &c.contents)
	k.publish()
	if newFile {
		k.removeUnusedFiles()
	}
	for k.merge() {
	}
	return true
}

func (k *Keeper) files() (numbers []uint64) {
	entries, err := k.host.List(Dir)
	if !errors.Is(err, fs.ErrNotExist) {
		pg.Check(err)
	}
	for _, entry := range entries {
		if number, err := strconv.ParseUint(entry.Name, 16, 64); err == nil && number != spillFile {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

func (k *Keeper) startFile() {
	defer k.host.End(k.host.Begin(host.OpeningFile))
	var err error
	if k.file == nil {
		k.head, err = host.OpenOrCreate(k.host, headPath)
		pg.Check(err)
	} else {
		k.file.Close()
	}
	k.manifest.file = slices.Max(append(k.files(), k.manifest.file)) + 1
	k.file, err = k.host.Create(runPath(k.manifest.file))
	pg.Check(err)
	pg.Check(k.host.SyncDir(Dir))
	k.size = 0
}

func (k *Keeper) removeUnusedFiles() {
	defer k.host.End(k.host.Begin(host.OpeningFile))
	pg.Check(k.head.Sync())
	for _, number := range k.files() {
		if number < k.manifest.runs[0].file {
			pg.Check(k.host.Remove(runPath(number)))
		}
	}
}

func (k *Keeper) appendRun(e extent, c *contents) {
	e.file, e.start = k.manifest.file, k.size
	r, err := writeRun(k.host, k.file, e, c)
	pg.Check(err)
	k.manifest.runs = append(k.manifest.runs, r.extent)
	k.size = r.end
}

// publish makes the runs durable before the head points to them. The head itself
// is not waited for: if it is lost, the one before is still true.
func (k *Keeper) publish() {
	manifest := k.manifest.encode()
	pg.Check(k.file.WriteAt(manifest, k.size))
	pg.Check(k.file.DataSync())
	pg.Check(k.head.WriteAt(encodeHead(k.manifest.file, k.size, len(manifest)), 0))
	k.head.StartWriteback(0, 0)
	k.size += int64(len(manifest))
}

// merge joins the newest mergeWidth runs, if they are of one level and in the current file, and
// reports whether it did. A restart sees the merged run only after the next publish.
func (k *Keeper) merge() bool {
	m := k.manifest
	if len(m.runs) < mergeWidth {
		return false
	}
	kept, parts := m.runs[:len(m.runs)-mergeWidth], m.runs[len(m.runs)-mergeWidth:]
	first, last := parts[0], parts[mergeWidth-1]
	if first.file != m.file || first.level != last.level || first.level == topLevel {
		return false
	}
	var merged contents
	for _, e := range parts {
		r := run{extent: e}
		committed, err := r.open(k.host)
		if err == nil {
			err = r.scan(k.host, func(id pg.PageID, refs []Ref) {
				for _, ref := range refs {
					merged.add(id, ref)
				}
			})
			r.handle.Close()
		}
		if err != nil {
			return false // recovery can still mend this run from the WAL
		}
		merged.committed = append(merged.committed, committed...)
	}
	m.runs = kept
	k.appendRun(extent{from: first.from, to: last.to, level: first.level + 1}, &merged)
	return true
}
