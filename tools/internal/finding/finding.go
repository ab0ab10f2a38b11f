// Package finding reads an engine's output folder, which has KLEE's layout for both engines.
//
// It turns the error files into defects, each with its witnesses, and accounts for every path: one
// that ended neither normally nor in a finding becomes a reason why the hunt is incomplete. Whatever
// it cannot read or does not know counts as such a reason, never as success.
package finding

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/report"
)

// maxWitnesses is how many inputs are kept for one defect, in case the first does not reproduce.
const maxWitnesses = 6

// Witness is one path to a defect.
type Witness struct {
	report.Finding
	Values     *ktest.Test // nil if Unreadable is set
	Unreadable string      // why the .ktest file cannot be used
	cost       cost
}

// Run is what one hunt found.
type Run struct {
	// Defects holds the witnesses of each class and line, the simplest first. Defects are in the
	// order of their files and lines.
	Defects    [][]Witness
	Explored   report.Explored
	Incomplete []report.Incomplete
	Waiting    []report.Waiting
	Coverage   []report.Coverage
	Progress   []report.Progress
}

// reader gathers the folders of one hunt.
type reader struct {
	run      Run
	defects  map[string][]Witness
	coverage lineCoverage
}

// Read reads the output folder of a hunt, or those of all its shards.
func Read(dirs ...string) (*Run, error) {
	r := reader{defects: map[string][]Witness{}, coverage: lineCoverage{}}
	if len(dirs) == 0 {
		r.lose("", "no engine ran", 0)
	}
	for _, dir := range dirs {
		if err := r.readFolder(dir); err != nil {
			return nil, err
		}
	}
	r.run.Defects = slices.SortedFunc(maps.Values(r.defects), func(a, b []Witness) int {
		x, y := a[0], b[0]
		return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line),
			cmp.Compare(x.Class, y.Class), cmp.Compare(x.Message, y.Message))
	})
	slices.SortStableFunc(r.run.Waiting, func(a, b report.Waiting) int { return cmp.Compare(b.Paths, a.Paths) })
	r.run.Waiting = r.run.Waiting[:min(len(r.run.Waiting), maxWaiting)]
	r.run.Coverage = r.coverage.list()
	return &r.run, nil
}

func (r *reader) readFolder(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Errorf("cannot read the engine's output: %w", err)
	}
	var stopped uint64 // paths whose end a file explains
	for _, entry := range entries {
		test, suffix, _ := strings.Cut(entry.Name(), ".")
		if !strings.HasPrefix(test, "test") || suffix != "early" && !strings.HasSuffix(suffix, "err") {
			continue
		}
		text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return fmt.Errorf("cannot read the engine's output: %w", err)
		}
		stopped++
		if suffix == "early" {
			r.lose(test, earlyReason(string(text)), 1)
		} else {
			r.addError(dir, test, parseError(suffix, string(text)))
		}
	}
	r.account(readInfo(dir), stopped)
	if progress := readProgress(dir); len(progress) > len(r.run.Progress) {
		r.run.Progress = progress
	}
	r.addWaiting(dir)
	return r.coverage.read(filepath.Join(dir, CoverageFile))
}

func (r *reader) addError(dir, test string, e engineError) {
	if e.isDiscardedPath() {
		return
	}
	class, isFinding := e.class()
	if !isFinding {
		r.lose(test, e.lossReason(), 1)
		return
	}
	witness := Witness{Finding: e.finding(class)}
	witness.Test = test
	witness.load(filepath.Join(dir, test+".ktest"))

	key := witness.Key()
	if witness.File == "" || class == report.ClassUnmodelled {
		key += witness.Message + witness.Function // the place alone does not tell such entries apart
	}
	kept := r.defects[key]
	at := slices.IndexFunc(kept, func(other Witness) bool { return witness.cost.compare(other.cost) < 0 })
	if at < 0 {
		at = len(kept)
	}
	if at < maxWitnesses {
		witness.Branches = readBranches(filepath.Join(dir, test+".branches"))
		kept = slices.Insert(kept, at, witness)
		r.defects[key] = kept[:min(len(kept), maxWitnesses)]
	}
}

// lose records that paths were left unexplored. Equal reasons share an entry.
func (r *reader) lose(test, reason string, paths uint64) {
	for i := range r.run.Incomplete {
		if r.run.Incomplete[i].Reason == reason {
			r.run.Incomplete[i].Paths += paths
			return
		}
	}
	r.run.Incomplete = append(r.run.Incomplete, report.Incomplete{Test: test, Reason: reason, Paths: paths})
}

// HasTests says whether a folder holds a witness.
func HasTests(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return filepath.Ext(entry.Name()) == ".ktest" })
}
