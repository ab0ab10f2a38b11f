package types

import (
	"regexp"
	"slices"

	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// callee is something that can be applied: a value, a builtin or a constructor.
type callee struct {
	name   string // for messages; may be empty
	typ    *core.Type
	value  core.Expr // nil for a builtin, and for a constructor with fields
	apply  func(args []core.Expr) core.Expr
	params []string // the names that arguments may be given by, if it has any
	fn     *builtin.Func
}

func (c *checker) valueCallee(name string, value core.Expr) *callee {
	return &callee{name: name, typ: typeOf(value), value: value}
}

// lookup finds what a name means, or returns nil.
func (c *checker) lookup(pos diag.Pos, name string, typeArgs []syntax.Type, hint *core.Type) *callee {
	if l := c.locals[name]; l != nil {
		c.pinTypeArgs(pos, "`"+name+"`", typeArgs, nil)
		return c.valueCallee(name, c.localRef(pos, l))
	}
	if variant := c.constructor(name, hint); variant != nil {
		return c.constructorCallee(pos, variant, typeArgs, hint)
	}
	it := c.funcs[name]
	if global := c.global(pos, name); global != nil && (it == nil || it.index < global.index || it.index > c.item.index) {
		it = global
	}
	if it != nil {
		out := c.valueCallee(name, c.itemRef(pos, it, typeArgs))
		if it.global == nil {
			out.params = mapped(it.fn.Params, func(v *core.Var) string { return v.Name })
		}
		return out
	}
	if fn := builtin.Lookup(name, c.dialect); fn != nil && !fn.Hidden {
		return c.builtinCallee(pos, fn, typeArgs, hint)
	}
	return nil
}

// unsupportedName matches the builtins of upstream's that this compiler lacks.
var unsupportedName = regexp.MustCompile(`^(gpu(MatMul|Load)\w*|loadTensor|iotaError|float32|` +
	`path(Portable|Native|IsDir|Join|Root|Segments|IsRoot|Parent|Name|Ancestors|Slug|Under|Resolve))$`)

// resolve is lookup for a name that must exist.
func (c *checker) resolve(pos diag.Pos, name string, typeArgs []syntax.Type, hint *core.Type) *callee {
	if found := c.lookup(pos, name, typeArgs, hint); found != nil {
		return found
	}
	if c.current() && unsupportedName.MatchString(name) {
		return c.valueCallee(name, c.invalid(pos, "the builtin `%s` is not supported", name))
	}
	c.errorf(pos, "unknown name `%s`", name)
	if later := c.globals[name]; len(later) > 0 {
		c.errs.Notef("it is bound at %s, and only the code below that can read it", later[0].stmt.Position())
	} else if other := builtin.Lookup(name, builtin.Both); other != nil && !other.Hidden {
		c.errs.Notef("it is a builtin of the %s dialect", other.Dialects)
	} else {
		c.suggest(name, c.namesInScope())
	}
	return c.valueCallee(name, c.unknown(pos))
}

func (c *checker) constructorCallee(pos diag.Pos, variant *core.Variant, typeArgs []syntax.Type, hint *core.Type) *callee {
	t := c.instanceOf(variant, hint)
	c.pinTypeArgs(pos, "`"+variant.Name+"`", typeArgs, t.Args)
	build := func(args []core.Expr) core.Expr {
		return &core.Construct{Node: core.Node{Pos: pos, Type: t}, Variant: variant, Args: args}
	}
	if len(variant.Fields) == 0 {
		return c.valueCallee(variant.Name, build(nil))
	}
	if variant.Data.Validator != nil {
		checked := c.builder(pos).lambda(mapped(variant.Fields, t.FieldType), func(args []core.Expr) core.Expr { return c.validated(pos, build(args)) })
		return &callee{name: variant.Name, typ: checked.Type, value: checked, params: fieldNames(variant)}
	}
	return &callee{name: variant.Name, typ: core.FuncOf(mapped(variant.Fields, t.FieldType), t), apply: build, params: fieldNames(variant)}
}

// value returns a callee as a first-class value.
func (c *checker) value(pos diag.Pos, f *callee) core.Expr {
	if f.value != nil {
		return f.value
	}
	return c.builder(pos).lambda(f.typ.Params(), f.apply)
}

// argument is an argument of a call, which a method's receiver has already checked.
type argument struct {
	syntax.Arg
	checked core.Expr
}

func arguments(args []syntax.Arg) []argument {
	return mapped(args, func(arg syntax.Arg) argument { return argument{Arg: arg} })
}

func (c *checker) call(e *syntax.Call, hint *core.Type) core.Expr {
	if name, ok := e.Func.(*syntax.Ident); ok {
		f := c.resolve(name.Pos, name.Name, e.TypeArgs, hint)
		c.expectSized(f, hint)
		return c.apply(e.Pos, f, arguments(e.Args))
	}
	c.pinTypeArgs(e.Pos, "a function value", e.TypeArgs, nil)
	return c.apply(e.Pos, c.valueCallee("", c.expr(e.Func, nil)), arguments(e.Args))
}

func (c *checker) callBuiltin(pos diag.Pos, name string, args ...syntax.Expr) core.Expr {
	return c.apply(pos, c.builtinCallee(pos, builtin.Lookup(name, c.dialect), nil, nil),
		mapped(args, func(e syntax.Expr) argument { return argument{Arg: syntax.Arg{Value: e}} }))
}

// methodCall checks `x.f(args)`: a call of the field f if x has one, and otherwise f(x, args).
func (c *checker) methodCall(e *syntax.MethodCall) core.Expr {
	recv := c.expr(e.Recv, nil)
	t := typeOf(recv)
	isField := t.IsRecord() && t.Data.Variants[0].Field(e.Name) != nil
	if !isField || !c.current() {
		if f := c.lookup(e.Pos, e.Func, e.TypeArgs, nil); f != nil {
			if c.current() && isVar(t) && len(c.records[e.Name]) > 0 {
				c.demand(e.Pos, fieldless+builtin.Class(e.Name), "", t)
			}
			return c.apply(e.Pos, f, append([]argument{{checked: recv}}, arguments(e.Args)...))
		}
	}
	if !isField && (!isVar(t) || len(c.records[e.Name]) == 0 && !c.current()) {
		c.errorf(e.Pos, "unknown method `%s`: it is neither a function nor a field of %s", e.Name, t)
		c.suggest(e.Name, c.namesInScope())
		return c.unknown(e.Pos)
	}
	c.pinTypeArgs(e.Pos, "a field", e.TypeArgs, nil)
	return c.apply(e.Pos, c.valueCallee(e.Name, c.field(e.Pos, recv, e.Name)), arguments(e.Args))
}

func (f *callee) String() string {
	if f.name == "" {
		return "this function"
	}
	return "`" + f.name + "`"
}

func (c *checker) apply(pos diag.Pos, f *callee, args []argument) core.Expr {
	if isVar(f.typ) {
		c.unify(f.typ, core.FuncOf(c.freshList(len(args)), c.fresh()))
	}
	t := f.typ.Resolved()
	if t.Kind == core.KindFunc && len(args) == 0 && len(t.Params()) == 1 && t.Args[0].Resolved().Kind == core.KindUnit {
		args = []argument{{checked: c.builder(pos).unit()}} // ML's `f ()` passes Unit
	}
	if t.Kind != core.KindFunc || len(t.Params()) != len(args) {
		return c.badCall(pos, f, args)
	}
	args = c.orderArguments(f, args)
	out := make([]core.Expr, len(args))
	for _, late := range []bool{false, true} {
		for i, arg := range args {
			if followsOthers(f, arg.Value) != late {
				continue
			}
			if arg.checked != nil {
				out[i] = c.coerce(arg.checked, t.Args[i])
				c.solve()
			} else {
				out[i] = c.expr(arg.Value, t.Args[i])
			}
		}
	}
	c.checkCallbacks(f, args, out)
	if f.apply != nil {
		return f.apply(out)
	}
	return &core.Call{Node: core.Node{Pos: pos, Type: t.Result()}, Fn: f.value, Args: out}
}

func (c *checker) badCall(pos diag.Pos, f *callee, args []argument) core.Expr {
	if t := f.typ.Resolved(); t.Kind == core.KindFunc {
		c.errorf(pos, "%s takes %s, found %d", f, plural(len(t.Params()), "argument"), len(args))
		c.errs.Notef("its type is %s", t)
	} else if f.name != "" {
		c.errorf(pos, "cannot call %s: it is %s, not a function", f, t)
	} else {
		c.errorf(pos, "cannot call a value of type %s, which is not a function", t)
	}
	for _, arg := range args {
		if arg.checked == nil {
			c.expr(arg.Value, nil)
		}
	}
	return c.unknown(pos)
}

// orderArguments puts named arguments in their parameters' places. A callee
// without parameter names takes them as they are written.
func (c *checker) orderArguments(f *callee, args []argument) []argument {
	first := slices.IndexFunc(args, func(arg argument) bool { return arg.Name != "" })
	if first < 0 || f.params == nil {
		return args
	}
	out := slices.Clone(args)
	given := map[int]bool{}
	for _, arg := range args[first:] {
		switch at := slices.Index(f.params, arg.Name); {
		case at < 0 && !c.current():
			return args // 0.16 does not check the names
		case at < 0:
			c.errorf(arg.Pos, "%s has no parameter `%s`", f, arg.Name)
			c.suggest(arg.Name, f.params)
			return args
		case at < first || given[at]:
			c.errorf(arg.Pos, "the argument `%s` is given more than once", arg.Name)
			return args
		default:
			out[at], given[at] = arg, true
		}
	}
	return out
}

// checkCallbacks applies the rules for functions that are handed to C or to a GPU.
func (c *checker) checkCallbacks(f *callee, written []argument, args []core.Expr) {
	ref, ok := f.value.(*core.FuncRef)
	extern := false
	if ok && c.funcs[ref.Func.Name] != nil {
		_, extern = c.funcs[ref.Func.Name].stmt.(*syntax.Extern)
	}
	for i, arg := range args {
		if fn, ok := arg.(*core.Lambda); ok && extern && len(core.FreeVars(fn)) > 0 {
			c.errorf(fn.Pos, "a callback that C calls cannot capture `%s`: pass a named function", core.FreeVars(fn)[0].Name)
		}
		name, ok := written[i].Value.(*syntax.Ident)
		if ok && takesKernel(f.fn) && i == len(args)-1 && c.locals[name.Name] != nil && c.locals[name.Name].param {
			c.errorf(name.Pos, "a GPU kernel must be provably pure, and the parameter `%s` is not: pass a named function or a lambda", name.Name)
		}
	}
}
