package code

import "slices"

// A Region is the code without side effects that lies between a branch and the places where its
// sides meet again. The engine may run all of it at once and join the results with selects.
type Region struct {
	Inside []int32 // the starts of its blocks, ascending
	Joins  []Join
	closed bool // all its ways meet in one place
}

// A Join is a block that the region reaches in more than one way.
type Join struct {
	At   int32
	Live []LiveReg
}

// A LiveReg is a register that is read at or after a join.
type LiveReg struct {
	Reg   Reg
	Width int32
	Use   Use
}

// A Use says what a register's value flows into, and so how much a select in it would cost later.
type Use uint8

// The uses, from harmless to costly.
const (
	Data     Use = iota
	Tested       // by a branch in a loop, whose sides meet again
	Steering     // it picks addresses, or the way through a loop
)

// The size of a region at most.
const (
	maxRegionBlocks = 12
	maxRegionInstrs = 96
)

// findRegions attaches a Region to each branch that has one.
func (d *Draft) findRegions(live *liveness) (regions []*Region) {
	for number, b := range d.Blocks {
		if b.last().Op != Branch {
			continue
		}
		if region := d.regionAfter(int32(number)); region != nil {
			b.last().Extra = &Extra{Region: region}
			regions = append(regions, region)
		}
	}
	if regions == nil {
		return nil
	}
	widths, uses := d.widths(), d.uses()
	for _, region := range regions {
		for i := range region.Joins {
			join := &region.Joins[i]
			live.eachIn(int(join.At), func(r Reg) { join.Live = append(join.Live, LiveReg{r, widths[r], uses[r]}) })
		}
	}
	return regions
}

func (d *Draft) regionAfter(head int32) *Region {
	var frontier, inside []int32
	arrivals := map[int32]int{}
	leaves := false // some way out of the region has been fixed
	follow := func(block int32) {
		d.Blocks[block].last().eachTarget(func(target *int32) {
			if arrivals[*target]++; *target <= block {
				leaves = true
			} else if arrivals[*target] == 1 {
				frontier = append(frontier, *target)
			}
		})
		slices.Sort(frontier)
	}
	follow(head)
	for size := 0; len(frontier) > 1 || len(frontier) == 1 && leaves; {
		block := frontier[0]
		frontier = frontier[1:]
		b := d.Blocks[block]
		if !b.speculable() || len(inside) == maxRegionBlocks || size+len(b.Code) > maxRegionInstrs {
			leaves = true
			continue
		}
		size += len(b.Code)
		inside = append(inside, block)
		follow(block)
	}

	// Keep only the blocks that lead to a join.
	region := &Region{closed: !leaves}
	useful := map[int32]bool{}
	for block, count := range arrivals {
		if count > 1 {
			useful[block] = true
			region.Joins = append(region.Joins, Join{At: block})
		}
	}
	if len(region.Joins) == 0 {
		return nil
	}
	for _, block := range slices.Backward(inside) {
		leads := false
		d.Blocks[block].last().eachTarget(func(target *int32) { leads = leads || useful[*target] })
		if leads {
			useful[block] = true
			region.Inside = append(region.Inside, block)
		}
	}
	slices.Reverse(region.Inside)
	return region
}

func (b *Block) speculable() bool {
	for i := 1; i < len(b.Code)-1; i++ {
		if b.Code[i].Op > Check {
			return false
		}
	}
	return b.last().Op == Jump || b.last().Op == Branch
}

// widths gives the width of each register, as the instructions that read or write it state it.
func (d *Draft) widths() []int32 {
	widths := make([]int32, d.Registers)
	copy(widths[FirstReg:], d.Params)
	for _, b := range d.Blocks {
		for i := range b.Code {
			if in := &b.Code[i]; in.Dst != Zero {
				widths[in.Dst] = in.ResultWidth()
			}
		}
	}
	return widths
}

// ResultWidth is the width of what the instruction writes to Dst.
func (in *Instr) ResultWidth() int32 {
	if Eq <= in.Op && in.Op <= UMulOverflow {
		return 1
	}
	return in.Width
}

// inLoops marks the blocks between a backward jump and its target.
func (d *Draft) inLoops() []bool {
	marked := make([]bool, len(d.Blocks))
	head := int32(len(d.Blocks))
	for number, b := range slices.Backward(d.Blocks) {
		b.last().eachTarget(func(target *int32) { head = min(head, *target) })
		marked[number] = int(head) <= number
	}
	return marked
}

// uses follows each use backward through arithmetic.
func (d *Draft) uses() []Use {
	uses, inLoop := make([]Use, d.Registers), d.inLoops()
	for changed := true; changed; {
		changed = false
		mark := func(use Use, operands ...Operand) {
			for _, o := range operands {
				if uses[o.Reg] < use {
					uses[o.Reg], changed = use, true
				}
			}
		}
		for number, b := range slices.Backward(d.Blocks) {
			for i := len(b.Code) - 1; i >= 0; i-- {
				switch in := &b.Code[i]; {
				case in.Op == Load || in.Op == Store || in.Op == Alloca:
					mark(Steering, in.A)
				case in.Op == Offset:
					mark(Steering, in.A, in.B)
				case in.Op < Load:
					mark(uses[in.Dst], in.A, in.B, in.C)
				case !inLoop[number] || in.Op != Branch && in.Op != Switch:
				case in.Op == Branch && in.Extra != nil && in.Extra.Region.closed:
					mark(Tested, in.A, in.B)
				default:
					mark(Steering, in.A, in.B)
				}
			}
		}
	}
	return uses
}

// relocate turns block numbers into instruction indices, and registers into their places.
func (r *Region) relocate(starts []int32, physical []Reg) {
	for i, block := range r.Inside {
		r.Inside[i] = starts[block]
	}
	for i := range r.Joins {
		join := &r.Joins[i]
		join.At = starts[join.At]
		for j := range join.Live {
			join.Live[j].Reg = physical[join.Live[j].Reg]
		}
	}
}

// JoinAt is the join at an instruction index, or nil.
func (r *Region) JoinAt(pc int32) *Join {
	for i := range r.Joins {
		if r.Joins[i].At == pc {
			return &r.Joins[i]
		}
	}
	return nil
}
