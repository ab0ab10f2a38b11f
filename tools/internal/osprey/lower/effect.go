package lower

import (
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
)

// The flags of an arm; see the runtime's control.h.
const (
	armCaptures = 1 << iota
	armMany
	armEscapes
	armMasks
)

// capturingArms is the group of the arms that get a continuation. Resuming one may run any of them.
const capturingArms mir.Group = "arm"

// operation gives the number by which the runtime knows op at these type arguments, and the group
// of its arms.
func (l *lowering) operation(op *core.Op, typeArgs []*core.Type) (mir.Value, mir.Group) {
	key := op.Effect.Name + "<" + core.Key(typeArgs...) + ">." + op.Name
	if _, ok := l.operations[key]; !ok {
		l.operations[key] = int64(len(l.operations))
	}
	return mir.Int(l.operations[key]), mir.Group("operation/" + key)
}

// instanceOf gives the identity of a capability, which is 0 where the effect itself is named.
func (f *function) instanceOf(capability core.Expr) mir.Value {
	if capability == nil {
		return mir.Int(0)
	}
	return f.expr(capability)
}

// operationOf is operation for one instance of the effect.
func (f *function) operationOf(instance mir.Value, op *core.Op, typeArgs []*core.Type) (mir.Value, mir.Group) {
	number, arms := f.operation(op, typeArgs)
	if instance != mir.Int(0) {
		number = f.Do(mir.Add, instance, number)
	}
	return number, arms
}

func (f *function) performExpr(e *core.Perform) mir.Value {
	instance, args := f.instanceOf(e.Instance), f.exprs(e.Args)
	f.beforePerform(e.Op)
	return f.perform(instance, e.Op, e.TypeArgs, args...)
}

// perform passes a single argument as it is, and any other number in a cell.
func (f *function) perform(instance mir.Value, op *core.Op, typeArgs []*core.Type, args ...mir.Value) mir.Value {
	number, arms := f.operationOf(instance, op, typeArgs)
	var packed mir.Value
	if len(args) == 1 {
		packed = args[0]
	} else {
		packed = f.cell(args...)
	}
	unhandled := f.cString("fatal: unhandled effect: " + op.Effect.Name + "." + op.Name)
	return f.RuntimeVia("osp_perform", []mir.Group{arms}, number, packed, unhandled)
}

func (f *function) handle(e *core.Handle) mir.Value {
	site, instance := f.handlerSite(), f.instanceOf(e.Instance)
	var onReturn, finally mir.Value
	if e.Return != nil {
		onReturn = f.closureOf(site, 1, []*core.Var{e.ReturnVar}, e.Return)
	}
	if e.Finally != nil {
		finally = f.closureOf(site, 1, nil, e.Finally)
	}
	var arms []mir.Value
	for i := range e.Arms {
		arms = append(arms, f.arm(e, instance, &e.Arms[i], site)...)
	}
	if e.Mask {
		for _, op := range e.Effect.Ops {
			number, _ := f.operationOf(instance, op, e.TypeArgs)
			arms = append(arms, number, mir.Int(armMasks), mir.Int(0))
		}
	}
	return f.install(site, onReturn, finally, arms, f.closureOf(site, 1, nil, e.Body))
}

// handlerSite is the group of the closures that one handler runs.
func (f *function) handlerSite() mir.Group {
	return mir.Group("handle/" + f.Func.Name + "/" + strconv.Itoa(f.nested))
}

// install calls the closure body under a handler.
func (f *function) install(site mir.Group, onReturn, finally mir.Value, arms []mir.Value, body mir.Value) mir.Value {
	const armWords = 3
	words := append([]mir.Value{onReturn, finally, mir.Int(0), mir.Int(int64(len(arms) / armWords))}, arms...)
	return f.RuntimeVia("osp_handle", []mir.Group{site}, f.allocate(words...), body)
}

// arm gives the words of an osp_arm. An arm that resumes only as its last act needs no
// continuation: it runs where the operation is performed, and its resume is a plain return.
func (f *function) arm(e *core.Handle, instance mir.Value, arm *core.Arm, site mir.Group) []mir.Value {
	number, operation := f.operationOf(instance, arm.Op, e.TypeArgs)
	c := code{pos: arm.Pos, params: 2, groups: []mir.Group{operation}}
	c.free = core.FreeVars(arm.Body, append(slices.Clip(arm.Params), arm.Continuation)...)
	var flags int64
	if arm.Control() && !resumesLast(arm.Body, arm.Continuation) {
		flags = armCaptures
		if arm.Op.Mode == core.ModeMany {
			flags |= armMany
		}
		if mayEscape(arm, e.Type) {
			flags |= armEscapes
		}
		c.groups = append(c.groups, site, capturingArms)
		f.module.Suspending[operation], f.module.Suspending[capturingArms] = true, true
	}
	c.body = func(f *function) {
		for i, param := range arm.Params {
			if len(arm.Params) == 1 {
				f.bind(param, f.Param(1))
			} else {
				f.bind(param, f.Load(f.Param(1), i))
			}
		}
		if !arm.Control() || flags != 0 {
			f.bind(arm.Continuation, f.Param(2))
			f.tail(arm.Body)
			return
		}
		f.leaves(arm.Body, func(leaf core.Expr) {
			if r, ok := leaf.(*core.Resume); ok && r.Continuation == arm.Continuation {
				f.Return(f.expr(r.Value))
				return
			}
			f.module.Suspending[operation] = true
			f.Return(f.Runtime("osp_abandon", f.Param(2), f.expr(leaf)))
		})
	}
	return []mir.Value{number, mir.Int(flags), f.closure(c)}
}

func (f *function) resume(e *core.Resume) mir.Value {
	f.noteChange()
	return f.RuntimeVia("osp_resume", []mir.Group{capturingArms}, f.read(e.Continuation), f.expr(e.Value))
}

func countResumes(e core.Expr, k *core.Var) int {
	count := 0
	core.Walk(e, func(e core.Expr) {
		if r, ok := e.(*core.Resume); ok && r.Continuation == k {
			count++
		}
	})
	return count
}

// resumesLast reports whether every resume of k gives the value of body.
func resumesLast(body core.Expr, k *core.Var) bool {
	var last func(e core.Expr) int
	last = func(e core.Expr) int {
		count := 0
		switch e := e.(type) {
		case *core.Block:
			count = last(e.Result)
		case *core.If:
			count = last(e.Then) + last(e.Else)
		case *core.Match:
			for _, c := range e.Cases {
				count += last(c.Body)
			}
		case *core.Resume:
			if e.Continuation == k {
				count = 1
			}
		}
		return count
	}
	return last(body) == countResumes(body, k)
}

// mayEscape reports whether a closure holds the arm's continuation and has a way out of the arm.
func mayEscape(arm *core.Arm, answer *core.Type) bool {
	holdsClosure := func(e core.Expr) bool { return core.Mentions(e.Head().Type, core.KindFunc, core.KindFiber) }
	captured, leaves := false, core.Mentions(answer, core.KindFunc, core.KindFiber)
	core.Walk(arm.Body, func(e core.Expr) {
		switch e := e.(type) {
		case *core.Lambda:
			captured = captured || countResumes(e, arm.Continuation) > 0
		case *core.Assign:
			leaves = leaves || holdsClosure(e.Value)
		case *core.Perform:
			leaves = leaves || slices.ContainsFunc(e.Args, holdsClosure)
		case *core.Builtin:
			leaves = leaves || e.Fn.Name == "spawn" || strings.HasPrefix(e.Fn.Name, "send") && holdsClosure(e.Args[1])
		}
	})
	return captured && leaves
}

// resumesMany reports whether some part of the program may run twice from one saved state.
func (l *lowering) resumesMany() bool {
	return slices.ContainsFunc(l.program.Effects, func(e *core.Effect) bool {
		return slices.ContainsFunc(e.Ops, func(op *core.Op) bool { return op.Mode == core.ModeMany })
	})
}
