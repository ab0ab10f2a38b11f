package lower

import (
	"fmt"
	"path/filepath"
	"slices"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
	"rules_hunt/tools/internal/osprey/shape"
)

// waiting is the group of the calls at which a fiber may give way to another. They suspend only in
// a program that spawns one.
const waiting mir.Group = "wait"

// maySpawn reports whether any of the program starts a fiber, which must be known before it is lowered.
func maySpawn(program *core.Program, targets []Target) bool {
	spawns := builds(targets, shape.Fiber)
	for _, fn := range append(slices.Clip(program.Funcs), program.Init) {
		if !spawns && !fn.Extern() {
			core.Walk(fn.Body, func(e core.Expr) {
				call, ok := e.(*core.Builtin)
				spawns = spawns || ok && call.Fn.Name == "spawn"
			})
		}
	}
	return spawns
}

// reorders reports whether the scheduler may stop a fiber that could go on.
func (l *lowering) reorders() bool { return l.maySpawn && l.opts.Schedules+l.opts.Switches > 0 }

// mayStop tells the scheduler where the running fiber is, as an osp_place.
func (f *function) mayStop(doing string) {
	if f.Func.Source == "" {
		return
	}
	text := fmt.Sprintf("%s at %s:%d", doing, filepath.Base(f.Pos.File), f.Pos.Line)
	f.Perform("osp_fiber_at", f.interned("place "+text, func() mir.Value {
		f.places = append(f.places, text)
		return f.static(mir.Int(int64(len(f.places))), f.text(text))
	}))
}

func (f *function) beforePerform(op *core.Op) {
	if f.maySpawn {
		f.mayStop("perform " + op.Effect.Name + "." + op.Name)
	}
	if f.reorders() {
		f.RuntimeVia("osp_fiber_preempt", []mir.Group{waiting})
	}
}

func waits(symbol string) generator {
	return func(f *function, e *core.Builtin) mir.Value {
		args, doing := f.exprs(e.Args), e.Fn.Name
		if doing == "firstReady" {
			doing = "select"
		}
		f.mayStop(doing)
		return f.RuntimeVia(symbol, []mir.Group{waiting}, args...)
	}
}

func (f *function) spawnBuiltin(e *core.Builtin) mir.Value {
	body := e.Args[0]
	if lambda, ok := body.(*core.Lambda); ok {
		body = lambda.Body
	} else {
		body = &core.Call{Node: core.Node{Pos: e.Pos, Type: e.Type.Elem()}, Fn: body}
	}
	return f.spawn(f.closureOf("fiber", 1, nil, body))
}

func (f *function) spawn(body mir.Value) mir.Value {
	f.usesFibers, f.module.Suspending[waiting] = true, true
	var via []mir.Group
	if f.reorders() {
		via = []mir.Group{waiting}
	}
	f.mayStop("spawn")
	return f.RuntimeVia("osp_fiber_spawn", via, body)
}
