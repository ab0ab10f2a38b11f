package rules

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// run starts a fixture, and returns its output and exit status.
func run(t *testing.T, fixture, stdin string, env []string, args ...string) (string, int) {
	t.Helper()
	path := filepath.Join("fixtures", fixture)
	built(t, path)
	command := exec.Command(path, args...)
	command.Stdin = strings.NewReader(stdin)
	command.Env = append([]string{"PATH=" + os.Getenv("PATH"), "RUNFILES_DIR=" + os.Getenv("TEST_SRCDIR"), "TMPDIR=" + t.TempDir()}, env...)
	output, err := command.CombinedOutput()
	if exit := (*exec.ExitError)(nil); err != nil && !errors.As(err, &exit) {
		t.Fatal(err)
	}
	return string(output), command.ProcessState.ExitCode()
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestBinaryLinksItsLibraryAndItsC(t *testing.T) {
	if output, status := run(t, "booking", "3\n", nil); output != "1\n" || status != 0 {
		t.Errorf("got %q and status %d", output, status)
	}
}

func TestUnexpectedFindingFailsWithEveryOutput(t *testing.T) {
	folder := t.TempDir()
	xml := filepath.Join(folder, "test.xml")
	output, status := run(t, "unexpected_hunt", "", []string{"XML_OUTPUT_FILE=" + xml, "TEST_UNDECLARED_OUTPUTS_DIR=" + folder, "COVERAGE_DIR=" + folder})
	if status != 1 {
		t.Errorf("status %d", status)
	}
	const key = "abort:tests/rules/fixtures/limits.osp:8"
	wantAll(t, output, "FAIL: unexpected finding "+key, "12 => abort()", "bazel run //tests/rules/fixtures:unexpected_hunt.replay -- 1")
	wantAll(t, string(built(t, xml)), `<testcase name="`+key, "<failure")
	wantAll(t, string(built(t, filepath.Join(folder, "hunt.dat"))), "SF:tests/rules/fixtures/limits.osp\n", "DA:8,1", "SF:tests/rules/fixtures/seats.c\n")
	if witnesses, _ := filepath.Glob(filepath.Join(folder, "witnesses", "abort-8-*.ktest")); len(witnesses) != 1 {
		t.Errorf("witnesses: %q", witnesses)
	}
}

func TestReplayTargetRunsTheFinding(t *testing.T) {
	for fixture, want := range map[string]string{
		"booking_hunt.replay":   "limits.osp:8",
		"functions_hunt.replay": "functions.osp:3",
		"codec_hunt.replay":     "table.cc:5",
	} {
		t.Run(fixture, func(t *testing.T) {
			output, status := run(t, fixture, "", nil, "1")
			wantAll(t, output, want, "reproduced")
			if status != 1 {
				t.Errorf("status %d", status)
			}
		})
	}
}

func TestReplayTargetListsItsFindings(t *testing.T) {
	output, _ := run(t, "booking_hunt.replay", "", nil, "2")
	wantAll(t, output, "name one finding", "1  abort:tests/rules/fixtures/limits.osp:8")
}

func TestAllFnsHasARowForEachFunction(t *testing.T) {
	type row struct{ Function, Verdict string }
	var got struct{ Functions, Skipped []row }
	if err := json.Unmarshal(built(t, "fixtures/functions_hunt.report/report.json"), &got); err != nil {
		t.Fatal(err)
	}
	want := []row{{"allAreSmall", "findings"}, {"isSmall", "exhausted"}, {"negate", "exhausted"}, {"apply", ""}}
	if diff := cmp.Diff(want, append(got.Functions, got.Skipped...)); diff != "" {
		t.Error(diff)
	}
}

func TestReportNamesNoMachineAndNoTime(t *testing.T) {
	for _, hunt := range []string{"unexpected_hunt", "codec_hunt"} {
		text := built(t, "fixtures/report/hunts/tests/rules/fixtures/"+hunt+".report/report.json")
		for _, varying := range []string{`"elapsed"`, `"context"`, "execroot", "/tmp/"} {
			if bytes.Contains(text, []byte(varying)) {
				t.Errorf("%s in:\n%s", varying, text)
			}
		}
	}
}

func TestIndexLinksEveryHunt(t *testing.T) {
	links := regexp.MustCompile(`href="(hunts/[^"]+)"`).FindAllSubmatch(built(t, "fixtures/report/index.html"), -1)
	if len(links) != 3 {
		t.Fatalf("links: %q", links)
	}
	for _, link := range links {
		built(t, "fixtures/report/"+string(link[1]))
	}
	wantAll(t, string(built(t, "fixtures/report/report.sarif")), "limits.osp", "table.cc")
}

// That 1, 2 and 8 shards make the same findings is the expected_findings of their own tests.
func TestEightShardsShareThePathsAndTheWork(t *testing.T) {
	count := func(info []byte, name string) int {
		match := regexp.MustCompile(`KLEE: done: ` + name + ` = (\d+)`).FindSubmatch(info)
		if match == nil {
			t.Fatalf("no %s in:\n%s", name, info)
		}
		number, _ := strconv.Atoi(string(match[1]))
		return number
	}
	var completed, total, most int
	for shard := range 8 {
		info := built(t, fmt.Sprintf("fixtures/shards_8_hunt.hunt/%d.run/run01/info", shard))
		completed += count(info, "completed paths")
		total += count(info, "steps")
		most = max(most, count(info, "steps"))
	}
	t.Logf("the largest shard has %d of %d steps", most, total)
	if want := 1<<17 - 3; completed != want || most*4 > total {
		t.Errorf("the shards completed %d paths, want %d; the largest has %d of %d steps, want at most a quarter", completed, want, most, total)
	}
}
