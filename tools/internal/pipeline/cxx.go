package pipeline

import (
	"context"
	"debug/elf"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"rules_hunt/tools/internal/irtext"
	"rules_hunt/tools/internal/toolchain"
)

// CxxExtensions are the endings by which clang knows a C++ source.
var CxxExtensions = []string{".cc", ".cpp", ".cxx", ".c++", ".cp", ".C", ".CC", ".CPP", ".CXX", ".C++"}

// IsCxx says whether a source is C++.
func IsCxx(source string) bool { return slices.Contains(CxxExtensions, filepath.Ext(source)) }

// cxxFlags select libc++'s headers, in place of those that clang would find.
func cxxFlags(tools toolchain.Toolchain) []string {
	return []string{
		"-stdlib++-isystem", tools.CxxPort("site"),
		"-stdlib++-isystem", tools.LibrarySource("libcxx/include"),
		"-stdlib++-isystem", tools.LibrarySource("libcxxabi/include"),
	}
}

// engineCxxFlags go with cxxFlags in code for an engine.
func engineCxxFlags(tools toolchain.Toolchain) []string {
	return []string{
		"-fno-threadsafe-statics", "-stdlib++-isystem", tools.CxxPort("engine"),
		"-fsanitize-ignorelist=" + tools.CxxPort("engine/ignorelist.txt"),
	}
}

// explainCxx adds a line to the compiler's refusal of a C++ source that libstdc++ would accept.
func explainCxx(ctx context.Context, tools toolchain.Toolchain, opts CompileOptions, refusal error) error {
	var blame *ProgramError
	if !IsCxx(opts.Source) || !errors.As(refusal, &blame) {
		return refusal
	}
	args := slices.Concat(clangFlags(tools), opts.Flags, []string{"-fsyntax-only", operand(opts.Source)})
	if _, err := (invocation{tool: "clang", args: args, dir: opts.Dir}).run(ctx, tools); err != nil {
		return refusal
	}
	return &ProgramError{Text: blame.Text + opts.Source +
		" builds only with libstdc++, and a hunt uses libc++; use standard headers and names, and include each header that it needs"}
}

// needsCxxLibrary says whether an undefined symbol shows a program to be C++.
func needsCxxLibrary(symbol string) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(symbol, prefix) }
	return slices.ContainsFunc([]string{"_Z", "__cxa_", "__gxx_", "__dynamic_cast", "__hunt_libcxx_"}, hasPrefix) &&
		symbol != "__cxa_atexit" && symbol != "__cxa_finalize"
}

// cxxStarters have constructors, which every link would keep. So each is linked only if the
// program mentions one of its symbols.
var cxxStarters = []struct {
	file    string
	symbols []string
}{
	{streamsBitcode, []string{
		"_ZNSt3__13cinE", "_ZNSt3__14coutE", "_ZNSt3__14cerrE", "_ZNSt3__14clogE",
		"_ZNSt3__14wcinE", "_ZNSt3__15wcoutE", "_ZNSt3__15wcerrE", "_ZNSt3__15wclogE", "_ZNSt3__18ios_base4InitC1Ev",
	}},
	{localeBitcode, []string{"_ZNSt3__18ios_base4initEPv", "_ZNSt3__16localeC1Ev", "_ZNSt3__16locale7classicEv"}},
}

// cxxModules are the parts of the C++ library that an engine needs for a program. C needs none.
func cxxModules(ctx context.Context, tools toolchain.Toolchain, program *irtext.Module) ([]string, error) {
	if !slices.ContainsFunc(program.Symbols, func(s *irtext.Symbol) bool { return !s.Defined && needsCxxLibrary(s.Name) }) {
		return nil, nil
	}
	var names []string
	for _, starter := range cxxStarters {
		if slices.ContainsFunc(starter.symbols, func(name string) bool { return program.Lookup(name) != nil }) {
			names = append(names, starter.file)
		}
	}
	return cxxFiles(ctx, tools, bitcodePart, append(names, cxxBitcode))
}

// cxxObjects are the C++ library for a native link of the inputs. C needs none.
func cxxObjects(ctx context.Context, tools toolchain.Toolchain, inputs []string, sanitizer Build) ([]string, error) {
	if !slices.ContainsFunc(inputs, isCxxObject) {
		return nil, nil
	}
	return cxxFiles(ctx, tools, objectsPart(sanitizer), []string{stdObject, abiObject})
}

// isCxxObject is false for an archive or a shared library, which was built with a C++ library of its own.
func isCxxObject(path string) bool {
	object, err := elf.Open(path)
	if err != nil {
		return false
	}
	defer object.Close()
	symbols, _ := object.Symbols() // an object may have none
	return object.Type == elf.ET_REL && slices.ContainsFunc(symbols, func(s elf.Symbol) bool {
		return s.Section == elf.SHN_UNDEF && needsCxxLibrary(s.Name)
	})
}
