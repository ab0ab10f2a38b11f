package report

import (
	"fmt"
	"slices"
)

// IsDefect is false for an entry that only marks a gap in the model.
func (f *Finding) IsDefect() bool { return f.Class != ClassUnmodelled }

// Key names a finding as `expected_findings` does: "abort:prog.osp:4". Findings with one key are one defect.
func (f *Finding) Key() string { return fmt.Sprintf("%s:%s:%d", f.Class, f.File, f.Line) }

// PlaceAt puts a finding at the innermost frame of a stack, if there is one.
func (f *Finding) PlaceAt(stack []Frame) {
	if len(stack) > 0 {
		f.File, f.Line, f.Function, f.Stack = stack[0].File, stack[0].Line, stack[0].Function, stack
	}
}

// Decide sets the verdict from the findings and the reasons for incompleteness.
// Whoever fills in a report must give a reason for every path that did not end normally or in a finding.
func (r *Report) Decide() {
	switch {
	case slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.IsDefect() }):
		r.Verdict = VerdictFindings
	case !r.complete():
		r.Verdict = VerdictIncomplete
	default:
		r.Verdict = VerdictExhausted
	}
}

// complete reports whether every path within the bounds was followed to its end.
func (r *Report) complete() bool {
	return len(r.Incomplete) == 0 && !slices.ContainsFunc(r.Findings, func(f Finding) bool { return !f.IsDefect() })
}

// Reproduced counts the findings that a native run confirmed.
func (r *Report) Reproduced() int {
	count := 0
	for i := range r.Findings {
		if r.Findings[i].Replay == ReplayReproduced {
			count++
		}
	}
	return count
}
