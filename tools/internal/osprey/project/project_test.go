package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/syntax"
)

// folder writes files, given as names and contents in turn.
func folder(t testing.TB, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(files[i+1]), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// outline lists each statement's name and the names that it uses, as "name(used…)".
func outline(p *Program) string {
	var lines []string
	for _, s := range p.Stmts {
		var used []string
		syntax.Inspect(s, func(n syntax.Node) bool {
			switch n := n.(type) {
			case *syntax.Ident:
				used = append(used, n.Name)
			case *syntax.Construct:
				used = append(used, n.Name)
			case *syntax.MethodCall:
				used = append(used, n.Func)
			case *syntax.Perform:
				used = append(used, n.Effect.Name)
			case *syntax.Let:
				if n != s {
					used = append(used, "let "+n.Name)
				}
			case *syntax.Match:
				for _, arm := range n.Arms {
					if name, ok := arm.Pattern.(*syntax.NamePat); ok {
						used = append(used, "case "+name.Name)
					}
				}
			}
			return true
		})
		name := itemKey(s).name
		if extern, ok := s.(*syntax.Extern); ok {
			name = extern.Name
		}
		lines = append(lines, name+"("+strings.Join(used, ", ")+")")
	}
	return strings.Join(lines, " ")
}

func mustLoad(t *testing.T, in Input) *Program {
	t.Helper()
	p, err := Load(in)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

var resolved = [][2]string{
	{"module M { fn a() = 1\nexport fn b(c) = a() + c }\nprint(M::b(1))", "M::a() M::b(M::a, c) (print, M::b)"},
	{"namespace n;\nfn f() = 1\nfn g(f) = f\nfn main() = { f()\nlet f = 2\nf }", "n::f() n::g(f) main(n::f, let f, f)"},
	{"namespace n { module M { export fn f() = 1 } }\nimport n::M as A\nimport n::M::{f as g}\nA::f() + g() + 1.g()", "n::M::f() (n::M::f, n::M::f, n::M::f)"},
	{"namespace \"a/b\" { fn f() = 1 }\nimport \"a/b\" as Q\nQ::f()", "a/b::f() (a/b::f)"},
	{"module A::B { export let x = 1 }\nA::B::x", "A::B::x() (A::B::x)"},
	{"namespace n { type T = On | Off }\nimport n::{T}\nmatch On { Off => 1 other => other }", "n::T() (case n::Off, case other, n::On, other)"},
	{"module M { export let a = b + 1\nlet b = 2 }\nlet c = input()\nlet d = 3", "M::b() M::a(M::b) d() c(input)"},
	{"namespace n;\nlet input = input()\nprint(input)", "n::input(input) (print, n::input)"},
	{"namespace lib { fn size(s) = take(s) }\nfn take(s) = s\ntake(1)", "lib::size(take, s) _::take(s) (_::take)"},
	{"module A { extern fn abort() }\nmodule B { export extern fn abort() }\nB::abort()", "abort() (abort)"},
	{"state module S { mut n = 0\nexport effect E { get: fn() -> int }\nexport fn run(w) = handle E get => n in w() }",
		"S::E() S::run(let S::n, S::n, w)"},
	{"signature Api { fn f() -> int }\nmodule M : Api + extra { fn f() = 1\nexport fn g() = 2 }\nM::f() + M::g()", "M::f() M::g() (M::f, M::g)"},
}

func TestResolution(t *testing.T) {
	for _, c := range resolved {
		p, err := LoadText("t.osp", c[0])
		if err != nil {
			t.Errorf("%s\n%v", c[0], err)
		} else if got := outline(p); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

const stateModule = "state module S { mut n = 0\nexport effect E { get: fn() -> int }\nexport fn run(w) = handle E get => n in w()\n"

var refused = [][2]string{
	{"module M { fn f() = 1 }\nM::f()", "2:1: the value `f` is private to module `M`"},
	{"module M { module N { export fn f() = 1 } }\nM::N::f()", "the module `N` is private"},
	{"module M { export opaque type T = A | B }\nM::A", "the constructor `A` is private"},
	{"module M { }\nM::g()", "there is no value `M::g`"},
	{"import lost", "no file of this program declares the namespace `lost`"},
	{"import std::List", "`std` packages are not supported"},
	{"namespace n { }\nimport n::M", "has no module `M`"},
	{"namespace n { }\nimport n::{f}", "has no member `f`"},
	{"namespace n { module M { fn f() = 1 } }\nimport n::M::{f}", "private"},
	{"namespace \"a/b\" { }\nimport \"a/b\"", "needs an alias"},
	{"namespace n { }\nimport n::*", "wildcard imports are off"},
	{"namespace a { fn f() = 1 }\nnamespace b { fn f() = 2 }\nimport a::{f}\nimport b::{f}", "4:12: `f` is ambiguous"},
	{"namespace n { fn f() = 1 }\nnamespace n { fn f() = 2 }", "2:18: the value `n::f` is declared twice"},
	{"module M { }\nmodule M { }", "declared twice"},
	{"namespace n;\nfn main(x) = 1", "cannot take parameters"},
	{"module M { let a = b\nlet b = a }", "defined in terms of itself"},
	{"module M { let a = input() }", "must be a constant"},
	{"module M { mut a = 1 }", "must be in a state module"},
	{"module A { extern fn f() }\nmodule B { extern fn f() -> int }", "declared with another type"},
	{stateModule + "fn peek() = n }", "4:13: the state cell `n` can be used only"},
	{stateModule + "fn leak(w) = handle E get => { let f = fn() => n\nf() } in w() }", "the state cell `n`"},
	{stateModule + "}\nstate module T { }", "only one state module"},
	{"state module S { export mut n = 0 }", "cannot be exported"},
	{"state module S { mut n = 0 }", "must export an effect"},
	{"state module S { mut n = 0\nexport effect E { } }", "must export a function that handles"},
	{"module M : Api { }", "there is no signature `Api`"},
	{"signature Api { fn f() }\nmodule M : Api { }", "lacks the value `f`"},
	{"signature Api { }\nmodule M : Api { export fn f() = 1 }", "does not list it"},
	{"signature Api { fn f(a: int) }\nmodule M : Api { fn f() = 1 }", "the number of parameters differs"},
	{"signature Api { fn f(a: int) }\nmodule M : Api { fn f(a: bool) = 1 }", "the type of parameter `a` differs"},
	{"signature Api { fn f() -> int }\nmodule M : Api { fn f() -> int !E = 1 }", "its effects differ"},
	{"signature Api { let v: int }\nmodule M : Api { fn v() = 1 }", "must be a value"},
	{"signature Api { type T = int }\nmodule M : Api { type T = bool }", "must be an alias"},
	{"signature Api { effect E { op: fn() -> int } }\nmodule M : Api { effect E { op: fn() -> bool } }", "its operation `op`"},
	{"signature In { }\nsignature Api { module N : In }\nmodule M : Api { module N { } }", "must have the signature `In`"},
	{"signature Api { let v: int }\nmodule M : Api { type A = List<A>\ntype b = c\ntype c = b\nlet v: b = 1 }", "its type differs"},
	{"module " + strings.Repeat("A::", 100) + "B { }", "limit of 64 levels"},
}

func TestRefusals(t *testing.T) {
	for _, c := range refused {
		if _, err := LoadText("t.osp", c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s\n got %v\nwant %s", c[0], err, c[1])
		}
	}
}

func TestASignatureAnnotatesItsModule(t *testing.T) {
	p, err := LoadText("t.osp", `
		signature Api { type T
			fn wrap<A>(a: A, n: int) -> T }
		module M : Api { type T = { n: int }
			type Count = int
			fn wrap<B>(a, n: Count) = T { n: n } }`)
	if err != nil {
		t.Fatal(err)
	}
	fn := p.Stmts[2].(*syntax.Func)
	if param, result := fn.Params[0].Type.(*syntax.NamedType), fn.Result.(*syntax.NamedType); param.Name != "B" || result.Name != "M::T" {
		t.Errorf("wrap takes %s and returns %s", param.Name, result.Name)
	}
}

func TestAProjectMixesFlavorsAndKeepsEachFilesPositions(t *testing.T) {
	dir := folder(t,
		"shop/osprey.toml", "\ufeff[project]\r\nname = \"shop\"\r\nsource_roots = [\"src\"] # here\r\n[modules]\r\nallow_wildcard_imports = true",
		"shop/src/a main.ospml", "import billing::Tax\n    *\nprint (add 1 2)\nshop::twice 3",
		"shop/src/déep/tax.ospml", "namespace billing\n\nmodule Tax\n    export add a b = a",
		"shop/src/util.osp", "fn twice(n) = n",
		"shop/src/.hidden/x.osp", "not read", "shop/src/target/x.osp", "not read", "shop/x.osp", "not read")
	if err := os.Symlink("..", filepath.Join(dir, "shop/src/déep/loop")); err != nil {
		t.Fatal(err)
	}
	for _, src := range []string{"shop", "shop/osprey.toml"} {
		p := mustLoad(t, Input{Srcs: []string{src}, Dir: dir})
		if got, want := outline(p), "billing::Tax::add(a) shop::twice(n) (print, billing::Tax::add) (shop::twice)"; got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
		if got := p.Stmts[0].Position().String(); got != "shop/src/déep/tax.ospml:4:12" || p.Entry != "shop/src/a main.ospml" {
			t.Errorf("add is at %s, and the entry is %s", got, p.Entry)
		}
		if add := p.Stmts[2].(*syntax.ExprStmt).X.(*syntax.Call).Args[0].Value.(*syntax.Call); len(add.Args) != 1 {
			t.Errorf("the imported curried function is called with %d arguments at once", len(add.Args))
		}
	}
}

func TestListsOfFiles(t *testing.T) {
	dir := folder(t, "main.osp", "fn main() = f()", "lib.osp", "fn f() = 1", "more.osp", "fn g() = 1", "script.osp", "print(1)",
		"reads.osp", "let line = input()", "osprey.toml", "[project]\nentry = \"lost.osp\"")
	p := mustLoad(t, Input{Srcs: []string{"main.osp", "./main.osp"}, Deps: []string{"lib.osp"}, Dir: dir})
	if got := outline(p); got != "f() main(f)" {
		t.Errorf("got %s", got)
	}
	if p := mustLoad(t, Input{Srcs: []string{"lib.osp", "more.osp"}, Dir: dir, Library: true}); p.Entry != "" {
		t.Errorf("a library has the entry %s", p.Entry)
	}
	if p := mustLoad(t, Input{Srcs: []string{"lib.osp", "reads.osp"}, Dir: dir}); p.Entry != "reads.osp" {
		t.Errorf("the entry is %q, not the file whose binding runs code", p.Entry)
	}
	for want, in := range map[string]Input{
		"has no entry":                            {Srcs: []string{"lib.osp", "more.osp"}},
		"main.osp:1:4: only the entry file":       {Srcs: []string{"lib.osp"}, Deps: []string{"main.osp"}},
		"script.osp:1:1: only the entry file":     {Srcs: []string{"main.osp", "script.osp"}},
		"osprey.toml:2:1: the entry \"lost.osp\"": {Srcs: []string{"lib.osp", "osprey.toml"}},
	} {
		in.Dir = dir
		if _, err := Load(in); !errors.As(err, new(diag.List)) || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %s", in.Srcs, err, want)
		}
	}
	if _, err := Load(Input{Srcs: []string{"lost.osp"}, Dir: dir}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestAnOversizedFileIsRefusedUnread(t *testing.T) {
	dir := folder(t, "huge.osp", "")
	if err := os.Truncate(filepath.Join(dir, "huge.osp"), 1<<36); err != nil {
		t.Skip("this file system has no sparse files: ", err)
	}
	if _, err := Load(Input{Srcs: []string{"huge.osp"}, Dir: dir}); err == nil || !strings.Contains(err.Error(), "limit of 8 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestAnOversizedProgramIsRefused(t *testing.T) {
	var names, files []string
	for i := range MaxProgramBytes/syntax.MaxFileBytes + 1 {
		names = append(names, fmt.Sprint(i, ".osp"))
		files = append(files, names[i], strings.Repeat(" ", syntax.MaxFileBytes))
	}
	if _, err := Load(Input{Srcs: names, Dir: folder(t, files...)}); err == nil || !strings.Contains(err.Error(), "limit of 32 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestEachDialectGetsItsOwnReading(t *testing.T) {
	p, err := LoadText("t.osp", "let a = 1\n- 2")
	if err != nil {
		t.Fatal(err)
	}
	for dialect, want := range map[syntax.Dialect]int{syntax.Dialect016: 1, syntax.DialectCurrent: 2} {
		if read, err := p.For(dialect); err != nil || len(read.Stmts) != want {
			t.Errorf("%s reads %d statements (%v), want %d", dialect, len(read.Stmts), err, want)
		}
	}
	p, _ = LoadText("t.osp", "handle E op => 1 in 2")
	_, err = p.For(syntax.DialectCurrent)
	if hint, told := p.Dialect(); hint != syntax.Dialect016 || !told || err == nil || !strings.Contains(err.Error(), "belongs to the 0.16 dialect") {
		t.Errorf("the hint is %s, and the current dialect says %v", hint, err)
	}
}

func TestThePreludeGivesOnlyWhatIsUsedAndNotDeclared(t *testing.T) {
	p, err := LoadText("t.osp", "fn f(settled) = exactly(settled) + try(1)\nfn try(x) = x")
	if err != nil {
		t.Fatal(err)
	}
	for dialect, want := range map[syntax.Dialect][]string{syntax.DialectCurrent: {"__exact", "exactly", "f", "try"}, syntax.Dialect016: {"f", "try"}} {
		read, err := p.For(dialect)
		var got []string
		for _, s := range read.Stmts {
			got = append(got, itemKey(s).name)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s has %q (%v), want %q", dialect, got, err, want)
		}
	}
}

func TestAProgramsOwnEffectOrTypeReplacesThePreludes(t *testing.T) {
	const use = "fn f(x: SignalSnapshot<int>) = perform Signal.read()\n"
	for own, want := range map[string][]string{
		"":                                    {"Signal", "SignalSnapshot", "f"},
		"effect Signal { read: fn() -> int }": {"SignalSnapshot", "f", "Signal"},
		"type SignalSnapshot<T> = { v: T }":   {"Signal", "f", "SignalSnapshot"},
	} {
		p, err := LoadText("t.osp", use+own)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, s := range p.withPrelude().Stmts {
			got = append(got, itemKey(s).name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("with %q the program has %q, want %q", own, got, want)
		}
	}
}

// FuzzModules checks that resolving any program ends, and leaves no module syntax behind.
func FuzzModules(f *testing.F) {
	for _, c := range slices.Concat(resolved, refused) {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := LoadText("t.osp", text); err == nil {
			if p, err = p.For(syntax.DialectCurrent); err == nil && slices.ContainsFunc(p.Stmts, isModular) {
				t.Error("a module statement is left")
			}
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	for _, lines := range []int{5000, 50000} {
		var text strings.Builder
		for i := range lines / 5 {
			fmt.Fprintf(&text, "module M%d {\n  export let k = M%d::k + 1\n  export type T = A | B\n  export fn f(x) = M%[2]d::f(x) + k\n}\n", i+1, i)
		}
		text.WriteString("module M0 { export let k = 0\nexport fn f(x) = x }")
		b.Run(fmt.Sprint(lines, "-lines"), func(b *testing.B) {
			for b.Loop() {
				if _, err := LoadText("t.osp", text.String()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
