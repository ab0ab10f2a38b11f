package load

import (
	"slices"
	"strings"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
)

// SanitizedAttribute marks the functions that were compiled as for ASan, MSan and UBSan, but not
// instrumented. Such a function lacks a sanitizer's own attribute only if it has opted out.
const SanitizedAttribute = "hunt-sanitized"

func checksOf(function llvm.Value) code.Checks {
	checks := code.Checks{Sanitized: function.HasNamed(SanitizedAttribute)}
	if checks.Sanitized {
		none := function.Has(llvm.NoSanitizerAnyKind)
		checks.NoAddress = none || !function.Has(llvm.SanitizeAddress)
		checks.NoMemory = none || !function.Has(llvm.SanitizeMemory)
	}
	checks.DefinedResult = checks.DefinedArguments() && function.DefinedResult()
	return checks
}

// trusted makes values that enter a function which has opted out of MSan count as initialised.
func (d *decoder) trusted(s *shape, values []code.Operand) {
	if !d.checks.NoMemory {
		return
	}
	for i, value := range values {
		d.emit(code.Instr{Op: code.Freeze, Width: s.leaves[i].width, Dst: value.Reg, A: value})
	}
}

// trustLocal does the same for a new local that stays in memory.
func (d *decoder) trustLocal(address code.Operand) {
	if d.checks.NoMemory {
		d.callHelper(ClearLocalHelper, address)
	}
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
	if !strings.HasSuffix(name, "_abort") && !slices.Contains(finalHandlers, short) {
		in.Op, in.Cmp, in.Width, in.Else = code.Check, code.Ne, 1, d.site // of 0 and 0, so it fails
		in.Extra.Fault.Recoverable = true
	}
	d.emit(in)
}

// After finalHandlers the program cannot go on: there is no code, or the processor traps.
var finalHandlers = []string{"builtin_unreachable", "missing_return", "divrem_overflow"}

// truncates reads the kind of conversion from the description that a handler is given.
func truncates(call llvm.Value) bool {
	const kindField, lastTruncation = 3, 2
	if call.NumArguments() == 0 || call.Operand(0).Kind() != llvm.GlobalValue || call.Operand(0).IsDeclaration() {
		return false
	}
	kind := call.Operand(0).Initializer().Element(kindField)
	return kind != nil && kind.Kind() == llvm.IntValue && kind.Uint() <= lastTruncation
}
