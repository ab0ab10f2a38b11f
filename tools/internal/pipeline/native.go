package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/toolchain"
)

// NativeOptions describe a native binary.
type NativeOptions struct {
	// Inputs are modules (.ll, .bc) that have no C source, such as Osprey lowered in Replay mode.
	// They get the sanitizer's checks here.
	Inputs  []string
	Code    Code
	Runtime Runtime
	Build   Build    // any but ForEngine, which here means ForRun
	Wrap    []string // as in LinkOptions
	// AllowUndefined puts off a missing function until it is called. A replay always does so,
	// because the closed check has judged the code that a hunt can reach.
	AllowUndefined bool
	// Bare leaves out the harness and the guards, for a program that is run as its own project would.
	Bare  bool
	Flags []string // for clang, when it links
	Out   string
}

// nativeLink is what the link of one Build takes beside the program.
type nativeLink struct {
	flags []string
	// support and osprey are files of the built runtime.
	support []string
	osprey  string
	// libraries are clang's own. The checks of virtual calls are all that we want of its C++ runtimes.
	libraries []string
}

var nativeLinks = map[Build]nativeLink{
	// A fixed load address keeps the binary's own addresses the same in every run.
	ForRun: {flags: []string{"-no-pie"}, osprey: nativeObject},
	ForAddress: {
		flags: []string{"-no-pie", "-fsanitize=address,undefined", ownDefinitionWins}, libraries: []string{"ubsan_standalone_cxx"},
		support: []string{prebuiltObject(harnessBitcode), prebuiltObject(guardsBitcode)}, osprey: prebuiltObject(replayBitcode),
	},
	ForMemory: {
		flags: []string{"-pie", "-fsanitize=memory,undefined", ownDefinitionWins}, libraries: []string{"ubsan_standalone_cxx"},
		support: []string{harnessBitcode, uninitBitcode}, osprey: replayBitcode,
	},
	ForFuzzer: {
		flags:     []string{"-no-pie", "-fsanitize=address,undefined", ownDefinitionWins, "-Wl,--strip-debug", survivalWraps(), temporaryWraps},
		libraries: []string{"ubsan_standalone_cxx", "fuzzer_no_main"}, support: []string{prebuiltObject(guardsBitcode), fuzzerObject},
	},
}

// survivalWraps sends libFuzzer's start, its mutations and ASan's fatal checks to runtime/fuzzer.
func survivalWraps() string {
	flag := "-Wl,--wrap=LLVMFuzzerRunDriver,--wrap=LLVMFuzzerCustomMutator,--wrap=__asan_memcpy,--wrap=__asan_memmove,--wrap=__asan_memset"
	for _, size := range []string{"1", "2", "4", "8", "16", "_n"} {
		flag += ",--wrap=__asan_report_load" + size + ",--wrap=__asan_report_store" + size
	}
	return flag
}

// temporaryWraps sends the calls that may name a file in /tmp to runtime/fuzzer.
const temporaryWraps = "-Wl,--wrap=open,--wrap=open64,--wrap=creat,--wrap=creat64,--wrap=fopen,--wrap=fopen64,--wrap=freopen,--wrap=freopen64," +
	"--wrap=__xstat,--wrap=__xstat64,--wrap=__lxstat,--wrap=__lxstat64,--wrap=tmpfile,--wrap=tmpfile64,--wrap=access,--wrap=unlink,--wrap=remove,--wrap=rename"

// The program comes first in a link, so its own definition wins over the harness's.
const ownDefinitionWins = "-Wl,--allow-multiple-definition"

// BuildNative makes an executable, with clang and lld, and opt if there is a module without a source.
// A failed link is a *ProgramError.
func BuildNative(ctx context.Context, tools toolchain.Toolchain, opts NativeOptions) error {
	opts.Build = cmp.Or(opts.Build, ForRun)
	scratch, err := os.MkdirTemp("", "hunt-native-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := opts.Code.findLibraries(); err != nil {
		return err
	}
	units, err := opts.units(tools)
	if err != nil {
		return err
	}
	objects := make([]string, len(units))
	err = inParallel(ctx, len(units), func(ctx context.Context, i int) (err error) {
		objects[i], err = units[i].object(ctx, tools, opts.Build, filepath.Join(scratch, fmt.Sprintf("%d.o", i)))
		return err
	})
	if err != nil {
		return blameProgram(err)
	}
	args := slices.Concat(clangFlags(tools), tools.LinkFlags(), opts.linkFlags())
	for i, unit := range units {
		args = append(args, unit.linkArguments(objects[i])...)
	}
	cxx, err := cxxObjects(ctx, tools, objects, opts.Build.linkedAs())
	if err != nil {
		return err
	}
	// libstdc++ is for libFuzzer and for prebuilt libraries.
	args = append(append(args, cxx...), "-l:libstdc++.a", "-lm", "-lpthread", "-ldl", "-lrt", "-lutil", "-o", operand(opts.Out))
	_, err = invocation{tool: "clang", args: args, tmp: scratch}.run(ctx, tools)
	return blameProgram(err)
}

// units lists all that is linked, in order.
func (opts NativeOptions) units(tools toolchain.Toolchain) ([]Unit, error) {
	var units []Unit
	for _, input := range opts.Inputs {
		units = append(units, unitOf(input))
	}
	units = append(units, opts.Code.Units...)
	link := nativeLinks[opts.Build.linkedAs()]
	if opts.Bare {
		link.support = nil
	}
	if opts.Runtime == OspreyRuntime {
		link.support = append([]string{link.osprey}, link.support...)
	}
	for _, name := range link.support {
		path, err := runtimeFile(tools, name)
		if err != nil {
			return nil, err
		}
		units = append(units, unitOf(path))
	}
	for _, name := range link.libraries {
		path, err := clangLibrary(tools, name)
		if err != nil {
			return nil, err
		}
		units = append(units, Unit{Machine: path, Archived: true})
	}
	return units, nil
}

func unitOf(path string) Unit {
	if IsMachineCode(path) {
		return Unit{Machine: path}
	}
	return Unit{Bitcode: path}
}

// clangLibrary finds a library of compiler-rt, whose layout differs between builds of LLVM.
func clangLibrary(tools toolchain.Toolchain, name string) (string, error) {
	for _, layout := range []string{"linux/libclang_rt.%s-x86_64.a", Triple + "/libclang_rt.%s.a"} {
		if path := filepath.Join(tools.LLVM, "lib", "clang", "19", "lib", fmt.Sprintf(layout, name)); exists(path) {
			return path, nil
		}
	}
	return "", fmt.Errorf("the LLVM toolchain in %s has no libclang_rt.%s", tools.LLVM, name)
}

// object returns the unit's file for the link. If that has to be made, it is written to out.
func (u Unit) object(ctx context.Context, tools toolchain.Toolchain, build Build, out string) (string, error) {
	switch made := cmp.Or(u.Machine, u.Objects[build]); {
	case made != "":
		return made, nil
	case u.Source != "":
		return out, u.compile(ctx, tools, build, out)
	}
	return out, instrument(ctx, tools, u.Bitcode, out, build)
}

func (u Unit) linkArguments(object string) []string {
	switch isArchive := filepath.Ext(object) == ".a" || filepath.Ext(object) == ".lo"; {
	case sharedLibrary.MatchString(object):
		// Found by search, a library is recorded by its name alone. The pinned C library stays first.
		return []string{"-Xlinker", "-L" + filepath.Dir(object), "-l:" + filepath.Base(object)}
	case isArchive && !u.Archived:
		return []string{"-Wl,--whole-archive", operand(object), "-Wl,--no-whole-archive"}
	case !isArchive && u.Archived:
		return []string{"-Wl,--start-lib", operand(object), "-Wl,--end-lib"}
	}
	return []string{operand(object)}
}

func (opts NativeOptions) linkFlags() []string {
	flags := slices.Concat([]string{"-Wl,--gc-sections", "-Wl,--allow-shlib-undefined", "-Wno-unused-command-line-argument"},
		opts.Code.fitLinkFlags(), nativeLinks[opts.Build.linkedAs()].flags, opts.Flags)
	if opts.AllowUndefined {
		flags = append(flags, "-Wl,--unresolved-symbols=ignore-all", "-Wl,-z,lazy")
	}
	for _, symbol := range opts.Wrap {
		flags = append(flags, "-Wl,--wrap="+symbol)
	}
	for i, library := range opts.Code.SharedLibraries() {
		folder := replay.LibraryFolder(i)
		if opts.Build == ForRun {
			folder = absolute(filepath.Dir(library))
		}
		flags = append(flags, "-Xlinker", "-rpath="+folder)
	}
	return flags
}

// objectFlags compile one module to an object on standard output.
var objectFlags = []string{
	"-fPIC", "-ffunction-sections", "-fdata-sections", "-Wno-override-module",
	"-Wno-unused-command-line-argument", "-c", "-o", "-",
}

// moduleBuilds say how a module without a source is compiled.
var moduleBuilds = map[Build]struct {
	attribute string
	flags     []string
}{
	ForRun:     {"", []string{"-O1"}},
	ForAddress: {"sanitize_address", []string{"-O0", "-fsanitize=address"}},
	ForMemory:  {"sanitize_memory", []string{"-O0", "-fsanitize=memory", "-fsanitize-recover=memory"}},
	ForFuzzer:  {"sanitize_address", []string{"-O1", "-fsanitize=address,fuzzer-no-link", "-fno-sanitize-coverage=stack-depth"}},
}

// instrument compiles a module to an object. A sanitizer checks only the functions that carry its
// attribute, which clang adds to C but not to a module, so opt adds it first.
func instrument(ctx context.Context, tools toolchain.Toolchain, module, out string, build Build) error {
	how, input := moduleBuilds[build.linkedAs()], operand(module)
	compile := invocation{tool: "clang"}
	if how.attribute != "" {
		mark := []string{
			"-passes=forceattrs", "-force-attribute=" + how.attribute, "-force-attribute=frame-pointer=all", "-mtriple=" + Triple, "-o", "-", input,
		}
		var err error
		if compile.stdin, err = (invocation{tool: "opt", args: mark}).run(ctx, tools); err != nil {
			return err
		}
		input = "-"
	}
	compile.args = slices.Concat(clangFlags(tools), objectFlags, how.flags, []string{"-x", "ir", input})
	code, err := compile.run(ctx, tools)
	if err != nil {
		return err
	}
	return outdir.WriteFile(out, code)
}
