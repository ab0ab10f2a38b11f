package check

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"rules_hunt/tools/internal/engine/llvm"
)

const handlerPrefix, memberCheck = "__ubsan_handle_", "__hunt_"

// undefined words what a handler of UBSan reports.
func undefined(handler string) string {
	for prefix, text := range map[string]string{
		"add_": "a signed addition may overflow", "sub_": "a signed subtraction may overflow",
		"mul_": "a signed multiplication may overflow", "negate_": "a negation may overflow",
		"divrem_": "a division may be by zero, or overflow", "shift_": "a shift may be out of range",
		"out_of_bounds": "an index may be out of bounds", "pointer_": "pointer arithmetic may overflow, or start from null",
		"type_mismatch": "a pointer may be null or misaligned", "nonnull_": "a null pointer may be passed where none is allowed",
	} {
		if strings.HasPrefix(handler, prefix) {
			return text
		}
	}
	return "UBSan's check " + handler + " may fail"
}

func (m *machine) call(v llvm.Value) Value {
	if v.Callee().Kind() == llvm.InlineAsmValue {
		m.refuse("inline assembly")
	}
	name := v.Callee().Name()
	if handled, isHandler := strings.CutPrefix(name, handlerPrefix); isHandler {
		m.abort(undefined(handled))
	}
	if strings.HasPrefix(name, "llvm.dbg.") {
		return Value{}
	}
	arguments := make([]Value, v.NumArguments())
	for i := range arguments {
		arguments[i] = m.value(v.Operand(i))
	}
	var result Value
	switch {
	case strings.HasPrefix(name, "llvm."):
		result = m.intrinsic(v, arguments)
	case v.Callee().Kind() == llvm.FunctionValue:
		result = m.callFunction(v, v.Callee(), arguments)
	default:
		result = m.callThrough(v, m.value(v.Callee()), arguments)
	}
	if m.observer != nil {
		m.observer(v, arguments, result, m.inside)
	}
	return result
}

func isData(target Target) bool { return target.Object.Storage != Code }

// callThrough follows each function that a pointer may hold.
func (m *machine) callThrough(v llvm.Value, pointer Value, arguments []Value) Value {
	f, before, valid := m.frame, m.s, m.t.False
	targets := slices.DeleteFunc(slices.Clone(pointer.Targets), isData)
	for _, target := range targets {
		valid = valid.Or(target.When.And(target.Offset.IsZero()))
	}
	m.require(valid, "a call may be through a null or untracked pointer")
	var after []*State
	for _, target := range targets {
		m.s = before.clone()
		m.s.assume(target.When)
		m.attempt(func() {
			if callee := target.Object.Origin; !m.claim.TypedCalls && m.module.IsUsers(callee) && len(callee.Signature()) == 0 {
				m.refuse("a call through a pointer, whose C type the module does not record")
			}
			result := m.callFunction(v, target.Object.Origin, arguments)
			m.s.registers[f.registers[v]], after = result, append(after, m.s)
		})
	}
	m.resume(join(after))
	return m.s.registers[f.registers[v]]
}

// signature reads one of the words that UBSan keeps before a function to name its type.
func (m *machine) signature(p Value) Value {
	word := m.null()
	for _, target := range p.Targets {
		words := target.Object.Origin.Signature()
		for i, bits := range words {
			word = pick(target.When.And(target.Offset.Eq(m.t.Int(4*int64(i-len(words))))), Value{Bits: m.t.Int(int64(bits))}, word)
		}
	}
	return word
}

// resume goes on with a state, or ends the path if there is none.
func (m *machine) resume(s *State) {
	if s == nil {
		m.endPath()
	}
	m.s = s
}

// followed lists the parts of the runtime that are plain C, and check what an engine checks.
var followed = []string{"libc/string.c", "libc/ctype.c", "libc/errno.c", "libc/network_order.c", "libc/branchless.h",
	"osprey/arithmetic.c", "osprey/control.h", "osprey/effect.c", "osprey/memory.c", "osprey/recursion.c",
	"functions/", "fuzz/driver.c"}

func (m *machine) callFunction(v, callee llvm.Value, arguments []Value) Value {
	if result, isBuilt := m.buildArgument(v, callee, arguments); isBuilt {
		return result
	}
	if name := callee.Name(); !m.module.IsUsers(callee) || strings.HasPrefix(name, memberCheck) {
		if strings.HasPrefix(name, memberCheck) { // each source file has a copy
			name, _, _ = strings.Cut(name, ".")
		}
		name = strings.TrimPrefix(name, "__wrap_")
		if own := m.module.Lookup(name); own != nil && !strings.HasPrefix(name, memberCheck) && own.Kind() == llvm.FunctionValue && m.module.IsUsers(own) {
			m.refuse("a program's own " + name)
		}
		if result, isKnown := m.summarise(v, name, arguments); isKnown {
			return result
		}
		file, _ := m.module.runtimeFile(callee)
		if callee.IsDeclaration() || !slices.ContainsFunc(followed, func(part string) bool { return strings.HasPrefix(file, part) }) {
			m.refuse("the function " + name)
		}
	}
	parameters := slices.Collect(callee.Params())
	fits := v.Type() == callee.ContentType().Element() && (len(arguments) == len(parameters) || callee.ContentType().Variadic())
	for i, parameter := range parameters {
		fits = fits && i < len(arguments) && v.Operand(i).Type() == parameter.Type() && v.ByValue(i) == callee.ByValue(i)
	}
	if !fits {
		m.fail("a function may be called through the wrong type")
	}
	return m.enter(callee, m.here()+"@"+callee.Name(), arguments[:len(parameters)])
}

// enter runs a function that the module defines.
func (m *machine) enter(callee llvm.Value, key string, arguments []Value) Value {
	g := m.module.graph(callee)
	if g.tangled {
		m.refuse("a jump into a loop, as in " + callee.Name())
	}
	f := &frame{graph: g, function: callee, caller: m.frame, key: key, path: key, waiting: map[*block][]*State{}}
	for outer := f.caller; outer != nil; outer = outer.caller {
		if outer.function == callee && outer.contract == nil {
			m.Recursions = append(m.Recursions, outer.key)
			m.refuse("a recursion without a contract")
		} else if outer.function == callee {
			f.contract = outer.contract
			break
		}
	}
	caller := m.s.registers
	m.s.registers = make([]Value, len(g.values)+1)
	copy(m.s.registers, arguments)
	switch {
	case f.contract != nil:
		f.contract.recur()
	case m.plans[key] != nil:
		m.induct(f)
	default:
		m.resume(m.runBody(f))
	}
	result := m.s.registers[len(g.values)]
	m.s.registers = caller
	return result
}

// runBody takes the state m.s through a function, and gives the one that returns, or nil.
func (m *machine) runBody(f *frame) *State {
	m.frame = f
	if f.stackUsed = min(f.stack, maxStack) * m.nesting; f.caller != nil {
		f.stackUsed += f.caller.stackUsed
	}
	m.attempt(func() {
		for i, parameter := range slices.Collect(f.function.Params()) {
			if t := f.function.ByValue(i); t != nil {
				size := m.t.Big(new(big.Int).SetUint64(t.Size()))
				o := m.newObject(f.key+"/"+strconv.Itoa(i), Stack, size, max(t.Alignment(), 8), parameter)
				m.s.set(o, o.initial.content, m.t.True)
				m.move(m.start(o), m.s.registers[i], size)
				f.locals, f.stackUsed, m.s.registers[i] = append(f.locals, o), f.stackUsed+3*int64(min(t.Size(), maxStack))*m.nesting, m.start(o)
			}
		}
		m.require(m.t.Bool(f.stackUsed < maxStack), "the stack may overflow")
		f.waiting[f.order[0]] = []*State{m.s}
	})
	m.runBlocks(nil)
	m.frame = f.caller
	for _, s := range f.returned {
		for _, o := range f.locals {
			s.set(o, nil, nil)
		}
	}
	return join(f.returned)
}
