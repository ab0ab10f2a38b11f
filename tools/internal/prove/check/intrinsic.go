package check

import (
	"math/big"
	"strings"

	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/prove/term"
)

func (m *machine) intrinsic(v llvm.Value, a []Value) Value {
	name := v.Callee().Name()
	words := strings.Split(name, ".")[1:]
	switch words[0] {
	case "lifetime":
		m.scope(a[1], words[1] == "start")
		return Value{}
	case "memcpy", "memmove", "memset":
		m.bulk(words[0], a[0], a[1], a[2].Bits.Read(m.width(v.Operand(2).Type()), false))
		return Value{}
	case "trap", "debugtrap", "ubsantrap":
		m.fail("a trap may be reached")
	case "assume":
		m.require(m.truth(a[0]), "the argument of __builtin_assume may be false")
		return Value{}
	case "prefetch", "donothing":
		return Value{}
	case "expect", "threadlocal":
		return a[0]
	case "fabs", "fmuladd", "fma", "sqrt", "floor", "ceil", "copysign", "is", "fshl", "fshr", "bitreverse":
		return m.anything(m.width(v.Type()), false)
	case "ctpop", "ctlz", "cttz":
		return Value{Bits: m.t.Fresh(new(big.Int), big.NewInt(int64(m.width(v.Type()))))}
	case "bswap":
		swapped, bits := m.t.Int(0), m.width(v.Type())
		for at := 0; at < bits; at += 8 {
			swapped = swapped.Add(a[0].Bits.Div(term.Power(at)).Read(8, false).Times(term.Power(bits - 8 - at)))
		}
		return Value{Bits: swapped}
	case "abs":
		return m.absolute(a[0], m.width(v.Type()))
	case "umin", "umax", "smin", "smax":
		bits, signed := m.width(v.Type()), words[0][0] == 's'
		x, y := a[0].Bits.Read(bits, signed), a[1].Bits.Read(bits, signed)
		return Value{Bits: x.Le(y).Pick(m.t.Bool(words[0][1:] == "min").Pick(x, y), m.t.Bool(words[0][1:] == "min").Pick(y, x))}
	case "sadd", "uadd", "ssub", "usub", "smul", "umul":
		if words[1] == "with" {
			return m.overflowing(words[0][1:], a[0], a[1], m.width(v.Operand(0).Type()), words[0][0] == 's')
		}
	}
	m.refuse("the intrinsic " + name)
	return Value{}
}

// scope starts or ends the life of a local.
func (m *machine) scope(p Value, starts bool) {
	if len(p.Targets) != 1 || !p.Targets[0].When.IsTrue() || p.Targets[0].Object.Storage != Stack {
		m.refuse("a lifetime marker on anything but one local")
	}
	o := p.Targets[0].Object
	m.s.set(o, covering(m.s.slot(o).content, m.repeated(m.t.Int(0), false)), m.t.Bool(starts))
}

func (m *machine) bulk(operation string, to, from Value, count *term.Term) {
	switch operation {
	case "memcpy":
		m.copy(to, from, count, true)
	case "memmove":
		m.move(to, from, count)
	default:
		m.fill(to, count, m.repeated(from.Bits, true))
	}
}

func (m *machine) absolute(v Value, bits int) Value {
	x := v.Bits.Read(bits, true)
	m.require(x.Add(m.t.Big(term.Power(bits-1))).IsZero().Not(), "abs may be given the least integer")
	return Value{Bits: x.Lt(m.t.Int(0)).Pick(m.t.Int(0).Sub(x), x)}
}

func (m *machine) overflowing(operation string, a, b Value, bits int, signed bool) Value {
	x, y := a.Bits.Read(bits, signed), b.Bits.Read(bits, signed)
	exact := map[string]func(*term.Term) *term.Term{"add": x.Add, "sub": x.Sub, "mul": x.Mul}[operation](y)
	fits := m.t.Int(0).Le(exact).And(exact.Le(m.t.Big(term.Mask(bits))))
	if signed {
		fits = m.t.Big(new(big.Int).Neg(term.Power(bits - 1))).Le(exact).And(exact.Le(m.t.Big(term.Mask(bits - 1))))
	}
	return Value{Fields: []Value{{Bits: exact}, {Bits: fits.Not().Bit()}}}
}
