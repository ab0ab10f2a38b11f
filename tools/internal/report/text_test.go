package report

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func text(t *testing.T, r *Report, options TextOptions) string {
	return rendered(t, func(w io.Writer) error { return WriteText(w, r, options) })
}

func TestFindingReadsLikeACompilerError(t *testing.T) {
	want := `src/prog.osp:2:18: error: an arithmetic operation overflows or divides by zero [arith]
 2 | 	let 名 = total / people
   | 	               ^ divide by zero
  in:        share at src/prog.osp:2
  called by: main at src/prog.osp:4
  stdin:     "0\n" (2 bytes)
  replay:    reproduced on a native binary
  reproduce: printf '0\n' | hunt run src/prog.osp

coverage of the code that the entry can call:
  src/prog.osp: 2 of 3 lines (66%)

findings: 1 defect, 1 reproduced, for inputs of up to 64 bytes
explored 8,192 paths (8,191 ended normally), 1,234,567 instructions, 2 of 3 lines (66%); engine builtin
`
	if diff := cmp.Diff(want, text(t, sampleReport(), TextOptions{Sources: sampleSources})); diff != "" {
		t.Error(diff)
	}
}

func TestRecursionDoesNotHideItsCaller(t *testing.T) {
	stack := slices.Concat([]Frame{{Function: "walk", File: "a.osp", Line: 2}}, slices.Repeat([]Frame{{Function: "walk", File: "a.osp", Line: 3}}, 40), []Frame{{Function: "main", File: "a.osp", Line: 9}})
	want := []fact{{"in", "walk at a.osp:2"}, {"called by", "walk at a.osp:3 (40 calls)"}, {"called by", "main at a.osp:9"}}
	if diff := cmp.Diff(want, stackFacts(stack)); diff != "" {
		t.Error(diff)
	}
}

func TestDeepStackIsCut(t *testing.T) {
	facts := stackFacts(slices.Repeat([]Frame{{Function: "even", File: "a.osp", Line: 1}, {Function: "odd", File: "a.osp", Line: 2}}, 10))
	if want := (fact{"called by", "… 8 more calls"}); len(facts) != shownFrames+1 || facts[shownFrames] != want {
		t.Errorf("got %v, want %d rows and then %v", facts, shownFrames, want)
	}
}

func TestWordSizedInputShowsItsValue(t *testing.T) {
	if got, want := (Input{"divisor", "feff"}).describe(), `"\xfe\xff" (2 bytes; as an integer, -2)`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestIncompleteHuntSaysWhereTheBudgetWent(t *testing.T) {
	r := decided(Report{
		Explored:   Explored{Instructions: 250, Steps: 1000},
		Incomplete: []Incomplete{{Reason: "the step budget ran out", Paths: 12, Hint: "raise --max-steps"}},
		Waiting:    []Waiting{{File: "src/prog.osp", Line: 4, Paths: 11}},
	})
	wantAll(t, text(t, r, TextOptions{}), "the step budget ran out (12 paths)", "25% running the program, 75% solving",
		"src/prog.osp:4 (11 unfinished paths)", "raise --max-steps", "incomplete: nothing was found, but not every path")
}

func TestExhaustedStatesItsBounds(t *testing.T) {
	r := decided(Report{Bounds: &Bounds{CollectionSize: 4, RecursionDepth: 3}, Skipped: []Skipped{{"apply", "takes a function"}}})
	wantAll(t, text(t, r, TextOptions{}), "apply  skipped  takes a function", "exhausted: no path fails for inputs of up to 64 bytes, "+
		"collections of up to 4 elements, values nested up to 3 levels; 1 function skipped")
}

func TestHostileTextCannotSteerTheTerminal(t *testing.T) {
	r, sources := hostileReport()
	out := text(t, r, TextOptions{Sources: sources})
	wantNone(t, out, "\x1b", "\x00", "\xff", "\u202e")
	wantAll(t, out, `\x1b[2J\x00\xff\u202e`)
}

func TestColorIsOptional(t *testing.T) {
	wantAll(t, text(t, sampleReport(), TextOptions{Color: true}), "\x1b[1;31merror:\x1b[0m")
}

func TestLongLineIsCutAroundTheCaret(t *testing.T) {
	shown, indent := excerpt(strings.Repeat("a", 5000)+"!"+strings.Repeat("b", 5000), 5001)
	if runes := []rune(shown); len(runes) != 2*excerptReach+2 || runes[len(indent)] != '!' {
		t.Errorf("excerpt = %q with the caret at %d", shown, len(indent))
	}
}

func TestFilesGetNoColorAndNoProgress(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	live := NewLive(file)
	live.Update(LiveState{Paths: 1})
	live.Clear()
	if content, err := os.ReadFile(file.Name()); err != nil || len(content) > 0 || UseColor(file) {
		t.Errorf("content = %q, error = %v, colour = %v", content, err, UseColor(file))
	}
}

func TestTerminalGetsColorUnlessRefused(t *testing.T) {
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Skip("no pseudo-terminal here:", err)
	}
	defer terminal.Close()
	t.Setenv("TERM", "xterm")
	t.Setenv("NO_COLOR", "")
	if !UseColor(terminal) || NewLive(terminal) == nil {
		t.Error("a terminal got no colour or no progress line")
	}
	t.Setenv("NO_COLOR", "1")
	if UseColor(terminal) {
		t.Error("NO_COLOR was ignored")
	}
}

func TestProgressLineRewritesItself(t *testing.T) {
	var out strings.Builder
	live := &Live{out: &out, columns: 100}
	live.Update(LiveState{Paths: 1200, Covered: 35, Findings: 1, Used: 0.5})
	live.Clear()
	live.Clear()
	if want := "\r\x1b[Khunting: 1,200 paths, 35 instructions covered, 1 finding, 50% of the budget\r\x1b[K"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
