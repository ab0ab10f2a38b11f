package fuzzimport

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Channel is the way in which a target gets its input.
type Channel string

// The channels.
const (
	Call     Channel = "call"     // an entry function is given a buffer of exactly the input's length
	Fetch    Channel = "fetch"    // main asks HF_ITER for such a buffer
	Shared   Channel = "shared"   // main reads AFL++'s test case buffer
	File     Channel = "file"     // main opens the file that argv[1] names
	Stdin    Channel = "stdin"    // main reads standard input
	Argument Channel = "argument" // main reads its arguments, and opens no file
	Own      Channel = "own"      // main makes its own symbolic values, or has no input
)

// Plan is an import with every default settled. With neither Leaks nor NoLeaks, only an unreachable
// block is a leak. MaxArgs is 0 unless the command line is explored.
type Plan struct {
	Options
	Channel Channel
	// Start is the entry function or main. A failure of the driver's own checks is reported there.
	Start Place
	// Calls is the most inputs that one process gets, or 0 for any number.
	Calls          int
	InitParameters int
	MainParameters int
	// ExploresEnvironment is set for a plain main. A fuzz target has the environment that it is given.
	ExploresEnvironment bool
	ReadsArguments      bool // main uses argc or argv
	ListsVariables      bool // the target uses environ, or main's third parameter
	// Verifier defines the functions of CBMC and SV-COMP that the target calls.
	Verifier []string
}

// NewPlan fits the options to the target.
func NewPlan(options Options, shape Shape) (*Plan, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	p := &Plan{Options: options, Verifier: shape.verifierFunctions()}
	if err := p.chooseStart(shape); err != nil {
		return nil, err
	}
	if err := p.chooseEnvironment(shape, options.Style); err != nil {
		return nil, err
	}
	if err := p.chooseHooks(shape); err != nil {
		return nil, err
	}
	p.Stateful = cmp.Or(p.Stateful, "1")
	p.Calls, _ = strconv.Atoi(p.Stateful) // 0 for Unbounded
	if p.Calls != 1 && p.Channel != Call && p.Channel != Fetch && (p.Channel != Shared || !shape.needs("hunt_afl_loop")) {
		return nil, errors.New("--stateful needs a target that takes several inputs: an entry function, HF_ITER, or __AFL_LOOP over __AFL_FUZZ_TESTCASE_BUF")
	}
	if p.Channel == Call && p.Style != AFL {
		p.Alloc, p.ConstInput = cmp.Or(p.Alloc, AllocLimit), cmp.Or(p.ConstInput, ConstFull)
	} else {
		if p.MallocLimitMB > 0 {
			p.Alloc = cmp.Or(p.Alloc, AllocLimit)
		}
		p.Alloc, p.ConstInput = cmp.Or(p.Alloc, AllocAssume), cmp.Or(p.ConstInput, ConstOff)
		p.NoLeaks = !p.Leaks
	}
	p.MallocLimitMB = cmp.Or(p.MallocLimitMB, 2048)
	return p, nil
}

func (p *Plan) chooseStart(shape Shape) error {
	entry, main := shape.function(cmp.Or(p.Entry, DefaultEntry)), shape.function("main")
	fetches := shape.needs("HF_ITER", "HonggfuzzFetchData")
	prefersMain := p.Entry == "" && main != nil && (p.Style == AFL || p.Style == Honggfuzz && fetches)
	switch {
	case entry != nil && !prefersMain:
		if len(parameters(entry)) != 2 {
			return fmt.Errorf("%s cannot be the entry point: it must be int %[1]s(const uint8_t *data, size_t size)", entry.Name)
		}
		p.Style, p.Entry, p.Channel, p.Start = cmp.Or(p.Style, LibFuzzer), entry.Name, Call, shape.place(entry)
		return nil
	case p.Entry != "":
		return undefined("--entry", p.Entry)
	case main == nil:
		return fmt.Errorf(`no entry point: the target defines neither %s nor main; name a function with --entry (in C++, declare it extern "C")`, DefaultEntry)
	case p.Style == LibFuzzer:
		return fmt.Errorf("no entry point: the target has a main but no %s; leave out --style, or name a function with --entry", DefaultEntry)
	}
	p.Start, p.MainParameters = shape.place(main), len(parameters(main))
	switch {
	case fetches:
		p.Style, p.Channel = cmp.Or(p.Style, Honggfuzz), Fetch
	case shape.needs("hunt_afl_buffer"):
		p.Channel = Shared
	case shape.needs(kleeInputs...) || len(p.Verifier) > 0:
		p.Channel = Own
	case usesParameter(main, argv) && shape.opensFiles():
		p.Channel = File
	case usesParameter(main, argv):
		p.Channel = Argument
	case shape.needs(stdinReaders...):
		p.Channel = Stdin
	default:
		p.Channel = Own
	}
	p.Style = cmp.Or(p.Style, AFL)
	return nil
}

var stdinReaders = []string{
	"stdin", "read", "readv", "getchar", "getchar_unlocked", "scanf", "__isoc99_scanf", "gets", "fdopen",
	"getwchar", "wscanf", "__isoc99_wscanf", "_ZNSt3__13cinE", "_ZNSt3__14wcinE",
}

// kleeInputs make the symbolic values of a harness that was written for KLEE.
var kleeInputs = []string{"klee_make_symbolic", "klee_range", "klee_int"}

// chooseEnvironment tells a plain main from a harness. A style that the user names makes it a harness.
func (p *Plan) chooseEnvironment(shape Shape, namedStyle string) error {
	p.ListsVariables = shape.needs("environ", "__environ")
	if p.Channel != Call {
		main := shape.function("main")
		p.ReadsArguments = usesParameter(main, argc) || usesParameter(main, argv)
		p.ListsVariables = p.ListsVariables || usesParameter(main, envp)
		p.ExploresEnvironment = namedStyle == "" && p.Channel != Fetch && p.Channel != Shared &&
			!shape.needs("hunt_afl_loop") && !shape.needs(kleeInputs...) && len(p.Verifier) == 0
	}
	switch {
	case !p.ExploresEnvironment && p.MaxArgs > 0:
		return errors.New("--max-args needs a plain main: a fuzz target has the command line that its fuzzer gives")
	case p.ExploresEnvironment && p.ReadsArguments:
		p.MaxArgs = cmp.Or(p.MaxArgs, defaultMaxArgs)
	default:
		p.MaxArgs = 0
	}
	return nil
}

func (p *Plan) chooseHooks(shape Shape) error {
	if p.Init == "" && !p.NoInit && p.Channel == Call && shape.function(DefaultInit) != nil {
		p.Init = DefaultInit
	}
	if p.NoInit = p.Init == ""; !p.NoInit {
		init := shape.function(p.Init)
		if init == nil {
			return undefined("--init", p.Init)
		}
		if p.InitParameters = len(parameters(init)); p.InitParameters != 0 && p.InitParameters != 2 {
			return fmt.Errorf("--init %s must take (int *argc, char ***argv) or nothing", p.Init)
		}
	}
	if p.Cleanup == "" {
		return nil
	}
	switch cleanup := shape.function(p.Cleanup); {
	case cleanup == nil:
		return undefined("--cleanup", p.Cleanup)
	case len(parameters(cleanup)) > 0:
		return fmt.Errorf("--cleanup %s must take no parameter", p.Cleanup)
	}
	return nil
}

func undefined(flag, function string) error {
	return fmt.Errorf("%s %s: the target defines no such function, or defines it static", flag, function)
}

// Fuzzable reports whether libFuzzer can supply all of the input that the channel carries.
func (p *Plan) Fuzzable() bool { return p.Channel != Own && len(p.Verifier) == 0 }

// Roots lists the target's symbols that the driver or libFuzzer may call.
func (p *Plan) Roots() []string {
	return slices.DeleteFunc([]string{p.Start.Function, p.Init, p.Cleanup, "LLVMFuzzerCustomMutator", "LLVMFuzzerCustomCrossOver"},
		func(name string) bool { return name == "" })
}

// The symbols whose uses must be linked to the shim's wrappers. A native program needs more than
// a hunted one, whose libc allocates through malloc and memalign.
var (
	HuntWrap   = []string{"main", "exit", "_exit", "_Exit", "malloc", "calloc", "realloc", "memalign", "aligned_alloc", "free"}
	ReplayWrap = slices.Concat(HuntWrap, []string{"posix_memalign", "strdup", "strndup"})
	// libFuzzer leaves through _Exit when it is interrupted, which is no failure of the target.
	FuzzerWrap = append(slices.DeleteFunc(slices.Clone(ReplayWrap), func(name string) bool { return name == "_Exit" }), DefaultInit)
)
