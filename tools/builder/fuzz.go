package main

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strconv"

	"rules_hunt/tools/internal/fuzz"
	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
)

// importStep fills the folder of a C target, which the link, report and replay steps take as Target.
type importStep struct {
	fuzz.ImportOptions
	Sources []string // the harness's own, for the driver's header
	// Plan gets all that the hunt needs to know of the target. The folder changes with every edit
	// to a source, and would rerun the hunt.
	Plan string
}

func (s *importStep) run(ctx context.Context, env environment) error {
	for _, path := range s.Sources {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		s.Provenance.Sources = append(s.Provenance.Sources, fuzzimport.Source{Name: path, Content: content})
	}
	s.Provenance.Command = slices.Concat(s.Sources, []string{"--input-bytes", strconv.Itoa(s.Provenance.InputBytes)}, s.Args())
	target, err := fuzz.Import(ctx, env.tools, s.ImportOptions)
	if err != nil {
		return err
	}
	target.Code = pipeline.Code{} // a new source would change it
	plan, err := json.Marshal(target)
	if err != nil {
		return err
	}
	return outdir.WriteFile(s.Plan, plan)
}

// fuzzerStep links a target with libFuzzer. Out is empty if libFuzzer cannot feed the target.
type fuzzerStep struct {
	Target, Out string
	Build       pipeline.Build
}

func (s *fuzzerStep) run(ctx context.Context, env environment) error {
	target, err := fuzz.Load(s.Target)
	if err != nil {
		return err
	}
	if !target.Plan.Fuzzable() {
		return outdir.WriteFile(s.Out, nil)
	}
	return target.BuildFuzzerAs(ctx, env.tools, s.Build, s.Out)
}

// fuzzing is what the hunt of a C target has beside the engine's options.
type fuzzing struct {
	Plan          string // from importStep
	Fuzzer        string // from fuzzerStep; optional
	Corpus, Dicts []string
}

func (f *fuzzing) hunt(ctx context.Context, env environment, search pipeline.HuntOptions) error {
	var target fuzz.Target
	if err := readJSON(f.Plan, &target); err != nil {
		return err
	}
	options := fuzz.HuntOptions{HuntOptions: search, Corpus: f.Corpus, Dicts: f.Dicts}
	if f.Fuzzer != "" {
		options.Fuzzer = func() (string, error) { return f.Fuzzer, nil }
	}
	return target.Hunt(ctx, env.tools, options)
}
