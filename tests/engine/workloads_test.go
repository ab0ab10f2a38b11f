package engine

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rules_hunt/tests/bench"
	"rules_hunt/tools/dev/rig"
)

// The errors of each workload, on which KLEE agrees.
var workloadErrors = map[string][]string{
	"backref.c":    {"abort:14", "ptr:12"},
	"base64.c":     nil,
	"bitmap.c":     {"abort:22"},
	"cache.c":      {"ptr:29"},
	"calculator.c": {"abort:34", "div:19"},
	"calendar.c":   {"abort:22"},
	"checksum.c":   {"ptr:22"},
	"concrete.c":   {"abort:16"},
	"crc.c":        {"abort:21"},
	"decimal.c":    nil,
	"distance.c":   nil,
	"forest.c":     nil,
	"forks.c":      {"abort:11"},
	"glob.c":       {"ptr:10"},
	"hashtable.c":  {"ptr:13"},
	"huffman.c":    {"ptr:13"},
	"json.c":       {"ptr:28"},
	"machine.c":    {"div:17", "ptr:20"},
	"sort.c":       nil,
	"table.c":      nil,
	"tokenizer.c":  {"ptr:10"},
	"tree.c":       {"ptr:38"},
	"unpack.c":     {"ptr:18"},
	"utf8.c":       {"abort:23"},
}

func forEachWorkload(t *testing.T, check func(w workbench, source string)) {
	sources, err := bench.Unpack(t.TempDir())
	if err != nil || len(sources) != len(workloadErrors) {
		t.Fatalf("%d workloads, %d expectations, error %v", len(sources), len(workloadErrors), err)
	}
	for _, source := range sources {
		t.Run(filepath.Base(source), func(t *testing.T) { check(newWorkbench(t), source) })
	}
}

// What the sanitizers print for each kind of error.
var symptoms = map[string]*regexp.Regexp{
	"abort": regexp.MustCompile(`AddressSanitizer: ABRT`),
	"div":   regexp.MustCompile(`AddressSanitizer: FPE`),
	"ptr":   regexp.MustCompile(`AddressSanitizer: [a-z-]+-(overflow|underflow|after-free)`),
}

func TestErrorsAreFoundAndCrashNatively(t *testing.T) {
	forEachWorkload(t, func(w workbench, source string) {
		outcome, witnesses := w.explore(w.bitcode(source), "--only-output-states-covering-new")
		if want := workloadErrors[filepath.Base(source)]; !slices.Equal(outcome.Errors, want) {
			w.t.Fatalf("got errors %v, want %v", outcome.Errors, want)
		}
		witnesses = slices.DeleteFunc(witnesses, func(witness rig.Witness) bool { return witness.Error == "" })
		if len(witnesses) == 0 {
			return
		}
		native := w.replayer([]string{"-g", "-fsanitize=address"}, source)
		for _, witness := range witnesses {
			command := replayCommand(native, []rig.Witness{witness})
			command.Env = []string{"ASAN_OPTIONS=handle_abort=1:detect_leaks=0", "ASAN_SYMBOLIZER_PATH=" + w.Symbolizer()}
			report, _ := command.CombinedOutput()
			suffix, line, _ := strings.Cut(witness.Error, ":")
			if !symptoms[suffix].Match(report) || !strings.Contains(string(report), filepath.Base(source)+":"+line+":") {
				w.t.Errorf("%s on %x is natively:\n%s", witness.Error, witness.Objects, report)
			}
		}
	})
}

// traced compiles a program to IR in which each block reports its number.
func (w workbench) traced(source string) string {
	path := w.path("traced.ll")
	w.must(w.Bitcode(path, source, "-S", "-Dmain=traced_main", "-fsanitize-coverage=bb,no-prune,trace-pc"))
	text, err := os.ReadFile(path)
	w.must(err)
	blocks := 0
	numbered := regexp.MustCompile(`call void @__sanitizer_cov_trace_pc\(\)`).ReplaceAllStringFunc(string(text), func(string) string {
		blocks++
		return fmt.Sprintf("call void @trace(i32 %d)", blocks)
	})
	if blocks < 3 {
		w.t.Fatalf("only %d blocks are traced", blocks)
	}
	return w.write("traced.ll", numbered+"declare void @trace(i32)\n")
}

// The engine puts a digest of its path in each witness, and the native run must arrive at the same.
func TestWitnessesReplayAlongTheirPaths(t *testing.T) {
	forEachWorkload(t, func(w workbench, source string) {
		traced := w.traced(source)
		module := w.bitcode("testdata/trace.c", "-Xclang", "-mlink-bitcode-file", "-Xclang", w.assemble(traced))
		_, witnesses := w.explore(module, "--merge=off", "--search=dfs")
		witnesses = slices.DeleteFunc(witnesses, func(witness rig.Witness) bool { return witness.Error != "" })
		w.checkEndings(w.replayer([]string{"-DRESTORE_GLOBALS"}, traced, "testdata/trace.c"), witnesses)
		w.t.Logf("%d witnesses", len(witnesses))
	})
}

func (w workbench) assemble(text string) string {
	w.must(w.Clang(w.path("assembled.bc"), "-c", "-emit-llvm", "-w", text))
	return w.path("assembled.bc")
}

func TestUnmergedPathCounts(t *testing.T) {
	w := newWorkbench(t)
	_, err := bench.Unpack(w.dir)
	w.must(err)
	for name, want := range map[string]int{"forks.c": 8192, "sort.c": 720} {
		if outcome, _ := w.explore(w.bitcode(w.path(name)), "--merge=off", "--only-output-states-covering-new"); outcome.Paths != want {
			t.Errorf("%s has %d paths, want %d", name, outcome.Paths, want)
		}
	}
}

func TestNestedConditions(t *testing.T) {
	w := newWorkbench(t)
	outcome, witnesses := w.explore(w.bitcode("testdata/example.c"), "--merge=off")
	failing := slices.IndexFunc(witnesses, func(witness rig.Witness) bool { return witness.Error == "abort:10" })
	if outcome.Paths != 4 || len(witnesses) != 4 || failing < 0 || binary.LittleEndian.Uint32(witnesses[failing].Objects[0]) != 44 {
		t.Errorf("got %d paths with witnesses %v", outcome.Paths, witnesses)
	}
}
