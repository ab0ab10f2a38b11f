package load

import (
	"strings"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
)

func (d *decoder) call(v llvm.Value) {
	target := v.Callee()
	callee := d.directCallee(target)
	switch {
	case callee == nil && target.Kind() == llvm.InlineAsmValue:
		d.assembly(v)
	case callee == nil:
		d.emitCall(v, nil, d.scalar(target))
	case strings.HasPrefix(callee.Name, "llvm.x86."):
		d.x86(v, strings.TrimPrefix(callee.Name, "llvm.x86."))
	case strings.HasPrefix(callee.Name, "llvm."):
		d.intrinsic(v, callee)
	case strings.HasPrefix(callee.Name, handlerPrefix):
		d.handler(v, callee.Name)
	default:
		d.checkMembers(v, callee.Name)
		d.emitCall(v, callee, code.Operand{})
	}
}

func (d *decoder) emitCall(v llvm.Value, callee *code.Function, pointer code.Operand) {
	in := code.Instr{Op: code.Call, A: pointer, Extra: &code.Extra{Callee: callee}}
	fixed := v.CalleeType().NumParams()
	for i := range v.NumArguments() {
		argument := v.Operand(i)
		s := d.shapeOf(argument)
		var offset, byValue uint64
		if i >= fixed {
			t := argument.Type()
			if pointee := v.ByValue(i); pointee != nil {
				t, byValue = pointee, pointee.Size()
			}
			offset = alignUp(in.Extra.AreaSize, max(8, t.Alignment()))
			in.Extra.AreaSize = offset + alignUp(t.Size(), 8)
		}
		for j, operand := range d.operands(argument) {
			in.Extra.Args = append(in.Extra.Args, code.Argument{
				Operand: operand, Width: s.leaves[j].width,
				Variadic: i >= fixed, Offset: offset + s.leaves[j].offset, ByValue: byValue,
				Defined: d.checks.DefinedArguments() && v.DefinedArgument(i),
			})
		}
	}
	if results := d.results(v); len(results) == 1 {
		in.Dst, in.Width = results[0].Reg, d.widthOf(v)
	} else {
		for _, result := range results {
			in.Extra.Results = append(in.Extra.Results, result.Reg)
		}
	}
	d.emit(in)
	d.startSegment()
	d.trusted(d.shapeOf(v), d.results(v))
}

func alignUp(n, alignment uint64) uint64 { return (n + alignment - 1) / alignment * alignment }

// callHelper calls one of the engine's own functions with 64-bit arguments, and gives its result.
func (d *decoder) callHelper(name string, arguments ...code.Operand) code.Operand {
	extra := &code.Extra{Callee: d.byName[name]}
	for _, argument := range arguments {
		extra.Args = append(extra.Args, code.Argument{Operand: argument, Width: 64})
	}
	return d.compute(code.Instr{Op: code.Call, Width: 64, Extra: extra})
}

// The System V va_list. Its register areas are marked as used up, so that every argument is
// fetched from the overflow area.
const (
	vaListSize     = 24
	vaListUsedUp   = 304<<32 | 48
	vaListOverflow = 8
	vaListSaved    = 16
)

func (d *decoder) startArguments(v llvm.Value) {
	list := d.scalar(v.Operand(0))
	d.writeScalar(list, 64, code.Literal(vaListUsedUp))
	d.writeScalar(d.displace(list, vaListOverflow), 64, d.compute(code.Instr{Op: code.VarArgs, Width: 64}))
	d.writeScalar(d.displace(list, vaListSaved), 64, code.Literal(0))
}

func (d *decoder) nextArgument(v llvm.Value) {
	cursor, s := d.displace(d.scalar(v.Operand(0)), vaListOverflow), d.shapeOf(v)
	alignment := max(8, v.Type().Alignment())
	address := d.binary(code.And, 64, d.displace(d.readScalar(cursor, 64), alignment-1), code.Literal(-alignment))
	d.define(v, d.read(address, s)...)
	d.writeScalar(cursor, 64, d.displace(address, alignUp(s.size, 8)))
}
