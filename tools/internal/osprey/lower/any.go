package lower

import (
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
)

// An `any` is {descriptor, value}. Each erased type has one descriptor, {show, field, width}: a
// closure that renders the value, one that gives a record's field by name, and its field count.
const (
	descriptorWord = 0
	erasedWord     = 1

	showWord  = 0
	fieldWord = 1
	widthWord = 2

	notARecord = -1

	showGroup  mir.Group = "any/show"
	fieldGroup mir.Group = "any/field"
)

func (f *function) erase(value mir.Value, t *core.Type) mir.Value {
	if t.Kind == core.KindAny {
		return value
	}
	return f.cell(f.descriptor(t), value)
}

func (l *lowering) descriptor(t *core.Type) mir.Value {
	key := core.Key(t)
	return l.interned("descriptor "+key, func() mir.Value {
		show := l.helper("any.show", key, 2, func(f *function) mir.Value { return f.show(f.Param(1), t, erasedStyle) })
		show.Groups = []mir.Group{showGroup}
		if !t.IsRecord() {
			return l.static(l.static(mir.Value{Func: show}), mir.Int(0), mir.Int(notARecord))
		}
		fields := t.Data.Variants[0].Fields
		lookup := l.helper("any.field", key, 3, func(f *function) mir.Value {
			for _, field := range fields {
				// String literals are interned, so one address is one name.
				f.When(f.Do(mir.Eq, f.Param(2), f.text(field.Name)), func() {
					f.Return(f.erase(f.field(f.Param(1), t.Data, field), t.FieldType(field)))
				})
			}
			return mir.Int(0)
		})
		lookup.Groups = []mir.Group{fieldGroup}
		return l.static(l.static(mir.Value{Func: show}), l.static(mir.Value{Func: lookup}), mir.Int(int64(len(fields))))
	})
}

func (f *function) showAny(box mir.Value) mir.Value {
	return f.CallClosure(showGroup, f.Load(f.descriptorOf(box), showWord), f.Load(box, erasedWord))
}

func (f *function) testRow(p *core.RowPattern, box mir.Value, miss *mir.Block) {
	descriptor, fits := f.descriptorOf(box), mir.Eq
	if p.Open {
		fits = mir.Ge
	}
	f.Require(f.Do(fits, f.Load(descriptor, widthWord), mir.Int(int64(len(p.Names)))), miss)
	for i, name := range p.Names {
		field := f.CallClosure(fieldGroup, f.Load(descriptor, fieldWord), f.Load(box, erasedWord), f.text(name))
		f.Require(f.Do(mir.Ne, field, mir.Int(0)), miss)
		f.test(p.Fields[i], field, false, miss)
	}
}
