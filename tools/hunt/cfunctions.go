package main

import (
	"slices"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/cfn"
	"rules_hunt/tools/internal/cfn/plan"
	"rules_hunt/tools/internal/fuzzimport"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
	"rules_hunt/tools/internal/same"
	"rules_hunt/tools/internal/selection"
	"rules_hunt/tools/internal/toolchain"
)

func (s *shape) defineAssume(flags *pflag.FlagSet) {
	flags.StringArrayVar(&s.assume, "assume", nil, "state `'FN: FACT'` of a C function or struct: a condition, or what a pointer is; may be repeated")
}

// forTargetsOnly lists the flags that mean nothing where arguments are built from types.
var forTargetsOnly = []string{
	"style", "entry", "init", "no-init", "cleanup", "stateful", "alloc", "malloc-limit-mb", "leaks", "const-input", "alloc-hook", "corpus", "dict",
}

// openSuite reads the functions of a C program.
func (w *workspace) openSuite(p *program, options fuzzimport.Options, s *shape, flags *pflag.FlagSet) (*cfn.Suite, error) {
	if at := slices.IndexFunc(forTargetsOnly, flags.Changed); at >= 0 {
		return nil, usageError("--%s applies to a fuzz target or a main, and not with --fn, --all-fns or --same-as", forTargetsOnly[at])
	}
	c, err := newCProgram(p, options, s, flags)
	if err != nil {
		return nil, err
	}
	opts := cfn.Options{
		Bounds: plan.Bounds{InputBytes: c.inputBytes, Depth: s.depth}, Patterns: s.fns, Assume: s.assume,
		Engine: c.engine, NoLeaks: c.NoLeaks, Dir: w.newPath("functions"),
	}
	if flags.Changed("collection-size") {
		opts.CollectionSize = s.collectionSize
	}
	if opts.Setting, err = c.build.setting(); err != nil {
		return nil, err
	}
	c.Style = fuzzimport.LibFuzzer // which defines no macro
	compileFlags := c.CompileFlags()
	if c.mentions(fuzzerFunction) {
		compileFlags = append(compileFlags, pipeline.FuzzingMode)
	}
	if opts.Code, err = w.compile(&c.build, slices.Concat(c.sources, c.compiled), compileFlags); err != nil {
		return nil, err
	}
	if opts.Own = c.sources; len(s.sameAs) > 0 {
		if opts.Old, err = w.oldVersion(c, opts.Version, s.sameAs, compileFlags); err != nil {
			return nil, err
		}
	}
	return cfn.Open(w.ctx, w.tools, opts)
}

func (h *hunt) hasFunctions() bool { return h.allFns || h.fns.Given() || len(h.sameAs) > 0 }

func huntCFunctions(h *hunt) (*report.Report, error) {
	// What one function lacks must not stop the others, and the bound on a buffer is not a stream's.
	h.allowUndefined, h.lengthGiven = true, true
	suite, err := h.openSuite(h.program, h.fuzz.Options, &h.shape, h.flags)
	if err != nil {
		return nil, err
	}
	if suite.WholeLibrary = h.allFns; suite.Start() != nil {
		h.fns.Only = suite.Start()
	}
	h.allFns = len(h.fns.Only) == 0
	h.writeTestsOf = func(result *report.Report) ([]string, error) { return h.writeCTests(suite, result) }
	return h.chosenFunctions(suite.Functions(), h.builderOf(suite))
}

func (w *workspace) builderOf(suite *cfn.Suite) functionBuilder {
	return func(names []string) (pipeline.Program, []pipeline.Program, error) {
		if err := suite.Build(w.ctx, w.tools, names); err != nil {
			return nil, nil, err
		}
		whole, each := suite.Programs()
		return whole, each, nil
	}
}

// chosenFunctions hunts the one function that --fn names, or else each that the flags choose.
func (h *hunt) chosenFunctions(all []selection.Function, build functionBuilder) (*report.Report, error) {
	if h.manyFunctions() {
		result, err := h.functions(all, build)
		if err == nil && len(h.sameAs) > 0 {
			same.Finish(result, all)
		}
		return result, err
	}
	chosen, err := h.fns.Choose(all)
	if err != nil {
		return nil, err
	}
	whole, each, err := build([]string{chosen[0].Name})
	if err != nil {
		return nil, err
	}
	return h.target(part{each[0], whole}, nil)
}

// part is one function's Program, which is linked and replayed as the whole is.
type part struct {
	pipeline.Program
	whole pipeline.Program
}

func (p part) LinkOptions() pipeline.LinkOptions {
	link := p.whole.LinkOptions()
	link.Entry = p.Program.LinkOptions().Entry
	return link
}

func (p part) Replayer(tools toolchain.Toolchain) *pipeline.Replayer { return p.whole.Replayer(tools) }

// functionReplayer replays the witnesses of the C function, or the comparison, that --fn names.
func (r *nativeRun) functionReplayer() (*pipeline.Replayer, error) {
	var all []selection.Function
	var build functionBuilder
	var err error
	if r.program.language == languageOsprey {
		all, build, err = r.ospreyComparison(r.program, &r.shape, r.flags.Args())
	} else {
		var suite *cfn.Suite
		if suite, err = r.openSuite(r.program, r.imports, &r.shape, r.flags); err == nil {
			suite.Unchanged = nil // a witness is run even so
			all, build = suite.Functions(), r.builderOf(suite)
		}
	}
	if err != nil {
		return nil, err
	}
	chosen, err := selection.Patterns{Only: r.fns.Only}.Choose(all)
	if err != nil {
		return nil, err
	}
	whole, _, err := build([]string{chosen[0].Name})
	if err != nil {
		return nil, err
	}
	return whole.Replayer(r.tools), nil
}

// functionFlags repeats the flags that a witness of a C function or of a comparison depends on.
func (h *hunt) functionFlags() (words []string) {
	for _, flag := range []struct {
		name   string
		values []string
	}{{"assume", h.assume}, {"same-as", h.sameAs}, {"skip-fn", h.fns.Skip}} {
		for _, value := range flag.values {
			words = append(words, "--"+flag.name+"="+value)
		}
	}
	return words
}
