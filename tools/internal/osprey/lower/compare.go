package lower

import (
	"strings"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
)

// With Options.Compared, all that a caller could observe of a function goes to standard output:
// what it prints, the operations that it leaves unhandled, and the whole of its result.

// printResult ends the call of a hunted function.
func (f *function) printResult(result operand) mir.Value {
	if f.opts.Compared {
		return f.printKept(f.showInside(result.value, result.typ, comparedStyle), "\n")
	}
	return f.Runtime("osp_print", f.show(result.value, result.typ, resultStyle))
}

func (f *function) printKept(text mir.Value, end string) mir.Value {
	return f.Runtime("osp_write_kept", f.concat(text, f.text(end)))
}

// comparedBuiltin writes the builtins whose output an engine would otherwise drop.
func (f *function) comparedBuiltin(e *core.Builtin) (value mir.Value, written bool) {
	switch name := e.Fn.Name; {
	case !f.opts.Compared:
	case name == "print":
		return f.printKept(f.expr(e.Args[0]), "\n"), true
	case name == "printExact":
		return f.printKept(f.expr(e.Args[0]), ""), true
	case strings.HasPrefix(name, "term"):
		f.Fail("osp_unsupported", f.cString("comparing the output of "+name))
		return mir.Int(0), true
	}
	return mir.Int(0), false
}

// printRequest is for an arm, which gets the operation's arguments packed.
func (f *function) printRequest(request core.Request, packed mir.Value) {
	params := core.Substitute(request.Op.Type, request.Op.Effect.Params, request.TypeArgs).Params()
	parts := []mir.Value{f.text("perform " + request.String() + "(")}
	for i, t := range params {
		argument := packed
		if len(params) > 1 {
			argument = f.Load(packed, i)
		}
		if i > 0 {
			parts = append(parts, f.text(", "))
		}
		parts = append(parts, f.showInside(argument, t, comparedStyle))
	}
	f.printKept(f.concat(parts...), ")\n")
}

// showCompared renders the types of which other styles give only a name.
func (f *function) showCompared(value mir.Value, t *core.Type) mir.Value {
	switch t.Kind {
	case core.KindUnit:
		return f.text("()")
	case core.KindGpuBuffer:
		return f.show(value, core.Of(core.KindList, t.Elem()), comparedStyle)
	case core.KindMap:
		text := f.Copy(f.text("{"))
		f.eachItem(f.Runtime("osp_list_sort_strings", f.Runtime("osp_map_keys", value)), func(_, key mir.Value) {
			item := f.showInside(f.unbox(f.Runtime("osp_map_get", value, key)).value, t.Elem(), comparedStyle)
			f.Set(text, f.concat(text, f.text(" "), f.Runtime("osp_string_quote", key), f.text(": "), item))
		})
		return f.concat(text, f.text(" }"))
	}
	f.Fail("osp_unsupported", f.cString("comparing a value of type "+t.String()))
	return f.text("")
}
