package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// folder is where a command writes files. It held nothing before.
type folder string

// newFolder refuses a folder that holds anything. It creates nothing yet.
func newFolder(path string) (folder, error) {
	entries, err := os.ReadDir(path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", err
	case len(entries) > 0:
		return "", fmt.Errorf("%s is not empty: name a new or empty folder", path)
	}
	return folder(path), nil
}

// write creates a file, named with slashes, and the folders above it.
func (f folder) write(name string, contents io.Reader) error {
	local, err := filepath.Localize(name)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	path := filepath.Join(string(f), local)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, contents)
	return errors.Join(err, file.Close())
}

// within reports whether a path, which need not exist yet, leads into a folder.
func within(path, folder string) bool {
	target, err := os.Stat(folder)
	if err != nil {
		return false
	}
	for path, err = filepath.Abs(path); err == nil; path = filepath.Dir(path) {
		if real, err := filepath.EvalSymlinks(path); err == nil {
			path = real
		}
		if info, err := os.Stat(path); err == nil && os.SameFile(info, target) {
			return true
		}
		if path == filepath.Dir(path) {
			break
		}
	}
	return false
}
