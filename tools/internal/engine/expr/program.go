package expr

// Program is a set of expressions of at most 64 bits laid out flat, each
// distinct node once and after its operands. The zero value is empty.
type Program struct {
	Nodes  []Node
	Values []uint64 // by node; constants are filled in, and inputs are the caller's to set
	Inputs []int32  // the input nodes, in order of first use
	index  Memo
}

// Node is an expression with the positions of its operands. An absent operand
// is node 0, which is the constant False.
type Node struct {
	*Expr
	A, B, C int32
}

// Reset empties p and keeps its storage.
func (p *Program) Reset() {
	p.Nodes, p.Values, p.Inputs = p.Nodes[:0], p.Values[:0], p.Inputs[:0]
	p.index.Reset()
}

// Add lays out e and returns its position.
func (p *Program) Add(e *Expr) int32 {
	if len(p.Nodes) == 0 {
		p.add(False)
	}
	return p.add(e)
}

func (p *Program) add(e *Expr) int32 {
	if at, ok := p.index.Get(e.hash); ok {
		return at
	}
	node := Node{Expr: e}
	if e.a != nil {
		node.A = p.add(e.a)
		if e.b != nil {
			node.B = p.add(e.b)
			if e.c != nil {
				node.C = p.add(e.c)
			}
		}
	}
	at := int32(len(p.Nodes))
	p.Nodes, p.Values = append(p.Nodes, node), append(p.Values, e.aux)
	p.index.Put(e.hash, at)
	if e.op == OpInput {
		p.Inputs = append(p.Inputs, at)
	}
	return at
}

// Run computes every node from the values of the inputs.
func (p *Program) Run() {
	values := p.Values
	for i := range p.Nodes {
		if n := &p.Nodes[i]; n.op > OpInput {
			values[i] = n.Compute(values[n.A], values[n.B], values[n.C])
		}
	}
}
