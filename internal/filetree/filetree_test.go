package filetree

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestATreeIsAFileSystem(t *testing.T) {
	paths := []string{"data/pg_wal/2", "data/pg_wal/1", "data/global/pg_control", "log"}
	files := New()
	for _, path := range append(paths, "log", "../outside") {
		files.Add(path, int64(len(path)), strings.NewReader(path))
	}
	if err := fstest.TestFS(files, paths...); err != nil {
		t.Error(err)
	}
}

func TestAPathTooLongForAFileSystemIsLeftOut(t *testing.T) {
	files := New()
	files.Add(strings.Repeat("a/", maxPath/2)+"b", 0, strings.NewReader(""))
	if len(files) != 1 {
		t.Errorf("the tree has %d entries, and should have only its root", len(files))
	}
}
