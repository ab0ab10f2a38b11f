package finding

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/report"
)

// CoverageFile holds a count for each instruction, in Callgrind's format.
const CoverageFile = "run.istats"

// lineCoverage says, for each of the user's lines that holds code, whether any of it ran.
type lineCoverage map[string]map[int]bool

func (c lineCoverage) read(path string) error {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // the engine did not get that far
	} else if err != nil {
		return err
	}
	// A row is the instruction's line in the module, its line in the source, then one count an event.
	const firstEvent = 2
	var file string
	column, afterCall := firstEvent, false
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		switch {
		case line == "":
		case strings.HasPrefix(line, "events:"):
			events := strings.Fields(line)[1:]
			column = firstEvent + max(0, slices.Index(events, "Icov"))
			if !slices.Contains(events, "Icov") {
				column = firstEvent + max(0, slices.Index(events, "I"))
			}
		case strings.HasPrefix(line, "fl="):
			if file = cleanPath(line[len("fl="):]); !IsUserFile(file) {
				file = ""
			}
		case strings.HasPrefix(line, "calls="):
			afterCall = true
		case line[0] < '0' || line[0] > '9':
		case afterCall:
			afterCall = false // the row after calls= is the callee's total
		case file != "":
			if row := strings.Fields(line); len(row) > column && row[1] != "0" {
				c.mark(file, number(row[1]), row[column] != "0")
			}
		}
	}
	return nil
}

func (c lineCoverage) mark(file string, line int, ran bool) {
	if c[file] == nil {
		c[file] = map[int]bool{}
	}
	c[file][line] = c[file][line] || ran
}

func (c lineCoverage) list() []report.Coverage {
	var files []report.Coverage
	for _, file := range slices.Sorted(maps.Keys(c)) {
		entry := report.Coverage{File: file}
		for _, line := range slices.Sorted(maps.Keys(c[file])) {
			if c[file][line] {
				entry.Covered = append(entry.Covered, line)
			} else {
				entry.Uncovered = append(entry.Uncovered, line)
			}
		}
		files = append(files, entry)
	}
	return files
}

// CompactCoverage cuts a CoverageFile down to the coverage of the user's lines. KLEE's other
// columns hold times, which differ between equal runs.
func CompactCoverage(path string) error {
	coverage := lineCoverage{}
	if err := coverage.read(path); err != nil {
		return err
	}
	return outdir.Write(path, func(w io.Writer) error {
		fmt.Fprint(w, "version: 1\ncreator: klee\npositions: instr line\nevents: Icov\n")
		for _, file := range coverage.list() {
			fmt.Fprintf(w, "fl=%s\n", file.File)
			for _, line := range file.Covered {
				fmt.Fprintf(w, "0 %d 1\n", line)
			}
			for _, line := range file.Uncovered {
				fmt.Fprintf(w, "0 %d 0\n", line)
			}
		}
		return nil // Write reports a failed write when it flushes
	})
}
