package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rules_hunt/tools/internal/fuzz"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
)

// The files of a report's folder, beside pipeline.WitnessFolder.
const (
	jsonFile  = "report.json"
	htmlFile  = "report.html"
	sarifFile = "report.sarif"
	textFile  = "report.txt"
)

// program says how to build the hunted program natively.
type program struct {
	Target    string          // the folder of a C target
	Functions string          // or that of functionsStep
	Osprey    pipeline.Module // or else an Osprey program, but for its lowered module
}

// open takes an Osprey program's modules from the files that lowerStep wrote under the stem.
func (p program) open(stem string) (pipeline.Program, error) {
	if p.Functions != "" {
		built, err := openFunctions(p.Functions)
		return built.whole, err
	}
	if p.Target != "" {
		return fuzz.Load(p.Target)
	}
	side, err := pipeline.ReadSide(stem + sideEnding)
	return &pipeline.Osprey{
		Module: p.Osprey, Side: side,
		NativeInputs: func() ([]string, error) { return []string{stem + replayEnding}, nil },
	}, err
}

// reportStep replays the findings of a hunt, or of a batch, and fills the report's folder.
type reportStep struct {
	Program program
	Head    report.Report
	Engine  pipeline.Engine
	Runs    []string // the engine's folder for each shard, and that of the proof
	Lowered string   // lowerStep's Out, for an Osprey program
	Batched bool
	// Search has the modules and the budget of the hunt, for the paths behind an unconfirmed finding.
	Search *pipeline.HuntOptions
	publication
}

func (s *reportStep) run(ctx context.Context, env environment) error {
	var result *report.Report
	var err error
	switch {
	case s.Program.Functions != "":
		result, err = s.reportFunctions(ctx, env)
	case s.Batched:
		result, err = s.reportBatch(ctx, env)
	default:
		result, err = s.reportOne(ctx, env, s.Lowered, s.Runs)
	}
	if err != nil {
		return err
	}
	return s.write(result)
}

func (s *reportStep) reportOne(ctx context.Context, env environment, stem string, runs []string) (*report.Report, error) {
	program, err := s.Program.open(stem)
	if err != nil {
		return nil, err
	}
	replayer := program.Replayer(env.tools)
	defer replayer.Close()
	var search *pipeline.HuntOptions
	if s.Search != nil {
		own := *s.Search
		if search = &own; s.Batched {
			own.Module, own.LongModule = moduleIn(own.Module, filepath.Base(stem)), moduleIn(own.LongModule, filepath.Base(stem))
		}
	}
	return pipeline.Report(ctx, pipeline.ReportOptions{
		Runs: runs, Head: s.Head, Engine: s.Engine, InRule: true, Program: program, Replayer: replayer, Search: search, Dir: s.Out,
	})
}

func (s *reportStep) reportBatch(ctx context.Context, env environment) (*report.Report, error) {
	skips := s.Head
	skips.Engine = s.Engine.Traits().ReportName
	if err := readJSON(filepath.Join(s.Lowered, skippedFile), &skips.Skipped); err != nil {
		return nil, err
	}
	var parts []*report.Report
	err := eachFunction(s.Lowered, sideEnding, func(stem, _ string) error {
		var runs []string
		for _, run := range s.Runs {
			runs = append(runs, filepath.Join(run, stem))
		}
		part, err := s.reportOne(ctx, env, filepath.Join(s.Lowered, stem), runs)
		parts = append(parts, part)
		return err
	})
	if err != nil {
		return nil, err
	}
	return report.Merge(append(parts, &skips)...), nil
}

// combineStep joins the reports of all batches.
type combineStep struct {
	Parts []string // their folders
	publication
}

func (s *combineStep) run(context.Context, environment) error {
	var parts []*report.Report
	for _, folder := range s.Parts {
		part, err := report.Read(filepath.Join(folder, jsonFile))
		if err != nil {
			return err
		}
		parts = append(parts, part)
		if err := copyWitnesses(part, folder, s.Out); err != nil {
			return err
		}
	}
	merged := report.MergeFunctions(parts...)
	slices.SortFunc(merged.Functions, func(a, b report.Function) int { return strings.Compare(a.Function, b.Function) })
	slices.SortFunc(merged.Skipped, func(a, b report.Skipped) int { return strings.Compare(a.Function, b.Function) })
	return s.write(merged)
}

// publication says how a report is written.
type publication struct {
	Suppressions string // a file; optional
	ReplayTarget string
	Out          string
}

// write writes every form of a report. The user's sources are inputs of the action.
func (p publication) write(result *report.Report) error {
	sources := report.DirSources(".")
	result.Fingerprint(sources)
	if p.Suppressions != "" {
		entries, err := report.ReadSuppressions(p.Suppressions)
		if err != nil {
			return err
		}
		result.Suppress(entries)
	}
	// Its test would pass for want of a reproduced finding, and that pass would be cached.
	if err := result.Unjudged(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(p.Out, pipeline.WitnessFolder), 0o755); err != nil {
		return err
	}
	for i := range result.Findings {
		if finding := &result.Findings[i]; finding.IsDefect() {
			finding.Reproduce = fmt.Sprintf("bazel run %s -- %d", p.ReplayTarget, i+1)
		}
	}
	for name, write := range map[string]func(io.Writer) error{
		jsonFile:  func(w io.Writer) error { return report.WriteJSON(w, result) },
		htmlFile:  func(w io.Writer) error { return report.WriteHTML(w, result, sources) },
		sarifFile: func(w io.Writer) error { return report.WriteSARIF(w, result) },
		textFile:  func(w io.Writer) error { return report.WriteText(w, result, report.TextOptions{Sources: sources}) },
	} {
		if err := outdir.Write(filepath.Join(p.Out, name), write); err != nil {
			return err
		}
	}
	return nil
}

// copyReport copies a report's folder, and returns the report.
func copyReport(from, to string) (*report.Report, error) {
	result, err := report.Read(filepath.Join(from, jsonFile))
	if err != nil {
		return nil, err
	}
	for _, name := range []string{jsonFile, htmlFile, sarifFile, textFile} {
		if err := outdir.Copy(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return nil, err
		}
	}
	return result, copyWitnesses(result, from, to)
}

func copyWitnesses(result *report.Report, from, to string) error {
	for _, finding := range result.Findings {
		for _, name := range []string{finding.Witness, finding.InputFile} {
			if name == "" {
				continue
			}
			if err := outdir.Copy(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
				return err
			}
		}
	}
	return nil
}
