package osprey_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/testenv"
)

// eachModule lowers every sample program in every mode, and for every function that can be hunted.
func eachModule(t *testing.T, visit func(name string, lowerIt func() []byte)) {
	for _, path := range samplePrograms(t) {
		program := checkFile(t, "", path)
		options := []osprey.Options{{Mode: osprey.Native}, {Mode: osprey.Replay}, {Mode: osprey.Symbolic, Arith: true, Schedules: 2}}
		for _, fn := range program.Functions(osprey.Options{}) {
			if fn.Skip == "" {
				options = append(options, osprey.Options{Mode: osprey.Symbolic, Fn: fn.Name})
			}
		}
		for _, opts := range options {
			visit(fmt.Sprintf("%s %+v", path, opts), func() []byte { return lower(t, program, opts).IR })
		}
	}
}

func TestEveryModuleAssembles(t *testing.T) {
	tools := testenv.Toolchain(t)
	eachModule(t, func(name string, lowerIt func() []byte) {
		command := exec.Command(tools.Bin("llvm-as"), "-o", os.DevNull)
		command.Stdin = bytes.NewReader(lowerIt())
		// llvm-as only warns about faulty debug metadata, and then drops it.
		if output, err := command.CombinedOutput(); err != nil || len(output) > 0 {
			t.Errorf("%s: %v\n%s", name, err, output)
		}
	})
}

func TestLoweringIsDeterministic(t *testing.T) {
	eachModule(t, func(name string, lowerIt func() []byte) {
		if !bytes.Equal(lowerIt(), lowerIt()) {
			t.Errorf("%s: two lowerings differ", name)
		}
	})
}

func TestModulesSuitAnEngine(t *testing.T) {
	eachModule(t, func(name string, lowerIt func() []byte) {
		module := string(lowerIt())
		for _, wanted := range []string{`target triple = "x86_64-unknown-linux-gnu"`, "!DICompileUnit(", "!DILocation("} {
			if !strings.Contains(module, wanted) {
				t.Errorf("%s lacks %s", name, wanted)
			}
		}
		for _, unwanted := range []string{"optnone", " alloca ", "@exit(", "thread_local", " asm "} {
			if strings.Contains(module, unwanted) {
				t.Errorf("%s holds %q", name, unwanted)
			}
		}
	})
}

func TestEveryInstructionNamesItsOspreyLine(t *testing.T) {
	module := symbolicIR(t, "fn twice(text) = {\n    let upper = toUpperCase(text)\n    upper + upper\n}\nprint(twice(input()))")
	if !strings.Contains(module, `!DIFile(filename: "prog.osp"`) {
		t.Error("the module does not name its source file")
	}
	lines := map[string]string{"@osp_to_upper_case": "line: 2,", "@osp_string_concat": "line: 3,"}
	for _, instruction := range strings.Split(definition(t, module, "osprey.twice"), "\n\t")[1:] {
		if !strings.Contains(instruction, "!DILocation(line: ") {
			t.Errorf("no line on %s", instruction)
		}
		for callee, line := range lines {
			if strings.Contains(instruction, callee) && strings.Contains(instruction, line) {
				delete(lines, callee)
			}
		}
	}
	if len(lines) > 0 {
		t.Errorf("calls that are not at their lines: %v", lines)
	}
}

// An optimiser would fold this program to one constant.
func TestNoPassHasRun(t *testing.T) {
	module := symbolicIR(t, "fn next(n: int) = (n + 1) ?: 0\nprint(next(1))")
	if !strings.Contains(definition(t, module, "osprey.init"), "@osprey.next(i64 1)") ||
		!strings.Contains(definition(t, module, "osprey.next"), "@llvm.sadd.with.overflow") {
		t.Errorf("the call or its addition is gone:\n%s", module)
	}
}

func TestCodePaysOnlyForWhatItUses(t *testing.T) {
	module := symbolicIR(t, `
effect Ask { number: fn() -> int }
effect Tell { number: fn() -> int }
fn plain(a: int, b: int) = (a * b + 1) ?: 0
fn within(n: int) = n > 0 && n < 10 || n == 99
fn spin(n: int) = if n == 0 { 0 } else { spin((n - 1) ?: 0) }
fn told() = plain(perform Tell.number(), spin(2))
fn asked() = plain(perform Ask.number(), 2)
print(within(handle Tell number => resume(1) in told()))
print(handle Ask number => plain(resume(1), 2) in asked())`)
	for symbol, unwanted := range map[string]string{
		"osprey.plain":  `osp_alloc|osp_suspending|osp_depth`,
		"osprey.within": `br `,
		"osprey.spin":   `@osprey.spin\(i64 %\d|osp_depth`,
		"osprey.told":   `osp_suspending`,
	} {
		if found := regexp.MustCompile(unwanted).FindString(definition(t, module, symbol)); found != "" {
			t.Errorf("%s holds %q", symbol, found)
		}
	}
	if !strings.Contains(definition(t, module, "osprey.asked"), "osp_suspending") {
		t.Error("a function that can suspend does not test the flag")
	}
}

func BenchmarkCheckAndLower(b *testing.B) {
	const unit = `type Shape# = Dot# | Box# { width: int, label: string }
fn area#(shape) = match shape {
    Dot# => 0
    Box# { width, label } => (width * width + length(label)) ?: 0
}
fn total#(n) = range(0, n)
    |> map(fn(i) => area#(Box# { width: i, label: "box ${i}" }))
    |> fold(0, fn(sum, x) => (sum + x) ?: sum)
let result# = total#(3)
print("${result#}")
`
	for _, lines := range []int{5_000, 10_000, 20_000, 50_000} {
		var source strings.Builder
		for i := range lines / strings.Count(unit, "\n") {
			source.WriteString(strings.ReplaceAll(unit, "#", fmt.Sprint(i)))
		}
		path := write(b, "prog.osp", []byte(source.String()))
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			for b.Loop() {
				lower(b, checkFile(b, "", path), osprey.Options{Mode: osprey.Symbolic})
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*lines), "µs/line")
		})
	}
}
