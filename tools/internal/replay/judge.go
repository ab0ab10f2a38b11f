package replay

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"rules_hunt/tools/internal/finding"
	"rules_hunt/tools/internal/report"
)

const (
	// sanitizerExit is the status with which a sanitizer ends the program.
	sanitizerExit = 86
	// frameFormat prints a frame without its address, which would differ between runs.
	frameFormat = "    #%n in %f at %s:%l in %m"
)

var (
	frameLine  = regexp.MustCompile(`(?m)^    #\d+ in (.*?) at (.*):(\d+)( in .*)?$`)
	oracleLine = regexp.MustCompile(`(?m)hunt: (\w+): (.*)$`)
	// summaryLine names the sanitizer and the kind of error, as in "AddressSanitizer: double-free".
	summaryLine = regexp.MustCompile(`(?m)^SUMMARY: (\w+Sanitizer): ([\w-]+)`)
)

// Failure is a native run's way of going wrong.
type Failure struct {
	What    string         // such as "AddressSanitizer: double-free"
	Classes []report.Class // the findings that it can confirm
	Stack   []report.Frame // the user's frames, innermost first
	First   []report.Frame // those of the first stack, where a report has several
}

type classes = []report.Class

// sanitizerKinds holds the kinds of report that differ from their sanitizer's usual class.
var sanitizerKinds = map[string]classes{
	"ABRT":           {report.ClassAbort},
	"FPE":            {report.ClassArith},
	"ILL":            {report.ClassAbort, report.ClassUB},
	"TRAP":           {report.ClassAbort, report.ClassUB},
	"SEGV":           {report.ClassMemory},
	"BUS":            {report.ClassMemory},
	"stack-overflow": {report.ClassStack},

	"signed-integer-overflow": {report.ClassArith}, "unsigned-integer-overflow": {report.ClassArith},
	"integer-divide-by-zero": {report.ClassArith}, "float-divide-by-zero": {report.ClassArith},
	"invalid-shift-base": {report.ClassArith}, "invalid-shift-exponent": {report.ClassArith},
	"float-cast-overflow": {report.ClassArith},

	"use-of-uninitialized-value": {report.ClassUninit},
}

var signalClasses = map[syscall.Signal]classes{
	syscall.SIGABRT: {report.ClassAbort}, syscall.SIGFPE: {report.ClassArith},
	syscall.SIGILL: {report.ClassAbort, report.ClassUB}, syscall.SIGTRAP: {report.ClassAbort, report.ClassUB},
	syscall.SIGSEGV: {report.ClassMemory, report.ClassStack}, syscall.SIGBUS: {report.ClassMemory},
}

// Failure says how the run went wrong. It is nil for a program that chose its own exit status.
func (o *Outcome) Failure() *Failure {
	if o.Signal == 0 && o.ExitCode != sanitizerExit {
		return nil
	}
	failure := &Failure{Stack: userFrames(o.Stderr)}
	if _, stacks, found := strings.Cut(o.Stderr, "    #0 in "); found {
		first, _, _ := strings.Cut(stacks, "    #0 in ")
		failure.First = userFrames("    #0 in " + first)
	}
	switch summary := lastMatch(summaryLine, o.Stderr); {
	case summary == nil && o.Signal == 0:
		return nil
	case summary == nil:
		failure.What, failure.Classes = unix.SignalName(o.Signal), signalClasses[o.Signal]
	case strings.Contains(o.Stderr, "ERROR: LeakSanitizer: detected memory leaks"):
		failure.What, failure.Classes = "LeakSanitizer: memory leak", classes{report.ClassLeak}
	case summary[2] == "ABRT":
		failure.What, failure.Classes = "SIGABRT", sanitizerKinds["ABRT"]
	default:
		failure.What, failure.Classes = summary[1]+": "+summary[2], sanitizerKinds[summary[2]]
		if failure.Classes == nil {
			failure.Classes = classes{report.ClassMemory}
		}
		if summary[1] == "UndefinedBehaviorSanitizer" {
			failure.Classes = append(classes{report.ClassUB}, failure.Classes...)
		}
	}
	// The runtime's own oracles name their class, then abort.
	if oracle := lastMatch(oracleLine, o.Stderr); oracle != nil && failure.What == "SIGABRT" {
		failure.What, failure.Classes = oracle[1]+": "+oracle[2], classes{report.Class(oracle[1])}
	}
	return failure
}

func lastMatch(pattern *regexp.Regexp, text string) []string {
	matches := pattern.FindAllStringSubmatch(text, -1)
	if matches == nil {
		return nil
	}
	return matches[len(matches)-1]
}

func userFrames(stderr string) []report.Frame {
	var frames []report.Frame
	for _, match := range frameLine.FindAllStringSubmatch(stderr, -1) {
		line, _ := strconv.Atoi(match[3])
		if line > 0 && finding.IsUserFile(match[2]) && !isSystemSource(match[2]) && !isSharedLibrary(match[4]) {
			frames = append(frames, report.Frame{Function: match[1], File: path.Clean(match[2]), Line: line})
		}
	}
	return frames
}

var isSharedLibrary = regexp.MustCompile(`\.so(\.\d+)*$`).MatchString

// isSystemSource recognises the sanitizers' and glibc's sources, for which a host may have lines.
var isSystemSource = regexp.MustCompile(`compiler-rt/lib/|/sysdeps/|^(\./)?(nptl|csu|stdlib|assert|signal|libio|stdio-common|malloc)/`).MatchString

// Judge says whether the run confirms the finding: it must fail in a way that fits the finding's
// class, at the finding's line. The second result says what happened.
func (o *Outcome) Judge(f *report.Finding) (report.Replay, string) {
	switch {
	case o.TimedOut && f.Class == report.ClassHang:
		return report.ReplayReproduced, fmt.Sprintf("still running after %s", o.Limits.Time)
	case o.TimedOut:
		return report.ReplaySkipped, fmt.Sprintf("the native run was stopped after %s", o.Limits.Time)
	case o.Exceeded == "output" && f.Class == report.ClassHang:
		return report.ReplayReproduced, "still printing at the limit on output"
	case o.Exceeded != "":
		return report.ReplaySkipped, "the native run was stopped at its limit on " + o.Exceeded
	}
	failure := o.Failure()
	switch {
	case failure == nil && o.ExitCode != 0 && strings.Contains(o.Stderr, "Sanitizer") && summaryLine.FindString(o.Stderr) == "":
		return report.ReplaySkipped, "the sanitizer could not run on this machine"
	case failure == nil:
		return report.ReplayEngineOnly, fmt.Sprintf("the native run exited with status %d", o.ExitCode)
	case !slices.Contains(failure.Classes, f.Class):
		return report.ReplayEngineOnly, "the native run failed in another way: " + failure.What
	case !failure.passesThrough(f):
		top := failure.Stack[0]
		return report.ReplayEngineOnly, fmt.Sprintf("the native run failed elsewhere: %s at %s:%d", failure.What, top.File, top.Line)
	}
	return report.ReplayReproduced, failure.What
}

// passesThrough says whether the finding's line is on the native stack. A stack overflows at
// whichever call of its cycle happens to come last, so its line is not compared.
func (failure *Failure) passesThrough(f *report.Finding) bool {
	if f.File == "" || len(failure.Stack) == 0 || f.Class == report.ClassStack {
		return true
	}
	return slices.ContainsFunc(failure.Stack, func(frame report.Frame) bool {
		// The symbolizer joins the compilation folder to the name, and the engines do not.
		return frame.Line == f.Line && path.Base(frame.File) == path.Base(f.File)
	})
}
