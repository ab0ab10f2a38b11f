package check

import "math/big"

// Osprey's text is not modelled. What makes text gives a word that leads nowhere, so a program may
// join and print it, but any function that looks inside leaves the proof open.
func defineOsprey() {
	word := func(m *machine, _ []Value) Value { return m.anything(64, true) }
	zero := func(m *machine, _ []Value) Value { return m.null() }
	define("ll.", "osp_sym_int osp_sym_float osp_int_to_string osp_float_to_string osp_bool_to_string osp_concat osp_sym_item_name", word)
	define("ll", "osp_sym_bool", func(m *machine, _ []Value) Value { return Value{Bits: m.t.Test(m.t.NewName()).Bit()} })
	define("lll", "osp_sym_choice", func(m *machine, a []Value) Value {
		choice := m.t.Fresh(new(big.Int), size(a[1]).High)
		m.s.assume(choice.Lt(size(a[1])))
		return Value{Bits: choice}
	})
	define("ll", "osp_print", zero)
	define("v.", "osp_set_bounds osp_sym_enter osp_reserve_stack", func(*machine, []Value) Value { return Value{} })
	define("lll", "osp_probe", func(_ *machine, a []Value) Value { return a[0] })
	define("ll", "osp_alloc", func(m *machine, a []Value) Value { return m.allocate(size(a[0]), m.repeated(m.t.Int(0), true)) })
	define("ll", "osp_assume", func(m *machine, a []Value) Value {
		m.s.assume(size(a[0]).IsZero().Not())
		return m.null()
	})
	define("lllll", "osp_test_assert", func(m *machine, a []Value) Value {
		m.assert(size(a[1]).IsZero().Not(), "an expectation may fail")
		return m.null()
	})
}
