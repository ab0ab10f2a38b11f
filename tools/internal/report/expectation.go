package report

import (
	"fmt"
	"slices"
	"strings"
)

// Expectation is what a hunt test demands of its report. The zero value demands no reproduced finding.
type Expectation struct {
	// Exhausted also demands that every path was explored.
	Exhausted bool
	// Proved demands a proof for input of any length.
	Proved bool
	// Findings lists exactly the findings to be made, as "class:file:line".
	// The file may leave out leading folders.
	Findings []string
	// MinCoverage is the least share of lines that must have run, in percent.
	MinCoverage int
}

// Check returns a line for each way in which the report falls short.
func (e Expectation) Check(r *Report) []string {
	var failures []string
	for i := range r.Findings {
		if failure := e.objection(&r.Findings[i]); failure != "" {
			failures = append(failures, failure)
		}
	}
	return append(failures, e.shortfalls(r)...)
}

// objection says why a finding fails the test, if it does.
func (e Expectation) objection(f *Finding) string {
	if !f.Fails() || slices.ContainsFunc(e.Findings, f.matches) {
		return ""
	}
	return fmt.Sprintf("unexpected finding %s: %s", Plain(f.Key()), f.Class.Meaning())
}

// shortfalls are the failures that belong to no single finding.
func (e Expectation) shortfalls(r *Report) []string {
	var failures []string
	for _, key := range e.Findings {
		confirmed := func(f Finding) bool { return f.matches(key) && (f.Replay == ReplayReproduced || !f.IsDefect()) }
		if !slices.ContainsFunc(r.Findings, confirmed) {
			failures = append(failures, fmt.Sprintf("expected finding %s was not reproduced", Plain(key)))
		}
	}
	if all := r.totalShare(); all.percent() < e.MinCoverage {
		failures = append(failures, fmt.Sprintf("expected to cover %d%% of the lines, but covered %s", e.MinCoverage, all.Words()))
	}
	if e.Proved && !r.Proved {
		failures = append(failures, "expected proved, but "+r.unproved())
	}
	if !e.Exhausted {
		return failures
	}
	for _, entry := range r.Incomplete {
		failures = append(failures, "expected exhausted, but the hunt did not finish: "+entry.words())
	}
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Replay != ReplayReproduced && f.Suppressed == "" {
			failures = append(failures, fmt.Sprintf("expected exhausted, but a path ended in %s: %s", Plain(f.Key()), Plain(f.Message)))
		}
	}
	if len(failures) == 0 && r.Verdict == VerdictIncomplete {
		failures = append(failures, "expected exhausted, but the hunt did not finish")
	}
	return failures
}

func (f *Finding) matches(key string) bool {
	place, sameClass := strings.CutPrefix(key, string(f.Class)+":")
	return sameClass && strings.HasSuffix(fmt.Sprintf("/%s:%d", f.File, f.Line), "/"+place)
}
