package replay

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"rules_hunt/tools/internal/cxxname"
	"rules_hunt/tools/internal/outcome"
	"rules_hunt/tools/internal/report"
)

const (
	// sanitizerExit is the status with which a sanitizer ends the program.
	sanitizerExit = 86
	// frameFormat prints a frame without its address, which would differ between runs.
	frameFormat = "    #%n in %f at %s:%l in %m"
)

// Reporter is what noticed a failure.
type Reporter string

// The reporters. A sanitizer has the name that it gives itself.
const (
	ByKernel    Reporter = "kernel" // a signal ended the program
	ByOracle    Reporter = "oracle" // a check of our runtime's
	ByAddress   Reporter = "AddressSanitizer"
	ByLeak      Reporter = "LeakSanitizer"
	ByMemory    Reporter = "MemorySanitizer"
	ByUndefined Reporter = "UndefinedBehaviorSanitizer"
	ByFuzzer    Reporter = "libFuzzer"
)

// Failure is one way in which a native run went wrong.
type Failure struct {
	Reporter Reporter
	// Kind is the reporter's own word: "double-free", "SIGABRT", "direct-leak", or an oracle's class.
	Kind    string
	What    string         // for people, such as "AddressSanitizer: double-free"
	Classes []report.Class // the findings that it can confirm, the most fitting last
	Stack   []report.Frame // the user's frames, innermost first
	First   []report.Frame // those of the first stack, where a report has several
}

type classes = []report.Class

// sanitizerKinds holds the kinds of report that differ from their sanitizer's usual class.
var sanitizerKinds = map[string]classes{
	"FPE":            {report.ClassArith},
	"ILL":            {report.ClassAbort, report.ClassUB},
	"TRAP":           {report.ClassAbort, report.ClassUB},
	"stack-overflow": {report.ClassStack},

	"signed-integer-overflow": {report.ClassArith}, "unsigned-integer-overflow": {report.ClassArith},
	"integer-divide-by-zero": {report.ClassArith}, "float-divide-by-zero": {report.ClassArith},
	"invalid-shift-base": {report.ClassArith}, "invalid-shift-exponent": {report.ClassArith},
	"float-cast-overflow": {report.ClassArith},

	"use-of-uninitialized-value": {report.ClassUninit},
}

// notOfMemory are UBSan's kinds that are no misuse of memory, though an engine may meet them as one.
var notOfMemory = []string{
	"function-type-mismatch", "dynamic-type-mismatch", "invalid-builtin-use", "invalid-bool-load", "invalid-enum-load",
	"unreachable-call", "missing-return", "non-positive-vla-index",
}

var signalClasses = map[syscall.Signal]classes{
	syscall.SIGABRT: {report.ClassAbort}, syscall.SIGFPE: {report.ClassArith},
	syscall.SIGILL: {report.ClassAbort, report.ClassUB}, syscall.SIGTRAP: {report.ClassAbort, report.ClassUB},
	syscall.SIGSEGV: {report.ClassStack, report.ClassMemory}, syscall.SIGBUS: {report.ClassMemory},
}

var (
	frameLine  = regexp.MustCompile(`^    #(\d+) in (.*?) at (.*):(\d+)( in .*)?$`)
	oracleLine = regexp.MustCompile(`hunt: (\w+): (.*)$`)
	leakLine   = regexp.MustCompile(`^(Direct|Indirect) leak of \d+ byte`)
	// summaryLine ends a report, as in "SUMMARY: AddressSanitizer: double-free".
	summaryLine = regexp.MustCompile(`^SUMMARY: (\w+Sanitizer|libFuzzer): ([\w-]+)`)
)

// reportReader picks the failures out of standard error as it comes, however much else is printed.
type reportReader struct {
	failures []Failure
	line     []byte
	open     Failure // the report being read
	isOwn    bool    // it is of a block that a sanitizer itself has leaked
	stacks   int     // how many it has begun
}

const (
	// longestLine is far above a frame with a long template's name.
	longestLine = 64 << 10
	// mostFailures and mostFrames bound what a program that fails in a loop can make us keep.
	mostFailures, mostFrames = 1024, 1 << 14
)

func (r *reportReader) Write(text []byte) (int, error) {
	for part := range bytes.Lines(text) {
		if len(r.line) > longestLine {
			r.line = r.line[:0]
		}
		r.line = append(r.line, part...)
		if line, whole := bytes.CutSuffix(r.line, []byte("\n")); whole {
			r.read(string(line))
			r.line = r.line[:0]
		}
	}
	return len(text), nil
}

func (r *reportReader) read(line string) {
	if frame := frameLine.FindStringSubmatch(line); frame != nil {
		r.addFrame(frame)
	} else if leak := leakLine.FindStringSubmatch(line); leak != nil {
		if r.open.Reporter == ByLeak {
			r.close()
		}
		r.stacks, r.open = 0, Failure{
			Reporter: ByLeak, Kind: strings.ToLower(leak[1]) + "-leak", What: "LeakSanitizer: memory leak", Classes: classes{report.ClassLeak},
		}
	} else if summary := summaryLine.FindStringSubmatch(line); summary != nil {
		r.conclude(Reporter(summary[1]), summary[2])
	} else if oracle := oracleLine.FindStringSubmatch(line); oracle != nil {
		r.open.Reporter, r.open.Kind, r.open.What = ByOracle, oracle[1], oracle[1]+": "+cxxname.Tidy(oracle[2])
		r.open.Classes = classes{report.Class(oracle[1])}
	}
}

func (r *reportReader) addFrame(match []string) {
	depth, function, file, module := match[1], match[2], match[3], match[5]
	if depth == "0" {
		r.stacks++
	}
	// UBSan never frees the name of a class that it has demangled for a report.
	r.isOwn = r.isOwn || r.open.Reporter == ByLeak && strings.HasPrefix(function, "__sanitizer::")
	line, _ := strconv.Atoi(match[4]) // the pattern admits only digits
	if line == 0 || !outcome.IsUserFile(file) || isSystemSource(file) || isSharedLibrary(module) || len(r.open.Stack) == mostFrames {
		return
	}
	frame := report.Frame{Function: cxxname.Shorten(function), File: path.Clean(file), Line: line}
	r.open.Stack = append(r.open.Stack, frame)
	if r.stacks == 1 {
		r.open.First = append(r.open.First, frame)
	}
}

var isSharedLibrary = regexp.MustCompile(`\.so(\.\d+)*$`).MatchString

// isSystemSource recognises the sanitizers' and glibc's sources, for which a host may have lines.
var isSystemSource = regexp.MustCompile(`compiler-rt/lib/|/sysdeps/|^(\./)?(nptl|csu|stdlib|assert|signal|libio|stdio-common|malloc)/`).MatchString

// conclude ends the open report at its summary.
func (r *reportReader) conclude(reporter Reporter, kind string) {
	failure := &r.open
	switch {
	case failure.Reporter == ByLeak:
	case kind == "ABRT":
		r.endBy(syscall.SIGABRT)
		return
	default:
		failure.Reporter, failure.Kind, failure.What = reporter, kind, string(reporter)+": "+kind
		failure.Classes = sanitizerKinds[kind]
		if failure.Classes == nil {
			failure.Classes = classes{report.ClassMemory}
		}
		if reporter == ByUndefined && slices.Contains(notOfMemory, kind) {
			failure.Classes = classes{report.ClassMemory, report.ClassUB}
		} else if reporter == ByUndefined {
			failure.Classes = append(classes{report.ClassUB}, failure.Classes...)
		}
	}
	r.close()
}

// endBy ends the open report with a signal. An oracle has named its class before it aborts.
func (r *reportReader) endBy(signal syscall.Signal) {
	if r.open.Reporter != ByOracle || signal != syscall.SIGABRT {
		name := unix.SignalName(signal)
		r.open.Reporter, r.open.Kind, r.open.What, r.open.Classes = ByKernel, name, name, signalClasses[signal]
	}
	r.close()
}

func (r *reportReader) close() {
	// MSan repeats a report each time round a loop.
	isRepeat := func(known Failure) bool { return known.What == r.open.What && slices.Equal(known.Stack, r.open.Stack) }
	if !r.isOwn && len(r.failures) < mostFailures && !slices.ContainsFunc(r.failures, isRepeat) {
		r.failures = append(r.failures, r.open)
	}
	r.open, r.stacks, r.isOwn = Failure{}, 0, false
}
