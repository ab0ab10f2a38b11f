package load

import (
	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
)

// A program can learn where its objects lie in three ways: by the distance between two, by their
// order, and by computing with an address. Each becomes an Expose.

func (d *decoder) expose(a, b code.Operand) {
	d.emit(code.Instr{Op: code.Expose, Width: 64, A: a, B: b})
}

// isAddress says whether a value is a pointer that the program has just made an integer of.
func isAddress(v llvm.Value) bool {
	if v.Type().Kind() != llvm.IntegerType || v.ForChecks() {
		return false
	}
	return v.Opcode() == llvm.PtrToInt || v.Kind() == llvm.ExpressionValue && v.ConstOpcode() == llvm.PtrToInt
}

func (d *decoder) exposeDifference(difference llvm.Value) {
	if a, b := difference.Operand(0), difference.Operand(1); isAddress(a) && isAddress(b) {
		d.expose(d.scalar(a), d.scalar(b))
	}
}

func (d *decoder) exposeOrder(comparison llvm.Value) {
	a, b := comparison.Operand(0), comparison.Operand(1)
	if d.checks.Sanitized && !comparison.ForChecks() && (a.Type().Kind() == llvm.PointerType || isAddress(a) && isAddress(b)) {
		d.expose(d.scalar(a), d.scalar(b))
	}
}

// numericAddresses finds the conversions of a pointer whose result is used as a number.
func numericAddresses(instructions []llvm.Value) map[llvm.Value]bool {
	numeric := map[llvm.Value]bool{}
	for _, user := range instructions {
		for i := range user.NumOperands() {
			if v := user.Operand(i); v != nil && v.Opcode() == llvm.PtrToInt && isAddress(v) && !isBlindToLayout(user) {
				numeric[v] = true
			}
		}
	}
	return numeric
}

// isBlindToLayout says whether an instruction that reads an address gives the same result wherever
// the object lies, or has an Expose of its own.
func isBlindToLayout(user llvm.Value) bool {
	// The low bits of an address are settled by the alignment of every block.
	const blockAlignment = 16
	switch user.Opcode() {
	case llvm.IntToPtr:
		return true
	case llvm.Call: // of a UBSan handler, but not of its checked arithmetic
		return user.ForChecks() && user.Type().Kind() == llvm.VoidType
	case llvm.Sub, llvm.ICmp:
		return isAddress(user.Operand(0)) && isAddress(user.Operand(1))
	case llvm.And:
		return user.Operand(1).Kind() == llvm.IntValue && user.Operand(1).Uint() < blockAlignment
	case llvm.URem:
		divisor := user.Operand(1)
		return divisor.Kind() == llvm.IntValue && divisor.Uint() != 0 && blockAlignment%divisor.Uint() == 0
	}
	return false
}
