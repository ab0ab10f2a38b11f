package pipeline

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rules_hunt/tools/internal/cxxname"
	"rules_hunt/tools/internal/irtext"
	"rules_hunt/tools/internal/toolchain"
)

var (
	providedPrefixes = []string{"llvm.", "klee_", "__ubsan_handle_"}
	providedByBoth   = []string{
		"malloc", "calloc", "realloc", "free", "memalign", "aligned_alloc",
		"abort", "exit", "_exit", "_Exit", "__assert_fail",
		"memcpy", "memmove", "memset", "memcmp", "bcmp", "hunt_note_assumption",
	}
	// builtinOnly cannot be written in C. On KLEE each is an unmodelled stop.
	builtinOnly = []string{
		"setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "longjmp", "_longjmp", "siglongjmp",
		"hunt_report_leaks", "malloc_usable_size", "__cpu_indicator_init", "__cpu_model", "__cpu_features2",
		"hunt_new_exception", "hunt_delete_exception", "hunt_clause", "hunt_unwind", "hunt_report_exception",
	}
	// sanitizerCall matches the sanitizers' interface. A source calls it only because of how a hunt compiles it.
	sanitizerCall = regexp.MustCompile(`^__(asan|msan|lsan|sanitizer)_`)
	// unwinders are named by functions with landing pads, and no engine calls them.
	unwinders = []string{"__gxx_personality_v0", "__gcc_personality_v0"}
)

// provides says whether the engine itself defines a symbol.
func (e Engine) provides(name string) bool {
	return slices.Contains(providedByBoth, name) ||
		slices.ContainsFunc(providedPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) ||
		slices.Contains(e.Traits().provides, name)
}

// Missing is a symbol that neither the program, the model nor the engine defines.
type Missing struct {
	Name  string
	Users []string // the functions and variables that mention it
}

// OpenModuleError is the failure of ClosedCheck.
type OpenModuleError struct {
	Missing []Missing
}

func (e *OpenModuleError) Error() string {
	var b strings.Builder
	b.WriteString("the program uses symbols that neither it nor the libc model defines:\n")
	for _, missing := range e.Missing {
		fmt.Fprintf(&b, "  %s, used by %s\n", cxxname.Signature(missing.Name), strings.Join(missing.Users, ", "))
	}
	b.WriteString("add the sources that define them, or make them unmodelled stops with --allow-undefined (allow_undefined in a rule)")
	return b.String()
}

// ClosedCheck makes sure that a module from Link leaves undefined only what the engine provides.
// If not, the error is an *OpenModuleError. It uses llvm-nm, and llvm-dis to name the users.
func ClosedCheck(ctx context.Context, tools toolchain.Toolchain, module string, engine Engine) error {
	args := []string{"--undefined-only", "--format=bsd", operand(module)}
	listing, err := invocation{tool: "llvm-nm", args: args}.run(ctx, tools)
	if err != nil {
		return err
	}
	var missing []Missing
	for line := range strings.Lines(string(listing)) {
		// A weak reference, marked w, may stay undefined.
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "U "); ok && !engine.provides(name) {
			missing = append(missing, Missing{Name: name})
		}
	}
	if len(missing) == 0 {
		return nil
	}

	text, err := invocation{tool: "llvm-dis", args: []string{"-o", "-", operand(module)}}.run(ctx, tools)
	if err != nil {
		return err
	}
	users := map[string][]string{}
	for _, symbol := range irtext.Parse(string(text)).Symbols {
		for _, used := range symbol.Uses() {
			users[irtext.Plain(used)] = append(users[irtext.Plain(used)], irtext.Plain(symbol.Name))
		}
	}
	for i := range missing {
		missing[i].Users = nearestUsers(users, missing[i].Name)
	}
	return &OpenModuleError{Missing: missing}
}

// nearestUsers names what mentions a symbol. It looks past the C++ library and past tables of
// virtual functions, to the program's own code.
func nearestUsers(users map[string][]string, symbol string) []string {
	var names []string
	seen := map[string]bool{}
	for queue := slices.Clone(users[symbol]); len(queue) > 0; queue = queue[1:] {
		switch user := queue[0]; {
		case seen[user]:
		case cxxname.IsImplementation(user):
			queue = append(queue, users[user]...)
		default:
			names = append(names, Module{}.SourceName(user))
		}
		seen[queue[0]] = true
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// adaptToEngine defines what the engine lacks and the user has allowed to be absent.
func adaptToEngine(module *irtext.Module, opts LinkOptions) {
	for _, symbol := range slices.Clone(module.Symbols) {
		name := irtext.Plain(symbol.Name)
		switch {
		case symbol.Defined:
		case slices.Contains(opts.Foreign, name):
			stopAt(module, symbol)
		case symbol.Weak || opts.Engine.provides(name):
		case opts.AllowUndefined || slices.Contains(builtinOnly, name) || slices.Contains(unwinders, name) || sanitizerCall.MatchString(name):
			stopAt(module, symbol)
		}
	}
}

// stopAt ends, as unmodelled, each path that calls a missing function or touches a missing variable.
func stopAt(module *irtext.Module, missing *irtext.Symbol) {
	id := len(module.Symbols)
	module.Declare("declare void @klee_report_error(ptr, i32, ptr, ptr)")
	module.Define("@hunt.stop.suffix = private constant " + irtext.CString("unmodelled.err"))
	module.Define(fmt.Sprintf("@hunt.stop.%d = private constant %s", id, irtext.CString(cxxname.Short(irtext.Plain(missing.Name)))))
	stop := fmt.Sprintf("  call void @klee_report_error(ptr @hunt.stop.%d, i32 0, ptr @hunt.stop.%[1]d, ptr @hunt.stop.suffix)", id)
	if missing.Kind == irtext.Function {
		module.Define(missing.Heading() + " {\n" + stop + "\n  unreachable\n}")
		return
	}
	for _, symbol := range module.Symbols {
		symbol.InsertBeforeUses(missing.Name, stop)
	}
	module.Define(fmt.Sprintf("@%s = global [0 x i8] zeroinitializer", missing.Name))
}
