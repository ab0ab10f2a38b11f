package load

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
)

// A hook is a function that runs before or after the entry point.
type hook struct {
	priority int
	function *code.Function
}

const (
	earliestPriority = -1
	defaultPriority  = 65535
)

// readHooks orders the constructors and destructors as the loader does: the resolvers of ifuncs,
// then .preinit_array, then .init_array with the compiler's own list, by priority.
func (p *Program) readHooks(constructors, destructors llvm.Value, variables []llvm.Value) {
	var before, after []hook
	for _, f := range p.Functions {
		if f.Resolver != nil {
			before = append(before, hook{earliestPriority, f.Resolver})
		}
	}
	for i, variable := range variables {
		section, suffix, _ := strings.Cut(strings.TrimPrefix(variable.Section(), "."), ".")
		priority, err := strconv.Atoi(suffix)
		if err != nil {
			priority = defaultPriority
		}
		switch table := p.Globals[i].Content; section {
		case "preinit_array":
			before = append(before, p.hooksIn(table, earliestPriority)...)
		case "init_array":
			before = append(before, p.hooksIn(table, priority)...)
		case "fini_array":
			after = append(after, p.hooksIn(table, priority)...)
		}
	}
	p.Constructors = byPriority(append(before, p.listedHooks(constructors)...))
	p.Destructors = byPriority(append(after, p.listedHooks(destructors)...))
	slices.Reverse(p.Destructors)
}

// hooksIn reads an array of function pointers.
func (p *Program) hooksIn(table []byte, priority int) (hooks []hook) {
	for ; len(table) >= 8; table = table[8:] {
		hooks = append(hooks, hook{priority, p.FunctionAt(binary.LittleEndian.Uint64(table))})
	}
	return hooks
}

// listedHooks reads llvm.global_ctors or llvm.global_dtors.
func (p *Program) listedHooks(list llvm.Value) (hooks []hook) {
	if list == nil || list.IsDeclaration() {
		return nil
	}
	for i := range list.ContentType().ArrayLen() {
		entry := list.Initializer().Element(i)
		hooks = append(hooks, hook{int(entry.Element(0).Uint()), p.directCallee(entry.Element(1))})
	}
	return hooks
}

func byPriority(hooks []hook) (functions []*code.Function) {
	slices.SortStableFunc(hooks, func(a, b hook) int { return cmp.Compare(a.priority, b.priority) })
	for _, h := range hooks {
		if h.function != nil {
			functions = append(functions, h.function)
		}
	}
	return functions
}
