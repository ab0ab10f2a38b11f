package exec

import "slices"

// A loopWatch looks for a state that repeats, by Brent's method: it takes a snapshot at a loop's head
// at doubling intervals, and compares the next eighth of an interval's iterations with it. Later
// constraints only narrow a path, so a state that has come back once will do so for ever.
type loopWatch struct {
	snapshot *state
	left     int32 // iterations to compare
	interval int32
}

const firstWatchInterval = 512

func (l *lane) watchLoop() {
	s := l.state
	w := &s.watch
	s.untilWatch = 0
	switch {
	case w.snapshot == nil:
		w.left = w.interval / 8
		l.takeSnapshot()
	case s.frame.depth < w.snapshot.frame.depth: // the outer loop is the one that may not end
		l.takeSnapshot()
	case l.repeats(w.snapshot):
		l.fail("hang", "infinite loop: its state repeats")
	}
	if w.left--; w.left <= 0 {
		w.snapshot, w.interval = nil, min(2*w.interval, 1<<29)
		s.untilWatch = w.interval
	}
}

func (l *lane) takeSnapshot() {
	s := l.state
	s.watch.snapshot = nil
	s.watch.snapshot = l.clone(l.frames.clone(s.frame), nil)
}

func (l *lane) repeats(old *state) bool {
	s := l.state
	if s.inputs != old.inputs || s.atExit != old.atExit || s.cycles != old.cycles || s.frame.depth != old.frame.depth {
		return false
	}
	for a, b := s.frame, old.frame; a != b; a, b = a.parent, b.parent {
		if a.body != b.body || a.pc != b.pc || !slices.EqualFunc(a.regs, b.regs, value.Same) {
			return false
		}
	}
	l.Charge(forkSteps)
	return s.memory.Equal(&old.memory)
}
