package lower

import (
	"fmt"
	"math"
	"slices"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
	"rules_hunt/tools/internal/osprey/shape"
)

var scalarBuilders = map[shape.Kind]string{
	shape.Int: "osp_sym_int", shape.Bool: "osp_sym_bool", shape.Float: "osp_sym_float", shape.String: "osp_sym_string",
	shape.Pointer: "osp_sym_pointer",
}

// build makes a symbolic value from the objects that package shape lists for name, a string.
func (f *function) build(id shape.ID, name mir.Value) mir.Value {
	s := f.plan.Shapes[id]
	if builder, ok := scalarBuilders[s.Kind]; ok {
		value := f.Runtime(builder, name)
		if s.Type.IsSized() {
			f.Runtime("osp_assume", f.Do(mir.Eq, f.fit(value, s.Type), value))
		}
		return value
	}
	return f.Call(f.helper("build", f.shapeKey(id), 1, func(f *function) mir.Value {
		value := f.buildCompound(s, f.Param(0))
		if s.Validator != nil {
			f.assumeValid(value, s.Validator)
		}
		return value
	}), name)
}

func (l *lowering) shapeKey(id shape.ID) string { return fmt.Sprint(l.target, ".", id) }

func (f *function) assumeValid(value mir.Value, validator *core.Func) {
	verdict := f.Call(f.instance(validator, validator.DefaultArgs), value)
	if validator.Result.Resolved().IsResult() {
		verdict = f.Do(mir.Eq, f.Load(verdict, tagWord), mir.Int(core.TagSuccess))
	}
	f.Runtime("osp_assume", verdict)
}

func (f *function) buildCompound(s shape.Shape, name mir.Value) mir.Value {
	value := f.Copy(mir.Int(0))
	switch s.Kind {
	case shape.Sample:
		f.choose(name, len(shape.FloatSamples), func(i int) {
			f.Set(value, mir.Int(int64(math.Float64bits(s.Type.Nearest(shape.FloatSamples[i])))))
		})
	case shape.List, shape.Buffer:
		return f.buildList(s, name)
	case shape.Iterator:
		return f.iteratorOver(f.buildList(s, name))
	case shape.Map:
		f.Set(value, f.Runtime("osp_map_empty"))
		f.buildItems(s, name, func(entry mir.Value) {
			key := f.Runtime("osp_sym_string", f.member(entry, "key"))
			f.Set(value, f.Runtime("osp_sym_map_add", value, key, f.build(s.Elem, f.member(entry, "value"))))
		})
	case shape.Fiber:
		body := f.helper("constant", "", 2, func(f *function) mir.Value { return f.Load(f.Param(0), 1) })
		return f.spawn(f.cell(mir.Value{Func: body}, f.build(s.Elem, name)))
	case shape.Channel:
		return f.Runtime("osp_channel_given", f.buildList(s, name))
	case shape.Function:
		return f.pureFunction(s, name)
	case shape.Any:
		return f.undecidedAny(s, name)
	case shape.Data:
		if len(s.Variants) > 1 && f.lazy[s.Type.Data] {
			return f.undecided(s, name)
		}
		f.choose(name, len(s.Variants), func(i int) {
			f.Set(value, f.construct(s.Variants[i].Of, f.buildFields(s.Variants[i], name)))
		})
	}
	return value
}

func (f *function) buildFields(v shape.Variant, name mir.Value) []mir.Value {
	var fields []mir.Value
	for _, field := range v.Fields {
		fields = append(fields, f.build(field.Shape, f.member(name, field.Name)))
	}
	return fields
}

func (f *function) buildList(s shape.Shape, name mir.Value) mir.Value {
	list := f.Copy(f.list(nil))
	f.buildItems(s, name, func(item mir.Value) {
		f.Set(list, f.Runtime("osp_list_append", list, f.build(s.Elem, item)))
	})
	return list
}

// buildItems chooses a collection's size, and runs add with the name of each item.
func (f *function) buildItems(s shape.Shape, name mir.Value, add func(item mir.Value)) {
	if s.Elem != shape.None {
		size := f.Runtime("osp_sym_choice", name, mir.Int(int64(f.opts.CollectionSize+1)))
		f.For(mir.Int(0), size, func(i mir.Value) { add(f.Runtime("osp_sym_item_name", name, i)) })
	}
}

// choose forks, and runs body for one of count cases on each path.
func (f *function) choose(name mir.Value, count int, body func(i int)) {
	choice := mir.Int(0)
	if count > 1 {
		choice = f.Runtime("osp_sym_choice", name, mir.Int(int64(count)))
	}
	f.Cases(choice, count, body)
}

func (f *function) member(name mir.Value, field string) mir.Value {
	return f.concat(name, f.text("."+field))
}

// builds reports whether some Target makes up values of that kind.
func builds(targets []Target, kind shape.Kind) bool {
	return slices.ContainsFunc(targets, func(t Target) bool {
		return slices.ContainsFunc(t.Plan.Shapes, func(s shape.Shape) bool { return s.Kind == kind })
	})
}
