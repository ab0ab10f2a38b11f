package pipeline_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/testenv"
)

func TestTheCacheFollowsEveryInputAndKeepsToItsLimit(t *testing.T) {
	f := &fixture{T: t, tools: testenv.Toolchain(t), dir: t.TempDir()}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv(pipeline.EnvCacheMB, "1")
	trim, err := pipeline.OpenCache(&f.tools)
	f.must(err)
	write := func(name, text string) {
		f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
		f.must(os.WriteFile(f.path(name), []byte(text), 0o644))
	}
	compile := func(want string, flags ...string) {
		t.Helper()
		flags = append(flags, "-Ifirst", "-Isecond $ folder")
		f.must(pipeline.CompileC(t.Context(), f.tools, pipeline.CompileOptions{Source: "a.c", Dir: f.dir, Flags: flags, Build: pipeline.ForRun, Out: f.path("a.o")}))
		if !bytes.Contains(f.read(f.path("a.o")), []byte(want)) {
			t.Fatalf("the object lacks %q", want)
		}
	}
	entries := func() []string {
		paths, _ := filepath.Glob(f.tools.Cache + "/*/[0-9a-f]*")
		return paths
	}

	write("a.c", "#include <word.h>\n#if __has_include(<more.h>)\n#define MORE \"+more\"\n#endif\n#ifndef MORE\n#define MORE\n#endif\nchar text[] = WORD MORE;\n")
	write("second $ folder/word.h", `#define WORD "first text"`)
	compile("first text")
	oldest := entries()[0]
	f.must(os.WriteFile(oldest, []byte("from the cache"), 0o644))
	compile("from the cache")

	write("second $ folder/word.h", `#define WORD "other text"`)
	compile("other text")
	compile("other text+flag", `-DMORE="+flag"`)
	write("first/word.h", `#define WORD "hiding text"`)
	compile("hiding text")
	write("first/more.h", "")
	compile("hiding text+more")

	f.must(os.WriteFile(oldest, []byte(strings.Repeat("x", 1<<20)), 0o644))
	f.must(os.Chtimes(oldest, time.Unix(0, 0), time.Unix(0, 0)))
	trim()
	if _, err := os.Stat(oldest); err == nil || len(entries()) != 4 {
		t.Errorf("after the trim, the cache holds %q", entries())
	}
}

func TestAnUnchangedSourceNeedsNoCompilerAndEveryNewHeaderCounts(t *testing.T) {
	f := &fixture{T: t, tools: testenv.Toolchain(t), dir: t.TempDir()}
	f.tools.Cache = t.TempDir()
	out := filepath.Join(t.TempDir(), "a.o")
	write := func(name, text string) {
		f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
		f.must(os.WriteFile(f.path(name), []byte(text), 0o644))
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	compile := func(want string) {
		t.Helper()
		flags := []string{"-Imissing", "-I", "first", "-isystem", "last", "-DCHOSEN=<by/flag.h>"}
		for _, ctx := range []context.Context{t.Context(), ended} { // no tool can start in the second
			f.must(pipeline.CompileC(ctx, f.tools, pipeline.CompileOptions{Source: "src/a.c", Dir: f.dir, Flags: flags, Build: pipeline.ForRun, Out: out}))
			if !bytes.Contains(f.read(out), []byte(want)) {
				t.Fatalf("the object lacks %q", want)
			}
		}
	}
	source := "#include <stdio.h>\n#define HAS(name) __has_include(name)\n#define IN(folder) <folder/word.h>\nchar text[] =\n#include \"lib/word.h\"\n#include IN(made)\n"
	for i, name := range []string{"<two words/more.h>", `"../up/more.h"`, "CHOSEN", "<" + f.path("whole/more.h") + ">"} {
		source += fmt.Sprintf("#if HAS(%s)\n\"+%d\"\n#endif\n", name, i)
	}
	write("src/a.c", source+";\n")
	for _, folder := range []string{"first/lib", "first/made", "first/two words", "up", "last/by", "whole", "src/lib"} {
		write(folder+"/other.h", "")
	}
	write("last/lib/word.h", `"last"`)
	write("last/made/word.h", `",last"`)
	compile("last,last")
	for _, step := range [][3]string{
		{"first/lib/word.h", `"first"`, "first,last"},
		{"missing/lib/word.h", `"early"`, "early,last"},
		{"src/lib/word.h", `"beside"`, "beside,last"},
		{"first/made/word.h", `",made"`, "beside,made"},
		{"first/two words/more.h", "", "made+0"},
		{"up/more.h", "", "+0+1"},
		{"last/by/flag.h", "", "+1+2"},
		{"whole/more.h", "", "+2+3"},
	} {
		write(step[0], step[1])
		compile(step[2])
	}
}

func TestAStepIsRememberedByItsOptionsAndTheContentOfItsInputs(t *testing.T) {
	f := &fixture{T: t, tools: testenv.Toolchain(t), dir: t.TempDir()}
	f.tools.Cache, f.tools.Runtime = t.TempDir(), t.TempDir()
	runs := 0
	step := func(option, file, text string, wantRuns int) {
		t.Helper()
		f.must(os.WriteFile(f.path(file), []byte(text), 0o644))
		f.must(pipeline.Remember(f.tools, option, []string{f.path(file)}, []string{f.path(file + ".out")}, func() error {
			runs++
			return os.WriteFile(f.path(file+".out"), []byte(option+text), 0o644)
		}))
		if got := string(f.read(f.path(file + ".out"))); got != option+text || runs != wantRuns {
			t.Errorf("got %q after %d runs, want %q after %d", got, runs, option+text, wantRuns)
		}
	}
	step("x", "a", "first", 1)
	step("x", "b", "first", 1)
	step("x", "a", "second", 2)
	step("y", "a", "second", 3)
	f.must(os.WriteFile(filepath.Join(f.tools.Runtime, "libc.bc"), nil, 0o644))
	step("y", "a", "second", 4)
}
