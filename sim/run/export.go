package run

import (
	"io"
	"path"

	"walsim/engine/host"
)

// Export hands over every file under dir.
func Export(files host.FS, dir string, take func(string, io.Reader) error) error {
	entries, err := files.List(dir)
	for i := 0; i < len(entries) && err == nil; i++ {
		name := path.Join(dir, entries[i].Name)
		if entries[i].IsDir {
			err = Export(files, name, take)
			continue
		}
		var file host.File
		if file, err = files.Open(name); err == nil {
			err = take(name, io.NewSectionReader(file, 0, file.Size()))
			file.Close()
		}
	}
	return err
}
