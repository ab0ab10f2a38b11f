package cfn

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rules_hunt/tools/internal/cfn/ctest"
	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/decl"
	"rules_hunt/tools/internal/cfn/harness"
	"rules_hunt/tools/internal/cfn/literal"
	"rules_hunt/tools/internal/cfn/plan"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/witness"
)

const testHelpers = `// Each argument lies in a heap block of exactly its size, so that a sanitizer sees any access outside it.
#if defined(__SANITIZE_ADDRESS__) || defined(__clang__)
#ifdef __cplusplus
extern "C"
#endif
__attribute__((weak)) void __asan_poison_memory_region(const volatile void *, size_t);
#define HUNT_POISON(block) (__asan_poison_memory_region ? __asan_poison_memory_region(block, 1) : (void)0)
#else
#define HUNT_POISON(block) ((void)0)
#endif

static const void *volatile hunt_kept[4096];
static size_t hunt_kept_count;
#define hunt_keep(...) \
  __extension__({ __typeof__(__VA_ARGS__) hunt_block = (__VA_ARGS__); hunt_kept[hunt_kept_count++ % 4096] = hunt_block; hunt_block; })

__attribute__((unused)) static void *hunt_copy(const void *bytes, size_t size) {
  void *block = hunt_keep(malloc(size));
  if (size == 0) HUNT_POISON(block);
  return memcpy(block, bytes, size);
}
`

// Test writes a finding as a program that makes its call. The error says why source alone cannot repeat it.
func (s *Suite) Test(f *report.Finding, values *ktest.Test) (ctest.Program, error) {
	e := s.find(f.Entry).entry
	env, err := witness.Decode(values)
	if err != nil {
		return ctest.Program{}, err
	}
	if at := slices.IndexFunc(f.Inputs, func(in report.Input) bool { return !strings.HasSuffix(in.Name, ":"+plan.FileName) }); at >= 0 {
		return ctest.Program{}, fmt.Errorf("it also depends on %s, which a call cannot give", f.Inputs[at].Name)
	}
	call, home := literal.Render(e, values, literal.Exact), s.Code.Units[s.units()[e.Call.Function.Unit]]
	test := ctest.Program{Finding: *f, CXX: e.Call.Function.CXX, Source: home.Source, Flags: home.Flags, LinkFlags: s.Code.LinkFlags}
	for _, unit := range s.Code.Units {
		if unit.Source != "" && unit.Source != home.Source {
			test.Others = append(test.Others, unit.Source)
		}
	}
	for _, d := range s.library.Declarations {
		test.Headers = append(test.Headers, d.Headers...)
	}
	test.Headers = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(test.Headers))), func(file string) bool {
		return slices.ContainsFunc(append(test.Others, home.Source), func(source string) bool { return filepath.Clean(source) == file })
	})

	test.Includes = s.headersOf(e)

	var b strings.Builder
	for _, header := range []string{"fcntl.h", "math.h", "stdbool.h", "stddef.h", "stdint.h", "stdio.h", "stdlib.h", "string.h", "unistd.h"} {
		fmt.Fprintf(&b, "#include <%s>\n", header)
	}
	if test.CXX {
		b.WriteString("\n#include <utility>\n")
	}
	fmt.Fprintf(&b, "\n%s\n", testHelpers)
	for _, definition := range call.Callbacks {
		b.WriteString(definition + "\n\n")
	}
	b.WriteString("int main(void) {\n")
	if f.Class == report.ClassHang {
		b.WriteString("  alarm(10);\n")
	}
	for _, file := range env.Files {
		if file.Path == plan.FileName && !file.Missing {
			b.WriteString("  if (getenv(\"TEST_TMPDIR\") && chdir(getenv(\"TEST_TMPDIR\")) != 0) return 2;\n")
			fmt.Fprintf(&b, "  FILE *hunt_file = fopen(%q, \"w\");\n  fwrite(%s, 1, %d, hunt_file);\n  fclose(hunt_file);\n", file.Path, harness.Quote(file.Bytes), len(file.Bytes))
		}
	}
	body := "  " + strings.Join(call.Statements, ";\n  ") + ";\n"
	if test.CXX {
		body = "  try {\n" + strings.ReplaceAll("  "+strings.TrimSuffix(body, "\n"), "\n", "\n  ") + "\n  } catch (...) {  // a refusal is no defect\n  }\n"
	}
	test.Text = b.String() + body + "  return 0;\n}\n"
	return test, nil
}

// headersOf lists the headers that declare the functions of other sources which prepare the arguments.
func (s *Suite) headersOf(e *plan.Entry) (headers []string) {
	add := func(f *ctype.Function) {
		declared := s.library.Declared(f)
		if at := slices.IndexFunc(declared, func(d decl.Function) bool { return !d.Defined }); at >= 0 && f.Unit != e.Call.Function.Unit {
			headers = append(headers, declared[at].File)
		}
	}
	e.Call.Walk(func(v *plan.Value) {
		if v.Handle != nil {
			for _, call := range slices.Concat(v.Handle.Makers, v.Handle.Steps) {
				add(call.Function)
			}
		}
	})
	seen := s.library.Declarations[e.Call.Function.Unit].Headers
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(headers))), func(header string) bool {
		return slices.Contains(seen, header) || slices.Contains(s.Own, header)
	})
}

// Standalone gives the files of a harness that stands alone, by name. Its own has the name that is given.
func (s *Suite) Standalone(function, name string) (map[string][]byte, error) {
	source := harness.Generate([]*plan.Entry{s.find(function).entry}, harness.Options{Main: "main"})
	if at := slices.IndexFunc(source.Called, func(f *ctype.Function) bool { return f.Static || f.Inline }); at >= 0 {
		return nil, fmt.Errorf("no other source can call %s, as it is static or inline; hunt it with --fn", source.Called[at].Name)
	}
	if s.library.Find("main") != nil {
		return nil, errors.New("the harness has a main of its own; leave out the source that defines one")
	}
	files := map[string][]byte{name: []byte(source.Text), harness.Header: harness.File(harness.Header)}
	if source.CXX {
		files[harness.Catcher] = harness.File(harness.Catcher)
	}
	return files, nil
}
