package outcome

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"rules_hunt/tools/internal/outdir"
)

// File holds a run's outcome, beside the witnesses that it names.
const File = "outcome.json"

// Load reads the outcome in a folder, or merges those of several.
func Load(dirs ...string) (*Run, error) {
	var parts []*Run
	for _, dir := range dirs {
		text, err := os.ReadFile(filepath.Join(dir, File))
		if err != nil {
			return nil, fmt.Errorf("cannot read the engine's output: %w", err)
		}
		var stored Run
		if err := json.Unmarshal(text, &stored); err != nil {
			return nil, fmt.Errorf("cannot read the engine's output in %s: %w", dir, err)
		}
		parts = append(parts, stored.withPaths(func(path string) string { return filepath.Join(dir, path) }))
	}
	return Merge(parts...), nil
}

// Save writes the outcome into the folder that holds its witnesses, which may then be moved.
func (r *Run) Save(dir string) error {
	var outside error
	text, err := json.Marshal(r.withPaths(func(path string) string {
		within, err := filepath.Rel(dir, path)
		if err != nil || !filepath.IsLocal(within) {
			outside = fmt.Errorf("the witness %s is not in %s", path, dir)
		}
		return within
	}))
	if err != nil || outside != nil {
		return cmp.Or(err, outside)
	}
	return outdir.WriteFile(filepath.Join(dir, File), text)
}

// withPaths returns a copy in which each witness's path is changed.
func (r *Run) withPaths(change func(string) string) *Run {
	moved := *r
	moved.Faults, moved.Trials = slices.Clone(r.Faults), slices.Clone(r.Trials)
	for i := range moved.Faults {
		moved.Faults[i].Witness = change(moved.Faults[i].Witness)
	}
	for i := range moved.Trials {
		trial := &moved.Trials[i]
		trial.Witness, trial.Retries = change(trial.Witness), slices.Clone(trial.Retries)
		for j := range trial.Retries {
			trial.Retries[j] = change(trial.Retries[j])
		}
	}
	return &moved
}
