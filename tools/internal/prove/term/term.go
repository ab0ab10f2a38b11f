// Package term builds formulas of linear integer arithmetic, and has Z3 decide them.
//
// Integers here are mathematical. A machine word is any integer that is congruent to it, and Wrap
// picks the one that a signed or unsigned reading gives. Every integer term knows bounds that hold
// for all values of its variables, so most wrapping folds away before Z3 sees it. This package is
// part of what a proof trusts.
package term

import (
	"math/big"
	"strconv"
)

// Op is a term's operation.
type Op uint8

// The operations. Those from True on give truth values, and the others integers.
const (
	Sum      Op = iota // Const plus each of Args times its factor; a constant has no Args
	Unknown            // the value of the free function Name at Args, between Low and High
	Choice             // Args[1] if Args[0] holds, or else Args[2]
	Quotient           // Args[0] divided by Const, rounded down
	Wrapped            // Args[0] plus the multiple of Const that puts it between Low and High
	True
	Flag     // the free predicate Name at Args
	Negative // Args[0] <= 0
	Zero     // Args[0] == 0
	Negation
	Conjunction
)

// A Term is immutable, but for its facts. Equal terms of one Table are one pointer.
type Term struct {
	Op        Op
	Name      string
	Args      []*Term
	Factors   []*big.Int
	Const     *big.Int
	Low, High *big.Int
	// Facts hold by the meaning of an Unknown or a Flag. A query that mentions it gets them too.
	Facts []*Term

	id     int
	leaves int // of a tree of choices between constants; 0 for anything else
	table  *Table
}

// A Table makes terms.
type Table struct {
	True, False *Term

	terms map[string]*Term
	names int
	key   []byte
}

// NewTable returns an empty table.
func NewTable() *Table {
	t := &Table{terms: map[string]*Term{}}
	t.True = t.intern(Term{Op: True})
	t.False = t.True.Not()
	return t
}

// Len is the number of terms made.
func (t *Table) Len() int { return len(t.terms) }

func (t *Table) intern(x Term) *Term {
	key := append(append(t.key[:0], byte(x.Op)), x.Name...)
	for _, arg := range x.Args {
		key = strconv.AppendInt(append(key, ' '), int64(arg.id), 32)
	}
	for _, factor := range x.Factors {
		key = appendNumber(append(key, '*'), factor)
	}
	for _, n := range [...]*big.Int{x.Const, x.Low, x.High} {
		if key = append(key, '/'); n != nil {
			key = appendNumber(key, n)
		}
	}
	t.key = key
	if known := t.terms[string(key)]; known != nil {
		return known
	}
	made := x
	made.id, made.table = len(t.terms), t
	t.terms[string(key)] = &made
	return &made
}

func appendNumber(key []byte, n *big.Int) []byte {
	if n.IsInt64() {
		return strconv.AppendInt(key, n.Int64(), 16)
	}
	return n.Append(key, 16)
}

// NewName returns a name that no term has yet.
func (t *Table) NewName() string {
	t.names++
	return "u" + strconv.Itoa(t.names)
}

// Apply is the value of a free function, about which only its bounds are known.
func (t *Table) Apply(name string, low, high *big.Int, args ...*Term) *Term {
	if low.Cmp(high) == 0 {
		return t.Big(low)
	}
	return t.intern(Term{Op: Unknown, Name: name, Args: args, Low: low, High: high})
}

// Fresh is any integer from low to high.
func (t *Table) Fresh(low, high *big.Int) *Term { return t.Apply(t.NewName(), low, high) }

// Test is the value of a free predicate.
func (t *Table) Test(name string, args ...*Term) *Term {
	return t.intern(Term{Op: Flag, Name: name, Args: args})
}

// Bool is a constant truth value.
func (t *Table) Bool(b bool) *Term {
	if b {
		return t.True
	}
	return t.False
}

// IsTrue and IsFalse say whether a formula has folded to a constant.
func (x *Term) IsTrue() bool  { return x == x.table.True }
func (x *Term) IsFalse() bool { return x == x.table.False }

// Not is the negation.
func (x *Term) Not() *Term {
	if x.Op == Negation {
		return x.Args[0]
	}
	return x.table.intern(Term{Op: Negation, Args: []*Term{x}})
}

// Opposes says whether one formula is written as the other's negation.
func (x *Term) Opposes(y *Term) bool {
	return x.Op == Negation && x.Args[0] == y || y.Op == Negation && y.Args[0] == x
}

// And is the conjunction.
func (x *Term) And(y *Term) *Term {
	switch {
	case x.IsFalse() || y.IsTrue() || x == y:
		return x
	case y.IsFalse() || x.IsTrue():
		return y
	case x.Opposes(y):
		return x.table.False
	case x.id > y.id:
		x, y = y, x
	}
	return x.table.intern(Term{Op: Conjunction, Args: []*Term{x, y}})
}

// Or is the disjunction.
func (x *Term) Or(y *Term) *Term { return x.Not().And(y.Not()).Not() }

// Implies is the implication.
func (x *Term) Implies(y *Term) *Term { return x.Not().Or(y) }

// Pick is a where x holds, and b elsewhere. They are both integers or both formulas.
func (x *Term) Pick(a, b *Term) *Term {
	switch {
	case x.IsTrue() || a == b:
		return a
	case x.IsFalse():
		return b
	case x.Op == Negation:
		return x.Args[0].Pick(b, a)
	case a.Op < True:
		return x.choose(a, b)
	case a.IsTrue():
		return x.Or(b)
	case b.IsTrue():
		return x.Implies(a)
	}
	return x.And(a).Or(x.Not().And(b))
}

// Bit is 1 where x holds, and 0 elsewhere.
func (x *Term) Bit() *Term { return x.Pick(x.table.Int(1), x.table.Int(0)) }

// Walk visits x and all that it is made of, once each and operands first. It skips what is in seen.
func (x *Term) Walk(seen map[*Term]bool, visit func(*Term)) {
	if seen[x] {
		return
	}
	seen[x] = true
	for _, arg := range x.Args {
		arg.Walk(seen, visit)
	}
	visit(x)
}
