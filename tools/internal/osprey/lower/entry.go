package lower

import (
	"slices"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
)

// entries writes main and, for a target, Entry; and so all that they reach. It reports whether
// the one that is hunted may start a fiber.
func (l *lowering) entries() (spawns bool) {
	target := l.opts.Target
	if target == nil {
		l.programMain()
		return l.usesFibers
	}
	hunted := l.export(Entry, l.callTarget(target), false)
	spawns = l.usesFibers
	switch target.Main {
	case MainRunsProgram:
		l.programMain()
	case MainCallsEntry:
		f := l.begin(l.newFunc("main", 0))
		f.Func.Exported = true
		f.Call(hunted)
		f.Return(mir.Int(0))
	}
	return spawns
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
	if l.usesFibers {
		f.Perform("osp_fibers_start", mir.Int(int64(l.opts.Schedules)))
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
func (l *lowering) callTarget(target *Target) []*mir.Func {
	fn := core.Instantiate(target.Func, target.Func.DefaultArgs)
	initialisers := l.fileScope("osprey.initialisers", l.initialisersFor(fn))

	f := l.begin(l.newFunc("helper.call", 0))
	call := core.Expr(&core.FuncRef{Node: core.Node{Type: fn.Type()}, Func: target.Func, TypeArgs: target.Func.DefaultArgs})
	for _, params := range target.Plan.Calls {
		t := call.Head().Type
		var args []core.Expr
		for i, param := range params {
			v := &core.Var{Name: param.Name, Type: t.Params()[i]}
			f.bind(v, f.build(param.Shape, f.text(param.Name)))
			args = append(args, &core.VarRef{Node: core.Node{Type: v.Type}, Var: v})
		}
		call = &core.Call{Node: core.Node{Type: t.Result()}, Fn: call, Args: args}
	}
	if l.program.Arith != nil {
		call = underWrappingPolicy(l.program.Arith, call)
	}
	f.Return(f.Runtime("osp_print", f.show(f.expr(call), call.Head().Type, resultStyle)))
	return []*mir.Func{initialisers, f.Func}
}

// underWrappingPolicy handles Arith around body: overflow wraps, and a zero divisor gives zero.
func underWrappingPolicy(arith *core.Effect, body core.Expr) core.Expr {
	handle := &core.Handle{Node: *body.Head(), Effect: arith, Body: body}
	for _, op := range arith.Ops {
		answer := core.Node{Type: op.Type.Result()}
		arm := core.Arm{Op: op, Body: &core.Lit{Node: answer}}
		for _, t := range op.Type.Params() {
			arm.Params = append(arm.Params, &core.Var{Type: t})
		}
		if op.Index == core.ArithOverflow {
			arm.Body = &core.VarRef{Node: answer, Var: arm.Params[len(arm.Params)-1]}
		}
		handle.Arms = append(handle.Arms, arm)
	}
	return handle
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
