package runtimetest_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/testenv"
)

const runtimeDir = "../../../runtime"

var (
	nativeFlags = []string{"-std=c11", "-D_GNU_SOURCE", "-fno-builtin", "-ffp-contract=off", "-I", runtimeDir}
	// Undefined behaviour in the runtime would be a false finding in a hunt.
	trapFlags = []string{"-fsanitize=undefined", "-fsanitize-trap=undefined", "-fno-sanitize=null,alignment,pointer-overflow,function"}
)

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(pattern)
	if err != nil || len(files) == 0 {
		t.Fatalf("no files match %s: %v", pattern, err)
	}
	return files
}

func build(t *testing.T, arguments ...[]string) string {
	t.Helper()
	out := filepath.Join(t.TempDir(), "built")
	testenv.Clang(t, slices.Concat(nativeFlags, testenv.Toolchain(t).LinkFlags(), slices.Concat(arguments...), []string{"-o", out})...)
	return out
}

// runGroups runs each group of checks that the program lists, in an empty folder.
func runGroups(t *testing.T, program string, env ...string) {
	t.Helper()
	listing, err := exec.Command(program).Output()
	if err != nil || len(listing) == 0 {
		t.Fatalf("listing the groups: %v", err)
	}
	for group := range strings.FieldsSeq(string(listing)) {
		t.Run(group, func(t *testing.T) {
			command := exec.CommandContext(t.Context(), program, group)
			command.Dir, command.Env = t.TempDir(), append([]string{"TZ=UTC"}, env...)
			output, err := command.CombinedOutput()
			if err != nil {
				t.Errorf("%v", err)
			}
			t.Logf("%s", output)
		})
	}
}

func TestModelAgreesWithHostLibc(t *testing.T) {
	tools := testenv.Toolchain(t)
	must(t, pipeline.EnsureRuntime(t.Context(), &tools))
	model := build(t, trapFlags, []string{filepath.Join(tools.Runtime, pipeline.MuslBitcode), "-Wno-override-module"}, glob(t, runtimeDir+"/libc/*.c"),
		[]string{"testdata/no_engine.c", "-shared", "-fPIC", "-Wl,-Bsymbolic"})
	program := build(t, glob(t, "testdata/libc/*.c"), []string{"testdata/check.c", "-rdynamic", "-ldl", "-lm"})
	runGroups(t, program, "MODEL="+model)
}

func TestOspreyRuntimeNatively(t *testing.T) {
	runGroups(t, build(t, trapFlags, glob(t, runtimeDir+"/osprey/*.c"),
		[]string{"testdata/osprey/native.c", "testdata/check.c", "-lm"}))
}
