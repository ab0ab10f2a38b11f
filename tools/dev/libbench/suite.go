package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A library is a fuzz target with all its sources.
type library struct {
	Name    string
	Dir     string   // from the suite's folder
	Sources []string // patterns within Dir, the harness first
	Flags   []string // includes, macros and -std=, as both clang and hunt take them
	Aside   bool     // nothing is ever tuned on it
}

func (l library) isCxx() bool {
	return slices.ContainsFunc(l.Sources, func(source string) bool { return !strings.HasSuffix(source, ".c") })
}

func readSuite(path string, wanted *regexp.Regexp) (libraries []library, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var suite struct{ Library []library }
	if err := toml.NewDecoder(file).DisallowUnknownFields().Decode(&suite); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, l := range suite.Library {
		if !wanted.MatchString(l.Name) {
			continue
		}
		if l.Dir, err = filepath.Abs(filepath.Join(filepath.Dir(path), l.Dir)); err != nil {
			return nil, err
		}
		var sources []string
		for _, pattern := range l.Sources {
			matches, _ := filepath.Glob(filepath.Join(l.Dir, pattern))
			if len(matches) == 0 {
				return nil, fmt.Errorf("%s: no file matches %s", l.Name, pattern)
			}
			sources = append(sources, matches...)
		}
		l.Sources = sources
		libraries = append(libraries, l)
	}
	if len(libraries) == 0 {
		return nil, fmt.Errorf("%s names no such library", path)
	}
	return libraries, nil
}
