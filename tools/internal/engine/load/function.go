package load

import (
	"math/big"
	"slices"
	"strings"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/llvm"
)

// A decoder turns one function into a draft.
type decoder struct {
	*Program
	draft     code.Draft
	blocks    map[llvm.Block]int32
	phis      [][]llvm.Value // by block
	values    map[llvm.Value][]code.Operand
	incoming  map[llvm.Value][]code.Operand // where a phi's predecessors leave its value
	variables map[llvm.Value][]code.Operand // the allocas that live in registers
	numeric   map[llvm.Value]bool           // the addresses that the function computes with
	checks    code.Checks
	frameSize uint64

	current llvm.Block
	block   *code.Block
	site    int32
}

func (p *Program) decode(f *code.Function) *code.Body {
	source := &p.sources[f.Index]
	d := &decoder{
		Program:   p,
		draft:     code.Draft{Registers: int(code.FirstReg)},
		blocks:    map[llvm.Block]int32{},
		values:    map[llvm.Value][]code.Operand{},
		incoming:  map[llvm.Value][]code.Operand{},
		variables: map[llvm.Value][]code.Operand{},
		checks:    checksOf(source.value),
		frameSize: callOverhead,
	}
	blocks := slices.Collect(source.value.Blocks())
	instructions := make([][]llvm.Value, len(blocks))
	d.phis = make([][]llvm.Value, len(blocks))
	for i, block := range blocks {
		d.blocks[block] = int32(i)
		instructions[i] = slices.Collect(block.Instructions())
		d.phis[i] = instructions[i][:slices.IndexFunc(instructions[i], func(v llvm.Value) bool { return v.Opcode() != llvm.Phi })]
	}
	source.sites = slices.Concat(instructions...)
	if d.checks.Sanitized {
		d.numeric = numericAddresses(source.sites)
	}

	first := int32(0)
	var scratch []code.Instr
	for i, block := range blocks {
		d.current, d.block, d.site = block, &code.Block{Code: scratch[:0]}, first
		d.draft.Blocks = append(d.draft.Blocks, d.block)
		d.startSegment()
		what := attempt(func() {
			if i == 0 {
				d.prologue(source.value, instructions[0])
			}
			d.decodeBlock(instructions[i])
		})
		if what != "" {
			d.fail("unmodelled", "the engine cannot run "+string(what))
		}
		first += int32(len(instructions[i]))
		scratch, d.block.Code = d.block.Code, append(make([]code.Instr, 0, len(d.block.Code)+1), d.block.Code...)
	}
	body := d.draft.Finish(p.segments.Load())
	body.Function, body.FrameSize, body.Variadic = f, d.frameSize, source.value.ContentType().Variadic()
	if body.Checks = d.checks; d.checks.Sanitized {
		body.FrameSize = alignUp(body.FrameSize+spillSize(instructions), stackAlignment)
	}
	body.Optimized = len(d.variables) == 0 && (!source.value.Has(llvm.NoInline) || source.sites[0].Opcode() != llvm.Alloca)
	return body
}

func (d *decoder) decodeBlock(instructions []llvm.Value) {
	for _, instruction := range instructions {
		segment := &d.draft.Segments[len(d.draft.Segments)-1]
		*segment = append(*segment, d.site)
		if d.instruction(instruction); d.block.Code[len(d.block.Code)-1].Op >= code.Jump {
			return
		}
		d.site++
	}
}

// prologue gives the parameters their registers, copies those passed by value, and picks the variables.
func (d *decoder) prologue(function llvm.Value, entry []llvm.Value) {
	params := slices.Collect(function.Params())
	for _, param := range params {
		d.results(param)
		for _, l := range d.shapeOf(param).leaves {
			d.draft.Params = append(d.draft.Params, l.width)
		}
	}
	for i, param := range params {
		d.trusted(d.shapeOf(param), d.results(param))
		if t := function.ByValue(i); t != nil {
			size := t.Size()
			private := d.compute(code.Instr{Op: code.Alloca, Width: 64, A: code.Literal(1), C: code.Literal(size)})
			d.callHelper(CopyHelper, private, d.scalar(param), code.Literal(size))
			d.values[param] = []code.Operand{private}
		}
	}
	if d.callsSetjmp(function) { // its locals must survive the registers being put back
		return
	}
	for _, instruction := range entry {
		if instruction.Opcode() == llvm.Alloca && d.promotable(instruction) {
			s := d.shape(instruction.AllocatedType())
			d.variables[instruction] = d.registers(s)
			d.frameSize += s.size
		}
	}
}

// SetjmpNames are the functions that may return twice.
var SetjmpNames = []string{"setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp"}

func (d *decoder) callsSetjmp(function llvm.Value) bool {
	for _, name := range SetjmpNames {
		if f := d.byName[name]; f != nil {
			for user := range d.sources[f.Index].value.Users() {
				if slices.Contains(d.sources[d.functions[function].Index].sites, user) {
					return true
				}
			}
		}
	}
	return false
}

// promotable says whether an alloca is one scalar that is only ever loaded and stored whole.
func (d *decoder) promotable(alloca llvm.Value) bool {
	t, count := alloca.AllocatedType(), alloca.Operand(0)
	if _, aggregate := members(t); aggregate || count.Kind() != llvm.IntValue || count.Uint() != 1 {
		return false
	}
	for user := range alloca.Users() {
		switch user.Opcode() {
		case llvm.Load:
			if user.Type() == t {
				continue
			}
		case llvm.Store:
			if stored := user.Operand(0); stored != alloca && stored.Type() == t {
				continue
			}
		case llvm.Call:
			if strings.HasPrefix(user.Callee().Name(), "llvm.lifetime.") {
				continue
			}
		}
		return false
	}
	return true
}

func (d *decoder) shapeOf(v llvm.Value) *shape { return d.shape(v.Type()) }

// widthOf is the width of a scalar, or of a vector's elements.
func (d *decoder) widthOf(v llvm.Value) int32 { return d.shapeOf(v).leaves[0].width }

func (d *decoder) newRegister() code.Reg {
	d.draft.Registers++
	return code.Reg(d.draft.Registers - 1)
}

func (d *decoder) registers(s *shape) []code.Operand {
	operands := make([]code.Operand, len(s.leaves))
	for i := range operands {
		operands[i] = code.In(d.newRegister())
	}
	return operands
}

// results are the registers that hold an instruction's value.
func (d *decoder) results(v llvm.Value) []code.Operand {
	operands, known := d.values[v]
	if !known {
		operands = d.registers(d.shapeOf(v))
		d.values[v] = operands
	}
	return operands
}

// operands are the scalars of any value. The caller must not change them.
func (d *decoder) operands(v llvm.Value) []code.Operand {
	if operands, known := d.values[v]; known {
		return operands
	}
	kind := v.Kind()
	if kind == llvm.InstructionValue {
		return d.results(v)
	}
	s := d.shapeOf(v)
	switch {
	case kind == llvm.UndefValue || kind == llvm.PoisonValue:
		return slices.Repeat([]code.Operand{code.In(code.Undefined)}, len(s.leaves))
	case kind == llvm.ZeroValue:
		return make([]code.Operand, len(s.leaves))
	case s.kind == llvm.StructType || s.kind == llvm.ArrayType || s.kind == llvm.VectorType:
		var operands []code.Operand
		count, _ := members(v.Type())
		for i := range count {
			operands = append(operands, d.operands(element(v, i))...)
		}
		return operands
	case s.leaves[0].width > 64:
		return []code.Operand{d.literal(d.wideConstant(v), s.leaves[0].width)}
	}
	operands := []code.Operand{code.Literal(d.constant(v))}
	if kind == llvm.ExpressionValue && v.ConstOpcode() == llvm.Sub {
		d.exposeDifference(v)
		return operands
	}
	d.values[v] = operands
	return operands
}

func (d *decoder) scalar(v llvm.Value) code.Operand { return d.operands(v)[0] }

// literal is an unsigned constant of any width.
func (d *decoder) literal(n *big.Int, width int32) code.Operand {
	if n.IsUint64() {
		return code.Literal(n.Uint64())
	}
	return d.compute(code.Instr{Op: code.Wide, Width: width, Extra: &code.Extra{Constant: n}})
}

func (d *decoder) emit(in code.Instr) {
	in.Site = d.site
	d.block.Code = append(d.block.Code, in)
}

// compute emits an instruction into a new register.
func (d *decoder) compute(in code.Instr) code.Operand {
	in.Dst = d.newRegister()
	d.emit(in)
	return code.In(in.Dst)
}

func (d *decoder) binary(op code.Op, width int32, a, b code.Operand) code.Operand {
	return d.compute(code.Instr{Op: op, Width: width, A: a, B: b})
}

func (d *decoder) choose(width int32, condition, then, otherwise code.Operand) code.Operand {
	return d.compute(code.Instr{Op: code.Select, Width: width, A: condition, B: then, C: otherwise})
}

// resize truncates, or extends with zeros.
func (d *decoder) resize(a code.Operand, from, to int32) code.Operand {
	switch {
	case from == to || from < to && a.IsLiteral():
		return a
	case from < to:
		return d.compute(code.Instr{Op: code.ZExt, Width: to, From: from, A: a})
	default:
		return d.compute(code.Instr{Op: code.Trunc, Width: to, From: from, A: a})
	}
}

func (d *decoder) assign(s *shape, targets, sources []code.Operand) {
	for i, target := range targets {
		d.emit(code.Instr{Op: code.Move, Width: s.leaves[i].width, Dst: target.Reg, A: sources[i]})
	}
}

// define gives an instruction its value.
func (d *decoder) define(v llvm.Value, sources ...code.Operand) {
	d.assign(d.shapeOf(v), d.results(v), sources)
}

// lanewise defines a scalar, or each lane of a vector.
func (d *decoder) lanewise(v llvm.Value, lane func(i int) code.Operand) {
	lanes := make([]code.Operand, len(d.results(v)))
	for i := range lanes {
		lanes[i] = lane(i)
	}
	d.define(v, lanes...)
}

// lane is one lane of a vector, or a scalar that stands for every lane.
func lane(operands []code.Operand, i int) code.Operand { return operands[min(i, len(operands)-1)] }

func (d *decoder) startSegment() {
	d.emit(code.Instr{Op: code.Enter, Then: int32(len(d.draft.Segments))})
	d.draft.Segments = append(d.draft.Segments, nil)
}

func (d *decoder) fail(kind, message string) {
	d.emit(code.Instr{Op: code.Fail, Extra: &code.Extra{Fault: code.Fault{Kind: kind, Message: message}}})
}
