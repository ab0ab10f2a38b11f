package report

import (
	"errors"
	"fmt"
	"path"
	"slices"

	"rules_hunt/tools/internal/outcome"
)

// IsDefect is false for an entry that only marks a gap in the model.
func (f *Finding) IsDefect() bool { return f.Class != ClassUnmodelled }

// IsOpen says that the finding is a defect which no suppression accepts.
func (f *Finding) IsOpen() bool { return f.IsDefect() && f.Suppressed == "" }

// Fails says that the finding fails a hunt: it is open, and confirmed.
func (f *Finding) Fails() bool { return f.IsOpen() && f.Replay == ReplayReproduced }

// Fails says that some finding fails the hunt.
func (r *Report) Fails() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Fails() })
}

// Key names a finding as `expected_findings` does: "abort:prog.osp:4". Findings with one key are one defect.
func (f *Finding) Key() string { return fmt.Sprintf("%s:%s:%d", f.Class, f.File, f.Line) }

// PlaceAt puts a finding at the innermost frame of a stack, if there is one.
func (f *Finding) PlaceAt(stack []Frame) {
	if len(stack) > 0 {
		f.File, f.Line, f.Function, f.Stack = stack[0].File, stack[0].Line, stack[0].Function, stack
	}
}

// IsAt says whether a frame is on the finding's line. A native stack may name more of the file's folders.
func (f *Finding) IsAt(frame Frame) bool {
	return frame.Line == f.Line && path.Base(frame.File) == path.Base(f.File)
}

// RenameFunctions changes each function's name, as from its symbol to its name in the source.
func (f *Finding) RenameFunctions(rename func(string) string) {
	stacks := [][]Frame{f.Stack}
	if f.Access != nil && f.Access.Object != nil {
		stacks = append(stacks, f.Access.Object.Allocated, f.Access.Object.Freed)
	}
	f.Function = rename(f.Function)
	for _, stack := range stacks {
		for i := range stack {
			stack[i].Function = rename(stack[i].Function)
		}
	}
}

// Conclude fills in a report that has its findings from the outcome of the search, and decides it.
func (r *Report) Conclude(run *outcome.Run, situation outcome.Situation) {
	r.Comparison = run.Comparison
	r.Explored, r.Assumed, r.Fuzzing = run.Counts, run.Assumptions, run.Fuzzing
	r.Coverage, r.Progress, r.Waiting = run.Coverage, run.Progress, run.Waiting
	for _, loss := range run.Losses {
		r.Lose(loss, situation)
	}
	if r.Explored.Completed == 0 && len(r.Findings) == 0 && len(r.Incomplete) == 0 {
		r.Lose(outcome.Loss{Kind: outcome.LossAssumptions}, situation)
	}
	exhausted := r.InputBytes
	whole := r.complete()
	if run.Longer != nil {
		r.SampledBytes = run.Longer.Bytes
		if run.Longer.Whole {
			exhausted = run.Longer.Bytes
		}
	}
	if r.admit(run.Proof); whole {
		r.ExhaustedBytes = &exhausted
	}
	r.Decide()
}

// Lose adds a reason for which the hunt is incomplete, with the advice that fits.
func (r *Report) Lose(loss outcome.Loss, situation outcome.Situation) {
	r.Incomplete = append(r.Incomplete, Incomplete{Kind: loss.Kind, Reason: loss.Reason(), Paths: loss.Paths, Hint: loss.Kind.Advice(situation)})
}

// Lost reports whether the hunt is incomplete for that kind of reason.
func (r *Report) Lost(kind outcome.LossKind) bool {
	return slices.ContainsFunc(r.Incomplete, func(entry Incomplete) bool { return entry.Kind == kind })
}

// Decide orders the findings and sets the verdict. Nothing else does.
func (r *Report) Decide() {
	r.Version, r.Findings = Version, deduplicate(r.Findings)
	switch {
	case slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.IsDefect() }):
		r.Verdict = VerdictFindings
	case !r.complete():
		r.Verdict = VerdictIncomplete
	default:
		r.Verdict = VerdictExhausted
	}
	r.Proved = r.Verdict == VerdictExhausted && r.allAccepted()
	if !r.complete() {
		r.ExhaustedBytes = nil
	}
}

// complete reports whether every path within the bounds was followed to its end.
func (r *Report) complete() bool {
	return len(r.Incomplete) == 0 && !slices.ContainsFunc(r.Findings, func(f Finding) bool { return !f.IsDefect() })
}

// Unjudged says why the native build could not do its part, if it could not. Such a hunt must not pass.
func (r *Report) Unjudged() error {
	for _, finding := range r.Findings {
		if finding.IsOpen() && finding.Replay == ReplaySkipped {
			return fmt.Errorf("cannot replay the finding %s: %s", finding.Key(), finding.ReplayDetail)
		}
	}
	for _, entry := range r.Incomplete {
		if entry.Kind == outcome.LossReplay {
			return errors.New(entry.Reason)
		}
	}
	if r.Fuzzing != nil && r.Fuzzing.Failure != "" && !r.Fails() {
		return errors.New(r.Fuzzing.Failure)
	}
	return nil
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
