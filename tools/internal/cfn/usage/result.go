package usage

import (
	"slices"

	"rules_hunt/tools/internal/engine/llvm"
)

// results lists the values that a function may return, in the order of its source.
func (c *Code) results(function llvm.Value) []llvm.Value {
	if function == nil {
		return nil
	}
	var results []llvm.Value
	seen := map[llvm.Value]bool{}
	var add func(llvm.Value)
	add = func(v llvm.Value) {
		if seen[v] {
			return
		}
		seen[v] = v.Opcode() != 0
		if v.Opcode() != llvm.Phi {
			results = append(results, v)
			return
		}
		for i := range v.NumOperands() {
			add(v.Operand(i))
		}
	}
	for _, in := range c.body(function).instructions {
		if in.Opcode() == llvm.Ret && in.NumOperands() == 1 {
			add(in.Operand(0))
		}
	}
	return results
}

var allocators = []string{"malloc", "calloc", "realloc", "aligned_alloc", "memalign", "_Znwm", "_Znam"}

// Allocates says whether a function may return a block that it has just allocated. A call through
// a pointer counts, as that is how a library reaches an allocator that its user can replace.
func (c *Code) Allocates(symbol string) bool {
	return c.named[symbol] != nil && c.allocates(c.named[symbol], map[llvm.Value]bool{})
}

func (c *Code) allocates(function llvm.Value, seen map[llvm.Value]bool) bool {
	if !isDefinedFunction(function) {
		return function.Kind() != llvm.FunctionValue || slices.Contains(allocators, function.Name())
	}
	if seen[function] {
		return false
	}
	seen[function] = true
	return slices.ContainsFunc(c.results(function), func(v llvm.Value) bool {
		return isCall(v) && c.allocates(c.resolve(v.Callee()), seen)
	})
}

// Wraps says whether a function only ever returns what another one returns, or a constant.
func (c *Code) Wraps(outer, inner string) bool {
	calls := slices.DeleteFunc(c.results(c.named[outer]), func(v llvm.Value) bool { return v.Opcode() == 0 })
	return len(calls) > 0 && !slices.ContainsFunc(calls, func(v llvm.Value) bool { return !isCall(v) || v.Callee().Name() != inner })
}

// Success guesses the status with which a function says that all went well: 1 if it returns only
// 0 and 1 and its last return gives 1, and otherwise 0.
func (c *Code) Success(symbol string) int64 {
	results := c.results(c.named[symbol])
	if len(results) == 0 || slices.ContainsFunc(results, func(v llvm.Value) bool { return v.Kind() != llvm.IntValue || v.Uint() > 1 }) {
		return 0
	}
	return int64(results[len(results)-1].Uint())
}

// Opens says whether a function's reachable code opens a file by its name.
func (c *Code) Opens(symbol string) bool {
	return c.anywhere(symbol, func(in llvm.Value) bool { return isCall(in) && c.isLibc(in, Opened) })
}

// Changes says whether a function's reachable code writes anything but its own locals.
func (c *Code) Changes(symbol string) bool {
	return c.anywhere(symbol, func(in llvm.Value) bool {
		if in.Opcode() == llvm.Store {
			return !isLocal(in.Operand(1))
		}
		return isCall(in) && c.isLibc(in, Written) && !isLocal(in.Operand(0))
	})
}

func isLocal(pointer llvm.Value) bool {
	for pointer.Opcode() == llvm.GetElementPtr {
		pointer = pointer.Operand(0)
	}
	return pointer.Opcode() == llvm.Alloca
}

// isLibc says whether a call goes to a function of libc that uses its first argument so.
func (c *Code) isLibc(call llvm.Value, use Use) bool {
	callee := c.resolve(call.Callee())
	return !isDefinedFunction(callee) && c.argument(callee, 0).Has(use)
}

func isCall(in llvm.Value) bool { return in.Opcode() == llvm.Call || in.Opcode() == llvm.Invoke }

func (c *Code) anywhere(symbol string, test func(in llvm.Value) bool) bool {
	return slices.ContainsFunc(c.reach(symbol), func(v llvm.Value) bool { return slices.ContainsFunc(c.body(v).instructions, test) })
}
