// Package lower turns a checked Osprey program into LLVM IR, by way of package mir.
//
// It copies each function once for each list of type arguments that the program reaches. Every
// value is one word, laid out as runtime/osprey/osprey.h says; a closure is {code, captured...}, and
// an `any` is {descriptor, value}. Operations that depend on a type (printing, equality, building a
// symbolic value) are helper functions, written once for each type.
package lower

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/mir"
	"rules_hunt/tools/internal/osprey/shape"
	"rules_hunt/tools/internal/outcome"
)

// Entry is the symbol of the function that calls a lone Target. Where there are several, it leads
// to each one's own entry, so that a link keeps them all and a replay finds its own.
const Entry = "__osprey_klee_entry"

// Options steer Lower.
type Options struct {
	Hunt           bool // the module is for an engine, or for replaying what one found
	Arith          bool // a failed checked operation is a finding
	Schedules      int  // how many scheduling choices are symbolic
	Switches       int  // how often a path may leave the fibers' default order
	CollectionSize int
	Compared       bool // its output will be held against that of another version
	Outside        Outside
	// Targets are where hunts start. A program that is only run has none.
	Targets []Target
	Main    Main
}

// Target is where a hunt starts: a function, or main if Func is nil and there is no other Target.
type Target struct {
	Func *core.Func
	Plan *shape.Plan // the values that are made up for it
}

// Main says what becomes of main beside the Entry of functions.
type Main int

// The choices of Main.
const (
	MainRunsProgram Main = iota
	MainCallsEntry
	NoMain
)

// Module is a lowered program.
type Module struct {
	IR []byte
	// Functions maps the symbols of the user's code to their names in the program.
	Functions map[string]string
	// Places holds, by number from 1, the points at which a fiber may stop.
	Places []string
	Starts []Start // one for each Target
}

// Start is the way into a module for one Target.
type Start struct {
	Entry   string
	Spawns  bool // it may start a fiber
	Bounded Bounded
	Assumed []outcome.Assumption
}

// Lower compiles a program that has passed the checker.
func Lower(program *core.Program, opts Options) *Module {
	l := &lowering{
		program:    program,
		opts:       opts,
		module:     mir.NewModule(mainFile(program)),
		symbols:    map[string]bool{},
		instances:  map[instanceKey]*mir.Func{},
		helpers:    map[string]*mir.Func{},
		constants:  map[string]mir.Value{},
		globals:    map[*core.Var]mir.Value{},
		operations: map[string]int64{},
		lazy:       lazyUnions(program, opts.Targets),
		lazyAny:    builds(opts.Targets, shape.Any),
		maySpawn:   maySpawn(program, opts.Targets),
	}
	starts := l.entries()
	out := &Module{Starts: starts, Places: l.places, IR: l.module.Finish(opts.Hunt), Functions: map[string]string{}}
	for _, f := range l.module.Funcs {
		if f.Source != "" {
			out.Functions[f.Name] = f.Source
		}
	}
	return out
}

// mainFile names the module. A library may have no entry file, and LLVM drops the lines of a module without a name.
func mainFile(program *core.Program) string {
	return cmp.Or(program.Init.Pos.File, "library")
}

// lowering is the state of one module.
type lowering struct {
	program *core.Program
	opts    Options
	module  *mir.Module
	pending []func() // bodies still to be written

	symbols    map[string]bool
	instances  map[instanceKey]*mir.Func
	helpers    map[string]*mir.Func
	constants  map[string]mir.Value
	globals    map[*core.Var]mir.Value
	operations map[string]int64
	lazy       map[*core.Data]bool
	data       int

	places  []string
	bounded Bounded
	// The Target whose code is being written. Each is finished before the next begins.
	plan    *shape.Plan
	target  int
	assumed []outcome.Assumption

	usesTests, usesFibers, maySpawn, lazyAny bool
}

type instanceKey struct {
	fn    *core.Func
	types string
}

// function writes one mir function.
type function struct {
	*mir.Builder
	*lowering
	vars    map[*core.Var]mir.Value
	results map[*core.Var]result // locals that are kept unboxed
	nested  int                  // how many closures it has made
}

func (l *lowering) begin(f *mir.Func) *function {
	return &function{Builder: l.module.Build(f), lowering: l, vars: map[*core.Var]mir.Value{}, results: map[*core.Var]result{}}
}

// drain writes every body that is waiting, and those that they ask for.
func (l *lowering) drain() {
	for len(l.pending) > 0 {
		write := l.pending[0]
		l.pending = l.pending[1:]
		write()
	}
}

// newFunc adds a function under a symbol that no other has, and that no C function can have.
func (l *lowering) newFunc(name string, params int) *mir.Func {
	name = strings.Map(func(r rune) rune {
		if r == '_' || r == '.' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z' {
			return r
		}
		return '_'
	}, strings.ReplaceAll(name, "::", "."))
	symbol := name
	for n := 2; l.symbols[symbol]; n++ {
		symbol = name + ".v" + strconv.Itoa(n)
	}
	l.symbols[symbol] = true
	return l.module.NewFunc(symbol, params)
}

// digest names a list of types in a symbol, the same way whatever else the module holds.
func digest(key string) string {
	if key == "" {
		return ""
	}
	h := fnv.New32a()
	h.Write([]byte(key))
	return fmt.Sprintf(".t%08x", h.Sum32())
}

// instance gives the copy of fn at the type arguments.
func (l *lowering) instance(fn *core.Func, typeArgs []*core.Type) *mir.Func {
	key := instanceKey{fn, core.Key(typeArgs...)}
	if l.instances[key] != nil {
		return l.instances[key]
	}
	out := l.newFunc("osprey."+fn.Name+digest(key.types), len(fn.Params))
	l.instances[key] = out
	if !fn.Library {
		out.Source, out.Pos = fn.Name, fn.Pos
		for _, param := range fn.Params {
			out.Names = append(out.Names, param.Name)
		}
	}
	l.pending = append(l.pending, func() {
		ground := core.Instantiate(fn, typeArgs)
		f := l.begin(out)
		tested := testedVars(ground.Body)
		for i, param := range ground.Params {
			f.bind(param, f.Param(i))
			if param.Type.Kind == core.KindInt && tested[param] {
				out.Counters = append(out.Counters, i)
			}
		}
		f.tail(ground.Body)
	})
	return out
}

// testedVars finds the variables that body compares, matches on, or asks a predicate about.
func testedVars(body core.Expr) map[*core.Var]bool {
	tested := map[*core.Var]bool{}
	mark := func(operand core.Expr) {
		if ref, ok := operand.(*core.VarRef); ok {
			tested[ref.Var] = true
		}
	}
	core.Walk(body, func(e core.Expr) {
		switch e := e.(type) {
		case *core.Match:
			mark(e.Value)
		case *core.Prim, *core.Call:
			if e.Head().Type.Kind == core.KindBool {
				core.Children(e, mark)
			}
		}
	})
	return tested
}

// helper gives the function of that role and key, which has no place in the user's source.
func (l *lowering) helper(role, key string, params int, body func(f *function) mir.Value) *mir.Func {
	id := role + " " + key
	if l.helpers[id] == nil {
		out := l.newFunc("helper."+role+digest(key), params)
		l.helpers[id] = out
		l.pending = append(l.pending, func() {
			f := l.begin(out)
			f.Return(body(f))
		})
	}
	return l.helpers[id]
}
