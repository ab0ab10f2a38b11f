package pipeline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/toolchain"
)

// The files of a built runtime.
const (
	libcBitcode    = "libc.bc"
	ospreyBitcode  = "osprey.bc"
	replayBitcode  = "osprey-replay.bc"
	harnessBitcode = "harness.bc"
	guardsBitcode  = "guards.bc"
	uninitBitcode  = "uninit.bc"
	fuzzerObject   = "fuzzer.o"
	nativeObject   = "osprey-native.o"
	kleeHeader     = "include/klee/klee.h"
)

// runtimePart is one build of one folder of the runtime's sources.
type runtimePart struct {
	out, folder string
	flags       []string
	// finish turns the folder's linked bitcode into the part's files.
	finish func(ctx context.Context, tools toolchain.Toolchain, bitcode []byte, out string) error
}

var (
	runtimeFlags = []string{
		"-std=c11", "-D_GNU_SOURCE", "-Wall", "-Wextra", "-gline-tables-only", "-fPIC", "-ffp-contract=off",
		"-I.", "-ffile-prefix-map=./=" + outcome.RuntimePrefix, "-emit-llvm",
	}
	// The engines check every access themselves, so UBSan's pointer checks would only cost steps.
	modelFlags = slices.Concat([]string{"-fsanitize=undefined"}, bitcodeFlags, []string{
		"-fno-sanitize=null,alignment,pointer-overflow,function",
		"-isystem", "./libc/include", "-DOSP_SYMBOLIC",
	})
	// A hosted build sees the real C library's headers first, and ours only for klee/klee.h.
	hostedFlags = []string{"-idirafter", "./libc/include"}
	replayFlags = slices.Concat(hostedFlags, []string{
		"-O0", "-fsanitize=undefined", "-fno-sanitize=function", "-DOSP_REPLAY",
	})

	runtimeParts = []runtimePart{
		{libcBitcode, "libc", modelFlags, finishLibc},
		{ospreyBitcode, "osprey", modelFlags, finishModel},
		{replayBitcode, "osprey", replayFlags, finishReplay},
		{harnessBitcode, "harness", replayFlags, finishReplay},
		{guardsBitcode, "guards", replayFlags, finishReplay},
		{uninitBitcode, "guards/uninit", replayFlags, finishModel},
		{fuzzerObject, "fuzzer", []string{"-O2"}, finishNative},
		{nativeObject, "osprey", append([]string{"-O2"}, hostedFlags...), finishNative},
	}
)

// RuntimeOptions describe a build of the runtime.
type RuntimeOptions struct {
	Source string   // the folder that holds osprey/, libc/ and harness/
	Out    string   // the folder to fill: what Toolchain.Runtime then names
	Flags  []string // further compiler flags, such as -Werror
	Cache  string   // a folder that keeps each compiled source for later builds; optional
}

// BuildRuntime compiles the runtime for the engines, for replay and for plain runs. It uses clang,
// llvm-link and opt.
func BuildRuntime(ctx context.Context, tools toolchain.Toolchain, opts RuntimeOptions) error {
	tools.LLVM = absolute(tools.LLVM)
	if err := os.MkdirAll(opts.Out, 0o755); err != nil {
		return err
	}
	if opts.Cache == "" {
		scratch, err := os.MkdirTemp("", "hunt-runtime-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		opts.Cache = scratch
	}
	headers, err := digestTree(opts.Source, func(name string) bool { return filepath.Ext(name) != ".c" })
	if err != nil {
		return fmt.Errorf("cannot read the runtime's sources: %w", err)
	}
	if err := buildMusl(ctx, tools, opts); err != nil {
		return err
	}
	for _, part := range runtimeParts {
		if err := part.build(ctx, tools, opts, headers); err != nil {
			return fmt.Errorf("cannot build the runtime's %s: %w", part.out, err)
		}
	}
	header, err := os.ReadFile(filepath.Join(opts.Source, "libc", kleeHeader))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(filepath.Join(opts.Out, kleeHeader)), 0o755); err != nil {
		return err
	}
	return outdir.WriteFile(filepath.Join(opts.Out, kleeHeader), header)
}

// KLEEHeaderFlags let a harness that was written for KLEE include klee/klee.h from the built runtime.
func KLEEHeaderFlags(tools toolchain.Toolchain) []string {
	return []string{"-idirafter", filepath.Join(tools.Runtime, "include")}
}

func (part runtimePart) build(ctx context.Context, tools toolchain.Toolchain, opts RuntimeOptions, headers string) error {
	entries, err := os.ReadDir(filepath.Join(opts.Source, part.folder))
	if err != nil {
		return err
	}
	flags := slices.Concat(clangFlags(tools), runtimeFlags, part.flags, opts.Flags)
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	var modules []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".c" {
			continue
		}
		source := "./" + part.folder + "/" + entry.Name()
		text, err := os.ReadFile(filepath.Join(opts.Source, source))
		if err != nil {
			_ = group.Wait()
			return err
		}
		module := filepath.Join(opts.Cache, digest(headers, source, string(text), strings.Join(flags, " "))+".bc")
		modules = append(modules, module)
		if exists(module) {
			continue
		}
		group.Go(func() error {
			args := append(slices.Clone(flags), "-c", "-o", "-", source)
			code, err := invocation{tool: "clang", args: args, dir: opts.Source}.run(groupCtx, tools)
			if err != nil {
				return err
			}
			return outdir.WriteFile(module, code)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if len(modules) == 0 {
		return fmt.Errorf("%s holds no C file", filepath.Join(opts.Source, part.folder))
	}
	linked, err := invocation{tool: "llvm-link", args: append(modules, "-o", "-")}.run(ctx, tools)
	if err != nil {
		return err
	}
	return part.finish(ctx, tools, linked, filepath.Join(opts.Out, part.out))
}

// finishModel moves locals into registers, which spares the engines most loads and stores and
// leaves every branch as it was written.
func finishModel(ctx context.Context, tools toolchain.Toolchain, bitcode []byte, out string) error {
	code, err := invocation{tool: "opt", args: []string{"-passes=mem2reg", "-o", "-"}, stdin: bitcode}.run(ctx, tools)
	if err != nil {
		return err
	}
	return outdir.WriteFile(out, code)
}

// finishReplay writes an object for ASan, which most replays use, and keeps the bitcode for MSan.
func finishReplay(ctx context.Context, tools toolchain.Toolchain, bitcode []byte, out string) error {
	if err := outdir.WriteFile(out, bitcode); err != nil {
		return err
	}
	return instrument(ctx, tools, out, prebuiltObject(out), ForAddress)
}

func prebuiltObject(bitcode string) string { return strings.TrimSuffix(bitcode, ".bc") + ".o" }

func finishNative(ctx context.Context, tools toolchain.Toolchain, bitcode []byte, out string) error {
	args := slices.Concat(clangFlags(tools), objectFlags, []string{"-O2", "-x", "ir", "-"})
	code, err := invocation{tool: "clang", args: args, stdin: bitcode}.run(ctx, tools)
	if err != nil {
		return err
	}
	return outdir.WriteFile(out, code)
}

// runtimeFile returns the path of one file of the built runtime.
func runtimeFile(tools toolchain.Toolchain, name string) (string, error) {
	path := filepath.Join(tools.Runtime, name)
	if tools.Runtime == "" || !exists(path) {
		return "", fmt.Errorf("no built runtime (%s is missing): start this tool with `bazel run`, or set %s", path, toolchain.EnvRuntime)
	}
	return path, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
