package sat

import "math/bits"

// Circuit builds gates for a solver. It folds constants and shares equal gates,
// and gives a gate its clauses only once a requirement depends on it.
type Circuit struct {
	Solver
	gates []gate // by variable
	index []slot // a hash table of the gates
	epoch uint32
	wires []Lit
}

type gateKind uint8

const (
	freeBit gateKind = iota
	copyGate
	andGate
	xorGate
	muxGate
	majorityGate
)

type gate struct {
	x, y, z Lit
	kind    gateKind
	emitted bool
}

type slot struct {
	epoch    uint32
	variable int32
}

// Reset empties the circuit and keeps the storage.
func (c *Circuit) Reset() {
	c.Solver.Reset()
	c.gates, c.wires = append(c.gates[:0], gate{emitted: true}), c.wires[:0]
	if c.epoch++; c.epoch == 0 || c.index == nil {
		c.index, c.epoch = make([]slot, 1<<10), 1
	}
}

// Gates returns the size of the circuit.
func (c *Circuit) Gates() int { return len(c.gates) }

// Free returns a bit that may have either value.
func (c *Circuit) Free() Lit {
	c.gates = append(c.gates, gate{})
	return c.NewVar()
}

// Bind makes a free bit equal to another literal from now on.
func (c *Circuit) Bind(free, l Lit) {
	g := &c.gates[free.variable()]
	if g.kind, g.x = copyGate, l; g.emitted {
		c.addClauses(free, *g)
	}
}

// Require makes a literal true in every solution.
func (c *Circuit) Require(l Lit) {
	c.emit(l)
	c.Add(l)
}

// Matters reports whether a requirement depends on a literal.
func (c *Circuit) Matters(l Lit) bool { return c.gates[l.variable()].emitted }

func (c *Circuit) emit(l Lit) {
	if g := &c.gates[l.variable()]; !g.emitted {
		g.emitted = true
		c.Use(l, g.kind == freeBit)
		c.addClauses(l&^1, *g)
	}
}

func (c *Circuit) addClauses(out Lit, g gate) {
	x, y, z := g.x, g.y, g.z
	c.emit(x)
	c.emit(y)
	c.emit(z)
	if g.kind == andGate {
		c.Add(out.Not(), x)
		c.Add(out.Not(), y)
		c.Add(out, x.Not(), y.Not())
		return
	}
	// Each group says when the output is true, and with the signs flipped, when it is false.
	for sign := range Lit(2) {
		switch out := out ^ sign; g.kind {
		case copyGate:
			c.Add(x.Not()^sign, out)
		case xorGate:
			c.Add(x.Not(), y^sign, out)
			c.Add(x, y.Not()^sign, out)
		case muxGate:
			c.Add(x.Not(), y.Not()^sign, out)
			c.Add(x, z.Not()^sign, out)
			c.Add(y.Not()^sign, z.Not()^sign, out)
		case majorityGate:
			c.Add(x.Not()^sign, y.Not()^sign, out)
			c.Add(x.Not()^sign, z.Not()^sign, out)
			c.Add(y.Not()^sign, z.Not()^sign, out)
		}
	}
}

func (c *Circuit) find(g *gate) *slot {
	hash := (uint64(g.x)<<42 ^ uint64(g.y)<<21 ^ uint64(g.z) ^ uint64(g.kind)<<61) * 0x9e3779b97f4a7c15
	for i := int(hash >> 36); ; i++ {
		s := &c.index[i&(len(c.index)-1)]
		if s.epoch != c.epoch {
			return s
		}
		if o := &c.gates[s.variable]; o.x == g.x && o.y == g.y && o.z == g.z && o.kind == g.kind {
			return s
		}
	}
}

// output returns the output of a gate, which it makes if it is new.
func (c *Circuit) output(kind gateKind, x, y, z Lit) Lit {
	if 2*len(c.gates) > len(c.index) {
		c.index = make([]slot, 1<<bits.Len(uint(4*len(c.gates))))
		for v := range c.gates {
			if c.gates[v].kind >= andGate {
				*c.find(&c.gates[v]) = slot{c.epoch, int32(v)}
			}
		}
	}
	c.Ticks += 3
	g := gate{x: x, y: y, z: z, kind: kind}
	s := c.find(&g)
	if s.epoch != c.epoch {
		c.gates, *s = append(c.gates, g), slot{c.epoch, c.NewVar().variable()}
	}
	return Lit(2 * s.variable)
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
	return c.output(andGate, x, y, 0)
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
	return c.output(xorGate, x, y, 0) ^ flip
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
	return c.output(muxGate, cond, then, otherwise)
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
	return c.output(majorityGate, x, y, z) ^ flip
}
