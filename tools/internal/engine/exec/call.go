package exec

import (
	"rules_hunt/tools/internal/engine/code"
	"rules_hunt/tools/internal/engine/expr"
	"rules_hunt/tools/internal/engine/load"
	"rules_hunt/tools/internal/engine/memory"
)

func (l *lane) call(in *code.Instr) {
	s, callee := l.state, in.Extra.Callee
	caller := s.frame
	if callee == nil {
		callee = l.functionAt(caller.get(in.A))
		l.settle()
	}
	if callee.Resolver != nil {
		callee = l.resolveIndirect(callee)
	}
	if caller.body.Sanitized {
		l.checkArguments(in, callee)
	}
	if !callee.Defined {
		l.callBuiltin(in, callee)
		l.settle()
		return
	}
	body, arguments := l.body(callee), in.Extra.Args
	if len(arguments) < len(body.Params) {
		l.fail("user", "calling function with too few arguments")
	}
	if l.MaxStack > 0 && l.stackUsed()+body.FrameSize > l.MaxStack || l.MaxFrames > 0 && int(caller.depth) >= l.MaxFrames {
		l.fail("stack", stackOverflow)
	}
	stackDepth := s.memory.StackDepth
	var varArgs uint64
	if body.Variadic {
		varArgs = l.passVariadic(in)
	}
	f := l.newFrame(body, caller)
	f.stackDepth, f.varArgs = stackDepth, varArgs
	for i, width := range body.Params {
		v := caller.get(arguments[i].Operand)
		if arguments[i].Width != width {
			v = resize(v, arguments[i].Width, width)
		}
		f.regs[int(code.FirstReg)+i] = v
	}
	s.frame = f
}

// mayNotCross says whether a value is too uninitialised to enter or leave a function. Helpers pass
// partly set words around before they mask them, and an optimised MSan build sees no call there.
func mayNotCross(f *code.Function, v value, mask uint64) bool {
	undefined := v.Undef & mask
	return undefined != 0 && (undefined == mask || !f.IsHelper)
}

func (l *lane) checkArguments(in *code.Instr, callee *code.Function) {
	for i := range in.Extra.Args {
		if argument := &in.Extra.Args[i]; argument.Defined && mayNotCross(callee, l.state.frame.regs[argument.Reg], code.MaskOf(argument.Width)) {
			l.leakUndefined("an argument is uninitialised")
		}
	}
}

func (l *lane) checkResult(in *code.Instr) {
	regs, function := l.state.frame.regs, l.state.frame.body.Function
	undefined := mayNotCross(function, regs[in.A.Reg], in.Mask)
	if in.Extra != nil {
		for _, part := range in.Extra.Args {
			undefined = undefined || mayNotCross(function, regs[part.Reg], code.MaskOf(part.Width))
		}
	}
	if undefined {
		l.leakUndefined("the result is uninitialised")
	}
}

// resolveIndirect is the function that an ifunc's resolver chose at the start.
func (l *lane) resolveIndirect(ifunc *code.Function) *code.Function {
	for known := l.state.resolved; known != nil; known = known.rest {
		if known.head.resolver == ifunc.Resolver {
			return l.functionAt(known.head.target)
		}
	}
	l.unmodelled("a call of " + ifunc.Name + " before its resolver has run")
	return nil
}

// resize passes a value between a caller and a callee that disagree on its type.
func resize(v value, from, to int32) value {
	if from == 0 || to == 0 {
		return memory.Undefined
	}
	return memory.Partly(expr.Resize(v.Term(int(from)), int(to)), v.Undef&code.MaskOf(min(from, to)))
}

func (l *lane) body(f *code.Function) *code.Body {
	body := f.Body.Load()
	if body == nil {
		body = l.program.Body(f)
	}
	if int(body.FirstSegment)+len(body.Segments) > len(l.hits) {
		l.growCoverage()
	}
	return body
}

func (l *lane) newFrame(body *code.Body, parent *frame) *frame {
	f := l.frames.take(body.Registers)
	clear(f.regs)
	*f = frame{body: body, regs: f.regs, parent: parent, stackBytes: body.FrameSize, depth: 1}
	if f.regs[code.Undefined] = memory.Undefined; parent != nil {
		parent.epoch = l.state.epoch
		f.stackBytes, f.depth = parent.stackBytes+body.FrameSize, parent.depth+1
	}
	return f
}

// functionAt settles the target of an indirect call, forking if there are several.
func (l *lane) functionAt(pointer value) *code.Function {
	const invalid = "invalid function pointer"
	l.requireDefined(pointer)
	if pointer.Expr != nil {
		term := pointer.Term(64)
		if l.program.FunctionAt(l.solver.Eval(l.state.path, term)) == nil {
			valid := expr.False
			for _, f := range l.program.Functions {
				valid = expr.Or(valid, expr.Eq(term, expr.Const(load.Address(f), 64)))
			}
			l.require(valid, "ptr", invalid)
		}
		pointer = value{Bits: l.Concretize(term)}
	}
	f := l.program.FunctionAt(pointer.Bits)
	if f == nil {
		l.fail("ptr", invalid)
	}
	return f
}

// passVariadic lays out the extra arguments as they would lie on the stack, and returns their address.
func (l *lane) passVariadic(in *code.Instr) uint64 {
	caller := l.state.frame
	var structs []place
	for _, argument := range in.Extra.Args {
		if argument.ByValue > 0 {
			pointer := value{Bits: l.concrete(caller.get(argument.Operand))}
			structs = append(structs, l.resolve(pointer, value{Bits: argument.ByValue}, reading))
		}
	}
	area := place{object: l.newObject(memory.Request{Kind: memory.Stack, Size: in.Extra.AreaSize})}
	for _, argument := range in.Extra.Args {
		if argument.ByValue > 0 {
			l.copyPlaces(area.plus(argument.Offset), structs[0], value{Bits: argument.ByValue})
			structs = structs[1:]
		} else if argument.Variadic {
			l.put(area.plus(argument.Offset), int(argument.Width), caller.get(argument.Operand))
		}
	}
	return area.object.Base
}

// resume makes a parent the top frame.
func (l *lane) resume(f *frame) *frame {
	if f.epoch != l.state.epoch {
		f = l.frames.clone(f)
		l.Charge(uint64(len(f.regs)) / 4)
	}
	l.state.frame = f
	return f
}

// ret returns from a function. It is false when that ends the path.
func (l *lane) ret(in *code.Instr) bool {
	s := l.state
	f := s.frame
	if f.body.DefinedResult {
		l.checkResult(in)
	}
	s.memory.PopStack(f.stackDepth)
	if f.outermost {
		if function := f.body.Function; function.IsResolver {
			s.revise().resolved = s.resolved.with(resolution{function, f.get(in.A)})
		}
		if s.frame = nil; f.parent != nil {
			l.resume(f.parent)
		}
		l.frames.put(f)
		return l.nextCall()
	}
	caller := l.resume(f.parent)
	site := caller.instr()
	if site.Dst != code.Zero {
		v := f.get(in.A)
		if in.Width != site.Width {
			v = resize(v, in.Width, site.Width)
		}
		caller.regs[site.Dst] = v
	}
	for i, result := range site.Extra.Results {
		if caller.regs[result] = memory.Undefined; in.Extra != nil && i < len(in.Extra.Args) {
			caller.regs[result] = f.get(in.Extra.Args[i].Operand)
		}
	}
	caller.pc++
	l.frames.put(f)
	return true
}

// nextCall starts the next constructor, the entry point or the next exit handler. When none is
// left, it completes the path and returns false.
func (l *lane) nextCall() bool {
	s := l.state
	var next call
	switch {
	case s.startup != nil:
		next, s.revise().startup = s.startup.head, s.startup.rest
	case s.atExit != nil:
		next, s.revise().atExit = s.atExit.head, s.atExit.rest
	default:
		l.complete()
		return false
	}
	body := l.body(next.function)
	s.frame = l.newFrame(body, s.frame)
	s.frame.outermost, s.frame.stackDepth = true, s.memory.StackDepth
	copy(s.frame.regs[code.FirstReg:][:len(body.Params)], next.arguments)
	return true
}

// exit runs the exit handlers on top of the current frames, which still keep their blocks reachable.
func (l *lane) exit(runHandlers bool) {
	s := l.state
	if s.startup != nil {
		s.revise().startup = nil
	}
	if !runHandlers {
		s.revise().atExit = nil
	}
	if !l.nextCall() {
		panic(pathEnded{})
	}
}

func (l *lane) atExit(pointer value, arguments ...value) value {
	handler := l.functionAt(pointer)
	if !handler.Defined {
		l.unmodelled("no definition of the exit handler " + handler.Name)
	}
	l.state.revise().atExit = l.state.atExit.with(call{handler, arguments})
	return value{}
}
