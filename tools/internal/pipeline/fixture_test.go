package pipeline_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/testenv"
	"rules_hunt/tools/internal/toolchain"
)

// fixture takes C programs through the steps, in a folder of its own.
type fixture struct {
	*testing.T
	tools  toolchain.Toolchain
	engine pipeline.Engine
	dir    string
}

func newFixture(t *testing.T, engine pipeline.Engine) *fixture {
	t.Helper()
	f := &fixture{T: t, tools: testenv.Toolchain(t), engine: engine, dir: t.TempDir()}
	if engine == pipeline.KLEE {
		f.tools = testenv.KLEE(t)
	}
	f.must(pipeline.EnsureRuntime(t.Context(), &f.tools))
	return f
}

func onBothEngines(t *testing.T, test func(*fixture)) {
	for _, engine := range []pipeline.Engine{pipeline.Builtin, pipeline.KLEE} {
		t.Run(string(engine), func(t *testing.T) {
			f := newFixture(t, engine)
			if _, err := os.Stat(f.tools.Symex); engine == pipeline.Builtin && err != nil {
				t.Skipf("no built-in engine: set %s", toolchain.EnvSymex)
			}
			test(f)
		})
	}
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.dir, name) }

func (f *fixture) read(path string) []byte {
	f.Helper()
	data, err := os.ReadFile(path)
	f.must(err)
	return data
}

// prelude is on the first line of each program, so that line numbers start with the program's own.
const prelude = "void klee_make_symbolic(void *, unsigned long, const char *); void klee_assume(unsigned long);" +
	" void klee_silent_exit(int); void abort(void); void *malloc(unsigned long); void free(void *);" +
	` static inline int input(void) { int n; klee_make_symbolic(&n, sizeof n, "n"); return n; }`

// compile returns the bitcode of a source that starts with a line break.
func (f *fixture) compile(name, source string) string {
	f.Helper()
	f.must(os.WriteFile(f.path(name), []byte(prelude+" "+strings.TrimPrefix(source, "\n")), 0o644))
	out := f.path(name + ".bc")
	f.must(pipeline.CompileC(f.Context(), f.tools, pipeline.CompileOptions{Source: name, Dir: f.dir, Out: out}))
	return out
}

func (f *fixture) disassemble(module string) string {
	f.Helper()
	text, err := exec.Command(f.tools.Bin("llvm-dis"), "-o", "-", module).Output()
	f.must(err)
	_, body, _ := strings.Cut(string(text), "\n") // the first line is the file's own name
	return strings.Replace(body, module, "", 1)
}

func (f *fixture) link(opts pipeline.LinkOptions) string {
	f.Helper()
	opts.Engine, opts.InputBytes, opts.Out = f.engine, 4, f.path("linked.bc")
	f.must(pipeline.Link(f.Context(), f.tools, opts))
	return opts.Out
}

// explore runs the engine and returns its folder.
func (f *fixture) explore(module string, opts pipeline.HuntOptions) string {
	f.Helper()
	opts.Module, opts.Engine, opts.Out, opts.Backstop = module, f.engine, f.TempDir(), time.Minute
	f.must(f.run(f.Context(), opts))
	return opts.Out
}

func (f *fixture) run(ctx context.Context, opts pipeline.HuntOptions) error {
	_, err := pipeline.Explore(ctx, f.tools, opts)
	return err
}

func (f *fixture) report(native pipeline.NativeOptions, runs ...string) *report.Report {
	f.Helper()
	replayer := &pipeline.Replayer{Tools: f.tools, Native: native}
	defer replayer.Close()
	result, err := pipeline.Report(f.Context(), pipeline.ReportOptions{Runs: runs, Engine: f.engine, Replayer: replayer, Dir: f.dir})
	f.must(err)
	return result
}

// hunt takes one source through every step.
func (f *fixture) hunt(source string, opts pipeline.HuntOptions) *report.Report {
	f.Helper()
	inputs := []string{f.compile("prog.c", source)}
	module := f.link(pipeline.LinkOptions{Inputs: inputs})
	f.must(pipeline.ClosedCheck(f.Context(), f.tools, module, f.engine))
	return f.report(pipeline.NativeOptions{Inputs: inputs}, f.explore(module, opts))
}

// expect checks the verdict, and each finding as "class:file:line replay".
func (f *fixture) expect(result *report.Report, verdict report.Verdict, findings ...string) {
	f.Helper()
	var got []string
	for _, found := range result.Findings {
		got = append(got, found.Key()+" "+string(found.Replay))
	}
	if result.Verdict != verdict || strings.Join(got, ", ") != strings.Join(findings, ", ") {
		f.Fatalf("got %s %q, want %s %q\n%+v\n%+v", result.Verdict, got, verdict, findings, result.Findings, result.Incomplete)
	}
}

func (f *fixture) expectReason(result *report.Report, kind outcome.LossKind) {
	f.Helper()
	if !result.Lost(kind) {
		f.Fatalf("no reason is of the kind %q: %+v", kind, result.Incomplete)
	}
}
