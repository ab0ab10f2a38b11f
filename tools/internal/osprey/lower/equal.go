package lower

import (
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
)

// equal compares two values of type t by their structure; handles and functions, by identity.
// It joins the parts' answers without branching on them, so symbolic fields do not fork.
func (f *function) equal(x, y mir.Value, t *core.Type) mir.Value {
	compare := func(body func(f *function, x, y mir.Value, t *core.Type) mir.Value) mir.Value {
		return f.Call(f.helper("equal", core.Key(t), 2, func(f *function) mir.Value {
			return body(f, f.Param(0), f.Param(1), t)
		}), x, y)
	}
	switch t.Kind {
	case core.KindFloat:
		return f.Do(mir.FEq, x, y)
	case core.KindUnit:
		return mir.Int(1)
	case core.KindString:
		return f.Runtime("osp_string_equals", x, y)
	case core.KindAny:
		sameType := f.Do(mir.Eq, f.Load(x, descriptorWord), f.Load(y, descriptorWord))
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

func (f *function) equalData(x, y mir.Value, t *core.Type) mir.Value {
	f.requireSame(f.tag(x, t.Data), f.tag(y, t.Data))
	same := f.Copy(mir.Int(1))
	f.eachVariant(x, t.Data, func(v *core.Variant) {
		for _, field := range v.Fields {
			f.Set(same, f.Do(mir.And, same, f.equal(f.field(x, t.Data, field), f.field(y, t.Data, field), t.FieldType(field))))
		}
	})
	return same
}

func (f *function) equalLists(x, y mir.Value, t *core.Type) mir.Value {
	f.requireSame(f.Load(x, lengthWord), f.Load(y, lengthWord))
	same, others := f.Copy(mir.Int(1)), f.Load(y, itemsWord)
	f.eachItem(x, func(i, item mir.Value) {
		f.Set(same, f.Do(mir.And, same, f.equal(item, f.LoadAt(others, i), t.Elem())))
	})
	return same
}

func (f *function) equalMaps(x, y mir.Value, t *core.Type) mir.Value {
	f.requireSame(f.Runtime("osp_map_length", x), f.Runtime("osp_map_length", y))
	same, values := f.Copy(mir.Int(1)), f.Load(f.Runtime("osp_map_values", x), itemsWord)
	f.eachItem(f.Runtime("osp_map_keys", x), func(i, key mir.Value) {
		other := f.unbox(f.Runtime("osp_map_get", y, key))
		f.requireSame(other.failed, mir.Int(0))
		f.Set(same, f.Do(mir.And, same, f.equal(f.LoadAt(values, i), other.value, t.Elem())))
	})
	return same
}

// mentions reports whether a value of t can hold one of the given kinds, or is one.
func mentions(t *core.Type, kinds ...core.Kind) bool {
	seen := map[*core.Data]bool{}
	var visit func(t *core.Type) bool
	visit = func(t *core.Type) bool {
		t = t.Resolved()
		for _, kind := range kinds {
			if t.Kind == kind {
				return true
			}
		}
		parts := t.Args[:len(t.Args):len(t.Args)]
		if t.Data != nil && !seen[t.Data] {
			seen[t.Data] = true
			for _, v := range t.Data.Variants {
				for _, field := range v.Fields {
					parts = append(parts, field.Type)
				}
			}
		}
		for _, part := range parts {
			if visit(part) {
				return true
			}
		}
		return false
	}
	return visit(t)
}
