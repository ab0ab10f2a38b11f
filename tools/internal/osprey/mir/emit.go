package mir

import (
	"bytes"
	"strconv"

	"github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
)

// One target on every host, so that a module does not depend on where it was made.
const (
	triple     = "x86_64-unknown-linux-gnu"
	dataLayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
)

var (
	wordPointer = types.NewPointer(types.I64)
	classTypes  = [...]types.Type{
		Word: types.I64, Pointer: wordPointer, Double: types.Double, Bool: types.I1, Void: types.Void,
		Int8: types.I8, Uint8: types.I8, Int16: types.I16, Uint16: types.I16, Int32: types.I32, Float: types.Float,
	}
	// C expects whoever passes a narrow integer to have extended it.
	extensions = map[Class]struct {
		param  enum.ParamAttr
		result enum.ReturnAttr
	}{
		Bool:  {enum.ParamAttrZeroExt, enum.ReturnAttrZeroExt},
		Uint8: {enum.ParamAttrZeroExt, enum.ReturnAttrZeroExt}, Uint16: {enum.ParamAttrZeroExt, enum.ReturnAttrZeroExt},
		Int8: {enum.ParamAttrSignExt, enum.ReturnAttrSignExt}, Int16: {enum.ParamAttrSignExt, enum.ReturnAttrSignExt},
	}
)

// emitter writes one LLVM module. Data and declarations appear as they are first used.
type emitter struct {
	out      *ir.Module
	funcs    map[*Func]*ir.Func
	data     map[*Data]*ir.Global
	declared map[string]*ir.Func
	debug    *debugInfo
}

func (m *Module) emit() []byte {
	out := ir.NewModule()
	out.SourceFilename, out.TargetTriple, out.DataLayout = m.File, triple, dataLayout
	e := &emitter{
		out:      out,
		funcs:    map[*Func]*ir.Func{},
		data:     map[*Data]*ir.Global{},
		declared: map[string]*ir.Func{},
		debug:    newDebugInfo(out, m.File),
	}
	for _, f := range m.Funcs {
		e.funcs[f] = e.define(f)
	}
	for _, f := range m.Funcs {
		e.emitBody(f)
	}
	var text bytes.Buffer
	_, _ = out.WriteTo(&text) // a buffer takes all that it is given
	return text.Bytes()
}

func (e *emitter) define(f *Func) *ir.Func {
	signature := Signature{Params: make([]Class, len(f.Params))}
	if f.C != nil {
		signature = *f.C
	}
	result := classTypes[signature.Result]
	if f.Exported {
		result = types.I32
	}
	fn := e.out.NewFunc(f.Name, result, parameters(signature.Params)...)
	for i, name := range f.Names {
		fn.Params[i].SetName(fn.Params[i].LocalName + "." + name)
	}
	e.declared[f.Name] = fn
	if !f.Exported {
		fn.Linkage = enum.LinkageInternal
	}
	if extension, narrow := extensions[signature.Result]; narrow {
		fn.ReturnAttrs = append(fn.ReturnAttrs, extension.result)
	}
	return fn
}

func parameters(classes []Class) []*ir.Param {
	params := make([]*ir.Param, len(classes))
	for i, class := range classes {
		params[i] = ir.NewParam("p"+strconv.Itoa(i), classTypes[class])
		if extension, narrow := extensions[class]; narrow {
			params[i].Attrs = append(params[i].Attrs, extension.param)
		}
	}
	return params
}

// declare gives a function of that name and type. A program may declare one name with two types.
func (e *emitter) declare(name string, result types.Type, params []Class) constant.Constant {
	fn := ir.NewFunc(name, result, parameters(params)...)
	if e.declared[name] == nil {
		e.declared[name] = fn
		e.out.Funcs = append(e.out.Funcs, fn)
	}
	return convertConstant(e.declared[name], fn.Type())
}

// constant gives an operand that is not a register: a number or a pointer.
func (e *emitter) constant(v Value) constant.Constant {
	switch {
	case v.Func != nil:
		return e.funcs[v.Func]
	case v.Data != nil:
		return e.global(v.Data)
	}
	return constant.NewInt(types.I64, v.Const)
}

func (e *emitter) global(d *Data) *ir.Global {
	if g := e.data[d]; g != nil {
		return g
	}
	var g *ir.Global
	switch {
	case d.External:
		g = e.out.NewGlobal(d.Name, types.I64)
		g.Linkage = enum.LinkageExternal
		e.data[d] = g
		return g
	case d.Bytes != nil:
		g = e.out.NewGlobalDef(d.Name, constant.NewCharArray(d.Bytes))
	default:
		words := make([]constant.Constant, len(d.Words))
		for i, w := range d.Words {
			words[i] = convertConstant(e.constant(w), types.I64)
		}
		g = e.out.NewGlobalDef(d.Name, constant.NewArray(types.NewArray(uint64(len(words)), types.I64), words...))
	}
	g.Linkage, g.Immutable, g.Align = enum.LinkagePrivate, !d.Mutable, 8
	e.data[d] = g
	return g
}

// convertConstant gives the same word as a constant of another type.
func convertConstant(c constant.Constant, to types.Type) constant.Constant {
	if c.Type().Equal(to) {
		return c
	}
	if types.IsPointer(c.Type()) {
		if types.IsPointer(to) {
			return constant.NewBitCast(c, to)
		}
		return convertConstant(constant.NewPtrToInt(c, types.I64), to)
	}
	if types.IsPointer(to) {
		return constant.NewIntToPtr(c, to)
	}
	narrow, isInt := to.(*types.IntType)
	if !isInt {
		return constant.NewBitCast(c, to)
	}
	if n, ok := c.(*constant.Int); ok && narrow.BitSize == 1 {
		return constant.NewBool(n.X.Sign() != 0)
	}
	return constant.NewTrunc(c, to)
}
