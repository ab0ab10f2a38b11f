// Package expr builds the bit-vector expressions of symbolic execution.
//
// An expression is an immutable node over input bytes. Booleans have width 1,
// and floats are their IEEE bit patterns. Constructors fold as they build, and
// every node carries the known bits and ranges of its value. Operations wider
// than 64 bits are split into words, so only a concatenation is ever wider.
//
// Identity is a 128-bit structural hash. Nodes are shared through a fixed-size
// table that all goroutines use without locks. The table forgets, which keeps
// memory flat; no result depends on what it holds. Compare with Same, not ==.
package expr

import (
	"fmt"
	"math"
	"strings"
)

// Op is the operation of a node.
type Op uint8

// The operations. Division by zero and long shifts mean what SMT-LIB says.
const (
	OpConst Op = iota
	OpInput
	OpConcat
	OpExtract
	OpZExt
	OpSExt
	OpSelect
	OpRead
	OpNot
	OpAnd
	OpOr
	OpXor
	OpAdd
	OpSub
	OpMul
	OpUDiv
	OpURem
	OpSDiv
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpEq
	OpUlt
	OpSlt
	OpUAddOverflow
	OpSAddOverflow
	OpSSubOverflow
	OpUMulOverflow
	OpSMulOverflow
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFRem
	OpFMA
	OpFSqrt
	OpFRound
	OpFSeries
	OpFPow
	OpFAtan2
	OpFResize
	OpFToSI
	OpSIToF
	OpUIToF
)

var opNames = strings.Fields(`const input concat extract zext sext select read not and or xor
	add sub mul udiv urem sdiv srem shl lshr ashr eq ult slt uaddo saddo ssubo umulo smulo
	fadd fsub fmul fdiv frem fma fsqrt fround fseries fpow fatan2 fresize ftosi sitof uitof`)

func (op Op) String() string { return opNames[op] }

// IsFloat reports whether op needs floating-point arithmetic.
func (op Op) IsFloat() bool { return op >= OpFAdd }

// Expr is an immutable expression.
type Expr struct {
	op      Op
	width   int32
	aux     uint64
	a, b, c *Expr
	hash    Hash
	// narrowing identifies the path facts given to this node or to those below
	// it by Narrow. It is 0 when there are none, and is no part of the hash.
	narrowing   uint64
	inputs      uint64 // bit id%64 is set for each input below
	first, last uint32 // the least and greatest input id below
	size        uint32 // nodes as a tree, saturating
	depth       uint32
	table       *Table
	facts       Facts
}

// The two booleans.
var (
	False = newConst(0, 1)
	True  = newConst(1, 1)
)

// Op returns the node's operation.
func (e *Expr) Op() Op { return e.op }

// Width returns the number of bits.
func (e *Expr) Width() int { return int(e.width) }

// Operands returns the operands; those that the operation lacks are nil.
func (e *Expr) Operands() (a, b, c *Expr) { return e.a, e.b, e.c }

// Aux returns a constant's value, an input's id, an extract's low bit, a rounding mode or which series it is.
func (e *Expr) Aux() uint64 { return e.aux }

// Table returns the table of an OpRead.
func (e *Expr) Table() *Table { return e.table }

// IsConst reports whether e depends on no input.
func (e *Expr) IsConst() bool { return e.inputs == 0 }

// Value returns the low 64 bits of a constant.
func (e *Expr) Value() uint64 {
	if e.width > 64 {
		return e.b.aux
	}
	return e.aux
}

// Hash returns the structural identity of e.
func (e *Expr) Hash() Hash { return e.hash }

// Facts returns what is known of an expression of at most 64 bits. Do not change it.
func (e *Expr) Facts() *Facts { return &e.facts }

// InputMask has bit id%64 set for each input that e depends on.
func (e *Expr) InputMask() uint64 { return e.inputs }

// OnlyInput returns the input that e depends on, if there is exactly one.
func (e *Expr) OnlyInput() (id uint32, ok bool) { return e.first, e.first == e.last }

// Size returns the number of nodes that e has as a tree, up to about 2^30.
func (e *Expr) Size() int { return int(e.size) }

// MaxDepth is the greatest depth to which it is safe to recurse.
const MaxDepth = 200_000

// TooDeep reports whether e is nested more deeply than MaxDepth. Such an expression is not folded.
func (e *Expr) TooDeep() bool { return e.depth > MaxDepth }

// Same reports whether a and b have the same structure.
func Same(a, b *Expr) bool { return a.hash == b.hash }

// Const returns the low bits of v as a constant, extended with zeros.
func Const(v uint64, width int) *Expr {
	switch {
	case width == 1:
		return Bool(v&1 != 0)
	case width > 64:
		return ZExt(Const(v, 64), width)
	}
	v &= Mask(width)
	slot := &constants[(v+uint64(width)<<40)*0x9e3779b97f4a7c15>>(64-constantBits)]
	if e := slot.Load(); e != nil && e.aux == v && int(e.width) == width {
		return e
	}
	e := newConst(v, width)
	slot.Store(e)
	return e
}

func newConst(v uint64, width int) *Expr {
	return &Expr{
		op: OpConst, width: int32(width), aux: v, hash: headHash(OpConst, width, v),
		first: math.MaxUint32, size: 1, facts: Exactly(v, width),
	}
}

// Bool returns True or False.
func Bool(b bool) *Expr {
	if b {
		return True
	}
	return False
}

// Input returns the symbolic byte with the given id.
func Input(id uint32) *Expr {
	slot := &inputNodes[id%uint32(len(inputNodes))]
	if e := slot.Load(); e != nil && e.first == id {
		return e
	}
	e := &Expr{
		op: OpInput, width: 8, aux: uint64(id), hash: headHash(OpInput, 8, uint64(id)),
		inputs: 1 << (id % 64), first: id, last: id, size: 1, facts: Anything(8),
	}
	slot.Store(e)
	return e
}

// Mask returns a word whose low width bits are set.
func Mask(width int) uint64 { return math.MaxUint64 >> (uint(64-width) & 127) }

// Signed reads the low width bits of v as two's complement.
func Signed(v uint64, width int) int64 {
	shift := uint(64-width) & 63
	return int64(v<<shift) >> shift
}

func (e *Expr) is(v uint64) bool { return e.op == OpConst && e.aux == v }

func (e *Expr) isAllOnes() bool { return e.is(Mask(e.Width())) }

// String renders e for debugging, leaving out what lies deep.
func (e *Expr) String() string {
	var out strings.Builder
	e.format(&out, 8)
	return out.String()
}

func (e *Expr) format(out *strings.Builder, depth int) {
	switch {
	case e.op == OpConst:
		fmt.Fprintf(out, "%#x", e.aux)
	case e.op == OpInput:
		fmt.Fprintf(out, "in%d", e.aux)
	case depth == 0:
		out.WriteString("…")
	default:
		fmt.Fprintf(out, "(%v.%d", e.op, e.width)
		if e.op == OpExtract || e.op == OpFRound {
			fmt.Fprintf(out, "@%d", e.aux)
		}
		for _, operand := range [...]*Expr{e.a, e.b, e.c} {
			if operand != nil {
				out.WriteByte(' ')
				operand.format(out, depth-1)
			}
		}
		out.WriteByte(')')
	}
}
