package types

import (
	"strings"

	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

func (c *checker) builtinCallee(pos diag.Pos, fn *builtin.Func, typeArgs []syntax.Type, hint *core.Type) *callee {
	sig := c.signatureOf(fn)
	vars := c.freshList(len(sig.vars))
	c.pinTypeArgs(pos, "`"+fn.Name+"`", typeArgs, vars)
	t := core.Substitute(sig.typ, sig.vars, vars)
	if fn.Name == "toGpu" {
		t = core.FuncOf([]*core.Type{c.fresh()}, t.Result())
	}
	if defaultWidths[fn.Class] != nil && hint != nil && hint.Kind == core.KindFunc && c.mentionsSized(hint) {
		c.unify(t, hint) // it is passed by name
	}
	b := c.builder(pos)
	return &callee{name: fn.Name, typ: t, fn: fn, apply: func(args []core.Expr) core.Expr {
		c.restrict(pos, fn, vars, args)
		if fn.Name == "intDiv" {
			if folded := c.fold(pos, fn.Name, args[0], args[1]); folded != nil {
				return folded
			}
		}
		if elaborate := desugared[fn.Name]; elaborate != nil {
			return b.overload(t.Result(), elaborate, args...)
		}
		if fn.MayBeResult && c.current() {
			return c.plainOrResult(b, fn, t.Result(), hint, args)
		}
		return &core.Builtin{Node: b.node(t.Result()), Fn: fn, Args: args}
	}}
}

// plainOrResult calls a builtin that gives a Result where the program uses one, and else its plain value.
func (c *checker) plainOrResult(b builder, fn *builtin.Func, plain, hint *core.Type, args []core.Expr) core.Expr {
	out := c.fresh()
	if hint != nil && !isVar(hint) {
		if out = plain; hint.Resolved().IsResult() {
			out = c.result.Of(plain, c.builtinErr)
		}
	}
	c.require(&constraint{kind: maybeResult, in: []*core.Type{plain, out}, out: out, pos: b.pos})
	return b.overload(out, func(b builder, t *core.Type, args []core.Expr) core.Expr {
		if !t.IsResult() {
			return b.builtin(fn.Name, t, args...)
		}
		if fn.FailsBelowZero {
			return b.with(b.builtin(fn.Name, t.Elem(), args...), func(code core.Expr) core.Expr {
				return b.choose(b.prim(core.Lt, core.Bool, code, b.integer(0)),
					b.wrap(t, core.TagError, b.text(fn.Name+" failed")), b.wrap(t, core.TagSuccess, code))
			})
		}
		if fn.Name != "Channel" {
			return b.wrap(t, core.TagSuccess, b.builtin(fn.Name, t.Elem(), args...))
		}
		return b.with(args[0], func(capacity core.Expr) core.Expr {
			return b.choose(b.prim(core.Gt, core.Bool, capacity, b.integer(0)),
				b.wrap(t, core.TagSuccess, b.builtin(fn.Name, t.Elem(), capacity)),
				b.wrap(t, core.TagError, b.text("Channel capacity must be positive and fit in memory")))
		})
	}, args...)
}

func (c *checker) solveMaybeResult(k *constraint, u urgency) bool {
	plain, out := k.in[0], k.out.Resolved()
	if isVar(out) && u < final {
		return false
	}
	if out.IsResult() {
		plain = c.result.Of(plain, c.builtinErr)
	}
	c.expect(k.pos, out, plain)
	return true
}

// restrict adds what a builtin asks of its type variables beyond its signature.
func (c *checker) restrict(pos diag.Pos, fn *builtin.Func, vars []*core.Type, args []core.Expr) {
	switch fn.Name {
	case "toGpu":
		source := typeOf(args[0])
		if source.Kind != core.KindIterator {
			c.expect(pos, core.Of(core.KindList, vars[0]), source)
		} else {
			c.expect(pos, vars[0], source.Elem())
		}
	case dependenciesBuiltin:
		c.queries = true
	case "Channel":
		c.demand(pos, pinned, "", vars[0])
	case "test":
		c.demand(pos, reportable, fn.Name, vars[0])
	}
	if plain := defaultWidths[fn.Class]; plain != nil {
		if t := vars[0].Resolved(); t.Kind != plain.Kind {
			c.expect(args[0].Head().Pos, plain, t)
		}
		return
	}
	if fn.Class == "" {
		return
	}
	if fn.Class != builtin.Assertable && fn.Class != builtin.Scalar {
		vars = vars[:1]
	}
	if fn.Name == "expectError" {
		vars = vars[:1] // the Success side is never shown
	}
	for _, v := range vars {
		c.demand(pos, fn.Class, fn.Name, v)
	}
}

// takesKernel reports whether a builtin's last argument runs on the GPU.
func takesKernel(fn *builtin.Func) bool {
	return fn != nil && strings.HasPrefix(fn.Name, "gpu") && strings.Count(fn.Type, "->") > 1
}

// desugared holds the code of the builtins that are not one plain core.Builtin.
var desugared = map[string]elaborator{
	"toString": builder.show,
	"print": func(b builder, t *core.Type, args []core.Expr) core.Expr {
		return b.builtin("print", t, b.show(t, args))
	},
	"printExact": func(b builder, t *core.Type, args []core.Expr) core.Expr {
		return b.builtin("printExact", t, b.show(t, args))
	},
	"length": builder.length,
	"isEmpty": func(b builder, t *core.Type, args []core.Expr) core.Expr {
		return b.prim(core.Eq, t, b.length(core.Int, args), b.integer(0))
	},
	"listGet": builder.index,
	"List":    func(b builder, t *core.Type, _ []core.Expr) core.Expr { return &core.List{Node: b.node(t)} },
	"structuralEquals": func(b builder, t *core.Type, args []core.Expr) core.Expr {
		return b.prim(core.Eq, t, args...)
	},
	"andThen": func(b builder, t *core.Type, args []core.Expr) core.Expr {
		return b.withBoth(args[0], args[1], func(result, next core.Expr) core.Expr {
			return b.andThen(t, result, func(value core.Expr) core.Expr { return b.call(next, value) })
		})
	},
	"fiber_yield": builder.yield,

	"toFloat": builder.convertNumber, "toFloat32": builder.convertNumber, "toFloat16": builder.convertNumber,
	"toInt8": builder.convertNumber, "toInt16": builder.convertNumber, "toInt32": builder.convertNumber,
	"toUint8": builder.convertNumber, "toUint16": builder.convertNumber, "toUint32": builder.convertNumber,
	"toInt": builder.convertNumber,

	"intDiv":     checkedOp(core.Quot),
	"checkedAdd": checkedOp(core.Add),
	"checkedSub": checkedOp(core.Sub),
	"checkedMul": checkedOp(core.Mul),
	"abs": func(b builder, t *core.Type, args []core.Expr) core.Expr {
		if t.Kind == core.KindFloat {
			return b.prim(core.FloatAbs, t, args...)
		}
		return b.checked(core.Abs, t, args...)
	},
	"min": extreme(core.Lt, "bitOr"),
	"max": extreme(core.Gt, "bitAnd"),

	"expectTrue":  assertion("expect", true),
	"expectFalse": assertion("expect", false),
	"checkTrue":   assertion("check", true),
	"checkFalse":  assertion("check", false),
	"expectError": builder.expectError,
	"expectAll":   assertAll("expect"),
	"checkAll":    assertAll("check"),
}

func (b builder) length(t *core.Type, args []core.Expr) core.Expr {
	names := map[core.Kind]string{core.KindString: "byteLength", core.KindList: "listLength", core.KindMap: "mapLength"}
	return b.builtin(names[typeOf(args[0]).Kind], t, args...)
}

func (b builder) yield(_ *core.Type, args []core.Expr) core.Expr {
	return b.with(args[0], func(value core.Expr) core.Expr { return b.then(b.builtin("yield", core.Unit), value) })
}

func checkedOp(op core.ArithOp) elaborator {
	return func(b builder, t *core.Type, args []core.Expr) core.Expr { return b.checked(op, t, args...) }
}

// extreme is min or max. For floats, as in IEEE 754-2019, a NaN wins, and of
// two zeros the sign is decided by combining their bits.
func extreme(wins core.PrimOp, combine string) elaborator {
	return func(b builder, t *core.Type, args []core.Expr) core.Expr {
		return b.withBoth(args[0], args[1], func(x, y core.Expr) core.Expr {
			rest := y
			if t.Kind == core.KindFloat {
				bits := b.builtin(combine, core.Int, b.builtin("floatBits", core.Int, x), b.builtin("floatBits", core.Int, y))
				rest = b.choose(b.prim(wins, core.Bool, y, x), y,
					b.choose(b.prim(core.Eq, core.Bool, x, y), b.builtin("floatFromBits", t, bits), b.prim(core.FloatAdd, t, x, y)))
			}
			return b.choose(b.prim(wins, core.Bool, x, y), x, rest)
		})
	}
}

// assertion compares the last argument with a bool, by expect or by check.
func assertion(name string, expected bool) elaborator {
	return func(b builder, t *core.Type, args []core.Expr) core.Expr {
		if name == "check" {
			return b.builtin(name, t, args[0], b.boolean(expected), args[1])
		}
		return b.builtin(name, t, args[0], b.boolean(expected))
	}
}

// expectError asserts that a Result is the Error with a given payload.
func (b builder) expectError(t *core.Type, args []core.Expr) core.Expr {
	shown := func(payload core.Expr) core.Expr {
		return &core.Concat{Node: b.node(core.String), Parts: []core.Expr{b.text("Error("), b.show(t, []core.Expr{payload}), b.text(")")}}
	}
	return b.withBoth(args[0], args[1], func(result, expected core.Expr) core.Expr {
		return b.builtin("expect", t, b.unwrap(result, func(core.Expr) core.Expr { return b.text("a Success") }, shown), shown(expected))
	})
}

// assertAll asserts each condition of a list. Those of a literal keep their own lines.
func assertAll(name string) elaborator {
	one := assertion(name, true)
	return func(b builder, t *core.Type, args []core.Expr) core.Expr {
		conditions := args[len(args)-1]
		each := func(label ...core.Expr) core.Expr {
			list, ok := conditions.(*core.List)
			if !ok {
				return b.builtin("forEachList", t, conditions, b.lambda([]*core.Type{core.Bool}, func(args []core.Expr) core.Expr {
					return one(b, t, append(label, args...))
				}))
			}
			return &core.Block{Node: b.node(t), Result: b.unit(), Stmts: mapped(list.Elems, func(e core.Expr) core.Stmt {
				return core.Stmt{Value: one(b.builder(e.Head().Pos), t, append(label, e))}
			})}
		}
		if len(args) == 1 {
			return each()
		}
		return b.with(args[0], func(label core.Expr) core.Expr { return each(label) })
	}
}
