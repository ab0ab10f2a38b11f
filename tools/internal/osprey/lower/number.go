package lower

import (
	"strings"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
)

// A sized number is computed in 64 bits, and then brought back to its type.

// fit wraps an integer, or rounds a float, to the type t. It leaves any other value alone.
func (f *function) fit(value mir.Value, t *core.Type) mir.Value {
	switch {
	case !t.IsSized():
		return value
	case t.Kind == core.KindFloat:
		return f.Runtime("osp_round_"+t.Name, value)
	}
	least, greatest := t.Range()
	offset := f.Do(mir.And, f.Do(mir.Sub, value, mir.Int(least)), mir.Int(greatest-least))
	return f.Do(mir.Add, offset, mir.Int(least))
}

// clamp gives the value of the integer type t that is nearest to an int.
func (f *function) clamp(value mir.Value, t *core.Type) mir.Value {
	least, greatest := t.Range()
	value = f.Do(mir.Select, f.Do(mir.Lt, value, mir.Int(least)), mir.Int(least), value)
	return f.Do(mir.Select, f.Do(mir.Gt, value, mir.Int(greatest)), mir.Int(greatest), value)
}

// sizedBuiltin computes a numeric builtin whose arguments and result are of one sized type.
func (f *function) sizedBuiltin(e *core.Builtin) mir.Value {
	switch {
	case strings.HasPrefix(e.Fn.Name, "sat"):
		return f.clamp(f.wordBuiltin(e), e.Type)
	case e.Fn.Name == "shiftRightLogical":
		args := f.exprs(e.Args)
		least, greatest := e.Type.Range()
		return f.fit(f.Runtime(e.Fn.Symbol(), f.Do(mir.And, args[0], mir.Int(greatest-least)), args[1]), e.Type)
	}
	return f.fit(f.wordBuiltin(e), e.Type)
}

// valueType is the type of the number that checked arithmetic gives when it does not fail.
func valueType(e *core.Arith) *core.Type {
	if e.Type.IsResult() {
		return e.Type.Elem()
	}
	return e.Type
}
