package klee

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/witness"
)

// Read reads a folder in KLEE's layout, and accounts for every path: whatever it cannot read or does
// not know is a loss, never a success. Halt is why the run stopped early, if the caller knows.
func Read(dir string, maxInstructions uint64, halt outcome.LossKind) (*outcome.Run, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the engine's output: %w", err)
	}
	run := &outcome.Run{}
	stopped := map[string]bool{} // the tests whose end a file explains
	for _, entry := range entries {
		test, suffix, _ := strings.Cut(entry.Name(), ".")
		ending, isError := strings.CutSuffix(suffix, ".err")
		if !strings.HasPrefix(test, "test") || suffix != "early" && !isError {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, fmt.Errorf("cannot read the engine's output: %w", err)
		}
		if stopped[test] = true; !isError {
			run.Lose(earlyLoss(string(text)))
			continue
		}
		fault := parseError(outcome.Ending(ending), string(text))
		fault.Witness = filepath.Join(dir, test+".ktest")
		run.End(fault)
	}
	for _, entry := range entries {
		if test, isWitness := strings.CutSuffix(entry.Name(), ".ktest"); isWitness {
			addWitness(run, filepath.Join(dir, entry.Name()), !stopped[test])
		}
	}
	readLogs(run, dir)
	account(run, readCounts(dir), uint64(len(stopped)), maxInstructions, halt)
	run.Coverage, err = readCoverage(filepath.Join(dir, coverageFile))
	return run, err
}

func addWitness(run *outcome.Run, path string, passed bool) {
	if passed {
		run.Trials = append(run.Trials, outcome.Trial{Witness: path, Origin: outcome.FromPath})
	}
	if run.ReadsStream {
		return
	}
	test, err := ktest.Read(path) // a corrupt one is named when it is replayed
	run.ReadsStream = err == nil && witness.Capacity(test) > 0
}

// HasTests says whether a folder holds a witness.
func HasTests(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return filepath.Ext(entry.Name()) == ".ktest" })
}
