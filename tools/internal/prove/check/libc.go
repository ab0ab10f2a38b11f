package check

import (
	"math/big"
	"strings"

	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/prove/term"
)

// A summary gives a function's effect for arguments of any length. Its signature is a letter for
// the result and one for each parameter, as letterOf gives them; a last dot allows more arguments.
type summary struct {
	signature string
	run       func(m *machine, a []Value) Value
}

var summaries = map[string]summary{}

func define(signature, names string, run func(m *machine, a []Value) Value) {
	for name := range strings.FieldsSeq(names) {
		summaries[name] = summary{signature, run}
	}
}

func letterOf(t llvm.Type) string {
	switch t.Kind() {
	case llvm.VoidType:
		return "v"
	case llvm.PointerType:
		return "p"
	case llvm.DoubleType:
		return "d"
	case llvm.IntegerType:
		if letter, isKnown := map[int]string{32: "i", 64: "l"}[t.Bits()]; isKnown {
			return letter
		}
	}
	return "?"
}

func (m *machine) summarise(call llvm.Value, name string, arguments []Value) (Value, bool) {
	if result, isKnown := m.harness(call, name, arguments); isKnown {
		return result, true
	}
	s, isKnown := summaries[name]
	if !isKnown {
		return Value{}, false
	}
	return m.apply(s, call, name, arguments), true
}

func (m *machine) apply(s summary, call llvm.Value, name string, arguments []Value) Value {
	signature := letterOf(call.Type())
	for i := range arguments {
		signature += letterOf(call.Operand(i).Type())
	}
	if fixed, takesMore := strings.CutSuffix(s.signature, "."); signature != fixed && (!takesMore || !strings.HasPrefix(signature, fixed)) {
		m.refuse(name + " with an unusual type")
	}
	return s.run(m, arguments)
}

func size(v Value) *term.Term { return v.Bits.Read(64, false) }

func (m *machine) null() Value { return Value{Bits: m.t.Int(0)} }

func init() {
	defineMemory()
	defineStrings()
	defineText()
	defineHarness()
	defineOsprey()
	define("v.", "abort klee_abort", func(m *machine, _ []Value) Value { m.abort("abort may be called"); return Value{} })
	define("v.", "__assert_fail klee_assert_fail", func(m *machine, _ []Value) Value { m.abort("an assertion may fail"); return Value{} })
	define("vi", "exit _exit _Exit", func(m *machine, _ []Value) Value {
		if m.claim.TakesBuffer {
			m.fail("the target may call exit")
		}
		for site := m.inside; site != nil; site = site.Parent {
			if site.Recursive && m.claim.Leaks { // the blocks of the calls in between are not in the state
				m.refuse("exit inside a recursion, with a leak check")
			}
		}
		m.finish()
		return Value{}
	})
	define("ii", "abs", func(m *machine, a []Value) Value { return m.absolute(a[0], 32) })
	define("ll", "labs llabs imaxabs", func(m *machine, a []Value) Value { return m.absolute(a[0], 64) })
}

func defineMemory() {
	define("pl", "malloc", func(m *machine, a []Value) Value { return m.allocate(size(a[0]), nil) })
	define("pll", "calloc", func(m *machine, a []Value) Value {
		total := size(a[0]).Mul(size(a[1]))
		m.require(m.t.Bool(m.claim.AllocationMayFail).Or(total.Le(m.t.Big(term.Mask(64)))), "the size of a calloc may overflow")
		return m.allocate(total, m.repeated(m.t.Int(0), true))
	})
	define("vp", "free", func(m *machine, a []Value) Value { m.free(a[0], m.t.True); return Value{} })
	define("ppl", "realloc", func(m *machine, a []Value) Value {
		old, before, oldSize := a[0], m.s.clone(), m.t.Int(0)
		for _, target := range old.Targets {
			oldSize = target.When.Pick(target.Object.Size, oldSize)
		}
		m.require(old.Points(m.t).And(size(a[1]).IsZero()).Not(), "realloc may be asked for no bytes")
		block := m.allocate(size(a[1]), nil)
		for _, target := range block.Targets {
			grown := m.s.slot(target.Object)
			kept := &layer{below: grown.content, from: m.t.Int(0), count: oldSize, end: clamped(oldSize.High),
				get: func(offset *term.Term, size int64) reading { return before.peek(old.moved(offset), size) }}
			m.s.set(target.Object, kept, grown.live)
		}
		m.free(old, block.Points(m.t))
		return block
	})
	define("pppl", "memcpy", func(m *machine, a []Value) Value { m.copy(a[0], a[1], size(a[2]), false); return a[0] })
	define("pppl", "memmove", func(m *machine, a []Value) Value { m.move(a[0], a[1], size(a[2])); return a[0] })
	define("ppil", "memset", func(m *machine, a []Value) Value { m.bulk("memset", a[0], a[1], size(a[2])); return a[0] })
}

// scan reads until it stops or has read limit bytes, which may be nil. It gives the distance and the bytes there.
func (m *machine) scan(limit *term.Term, stops stop, pointers ...Value) (*term.Term, []*term.Term) {
	distance := m.s.first(limit, stops, pointers...)
	bytes, usable := m.s.bytesAt(distance, pointers)
	if limit != nil {
		usable = usable.Or(limit.Le(distance))
	}
	m.require(usable, "a string or block may be read past its end, or be uninitialised")
	return distance, bytes
}

func (m *machine) length(text Value) *term.Term {
	length, _ := m.scan(nil, isZero, text)
	return length
}

// readable requires that every one of count bytes may be read and is initialised.
func (m *machine) readable(p Value, count *term.Term) {
	m.access(p, count, false)
	some := m.anything(addressBits, false).Bits
	m.require(some.Lt(count).Implies(m.s.peek(p.moved(some), 1).set), uninitialised)
}

// order compares up to limit bytes. C gives only the sign of the result.
func (m *machine) order(a, b Value, limit *term.Term, isText bool) Value {
	distance, bytes := m.scan(limit, func(bytes []*term.Term) *term.Term {
		return bytes[0].Eq(bytes[1]).Not().Or(m.t.Bool(isText).And(bytes[0].IsZero()))
	}, a, b)
	same := bytes[0].Eq(bytes[1])
	if limit != nil {
		same = same.Or(limit.Le(distance))
	}
	magnitude := m.t.Fresh(big.NewInt(1), term.Mask(31))
	return Value{Bits: same.Pick(m.t.Int(0), bytes[0].Lt(bytes[1]).Pick(m.t.Int(0).Sub(magnitude), magnitude))}
}

func defineStrings() {
	define("lp", "strlen", func(m *machine, a []Value) Value { return Value{Bits: m.length(a[0])} })
	define("lpl", "strnlen", func(m *machine, a []Value) Value {
		length, _ := m.scan(size(a[1]), isZero, a[0])
		return Value{Bits: length}
	})
	define("ppil", "memchr", func(m *machine, a []Value) Value {
		distance, _ := m.scan(size(a[2]), func(bytes []*term.Term) *term.Term { return bytes[0].Eq(a[1].Bits.Read(8, false)) }, a[0])
		return pick(distance.Lt(size(a[2])), a[0].moved(distance), m.null())
	})
	define("ppi", "strchr", func(m *machine, a []Value) Value {
		wanted := a[1].Bits.Read(8, false)
		distance, bytes := m.scan(nil, func(bytes []*term.Term) *term.Term { return bytes[0].Eq(wanted).Or(bytes[0].IsZero()) }, a[0])
		return pick(bytes[0].Eq(wanted), a[0].moved(distance), m.null())
	})
	define("ippl", "memcmp bcmp", func(m *machine, a []Value) Value {
		m.readable(a[0], size(a[2]))
		m.readable(a[1], size(a[2]))
		return m.order(a[0], a[1], size(a[2]), false)
	})
	define("ipp", "strcmp", func(m *machine, a []Value) Value { return m.order(a[0], a[1], nil, true) })
	define("ippl", "strncmp", func(m *machine, a []Value) Value { return m.order(a[0], a[1], size(a[2]), true) })
}
