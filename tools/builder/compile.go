package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/selection"
)

type runtimeStep struct{ pipeline.RuntimeOptions }

func (s *runtimeStep) run(ctx context.Context, env environment) error {
	return pipeline.BuildRuntime(ctx, env.tools, s.RuntimeOptions)
}

type compileStep struct {
	pipeline.CompileOptions
	Harness *fuzzimport.Options // set for a fuzz target's own sources, which may use their fuzzer's macros
	Fuzzing bool
}

func (s *compileStep) run(ctx context.Context, env environment) error {
	if s.Harness != nil {
		s.Flags = append(s.Harness.CompileFlags(), s.Flags...)
	}
	if s.Fuzzing {
		s.Flags = append([]string{pipeline.FuzzingMode}, s.Flags...)
	}
	return pipeline.CompileC(ctx, env.tools, s.CompileOptions)
}

type nativeStep struct{ pipeline.NativeOptions }

func (s *nativeStep) run(ctx context.Context, env environment) error {
	return pipeline.BuildNative(ctx, env.tools, s.NativeOptions)
}

type mergeStep struct {
	Inputs []string
	Out    string
}

func (s *mergeStep) run(ctx context.Context, env environment) error {
	return pipeline.Merge(ctx, env.tools, s.Inputs, s.Out)
}

// typecheckStep writes the empty file Out if an Osprey library is well typed.
type typecheckStep struct {
	Source osprey.Source
	Out    string
}

func (s *typecheckStep) run(context.Context, environment) error {
	if _, err := osprey.Check(s.Source); err != nil {
		return err
	}
	return outdir.WriteFile(s.Out, nil)
}

// lowerStep checks an Osprey program and lowers it. In Symbolic mode it writes the files of a
// hunt under the stem Out, or those of each function of Batch in the folder Out.
type lowerStep struct {
	Source   osprey.Source
	Options  osprey.Options
	Batch    *batch
	Patterns selection.Patterns // which functions the batches hold
	HasC     bool               // for a native run: there is C code that may stand in for the libraries that the program names
	Out      string
}

func (s *lowerStep) run(context.Context, environment) error {
	program, err := osprey.Check(s.Source)
	switch {
	case err != nil:
		return err
	case s.Options.Mode == osprey.Native:
		if err := pipeline.RefuseLibraries(program.Links); err != nil && !s.HasC {
			return err
		}
		_, err := pipeline.Lower(program, pipeline.LowerOptions{Options: s.Options, Out: s.Out})
		return err
	case s.Batch != nil:
		return s.lowerBatch(program)
	}
	return lowerForHunt(program, s.Options, s.Out)
}

func (s *lowerStep) lowerBatch(program *osprey.Program) error {
	if err := os.MkdirAll(s.Out, 0o755); err != nil {
		return err
	}
	chosen, err := s.Patterns.Choose(program.Functions(s.Options))
	if err != nil {
		return err
	}
	var skipped []report.Skipped
	for _, function := range chosen {
		options := s.Options
		options.Fn = function.Name
		switch {
		case !s.Batch.holds(function.Name):
		case function.Skip != "":
			skipped = append(skipped, report.Skipped{Function: function.Name, Reason: function.Skip})
		default:
			if err := lowerForHunt(program, options, filepath.Join(s.Out, stemOf(function.Name))); err != nil {
				return err
			}
		}
	}
	text, err := json.Marshal(skipped)
	if err != nil {
		return err
	}
	return outdir.WriteFile(filepath.Join(s.Out, skippedFile), text)
}

func lowerForHunt(program *osprey.Program, options osprey.Options, stem string) error {
	symbolic := pipeline.LowerOptions{Options: options, Out: stem + symbolicEnding, SideOut: stem + sideEnding}
	if _, err := pipeline.Lower(program, symbolic); err != nil {
		return err
	}
	options.Mode = osprey.Replay
	_, err := pipeline.Lower(program, pipeline.LowerOptions{Options: options, Out: stem + replayEnding})
	return err
}
