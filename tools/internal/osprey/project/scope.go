package project

import (
	"strings"

	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// space is a kind of name. A type and its constructor may be spelled alike, as they are in different spaces.
type space string

const (
	values     space = "value"
	types      space = "type"
	effects    space = "effect"
	modules    space = "module"
	signatures space = "signature"
)

var spaces = []space{values, types, effects, modules, signatures}

type key struct {
	space space
	name  string
}

// scope is a namespace or a module.
type scope struct {
	name     string // qualified
	parent   *scope // nil for a namespace
	symbols  map[key]*symbol
	order    []*symbol
	module   *syntax.Module // nil for a namespace, and for the A that `module A::B` implies
	hasState bool           // a namespace that holds a state module
}

func newScope(name string, parent *scope) *scope {
	return &scope{name: name, parent: parent, symbols: map[key]*symbol{}}
}

func (s *scope) namespace() *scope {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

func (s *scope) encloses(inner *scope) bool {
	for inner != nil && inner != s {
		inner = inner.parent
	}
	return inner == s
}

// symbol is a declared name.
type symbol struct {
	key
	pos      diag.Pos
	link     string // its name in the flat program
	decl     syntax.Stmt
	site     site
	inner    *scope // of a module
	exported bool
	opaque   bool

	// References to a name of the default namespace, which loses its prefix if that is safe.
	references []*string
	prefixed   bool
	// The constants that a constant names, and its state in the walk that orders them.
	needs []*symbol
	mark  mark
}

// site is where something is written: in which scope, and under which imports.
type site struct {
	scope *scope
	unit  *unit
}

// unit is a file, or a namespace block in one, with its imports.
type unit struct {
	outer   *unit // the file, if this is a namespace block
	entry   bool
	imports []*syntax.Import
	aliases map[string]*scope
	members map[key]*symbol
}

func (u *unit) member(k key) *symbol {
	if u.members[k] == nil && u.outer != nil {
		return u.outer.members[k]
	}
	return u.members[k]
}

func (u *unit) alias(name string) *scope {
	if u.aliases[name] == nil && u.outer != nil {
		return u.outer.aliases[name]
	}
	return u.aliases[name]
}

func (s *symbol) isConstructor() bool {
	_, ok := s.decl.(*syntax.TypeDecl)
	return ok && s.space == values
}

// let returns the binding that s names, or nil.
func (s *symbol) let() *syntax.Let {
	let, _ := s.decl.(*syntax.Let)
	return let
}

func (s *symbol) isCell() bool {
	return s.let() != nil && s.let().Mutable && s.site.scope.parent != nil
}

func (s *symbol) visibleFrom(from *scope) bool {
	return s.exported && (!s.opaque || !s.isConstructor()) || s.site.scope.encloses(from)
}

// namespaceNamed returns the namespace with that label, making it if need be.
func (a *assembler) namespaceNamed(label string) *scope {
	if a.namespaces[label] == nil {
		a.namespaces[label] = newScope(label, nil)
	}
	return a.namespaces[label]
}

// declare adds a name to the scope of at.
func (a *assembler) declare(at site, k key, pos diag.Pos, item syntax.Item) *symbol {
	sym := &symbol{
		key: k, pos: pos, link: qualify(at.scope.name, k.name), decl: item.Decl, site: at,
		exported: item.Exported, opaque: item.Opaque,
	}
	if earlier := at.scope.symbols[k]; earlier != nil {
		_, wasExtern := earlier.decl.(*syntax.Extern)
		if _, isExtern := item.Decl.(*syntax.Extern); !wasExtern || !isExtern {
			a.errs.Addf(pos, "the %s `%s` is declared twice", k.space, a.display(sym.link))
			a.errs.Notef("it is also declared at %s", earlier.pos)
		}
		return sym
	}
	at.scope.symbols[k], at.scope.order = sym, append(at.scope.order, sym)
	return sym
}

func qualify(prefix, name string) string { return prefix + syntax.Separator + name }

// display returns a qualified name as the user would write it.
func (a *assembler) display(link string) string {
	return strings.TrimPrefix(link, a.defaultNamespace.name+syntax.Separator)
}

// collect declares the names of one statement, and queues it to be resolved.
func (a *assembler) collect(at site, item syntax.Item) {
	var sym *symbol
	switch decl := item.Decl.(type) {
	case *syntax.Import:
		at.unit.imports = append(at.unit.imports, decl)
		return
	case *syntax.Namespace:
		a.errs.Addf(decl.Pos, "a namespace cannot stand inside another; use a module")
		return
	case *syntax.Module:
		a.collectModule(at, decl, item)
		return
	case *syntax.Signature:
		a.declare(at, key{signatures, decl.Name}, decl.Pos, item)
		return
	case *syntax.Func:
		sym = a.declare(at, key{values, decl.Name}, decl.Pos, item)
		if decl.Name == "main" && at.scope.parent == nil {
			a.checkMain(sym, decl)
		}
	case *syntax.Extern:
		sym = a.declare(at, key{values, decl.Name}, decl.Pos, item)
		sym.link = decl.Name
	case *syntax.EffectDecl:
		sym = a.declare(at, key{effects, decl.Name}, decl.Pos, item)
	case *syntax.TypeDecl:
		sym = a.declare(at, key{types, decl.Name}, decl.Pos, item)
		if mayBeAlias(decl) {
			a.undecided = append(a.undecided, sym)
			break
		}
		for _, v := range decl.Variants {
			a.declare(at, key{values, v.Name}, v.Pos, item)
		}
	case *syntax.Let:
		sym = a.collectLet(at, decl, item)
	default:
		if !at.unit.entry {
			a.errs.Addf(decl.Position(), "only the entry file may have top-level statements%s; move this one into a function", a.entryNote())
			return
		}
	}
	a.queue = append(a.queue, queued{item.Decl, at, sym})
}

// collectLet declares a constant or a state cell. The entry's other bindings are declared as they are reached.
func (a *assembler) collectLet(at site, let *syntax.Let, item syntax.Item) *symbol {
	atFileScope := at.scope.parent == nil
	if atFileScope && at.unit.entry && !a.isEntryConstant(at.scope, let) {
		return nil
	}
	switch {
	case !let.Mutable:
		let.Constant = true
	case atFileScope || !at.scope.module.State:
		a.errs.Addf(let.Pos, "`mut %s` must be in a state module, in a function or at the top of the entry file", let.Name)
	case item.Exported:
		a.errs.Addf(let.Pos, "the state cell `%s` cannot be exported; export an effect that reads it", let.Name)
	}
	return a.declare(at, key{values, let.Name}, let.Pos, item)
}

func (a *assembler) collectModule(at site, decl *syntax.Module, item syntax.Item) {
	segments := strings.Split(decl.Name, syntax.Separator)
	var sym *symbol
	for i, segment := range segments {
		last := i == len(segments)-1
		if sym = at.scope.symbols[key{modules, segment}]; sym == nil || last && sym.inner.module != nil {
			sym = a.declare(at, key{modules, segment}, decl.Pos, item)
			sym.inner = newScope(sym.link, at.scope)
		}
		if at.scope = sym.inner; at.scope.depth() > maxModuleDepth {
			a.errs.Addf(decl.Pos, "this module is nested over the limit of %d levels", maxModuleDepth)
			return
		}
	}
	sym.decl, sym.site.unit, sym.inner.module = decl, at.unit, decl
	a.modules = append(a.modules, sym)
	if namespace := at.scope.namespace(); decl.State {
		if namespace.hasState {
			a.errs.Addf(decl.Pos, "a namespace may hold only one state module, and `%s` is a second", decl.Name)
		}
		namespace.hasState = true
	}
	for _, inner := range decl.Items {
		a.collect(at, inner)
	}
}

// maxModuleDepth keeps qualified names short and each look-up quick.
const maxModuleDepth = 64

func (s *scope) depth() int {
	if s.parent == nil {
		return 0
	}
	return s.parent.depth() + 1
}

// find looks a bare name up: from the innermost module outward, then among the imports.
func (at site) find(k key) *symbol {
	for s := at.scope; s != nil; s = s.parent {
		if sym := s.symbols[k]; sym != nil {
			return sym
		}
	}
	return at.unit.member(k)
}

// findPath looks a qualified name up, whether or not it is visible. It returns the modules on the way too.
func (a *assembler) findPath(at site, in space, path string) (trail []*symbol) {
	segments := strings.Split(path, syntax.Separator)
	for s := at.scope; s != nil; s = s.parent {
		if trail = s.descend(in, segments); trail != nil {
			return trail
		}
	}
	bases := []*scope{at.unit.alias(segments[0]), nil, a.namespaces[segments[0]]}
	if member := at.unit.member(key{modules, segments[0]}); member != nil {
		bases[1] = member.inner
	}
	for _, base := range bases {
		if base != nil && trail == nil {
			trail = base.descend(in, segments[1:])
		}
	}
	return trail
}

// descend follows segments through modules to a name of the given space.
func (s *scope) descend(in space, segments []string) (trail []*symbol) {
	for i, segment := range segments {
		k := key{modules, segment}
		if i == len(segments)-1 {
			k.space = in
		}
		sym := s.symbols[k]
		if sym == nil {
			return nil
		}
		trail, s = append(trail, sym), sym.inner
	}
	return trail
}

// lookup resolves a name. A qualified name that is unknown or private is an error;
// an unknown bare name is left for the checker, as it may be a builtin.
func (a *assembler) lookup(at site, in space, name string, pos diag.Pos) *symbol {
	if !strings.Contains(name, syntax.Separator) {
		return at.find(key{in, name})
	}
	trail := a.findPath(at, in, name)
	if trail == nil {
		a.errs.Addf(pos, "there is no %s `%s`", in, name)
		if head, _, _ := strings.Cut(name, syntax.Separator); at.find(key{modules, head}) == nil && at.unit.alias(head) == nil && a.namespaces[head] == nil {
			a.errs.Notef("`%s` is not a module or namespace in scope; is an import missing?", head)
		}
		return nil
	}
	return a.ifVisible(trail, at.scope, pos)
}

// ifVisible returns the end of trail, and reports the first of its names that is private to from.
func (a *assembler) ifVisible(trail []*symbol, from *scope, pos diag.Pos) *symbol {
	for _, sym := range trail {
		if sym.visibleFrom(from) {
			continue
		}
		owner := a.display(sym.site.scope.name)
		switch decl, _ := sym.decl.(*syntax.TypeDecl); {
		case !sym.exported:
			a.errs.Addf(pos, "the %s `%s` is private to module `%s`", sym.space, sym.name, owner)
		case decl.Record:
			a.only(syntax.Dialect016, pos, "using the fields of an opaque record outside its module")
		default:
			a.errs.Addf(pos, "the constructor `%s` is private to module `%s`, as its type is opaque", sym.name, owner)
		}
		break
	}
	return trail[len(trail)-1]
}

// mayBeAlias reports whether decl is `type A = B`, which is an alias if B is a type, and otherwise a union of one.
func mayBeAlias(decl *syntax.TypeDecl) bool {
	return len(decl.Variants) == 1 && len(decl.Variants[0].Fields) == 0 && decl.Variants[0].Name != decl.Name
}

// builtinTypes are the builtin types that such a B could name.
var builtinTypes = map[string]bool{"Ptr": true, "Unit": true}

// decideAlias settles what sym, a type that mayBeAlias, is.
func (a *assembler) decideAlias(sym *symbol) {
	decl := sym.decl.(*syntax.TypeDecl)
	v := decl.Variants[0]
	if sym.site.find(key{types, v.Name}) != nil || builtinTypes[v.Name] {
		decl.Alias, decl.Variants = &syntax.NamedType{At: v.At, Name: v.Name}, nil
		return
	}
	a.declare(sym.site, key{values, v.Name}, v.Pos, syntax.Item{Decl: decl, Exported: sym.exported, Opaque: sym.opaque})
}
