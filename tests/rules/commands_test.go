package rules

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestRunAndUpdateCorpusCarryWorkOver(t *testing.T) {
	workspace := t.TempDir()
	env := []string{"BUILD_WORKSPACE_DIRECTORY=" + workspace, "XDG_CACHE_HOME=" + t.TempDir()}
	succeed := func(target string, args ...string) string {
		t.Helper()
		output, status := run(t, "build/grow_hunt."+target, "", env, args...)
		if status != 0 {
			t.Fatalf("%s: status %d:\n%s", target, status, output)
		}
		return output
	}
	// The hunt ends long before its time, as it is exhausted, and its finding is suppressed.
	wantAll(t, succeed("run", "--max-time=600", "--workers=1", "--seed=7"), "grow.c:10", "report.html")
	replayed, _ := run(t, "build/grow_hunt.run", "", env, "1")
	wantAll(t, replayed, "grow.c:10", "reproduced")

	folder := filepath.Join(workspace, "tests/rules/fixtures/build/grow_hunt_corpus")
	wantAll(t, succeed("update_corpus"), "grow_hunt_corpus")
	files, _ := filepath.Glob(folder + "/*")
	var starts []string
	for _, file := range files {
		input := string(built(t, file))
		if strings.HasPrefix(filepath.Base(file), "crash-") != (input == "c!") {
			t.Errorf("%s holds %q", file, input)
		}
		starts = append(starts, input[:min(1, len(input))])
	}
	// One input for each branch. That for short inputs is in the target's own corpus already.
	if !slices.Contains(starts, "a") || !slices.Contains(starts, "b") || !slices.Contains(starts, "c") || len(files) > 5 {
		t.Fatalf("the inputs start with %q", starts)
	}

	if err := os.WriteFile(files[0], []byte("edited"), 0o644); err != nil {
		t.Fatal(err)
	}
	wantAll(t, succeed("update_corpus"), ": 0\n")
	if text := string(built(t, files[0])); text != "edited" {
		t.Errorf("the user's file now holds %q", text)
	}
}
