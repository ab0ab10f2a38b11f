package load

import (
	"strings"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
)

type intrinsic func(d *decoder, call llvm.Value)

// intrinsics is keyed by name, without "llvm." and without the types.
var intrinsics = map[string]intrinsic{
	"ctpop": applying(code.PopCount, 1), "ctlz": applying(code.LeadingZeros, 1), "cttz": applying(code.TrailingZeros, 1),
	"bswap": applying(code.ByteSwap, 1), "bitreverse": applying(code.BitReverse, 1), "abs": applying(code.Abs, 1),
	"fshl": applying(code.FunnelLeft, 3), "fshr": applying(code.FunnelRight, 3),
	"umin": applying(code.UMin, 2), "umax": applying(code.UMax, 2), "smin": applying(code.SMin, 2), "smax": applying(code.SMax, 2),
	"uadd.sat": applying(code.UAddSat, 2), "sadd.sat": applying(code.SAddSat, 2),
	"usub.sat": applying(code.USubSat, 2), "ssub.sat": applying(code.SSubSat, 2),
	"ushl.sat": applying(code.UShlSat, 2), "sshl.sat": applying(code.SShlSat, 2),
	"ucmp": threeWay(code.Ult), "scmp": threeWay(code.Slt),

	"sadd.with.overflow": withOverflow(code.Add, code.SAddOverflow), "uadd.with.overflow": withOverflow(code.Add, code.UAddOverflow),
	"ssub.with.overflow": withOverflow(code.Sub, code.SSubOverflow), "usub.with.overflow": withOverflow(code.Sub, code.USubOverflow),
	"smul.with.overflow": withOverflow(code.Mul, code.SMulOverflow), "umul.with.overflow": withOverflow(code.Mul, code.UMulOverflow),

	"vector.reduce.add": reducing(code.Add, 0), "vector.reduce.mul": reducing(code.Mul, 0),
	"vector.reduce.and": reducing(code.And, 0), "vector.reduce.or": reducing(code.Or, 0), "vector.reduce.xor": reducing(code.Xor, 0),
	"vector.reduce.umin": reducing(code.Apply, code.UMin), "vector.reduce.umax": reducing(code.Apply, code.UMax),
	"vector.reduce.smin": reducing(code.Apply, code.SMin), "vector.reduce.smax": reducing(code.Apply, code.SMax),
	"vector.reduce.fadd": reducing(code.Apply, code.FAdd), "vector.reduce.fmul": reducing(code.Apply, code.FMul),
	"vector.reduce.fmin": reducing(code.Apply, code.FMin), "vector.reduce.fmax": reducing(code.Apply, code.FMax),
	"vector.reduce.fminimum": reducing(code.Apply, code.FMinimum), "vector.reduce.fmaximum": reducing(code.Apply, code.FMaximum),

	"sqrt": applying(code.FSqrt, 1), "fma": applying(code.FMA, 3),
	"minnum": applying(code.FMin, 2), "maxnum": applying(code.FMax, 2),
	"minimum": applying(code.FMinimum, 2), "maximum": applying(code.FMaximum, 2),
	"floor": applying(code.FFloor, 1), "ceil": applying(code.FCeil, 1), "trunc": applying(code.FTrunc, 1), "round": applying(code.FRound, 1),
	"rint": applying(code.FRoundEven, 1), "nearbyint": applying(code.FRoundEven, 1), "roundeven": applying(code.FRoundEven, 1),
	"lrint": roundingToInt(code.FRoundEven), "llrint": roundingToInt(code.FRoundEven),
	"lround": roundingToInt(code.FRound), "llround": roundingToInt(code.FRound),
	"fptosi.sat": saturatingToInt(true), "fptoui.sat": saturatingToInt(false),
	"fabs": (*decoder).floatAbs, "copysign": (*decoder).copySign, "fmuladd": (*decoder).multiplyAdd, "is.fpclass": (*decoder).floatClass,
	"get.rounding": giving(1),

	"memcpy": bulk(CopyHelper), "memmove": bulk(MoveHelper), "memset": bulk(FillHelper),
	"lifetime.start": lifetime(EnterScopeHelper), "lifetime.end": lifetime(LeaveScopeHelper),
	"ptrmask":       func(d *decoder, v llvm.Value) { d.arithmetic(v, code.And) },
	"load.relative": (*decoder).loadRelative, "objectsize": (*decoder).objectSize,
	"va_start": (*decoder).startArguments,
	"va_copy": func(d *decoder, v llvm.Value) {
		d.callHelper(CopyHelper, d.scalar(v.Operand(0)), d.scalar(v.Operand(1)), code.Literal(vaListSize))
	},
	"stacksave": func(d *decoder, v llvm.Value) { d.define(v, d.compute(code.Instr{Op: code.StackSave, Width: 64})) },
	"stackrestore": func(d *decoder, v llvm.Value) {
		d.emit(code.Instr{Op: code.StackRestore, Width: 64, A: d.scalar(v.Operand(0))})
	},

	"trap": trapping("abort", "trap"), "debugtrap": trapping("abort", "trap"), "ubsantrap": trapping("ub", "undefined behaviour (trap)"),

	"eh.typeid.for": (*decoder).typeNumber,

	"expect": identity, "threadlocal.address": identity, "ssa.copy": identity, "annotation": identity, "ptr.annotation": identity,
	"launder.invariant.group": identity, "strip.invariant.group": identity, "arithmetic.fence": identity, "canonicalize": identity,
	"is.constant": giving(0), "invariant.start": giving(0), "allow.ubsan.check": giving(1), "allow.runtime.check": giving(1),
	"invariant.end": ignored, "va_end": ignored, "assume": ignored, "dbg": ignored, "prefetch": ignored,
	"donothing": ignored, "sideeffect": ignored, "var.annotation": ignored, "experimental.noalias.scope.decl": ignored,
}

func (d *decoder) intrinsic(v llvm.Value, callee *code.Function) {
	name := strings.TrimPrefix(callee.Name, "llvm.")
	for {
		if decode := intrinsics[name]; decode != nil {
			decode(d, v)
			return
		}
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 {
			break
		}
		name = name[:dot]
	}
	// What is left stands for a function of libm, such as sin, or is not modelled.
	suffix, known := map[llvm.TypeKind]string{llvm.FloatType: "f", llvm.DoubleType: "", llvm.FP80Type: "l"}[v.Type().Kind()]
	if library := d.byName[name+suffix]; known && library != nil && library.Defined {
		callee = library
	}
	d.emitCall(v, callee, code.Operand{})
}

func ignored(*decoder, llvm.Value) {}

func identity(d *decoder, v llvm.Value) { d.define(v, d.operands(v.Operand(0))...) }

func giving(value uint64) intrinsic {
	return func(d *decoder, v llvm.Value) { d.define(v, code.Literal(value)) }
}

func trapping(kind, message string) intrinsic {
	return func(d *decoder, _ llvm.Value) { d.fail(kind, message) }
}

func applying(function code.Func, arity int) intrinsic {
	return func(d *decoder, v llvm.Value) { d.apply(v, function, arity) }
}

func withOverflow(op, overflows code.Op) intrinsic {
	return func(d *decoder, v llvm.Value) {
		a, b, width, results := d.operands(v.Operand(0)), d.operands(v.Operand(1)), d.widthOf(v), d.results(v)
		for i := range a {
			d.emit(code.Instr{Op: op, Width: width, Dst: results[i].Reg, A: a[i], B: b[i]})
			d.emit(code.Instr{Op: overflows, Width: width, Dst: results[len(a)+i].Reg, A: a[i], B: b[i]})
		}
	}
}

func threeWay(less code.Op) intrinsic {
	return func(d *decoder, v llvm.Value) {
		a, b, from, to := d.operands(v.Operand(0)), d.operands(v.Operand(1)), d.widthOf(v.Operand(0)), d.widthOf(v)
		d.lanewise(v, func(i int) code.Operand {
			return d.choose(to, d.binary(less, from, a[i], b[i]), d.lowBits(to, to), d.resize(d.binary(less, from, b[i], a[i]), 1, to))
		})
	}
}

// reducing folds all arguments' lanes in order; a float sum or product has its start value first.
func reducing(op code.Op, function code.Func) intrinsic {
	return func(d *decoder, v llvm.Value) {
		var lanes []code.Operand
		for i := range v.NumArguments() {
			lanes = append(lanes, d.operands(v.Operand(i))...)
		}
		total, width := lanes[0], d.widthOf(v)
		for _, next := range lanes[1:] {
			total = d.compute(code.Instr{Op: op, Func: function, Width: width, From: width, A: total, B: next})
		}
		d.define(v, total)
	}
}

func bulk(helper string) intrinsic {
	return func(d *decoder, v llvm.Value) {
		var arguments [3]code.Operand
		for i := range arguments {
			arguments[i] = d.resize(d.scalar(v.Operand(i)), d.widthOf(v.Operand(i)), 64)
		}
		d.callHelper(helper, arguments[:]...)
	}
}

func lifetime(helper string) intrinsic {
	return func(d *decoder, v llvm.Value) {
		if object := v.Operand(1); d.variables[object] != nil {
			d.undefineVariable(object)
		} else {
			d.callHelper(helper, d.scalar(object))
			d.trustLocal(d.scalar(object))
		}
	}
}

func (d *decoder) loadRelative(v llvm.Value) {
	table := d.scalar(v.Operand(0))
	index := code.Instr{Op: code.Offset, Width: 64, From: d.widthOf(v.Operand(1)), A: table, B: d.scalar(v.Operand(1)), C: code.Literal(1)}
	d.define(v, d.compute(code.Instr{Op: code.Offset, Width: 64, From: 32, A: table, B: d.readScalar(d.compute(index), 32), C: code.Literal(1)}))
}

// objectSize answers "unknown", as an unoptimised build does.
func (d *decoder) objectSize(v llvm.Value) {
	if wantsMinimum := v.Operand(1).Uint() != 0; wantsMinimum {
		d.define(v, code.Literal(0))
	} else {
		d.define(v, code.Literal(code.MaskOf(d.widthOf(v))))
	}
}
