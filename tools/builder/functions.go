package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"rules_hunt/tools/internal/cfn"
	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/same"
	"rules_hunt/tools/internal/selection"
)

// functionsStep fills a folder for the hunts of C functions, or for a comparison in any language.
// The functions share one module and one native build.
type functionsStep struct {
	Patterns selection.Patterns
	C        *cfn.Options
	Osprey   *struct {
		same.Osprey
		Source, OldSource osprey.Source
	}
	Out string
	// Entries gets all that the hunt needs to know. The folder changes with every edit to a source, and would rerun it.
	Entries string
}

const rosterFile = "functions.json"

// roster is what the folder says of its functions.
type roster struct {
	All, Chosen []selection.Function
	IsOne       bool // one function was asked for by name, so the report has no rows
	IsCompared  bool
	Osprey      *same.Osprey
}

// entry is where the hunt of one function starts.
type entry struct {
	Name, Symbol    string
	Leaks, Compares bool
}

func (s *functionsStep) run(ctx context.Context, env environment) (err error) {
	r := roster{IsOne: s.Patterns.One() != "", IsCompared: s.C == nil || s.C.Old != nil}
	var build func(names []string) error
	if s.C != nil {
		s.C.Patterns, s.C.Dir, s.C.NativeObjects = s.Patterns, s.Out, true
		suite, err := cfn.Open(ctx, env.tools, *s.C)
		if err != nil {
			return err
		}
		if start := suite.Start(); start != nil {
			s.Patterns.Only, r.IsOne = start, true
		}
		r.All, build = suite.Functions(), func(names []string) error { return suite.Build(ctx, env.tools, names) }
	} else {
		r.Osprey = &s.Osprey.Osprey
		if r.Osprey.New.Program, err = osprey.Check(s.Osprey.Source); err != nil {
			return err
		}
		if r.Osprey.Old.Program, err = osprey.Check(s.Osprey.OldSource); err != nil {
			return err
		}
		r.All, build = r.Osprey.Functions(), func(names []string) error { return r.Osprey.Build(ctx, env.tools, names, s.Out) }
	}
	if r.Chosen, err = s.Patterns.Choose(r.All); err != nil {
		return err
	}
	var names []string
	for _, f := range r.Chosen {
		if f.Skip == "" {
			names = append(names, f.Name)
		}
	}
	if err := build(names); err != nil {
		return err
	}
	if err := writeJSON(filepath.Join(s.Out, rosterFile), r); err != nil {
		return err
	}
	return s.writeEntries()
}

func (s *functionsStep) writeEntries() error {
	built, err := openFunctions(s.Out)
	if err != nil {
		return err
	}
	var entries []entry
	for _, p := range built.each {
		entries = append(entries, entry{p.Scope().Function, p.LinkOptions().Entry, p.Scope().Leaks, p.Scope().Arbiter != nil})
	}
	return writeJSON(s.Entries, entries)
}

func writeJSON[T any](path string, value T) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return outdir.WriteFile(path, text)
}

// functions is a folder that functionsStep has filled.
type functions struct {
	roster
	whole pipeline.Program
	each  []pipeline.Program
}

func openFunctions(folder string) (f functions, err error) {
	if err := readJSON(filepath.Join(folder, rosterFile), &f.roster); err != nil {
		return f, err
	}
	if f.Osprey != nil {
		f.whole, f.each = f.Osprey.Programs()
		return f, nil
	}
	suite, err := cfn.Load(folder)
	if err == nil {
		f.whole, f.each = suite.Programs()
	}
	return f, err
}

// huntEntries gives each function a folder in Out. The shards divide the functions, or the paths of a single one.
func (s *huntStep) huntEntries(ctx context.Context, env environment) error {
	var entries []entry
	if err := readJSON(s.Entries, &entries); err != nil {
		return err
	}
	options := s.HuntOptions
	if len(entries) > 1 {
		own := batch{s.Shard, max(s.Shards, 1)}
		entries = slices.DeleteFunc(entries, func(e entry) bool { return !own.holds(e.Name) })
		options.Shard, options.Shards, options.MaxTime = 0, 0, s.MaxTime/time.Duration(max(len(entries), 1))
	}
	for _, e := range entries {
		options.Entry, options.Leaks, options.Compares, options.Out = e.Symbol, e.Leaks, e.Compares, filepath.Join(s.Out, stemOf(e.Name))
		if _, err := pipeline.Explore(ctx, env.tools, options); err != nil {
			return fmt.Errorf("in function %s: %w", e.Name, err)
		}
	}
	return os.MkdirAll(s.Out, 0o755)
}

// passingPaths is how many paths that passed are run natively for each of several functions.
const passingPaths = 4

func (s *reportStep) reportFunctions(ctx context.Context, env environment) (*report.Report, error) {
	built, err := openFunctions(s.Program.Functions)
	if err != nil {
		return nil, err
	}
	replayer := built.whole.Replayer(env.tools)
	defer replayer.Close()
	head := s.Head
	head.Engine = s.Engine.Traits().ReportName
	parts := []*report.Report{&head}
	for _, f := range built.Chosen {
		if f.Skip != "" {
			head.Skipped = append(head.Skipped, report.Skipped{Function: f.Name, Reason: f.Skip})
		}
	}
	for _, p := range built.each {
		search := *s.Search
		search.Entry = p.LinkOptions().Entry
		opts := pipeline.ReportOptions{Head: s.Head, Engine: s.Engine, InRule: true, Program: p, Replayer: replayer, Search: &search, Dir: s.Out}
		for _, shard := range s.Runs {
			if _, err := os.Stat(filepath.Join(shard, stemOf(p.Scope().Function))); err == nil {
				opts.Runs = append(opts.Runs, filepath.Join(shard, stemOf(p.Scope().Function)))
			}
		}
		if len(opts.Runs) == 0 {
			return nil, fmt.Errorf("no shard has hunted %s", p.Scope().Function)
		}
		if built.IsOne {
			return pipeline.Report(ctx, opts)
		}
		opts.PassingPaths = passingPaths
		part, err := pipeline.Report(ctx, opts)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	merged := report.MergeFunctions(parts...)
	if built.IsCompared {
		same.Finish(merged, built.All)
	}
	return merged, nil
}
