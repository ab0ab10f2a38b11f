package rules

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The hunt of fixtures/build/target.c must fail on the marked lines alone, and on just those inputs
// on which Bazel's own build of it with libFuzzer does.
func TestAHuntJudgesTheProgramThatBazelBuilds(t *testing.T) {
	const folder = "fixtures/build/target_hunt.report"
	var report struct {
		Findings []struct {
			Class, Replay, InputFile string
			Line                     int
		}
	}
	if err := json.Unmarshal(built(t, folder+"/report.json"), &report); err != nil {
		t.Fatal(err)
	}
	want, got, fails := map[int]string{}, map[int]string{}, map[string]bool{}
	marks := map[int]string{}
	for i, line := range strings.Split(string(built(t, "fixtures/build/target.c")), "\n") {
		if _, mark, found := strings.Cut(line, " // "); found {
			want[i+1], marks[i+1] = "reproduced", mark
		}
	}
	for _, finding := range report.Findings {
		if finding.Class == "unmodelled" {
			if mark := marks[finding.Line]; mark != "assembly" && mark != "prebuilt" {
				t.Errorf("the engine stopped at line %d", finding.Line)
			}
			continue
		}
		got[finding.Line] = finding.Replay
		// The plain build is not in fuzzing mode.
		fails[filepath.Join(folder, finding.InputFile)] = marks[finding.Line] != "fuzzing mode"
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for _, input := range []string{"", "a", "g", "\xff"} {
		path := filepath.Join(t.TempDir(), "input")
		if err := os.WriteFile(path, []byte(input), 0o644); err != nil {
			t.Fatal(err)
		}
		fails[path] = false
	}

	runfiles := os.Getenv("TEST_SRCDIR")
	for input, want := range fails {
		path, err := filepath.Abs(input)
		if err != nil {
			t.Fatal(err)
		}
		plain := exec.Command("tests/rules/fixtures/build/target_fuzzer", path)
		plain.Dir = "../.."
		plain.Env = []string{"TEST_SRCDIR=" + runfiles, "KEY_FILE=_main/tests/rules/fixtures/build/key.txt", "ASAN_OPTIONS=symbolize=0"}
		output, err := plain.CombinedOutput()
		if !strings.Contains(string(output), "Running: ") || (err != nil) != want {
			t.Errorf("libFuzzer on %q: %v\n%s", built(t, input), err, output)
		}
	}
}
