package exec

import (
	"slices"
	"strings"

	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/load"
	"rules_hunt/tools/internal/engine/solver"
	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/outcome"
)

// A violation is the inputs of the current path that fail a check.
type violation struct {
	path   *solver.Path
	fatal  bool // no input passes, so the path ends
	prefer []term
	access access // what the inputs do to memory
	ahead  bool   // that is the access which the check guards
}

// violation narrows the current path to the inputs that pass a check, and returns the others, if any.
func (l *lane) violation(passes term) *violation {
	s := l.state
	if passes.IsConst() {
		if l.Decide(passes) {
			return nil
		}
		return &violation{path: s.path, fatal: true}
	}
	sides := l.split(s.path, passes)
	if sides.True != nil {
		s.path = sides.True
	}
	if sides.False == nil {
		return nil
	}
	return &violation{path: sides.False, fatal: sides.True == nil}
}

// require reports the inputs for which a condition is false, and goes on with the rest.
func (l *lane) require(condition term, kind, message string) {
	if failing := l.violation(condition); failing != nil {
		l.report(failing, code.Fault{Kind: kind, Message: message}, l.state.frame.instr().Site)
	}
}

// fail ends the path with an error.
func (l *lane) fail(kind, message string) { l.require(expr.False, kind, message) }

const unmodelledKind = "unmodelled"

func isDefect(kind string) bool {
	return outcome.Ending(kind).Class() != "" && kind != unmodelledKind
}

func (l *lane) unmodelled(message string) { l.fail(unmodelledKind, message) }

func (l *lane) requireDefined(v value) {
	if v.Undef != 0 {
		l.failUninit()
	}
}

func (l *lane) failUninit() {
	if l.Uninit && !l.passesOver(uninitKind, l.state.stack(maxStack)) {
		l.fail(uninitKind, "use of an uninitialised value")
	}
}

// report records an error at a site of the current function. If it is fatal, report does not return.
func (l *lane) report(failing *violation, fault code.Fault, at int32) {
	switch stack := l.stackAt(at); {
	case l.passesOver(fault.Kind, stack):
		l.passOver(failing, fault.Kind)
	case !l.isConsequence(fault.Kind, stack):
		l.recordError(failing, fault, stack)
		l.partial++
	}
	if failing.fatal {
		l.leave()
	}
}

// leave ends a path that has been counted.
func (l *lane) leave() {
	l.countMidway(l.state.frame, -1)
	panic(pathEnded{})
}

// abandon ends a path that could have gone on.
func (l *lane) abandon(reason loss) {
	l.drop(l.state, reason)
	l.leave()
}

// drop counts an unfinished path as lost.
func (l *lane) drop(s *state, reason loss) {
	l.lose(reason)
	if s.unchecked != nil || s.frame == nil {
		return
	}
	if l.partial++; s.coveredNew || !l.OnlyCoveringNew && reason == lossDepth {
		l.tests = append(l.tests, pendingTest{test: &Test{Input: l.modelInput(s, s.path), Dropped: true, Message: reason.Reason()}})
	}
}

// complete counts a path that ended normally.
func (l *lane) complete() {
	s := l.state
	if l.Leaks && l.reportLeaks(l.unreachable()) {
		return
	}
	// A path that has survived an error was counted then. Its input is of use only for the code that it reached.
	clean := s.survived == nil
	if l.completed += boolBit(clean); s.coveredNew || clean && !l.OnlyCoveringNew {
		l.tests = append(l.tests, pendingTest{test: &Test{Input: l.witness(s.path, nil, false)}})
	}
}

// A pendingTest waits for the end of the round, when it gets its number.
type pendingTest struct {
	test        *Test
	key         errorKey
	size        uint64
	isFinding   bool
	provisional int // the number under which it is already on disk, if any
}

// An errorKey tells errors apart.
type errorKey struct {
	kind, message string
	stack         expr.Hash
}

// An errorGroup sums up the tests that were kept for one error.
type errorGroup struct {
	tests    int
	smallest uint64
}

func (g errorGroup) with(size uint64) errorGroup {
	if g.tests == 0 || size < g.smallest {
		g.smallest = size
	}
	g.tests++
	return g
}

// admits says whether another occurrence is worth a test: there is room, or it is the smallest yet.
func (c *common) admits(g errorGroup, size uint64) bool { return c.hasRoom(g) || size < g.smallest }

func (c *common) hasRoom(g errorGroup) bool {
	return g.tests == 0 || c.AllErrors && (c.MaxTestsPerError == 0 || g.tests < c.MaxTestsPerError)
}

// hashStack ignores the order and number of repeated frames, so that recursion makes few stacks.
func hashStack(stack []site) (sum expr.Hash) {
	for i, at := range stack {
		if !slices.Contains(stack[:i], at) {
			h := expr.Hash{Lo: boolBit(i == 0)}.Mix(uint64(at.function.Index)+1, uint64(at.index))
			sum.Lo, sum.Hi = sum.Lo+h.Lo, sum.Hi+h.Hi
		}
	}
	return sum
}

// isFinding leaves out the defects that a comparison does not report.
func (l *lane) isFinding(kind string) bool {
	if !l.Compares || outcome.Ending(kind).Class() == outcome.ClassDiffers {
		return isDefect(kind)
	}
	for inputs := l.state.inputs; inputs != nil; inputs = inputs.rest {
		if name := inputs.head.Name; name == ktest.NewVersionMark || name == ktest.ObservingMark {
			return name == ktest.NewVersionMark && isDefect(kind)
		}
	}
	return false
}

func (l *lane) recordError(failing *violation, fault code.Fault, stack []site) {
	isFinding := l.isFinding(fault.Kind)
	if fault.Kind == unmodelledKind {
		l.lose(loss{Kind: outcome.LossUnmodelled, Detail: fault.Message})
	} else if l.ExitOnError && isFinding {
		l.stopped, l.yieldAt = true, 0
	}
	l.metDefect = l.metDefect || isDefect(fault.Kind)
	key := errorKey{fault.Kind, fault.Message, hashStack(stack[:1])}
	if l.AllErrors || fault.Kind == leakKind {
		key.stack = hashStack(stack)
	}
	group, seen := l.errors[key]
	if !seen {
		group = l.groups[key].errorGroup
	}
	size := l.inputSize(failing.path)
	if !l.admits(group, size) {
		return
	}
	l.errors[key] = group.with(size)
	test := &Test{Input: l.witness(failing.path, failing.prefer, true), Ending: outcome.Ending(fault.Kind), Message: fault.Message, Stack: l.locate(stack)}
	test.Branches, test.Access = l.branches(&test.Input), l.describe(failing, &test.Input)
	pending := pendingTest{test: test, key: key, size: size, isFinding: isFinding}
	if group.tests == 0 && l.publishes() {
		// The round may never end, if the solver hangs or crashes.
		pending.provisional = provisionalBase + len(l.tests)*laneCount + l.number
		_ = l.sink.Write(pending.provisional, test) // the real write reports any failure
	}
	l.tests = append(l.tests, pending)
}

const provisionalBase = 900_000_000

func isStreamLength(name string, size int) bool {
	return size == 4 && (strings.HasSuffix(name, ktest.LengthSuffix) || strings.HasPrefix(name, "file.len:"))
}

// inputSize ranks the paths to one error without a search: those that meet no other error first,
// then by the lengths that they need, then by forks.
func (l *lane) inputSize(path *solver.Path) uint64 {
	var total uint64
	for inputs := l.state.inputs; inputs != nil; inputs = inputs.rest {
		if object := inputs.head; isStreamLength(object.Name, object.Size) {
			length := expr.Input(object.First)
			for i := uint32(1); i < 4; i++ {
				length = expr.Concat(expr.Input(object.First+i), length)
			}
			least, _ := l.solver.Bounds(path, length)
			if l.state.seed != nil { // whose witness is the seed itself
				least = l.solver.Eval(path, length)
			}
			total += least
		}
	}
	return boolBit(l.state.survived != nil)<<62 + total<<24 + uint64(min(l.state.depth, 1<<24-1))
}

func (c *common) locate(stack []site) (positions []load.Position) {
	for _, at := range stack {
		positions = append(positions, c.program.Locate(at.function, at.index)...)
	}
	return positions
}

// witness chooses the nicest input of a path. A seed stays as it was.
func (l *lane) witness(path *solver.Path, prefer []term, thorough bool) ktest.Test {
	s := l.state
	if s.seed != nil {
		return l.modelInput(s, path)
	}
	l.solver.SetLimit(fullEffort)
	objects := s.inputs.items()
	input := ktest.Test{Args: l.Args}
	for i, bytes := range l.solver.Witness(path, objects, append(prefer, s.prefer.items()...), thorough) {
		input.Objects = append(input.Objects, ktest.Object{Name: objects[i].Name, Bytes: bytes})
	}
	return input
}

// modelInput is the input that a path already has.
func (l *lane) modelInput(s *state, path *solver.Path) ktest.Test {
	input := ktest.Test{Args: l.Args}
	for _, object := range s.inputs.items() {
		bytes := make([]byte, object.Size)
		for i := range bytes {
			bytes[i] = byte(l.solver.Eval(path, expr.Input(object.First+uint32(i))))
		}
		input.Objects = append(input.Objects, ktest.Object{Name: object.Name, Bytes: bytes})
	}
	return input
}

// maxBranches bounds the forks that are listed for a test. The last ones are kept.
const maxBranches = 2000

func (l *lane) branches(input *ktest.Test) []Branch {
	chosen := pathOf(input)
	var branches []Branch
	for forks := l.state.forks; forks != nil && len(branches) < maxBranches; forks = forks.rest {
		at := forks.head.site
		branches = append(branches, Branch{l.program.Locate(at.function, at.index)[0], l.solver.Eval(chosen, forks.head.condition) != 0})
	}
	slices.Reverse(branches)
	return branches
}
