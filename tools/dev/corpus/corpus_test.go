package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/report"
)

func TestFindPrograms(t *testing.T) {
	root := t.TempDir()
	for name, content := range map[string]string{
		"twin.osp": "", "twin.ospml": "", "twin.osp.expectedoutput": "shared",
		"own.ospml": "", "own.ospml.expectedoutput": "own", "own.osp.expectedoutput": "other",
		"stem.osp": "", "stem.expectedoutput": "stem",
		"server.osp": `httpListen(1, serve)`, "server.osp.expectedoutput": "",
		"silent.osp": "",
	} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	programs, err := findPrograms(root, regexp.MustCompile(""))
	got := map[string]string{}
	for _, p := range programs {
		got[p.name] = p.expected
	}
	want := map[string]string{"twin.osp": "shared", "twin.ospml": "shared", "own.ospml": "own", "stem.osp": "stem"}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestJudgeCountsEachFunctionByItsOwnFindings(t *testing.T) {
	r := &report.Report{Findings: []report.Finding{
		{Entry: "real", Class: report.ClassMatch, Replay: report.ReplayReproduced},
		{Entry: "phantom", Class: report.ClassAbort, Replay: report.ReplayEngineOnly},
		{Entry: "phantom", Class: report.ClassMatch, Replay: report.ReplayReproduced},
		{Entry: "gap", Class: report.ClassUnmodelled},
	}}
	for _, c := range []struct {
		function string
		verdict  report.Verdict
		want     outcome
	}{
		{"clean", report.VerdictExhausted, exhausted},
		{"slow", report.VerdictIncomplete, incomplete},
		{"gap", report.VerdictIncomplete, incomplete},
		{"real", report.VerdictFindings, faulty},
		{"phantom", report.VerdictFindings, failed},
	} {
		if got := judge(r, c.function, c.verdict).outcome; got != c.want {
			t.Errorf("%s: got %s, want %s", c.function, got, c.want)
		}
	}
}
