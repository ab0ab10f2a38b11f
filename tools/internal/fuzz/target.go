// Package fuzz hunts in C programs and fuzz targets, on top of the steps of package pipeline:
//
//	Import → Link → ClosedCheck → Hunt → pipeline.Report
//	       └→ BuildFuzzer ────────┘
//
// A hybrid hunt runs libFuzzer and the engine in turns, and gives each the other's inputs. Under a
// budget in steps every turn has a fixed seed, run count and step count, so equal hunts give equal
// results. Only a run of the engine that ends by itself makes a hunt exhausted.
package fuzz

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/toolchain"
)

// The files of an imported target's folder.
const (
	targetFile   = "target.json"
	planFile     = "plan.json" // only during the import
	targetModule = "target.bc"
	driverSource = "driver.c"
	huntDriver   = "driver.hunt.bc"
)

// Target is an imported program: a folder with its reachable code and its driver.
type Target struct {
	Plan       *fuzzimport.Plan
	InputBytes int
	Engine     pipeline.Engine
	Code       pipeline.Code // what the native builds link, beside the driver
	Foreign    []string      // as in pipeline.LinkOptions
	Setting    replay.Setting
	Dir        string `json:"-"`
}

// ImportOptions describe an import.
type ImportOptions struct {
	fuzzimport.Options
	Code       pipeline.Code // with its bitcode, and compiled with Options.CompileFlags
	Setting    replay.Setting
	Provenance fuzzimport.Provenance
	// Stored is the path of a driver to use as it is, with the shim beside it; optional.
	Stored string
	// NativeDrivers compiles each native build of the driver now, so that later steps need only link.
	NativeDrivers bool
	Engine        pipeline.Engine
	Out           string
}

// Import fills the folder Out. It uses llvm-nm, llvm-link, opt and clang.
func Import(ctx context.Context, tools toolchain.Toolchain, opts ImportOptions) (*Target, error) {
	t := &Target{InputBytes: opts.Provenance.InputBytes, Engine: opts.Engine, Code: opts.Code, Setting: opts.Setting, Dir: opts.Out}
	starts := []string{cmp.Or(opts.Entry, fuzzimport.DefaultEntry), "main"}
	var err error
	if t.Foreign, err = t.Code.Resolve(ctx, tools, starts, []string{opts.Init, opts.Cleanup}); err != nil {
		return nil, err
	}
	if len(t.Code.Modules()) == 0 {
		return nil, fmt.Errorf("no entry point: no C or C++ source defines %s or main", starts[0])
	}
	t.Setting.Libraries = t.Code.SharedLibraries()
	if err := t.trim(ctx, tools, opts.Options); err != nil {
		return nil, err
	}
	if err := t.writeSources(opts); err != nil {
		return nil, err
	}
	builds := map[pipeline.Build]string{pipeline.ForEngine: t.path(huntDriver)}
	if opts.NativeDrivers {
		for build := range driverFlags {
			builds[build] = t.driverObject(build)
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	for build, out := range builds {
		driver := t.driver(build)
		group.Go(func() error {
			return pipeline.CompileC(ctx, tools, pipeline.CompileOptions{Source: driver.Source, Dir: driver.Dir, Flags: driver.Flags, Build: build, Out: out})
		})
	}
	return t, group.Wait()
}

// trim makes the plan, and writes as much of the code as that can reach.
func (t *Target) trim(ctx context.Context, tools toolchain.Toolchain, options fuzzimport.Options) error {
	if err := os.MkdirAll(t.Dir, 0o755); err != nil {
		return err
	}
	type trimming struct {
		Options fuzzimport.Options
		Wrapped []string
	}
	plan, outputs := t.path(planFile), []string{t.path(planFile), t.path(targetModule)}
	err := pipeline.Remember(tools, trimming{options, t.Code.Wrapped()}, t.Code.Modules(), outputs, func() error {
		module, err := pipeline.Join(ctx, tools, t.Code.Modules())
		if err != nil {
			return err
		}
		t.Code.ApplyWraps(module, fuzzimport.HuntWrap)
		made, err := fuzzimport.NewPlan(options, fuzzimport.Inspect(module))
		if err != nil {
			return err
		}
		text, err := json.Marshal(made)
		return errors.Join(err, outdir.WriteFile(plan, text), pipeline.Trim(ctx, tools, module, made.Roots(), t.path(targetModule)))
	})
	if err != nil {
		return err
	}
	return errors.Join(readJSON(plan, &t.Plan), os.Remove(plan))
}

func (t *Target) writeSources(opts ImportOptions) error {
	driver, err := t.Plan.Driver(opts.Provenance)
	if err != nil {
		return err
	}
	shim := fuzzimport.Shim
	if opts.Stored != "" {
		if driver, err = os.ReadFile(opts.Stored); err != nil {
			return err
		}
		if shim, err = os.ReadFile(filepath.Join(filepath.Dir(opts.Stored), fuzzimport.ShimName)); err != nil {
			return err
		}
	}
	description, err := json.Marshal(t)
	if err != nil {
		return err
	}
	for name, content := range map[string][]byte{driverSource: driver, fuzzimport.ShimName: shim, targetFile: description} {
		if err := outdir.WriteFile(t.path(name), content); err != nil {
			return err
		}
	}
	return nil
}

// Load opens the folder that Import filled.
func Load(dir string) (*Target, error) {
	t := &Target{Dir: dir}
	return t, readJSON(t.path(targetFile), t)
}

func readJSON[T any](path string, into *T) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

func (t *Target) path(name string) string { return filepath.Join(t.Dir, name) }

// Driver is the path of the driver's source.
func (t *Target) Driver() string { return t.path(driverSource) }

// LinkOptions describe the module to hunt.
func (t *Target) LinkOptions() pipeline.LinkOptions {
	return pipeline.LinkOptions{
		Inputs: []string{t.path(huntDriver), t.path(targetModule)}, InputBytes: t.InputBytes, Engine: t.Engine,
		Wrap: fuzzimport.HuntWrap, Foreign: t.Foreign, Setting: t.Setting,
	}
}
