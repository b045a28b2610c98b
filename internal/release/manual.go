package main

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
)

// linkToSource matches a link into the source tree, which an archive lacks.
var linkToSource = regexp.MustCompile(`\[([^]]*)]\((?:\.\./)*(?:\.github|cmd|engine|internal|sim|wasm|web)/[^)]*\)`)

// stageManual copies the manual, and leaves only the words of its links into the source.
func stageManual(dir string, source fs.FS) error {
	copyFile := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		contents, err := fs.ReadFile(source, name)
		if path.Ext(name) == ".md" {
			contents = linkToSource.ReplaceAll(contents, []byte("$1"))
		}
		to := filepath.Join(dir, name)
		return errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, contents, 0o644))
	}
	return errors.Join(fs.WalkDir(source, "docs", copyFile), fs.WalkDir(source, "README.md", copyFile), fs.WalkDir(source, "CHANGELOG.md", copyFile))
}
