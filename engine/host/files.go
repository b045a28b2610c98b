package host

import (
	"errors"
	"io/fs"
)

// ReadFull reads until p is full or the file ends, since one read may come back short.
func ReadFull(f File, p []byte, offset int64) (done int, err error) {
	for done < len(p) && offset+int64(done) < f.Size() && err == nil {
		var n int
		n, err = f.ReadAt(p[done:], offset+int64(done))
		done += n
	}
	return done, err
}

// OpenOrCreate opens a file, and makes it if it is missing.
func OpenOrCreate(files FS, path string) (File, error) {
	f, err := files.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return files.Create(path)
	}
	return f, err
}

// SyncFile opens a file, syncs it and closes it.
func SyncFile(files FS, path string) error {
	f, err := files.Open(path)
	if err != nil {
		return err
	}
	err = f.Sync()
	f.Close()
	return err
}

// WithoutSync is a machine on which every request to sync or write back does
// nothing, as with fsync=off.
func WithoutSync(h Host) Host { return unsyncedHost{h} }

type unsyncedHost struct{ Host }

func (h unsyncedHost) Open(path string) (File, error)   { return unsynced(h.Host.Open(path)) }
func (h unsyncedHost) Create(path string) (File, error) { return unsynced(h.Host.Create(path)) }
func (unsyncedHost) SyncDir(string) error               { return nil }
func (unsyncedHost) SyncAll() error                     { return nil }

func unsynced(f File, err error) (File, error) {
	if err != nil {
		return nil, err
	}
	return unsyncedFile{f}, nil
}

type unsyncedFile struct{ File }

func (unsyncedFile) Sync() error               { return nil }
func (unsyncedFile) DataSync() error           { return nil }
func (unsyncedFile) StartWriteback(_, _ int64) {}
