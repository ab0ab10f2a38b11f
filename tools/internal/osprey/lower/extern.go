package lower

import (
	"slices"
	"strconv"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
	"rules_hunt/tools/internal/osprey/syntax"
)

// callbacks is the group of the functions that C may call.
const callbacks mir.Group = "callback"

var cClasses = map[core.Kind]mir.Class{
	core.KindInt: mir.Word, core.KindUnit: mir.Word, core.KindFloat: mir.Double, core.KindBool: mir.Bool,
}

var sizedClasses = map[string]mir.Class{
	core.Int8.Name: mir.Int8, core.Uint8.Name: mir.Uint8, core.Int16.Name: mir.Int16, core.Uint16.Name: mir.Uint16,
	core.Int32.Name: mir.Int32, core.Uint32.Name: mir.Int32, core.Float32.Name: mir.Float,
}

func cClass(t *core.Type) mir.Class {
	if t.IsSized() {
		return sizedClasses[t.Name]
	}
	if class, ok := cClasses[t.Kind]; ok {
		return class
	}
	return mir.Pointer
}

func cSignature(t *core.Type) mir.Signature {
	s := mir.Signature{Result: cClass(t.Result())}
	if t.Result().Kind == core.KindUnit {
		s.Result = mir.Void
	}
	for _, param := range t.Params() {
		s.Params = append(s.Params, cClass(param))
	}
	return s
}

// callC calls an extern function.
func (f *function) callC(ref *core.FuncRef, args []mir.Value) mir.Value {
	if a := f.answererFor(ref.Func); a != nil {
		return f.externAnswer(a)
	}
	f.noteChange()
	t := core.Instantiate(ref.Func, ref.TypeArgs).Type()
	s := cSignature(t)
	converted := make([]mir.Value, len(args))
	for i, arg := range args {
		converted[i] = f.toC(arg, t.Params()[i])
	}
	extern := &mir.Extern{Name: syntax.BaseName(ref.Func.Name), Params: s.Params, Result: s.Result}
	return f.fromC(f.CallExtern(extern, []mir.Group{callbacks}, converted...), t.Result())
}

func (f *function) toC(value mir.Value, t *core.Type) mir.Value {
	switch t.Kind {
	case core.KindString:
		return f.Runtime("osp_string_to_c", value)
	case core.KindFunc:
		return f.callback(value, t)
	}
	return value
}

func (f *function) fromC(value mir.Value, t *core.Type) mir.Value {
	switch t.Kind {
	case core.KindString:
		return f.Runtime("osp_string_at", value)
	case core.KindInt:
		return f.fit(value, t)
	}
	return value
}

// interpolate joins the parts into a string of Osprey's own, even if there is only one and it is C's.
func (f *function) interpolate(parts []mir.Value) mir.Value {
	if len(parts) == 1 && slices.ContainsFunc(f.program.Funcs, (*core.Func).Extern) {
		return f.Runtime("osp_string_owned", parts[0])
	}
	return f.concat(parts...)
}

// callback gives a C function that calls a closure. C has no place for what a closure captures, so
// one that is not a constant is kept in a variable that belongs to this call site.
func (f *function) callback(closure mir.Value, t *core.Type) mir.Value {
	f.nested++
	s := cSignature(t)
	c := f.begin(f.newFunc(f.Func.Name+".callback"+strconv.Itoa(f.nested), len(s.Params)))
	c.Func.C, c.Func.Groups = &s, []mir.Group{callbacks}
	if closure.Reg != 0 {
		kept := f.global(&core.Var{})
		f.Store(kept, 0, closure)
		closure = c.Load(kept, 0)
	}
	args := make([]mir.Value, len(s.Params))
	for i, param := range t.Params() {
		args[i] = c.fromC(c.Param(i), param)
	}
	c.Return(c.toC(c.apply(closure, args...), t.Result()))
	return mir.Value{Func: c.Func}
}
