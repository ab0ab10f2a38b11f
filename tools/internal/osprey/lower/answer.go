package lower

import (
	"slices"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
	"rules_hunt/tools/internal/osprey/shape"
)

// underAnswers runs body under a handler for all that a hunted function leaves unhandled. There is
// one more of them for each mask that a request is under.
func (f *function) underAnswers(unhandled []core.Request, body func(f *function)) mir.Value {
	masks := 0
	for _, request := range unhandled {
		masks = max(masks, request.Masks)
	}
	return f.underLayers(1+masks, body)
}

func (f *function) underLayers(count int, body func(f *function)) mir.Value {
	site, arms := f.handlerSite(), f.wrappingPolicy()
	for _, a := range f.plan.Answerers {
		if a.Extern != nil {
			continue
		}
		arms = append(arms, f.armInPlace(a.Request, func(f *function) mir.Value {
			if f.opts.Compared {
				f.printRequest(a.Request, f.Param(1))
			}
			if a.Result != shape.None {
				return f.answer(&a)
			}
			f.module.Suspending[f.Func.Groups[0]] = true
			return f.Runtime("osp_abandon", f.Param(2), mir.Int(0))
		})...)
	}
	inside := body
	if count > 1 {
		inside = func(f *function) { f.Return(f.underLayers(count-1, body)) }
	}
	return f.install(site, mir.Int(0), mir.Int(0), arms, f.closure(code{params: 1, groups: []mir.Group{site}, body: inside}))
}

func (f *function) armInPlace(request core.Request, body func(f *function) mir.Value) []mir.Value {
	number, group := f.operation(request.Op, request.TypeArgs)
	arm := code{params: 2, groups: []mir.Group{group}, body: func(f *function) { f.Return(body(f)) }}
	return []mir.Value{number, mir.Int(0), f.closure(arm)}
}

// wrappingPolicy gives the arms for Arith: overflow wraps, and a zero divisor gives zero.
func (f *function) wrappingPolicy() []mir.Value {
	if f.program.Arith == nil {
		return nil
	}
	var arms []mir.Value
	for _, op := range f.program.Arith.Ops {
		arms = append(arms, f.armInPlace(core.Request{Op: op}, func(f *function) mir.Value {
			if op.Index == core.ArithOverflow {
				return f.Load(f.Param(1), len(op.Type.Params())-1)
			}
			return mir.Int(0)
		})...)
	}
	return arms
}

// answer builds the next value that an operation or an extern gives.
func (f *function) answer(a *shape.Answerer) mir.Value {
	if f.plan.Shapes[a.Result].Kind == shape.Unit {
		return mir.Int(0)
	}
	counter := f.interned("answers "+a.Name, func() mir.Value { return f.global(&core.Var{}) })
	return f.build(a.Result, f.Runtime("osp_sym_next", f.text(shape.AnswerPrefix+a.Name), counter))
}

// answererFor gives nil for an extern that is really called.
func (l *lowering) answererFor(extern *core.Func) *shape.Answerer {
	if l.plan == nil {
		return nil
	}
	if i := slices.IndexFunc(l.plan.Answerers, func(a shape.Answerer) bool { return a.Extern == extern }); i >= 0 {
		return &l.plan.Answerers[i]
	}
	return nil
}

func (f *function) externAnswer(a *shape.Answerer) mir.Value {
	f.Perform("osp_sym_assume_extern", f.cString("the extern "+a.Name+" gives any value of its type, and does nothing else"))
	reachesC := func(fn *core.Func) bool {
		return fn.Extern() && f.answererFor(fn) == nil &&
			slices.ContainsFunc(fn.Params, func(v *core.Var) bool { return v.Type.Resolved().Kind == core.KindString })
	}
	// A string on C's heap splits the path for each length, so it is made only where C might free it.
	if f.plan.Shapes[a.Result].Kind == shape.String && slices.ContainsFunc(f.program.Funcs, reachesC) {
		return f.Runtime("osp_sym_on_heap", f.answer(a))
	}
	return f.answer(a)
}
