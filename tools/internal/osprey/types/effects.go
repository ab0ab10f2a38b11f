package types

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
)

// request is an operation of one instance of an effect.
type request struct {
	op    *core.Op
	args  string
	masks int // how many handlers it has yet to skip
}

func (r request) String() string {
	if r.args == "" {
		return r.op.Effect.Name + "." + r.op.Name
	}
	return r.op.Effect.Name + "<" + r.args + ">." + r.op.Name
}

// site says where some code needs a request answered: at its own expression, and at the source.
type site struct {
	here, origin diag.Pos
	args         value // the functions among the operation's arguments
}

// requests is what some code may leave to the handlers around it.
type requests map[request]site

func (rs requests) add(r request, s site) {
	if earlier, ok := rs[r]; ok {
		s = site{earlier.here, earlier.origin, union(earlier.args, s.args)}
	}
	rs[r] = s
}

// size grows whenever add has told rs something new.
func (rs requests) size() int {
	n := len(rs)
	for _, s := range rs {
		n += len(s.args)
	}
	return n
}

func (rs requests) sorted() []request {
	return slices.SortedFunc(maps.Keys(rs), func(a, b request) int {
		return cmp.Or(cmp.Compare(a.String(), b.String()), a.masks-b.masks)
	})
}

// checkEffects proves that every operation has a handler, holds functions to
// their declared rows, and records what each function leaves unhandled.
func (c *checker) checkEffects() {
	f := newFlow(c)
	entries := []*outcome{f.root(c.prog.Init, nil)}
	results := map[*core.Func]*outcome{}
	for _, fn := range c.prog.Funcs {
		if !fn.Extern() && len(fn.DefaultArgs) == len(fn.TypeParams) {
			results[fn] = f.root(fn, fn.DefaultArgs)
		}
	}
	f.instantiateRest()
	if c.prog.Main != nil {
		entries = append(entries, results[c.prog.Main])
	}
	for _, fn := range c.prog.Funcs {
		if result := results[fn]; result != nil {
			performed := f.fullApplication(fn, result)
			fn.Unhandled = mapped(performed.sorted(), f.exported)
			if declared := c.contract.rows[fn]; declared != nil && !declared.open {
				f.checkRow(fn, declared, performed)
			}
		}
	}
	c.prog.Dependencies = f.dependencies()
	c.errs = append(c.errs, f.faults.Sorted()...)
	for _, entry := range entries {
		for _, r := range entry.requests.sorted() {
			s := entry.requests[r]
			c.errorf(s.here, "unhandled effect: nothing handles `%s` here", r)
			if s.origin != s.here {
				c.errs.Notef("it is performed at %s", s.origin)
			}
			if r.op.Effect == c.prog.Arith {
				c.errs.Notef("arithmetic that can fail needs a policy, such as `handle Arith { %s => … }`", arithArms[r.op.Index])
			}
		}
	}
}

func (f *flow) exported(r request) core.Request {
	return core.Request{Op: r.op, TypeArgs: f.typeArgs[r.args], Masks: r.masks}
}

var arithArms = [...]string{
	core.ArithOverflow: "overflow op lhs rhs wrapped", core.ArithDivideByZero: "divideByZero op lhs", core.ArithRemainderByZero: "remainderByZero lhs",
}

func (f *flow) checkRow(fn *core.Func, declared *row, performed requests) {
	for _, r := range performed.sorted() {
		asked := f.exported(r)
		allowed := slices.ContainsFunc(declared.effects, func(s effectScope) bool {
			return s.effect == r.op.Effect && s.named == asked.OfCapability() &&
				(!f.ground(s.args...) || core.Key(s.args...) == core.Key(asked.TypeArgs[:len(s.args)]...))
		})
		if !allowed && (r.op.Effect != f.prog.Arith || len(declared.effects) == 0) {
			f.errorf(performed[r].here, "`%s` performs `%s`, which is not among the effects that it declares", fn.Name, r)
		}
	}
}

// handle follows a handler: its body's requests stop at its arms, and its clauses' go outward.
func (a *activation) handle(e *core.Handle, out requests) value {
	key := core.Key(e.TypeArgs...)
	answers := func(r request) bool {
		return r.args == key && slices.ContainsFunc(e.Arms, func(arm core.Arm) bool { return arm.Op == r.op })
	}
	inner := requests{}
	result := a.eval(e.Body, inner)
	for _, arm := range e.Arms {
		for i, param := range arm.Params {
			a.write(param, load(inner[request{op: arm.Op, args: key}].args, strconv.Itoa(i), param.Type))
		}
		if arm.Control() {
			a.resumed[arm.Continuation] = request{op: arm.Op, args: key}
		}
	}
	masked := maps.Clone(inner)
	maps.DeleteFunc(masked, func(r request, _ site) bool { return !answers(r) || r.masks == 0 })
	maps.DeleteFunc(inner, func(r request, _ site) bool { return answers(r) })
	a.skip(e, masked, inner)
	if e.Return != nil {
		a.env[e.ReturnVar] = result
		result = a.eval(e.Return, inner)
	}
	if e.Finally != nil {
		a.eval(e.Finally, inner)
	}
	for _, arm := range e.Arms {
		own := requests{}
		if v := a.eval(arm.Body, own); arm.Control() {
			result = union(result, v)
		} else {
			a.put(place{answers: request{op: arm.Op, args: key}}, v)
		}
		for _, r := range own.sorted() {
			switch name := e.Effect.Name + "." + arm.Op.Name; {
			case !a.current() && answers(r):
				a.faults.Addf(own[r].here, "the arm for `%s` performs `%s`, which would re-enter its own handler without end", name, r)
			case e.Static && !r.op.Effect.Static && !a.current():
				a.faults.Addf(own[r].here, "the static arm for `%s` performs the dynamic operation `%s`: it may use only static effects", name, r)
			case e.Static && needsOwnEffect(e, r):
				a.faults.Addf(own[r].here, "the static arm for `%s` performs `%s`, whose arm performs `%s` again: discharging them would never end", name, r, e.Effect.Name)
			default:
				inner.add(r, own[r])
			}
		}
	}
	if a.contract.kernels[e.Pos] {
		a.checkKernel(e.Pos, inner)
	}
	for r, s := range inner {
		out.add(r, s)
	}
	return result
}

// needsOwnEffect reports whether a static handler inside outer answers r by performing outer's effect.
func needsOwnEffect(outer *core.Handle, r request) bool {
	found := false
	core.Walk(outer.Body, func(e core.Expr) {
		inner, ok := e.(*core.Handle)
		if !ok || !inner.Static || inner.Effect == outer.Effect {
			return
		}
		for _, arm := range inner.Arms {
			core.Walk(arm.Body, func(e core.Expr) {
				p, ok := e.(*core.Perform)
				found = found || ok && arm.Op == r.op && p.Op.Effect == outer.Effect
			})
		}
	})
	return found
}

func (f *flow) checkKernel(pos diag.Pos, performed requests) {
	var impure []string
	for _, r := range performed.sorted() {
		if !r.op.Effect.Static && r.op.Effect != f.prog.Arith {
			impure = append(impure, r.String())
		}
	}
	if len(impure) > 0 {
		f.faults.Addf(pos, "a GPU kernel must be pure, but this one performs `%s`", strings.Join(impure, "`, `"))
	}
}

// arithRequests returns the operations of Arith that an operation may perform.
func (f *flow) arithRequests(e *core.Arith) []*core.Op {
	if e.Total || e.Type.IsResult() {
		return nil
	}
	ops := f.prog.Arith.Ops
	switch e.Op {
	case core.Quot:
		return []*core.Op{ops[core.ArithOverflow], ops[core.ArithRemainderByZero]}
	case core.Rem:
		return []*core.Op{ops[core.ArithRemainderByZero]}
	case core.FloatDiv, core.FloatRem:
		return []*core.Op{ops[core.ArithDivideByZero]}
	}
	return []*core.Op{ops[core.ArithOverflow]}
}
