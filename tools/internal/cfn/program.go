package cfn

import (
	"cmp"
	"slices"
	"strings"

	"rules_hunt/tools/internal/cfn/harness"
	"rules_hunt/tools/internal/cfn/literal"
	"rules_hunt/tools/internal/cfn/plan"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/same"
	"rules_hunt/tools/internal/toolchain"
)

// Program is the pipeline.Program of one function in one version, or of all of them.
type Program struct {
	pipeline.Module
	Plan    *plan.Entry // nil for all
	suite   *Suite
	version *Version
	wrap    []string
}

// The allocators whose blocks a comparison keeps track of.
var (
	allocators    = []string{"malloc", "calloc", "realloc", "free"}
	cxxAllocators = []string{"_Znwm", "_Znam", "_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm"}
)

func (s *Suite) program(v *Version, entry *plan.Entry) *Program {
	p := &Program{Plan: entry, suite: s, version: v, wrap: []string{"main"}, Module: pipeline.Module{InputBytes: s.InputBytes, Code: v.Code, Setting: s.Setting}}
	// The harness comes first, as the link takes an inline function only once it has seen a call of it.
	p.Code.Units = slices.Concat(s.Harness, v.Code.Units)
	if entry != nil {
		p.Entry = harness.Symbol(entry.Call.Function)
	}
	if s.Old != nil {
		p.wrap = append(p.wrap, allocators...)
	}
	if s.Old != nil && s.CXX {
		p.wrap = append(p.wrap, cxxAllocators...)
	}
	return p
}

// Programs gives one to link and replay, and one for each function that was built.
func (s *Suite) Programs() (whole pipeline.Program, each []pipeline.Program) {
	var pairs []same.Pair
	for _, name := range s.Built {
		f := s.find(name)
		pair := same.Pair{At: outcome.Frame{Function: name, File: f.source.File, Line: f.source.Line}}
		switch {
		case s.Old == nil:
			each = append(each, s.program(&s.Version, f.entry))
		case !slices.Contains(s.Unchanged, name):
			pair.Old, pair.New = s.program(s.Old, f.entry), s.program(&s.Version, f.entry)
		}
		pairs = append(pairs, pair)
	}
	if s.Old != nil {
		return same.Programs(s.program(s.Old, nil), s.program(&s.Version, nil), pairs)
	}
	return s.program(&s.Version, nil), each
}

// LinkOptions implements pipeline.Program.
func (p *Program) LinkOptions() pipeline.LinkOptions {
	link := p.Module.LinkOptions()
	link.Wrap, link.Foreign = slices.Compact(slices.Sorted(slices.Values(append(p.Code.Wrapped(), p.wrap...)))), p.version.Foreign
	return link
}

// Replayer implements pipeline.Program.
func (p *Program) Replayer(tools toolchain.Toolchain) *pipeline.Replayer {
	replayer := p.Module.Replayer(tools)
	replayer.Native.Wrap = p.wrap
	return replayer
}

// Scope lists the guesses.
func (p *Program) Scope() pipeline.Scope {
	scope := pipeline.Scope{Leaks: !p.suite.NoLeaks}
	if p.Plan == nil {
		return scope
	}
	assume := func(kind, text string) {
		scope.Assumptions = append(scope.Assumptions, outcome.Assumption{Kind: kind, Text: text})
	}
	scope.Function = p.Plan.Name
	for _, guess := range p.Plan.Guesses {
		assume("argument", guess)
	}
	assume("globals", "each global has the value that the program starts with")
	if p.Plan.Call.Function.CXX && p.suite.Old == nil {
		assume("exceptions", "an exception that leaves the hunted function is no defect")
	}
	for _, unseen := range p.suite.Unseen[p.Plan.Name] {
		assume(same.KindCompared, unseen+" is not compared")
	}
	if p.Plan.Collects {
		scope.Bounds.CollectionSize = cmp.Or(p.suite.CollectionSize, plan.DefaultCollectionSize)
	}
	if p.Plan.Nests {
		scope.Bounds.RecursionDepth = p.suite.Depth
	}
	return scope
}

// Describe adds the call, as source.
func (p *Program) Describe(f *report.Finding, witness *ktest.Test) ([][]byte, error) {
	if p.Plan == nil {
		return nil, nil
	}
	if source := p.Plan.Call.Function; f.File == "" {
		f.Function, f.File, f.Line = source.Name, source.File, source.Line
	}
	if witness == nil {
		return nil, nil
	}
	call := literal.Render(p.Plan, witness, literal.Brief)
	f.Call = call.String()
	for _, argument := range call.Arguments {
		f.Arguments = append(f.Arguments, report.Argument(argument))
	}
	// The call shows every object of the arguments that matters.
	f.Inputs = slices.DeleteFunc(f.Inputs, func(input report.Input) bool { return strings.HasPrefix(input.Name, plan.Root+".") })
	return nil, nil
}
