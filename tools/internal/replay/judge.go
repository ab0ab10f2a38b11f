package replay

import (
	"fmt"
	"path"
	"slices"

	"rules_hunt/tools/internal/report"
)

// Failures lists the ways in which the run went wrong, in order. A program runs on after a report
// of UBSan's or MSan's, and each leaked allocation is a failure of its own.
func (o *Outcome) Failures() []Failure { return o.failures }

// Failure is the first of Failures, or nil.
func (o *Outcome) Failure() *Failure {
	if len(o.failures) == 0 {
		return nil
	}
	return &o.failures[0]
}

// Judge says whether the run confirms the finding: one of its failures must fit the finding's
// class, at the finding's line. The second result says what happened.
func (o *Outcome) Judge(f *report.Finding) (report.Replay, string) {
	var elsewhere *Failure
	for _, failure := range o.failures {
		switch {
		case !slices.Contains(failure.Classes, f.Class):
		case failure.passesThrough(f):
			return report.ReplayReproduced, failure.What
		case elsewhere == nil:
			elsewhere = &failure
		}
	}
	switch {
	case o.TimedOut && f.Class == report.ClassHang:
		return report.ReplayReproduced, fmt.Sprintf("still running after %s", o.Limits.Time)
	case o.TimedOut:
		return report.ReplaySkipped, fmt.Sprintf("the native run was stopped after %s", o.Limits.Time)
	case o.Exceeded == OutputLimit && f.Class == report.ClassHang:
		return report.ReplayReproduced, "still printing at the limit on output"
	case o.Exceeded != "":
		return report.ReplaySkipped, fmt.Sprintf("the native run was stopped at its limit on %s", o.Exceeded)
	case o.Undefined != "":
		return report.ReplaySkipped, fmt.Sprintf("the native run needs %s, which nothing defines", o.Undefined)
	case elsewhere != nil:
		top := elsewhere.Stack[0]
		return report.ReplayEngineOnly, fmt.Sprintf("the native run failed elsewhere: %s at %s:%d", elsewhere.What, top.File, top.Line)
	case len(o.failures) > 0:
		return report.ReplayEngineOnly, "the native run failed in another way: " + o.failures[0].What
	}
	return report.ReplayEngineOnly, fmt.Sprintf("the native run exited with status %d", o.ExitCode)
}

// passesThrough says whether the finding's line is on the native stack. A stack overflows at
// whichever call of its cycle happens to come last, so its line is not compared.
func (f *Failure) passesThrough(finding *report.Finding) bool {
	if finding.File == "" || len(f.Stack) == 0 || finding.Class == report.ClassStack {
		return true
	}
	return slices.ContainsFunc(f.Stack, func(frame report.Frame) bool {
		// The symbolizer joins the compilation folder to the name, and the engines do not.
		return frame.Line == finding.Line && path.Base(frame.File) == path.Base(finding.File)
	})
}
