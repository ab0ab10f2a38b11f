package regress

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/report"
)

const program = "module Vault {\n    fn secret(n: int) = n\n    export fn open(n: int) = n\n}\n"

var emptyWitness = string(new(ktest.Test).Encode())

// workspace makes the files, given as names and contents in turn, and works in their folder.
func workspace(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	files = append(files, "MODULE.bazel", "", "out/w.ktest", emptyWitness)
	for i := 0; i < len(files); i += 2 {
		if err := os.MkdirAll(filepath.Dir(files[i]), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(files[i], []byte(files[i+1]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func callOf(fn string) report.Finding {
	return report.Finding{
		Class: report.ClassExpect, File: "vault.osp", Line: 3, Replay: report.ReplayReproduced, Witness: "w.ktest",
		Entry: fn, Call: fn + "(7)", Handled: "let _ = " + fn + "(7)",
	}
}

func options(sources ...string) Options {
	return Options{Dir: "tests", Sources: sources, Witnesses: "out", Shape: Shape{Dialect: "current", InputBytes: 64, Depth: 5}}
}

func expectFile(t *testing.T, name, want string) {
	t.Helper()
	got, err := os.ReadFile(name)
	if diff := cmp.Diff(want, string(got)); err != nil || diff != "" {
		t.Errorf("%s: %v\n%s", name, err, diff)
	}
}

func TestTestsReachAProgramInAnotherPackage(t *testing.T) {
	const source = `src/the "vault".osp`
	workspace(t, source, program, "src/BUILD", "", "src/lock.c", "", "tests/BUILD.bazel", "\"\"\"Ours.\"\"\"\n\nfilegroup(name = \"data\")\n")
	unconfirmed := callOf("Vault::open")
	unconfirmed.Replay = report.ReplayEngineOnly
	opts := options(source)
	tests, err := Write([]report.Finding{callOf("Vault::open"), unconfirmed}, opts)
	if err != nil || len(tests) != 1 {
		t.Fatalf("wrote %d tests: %v", len(tests), err)
	}
	opts.CSources = []string{"src/lock.c"}
	if _, err := Write([]report.Finding{callOf("Vault::secret")}, opts); err != nil {
		t.Fatal(err)
	}
	expectFile(t, tests[0].Witness, emptyWitness)
	expectFile(t, tests[0].Source, "// Regression test for the `expect` finding at vault.osp:3.\n"+
		"fn regress_Vault_open_expect_3() = {\n    let _ = Vault::open(7)\n}\n")
	expectFile(t, "src/BUILD", "exports_files([\"the \\\"vault\\\".osp\"])\n\nexports_files([\"lock.c\"])\n")
	expectFile(t, "tests/BUILD.bazel", `"""Ours."""

load("@rules_hunt//rules:defs.bzl", "bitcode_library", "osprey_hunt_test")

filegroup(name = "data")

osprey_hunt_test(
    name = "Vault_open_expect_3_regress",
    srcs = [
        "Vault_open_expect_3_regress.osp",
        "//src:the \"vault\".osp",
    ],
    dialect = "current",
    fn = "regress_Vault_open_expect_3",
)

bitcode_library(
    name = "Vault_secret_expect_3_regress_c",
    srcs = ["//src:lock.c"],
)

osprey_hunt_test(
    name = "Vault_secret_expect_3_regress",
    srcs = ["//src:the \"vault\".osp"],
    depth = 5,
    dialect = "current",
    fn = "Vault::secret",
    input_bytes = 64,
    only_seeds = True,
    seeds = ["Vault_secret_expect_3.ktest"],
    deps = [":Vault_secret_expect_3_regress_c"],
)
`)
	if exists("tests/Vault_secret_expect_3" + TestSuffix) {
		t.Error("a call of a private function was left as source")
	}
}

func TestACallThatAlsoReadsInputFollowsItsWitness(t *testing.T) {
	workspace(t, "vault.osp", program)
	finding := callOf("Vault::open")
	finding.Arguments, finding.Inputs = []report.Argument{{Name: "n"}}, []report.Input{{Name: "n"}, {Name: "entropy.0"}}
	if tests, err := Write([]report.Finding{finding}, options("vault.osp")); err != nil || tests[0].Source != "" {
		t.Errorf("got %+v, %v", tests, err)
	}
}

func TestABuildFileThatDoesNotParseIsLeftAlone(t *testing.T) {
	workspace(t, "vault.osp", program, "BUILD", "oops(")
	if _, err := Write([]report.Finding{callOf("Vault::open")}, options("vault.osp")); err == nil || !strings.Contains(err.Error(), "does not parse") {
		t.Errorf("got %v", err)
	}
	expectFile(t, "BUILD", "oops(")
}
