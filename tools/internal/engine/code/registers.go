package code

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

type bitset []uint64

func (s bitset) add(i int32) { s[i/64] |= 1 << (i % 64) }

// liveness says which registers hold a value that may still be read, at each block's two ends.
type liveness struct {
	shared  []Reg // the registers that cross a block's edge; the sets index this
	in, out []bitset
}

func (l *liveness) eachIn(block int, visit func(Reg))  { l.each(l.in[block], visit) }
func (l *liveness) eachOut(block int, visit func(Reg)) { l.each(l.out[block], visit) }

func (l *liveness) each(set bitset, visit func(Reg)) {
	for i, word := range set {
		for ; word != 0; word &= word - 1 {
			visit(l.shared[i*64+bits.TrailingZeros64(word)])
		}
	}
}

func (d *Draft) liveness() *liveness {
	l := &liveness{}
	index := make([]int32, d.Registers) // one more than the place in l.shared
	writtenIn := make([]int, d.Registers)
	exposed := make([][]int32, len(d.Blocks))
	for number, b := range d.Blocks {
		for i := range b.Code {
			b.Code[i].eachOperand(func(o *Operand) {
				if o.Reg < FirstReg || writtenIn[o.Reg] == number+1 {
					return
				}
				if index[o.Reg] == 0 {
					l.shared = append(l.shared, o.Reg)
					index[o.Reg] = int32(len(l.shared))
				}
				exposed[number] = append(exposed[number], index[o.Reg]-1)
			})
			b.Code[i].eachResult(func(r *Reg) { writtenIn[*r] = number + 1 })
		}
	}
	words := (len(l.shared) + 63) / 64
	newSets := func() []bitset {
		storage := make(bitset, words*len(d.Blocks))
		sets := make([]bitset, len(d.Blocks))
		for i := range sets {
			sets[i] = storage[i*words : (i+1)*words]
		}
		return sets
	}
	l.in, l.out = newSets(), newSets()
	written := newSets()
	for number, b := range d.Blocks {
		for _, i := range exposed[number] {
			l.in[number].add(i)
		}
		for i := range b.Code {
			b.Code[i].eachResult(func(r *Reg) {
				if index[*r] != 0 {
					written[number].add(index[*r] - 1)
				}
			})
		}
	}
	for changed := true; changed; {
		changed = false
		for number, b := range slices.Backward(d.Blocks) {
			in, out := l.in[number], l.out[number]
			b.last().eachTarget(func(target *int32) {
				for i, word := range l.in[*target] {
					out[i] |= word
				}
			})
			for i := range in {
				if more := out[i] &^ written[number][i] &^ in[i]; more != 0 {
					in[i] |= more
					changed = true
				}
			}
		}
	}
	return l
}

// allocateRegisters lets registers whose lives do not overlap share a place, since a fork copies the frame.
func (d *Draft) allocateRegisters(live *liveness) (physical []Reg, count int) {
	type interval struct {
		reg        Reg
		start, end int
	}
	lives := make([]interval, d.Registers)
	for r := range lives {
		lives[r] = interval{Reg(r), math.MaxInt, -1}
	}
	position := 0
	touch := func(r Reg) { lives[r].start, lives[r].end = min(lives[r].start, position), position }
	for i := range d.Params {
		touch(FirstReg + Reg(i))
	}
	for number, b := range d.Blocks {
		position++
		live.eachIn(number, touch)
		for i := range b.Code {
			position++
			b.Code[i].eachOperand(func(o *Operand) { touch(o.Reg) })
			position++
			b.Code[i].eachResult(func(r *Reg) { touch(*r) })
		}
		live.eachOut(number, touch)
	}
	lives = slices.DeleteFunc(lives[FirstReg:], func(life interval) bool { return life.end < 0 })
	slices.SortStableFunc(lives, func(a, b interval) int { return cmp.Compare(a.start, b.start) })

	physical = make([]Reg, d.Registers)
	physical[Undefined] = Undefined
	var busyUntil []int
	for _, life := range lives {
		place := slices.IndexFunc(busyUntil, func(end int) bool { return end < life.start })
		if place < 0 {
			place = len(busyUntil)
			busyUntil = append(busyUntil, 0)
		}
		busyUntil[place] = life.end
		physical[life.reg] = FirstReg + Reg(place)
	}
	return physical, int(FirstReg) + len(busyUntil)
}
