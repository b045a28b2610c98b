package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

func TestEveryLinkOfAnArchivesManualLeadsToAFileInIt(t *testing.T) {
	dir := t.TempDir()
	if err := stageManual(dir, os.DirFS("../..")); err != nil {
		t.Fatal(err)
	}
	archive, link, links := os.DirFS(dir), regexp.MustCompile(`]\(([^):#]+)[)#]`), 0
	err := fs.WalkDir(archive, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".md") {
			return err
		}
		text, err := fs.ReadFile(archive, name)
		for _, found := range link.FindAllStringSubmatch(string(text), -1) {
			links++
			if _, err := fs.Stat(archive, path.Join(path.Dir(name), found[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
		return err
	})
	if err != nil || links == 0 {
		t.Errorf("%d links: %v", links, err)
	}
}
