// Package cxxtest hunts C++ programs from the command line.
package cxxtest

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/testenv"
)

// run returns the report of a hunt, or nil and what it printed if it made none.
func run(t *testing.T, source string, flags ...string) (*report.Report, string) {
	t.Helper()
	testenv.Toolchain(t)
	if os.Getenv("HUNT_BIN") == "" {
		t.Skip("no hunt: set HUNT_BIN")
	}
	usual := []string{source, "--json", "--quiet", "--no-fuzz", "--workers=1", "--max-steps=100000000", "--out", t.TempDir()}
	command := exec.CommandContext(t.Context(), os.Getenv("HUNT_BIN"), append(usual, flags...)...)
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, _ := command.Output() // findings give a status of 1
	result := new(report.Report)
	if json.Unmarshal(stdout, result) != nil {
		return nil, stderr.String()
	}
	return result, ""
}

var expectation = regexp.MustCompile(`// expect: (\w+) ?(.*)`)

// huntMarked requires a reproduced finding on each line that says "// expect: CLASS WORDS", and no
// other. The words must be in its message or its function's name. No path may be left out.
func huntMarked(t *testing.T, source string, flags ...string) *report.Report {
	t.Helper()
	result, refusal := run(t, source, flags...)
	if result == nil {
		t.Fatal(refusal)
	}
	text, err := os.ReadFile(source)
	if err != nil {
		t.Fatal(err)
	}
	left := slices.Clone(result.Findings)
	for i, line := range strings.Split(string(text), "\n") {
		want := expectation.FindStringSubmatch(line)
		if want == nil {
			continue
		}
		before := len(left)
		left = slices.DeleteFunc(left, func(f report.Finding) bool {
			return filepath.Base(f.File) == filepath.Base(source) && f.Line == i+1 && string(f.Class) == want[1] &&
				f.Replay == report.ReplayReproduced && strings.Contains(f.Message+" "+f.Function, want[2])
		})
		if len(left) == before {
			t.Errorf("no finding for line %d: %s", i+1, line)
		}
	}
	for _, f := range left {
		t.Errorf("unexpected %s at %s:%d in %s: %s (%s)", f.Class, f.File, f.Line, f.Function, f.Message, f.Replay)
	}
	if len(result.Incomplete) > 0 {
		t.Errorf("incomplete: %+v", result.Incomplete)
	}
	return result
}

func TestMarkedPrograms(t *testing.T) {
	for name, flags := range map[string][]string{
		"findings.cc":          {"--input-bytes=2"},
		"library.cc":           {"-std=c++23"},
		"old_standard.C":       {"-std=c++11", "--input-bytes=1", "--alloc=may-fail"},
		"failed_new.c++":       {"--input-bytes=0", "--alloc=may-fail"},
		"cases/provider.cc":    {"--input-bytes=8"},
		"cases/throw_catch.cc": {"--input-bytes=8"},
		"cases/uncaught.cc":    {"--input-bytes=10"},
		"cases/vec.cc":         {"--input-bytes=4"},
		"cases/vector_oob.cc":  {"--input-bytes=1"},
		"cases/virtual.cc":     {"--input-bytes=1"},
	} {
		t.Run(name, func(t *testing.T) { huntMarked(t, filepath.Join("testdata", name), flags...) })
	}
}

func TestProviderAgreesWithLLVMs(t *testing.T) {
	stock := filepath.Join(testenv.Toolchain(t).LLVM, "lib/clang/19/include/fuzzer/FuzzedDataProvider.h")
	huntMarked(t, "testdata/provider.cc", "--input-bytes=7", `-DSTOCK="`+stock+`"`)
}

func TestProviderForksLittle(t *testing.T) {
	const otherLengths = 40
	if paths := huntMarked(t, "testdata/provider_paths.cc", "--input-bytes=40").Explored.Paths; paths > otherLengths+10 {
		t.Errorf("%d paths", paths)
	}
}

func TestStreamsForkLittle(t *testing.T) {
	const numbersOfThreeDigits = 1000
	if paths := huntMarked(t, "testdata/streams.cc", "--input-bytes=3").Explored.Paths; paths >= numbersOfThreeDigits {
		t.Errorf("%d paths", paths)
	}
}

func TestCoverageListsATemplateOnce(t *testing.T) {
	var names []string
	for _, function := range huntMarked(t, "testdata/instances.cc", "--input-bytes=1").Coverage[0].Functions {
		names = append(names, function.Name)
	}
	if !slices.Equal(names, []string{"LLVMFuzzerTestOneInput", "half"}) {
		t.Errorf("the functions are %q", names)
	}
}

func TestRefusals(t *testing.T) {
	for source, wanted := range map[string][]string{
		"testdata/missing.cc":   {"shop::Shelf::count(char const*) const, used by shop::stock", "shop::Till::open(), used by shop::Till::Till"},
		"testdata/libstdcxx.cc": {"'bits/stl_pair.h' file not found", "builds only with libstdc++"},
	} {
		_, refusal := run(t, source)
		for _, words := range wanted {
			if !strings.Contains(refusal, words) {
				t.Errorf("%s: no %q in %q", source, words, refusal)
			}
		}
	}
}

func TestKLEEStopsAtAThrow(t *testing.T) {
	testenv.KLEE(t)
	result, refusal := run(t, "testdata/cases/throw_catch.cc", "--engine=klee", "--input-bytes=8")
	if result == nil {
		t.Fatal(refusal)
	}
	stops := func(f report.Finding) bool { return f.Class == report.ClassUnmodelled && f.Line == 9 }
	if result.Verdict == report.VerdictExhausted || !slices.ContainsFunc(result.Findings, stops) {
		t.Errorf("%s, with %+v", result.Verdict, result.Findings)
	}
	huntMarked(t, "testdata/cases/vec.cc", "--engine=klee", "--input-bytes=4")
}
