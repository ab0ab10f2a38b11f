package lower

import (
	"fmt"
	"slices"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
	"rules_hunt/tools/internal/osprey/shape"
	"rules_hunt/tools/internal/outcome"
)

// entries writes main and the entries of the targets, and so all that they reach.
func (l *lowering) entries() []Start {
	targets := l.opts.Targets
	if len(targets) == 0 || targets[0].Func == nil {
		if len(targets) > 0 {
			l.plan = targets[0].Plan
		}
		l.programMain()
		return []Start{{Entry: "main", Spawns: l.usesFibers, Bounded: l.bounded}}
	}
	var starts []Start
	var entries []*mir.Func
	for i, target := range targets {
		l.plan, l.target, l.assumed = target.Plan, i, nil
		name, steps := Entry, l.callTarget(target)
		if len(targets) > 1 {
			name, steps = fmt.Sprint(Entry, "_", i), slices.Insert(steps, 0, l.noteEntry(i))
		}
		entries = append(entries, l.export(name, steps, false))
		starts = append(starts, Start{Entry: name, Spawns: l.usesFibers, Bounded: l.bounded, Assumed: l.assumed})
	}
	hunted := entries[0]
	if len(entries) > 1 {
		hunted = l.exported(Entry, func(f *function) {
			f.Cases(f.Runtime("osp_sym_entered"), len(entries), func(i int) { f.Call(entries[i]) })
		})
	}
	switch l.opts.Main {
	case MainRunsProgram:
		l.programMain()
	case MainCallsEntry:
		l.exported("main", func(f *function) { f.Call(hunted) })
	}
	return starts
}

func (l *lowering) exported(name string, body func(f *function)) *mir.Func {
	f := l.begin(l.newFunc(name, 0))
	f.Func.Exported = true
	body(f)
	f.Return(mir.Int(0))
	return f.Func
}

func (l *lowering) noteEntry(number int) *mir.Func {
	f := l.begin(l.newFunc("helper.enter", 0))
	f.Perform("osp_sym_enter", mir.Int(int64(number)))
	f.Return(mir.Int(0))
	return f.Func
}

func (l *lowering) programMain() {
	steps := []*mir.Func{l.fileScope("osprey.init", l.fileStatements())}
	if main := l.program.Main; main != nil {
		steps = append(steps, l.instance(main, main.DefaultArgs))
	}
	l.export("main", steps, true)
}

func (l *lowering) fileStatements() []core.Stmt {
	return core.Instantiate(l.program.Init, nil).Body.(*core.Block).Stmts
}

// fileScope compiles statements that stand outside any function, which reports call main.
func (l *lowering) fileScope(name string, stmts []core.Stmt) *mir.Func {
	out := l.newFunc(name, 0)
	if len(stmts) > 0 {
		out.Source, out.Pos = "main", stmts[0].Value.Head().Pos
	}
	f := l.begin(out)
	f.statements(stmts)
	f.Return(mir.Int(0))
	return out
}

// export writes an entry point that runs the steps. It comes last, when all that they use is known.
func (l *lowering) export(name string, steps []*mir.Func, reportsTests bool) *mir.Func {
	l.drain()
	f := l.begin(l.newFunc(name, 0))
	f.Func.Exported = true
	f.Perform("osp_reserve_stack")
	f.setBounds()
	if l.usesFibers {
		f.Perform("osp_fibers_start", mir.Int(int64(l.opts.Schedules)), mir.Int(int64(l.opts.Switches)))
	}
	for _, step := range steps {
		f.Call(step)
	}
	if l.usesFibers {
		f.Perform("osp_fibers_finish")
	}
	status := mir.Int(0)
	if l.usesTests && reportsTests {
		status = f.Runtime("osp_test_finalize")
	}
	f.Return(status)
	return f.Func
}

// callTarget gives the steps of a function's hunt: the initialisers that it needs, then the call.
func (l *lowering) callTarget(target Target) []*mir.Func {
	fn := core.Instantiate(target.Func, target.Func.DefaultArgs)
	initialisers := l.fileScope("osprey.initialisers", l.initialisersFor(fn))

	call := l.begin(l.newFunc("helper.call", 0))
	call.Return(call.underAnswers(fn.Unhandled, func(f *function) {
		f.Return(f.printResult(f.callWithArguments(target.Func, fn.Type())))
	}))
	l.drain()
	return []*mir.Func{initialisers, l.openHandles(), call.Func}
}

// callWithArguments builds each list of arguments just before it is needed.
func (f *function) callWithArguments(fn *core.Func, t *core.Type) operand {
	call := f.callable(&core.FuncRef{Node: core.Node{Type: t}, Func: fn, TypeArgs: fn.DefaultArgs})
	var result mir.Value
	for _, params := range f.plan.Calls {
		var args []mir.Value
		for _, param := range params {
			args = append(args, f.build(param.Shape, f.text(param.Name)))
		}
		result, t = call(args...), t.Result()
		call = func(args ...mir.Value) mir.Value { return f.apply(result, args...) }
	}
	return operand{result, t}
}

// openHandles opens an HTTP client, whose handle an int from outside may then be.
func (l *lowering) openHandles() *mir.Func {
	f := l.begin(l.newFunc("helper.handles", 0))
	if slices.ContainsFunc(l.plan.Shapes, func(s shape.Shape) bool { return s.Kind == shape.Int }) {
		const timeout = 1000
		requests := l.module.Calls("osp_http_get", "osp_http_post", "osp_http_put", "osp_http_delete")
		if requests {
			f.Runtime("osp_http_create_client", f.text("http://example.invalid"), mir.Int(timeout))
		}
		if requests || l.module.Calls("osp_http_response", "osp_json_get", "osp_json_length") {
			l.assumed = append(l.assumed, outcome.Assumption{
				Kind: "handles", Text: "an int from outside may be an open HTTP client, but no open response or JSON document",
			})
		}
	}
	f.Return(mir.Int(0))
	return f.Func
}

// initialisersFor keeps, in order, the file-scope bindings that fn can reach. The others may read
// input or fail, which says nothing about fn.
func (l *lowering) initialisersFor(fn *core.Func) []core.Stmt {
	stmts := l.fileStatements()
	unreached := map[*core.Var]core.Expr{}
	for _, s := range stmts {
		unreached[s.Var] = s.Value
	}
	visited := map[instanceKey]bool{}
	work := []core.Expr{fn.Body}
	for _, s := range l.plan.Shapes {
		if s.Validator != nil {
			work = append(work, core.Instantiate(s.Validator, s.Validator.DefaultArgs).Body)
		}
	}
	need := func(v *core.Var) {
		if value := unreached[v]; value != nil {
			delete(unreached, v)
			work = append(work, value)
		}
	}
	for len(work) > 0 {
		next := work[len(work)-1]
		work = work[:len(work)-1]
		core.Walk(next, func(e core.Expr) {
			switch e := e.(type) {
			case *core.VarRef:
				need(e.Var)
			case *core.Assign:
				need(e.Var)
			case *core.FuncRef:
				if key := (instanceKey{e.Func, core.Key(e.TypeArgs...)}); !visited[key] && !e.Func.Extern() {
					visited[key] = true
					work = append(work, core.Instantiate(e.Func, e.TypeArgs).Body)
				}
			}
		})
	}
	return slices.DeleteFunc(stmts, func(s core.Stmt) bool { return unreached[s.Var] != nil })
}
