package finding

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/report"
)

// The names of files that are not the user's start with one of these.
const (
	ownPrefix       = "rules_hunt/"
	RuntimePrefix   = ownPrefix + "runtime/"
	ToolchainPrefix = ownPrefix + "toolchain/"
	KLEEPrefix      = ownPrefix + "klee/"
)

var kleeRuntimeFile = regexp.MustCompile(`runtime/(Sanitizer|Freestanding|Intrinsic|Fortify|klee-libc)/`)

// IsUserFile says whether a file named in debug information is the user's own.
func IsUserFile(file string) bool {
	file = path.Clean(file)
	for _, prefix := range []string{RuntimePrefix, ToolchainPrefix, KLEEPrefix} {
		if strings.HasPrefix(file, prefix) {
			return false
		}
	}
	return file != "." && !kleeRuntimeFile.MatchString(file)
}

// classes maps an error file's suffix, without .err, to its class. Any other suffix is a lost path.
var classes = map[string]report.Class{
	"ptr": report.ClassMemory, "free": report.ClassMemory, "read_only": report.ClassMemory,
	"bad_vector_access": report.ClassMemory,

	"abort": report.ClassAbort, "assert": report.ClassAbort, "report_error": report.ClassAbort,

	"div": report.ClassArith, "overshift": report.ClassArith, "overflow": report.ClassArith,
	"arith": report.ClassArith,

	"implicit_truncation": report.ClassUB, "implicit_conversion": report.ClassUB,
	"unreachable_call": report.ClassUB, "missing_return": report.ClassUB, "invalid_load": report.ClassUB,
	"nullable_attribute": report.ClassUB, "function_type_mismatch": report.ClassUB,
	"invalid_builtin_use": report.ClassUB, "invalid_builtin": report.ClassUB,
	"invalid_object_size": report.ClassUB, "ub": report.ClassUB,

	"uninit": report.ClassUninit, "leak": report.ClassLeak, "match": report.ClassMatch,
	"expect": report.ClassExpect, "stack": report.ClassStack, "hang": report.ClassHang,

	"unmodelled": report.ClassUnmodelled, "external": report.ClassUnmodelled, "exec": report.ClassUnmodelled,
}

// engineLosses are the suffixes with which an engine gives up on a path.
var engineLosses = []string{"model", "solver", "user"}

// engineError is one testN.SUFFIX.err file.
type engineError struct {
	suffix, message string
	frames          []frame // innermost first
}

type frame struct {
	report.Frame
	column int
}

var (
	stackLine = regexp.MustCompile(`^\s*#\d+ in (.*?)\(.*?\)(?: at (.*?):(\d+)(?::(\d+))?)?$`)
	// plainStackLine serves names that themselves hold brackets, as instances of generics do.
	plainStackLine = regexp.MustCompile(`^\s*#\d+ in (.*?)\([^()]*\) at (.*?):(\d+)(?::(\d+))?$`)
)

func parseError(suffix, text string) engineError {
	e := engineError{suffix: suffix}
	var header frame
	inStack, userFrames := false, 0
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\n")
		if inStack {
			match := plainStackLine.FindStringSubmatch(line)
			if match == nil {
				match = stackLine.FindStringSubmatch(line)
			}
			if match == nil || userFrames == maxFrames {
				break
			}
			e.frames = append(e.frames, frame{report.Frame{Function: match[1], File: cleanPath(match[2]), Line: number(match[3])}, number(match[4])})
			if IsUserFile(match[2]) && number(match[3]) > 0 {
				userFrames++
			}
			continue
		}
		switch key, value, _ := strings.Cut(line, ":"); key {
		case "Error":
			e.message = cmp.Or(e.message, strings.TrimSpace(value))
		case "File":
			header.File = cleanPath(strings.TrimSpace(value))
		case "Line":
			header.Line = number(strings.TrimSpace(value))
		case "Stack":
			inStack = true
		}
	}
	// The header is a last resort: for a UBSan error it names KLEE's handler.
	if len(e.frames) == 0 && header.File != "" {
		e.frames = []frame{header}
	}
	return e
}

func cleanPath(file string) string {
	if file == "" {
		return ""
	}
	return path.Clean(file)
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// isDiscardedPath recognises a path that a precondition rules out, which is no loss.
func (e engineError) isDiscardedPath() bool {
	return e.suffix == "user.err" && strings.HasPrefix(e.message, "invalid klee_assume call (provably false)")
}

func (e engineError) class() (report.Class, bool) {
	kind := strings.TrimSuffix(e.suffix, ".err")
	switch class, known := classes[kind]; {
	case kind == "exec" && strings.Contains(e.message, `"unreachable" instruction`):
		return report.ClassUB, true
	case known:
		return class, true
	case kind == "user" && strings.HasPrefix(e.message, "external calls disallowed"):
		return report.ClassUnmodelled, true
	}
	// A program may pass klee_report_error a suffix of its own.
	return report.ClassAbort, !slices.Contains(engineLosses, kind)
}

func (e engineError) lossReason() string {
	reason := cmp.Or(e.message, "the engine gave up on a path ("+e.suffix+")")
	if f := e.finding(""); f.File != "" {
		reason += fmt.Sprintf(" at %s:%d", f.File, f.Line)
	}
	return reason
}

// maxFrames bounds the stack in a report; a runaway recursion has thousands.
const maxFrames = 32

func (e engineError) finding(class report.Class) report.Finding {
	f := report.Finding{Class: class, Suffix: e.suffix, Message: e.message, Replay: report.ReplaySkipped}
	for _, frame := range e.frames {
		switch {
		case IsUserFile(frame.File) && frame.Line > 0:
			if f.File == "" {
				f.File, f.Line, f.Column, f.Function = frame.File, frame.Line, frame.column, frame.Function
			}
			f.Stack = append(f.Stack, frame.Frame)
		case f.File == "" && f.RuntimeFrame == "" && strings.HasPrefix(frame.File, RuntimePrefix):
			f.RuntimeFrame = fmt.Sprintf("%s at %s:%d", frame.Function, frame.File, frame.Line)
		}
	}
	if f.File == "" {
		// A module without debug information still has its functions' names.
		if i := slices.IndexFunc(e.frames, func(fr frame) bool { return fr.File == "" || IsUserFile(fr.File) }); i >= 0 {
			f.Function = e.frames[i].Function
		}
	}
	return f
}
