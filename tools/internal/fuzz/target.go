// Package fuzz hunts in C programs and fuzz targets, on top of the steps of package pipeline:
//
//	Import → Link → ClosedCheck → Hunt → pipeline.Report
//	       └→ BuildFuzzer ────────┘
//
// A hybrid hunt runs libFuzzer and the engine in rounds, and gives each the other's inputs. Every
// round has a fixed seed, run count and step budget, so equal hunts give equal results. Only a run
// of the engine that ends by itself makes a hunt exhausted.
package fuzz

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/toolchain"
)

// The files of an imported target's folder.
const (
	targetFile   = "target.json"
	targetModule = "target.bc"
	driverSource = "driver.c"
	huntDriver   = "driver.hunt.bc"
	replayDriver = "driver.replay.bc"
	fuzzerDriver = "driver.fuzzer.bc"
)

// Target is an imported program: a folder with its reachable code and each build of its driver.
type Target struct {
	Plan       *fuzzimport.Plan
	InputBytes int
	Engine     pipeline.Engine
	Dir        string `json:"-"`
}

// ImportOptions describe an import.
type ImportOptions struct {
	fuzzimport.Options
	Modules    []string // the target and its support files, compiled with Options.CompileFlags
	Provenance fuzzimport.Provenance
	// Stored is the path of a driver to use as it is, with the shim beside it; optional.
	Stored string
	Engine pipeline.Engine
	Out    string
}

// Import fills the folder Out. It uses llvm-link, opt and clang.
func Import(ctx context.Context, tools toolchain.Toolchain, opts ImportOptions) (*Target, error) {
	module, err := pipeline.Join(ctx, tools, opts.Modules)
	if err != nil {
		return nil, err
	}
	t := &Target{InputBytes: opts.Provenance.InputBytes, Engine: opts.Engine, Dir: opts.Out}
	if t.Plan, err = fuzzimport.NewPlan(opts.Options, fuzzimport.Inspect(module)); err != nil {
		return nil, err
	}
	if err := t.writeSources(opts); err != nil {
		return nil, err
	}
	builds := map[string][]string{huntDriver: t.Engine.Traits().DriverFlags, replayDriver: {fuzzimport.ForReplay}, fuzzerDriver: {fuzzimport.ForFuzzer}}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return pipeline.Trim(ctx, tools, module, t.Plan.Roots(), t.path(targetModule)) })
	for out, flags := range builds {
		// Named as part of the runtime, the driver is never taken for the user's code.
		flags = append(flags, "-w", "-ffile-prefix-map=./="+outcome.RuntimePrefix+"fuzz/")
		group.Go(func() error {
			return pipeline.CompileC(ctx, tools, pipeline.CompileOptions{Source: "./" + driverSource, Dir: t.Dir, Flags: flags, Out: t.path(out)})
		})
	}
	return t, group.Wait()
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
	if err := os.MkdirAll(t.Dir, 0o755); err != nil {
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
		Wrap: fuzzimport.HuntWrap,
	}
}

// Replayer runs witnesses on the native target. Close it.
func (t *Target) Replayer(tools toolchain.Toolchain) *pipeline.Replayer {
	return &pipeline.Replayer{Tools: tools, Native: pipeline.NativeOptions{
		Inputs: []string{t.path(targetModule), t.path(replayDriver)}, InputBytes: t.InputBytes, Wrap: fuzzimport.ReplayWrap,
	}}
}

// BuildFuzzer links the target with libFuzzer, ASan and UBSan. It uses the tools of BuildNative.
func (t *Target) BuildFuzzer(ctx context.Context, tools toolchain.Toolchain, out string) error {
	module, err := os.Stat(t.path(targetModule))
	if err != nil {
		return err
	}
	flags, isLarge := []string{coverageFlag}, module.Size() > largestOptimised
	if !isLarge {
		flags = append(flags, "-O1")
	}
	library := filepath.Join(tools.LLVM, "lib", "clang", "19", "lib", "linux", "libclang_rt.fuzzer_no_main-x86_64.a")
	return pipeline.BuildNative(ctx, tools, pipeline.NativeOptions{
		Inputs:    []string{t.path(targetModule), t.path(fuzzerDriver), library},
		Sanitizer: pipeline.Address, NoHarness: true, AllowUndefined: true, InputBytes: t.InputBytes,
		Wrap: fuzzimport.FuzzerWrap, Flags: flags, Tidy: isLarge, Out: out,
	})
}

const (
	// coverageFlag leaves out libFuzzer's measure of stack depth, which changes with the environment.
	coverageFlag = "-fsanitize-coverage=inline-8bit-counters,indirect-calls,trace-cmp,pc-table"
	// largestOptimised is in bytes of bitcode. Past it, optimising takes longer than it saves in a short hunt.
	largestOptimised = 256 << 10
)
