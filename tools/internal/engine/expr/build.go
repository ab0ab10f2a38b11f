package expr

import (
	"fmt"
	"sync/atomic"
)

const (
	constantBits = 12
	builtBits    = 15
	maxSize      = 1 << 30
)

// The tables that share nodes. Each slot holds the last value that fell in it.
var (
	constants  [1 << constantBits]atomic.Pointer[Expr]
	inputNodes [1 << 12]atomic.Pointer[Expr]
	built      [1 << builtBits]atomic.Pointer[building]
)

// building remembers what a request folded to.
type building struct {
	hash      Hash
	narrowing uint64
	result    *Expr
}

func recall(hash Hash, narrowing uint64) *Expr {
	b := built[(hash.Lo^narrowing)%(1<<builtBits)].Load()
	if b != nil && b.hash == hash && b.narrowing == narrowing {
		return b.result
	}
	return nil
}

func remember(hash Hash, narrowing uint64, result *Expr) *Expr {
	built[(hash.Lo^narrowing)%(1<<builtBits)].Store(&building{hash, narrowing, result})
	return result
}

// apply returns the folded form of an operation on operands of at most 64 bits.
func apply(op Op, width int, aux uint64, table *Table, a, b, c *Expr) *Expr {
	hash, narrowing, inputs := headHash(op, width, aux).Mix(a.hash.Lo, a.hash.Hi), a.narrowing, a.inputs
	if b != nil {
		hash = hash.Mix(b.hash.Lo, b.hash.Hi)
		narrowing = narrowing*0x9e3779b97f4a7c15 + b.narrowing
		inputs |= b.inputs
	}
	if c != nil {
		hash = hash.Mix(c.hash.Lo, c.hash.Hi)
		narrowing = narrowing*0x9e3779b97f4a7c15 + c.narrowing
		inputs |= c.inputs
	}
	if table != nil {
		hash = hash.Mix(table.hash.Lo, table.hash.Hi)
	}
	if narrowing != 0 {
		narrowing = hash.Mix(narrowing, 0).Lo
	}
	if inputs == 0 && width <= 64 {
		e := Expr{op: op, width: int32(width), aux: aux, table: table, a: a}
		return Const(e.Compute(a.aux, auxOf(b), auxOf(c)), width)
	}
	if e := recall(hash, narrowing); e != nil {
		return e
	}
	e := &Expr{
		op: op, width: int32(width), aux: aux, table: table, a: a, b: b, c: c,
		hash: hash, narrowing: narrowing, inputs: inputs, first: a.first, last: a.last, size: min(a.size+1, maxSize), depth: a.depth + 1,
	}
	for _, operand := range [...]*Expr{b, c} {
		if operand != nil {
			e.first, e.last = min(e.first, operand.first), max(e.last, operand.last)
			e.size, e.depth = min(e.size+operand.size, maxSize), max(e.depth, operand.depth+1)
		}
	}
	if width > 64 {
		return remember(hash, narrowing, e)
	}
	e.facts = e.Transfer(&a.facts, factsOf(b), factsOf(c))
	if op == OpSelect && a.op >= OpEq && a.op <= OpSlt {
		e.facts = guardedFacts(e)
	}
	if e.facts.IsExact() {
		return remember(hash, narrowing, Const(e.facts.UMin, width))
	}
	if e.TooDeep() {
		return remember(hash, narrowing, e)
	}
	if folded := fold(e); folded != nil {
		if narrowing != 0 {
			folded = Narrow(folded, &e.facts)
		}
		e = folded
	}
	return remember(hash, narrowing, e)
}

func auxOf(e *Expr) uint64 {
	if e == nil {
		return 0
	}
	return e.aux
}

func factsOf(e *Expr) *Facts {
	if e == nil {
		return nil
	}
	return &e.facts
}

// Narrow returns e with facts that hold on some path. What is built from the
// result folds with those facts, and equals the unfolded form only on that path.
func Narrow(e *Expr, facts *Facts) *Expr {
	if facts.Covers(&e.facts) {
		return e
	}
	met, ok := e.facts.Meet(facts, e.Width())
	if !ok {
		return e
	}
	if met.IsExact() {
		return Const(met.UMin, e.Width())
	}
	digest := e.hash.Mix(e.narrowing, met.Zeros).Mix(met.Ones, met.UMin).Mix(met.UMax, uint64(met.SMin))
	narrowing := digest.Mix(uint64(met.SMax), 0).Lo
	if known := recall(digest, narrowing); known != nil {
		return known
	}
	narrowed := *e
	narrowed.facts, narrowed.narrowing = met, narrowing
	return remember(digest, narrowing, &narrowed)
}

// With returns the operation of e on other operands of the same widths.
func (e *Expr) With(a, b, c *Expr) *Expr {
	if e.op.commutes() {
		a, b = ordered(a, b)
	}
	return apply(e.op, e.Width(), e.aux, e.table, a, b, c)
}

func (op Op) commutes() bool {
	const set = 1<<OpAnd | 1<<OpOr | 1<<OpXor | 1<<OpAdd | 1<<OpMul | 1<<OpEq |
		1<<OpUAddOverflow | 1<<OpSAddOverflow | 1<<OpUMulOverflow | 1<<OpSMulOverflow
	return uint64(set)>>op&1 != 0
}

// ordered puts a constant last, and otherwise the earlier inputs first: unlike
// an order by hash, that one survives moving the inputs, so caches can match.
func ordered(a, b *Expr) (*Expr, *Expr) {
	swap := a.first > b.first
	if a.first == b.first {
		swap = a.size < b.size || a.size == b.size && a.hash.Lo > b.hash.Lo
	}
	if swap {
		return b, a
	}
	return a, b
}

func unary(op Op, width int, a *Expr) *Expr { return apply(op, width, 0, nil, a, nil, nil) }

func binary(op Op, a, b *Expr) *Expr {
	if a.width != b.width {
		panic(fmt.Sprintf("expr: %v of widths %d and %d", op, a.width, b.width))
	}
	if a.width > 64 {
		return wideBinary(op, a, b)
	}
	if op.commutes() {
		a, b = ordered(a, b)
	}
	width := a.Width()
	if op >= OpEq && op <= OpSMulOverflow {
		width = 1
	}
	return apply(op, width, 0, nil, a, b, nil)
}
