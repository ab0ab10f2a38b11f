// Pack writes a .tar.gz whose bytes depend only on its files' names and contents.
//
//	pack OUT PREFIX @LIST
//
// Each line of LIST is a name in the archive, a tab, and the path of its file.
package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"time"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 3 {
		return errors.New("usage: pack OUT PREFIX @LIST")
	}
	list, err := os.ReadFile(strings.TrimPrefix(args[2], "@"))
	if err != nil {
		return err
	}
	out, err := os.Create(args[0])
	if err != nil {
		return err
	}
	compressed, err := gzip.NewWriterLevel(out, gzip.BestSpeed)
	if err != nil {
		return err
	}
	archive := tar.NewWriter(compressed)
	for _, line := range slices.Sorted(strings.Lines(string(list))) {
		name, file, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if err := add(archive, path.Join(args[1], name), file); err != nil {
			return errors.Join(err, out.Close())
		}
	}
	return errors.Join(archive.Close(), compressed.Close(), out.Close())
}

func add(archive *tar.Writer, name, file string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	header := tar.Header{Name: name, Size: int64(len(data)), Mode: modeOf(data), ModTime: time.Unix(0, 0)}
	if err := archive.WriteHeader(&header); err != nil {
		return err
	}
	_, err = io.Copy(archive, bytes.NewReader(data))
	return err
}

// modeOf goes by content, since remote execution marks every input as executable.
func modeOf(data []byte) int64 {
	if bytes.HasPrefix(data, []byte("#!")) || bytes.HasPrefix(data, []byte("\x7fELF")) {
		return 0o755
	}
	return 0o644
}
