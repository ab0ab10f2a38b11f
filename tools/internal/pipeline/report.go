package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/proc"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/toolchain"
)

// The folders beside a report: each finding's witness, and the inputs that reach new code.
const (
	WitnessFolder = "witnesses"
	CorpusFolder  = "corpus"
)

// ReportOptions describe the last step of a hunt.
type ReportOptions struct {
	// Runs are the output folders of Explore: one, or those of all shards. The hunt is exhausted only
	// if every one is.
	Runs []string
	// Head holds what only the caller knows: the program's name, InputBytes and the budget.
	Head    report.Report
	Engine  Engine
	InRule  bool    // advice names attributes, not flags
	Program Program // optional
	// Replayer runs the witnesses natively. With none, each finding is marked as skipped.
	Replayer *Replayer
	// PassingPaths, if not 0, lowers how many of the paths that passed are run natively.
	PassingPaths int
	// Search is what gave the runs. With it, the paths behind an unconfirmed finding are searched too.
	Search *HuntOptions
	// Dir is the report's folder, which gets WitnessFolder and CorpusFolder; optional.
	Dir string
}

// Report has the native build judge the runs' witnesses, and assembles the report. When ctx ends,
// the findings not yet replayed are marked as skipped. It uses llvm-symbolizer and the tools of BuildNative.
func Report(ctx context.Context, opts ReportOptions) (*report.Report, error) {
	run, err := outcome.Load(opts.Runs...)
	if err != nil {
		return nil, err
	}
	if opts.Program == nil {
		opts.Program = Module{}
	}
	scope := opts.Program.Scope()
	judge := judge{Replayer: opts.Replayer, scope: scope, passing: opts.PassingPaths}
	judge.add(ctx, run)
	behind, err := judge.lookBehind(ctx, opts.Search)
	if err != nil {
		return nil, err
	}
	run = outcome.Merge(run, behind, &outcome.Run{Losses: slices.Concat(judge.unjudged(), scope.Losses), Assumptions: scope.Assumptions})

	result := opts.Head
	result.Engine, result.Dialect, result.Function = opts.Engine.Traits().ReportName, scope.Dialect, scope.Function
	if opts.Replayer != nil || run.Fuzzing != nil {
		result.Unconfined = proc.Unconfined()
	}
	if scope.Bounds != (report.Bounds{}) {
		result.Bounds = &scope.Bounds
	}
	for _, c := range judge.cases {
		if err := opts.describe(&c, scope.Function); err != nil {
			return nil, err
		}
		result.Findings = append(result.Findings, c.Finding)
	}
	for i := range run.Coverage {
		for j := range run.Coverage[i].Functions {
			name := &run.Coverage[i].Functions[j].Name
			*name = opts.Program.SourceName(*name)
		}
	}
	run.Coverage = outcome.MergeCoverage(run.Coverage) // the instances of a template now share a name
	if corpus, err := opts.saveCorpus(); err != nil {
		return nil, err
	} else if run.Fuzzing != nil {
		run.Fuzzing.Corpus = corpus
	}
	result.Conclude(run, opts.situation(run, scope))
	return &result, nil
}

func (opts ReportOptions) situation(run *outcome.Run, scope Scope) outcome.Situation {
	situation := outcome.Situation{
		InRule: opts.InRule, ReadsStream: run.ReadsStream && opts.Head.InputBytes > 0,
		WholeRun: scope.HasFunctions && scope.Function == "", Arguments: scope.Function != "",
	}
	if !opts.Engine.Traits().SolvesAllValues {
		situation.OtherEngine = string(Builtin)
	}
	return situation
}

// describe puts the program's own words in place of symbols and objects, and saves the inputs.
func (opts ReportOptions) describe(c *judged, entry string) error {
	c.Entry = entry
	c.RenameFunctions(opts.Program.SourceName)
	inputs, err := opts.Program.Describe(&c.Finding, c.values)
	if err != nil || opts.Dir == "" || c.values == nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(opts.Dir, WitnessFolder), 0o755); err != nil {
		return err
	}
	// The name comes from the content, so that the parts of a merged report never collide.
	data := c.values.Encode()
	stem := fmt.Sprintf("%s/%s-%d-%.8s", WitnessFolder, c.Class, c.Line, digest(c.Key(), c.Entry, string(data)))
	c.Witness = stem + ".ktest"
	if err := outdir.WriteFile(filepath.Join(opts.Dir, c.Witness), data); err != nil || !c.IsDefect() {
		return err
	}
	for call, input := range inputs {
		if c.InputFile = stem + ".input"; len(inputs) > 1 {
			c.InputFile += strconv.Itoa(call + 1)
		}
		if err := outdir.WriteFile(filepath.Join(opts.Dir, c.InputFile), input); err != nil {
			return err
		}
	}
	return nil
}

// saveCorpus gathers the runs' corpora, whose files are named for their content, and counts them.
func (opts ReportOptions) saveCorpus() (int, error) {
	var names []string
	for _, dir := range opts.Runs {
		entries, err := os.ReadDir(filepath.Join(dir, CorpusFolder))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, err
		}
		for _, entry := range entries {
			names = append(names, entry.Name())
			if opts.Dir == "" {
				continue
			}
			if err := outdir.Copy(filepath.Join(dir, CorpusFolder, entry.Name()), filepath.Join(opts.Dir, CorpusFolder, entry.Name())); err != nil {
				return 0, err
			}
		}
	}
	slices.Sort(names)
	return len(slices.Compact(names)), nil
}

// symbolizer is the tool that gives a native stack its lines.
func symbolizer(tools toolchain.Toolchain) string { return absolute(tools.Bin("llvm-symbolizer")) }
