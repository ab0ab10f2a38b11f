package pipeline

import (
	"context"
	"slices"
	"strings"

	"rules_hunt/tools/internal/toolchain"
)

// Survey is one source in the forms from which its functions' types and habits are read.
type Survey struct {
	Preprocessed []byte
	Object       []byte // with full DWARF
	Bitcode      []byte // without checks, and with its locals in registers
}

// debug/dwarf takes the size of a unit's index of strings for an offset into the strings, and fails if they are
// shorter. This makes up for all possible names that are shorter than an entry of the index.
var stringPadding = strings.Repeat("-", 4096)

// IsSurveyable says whether a source is C or C++.
func IsSurveyable(source string) bool { return source != "" && languageOf(source) != languageAssembly }

// Survey compiles a unit's source. A static or inline function that nothing calls is left out
// unless unused is set, or the source is C++. It uses clang and opt.
func (u Unit) Survey(ctx context.Context, tools toolchain.Toolchain, unused bool) (s Survey, err error) {
	if u.Dir != "" {
		tools.LLVM = absolute(tools.LLVM)
	}
	base := CompileOptions{Source: u.Source, Flags: u.Flags, Dir: u.Dir, Build: ForRun}
	flags := []string{"-O0", "-U_FORTIFY_SOURCE", "-fno-builtin", "-fno-sanitize=all", "-gdwarf-5", "-fstandalone-debug", "-Xclang", "-disable-O0-optnone"}
	if unused || languageOf(u.Source) == languageCxx {
		flags = append(flags, "-femit-all-decls")
	}
	flags = append(flags, "-Xclang", "-dwarf-debug-flags", "-Xclang", stringPadding)
	source := compilation{slices.Concat(base.arguments(tools), flags), u.Source, u.Dir}
	if s.Preprocessed, err = source.run(ctx, tools, "-E"); err != nil {
		return s, base.blame(ctx, tools, err)
	}
	source.args = append(source.args, "-emit-llvm")
	module, err := compileCached(ctx, tools, source)
	if err != nil {
		return s, base.blame(ctx, tools, err)
	}
	toObject := slices.Concat(clangFlags(tools), objectFlags, []string{"-O0", "-fno-function-sections", "-fno-data-sections", "-x", "ir", "-"})
	if s.Object, err = (invocation{tool: "clang", args: toObject, stdin: module}).run(ctx, tools); err != nil {
		return s, err
	}
	s.Bitcode, err = invocation{tool: "opt", args: []string{"-passes=mem2reg", "-strip-debug", "-o", "-"}, stdin: module}.run(ctx, tools)
	return s, err
}
