package sat

// Variables are decided by activity: a conflict adds to those that it involves,
// and later conflicts add more. The free ones wait in a binary heap.

const (
	decay       = 0.9
	maxActivity = 1e100
	notQueued   = -1
)

func (s *Solver) enqueue(v int32) {
	if s.place[v] == notQueued {
		s.heap = append(s.heap, v)
		s.siftUp(v, int32(len(s.heap)-1))
	}
}

func (s *Solver) siftUp(v, at int32) {
	for activity := s.activity[v]; at > 0; {
		parent := (at - 1) / 2
		above := s.heap[parent]
		if s.activity[above] >= activity {
			break
		}
		s.heap[at], s.place[above], at = above, at, parent
	}
	s.heap[at], s.place[v] = v, at
}

func (s *Solver) dequeue() int32 {
	top, last := s.heap[0], s.heap[len(s.heap)-1]
	heap, at := s.heap[:len(s.heap)-1], int32(0)
	for activity := s.activity[last]; int(2*at+1) < len(heap); {
		child := 2*at + 1
		if int(child+1) < len(heap) && s.activity[heap[child+1]] > s.activity[heap[child]] {
			child++
		}
		if s.activity[heap[child]] <= activity {
			break
		}
		heap[at], s.place[heap[child]], at = heap[child], at, child
	}
	s.heap[at], s.place[last] = last, at
	s.heap, s.place[top] = heap, notQueued
	return top
}

func (s *Solver) bump(v int32) {
	if s.activity[v] += s.increment; s.activity[v] > maxActivity {
		for i := range s.activity {
			s.activity[i] /= maxActivity
		}
		s.increment /= maxActivity
	}
	if at := s.place[v]; at != notQueued {
		s.siftUp(v, at)
	}
}

// decide assigns the most active free variable, and reports false if there is none.
func (s *Solver) decide() bool {
	if len(s.trail) == s.used {
		return false
	}
	v := s.dequeue()
	for ; s.values[2*v] != 0; v = s.dequeue() {
		s.Ticks += 2
	}
	s.levels = append(s.levels, int32(len(s.trail)))
	s.assign(Lit(2*v)|s.vars[v].phase, noReason)
	return true
}
