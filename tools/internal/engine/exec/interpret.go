package exec

import (
	"math/bits"
	"unsafe"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/memory"
)

// register skips the bounds check: the register allocator never names one outside the frame.
func register(first *value, r code.Reg) *value {
	return (*value)(unsafe.Add(unsafe.Pointer(first), uintptr(r)*unsafe.Sizeof(value{})))
}

func boolBit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func signed(x uint64, in *code.Instr) int64 { return int64(x<<(in.Shift&63)) >> (in.Shift & 63) }

// interpret runs the current state until it must yield, or ends. This is the fast path: it handles
// concrete operands of at most 64 bits, and leaves all else to step.
func (l *lane) interpret() (ended bool) {
	s := l.state
	for {
		f := s.frame
		instrs, regs, pc := f.body.Code, &f.regs[0], f.pc
	fast:
		for {
			in := &instrs[pc]
			a, b := register(regs, in.A.Reg), register(regs, in.B.Reg)
			if a.Expr != nil || b.Expr != nil {
				switch {
				case in.Fast == code.Move:
					*register(regs, in.Dst) = *a
				case in.Fast == code.Expose && a.Bits != 0 && memory.SameRegion(a.Bits, b.Bits):
				case l.unbox(a) || l.unbox(b):
					continue
				case !l.shortcut(f, in):
					break fast
				}
				pc++
				continue
			}
			x, y := a.Bits+in.A.K, b.Bits+in.B.K
			var result uint64
			var taken bool
			switch in.Fast {
			case code.Enter, code.EnterLoop:
				goto enter
			case code.Jump:
				pc = in.Then
				goto enter
			case code.BranchEq:
				taken = x == y
				goto branch
			case code.BranchNe:
				taken = x != y
				goto branch
			case code.BranchUlt:
				taken = x < y
				goto branch
			case code.BranchUle:
				taken = x <= y
				goto branch
			case code.BranchSlt:
				taken = signed(x, in) < signed(y, in)
				goto branch
			case code.BranchSle:
				taken = signed(x, in) <= signed(y, in)
				goto branch
			case code.Switch:
				pc = caseTarget(in, x)
				goto enter
			case code.Check:
				if !holds(in, x, y) {
					break fast
				}
				pc++
				continue
			case code.Expose:
				if !memory.SameRegion(x, y) {
					break fast
				}
				pc++
				continue

			case code.Move, code.ZExt, code.Freeze:
				result = x
			case code.Trunc:
				result = x & in.Mask
			case code.SExt:
				result = uint64(signed(x, in)) & in.Mask
			case code.Select:
				if result = y; x == 0 {
					*register(regs, in.Dst) = f.get(in.C)
					pc++
					continue
				}
			case code.Offset:
				if result = x + uint64(signed(y, in))*in.C.K; !memory.SameRegion(result, x) {
					break fast
				}
			case code.Add:
				result = (x + y) & in.Mask
			case code.Sub:
				result = (x - y) & in.Mask
			case code.Mul:
				result = x * y & in.Mask
			case code.And:
				result = x & y
			case code.Or:
				result = x | y
			case code.Xor:
				result = x ^ y
			case code.Shl:
				if result = x << y & in.Mask; y >= uint64(in.Width) {
					break fast
				}
			case code.LShr:
				if result = x >> y; y >= uint64(in.Width) {
					break fast
				}
			case code.AShr:
				if result = uint64(signed(x, in)>>y) & in.Mask; y >= uint64(in.Width) {
					break fast
				}
			case code.UDiv:
				if y == 0 {
					break fast
				}
				result = x / y
			case code.URem:
				if y == 0 {
					break fast
				}
				result = x % y
			case code.SDiv:
				if y == 0 || y == in.Mask {
					break fast
				}
				result = uint64(signed(x, in)/signed(y, in)) & in.Mask
			case code.SRem:
				if y == 0 || y == in.Mask {
					break fast
				}
				result = uint64(signed(x, in)%signed(y, in)) & in.Mask
			case code.Eq:
				result = boolBit(x == y)
			case code.Ne:
				result = boolBit(x != y)
			case code.Ult:
				result = boolBit(x < y)
			case code.Ule:
				result = boolBit(x <= y)
			case code.Slt:
				result = boolBit(signed(x, in) < signed(y, in))
			case code.Sle:
				result = boolBit(signed(x, in) <= signed(y, in))
			case code.SAddOverflow:
				result = (x ^ (x + y)) & (y ^ (x + y)) << (in.Shift & 63) >> 63
			case code.SSubOverflow:
				result = (x ^ y) & (x ^ (x - y)) << (in.Shift & 63) >> 63
			case code.UAddOverflow:
				result = boolBit((x+y)&in.Mask < x)
			case code.USubOverflow:
				result = boolBit(x < y)
			case code.UMulOverflow:
				high, low := bits.Mul64(x, y)
				result = boolBit(high != 0 || low > in.Mask)
			case code.SMulOverflow:
				result = boolBit(signedProductOverflows(in, signed(x, in), signed(y, in)))
			case code.Apply:
				var ok bool
				if result, ok = applyConcrete(in, x, y); !ok {
					break fast
				}

			case code.Load:
				var ok bool
				if result, ok = s.memory.Load(x, uint64(in.Width)/8, in.Mask); !ok {
					v, ok := s.memory.Peek(x, uint64(in.Width)/8)
					if !ok {
						break fast
					}
					*register(regs, in.Dst) = v
					pc++
					continue
				}
			case code.Store:
				if !s.memory.Store(x, uint64(in.Width)/8, in.Mask, y) {
					break fast
				}
				pc++
				continue
			default:
				break fast
			}
			*register(regs, in.Dst) = value{Bits: result}
			pc++
			continue

		branch:
			if pc = in.Else; taken {
				pc = in.Then
			}
		enter:
			in = &instrs[pc]
			if l.instructions >= l.yieldAt {
				f.pc = pc
				return false
			}
			l.instructions += int64(in.A.K)
			if l.hits[in.Then]++; l.hits[in.Then] == 1 {
				l.enterFirst(in)
			}
			if in.Fast == code.EnterLoop {
				if s.untilWatch--; s.untilWatch < 0 {
					f.pc = pc
					l.watchLoop()
				}
			}
			pc++
		}

		f.pc = pc
		switch in := &instrs[pc]; in.Op {
		case code.Call:
			l.call(in)
		case code.Return:
			if !l.ret(in) {
				return true
			}
		default:
			l.step(in)
			l.settle()
		}
	}
}

// holds evaluates the comparison of a Branch or Check.
func holds(in *code.Instr, x, y uint64) bool {
	switch in.Cmp {
	case code.Eq:
		return x == y
	case code.Ne:
		return x != y
	case code.Ult:
		return x < y
	case code.Ule:
		return x <= y
	case code.Slt:
		return signed(x, in) < signed(y, in)
	default:
		return signed(x, in) <= signed(y, in)
	}
}

func caseTarget(in *code.Instr, x uint64) int32 {
	cases := in.Extra.Cases
	for len(cases) > 0 {
		switch middle := len(cases) / 2; {
		case x < cases[middle].Value:
			cases = cases[:middle]
		case x > cases[middle].Value:
			cases = cases[middle+1:]
		default:
			return cases[middle].Target
		}
	}
	return in.Else
}

func signedProductOverflows(in *code.Instr, x, y int64) bool {
	high, low := bits.Mul64(uint64(x), uint64(y))
	high -= uint64(x>>63&y) + uint64(y>>63&x)
	return int64(high) != int64(low)>>63 || signed(low, in) != int64(low)
}

// step runs one instruction of any kind but Call and Return, and moves on.
func (l *lane) step(in *code.Instr) {
	s := l.state
	f := s.frame
	switch in.Op {
	case code.Branch:
		l.branch(in)
		return
	case code.Switch:
		l.switchOn(in)
		return
	case code.Check:
		l.check(in)
	case code.Fail:
		l.failWith(in)
	case code.Load:
		if f.body.NoAddress {
			f.regs[in.Dst] = l.loadUnchecked(l.address(f, in), int(in.Width))
		} else {
			f.regs[in.Dst] = l.load(l.address(f, in), int(in.Width))
		}
	case code.Store:
		if f.body.NoAddress {
			l.storeUnchecked(l.address(f, in), int(in.Width), f.get(in.B))
		} else {
			l.store(l.address(f, in), int(in.Width), f.get(in.B))
		}
	case code.Expose:
		l.expose(f.get(in.A), f.get(in.B))
	case code.Alloca:
		f.regs[in.Dst] = l.alloca(f.get(in.A), in.C.K)
	case code.StackSave:
		f.regs[in.Dst] = value{Bits: uint64(s.memory.StackDepth)}
	case code.StackRestore:
		s.memory.PopStack(max(int32(l.concrete(f.get(in.A))), f.stackDepth))
	case code.VarArgs:
		f.regs[in.Dst] = value{Bits: f.varArgs}
	default:
		f.regs[in.Dst] = l.operate(in, f.get(in.A), f.get(in.B), f.get(in.C))
	}
	f.pc++
}
