package search

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"rules_hunt/tools/internal/engine/llvm"
	"rules_hunt/tools/internal/prove/check"
	"rules_hunt/tools/internal/prove/term"
)

// notes is what watching a derivation tells of the program's variables.
type notes struct {
	labels
	whole    usage
	bySite   map[*check.Site]*usage
	signs    map[check.Place]int // above zero for a place that is used as signed
	votes    map[llvm.Value]int  // likewise for a register
	from     map[llvm.Value]check.Place
	objects  map[*check.Object]string
	elements map[*check.Object]int64         // the size of its words, where it is used as an array
	words    map[*check.Object][]check.Value // what was loaded from such an array
	scanned  map[*check.Object]bool          // it was given to a function that may look for a terminator
}

// usage is what one loop, or the whole program, uses. The lists are in order of first use.
type usage struct {
	places     []check.Place
	names      map[check.Place]string
	objects    []*check.Object
	constants  []*big.Int
	characters []int64 // the constants that bytes of arrays are compared with
	registers  []llvm.Value
}

func newNotes(names labels) *notes {
	return &notes{
		labels: names, bySite: map[*check.Site]*usage{}, signs: map[check.Place]int{}, votes: map[llvm.Value]int{},
		from: map[llvm.Value]check.Place{}, objects: map[*check.Object]string{}, elements: map[*check.Object]int64{},
		words: map[*check.Object][]check.Value{}, scanned: map[*check.Object]bool{},
	}
}

func (n *notes) in(site *check.Site) *usage {
	if n.bySite[site] == nil {
		n.bySite[site] = new(usage)
	}
	return n.bySite[site]
}

func (n *notes) each(site *check.Site, note func(*usage)) {
	for note(&n.whole); site != nil; site = site.Parent {
		note(n.in(site))
	}
}

func include[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

var scanners = regexp.MustCompile(`^(str|ato|f?puts|f?printf|__hunt_string)`)

func (n *notes) observe(v llvm.Value, operands []check.Value, result check.Value, site *check.Site) {
	switch v.Opcode() {
	case llvm.Load:
		n.access(v, v.Operand(0), operands[0], result, v.Type(), site)
	case llvm.Store:
		n.access(v.Operand(0), v.Operand(1), operands[1], operands[0], v.Operand(0).Type(), site)
	case llvm.ICmp:
		if v.ForChecks() {
			return
		}
		n.compared(v, operands, site)
		if predicate := v.IntPredicate(); predicate >= check.FirstSigned {
			n.vote(v, 2)
		} else if predicate >= check.FirstUnsigned {
			n.vote(v, -1)
		}
	case llvm.SExt, llvm.SDiv, llvm.SRem, llvm.AShr:
		n.vote(v, 2)
	case llvm.ZExt, llvm.UDiv, llvm.URem, llvm.LShr, llvm.Add, llvm.Sub:
		if !v.ForChecks() {
			n.vote(v, -1)
		}
	case llvm.Call:
		if name := v.Callee().Name(); strings.HasPrefix(name, "llvm.sadd") || strings.HasPrefix(name, "llvm.ssub") {
			n.vote(v, 4)
		}
		for _, operand := range operands {
			if !strings.HasPrefix(v.Callee().Name(), "llvm.lifetime") {
				n.reach(operand, site)
			}
			for _, target := range operand.Targets {
				n.scanned[target.Object] = n.scanned[target.Object] || scanners.MatchString(v.Callee().Name())
			}
		}
	}
}

func (n *notes) vote(v llvm.Value, weight int) {
	for i := range v.NumOperands() {
		n.votes[v.Operand(i)] += weight
		if place, isLoaded := n.from[v.Operand(i)]; isLoaded {
			n.signs[place] += weight
		}
	}
}

func (n *notes) compared(v llvm.Value, operands []check.Value, site *check.Site) {
	n.each(site, func(u *usage) {
		for i, operand := range operands {
			if u != &n.whole && v.Operand(i).Opcode() != llvm.Load {
				u.registers = include(u.registers, v.Operand(i))
			}
			if c, isFixed := operand.Bits.Int64(); isFixed && isCharacter(operands[1-i].Bits) {
				u.characters = include(u.characters, c)
			} else if x := operand.Bits; x.IsConst() && !slices.ContainsFunc(u.constants, func(c *big.Int) bool { return c.Cmp(x.Const) == 0 }) {
				u.constants = append(u.constants, x.Const)
			}
		}
	})
}

// isCharacter says whether a number is as small as a byte, and comes from an array.
func isCharacter(x *term.Term) (found bool) {
	if x.Low.BitLen() <= 8 && x.High.BitLen() <= 8 {
		x.Walk(map[*term.Term]bool{}, func(part *term.Term) { found = found || part.Op == term.Unknown && len(part.Args) > 0 })
	}
	return found
}

func (n *notes) reach(p check.Value, site *check.Site) {
	for _, target := range p.Targets {
		if target.Object.Storage != check.Code {
			n.each(site, func(u *usage) { u.objects = include(u.objects, target.Object) })
		}
	}
}

// access notes a load or store of a value, which is held by a register, through a pointer.
func (n *notes) access(register, address llvm.Value, p, value check.Value, t llvm.Type, site *check.Site) {
	size, name := int64(t.Size()), n.lvalue(address)
	for _, target := range value.Targets {
		if n.objects[target.Object] == "" && target.Object.Storage >= check.Heap {
			n.objects[target.Object] = name
		}
	}
	delete(n.from, register)
	for _, target := range p.Targets {
		offset, isFixed := target.Offset.Int64()
		if !isFixed {
			if n.elements[target.Object] = size; register.Opcode() == llvm.Load && register.Operand(0) == address {
				n.words[target.Object] = append(n.words[target.Object], value)
			}
			n.reach(check.Value{Targets: []check.Target{target}}, site)
			continue
		}
		if kind := t.Kind(); kind != llvm.IntegerType && kind != llvm.PointerType || size > 8 {
			continue
		}
		place := check.Place{Object: target.Object.Name, Offset: offset, Size: size}
		n.from[register] = place
		n.each(site, func(u *usage) {
			if _, isKnown := u.names[place]; !isKnown {
				if u.names == nil {
					u.names = map[check.Place]string{}
				}
				u.places, u.names[place] = append(u.places, place), name
			}
		})
	}
}

// isSigned guesses how a place is meant. A wrong guess only makes for weaker invariants.
func (n *notes) isSigned(site *check.Site, p check.Place) bool {
	votes := n.signs[p]
	switch {
	case p == check.Result:
		return true
	case p.Object == "":
		register := site.Registers[p.Offset]
		votes = n.votes[register] + n.signs[n.from[register]]
	}
	return site.Bits(p) > 1 && (votes > 0 || votes == 0 && (site.Bits(p) == 32 || p.Object == ""))
}
