package project

import (
	"strings"

	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// resolver rewrites the names in one top-level statement.
type resolver struct {
	*assembler
	site
	sym *symbol // what the statement declares; may be nil
	// While a signature's types are read inside a module: where the signature is written,
	// and what the implementation calls its type parameters.
	fallback *site
	renamed  map[string]string
	resolved map[syntax.Type]bool
	locals   map[key]int
	bound    []key // the locals, in the order that they were bound
	// A state module's cells are reached only from the arms of its own handlers, not from closures.
	inOwnArm, inClosure bool
}

func (a *assembler) resolverAt(at site) *resolver {
	return &resolver{assembler: a, site: at, locals: map[key]int{}, resolved: map[syntax.Type]bool{}}
}

func (a *assembler) resolve(q queued) {
	r := a.resolverAt(q.site)
	r.sym = q.sym
	switch decl := q.stmt.(type) {
	case *syntax.Let:
		r.topLevelLet(decl)
	case *syntax.Func:
		r.function(decl)
		a.refer(q.sym, &decl.Name)
	case *syntax.TypeDecl:
		r.topLevelType(decl)
	case *syntax.EffectDecl:
		r.effectDecl(decl)
		a.refer(q.sym, &decl.Name)
	default:
		r.node(decl)
	}
}

func (r *resolver) topLevelLet(let *syntax.Let) {
	if r.sym != nil {
		r.checkConstant(let)
	}
	r.typ(let.Type)
	r.node(let.Value)
	if let.Name == syntax.Wildcard {
		return
	}
	sym, k := r.sym, key{values, let.Name}
	if sym == nil {
		sym = r.scope.symbols[k]
	}
	if sym == nil || !sym.site.unit.entry && r.sym == nil { // the entry may bind one of its own names again
		sym = r.declare(r.site, k, let.Pos, syntax.Item{Decl: let, Exported: true})
	}
	r.refer(sym, &let.Name)
}

func (r *resolver) topLevelType(decl *syntax.TypeDecl) {
	if decl.Alias != nil && r.sym.opaque {
		r.only(syntax.DialectCurrent, decl.Pos, "an opaque alias")
	}
	if decl.Alias != nil {
		r.aliases[r.sym.link] = decl
	}
	r.typeDecl(decl)
	r.refer(r.sym, &decl.Name)
	for i := range decl.Variants {
		r.refer(r.scope.symbols[key{values, decl.Variants[i].Name}], &decl.Variants[i].Name)
	}
}

// refer makes *name the name of sym.
func (a *assembler) refer(sym *symbol, name *string) {
	if sym.site.scope.namespace() == a.defaultNamespace {
		sym.references = append(sym.references, name)
		sym.prefixed = sym.prefixed || *name != sym.name
	}
	*name = sym.link
}

// name resolves a reference, and returns its symbol unless it is local or unknown.
func (r *resolver) name(in space, name *string, pos diag.Pos) *symbol {
	if r.locals[key{in, *name}] > 0 {
		return nil
	}
	at := r.site
	if r.fallback != nil && !r.knows(at, in, *name) {
		at = *r.fallback
	}
	sym := r.lookup(at, in, *name, pos)
	if sym == nil {
		r.free[*name] = true
		return nil
	}
	switch {
	case sym.isCell() && (!r.inOwnArm || sym.site.scope != r.scope):
		r.errs.Addf(pos, "the state cell `%s` can be used only directly in the arms of its module's own handlers", sym.name)
	case sym.isConstant() && r.sym != nil && r.sym.isConstant():
		r.sym.needs = append(r.sym.needs, sym)
	}
	r.refer(sym, name)
	return sym
}

// knows reports whether name can be resolved at a site, without reporting anything.
func (a *assembler) knows(at site, in space, name string) bool {
	if strings.Contains(name, syntax.Separator) {
		return a.findPath(at, in, name) != nil
	}
	return at.find(key{in, name}) != nil
}

func (r *resolver) bind(in space, name string) {
	k := key{in, name}
	r.locals[k]++
	r.bound = append(r.bound, k)
}

// unbind ends the locals that were bound since r.bound had length mark.
func (r *resolver) unbind(mark int) {
	for _, k := range r.bound[mark:] {
		r.locals[k]--
	}
	r.bound = r.bound[:mark]
}

func (r *resolver) node(n syntax.Node) {
	switch n := n.(type) {
	case *syntax.Ident:
		r.name(values, &n.Name, n.Pos)
	case *syntax.Assign:
		r.name(values, &n.Name, n.Pos)
	case *syntax.Construct:
		r.name(values, &n.Name, n.Pos)
		r.types(n.TypeArgs)
	case *syntax.MethodCall:
		if sym := r.find(key{values, n.Func}); sym == nil || !sym.isCell() {
			r.name(values, &n.Func, n.Pos)
		}
		r.types(n.TypeArgs)
	case *syntax.Call:
		r.curryImported(n)
		r.types(n.TypeArgs)
	case *syntax.Perform:
		r.effect(&n.Effect)
	case *syntax.Mask:
		r.effect(&n.Effect)
	case *syntax.Instance:
		r.effect(&n.Effect)
	case *syntax.Extern:
		r.signature(n.Params, n.Result)
	default:
		if r.binder(n) {
			return
		}
	}
	syntax.Children(n, r.node)
}

// binder resolves n and what it holds, and reports true, if n binds names or bounds a state module's reach.
func (r *resolver) binder(n syntax.Node) bool {
	mark := len(r.bound)
	switch n := n.(type) {
	case *syntax.Block:
		r.block(n)
	case *syntax.Lambda:
		r.closure(func() { r.signature(n.Params, n.Result); r.body(n.Params, n.Body) })
	case *syntax.Spawn:
		r.closure(func() { r.node(n.X) })
	case *syntax.Handler:
		r.handler(n)
	case *syntax.Match:
		r.node(n.X)
		for _, arm := range n.Arms {
			r.pattern(arm.Pattern)
			r.node(arm.Body)
			r.unbind(mark)
		}
	case *syntax.Select:
		for _, arm := range n.Arms {
			r.optional(arm.Op)
			r.optional(arm.Timeout)
			r.body([]syntax.Param{{Name: arm.Binder}}, arm.Body)
		}
	default:
		return false
	}
	r.unbind(mark)
	return true
}

func (r *resolver) optional(x syntax.Expr) {
	if x != nil {
		r.node(x)
	}
}

func (r *resolver) closure(resolve func()) {
	inOwnArm, inClosure := r.inOwnArm, r.inClosure
	r.inOwnArm, r.inClosure = false, true
	resolve()
	r.inOwnArm, r.inClosure = inOwnArm, inClosure
}

func (r *resolver) body(params []syntax.Param, body syntax.Expr) {
	defer r.unbind(len(r.bound))
	for _, param := range params {
		r.bind(values, param.Name)
	}
	r.optional(body)
}

func (r *resolver) block(block *syntax.Block) {
	for _, s := range block.Stmts {
		switch s := s.(type) {
		case *syntax.Let:
			r.typ(s.Type)
			r.node(s.Value)
			r.bind(values, s.Name)
		case *syntax.Func:
			r.bind(values, s.Name)
			r.closure(func() { r.function(s) })
		case *syntax.Extern:
			r.bind(values, s.Name)
			r.node(s)
		case *syntax.EffectDecl:
			r.bind(effects, s.Name)
			r.effectDecl(s)
		case *syntax.TypeDecl:
			r.bind(types, s.Name)
			for _, v := range s.Variants {
				r.bind(values, v.Name)
			}
			r.typeDecl(s)
		default:
			r.node(s)
		}
	}
	r.optional(block.Value)
}

// function resolves fn. The lambdas of a curried function count as the function itself.
func (r *resolver) function(fn *syntax.Func) {
	defer r.unbind(len(r.bound))
	r.typeParams(fn.TypeParams)
	r.signature(fn.Params, fn.Result)
	params, body := fn.Params, fn.Body
	for lambda, ok := body.(*syntax.Lambda); ok; lambda, ok = body.(*syntax.Lambda) {
		r.signature(lambda.Params, lambda.Result)
		params, body = append(params[:len(params):len(params)], lambda.Params...), lambda.Body
	}
	r.row(fn.Effects)
	r.body(params, body)
}

// curryImported curries ML's `f a b` when f turns out to be another file's curried function.
func (r *resolver) curryImported(call *syntax.Call) {
	head, ok := call.Func.(*syntax.Ident)
	if !ok || call.Spine < 2 || r.locals[key{values, head.Name}] > 0 {
		return
	}
	if sym := r.find(key{values, head.Name}); sym != nil {
		if fn, ok := sym.decl.(*syntax.Func); ok && len(fn.Params) == 1 {
			call.Curry()
		}
	}
}

func (r *resolver) handler(h *syntax.Handler) {
	effect := r.effect(&h.Effect)
	outer := r.inOwnArm
	if effect != nil && effect.site.scope == r.scope && !r.inClosure && r.sym != nil && r.sym.let() == nil && r.sym.space == values {
		r.inOwnArm = true
		if list := r.installers[r.scope]; len(list) == 0 || list[len(list)-1] != r.sym {
			r.installers[r.scope] = append(list, r.sym)
		}
	}
	for _, arm := range h.Arms {
		r.body(arm.Params, arm.Body)
	}
	if h.Return != nil {
		r.body(h.Return.Params, h.Return.Body)
	}
	r.optional(h.Finally)
	r.inOwnArm = outer
}

// effect resolves the name of an effect, or of a variable that holds an instance of one.
func (r *resolver) effect(ref *syntax.EffectRef) *symbol {
	r.types(ref.Args)
	if !syntax.IsUpper(ref.Name) && (r.locals[key{values, ref.Name}] > 0 || !r.knows(r.site, effects, ref.Name)) {
		r.name(values, &ref.Name, ref.Pos)
		return nil
	}
	return r.name(effects, &ref.Name, ref.Pos)
}

func (r *resolver) pattern(p syntax.Pattern) {
	var inner []syntax.Pattern
	var fields []syntax.FieldPat
	switch p := p.(type) {
	case *syntax.NamePat:
		if sym := r.find(key{values, p.Name}); syntax.IsUpper(p.Name) || p.Name != syntax.BaseName(p.Name) || sym != nil && sym.isConstructor() {
			r.name(values, &p.Name, p.Pos)
		} else {
			r.bind(values, p.Name)
		}
	case *syntax.TypedPat:
		r.typ(p.Type)
		r.bind(values, p.Name)
	case *syntax.CtorPat:
		r.name(values, &p.Name, p.Pos)
		inner, fields = p.Args, p.Fields
	case *syntax.RecordPat:
		r.bind(values, p.Binder)
		fields = p.Fields
	case *syntax.ListPat:
		r.bind(values, p.Rest)
		inner = p.Elems
	case *syntax.TuplePat:
		inner = p.Elems
	case *syntax.OrPat:
		inner = p.Alts
	}
	for _, field := range fields {
		if field.Pattern == nil {
			r.bind(values, field.Name)
		} else {
			r.pattern(field.Pattern)
		}
	}
	for _, sub := range inner {
		r.pattern(sub)
	}
}
