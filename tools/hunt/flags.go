package main

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/selection"
)

// shape holds the flags that decide what program is built. A witness fits only the shape that it
// was found with, so `run --witness` takes them too.
type shape struct {
	build          build
	inputBytes     int
	engine         string
	dialect        string
	fns            selection.Patterns
	assume, sameAs []string
	anyExterns     []string
	switches       int
	schedulesGiven func() bool
	arith          bool
	schedules      int
	requests       int
	lengthGiven    bool // the user has bounded the inputs, so the hunt stays within that bound
	collectionSize int
	depth          int
}

// Limits on the bounds of a function's arguments; the paths multiply with each step.
const (
	maxCollectionSize = 64
	maxDepth          = 16
	maxSchedules      = 64
	maxRequests       = 16
)

func defineDialect(flags *pflag.FlagSet, dialect *string) {
	flags.StringVar(dialect, "dialect", string(osprey.DialectAuto), "the Osprey dialect's `NAME`: auto, 0.16 or current")
}

func checkDialect(dialect string) error {
	if !slices.Contains([]osprey.Dialect{osprey.DialectAuto, osprey.Dialect016, osprey.DialectCurrent}, osprey.Dialect(dialect)) {
		return usageError("--dialect is auto, 0.16 or current, not %q", dialect)
	}
	return nil
}

func defineInputBytes(flags *pflag.FlagSet, inputBytes *int) {
	flags.IntVar(inputBytes, "input-bytes", pipeline.DefaultInputBytes, "each stream holds 0 to `N` bytes, at most 4096; without this flag, longer ones are sampled too")
}

func defineEngine(flags *pflag.FlagSet, engine *string) {
	flags.StringVar(engine, "engine", string(pipeline.Builtin), "the engine's `NAME`: builtin, or klee from OSPREY_KLEE_PREFIX")
}

func defineAllowUndefined(flags *pflag.FlagSet, allow *bool) {
	flags.BoolVar(allow, "allow-undefined", false, "end a path as unmodelled where it uses a symbol that nothing defines")
}

func (s *shape) define(flags *pflag.FlagSet) {
	defineInputBytes(flags, &s.inputBytes)
	defineEngine(flags, &s.engine)
	defineDialect(flags, &s.dialect)
	s.build.define(flags)
	flags.StringArrayVar(&s.fns.Only, "fn", nil, "hunt the functions that `PATTERN` names, with arguments built from their types; * is any text; may be repeated")
	s.defineAssume(flags)
	flags.StringArrayVar(&s.sameAs, "same-as", nil, "check that each function does what it did in `OLD`: a source (repeatable), a folder, or git:REV")
	flags.StringArrayVar(&s.anyExterns, "any-extern", nil, "let the Osprey externs that `PATTERN` names give any value, in place of calling them; may be repeated")
	flags.IntVar(&s.collectionSize, "collection-size", osprey.DefaultCollectionSize, "a collection in an argument holds 0 to `N` elements")
	flags.IntVar(&s.depth, "depth", osprey.DefaultDepth, "an argument of a recursive type nests at most `N` deep")
	flags.BoolVar(&s.arith, "arith", false, "report an overflow or zero divisor even where a fallback or handler hides it")
	flags.IntVar(&s.switches, "switches", osprey.DefaultSwitches, "let the fibers leave their default order up to `N` times on a path")
	flags.IntVar(&s.schedules, "schedules", 0, "in place of --switches, make the first `N` choices of the fiber scheduler symbolic")
	flags.IntVar(&s.requests, "requests", osprey.DefaultRequests, "each HTTP server gets 0 to `N` requests")
	s.schedulesGiven = func() bool { return flags.Changed("schedules") }
}

// intRange is a flag and the values that it may take.
type intRange struct {
	name               string
	value, least, most int
}

func checkRanges(ranges ...intRange) error {
	for _, r := range ranges {
		if r.value < r.least || r.value > r.most {
			return usageError("--%s must be from %d to %d, not %d", r.name, r.least, r.most, r.value)
		}
	}
	return nil
}

func (s *shape) checkEngineAndInput() error {
	if s.engine == "" || pipeline.Engine(s.engine).Traits() == nil {
		return usageError("--engine is builtin or klee, not %q", s.engine)
	}
	return checkRanges(intRange{"input-bytes", s.inputBytes, 0, pipeline.MaxInputBytes})
}

func (s *shape) check() error {
	if err := cmp.Or(s.checkEngineAndInput(), checkDialect(s.dialect)); err != nil {
		return err
	}
	return checkRanges(
		intRange{"collection-size", s.collectionSize, 1, maxCollectionSize},
		intRange{"depth", s.depth, 1, maxDepth},
		intRange{"switches", s.switches, 0, maxSchedules},
		intRange{"requests", s.requests, 1, maxRequests},
		intRange{"schedules", s.schedules, 0, maxSchedules},
	)
}

// lowering is the shape as the Osprey compiler takes it.
func (s *shape) lowering(mode osprey.Mode) osprey.Options {
	return osprey.Options{
		Mode: mode, OmitMain: true, Arith: s.arith, CollectionSize: s.collectionSize, Depth: s.depth,
		Schedules: s.schedules, Switches: s.switchBound(), AnyExterns: s.anyExterns,
		Requests: s.requests, MayOutgrow: !s.lengthGiven,
		FloatSamples: !pipeline.Engine(s.engine).Traits().SolvesAllValues,
	}
}

// options are the flags of a hunt.
type options struct {
	shape
	allFns         bool
	allowUndefined bool
	firstFinding   bool
	seedDirs       []string

	maxSeconds  float64
	maxSteps    uint64
	maxDepth    int
	maxMemoryMB int
	workers     int

	out, sarif, writeTests         string
	json, noReplay, noHTML, noJSON bool
	quiet                          bool
}

func (o *options) define(flags *pflag.FlagSet) {
	o.shape.define(flags)
	flags.BoolVar(&o.allFns, "all-fns", false, "hunt every function, or each that a C library exports; they share --max-time")
	flags.StringArrayVar(&o.fns.Skip, "skip-fn", nil, "hunt every function, or those of --fn, but the ones that `PATTERN` names; may be repeated")
	defineAllowUndefined(flags, &o.allowUndefined)
	flags.BoolVar(&o.firstFinding, "first-finding", false, "stop exploring at the first finding")
	flags.StringArrayVar(&o.seedDirs, "seed-dir", nil, "start from the .ktest files in `DIR`; may be repeated")

	flags.Float64Var(&o.maxSeconds, "max-time", 60, "stop exploring after `SECONDS`")
	flags.Uint64Var(&o.maxSteps, "max-steps", 0, "stop exploring after `N` steps, which gives the same result on any machine")
	flags.IntVar(&o.maxDepth, "max-depth", 0, "give up on a path after `N` branches")
	flags.IntVar(&o.maxMemoryMB, "max-memory", 2000, "let the engine use `MB` megabytes")
	flags.IntVar(&o.workers, "workers", runtime.NumCPU(), "use `N` processors")

	flags.StringVar(&o.out, "out", "", "write the reports, witnesses and engine output to `DIR`")
	flags.BoolVar(&o.json, "json", false, "print the report as JSON")
	flags.StringVar(&o.sarif, "sarif", "", "also write the report to `FILE` as SARIF 2.1.0")
	flags.StringVar(&o.writeTests, "write-tests", "", "write a regression test to `DIR` for each reproduced finding in Osprey or in a C function")
	flags.BoolVar(&o.noReplay, "no-replay", false, "do not run the program natively to confirm findings")
	flags.BoolVar(&o.noHTML, "no-html", false, "do not write report.html")
	flags.BoolVar(&o.noJSON, "no-json", false, "do not write report.json")
	flags.BoolVar(&o.quiet, "quiet", false, "show no progress line")
}

const maxSeconds = 365 * 24 * 60 * 60

func (o *options) check() error {
	switch {
	case !(o.maxSeconds > 0 && o.maxSeconds <= maxSeconds): // also catches NaN
		return usageError("--max-time must be above 0 and at most a year of seconds, not %v", o.maxSeconds)
	case o.allFns && len(o.fns.Only) > 0:
		return usageError("give --fn or --all-fns, not both")
	case o.writeTests != "" && len(o.sameAs) > 0:
		return usageError("--write-tests cannot tell which of two versions is right; keep the comparison as a test, with same_as")
	case o.writeTests != "" && o.noReplay:
		return usageError("--write-tests needs the replay to confirm a finding; drop --no-replay")
	}
	for _, dir := range o.seedDirs {
		if !isFolder(dir) {
			return usageError("--seed-dir %s is not a folder", dir)
		}
	}
	if err := o.shape.check(); err != nil {
		return err
	}
	return checkRanges(
		intRange{"max-depth", o.maxDepth, 0, math.MaxInt32},
		intRange{"max-memory", o.maxMemoryMB, 1, math.MaxInt32},
		intRange{"workers", o.workers, 1, 1024},
	)
}

func (o *options) maxTime() time.Duration { return time.Duration(o.maxSeconds * float64(time.Second)) }
