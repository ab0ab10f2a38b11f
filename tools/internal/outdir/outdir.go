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

// Check says whether Claim would accept dir, and changes nothing.
func Check(dir string) error {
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

// Claim leaves dir as a folder that holds only the marker.
func Claim(dir string) error {
	if err := Check(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return writeError(dir, err)
	}
	// The marker comes first and stays, so that a folder left half empty is still ours.
	if err := WriteFile(filepath.Join(dir, Marker), []byte(markerText)); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return writeError(dir, err)
	}
	for _, entry := range entries {
		if entry.Name() == Marker {
			continue
		}
		if err := os.RemoveAll(filepath.Join(dir, entry.Name())); err != nil {
			return writeError(dir, err)
		}
	}
	return nil
}
