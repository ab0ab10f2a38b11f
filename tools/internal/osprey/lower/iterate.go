package lower

import (
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
)

// A pipeline that is written in one expression becomes one loop. An iterator that is stored or
// passed is {from, to, stage}: its stage closure takes an index, and gives a cell that holds the
// item, or 0 if a filter drops it.
const (
	fromWord  = 0
	toWord    = 1
	stageWord = 2

	stages mir.Group = "stage"
)

// loop writes a loop that runs body on each item. It serves once.
type loop func(body func(item mir.Value))

// source evaluates the operands of an iterator, a list or a buffer.
func (f *function) source(e core.Expr) loop {
	if e.Head().Type.Kind != core.KindIterator {
		list := f.expr(e)
		return func(body func(mir.Value)) { f.eachItem(list, func(_, item mir.Value) { body(item) }) }
	}
	if call, ok := e.(*core.Builtin); ok {
		switch call.Fn.Name {
		case "range":
			bounds := f.exprs(call.Args)
			return func(body func(mir.Value)) { f.For(bounds[0], bounds[1], body) }
		case "map":
			each, transform := f.source(call.Args[0]), f.callable(call.Args[1])
			return func(body func(mir.Value)) { each(func(item mir.Value) { body(transform(item)) }) }
		case "filter":
			return f.filtered(f.source(call.Args[0]), f.callable(call.Args[1]))
		}
	}
	it := f.expr(e)
	return func(body func(mir.Value)) {
		stage := f.Load(it, stageWord)
		f.For(f.Load(it, fromWord), f.Load(it, toWord), func(i mir.Value) {
			item := f.CallClosure(stages, stage, i)
			f.When(f.Do(mir.Ne, item, mir.Int(0)), func() { body(f.Load(item, 0)) })
		})
	}
}

func (f *function) filtered(each loop, keep callee) loop {
	return func(body func(mir.Value)) {
		each(func(item mir.Value) { f.When(keep(item), func() { body(item) }) })
	}
}

// stage makes a stage closure; body gets the captured words and the index.
func (f *function) stage(kind string, body func(f *function, self, index mir.Value) mir.Value, captured ...mir.Value) mir.Value {
	code := f.helper("stage."+kind, "", 2, func(f *function) mir.Value { return body(f, f.Param(0), f.Param(1)) })
	code.Groups = []mir.Group{stages}
	return f.cell(append([]mir.Value{{Func: code}}, captured...)...)
}

// iterator gives range, map or filter as a value.
func (f *function) iterator(e *core.Builtin) mir.Value {
	args, kind := f.exprs(e.Args), e.Fn.Name
	if kind == "range" {
		return f.cell(args[0], args[1], f.stage(kind, func(f *function, _, i mir.Value) mir.Value { return f.cell(i) }))
	}
	stage := f.stage(kind, func(f *function, self, i mir.Value) mir.Value {
		item := f.CallClosure(stages, f.Load(self, 1), i)
		f.When(f.Do(mir.Eq, item, mir.Int(0)), func() { f.Return(item) })
		answer := f.apply(f.Load(self, 2), f.Load(item, 0))
		if kind == "map" {
			return f.cell(answer)
		}
		f.When(answer, func() { f.Return(item) })
		return mir.Int(0)
	}, f.Load(args[0], stageWord), args[1])
	return f.cell(f.Load(args[0], fromWord), f.Load(args[0], toWord), stage)
}

func (f *function) iteratorOver(list mir.Value) mir.Value {
	stage := f.stage("list", func(f *function, self, i mir.Value) mir.Value {
		return f.cell(f.LoadAt(f.Load(self, 1), i))
	}, f.Load(list, itemsWord))
	return f.cell(mir.Int(0), f.Load(list, lengthWord), stage)
}

func (f *function) forEach(e *core.Builtin) mir.Value {
	each, visit := f.source(e.Args[0]), f.callable(e.Args[1])
	each(func(item mir.Value) { visit(item) })
	return mir.Int(0)
}

func (f *function) fold(e *core.Builtin) mir.Value {
	each, total, combine := f.source(e.Args[0]), f.Copy(f.expr(e.Args[1])), f.callable(e.Args[2])
	each(func(item mir.Value) { f.Set(total, combine(total, item)) })
	return total
}

// collect gives the items of an iterator or a list as a list.
func (f *function) collect(e *core.Builtin) mir.Value {
	if e.Args[0].Head().Type.Kind != core.KindIterator {
		return f.expr(e.Args[0])
	}
	return f.appendAll(f.source(e.Args[0]))
}

func (f *function) appendAll(each loop) mir.Value {
	list := f.Copy(f.list(nil))
	each(func(item mir.Value) { f.Set(list, f.Runtime("osp_list_append", list, item)) })
	return list
}

// fill gives the list of at most `most` items. It writes them in place, unless a continuation
// could run the rest of the loop twice.
func (f *function) fill(most mir.Value, each loop) mir.Value {
	if f.resumesMany() {
		return f.appendAll(each)
	}
	items, count := f.Load(f.Runtime("osp_list_new", most), itemsWord), f.Copy(mir.Int(0))
	each(func(item mir.Value) {
		f.StoreAt(items, count, item)
		f.Set(count, f.Do(mir.Add, count, mir.Int(1)))
	})
	return f.prefix(items, count)
}

func (f *function) mapList(e *core.Builtin) mir.Value {
	list, transform := f.expr(e.Args[0]), f.callable(e.Args[1])
	return f.fill(f.Load(list, lengthWord), func(add func(mir.Value)) {
		f.eachItem(list, func(_, item mir.Value) { add(transform(item)) })
	})
}

func (f *function) filterList(e *core.Builtin) mir.Value {
	list, keep := f.expr(e.Args[0]), f.callable(e.Args[1])
	return f.fill(f.Load(list, lengthWord), func(add func(mir.Value)) {
		f.eachItem(list, func(_, item mir.Value) { f.When(keep(item), func() { add(item) }) })
	})
}

func (f *function) scan(e *core.Builtin) mir.Value {
	list, total, combine := f.expr(e.Args[0]), f.Copy(f.expr(e.Args[1])), f.callable(e.Args[2])
	return f.fill(f.Load(list, lengthWord), func(add func(mir.Value)) {
		f.eachItem(list, func(_, item mir.Value) {
			f.Set(total, combine(total, item))
			add(total)
		})
	})
}

func (f *function) zipWith(e *core.Builtin) mir.Value {
	left, right, combine := f.expr(e.Args[0]), f.expr(e.Args[1]), f.callable(e.Args[2])
	m, n := f.Load(left, lengthWord), f.Load(right, lengthWord)
	length := f.Do(mir.Select, f.Do(mir.Lt, m, n), m, n)
	xs, ys := f.Load(left, itemsWord), f.Load(right, itemsWord)
	return f.fill(length, func(add func(mir.Value)) {
		f.For(mir.Int(0), length, func(i mir.Value) { add(combine(f.LoadAt(xs, i), f.LoadAt(ys, i))) })
	})
}
