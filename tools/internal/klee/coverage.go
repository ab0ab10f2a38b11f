package klee

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/outdir"
)

// coverageFile holds a count for each instruction, in Callgrind's format.
const coverageFile = "run.istats"

func readCoverage(path string) ([]outcome.Coverage, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil // the engine did not get that far
	} else if err != nil {
		return nil, err
	}
	// A row is the instruction's line in the module, its line in the source, then one count an event.
	const firstEvent = 2
	var at outcome.Position
	tally, column, afterCall := outcome.Tally{}, firstEvent, false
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
			at.File = withOwnPrefix(line)[len("fl="):]
		case strings.HasPrefix(line, "fn="):
			at.Function = line[len("fn="):]
		case strings.HasPrefix(line, "calls="):
			afterCall = true
		case line[0] < '0' || line[0] > '9':
		case afterCall:
			afterCall = false // the row after calls= is the callee's total
		default:
			if row := strings.Fields(line); len(row) > column {
				at.Line = number(row[1])
				tally.Mark(at, row[column] != "0")
			}
		}
	}
	return tally.List(), nil
}

// writeCoverage cuts a coverageFile down to the user's lines. KLEE's other columns hold times, which
// differ between equal runs.
func writeCoverage(path string, coverage []outcome.Coverage) error {
	return outdir.Write(path, func(w io.Writer) error {
		fmt.Fprint(w, "version: 1\ncreator: klee\npositions: instr line\nevents: Icov\n")
		for _, file := range coverage {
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
