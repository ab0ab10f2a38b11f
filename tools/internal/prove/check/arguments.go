package check

import (
	"math/big"
	"path"
	"strings"

	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/prove/term"
)

// builders stand for the helpers with which a generated entry makes a function's arguments. They
// give all that the helpers do, with no bound on length but the claim's.
var builders = map[string]summary{}

// builderFile defines those of C and C++.
const builderFile = "hunt_fn.h"

func (m *machine) buildArgument(call, callee llvm.Value, arguments []Value) (Value, bool) {
	name, _, _ := strings.Cut(callee.Name(), ".")
	s, isKnown := builders[name]
	if !isKnown || !m.claim.BuildsArguments || path.Base(callee.Subprogram().File()) != builderFile {
		return Value{}, false
	}
	return m.apply(s, call, name, arguments), true
}

func (m *machine) count() *term.Term {
	return m.t.Fresh(new(big.Int), big.NewInt(m.claim.MaxInputBytes()))
}

// argumentBlock is a block from malloc that stays reachable.
func (m *machine) argumentBlock(bytes *term.Term, allocator *Value) Value {
	if allocator != nil && (len(allocator.Targets) != 1 || allocator.Targets[0].Object.Name != "@malloc") {
		m.refuse("arguments that operator new allocates")
	}
	block := m.allocate(bytes, nil)
	m.s.assume(block.Points(m.t))
	m.keep(block, m.t.True)
	return m.start(m.objects[len(m.objects)-1])
}

func init() {
	builder := func(signature, names string, run func(m *machine, a []Value) Value) {
		for name := range strings.FieldsSeq(names) {
			builders[name] = summary{signature, run}
		}
	}
	first := func(_ *machine, a []Value) Value { return a[0] }
	builder("pp.", "hunt_at hunt_at_index", first)
	builder("ll", "hunt_fork hunt_size", first)
	builder("pp", "hunt_keep", func(m *machine, a []Value) Value { m.keep(a[0], m.t.True); return a[0] })
	builder("vplp", "hunt_any", func(m *machine, a []Value) Value { m.makeArbitrary(a[0], size(a[1])); return Value{} })
	builder("llp", "hunt_number", func(m *machine, a []Value) Value {
		// The entry keeps only as many bytes as it asked for, so the rest may be anything.
		return m.anything(8*int(min(max(clamped(size(a[0]).High), 1), 8)), true)
	})
	builder("llplp", "hunt_one_of", func(m *machine, a []Value) Value {
		chosen := m.anything(64, false)
		listed := m.t.False
		for i := range min(clamped(size(a[2]).High), maxEntries) {
			listed = listed.Or(chosen.Bits.Eq(size(m.load(a[3].moved(m.t.Int(8*i)), 8))))
		}
		m.s.assume(listed.Or(m.t.Int(maxEntries).Lt(size(a[2]))))
		return chosen
	})
	builder("lpl", "hunt_count", func(m *machine, _ []Value) Value { return Value{Bits: m.count()} })
	builder("lp", "hunt_present", func(m *machine, _ []Value) Value { return Value{Bits: m.t.Test(m.t.NewName()).Bit()} })
	builder("ppl", "hunt_maybe", func(m *machine, a []Value) Value { return pick(size(a[1]).IsZero(), m.null(), a[0]) })
	builder("plp", "hunt_exact", func(m *machine, a []Value) Value { return m.argumentBlock(size(a[0]), &a[1]) })
	builder("plllp.", "hunt_bytes", func(m *machine, a []Value) Value {
		block := m.argumentBlock(size(a[0]).Add(size(a[2])), &a[3])
		m.fill(block, size(a[0]), m.arbitrary())
		m.fill(block.moved(size(a[0])), size(a[2]), m.repeated(m.t.Int(0), true))
		return block
	})
	builder("plp", "hunt_string", func(m *machine, _ []Value) Value {
		length, letters := m.count(), m.t.NewName()
		text := m.argumentBlock(length.Plus(1), nil)
		m.fill(text, length, m.bytesOf(func(offset *term.Term) *term.Term { return m.t.Apply(letters, big.NewInt(1), term.Mask(8), offset) }))
		m.store(text.moved(length), m.null(), 1)
		return text
	})
}
