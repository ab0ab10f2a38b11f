package mir

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

type binary func(x, y value.Value, at ir.Metadata) valueInstruction

var intOps = map[Op]binary{
	Add: func(x, y value.Value, at ir.Metadata) valueInstruction { return &ir.InstAdd{X: x, Y: y, Metadata: at} },
	Sub: func(x, y value.Value, at ir.Metadata) valueInstruction { return &ir.InstSub{X: x, Y: y, Metadata: at} },
	Mul: func(x, y value.Value, at ir.Metadata) valueInstruction { return &ir.InstMul{X: x, Y: y, Metadata: at} },
	Div: func(x, y value.Value, at ir.Metadata) valueInstruction { return &ir.InstSDiv{X: x, Y: y, Metadata: at} },
	Rem: func(x, y value.Value, at ir.Metadata) valueInstruction { return &ir.InstSRem{X: x, Y: y, Metadata: at} },
}

// bitOps work on truth values as well as on words.
var bitOps = map[Op]binary{
	And: func(x, y value.Value, at ir.Metadata) valueInstruction { return &ir.InstAnd{X: x, Y: y, Metadata: at} },
	Or:  func(x, y value.Value, at ir.Metadata) valueInstruction { return &ir.InstOr{X: x, Y: y, Metadata: at} },
	Xor: func(x, y value.Value, at ir.Metadata) valueInstruction { return &ir.InstXor{X: x, Y: y, Metadata: at} },
}

var floatOps = map[Op]binary{
	FAdd: func(x, y value.Value, at ir.Metadata) valueInstruction { return &ir.InstFAdd{X: x, Y: y, Metadata: at} },
	FSub: func(x, y value.Value, at ir.Metadata) valueInstruction { return &ir.InstFSub{X: x, Y: y, Metadata: at} },
	FMul: func(x, y value.Value, at ir.Metadata) valueInstruction { return &ir.InstFMul{X: x, Y: y, Metadata: at} },
	FDiv: func(x, y value.Value, at ir.Metadata) valueInstruction { return &ir.InstFDiv{X: x, Y: y, Metadata: at} },
	FRem: func(x, y value.Value, at ir.Metadata) valueInstruction { return &ir.InstFRem{X: x, Y: y, Metadata: at} },
}

var intTests = map[Op]enum.IPred{
	Eq: enum.IPredEQ, Ne: enum.IPredNE, Lt: enum.IPredSLT, Le: enum.IPredSLE, Gt: enum.IPredSGT, Ge: enum.IPredSGE,
}

var floatTests = map[Op]enum.FPred{
	FEq: enum.FPredOEQ, FLt: enum.FPredOLT, FLe: enum.FPredOLE, FGt: enum.FPredOGT, FGe: enum.FPredOGE,
}

var checkedOps = map[Op]string{
	AddChecked: "llvm.sadd.with.overflow.i64",
	SubChecked: "llvm.ssub.with.overflow.i64",
	MulChecked: "llvm.smul.with.overflow.i64",
}

var checkedResult = types.NewStruct(types.I64, types.I1)

func (b *body) instruction(inst *Inst) {
	switch {
	case inst.Op == Store:
		store := &ir.InstStore{Dst: b.address(inst.Args[0], inst.Args[1]), Src: b.as(inst.Args[2], types.I64), Align: 8, Metadata: b.at}
		b.block.Insts = append(b.block.Insts, store)
	case checkedOps[inst.Op] != "":
		pair := b.call(b.declare(checkedOps[inst.Op], checkedResult, []Class{Word, Word}), inst.Args)
		for i, r := range [...]Reg{inst.Dst, inst.Flag} {
			b.assign(r, b.put(&ir.InstExtractValue{X: pair, Indices: []uint64{uint64(i)}, Metadata: b.at}))
		}
	default:
		b.assign(inst.Dst, b.compute(inst))
	}
}

func (b *body) compute(inst *Inst) value.Value {
	args := inst.Args
	if op := intOps[inst.Op]; op != nil {
		return b.put(op(b.as(args[0], types.I64), b.as(args[1], types.I64), b.at))
	}
	if op := floatOps[inst.Op]; op != nil {
		return b.put(op(b.as(args[0], types.Double), b.as(args[1], types.Double), b.at))
	}
	if op := bitOps[inst.Op]; op != nil {
		t := b.commonType(args)
		if t != types.I1 {
			t = types.I64
		}
		return b.put(op(b.as(args[0], t), b.as(args[1], t), b.at))
	}
	if test, ok := intTests[inst.Op]; ok {
		return b.put(&ir.InstICmp{Pred: test, X: b.as(args[0], types.I64), Y: b.as(args[1], types.I64), Metadata: b.at})
	}
	if test, ok := floatTests[inst.Op]; ok {
		return b.put(&ir.InstFCmp{Pred: test, X: b.as(args[0], types.Double), Y: b.as(args[1], types.Double), Metadata: b.at})
	}
	switch inst.Op {
	case FNeg:
		return b.put(&ir.InstFNeg{X: b.as(args[0], types.Double), Metadata: b.at})
	case ToFloat:
		return b.put(&ir.InstSIToFP{From: b.as(args[0], types.I64), To: types.Double, Metadata: b.at})
	case Not:
		return b.put(&ir.InstXor{X: b.as(args[0], types.I1), Y: constant.True, Metadata: b.at})
	case Select:
		t := b.commonType(args[1:])
		return b.put(&ir.InstSelect{Cond: b.as(args[0], types.I1), ValueTrue: b.as(args[1], t), ValueFalse: b.as(args[2], t), Metadata: b.at})
	case Load:
		return b.load(args[0], args[1])
	case Call:
		return b.call(b.funcs[inst.Func], args)
	case CallClosure:
		signature := types.NewFunc(types.I64, slices.Repeat([]types.Type{types.I64}, len(args))...)
		return b.call(b.convert(b.load(args[0], Int(0)), types.NewPointer(signature)), args)
	case CallExtern:
		return b.call(b.declare(inst.Extern.Name, classTypes[inst.Extern.Result], inst.Extern.Params), args, inst.Extern.Params...)
	}
	return b.operand(args[0])
}

func (b *body) commonType(args []Value) types.Type {
	return commonType([]value.Value{b.operand(args[0]), b.operand(args[1])})
}

func (b *body) address(cell, index Value) value.Value {
	base := b.as(cell, wordPointer)
	if index == Int(0) {
		return base
	}
	offset := []value.Value{b.as(index, types.I64)}
	return b.put(&ir.InstGetElementPtr{ElemType: types.I64, Src: base, Indices: offset, Metadata: b.at})
}

func (b *body) load(cell, index Value) value.Value {
	return b.put(&ir.InstLoad{ElemType: types.I64, Src: b.address(cell, index), Align: 8, Metadata: b.at})
}

// call takes the classes of the parameters if the callee is C.
func (b *body) call(callee value.Value, args []Value, classes ...Class) value.Value {
	call := &ir.InstCall{Callee: callee, Metadata: b.at}
	signature := call.Sig()
	for i, arg := range args {
		call.Args = append(call.Args, b.as(arg, signature.Params[i]))
	}
	for i, class := range classes {
		if extension, narrow := extensions[class]; narrow {
			call.Args[i] = ir.NewArg(call.Args[i], extension.param)
		}
	}
	b.put(call)
	if types.IsVoid(signature.RetType) {
		return zero
	}
	return call
}
