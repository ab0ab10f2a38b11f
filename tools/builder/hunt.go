package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"rules_hunt/tools/internal/fuzz"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
)

// linkStep makes the module to hunt. Given Lowered, the folder of a batch, it fills the folder Out
// with a module for each function.
type linkStep struct {
	pipeline.LinkOptions
	LinkFlags []string // the user's, for an Osprey program
	Lowered   string
	Target    string // the folder of a C target, which decides the inputs
	Functions string // the folder of functionsStep, which decides them too
}

func (s *linkStep) run(ctx context.Context, env environment) error {
	s.Wrap = pipeline.Code{LinkFlags: s.LinkFlags}.Wrapped()
	if s.Target != "" {
		target, err := fuzz.Load(s.Target)
		if err != nil {
			return err
		}
		link := target.LinkOptions()
		link.AllowUndefined, link.Out, link.LongOut = s.AllowUndefined, s.Out, s.LongOut
		s.LinkOptions = link
	}
	if s.Functions != "" {
		built, err := openFunctions(s.Functions)
		if err != nil {
			return err
		}
		link := built.whole.LinkOptions()
		// What one function lacks must not stop the others.
		link.Engine, link.AllowUndefined, link.Out = s.Engine, true, s.Out
		s.LinkOptions = link
	}
	if s.Lowered == "" {
		return pipeline.Link(ctx, env.tools, s.LinkOptions)
	}
	for _, folder := range []string{s.Out, cmp.Or(s.LongOut, s.Out)} {
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return err
		}
	}
	return eachFunction(s.Lowered, symbolicEnding, func(stem, path string) error {
		options := s.LinkOptions
		options.Inputs, options.Out = slices.Concat([]string{path}, s.Inputs), filepath.Join(s.Out, stem+moduleEnding)
		options.LongOut = moduleIn(s.LongOut, stem)
		return pipeline.Link(ctx, env.tools, options)
	})
}

// checkStep writes the empty file Out if Module, or each module of a batch, is closed.
type checkStep struct {
	Module  string
	Batched bool
	Engine  pipeline.Engine
	Out     string
}

func (s *checkStep) run(ctx context.Context, env environment) error {
	check := func(_, module string) error { return pipeline.ClosedCheck(ctx, env.tools, module, s.Engine) }
	if err := eachModule(s.Module, s.Batched, check); err != nil {
		return err
	}
	return outdir.WriteFile(s.Out, nil)
}

// huntStep runs the engine. For a batch, Out gets a folder for each function.
type huntStep struct {
	pipeline.HuntOptions
	Batched         bool
	BackstopSeconds int
	SeedFiles       []string `json:"Seeds"` // .ktest files
	Fuzzing         *fuzzing // for a C target
	Entries         string   // from functionsStep
}

func (s *huntStep) run(ctx context.Context, env environment) error {
	s.Backstop = time.Duration(s.BackstopSeconds) * time.Second
	for _, path := range s.SeedFiles {
		seed, err := ktest.Read(path)
		if err != nil {
			return err
		}
		s.Seeds = append(s.Seeds, seed)
	}
	if s.Entries != "" {
		return s.huntEntries(ctx, env)
	}
	if s.Fuzzing != nil {
		return s.Fuzzing.hunt(ctx, env, s.HuntOptions)
	}
	return eachModule(s.Module, s.Batched, func(stem, module string) error {
		options := s.HuntOptions
		options.Module, options.Out = module, filepath.Join(s.Out, stem)
		options.LongModule = moduleIn(s.LongModule, stem)
		_, err := pipeline.Explore(ctx, env.tools, options)
		return err
	})
}

// moduleIn is a function's module in a batch's folder. Without a batch or a folder it is the path as it is.
func moduleIn(path, stem string) string {
	if path == "" || stem == "" {
		return path
	}
	return filepath.Join(path, stem+moduleEnding)
}

func eachModule(module string, batched bool, visit func(stem, path string) error) error {
	if batched {
		return eachFunction(module, moduleEnding, visit)
	}
	return visit("", module)
}
