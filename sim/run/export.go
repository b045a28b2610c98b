package run

import (
	"io"
	"path"

	"walsim/engine/host"
)

// Export hands over every file under dir.
func Export(files host.FS, dir string, take func(string, io.Reader) error) error {
	return walk(files, dir, func(name string, file host.File) error { return take(name, io.NewSectionReader(file, 0, file.Size())) })
}

// walk opens every file under dir in turn.
func walk(files host.FS, dir string, visit func(string, host.File) error) error {
	entries, err := files.List(dir)
	for i := 0; i < len(entries) && err == nil; i++ {
		name := path.Join(dir, entries[i].Name)
		if entries[i].IsDir {
			err = walk(files, name, visit)
			continue
		}
		var file host.File
		file, err = files.Open(name)
		if err == nil {
			err = visit(name, file)
			file.Close()
		}
	}
	return err
}
