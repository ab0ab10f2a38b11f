package check

import (
	"strings"

	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/prove/term"
)

// harness gives the effect of the calls by which a harness speaks to its tool, whatever their types.
func (m *machine) harness(call llvm.Value, name string, a []Value) (Value, bool) {
	holds := func() Value {
		if len(a) == 0 {
			m.refuse(name + " with an unusual type")
		}
		return Value{Bits: a[0].Bits.Read(m.width(call.Operand(0).Type()), false).IsZero().Not().Bit()}
	}
	switch {
	case strings.HasPrefix(name, "nondet_") || strings.HasPrefix(name, "__VERIFIER_nondet_"):
		return m.anything(m.width(call.Type()), call.Type().Bits() > 1 && !strings.Contains(name, "_u") && !strings.Contains(name, "size")), true
	case name == "__CPROVER_assume" || name == "__VERIFIER_assume" || name == "klee_assume":
		m.s.assume(m.truth(holds()))
	case name == "__CPROVER_assert" || name == "__VERIFIER_assert" || name == "assert":
		m.assert(m.truth(holds()), "an assertion may fail")
	case name == "hunt_verifier_stop":
		m.endPath()
	case name == "reach_error" || name == "__VERIFIER_error":
		m.abort("reach_error may be called")
	default:
		return Value{}, false
	}
	return m.null(), true
}

// assert is abort, where a formula does not hold.
func (m *machine) assert(holds *term.Term, text string) {
	if m.rehearsing {
		m.s.assume(holds)
	} else {
		m.require(holds, text)
	}
}

func defineHarness() {
	nothing := func(*machine, []Value) Value { return Value{} }
	// A proof speaks of each run on constants, and in those nothing is symbolic.
	define("il", "klee_is_symbolic", func(m *machine, _ []Value) Value { return m.null() })
	define("v.", "klee_prefer_cex klee_warning klee_warning_once klee_print_expr hunt_note_assumption __asan_handle_no_return", nothing)
	define("vi", "klee_silent_exit", func(m *machine, _ []Value) Value { m.endPath(); return Value{} })
	define("lll", "hunt_concrete", func(_ *machine, a []Value) Value { return a[0] })
	define("vplp", "klee_make_symbolic", func(m *machine, a []Value) Value { m.makeArbitrary(a[0], size(a[1])); return Value{} })
	define("ip", "klee_int", func(m *machine, _ []Value) Value { return m.anything(32, true) })
	define("iiip", "klee_range", func(m *machine, a []Value) Value {
		from, to, chosen := a[0].Bits.Read(32, true), a[1].Bits.Read(32, true), m.anything(32, true)
		m.require(from.Lt(to), "klee_range may be given an empty range")
		m.s.assume(from.Le(chosen.Bits).And(chosen.Bits.Lt(to)))
		return chosen
	})
	define("vpp", "hunt_fail", func(m *machine, a []Value) Value {
		message, _ := m.constantText(a[1])
		m.abort("the program may fail: " + message)
		return Value{}
	})
	// The headers of a hunt send a copy into an array member through these.
	define("lllilpi", memberCheck+"fit", func(m *machine, a []Value) Value {
		m.require(size(a[3]).Le(m.t.Int(1)).Or(size(a[0]).Mul(size(a[1])).Le(size(a[3]))), "a copy may run past an array member")
		return a[0]
	})
	define("lpl", memberCheck+"string_size", func(m *machine, a []Value) Value {
		if size(a[1]) != m.t.Int(1) {
			m.refuse("wide strings")
		}
		return Value{Bits: m.length(a[0]).Plus(1)}
	})
}

// makeArbitrary gives count bytes any value. One word is better as a single unknown.
func (m *machine) makeArbitrary(p Value, count *term.Term) {
	if n, isFixed := count.Int64(); isFixed && 0 < n && n <= 8 {
		m.store(p, m.anything(8*int(n), n > 1), n)
	} else {
		m.fill(p, count, m.arbitrary())
	}
}
