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

	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/toolchain"
)

// MuslBitcode is the built runtime's file with the functions that the libc model takes from musl.
const MuslBitcode = "musl.bc"

// muslFlags leave out UBSan: musl counts on what its own build allows, and the engines check its accesses.
var muslFlags = []string{
	"--target=" + Triple, "-emit-llvm", "-O0", "-Xclang", "-disable-O0-optnone", "-std=c99", "-ffreestanding", "-nostdinc",
	"-D_XOPEN_SOURCE=700", "-w", "-fno-stack-protector", "-ffp-contract=off", "-gline-tables-only", "-fPIC", "-c", "-o", "-",
}

var muslIncludes = []string{
	"musl/arch/x86_64", "musl/arch/generic", "musl/src/include", "musl/src/internal",
	"include/x86_64-linux-musl", "include/generic-musl",
}

// buildMusl compiles the sources that libc/musl/sources.def lists into opts.Out.
func buildMusl(ctx context.Context, tools toolchain.Toolchain, opts RuntimeOptions) error {
	folder := filepath.Join(opts.Source, "libc", "musl")
	settings, err := digestTree(folder, func(string) bool { return true })
	if err != nil {
		return err
	}
	cached := filepath.Join(opts.Cache, digest(settings, strings.Join(muslFlags, " "))+"-musl")
	if err := fillOnce(cached, func(out string) error { return compileMusl(ctx, tools, folder, out) }); err != nil {
		return fmt.Errorf("cannot build the runtime's %s: %w", MuslBitcode, err)
	}
	code, err := os.ReadFile(filepath.Join(cached, MuslBitcode))
	if err != nil {
		return err
	}
	return outdir.WriteFile(filepath.Join(opts.Out, MuslBitcode), code)
}

func compileMusl(ctx context.Context, tools toolchain.Toolchain, folder, out string) error {
	listing, err := os.ReadFile(filepath.Join(folder, "sources.def"))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	flags := slices.Concat(clangFlags(tools), muslFlags, []string{"-include", filepath.Join(folder, "prelude.h")})
	for _, include := range muslIncludes {
		flags = append(flags, "-I", tools.LibrarySource("libc/"+include))
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	var modules []string
	for line := range strings.Lines(string(listing)) {
		area, names, _ := strings.Cut(line, ":")
		if strings.HasPrefix(line, "#") {
			continue
		}
		for name := range strings.FieldsSeq(names) {
			module := filepath.Join(out, name+".bc")
			modules = append(modules, module)
			args := slices.Concat(flags, []string{"-DHUNT_MUSL_" + strings.ToUpper(area), tools.LibrarySource("libc/musl/src/" + area + "/" + name + ".c")})
			group.Go(func() error {
				code, err := invocation{tool: "clang", args: args}.run(groupCtx, tools)
				if err != nil {
					return err
				}
				return outdir.WriteFile(module, code)
			})
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return Merge(ctx, tools, modules, filepath.Join(out, MuslBitcode))
}

// finishLibc is finishModel for the model together with musl's functions.
func finishLibc(ctx context.Context, tools toolchain.Toolchain, bitcode []byte, out string) error {
	args := []string{"-", filepath.Join(filepath.Dir(out), MuslBitcode), "-o", "-"}
	linked, err := invocation{tool: "llvm-link", args: args, stdin: bitcode}.run(ctx, tools)
	if err != nil {
		return err
	}
	return finishModel(ctx, tools, linked, out)
}
