package load

import (
	"slices"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
)

func (d *decoder) bitCast(v llvm.Value) {
	source := v.Operand(0)
	d.define(v, d.regroup(d.operands(source), d.widthOf(source), d.widthOf(v))...)
}

// regroup cuts the bits of lanes of one width into lanes of another, low bits first.
func (d *decoder) regroup(lanes []code.Operand, from, to int32) (regrouped []code.Operand) {
	switch {
	case from == to:
		return lanes
	case to%from == 0:
		for group := range slices.Chunk(lanes, int(to/from)) {
			whole := d.resize(group[0], from, to)
			for i, part := range group[1:] {
				shifted := d.binary(code.Shl, to, d.resize(part, from, to), code.Literal(uint64(i+1)*uint64(from)))
				whole = d.binary(code.Or, to, whole, shifted)
			}
			regrouped = append(regrouped, whole)
		}
	case from%to == 0:
		for _, whole := range lanes {
			for low := int32(0); low < from; low += to {
				regrouped = append(regrouped, d.resize(d.binary(code.LShr, from, whole, code.Literal(uint64(low))), from, to))
			}
		}
	default:
		total := from * int32(len(lanes))
		return d.regroup(d.regroup(lanes, from, total), total, to)
	}
	return regrouped
}

// laneIndex checks the index of a vector access, and widens it to 64 bits.
func (d *decoder) laneIndex(index llvm.Value, lanes int, message string) code.Operand {
	wide := d.resize(d.scalar(index), d.widthOf(index), 64)
	if !wide.IsLiteral() || wide.K >= uint64(lanes) {
		d.check(d.binary(code.Ult, 64, wide, code.Literal(uint64(lanes))), "bad_vector_access", message)
	}
	return wide
}

// ifLane is then when index is i, and otherwise when it is not.
func (d *decoder) ifLane(index code.Operand, i int, width int32, then, otherwise code.Operand) code.Operand {
	switch {
	case !index.IsLiteral():
		return d.choose(width, d.binary(code.Eq, 64, index, code.Literal(uint64(i))), then, otherwise)
	case index.K == uint64(i):
		return then
	default:
		return otherwise
	}
}

func (d *decoder) extractElement(v llvm.Value) {
	lanes := d.operands(v.Operand(0))
	index := d.laneIndex(v.Operand(1), len(lanes), "Out of bounds read when extracting element")
	result := lanes[0]
	for i := 1; i < len(lanes); i++ {
		result = d.ifLane(index, i, d.widthOf(v), lanes[i], result)
	}
	d.define(v, result)
}

func (d *decoder) insertElement(v llvm.Value) {
	lanes, inserted := d.operands(v.Operand(0)), d.scalar(v.Operand(1))
	index := d.laneIndex(v.Operand(2), len(lanes), "Out of bounds write when inserting element")
	d.lanewise(v, func(i int) code.Operand { return d.ifLane(index, i, d.widthOf(v), inserted, lanes[i]) })
}

func (d *decoder) shuffle(v llvm.Value) {
	lanes := slices.Concat(d.operands(v.Operand(0)), d.operands(v.Operand(1)))
	d.lanewise(v, func(i int) code.Operand {
		if source := v.ShuffleLane(i); source >= 0 {
			return lanes[source]
		}
		return code.In(code.Undefined)
	})
}

// firstLeaf is where the member that an extractvalue or insertvalue names starts among the scalars.
func (d *decoder) firstLeaf(v llvm.Value) (first int) {
	t := v.Operand(0).Type()
	for _, index := range v.Indices() {
		if t.Kind() == llvm.ArrayType {
			t = t.Element()
			first += int(index) * len(d.shape(t).leaves)
			continue
		}
		for field := range int(index) {
			first += len(d.shape(t.Field(field)).leaves)
		}
		t = t.Field(int(index))
	}
	return first
}

func (d *decoder) extractValue(v llvm.Value) {
	d.define(v, d.operands(v.Operand(0))[d.firstLeaf(v):]...)
}

func (d *decoder) insertValue(v llvm.Value) {
	leaves := slices.Clone(d.operands(v.Operand(0)))
	copy(leaves[d.firstLeaf(v):], d.operands(v.Operand(1)))
	d.define(v, leaves...)
}
