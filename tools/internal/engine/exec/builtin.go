package exec

import (
	"maps"
	"math"
	"strings"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/load"
	"rules_hunt/tools/internal/engine/memory"
)

// A builtin is a function that the engine provides when the module only declares it.
type builtin struct {
	arity int
	run   func(l *lane, a []value) value
}

// doing is a builtin without a result.
func doing(arity int, run func(l *lane, a []value)) builtin {
	return builtin{arity, func(l *lane, a []value) value {
		run(l, a)
		return value{}
	}}
}

func giving(result uint64) builtin {
	return builtin{0, func(*lane, []value) value { return value{Bits: result} }}
}

func failing(kind, message string) builtin {
	return doing(0, func(l *lane, _ []value) { l.fail(kind, message) })
}

func scoping(inside bool) builtin {
	return doing(1, func(l *lane, a []value) {
		if space := &l.state.memory; a[0].Undef == 0 {
			space.SetScope(space.Find(l.concrete(a[0])), inside, l.state.frame.site().inMemory())
		}
	})
}

func builtins() map[string]builtin {
	table := map[string]builtin{
		"calloc":       {2, func(l *lane, a []value) value { return l.calloc(a[0], a[1]) }},
		"realloc":      {2, func(l *lane, a []value) value { return l.realloc(a[0], a[1]) }},
		"exit":         doing(0, func(l *lane, _ []value) { l.exit(true) }),
		"atexit":       {1, func(l *lane, a []value) value { return l.atExit(a[0]) }},
		"__cxa_atexit": {2, func(l *lane, a []value) value { return l.atExit(a[0], a[1]) }},
		"__cxa_guard_acquire": {1, func(l *lane, a []value) value {
			return value{Bits: boolBit(l.concrete(l.load(a[0], 8)) == 0)}
		}},
		"__cxa_guard_release":  doing(1, func(l *lane, a []value) { l.store(a[0], 8, value{Bits: 1}) }),
		"__cxa_pure_virtual":   failing("abort", "pure virtual function called"),
		"hunt_report_leaks":    doing(0, func(l *lane, _ []value) { l.reportLiveBlocks() }),
		"hunt_note_assumption": doing(2, func(l *lane, a []value) { l.noteAssumption(l.text(a[0]), l.text(a[1])) }),
		load.EnterScopeHelper:  scoping(true),
		load.LeaveScopeHelper:  scoping(false),
		load.MemberHelper:      doing(5, func(l *lane, a []value) { l.checkMember(a[0], a[1].Bits, a[2], a[3], a[4].Bits != 0) }),
		"klee_get_obj_size":    {1, (*lane).objectSize},
		"malloc_usable_size":   {1, (*lane).usableSize},
		load.ClearLocalHelper:  doing(1, func(l *lane, a []value) { l.clearLocal(a[0]) }),
	}
	add := func(b builtin, names ...string) {
		for _, name := range names {
			table[name] = b
		}
	}
	add(builtin{1, func(l *lane, a []value) value { return l.malloc(a[0], false) }},
		"malloc", "_Znwm", "_Znam", "_ZnwmRKSt9nothrow_t", "_ZnamRKSt9nothrow_t", "_ZnwmSt11align_val_t", "_ZnamSt11align_val_t")
	// Every object is aligned to 8 GiB.
	add(builtin{2, func(l *lane, a []value) value { return l.malloc(a[1], false) }}, "memalign", "aligned_alloc")
	add(doing(1, func(l *lane, a []value) { l.free(a[0]) }),
		"free", "_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm",
		"_ZdlPvSt11align_val_t", "_ZdaPvSt11align_val_t", "_ZdlPvmSt11align_val_t", "_ZdaPvmSt11align_val_t")
	add(builtin{3, func(l *lane, a []value) value {
		l.copyMemory(a[0], a[1], a[2], false)
		return a[0]
	}}, "memcpy", load.CopyHelper)
	add(builtin{3, func(l *lane, a []value) value {
		l.copyMemory(a[0], a[1], a[2], true)
		return a[0]
	}}, "memmove", load.MoveHelper)
	add(builtin{3, func(l *lane, a []value) value {
		l.fillMemory(a[0], a[1], a[2])
		return a[0]
	}}, "memset", load.FillHelper)
	add(builtin{3, func(l *lane, a []value) value { return l.compareMemory(a[0], a[1], a[2]) }}, "memcmp", "bcmp")
	add(failing("abort", "abort failure"), "abort", "klee_abort")
	add(doing(0, func(l *lane, _ []value) { l.exit(false) }), "_exit", "_Exit")
	add(doing(1, func(l *lane, a []value) { l.fail("assert", "ASSERTION FAIL: "+l.text(a[0])) }), "__assert_fail", "klee_assert_fail")
	add(builtin{1, func(l *lane, a []value) value { return l.setjmp(a[0]) }}, load.SetjmpNames...)
	add(doing(2, func(l *lane, a []value) { l.longjmp(a[0], a[1]) }), "longjmp", "_longjmp", "siglongjmp", "__longjmp_chk")
	addKLEECalls(add)
	addExceptionCalls(add)
	addProcessorCalls(add)
	return table
}

// resolveBuiltins finds the builtin of each function, by index.
func resolveBuiltins(program *load.Program) []builtin {
	table, resolved := builtins(), make([]builtin, len(program.Functions))
	overriding := intercepted()
	maps.Copy(overriding, outsideCalls())
	for name, b := range overriding {
		if f := program.Function(name); f != nil {
			table[name], f.Defined = b, false
		}
	}
	for i, f := range program.Functions {
		if resolved[i] = table[f.Name]; strings.HasPrefix(f.Name, "llvm.") {
			resolved[i] = mathIntrinsic(f.Name)
		}
	}
	return resolved
}

func (l *lane) callBuiltin(in *code.Instr, callee *code.Function) {
	f, b := l.state.frame, l.builtins[callee.Index]
	if b.run == nil {
		l.unmodelled("no model of " + callee.Name)
	}
	if len(in.Extra.Args) < b.arity {
		l.fail("user", "too few arguments to "+callee.Name)
	}
	l.arguments = l.arguments[:0]
	for _, argument := range in.Extra.Args[:b.arity] {
		v := f.get(argument.Operand)
		if v.Expr != nil && v.Expr.Width() != int(argument.Width) {
			v = resize(v, argument.Width, argument.Width)
		}
		l.arguments = append(l.arguments, v)
	}
	result := b.run(l, l.arguments)
	if l.state.frame != f { // it jumped
		return
	}
	if in.Dst != code.Zero {
		if result.Expr == nil {
			result.Bits &= in.Mask
		} else if result.Expr.Width() != int(in.Width) {
			result = resize(result, in.Width, in.Width)
		}
		f.regs[in.Dst] = result
	}
	f.pc++
}

func (l *lane) objectSize(a []value) value {
	if a[0] == (value{}) {
		return value{}
	}
	return memory.Of(l.pointee(a[0]).SizeTerm())
}

func (l *lane) usableSize(a []value) value {
	if a[0] == (value{}) {
		return value{}
	}
	block := l.pointee(a[0])
	isBlock := expr.And(expr.Bool(block.Kind == memory.Heap), expr.Eq(a[0].Term(64), expr.Const(block.Base, 64)))
	l.require(isBlock, memoryKind, "memory error: invalid pointer: malloc_usable_size")
	return memory.Of(block.SizeTerm())
}

var (
	unaryMath = map[string]func(float64) float64{
		"sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos, "atan": math.Atan,
		"sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh,
		"exp": math.Exp, "exp2": math.Exp2, "exp10": func(x float64) float64 { return math.Pow(10, x) },
		"log": math.Log, "log2": math.Log2, "log10": math.Log10,
	}
	scalingMath = map[string]func(x float64, n int) float64{
		"ldexp": math.Ldexp, "powi": func(x float64, n int) float64 { return math.Pow(x, float64(n)) },
	}
)

// mathIntrinsic computes a libm intrinsic on concrete floats, for a module without a libm.
func mathIntrinsic(name string) builtin {
	parts := strings.Split(name, ".")
	if len(parts) < 3 || parts[2] != "f32" && parts[2] != "f64" {
		return builtin{}
	}
	width := map[string]int{"f32": 32, "f64": 64}[parts[2]]
	pin := func(l *lane, v value, width int) uint64 {
		l.requireDefined(v)
		return l.pin(v.Term(width), "a symbolic argument of "+name).Value()
	}
	number := func(l *lane, v value) float64 { return expr.FloatValue(pin(l, v, width), width) }
	result := func(x float64) value { return value{Bits: expr.FloatBits(x, width)} }
	switch function := parts[1]; {
	case unaryMath[function] != nil:
		return builtin{1, func(l *lane, a []value) value { return result(unaryMath[function](number(l, a[0]))) }}
	case scalingMath[function] != nil:
		return builtin{2, func(l *lane, a []value) value {
			return result(scalingMath[function](number(l, a[0]), int(int32(pin(l, a[1], 32)))))
		}}
	case function == "pow":
		return builtin{2, func(l *lane, a []value) value { return result(math.Pow(number(l, a[0]), number(l, a[1]))) }}
	default:
		return builtin{}
	}
}
