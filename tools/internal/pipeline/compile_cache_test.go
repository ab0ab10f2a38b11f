package pipeline_test

import (
	"bytes"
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
		paths, _ := filepath.Glob(f.tools.Cache + "/*/*")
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

func TestALinkIsTakenFromTheCacheByItsContent(t *testing.T) {
	f := &fixture{T: t, tools: testenv.Toolchain(t), dir: t.TempDir()}
	f.tools.Cache = t.TempDir()
	join := func(file, global, want string) {
		t.Helper()
		f.must(os.WriteFile(f.path(file), []byte(global+" = global i8 0\n"), 0o644))
		module, err := pipeline.Join(t.Context(), f.tools, []string{f.path(file)})
		if f.must(err); module.Lookup(want) == nil {
			t.Errorf("no %s in %s", want, module)
		}
	}
	join("a.ll", "@first", "first")
	entries, _ := filepath.Glob(f.tools.Cache + "/*/*")
	f.must(os.WriteFile(entries[0], []byte("@kept = global i8 0\n"), 0o644))
	join("b.ll", "@first", "kept")
	join("a.ll", "@second", "second")
}
