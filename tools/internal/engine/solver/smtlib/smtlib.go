// Package smtlib writes expressions in the language of SMT solvers.
package smtlib

import (
	"fmt"
	"math/bits"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/engine/expr"
)

// Name returns the name that Define gives to a node.
func Name(at int32) string { return "n" + strconv.Itoa(int(at)) }

// Define declares each input of p and defines each other node, all as bit vectors.
func Define(out *strings.Builder, p *expr.Program) {
	for i := range p.Nodes {
		n, name := &p.Nodes[i], Name(int32(i))
		if n.Op() == expr.OpInput {
			fmt.Fprintf(out, "(declare-const %s (_ BitVec 8))\n", name)
			continue
		}
		term := Term(n.Expr, Name(n.A), Name(n.B), Name(n.C))
		fmt.Fprintf(out, "(define-fun %s () (_ BitVec %d) %s)\n", name, n.Width(), term)
	}
}

// Const writes a value.
func Const(v uint64, width int) string { return fmt.Sprintf("(_ bv%d %d)", v, width) }

var functions = map[expr.Op]string{
	expr.OpConcat: "concat", expr.OpAnd: "bvand", expr.OpOr: "bvor", expr.OpXor: "bvxor",
	expr.OpAdd: "bvadd", expr.OpSub: "bvsub", expr.OpMul: "bvmul",
	expr.OpUDiv: "bvudiv", expr.OpURem: "bvurem", expr.OpSDiv: "bvsdiv", expr.OpSRem: "bvsrem",
	expr.OpShl: "bvshl", expr.OpLShr: "bvlshr", expr.OpAShr: "bvashr",
}

var predicates = map[expr.Op]string{expr.OpEq: "=", expr.OpUlt: "bvult", expr.OpSlt: "bvslt"}

// An operation overflows if its result changes when the operands are widened first.
var overflows = map[expr.Op]struct{ function, extension string }{
	expr.OpUAddOverflow: {"bvadd", "zero_extend"},
	expr.OpSAddOverflow: {"bvadd", "sign_extend"},
	expr.OpSSubOverflow: {"bvsub", "sign_extend"},
	expr.OpUMulOverflow: {"bvmul", "zero_extend"},
	expr.OpSMulOverflow: {"bvmul", "sign_extend"},
}

// Term writes the operation of e, which is not an input, on named operands.
func Term(e *expr.Expr, a, b, c string) string {
	op, width := e.Op(), e.Width()
	if op == expr.OpConst {
		return Const(e.Value(), width)
	}
	first, _, _ := e.Operands()
	from := first.Width()
	if function, ok := functions[op]; ok {
		return fmt.Sprintf("(%s %s %s)", function, a, b)
	}
	if predicate, ok := predicates[op]; ok {
		return fmt.Sprintf("(ite (%s %s %s) #b1 #b0)", predicate, a, b)
	}
	if o, ok := overflows[op]; ok {
		extra := 1
		if o.function == "bvmul" {
			extra = from
		}
		widen := fmt.Sprintf("(_ %s %d)", o.extension, extra)
		return fmt.Sprintf("(ite (= (%[1]s (%[2]s %[3]s %[4]s)) (%[2]s (%[1]s %[3]s) (%[1]s %[4]s))) #b0 #b1)", widen, o.function, a, b)
	}
	switch op {
	case expr.OpNot:
		return fmt.Sprintf("(bvnot %s)", a)
	case expr.OpExtract:
		return extract(a, int(e.Aux()), width)
	case expr.OpZExt:
		return fmt.Sprintf("((_ zero_extend %d) %s)", width-from, a)
	case expr.OpSExt:
		return fmt.Sprintf("((_ sign_extend %d) %s)", width-from, a)
	case expr.OpSelect:
		return fmt.Sprintf("(ite (= %s #b1) %s %s)", a, b, c)
	case expr.OpRead:
		size := e.Table().Len()
		cells := readTree(e, a, 0, bits.Len64(size))
		return fmt.Sprintf("(ite (bvult %s %s) %s %s)", a, Const(size, 64), cells, Const(0, width))
	}
	return floatTerm(e, from, a, b, c)
}

func extract(term string, low, width int) string {
	return fmt.Sprintf("((_ extract %d %d) %s)", low+width-1, low, term)
}

// readTree chooses among 2^level cells by the low bits of the offset.
func readTree(e *expr.Expr, offset string, start uint64, level int) string {
	if level == 0 || start >= e.Table().Len() {
		return Const(e.Table().At(start, e.Width()/8), e.Width())
	}
	low, high := readTree(e, offset, start, level-1), readTree(e, offset, start|1<<(level-1), level-1)
	if low == high {
		return low
	}
	return fmt.Sprintf("(ite (= %s #b1) %s %s)", extract(offset, level-1, 1), high, low)
}
