package rig

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"rules_hunt/tools/internal/ktest"
)

// Outcome is what an exploration found and what it cost.
type Outcome struct {
	Time, CPU  time.Duration
	PeakKB     int64
	Paths      int
	Errors     []string // distinct and sorted, each as suffix:line
	Incomplete []string // the built-in engine's reasons
}

var (
	pathsLine      = regexp.MustCompile(`(?m)^KLEE: done: (?:partially )?completed paths = (\d+)`)
	incompleteLine = regexp.MustCompile(`(?m)^KLEE: incomplete: (.*)`)
	errorLine      = regexp.MustCompile(`(?m)^Line: (\d+)`)
)

func readOutcome(dir string) (Outcome, error) {
	var outcome Outcome
	info, err := os.ReadFile(filepath.Join(dir, "info"))
	if err != nil {
		return outcome, err
	}
	for _, match := range pathsLine.FindAllStringSubmatch(string(info), -1) {
		paths, _ := strconv.Atoi(match[1])
		outcome.Paths += paths
	}
	if outcome.Paths == 0 {
		return outcome, fmt.Errorf("%s: the engine did not finish", dir)
	}
	for _, match := range incompleteLine.FindAllStringSubmatch(string(info), -1) {
		outcome.Incomplete = append(outcome.Incomplete, match[1])
	}
	failures, err := readErrors(dir)
	for _, failure := range failures {
		outcome.Errors = append(outcome.Errors, failure)
	}
	slices.Sort(outcome.Errors)
	outcome.Errors = slices.Compact(outcome.Errors)
	return outcome, err
}

// readErrors maps the name of each failing test to its suffix:line.
func readErrors(dir string) (map[string]string, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "test*.*.err"))
	failures := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		parts, line := strings.Split(filepath.Base(path), "."), "0"
		if match := errorLine.FindSubmatch(text); match != nil {
			line = string(match[1])
		}
		failures[parts[0]] = parts[1] + ":" + line
	}
	return failures, err
}

// Witness is the input of one path.
type Witness struct {
	Objects [][]byte // in the order in which the program made them
	Error   string   // suffix:line, or empty if the path ended well
}

// Witnesses reads every test of an output folder.
func Witnesses(dir string) ([]Witness, error) {
	failures, err := readErrors(dir)
	if err != nil {
		return nil, err
	}
	paths, err := filepath.Glob(filepath.Join(dir, "test*.ktest"))
	var witnesses []Witness
	for _, path := range paths {
		test, err := ktest.Read(path)
		if err != nil {
			return nil, err
		}
		witness := Witness{Error: failures[strings.TrimSuffix(filepath.Base(path), ".ktest")]}
		for _, object := range test.Objects {
			witness.Objects = append(witness.Objects, object.Bytes)
		}
		witnesses = append(witnesses, witness)
	}
	return witnesses, err
}
