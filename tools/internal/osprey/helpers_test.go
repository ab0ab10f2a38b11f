package osprey_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/testenv"
	"rules_hunt/tools/internal/toolchain"
)

func checkFile(t testing.TB, dir, name string) *osprey.Program {
	t.Helper()
	program, err := osprey.Check(osprey.Source{Dir: dir, Paths: []string{name}})
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func check(t testing.TB, source string) *osprey.Program {
	t.Helper()
	return checkFile(t, filepath.Dir(write(t, "prog.osp", []byte(source))), "prog.osp")
}

func write(t testing.TB, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func lower(t testing.TB, program *osprey.Program, opts osprey.Options) *osprey.Lowered {
	t.Helper()
	lowered, err := program.Lower(opts)
	if err != nil {
		t.Fatal(err)
	}
	return lowered
}

func symbolicIR(t testing.TB, source string) string {
	t.Helper()
	return string(lower(t, check(t, source), osprey.Options{Mode: osprey.Symbolic}).IR)
}

// definition gives the text of one function of a module.
func definition(t testing.TB, module, symbol string) string {
	t.Helper()
	for _, text := range strings.Split(module, "\ndefine ")[1:] {
		if head, _, _ := strings.Cut(text, "\n"); strings.Contains(head, "@"+symbol+"(") {
			body, _, _ := strings.Cut(text, "\n}")
			return body
		}
	}
	t.Fatalf("the module does not define %s", symbol)
	return ""
}

func toolsWithRuntime(t testing.TB) toolchain.Toolchain {
	t.Helper()
	tools := testenv.Toolchain(t)
	if err := pipeline.EnsureRuntime(t.Context(), &tools); err != nil {
		t.Skip(err)
	}
	return tools
}

// runNative builds the program as its users run it, and gives its output and exit status.
func runNative(t testing.TB, program *osprey.Program) (stdout, stderr string, status int) {
	t.Helper()
	module := write(t, "prog.ll", lower(t, program, osprey.Options{Mode: osprey.Native}).IR)
	build := pipeline.NativeOptions{Inputs: []string{module}, Runtime: pipeline.OspreyRuntime, Out: filepath.Join(t.TempDir(), "prog")}
	if err := pipeline.BuildNative(t.Context(), toolsWithRuntime(t), build); err != nil {
		t.Fatal(err)
	}
	var out, errs strings.Builder
	command := exec.Command(build.Out)
	command.Stdout, command.Stderr = &out, &errs
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errs.String(), command.ProcessState.ExitCode()
}

// samplePrograms names the programs of testdata/run. Each says what it prints in `// > ` comments.
func samplePrograms(t testing.TB) []string {
	t.Helper()
	paths, err := filepath.Glob("testdata/run/*.osp")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no sample programs: %v", err)
	}
	return paths
}
