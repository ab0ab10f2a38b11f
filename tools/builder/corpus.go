package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rules_hunt/tools/internal/fuzz"
)

// corpusStep is a <name>.update_corpus target. It adds to a folder of the source tree what the
// test's hunt and the last <name>.run have found. It never changes or removes a file.
type corpusStep struct {
	Label   string
	Report  string // the test's folder
	Fuzzing fuzzing
	Folder  string // from the workspace's root
}

func (s *corpusStep) run(ctx context.Context, env environment) error {
	workspace := os.Getenv("BUILD_WORKSPACE_DIRECTORY")
	switch {
	case workspace == "" || len(env.args) > 0:
		return fmt.Errorf("usage: bazel run %s.update_corpus", s.Label)
	case !strings.HasPrefix(s.Label, "//"):
		return fmt.Errorf("%s is in another repository; update its corpus there", s.Label)
	}
	folder := filepath.Join(workspace, s.Folder)
	inputs, err := s.newInputs(ctx)
	if err != nil {
		return err
	}
	added := 0
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		switch err := createFile(filepath.Join(folder, name), inputs[name]); {
		case err == nil:
			added++
		case !errors.Is(err, fs.ErrExist):
			return err
		}
	}
	fmt.Printf("inputs added to %s: %d\n", s.Folder, added)
	return nil
}

// newInputs gives each file to add, by its name.
func (s *corpusStep) newInputs(ctx context.Context) (map[string][]byte, error) {
	var target fuzz.Target
	if err := readJSON(s.Fuzzing.Plan, &target); err != nil {
		return nil, err
	}
	lastRun, err := lastRunFolder(s.Label)
	if err != nil {
		return nil, err
	}
	var candidates, failing []string
	for _, report := range []string{s.Report, lastRun} {
		found, err := readEarlier(report)
		if err != nil {
			return nil, err
		}
		candidates, failing = append(candidates, found.corpus...), append(failing, found.failing...)
	}
	inputs, err := target.Minimise(ctx, s.Fuzzing.Fuzzer, s.Fuzzing.Corpus, candidates)
	if err != nil {
		return nil, err
	}
	known, err := fuzz.ReadInputs(s.Fuzzing.Corpus)
	if err != nil {
		return nil, err
	}
	crashes, err := fuzz.ReadInputs(failing)
	for _, crash := range crashes {
		if !slices.ContainsFunc(known, func(input fuzz.Input) bool { return slices.Equal(input.Bytes, crash.Bytes) }) {
			delete(inputs, fuzz.InputName(crash.Bytes))
			inputs["crash-"+fuzz.InputName(crash.Bytes)] = crash.Bytes
		}
	}
	return inputs, err
}

// createFile writes a file that does not exist, whole or not at all.
func createFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
