package check

import (
	"math/big"
	"slices"

	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/prove/term"
)

func (m *machine) truth(v Value) *term.Term { return v.Bits.Read(1, false).IsZero().Not() }

// anything is any word of that many bits.
func (m *machine) anything(bits int, signed bool) Value {
	if signed {
		return Value{Bits: m.t.Fresh(new(big.Int).Neg(term.Power(bits-1)), term.Mask(bits-1))}
	}
	return Value{Bits: m.t.Fresh(new(big.Int), term.Mask(bits))}
}

// width is the number of bits in a scalar.
func (m *machine) width(t llvm.Type) int {
	if t.Bits() == 0 || t.Kind() == llvm.VectorType {
		m.refuse("vectors, or arrays as values")
	}
	return t.Bits()
}

// execute runs an instruction that does not choose the next block.
func (m *machine) execute(v llvm.Value) (result Value) {
	if v.Opcode() == llvm.Call {
		return m.call(v)
	}
	if v.Opcode() < llvm.Unreachable {
		m.refuse("the instruction " + v.String())
	}
	operands := make([]Value, v.NumOperands())
	for i := range operands {
		operands[i] = m.value(v.Operand(i))
	}
	switch v.Opcode() {
	case llvm.Unreachable:
		m.fail("code that is marked unreachable may be reached")
	case llvm.Alloca:
		result = m.local(v)
	case llvm.Load:
		if p := operands[0]; v.ForChecks() && len(p.Targets) > 0 && !slices.ContainsFunc(p.Targets, isData) {
			result = m.signature(p)
		} else {
			result = m.loadTyped(p, v.Type())
		}
	case llvm.Store:
		m.storeTyped(operands[1], operands[0], v.Operand(0).Type())
	default:
		if len(operands) == 2 && !v.ForChecks() {
			m.keepApart(operands[0], operands[1])
		}
		result = m.compute(v, v.Opcode(), operands)
	}
	if m.observer != nil {
		m.observer(v, operands, result, m.inside)
	}
	return result
}

func (m *machine) local(v llvm.Value) Value {
	if count := v.Operand(0); count.Kind() != llvm.IntValue || count.Uint() != 1 || len(m.frame.turns) > 0 {
		m.refuse("alloca, or arrays of variable length")
	}
	t := v.AllocatedType()
	o := m.newObject(m.here(), Stack, m.t.Big(new(big.Int).SetUint64(t.Size())), max(v.Align(), 1), v)
	m.frame.locals = append(m.frame.locals, o)
	hasScope := false
	for user := range v.Users() {
		hasScope = hasScope || user.Opcode() == llvm.Call && user.Callee().Name() == "llvm.lifetime.start.p0"
	}
	m.s.set(o, o.initial.content, m.t.Bool(!hasScope))
	return m.start(o)
}

func (m *machine) loadTyped(p Value, t llvm.Type) Value {
	if t.Kind() != llvm.StructType {
		return m.load(p, int64(m.width(t)+7)/8)
	}
	aggregate := Value{Fields: make([]Value, t.NumFields())}
	for i := range aggregate.Fields {
		aggregate.Fields[i] = m.loadTyped(p.moved(m.t.Int(int64(t.FieldOffset(i)))), t.Field(i))
	}
	return aggregate
}

func (m *machine) storeTyped(p, v Value, t llvm.Type) {
	switch {
	case !v.exists():
		m.refuse("a value that may be undefined")
	case t.Kind() == llvm.StructType:
		for i, field := range v.Fields {
			m.storeTyped(p.moved(m.t.Int(int64(t.FieldOffset(i)))), field, t.Field(i))
		}
	case m.width(t)%8 != 0:
		m.store(p, Value{Bits: v.Bits.Read(t.Bits(), false)}, int64(t.Bits()+7)/8)
	default:
		m.store(p, v, int64(t.Bits())/8)
	}
}

// compute runs an instruction or constant expression that touches no memory.
func (m *machine) compute(v llvm.Value, opcode llvm.Opcode, operands []Value) Value {
	switch opcode {
	case llvm.Select:
		m.width(v.Operand(0).Type())
		return pick(m.truth(operands[0]), operands[1], operands[2])
	case llvm.ExtractValue, llvm.InsertValue:
		if len(v.Indices()) != 1 || operands[0].Fields == nil {
			m.refuse("nested aggregates as values")
		}
		if opcode == llvm.ExtractValue {
			return operands[0].Fields[v.Indices()[0]]
		}
		fields := slices.Clone(operands[0].Fields)
		fields[v.Indices()[0]] = operands[1]
		return Value{Fields: fields}
	case llvm.GetElementPtr:
		m.width(v.Type())
		return m.element(v, operands)
	case llvm.Freeze:
		return operands[0]
	}
	if len(operands) == 0 {
		m.refuse("the instruction " + v.String())
	}
	from, to := m.width(v.Operand(0).Type()), m.width(v.Type())
	switch a := operands[0]; opcode {
	case llvm.PtrToInt, llvm.IntToPtr, llvm.BitCast, llvm.ZExt, llvm.Trunc:
		if from == to {
			return a
		} else if from > to {
			return Value{Bits: a.Bits}
		}
		return Value{Bits: a.Bits.Read(from, false)}
	case llvm.SExt:
		return Value{Bits: a.Bits.Read(from, true)}
	case llvm.ICmp:
		return Value{Bits: m.compare(v.IntPredicate(), a, operands[1], from).Bit()}
	case llvm.Add, llvm.Sub, llvm.Mul, llvm.And, llvm.Or, llvm.Xor, llvm.Shl, llvm.LShr, llvm.AShr, llvm.UDiv, llvm.URem, llvm.SDiv, llvm.SRem:
		return Value{Bits: m.arithmetic(opcode, a.Bits, operands[1].Bits, to)}
	case llvm.FAdd, llvm.FSub, llvm.FMul, llvm.FDiv, llvm.FRem, llvm.FNeg, llvm.FCmp,
		llvm.FPToUI, llvm.FPToSI, llvm.UIToFP, llvm.SIToFP, llvm.FPTrunc, llvm.FPExt:
		return m.anything(to, false)
	}
	m.refuse("the instruction " + v.String())
	return Value{}
}

// element moves a pointer. One to an array inside a struct may reach only that array, unless it ends
// the struct and has one element at most, which is how C programs ask for a longer one.
func (m *machine) element(v llvm.Value, operands []Value) Value {
	p, t := operands[0], v.IndexedType()
	for i := 1; i < len(operands); i++ {
		index := operands[i].Bits.Read(m.width(v.Operand(i).Type()), true)
		if i == 1 || t.Kind() != llvm.StructType {
			if i > 1 {
				t = t.Element()
			}
			p = p.moved(index.Times(new(big.Int).SetUint64(t.Size())))
			continue
		}
		field := int(index.Const.Int64())
		p = p.moved(m.t.Int(int64(t.FieldOffset(field))))
		isLast := field == t.NumFields()-1
		if t = t.Field(field); t.Kind() == llvm.ArrayType && (!isLast || t.ArrayLen() > 1) {
			for j, target := range p.Targets {
				p.Targets[j].From, p.Targets[j].To = target.Offset, target.Offset.Plus(int64(t.Size()))
			}
		}
	}
	return p
}

// LLVM's integer predicates: equality, then >, >=, < and <=, unsigned and again signed.
const (
	equal, notEqual = 32, 33
	// FirstUnsigned and FirstSigned are the least of the predicates that order numbers of each kind.
	FirstUnsigned, FirstSigned = 34, 38
)

func (m *machine) compare(predicate int, a, b Value, bits int) *term.Term {
	if predicate == equal || predicate == notEqual {
		same := a.Bits.Sub(b.Bits).Read(bits, true).IsZero()
		for _, signed := range []bool{true, false} { // a reading that needs no wrapping is cheaper
			if x, y := a.Bits.Read(bits, signed), b.Bits.Read(bits, signed); (x == a.Bits || x.IsConst()) && (y == b.Bits || y.IsConst()) {
				same = x.Eq(y)
			}
		}
		return m.t.Bool(predicate == equal).Pick(same, same.Not())
	}
	x, y := a.Bits.Read(bits, predicate >= FirstSigned), b.Bits.Read(bits, predicate >= FirstSigned)
	return [...]*term.Term{y.Lt(x), y.Le(x), x.Lt(y), x.Le(y)}[(predicate-FirstUnsigned)%4]
}

func (m *machine) arithmetic(opcode llvm.Opcode, a, b *term.Term, bits int) *term.Term {
	if bits == 1 && opcode >= llvm.And {
		x, y := m.truth(Value{Bits: a}), m.truth(Value{Bits: b})
		return map[llvm.Opcode]*term.Term{llvm.And: x.And(y), llvm.Or: x.Or(y), llvm.Xor: x.Pick(y.Not(), y)}[opcode].Bit()
	}
	switch opcode {
	case llvm.Add:
		return a.Add(b)
	case llvm.Sub:
		return a.Sub(b)
	case llvm.Mul:
		return a.Mul(b)
	case llvm.And:
		return a.BitAnd(b, bits)
	case llvm.Or:
		return a.BitOr(b, bits)
	case llvm.Xor:
		return a.BitXor(b, bits)
	case llvm.Shl, llvm.LShr, llvm.AShr:
		b = b.Read(bits, false)
		m.require(b.Lt(m.t.Int(int64(bits))), "a shift may be by the width or more")
		if opcode == llvm.Shl && !a.IsConst() && new(big.Int).Sub(b.High, b.Low).BitLen() > 4 {
			return m.anything(bits, false).Bits // the exact result costs Z3 more than proofs gain by it
		} else if opcode == llvm.Shl {
			return b.Shift(bits, a.Times)
		}
		return b.Shift(bits, a.Read(bits, opcode == llvm.AShr).Div)
	}
	signed := opcode == llvm.SDiv || opcode == llvm.SRem
	a, b = a.Read(bits, signed), b.Read(bits, signed)
	m.require(b.IsZero().Not(), "a divisor may be zero")
	m.require(a.Add(m.t.Big(term.Power(bits-1))).IsZero().And(b.Eq(m.t.Int(-1))).Not(), "a division may overflow")
	quotient, remainder := a.Divide(b)
	if opcode == llvm.UDiv || opcode == llvm.SDiv {
		return quotient
	}
	return remainder
}
