package lower

import (
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
	"rules_hunt/tools/internal/osprey/syntax"
)

// verdictReports holds the runtime's report for each state of a Verdict that has one.
var verdictReports = map[string]string{"Fail": "osp_test_fail", "Skip": "osp_test_skip"}

func (f *function) testCase(e *core.Builtin) mir.Value {
	f.usesTests = true
	name, body := f.expr(e.Args[0]), f.callable(e.Args[1])
	f.When(f.Runtime("osp_test_begin", name), func() {
		outcome := body()
		if t := e.Args[1].Head().Type.Result(); t.Data != nil && syntax.BaseName(t.Data.Name) == "Verdict" {
			f.reportVerdict(outcome, t)
		}
		f.Runtime("osp_test_end", name)
	})
	return mir.Int(0)
}

func (f *function) reportVerdict(verdict mir.Value, t *core.Type) {
	f.eachVariant(verdict, t.Data, func(v *core.Variant) {
		report := verdictReports[syntax.BaseName(v.Name)]
		if report == "" {
			return
		}
		reason := f.text("")
		if len(v.Fields) > 0 {
			reason = f.show(f.field(verdict, t.Data, v.Fields[0]), t.FieldType(v.Fields[0]), literalStyle)
		}
		f.Runtime(report, reason)
	})
}

// operand is one side of an assertion.
type operand struct {
	value mir.Value
	typ   *core.Type
}

func (f *function) operand(e core.Expr) operand { return operand{f.expr(e), e.Head().Type} }

func (f *function) expect(e *core.Builtin) mir.Value {
	actual := f.operand(e.Args[0])
	f.assert(mir.Int(0), f.operand(e.Args[1]), actual)
	return mir.Int(0)
}

func (f *function) checkLabelled(e *core.Builtin) mir.Value {
	f.assert(f.expr(e.Args[0]), f.operand(e.Args[1]), f.operand(e.Args[2]))
	return mir.Int(0)
}

// assert checks that two values render alike. Where that is the same as being equal it compares
// the values, which a solver does far better than their digits.
func (f *function) assert(label mir.Value, expected, actual operand) {
	f.usesTests = true
	f.unwrapped(expected, func(expected operand) {
		f.unwrapped(actual, func(actual operand) {
			same, decided := mir.Int(0), false
			switch t := expected.typ; {
			case !core.Equal(t, actual.typ):
			case t.Kind == core.KindFloat:
				same = f.Do(mir.Eq, expected.value, actual.value)
			case !core.Mentions(t, core.KindFloat, core.KindAny):
				same, decided = f.equal(expected.value, actual.value, t), true
			}
			f.When(f.Do(mir.Not, same), func() {
				want, got := f.show(expected.value, expected.typ, literalStyle), f.show(actual.value, actual.typ, literalStyle)
				holds := mir.Int(0)
				if !decided {
					holds = f.equal(want, got, core.String)
				}
				f.Runtime("osp_test_assert", label, holds, want, got)
			})
		})
	})
}

// unwrapped runs body on a Success's payload, on an Error's text, or on any other value as it is.
func (f *function) unwrapped(o operand, body func(operand)) {
	if !o.typ.IsResult() {
		body(o)
		return
	}
	f.eachVariant(o.value, o.typ.Data, func(v *core.Variant) {
		if v.Tag == core.TagSuccess {
			body(operand{f.Load(o.value, payloadWord), o.typ.Elem()})
		} else {
			body(operand{f.show(o.value, o.typ, literalStyle), core.String})
		}
	})
}
