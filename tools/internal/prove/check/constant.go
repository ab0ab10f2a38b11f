package check

import (
	"math/big"
	"slices"
	"strings"

	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/prove/term"
)

// value gives an operand.
func (m *machine) value(v llvm.Value) Value {
	if register, isLocal := m.frame.registers[v]; isLocal {
		if !m.s.registers[register].exists() {
			m.refuse("a value that may be undefined")
		}
		return m.s.registers[register]
	}
	return m.constant(v)
}

func (m *machine) constant(v llvm.Value) Value {
	switch kind, t := v.Kind(), v.Type(); {
	case kind == llvm.IntValue || kind == llvm.FloatValue:
		return Value{Bits: m.t.Big(v.BigInt()).Read(t.Bits(), t.Bits() > 1)}
	case kind == llvm.NullValue:
		return Value{Bits: m.t.Int(0)}
	case kind == llvm.GlobalValue || kind == llvm.FunctionValue:
		return m.start(m.global(v))
	case kind == llvm.AliasValue:
		return m.constant(v.Aliasee())
	case kind == llvm.ExpressionValue:
		operands := make([]Value, v.NumOperands())
		for i := range operands {
			operands[i] = m.constant(v.Operand(i))
		}
		return m.compute(v, v.ConstOpcode(), operands)
	case t.Kind() == llvm.StructType:
		aggregate := Value{Fields: make([]Value, t.NumFields())}
		for i := range aggregate.Fields {
			if field := v.Element(i); field != nil && field.Kind() != llvm.UndefValue && field.Kind() != llvm.PoisonValue {
				aggregate.Fields[i] = m.constant(field)
			}
		}
		return aggregate
	}
	m.refuse("an undefined value or a rare constant")
	return Value{}
}

// environmental lists the variables that the start of a process sets, and those that bound a hunt.
var environmental = []string{"osp_bounds", "environ", "__environ", "_environ", "program_invocation_name", "program_invocation_short_name", "__progname"}

func (m *machine) global(v llvm.Value) *Object {
	if o := m.globals[v]; o != nil {
		return o
	}
	name := v.Name()
	if v.Kind() == llvm.GlobalValue && (v.IsDeclaration() || slices.Contains(environmental, name) || strings.HasPrefix(name, "hunt_input")) ||
		v.IsDeclaration() && v.IsExternalWeak() {
		m.refuse("the symbol " + name)
	}
	if v.Kind() == llvm.FunctionValue {
		m.globals[v] = m.newObject(m.module.names[v], Code, m.t.Int(0), 1, v)
		return m.globals[v]
	}
	o := m.newObject(m.module.names[v], Static, m.t.Big(new(big.Int).SetUint64(v.ContentType().Size())), max(v.Align(), v.ContentType().Alignment()), v)
	m.globals[v], o.readOnly = o, v.IsReadOnly()
	o.initial = slot{covering(nil, m.initialiser(m.module.image(v))), m.t.True}
	return o
}

// An image is a global's first content. Bytes past the end of the slice are zero.
type image struct {
	bytes []byte
	size  int64
	words map[int64]llvm.Value // what is not a plain number, by offset
}

func (g *image) add(v llvm.Value, offset int64) {
	switch t := v.Type(); v.Kind() {
	case llvm.ZeroValue, llvm.NullValue, llvm.UndefValue, llvm.PoisonValue:
	case llvm.IntValue, llvm.FloatValue:
		word := v.BigInt().FillBytes(make([]byte, t.Size()))
		slices.Reverse(word)
		g.bytes = append(append(g.bytes, make([]byte, offset-int64(len(g.bytes)))...), word...)
	case llvm.AggregateValue, llvm.DataArrayValue:
		if t.Kind() == llvm.StructType {
			for i := range t.NumFields() {
				g.add(v.Element(i), offset+int64(t.FieldOffset(i)))
			}
			return
		}
		for i := range t.ArrayLen() {
			g.add(v.Element(i), offset+int64(i)*int64(t.Element().Size()))
		}
	default:
		for i := range int64(t.Size()) {
			g.words[offset+i] = nil
		}
		g.words[offset] = v
	}
}

// entry reads an image at a constant offset.
func (m *machine) entry(g *image, offset, size int64) Value {
	if word := g.words[offset]; word != nil && int64(word.Type().Size()) == size {
		if v, ok := m.tryConstant(word); ok {
			return v
		}
	}
	bits := new(big.Int)
	for i := offset + size - 1; i >= offset; i-- {
		if _, isWord := g.words[i]; isWord {
			return m.anything(8*int(size), false)
		}
		if bits.Lsh(bits, 8); i >= 0 && i < int64(len(g.bytes)) {
			bits.Or(bits, big.NewInt(int64(g.bytes[i])))
		}
	}
	return Value{Bits: m.t.Big(bits)}
}

// tryConstant gives a constant without ending the path if it is not understood.
func (m *machine) tryConstant(v llvm.Value) (value Value, ok bool) {
	defer func() {
		if cause := recover(); cause != nil {
			_ = cause.(refusal)
		}
	}()
	return m.constant(v), true
}

// Past these numbers of entries, and of changes between neighbours, a table is only bounded.
const maxEntries, maxRuns = 4096, 128

func (m *machine) initialiser(g *image) source {
	return func(offset *term.Term, size int64) reading {
		if len(g.bytes)+len(g.words) == 0 {
			return reading{Value{Bits: m.t.Int(0)}, m.t.True}
		}
		constant, _, _ := offset.Parts()
		stride := term.Least(term.Most(offset.Stride(), big.NewInt(1)), term.Power(addressBits))
		first, last := min(clamped(offset.Low), g.size), min(clamped(offset.High), g.size-size)
		first += new(big.Int).Mod(new(big.Int).Sub(constant, big.NewInt(first)), stride).Int64()
		if first > last || (last-first)/stride.Int64() > maxEntries {
			return reading{m.anything(8*int(size), false), m.t.True}
		}
		var starts []int64
		var runs []Value
		low, high := term.Mask(8*int(size)), new(big.Int)
		for at := first; at <= last; at += stride.Int64() {
			if v := m.entry(g, at, size); len(runs) == 0 || v.Bits != runs[len(runs)-1].Bits {
				starts, runs = append(starts, at), append(runs, v)
				low, high = term.Least(low, v.Bits.Low), term.Most(high, v.Bits.High)
			}
		}
		if len(runs) > maxRuns && len(g.words) == 0 {
			return reading{Value{Bits: m.t.Apply(m.t.NewName(), low, high, offset)}, m.t.True}
		}
		return reading{m.lookUp(offset, starts, runs), m.t.True}
	}
}

func (m *machine) lookUp(offset *term.Term, starts []int64, runs []Value) Value {
	half := len(runs) / 2
	if half == 0 {
		return runs[0]
	}
	return pick(offset.Lt(m.t.Int(starts[half])), m.lookUp(offset, starts[:half], runs[:half]), m.lookUp(offset, starts[half:], runs[half:]))
}
