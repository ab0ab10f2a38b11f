package report

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	gap     = Finding{Class: ClassUnmodelled, Message: "fork", File: "src/prog.osp", Line: 3, Replay: ReplaySkipped}
	stopped = Incomplete{Reason: "out of steps", Paths: 2}
)

func unconfirmed() Finding {
	finding := sampleFinding()
	finding.Replay = ReplayEngineOnly
	return finding
}

func TestVerdict(t *testing.T) {
	for name, test := range map[string]struct {
		report Report
		want   Verdict
	}{
		"nothing":           {Report{}, VerdictExhausted},
		"a gap alone":       {Report{Findings: []Finding{gap}}, VerdictIncomplete},
		"an unfinished one": {Report{Incomplete: []Incomplete{stopped}}, VerdictIncomplete},
		"unconfirmed":       {Report{Findings: []Finding{unconfirmed()}}, VerdictFindings},
		"a defect and more": {Report{Findings: []Finding{gap, sampleFinding()}, Incomplete: []Incomplete{stopped}}, VerdictFindings},
	} {
		if got := decided(test.report).Verdict; got != test.want {
			t.Errorf("%s: %s, want %s", name, got, test.want)
		}
	}
}

func TestMergeIsExhaustedOnlyIfEveryPartIs(t *testing.T) {
	clean := decided(Report{})
	for name, test := range map[string]struct {
		parts []*Report
		want  Verdict
	}{
		"all clean":      {[]*Report{clean, clean}, VerdictExhausted},
		"no part":        {nil, VerdictIncomplete},
		"one unfinished": {[]*Report{clean, decided(Report{Incomplete: []Incomplete{stopped}})}, VerdictIncomplete},
		"one gap":        {[]*Report{decided(Report{Findings: []Finding{gap}}), clean}, VerdictIncomplete},
		"no reason":      {[]*Report{clean, {Verdict: VerdictIncomplete}}, VerdictIncomplete},
		"one finding":    {[]*Report{clean, sampleReport()}, VerdictFindings},
	} {
		if got := Merge(test.parts...).Verdict; got != test.want {
			t.Errorf("%s: %s, want %s", name, got, test.want)
		}
	}
}

func TestMergeKeepsTheBestWitnessInAnyOrder(t *testing.T) {
	long, shortButUnconfirmed := sampleFinding(), unconfirmed()
	long.Inputs, shortButUnconfirmed.Inputs = []Input{{"stdin", "30300a"}}, nil
	a := decided(Report{Findings: []Finding{long, shortButUnconfirmed}, Explored: Explored{Paths: 2},
		Coverage: []Coverage{{File: "src/prog.osp", Covered: []int{3}, Uncovered: []int{1, 2, 4}}}})
	for _, merged := range []*Report{Merge(a, sampleReport()), Merge(sampleReport(), a)} {
		if diff := cmp.Diff([]Finding{sampleFinding()}, merged.Findings); diff != "" {
			t.Error(diff)
		}
		if diff := cmp.Diff([]Coverage{{File: "src/prog.osp", Covered: []int{2, 3, 4}, Uncovered: []int{1}}}, merged.Coverage); diff != "" {
			t.Error(diff)
		}
		if merged.Explored.Paths != 8194 {
			t.Errorf("paths = %d", merged.Explored.Paths)
		}
	}
}

func TestMergeGivesEachFunctionOneRow(t *testing.T) {
	one := Explored{Paths: 1}
	merged := Merge(
		Merge(decided(Report{Function: "f", Explored: one}), decided(Report{Function: "g", Explored: one})),
		decided(Report{Function: "f", Explored: one, Incomplete: []Incomplete{stopped}}),
		decided(Report{Function: "f", Explored: one}))
	want := []Function{{Function: "f", Verdict: VerdictIncomplete, Explored: Explored{Paths: 3}}, {Function: "g", Verdict: VerdictExhausted, Explored: one}}
	if diff := cmp.Diff(want, merged.Functions); diff != "" {
		t.Error(diff)
	}
	if merged.Function != "" || merged.Incomplete[0].Function != "f" {
		t.Errorf("function = %q, incomplete = %v", merged.Function, merged.Incomplete)
	}
}

var expectations = map[string]struct {
	expectation Expectation
	report      Report
	failures    int
}{
	"clean":                   {Expectation{}, Report{}, 0},
	"reproduced":              {Expectation{}, Report{Findings: []Finding{sampleFinding()}}, 1},
	"unconfirmed":             {Expectation{}, Report{Findings: []Finding{unconfirmed(), gap}, Incomplete: []Incomplete{stopped}}, 0},
	"exhausted":               {Expectation{Exhausted: true}, Report{}, 0},
	"exhausted, unfinished":   {Expectation{Exhausted: true}, Report{Incomplete: []Incomplete{stopped}}, 1},
	"exhausted, gap":          {Expectation{Exhausted: true}, Report{Findings: []Finding{gap}}, 1},
	"exhausted, unconfirmed":  {Expectation{Exhausted: true}, Report{Findings: []Finding{unconfirmed()}}, 1},
	"expected":                {Expectation{Findings: []string{"arith:src/prog.osp:2"}}, Report{Findings: []Finding{sampleFinding()}}, 0},
	"expected, by base name":  {Expectation{Exhausted: true, Findings: []string{"arith:prog.osp:2"}}, Report{Findings: []Finding{sampleFinding()}}, 0},
	"expected, half a name":   {Expectation{Findings: []string{"arith:rog.osp:2"}}, Report{Findings: []Finding{sampleFinding()}}, 2},
	"expected, another line":  {Expectation{Findings: []string{"arith:prog.osp:3"}}, Report{Findings: []Finding{sampleFinding()}}, 2},
	"expected, another class": {Expectation{Findings: []string{"abort:prog.osp:2"}}, Report{Findings: []Finding{sampleFinding()}}, 2},
	"expected, unconfirmed":   {Expectation{Findings: []string{"arith:prog.osp:2"}}, Report{Findings: []Finding{unconfirmed()}}, 1},
	"expected gap":            {Expectation{Findings: []string{"unmodelled:prog.osp:3"}}, Report{Findings: []Finding{gap}}, 0},
}

func TestExpectation(t *testing.T) {
	for name, test := range expectations {
		if got := test.expectation.Check(decided(test.report)); len(got) != test.failures {
			t.Errorf("%s: %q, want %d failures", name, got, test.failures)
		}
	}
}
