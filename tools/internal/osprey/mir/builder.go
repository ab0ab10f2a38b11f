package mir

import (
	"math"

	"rules_hunt/tools/internal/osprey/diag"
)

// Builder appends to one function. After an exit it has no block, and drops what it is given
// until At names the next one.
type Builder struct {
	Module *Module
	Func   *Func
	Pos    diag.Pos // given to each instruction

	block *Block
}

// NewFunc adds a function of n parameters, to be filled in through Build.
func (m *Module) NewFunc(name string, n int) *Func {
	f := &Func{Name: name, Entry: &Block{}}
	for range n {
		f.Params = append(f.Params, f.NewReg())
	}
	m.Funcs = append(m.Funcs, f)
	return f
}

// Build starts at the function's entry.
func (m *Module) Build(f *Func) *Builder {
	return &Builder{Module: m, Func: f, Pos: f.Pos, block: f.Entry}
}

// Param is the function's parameter i.
func (b *Builder) Param(i int) Value { return Value{Reg: b.Func.Params[i]} }

// At continues in block.
func (b *Builder) At(block *Block) { b.block = block }

// Var makes a register for Set.
func (b *Builder) Var() Value { return Value{Reg: b.Func.NewReg()} }

// Set assigns a register.
func (b *Builder) Set(dst, v Value) { b.add(Inst{Op: Move, Dst: dst.Reg, Args: []Value{v}}) }

// Copy gives a register that holds v now, whatever is later assigned to either.
func (b *Builder) Copy(v Value) Value { return b.value(Inst{Op: Move, Args: []Value{v}}) }

func (b *Builder) add(inst Inst) {
	if b.block != nil {
		inst.Pos = b.Pos
		b.block.Insts = append(b.block.Insts, inst)
	}
}

func (b *Builder) value(inst Inst) Value {
	inst.Dst = b.Func.NewReg()
	b.add(inst)
	return Value{Reg: inst.Dst}
}

// Do computes an operation that has no effect.
func (b *Builder) Do(op Op, args ...Value) Value {
	if x := args[0]; x.IsConst() {
		switch {
		case op == Not:
			return Int(x.Const ^ 1)
		case op == ToFloat:
			return Int(int64(math.Float64bits(float64(x.Const))))
		case op == Eq && args[1].IsConst() && x == args[1]:
			return Int(1)
		case op == Eq && args[1].IsConst():
			return Int(0)
		}
	}
	return b.value(Inst{Op: op, Args: args})
}

// Checked computes AddChecked, SubChecked or MulChecked.
func (b *Builder) Checked(op Op, x, y Value) (wrapped, overflow Value) {
	overflow = b.Var()
	return b.value(Inst{Op: op, Flag: overflow.Reg, Args: []Value{x, y}}), overflow
}

// Load reads a word of a cell.
func (b *Builder) Load(cell Value, index int) Value {
	if d := cell.Data; d != nil && !d.Mutable && index < len(d.Words) {
		return d.Words[index]
	}
	return b.LoadAt(cell, Int(int64(index)))
}

// LoadAt reads a word of an array.
func (b *Builder) LoadAt(array, index Value) Value { return b.Do(Load, array, index) }

// Store writes a word of a cell.
func (b *Builder) Store(cell Value, index int, v Value) { b.StoreAt(cell, Int(int64(index)), v) }

// StoreAt writes a word of an array.
func (b *Builder) StoreAt(array, index, v Value) {
	b.add(Inst{Op: Store, Args: []Value{array, index, v}})
}

// Call calls a function of the module.
func (b *Builder) Call(f *Func, args ...Value) Value {
	return b.value(Inst{Op: Call, Func: f, Args: args})
}

// CallClosure calls a closure whose code is one of group.
func (b *Builder) CallClosure(group Group, closure Value, args ...Value) Value {
	return b.value(Inst{Op: CallClosure, Via: []Group{group}, Args: append([]Value{closure}, args...)})
}

// CallExtern calls C, which may call back into the functions of via.
func (b *Builder) CallExtern(e *Extern, via []Group, args ...Value) Value {
	return b.value(Inst{Op: CallExtern, Extern: e, Via: via, Args: args})
}

// Runtime calls a runtime function from words to a word.
func (b *Builder) Runtime(name string, args ...Value) Value {
	return b.RuntimeVia(name, nil, args...)
}

// RuntimeVia is Runtime for a function that may run those of via.
func (b *Builder) RuntimeVia(name string, via []Group, args ...Value) Value {
	return b.CallExtern(b.Module.Runtime(name, len(args), Word), via, args...)
}

// Perform calls a runtime function that returns nothing.
func (b *Builder) Perform(name string, args ...Value) {
	b.CallExtern(b.Module.Runtime(name, len(args), Void), nil, args...)
}

// Fail calls a runtime function that does not return.
func (b *Builder) Fail(name string, args ...Value) {
	b.Perform(name, args...)
	b.Stop()
}

// Stop ends a block whose last call does not return.
func (b *Builder) Stop() { b.exit(Unreachable, Value{}) }

func (b *Builder) exit(kind Exit, arg Value, next ...*Block) {
	if b.block != nil {
		b.block.Exit, b.block.Arg, b.block.Next, b.block.Pos = kind, arg, next, b.Pos
		b.block = nil
	}
}

// Return ends the function.
func (b *Builder) Return(v Value) { b.exit(Return, v) }

// Jump ends the block.
func (b *Builder) Jump(to *Block) { b.exit(Jump, Value{}, to) }

// Branch ends the block with a choice.
func (b *Builder) Branch(cond Value, yes, no *Block) {
	switch {
	case !cond.IsConst() && yes != no:
		b.exit(Branch, cond, yes, no)
	case cond.Const != 0:
		b.Jump(yes)
	default:
		b.Jump(no)
	}
}

// Require goes on if cond holds, and otherwise leaves for the block.
func (b *Builder) Require(cond Value, otherwise *Block) {
	next := &Block{}
	b.Branch(cond, next, otherwise)
	b.At(next)
}

// When runs body if cond holds.
func (b *Builder) When(cond Value, body func()) {
	done := &Block{}
	b.Require(cond, done)
	body()
	b.Jump(done)
	b.At(done)
}

// If gives the value of one of two branches.
func (b *Builder) If(cond Value, yes, no func() Value) Value {
	result, other, done := b.Var(), &Block{}, &Block{}
	b.Require(cond, other)
	b.Set(result, yes())
	b.Jump(done)
	b.At(other)
	b.Set(result, no())
	b.Jump(done)
	b.At(done)
	return result
}

// Cases runs body for the one i in [0, n) that tag equals.
func (b *Builder) Cases(tag Value, n int, body func(i int)) {
	done := &Block{}
	for i := range n {
		next := &Block{}
		if i < n-1 {
			b.Require(b.Do(Eq, tag, Int(int64(i))), next)
		}
		body(i)
		b.Jump(done)
		b.At(next)
	}
	b.At(done)
}

// For runs body for each i in [from, to).
func (b *Builder) For(from, to Value, body func(i Value)) {
	i, head, done := b.Copy(from), &Block{}, &Block{}
	b.Jump(head)
	b.At(head)
	b.Require(b.Do(Lt, i, to), done)
	body(i)
	b.Set(i, b.Do(Add, i, Int(1)))
	b.Jump(head)
	b.At(done)
}
