package solver

import (
	"slices"

	"rules_hunt/tools/internal/engine/expr"
)

// linearizer finds contradictions among sums and differences, such as the bounds
// checks of a decoder. Where the facts show how often an operation wraps, it
// is an operation on plain integers, and comparisons become inequalities.
type linearizer struct {
	inequalities
	pr        *problem
	decided   []int32 // the comparisons and overflow tests whose outcome is known
	sums      []row   // the readings met so far, as sums of unknowns
	position  []int32 // by reading: 1 + its place in sums, or -1 if it has none
	unknowns  int
	quotients [maxUnknowns]division // by unknown
	opened    bool                  // some sum is more than one unknown
}

// division names the quotient of a node by a constant.
type division struct {
	dividend int32
	divisor  int64
}

// reading is a node taken as an unsigned or as a signed number.
type reading struct {
	at     int32
	signed bool
}

func (l *linearizer) contradicts(pr *problem) bool {
	l.pr, l.decided, l.steps = pr, l.decided[:0], uint64(len(pr.Nodes))
	for at := range pr.Nodes {
		if op := pr.Nodes[at].Op(); op >= expr.OpEq && op <= expr.OpSMulOverflow && pr.facts[at].IsExact() && pr.slot[at] < 0 {
			l.decided = append(l.decided, int32(at))
		}
	}
	// That two values differ is no inequality, so for the newest constraint both orders are tried.
	if newest := &pr.Nodes[pr.roots[0]]; newest.Op() == expr.OpNot && pr.Nodes[newest.A].Op() == expr.OpEq {
		if a, b := pr.Nodes[newest.A].A, pr.Nodes[newest.A].B; l.refuteWith(a, b) {
			return l.refuteWith(b, a)
		}
		return false
	}
	return l.refuteWith(0, 0)
}

// refuteWith also assumes that one node is less than another, unless they are the same.
func (l *linearizer) refuteWith(lesser, greater int32) bool {
	pr := l.pr
	l.position = resized(l.position, 2*len(pr.Nodes))
	clear(l.position)
	clear(l.quotients[:])
	l.rows, l.sums, l.unknowns, l.opened, l.impossible = l.rows[:0], l.sums[:0], 0, false, false
	if lesser != greater {
		l.order(lesser, greater, l.prefersSigned(lesser, true), 1)
	}
	for _, at := range l.decided {
		n, holds := &pr.Nodes[at], pr.facts[at].UMin == 1
		switch op := n.Op(); {
		case op == expr.OpEq && holds:
			signed := l.prefersSigned(n.A, true)
			l.order(n.A, n.B, signed, 0)
			l.order(n.B, n.A, signed, 0)
		case op != expr.OpUlt && op != expr.OpSlt:
		case holds:
			l.order(n.A, n.B, op == expr.OpSlt, 1)
		default:
			l.order(n.B, n.A, op == expr.OpSlt, 0)
		}
	}
	return l.opened && l.refute()
}

// order adds a + gap <= b.
func (l *linearizer) order(a, b int32, signed bool, gap int64) {
	x, okA := l.sum(reading{a, signed})
	y, okB := l.sum(reading{b, signed})
	if difference, ok := combine(1, &y, -1, &x); ok && okA && okB {
		difference.constant = difference.constant.minus(fromSigned(gap))
		l.add(difference)
	}
}

// prefersSigned says which reading of a node has the narrower range.
func (l *linearizer) prefersSigned(at int32, tie bool) bool {
	f := &l.pr.facts[at]
	if signed, unsigned := uint64(f.SMax-f.SMin), f.UMax-f.UMin; min(signed, unsigned) < max(signed, unsigned)/2 {
		return signed < unsigned
	}
	return tie
}

func (l *linearizer) bounds(r reading) (lo, hi int128) {
	f := &l.pr.facts[r.at]
	if r.signed {
		return fromSigned(f.SMin), fromSigned(f.SMax)
	}
	return fromUnsigned(f.UMin), fromUnsigned(f.UMax)
}

// sum expresses a reading in unknowns, or returns false if there are too many of them.
func (l *linearizer) sum(r reading) (sum row, ok bool) {
	lo, hi := l.bounds(r)
	// A sum that must have one value is still opened, for what that says of its operands.
	if n := &l.pr.Nodes[r.at]; lo == hi && (l.pr.facts[n.A].IsExact() && l.pr.facts[n.B].IsExact() || !l.isSum(n)) {
		return row{constant: lo}, true
	}
	if f := &l.pr.facts[r.at]; r.signed && (f.SMin >= 0 || f.SMax < 0) {
		sum, ok = l.sum(reading{r.at, false})
		sum.constant = sum.constant.plus(lo.minus(fromUnsigned(f.UMin)))
		return sum, ok
	}
	position := &l.position[2*r.at]
	if r.signed {
		position = &l.position[2*r.at+1]
	}
	if *position == 0 {
		*position, l.steps = -1, l.steps+30
		if sum, ok = l.open(r); !ok && l.unknowns < maxUnknowns {
			sum, ok = row{}, true
			sum.coefficients[l.unknowns] = 1
			l.unknowns++
			l.bound(&sum, lo, hi)
		}
		if ok {
			l.sums = append(l.sums, sum)
			*position = int32(len(l.sums))
		}
	}
	if *position < 0 {
		return row{}, false
	}
	return l.sums[*position-1], true
}

func (l *linearizer) bound(sum *row, lo, hi int128) {
	if above, ok := combine(1, sum, -1, &row{constant: lo}); ok {
		l.add(above)
	}
	if below, ok := combine(-1, sum, 1, &row{constant: hi}); ok {
		l.add(below)
	}
}

// weights returns i and j such that a node equals i*a + j*b modulo 2^width, or zeros.
func (l *linearizer) weights(n *expr.Node) (a, b int32, i, j int64) {
	other, width := &l.pr.facts[n.B], n.Width()
	switch op := n.Op(); {
	case op == expr.OpAdd:
		return n.A, n.B, 1, 1
	case op == expr.OpSub:
		return n.A, n.B, 1, -1
	case op == expr.OpZExt, op == expr.OpSExt, op == expr.OpExtract && n.Aux() == 0:
		return n.A, 0, 1, 0
	case op == expr.OpMul && other.IsExact() && -maxCoefficient < other.SMin && other.SMin < maxCoefficient:
		return n.A, 0, other.SMin, 0
	case op == expr.OpShl && other.IsExact() && other.UMin < uint64(min(width, 24)):
		return n.A, 0, 1 << other.UMin, 0
	case op == expr.OpSelect && l.pr.facts[n.A].UMin == 1:
		return n.B, 0, 1, 0
	case op == expr.OpSelect && l.pr.facts[n.A].UMax == 0:
		return n.C, 0, 1, 0
	}
	return 0, 0, 0, 0
}

func (l *linearizer) isSum(n *expr.Node) bool {
	_, _, weight, _ := l.weights(n)
	return weight != 0 || n.Op() == expr.OpUDiv || n.Op() == expr.OpURem
}

// open expresses a reading by its operands, if it is known how often the operation wraps.
func (l *linearizer) open(r reading) (row, bool) {
	n := &l.pr.Nodes[r.at]
	if op := n.Op(); (op == expr.OpUDiv || op == expr.OpURem) && !r.signed {
		return l.divide(r.at)
	}
	a, b, i, j := l.weights(n)
	if i == 0 {
		return row{}, false
	}
	// A value that is not negative has one reading, so a test of either kind will do.
	signed := r.signed || l.pr.facts[r.at].SMin >= 0 && l.cannotWrap(n, true)
	x, y := reading{a, signed}, reading{b, signed}
	exact := l.cannotWrap(n, signed)
	if op := n.Op(); op == expr.OpZExt || op == expr.OpSExt {
		x.signed = op == expr.OpSExt
	} else if !exact {
		x.signed, y.signed = l.prefersSigned(a, r.signed), l.prefersSigned(b, r.signed)
	}
	xLo, xHi := l.scaledBounds(x, i)
	yLo, yHi := l.scaledBounds(y, j)
	lo, hi := l.bounds(r)
	// The reading is the plain sum plus a multiple of 2^width, which must be the only one that fits.
	var shift int128
	if !exact {
		shift = hi.minus(xLo).minus(yLo).floorTo(n.Width())
		if next := shift.minus(fromUnsigned(expr.Mask(n.Width()))).minus(fromUnsigned(1)); !next.less(lo.minus(xHi).minus(yHi)) {
			return row{}, false
		}
	}
	xSum, okX := l.sum(x)
	ySum, okY := l.sum(y)
	sum, ok := combine(i, &xSum, j, &ySum)
	if !ok || !okX || !okY {
		return row{}, false
	}
	sum.constant, l.opened = sum.constant.plus(shift), true
	if xLo.plus(yLo).plus(shift).less(lo) || hi.less(xHi.plus(yHi).plus(shift)) {
		l.bound(&sum, lo, hi)
	}
	return sum, true
}

// divide expresses a quotient or remainder by a constant. The two share an unknown.
func (l *linearizer) divide(at int32) (row, bool) {
	n := &l.pr.Nodes[at]
	divisor := &l.pr.facts[n.B]
	if !divisor.IsExact() || divisor.UMin == 0 || divisor.UMin >= maxCoefficient {
		return row{}, false
	}
	dividend, ok := l.sum(reading{n.A, false})
	d := division{n.A, int64(divisor.UMin)}
	unknown := slices.Index(l.quotients[:], d)
	if unknown < 0 {
		unknown = l.unknowns
	}
	if !ok || unknown == maxUnknowns {
		return row{}, false
	}
	l.quotients[unknown], l.unknowns, l.opened = d, max(l.unknowns, unknown+1), true
	var result row
	result.coefficients[unknown] = 1
	remainder, ok := combine(1, &dividend, -d.divisor, &result)
	if !ok {
		return row{}, false
	}
	l.bound(&remainder, int128{}, fromSigned(d.divisor-1))
	if n.Op() == expr.OpURem {
		result = remainder
	}
	lo, hi := l.bounds(reading{at, false})
	l.bound(&result, lo, hi)
	return result, true
}

func (l *linearizer) scaledBounds(r reading, k int64) (lo, hi int128) {
	if lo, hi = l.bounds(r); k < 0 {
		lo, hi = hi, lo
	}
	return lo.times(k), hi.times(k)
}

// cannotWrap reports whether the program has tested that a sum or difference fits.
func (l *linearizer) cannotWrap(n *expr.Node, signed bool) bool {
	var test expr.Op
	switch op := n.Op(); {
	case op == expr.OpAdd && signed:
		test = expr.OpSAddOverflow
	case op == expr.OpAdd:
		test = expr.OpUAddOverflow
	case op == expr.OpSub && signed:
		test = expr.OpSSubOverflow
	case op == expr.OpSub:
		test = expr.OpUlt
	default:
		return false
	}
	return slices.ContainsFunc(l.decided, func(at int32) bool {
		t, holds := &l.pr.Nodes[at], l.pr.facts[at].UMin == 1
		return t.Op() == test && (!holds && t.A == n.A && t.B == n.B || holds && test == expr.OpUlt && t.A == n.B && t.B == n.A)
	})
}
