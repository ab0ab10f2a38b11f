package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/prove"
)

// proveStep tries a proof, and writes one more run for the report. For a batch or C's functions, Out gets a folder
// for each function.
type proveStep struct {
	Program       program
	Lowered       string
	Batched       bool
	Module        string
	Invariants    []string
	Budget        int64
	MaxInputBytes int
	Out           string
}

func (s *proveStep) run(ctx context.Context, env environment) error {
	if err := os.MkdirAll(s.Out, 0o755); err != nil {
		return err
	}
	if s.Program.Functions != "" {
		return s.proveFunctions(ctx, env)
	}
	return eachModule(s.Module, s.Batched, func(stem, module string) error {
		program, err := s.Program.open(filepath.Join(s.Lowered, stem))
		if err != nil {
			return err
		}
		return s.prove(ctx, env, program, module, stem)
	})
}

func (s *proveStep) proveFunctions(ctx context.Context, env environment) error {
	built, err := openFunctions(s.Program.Functions)
	if err != nil {
		return err
	}
	for _, program := range built.each {
		if err := s.prove(ctx, env, program, s.Module, stemOf(program.Scope().Function)); err != nil {
			return err
		}
	}
	return nil
}

func (s *proveStep) prove(ctx context.Context, env environment, program pipeline.Program, module, stem string) error {
	_, err := prove.Run(ctx, env.tools, prove.Options{
		Module: module, Goal: pipeline.GoalOf(program), Invariants: s.Invariants, Budget: s.Budget,
		MaxInputBytes: s.MaxInputBytes, Out: filepath.Join(s.Out, stem),
	})
	return cmp.Or(err, ctx.Err()) // an attempt that was cut short must not be cached
}
