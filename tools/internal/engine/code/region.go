package code

import "slices"

// A Region is the code without side effects that lies between a branch and the places where its
// sides meet again. The engine may run all of it at once and join the results with selects.
type Region struct {
	Inside []int32 // the starts of its blocks, ascending
	Joins  []Join
}

// A Join is a block that the region reaches in more than one way.
type Join struct {
	At   int32
	Live []LiveReg
}

// A LiveReg is a register that is read at or after a join.
type LiveReg struct {
	Reg     Reg
	Width   int32
	Address bool // an address is computed from it, so it had better stay concrete
}

// The size of a region at most.
const (
	maxRegionBlocks = 12
	maxRegionInstrs = 96
)

// findRegions attaches a Region to each branch that has one.
func (d *Draft) findRegions(live *liveness) (regions []*Region) {
	var widths []int32
	var addresses []bool
	for number, b := range d.Blocks {
		if b.last().Op != Branch {
			continue
		}
		region := d.regionAfter(int32(number))
		if region == nil {
			continue
		}
		if widths == nil {
			widths, addresses = d.widths(), d.addressSources()
		}
		for i := range region.Joins {
			join := &region.Joins[i]
			live.eachIn(int(join.At), func(r Reg) { join.Live = append(join.Live, LiveReg{r, widths[r], addresses[r]}) })
		}
		b.last().Extra = &Extra{Region: region}
		regions = append(regions, region)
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
	region := &Region{}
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

// addressSources marks the registers that flow into an address through arithmetic.
func (d *Draft) addressSources() []bool {
	marked := make([]bool, d.Registers)
	for changed := true; changed; {
		changed = false
		mark := func(o *Operand) {
			if !marked[o.Reg] {
				marked[o.Reg], changed = true, true
			}
		}
		for _, b := range slices.Backward(d.Blocks) {
			for i := len(b.Code) - 1; i >= 0; i-- {
				switch in := &b.Code[i]; {
				case in.Op == Load || in.Op == Store || in.Op == Alloca:
					mark(&in.A)
				case in.Op == Offset || in.Op < Load && marked[in.Dst] && in.ResultWidth() > 1:
					in.eachOperand(mark)
				}
			}
		}
	}
	return marked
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
