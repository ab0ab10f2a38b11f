package lower

import (
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
)

// result is a Result in registers. Checked arithmetic makes one at every step, and nearly all are
// taken apart at once, so they are given a cell only where one is needed.
type result struct{ failed, value, err mir.Value }

// unboxes reports whether e is a Result that may be had without a cell.
func (f *function) unboxes(e core.Expr) bool {
	if !e.Head().Type.IsResult() {
		return false
	}
	switch e := e.(type) {
	case *core.VarRef:
		_, unboxed := f.results[e.Var]
		return unboxed
	case *core.Builtin:
		return attempts[e.Fn.Name] != ""
	case *core.Arith, *core.Construct, *core.Block, *core.If, *core.Match:
		return true
	}
	return false
}

// result evaluates an expression whose type is a Result.
func (f *function) result(e core.Expr) result {
	defer f.at(e.Head().Pos)()
	switch e := e.(type) {
	case *core.VarRef:
		if r, ok := f.results[e.Var]; ok {
			return r
		}
	case *core.Arith:
		return f.arithResult(e)
	case *core.Builtin:
		if f.unboxes(e) {
			return f.attempt(e)
		}
	case *core.Construct:
		if e.Variant.Tag == core.TagError {
			return result{failed: mir.Int(1), err: f.expr(e.Args[0])}
		}
		return result{value: f.expr(e.Args[0])}
	case *core.Block:
		f.statements(e.Stmts)
		return f.result(e.Result)
	case *core.If, *core.Match:
		joined := result{f.Var(), f.Var(), f.Var()}
		f.leaves(e, func(e core.Expr) {
			r := f.result(e)
			f.Set(joined.failed, r.failed)
			f.Set(joined.value, r.value)
			f.Set(joined.err, r.err)
		})
		return joined
	}
	return f.unbox(f.expr(e))
}

func (f *function) unbox(cell mir.Value) result {
	payload := f.Load(cell, payloadWord)
	return result{f.Load(cell, tagWord), payload, payload}
}

// box gives a Result its cell. It branches, so that no word is an address on one path only.
func (f *function) box(r result) mir.Value {
	return f.If(r.failed,
		func() mir.Value { return f.cell(mir.Int(core.TagError), r.err) },
		func() mir.Value { return f.cell(mir.Int(core.TagSuccess), r.value) })
}
