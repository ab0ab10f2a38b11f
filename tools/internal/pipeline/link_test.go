package pipeline_test

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
)

// withUnreached is a program whose fifth line holds code that main cannot reach.
func withUnreached(code string) string {
	return `

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
` + code + `
static int helper(int n) { struct { int a, b; } pair = {n, 2}; return pair.a + pair.b; }
int main(void) { puts("reached"); return helper(input()) + (int)strlen("also reached"); }
`
}

func TestAnEditToUnreachedCodeLeavesTheModuleIdentical(t *testing.T) {
	linked := func(source string) []byte {
		f := newFixture(t, pipeline.Builtin) // another folder each time
		return f.read(f.link(pipeline.LinkOptions{Inputs: []string{f.compile("prog.c", source)}}))
	}
	original := linked(withUnreached(""))
	for _, edit := range []string{
		`int unused(int n) { return n * 3 + 1; }`,
		`enum colour { RED }; long table[4]; long unused(enum colour c) { struct { char x; } s = {1};` +
			` printf("%s %d", "also reached", s.x); return table[c] + strtol("7", 0, 10) + (long)strlen("new"); }`,
	} {
		if !bytes.Equal(original, linked(withUnreached(edit))) {
			t.Errorf("the module changed with the unreached code %s", edit)
		}
	}
	if bytes.Equal(original, linked(strings.Replace(withUnreached(""), "{n, 2}", "{n, 3}", 1))) {
		t.Error("the module stayed the same after an edit to reached code")
	}
}

func TestTheModuleHoldsNoPathOfThisMachine(t *testing.T) {
	f := newFixture(t, pipeline.Builtin)
	module := f.link(pipeline.LinkOptions{Inputs: []string{f.compile("prog.c", `

#include <endian.h>
#include <stdio.h>
int main(void) { return printf("%d", (int)be32toh(input())); }`)}})
	text := f.disassemble(module)
	for _, want := range []string{`"prog.c"`, `"rules_hunt/runtime/libc/`, `"rules_hunt/toolchain/`} {
		if !strings.Contains(text, want) {
			t.Errorf("no file is named %s", want)
		}
	}
	for _, unwanted := range []string{`"/`, f.dir, "optnone"} {
		if i := strings.Index(text, unwanted); i >= 0 {
			t.Errorf("the module holds %.80s", text[i:])
		}
	}
}

const incomplete = `
int decode(int); extern int table[]; int never_called(void);
static int first(int n) { return decode(n); }
int unreached(void) { return never_called(); }
int main(void) {
  int n = input();
  if (n == 1) return first(n);
  if (n == 2) return decode(n);
  if (n == 3) return table[1];
  return 0;
}`

func TestClosedCheckNamesEachMissingSymbolAndItsUsers(t *testing.T) {
	f := newFixture(t, pipeline.Builtin)
	module := f.link(pipeline.LinkOptions{Inputs: []string{f.compile("prog.c", incomplete)}})
	var open *pipeline.OpenModuleError
	if err := pipeline.ClosedCheck(t.Context(), f.tools, module, f.engine); !errors.As(err, &open) {
		t.Fatalf("got %v, want an open module", err)
	}
	want := []pipeline.Missing{{Name: "decode", Users: []string{"first", "main"}}, {Name: "table", Users: []string{"main"}}}
	if diff := cmp.Diff(want, open.Missing); diff != "" {
		t.Error(diff)
	}
}

func TestAllowUndefinedMakesUnmodelledStops(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		inputs := []string{f.compile("prog.c", incomplete)}
		module := f.link(pipeline.LinkOptions{Inputs: inputs, AllowUndefined: true})
		f.must(pipeline.ClosedCheck(f.Context(), f.tools, module, f.engine))
		result := f.report(pipeline.NativeOptions{Inputs: inputs}, f.explore(module, pipeline.HuntOptions{}))
		f.expect(result, report.VerdictIncomplete, "unmodelled:prog.c:2 skipped", "unmodelled:prog.c:7 skipped", "unmodelled:prog.c:8 skipped")
		if got := result.Findings[0].Message + ", " + result.Findings[2].Message; got != "decode, table" {
			f.Errorf("the stops say %q", got)
		}
	})
}

func TestLongjmpIsExploredByTheBuiltinEngineOnly(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		result := f.hunt(`

#include <setjmp.h>
int main(void) {
  jmp_buf back;
  if (setjmp(back)) abort();
  if (input() == 5) longjmp(back, 1);
}`, pipeline.HuntOptions{})
		if f.engine == pipeline.KLEE {
			f.expect(result, report.VerdictIncomplete, "unmodelled:prog.c:5 skipped")
		} else {
			f.expect(result, report.VerdictFindings, "abort:prog.c:5 reproduced")
		}
	})
}

func TestWrapRedirectsCallsInTheEngineAndNatively(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		inputs := []string{f.compile("prog.c", `
int main(int argc, char **argv) {
  free(malloc(argc));
  return 0;
}`), f.compile("shim.c", `
void *__real_malloc(unsigned long); int __real_main(int, char **); static int ready;
void *__wrap_malloc(unsigned long size) { if (ready && size == 7) abort(); return __real_malloc(8); }
int __wrap_main(void) { ready = 1; return __real_main(input(), 0); }`)}
		wrap := []string{"malloc", "main", "calloc"}
		module := f.link(pipeline.LinkOptions{Inputs: inputs, Wrap: wrap})
		f.must(pipeline.ClosedCheck(f.Context(), f.tools, module, f.engine))
		result := f.report(pipeline.NativeOptions{Inputs: inputs, Wrap: wrap}, f.explore(module, pipeline.HuntOptions{}))
		f.expect(result, report.VerdictFindings, "abort:shim.c:2 reproduced")
		if want := (report.Frame{Function: "main", File: "prog.c", Line: 2}); result.Findings[0].Stack[1] != want {
			f.Errorf("the stack is %+v", result.Findings[0].Stack)
		}
	})
}

func TestTheProgramsOwnDefinitionWinsOverTheModel(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		f.expect(f.hunt(`
int atoi(const char *text) { return input(); }
int main(void) { if (atoi("1") == 2) abort(); }`, pipeline.HuntOptions{}), report.VerdictFindings, "abort:prog.c:2 reproduced")
	})
}

func TestTablesOfLabelsAliasesAndWeakSymbolsSurviveTheLink(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		f.expect(f.hunt(`
int real(int n) { return n & 1; }
int other(int) __attribute__((alias("real")));
void optional(void) __attribute__((weak));
int main(void) {
  static void *labels[] = {&&even, &&odd};
  if (other(input())) goto *labels[1];
  goto *labels[0];
odd: abort();
even: if (optional) optional();
}`, pipeline.HuntOptions{}), report.VerdictFindings, "abort:prog.c:8 reproduced")
	})
}

func TestLinkRefusesBadModules(t *testing.T) {
	f := newFixture(t, pipeline.Builtin)
	for name, test := range map[string]struct {
		text string
		size int64
		want string
	}{
		"garbage.ll":  {text: "define this", want: "garbage.ll:1:"},
		"garbage.bc":  {text: "BC\xc0\xde\x01\x02", want: "garbage.bc"},
		"library.ll":  {text: "define void @f() { ret void }", want: "no function main"},
		"foreign.ll":  {text: `target triple = "aarch64-unknown-linux-gnu"`, want: "--target=x86_64"},
		"enormous.bc": {size: pipeline.MaxModuleBytes + 1, want: "limit of 128 MiB"},
	} {
		f.must(os.WriteFile(f.path(name), []byte(test.text), 0o644))
		if test.size > 0 {
			f.must(os.Truncate(f.path(name), test.size))
		}
		err := pipeline.Link(t.Context(), f.tools, pipeline.LinkOptions{Inputs: []string{f.path(name)}, Out: f.path("out.bc")})
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
}
