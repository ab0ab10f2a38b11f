package report

import (
	"io"
	"io/fs"
	"strings"
	"testing"
)

const sampleSource = "\uFEFFfn share(total, people) =\r\n\tlet 名 = total / people\r\nfn unused() = 1\r\nprint(share(10, read()))"

func sourcesOf(name, content string) Sources {
	return func(file string) ([]byte, error) {
		if file != name {
			return nil, fs.ErrNotExist
		}
		return []byte(content), nil
	}
}

var sampleSources = sourcesOf("src/prog.osp", sampleSource)

func sampleFinding() Finding {
	return Finding{
		Class: ClassArith, Suffix: "div.err", Message: "divide by zero", File: "src/prog.osp", Line: 2, Column: 18, Function: "share",
		Stack:    []Frame{{Function: "share", File: "src/prog.osp", Line: 2}, {Function: "main", File: "src/prog.osp", Line: 4}},
		Stdin:    "0\n",
		Inputs:   []Input{{"stdin", "300a"}},
		Branches: []Branch{{File: "src/prog.osp", Line: 4, Taken: true}, {File: "src/prog.osp", Line: 4, Taken: true}, {File: "src/prog.osp", Line: 2, Taken: false}},
		Replay:   ReplayReproduced, Reproduce: "printf '0\\n' | hunt run src/prog.osp",
	}
}

func decided(r Report) *Report {
	r.Version, r.Program, r.Engine, r.InputBytes = Version, "src/prog.osp", "builtin", 64
	r.Decide()
	return &r
}

func sampleReport() *Report {
	return decided(Report{
		Explored: Explored{Paths: 8192, Completed: 8191, Instructions: 1234567},
		Findings: []Finding{sampleFinding()},
		Coverage: []Coverage{{File: "src/prog.osp", Covered: []int{2, 4}, Uncovered: []int{3}}},
		Progress: []Progress{{Steps: 100, Paths: 1, Covered: 10}, {Steps: 200, Paths: 5, Covered: 30}, {Steps: 400, Paths: 8192, Covered: 40}},
	})
}

// hostile tries to end every kind of markup, and to steer a terminal.
const hostile = "</td></title><script>document.body.id='run'</script>\"'&]]>{0}[a](b)\x1b[2J\x00\xff\u202e"

func hostileReport() (*Report, Sources) {
	finding := Finding{
		Class: ClassAbort, Message: hostile, File: hostile, Line: 1, Function: hostile, Entry: hostile, Call: hostile,
		Stack: []Frame{{Function: hostile, File: hostile, Line: 1}}, Inputs: []Input{{hostile, "1b5b324a3c623e"}}, Files: []File{{Path: hostile, Missing: true}},
		Branches: []Branch{{File: hostile, Line: 1, Taken: true}}, Replay: ReplayReproduced, ReplayDetail: hostile, Reproduce: hostile,
	}
	r := decided(Report{
		Findings: []Finding{finding}, Incomplete: []Incomplete{{Reason: hostile, Function: hostile, Hint: hostile}},
		Waiting: []Waiting{{File: hostile, Line: 1, Paths: 1}}, Skipped: []Skipped{{hostile, hostile}},
		Functions: []Function{{Function: hostile, Verdict: VerdictFindings}}, Coverage: []Coverage{{File: hostile, Covered: []int{1}}},
	})
	r.Program = hostile
	return r, sourcesOf(hostile, hostile)
}

func rendered(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func wantNone(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q in:\n%s", part, text)
		}
	}
}
