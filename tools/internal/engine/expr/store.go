package expr

import (
	"fmt"
	"slices"
)

// A StoredNode is a node of a Program as it is saved. An input's Aux is its position among the inputs.
type StoredNode struct {
	Op       string  `json:"op"`
	Width    int     `json:"width"`
	Aux      uint64  `json:"aux,omitempty"`
	Operands []int32 `json:"operands,omitempty"`
	Table    []byte  `json:"table,omitempty"`
}

// Store lists the nodes, each after its operands.
func (p *Program) Store() []StoredNode {
	stored := make([]StoredNode, len(p.Nodes))
	inputs := uint64(0)
	for i, n := range p.Nodes {
		stored[i] = StoredNode{Op: n.op.String(), Width: n.Width(), Aux: n.aux}
		for j, operand := range [...]*Expr{n.a, n.b, n.c} {
			if operand != nil {
				stored[i].Operands = append(stored[i].Operands, [...]int32{n.A, n.B, n.C}[j])
			}
		}
		switch n.op {
		case OpInput:
			stored[i].Aux = inputs
			inputs++
		case OpRead:
			stored[i].Table = n.table.data[:n.table.Len()]
		}
	}
	return stored
}

// Restore builds the expression of each node that Store listed.
func Restore(stored []StoredNode) ([]*Expr, error) {
	built := make([]*Expr, len(stored))
	for i, n := range stored {
		op := slices.Index(opNames, n.Op)
		isLater := func(operand int32) bool { return operand < 0 || int(operand) >= i }
		if op < 0 || n.Width < 1 || n.Width > 64 || len(n.Operands) > 3 || slices.ContainsFunc(n.Operands, isLater) ||
			(len(n.Operands) == 0) != (Op(op) <= OpInput) {
			return nil, fmt.Errorf("node %d is no expression", i)
		}
		var operands [3]*Expr
		for j, operand := range n.Operands {
			operands[j] = built[operand]
		}
		switch model := (Expr{op: Op(op), width: int32(n.Width), aux: n.Aux}); model.op {
		case OpConst:
			built[i] = Const(n.Aux, n.Width)
		case OpInput:
			built[i] = Input(uint32(n.Aux))
		case OpRead:
			built[i] = NewTable(n.Table).Read(operands[0], n.Width/8)
		default:
			built[i] = model.With(operands[0], operands[1], operands[2])
		}
	}
	return built, nil
}
