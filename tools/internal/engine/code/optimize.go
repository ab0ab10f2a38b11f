package code

import "slices"

// order drops unreachable blocks and sorts the rest so that only loops jump backward.
func (d *Draft) order() {
	seen := make([]bool, len(d.Blocks))
	var finished []int32
	var visit func(block int32)
	visit = func(block int32) {
		seen[block] = true
		var targets []int32
		d.Blocks[block].last().eachTarget(func(t *int32) { targets = append(targets, *t) })
		for _, target := range slices.Backward(targets) {
			if !seen[target] {
				visit(target)
			}
		}
		finished = append(finished, block)
	}
	visit(0)
	slices.Reverse(finished)
	number := make([]int32, len(d.Blocks))
	blocks := make([]*Block, len(finished))
	for i, old := range finished {
		number[old], blocks[i] = int32(i), d.Blocks[old]
	}
	for _, b := range blocks {
		b.last().eachTarget(func(t *int32) { *t = number[*t] })
	}
	d.Blocks = blocks
}

// inlineChecks turns each branch to a UBSan handler into a Check, so that it no longer ends a block.
func (d *Draft) inlineChecks() {
	for _, b := range d.Blocks {
		branch := b.last()
		if branch.Op != Branch || branch.leadsToPad() {
			continue
		}
		fail, next := d.Blocks[branch.Else].handler(branch.Then), branch.Then
		if fail == nil {
			if fail, next = d.Blocks[branch.Then].handler(branch.Else), branch.Else; fail == nil {
				continue
			}
			branch.negate()
		}
		branch.Op, branch.C, branch.Else, branch.Extra = Check, fail.C, fail.Site, fail.Extra
		b.Code = append(b.Code, Instr{Op: Jump, Then: next, Site: branch.Site})
	}
}

// handler is the block's call of a UBSan handler, if the block does nothing else, and goes nowhere but to next.
func (b *Block) handler(next int32) *Instr {
	at, op := len(b.Code)-1, Fail
	if last := b.last(); last.Op == Jump && last.Then == next {
		at, op = at-1, Check
	}
	fail := &b.Code[at]
	if fail.Op != op || !fail.Extra.Fault.Sanitizer || op == Check && !fail.alwaysFails() {
		return nil
	}
	if slices.ContainsFunc(b.Code[1:at], func(in Instr) bool { return !in.Op.Pure() || in.writes(fail.C.Reg) }) {
		return nil
	}
	return fail
}

// alwaysFails tells the Check that stands for a handler's call from one that a branch has become.
func (in *Instr) alwaysFails() bool { return in.Cmp == Ne && in.A == Literal(0) && in.B == Literal(0) }

// joinBlocks appends a block to the only block that jumps to it.
func (d *Draft) joinBlocks() {
	entries := make([]int, len(d.Blocks))
	entries[0] = 1
	for _, b := range d.Blocks {
		b.last().eachTarget(func(t *int32) { entries[*t]++ })
	}
	for i, b := range d.Blocks {
		if entries[i] == 0 {
			continue
		}
		segment, size := b.lastSegment(), 0
		for next := b; next.last().Op == Jump && entries[next.last().Then] == 1; size += len(next.Code) {
			next = d.Blocks[next.last().Then]
		}
		b.Code = slices.Grow(b.Code, size)
		for b.last().Op == Jump && entries[b.last().Then] == 1 {
			next := d.Blocks[b.last().Then]
			entries[b.last().Then] = 0
			first := next.Code[0].Then
			d.Segments[segment] = append(d.Segments[segment], d.Segments[first]...)
			b.Code = append(b.Code[:len(b.Code)-1], next.Code[1:]...)
			if last := next.lastSegment(); last != first {
				segment = last
			}
		}
	}
}

func (b *Block) lastSegment() int32 {
	i := len(b.Code) - 1
	for b.Code[i].Op != Enter {
		i--
	}
	return b.Code[i].Then
}

// usage counts how often a register is read and written in the whole function.
type usage struct{ reads, writes int32 }

func (d *Draft) countUses() []usage {
	uses := make([]usage, d.Registers)
	for i := range d.Params {
		uses[int(FirstReg)+i].writes++
	}
	for _, b := range d.Blocks {
		for i := range b.Code {
			b.Code[i].eachOperand(func(o *Operand) { uses[o.Reg].reads++ })
			b.Code[i].eachResult(func(r *Reg) { uses[*r].writes++ })
		}
	}
	return uses
}

// window bounds how far back the peephole passes look.
const window = 12

// producer finds the nearby instruction that computes reg for Code[at] alone, or returns -1.
func (b *Block) producer(at int, reg Reg, uses []usage) int {
	if reg < FirstReg || uses[reg] != (usage{reads: 1, writes: 1}) {
		return -1
	}
	for i := at - 1; i >= max(0, at-window); i-- {
		if b.Code[i].Dst == reg {
			return i
		}
	}
	return -1
}

// changes says whether an instruction strictly between from and to writes reg.
func (b *Block) changes(from, to int, reg Reg) bool {
	for i := from + 1; i < to; i++ {
		if b.Code[i].writes(reg) {
			return true
		}
	}
	return false
}

// writeInPlace turns "t = x op y; v = t" into "v = x op y".
func (b *Block) writeInPlace(uses []usage) {
	for at := range b.Code {
		move := &b.Code[at]
		if move.Op != Move {
			continue
		}
		from := b.producer(at, move.A.Reg, uses)
		if from < 0 || b.changes(from, at, move.Dst) {
			continue
		}
		if !slices.ContainsFunc(b.Code[from+1:at], func(in Instr) bool { return in.reads(move.Dst) }) {
			b.Code[from].Dst = move.Dst
			*move = Instr{}
		}
	}
}

// propagateCopies makes instructions read the source of a Move in their block, while it is unchanged.
func (d *Draft) propagateCopies() {
	type alias struct {
		source         Operand
		block, version int32
	}
	aliases := make([]alias, d.Registers)
	versions := make([]int32, d.Registers)
	for number, b := range d.Blocks {
		block := int32(number + 1)
		for i := range b.Code {
			in := &b.Code[i]
			in.eachOperand(func(o *Operand) {
				if a := aliases[o.Reg]; a.block == block && versions[a.source.Reg] == a.version {
					*o = Operand{Reg: a.source.Reg, K: a.source.K + o.K}
				}
			})
			source := alias{in.A, block, versions[in.A.Reg]}
			in.eachResult(func(r *Reg) {
				versions[*r]++
				aliases[*r] = alias{}
			})
			if in.Op == Move {
				aliases[in.Dst] = source
			}
		}
	}
}

// maxDisplacement keeps a folded address offset far too small to reach another object.
const maxDisplacement = 1 << 20

// fuse folds comparisons into branches and checks, constant offsets into loads and stores, and
// sign extensions into indexing.
func (b *Block) fuse(uses []usage) {
	for at := range b.Code {
		in := &b.Code[at]
		switch in.Op {
		case Branch, Check:
			for in.Width == 1 && in.B == Literal(0) && (in.Cmp == Ne || in.Cmp == Eq) {
				test := b.absorbable(at, in.A.Reg, uses)
				if test == nil || !test.Op.IsComparison() {
					break
				}
				negated := in.Cmp == Eq
				in.Cmp, in.A, in.B, in.Width = test.Op, test.A, test.B, test.Width
				if *test = (Instr{}); negated {
					in.negate()
				}
			}
		case Load, Store:
			if sum := b.absorbable(at, in.A.Reg, uses); sum != nil && sum.Op == Offset && sum.B.IsLiteral() && sum.From == 64 {
				if distance := sum.B.K * sum.C.K; distance+maxDisplacement < 2*maxDisplacement {
					in.A = Operand{Reg: sum.A.Reg, K: sum.A.K + in.A.K + distance}
					*sum = Instr{}
				}
			}
		case Offset:
			if index := b.absorbable(at, in.B.Reg, uses); index != nil && index.Op == SExt {
				in.B, in.From = index.A, index.From
				*index = Instr{}
			}
		}
	}
}

// absorbable is the producer of reg, if its operands still hold their values at Code[at].
func (b *Block) absorbable(at int, reg Reg, uses []usage) *Instr {
	from := b.producer(at, reg, uses)
	if from < 0 || b.changes(from, at, b.Code[from].A.Reg) || b.changes(from, at, b.Code[from].B.Reg) {
		return nil
	}
	return &b.Code[from]
}

var opposite = map[Op]Op{Eq: Ne, Ne: Eq, Ult: Ule, Ule: Ult, Slt: Sle, Sle: Slt}

func (in *Instr) negate() {
	if in.Cmp = opposite[in.Cmp]; in.Cmp != Eq && in.Cmp != Ne {
		in.A, in.B = in.B, in.A
	}
}

// dropDeadCode removes pure instructions whose result nothing reads.
func (d *Draft) dropDeadCode(live *liveness) {
	needed := make([]int32, d.Registers) // holds the block's stamp while a register is live
	for number, b := range d.Blocks {
		stamp := int32(number + 1)
		live.eachOut(number, func(r Reg) { needed[r] = stamp })
		for i := len(b.Code) - 1; i >= 0; i-- {
			in := &b.Code[i]
			if in.Op.Pure() && needed[in.Dst] != stamp || in.Op == Move && in.A == In(in.Dst) {
				in.Op = Nop
			}
			if in.Op == Nop {
				continue
			}
			in.eachResult(func(r *Reg) { needed[*r] = 0 })
			in.eachOperand(func(o *Operand) { needed[o.Reg] = stamp })
		}
		b.Code = slices.DeleteFunc(b.Code, func(in Instr) bool { return in.Op == Nop })
	}
}
