package fuzz

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/toolchain"
)

//go:embed files/original.c
var originalSupport string

// Original is a target built as its own project would build it: straight from its sources, with
// libFuzzer, ASan and UBSan, and with neither the driver nor the shim.
type Original struct {
	plan               *fuzzimport.Plan
	setting            replay.Setting
	binary, symbolizer string
}

// BuildOriginal builds the target's code into the new folder dir.
func (t *Target) BuildOriginal(ctx context.Context, tools toolchain.Toolchain, dir string) (*Original, error) {
	plan := t.Plan
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	support := filepath.Join(dir, "original.c")
	text := originalSupport + "\n" + strings.Join(plan.Hooks(""), "\n") + "\n"
	if err := save(dir, filepath.Base(support), []byte(text)); err != nil {
		return nil, err
	}
	var link, names []string
	if plan.Channel == fuzzimport.Call {
		link = []string{"-fsanitize=fuzzer"}
		for _, name := range [][3]string{
			{"HUNT_ENTRY", plan.Entry, fuzzimport.DefaultEntry}, {"HUNT_INIT", plan.Init, fuzzimport.DefaultInit}, {"HUNT_CLEANUP", plan.Cleanup},
		} {
			if name[1] != "" && name[1] != name[2] {
				names = append(names, "-D"+name[0]+"="+name[1])
			}
		}
	}
	// The support comes first, and libFuzzer's main before it, so that they win over the target's.
	build := pipeline.NativeOptions{
		Code: t.Code, Build: pipeline.ForAddress, Bare: true, Flags: link, AllowUndefined: true, Out: filepath.Join(dir, "original"),
	}
	build.Code.Units = append([]pipeline.Unit{{Source: support, Flags: names}}, t.Code.Units...)
	symbolizer, err := filepath.Abs(tools.Bin("llvm-symbolizer"))
	if err != nil {
		return nil, err
	}
	return &Original{plan, t.Setting, build.Out, symbolizer}, pipeline.BuildNative(ctx, tools, build)
}

// Run gives the inputs to one process, as `./target FILE...` or `./target < FILE` does.
func (o *Original) Run(ctx context.Context, inputs ...[]byte) (Verdict, error) {
	run := replay.Options{Binary: o.binary, Symbolizer: o.symbolizer, Leaks: !o.plan.NoLeaks, Setting: o.setting, Witness: &ktest.Test{}}
	switch channel := o.plan.Channel; {
	case channel != fuzzimport.Call && len(inputs) > 1:
		return Verdict{NotCovered, "outside its fuzzer, the target takes one input"}, nil
	case channel == fuzzimport.Call || channel == fuzzimport.File:
		for i, input := range inputs {
			name := fmt.Sprintf("input%d", i)
			run.Witness.AddStream("file.data:"+name, "file.len:"+name, input, len(input))
			run.Args = append(run.Args, name)
		}
	case channel == fuzzimport.Argument:
		for _, argument := range o.plan.Arguments(inputs[0]) {
			run.Args = append(run.Args, string(argument))
		}
	default:
		run.Witness.AddStream("stdin", "stdin"+ktest.LengthSuffix, inputs[0], len(inputs[0]))
	}
	if o.plan.Channel == fuzzimport.Call && o.plan.Alloc == fuzzimport.AllocLimit {
		run.Args = append(run.Args, fmt.Sprintf("-malloc_limit_mb=%d", o.plan.MallocLimitMB))
	}
	outcome, err := replay.Run(ctx, run)
	if err != nil {
		return Verdict{}, err
	}
	verdict := verdictOf(outcome)
	if o.plan.Channel == fuzzimport.Call && verdict.Result == Pass && outcome.ExitCode != 0 {
		return Verdict{Fail, fmt.Sprintf("exit status %d", outcome.ExitCode)}, nil
	}
	return verdict, nil
}

// Fault is a textual change that plants a defect in one file.
type Fault struct {
	File, Old, New string
}

// ParseFault reads "FILE|OLD|NEW". A doubled bar is C's "or", and "\|" is a single bar.
func ParseFault(text string) (Fault, error) {
	const or, bar = "\x00", "\x01"
	file, change, _ := strings.Cut(text, "|")
	parts := strings.Split(strings.NewReplacer(`\|`, bar, "||", or).Replace(change), "|")
	if len(parts) != 2 || file == "" || parts[0] == "" {
		return Fault{}, fmt.Errorf(`--fault %q is not FILE|OLD|NEW; write a single bar inside OLD or NEW as \|`, text)
	}
	restore := strings.NewReplacer(bar, "|", or, "||")
	return Fault{file, restore.Replace(parts[0]), restore.Replace(parts[1])}, nil
}

// Plant writes the changed file to the path changed, and returns the flags that make clang read it
// in place of the user's, which is left alone.
func (f Fault) Plant(changed string) ([]string, error) {
	content, err := os.ReadFile(f.File)
	if err != nil {
		return nil, fmt.Errorf("--fault: %w", err)
	}
	if matches := strings.Count(string(content), f.Old); matches != 1 {
		return nil, fmt.Errorf("--fault: %q occurs %d times in %s; it must match exactly once", f.Old, matches, f.File)
	}
	if strings.Contains(f.File, ";") {
		return nil, fmt.Errorf("--fault: clang cannot replace %s, whose path holds a semicolon", f.File)
	}
	return []string{"-Xclang", "-remap-file", "-Xclang", f.File + ";" + changed},
		os.WriteFile(changed, []byte(strings.Replace(string(content), f.Old, f.New, 1)), 0o644)
}
