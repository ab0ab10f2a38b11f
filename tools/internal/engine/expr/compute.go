package expr

import "math/bits"

// Compute applies the operation of e, which has operands and at most 64 bits, to values.
func (e *Expr) Compute(a, b, c uint64) uint64 {
	width := int(e.a.width)
	mask := Mask(int(e.width))
	switch e.op {
	case OpConcat:
		return a<<(uint(e.width-e.a.width)&63) | b
	case OpExtract:
		return a >> (e.aux & 63) & mask
	case OpZExt:
		return a
	case OpSExt:
		return uint64(Signed(a, width)) & mask
	case OpSelect:
		if a != 0 {
			return b
		}
		return c
	case OpRead:
		return e.table.At(a, int(e.width)/8)
	case OpNot:
		return a ^ mask
	case OpAnd:
		return a & b
	case OpOr:
		return a | b
	case OpXor:
		return a ^ b
	case OpAdd:
		return (a + b) & mask
	case OpSub:
		return (a - b) & mask
	case OpMul:
		return a * b & mask
	case OpUDiv:
		if b == 0 {
			return mask
		}
		return a / b
	case OpURem:
		if b == 0 {
			return a
		}
		return a % b
	case OpSDiv:
		if b == 0 {
			return uint64(^(Signed(a, width)>>63)|1) & mask
		}
		return uint64(Signed(a, width)/Signed(b, width)) & mask
	case OpSRem:
		if b == 0 {
			return a
		}
		return uint64(Signed(a, width)%Signed(b, width)) & mask
	case OpShl:
		return a << b & mask
	case OpLShr:
		return a >> b
	case OpAShr:
		return uint64(Signed(a, width)>>b) & mask
	case OpEq:
		return bit(a == b)
	case OpUlt:
		return bit(a < b)
	case OpSlt:
		return bit(Signed(a, width) < Signed(b, width))
	case OpUAddOverflow:
		return bit((a+b)&Mask(width) < a)
	case OpSAddOverflow:
		return bit(addWraps(Signed(a, width), Signed(b, width), width) != 0)
	case OpSSubOverflow:
		return bit(subWraps(Signed(a, width), Signed(b, width), width) != 0)
	case OpUMulOverflow:
		return bit(!productFits(a, b, width))
	case OpSMulOverflow:
		return bit(mulWraps(Signed(a, width), Signed(b, width), width) != 0)
	}
	return e.computeFloat(a, b, c)
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// addWraps returns 1 if a+b is too great for the width, -1 if too small, and else 0.
func addWraps(a, b int64, width int) int {
	return wrapDirection(Signed(uint64(a+b), width), a, b < 0, b > 0)
}

func subWraps(a, b int64, width int) int {
	return wrapDirection(Signed(uint64(a-b), width), a, b > 0, b < 0)
}

func wrapDirection(result, start int64, falls, rises bool) int {
	switch {
	case rises && result < start:
		return 1
	case falls && result > start:
		return -1
	}
	return 0
}

func mulWraps(a, b int64, width int) int {
	high, low := bits.Mul64(magnitude(a), magnitude(b))
	limit := uint64(1) << uint(width-1)
	if (a < 0) != (b < 0) {
		return -int(bit(high != 0 || low > limit))
	}
	return int(bit(high != 0 || low >= limit))
}

func productFits(a, b uint64, width int) bool {
	high, low := bits.Mul64(a, b)
	return high == 0 && low <= Mask(width)
}

func magnitude(v int64) uint64 {
	if v < 0 {
		return -uint64(v)
	}
	return uint64(v)
}
