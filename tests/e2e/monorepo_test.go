package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// workInAMonorepo takes a hunt through pull requests and nights. How flags, libraries and data compare
// with a plain libFuzzer build is tested in tests/rules, which has a C toolchain.
func workInAMonorepo(t *testing.T, w *workspace) {
	const hunt, night, seed = "//gate:gate_hunt", "--config=hunt-nightly", "--@rules_hunt//rules:seed=7"
	check(t, os.CopyFS(w.dir, os.DirFS("testdata/monorepo")))
	check(t, os.WriteFile(filepath.Join(w.dir, ".bazelrc"), []byte(read(t, "../../rules/hunt.bazelrc")), 0o644))
	holds := func(text string, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if !strings.Contains(text, part) {
				t.Errorf("no %q in:\n%s", part, text)
			}
		}
	}
	failure := func(args ...string) string {
		t.Helper()
		text, err := w.command(slices.Concat([]string{"test", "--test_output=errors", hunt}, w.flags, args)...).CombinedOutput()
		if err == nil {
			t.Errorf("%q passed:\n%s", args, text)
		}
		return string(text)
	}

	for _, entry := range w.build(t, "test", "--config=hunt-pr", "//gate/...") {
		if strings.Contains(entry.TargetLabel, "slow_hunt") {
			t.Errorf("a pull request ran %v", entry)
		}
	}
	holds(read(t, w.dir, "bazel-testlogs/gate/gate_hunt/test.log"), "suppressed", "memory:long_gone")
	holds(read(t, w.dir, "bazel-testlogs/gate/gate_hunt/test.xml"), "lines")
	holds(read(t, w.dir, "bazel-bin/gate/gate_hunt.report/report.sarif"), "partialFingerprints", "physicalLocation")

	if counts := countByMnemonic(w.build(t, "test", night, seed, hunt)); counts["Hunt"] != 1 || counts["BitcodeCompile"]+counts["NativeCompile"] > 0 {
		t.Errorf("a night ran %v", counts)
	}
	holds(read(t, w.dir, "bazel-bin/gate/gate_hunt.report/report.json"), `"budgetSteps": 20000000`)
	if counts := countByMnemonic(w.build(t, "run", night, seed, hunt+".update_corpus")); counts["Hunt"] > 0 {
		t.Errorf("update_corpus hunted again: %v", counts)
	}
	if crashes, _ := filepath.Glob(filepath.Join(w.dir, "gate/gate_hunt_corpus/crash-*")); len(crashes) != 1 {
		t.Errorf("the corpus holds the crashes %q", crashes)
	}
	atDesk := []string{"--run_under=env XDG_CACHE_HOME=" + t.TempDir(), hunt + ".run", "--", "--max-time=60"}
	holds(output(t, w.command(slices.Concat([]string{"run"}, w.flags, atDesk)...)), "gate_fuzz.c:6")

	w.edit(t, "gate/BUILD.bazel", "min_coverage = 70", "min_coverage = 100")
	holds(failure(), "100%")
	w.edit(t, "gate/BUILD.bazel", "min_coverage = 100", "min_coverage = 70")
	holds(failure("--copt=-DFEATURE"), "gate_fuzz.c:13")
	holds(failure("--copt=-fno-such-flag"), "-fno-such-flag", "skip_copts")
	w.edit(t, "gate/gate.dict", "", "no quotes\n")
	holds(failure(), "gate.dict:2")
}
