package memory

import (
	"math/rand/v2"
	"slices"
	"testing"

	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/solver"
)

// oneInput is a path that follows one input, and so never forks.
type oneInput struct {
	solver *solver.Solver
	path   *solver.Path
}

func (p *oneInput) Bounds(e *expr.Expr) (lo, hi uint64) { return p.solver.Bounds(p.path, e) }
func (p *oneInput) Charge(uint64)                       {}

func (p *oneInput) Decide(condition *expr.Expr) (side bool) {
	p.path, side, _ = p.solver.Follow(p.path, condition)
	return side
}

func (p *oneInput) Concretize(e *expr.Expr) uint64 {
	value := p.solver.Eval(p.path, e)
	p.Decide(expr.Eq(e, expr.Const(value, e.Width())))
	return value
}

// A twin is a space beside plain arrays of what it must hold for one input; -1 is undefined.
type twin struct {
	Space
	path   *oneInput
	random *rand.Rand
	bases  []uint64
	plain  [][]int
}

const twinInputs = 64

func (w *twin) input() *expr.Expr { return expr.Input(w.random.Uint32N(twinInputs)) }

// number gives a concrete or symbolic number below limit, and its value.
func (w *twin) number(limit int) (*expr.Expr, int) {
	e := expr.Const(w.random.Uint64N(uint64(limit)), 64)
	if w.random.IntN(2) == 0 {
		span := 1 + w.random.Uint64N(uint64(limit)-e.Value())
		e = expr.Add(e, expr.URem(expr.ZExt(expr.Concat(w.input(), w.input()), 64), expr.Const(span, 64)))
	}
	return e, int(w.path.solver.Eval(w.path.path, e))
}

func (w *twin) value(size int) (Value, []int) {
	v := []Value{{Bits: w.random.Uint64() & byteMask(uint64(size))}, Of(expr.SExt(w.input(), 8*size)), Undefined}[w.random.IntN(7)%3]
	return v, w.bytesOf(v, size)
}

func (w *twin) bytesOf(v Value, size int) []int {
	bytes, word := make([]int, size), w.path.solver.Eval(w.path.path, v.Term(8*size))
	for i := range bytes {
		if bytes[i] = int(byte(word >> (8 * i))); byte(v.Undef>>(8*i)) != 0 {
			bytes[i] = -1
		}
	}
	return bytes
}

func (w *twin) change() {
	i, j := w.random.IntN(len(w.bases)), w.random.IntN(len(w.bases))
	to, from := w.Find(w.bases[i]), w.Find(w.bases[j])
	longest := 1 + w.random.IntN(min(len(w.plain[i]), len(w.plain[j])))
	length, n := w.number(longest + 1)
	offset, at := w.number(len(w.plain[i]) - longest + 1)
	switch w.random.IntN(4) {
	case 0:
		b, bytes := w.value(1)
		if b = Partly(b.Term(8), b.Undef&0xff); offset.IsConst() && length.IsConst() {
			w.Fill(to, uint64(at), uint64(n), b)
		} else {
			w.FillAt(w.path, to, offset, length, b)
		}
		copy(w.plain[i][at:], slices.Repeat(bytes, n))
	case 1:
		source, start := w.number(len(w.plain[j]) - longest + 1)
		if offset.IsConst() && length.IsConst() && source.IsConst() {
			w.Copy(to, uint64(at), from, uint64(start), uint64(n))
		} else {
			w.CopyAt(w.path, to, offset, from, source, length)
		}
		copy(w.plain[i][at:], w.plain[j][start:start+n])
	default:
		size := min(longest, 1+w.random.IntN(8))
		v, bytes := w.value(size)
		w.WriteAt(w.path, to, offset, uint64(size), v)
		copy(w.plain[i][at:], bytes)
	}
}

func (w *twin) check(t *testing.T) {
	t.Helper()
	for i, plain := range w.plain {
		size := 1 + w.random.IntN(8)
		offset, at := w.number(len(plain) - size + 1)
		want := plain[at : at+size]
		if got := w.bytesOf(w.Find(w.bases[i]).ReadAt(w.path, offset, uint64(size)), size); !slices.Equal(got, want) {
			t.Fatalf("object %d at %d (%v): got %v, want %v", i, at, offset, got, want)
		}
		if word, ok := w.Load(w.bases[i]+uint64(at), uint64(size), byteMask(uint64(size))); ok && !slices.Equal(w.bytesOf(Value{Bits: word}, size), want) {
			t.Fatalf("fast load of object %d at %d: got %#x, want %v", i, at, word, want)
		}
	}
}

func (w *twin) fork() *twin {
	path := *w.path
	child := &twin{Space: w.Fork(), path: &path, random: w.random, bases: w.bases}
	for _, plain := range w.plain {
		child.plain = append(child.plain, slices.Clone(plain))
	}
	return child
}

func TestSpacesHoldWhatPlainArraysDo(t *testing.T) {
	scratch := solver.NewShared(solver.Config{}).NewSolver()
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		inputs := make([]byte, twinInputs)
		for i := range inputs {
			inputs[i] = byte(random.Uint32())
		}
		path, _ := solver.Root().NewBytes(twinInputs, inputs)
		first := &twin{Space: NewSpace(), path: &oneInput{scratch, path}, random: random}
		for _, size := range []int{8 + random.IntN(20), 100 + random.IntN(300), 8 + random.IntN(3000)} {
			zeroed := random.IntN(2)
			first.bases = append(first.bases, first.Allocate(Request{Kind: Heap, Size: uint64(size), Zeroed: zeroed == 1}).Base)
			first.plain = append(first.plain, slices.Repeat([]int{zeroed - 1}, size))
		}
		twins := []*twin{first}
		for range 30 {
			w := twins[random.IntN(len(twins))]
			if w.change(); random.IntN(6) == 0 {
				twins = append(twins, w.fork())
			}
			for _, w := range twins {
				w.check(t)
			}
		}
	}
}

func TestAWordComesBackWholeWithItsOrigin(t *testing.T) {
	s := NewSpace()
	o := s.Allocate(Request{Kind: Heap, Size: 32})
	pointer := Value{Expr: expr.Add(expr.ZExt(expr.Input(0), 64), expr.Const(o.Base, 64)), Bits: o.Base}
	s.Write(o, 3, 8, pointer)
	s.Copy(o, 16, o, 3, 8)
	if got, _ := s.Peek(o.Base+16, 8); got.Expr != pointer.Expr || !SameRegion(got.Bits, o.Base) {
		t.Errorf("got %v", got)
	}
}

func TestAStaleAddressNeverNamesALiveObject(t *testing.T) {
	s := NewSpace()
	var stale []uint64
	for range 3 * generations {
		o := s.Allocate(Request{Kind: Stack, Size: 8, Zeroed: true})
		for _, address := range stale {
			if _, loaded := s.Load(address, 1, 0xff); loaded || s.Find(address).Kind != Returned {
				t.Fatalf("%#x is alive beside %#x", address, o.Base)
			}
		}
		stale = append(stale, o.Base)
		s.PopStack(0)
	}
}
