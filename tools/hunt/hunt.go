package main

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/outdir"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/report"
)

// hunt is one run of the main command.
type hunt struct {
	*workspace
	*options
	fuzz    fuzzOptions
	flags   *pflag.FlagSet
	program *program
	// stage becomes the report's folder: whatever a hunter writes here is published with it.
	stage   string
	meter   *meter
	crashed atomic.Bool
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
	return h.run
}

func (h *hunt) run(operands []string) (int, error) {
	start := time.Now()
	var err error
	if h.program, err = newProgram(operands); err != nil {
		return 0, err
	}
	if err := cmp.Or(h.check(), h.checkLanguageFlags(), h.checkDestinations(operands)); err != nil {
		return 0, err
	}
	if h.workspace, err = openWorkspace(); err != nil {
		return 0, err
	}
	defer h.close()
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
	notes, testsErr := h.writeRegressionTests(result)
	err = errors.Join(h.publish(result), testsErr)
	if h.tell(notes); err != nil {
		return 0, err
	}
	return h.status(result), nil
}

func (h *hunt) checkLanguageFlags() error {
	for _, name := range []string{"fn", "all-fns", "arith", "schedules", "collection-size", "depth", "write-tests"} {
		if h.flags.Changed(name) && h.program.language != languageOsprey {
			return usageError("--%s applies only to an Osprey program", name)
		}
	}
	for _, name := range forCOnly() {
		if h.flags.Changed(name) && h.program.language == languageOsprey {
			return usageError("--%s applies only to a C program", name)
		}
	}
	return nil
}

func (h *hunt) status(result *report.Report) int {
	switch {
	case result.Reproduced() > 0, h.noReplay && result.Verdict == report.VerdictFindings:
		return exitFault
	case h.crashed.Load():
		return exitUsage
	}
	return exitClean
}

// target is an Osprey program that is ready to be linked.
type target struct {
	inputs []string // the modules to hunt
	// nativeInputs gives the modules to replay, if they differ. It is called only for a finding.
	nativeInputs func() ([]string, error)
	side         *osprey.Side // set for an Osprey program
}

func (t *target) entry() string {
	if t.side == nil {
		return ""
	}
	return t.side.Entry
}

// target takes one target through every step. Adjust, if given, may change the search.
func (h *hunt) target(t *target, adjust func(*pipeline.HuntOptions)) (*report.Report, error) {
	module, err := h.link(t)
	if err != nil {
		return nil, err
	}
	search := h.search(t, module)
	if adjust != nil {
		adjust(&search)
	}
	if err := h.survive(pipeline.Hunt(h.ctx, h.tools, search)); err != nil {
		return nil, err
	}
	return h.report(t, search.Out)
}

// link returns the target's closed module.
func (h *hunt) link(t *target) (string, error) {
	return h.linkClosed(pipeline.LinkOptions{
		Inputs: t.inputs, Osprey: t.side != nil, Entry: t.entry(), InputBytes: h.inputBytes,
		Engine: pipeline.Engine(h.engine), AllowUndefined: true, // an extern function without a source is a gap in the model, not a mistake
		Out: h.newPath("linked.bc"),
	})
}

func (w *workspace) linkClosed(opts pipeline.LinkOptions) (string, error) {
	if err := pipeline.Link(w.ctx, w.tools, opts); err != nil || opts.AllowUndefined {
		return opts.Out, err
	}
	return opts.Out, pipeline.ClosedCheck(w.ctx, w.tools, opts.Out, opts.Engine)
}

// search returns the run of the engine that the flags ask for.
func (h *hunt) search(t *target, module string) pipeline.HuntOptions {
	opts := pipeline.HuntOptions{
		Module: module, Entry: t.entry(), Osprey: t.side != nil, Engine: pipeline.Engine(h.engine), Out: h.newPath("engine"),
		MaxSteps: h.maxSteps, MaxTime: h.maxTime(), MaxDepth: h.maxDepth, MaxMemoryMB: h.maxMemoryMB,
		Workers: h.workers, FirstFinding: h.firstFinding, SeedDirs: h.seedDirs, Progress: h.meter.newSource(),
	}
	if h.out != "" && !h.allFns {
		opts.Out = h.stage + "/engine"
	}
	return opts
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
		Program: h.program.name, Engine: pipeline.Engine(h.engine).ReportName(), InputBytes: h.inputBytes,
		BudgetSeconds: h.maxSeconds, BudgetSteps: h.maxSteps,
	}
}

// report replays the findings of the engine's runs, which together cover the target.
func (h *hunt) report(t *target, runs ...string) (*report.Report, error) {
	opts := pipeline.ReportOptions{Runs: runs, Head: h.head(), Side: t.side, Dir: h.stage}
	if !h.noReplay {
		opts.Replayer = h.replayer(t, h.inputBytes)
		defer opts.Replayer.Close()
	}
	return pipeline.Report(h.replayCtx, opts)
}

func (w *workspace) replayer(t *target, inputBytes int) *pipeline.Replayer {
	return &pipeline.Replayer{
		Tools: w.tools, Inputs: t.nativeInputs,
		Native: pipeline.NativeOptions{Inputs: t.inputs, Osprey: t.side != nil, InputBytes: inputBytes},
	}
}

// checkDestinations refuses a bad --out or --sarif before any time is spent.
func (h *hunt) checkDestinations(operands []string) error {
	if h.out != "" {
		for _, path := range slices.Concat(operands, []string{h.writeTests}) {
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
