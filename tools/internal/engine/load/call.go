package load

import (
	"slices"
	"strings"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
)

func (d *decoder) call(v llvm.Value) {
	target := v.Callee()
	callee := d.directCallee(target)
	switch {
	case callee == nil && target.Kind() == llvm.InlineAsmValue:
		d.assembly(v, target.Assembly())
	case callee == nil:
		d.emitCall(v, nil, d.scalar(target))
	case strings.HasPrefix(callee.Name, "llvm."):
		d.intrinsic(v, callee)
	case strings.HasPrefix(callee.Name, handlerPrefix):
		d.handler(v, callee.Name)
	default:
		d.emitCall(v, callee, code.Operand{})
	}
}

func (d *decoder) emitCall(v llvm.Value, callee *code.Function, pointer code.Operand) {
	in := code.Instr{Op: code.Call, A: pointer, Extra: &code.Extra{Callee: callee}}
	fixed := v.CalleeType().NumParams()
	for i := range v.NumArguments() {
		argument := v.Operand(i)
		s := d.shapeOf(argument)
		var offset, byValue uint64
		if i >= fixed {
			t := argument.Type()
			if pointee := v.ByValue(i); pointee != nil {
				t, byValue = pointee, pointee.Size()
			}
			offset = alignUp(in.Extra.AreaSize, max(8, t.Alignment()))
			in.Extra.AreaSize = offset + alignUp(t.Size(), 8)
		}
		for j, operand := range d.operands(argument) {
			in.Extra.Args = append(in.Extra.Args, code.Argument{
				Operand: operand, Width: s.leaves[j].width,
				Variadic: i >= fixed, Offset: offset + s.leaves[j].offset, ByValue: byValue,
			})
		}
	}
	if results := d.results(v); len(results) == 1 {
		in.Dst, in.Width = results[0].Reg, d.widthOf(v)
	} else {
		for _, result := range results {
			in.Extra.Results = append(in.Extra.Results, result.Reg)
		}
	}
	d.emit(in)
	d.startSegment()
}

func alignUp(n, alignment uint64) uint64 { return (n + alignment - 1) / alignment * alignment }

// callHelper calls one of the engine's own functions with 64-bit arguments.
func (d *decoder) callHelper(name string, arguments ...code.Operand) {
	extra := &code.Extra{Callee: d.byName[name]}
	for _, argument := range arguments {
		extra.Args = append(extra.Args, code.Argument{Operand: argument, Width: 64})
	}
	d.emit(code.Instr{Op: code.Call, Extra: extra})
}

var harmlessAssembly = []string{"", "nop", "pause", "rep; nop", "mfence", "lfence", "sfence"}

// assembly accepts only the barriers that do nothing on one thread.
func (d *decoder) assembly(v llvm.Value, text string) {
	harmless := slices.Contains(harmlessAssembly, strings.TrimSpace(text))
	switch results := d.results(v); {
	case harmless && len(results) == 0:
	case harmless && v.NumArguments() == 1 && v.Operand(0).Type() == v.Type(): // "+r" hides a value from the optimiser
		d.define(v, d.operands(v.Operand(0))...)
	default:
		panic(unsupported("inline assembly"))
	}
}

// The System V va_list. Its register areas are marked as used up, so that every argument is
// fetched from the overflow area.
const (
	vaListSize     = 24
	vaListUsedUp   = 304<<32 | 48
	vaListOverflow = 8
	vaListSaved    = 16
)

func (d *decoder) startArguments(v llvm.Value) {
	list := d.scalar(v.Operand(0))
	d.writeScalar(list, 64, code.Literal(vaListUsedUp))
	d.writeScalar(d.displace(list, vaListOverflow), 64, d.compute(code.Instr{Op: code.VarArgs, Width: 64}))
	d.writeScalar(d.displace(list, vaListSaved), 64, code.Literal(0))
}

func (d *decoder) nextArgument(v llvm.Value) {
	cursor, s := d.displace(d.scalar(v.Operand(0)), vaListOverflow), d.shapeOf(v)
	alignment := max(8, v.Type().Alignment())
	address := d.binary(code.And, 64, d.displace(d.readScalar(cursor, 64), alignment-1), code.Literal(-alignment))
	d.define(v, d.read(address, s)...)
	d.writeScalar(cursor, 64, d.displace(address, alignUp(s.size, 8)))
}

const handlerPrefix = "__ubsan_handle_"

// The messages of the faults whose detail operand refines them.
const (
	BadDivision = "integer-divide-by-zero" // the detail is the divisor
	BadPointer  = "misaligned-pointer-use" // the detail is the pointer
)

// handlers gives each UBSan handler the suffix and message that KLEE gives it, and the argument
// that tells its causes apart, if any.
var handlers = map[string]struct {
	kind, message string
	detail        int
}{
	"add_overflow":           {"overflow", "signed-integer-overflow", 0},
	"sub_overflow":           {"overflow", "signed-integer-overflow", 0},
	"mul_overflow":           {"overflow", "signed-integer-overflow", 0},
	"negate_overflow":        {"overflow", "signed-integer-overflow", 0},
	"divrem_overflow":        {"div", BadDivision, 2},
	"shift_out_of_bounds":    {"overflow", "shift out of bounds", 0},
	"float_cast_overflow":    {"overflow", "float-cast-overflow", 0},
	"type_mismatch":          {"ptr", BadPointer, 1},
	"alignment_assumption":   {"ptr", "alignment-assumption", 0},
	"out_of_bounds":          {"ptr", "out-of-bounds-index", 0},
	"pointer_overflow":       {"ptr", "pointer-overflow", 0},
	"vla_bound_not_positive": {"ptr", "non-positive-vla-index", 0},
	"builtin_unreachable":    {"unreachable_call", "unreachable-call", 0},
	"missing_return":         {"missing_return", "missing-return", 0},
	"load_invalid_value":     {"invalid_load", "load invalid value", 0},
	"implicit_conversion":    {"implicit_conversion", "implicit-conversion", 0},
	"invalid_builtin":        {"invalid_builtin_use", "invalid-builtin-use", 0},
	"nonnull_arg":            {"nullable_attribute", "invalid-null-argument", 0},
	"nullability_arg":        {"nullable_attribute", "invalid-null-argument", 0},
	"nonnull_return":         {"nullable_attribute", "invalid-null-return", 0},
	"nullability_return":     {"nullable_attribute", "invalid-null-return", 0},
	"function_type_mismatch": {"function_type_mismatch", "function-type-mismatch", 0},
}

func (d *decoder) handler(v llvm.Value, name string) {
	short := strings.TrimPrefix(name, handlerPrefix)
	for _, suffix := range []string{"_abort", "_minimal", "_v1"} {
		short = strings.TrimSuffix(short, suffix)
	}
	h, known := handlers[short]
	if !known {
		panic(unsupported(name))
	}
	fault := code.Fault{Kind: h.kind, Message: h.message, Sanitizer: true}
	if short == "implicit_conversion" && truncates(v) {
		fault.Kind, fault.Message = "implicit_truncation", "implicit-integer-truncation"
	}
	in := code.Instr{Op: code.Fail, Extra: &code.Extra{Fault: fault}}
	if h.detail > 0 && h.detail < v.NumArguments() {
		detail := v.Operand(h.detail)
		if opcode := detail.Opcode(); opcode == llvm.ZExt || opcode == llvm.PtrToInt && h.message == BadPointer {
			detail = detail.Operand(0) // this one is ready before the branch
		}
		in.C = d.scalar(detail)
	}
	d.emit(in)
}

// truncates reads the kind of conversion from the description that a handler is given.
func truncates(call llvm.Value) bool {
	const kindField, lastTruncation = 3, 2
	if call.NumArguments() == 0 || call.Operand(0).Kind() != llvm.GlobalValue || call.Operand(0).IsDeclaration() {
		return false
	}
	kind := call.Operand(0).Initializer().Element(kindField)
	return kind != nil && kind.Kind() == llvm.IntValue && kind.Uint() <= lastTruncation
}
