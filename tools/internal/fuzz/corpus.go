package fuzz

import (
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/witness"
)

// Input is a file that a user gave as one input of a target.
type Input struct {
	Path  string
	Bytes []byte
}

// maxInputFile is far above any input that a fuzzer stores.
const maxInputFile = 64 << 20

// ReadInputs reads files, and the files below folders, in a fixed order. It passes over hidden
// files and folders below a folder.
func ReadInputs(paths []string) ([]Input, error) {
	var inputs []Input
	for _, root := range paths {
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			root = filepath.Clean(root) + "/" // so that a link to a folder is followed
		}
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch hidden := err == nil && path != root && strings.HasPrefix(entry.Name(), "."); {
			case hidden && entry.IsDir():
				return fs.SkipDir
			case err != nil || hidden || entry.IsDir():
				return err
			}
			info, err := os.Stat(path)
			if err != nil {
				return err
			}
			if !info.Mode().IsRegular() || info.Size() > maxInputFile {
				return fmt.Errorf("%s is not a regular file of at most %d MiB", path, maxInputFile>>20)
			}
			data, err := os.ReadFile(path)
			inputs = append(inputs, Input{path, data})
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("cannot read the inputs: %w", err)
		}
	}
	return inputs, nil
}

// corpus is a set of inputs, each under the name that libFuzzer gives it.
type corpus map[string][]byte

func inputName(input []byte) string {
	sum := sha1.Sum(input)
	return hex.EncodeToString(sum[:])
}

func (c corpus) add(input []byte) { c[inputName(input)] = input }

// with returns a copy that has these inputs too.
func (c corpus) with(inputs ...[]byte) corpus {
	more := corpus{}
	maps.Copy(more, c)
	for _, input := range inputs {
		more.add(input)
	}
	return more
}

func (c corpus) addFiles(paths ...string) error {
	inputs, err := ReadInputs(paths)
	for _, input := range inputs {
		c.add(input.Bytes)
	}
	return err
}

// cut returns the start of each input, up to a length.
func (c corpus) cut(length int) corpus {
	starts := corpus{}
	for _, input := range c {
		starts.add(input[:min(len(input), length)])
	}
	return starts
}

// longerThan returns the inputs of more than that many bytes.
func (c corpus) longerThan(length int) corpus {
	long := maps.Clone(c)
	maps.DeleteFunc(long, func(_ string, input []byte) bool { return len(input) <= length })
	return long
}

// stretched makes long inputs of the longest few, which tend to reach the furthest.
func (c corpus) stretched(length int) corpus {
	long, names := corpus{}, c.names()
	for _, name := range names[max(0, len(names)-pipeline.StretchedSeeds):] {
		long.add(witness.Pad(c[name], length))
	}
	return long
}

// without returns the inputs that are not in the other corpus.
func (c corpus) without(other corpus) corpus {
	rest := maps.Clone(c)
	maps.DeleteFunc(rest, func(name string, _ []byte) bool { _, found := other[name]; return found })
	return rest
}

// names lists the inputs, the shortest first.
func (c corpus) names() []string {
	return slices.SortedFunc(maps.Keys(c), func(a, b string) int { return cmp.Or(len(c[a])-len(c[b]), cmp.Compare(a, b)) })
}

func (c corpus) list(names []string) (inputs [][]byte) {
	for _, name := range names {
		inputs = append(inputs, c[name])
	}
	return inputs
}

func (c corpus) write(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, input := range c {
		if err := os.WriteFile(filepath.Join(dir, name), input, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// witnesses turns the start of each input into a seed for an engine whose streams have that capacity.
func (t *Target) witnesses(c corpus, capacity int) (witnesses []*ktest.Test) {
	c = c.cut(capacity)
	for _, name := range c.names() {
		witnesses = append(witnesses, t.Plan.Witness(capacity, c[name]))
	}
	return witnesses
}

// harvest returns the inputs of the paths that did not end in a defect.
func (t *Target) harvest(run *outcome.Run) (corpus, error) {
	var paths []string
	for _, trial := range run.Trials {
		paths = append(paths, trial.Witness)
	}
	for _, fault := range run.Faults {
		if !fault.IsDefect() {
			paths = append(paths, fault.Witness)
		}
	}
	found := corpus{}
	for _, path := range paths {
		test, err := ktest.Read(path)
		if err != nil {
			return nil, err
		}
		inputs, err := t.Plan.Inputs(test)
		if err != nil {
			return nil, err
		}
		for _, input := range inputs {
			found.add(input)
		}
	}
	return found, nil
}

// save writes a file, and makes the folders that it goes into.
func save(dir, name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755); err != nil {
		return err
	}
	return outdir.WriteFile(filepath.Join(dir, name), content)
}
