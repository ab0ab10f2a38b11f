package lower

import (
	"math"
	"slices"
	"strconv"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
)

// The words of the runtime's cells.
const (
	tagWord     = 0 // of a union value or a Result
	payloadWord = 1 // of a Result
	lengthWord  = 0 // of a list
	itemsWord   = 1
	wordBytes   = 8
)

func (l *lowering) newData(kind string) *mir.Data {
	l.data++
	return &mir.Data{Name: kind + "." + strconv.Itoa(l.data)}
}

// static gives a cell that is made once, in the module.
func (l *lowering) static(words ...mir.Value) mir.Value {
	d := l.newData("cell")
	d.Words = words
	return mir.Value{Data: d}
}

// interned gives the one constant that has this key.
func (l *lowering) interned(key string, create func() mir.Value) mir.Value {
	if _, ok := l.constants[key]; !ok {
		l.constants[key] = create()
	}
	return l.constants[key]
}

// cString gives the address of text with a NUL after it.
func (l *lowering) cString(text string) mir.Value {
	return l.interned("bytes "+text, func() mir.Value {
		d := l.newData("bytes")
		d.Bytes = append([]byte(text), 0)
		return mir.Value{Data: d}
	})
}

// text gives an Osprey string.
func (l *lowering) text(s string) mir.Value {
	return l.interned("string "+s, func() mir.Value {
		return l.static(mir.Int(0), mir.Int(int64(len(s))), l.cString(s))
	})
}

func (l *lowering) literal(lit *core.Lit) mir.Value {
	switch lit.Type.Kind {
	case core.KindString:
		return l.text(lit.Str)
	case core.KindFloat:
		return mir.Int(int64(math.Float64bits(lit.Float)))
	}
	return mir.Int(lit.Int)
}

// cell gives the address of words that never change.
func (f *function) cell(words ...mir.Value) mir.Value {
	switch {
	case len(words) == 0:
		return mir.Int(0)
	case !slices.ContainsFunc(words, func(v mir.Value) bool { return v.Reg != 0 }):
		return f.static(words...)
	}
	return f.allocate(words...)
}

// allocate gives the address of a fresh copy of words.
func (f *function) allocate(words ...mir.Value) mir.Value {
	cell := f.Runtime("osp_alloc", mir.Int(int64(len(words)*wordBytes)))
	for i, w := range words {
		if w != mir.Int(0) {
			f.Store(cell, i, w)
		}
	}
	return cell
}

// firstField is the word of a cell at which the fields start. A record has no tag.
func firstField(d *core.Data) int {
	if d.Form == core.FormRecord || d.Form == core.FormTuple {
		return 0
	}
	return 1
}

func (f *function) construct(v *core.Variant, fields []mir.Value) mir.Value {
	first := firstField(v.Data)
	if len(fields) == 0 {
		return f.interned("tag "+strconv.Itoa(v.Tag), func() mir.Value { return f.static(mir.Int(int64(v.Tag))) })
	}
	words := make([]mir.Value, first+len(fields))
	words[tagWord] = mir.Int(int64(v.Tag))
	for i, field := range v.Fields {
		words[first+field.Slot] = fields[i]
	}
	return f.cell(words...)
}

// field reads a field of a value of d.
func (f *function) field(value mir.Value, d *core.Data, field *core.Field) mir.Value {
	return f.Load(value, firstField(d)+field.Slot)
}

// eachVariant runs body for the variant that built value.
func (f *function) eachVariant(value mir.Value, d *core.Data, body func(v *core.Variant)) {
	f.Cases(f.tag(value, d), len(d.Variants), func(i int) { body(d.Variants[i]) })
}

func (f *function) list(items []mir.Value) mir.Value {
	if len(items) == 0 {
		return f.interned("empty list", func() mir.Value { return f.static(mir.Int(0), f.static(mir.Int(0)), mir.Int(0)) })
	}
	return f.prefix(f.cell(items...), mir.Int(int64(len(items))))
}

// prefix gives the list of the first words of an array.
func (f *function) prefix(items, length mir.Value) mir.Value {
	return f.cell(length, items, mir.Int(0))
}

// eachItem runs body on a list's items in order.
func (f *function) eachItem(list mir.Value, body func(i, item mir.Value)) {
	items := f.Load(list, itemsWord)
	f.For(mir.Int(0), f.Load(list, lengthWord), func(i mir.Value) { body(i, f.LoadAt(items, i)) })
}

func (f *function) concat(parts ...mir.Value) mir.Value {
	if len(parts) == 0 {
		return f.text("")
	}
	joined := parts[0]
	for _, part := range parts[1:] {
		joined = f.Runtime("osp_string_concat", joined, part)
	}
	return joined
}

// global gives the cell of a file-scope binding.
func (l *lowering) global(v *core.Var) mir.Value {
	if _, ok := l.globals[v]; !ok {
		d := l.newData("global")
		d.Words, d.Mutable = []mir.Value{mir.Int(0)}, true
		l.globals[v] = mir.Value{Data: d}
	}
	return l.globals[v]
}

// finding ends the path with a finding of that class.
func (f *function) finding(class, message string) {
	fail := &mir.Extern{Name: "hunt_fail", Params: []mir.Class{mir.Pointer, mir.Pointer}, Result: mir.Void}
	f.CallExtern(fail, nil, f.cString(class), f.cString(message))
	f.Stop()
}
