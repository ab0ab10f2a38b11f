package pipeline_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/testenv"
)

func TestAnInterruptedHuntKeepsItsFindings(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		inputs := []string{f.compile("prog.c", endless)}
		opts := pipeline.HuntOptions{Module: f.link(pipeline.LinkOptions{Inputs: inputs}), Engine: f.engine, Out: f.TempDir(), Backstop: time.Minute}
		ctx, interrupt := context.WithCancel(f.Context())
		go func() {
			for ctx.Err() == nil {
				if found, _ := filepath.Glob(filepath.Join(opts.Out, "*", "*.abort.err")); found != nil {
					interrupt()
				}
				time.Sleep(10 * time.Millisecond)
			}
		}()
		f.must(f.run(ctx, opts))
		result := f.report(pipeline.NativeOptions{Inputs: inputs}, opts.Out)
		f.expect(result, report.VerdictFindings, "abort:prog.c:2 reproduced")
		f.expectReason(result, outcome.LossInterrupted)
	})
}

func TestOnlySeedsFollowsJustTheirPaths(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		inputs := []string{f.compile("prog.c", `
int main(void) {
  int n = input();
  if (n == 1) abort();
  if (n == 2) abort();
}`)}
		seeds, seed := f.TempDir(), ktest.Test{Objects: []ktest.Object{{Name: "n", Bytes: []byte{2, 0, 0, 0}}}}
		f.must(os.WriteFile(filepath.Join(seeds, "two.ktest"), seed.Encode(), 0o644))
		run := f.explore(f.link(pipeline.LinkOptions{Inputs: inputs}), pipeline.HuntOptions{SeedDirs: []string{seeds, f.TempDir()}, OnlySeeds: true})
		result := f.report(pipeline.NativeOptions{Inputs: inputs}, run)
		f.expect(result, report.VerdictFindings, "abort:prog.c:4 reproduced")
		f.expectReason(result, outcome.LossSeedsOnly)
	})
}

func TestTheBackstopIsAnError(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		module := f.link(pipeline.LinkOptions{Inputs: []string{f.compile("prog.c", endless)}})
		opts := pipeline.HuntOptions{Module: module, Engine: f.engine, Out: f.TempDir(), Backstop: 300 * time.Millisecond}
		if err := f.run(f.Context(), opts); !errors.Is(err, pipeline.ErrBackstop) {
			f.Errorf("got %v", err)
		}
	})
}

// faultyEngine builds a stand-in for the engine, which makes its folder and then runs the C code.
func (f *fixture) faultyEngine(code string) {
	f.tools.Symex = f.path("engine")
	source := `#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
static void put(const char *name, const char *text) { FILE *f = fopen(name, "w"); fputs(text, f); fclose(f); }
int main(int argc, char **argv) { char *dir = strchr(argv[1], '=') + 1; mkdir(dir, 0755); chdir(dir);` + code + `}`
	f.must(os.WriteFile(f.path("engine.c"), []byte(source), 0o644))
	testenv.Clang(f, append(f.tools.LinkFlags(), f.path("engine.c"), "-o", f.tools.Symex)...)
}

func TestACrashKeepsTheFindingsAndNamesACorruptWitness(t *testing.T) {
	f := newFixture(t, pipeline.Builtin)
	f.faultyEngine(`put("test000001.abort.err", "Error: abort failure\nStack:\n\t#000 in main() at prog.c:4\n");
		put("test000001.ktest", "KTES"); raise(SIGSEGV);`)
	opts := pipeline.HuntOptions{Module: "linked.bc", Out: t.TempDir()}
	if err, crash := f.run(t.Context(), opts), new(*pipeline.CrashError); !errors.As(err, crash) {
		t.Fatalf("got %v, want a crash", err)
	}
	result := f.report(pipeline.NativeOptions{}, opts.Out)
	f.expect(result, report.VerdictFindings, "abort:prog.c:4 skipped")
	f.expectReason(result, outcome.LossCrash)
	if found := result.Findings[0]; !strings.Contains(found.ReplayDetail, "test000001.ktest is corrupt") || found.Inputs != nil {
		t.Errorf("got %+v", found)
	}
}

func TestAnEngineThatSaysNothingHasExhaustedNothing(t *testing.T) {
	f := newFixture(t, pipeline.Builtin)
	f.faultyEngine("return 0;")
	f.expect(f.report(pipeline.NativeOptions{}, f.explore("linked.bc", pipeline.HuntOptions{})), report.VerdictIncomplete)
}

func TestAnEnginesRefusalOrFullDiskIsAnError(t *testing.T) {
	for said, want := range map[string]string{
		"cannot read the module":              "cannot read the module",
		"write info: no space left on device": "the disk is full",
	} {
		f := newFixture(t, pipeline.Builtin)
		f.faultyEngine(`fputs("` + said + `", stderr); return 2;`)
		err := f.run(t.Context(), pipeline.HuntOptions{Module: "linked.bc", Out: t.TempDir()})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEachSanitizerConfirmsItsClass(t *testing.T) {
	onBothEngines(t, func(f *fixture) {
		if f.engine == pipeline.KLEE {
			f.Skip("KLEE looks for neither leaks nor uninitialised reads")
		}
		f.expect(f.hunt(`
static void lose(void) { *(volatile char *)malloc(8) = 1; }
int main(void) {
  int n = input(), *unset = malloc(sizeof *unset);
  if (n == 1 && *unset) n++;
  free(unset);
  if (n == 7) for (int i = 0; i < 4; i++) lose();
}`, pipeline.HuntOptions{Leaks: true}), report.VerdictFindings, "leak:prog.c:1 reproduced", "uninit:prog.c:4 reproduced")
	})
}
