package lower

import (
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
)

// likeness is a way to compare floats, wherever they lie in a value.
type likeness string

const (
	equality likeness = "equal"     // as == does
	identity likeness = "identical" // by their bits, as no function can tell such values apart
)

func (f *function) equal(x, y mir.Value, t *core.Type) mir.Value { return f.alike(x, y, t, equality) }

// alike compares two values of type t by their structure; handles and functions, by address.
// It joins the parts' answers without branching on them, so symbolic fields do not fork.
func (f *function) alike(x, y mir.Value, t *core.Type, by likeness) mir.Value {
	compare := func(body func(f *function, x, y mir.Value, t *core.Type, by likeness) mir.Value) mir.Value {
		return f.Call(f.helper(string(by), core.Key(t), 2, func(f *function) mir.Value {
			return body(f, f.Param(0), f.Param(1), t, by)
		}), x, y)
	}
	switch t.Kind {
	case core.KindFloat:
		if by == equality {
			return f.Do(mir.FEq, x, y)
		}
	case core.KindUnit:
		return mir.Int(1)
	case core.KindString:
		return f.Runtime("osp_string_equals", x, y)
	case core.KindAny:
		sameType := f.Do(mir.Eq, f.descriptorOf(x), f.descriptorOf(y))
		return f.Do(mir.And, sameType, f.equal(f.showAny(x), f.showAny(y), core.String))
	case core.KindData:
		return compare((*function).equalData)
	case core.KindList, core.KindGpuBuffer:
		return compare((*function).equalLists)
	case core.KindMap:
		return compare((*function).equalMaps)
	}
	return f.Do(mir.Eq, x, y)
}

// requireSame returns false from a helper unless two words are equal.
func (f *function) requireSame(x, y mir.Value) {
	f.When(f.Do(mir.Ne, x, y), func() { f.Return(mir.Int(0)) })
}

func (f *function) equalData(x, y mir.Value, t *core.Type, by likeness) mir.Value {
	f.requireSame(f.tag(x, t.Data), f.tag(y, t.Data))
	same := f.Copy(mir.Int(1))
	f.eachVariant(x, t.Data, func(v *core.Variant) {
		for _, field := range v.Fields {
			f.Set(same, f.Do(mir.And, same, f.alike(f.field(x, t.Data, field), f.field(y, t.Data, field), t.FieldType(field), by)))
		}
	})
	return same
}

func (f *function) equalLists(x, y mir.Value, t *core.Type, by likeness) mir.Value {
	f.requireSame(f.Load(x, lengthWord), f.Load(y, lengthWord))
	same, others := f.Copy(mir.Int(1)), f.Load(y, itemsWord)
	f.eachItem(x, func(i, item mir.Value) {
		f.Set(same, f.Do(mir.And, same, f.alike(item, f.LoadAt(others, i), t.Elem(), by)))
	})
	return same
}

func (f *function) equalMaps(x, y mir.Value, t *core.Type, by likeness) mir.Value {
	f.requireSame(f.Runtime("osp_map_length", x), f.Runtime("osp_map_length", y))
	same, values := f.Copy(mir.Int(1)), f.Load(f.Runtime("osp_map_values", x), itemsWord)
	f.eachItem(f.Runtime("osp_map_keys", x), func(i, key mir.Value) {
		other := f.unbox(f.Runtime("osp_map_get", y, key))
		f.requireSame(other.failed, mir.Int(0))
		f.Set(same, f.Do(mir.And, same, f.alike(f.LoadAt(values, i), other.value, t.Elem(), by)))
	})
	return same
}
