package report

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rules_hunt/tools/internal/outcome"
)

func suppressionsOf(t *testing.T, text string) ([]Suppression, error) {
	file := filepath.Join(t.TempDir(), "known")
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return ReadSuppressions(file)
}

func TestWhatASuppressionAccepts(t *testing.T) {
	printed := sampleReport()
	printed.Fingerprint(sampleSources)
	for text, accepts := range map[string]bool{
		"arith:share": true, "*:sh*": true, "arith:src/*": true, "arith:prog.osp": true, "arith:./src/prog.osp": true,
		"arith:" + printed.Findings[0].Fingerprint:           true,
		"\uFEFF# known\r\n\r\n arith : share  # for now\r\n": true,
		"# known\rarith:share\rarith:sh*\r":                  true,
		"\xff\xfe*\x00:\x00*\x00\r\x00\n\x00":                true,
		"memory:share":                                       false, "arith:shar": false, "arith:main": false, "arith:rog.osp": false, "arith:s.are": false,
	} {
		entries, err := suppressionsOf(t, text)
		if err != nil {
			t.Fatal(err)
		}
		r := sampleReport()
		r.Fingerprint(sampleSources)
		r.Suppress(entries)
		if r.Fails() == accepts || (len(r.StaleSuppressions) == 0) != accepts || (len(Expectation{Exhausted: true}.Check(r)) == 0) != accepts {
			t.Errorf("%q: fails = %v, stale = %q", text, r.Fails(), r.StaleSuppressions)
		}
	}
}

func TestABadSuppressionIsNamedWithItsLine(t *testing.T) {
	for _, text := range []string{"share", "arith:", "overflow:share", "unmodelled:*", "arith:caf\xe9"} {
		if _, err := suppressionsOf(t, "# first\n"+text); err == nil || !strings.Contains(err.Error(), "known:2: ") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestAFingerprintFollowsItsLine(t *testing.T) {
	prints := func(file, source string, lines ...int) (all []string) {
		var r Report
		for _, line := range lines {
			r.Findings = append(r.Findings, Finding{Class: ClassMemory, File: file, Line: line, Function: "f"})
		}
		r.Fingerprint(sourcesOf(file, source))
		for _, f := range r.Findings {
			all = append(all, f.Fingerprint)
		}
		return all
	}
	before, after := prints("a.c", "p[i] = 0;\n", 1), prints("moved/a.c", "q[i] = 0;\n\tp[i]=0;\r\np[i] = 0;\n", 1, 2, 3)
	if before[0] != after[1] || before[0] == after[0] || before[0] == after[2] {
		t.Errorf("%q became %q", before, after)
	}
}

func TestSARIFPlacesAndIdentifiesEveryResult(t *testing.T) {
	r := decided(Report{Findings: []Finding{{Class: ClassAbort, Fingerprint: "0123", Suppressed: "abort:*"}}})
	r.Program = "//shop/cart:cart_hunt"
	wantAll(t, rendered(t, func(w io.Writer) error { return WriteSARIF(w, r) }),
		`"uri": "shop/cart/BUILD.bazel"`, `"startLine": 1`, `"rulesHunt/v1": "0123"`, `"kind": "external"`)
}

func TestCoverageShowsWhatWasNeverReached(t *testing.T) {
	r := decided(Report{Coverage: []Coverage{{File: "a.c", Covered: []int{1, 2, 7}, Uncovered: []int{3, 5, 6, 9}, Functions: []outcome.FunctionCoverage{
		{Name: "main", Lines: []int{1, 2, 3}}, {Name: "parse", Lines: []int{5, 6, 7, 9}},
	}}}})
	parts := []string{"3 of 7 lines (42%)", "1 of 4 lines (25%)", "a.c:5-6 in parse (2 lines)", "a.c:3 in main (1 line)"}
	wantAll(t, text(t, r, TextOptions{}), parts...)
	wantAll(t, rendered(t, func(w io.Writer) error { return WriteHTML(w, r, nil) }), parts...)
	wantAll(t, rendered(t, func(w io.Writer) error { return WriteIndex(w, []IndexEntry{{Report: r}}) }), parts...)
	wantAll(t, rendered(t, func(w io.Writer) error { return WriteJUnit(w, "t", r, Expectation{}) }), "exhausted: ", "covered "+parts[0])
	if enough, tooLittle := (Expectation{MinCoverage: 42}).Check(r), (Expectation{MinCoverage: 43}).Check(r); len(enough) > 0 || len(tooLittle) != 1 {
		t.Errorf("got %q and %q", enough, tooLittle)
	}
}
