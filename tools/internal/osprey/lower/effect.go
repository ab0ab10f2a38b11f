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

// perform passes a single argument as it is, and any other number in a cell.
func (f *function) perform(op *core.Op, typeArgs []*core.Type, args ...mir.Value) mir.Value {
	number, arms := f.operation(op, typeArgs)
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
	site := mir.Group("handle/" + f.Func.Name + "/" + strconv.Itoa(f.nested))
	var onReturn, finally mir.Value
	if e.Return != nil {
		onReturn = f.closureOf(site, 1, []*core.Var{e.ReturnVar}, e.Return)
	}
	if e.Finally != nil {
		finally = f.closureOf(site, 1, nil, e.Finally)
	}
	words := []mir.Value{onReturn, finally, mir.Int(0), mir.Int(int64(len(e.Arms)))}
	for i := range e.Arms {
		words = append(words, f.arm(e, &e.Arms[i], site)...)
	}
	return f.RuntimeVia("osp_handle", []mir.Group{site}, f.allocate(words...), f.closureOf(site, 1, nil, e.Body))
}

// arm gives the words of an osp_arm. An arm that resumes only as its last act needs no
// continuation: it runs where the operation is performed, and its resume is a plain return.
func (f *function) arm(e *core.Handle, arm *core.Arm, site mir.Group) []mir.Value {
	number, operation := f.operation(arm.Op, e.TypeArgs)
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
	holdsClosure := func(e core.Expr) bool { return mentions(e.Head().Type, core.KindFunc, core.KindFiber) }
	captured, leaves := false, mentions(answer, core.KindFunc, core.KindFiber)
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
