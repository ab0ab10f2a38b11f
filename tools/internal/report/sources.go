package report

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Sources returns the content of a file that a report names. A nil Sources has no files.
type Sources func(file string) ([]byte, error)

// DirSources looks for each relative file in the folders, in order.
func DirSources(dirs ...string) Sources {
	return func(file string) ([]byte, error) {
		if filepath.IsAbs(file) {
			return os.ReadFile(file)
		}
		for _, dir := range dirs {
			if content, err := os.ReadFile(filepath.Join(dir, file)); !errors.Is(err, fs.ErrNotExist) {
				return content, err
			}
		}
		return nil, fs.ErrNotExist
	}
}

// lines returns a file's lines without their endings, or nil if it cannot be read:
// a report is still of use without its source.
func (s Sources) lines(file string) []string {
	if s == nil || file == "" {
		return nil
	}
	content, err := s(file)
	if err != nil {
		return nil
	}
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(content))
	if err != nil {
		return nil
	}
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}
