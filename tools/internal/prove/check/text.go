package check

import (
	"math/big"
	"regexp"
	"slices"

	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/prove/term"
)

// constantText reads a string whose every byte is known.
func (m *machine) constantText(p Value) (string, bool) {
	var text []byte
	for {
		bytes, usable := m.s.bytesAt(m.t.Int(int64(len(text))), []Value{p})
		b, isKnown := bytes[0].Int64()
		if !isKnown || !usable.IsTrue() || b == 0 {
			return string(text), isKnown && usable.IsTrue()
		}
		text = append(text, byte(b))
	}
}

// conversion matches each percent sign. Its group is empty unless the conversion is understood.
var conversion = regexp.MustCompile(`%(?:[-+ #0]*\d{0,4}(?:\.\d{0,4})?((?:hh?|ll?|[zjt])?[diouxX]|l?[feEgG]|[csp%]))?`)

// print checks the arguments of a format, which start at the call's operand numbered first.
func (m *machine) print(a []Value, first int) Value {
	format, isKnown := m.constantText(a[first-1])
	if !isKnown {
		m.refuse("a format that is not a constant")
	}
	next := first
	for _, match := range conversion.FindAllStringSubmatch(format, -1) {
		if match[0] == "%%" {
			continue
		}
		if match[1] == "" || next == len(a) || letterOf(m.frame.instruction.Operand(next).Type()) != letterFor(match[1]) {
			m.refuse("the format " + format + " with these arguments")
		}
		if match[1] == "s" {
			m.length(a[next])
		}
		next++
	}
	return m.anything(32, true)
}

func letterFor(conversion string) string {
	switch conversion[len(conversion)-1] {
	case '%':
		return "none"
	case 's', 'p':
		return "p"
	case 'f', 'e', 'E', 'g', 'G':
		return "d"
	}
	if len(conversion) > 1 && conversion[0] != 'h' {
		return "l"
	}
	return "i"
}

// toTerminal requires that a stream is standard output or standard error, as they were at first.
func (m *machine) toTerminal(stream Value) {
	for _, name := range []string{"stdout", "stderr"} {
		if v := m.module.Lookup(name); v != nil && v.Kind() == llvm.GlobalValue && !v.IsDeclaration() {
			if first := m.constant(v.Initializer()); len(first.Targets) == 1 && slices.Equal(first.Targets, stream.Targets) {
				return
			}
		}
	}
	m.refuse("a stream other than stdout and stderr")
}

// mayFail lets a call set errno, if the program can see that.
func (m *machine) mayFail(result Value) Value {
	if f := m.module.Lookup("__errno_location"); f != nil && !f.IsDeclaration() {
		m.store(m.enter(f, m.here()+"@errno", nil), m.anything(32, true), 4)
	}
	return result
}

// number stands for strtol and its kin, of which it knows only how far they may read.
func (m *machine) number(text Value, end *Value, bits int) Value {
	length := m.length(text)
	if end != nil && !size(*end).IsZero().IsTrue() {
		used := m.t.Fresh(new(big.Int), term.Power(addressBits))
		m.s.assume(used.Le(length))
		m.store(*end, text.moved(used), 8)
	}
	return m.mayFail(m.anything(bits, true))
}

func defineText() {
	status := func(m *machine) Value { return m.mayFail(m.anything(32, true)) }
	define("ip.", "printf", func(m *machine, a []Value) Value { return m.mayFail(m.print(a, 1)) })
	define("ipp.", "fprintf", func(m *machine, a []Value) Value { m.toTerminal(a[0]); return m.mayFail(m.print(a, 2)) })
	define("ip", "puts", func(m *machine, a []Value) Value { m.length(a[0]); return status(m) })
	define("ipp", "fputs", func(m *machine, a []Value) Value { m.length(a[0]); m.toTerminal(a[1]); return status(m) })
	define("ii", "putchar", func(m *machine, _ []Value) Value { return status(m) })
	define("iip", "fputc putc", func(m *machine, a []Value) Value { m.toTerminal(a[1]); return status(m) })
	define("ip", "fflush", func(m *machine, a []Value) Value { m.toTerminal(a[0]); return status(m) })
	define("ip", "atoi", func(m *machine, a []Value) Value { return m.number(a[0], nil, 32) })
	define("lp", "atol atoll", func(m *machine, a []Value) Value { return m.number(a[0], nil, 64) })
	define("dpp", "strtod", func(m *machine, a []Value) Value { return m.number(a[0], &a[1], 64) })
	define("lppi", "strtol strtoll strtoul strtoull", func(m *machine, a []Value) Value {
		base := a[2].Bits.Read(32, true)
		m.require(base.IsZero().Or(base.Between(2, 36)), "a base may be out of range")
		return m.number(a[0], &a[1], 64)
	})
}
