package solver

import (
	"slices"
	"strings"

	"rules_hunt/tools/internal/engine/expr"
)

// Object is a named run of inputs.
type Object struct {
	Name  string
	First uint32
	Size  int
}

// Limits on the search for a tidy witness, in steps. Past them it is only less tidy.
const (
	witnessQueryLimit = 20_000_000
	witnessLimit      = 40_000_000
	polishLimit       = 4_000_000
	hastyLimit        = 20_000
)

// readable lists byte values from the most to the least welcome in text.
var readable = []expr.ByteSet{
	expr.ByteRange('a', 'z'), expr.ByteRange('0', '9'), expr.ByteRange('A', 'Z'),
	expr.ByteRange('!', '~'), expr.ByteRange(' ', ' '), expr.ByteRange('\t', '\n'), expr.AllBytes(),
}

// Witness returns the bytes of each object in a model of p. In order of priority,
// the preferred conditions hold, lengths are least, text is printable and numbers are small.
// Unless thorough is set, it leaves the last two wherever they would take a real search.
func (s *Solver) Witness(p *Path, objects []Object, prefer []*expr.Expr, thorough bool) [][]byte {
	defer func(limit uint64) { s.limit = limit }(s.limit)
	s.limit = min(s.limit, witnessQueryLimit)
	w := witness{Solver: s, path: p, deadline: s.steps + witnessLimit}
	for _, cond := range prefer {
		w.try(cond)
	}
	for _, o := range objects {
		if o.isLength() {
			w.pinLeast(o.value())
		}
	}
	if !thorough {
		s.limit, w.deadline = min(s.limit, hastyLimit), min(w.deadline, s.steps+hastyLimit)
	}
	texts := make([]int, len(objects)) // how many bytes of each object are text
	for i, o := range objects {
		texts[i] = w.textSize(o, objects)
		w.makePrintable(w.linkedInputs(o.First, texts[i]))
	}
	s.limit, w.deadline = min(s.limit, polishLimit/2), min(w.deadline, s.steps+polishLimit)
	for i, o := range objects {
		if texts[i] == 0 && o.isWord() && len(w.linkedInputs(o.First, o.Size)) > 0 {
			w.pinLeast(expr.Abs(o.value()))
			w.try(expr.Sge(o.value(), expr.Const(0, 8*o.Size)))
		}
	}
	s.limit = min(s.limit, hastyLimit)
	for i, o := range objects {
		for _, id := range w.linkedInputs(o.First, texts[i]) {
			w.pinReadable(id)
		}
	}
	contents := make([][]byte, len(objects))
	for i, o := range objects {
		contents[i] = w.contents(o, texts[i])
	}
	return contents
}

func (o Object) isWord() bool { return o.Size == 1 || o.Size == 2 || o.Size == 4 || o.Size == 8 }

func (o Object) isLength() bool {
	return o.isWord() && (strings.HasSuffix(o.Name, ".len") || strings.HasPrefix(o.Name, "file.len:"))
}

// lengthName returns the name of the object that would hold the length of o.
func (o Object) lengthName() string {
	if path, ok := strings.CutPrefix(o.Name, "file.data:"); ok {
		return "file.len:" + path
	}
	return o.Name + ".len"
}

func (o Object) value() *expr.Expr {
	value := expr.Input(o.First)
	for i := 1; i < o.Size; i++ {
		value = expr.Concat(expr.Input(o.First+uint32(i)), value)
	}
	return value
}

// witness narrows a path, a wish at a time, while its budget lasts.
type witness struct {
	*Solver
	path     *Path
	deadline uint64
}

func (w *witness) try(cond *expr.Expr) bool {
	if w.steps > w.deadline {
		return false
	}
	next, result := w.Assume(w.path, cond)
	if w.note(result); result == Sat {
		w.path = next
	}
	return result == Sat
}

// note ends a hasty search at the first question that is too hard for it.
func (w *witness) note(result Result) {
	if result == Unknown && w.limit <= hastyLimit {
		w.deadline = 0
	}
}

func (w *witness) pinLeast(e *expr.Expr) {
	var result Result
	w.path, result = w.minimise(w.path, e, w.deadline)
	w.note(result)
	w.path, _, _ = w.Follow(w.path, expr.Eq(e, w.EvalConst(w.path, e)))
}

// textSize guesses how much of o is text: a stream up to its length, and all of what is not a word.
func (w *witness) textSize(o Object, objects []Object) int {
	name := o.lengthName()
	if i := slices.IndexFunc(objects, func(l Object) bool { return l.Name == name && l.isLength() }); i >= 0 {
		return int(min(w.Eval(w.path, objects[i].value()), uint64(o.Size)))
	}
	if o.isWord() {
		return 0
	}
	return o.Size
}

// linkedInputs lists the inputs that cannot be chosen without regard to others.
func (w *witness) linkedInputs(first uint32, count int) []uint32 {
	var ids []uint32
	for id := first; id < first+uint32(count) && w.path.linked > 0; id++ {
		if cell, _ := w.path.cell(id); cell.links != nil && cell.domain().Len() > 1 {
			ids = append(ids, id)
		}
	}
	return ids
}

// makePrintable asks for all the inputs at once, and then for each half.
func (w *witness) makePrintable(ids []uint32) {
	all := expr.True
	for _, id := range ids {
		if cell, _ := w.path.cell(id); !cell.domain().And(expr.ByteRange(' ', '~')).IsEmpty() {
			all = expr.And(all, within(id, ' ', '~'))
		}
	}
	if !w.try(all) && len(ids) > 1 && w.steps <= w.deadline {
		w.makePrintable(ids[:len(ids)/2])
		w.makePrintable(ids[len(ids)/2:])
	}
}

func within(id uint32, lo, hi uint8) *expr.Expr {
	return expr.Ule(expr.Sub(expr.Input(id), expr.Const(uint64(lo), 8)), expr.Const(uint64(hi-lo), 8))
}

func (w *witness) pinReadable(id uint32) {
	for _, class := range readable {
		if w.try(within(id, uint8(class.Next(0)), class.Max())) {
			w.pinLeast(expr.Input(id))
			return
		}
	}
}

func (w *witness) contents(o Object, text int) []byte {
	data := make([]byte, o.Size)
	negative := false
	for i := o.Size - 1; i >= 0; i-- {
		cell, value := w.path.cell(o.First + uint32(i))
		switch values := cell.domain(); {
		case cell.links != nil:
			data[i] = value
		case i < text:
			data[i] = mostReadable(values)
		case i == o.Size-1 && o.Size > 1 && o.isWord() && values.Next(0) > 255-int(values.Max()):
			data[i], negative = values.Max(), true
		case negative:
			data[i] = values.Max()
		default:
			data[i] = uint8(values.Next(0))
		}
	}
	return data
}

func mostReadable(values *expr.ByteSet) uint8 {
	for _, class := range readable {
		if fitting := values.And(class); !fitting.IsEmpty() {
			return uint8(fitting.Next(0))
		}
	}
	return 0
}

// minimise returns an extension of p in whose model e is least. It gives up once s.steps passes the deadline.
func (s *Solver) minimise(p *Path, e *expr.Expr, deadline uint64) (*Path, Result) {
	lo, _ := s.Bounds(p, e)
	hi := s.Eval(p, e)
	// Gallop up from the lower bound, since the least value is usually near it.
	for reach := uint64(0); lo < hi; reach = min(reach, 1<<40)<<2 | 3 {
		if s.steps > deadline {
			return p, Unknown
		}
		middle := lo + (hi-lo-1)/2
		if reach < 1<<40 {
			middle = min(middle, lo+min(reach, hi-lo))
		}
		next, found := s.Assume(p, expr.Ule(e, expr.Const(middle, e.Width())))
		switch found {
		case Sat:
			p, hi = next, s.Eval(next, e)
		case Unsat:
			lo = middle + 1
		default:
			return p, Unknown
		}
	}
	return p, Sat
}
