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

// Sanitizer selects the checks of a native binary.
type Sanitizer string

// The sanitizers. UBSan's checks are already in the bitcode, and both runtimes report them.
const (
	Plain   Sanitizer = ""        // the program as its users run it
	Address Sanitizer = "address" // with LeakSanitizer
	Memory  Sanitizer = "memory"
)

// NativeOptions describe a native binary.
type NativeOptions struct {
	// Inputs are modules (.ll, .bc), which get the sanitizer's checks here, and objects or
	// archives, which are linked as they are. For a replay, give the bitcode that was hunted, and
	// Osprey lowered in Replay mode.
	Inputs    []string
	Osprey    bool // link the Osprey runtime
	Sanitizer Sanitizer
	// NoHarness leaves out the code that serves a witness, which a sanitized binary otherwise has.
	NoHarness  bool
	InputBytes int      // unused: the harness takes the bound from each witness
	Wrap       []string // as in LinkOptions
	// AllowUndefined puts off a missing function until it is called. A replay always does so,
	// because the closed check has judged the code that a hunt can reach.
	AllowUndefined bool
	Flags          []string // for clang, when it compiles and links: -fsanitize=fuzzer, -O1
	// Tidy runs a few quick passes before a sanitizer's, for a fuzzer that is too large to optimise.
	Tidy bool
	Out  string
}

// objectFlags compile one module to an object on standard output.
var objectFlags = []string{
	"-fPIC", "-ffunction-sections", "-fdata-sections", "-Wno-override-module",
	"-Wno-unused-command-line-argument", "-c", "-o", "-",
}

// BuildNative makes an executable, with opt, clang and lld. A failed link is a *ProgramError.
func BuildNative(ctx context.Context, tools toolchain.Toolchain, opts NativeOptions) error {
	scratch, err := os.MkdirTemp("", "hunt-native-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	support, err := opts.runtimeInputs(tools)
	if err != nil {
		return err
	}
	objects := slices.Concat(operands(opts.Inputs), support)
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	for i, input := range objects {
		if ext := filepath.Ext(input); ext == ".ll" || ext == ".bc" {
			object := filepath.Join(scratch, fmt.Sprintf("%d.o", i))
			objects[i] = object
			group.Go(func() error { return instrument(groupCtx, tools, input, object, opts) })
		}
	}
	if err := group.Wait(); err != nil {
		return blameProgram(err)
	}

	cxx, err := cxxObjects(ctx, tools, objects, opts.Sanitizer)
	if err != nil {
		return err
	}
	// libstdc++ is for libFuzzer and for prebuilt libraries.
	args := slices.Concat(clangFlags(tools), tools.LinkFlags(), opts.linkFlags(), opts.Flags, objects, cxx,
		[]string{"-l:libstdc++.a", "-lm", "-lpthread", "-o", operand(opts.Out)})
	_, err = invocation{tool: "clang", args: args, tmp: scratch}.run(ctx, tools)
	return blameProgram(err)
}

// runtimeInputs lists the runtime's share of the link.
func (opts NativeOptions) runtimeInputs(tools toolchain.Toolchain) ([]string, error) {
	var names []string
	switch {
	case opts.Osprey && opts.Sanitizer == Plain:
		names = append(names, nativeObject)
	case opts.Osprey:
		names = append(names, replayBitcode)
	}
	if opts.Sanitizer != Plain && !opts.NoHarness {
		names = append(names, harnessBitcode)
	}
	for i, name := range names {
		if opts.Sanitizer == Address {
			name = prebuiltObject(name)
		}
		var err error
		if names[i], err = runtimeFile(tools, name); err != nil {
			return nil, err
		}
	}
	return names, nil
}

func (opts NativeOptions) linkFlags() []string {
	// A fixed load address keeps the binary's own addresses the same in every run.
	flags := []string{"-no-pie", "-Wl,--gc-sections", "-Wno-unused-command-line-argument"}
	switch opts.Sanitizer {
	case Address:
		flags = append(flags, "-fsanitize=address,undefined")
	case Memory:
		flags = []string{"-pie", "-Wl,--gc-sections", "-fsanitize=memory,undefined"}
	}
	if opts.Sanitizer != Plain {
		// The inputs come first, so the program's own definition wins over the harness's.
		flags = append(flags, "-Wl,--allow-multiple-definition")
	}
	if opts.AllowUndefined {
		flags = append(flags, "-Wl,--unresolved-symbols=ignore-all", "-Wl,-z,lazy")
	}
	for _, symbol := range opts.Wrap {
		flags = append(flags, "-Wl,--wrap="+symbol)
	}
	return flags
}

// tidyPasses keep the branches that guide a fuzzer. Those of UBSan's commonest checks do not count as
// such once the handlers never return, which holds for a binary that is run with halt_on_error.
func tidyPasses() []string {
	args := []string{
		"-passes=forceattrs,function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,simplifycfg)",
		"-force-attribute=optforfuzzing",
	}
	for _, check := range []string{
		"add_overflow", "sub_overflow", "mul_overflow", "negate_overflow", "divrem_overflow", "shift_out_of_bounds",
		"out_of_bounds", "pointer_overflow", "type_mismatch_v1", "nonnull_arg", "load_invalid_value",
	} {
		args = append(args, "-force-attribute=__ubsan_handle_"+check+":noreturn")
	}
	return args
}

// instrument compiles a module to an object. A sanitizer checks only the functions that carry its
// attribute, which clang adds to C but not to a module, so opt adds it first.
func instrument(ctx context.Context, tools toolchain.Toolchain, module, out string, opts NativeOptions) error {
	sanitizer, flags := opts.Sanitizer, opts.Flags
	args := slices.Concat(clangFlags(tools), objectFlags)
	compile := invocation{tool: "clang"}
	if sanitizer == Plain {
		compile.args = slices.Concat(args, []string{"-O1"}, flags, []string{module})
	} else {
		passes := []string{"-passes=forceattrs"}
		if opts.Tidy {
			passes = tidyPasses()
		}
		mark := slices.Concat(passes, []string{
			"-force-attribute=sanitize_" + string(sanitizer),
			"-force-attribute=frame-pointer=all", "-mtriple=" + Triple, "-o", "-", module,
		})
		var err error
		if compile.stdin, err = (invocation{tool: "opt", args: mark}).run(ctx, tools); err != nil {
			return err
		}
		compile.args = slices.Concat(args, []string{"-O0", "-fsanitize=" + string(sanitizer)}, flags, []string{"-x", "ir", "-"})
	}
	code, err := compile.run(ctx, tools)
	if err != nil {
		return err
	}
	return outdir.WriteFile(out, code)
}
