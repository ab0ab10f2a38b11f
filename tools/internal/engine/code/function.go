package code

import "sync/atomic"

// A Function is a definition or a declaration. Its body is decoded on the first call.
type Function struct {
	Name       string
	Index      int // among the program's functions
	Defined    bool
	IsHelper   bool      // static or inline, so an optimised build may hold no call of it
	Resolver   *Function // of an ifunc: it returns the function to call
	IsResolver bool
	Body       atomic.Pointer[Body]
}

// A Body is a function's finished code. It never changes.
type Body struct {
	Function  *Function
	Code      []Instr
	Registers int
	Params    []int32 // the width of each; they arrive in FirstReg and up
	Variadic  bool
	Optimized bool   // an optimiser may have hoisted operations that yield poison
	FrameSize uint64 // a low estimate of the native frame, without the allocas that stay in memory
	Checks

	// Segments lists the sites of each segment, in the order in which they run. The first has the
	// number FirstSegment, which depends on the order of decoding: never let output depend on it.
	Segments     [][]int32
	FirstSegment int32
}

// Checks say how a function departs from the engine's usual checks.
type Checks struct {
	Sanitized           bool // it holds UBSan's checks wherever it wants them
	NoAddress, NoMemory bool // it has opted out of ASan or MSan
	DefinedResult       bool // no bit of its result may be uninitialised
}

// DefinedArguments says whether the function may pass only initialised values.
func (c Checks) DefinedArguments() bool { return c.Sanitized && !c.NoMemory }

// A Block is straight code that ends in one jump, with an Enter at its start and after each call.
// Until the function is finished, an Enter's Then indexes the draft's Segments.
type Block struct{ Code []Instr }

func (b *Block) last() *Instr { return &b.Code[len(b.Code)-1] }

// A Draft is a function as it was read: unlimited registers, and blocks of which the first is the entry.
type Draft struct {
	Blocks    []*Block
	Segments  [][]int32
	Registers int
	Params    []int32
}

// Finish optimises the draft and lays it out. Its segments are numbered from firstSegment.
func (d *Draft) Finish(firstSegment int32) *Body {
	d.inlineChecks()
	d.order()
	d.joinBlocks()
	d.order()
	uses := d.countUses()
	for _, b := range d.Blocks {
		b.writeInPlace(uses)
	}
	d.propagateCopies()
	d.dropDeadCode(d.liveness())
	uses = d.countUses()
	for _, b := range d.Blocks {
		b.fuse(uses)
	}
	live := d.liveness()
	d.dropDeadCode(live)
	regions := d.findRegions(live)
	physical, count := d.allocateRegisters(live)
	body := &Body{Registers: count, Params: d.Params, FirstSegment: firstSegment}
	starts := d.layOut(body, physical)
	for _, region := range regions {
		region.relocate(starts, physical)
	}
	return body
}

// layOut joins the blocks into body.Code, and returns where each starts.
func (d *Draft) layOut(body *Body, physical []Reg) []int32 {
	starts := make([]int32, len(d.Blocks))
	size := 0
	for _, b := range d.Blocks {
		size += len(b.Code)
	}
	body.Code = make([]Instr, 0, size)
	for i, b := range d.Blocks {
		starts[i] = int32(len(body.Code))
		body.Code = append(body.Code, b.Code...)
	}
	for pc := range body.Code {
		in := &body.Code[pc]
		in.eachOperand(func(o *Operand) { o.Reg = physical[o.Reg] })
		in.eachResult(func(r *Reg) { *r = physical[*r] })
		in.eachTarget(func(target *int32) {
			if *target = starts[*target]; int(*target) <= pc {
				body.Code[*target].Op, body.Code[*target].Fast = EnterLoop, EnterLoop
			}
		})
		if in.Op == Enter {
			sites := d.Segments[in.Then]
			in.A.K = uint64(max(len(sites), 1))
			in.Then = body.FirstSegment + int32(len(body.Segments))
			body.Segments = append(body.Segments, sites)
		}
		in.prepare()
	}
	return starts
}

// prepare fills in what the fast path reads.
func (in *Instr) prepare() {
	in.Fast, in.Mask, in.Shift = in.Op, MaskOf(in.Width), uint8(64-in.Width)
	switch in.Op {
	case Move, Select, Call, Return:
		return
	case SExt, Offset:
		in.Shift = uint8(64 - in.From)
	case Branch:
		in.Fast = BranchEq + in.Cmp - Eq
	}
	if in.Width > 64 || in.From > 64 {
		in.Fast = Slow
	}
}
