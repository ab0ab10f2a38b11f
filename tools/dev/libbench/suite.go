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
	Exhaust int      // the bytes of input that both engines can finish
	FixedIn string   // makes this an old revision, whose defects the library of that name lacks
	fixed   *library
}

func (l library) isOld() bool { return l.FixedIn != "" }

func (l library) isCxx() bool {
	return slices.ContainsFunc(l.Sources, func(source string) bool { return !strings.HasSuffix(source, ".c") })
}

func (l *library) locate(folder string) (err error) {
	if l.Dir, err = filepath.Abs(filepath.Join(folder, l.Dir)); err != nil {
		return err
	}
	var sources []string
	for _, pattern := range l.Sources {
		matches, _ := filepath.Glob(filepath.Join(l.Dir, pattern))
		if len(matches) == 0 {
			return fmt.Errorf("%s: no file matches %s", l.Name, pattern)
		}
		sources = append(sources, matches...)
	}
	l.Sources = sources
	return nil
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
	for i := range suite.Library {
		if err := suite.Library[i].locate(filepath.Dir(path)); err != nil {
			return nil, err
		}
	}
	for _, l := range suite.Library {
		if at := slices.IndexFunc(suite.Library, func(other library) bool { return other.Name == l.FixedIn }); at >= 0 {
			l.fixed = &suite.Library[at]
		} else if l.isOld() {
			return nil, fmt.Errorf("%s: no library is named %s", l.Name, l.FixedIn)
		}
		if wanted.MatchString(l.Name) {
			libraries = append(libraries, l)
		}
	}
	if len(libraries) == 0 {
		return nil, fmt.Errorf("%s names no such library", path)
	}
	return libraries, nil
}
