package code

import (
	"fmt"
	"strings"
)

var (
	opNames = strings.Fields(`nop move wide freeze select offset trunc zext sext add sub mul and or xor
		eq ne ult ule slt sle saddo uaddo ssubo usubo smulo umulo apply shl lshr ashr udiv sdiv urem srem
		load expose check store alloca stacksave stackrestore varargs call enter loop jump branch switch return fail`)
	funcNames = strings.Fields(`popcount clz ctz bswap bitreverse fshl fshr abs umin umax smin smax
		uaddsat saddsat usubsat ssubsat ushlsat sshlsat fadd fsub fmul fdiv frem fmin fmax fminimum fmaximum
		fma fsqrt ffloor fceil ftrunc froundeven fround fcmp fresize ftosi ftoui sitof uitof`)
)

func (op Op) String() string { return opNames[op] }

func (f Func) String() string { return funcNames[f] }

func (r Reg) String() string {
	if r == Undefined {
		return "undefined"
	}
	return fmt.Sprintf("r%d", r-FirstReg)
}

func (o Operand) String() string {
	switch {
	case o.IsLiteral():
		return fmt.Sprint(int64(o.K))
	case o.K != 0:
		return fmt.Sprintf("%v%+d", o.Reg, int64(o.K))
	}
	return o.Reg.String()
}

// String disassembles a body. A segment's label is the index of its first instruction.
func (b *Body) String() string {
	var text strings.Builder
	for pc := range b.Code {
		if in := &b.Code[pc]; in.Op == Enter || in.Op == EnterLoop {
			fmt.Fprintf(&text, "%d: %v\n", pc, in.Op)
		} else {
			fmt.Fprintf(&text, "  %v\n", in)
		}
	}
	return text.String()
}

func (in *Instr) String() string {
	var results []string
	in.eachResult(func(r *Reg) { results = append(results, r.String()) })
	text := in.Op.String()
	if in.Op == Apply {
		text = in.Func.String()
	}
	if in.Width != 0 && in.Op != Call {
		text += fmt.Sprint(".", in.Width)
	}
	if operands := in.operandText(); operands != "" {
		text += " " + operands
	}
	if results != nil {
		return strings.Join(results, ", ") + " = " + text
	}
	return text
}

func (in *Instr) operandText() string {
	switch in.Op {
	case StackSave, VarArgs:
		return ""
	case Wide:
		return in.Extra.Constant.String()
	case Move, Freeze, Trunc, ZExt, SExt, Load, StackRestore:
		return in.A.String()
	case Select, Apply:
		return fmt.Sprintf("%v, %v, %v", in.A, in.B, in.C)
	case Offset:
		return fmt.Sprintf("%v + %v * %d", in.A, in.B, in.C.K)
	case Alloca:
		return fmt.Sprintf("%v * %d", in.A, in.C.K)
	case Check:
		return fmt.Sprintf("%v %v %v else %q", in.A, in.Cmp, in.B, in.Extra.Fault.Message)
	case Fail:
		return fmt.Sprintf("%q", in.Extra.Fault.Message)
	case Call:
		if in.Extra.Callee != nil {
			return in.Extra.Callee.Name + in.Extra.argumentText()
		}
		return in.A.String() + in.Extra.argumentText()
	case Return:
		if in.Extra != nil {
			return in.Extra.argumentText()
		}
		return in.A.String()
	case Jump:
		return fmt.Sprint(in.Then)
	case Branch:
		text := fmt.Sprintf("%v %v %v ? %d : %d", in.A, in.Cmp, in.B, in.Then, in.Else)
		if in.Extra != nil {
			text += fmt.Sprint(", merging ", in.Extra.Region.Inside)
		}
		return text
	case Switch:
		return fmt.Sprintf("%v %v else %d", in.A, in.Extra.Cases, in.Else)
	}
	return fmt.Sprintf("%v, %v", in.A, in.B)
}

func (e *Extra) argumentText() string {
	var arguments []string
	for _, argument := range e.Args {
		arguments = append(arguments, argument.String())
	}
	return "(" + strings.Join(arguments, ", ") + ")"
}
