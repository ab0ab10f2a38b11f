package lower

import (
	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
)

func (f *function) listLength(e *core.Builtin) mir.Value {
	return f.Load(f.expr(e.Args[0]), lengthWord)
}

// listGet reads a scalar at a symbolic index as one expression, and forks for any other item.
func (f *function) listGet(e *core.Builtin) mir.Value {
	if isScalar(e.Args[0].Head().Type.Elem()) {
		return f.Runtime("osp_list_get_scalar", f.exprs(e.Args)...)
	}
	return f.Runtime("osp_list_get", f.exprs(e.Args)...)
}

func (f *function) listContains(e *core.Builtin) mir.Value {
	args, t := f.exprs(e.Args), e.Args[1].Head().Type
	if f.program.Dialect == builtin.V016 && (t.IsRecord() || t.Kind == core.KindList || t.Kind == core.KindMap) {
		t = core.Ptr // that dialect compares these by identity
	}
	found := f.Copy(mir.Int(0))
	f.eachItem(args[0], func(_, item mir.Value) { f.Set(found, f.Do(mir.Or, found, f.equal(item, args[1], t))) })
	return found
}

func (f *function) listSort(e *core.Builtin) mir.Value {
	if e.Type.Elem().Kind == core.KindString {
		return f.Runtime("osp_list_sort_strings", f.expr(e.Args[0]))
	}
	return f.Runtime("osp_list_sort", f.expr(e.Args[0]))
}

func (f *function) listSortBy(e *core.Builtin) mir.Value {
	return f.Call(f.mergeSort(), f.exprs(e.Args)...)
}

// mergeSort is a stable sort by a comparison closure. It is not in C, as the closure may suspend.
func (l *lowering) mergeSort() *mir.Func {
	return l.helper("sort", "", 2, func(f *function) mir.Value {
		list, compare := f.Param(0), f.Param(1)
		length := f.Load(list, lengthWord)
		f.When(f.Do(mir.Lt, length, mir.Int(2)), func() { f.Return(list) })
		half := f.Do(mir.Div, length, mir.Int(2))
		left := f.Load(f.Call(f.Func, f.prefix(f.Load(list, itemsWord), half), compare), itemsWord)
		right := f.Load(f.Call(f.Func, f.Runtime("osp_list_drop", list, half), compare), itemsWord)
		i := f.Copy(mir.Int(0)) // how many of the first k items came from the left
		return f.fill(length, func(add func(mir.Value)) {
			f.For(mir.Int(0), length, func(k mir.Value) {
				j := f.Do(mir.Sub, k, i)
				item, fromLeft, fromRight, done := f.Var(), &mir.Block{}, &mir.Block{}, &mir.Block{}
				f.Require(f.Do(mir.Lt, i, half), fromRight)
				f.Require(f.Do(mir.Lt, f.Do(mir.Add, half, j), length), fromLeft)
				f.Branch(f.Do(mir.Le, f.apply(compare, f.LoadAt(left, i), f.LoadAt(right, j)), mir.Int(0)), fromLeft, fromRight)
				f.At(fromLeft)
				f.Set(item, f.LoadAt(left, i))
				f.Set(i, f.Do(mir.Add, i, mir.Int(1)))
				f.Jump(done)
				f.At(fromRight)
				f.Set(item, f.LoadAt(right, j))
				f.Jump(done)
				f.At(done)
				add(item)
			})
		})
	})
}
