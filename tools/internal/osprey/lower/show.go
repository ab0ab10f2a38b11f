package lower

import (
	"cmp"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
	"rules_hunt/tools/internal/osprey/syntax"
)

// style is a way to render what lies inside a value.
type style string

const (
	literalStyle  style = "show"     // as source spells it: lists in brackets and strings in quotes
	erasedStyle   style = "erased"   // as an `any` shows it: strings bare, and lists only named
	resultStyle   style = "result"   // a hunted function's result: strings bare, and undecided parts left so
	comparedStyle style = "compared" // as literalStyle, but no two values look alike
)

var (
	scalarFormatters = map[core.Kind]string{
		core.KindInt: "osp_int_to_string", core.KindFloat: "osp_float_to_string", core.KindBool: "osp_bool_to_string",
	}
	shownWhole = map[core.Kind]bool{
		core.KindInt: true, core.KindFloat: true, core.KindBool: true, core.KindString: true, core.KindData: true, core.KindList: true,
	}
	placeholders = map[core.Kind]string{
		core.KindUnit: "0", core.KindList: "<list>", core.KindMap: "<map>", core.KindGpuBuffer: "<gpu>",
	}
)

// show renders a value of type t, as toString does.
func (f *function) show(value mir.Value, t *core.Type, s style) mir.Value {
	render := func(body func(f *function, value mir.Value, t *core.Type, s style) mir.Value) mir.Value {
		return f.Call(f.helper(string(s), core.Key(t), 1, func(f *function) mir.Value { return body(f, f.Param(0), t, s) }), value)
	}
	switch {
	case s == comparedStyle && !shownWhole[t.Kind]:
		return f.showCompared(value, t)
	case t.Kind == core.KindString:
		return value
	case t.Kind == core.KindFloat && t.IsSized():
		return f.Runtime("osp_"+t.Name+"_to_string", value)
	case scalarFormatters[t.Kind] != "":
		return f.Runtime(scalarFormatters[t.Kind], value)
	case t.Kind == core.KindFiber || t.Kind == core.KindChannel:
		return f.show(f.Load(value, 0), core.Int, s)
	case t.Kind == core.KindAny && s == resultStyle && f.lazyAny:
		return f.If(f.isUndecided(value), func() mir.Value { return f.text("_") }, func() mir.Value { return f.showAny(value) })
	case t.Kind == core.KindAny:
		return f.showAny(value)
	case t.Kind == core.KindData:
		return render((*function).showData)
	case t.Kind == core.KindList && s != erasedStyle:
		return render((*function).showList)
	}
	return f.text(cmp.Or(placeholders[t.Kind], "<handle>"))
}

// showInside renders a field or an item.
func (f *function) showInside(value mir.Value, t *core.Type, s style) mir.Value {
	if t.Kind == core.KindString && (s == literalStyle || s == comparedStyle) {
		return f.Runtime("osp_string_quote", value)
	}
	return f.show(value, t, s)
}

func (f *function) showList(list mir.Value, t *core.Type, s style) mir.Value {
	text := f.Copy(f.text("["))
	f.eachItem(list, func(i, item mir.Value) {
		f.When(f.Do(mir.Gt, i, mir.Int(0)), func() { f.Set(text, f.concat(text, f.text(", "))) })
		f.Set(text, f.concat(text, f.showInside(item, t.Elem(), s)))
	})
	return f.concat(text, f.text("]"))
}

func (f *function) showData(value mir.Value, t *core.Type, s style) mir.Value {
	if s == resultStyle && f.lazy[t.Data] {
		f.When(f.isUndecided(value), func() { f.Return(f.text("_")) })
	}
	text := f.Var()
	f.eachVariant(value, t.Data, func(v *core.Variant) { f.Set(text, f.showVariant(value, t, v, s)) })
	return text
}

func (f *function) showVariant(value mir.Value, t *core.Type, v *core.Variant, s style) mir.Value {
	name := syntax.BaseName(v.Name)
	if t.IsResult() {
		return f.concat(f.text(name+"("), f.show(f.Load(value, payloadWord), t.FieldType(v.Fields[0]), s), f.text(")"))
	}
	open, end, labelled := name+" { ", " }", true
	switch {
	case len(v.Fields) == 0 && t.IsRecord():
		return f.text("{}")
	case len(v.Fields) == 0:
		return f.text(name)
	case t.Data.Form == core.FormTuple:
		open, end, labelled = "(", ")", false
	case t.IsRecord():
		open = "{ "
	case v.Positional:
		open, end, labelled = name+"(", ")", false
	}
	var parts []mir.Value
	for _, field := range v.Fields {
		if labelled {
			open += field.Name + ": "
		}
		parts = append(parts, f.text(open), f.showInside(f.field(value, t.Data, field), t.FieldType(field), s))
		open = ", "
	}
	return f.concat(append(parts, f.text(end))...)
}
