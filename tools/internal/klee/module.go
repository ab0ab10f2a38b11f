package klee

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/irtext"
)

// noteAssumption is the runtime's call for an assumption that a path depends on.
const noteAssumption = "hunt_note_assumption"

// Adapt defines, in a linked module, what KLEE lacks or would get wrong.
func Adapt(module *irtext.Module) {
	destructOnExit(module)
	hideSignatures(module)
	stopAtLoaderHooks(module)
	if exit := module.Lookup("klee_silent_exit"); exit != nil && !exit.Defined {
		// KLEE counts a silent exit among the paths that it lost, and leaves no other trace of
		// it. A false assumption does leave one, so the verdict can tell the two apart.
		module.Declare("declare void @klee_assume(i64)")
		module.Define("define internal void @hunt.discard_path(i32) {\n  call void @klee_assume(i64 0)\n  unreachable\n}")
		module.Replace(exit, "hunt.discard_path")
	}
	if module.Lookup(noteAssumption) != nil {
		// The log then has the kind at every call, and after it the text, the first time.
		module.Declare("declare void @klee_warning(ptr)")
		module.Declare("declare void @klee_warning_once(ptr)")
		module.Define("define void @" + noteAssumption + "(ptr %kind, ptr %text) noinline {\n" +
			"  call void @klee_warning(ptr %kind)\n  call void @klee_warning_once(ptr %text)\n  ret void\n}")
	}
}

var destructorEntry = regexp.MustCompile(`\{ i32 (\d+), ptr (@(?:"[^"]*"|[^,]+)),`)

// destructOnExit makes KLEE run the destructors as a process does: by priority, and on exit as well
// as on return. The model's first destructor runs the atexit handlers.
func destructOnExit(module *irtext.Module) {
	list := module.Lookup("llvm.global_dtors")
	if list == nil {
		return
	}
	entries := destructorEntry.FindAllStringSubmatch(list.Text, -1)
	priority := func(entry []string) int {
		number, _ := strconv.Atoi(entry[1]) // the pattern admits only digits
		return number
	}
	slices.SortStableFunc(entries, func(a, b []string) int { return cmp.Compare(priority(a), priority(b)) })
	var calls strings.Builder
	for _, entry := range slices.Backward(entries) {
		fmt.Fprintf(&calls, "  call void %s()\n", entry[2])
	}
	module.Define("define internal void @hunt.destruct() {\n" + calls.String() + "  ret void\n}")
	module.Define("@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] " +
		"[{ i32, ptr, ptr } { i32 65535, ptr @hunt.destruct, ptr null }]")
	if exit := module.Lookup("exit"); exit != nil && !exit.Defined {
		module.Declare("declare void @_exit(i32)")
		module.Define("define internal void @hunt.exit(i32 %status) {\n  call void @hunt.destruct()\n" +
			"  call void @_exit(i32 %status)\n  unreachable\n}")
		module.Replace(exit, "hunt.exit")
	}
}

var mathIntrinsic = regexp.MustCompile(`^llvm\.(sqrt|sin|cos|pow|exp|exp2|log|log2|log10|floor|ceil|trunc|round|rint|nearbyint|copysign)\.f(32|64)$`)

// Implied names the libm function to which KLEE lowers a floating-point intrinsic.
func Implied(symbol *irtext.Symbol) []string {
	switch match := mathIntrinsic.FindStringSubmatch(symbol.Name); {
	case match == nil:
		return nil
	case match[2] == "32":
		return []string{match[1] + "f"}
	default:
		return []string{match[1]}
	}
}
