package pipeline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/toolchain"
)

// Triple is the target of every hunted module, whatever the host.
const Triple = "x86_64-unknown-linux-gnu"

// Build is one of the ways in which a source is compiled.
type Build string

// The builds. All but the first give a native object, straight from the source.
const (
	ForEngine  Build = ""
	ForRun     Build = "plain"   // as its users run it
	ForAddress Build = "address" // a replay under ASan and UBSan
	ForMemory  Build = "memory"  // a replay under MSan
	ForFuzzer  Build = "fuzzer"
	ForCorpus  Build = "corpus" // a fuzzer that tells every line apart, to minimise a corpus
)

// linkedAs is the build whose runtime and libraries serve this one.
func (b Build) linkedAs() Build {
	if b == ForCorpus {
		return ForFuzzer
	}
	return b
}

// bitcodeFlags give code that both engines can run: unoptimised but open to passes, with every
// library call left a call, no thread-locals, and only the UBSan checks that KLEE has handlers for.
var bitcodeFlags = []string{
	"--target=" + Triple, "-emit-llvm", "-O0", "-Xclang", "-disable-O0-optnone",
	"-U_FORTIFY_SOURCE", "-fno-stack-protector", "-fno-builtin", "-ffp-contract=off",
	"-fno-sanitize=vptr",
	// UBSan's own record of a file's name escapes -ffile-prefix-map; reports use the debug lines.
	"-fsanitize-undefined-strip-path-components=-1",
	"-D__thread=", "-D_Thread_local=",
}

// sanitizedFlags keep glibc's own checks from coming before a sanitizer's, and round as the engines do.
var sanitizedFlags = []string{"-U_FORTIFY_SOURCE", "-ffp-contract=off", "-fno-omit-frame-pointer", "-ffunction-sections", "-fdata-sections"}

// recipe is how one Build is compiled.
type recipe struct {
	sanitizers []string // before the user's flags, which may turn checks off
	flags      []string // after them
}

var recipes = map[Build]recipe{
	ForEngine: {[]string{"address", "undefined"}, slices.Concat(bitcodeFlags, []string{
		// The link keeps only lines of the debug information, and types would slow each step before it.
		"-gline-tables-only", "-fno-discard-value-names",
		// Lifetime markers show the engine where a local's block ends.
		"-Xclang", "-fsanitize-address-use-after-scope",
	})},
	ForRun: {nil, []string{"-g"}},
	// A replay is not optimised, since an optimiser deletes a faulty access whose result is unused.
	ForAddress: {[]string{"address", "undefined"}, slices.Concat(sanitizedFlags, []string{"-O0", "-gline-tables-only"})},
	ForMemory:  {[]string{"memory"}, slices.Concat(sanitizedFlags, []string{"-O0", "-gline-tables-only", "-fsanitize-recover=memory"})},
	// Without lines, an edit to unreached code leaves the fuzzer as it was. libFuzzer's measure of
	// stack depth would change with the environment.
	ForFuzzer: {[]string{"address", "undefined", "fuzzer-no-link"}, slices.Concat(sanitizedFlags, []string{"-O2", "-fno-sanitize-coverage=stack-depth"})},
	ForCorpus: {[]string{"address", "fuzzer-no-link"}, slices.Concat(sanitizedFlags, []string{"-O0", "-fno-sanitize-coverage=stack-depth"})},
}

// largestOptimised is in bytes of one source. Optimising an amalgamation would take most of a hunt.
const largestOptimised = 1 << 20

// CompileOptions describe the compilation of one C, C++ or assembly file.
type CompileOptions struct {
	Source string   // findings name the file as it is spelled here
	Flags  []string // the user's; those that a Build decides for itself are left out
	Dir    string   // where Source and Flags are relative to, if not the current folder
	Build  Build
	Out    string // always relative to the current folder
}

// CompileC compiles one file against the pinned sysroot, with clang, or takes the result from the
// toolchain's cache. The compiler's refusal of the source is a *ProgramError.
func CompileC(ctx context.Context, tools toolchain.Toolchain, opts CompileOptions) error {
	if opts.Dir != "" {
		tools.LLVM = absolute(tools.LLVM)
	}
	compile := compileCheckingMembers
	if opts.Build == ForRun || languageOf(opts.Source) == languageAssembly {
		compile = compileCached
	}
	code, err := compile(ctx, tools, compilation{opts.arguments(tools), opts.Source, opts.Dir})
	if err != nil {
		return opts.blame(ctx, tools, err)
	}
	return outdir.WriteFile(opts.Out, code)
}

func (opts CompileOptions) arguments(tools toolchain.Toolchain) []string {
	source, recipe := languageOf(opts.Source), recipes[opts.Build]
	if source == languageAssembly {
		recipe = recipes[ForRun]
	}
	// The user's build may know other warnings, and make errors of them.
	args := append(clangFlags(tools), "-fPIC", "-w")
	if len(recipe.sanitizers) > 0 {
		args = append(args, "-fsanitize="+strings.Join(recipe.sanitizers, ","))
	}
	args = slices.Concat(args, fitFlags(opts.Flags, source, recipe.sanitizers), recipe.flags)
	if opts.Build == ForEngine && source != languageAssembly {
		args = append(args, asSanitized(opts.Flags)...)
	}
	if source == languageCxx {
		args = append(args, cxxFlags(tools)...)
	}
	if source == languageCxx && opts.Build == ForEngine {
		args = append(args, engineCxxFlags(tools)...)
	}
	if info, err := os.Stat(within(opts.Dir, opts.Source)); err == nil && info.Size() > largestOptimised {
		args = append(args, "-O0")
	}
	return args
}

// blame tells a flag that clang refuses from a source that it does.
func (opts CompileOptions) blame(ctx context.Context, tools toolchain.Toolchain, failure error) error {
	args := append(opts.arguments(tools), "-fsyntax-only", "-fdriver-only", operand(opts.Source))
	if _, err := (invocation{tool: "clang", args: args, dir: opts.Dir}).run(ctx, tools); isRefusal(err) {
		return fmt.Errorf("clang 19 cannot take the flags of %s: %s\nchange the flag, or leave it out with --skip-copt (--@rules_hunt//rules:skip_copts in Bazel)",
			opts.Source, blameProgram(err).Error())
	}
	return explainCxx(ctx, tools, opts, blameProgram(failure))
}

// clangFlags select the pinned sysroot, and keep the machine's paths out of the output.
func clangFlags(tools toolchain.Toolchain) []string {
	return append(tools.NativeFlags(),
		"-no-canonical-prefixes", "-fno-ident", "-fno-color-diagnostics", "-ffile-compilation-dir=.",
		"-ffile-prefix-map="+filepath.Clean(tools.LLVM)+"/="+outcome.ToolchainPrefix)
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// within is a path as seen from the folder dir.
func within(dir, path string) string {
	if dir == "" || filepath.IsAbs(path) {
		return path
	}
	return dir + string(filepath.Separator) + path // Join would drop a ".." that follows a link
}
