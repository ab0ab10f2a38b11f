package sat

import "slices"

// Word is a number as literals, the lowest bit first. It lasts until Reset.
type Word []Lit

// Const returns a word of known bits.
func (c *Circuit) Const(v uint64, width int) Word {
	if len(c.wires)+width > cap(c.wires) {
		c.wires = make([]Lit, 0, max(2*cap(c.wires), width, 1<<12))
	}
	start := len(c.wires)
	for i := range width {
		c.wires = append(c.wires, False^Lit(v>>i&1))
	}
	return c.wires[start:len(c.wires):len(c.wires)]
}

// Extend returns the low bits of a, filled up to the width.
func (c *Circuit) Extend(a Word, width int, fill Lit) Word {
	out := c.Const(0, width)
	for i := copy(out, a); i < width; i++ {
		out[i] = fill
	}
	return out
}

// Sign returns the highest bit.
func (a Word) Sign() Lit { return a[len(a)-1] }

// significant returns the number of bits below those known to be 0.
func (a Word) significant() int {
	n := len(a)
	for n > 0 && a[n-1] == False {
		n--
	}
	return n
}

func (a Word) unknown() int {
	count := 0
	for _, l := range a {
		if l > False {
			count++
		}
	}
	return count
}

// Bitwise applies a gate to each pair of bits.
func (c *Circuit) Bitwise(gate func(x, y Lit) Lit, a, b Word) Word {
	out := c.Const(0, len(a))
	for i := range out {
		out[i] = gate(a[i], b[i])
	}
	return out
}

// Select returns then if cond is true, and otherwise if not.
func (c *Circuit) Select(cond Lit, then, otherwise Word) Word {
	return c.Bitwise(func(x, y Lit) Lit { return c.Mux(cond, x, y) }, then, otherwise)
}

// Sum returns a+b, or a-b if subtract is true, and the carry out.
func (c *Circuit) Sum(a, b Word, subtract Lit) (Word, Lit) {
	out, carry := c.Const(0, len(a)), subtract
	for i := range out {
		y := c.Xor(b[i], subtract)
		out[i] = c.Xor(c.Xor(a[i], y), carry)
		carry = c.Majority(a[i], y, carry)
	}
	return out, carry
}

// NegateIf returns -a if cond is true, and a if not.
func (c *Circuit) NegateIf(cond Lit, a Word) Word {
	out, _ := c.Sum(c.Const(0, len(a)), a, cond)
	return out
}

// Product returns a*b.
func (c *Circuit) Product(a, b Word) Word {
	if a.unknown() < b.unknown() {
		a, b = b, a
	}
	if b.unknown() == 0 && b.Sign() == True && slices.Contains(b[:len(b)-1], True) {
		return c.NegateIf(True, c.Product(a, c.NegateIf(True, b)))
	}
	out := c.Const(0, len(a))
	for shift, bit := range b {
		if bit == False {
			continue
		}
		row := c.Const(0, len(a)-shift)
		for i := range row {
			row[i] = c.And(a[i], bit)
		}
		sum, _ := c.Sum(out[shift:], row, False)
		copy(out[shift:], sum)
	}
	return out
}

// Divide returns the unsigned quotient and remainder, by long division.
func (c *Circuit) Divide(a, b Word) (quotient, remainder Word) {
	// The remainder needs no more bits than a divisor that is not 0, or than a.
	size := max(a.significant(), b.significant())
	if slices.Contains(b, True) {
		size = b.significant()
	}
	divisor := c.Extend(b, size+1, False)
	quotient, remainder = c.Const(0, len(a)), c.Const(0, size)
	for i := len(a) - 1; i >= 0; i-- {
		partial := c.Extend(a[i:i+1], size+1, False)
		copy(partial[1:], remainder)
		difference, fits := c.Sum(partial, divisor, True)
		quotient[i], remainder = fits, c.Select(fits, difference[:size], partial[:size])
	}
	return quotient, c.Extend(remainder, len(a), False)
}

// Shift moves a left or right by an amount of any size, filling the gap.
func (c *Circuit) Shift(a, amount Word, left bool, fill Lit) Word {
	beyond := False
	for i, bit := range amount {
		if i >= 31 || 1<<i >= len(a) {
			beyond = c.Or(beyond, bit)
			continue
		}
		moved := c.Extend(nil, len(a), fill)
		if left {
			copy(moved[1<<i:], a)
		} else {
			copy(moved, a[1<<i:])
		}
		a = c.Select(bit, moved, a)
	}
	return c.Select(beyond, c.Extend(nil, len(a), fill), a)
}

// Equal returns a == b.
func (c *Circuit) Equal(a, b Word) Lit {
	equal := True
	for i := range a {
		equal = c.And(equal, c.Xor(a[i], b[i]).Not())
	}
	return equal
}

// Less returns a < b.
func (c *Circuit) Less(a, b Word, signed bool) Lit {
	less := False
	for i := range a {
		if signed && i == len(a)-1 {
			return c.Majority(a[i], b[i].Not(), less)
		}
		less = c.Majority(a[i].Not(), b[i], less)
	}
	return less
}

// ProductOverflows reports whether the unsigned a*b needs more bits than they have.
func (c *Circuit) ProductOverflows(a, b Word) Lit {
	// It does if two set bits are too high together; if not, one more bit holds it.
	width, over, above := len(a), False, False
	for i := 1; i < width; i++ {
		above = c.Or(above, a[width-i])
		over = c.Or(over, c.And(above, b[i]))
	}
	return c.Or(over, c.Product(c.Extend(a, width+1, False), c.Extend(b, width+1, False)).Sign())
}
