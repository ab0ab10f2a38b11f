package fuzz

import (
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/witness"
)

var _ pipeline.Program = (*Target)(nil)

// Scope implements pipeline.Program.
func (t *Target) Scope() pipeline.Scope {
	scope := pipeline.Scope{Leaks: !t.Plan.NoLeaks}
	if t.Plan.Calls == 0 {
		scope.Losses = []outcome.Loss{{Kind: outcome.LossCalls}}
	} else if t.Plan.Calls > 1 {
		scope.Bounds.Calls = t.Plan.Calls
	}
	return scope
}

// SourceName implements pipeline.Program.
func (t *Target) SourceName(symbol string) string { return pipeline.Module{}.SourceName(symbol) }

// Describe implements pipeline.Program.
func (t *Target) Describe(f *report.Finding, test *ktest.Test) ([][]byte, error) {
	at := t.orStart(report.Frame{Function: f.Function, File: f.File, Line: f.Line})
	f.Function, f.File, f.Line = at.Function, at.File, at.Line
	if test == nil {
		return nil, nil
	}
	if env, err := witness.Decode(test); err != nil || !env.IsUsual() {
		return nil, err // no fuzzer could reproduce it from a file
	}
	return t.Plan.Inputs(test)
}

// orStart gives a failure of the driver's own checks the line of the entry.
func (t *Target) orStart(at report.Frame) report.Frame {
	if at.File == "" && at.Function == "" {
		return report.Frame(t.Plan.Start)
	}
	return at
}
