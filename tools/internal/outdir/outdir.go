// Package outdir writes results so that nothing is lost: a file appears whole or not at all, and a
// folder is replaced only if it is one that an earlier hunt wrote.
package outdir

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Marker is the file that marks a folder as ours to replace.
const Marker = ".rules_hunt"

const markerText = "rules_hunt wrote this folder, and the next hunt with this --out replaces it.\n"

// Write creates or replaces the file at path with what fill writes. A symlink at path is itself
// replaced, not followed.
func Write(path string, fill func(io.Writer) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".partial-*")
	if err != nil {
		return writeError(path, err)
	}
	defer os.Remove(file.Name())
	buffered := bufio.NewWriter(file)
	for _, err := range []error{fill(buffered), buffered.Flush(), file.Chmod(0o644), file.Close()} {
		if err != nil {
			return writeError(path, err)
		}
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return writeError(path, err)
	}
	return nil
}

// WriteFile is Write for content that is already in memory.
func WriteFile(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// writeError names the file that the user asked for, not the temporary one.
func writeError(path string, err error) error {
	var errno syscall.Errno
	if !errors.As(err, &errno) {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	if errno == syscall.ENOSPC || errno == syscall.EDQUOT {
		return fmt.Errorf("cannot write %s: the disk is full (%w)", path, errno)
	}
	return fmt.Errorf("cannot write %s: %w", path, errno)
}

// check refuses a folder that is not ours to replace.
func check(dir string) error {
	dir = filepath.Clean(dir) // with a final slash, Lstat would follow a link
	info, err := os.Lstat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return writeError(dir, err)
	case info.Mode()&fs.ModeSymlink != 0:
		return fmt.Errorf("%s is a symbolic link; give --out a real folder", dir)
	case !info.IsDir():
		return fmt.Errorf("%s is not a folder; give --out another name", dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return writeError(dir, err)
	}
	if len(entries) > 0 && !isMarked(dir) {
		return fmt.Errorf("%s holds files that no hunt wrote; give --out a new or empty folder", dir)
	}
	return nil
}

func isMarked(dir string) bool {
	path := filepath.Join(dir, Marker)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(markerText)) {
		return false
	}
	text, err := os.ReadFile(path)
	return err == nil && string(text) == markerText
}

// Reserve makes dir a folder with the marker, and removes nothing.
func Reserve(dir string) error {
	if err := check(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return writeError(dir, err)
	}
	return WriteFile(filepath.Join(dir, Marker), []byte(markerText))
}

// Replace makes dir hold the marker and a copy of the folder from. What dir held stays until the
// whole copy is on the disk.
func Replace(dir, from string) error {
	if err := Reserve(dir); err != nil {
		return err
	}
	old, err := os.ReadDir(dir)
	if err != nil {
		return writeError(dir, err)
	}
	incoming, err := os.MkdirTemp(dir, ".partial-*")
	if err != nil {
		return writeError(dir, err)
	}
	defer os.RemoveAll(incoming)
	if err := os.CopyFS(incoming, os.DirFS(from)); err != nil {
		return writeError(dir, err)
	}
	fresh, err := os.ReadDir(incoming)
	if err != nil {
		return writeError(dir, err)
	}
	for _, entry := range old {
		if entry.Name() == Marker {
			continue
		}
		if err := os.RemoveAll(filepath.Join(dir, entry.Name())); err != nil {
			return writeError(dir, err)
		}
	}
	for _, entry := range fresh {
		if err := os.Rename(filepath.Join(incoming, entry.Name()), filepath.Join(dir, entry.Name())); err != nil {
			return writeError(dir, err)
		}
	}
	return nil
}

// Contains says whether path is dir or lies under it, by whatever links either is reached.
func Contains(dir, path string) bool {
	relative, err := filepath.Rel(resolve(dir), resolve(path))
	return err == nil && filepath.IsLocal(relative)
}

// resolve makes a path absolute and follows the links in as much of it as exists.
func resolve(path string) string {
	path, _ = filepath.Abs(path) // fails only if the current folder is gone
	if real, err := filepath.EvalSymlinks(path); err == nil || filepath.Dir(path) == path {
		return real
	}
	return filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
}

// Copy copies one file, and makes the folder that it goes into.
func Copy(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o644)
}
