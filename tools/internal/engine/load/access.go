package load

import (
	"slices"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
)

func (d *decoder) alloca(v llvm.Value) {
	if d.variables[v] != nil {
		d.undefineVariable(v)
		return
	}
	count := v.Operand(0)
	d.define(v, d.compute(code.Instr{
		Op: code.Alloca, Width: 64,
		A: d.resize(d.scalar(count), d.widthOf(count), 64), C: code.Literal(v.AllocatedType().Size()),
	}))
	d.trustLocal(d.scalar(v))
}

func (d *decoder) undefineVariable(alloca llvm.Value) {
	d.assign(d.shape(alloca.AllocatedType()), d.variables[alloca], []code.Operand{code.In(code.Undefined)})
}

func (d *decoder) load(v llvm.Value) {
	pointer := v.Operand(0)
	if variable := d.variables[pointer]; variable != nil {
		d.define(v, variable...)
	} else {
		d.define(v, d.read(d.scalar(pointer), d.shapeOf(v))...)
	}
	d.trusted(d.shapeOf(v), d.results(v))
}

func (d *decoder) store(v llvm.Value) {
	value, pointer := v.Operand(0), v.Operand(1)
	if variable := d.variables[pointer]; variable != nil {
		d.assign(d.shapeOf(value), variable, d.operands(value))
		return
	}
	d.write(d.scalar(pointer), d.shapeOf(value), d.operands(value))
	// Code takes a long double apart by copying it whole, and an optimiser gives the padding of a local one zeros.
	if pointer.Opcode() == llvm.Alloca && pointer.AllocatedType() == value.Type() && d.shapeOf(value).bits() == 80 && value.Type().Size() == 16 {
		d.writeScalar(d.displace(d.scalar(pointer), 10), 16, code.Literal(0))
		d.writeScalar(d.displace(d.scalar(pointer), 12), 32, code.Literal(0))
	}
}

func (d *decoder) read(address code.Operand, s *shape) []code.Operand {
	if s.packed() {
		return d.regroup([]code.Operand{d.readScalar(address, s.bits())}, s.bits(), s.leaves[0].width)
	}
	values := make([]code.Operand, len(s.leaves))
	for i, l := range s.leaves {
		values[i] = d.readScalar(d.displace(address, l.offset), l.width)
	}
	return values
}

func (d *decoder) write(address code.Operand, s *shape, values []code.Operand) {
	if s.packed() {
		d.writeScalar(address, s.bits(), d.regroup(values, s.leaves[0].width, s.bits())[0])
		return
	}
	for i, l := range s.leaves {
		d.writeScalar(d.displace(address, l.offset), l.width, values[i])
	}
}

func wholeBytes(width int32) int32 { return (width + 7) &^ 7 }

func (d *decoder) readScalar(address code.Operand, width int32) code.Operand {
	return d.resize(d.compute(code.Instr{Op: code.Load, Width: wholeBytes(width), A: address}), wholeBytes(width), width)
}

func (d *decoder) writeScalar(address code.Operand, width int32, value code.Operand) {
	d.emit(code.Instr{Op: code.Store, Width: wholeBytes(width), A: address, B: d.resize(value, width, wholeBytes(width))})
}

func (d *decoder) displace(address code.Operand, distance uint64) code.Operand {
	if distance == 0 {
		return address
	}
	return d.compute(code.Instr{Op: code.Offset, Width: 64, From: 64, A: address, B: code.Literal(distance), C: code.Literal(1)})
}

func (d *decoder) elementPointer(v llvm.Value) {
	addresses := slices.Clone(d.operands(v.Operand(0)))
	for len(addresses) < len(d.results(v)) {
		addresses = append(addresses, addresses[0])
	}
	distance := d.walkIndices(v, func(index llvm.Value, stride uint64) {
		indices, width := d.operands(index), d.widthOf(index)
		for i, address := range addresses {
			addresses[i] = d.compute(code.Instr{
				Op: code.Offset, Width: 64, From: min(width, 64),
				A: address, B: d.resize(lane(indices, i), width, min(width, 64)), C: code.Literal(stride),
			})
		}
	})
	d.lanewise(v, func(i int) code.Operand { return d.displace(addresses[i], distance) })
}

// There is one thread, so atomic operations are plain ones.

func (d *decoder) compareExchange(v llvm.Value) {
	address, expected, replacement := d.scalar(v.Operand(0)), d.scalar(v.Operand(1)), d.scalar(v.Operand(2))
	width := d.widthOf(v)
	old := d.readScalar(address, width)
	equal := d.binary(code.Eq, width, old, expected)
	d.writeScalar(address, width, d.choose(width, equal, replacement, old))
	d.define(v, old, equal)
}

const atomicExchange, atomicNand = 0, 4

// atomicOps is indexed by LLVMAtomicRMWBinOp.
var atomicOps = []code.Instr{
	atomicExchange: {Op: code.Move},
	{Op: code.Add}, {Op: code.Sub}, {Op: code.And},
	atomicNand: {Op: code.And},
	{Op: code.Or}, {Op: code.Xor},
	{Op: code.Apply, Func: code.SMax}, {Op: code.Apply, Func: code.SMin},
	{Op: code.Apply, Func: code.UMax}, {Op: code.Apply, Func: code.UMin},
	{Op: code.Apply, Func: code.FAdd}, {Op: code.Apply, Func: code.FSub},
	{Op: code.Apply, Func: code.FMax}, {Op: code.Apply, Func: code.FMin},
}

func (d *decoder) readModifyWrite(v llvm.Value) {
	operation := v.AtomicOperation()
	if operation >= len(atomicOps) || len(d.results(v)) != 1 {
		panic(unsupported(v.String()))
	}
	address, updated, width := d.scalar(v.Operand(0)), d.scalar(v.Operand(1)), d.widthOf(v)
	old := d.readScalar(address, width)
	if operation != atomicExchange {
		in := atomicOps[operation]
		in.Width, in.From, in.A, in.B = width, width, old, updated
		updated = d.compute(in)
	}
	if operation == atomicNand {
		updated = d.binary(code.Xor, width, updated, d.lowBits(width, width))
	}
	d.writeScalar(address, width, updated)
	d.define(v, old)
}
