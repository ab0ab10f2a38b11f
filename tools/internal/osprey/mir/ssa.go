package mir

import (
	"slices"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
)

// body writes one function in SSA form. A register keeps whichever LLVM type its instruction gave
// it (i1, double, a pointer) and is converted where it is used, so most conversions never appear.
type body struct {
	*emitter
	fn    *ir.Func
	flow  *flow
	scope *scope

	writes []int         // how often each register is assigned
	read   []bool        // whether it is used at all
	fixed  []value.Value // registers assigned once: that assignment dominates every use
	live   [][]Reg       // of the others, those live into each block
	states []*state      // where each block ended, once written
	starts []*ir.Block
	phis   []openPhi

	*state
	at ir.Metadata
}

// state is the end of a block: its LLVM block, and the registers that are assigned more than once.
type state struct {
	block     *ir.Block
	varying   map[Reg]value.Value
	converted map[conversion]value.Value
}

type conversion struct {
	from value.Value
	to   types.Type
}

// openPhi waits for the ends of its block's predecessors.
type openPhi struct {
	phi   *ir.InstPhi
	reg   Reg
	block int
}

func (e *emitter) emitBody(f *Func) {
	b := &body{emitter: e, fn: e.funcs[f], flow: newFlow(f)}
	b.scope = e.debug.scope(f, b.fn)
	b.countUses(f)
	b.live = b.flow.liveIn(f, func(r Reg) bool { return b.writes[r] > 1 && b.read[r] })
	b.fixed = make([]value.Value, f.regs+1)
	b.states = make([]*state, len(b.flow.order))
	b.starts = make([]*ir.Block, len(b.flow.order))
	for i, block := range b.flow.order {
		b.enter(i)
		if i == 0 {
			for k, r := range f.Params {
				b.assign(r, b.fn.Params[k])
			}
		}
		for j := range block.Insts {
			if inst := &block.Insts[j]; b.needed(inst) {
				b.at = b.scope.location(inst.Pos)
				b.instruction(inst)
			}
		}
		b.at = b.scope.location(block.Pos)
		b.exit(block)
		b.states[i] = b.state
	}
	for _, open := range b.phis {
		for _, p := range b.flow.preds[open.block] {
			b.state, b.at = b.states[p], b.scope.location(b.flow.order[p].Pos)
			open.phi.Incs = append(open.phi.Incs, ir.NewIncoming(b.as(Value{Reg: open.reg}, open.phi.Typ), b.block))
		}
	}
}

func (b *body) countUses(f *Func) {
	b.writes, b.read = make([]int, f.regs+1), make([]bool, f.regs+1)
	for _, r := range f.Params {
		b.writes[r]++
	}
	for _, block := range b.flow.order {
		for _, inst := range block.Insts {
			b.writes[inst.Dst]++
			b.writes[inst.Flag]++
		}
	}
	for changed := true; changed; {
		changed = false
		use := func(v Value) {
			if v.Reg != 0 && !b.read[v.Reg] {
				b.read[v.Reg], changed = true, true
			}
		}
		for _, block := range slices.Backward(b.flow.order) {
			use(block.Arg)
			for j := len(block.Insts) - 1; j >= 0; j-- {
				if inst := &block.Insts[j]; b.needed(inst) {
					for _, arg := range inst.Args {
						use(arg)
					}
				}
			}
		}
	}
}

func (b *body) needed(inst *Inst) bool {
	return inst.Op > Load || b.read[inst.Dst] || b.read[inst.Flag]
}

// continues reports whether block i only carries on from the one jump that reaches it.
func (b *body) continues(i int) bool {
	preds := b.flow.preds[i]
	return len(preds) == 1 && b.flow.order[preds[0]].Exit == Jump
}

func (b *body) start(block *Block) *ir.Block {
	i := b.flow.index[block]
	if b.starts[i] == nil {
		b.starts[i] = ir.NewBlock("")
	}
	return b.starts[i]
}

// enter begins block i, with a phi for each live register on which its predecessors may differ.
func (b *body) enter(i int) {
	preds := b.flow.preds[i]
	if b.continues(i) {
		b.state = b.states[preds[0]]
		return
	}
	b.state = &state{block: b.start(b.flow.order[i]), varying: map[Reg]value.Value{}, converted: map[conversion]value.Value{}}
	b.block.Parent = b.fn
	b.fn.Blocks = append(b.fn.Blocks, b.block)
	if len(preds) == 0 {
		return
	}
	isLoop := slices.Max(preds) >= i
	for _, r := range b.live[i] {
		var phiType types.Type = types.I64
		if !isLoop {
			incoming := make([]value.Value, len(preds))
			for k, p := range preds {
				incoming[k] = b.states[p].lookup(r)
			}
			if len(slices.Compact(slices.Clone(incoming))) == 1 {
				b.varying[r] = incoming[0]
				continue
			}
			phiType = commonType(incoming)
		}
		phi := &ir.InstPhi{Typ: phiType}
		b.block.Insts = append(b.block.Insts, phi)
		b.phis = append(b.phis, openPhi{phi, r, i})
		b.varying[r] = phi
	}
}

var zero = constant.NewInt(types.I64, 0)

// lookup gives zero for a register that has no value on this path, which then never uses it.
func (s *state) lookup(r Reg) value.Value {
	if v := s.varying[r]; v != nil {
		return v
	}
	return zero
}

// commonType picks i1 or double if all of the values fit it, and otherwise the word.
func commonType(values []value.Value) types.Type {
	bits, floats := true, true
	numbers := 0
	for _, v := range values {
		if n, ok := v.(*constant.Int); ok {
			numbers++
			bits = bits && n.X.IsUint64() && n.X.Uint64() <= 1
			continue
		}
		bits = bits && v.Type().Equal(types.I1)
		floats = floats && v.Type().Equal(types.Double)
	}
	switch {
	case numbers < len(values) && bits:
		return types.I1
	case numbers < len(values) && floats:
		return types.Double
	}
	return types.I64
}

func (b *body) assign(r Reg, v value.Value) {
	if b.writes[r] > 1 {
		b.varying[r] = v
	} else {
		b.fixed[r] = v
	}
}

// operand gives v in the type that it has.
func (b *body) operand(v Value) value.Value {
	switch {
	case v.Reg == 0:
		return b.constant(v)
	case b.fixed[v.Reg] != nil:
		return b.fixed[v.Reg]
	}
	return b.lookup(v.Reg)
}

// as gives v in the type that is asked for.
func (b *body) as(v Value, to types.Type) value.Value { return b.convert(b.operand(v), to) }

func (b *body) convert(v value.Value, to types.Type) value.Value {
	from := v.Type()
	if from.Equal(to) {
		return v
	}
	if c, ok := v.(constant.Constant); ok && !to.Equal(types.Float) {
		return convertConstant(c, to)
	}
	key := conversion{v, to}
	if b.converted[key] == nil {
		b.converted[key] = b.cast(v, from, to)
	}
	return b.converted[key]
}

func (b *body) cast(v value.Value, from, to types.Type) value.Value {
	switch {
	case to.Equal(types.Float):
		return b.put(&ir.InstFPTrunc{From: b.convert(v, types.Double), To: to, Metadata: b.at})
	case from.Equal(types.Float):
		return b.convert(b.put(&ir.InstFPExt{From: v, To: types.Double, Metadata: b.at}), to)
	case !from.Equal(types.I64) && !to.Equal(types.I64):
		return b.convert(b.convert(v, types.I64), to)
	case types.IsInt(from) && !from.Equal(types.I64):
		return b.put(&ir.InstZExt{From: v, To: to, Metadata: b.at})
	case types.IsPointer(from):
		return b.put(&ir.InstPtrToInt{From: v, To: to, Metadata: b.at})
	case types.IsPointer(to):
		return b.put(&ir.InstIntToPtr{From: v, To: to, Metadata: b.at})
	case from.Equal(types.Double) || to.Equal(types.Double):
		return b.put(&ir.InstBitCast{From: v, To: to, Metadata: b.at})
	}
	return b.put(&ir.InstTrunc{From: v, To: to, Metadata: b.at})
}

type valueInstruction interface {
	ir.Instruction
	value.Value
}

func (b *body) put(inst valueInstruction) value.Value {
	inst.Type() // llir caches the type on first use, and prints from that cache
	b.block.Insts = append(b.block.Insts, inst)
	return inst
}

func (b *body) exit(block *Block) {
	switch block.Exit {
	case Unreachable:
		b.block.Term = &ir.TermUnreachable{Metadata: b.at}
	case Return:
		ret := &ir.TermRet{Metadata: b.at}
		if result := b.fn.Sig.RetType; !types.IsVoid(result) {
			ret.X = b.as(block.Arg, result)
		}
		b.block.Term = ret
	case Jump:
		if !b.continues(b.flow.index[block.Next[0]]) {
			b.block.Term = &ir.TermBr{Target: b.start(block.Next[0]), Metadata: b.at}
		}
	case Branch:
		b.block.Term = &ir.TermCondBr{
			Cond: b.as(block.Arg, types.I1), TargetTrue: b.start(block.Next[0]), TargetFalse: b.start(block.Next[1]), Metadata: b.at,
		}
	case Switch:
		term := &ir.TermSwitch{X: b.as(block.Arg, types.I64), TargetDefault: b.start(block.Next[0]), Metadata: b.at}
		for i, next := range block.Next[1:] {
			term.Cases = append(term.Cases, ir.NewCase(constant.NewInt(types.I64, int64(i+1)), b.start(next)))
		}
		b.block.Term = term
	}
}
