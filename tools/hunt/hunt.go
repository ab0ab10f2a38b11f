package main

import (
	"cmp"
	"errors"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
)

// hunt is one run of the main command.
type hunt struct {
	*workspace
	*options
	fuzz    fuzzOptions
	known   suppressions
	proofs  proving
	flags   *pflag.FlagSet
	program *program
	// stage becomes the report's folder: whatever a hunter writes here is published with it.
	stage   string
	meter   *meter
	crashed atomic.Bool
	// writeTestsOf serves --write-tests where the program is not in Osprey.
	writeTestsOf func(*report.Report) (notes []string, err error)
}

// hunters build the program and explore it, by its language.
var hunters = map[language]func(*hunt) (*report.Report, error){
	languageOsprey: huntOsprey,
	languageC:      huntC,
	languageLLVM:   huntC,
}

func defineHunt(flags *pflag.FlagSet) action {
	h := &hunt{options: &options{}, flags: flags}
	h.define(flags)
	h.fuzz.define(flags)
	h.known.define(flags)
	h.proofs.define(flags)
	return h.run
}

func (h *hunt) run(operands []string) (int, error) {
	start := time.Now()
	var err error
	if h.program, err = newProgram(operands); err != nil {
		return 0, err
	}
	if err := cmp.Or(h.check(), h.checkLanguageFlags(), h.checkDestinations(operands), h.known.load(), h.proofs.check(h.flags)); err != nil {
		return 0, err
	}
	if h.workspace, err = openWorkspace(); err != nil {
		return 0, err
	}
	defer h.close()
	h.lengthGiven = h.flags.Changed("input-bytes")
	h.firstFinding = h.firstFinding && !h.known.inUse() // the first may be a known one
	h.stage = h.newPath("report")
	if err := os.Mkdir(h.stage, 0o755); err != nil {
		return 0, err
	}

	h.meter = startMeter(h.options)
	result, err := guarded(func() (*report.Report, error) { return hunters[h.program.language](h) })
	h.meter.stop()
	if err != nil {
		return 0, err
	}
	result.Explored.Elapsed = time.Since(start).Round(10 * time.Millisecond).String()
	accepted, acceptErr := h.known.apply(result)
	notes, testsErr := h.writeRegressionTests(result)
	err = errors.Join(h.publish(result), acceptErr, testsErr)
	if h.tell(append(notes, accepted...)); err != nil {
		return 0, err
	}
	return h.status(result)
}

func (h *hunt) checkLanguageFlags() error {
	for _, name := range []string{"arith", "schedules", "switches", "requests", "any-extern"} {
		if h.flags.Changed(name) && h.program.language != languageOsprey {
			return usageError("--%s applies only to an Osprey program", name)
		}
	}
	for _, name := range []string{"collection-size", "depth", "write-tests", "assume"} {
		if h.flags.Changed(name) && h.program.language != languageOsprey && !h.hasFunctions() {
			return usageError("--%s needs --fn or --all-fns for a C program", name)
		}
	}
	for _, name := range append(forCOnly(), "assume") {
		if h.flags.Changed(name) && h.program.language == languageOsprey {
			return usageError("--%s applies only to a C program", name)
		}
	}
	return nil
}

func (h *hunt) status(result *report.Report) (int, error) {
	switch {
	case result.Fails(), h.noReplay && slices.ContainsFunc(result.Findings, func(f report.Finding) bool { return f.IsOpen() }):
		return exitFault, nil
	case h.crashed.Load():
		return exitUsage, nil
	}
	return exitClean, result.Unjudged()
}

// target takes a program through every step. Adjust, if given, may change the search.
func (h *hunt) target(p pipeline.Program, adjust func(*pipeline.HuntOptions)) (*report.Report, error) {
	replayer := h.startReplayer(p)
	defer replayer.Close()
	search, err := h.search(p)
	if err != nil {
		return nil, err
	}
	if adjust != nil {
		adjust(&search)
	}
	if err := h.prove(p, &search, search.MaxTime); err != nil {
		return nil, err
	}
	_, err = pipeline.Explore(h.ctx, h.tools, search)
	return h.report(p, replayer, search, err)
}

func (w *workspace) linkClosed(opts pipeline.LinkOptions) error {
	if err := pipeline.Link(w.ctx, w.tools, opts); err != nil || opts.AllowUndefined {
		return err
	}
	return pipeline.ClosedCheck(w.ctx, w.tools, opts.Out, opts.Engine)
}

// search links the program, and returns the run of the engine that the flags ask for.
func (h *hunt) search(p pipeline.Program) (pipeline.HuntOptions, error) {
	link := p.LinkOptions()
	link.Engine, link.Out = pipeline.Engine(h.engine), h.newPath("linked.bc")
	link.AllowUndefined = h.allowUndefined
	if !h.lengthGiven {
		link.LongOut = h.newPath("long.bc")
	}
	opts := pipeline.HuntOptions{
		Module: link.Out, LongModule: link.LongOut, Entry: link.Entry, Runtime: link.Runtime, Engine: link.Engine, Out: h.newPath("engine"),
		MaxSteps: h.maxSteps, MaxTime: h.maxTime(), MaxDepth: h.maxDepth, MaxMemoryMB: h.maxMemoryMB, Leaks: p.Scope().Leaks,
		Compares: p.Scope().Arbiter != nil, Workers: h.workers, FirstFinding: h.firstFinding, SeedDirs: h.seedDirs, Progress: h.meter.newSource(),
	}
	if h.out != "" && !h.manyFunctions() {
		opts.Out = h.stage + "/engine"
	}
	return opts, h.linkClosed(link)
}

// survive takes the error of a search. A crash is told to the user, and its findings are kept.
func (h *hunt) survive(err error) error {
	if crash := (*pipeline.CrashError)(nil); errors.As(err, &crash) {
		h.crashed.Store(true)
		h.meter.live.Clear()
		warn(crash)
		return nil
	}
	return err
}

// head is the part of the report that comes from the flags.
func (h *hunt) head() report.Report {
	return report.Report{
		Program: h.program.name, Engine: pipeline.Engine(h.engine).Traits().ReportName, InputBytes: h.inputBytes,
		BudgetSeconds: h.maxSeconds, BudgetSteps: h.maxSteps,
	}
}

// startReplayer begins the native build, which every hunt needs, while the engine works. Close the result.
func (h *hunt) startReplayer(p pipeline.Program) *pipeline.Replayer {
	if h.noReplay {
		return nil
	}
	replayer := p.Replayer(h.tools)
	if runtime.NumCPU() > 1 { // a single core would take that time from the search
		replayer.Prepare(h.replayCtx)
	}
	return replayer
}

// report has the native build judge a search that has ended with that error.
func (h *hunt) report(p pipeline.Program, replayer *pipeline.Replayer, search pipeline.HuntOptions, err error) (*report.Report, error) {
	if err := h.survive(err); err != nil {
		return nil, err
	}
	return pipeline.Report(h.replayCtx, pipeline.ReportOptions{
		Runs: h.runs(search), Head: h.head(), Engine: search.Engine, Program: p, Replayer: replayer, Search: &search, Dir: h.stage,
	})
}

// checkDestinations refuses a bad --out or --sarif before any time is spent.
func (h *hunt) checkDestinations(operands []string) error {
	if h.out != "" {
		for _, path := range slices.Concat(operands, h.known.files, []string{h.writeTests, h.known.write}) {
			if path != "" && outdir.Contains(h.out, path) {
				return usageError("--out %s would replace %s; give it a folder of its own", h.out, path)
			}
		}
		if err := outdir.Reserve(h.out); err != nil {
			return err
		}
	}
	return checkSARIFPath(h.sarif)
}
