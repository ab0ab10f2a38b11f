package fuzzimport

import (
	"fmt"
	"regexp"
	"strings"

	"rules_hunt/tools/internal/irtext"
)

// A harness for CBMC or SV-COMP names its inputs as it likes and declares them as it likes, so the
// driver defines each such function with the type that the harness calls it by.

var (
	nondetName = regexp.MustCompile(`^(__VERIFIER_)?nondet_\w+$`)
	heading    = regexp.MustCompile(`(\w+) @\w+\((\w*)`)
	cTypes     = map[string]string{
		"void": "void", "i1": "_Bool", "i8": "int8_t", "i16": "int16_t", "i32": "int32_t", "i64": "int64_t",
		"i128": "__int128", "float": "float", "double": "double", "ptr": "void *",
	}
)

const (
	assumeBody = "if (!hunt_holds) klee_silent_exit(0);"
	assertBody = `if (!hunt_holds) hunt_fail("abort", "an assertion fails");`
	errorBody  = `hunt_fail("abort", "reach_error is called");`
)

// verifierBodies hold the statements of the functions that take a condition or nothing.
var verifierBodies = map[string]string{
	"__CPROVER_assume": assumeBody, "__VERIFIER_assume": assumeBody,
	"__CPROVER_assert": assertBody, "__VERIFIER_assert": assertBody, "assert": assertBody,
	"reach_error": errorBody, "__VERIFIER_error": errorBody,
	"hunt_verifier_stop": "klee_silent_exit(0);", // what abort means in SV-COMP
}

// verifierFunctions gives C for each function of those tools that the target lacks.
func (s Shape) verifierFunctions() (definitions []string) {
	for _, symbol := range s.module.Symbols {
		first, _, _ := strings.Cut(symbol.Text, "\n")
		// The compiler's header for these harnesses makes their own reach_error give way.
		isReplaced := symbol.Name == "reach_error" && strings.HasPrefix(first, "define weak")
		types := heading.FindStringSubmatch(first)
		if symbol.Kind != irtext.Function || symbol.Defined && !isReplaced || types == nil || cTypes[types[1]] == "" {
			continue
		}
		if definition := verifierFunction(symbol.Name, cTypes[types[1]], cTypes[types[2]]); definition != "" {
			definitions = append(definitions, definition)
		}
	}
	return definitions
}

func verifierFunction(name, result, parameter string) string {
	body := verifierBodies[name]
	switch {
	case nondetName.MatchString(name) && result != "void" && result != "void *":
		held, value := result, "value"
		if result == "_Bool" {
			held, value = "uint8_t", "value & 1"
		}
		return fmt.Sprintf("%s %s(void) { %s value; hunt_draw_nondet(&value, sizeof value); return %s; }", result, name, held, value)
	case body == "":
		return ""
	case !strings.Contains(body, "hunt_holds"):
		parameter = "void"
	case parameter == "":
		parameter = "int hunt_holds"
	default:
		parameter += " hunt_holds"
	}
	if name == "__CPROVER_assert" {
		parameter += ", const char *hunt_text"
		body = `if (!hunt_holds) hunt_fail("abort", hunt_text);`
	}
	if result != "void" {
		body += " return 0;"
	}
	return fmt.Sprintf("%s (%s)(%s) { %s }", result, name, parameter, body)
}
