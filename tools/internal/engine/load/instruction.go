package load

import (
	"cmp"
	"math/big"
	"slices"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/outcome"
)

var (
	integerOps = map[llvm.Opcode]code.Op{
		llvm.Add: code.Add, llvm.Sub: code.Sub, llvm.Mul: code.Mul,
		llvm.UDiv: code.UDiv, llvm.SDiv: code.SDiv, llvm.URem: code.URem, llvm.SRem: code.SRem,
		llvm.Shl: code.Shl, llvm.LShr: code.LShr, llvm.AShr: code.AShr,
		llvm.And: code.And, llvm.Or: code.Or, llvm.Xor: code.Xor,
	}
	floatOps = map[llvm.Opcode]code.Func{
		llvm.FAdd: code.FAdd, llvm.FSub: code.FSub, llvm.FMul: code.FMul, llvm.FDiv: code.FDiv, llvm.FRem: code.FRem,
		llvm.FPToUI: code.FToUI, llvm.FPToSI: code.FToSI, llvm.UIToFP: code.UIToF, llvm.SIToFP: code.SIToF,
		llvm.FPTrunc: code.FResize, llvm.FPExt: code.FResize, llvm.FCmp: code.FCmp,
	}
	// predicates lists LLVM's integer predicates, from eq (32) on.
	predicates = []struct {
		op      code.Op
		swapped bool
	}{
		{code.Eq, false}, {code.Ne, false},
		{code.Ult, true}, {code.Ule, true}, {code.Ult, false}, {code.Ule, false},
		{code.Slt, true}, {code.Sle, true}, {code.Slt, false}, {code.Sle, false},
	}
	otherOps = map[llvm.Opcode]func(*decoder, llvm.Value){
		llvm.Ret: (*decoder).ret, llvm.Br: (*decoder).branch, llvm.Switch: (*decoder).switchOn,
		llvm.IndirectBr: (*decoder).indirectBranch, llvm.Phi: (*decoder).phi,
		llvm.Call: (*decoder).call, llvm.Invoke: (*decoder).invoke, llvm.VAArg: (*decoder).nextArgument,
		llvm.LandingPad: (*decoder).landingPad, llvm.Resume: (*decoder).resume,
		llvm.Alloca: (*decoder).alloca, llvm.Load: (*decoder).load, llvm.Store: (*decoder).store,
		llvm.GetElementPtr: (*decoder).elementPointer,
		llvm.CmpXchg:       (*decoder).compareExchange, llvm.AtomicRMW: (*decoder).readModifyWrite,
		llvm.Trunc: (*decoder).cast, llvm.ZExt: (*decoder).cast, llvm.SExt: (*decoder).signExtend,
		llvm.PtrToInt: (*decoder).cast, llvm.IntToPtr: (*decoder).cast, llvm.AddrSpaceCast: (*decoder).cast,
		llvm.BitCast: (*decoder).bitCast, llvm.Freeze: (*decoder).freeze,
		llvm.ICmp: (*decoder).compare, llvm.Select: (*decoder).selectOn, llvm.FNeg: (*decoder).negateFloat,
		llvm.ExtractElement: (*decoder).extractElement, llvm.InsertElement: (*decoder).insertElement,
		llvm.ShuffleVector: (*decoder).shuffle,
		llvm.ExtractValue:  (*decoder).extractValue, llvm.InsertValue: (*decoder).insertValue,
		llvm.Fence: func(*decoder, llvm.Value) {},
		llvm.Unreachable: func(d *decoder, _ llvm.Value) {
			d.fail(string(outcome.EndUnreachable), `reached "unreachable" instruction`)
		},
	}
)

func (d *decoder) instruction(v llvm.Value) {
	opcode := v.Opcode()
	if decode := otherOps[opcode]; decode != nil {
		decode(d, v)
	} else if op, found := integerOps[opcode]; found {
		d.arithmetic(v, op)
	} else if function, found := floatOps[opcode]; found {
		d.apply(v, function, v.NumOperands())
	} else {
		panic(unsupported(v.String()))
	}
}

func (d *decoder) arithmetic(v llvm.Value, op code.Op) {
	a, b, width := d.operands(v.Operand(0)), d.operands(v.Operand(1)), d.widthOf(v)
	if op == code.Sub {
		d.exposeDifference(v)
	}
	for i, result := range d.results(v) {
		in := code.Instr{Op: op, Width: width, Dst: result.Reg, A: a[i], B: b[i]}
		if op == code.Xor && width == 1 && in.B == code.Literal(1) { // a branch can absorb this form
			in.Op, in.B = code.Eq, code.Literal(0)
		}
		d.emit(in)
	}
}

// apply defines v as a function of its first operands, lane by lane.
func (d *decoder) apply(v llvm.Value, function code.Func, arity int) {
	arguments := [3][]code.Operand{{{}}, {{}}, {{}}}
	for i := range arity {
		arguments[i] = d.operands(v.Operand(i))
	}
	in := code.Instr{Op: code.Apply, Func: function, Width: d.widthOf(v), From: d.widthOf(v.Operand(0))}
	if function == code.FCmp {
		in.Predicate = uint8(v.FloatPredicate())
	}
	for i, result := range d.results(v) {
		in.Dst, in.A, in.B, in.C = result.Reg, lane(arguments[0], i), lane(arguments[1], i), lane(arguments[2], i)
		d.emit(in)
	}
}

func (d *decoder) compare(v llvm.Value) {
	const firstPredicate = 32
	predicate, left := predicates[v.IntPredicate()-firstPredicate], v.Operand(0)
	a, b, width := d.operands(left), d.operands(v.Operand(1)), d.widthOf(left)
	if predicate.op != code.Eq && predicate.op != code.Ne {
		d.exposeOrder(v)
	}
	if predicate.swapped {
		a, b = b, a
	}
	for i, result := range d.results(v) {
		d.emit(code.Instr{Op: predicate.op, Width: width, Dst: result.Reg, A: a[i], B: b[i]})
	}
}

func (d *decoder) selectOn(v llvm.Value) {
	condition, then, otherwise := d.operands(v.Operand(0)), d.operands(v.Operand(1)), d.operands(v.Operand(2))
	leaves := d.shapeOf(v).leaves
	d.lanewise(v, func(i int) code.Operand { return d.choose(leaves[i].width, lane(condition, i), then[i], otherwise[i]) })
}

func (d *decoder) cast(v llvm.Value) {
	source := v.Operand(0)
	a, from, to := d.operands(source), d.widthOf(source), d.widthOf(v)
	if d.numeric[v] {
		d.expose(a[0], code.Literal(0))
	}
	d.lanewise(v, func(i int) code.Operand { return d.resize(a[i], from, to) })
}

func (d *decoder) signExtend(v llvm.Value) {
	source := v.Operand(0)
	a, from, to := d.operands(source), d.widthOf(source), d.widthOf(v)
	for i, result := range d.results(v) {
		d.emit(code.Instr{Op: code.SExt, Width: to, From: from, Dst: result.Reg, A: a[i]})
	}
}

func (d *decoder) freeze(v llvm.Value) {
	a, leaves := d.operands(v.Operand(0)), d.shapeOf(v).leaves
	d.lanewise(v, func(i int) code.Operand {
		return d.compute(code.Instr{Op: code.Freeze, Width: leaves[i].width, A: a[i]})
	})
}

// bit is the constant with only bit n set.
func (d *decoder) bit(n, width int32) code.Operand {
	return d.literal(new(big.Int).Lsh(big.NewInt(1), uint(n)), width)
}

// lowBits is the constant with the low n bits set.
func (d *decoder) lowBits(n, width int32) code.Operand {
	limit := new(big.Int).Lsh(big.NewInt(1), uint(n))
	return d.literal(limit.Sub(limit, big.NewInt(1)), width)
}

func (d *decoder) negateFloat(v llvm.Value) {
	a, width := d.operands(v.Operand(0)), d.widthOf(v)
	d.lanewise(v, func(i int) code.Operand { return d.binary(code.Xor, width, a[i], d.bit(width-1, width)) })
}

func (d *decoder) ret(v llvm.Value) {
	in := code.Instr{Op: code.Return}
	if v.NumOperands() > 0 {
		result := v.Operand(0)
		operands, leaves := d.operands(result), d.shapeOf(result).leaves
		if len(operands) == 1 {
			in.A, in.Width = operands[0], leaves[0].width
		} else {
			in.Extra = &code.Extra{}
			for i, operand := range operands {
				in.Extra.Args = append(in.Extra.Args, code.Argument{Operand: operand, Width: leaves[i].width})
			}
		}
	}
	d.emit(in)
}

func (d *decoder) phiRegisters(phi llvm.Value) []code.Operand {
	if d.incoming[phi] == nil {
		d.incoming[phi] = d.registers(d.shapeOf(phi))
	}
	return d.incoming[phi]
}

func (d *decoder) phi(v llvm.Value) { d.define(v, d.phiRegisters(v)...) }

// edge hands a successor's phis their values, and returns its number. Only those phis read the
// registers that it writes, so the moves are harmless when another successor is taken.
func (d *decoder) edge(target llvm.Block) int32 {
	number := d.blocks[target]
	for _, phi := range d.phis[number] {
		i := 0
		for phi.IncomingBlock(i) != d.current {
			i++
		}
		d.assign(d.shapeOf(phi), d.phiRegisters(phi), d.operands(phi.Operand(i)))
	}
	return number
}

func (d *decoder) branch(v llvm.Value) {
	in := code.Instr{Op: code.Jump, Then: d.edge(v.Successor(0))}
	if v.NumSuccessors() == 2 {
		in.Op, in.Cmp, in.Width = code.Branch, code.Ne, 1
		in.A, in.Else = d.scalar(v.Operand(0)), d.edge(v.Successor(1))
	}
	d.emit(in)
}

func (d *decoder) switchOn(v llvm.Value) {
	subject, width := d.scalar(v.Operand(0)), d.widthOf(v.Operand(0))
	in := code.Instr{Op: code.Switch, Width: width, A: subject, Else: d.edge(v.Successor(0)), Extra: &code.Extra{}}
	if width > 64 { // switch on the number of the arm instead
		in.A, in.Width = code.Literal(0), 32
	}
	for i, count := 1, v.NumSuccessors(); i < count; i++ {
		value := d.scalar(v.Operand(2 * i))
		if width > 64 {
			in.A = d.choose(32, d.binary(code.Eq, width, subject, value), code.Literal(uint64(i)), in.A)
			value = code.Literal(uint64(i))
		}
		in.Extra.Cases = append(in.Extra.Cases, code.Case{Value: value.K, Target: d.edge(v.Successor(i))})
	}
	d.emitSwitch(in)
}

func (d *decoder) emitSwitch(in code.Instr) {
	slices.SortFunc(in.Extra.Cases, func(a, b code.Case) int { return cmp.Compare(a.Value, b.Value) })
	in.Extra.Cases = slices.Compact(in.Extra.Cases)
	d.emit(in)
}

func (d *decoder) indirectBranch(v llvm.Value) {
	in := code.Instr{Op: code.Switch, Width: 64, A: d.scalar(v.Operand(0)), Extra: &code.Extra{}}
	listed := code.Literal(0)
	for i := range v.NumSuccessors() {
		in.Else = d.edge(v.Successor(i))
		address := labelAddress(int(in.Else))
		in.Extra.Cases = append(in.Extra.Cases, code.Case{Value: address, Target: in.Else})
		listed = d.binary(code.Or, 1, listed, d.binary(code.Eq, 64, in.A, code.Literal(address)))
	}
	d.check(listed, "exec", "indirectbr: illegal label address")
	if len(in.Extra.Cases) == 0 {
		d.fail("exec", "indirectbr: illegal label address")
		return
	}
	d.emitSwitch(in)
}

// check ends the paths on which a condition is false.
func (d *decoder) check(condition code.Operand, kind, message string) {
	d.emit(code.Instr{
		Op: code.Check, Cmp: code.Ne, Width: 1, A: condition, Else: d.site,
		Extra: &code.Extra{Fault: code.Fault{Kind: kind, Message: message}},
	})
}
