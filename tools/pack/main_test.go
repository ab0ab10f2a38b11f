package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

var contents = map[string]string{"bin/run": "#!/bin/sh\n", "a file.txt": "text"}

func pack(t *testing.T, mode fs.FileMode, names ...string) []byte {
	t.Helper()
	folder := t.TempDir()
	var list []byte
	for i, name := range names {
		file := filepath.Join(folder, fmt.Sprint(i))
		if err := os.WriteFile(file, []byte(contents[name]), mode); err != nil {
			t.Fatal(err)
		}
		list = fmt.Appendf(list, "%s\t%s\n", name, file)
	}
	listFile, out := filepath.Join(folder, "list"), filepath.Join(folder, "out")
	if err := os.WriteFile(listFile, list, 0o644); err != nil {
		t.Fatal(err)
	}
	if err := run([]string{out, "top", "@" + listFile}); err != nil {
		t.Fatal(err)
	}
	archive, err := os.ReadFile(out)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func TestArchiveDependsOnlyOnNamesAndContents(t *testing.T) {
	archive := pack(t, 0o600, "bin/run", "a file.txt")
	if !bytes.Equal(archive, pack(t, 0o755, "a file.txt", "bin/run")) {
		t.Error("the order, folder or mode of the files changed the archive")
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		t.Fatal(err)
	}
	var entries []string
	for reader := tar.NewReader(unzipped); ; {
		header, err := reader.Next()
		if err != nil {
			break
		}
		entries = append(entries, fmt.Sprintf("%s %o %d", header.Name, header.Mode, header.ModTime.Unix()))
	}
	if want := []string{"top/a file.txt 644 0", "top/bin/run 755 0"}; !slices.Equal(entries, want) {
		t.Errorf("got %q, want %q", entries, want)
	}
}
