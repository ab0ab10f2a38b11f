package solver

const (
	maxUnknowns = 12
	maxRows     = 160
	// A row is dropped when a number in it grows past these, which loses only information.
	maxCoefficient = 1 << 24
	maxConstantHi  = 1 << 30
)

// row is a sum of multiples of unknown integers and a constant. As an inequality it is at least 0.
type row struct {
	coefficients [maxUnknowns]int64
	constant     int128
}

// combine returns i*a + j*b, and false if that is too large to go on with. i and j are within maxCoefficient.
func combine(i int64, a *row, j int64, b *row) (sum row, ok bool) {
	sum.constant = a.constant.times(i).plus(b.constant.times(j))
	ok = max(sum.constant.hi, -sum.constant.hi) <= maxConstantHi
	for n := range sum.coefficients {
		c := i*a.coefficients[n] + j*b.coefficients[n]
		sum.coefficients[n], ok = c, ok && max(c, -c) <= maxCoefficient
	}
	return sum, ok
}

// reduce divides an inequality by the common factor of its coefficients, which is 0 if it has none.
func (r *row) reduce() (factor int64) {
	for _, c := range r.coefficients {
		for c = max(c, -c); c != 0; {
			factor, c = c, factor%c
		}
	}
	if factor > 1 {
		for n := range r.coefficients {
			r.coefficients[n] /= factor
		}
		r.constant = r.constant.floorDiv(factor)
	}
	return factor
}

// inequalities is a system that Fourier-Motzkin elimination may show to have no solution.
type inequalities struct {
	rows, spare []row
	impossible  bool
	steps       uint64
}

func (s *inequalities) add(r row) {
	s.steps += 8 + uint64(len(s.rows))
	if r.reduce() == 0 {
		s.impossible = s.impossible || r.constant.hi < 0
		return
	}
	for i := range s.rows {
		if known := &s.rows[i]; known.coefficients == r.coefficients {
			if r.constant.less(known.constant) {
				known.constant = r.constant
			}
			return
		}
	}
	if len(s.rows) < maxRows {
		s.rows = append(s.rows, r)
	}
}

// refute eliminates the unknowns one by one, and reports whether a contradiction is left.
func (s *inequalities) refute() bool {
	for !s.impossible && len(s.rows) > 0 {
		n, old := s.cheapest(), s.rows
		s.rows, s.spare = s.spare[:0], old
		for i := range old {
			if old[i].coefficients[n] == 0 {
				s.rows = append(s.rows, old[i])
			}
		}
		for i := range old {
			up := old[i].coefficients[n]
			for j := 0; up > 0 && j < len(old) && len(s.rows) < maxRows; j++ {
				if down := old[j].coefficients[n]; down < 0 {
					if sum, ok := combine(-down, &old[i], up, &old[j]); ok {
						s.add(sum)
					}
				}
			}
		}
	}
	return s.impossible
}

// cheapest returns the unknown whose elimination adds the fewest rows.
func (s *inequalities) cheapest() int {
	best, least := 0, maxRows*maxRows
	for n := range maxUnknowns {
		up, down := 0, 0
		for i := range s.rows {
			if c := s.rows[i].coefficients[n]; c > 0 {
				up++
			} else if c < 0 {
				down++
			}
		}
		if growth := up*down - up - down; up+down > 0 && growth < least {
			best, least = n, growth
		}
	}
	return best
}
