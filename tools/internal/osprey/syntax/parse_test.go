package syntax

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, name, text string, dialect Dialect) *File {
	t.Helper()
	file, errs := Parse(name, text, Options{Dialect: dialect})
	if len(errs) > 0 {
		t.Fatalf("%s\n%v", text, errs)
	}
	return file
}

func treeOf(t *testing.T, name, text string, dialect Dialect) string {
	t.Helper()
	tree := show(mustParse(t, name, text, dialect).Stmts)
	return tree[1 : len(tree)-1]
}

var defaultTrees = [][2]string{
	{`1 + 2 * 3 - 4`, `(Binary - (Binary + 1 (Binary * 2 3)) 4)`},
	{`a || b && c == d`, `(Binary || a (Binary && b (Binary == c d)))`},
	{`-x |> f * 2`, `(Binary * (Call f [(Unary - x)]) 2)`},
	{`x |> f(1) |> g`, `(Call g [(Call f [x 1])])`},
	{`a + b ?: c ?: d`, `(OrElse (Binary + a b) (OrElse c d))`},
	{`a ? b : c ? d : e`, `(If a b (If c d e))`},
	{`if a { 1 } else if b { 2 } else { 3 }`, `(If a 1 (If b 2 3))`},
	{`f(-9223372036854775808, - -1, -1.5)`, `(Call f [-9223372036854775808 1 (FloatLit -1.5)])`},
	{`f (1)(b: 2).g.h(3)[4]`, `(Index (MethodCall (Field (Call (Call f [1]) [(Arg b 2)]) g) h h [3]) 4)`},
	{"f\n(1)\n[2]", `f 1 (ListLit [2])`},
	{`f<List<int>>(x) < g`, `(Binary < (Call f [(NamedType List [int])] [x]) g)`},
	{`f(a<b, c > (d))`, `(Call f [(Binary < a b) (Binary > c d)])`},
	{`x<-1`, `(Binary < x -1)`},
	{`Box<int> { item: 1 }`, `(Construct Box [int] [(FieldInit item 1)])`},
	{`f({ a: 1 }, { "k": 2 }, { a }, {})`, `(Call f [(RecordLit [(FieldInit a 1)]) (MapLit [(MapEntry "k" 2)]) (Block a) (Block)])`},
	{`r { a } ? a : 0`, `(Block [(Let $record r) (Let a (Field $record a))] a)`},
	{`"a\t\e\q${f("}")}$b"`, `(Interp ["a\t\x1b\\q" (Call f ["}"]) "$b"])`},
	{`"${f(\"a\\n\")}"`, `(Interp [(Call f ["a\n"])])`},
	{"\"two\nlines\"", `"two\nlines"`},
	{`f(|a, _: int| => a, || => 1, fn() -> int => 2)`, `(Call f [(Lambda [a (Param _ int)] a) (Lambda 1) (Lambda int 2)])`},
	{`match p { q: P => 1 }`, `(Match p [(Arm (TypedPat q P) 1)])`},
	{`match P { x: y } { _ => 1 }`, `(Match (Construct P [(FieldInit x y)]) [(Arm (WildcardPat) 1)])`},
	{"match n { 0 => a\n-1 => b [h, ...t] => c\n(x, _) => d { f: 1, .. } => e }",
		`(Match n [(Arm (LiteralPat 0) a) (Arm (LiteralPat -1) b) (Arm (ListPat [h] t) c) (Arm (TuplePat [x (WildcardPat)]) d) ` +
			`(Arm (RecordPat [(FieldPat f (LiteralPat 1))] Open) e)])`},
	{`match x { m::A { v } | B(C, w) => 1 }`, `(Match x [(Arm (OrPat [(CtorPat m::A [(FieldPat v)]) (CtorPat B [C w])]) 1)])`},
	{"handle static E get => 1 put v => v in f()", `(Handle (Handler Static (EffectRef E) [(HandlerArm get 1) (HandlerArm put [v] v)]) (Call f))`},
	{"{ a\nhandle E { op => resume(1) return v => v finally => z }\nb\nc }",
		`(Block [a] (Handle (Handler (EffectRef E) [(HandlerArm op (Resume 1))] (HandlerArm return [v] v) z) (Block [b] c)))`},
	{"{ use a, b <- f(1)\nuse <- g()\na }", `(Block (Call f [1 (Lambda [a b] (Block (Call g [(Lambda (Block a))])))]))`},
	{`handler(use, mask, state)`, `(Call handler [use mask state])`},
	{`mask E { perform db.get(instance E<int>) }`, `(Mask (EffectRef E) (Perform (EffectRef db) get [(Instance (EffectRef E [int]))]))`},
	{"kernel A x => 1 B y n => n A z => 2 in 3",
		`(Handle (Handler Static (EffectRef A) [(HandlerArm x 1) (HandlerArm z 2)]) (Handle (Handler Static (EffectRef B) [(HandlerArm y [n] n)]) 3) Kernel)`},
	{"await(spawn f() + 1) + await g\nsend(c, recv(d))\nyield\nyield 1",
		`(Binary + (Await (Spawn (Binary + (Call f) 1))) (Await g)) (Send c (Recv d)) (Yield) (Yield 1)`},
	{"select { v = recv(c) => v timeout(5) => 0 _ => 1 }", `(Select [(SelectArm v (Recv c) v) (SelectArm 5 0) (SelectArm 1)])`},
	{"let x: List<int>= []\nmut y = 1\ny = 2", `(Let x (NamedType List [int]) (ListLit)) (Let y Mutable 1) (Assign y 2)`},
	{`fn f<T>(g: fn(T) -> T !e) -> () -> T ![A<T> | e] { 1 }`,
		`(Func f [(TypeParam T)] [(Param g (FuncType [T] T (EffectRow e)))] (FuncType T) (EffectRow [(EffectRef A [T])] e) (Block 1))`},
	{`let p: (int, (T)) = q`, `(Let p (TupleType [int T]) q)`},
	{`extern fn puts(s: string) -> int`, `(Extern puts [(Param s string)] int)`},
	{"type T<out A> = L | N(A, int)\n  | R { type: int }",
		`(TypeDecl T [(TypeParam A out)] [(Variant L) (Variant N [(FieldDecl 0 A) (FieldDecl 1 int)] Positional) (Variant R [(FieldDecl type int)])])`},
	{"type P = { x: int }\ntype Id = int\ntype L = List<P>", `(TypeDecl P [(Variant P [(FieldDecl x int)])] Record) (TypeDecl Id int) (TypeDecl L (NamedType List [P]))`},
	{"effect log { abort: fn() -> Unit\ncontrol many replayable pick: fn(int) -> int }\nfn f() !log = 1",
		`(EffectDecl log [(Operation abort Unit) (Operation pick [int] int Control many Replayable)]) (Func f (EffectRow [(EffectRef log)]) 1)`},
	{"import a::B::{c as d}\nimport \"x/y\" as Z\nimport a::*\nnamespace n;\nstate module M : S + extra { export opaque type T = int }",
		`(Import a [B] [(ImportMember c d)]) (Import x/y Quoted Z) (Import a Wildcard) (Namespace n [(Module M State S Extra [(Item (TypeDecl T int) Exported Opaque)])])`},
}

func TestDefaultTrees(t *testing.T) {
	for _, c := range defaultTrees {
		if got := treeOf(t, "t.osp", c[0], DialectCurrent); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

// twins holds ML programs and the Default programs that mean the same.
var twins = [][2]string{
	{"f x y = x\nf 1 2", "fn f(x) = |y| => x\nf(1)(2)"},
	{"f (x, y) = x\nf (1, 2)", "fn f(x, y) = x\nf(1, 2)"},
	{"f () = 1\nf ()", "fn f() = 1\nf()"},
	{`contains "a" "b"`, `contains("a", "b")`},
	{"f contains = contains 1 2\ncontains 1 2", "fn f(contains) = contains(1)(2)\ncontains(1, 2)"},
	{"M::f 1 2\nM::Node 1 2", "M::f(1)(2)\nM::Node(1, 2)"},
	{"xs |> fold 0 g\n    |> h", "h(fold(xs, 0, g))"},
	{"g -1 (a - 1) (a-1) xs[0] [0]", "g(-1, a - 1, a - 1, xs[0], [0])"},
	{"f : int -> string -> bool\nf a b = true", "fn f(a: int) -> fn(string) -> bool = fn(b: string) -> bool => true"},
	{"f<T> : (T, Unit -> T) -> List T ! [A, B<T>]\nf (a, b) = []", "fn f<T>(a: T, b: fn() -> T) -> List<T> ![A, B<T>] = []"},
	{"x : int\nx = 1", "let x: int = 1"},
	{"f 0 = 1\nf n = n", "fn f(n) = match n { 0 => 1 n => n }"},
	{"f (Leaf, a) = a\nf (Node l _, b) = b", "fn f(ARG0, a) = match ARG0 { Leaf => a Node(l, _) => { let b = a\nb } }"},
	{"f 0 = n\nf n = n", "fn f(ARG0) = match ARG0 { 0 => n\nn => n }"},
	{"g (\\x y => x) (\\(x, y) => x) (\\() => 1)", "g(|x| => |y| => x, |x, y| => x, || => 1)"},
	{"g (xs, \\x =>\n    y = x\n    y, 3)", "g(xs, |x| => { let y = x\ny }, 3)"},
	{"p =\n    P\n        x = 1\nq = p(x = 2)\nr = Box<int>(v = { a = 1 })", "let p = P { x: 1 }\nlet q = p { x: 2 }\nlet r = Box<int> { v: { a: 1 } }"},
	{`m = ["k" => 1]`, `let m = { "k": 1 }`},
	{"fs = [\\x => x]", "let fs = [|x| => x]"},
	{"match r\n    Success v => v\n    A (B x) | [_, ...t] => 0\n    { a, .. } => a", "match r { Success(v) => v A(B(x)) | [_, ...t] => 0 { a, .. } => a }"},
	{"match r\n    Error(message = Over by) => by\n    Node P(x = 0) _ => 0", "match r { Error { message: Over(by) } => by Node(P { x: 0 }, _) => 0 }"},
	{"x = handle E\n    put v => n := v\nin f ()", "let x = handle E put v => { n = v } in f()"},
	{"f () =\n    z\n    handle E\n        get => resume 1\n    use a <- g 1\n    a", "fn f() = { z\nhandle E { get => resume(1) }\nuse a <- g(1)\na }"},
	{"h = handler E\n    return v => v\nperform E.op 1 2\nperform E.op ()", "let h = handler E { return v => v }\nperform E.op(1, 2)\nperform E.op()"},
	{"t = spawn f 1\nsend c (await t)\nyield (recv c)", "let t = spawn f(1)\nsend(c, await(t))\nyield recv(c)"},
	{"effect S T\n    get : Unit => T\n    control put : (T, int) => Unit", "effect S<T> { get: fn() -> T\ncontrol put: fn(T, int) -> Unit }"},
	{"type T = L | N T (List int) | R(w : int)\ntype P =\n    x : int", "type T = L | N(T, List<int>) | R { w: int }\ntype P = { x: int }"},
	{"type S out A =\n    Dot\n    Box\n        v : A", "type S<out A> = Dot | Box { v: A }"},
	{"extern f (a : int) (b : Ptr) -> int", "extern fn f(a: int, b: Ptr) -> int"},
	{"(* a (* nested *) note *)\nnamespace n\nimport a::B\n    c as d\nmodule M\n    export f : int -> int\n    f x = x",
		"namespace n;\nimport a::B::{c as d}\nmodule M { export fn f(x: int) -> int = x }"},
	{"signature S\n    type T\n    v : T\n    f : (T, T) -> T", "signature S { opaque type T\nlet v: T\nfn f(_: T, _: T) -> T }"},
	{"größe = \"é${f \"ü\"}\"", "let größe = \"é${f(\"ü\")}\""},
}

func TestBothFlavorsGiveOneTree(t *testing.T) {
	for _, c := range twins {
		got := treeOf(t, "t.ospml", c[0], DialectCurrent)
		if want := strings.ReplaceAll(treeOf(t, "t.osp", c[1], DialectCurrent), "ARG", "$arg"); got != want {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, want)
		}
	}
}

func TestTheDialectsReadSomeTextDifferently(t *testing.T) {
	for _, c := range []struct{ name, text, older, current string }{
		{"t.osp", "let a = 1\n-b", `(Let a (Binary - 1 b))`, `(Let a 1) (Unary - b)`},
		{"t.ospml", "resume a + 1", `(Resume (Binary + a 1))`, `(Binary + (Resume a) 1)`},
		{"t.osp", "f(1\n- b)", `(Call f [(Binary - 1 b)])`, `(Call f [(Binary - 1 b)])`},
	} {
		older, current := treeOf(t, c.name, c.text, Dialect016), treeOf(t, c.name, c.text, DialectCurrent)
		if older != c.older || current != c.current {
			t.Errorf("%q: 0.16 reads %s, current reads %s", c.text, older, current)
		}
		if got := mustParse(t, c.name, c.text, "").Ambiguous; got != (older != current) {
			t.Errorf("%q: Ambiguous = %v", c.text, got)
		}
	}
}

func TestEvidence(t *testing.T) {
	for _, c := range []struct {
		name, text string
		want       Dialect
	}{
		{"t.osp", "fn f(x) = match x { A(b) => 1 }", ""},
		{"t.osp", "handle E op => 1 in 2", Dialect016},
		{"t.osp", "{ a = 1  a }", Dialect016},
		{"t.osp", "{ handle E { op => 1 }\n2 }", DialectCurrent},
		{"t.osp", "handler E { op => 1 }", DialectCurrent},
		{"t.osp", "effect E { control op: fn() -> int }", DialectCurrent},
		{"t.osp", "f(|| => 1)", DialectCurrent},
		{"t.osp", "{ use <- f()\n1 }", DialectCurrent},
		{"t.osp", "match x { { a: B } => 1 }", DialectCurrent},
		{"t.ospml", "handle E\n    op => 1\nin 2", Dialect016},
		{"t.ospml", "x = { a = 1 }", DialectCurrent},
		{"t.ospml", "match x\n    1 | 2 => 3", DialectCurrent},
	} {
		var got Dialect
		for _, e := range mustParse(t, c.name, c.text, "").Evidence {
			got += e.Dialect
		}
		if got != c.want {
			t.Errorf("%q speaks for %q, want %q", c.text, got, c.want)
		}
	}
}

func TestPositionsCountCharactersAndReachIntoStrings(t *testing.T) {
	var got []string
	for _, s := range mustParse(t, "t.osp", "// é\n\tlet é = \"日本\n${a + b}\"", "").Stmts {
		Inspect(s, func(n Node) bool {
			got = append(got, fmt.Sprintf("%T %s", n, n.Position())[len("*syntax."):])
			return true
		})
	}
	want := []string{"Let t.osp:2:6", "Interp t.osp:2:10", "StringLit t.osp:2:11", "Binary t.osp:3:5", "Ident t.osp:3:3", "Ident t.osp:3:7"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}

func TestMentionsSkipCommentsAndText(t *testing.T) {
	got := Mentions("a::b(\"no ${c}\") // no\nd::", FlavorDefault)
	if want := []string{"a::b", "c", "d"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
