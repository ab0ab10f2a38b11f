package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/report"
)

const (
	crashing = `extern fn abort() -> int
let status = match input() {
    "9" => abort()
    _ => 0
}
print("status ${status}")
`
	functions = `fn same(n: int) -> Unit = expect(n, n)
fn small(n: int) -> Unit = expect(n == 77, false)
fn apply(p: Ptr) = 0
`
)

func TestAFindingIsReportedSavedAndReproducedByItsCommand(t *testing.T) {
	u := newUser(t, "prog.osp", crashing)
	u.hunt(exitFault, "--input-bytes", "2", "prog.osp", "--out=out", "--sarif", "found.sarif").
		says("prog.osp:3", `"9" => abort()`, "reproduced", "report: out/report.html")
	saved, err := report.Read(u.path("out/report.json"))
	u.must(err)
	for _, name := range []string{"out/report.html", "out/engine/info", "found.sarif"} {
		if !u.has(name) {
			t.Errorf("no %s", name)
		}
	}
	found := saved.Findings[0]
	u.hunt(exitFault, strings.Fields(found.Reproduce)[1:]...).says("the program failed: SIGABRT")
	u.hunt(exitClean, "ktest", "out/"+found.Witness).says("stdin", `"9"`, "39")
	if got := u.hunt(exitClean, "ktest", "--raw=stdin", "out/"+found.Witness).stdout.String(); got != "9" {
		t.Errorf("the raw input is %q", got)
	}

	u.hunt(exitFault, "prog.osp", "--out=out", "--no-html", "--no-json", "--no-replay", "--input-bytes=2")
	if u.has("out/report.html") || u.has("out/report.json") {
		t.Error("a report is left from the earlier hunt")
	}
}

func TestRelativePathsStartWhereTheUserTyped(t *testing.T) {
	u := newUser(t, "src/prog.osp", crashing)
	u.env = append(u.env, "BUILD_WORKING_DIRECTORY="+u.path("src"), "BUILD_WORKSPACE_DIRECTORY="+u.dir)
	found := u.hunt(exitFault, "prog.osp", "--json", "--out", "out", "--no-replay", "--input-bytes=1").only("abort:prog.osp:3")
	if !u.has("src/out/report.json") || !strings.HasPrefix(found.Reproduce, "bazel run @rules_hunt//:hunt -- run prog.osp") {
		t.Errorf("got %+v", found)
	}
}

func TestAllFunctionsGivesARowForEach(t *testing.T) {
	result := newUser(t, "lib.osp", functions).hunt(exitFault, "lib.osp", "--all-fns", "--json").report()
	var rows []string
	for _, row := range result.Functions {
		rows = append(rows, row.Function+" "+string(row.Verdict))
	}
	for _, skipped := range result.Skipped {
		rows = append(rows, skipped.Function+" skipped")
	}
	for _, found := range result.Findings {
		rows = append(rows, found.Call+" "+string(found.Replay))
	}
	if diff := cmp.Diff([]string{"same exhausted", "small findings", "apply skipped", "small(77) reproduced"}, rows); diff != "" {
		t.Error(diff)
	}
}

func TestRunPassesOnInputOutputAndStatus(t *testing.T) {
	u := newUser(t, "prog.osp", crashing, "prog.c", "#include <stdlib.h>\nint main(int c, char **v) { return atoi(v[c - 1]); }\n")
	if got := u.hunt(exitClean, "run", "prog.osp").stdout.String(); got != "status 0\n" {
		t.Errorf("got %q", got)
	}
	aborted := u.command("--dialect=0.16", "run", "prog.osp")
	aborted.Stdin = strings.NewReader("9\n")
	aborted.finish(signalStatus(syscall.SIGABRT))
	u.hunt(7, "run", "prog.c", "--", "--flag", "7")
}

func TestAModuleIsHuntedAsItIs(t *testing.T) {
	u := newUser(t, "prog.ll", `declare i32 @getchar()
declare void @abort()
define i32 @main() {
  %c = call i32 @getchar()
  %bad = icmp eq i32 %c, 120
  br i1 %bad, label %fail, label %pass
fail:
  call void @abort()
  unreachable
pass:
  ret i32 0
}`)
	found := u.hunt(exitFault, "prog.ll", "--json", "--input-bytes=1").only("abort::0")
	if found.Stdin != "x" || found.Function != "main" {
		t.Errorf("got %+v", found)
	}
}

func TestAProgramThatDoesNotCompileExitsWithOne(t *testing.T) {
	u := newUser(t, "syntax.osp", "let = 1\n", "types.osp", "print(1)\nprint(length(2))\n", "prog.c", "int main(void) { return x; }\n", "good.osp", crashing)
	u.hunt(exitFault, "syntax.osp").says("syntax.osp:1:")
	u.hunt(exitFault, "check", "types.osp").says("types.osp:2:")
	u.hunt(exitFault, "run", "types.osp").says("types.osp:2:")
	u.hunt(exitFault, "prog.c").says("prog.c:1:25:")
	u.hunt(exitClean, "check", "good.osp")
}

func TestAWrongCommandGetsOneLineAndExitsWithTwo(t *testing.T) {
	u := newUser(t, "prog.osp", crashing, "lib.osp", functions, "notes.txt", "", "mine/info", "", "prog.ll", "", "bad.ktest", "KTEST")
	u.must(os.Symlink(t.TempDir(), u.path("link")))
	for args, want := range map[string]string{
		"":                              "name a PROGRAM",
		"absent.osp":                    "no such file",
		"chekc prog.osp":                "neither a command nor a file",
		"notes.txt":                     "not a program",
		"mine":                          "without an osprey.toml",
		"prog.osp --bogus":              "unknown flag: --bogus",
		"prog.osp --input-bytes":        "needs an argument",
		"prog.osp --input-bytes=4097":   "from 0 to 4096",
		"prog.osp --max-time=NaN":       "--max-time",
		"prog.osp --workers=0":          "--workers",
		"prog.osp --engine=z3":          "builtin or klee",
		"prog.osp --dialect=1.0":        "auto, 0.16 or current",
		"prog.osp --fn=f --all-fns":     "not both",
		"prog.osp --out=mine":           "no hunt wrote",
		"prog.osp --out=link":           "symbolic link",
		"prog.osp --out=.":              "would replace prog.osp",
		"--sarif prog.osp lib.osp":      "is a source file",
		"prog.ll --fn=f":                "there is no C or C++ source",
		"lib.osp --fn=smal":             "nearest: small",
		"lib.osp --fn=apply":            `cannot hunt function "apply"`,
		"ktest bad.ktest":               "bad.ktest",
		"run prog.osp --witness=absent": "absent",
		"check prog.ll":                 "takes an Osprey program",
	} {
		c := u.hunt(exitUsage, strings.Fields(args)...).says(want)
		if strings.Count(c.stderr.String(), "\n") != 1 || c.stdout.Len() > 0 {
			t.Errorf("%s: want one line, got %s%s", args, &c.stdout, &c.stderr)
		}
	}
	for variable, want := range map[string]string{"HUNT_LLVM": "no LLVM 19", "HUNT_SYMEX": "no built-in engine", "HUNT_RUNTIME": "no runtime"} {
		c := u.command("prog.osp")
		c.Env = append(slices.Clone(c.Env), variable+"=")
		c.finish(exitUsage).says(want)
	}
	u.env = append(u.env, "OSPREY_KLEE_PREFIX=")
	u.hunt(exitUsage, "prog.osp", "--engine=klee").says("no KLEE: set OSPREY_KLEE_PREFIX")
}

func TestOrdinaryFilesJustWork(t *testing.T) {
	const commented = "// größe, 大小\n" + crashing + "print(\"naïve ✓\")"
	for name, text := range map[string]string{
		"crlf.osp":                   strings.ReplaceAll(commented, "\n", "\r\n"),
		"bom and tabs.osp":           "\ufeff" + strings.ReplaceAll(commented, "    ", "\t"),
		`mes données (1)/l'"été.osp`: commented,
		"-dash.osp":                  commented,
	} {
		u := newUser(t, name, text)
		if found := u.hunt(exitFault, "--json", "--input-bytes=1", "--", name).only("abort:" + name + ":4"); found.Replay != report.ReplayReproduced {
			t.Errorf("got %+v", found)
		}
	}
}

func TestALinkedReadOnlyFolderIsLeftAsItWas(t *testing.T) {
	u := newUser(t, "real é/prog.osp", crashing, "real é/my prog.c", "#include <stdlib.h>\r\nint main(void) { abort(); }")
	u.must(os.Symlink("real é", u.path("linked é")))
	u.must(os.Chmod(u.path("real é"), 0o555))
	defer os.Chmod(u.path("real é"), 0o755) //nolint:errcheck // only so that the folder can be removed
	u.hunt(exitFault, "linked é/prog.osp", "--json", "--input-bytes=1").only("abort:linked é/prog.osp:3")
	u.hunt(exitFault, "linked é/my prog.c", "--json").only("abort:linked é/my prog.c:2")
	if entries, _ := os.ReadDir(u.path("real é")); len(entries) != 2 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestAnEnormousFileIsRefusedUnread(t *testing.T) {
	u := newUser(t)
	for _, name := range []string{"huge.c", "huge.ll", "huge.bc"} {
		u.write(name, "")
		u.must(os.Truncate(u.path(name), 8<<30))
		c := u.hunt(exitUsage, name).says("over the limit of")
		if peakKB := c.ProcessState.SysUsage().(*syscall.Rusage).Maxrss; peakKB > 256<<10 {
			t.Errorf("refusing %s took %d KiB", name, peakKB)
		}
	}
}

func TestAToolsMessageCannotSteerTheTerminal(t *testing.T) {
	c := newUser(t, "prog.ll", "bad \x1b[2J line\n").hunt(exitFault, "prog.ll")
	if text := c.stderr.String(); strings.Contains(text, "\x1b") || !strings.HasPrefix(text, "prog.ll:1:1:") {
		t.Errorf("got %q", text)
	}
}

func TestSourceIsUTF8OrMarkedUTF16(t *testing.T) {
	wide := "\xff\xfe" + strings.Join(strings.Split("expect(1, 2)\n", ""), "\x00") + "\x00"
	u := newUser(t, "wide.OSP", wide, "latin.osp", "print(\"caf\xe9\")\n")
	u.hunt(exitFault, "wide.OSP", "--no-replay").says("1 | expect(1, 2)")
	u.hunt(exitFault, "latin.osp").says("latin.osp:1:11: this file is not UTF-8")
}

// endless has one quick finding, and more paths than any budget.
const endless = `extern fn abort() -> int
fn draw(count: int) -> int = match random() {
    1 => count
    _ => draw(spin(2000))
}
fn spin(n: int) -> int = range(0, n) |> fold(0, fn(a, b) => b)
fn both(n: int) -> int = match n == 0 || random() == 3 {
    true => draw(0)
    false => (both((n - 1) ?: 0) + both((n - 1) ?: 0)) ?: 0
}
print(match input() {
    "9" => abort()
    _ => both(40)
})
`

// startEndless starts a hunt and returns once the engine has written its finding.
func startEndless(u *user) *typed {
	u.write("prog.osp", endless)
	c := u.command("prog.osp", "--json", "--out=out", "--input-bytes=1", "--workers=1", "--max-time=120")
	u.must(c.Start())
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		if found, _ := filepath.Glob(filepath.Join(u.tmp, "*", "*", "engine", "*", "*.abort.err")); found != nil {
			return c
		}
		if time.Now().After(deadline) {
			u.Fatal("the engine found nothing")
		}
	}
}

func expectKept(c *typed, reason string) {
	c.Helper()
	if found := c.only("abort:prog.osp:12"); found.Replay != report.ReplayReproduced || !c.has("out/report.json") {
		c.Errorf("got %+v", found)
	}
	if got := fmt.Sprint(c.report().Incomplete); !strings.Contains(got, reason) {
		c.Errorf("the hunt is incomplete for %s, want %q", got, reason)
	}
}

func TestCtrlCKeepsTheFindings(t *testing.T) {
	c := startEndless(newUser(t))
	c.must(c.Process.Signal(os.Interrupt))
	expectKept(c.finish(exitFault), "interrupted")
}

func TestAnEngineCrashKeepsTheFindings(t *testing.T) {
	c := startEndless(newUser(t))
	for _, child := range c.children() {
		// The native build may still be running too.
		if line, _ := os.ReadFile("/proc/" + child + "/cmdline"); strings.Contains(string(line), "--output-dir") {
			id, _ := strconv.Atoi(child)
			c.must(syscall.Kill(id, syscall.SIGKILL))
		}
	}
	expectKept(c.finish(exitFault).says("the engine crashed"), "crashed")
}

func TestATimeOutKeepsTheFindings(t *testing.T) {
	u := newUser(t, "prog.osp", endless)
	expectKept(u.hunt(exitFault, "prog.osp", "--json", "--out=out", "--input-bytes=1", "--workers=1", "--max-time=2"), "time")
}

func TestKillingTheToolKillsTheEngine(t *testing.T) {
	c := startEndless(newUser(t))
	c.must(c.Process.Kill())
	_ = c.Wait() // it was killed
	for deadline := time.Now().Add(10 * time.Second); len(c.children()) > 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still running: %v", c.children())
		}
	}
}

func TestAReportThatCannotBePrintedIsAnError(t *testing.T) {
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip(err)
	}
	defer full.Close()
	u := newUser(t, "prog.osp", "print(1)\n")
	c := u.command("prog.osp", "--json", "--out=out")
	c.Stdout = full
	c.finish(exitUsage).says("no space left on device")
	if !u.has("out/report.json") {
		t.Error("the report was not saved")
	}
}

func TestAPanicBecomesAnError(t *testing.T) {
	if _, err := guarded(func() (int, error) { panic("boom") }); err == nil || !strings.Contains(err.Error(), "internal error") {
		t.Errorf("got %v", err)
	}
}
