package fuzz

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"rules_hunt/tools/internal/finding"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/toolchain"
)

// HuntOptions describe the hunt of a target. The budget is that of all rounds together.
type HuntOptions struct {
	pipeline.HuntOptions
	Corpus []string // files and folders of raw inputs
	Dicts  []string // libFuzzer's dictionaries
	// Fuzzer returns the binary from BuildFuzzer, and is called when it is first needed.
	// With none, the engine hunts alone.
	Fuzzer func() (string, error) `json:"-"`
}

// The entries of a hunt's folder, beside the engine's runs.
const (
	summaryFile   = "hunt.json"
	crashesFolder = "crashes" // inputs that failed under libFuzzer and not under the engine
)

// summary says what a hunt's folder holds.
type summary struct {
	Runs []string
	// Decisive is the last run that explored. The others add findings and coverage, but what they
	// left unfinished does not count.
	Decisive string
	Fuzzing  *report.Fuzzing
	Warning  string // why libFuzzer took no part
	// OutOfTime says that the clock ended the hunt, though the last run may have ended with its round.
	OutOfTime bool
}

// hunt is the state of one call of Hunt.
type hunt struct {
	*Target
	HuntOptions
	summary
	tools    toolchain.Toolchain
	scratch  string
	deadline time.Time // zero without a budget in time
	given    corpus    // the user's inputs
	corpus   corpus    // those, and all that reached new code
	spare    corpus    // the part of that which reaches no edge of its own, and which the engine is spared
	followed corpus    // the inputs that the engine has been given
	crashes  corpus
	spent    pipeline.Progress
	failed   bool // a defect is known
}

// Hunt explores the target and fills the folder Out. Its errors are those of pipeline.Hunt.
func (t *Target) Hunt(ctx context.Context, tools toolchain.Toolchain, opts HuntOptions) error {
	h := &hunt{Target: t, HuntOptions: opts, tools: tools, given: corpus{}, followed: corpus{}, crashes: corpus{}}
	h.Leaks = t.Plan.Leaks
	if opts.MaxTime > 0 {
		h.deadline = time.Now().Add(opts.MaxTime)
	}
	dictionary, err := readDictionaries(opts.Dicts)
	if err != nil {
		return err
	}
	if err := h.given.addFiles(t.InputBytes, opts.Corpus...); err != nil {
		return err
	}
	h.corpus = maps.Clone(h.given)
	if h.scratch, err = os.MkdirTemp("", "hunt-fuzz-"); err != nil {
		return err
	}
	defer os.RemoveAll(h.scratch)
	if h.scratch, err = filepath.Abs(h.scratch); err != nil {
		return err
	}

	hybrid := opts.Fuzzer != nil && t.Plan.Fuzzable() && t.InputBytes > 0 && opts.Shard == 0
	if hybrid {
		err = h.alternate(ctx, &fuzzer{inputBytes: t.InputBytes, dictionary: dictionary, scratch: h.scratch})
	}
	// Shards agree on their parts of the path tree only if they start from the same seeds.
	if err == nil && (!hybrid || opts.Shards > 1) {
		var run *engineRun
		if run, err = h.runEngine(ctx, opts.HuntOptions, t.witnesses(h.given)); run != nil {
			err = errors.Join(err, h.keep(run, true))
		}
	}
	return errors.Join(err, h.save())
}

// engineRun is one finished run of the engine, in the scratch folder.
type engineRun struct {
	*finding.Run
	dir string
}

// steps is the run's cost in the unit of the engine's budget.
func (r *engineRun) steps() uint64 { return max(r.Explored.Steps, r.Explored.Instructions) }

func (r *engineRun) hasDefect() bool {
	return slices.ContainsFunc(r.Defects, func(witnesses []finding.Witness) bool { return witnesses[0].IsDefect() })
}

// whole reports whether every path was followed to its end, so that no further round can find more.
func (r *engineRun) whole() bool {
	return len(r.Incomplete) == 0 &&
		!slices.ContainsFunc(r.Defects, func(witnesses []finding.Witness) bool { return !witnesses[0].IsDefect() })
}

// runEngine returns the run, if it left anything to read, beside any error.
func (h *hunt) runEngine(ctx context.Context, search pipeline.HuntOptions, seeds []*ktest.Test) (*engineRun, error) {
	dir, err := os.MkdirTemp(h.scratch, "engine")
	if err != nil {
		return nil, err
	}
	search.Out, search.Leaks = filepath.Join(dir, "out"), h.Leaks
	if len(seeds) > 0 {
		search.SeedDirs = append(slices.Clone(search.SeedDirs), filepath.Join(dir, "seeds"))
		if err := writeSeeds(filepath.Join(dir, "seeds"), seeds); err != nil {
			return nil, err
		}
	}
	if show, before := search.Progress, h.spent; show != nil {
		search.Progress = func(p pipeline.Progress) {
			show(pipeline.Progress{Steps: before.Steps + p.Steps, Paths: before.Paths + p.Paths,
				Covered: max(before.Covered, p.Covered), Errors: max(before.Errors, p.Errors)})
		}
	}
	huntErr := pipeline.Hunt(ctx, h.tools, search)
	if crash := (*pipeline.CrashError)(nil); huntErr != nil && !errors.As(huntErr, &crash) {
		return nil, huntErr
	}
	run, err := finding.Read(search.Out)
	if err != nil {
		return nil, err
	}
	return &engineRun{run, search.Out}, huntErr
}

// keep makes a run part of the hunt's result.
func (h *hunt) keep(run *engineRun, decisive bool) error {
	name := fmt.Sprintf("run%02d", len(h.Runs)+1)
	if err := os.CopyFS(filepath.Join(h.Out, name), os.DirFS(run.dir)); err != nil {
		return err
	}
	if h.Runs = append(h.Runs, name); decisive {
		h.Decisive = name
	}
	h.failed = h.failed || run.hasDefect()
	h.spent.Steps += run.steps()
	h.spent.Paths += run.Explored.Paths
	h.spent.Errors = max(h.spent.Errors, uint64(len(run.Defects)))
	for _, point := range run.Progress {
		h.spent.Covered = max(h.spent.Covered, point.Covered)
	}
	found, err := h.harvest(run.dir)
	maps.Copy(h.corpus, found)
	maps.Copy(h.followed, found)
	return err
}

func (h *hunt) save() error {
	text, err := json.Marshal(h.summary)
	if err != nil {
		return err
	}
	if err := h.corpus.without(h.crashes).write(filepath.Join(h.Out, CorpusFolder)); err != nil {
		return err
	}
	return outdir.WriteFile(filepath.Join(h.Out, summaryFile), text)
}
