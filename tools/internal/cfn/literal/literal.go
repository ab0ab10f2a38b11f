// Package literal reads a witness back as the C or C++ call that it stands for.
package literal

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"rules_hunt/tools/internal/cfn/ctype"
	"rules_hunt/tools/internal/cfn/plan"
	"rules_hunt/tools/internal/ktest"
)

// Call is source code that makes one call.
type Call struct {
	Callbacks  []string // definitions of functions
	Statements []string // the last is the call, and each lacks its semicolon
	Arguments  []Argument
}

// Argument is a parameter with its value, which may mention a variable of the statements.
type Argument struct{ Name, Value string }

// String puts the call on one line.
func (c Call) String() string { return strings.Join(c.Statements, "; ") }

// Style chooses between text for people and text for a compiler.
type Style bool

// The styles. Exact puts each buffer in a heap block of its own size, as the hunt did, through
// the functions hunt_copy and hunt_keep, which the caller must define. It also destroys what the hunt destroyed.
const Brief, Exact Style = false, true

// Render spells the call of an entry. An object that the witness lacks is zero, as in a replay.
func Render(e *plan.Entry, witness *ktest.Test, style Style) Call {
	r := &renderer{style: style, cxx: e.Call.Function.CXX, objects: map[string][][]byte{}, counts: map[*plan.Count]int64{}}
	for _, object := range witness.Objects {
		r.objects[object.Name] = append(r.objects[object.Name], object.Bytes)
	}
	if e.Setup != nil && style == Exact {
		r.state(r.call(e.Setup, r.arguments(e.Setup, "setup", "")))
	}
	words := r.arguments(e.Call, plan.Root, "")
	call := r.call(e.Call, words)
	if style == Exact && e.Call.Function.Result.Is(ctype.Pointer) && !e.Call.Function.Result.Pointee().Is(ctype.Func) {
		call = "hunt_keep(" + call + ")" // it is the caller's to free
	}
	r.state(call)
	for _, m := range e.Call.Members {
		r.out.Arguments = append(r.out.Arguments, Argument{m.Name, words[m.Index]})
	}
	if m := e.Released; m != nil && style == Exact && m.Value.Owner().Release.Role == ctype.Free && words[m.Index] != r.null() {
		r.state(fmt.Sprintf("%s(%s)", m.Value.Owner().Release.Name, words[m.Index]))
	}
	return r.out
}

type renderer struct {
	style   Style
	cxx     bool
	objects map[string][][]byte
	counts  map[*plan.Count]int64
	taken   []string // the names of variables
	out     Call
}

func (r *renderer) state(statement string) { r.out.Statements = append(r.out.Statements, statement) }

func padded(bytes []byte, size int64) []byte {
	whole := make([]byte, size)
	copy(whole, bytes)
	return whole
}

func (r *renderer) bytes(name string, size int64) []byte {
	if len(r.objects[name]) == 0 {
		return padded(nil, size)
	}
	return padded(r.objects[name][0], size)
}

// number is capped, so that a damaged witness cannot ask for more than the plan allows.
func (r *renderer) number(name string, most int64) int64 {
	return min(int64(binary.LittleEndian.Uint32(r.bytes(name, 4))), most)
}

func (r *renderer) isPresent(name string) bool { return r.bytes(name+plan.PresentEnding, 1)[0]&1 != 0 }

func (r *renderer) length(v *plan.Value) int64 {
	if v.Count == nil {
		return v.Len
	}
	return r.counts[v.Count]
}

// variable picks an unused name from the last word of an object's.
func (r *renderer) variable(name string) string {
	stem := strings.NewReplacer("[0]", "", "[", "", "]", "").Replace(name[strings.LastIndex(name, ".")+1:])
	if stem == "this" {
		stem = "object"
	}
	chosen := stem
	for i := 2; slices.Contains(r.taken, chosen); i++ {
		chosen = fmt.Sprint(stem, i)
	}
	r.taken = append(r.taken, chosen)
	return chosen
}

// group spells each member, in order.
func (r *renderer) group(g *plan.Group, name string, spell func(*plan.Member, string) string) []string {
	for _, c := range g.Counts {
		r.counts[c] = r.number(name+c.Ending(), c.Max)
	}
	words := make([]string, len(g.Members))
	for i, m := range g.Members {
		if m.Value.Kind != plan.End {
			words[i] = spell(m, name+m.Ending())
			continue
		}
		start := m.Value.Start
		variable := r.variable(start.Name)
		r.state(start.Value.Type.Declare(variable) + " = " + words[i-1])
		words[i-1], words[i] = variable, fmt.Sprint(variable, " + ", r.length(start.Value))
	}
	return words
}

// arguments spells one for each parameter.
func (r *renderer) arguments(call *plan.Call, name, subject string) []string {
	r.taken = append(r.taken, call.Function.BaseName())
	words := make([]string, len(call.Function.Params))
	if call.Subject >= 0 {
		words[call.Subject] = subject
	}
	spell := func(m *plan.Member, name string) string {
		if m.Name == "this" && call.Function.Role == ctype.Constructor {
			return "&" + r.variable(name)
		}
		return r.expression(m.Value, name)
	}
	for i, word := range r.group(&call.Group, name, spell) {
		words[call.Members[i].Index] = word
	}
	return words
}

func (r *renderer) call(call *plan.Call, words []string) string {
	f := call.Function
	if f.Role == ctype.Free {
		return fmt.Sprintf("%s(%s)", f.Name, strings.Join(words, ", "))
	}
	object, isVariable := strings.CutPrefix(words[0], "&")
	rest := strings.Join(words[1:], ", ")
	switch {
	case f.Role == ctype.Constructor && rest == "":
		return f.Class().Declare(object) + "{}"
	case f.Role == ctype.Constructor:
		return fmt.Sprintf("%s(%s)", f.Class().Declare(object), rest)
	case isVariable:
		return fmt.Sprintf("%s.%s(%s)", object, f.BaseName(), rest)
	}
	return fmt.Sprintf("(%s)->%s(%s)", object, f.BaseName(), rest)
}

// made states the calls that make an object, and gives its variable.
func (r *renderer) made(v *plan.Value, name string) string {
	h, variable := v.Handle, r.variable(name)
	address := "&" + variable
	maker := h.Makers[r.number(name+plan.MakerEnding, int64(len(h.Makers)-1))]
	call := r.call(maker, r.arguments(maker, name+maker.Ending(), address))
	switch t := maker.Function.Result; {
	case maker.Function.Role == ctype.Constructor:
	case v.Kind == plan.Built:
		r.state(v.Type.Unqualified().Declare(variable) + " = " + r.zero())
	case maker.Subject >= 0:
		r.state(maker.Function.Params[maker.Subject].Type.Pointee().Declare(variable) + " = " + r.null())
	default:
		call = t.Declare(variable) + " = " + call
	}
	r.state(call)
	if v.Kind == plan.Created {
		address = variable
	}
	for i := range r.number(name+plan.StepsEnding, int64(h.MaxSteps)) {
		here := name + plan.IndexEnding(i)
		step := h.Steps[r.number(here+plan.StepEnding, int64(len(h.Steps)-1))]
		subject := address
		if step.Function.Role == ctype.Free && step.Function.Params[0].Type.Is(ctype.Reference) {
			subject = strings.TrimPrefix("*"+address, "*&")
		}
		r.state(r.call(step, r.arguments(step, here+step.Ending(), subject)))
	}
	return variable
}

// callback defines a function that returns what the hunt's stand-in returned, and gives its name.
func (r *renderer) callback(v *plan.Value, name string) string {
	f, variable := v.Type.Pointee().Bare(), r.variable(name+"_stub")
	var params, sizes, results []string
	for i, param := range f.Params {
		params = append(params, param.Declare(fmt.Sprint("p", i+1)))
		if param.Is(ctype.Integer) {
			sizes = append(sizes, fmt.Sprint("p", i+1))
		}
	}
	for _, bytes := range r.objects[v.ResultName()] {
		results = append(results, r.constant(f.Elem, padded(bytes, f.Elem.SizeOf())))
	}
	body := "return " + r.constant(f.Elem, padded(nil, f.Elem.SizeOf())) + ";"
	switch {
	case v.Allocates:
		body = fmt.Sprintf("return hunt_keep(calloc(1, %s));", strings.Join(sizes, " * "))
	case f.Elem.Is(ctype.Void):
		body = ""
	case len(results) > 0:
		body = fmt.Sprintf("static %s = {%s}; static unsigned calls; return results[calls++ %% %d];",
			f.Elem.Declare("results[]"), strings.Join(results, ", "), len(results))
	}
	if len(params) == 0 {
		params = []string{"void"}
	}
	r.out.Callbacks = append(r.out.Callbacks, fmt.Sprintf("static %s { %s }", f.Elem.Declare(variable+"("+strings.Join(params, ", ")+")"), body))
	if r.style == Brief && len(results) > 0 {
		return fmt.Sprintf("%s /* returns %s */", variable, strings.Join(results, ", "))
	}
	return variable
}
