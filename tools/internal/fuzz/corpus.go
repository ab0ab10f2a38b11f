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

// addFiles cuts each input to the limit, as libFuzzer does.
func (c corpus) addFiles(limit int, paths ...string) error {
	inputs, err := ReadInputs(paths)
	for _, input := range inputs {
		c.add(input.Bytes[:min(len(input.Bytes), limit)])
	}
	return err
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

// witnesses turns each input into a seed for the engine.
func (t *Target) witnesses(c corpus) []*ktest.Test {
	var witnesses []*ktest.Test
	for _, name := range c.names() {
		witnesses = append(witnesses, t.Plan.Witness(t.InputBytes, c[name]))
	}
	return witnesses
}

func writeSeeds(dir string, seeds []*ktest.Test) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for i, seed := range seeds {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("seed%06d.ktest", i)), seed.Encode(), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// harvest returns the inputs of an engine's run whose paths did not end in an error.
func (t *Target) harvest(run string) (corpus, error) {
	entries, err := os.ReadDir(run)
	if err != nil {
		return nil, err
	}
	failed := map[string]bool{}
	for _, entry := range entries {
		if test, suffix, _ := strings.Cut(entry.Name(), "."); strings.HasSuffix(suffix, ".err") && suffix != "unmodelled.err" {
			failed[test] = true
		}
	}
	found := corpus{}
	for _, entry := range entries {
		test, isWitness := strings.CutSuffix(entry.Name(), ".ktest")
		if !isWitness || failed[test] {
			continue
		}
		witness, err := ktest.Read(filepath.Join(run, entry.Name()))
		if err != nil {
			return nil, err
		}
		inputs, err := t.Plan.Inputs(witness)
		if err != nil {
			return nil, err
		}
		for _, input := range inputs {
			found.add(input)
		}
	}
	return found, nil
}
