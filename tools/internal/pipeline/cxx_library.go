package pipeline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/toolchain"
)

// The built C++ library is a folder for each part. Every source is compiled once, into the part
// of bitcode, and each sanitizer's objects are made from that.

// A cxxPart is the name of such a folder.
type cxxPart string

const bitcodePart cxxPart = "bitcode"

func objectsPart(build Build) cxxPart {
	if build == ForFuzzer {
		build = ForAddress
	}
	return cxxPart(build)
}

var cxxSanitizers = []Build{ForAddress, ForMemory, ForRun}

// The files of the parts.
const (
	cxxBitcode     = "libc++.bc"
	streamsBitcode = "streams.bc"
	localeBitcode  = "locale_start.bc"
	stdBitcode     = "std.native.bc"
	abiBitcode     = "abi.native.bc"
	stdObject      = "std.o"
	abiObject      = "abi.o"
)

// cxxLibraryFlags leave the passes to cxxPasses, which suit an engine as well as a sanitizer.
var cxxLibraryFlags = []string{
	"-std=c++23", "-w", "-DNDEBUG", "-D_LIBCPP_BUILDING_LIBRARY", "-D_LIBCXXABI_BUILDING_LIBRARY",
	"-DLIBCXX_BUILDING_LIBCXXABI", "-DHAVE___CXA_THREAD_ATEXIT_IMPL", "-D_LIBCPP_REMOVE_TRANSITIVE_INCLUDES",
	"-O1", "-Xclang", "-disable-llvm-passes", "-fno-strict-aliasing", "-ffp-contract=off", "-fno-stack-protector", "-fno-omit-frame-pointer",
	"-fPIC", "-gline-tables-only", "--target=" + Triple, "-emit-llvm", "-c", "-o", "-",
}

// cxxPasses remove the library's many small calls, and add no access that its source lacks.
var cxxPasses = []string{
	"-passes=function(lower-expect,sroa),cgscc(inline,function(sroa,early-cse,simplifycfg)),elim-avail-extern,globaldce", "-o", "-",
}

// BuildCxxLibrary fills out with every part: what Toolchain.Cxx then names. It uses clang,
// llvm-link and opt.
func BuildCxxLibrary(ctx context.Context, tools toolchain.Toolchain, out string) error {
	bitcode := filepath.Join(out, string(bitcodePart))
	if err := buildCxxBitcode(ctx, tools, bitcode); err != nil {
		return err
	}
	for _, sanitizer := range cxxSanitizers {
		if err := buildCxxObjects(ctx, tools, sanitizer, bitcode, filepath.Join(out, string(objectsPart(sanitizer)))); err != nil {
			return err
		}
	}
	return nil
}

func buildCxxBitcode(ctx context.Context, tools toolchain.Toolchain, out string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	at := func(name string) string { return filepath.Join(out, name) }
	std, abi, demangler, engine, native := at("std.bc"), at("abi.bc"), at("demangler.bc"), at("engine.bc"), at("native.bc")
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	for _, unit := range []struct{ source, out string }{
		{tools.CxxPort("src/std.cc"), std}, // the longest first
		{tools.CxxPort("src/abi.cc"), abi},
		{tools.CxxPort("src/engine.cc"), engine},
		{tools.CxxPort("src/native.cc"), native},
		{tools.CxxPort("src/locale_start.cc"), at(localeBitcode)},
		{tools.LibrarySource("libcxx/src/iostream.cpp"), at(streamsBitcode)},
		{tools.LibrarySource("libcxxabi/src/cxa_demangle.cpp"), demangler},
	} {
		group.Go(func() error { return compileCxxUnit(groupCtx, tools, unit.source, unit.out) })
	}
	if err := group.Wait(); err != nil {
		return fmt.Errorf("cannot build the C++ library: %w", err)
	}
	for name, units := range map[string][]string{
		cxxBitcode: {std, abi, demangler, engine},
		stdBitcode: {std, at(streamsBitcode)},
		abiBitcode: {abi, demangler, native},
	} {
		if err := Merge(ctx, tools, units, at(name)); err != nil {
			return err
		}
	}
	for _, unit := range []string{std, abi, demangler, engine, native} {
		if err := os.Remove(unit); err != nil {
			return err
		}
	}
	return nil
}

func compileCxxUnit(ctx context.Context, tools toolchain.Toolchain, source, out string) error {
	args := slices.Concat(clangFlags(tools), cxxFlags(tools), cxxLibraryFlags,
		[]string{"-I", tools.LibrarySource("libcxx/src"), "-I", tools.LibrarySource("libcxxabi/src"), source})
	code, err := invocation{tool: "clang", args: args}.run(ctx, tools)
	if err != nil {
		return err
	}
	if code, err = (invocation{tool: "opt", args: cxxPasses, stdin: code}).run(ctx, tools); err != nil {
		return err
	}
	return outdir.WriteFile(out, code)
}

func buildCxxObjects(ctx context.Context, tools toolchain.Toolchain, sanitizer Build, bitcode, out string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		return compileCxxObject(ctx, tools, filepath.Join(bitcode, stdBitcode), filepath.Join(out, stdObject), sanitizer, true)
	})
	group.Go(func() error {
		// MSan cannot see what the unwinder writes, so it must take all that this code writes as defined.
		return compileCxxObject(ctx, tools, filepath.Join(bitcode, abiBitcode), filepath.Join(out, abiObject), sanitizer, sanitizer != ForMemory)
	})
	return group.Wait()
}

func compileCxxObject(ctx context.Context, tools toolchain.Toolchain, module, out string, sanitizer Build, checked bool) error {
	code, err := os.ReadFile(module)
	if err != nil {
		return err
	}
	args := slices.Concat(clangFlags(tools), objectFlags, []string{"-O0"})
	if sanitizer != ForRun {
		args = append(args, "-fsanitize="+string(sanitizer))
	}
	if sanitizer != ForRun && checked {
		mark := []string{"-passes=forceattrs", "-force-attribute=sanitize_" + string(sanitizer), "-o", "-"}
		if code, err = (invocation{tool: "opt", args: mark, stdin: code}).run(ctx, tools); err != nil {
			return err
		}
	}
	if code, err = (invocation{tool: "clang", args: append(args, "-x", "ir", "-"), stdin: code}).run(ctx, tools); err != nil {
		return fmt.Errorf("cannot build the C++ library: %w", err)
	}
	return outdir.WriteFile(out, code)
}
