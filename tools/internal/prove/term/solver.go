package term

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/ebitengine/purego"
)

// Z3 is the loaded library, with the work that its solvers may still do.
type Z3 struct {
	// Budget is in Z3's resource units, which do not depend on the machine or its load.
	Budget int64
	// Stopped, if set, makes every later query Undecided once it returns true.
	Stopped func() bool

	mkContext       func(config uintptr) uintptr
	delContext      func(context uintptr)
	setErrorHandler func(context, handler uintptr)
	evaluate        func(context uintptr, script string) string
	errorCode       func(context uintptr) int32
}

// OpenZ3 loads the library at path.
func OpenZ3(path string) (*Z3, error) {
	handle, err := purego.Dlopen(path, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	if err != nil {
		return nil, fmt.Errorf("cannot load Z3 (set HUNT_Z3 to libz3.so): %w", err)
	}
	z := new(Z3)
	purego.RegisterLibFunc(&z.mkContext, handle, "Z3_mk_context")
	purego.RegisterLibFunc(&z.delContext, handle, "Z3_del_context")
	purego.RegisterLibFunc(&z.setErrorHandler, handle, "Z3_set_error_handler")
	purego.RegisterLibFunc(&z.evaluate, handle, "Z3_eval_smtlib2_string")
	purego.RegisterLibFunc(&z.errorCode, handle, "Z3_get_error_code")
	return z, nil
}

// Spent says whether no further query will be tried.
func (z *Z3) Spent() bool { return z.Budget <= 0 || z.Stopped != nil && z.Stopped() }

// Answer says whether formulas can hold together.
type Answer int

// The answers.
const (
	Undecided Answer = iota
	Possible
	Impossible
)

// A Solver holds a stack of formulas from one Table. Use it on one goroutine, and close it.
type Solver struct {
	// Err is Z3's first refusal of a command. Every answer after it is Undecided.
	Err error

	z3       *Z3
	context  uintptr
	script   strings.Builder  // commands that Z3 has not seen yet
	declared map[string]*Term // the first of each name on the stack
	stated   map[*Term]bool   // terms whose bounds and facts are on the stack
	scopes   [][]*Term        // what each level added to stated
	used     int64
	retired  bool
}

// isRetired stays true once the budget is spent. The solver then takes no more formulas, which would pile up unread.
func (s *Solver) isRetired() bool {
	s.retired = s.retired || s.z3.Spent()
	return s.retired
}

// NewSolver starts a context of its own, so that earlier work cannot change an answer.
func (z *Z3) NewSolver() *Solver {
	runtime.LockOSThread() // Z3 counts its memory in thread-local variables
	s := &Solver{z3: z, context: z.mkContext(0), declared: map[string]*Term{}, stated: map[*Term]bool{}}
	z.setErrorHandler(s.context, 0)
	// Z3's other solver has steps that are limited by time.
	s.script.WriteString("(set-option :combined_solver.ignore_solver1 true)" +
		"(set-option :produce-unsat-cores true)(set-option :ctrl_c false)(set-option :smt.arith.solver 2)(set-logic QF_UFLIA)\n")
	s.Push()
	return s
}

// Close frees the context.
func (s *Solver) Close() {
	s.z3.delContext(s.context)
	runtime.UnlockOSThread()
}

// Push starts a level of the stack.
func (s *Solver) Push() {
	s.scopes = append(s.scopes, nil)
	s.script.WriteString("(push)\n")
}

// Pop drops what was asserted since the matching Push.
func (s *Solver) Pop() {
	for _, x := range s.scopes[len(s.scopes)-1] {
		if delete(s.stated, x); s.declared[x.Name] == x {
			delete(s.declared, x.Name)
		}
	}
	s.scopes = s.scopes[:len(s.scopes)-1]
	s.script.WriteString("(pop)\n")
}

// Mention makes terms known, with the bounds and facts of all that they are made of.
func (s *Solver) Mention(terms ...*Term) {
	if s.isRetired() {
		return
	}
	var facts []*Term
	for _, root := range terms {
		root.Walk(s.stated, func(x *Term) {
			s.scopes[len(s.scopes)-1] = append(s.scopes[len(s.scopes)-1], x)
			if x.isFree() && s.declared[x.Name] == nil {
				s.declared[x.Name] = x
				s.script.WriteString(x.declaration())
			}
			if !x.IsConst() {
				s.script.WriteString(x.definition())
			}
			if x.Op == Unknown {
				fmt.Fprintf(&s.script, "(assert (<= %s %s %s))\n", number(x.Low), x.reference(), number(x.High))
			}
			facts = append(facts, x.Facts...)
		})
	}
	for _, fact := range facts {
		s.Assert(fact)
	}
}

// Assert adds a formula to the stack.
func (s *Solver) Assert(formula *Term) {
	if s.Mention(formula); !s.retired {
		fmt.Fprintf(&s.script, "(assert %s)\n", formula.reference())
	}
}

func (s *Solver) run(command string) string {
	script := s.script.String() + command
	s.script.Reset()
	if s.Err != nil {
		return ""
	}
	reply := s.z3.evaluate(s.context, script)
	if s.z3.errorCode(s.context) != 0 {
		s.Err, s.z3.Budget = errors.New("Z3 refused a query: "+strings.TrimSpace(reply)), 0
		return ""
	}
	return reply
}

var workDone = regexp.MustCompile(`:rlimit-count\s+(\d+)`)

// Check says whether the stack and the assumptions can all hold, within limit resource units.
func (s *Solver) Check(limit int64, assumptions ...*Term) Answer {
	if s.Mention(assumptions...); s.retired {
		return Undecided
	}
	reply := s.run(fmt.Sprintf("(set-option :rlimit %d)(check-sat-assuming (%s))(set-option :rlimit 0)(get-info :all-statistics)",
		min(limit, s.z3.Budget, math.MaxInt32), references(assumptions)))
	if match := workDone.FindStringSubmatch(reply); match != nil {
		used, _ := strconv.ParseInt(match[1], 10, 64)
		s.z3.Budget, s.used = s.z3.Budget-(used-s.used), used
	}
	verdict, _, _ := strings.Cut(reply, "\n")
	return map[string]Answer{"sat": Possible, "unsat": Impossible}[verdict]
}

func references(terms []*Term) string {
	names := make([]string, len(terms))
	for i, x := range terms {
		names[i] = x.reference()
	}
	return strings.Join(names, " ")
}

var valueLine = regexp.MustCompile(`\(t\d+\s+(true|false|\d+|\(- \d+\))\)`)

// Values reads the example behind the answer Possible, with 1 for true. The terms must have been
// mentioned before the check. It returns nil if Z3 has no value for one of them.
func (s *Solver) Values(terms []*Term) map[*Term]*big.Int {
	values := map[*Term]*big.Int{}
	var asked []*Term
	for _, x := range terms {
		if values[x] = x.Const; !x.IsConst() {
			asked = append(asked, x)
		}
	}
	if len(asked) == 0 {
		return values
	}
	matches := valueLine.FindAllStringSubmatch(s.run("(get-value ("+references(asked)+"))"), -1)
	if len(matches) != len(asked) {
		return nil
	}
	spelling := strings.NewReplacer("true", "1", "false", "0", "(", "", ")", "", " ", "")
	for i, match := range matches {
		values[asked[i]], _ = new(big.Int).SetString(spelling.Replace(match[1]), 10)
	}
	return values
}

// Blamed picks, from the flags whose negations were assumed, some that suffice for the answer Impossible.
func (s *Solver) Blamed(flags []*Term) []*Term {
	words := strings.FieldsFunc(s.run("(get-unsat-core)"), func(c rune) bool { return strings.ContainsRune("() \n", c) })
	return slices.DeleteFunc(slices.Clone(flags), func(flag *Term) bool { return !slices.Contains(words, flag.Name) })
}
