package klee

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/outcome"
)

var (
	stackLine = regexp.MustCompile(`^\s*#\d+ in (.*?)\(.*?\)(?: at (.*?):(\d+)(?::(\d+))?)?$`)
	// plainStackLine serves names that themselves hold brackets, as instances of generics do.
	plainStackLine = regexp.MustCompile(`^\s*#\d+ in (.*?)\([^()]*\) at (.*?):(\d+)(?::(\d+))?$`)
)

// sharedSuffixes lists the endings that KLEE tells from others of one suffix only by their words.
var sharedSuffixes = []struct {
	ending outcome.Ending
	words  string
}{
	{outcome.EndUnreachable, `reached "unreachable" instruction`},
	{outcome.EndExternalCall, "external calls disallowed"},
	{outcome.EndDiscarded, "invalid klee_assume call (provably false)"},
}

// maxStack bounds the frames that are read; a runaway recursion has thousands.
const maxStack = 200

// parseError reads one testN.SUFFIX.err file.
func parseError(ending outcome.Ending, text string) outcome.Fault {
	var message string
	var header outcome.Position
	var stack []outcome.Position
	inStack := false
	for line := range strings.Lines(text) {
		line = withOwnPrefix(strings.TrimRight(line, "\n"))
		if inStack {
			match := plainStackLine.FindStringSubmatch(line)
			if match == nil {
				match = stackLine.FindStringSubmatch(line)
			}
			if match == nil || len(stack) == maxStack {
				break
			}
			stack = append(stack, outcome.Position{Function: match[1], File: match[2], Line: number(match[3]), Column: number(match[4])})
			continue
		}
		switch key, value, _ := strings.Cut(line, ":"); key {
		case "Error":
			message = cmp.Or(message, strings.TrimSpace(value))
		case "File":
			header.File = strings.TrimSpace(value)
		case "Line":
			header.Line = number(strings.TrimSpace(value))
		case "Stack":
			inStack = true
		}
	}
	// The header is a last resort: for a UBSan error it names KLEE's handler.
	if len(stack) == 0 && header.File != "" {
		stack = []outcome.Position{header}
	}
	for _, shared := range sharedSuffixes {
		if shared.ending.Suffix() == ending.Suffix() && strings.HasPrefix(message, shared.words) {
			ending = shared.ending
		}
	}
	return outcome.NewFault(ending, message, stack)
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
