package lower

import (
	"fmt"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
	"rules_hunt/tools/internal/osprey/shape"
)

// A function from outside is the closure {code, name, counter, newest call}, where a call is
// {earlier call, name, result, arguments...}.
const (
	pureNameWord    = 1
	pureCounterWord = 2
	pureCallsWord   = 3

	callEarlierWord = 0
	callNameWord    = 1
	callResultWord  = 2
	callArgsWord    = 3
)

// pureFunction makes a function that gives any results, but equal ones for equal arguments.
func (f *function) pureFunction(s shape.Shape, name mir.Value) mir.Value {
	code := f.helper("pure", f.Func.Name, 1+len(s.Params), func(f *function) mir.Value { return f.pureCall(s) })
	code.Groups = []mir.Group{arity(len(s.Params))}
	return f.allocate(mir.Value{Func: code}, f.member(name, "result"), f.allocate(mir.Int(0)), mir.Int(0))
}

func (f *function) pureCall(s shape.Shape) mir.Value {
	if s.Type.Result().Kind == core.KindUnit {
		return mir.Int(0)
	}
	self := f.Param(0)
	newest := f.Load(self, pureCallsWord)
	// Numbers can be chosen between without a fork. Addresses cannot.
	selects := isScalar(s.Type.Result()) && len(s.Params) > 0
	if !selects {
		f.eachCall(newest, s.Type, func(same, earlier mir.Value) { f.When(same, func() { f.Return(earlier) }) })
	}
	// The newest call's arguments are needed only now: until another follows, it answers for all.
	f.When(f.Do(mir.Ne, newest, mir.Int(0)), func() {
		for i, view := range s.Params {
			name := f.concat(f.text(shape.NotePrefix), f.Load(newest, callNameWord), f.text(fmt.Sprintf(".arg[%d]", i)))
			f.note(view, name, f.Load(newest, callArgsWord+i))
		}
	})
	name := f.Runtime("osp_sym_next", f.Load(self, pureNameWord), f.Load(self, pureCounterWord))
	result := f.Copy(f.build(s.Elem, name))
	if selects {
		f.eachCall(newest, s.Type, func(same, earlier mir.Value) { f.Set(result, f.Do(mir.Select, same, earlier, result)) })
	}
	call := []mir.Value{newest, name, result}
	for i := range s.Params {
		call = append(call, f.Param(1+i))
	}
	f.Store(self, pureCallsWord, f.allocate(call...))
	return result
}

// eachCall gives body, for each earlier call, whether it had this call's arguments, and its result.
func (f *function) eachCall(newest mir.Value, t *core.Type, body func(same, result mir.Value)) {
	call, head, done := f.Copy(newest), &mir.Block{}, &mir.Block{}
	f.Jump(head)
	f.At(head)
	f.Require(f.Do(mir.Ne, call, mir.Int(0)), done)
	same := mir.Int(1)
	for i, param := range t.Params() {
		same = f.Do(mir.And, same, f.alike(f.Load(call, callArgsWord+i), f.Param(1+i), param, identity))
	}
	body(same, f.Load(call, callResultWord))
	f.Set(call, f.Load(call, callEarlierWord))
	f.Jump(head)
	f.At(done)
}

// note puts a value in the witness, as the objects that build would make it from.
func (f *function) note(id shape.ID, name, value mir.Value) {
	switch s := f.plan.Shapes[id]; s.Kind {
	case shape.Int, shape.Bool, shape.Float:
		f.Runtime("osp_sym_note_word", name, value)
	case shape.String:
		f.Runtime("osp_sym_note_text", name, value)
	case shape.List, shape.Map, shape.Data:
		f.Call(f.helper("note", f.shapeKey(id), 2, func(f *function) mir.Value {
			f.noteCompound(s, f.Param(0), f.Param(1))
			return mir.Int(0)
		}), name, value)
	}
}

func (f *function) noteCompound(s shape.Shape, name, value mir.Value) {
	eachItem := func(list mir.Value, body func(name, item mir.Value)) {
		f.eachItem(list, func(i, item mir.Value) { body(f.Runtime("osp_sym_item_name", name, i), item) })
	}
	switch s.Kind {
	case shape.List:
		f.Runtime("osp_sym_note_word", name, f.Load(value, lengthWord))
		eachItem(value, func(name, item mir.Value) { f.note(s.Elem, name, item) })
	case shape.Map:
		f.Runtime("osp_sym_note_word", name, f.Runtime("osp_map_length", value))
		eachItem(f.Runtime("osp_map_keys", value), func(name, key mir.Value) { f.Runtime("osp_sym_note_text", f.member(name, "key"), key) })
		eachItem(f.Runtime("osp_map_values", value), func(name, item mir.Value) { f.note(s.Elem, f.member(name, "value"), item) })
	case shape.Data:
		f.eachVariant(value, s.Type.Data, func(v *core.Variant) {
			f.Runtime("osp_sym_note_word", name, mir.Int(int64(v.Tag)))
			for i, field := range s.Variants[v.Tag].Fields {
				f.note(field.Shape, f.member(name, field.Name), f.field(value, v.Data, v.Fields[i]))
			}
		})
	}
}
