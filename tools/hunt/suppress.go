package main

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/report"
)

// suppressions are the flags that accept known findings.
type suppressions struct {
	files []string
	write string
	read  []report.Suppression
}

func (s *suppressions) define(flags *pflag.FlagSet) {
	flags.StringArrayVar(&s.files, "suppressions", nil, "do not fail for the findings that `FILE` lists, as lines of CLASS:PATTERN (repeatable)")
	flags.StringVar(&s.write, "write-suppressions", "", "accept today's findings, by adding them to `FILE`")
}

// load refuses a bad file before any time is spent.
func (s *suppressions) load() error {
	if _, isSource := languages[filepath.Ext(s.write)]; isSource || s.write != "" && !isFolder(filepath.Dir(s.write)) {
		return usageError("--write-suppressions takes the name of the file to write, in a folder that exists, and not %s", s.write)
	}
	if _, err := report.ReadSuppressions(s.write); s.write != "" && err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, file := range s.files {
		if file == s.write {
			continue // apply reads it, once it exists
		}
		entries, err := report.ReadSuppressions(file)
		if err != nil {
			return err
		}
		s.read = append(s.read, entries...)
	}
	return nil
}

func (s *suppressions) inUse() bool { return len(s.files) > 0 || s.write != "" }

// apply marks the accepted findings, and returns what to tell the user.
func (s *suppressions) apply(result *report.Report) (notes []string, err error) {
	result.Fingerprint(report.DirSources("."))
	if result.Suppress(s.read); s.write == "" {
		return nil, nil
	}
	added, err := result.AcceptFindings(s.write)
	if err != nil {
		return nil, err
	}
	written, err := report.ReadSuppressions(s.write)
	result.Suppress(append(s.read, written...))
	return []string{fmt.Sprintf("entries added to %s: %d", s.write, added)}, err
}
