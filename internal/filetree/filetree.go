// Package filetree makes a read-only file system from a flat list of paths.
package filetree

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"
)

// Tree is an fs.FS whose files are io.ReaderAt.
type Tree map[string]*node

// maxPath is Linux's PATH_MAX. A tar can name a path of a megabyte, and adding a path
// takes time in proportion to its length times its depth.
const maxPath = 4096

// node is a file, or a folder if it has no contents.
type node struct {
	name     string
	size     int64
	contents io.ReaderAt
	children []fs.DirEntry
}

// New returns an empty tree.
func New() Tree { return Tree{".": {name: "."}} }

// Add adds a file, or with nil contents a folder. It keeps the first of two with one path,
// and leaves out a path that is invalid or longer than maxPath.
func (t Tree) Add(name string, size int64, contents io.ReaderAt) {
	if len(name) > maxPath || t[name] != nil || !fs.ValidPath(name) {
		return
	}
	t[name] = &node{name: path.Base(name), size: size, contents: contents}
	t.Add(path.Dir(name), 0, nil)
	parent := t[path.Dir(name)]
	parent.children = append(parent.children, fs.FileInfoToDirEntry(t[name]))
}

// Open implements fs.FS.
func (t Tree) Open(name string) (fs.File, error) {
	n := t[name]
	if n == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	unread := slices.SortedFunc(slices.Values(n.children), func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return &openNode{io.NewSectionReader(n.contents, 0, n.size), n, unread}, nil
}

// Stat implements fs.StatFS, which spares listing a folder.
func (t Tree) Stat(name string) (fs.FileInfo, error) {
	if t[name] == nil {
		return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
	}
	return t[name], nil
}

func (n *node) Name() string       { return n.name }
func (n *node) Size() int64        { return n.size }
func (n *node) ModTime() time.Time { return time.Time{} }
func (n *node) IsDir() bool        { return n.contents == nil }
func (n *node) Sys() any           { return nil }

func (n *node) Mode() fs.FileMode {
	if n.IsDir() {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

type openNode struct {
	*io.SectionReader
	node   *node
	unread []fs.DirEntry
}

func (f *openNode) Stat() (fs.FileInfo, error) { return f.node, nil }
func (f *openNode) Close() error               { return nil }

func (f *openNode) ReadDir(most int) ([]fs.DirEntry, error) {
	if most > 0 && len(f.unread) == 0 {
		return nil, io.EOF
	}
	if most <= 0 || most > len(f.unread) {
		most = len(f.unread)
	}
	entries := f.unread[:most]
	f.unread = f.unread[most:]
	return entries, nil
}
