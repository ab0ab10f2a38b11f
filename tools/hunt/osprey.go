package main

import (
	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/report"
)

// ospreyProgram is a checked program with its C dependencies.
type ospreyProgram struct {
	*osprey.Program
	dependencies pipeline.Code
	setting      replay.Setting
}

func (w *workspace) loadOsprey(p *program, s *shape) (*ospreyProgram, error) {
	checked, err := p.checkOsprey(s.dialect)
	if err != nil {
		return nil, err
	}
	setting, err := s.build.setting()
	if err != nil {
		return nil, err
	}
	dependencies, err := w.compile(&s.build, p.linked(), nil)
	return &ospreyProgram{checked, dependencies, setting}, err
}

// ospreyTargets lowers the program to start from each of the functions, or from main for "". They
// share a module, which the first result links and replays.
func (w *workspace) ospreyTargets(p *ospreyProgram, s *shape, functions ...string) (pipeline.Program, []pipeline.Program, error) {
	lower := func(mode osprey.Mode) ([]string, []osprey.Side, error) {
		ir, sides, err := p.LowerEach(s.lowering(mode), functions)
		if err != nil {
			return nil, nil, err
		}
		module := w.newPath(string(mode) + ".ll")
		return []string{module}, sides, outdir.WriteFile(module, ir)
	}
	inputs, sides, err := lower(osprey.Symbolic)
	if err != nil {
		return nil, nil, err
	}
	code, err := p.dependencies.NeededBy(w.ctx, w.tools, inputs[0])
	if err != nil {
		return nil, nil, err
	}
	target := func(side *osprey.Side) pipeline.Program {
		return &pipeline.Osprey{
			Module: pipeline.Module{Inputs: inputs, Code: code, Setting: p.setting, InputBytes: s.inputBytes}, Side: side,
			NativeInputs: func() ([]string, error) {
				inputs, _, err := lower(osprey.Replay)
				return inputs, err
			},
		}
	}
	var each []pipeline.Program
	for i := range sides {
		each = append(each, target(&sides[i]))
	}
	if len(each) == 1 {
		return each[0], each, nil
	}
	return target(&osprey.Side{Entry: osprey.Entry}), each, nil
}

func huntOsprey(h *hunt) (*report.Report, error) {
	if len(h.sameAs) > 0 {
		return compareOsprey(h)
	}
	h.allowUndefined = true // an extern function without a source is a gap in the model, not a mistake
	h.program.library = h.allFns || h.fns.Given()
	p, err := h.loadOsprey(h.program, &h.shape)
	if err != nil {
		return nil, err
	}
	if h.manyFunctions() {
		result, err := h.functions(p.Functions(h.lowering(osprey.Symbolic)), func(names []string) (pipeline.Program, []pipeline.Program, error) {
			return h.ospreyTargets(p, &h.shape, names...)
		})
		if err == nil {
			result.Dialect = string(p.Dialect)
		}
		return result, err
	}
	target, _, err := h.ospreyTargets(p, &h.shape, h.fns.One())
	if err != nil {
		return nil, err
	}
	return h.target(target, nil)
}

// externFlags repeats --any-extern, for a command that must build the same program.
func (s *shape) externFlags() (words []string) {
	for _, pattern := range s.anyExterns {
		words = append(words, "--any-extern="+pattern)
	}
	return words
}

// switchBound is --switches, unless --schedules has asked for another way to reorder fibers.
func (s *shape) switchBound() int {
	if s.schedulesGiven() {
		return 0
	}
	return s.switches
}
