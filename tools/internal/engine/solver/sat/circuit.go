package sat

// Circuit builds gates in a solver. It folds constants and shares equal gates.
type Circuit struct {
	Solver
	gates []gate
	count int
	epoch uint32
	wires []Lit
}

type gateKind uint8

const (
	andGate gateKind = iota
	xorGate
	muxGate
	majorityGate
)

type gate struct {
	epoch   uint32
	kind    gateKind
	a, b, c Lit
	out     Lit
}

// Reset empties the circuit and keeps the storage.
func (c *Circuit) Reset() {
	c.Solver.Reset()
	c.count, c.wires = 0, c.wires[:0]
	if c.epoch++; c.epoch == 0 || c.gates == nil {
		c.gates, c.epoch = make([]gate, 1<<10), 1
	}
}

func (c *Circuit) slot(g *gate) *gate {
	hash := (uint64(g.a)<<42 ^ uint64(g.b)<<21 ^ uint64(g.c) ^ uint64(g.kind)<<62) * 0x9e3779b97f4a7c15
	for i := int(hash >> 36); ; i++ {
		s := &c.gates[i&(len(c.gates)-1)]
		if s.epoch != c.epoch || s.a == g.a && s.b == g.b && s.c == g.c && s.kind == g.kind {
			return s
		}
	}
}

// output returns the output of a gate, and whether the gate is new and needs its clauses.
func (c *Circuit) output(kind gateKind, x, y, z Lit) (Lit, bool) {
	if 2*c.count > len(c.gates) {
		old := c.gates
		c.gates = make([]gate, 2*len(old))
		for i := range old {
			if old[i].epoch == c.epoch {
				*c.slot(&old[i]) = old[i]
			}
		}
	}
	g := gate{epoch: c.epoch, kind: kind, a: x, b: y, c: z}
	s := c.slot(&g)
	if s.epoch == c.epoch {
		return s.out, false
	}
	g.out = c.NewVar()
	*s = g
	c.count++
	return g.out, true
}

// And returns x && y.
func (c *Circuit) And(x, y Lit) Lit {
	x, y = min(x, y), max(x, y)
	switch {
	case x == False || x == y.Not():
		return False
	case x == True || x == y:
		return y
	}
	out, fresh := c.output(andGate, x, y, 0)
	if fresh {
		c.Add(out.Not(), x)
		c.Add(out.Not(), y)
		c.Add(out, x.Not(), y.Not())
	}
	return out
}

// Or returns x || y.
func (c *Circuit) Or(x, y Lit) Lit { return c.And(x.Not(), y.Not()).Not() }

// Xor returns x != y.
func (c *Circuit) Xor(x, y Lit) Lit {
	flip := (x ^ y) & 1
	x, y = min(x&^1, y&^1), max(x&^1, y&^1)
	switch x {
	case y:
		return False ^ flip
	case True:
		return y.Not() ^ flip
	}
	out, fresh := c.output(xorGate, x, y, 0)
	if fresh {
		c.Add(out.Not(), x, y)
		c.Add(out.Not(), x.Not(), y.Not())
		c.Add(out, x.Not(), y)
		c.Add(out, x, y.Not())
	}
	return out ^ flip
}

// Mux returns then if cond is true, and otherwise if not.
func (c *Circuit) Mux(cond, then, otherwise Lit) Lit {
	if cond&1 != 0 {
		cond, then, otherwise = cond.Not(), otherwise, then
	}
	switch {
	case cond == True || then == otherwise:
		return then
	case then == True || then == cond:
		return c.Or(cond, otherwise)
	case then == False || then == cond.Not():
		return c.And(cond.Not(), otherwise)
	case otherwise == True || otherwise == cond.Not():
		return c.Or(cond.Not(), then)
	case otherwise == False || otherwise == cond:
		return c.And(cond, then)
	case then == otherwise.Not():
		return c.Xor(cond, otherwise)
	}
	out, fresh := c.output(muxGate, cond, then, otherwise)
	if fresh {
		c.Add(cond.Not(), then.Not(), out)
		c.Add(cond.Not(), then, out.Not())
		c.Add(cond, otherwise.Not(), out)
		c.Add(cond, otherwise, out.Not())
		c.Add(then.Not(), otherwise.Not(), out)
		c.Add(then, otherwise, out.Not())
	}
	return out
}

// Majority is true if at least two of its inputs are.
func (c *Circuit) Majority(x, y, z Lit) Lit {
	x, y, z = min(x, y, z), x^y^z^min(x, y, z)^max(x, y, z), max(x, y, z)
	switch {
	case x == y || y == z:
		return y
	case x == y.Not():
		return z
	case y == z.Not():
		return x
	case x == True:
		return c.Or(y, z)
	case x == False:
		return c.And(y, z)
	}
	flip := x & 1
	x, y, z = x^flip, y^flip, z^flip
	out, fresh := c.output(majorityGate, x, y, z)
	if fresh {
		for _, pair := range [...][2]Lit{{x, y}, {x, z}, {y, z}} {
			c.Add(pair[0].Not(), pair[1].Not(), out)
			c.Add(pair[0], pair[1], out.Not())
		}
	}
	return out ^ flip
}
