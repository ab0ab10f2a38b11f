// Package fuzzimport turns a C fuzz target, compiled as it is, into a program that an engine can
// explore. It writes a driver and a shim, which hold none of the target's code.
//
// Options say what the user asked for, Inspect reads the compiled target's shape, NewPlan settles
// the two into a Plan, and Plan.Driver writes the C. The output depends on nothing else.
package fuzzimport

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// The values of Options.Style, Alloc and ConstInput.
const (
	LibFuzzer = "libfuzzer"
	AFL       = "afl"
	Honggfuzz = "honggfuzz"

	AllocLimit   = "limit"
	AllocAssume  = "assume"
	AllocMayFail = "may-fail"

	ConstFull  = "full"
	ConstLoose = "loose"
	ConstOff   = "off"
)

// Unbounded is the value of Options.Stateful for any number of calls.
const Unbounded = "unbounded"

// The functions that libFuzzer calls.
const (
	DefaultEntry = "LLVMFuzzerTestOneInput"
	DefaultInit  = "LLVMFuzzerInitialize"
)

// Options are the import's flags. An empty one takes the default of the target's style.
type Options struct {
	Style         string
	Entry         string
	Init          string
	NoInit        bool
	Cleanup       string
	Stateful      string
	Alloc         string
	MallocLimitMB int
	Leaks         bool
	NoLeaks       bool
	ConstInput    string
	MaxArgs       int
	Support       []string
	AllocHooks    []string
	Defines       []string
	Includes      []string
}

// Flags declares the options. Give the arguments to JoinInit before parsing them.
func (o *Options) Flags(flags *pflag.FlagSet) {
	flags.StringVar(&o.Style, "style", "", "the harness's convention: `libfuzzer|afl|honggfuzz` (default: read from the target)")
	flags.StringVar(&o.Entry, "entry", "", "call `FN`(data, size) in place of "+DefaultEntry)
	flags.StringVar(&o.Init, "init", "", "call `FN` once before the first input")
	flags.Lookup("init").NoOptDefVal = DefaultInit
	flags.BoolVar(&o.NoInit, "no-init", false, "do not call "+DefaultInit)
	flags.StringVar(&o.Cleanup, "cleanup", "", "call `FN` after the last input, before the leak check")
	flags.StringVar(&o.Stateful, "stateful", "", "give one process from 1 to `K|unbounded` inputs")
	flags.StringVar(&o.Alloc, "alloc", "", "the allocation policy: `limit|assume|may-fail`")
	flags.IntVar(&o.MallocLimitMB, "malloc-limit-mb", 0, "under --alloc limit, a request of `M` MiB or more fails the target (default 2048)")
	flags.BoolVar(&o.Leaks, "leaks", false, "every block must be freed by the end of the run, reachable or not")
	flags.BoolVar(&o.NoLeaks, "no-leaks", false, "do not look for leaks")
	flags.StringVar(&o.ConstInput, "const-input", "", "how much of its input the target must leave unchanged: `full|loose|off`")
	flags.IntVar(&o.MaxArgs, "max-args", 0, fmt.Sprintf("give a main at most `N` arguments (default %d)", defaultMaxArgs))
	flags.StringArrayVar(&o.Support, "support", nil, "compile this C `FILE` with the target (repeatable)")
	flags.StringArrayVar(&o.AllocHooks, "alloc-hook", nil, "define a library's allocator: `NAME=malloc|calloc|realloc|free` (repeatable)")
	flags.StringArrayVarP(&o.Defines, "define", "D", nil, "define the macro `NAME[=VALUE]` (repeatable)")
	flags.StringArrayVarP(&o.Includes, "include", "I", nil, "search `DIR` for headers (repeatable)")
}

var identifier = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// JoinInit rewrites "--init FN" as "--init=FN". The flag's value is optional, so a parser cannot
// tell it from a file; a function's name can be told by its spelling.
func JoinInit(args []string) []string {
	var joined []string
	for i := 0; i < len(args); i++ {
		if args[i] == "--init" && i+1 < len(args) && identifier.MatchString(args[i+1]) {
			i++
			joined = append(joined, "--init="+args[i])
		} else {
			joined = append(joined, args[i])
		}
	}
	return joined
}

// maxMallocLimitMB keeps the limit in bytes within the address space.
const maxMallocLimitMB = 1 << 27

// The bound on a main's arguments. Their count fits in one byte of a witness.
const (
	defaultMaxArgs = 8
	largestMaxArgs = 254
)

// Validate refuses options that make no sense for any target.
func (o *Options) Validate() error {
	for _, choice := range []struct {
		flag, value string
		allowed     []string
	}{
		{"--style", o.Style, []string{LibFuzzer, AFL, Honggfuzz}},
		{"--alloc", o.Alloc, []string{AllocLimit, AllocAssume, AllocMayFail}},
		{"--const-input", o.ConstInput, []string{ConstFull, ConstLoose, ConstOff}},
	} {
		if choice.value != "" && !slices.Contains(choice.allowed, choice.value) {
			return fmt.Errorf("%s %q is unknown; use one of %s", choice.flag, choice.value, strings.Join(choice.allowed, ", "))
		}
	}
	for _, function := range [][2]string{{"--entry", o.Entry}, {"--init", o.Init}, {"--cleanup", o.Cleanup}} {
		if function[1] != "" && !identifier.MatchString(function[1]) {
			return fmt.Errorf("%s %q is not the name of a C function", function[0], function[1])
		}
	}
	for _, hook := range o.AllocHooks {
		if name, kind, _ := strings.Cut(hook, "="); !identifier.MatchString(name) || hookBodies[kind] == "" {
			return fmt.Errorf("--alloc-hook %q is malformed; write NAME=malloc, calloc, realloc or free", hook)
		}
	}
	for _, define := range o.Defines {
		if !identifier.MatchString(define[:strings.IndexAny(define+"=", "=(")]) {
			return fmt.Errorf("--define %q is malformed; write NAME or NAME=VALUE", define)
		}
	}
	switch calls, err := strconv.ParseUint(o.Stateful, 10, 16); {
	case o.Stateful != "" && o.Stateful != Unbounded && (err != nil || calls == 0):
		return fmt.Errorf("--stateful %q is malformed; give a number of calls from 1 to 65535, or %s", o.Stateful, Unbounded)
	case o.MallocLimitMB < 0 || o.MallocLimitMB > maxMallocLimitMB:
		return fmt.Errorf("--malloc-limit-mb %d is out of range; give from 1 to %d", o.MallocLimitMB, maxMallocLimitMB)
	case o.MaxArgs < 0 || o.MaxArgs > largestMaxArgs:
		return fmt.Errorf("--max-args %d is out of range; give from 1 to %d", o.MaxArgs, largestMaxArgs)
	case o.Leaks && o.NoLeaks:
		return fmt.Errorf("--leaks contradicts --no-leaks; give one of them")
	case o.Init != "" && o.NoInit:
		return fmt.Errorf("--init contradicts --no-init; give one of them")
	}
	return nil
}

// Args spells the options that are set as a command line does, in a fixed order.
func (o *Options) Args() []string {
	var args []string
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" && value != "0" || flag == "-I" {
				args = append(args, flag, value)
			}
		}
	}
	toggle := func(flag string, set bool) {
		if set {
			args = append(args, flag)
		}
	}
	add("--style", o.Style)
	add("--entry", o.Entry)
	toggle("--init="+o.Init, o.Init != "")
	toggle("--no-init", o.NoInit)
	add("--cleanup", o.Cleanup)
	add("--stateful", o.Stateful)
	add("--alloc", o.Alloc)
	add("--malloc-limit-mb", strconv.Itoa(o.MallocLimitMB))
	toggle("--leaks", o.Leaks)
	toggle("--no-leaks", o.NoLeaks)
	add("--const-input", o.ConstInput)
	add("--max-args", strconv.Itoa(o.MaxArgs))
	add("--support", o.Support...)
	add("--alloc-hook", o.AllocHooks...)
	add("--define", o.Defines...)
	add("-I", o.Includes...)
	return args
}

// aflMacros are those that afl-cc defines. The labels keep C++ from mangling the names.
var aflMacros = []string{
	"-D__AFL_HAVE_MANUAL_CONTROL=1",
	"-D__AFL_INIT()=((void)0)",
	"-D__AFL_FUZZ_INIT()=extern int hunt_afl_unused;",
	`-D__AFL_LOOP(count)=(__extension__({ extern int hunt_afl_loop(void) __asm__("hunt_afl_loop"); hunt_afl_loop(); }))`,
	`-D__AFL_FUZZ_TESTCASE_BUF=(__extension__({ extern unsigned char *hunt_afl_buffer(void) __asm__("hunt_afl_buffer"); hunt_afl_buffer(); }))`,
	`-D__AFL_FUZZ_TESTCASE_LEN=(__extension__({ extern unsigned hunt_afl_length(void) __asm__("hunt_afl_length"); hunt_afl_length(); }))`,
}

// CompileFlags are clang's flags for the target and its support files.
func (o *Options) CompileFlags() []string {
	var flags []string
	if o.Style == "" || o.Style == AFL {
		flags = slices.Clone(aflMacros)
	}
	for _, define := range o.Defines {
		flags = append(flags, "-D"+define)
	}
	for _, dir := range o.Includes {
		flags = append(flags, "-I", dir)
	}
	return flags
}
