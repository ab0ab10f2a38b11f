package pipeline

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/irtext"
)

// privateAllocator is the name under which the libc model asks for memory of its own. It becomes
// memalign only once the wrapping is done, so that no allocation policy sees those blocks.
const privateAllocator = "hunt_private_memalign"

// bindModel supplies what the libc model cannot say in C.
func bindModel(module *irtext.Module, engine Engine) {
	if private := module.Lookup(privateAllocator); private != nil {
		module.Declare("declare ptr @memalign(i64, i64)")
		redirectAll(module, private, "memalign")
	}
	if engine == KLEE {
		destructOnExit(module)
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
		redirectAll(module, exit, "hunt.exit")
	}
}
