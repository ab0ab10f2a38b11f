package pipeline

import (
	"context"
	"path/filepath"
	"slices"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/toolchain"
)

// Triple is the target of every hunted module, whatever the host.
const Triple = "x86_64-unknown-linux-gnu"

// bitcodeFlags give code that both engines can run: unoptimised but open to passes, with every
// library call left a call, no thread-locals, and the UBSan checks that KLEE has handlers for.
var bitcodeFlags = []string{
	"--target=" + Triple, "-emit-llvm", "-O0", "-Xclang", "-disable-O0-optnone",
	"-U_FORTIFY_SOURCE", "-fno-stack-protector", "-fno-builtin", "-ffp-contract=off",
	"-fsanitize=undefined", "-fno-sanitize=function,vptr",
	// UBSan's own record of a file's name escapes -ffile-prefix-map; reports use the debug lines.
	"-fsanitize-undefined-strip-path-components=-1",
	"-D__thread=", "-D_Thread_local=",
}

// CompileOptions describe the compilation of one C or C++ file.
type CompileOptions struct {
	Source string   // findings name the file as it is spelled here
	Flags  []string // the user's -I, -D and so on; an -O level is overridden in bitcode
	Dir    string   // where Source and Flags are relative to, if not the current folder
	Out    string   // always relative to the current folder
	// Object asks for a plain native object, for a program that is run and not hunted. A replay
	// needs none: BuildNative takes the bitcode.
	Object bool
}

// CompileC compiles one file against the pinned sysroot, with clang. The compiler's refusal is a
// *ProgramError.
func CompileC(ctx context.Context, tools toolchain.Toolchain, opts CompileOptions) error {
	if opts.Dir != "" {
		tools.LLVM = absolute(tools.LLVM)
	}
	args := slices.Concat(clangFlags(tools), []string{"-g", "-fPIC"}, opts.Flags)
	if IsCxx(opts.Source) {
		args = append(args, cxxFlags(tools)...)
	}
	if !opts.Object {
		// The link keeps only lines of the debug information, and types would slow each step before it.
		args = append(append(args, bitcodeFlags...), "-gline-tables-only")
		// Lifetime markers show the engine and ASan where a local's block ends.
		args = append(args, "-Xclang", "-fsanitize-address-use-after-scope")
		if IsCxx(opts.Source) {
			args = append(args, engineCxxFlags(tools)...)
		}
	}
	args = append(args, "-c", "-o", "-", operand(opts.Source))
	code, err := invocation{tool: "clang", args: args, dir: opts.Dir}.run(ctx, tools)
	if err != nil {
		return explainCxx(ctx, tools, opts, blameProgram(err))
	}
	return outdir.WriteFile(opts.Out, code)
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
