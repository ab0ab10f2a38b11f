package fuzz

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/toolchain"
)

// HuntOptions describe the hunt of a target. The budget is that of all turns together.
type HuntOptions struct {
	pipeline.HuntOptions
	Corpus []string // files and folders of raw inputs
	Dicts  []string // libFuzzer's dictionaries
	// Fuzzer returns the binary from BuildFuzzer, and is called when it is first needed.
	// With none, the engine hunts alone.
	Fuzzer func() (string, error) `json:"-"`
}

// hunt is the state of one call of Hunt.
type hunt struct {
	*Target
	HuntOptions
	tools    toolchain.Toolchain
	meter    meter
	deadline time.Time // zero without a budget in time

	given   corpus // the user's inputs
	corpus  corpus // those, and all that reached new code
	crashes corpus // those on which libFuzzer failed

	folders int
	// evidence merges the samples of all runs. What they left unfinished does not count.
	evidence *outcome.Run
	// decisive is the run that explored within the bound, and so speaks for the paths.
	decisive *outcome.Run
}

// Hunt explores the target, and saves the outcome and the corpus in the folder Out. Its errors are
// those of pipeline.Hunt.
func (t *Target) Hunt(ctx context.Context, tools toolchain.Toolchain, opts HuntOptions) error {
	h := &hunt{Target: t, HuntOptions: opts, tools: tools, given: corpus{}, meter: meter{show: opts.Progress}, crashes: corpus{}, evidence: &outcome.Run{}}
	h.Leaks = t.Scope().Leaks
	if opts.MaxTime > 0 {
		h.deadline = time.Now().Add(opts.MaxTime)
	}
	words, err := readDictionaries(opts.Dicts)
	if err != nil {
		return err
	}
	if err := h.given.addFiles(opts.Corpus...); err != nil {
		return err
	}
	h.corpus = maps.Clone(h.given)

	isHybrid := opts.Fuzzer != nil && t.Plan.Fuzzable() && t.InputBytes > 0 && opts.Shard == 0 && !opts.OnlySeeds
	if isHybrid {
		err = h.runHybrid(ctx, words)
	} else if opts.Shard == 0 {
		err = h.tryNatively(h.given.longerThan(t.InputBytes), outcome.FromCorpus)
	}
	// Shards agree on their parts of the path tree only if they start from the same seeds.
	if err == nil && (!isHybrid || opts.Shards > 1) {
		err = h.exploreAlone(ctx, isHybrid)
	}
	return errors.Join(err, h.save(ctx))
}

func (h *hunt) exploreAlone(ctx context.Context, afterHybrid bool) error {
	search := h.HuntOptions.HuntOptions
	if afterHybrid {
		search.LongModule = ""
	}
	search.Out = h.newFolder()
	search.Seeds = slices.Concat(search.Seeds, h.witnesses(h.given, h.InputBytes))
	search.LongSeeds = h.witnesses(h.given.longerThan(h.InputBytes), pipeline.MaxInputBytes)
	run, err := pipeline.Explore(ctx, h.tools, search)
	if run == nil {
		return err
	}
	h.decisive = run
	return errors.Join(err, h.keep(run.Sample()))
}

func (h *hunt) newFolder() string {
	h.folders++
	return filepath.Join(h.Out, fmt.Sprintf("run%02d", h.folders))
}

// keep makes a run's sample part of the hunt's result.
func (h *hunt) keep(sample *outcome.Run) error {
	h.evidence = outcome.Merge(h.evidence, sample)
	found, err := h.harvest(sample)
	maps.Copy(h.corpus, found)
	return err
}

// tryNatively leaves inputs for the native build to judge, each whole and in a process of its own.
func (h *hunt) tryNatively(inputs corpus, origin outcome.Origin) error {
	for i, name := range inputs.names() {
		sequences := [][][]byte{{inputs[name]}}
		if origin == outcome.FromFuzzer && len(h.crashes)+i < mostHistories {
			sequences = append(sequences, h.histories(inputs[name])...)
		}
		var paths []string
		for attempt, calls := range sequences {
			file := fmt.Sprintf("trials/%s.%d.ktest", name, attempt)
			longest := len(slices.MaxFunc(calls, func(a, b []byte) int { return len(a) - len(b) }))
			if err := save(h.Out, file, h.Plan.Witness(max(h.InputBytes, longest), calls...).Encode()); err != nil {
				return err
			}
			paths = append(paths, filepath.Join(h.Out, file))
		}
		h.evidence.Trials = append(h.evidence.Trials, outcome.Trial{Witness: paths[0], Origin: origin, Retries: paths[1:]})
	}
	return nil
}

// The first few crashes are tried again after earlier inputs, of which there are at most mostRepeats.
const mostHistories, mostRepeats = 4, 256

// histories guesses at the calls of a process in which libFuzzer saw an input fail, in case the
// failure needs the state that earlier inputs left behind. Only an entry function is called again.
func (h *hunt) histories(input []byte) [][][]byte {
	if h.Plan.Channel != fuzzimport.Call {
		return nil
	}
	earlier := h.corpus.list(h.corpus.names())
	earlier = earlier[:min(len(earlier), mostRepeats)]
	return [][][]byte{{input, input}, append(earlier, input), slices.Repeat([][]byte{input}, mostRepeats)}
}

func (h *hunt) save(ctx context.Context) error {
	// The decisive run's evidence is in already, so only its account of the paths is added.
	account := &outcome.Run{Losses: []outcome.Loss{{Kind: outcome.LossInterrupted}}}
	if run := h.decisive; run != nil {
		account = run.Account()
	}
	run := outcome.Merge(h.evidence, account)
	// A turn's own limits are no reason that the user could act on.
	switch {
	case ctx.Err() != nil:
		run.Relabel(outcome.LossSteps, outcome.LossInterrupted)
	case h.FirstFinding && h.failed():
		run.Relabel(outcome.LossSteps, outcome.LossFirstFinding)
		run.Relabel(outcome.LossInterrupted, outcome.LossFirstFinding)
	case h.MaxSteps == 0 || h.timeLeft() <= 0:
		run.Relabel(outcome.LossSteps, outcome.LossTime)
	}
	if err := h.corpus.without(h.crashes).write(filepath.Join(h.Out, pipeline.CorpusFolder)); err != nil {
		return err
	}
	return run.Save(h.Out)
}

func (h *hunt) failed() bool { return h.evidence.HasDefect() || len(h.crashes) > 0 }

// goesLong reports whether the hunt goes on past the bound on inputs.
func (h *hunt) goesLong() bool { return h.LongModule != "" }

// longest is the length of the longest input that the hunt may make.
func (h *hunt) longest() int {
	if h.goesLong() {
		return pipeline.MaxInputBytes
	}
	return h.InputBytes
}

// timeLeft keeps back a part of the budget, for the engine to follow libFuzzer's last inputs.
func (h *hunt) timeLeft() time.Duration {
	if h.deadline.IsZero() {
		return unlimited
	}
	return time.Until(h.deadline) - h.MaxTime/40
}
