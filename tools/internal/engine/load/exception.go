package load

import (
	"math"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/engine/memory"
)

// The functions that decoded code calls to resume unwinding, and for a landing pad's two results.
const (
	ResumeHelper    = "engine.resume"
	ExceptionHelper = "engine.exception"
	SelectorHelper  = "engine.selector"
)

var exceptionHelpers = []string{ResumeHelper, ExceptionHelper, SelectorHelper}

func (d *decoder) invoke(v llvm.Value) {
	pad := d.edge(v.Successor(1)) // its phis need their values before the call
	first := len(d.block.Code)
	if d.call(v); d.block.Code[len(d.block.Code)-1].Op == code.Fail {
		return
	}
	for _, in := range d.block.Code[first:] {
		if in.Op == code.Call {
			in.Extra.Pad = d.describePad(v.Successor(1))
		}
	}
	d.emit(code.PadBranch(d.edge(v.Successor(0)), pad))
}

// brokenSpecification is the selector of a filter: any negative number.
const brokenSpecification = math.MaxUint32

func (d *decoder) describePad(block llvm.Block) *code.Pad {
	var landing llvm.Value
	for landing = range block.Instructions() {
		if landing.Opcode() != llvm.Phi {
			break
		}
	}
	pad := &code.Pad{Cleanup: landing.IsCleanup()}
	for i := range landing.NumOperands() {
		clause := landing.Operand(i)
		if clause.Type().Kind() != llvm.ArrayType {
			info := d.constant(clause)
			pad.Clauses = append(pad.Clauses, code.Clause{Kind: code.Catch, Type: info, Selector: selectorOf(info)})
			continue
		}
		for j := range clause.Type().ArrayLen() {
			pad.Clauses = append(pad.Clauses, code.Clause{Kind: code.Permit, Type: d.constant(clause.Element(j))})
		}
		pad.Clauses = append(pad.Clauses, code.Clause{Kind: code.EndOfSpecification, Selector: brokenSpecification})
	}
	return pad
}

// selectorOf gives each global's type information a positive number of its own.
func selectorOf(info uint64) uint64 {
	first, size := memory.Region(info)
	return first/size + 1
}

func (d *decoder) typeNumber(v llvm.Value) {
	d.define(v, code.Literal(selectorOf(d.constant(v.Operand(0)))))
}

func (d *decoder) landingPad(v llvm.Value) {
	result := func(helper string, width int32) code.Operand {
		return d.compute(code.Instr{Op: code.Call, Width: width, Extra: &code.Extra{Callee: d.byName[helper]}})
	}
	d.define(v, result(ExceptionHelper, 64), result(SelectorHelper, 32))
}

func (d *decoder) resume(v llvm.Value) {
	d.callHelper(ResumeHelper, d.scalar(v.Operand(0)))
	d.emit(code.Instr{Op: code.Return}) // never reached, but a block needs an end
}
