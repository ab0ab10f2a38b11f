package types_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/diag"
	"rules_hunt/tools/internal/osprey/project"
	"rules_hunt/tools/internal/osprey/types"
)

var fixtures = map[string][]builtin.Dialect{
	"both.osp":    {builtin.V016, builtin.Current},
	"0.16.osp":    {builtin.V016},
	"current.osp": {builtin.Current},
}

// programs splits a fixture at its `---` lines. Each program keeps its line numbers.
func programs(t testing.TB, name string) []string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	var out []string
	skipped := 0
	for chunk := range strings.SplitSeq(string(text), "---\n") {
		out = append(out, strings.Repeat("\n", skipped)+chunk)
		skipped += strings.Count(chunk, "\n") + 1
	}
	return out
}

func check(t testing.TB, text string, dialect builtin.Dialect) (*core.Program, diag.List) {
	t.Helper()
	src, err := project.LoadText("test.osp", text)
	if err != nil {
		t.Fatal(err)
	}
	return types.Check(src, dialect)
}

func mustCheck(t testing.TB, text string, dialect builtin.Dialect) *core.Program {
	t.Helper()
	prog, errs := check(t, text, dialect)
	if len(errs) > 0 {
		t.Fatal(errs)
	}
	return prog
}

// TestErrors wants exactly the errors that the fixtures mark with `// ERROR text`.
func TestErrors(t *testing.T) {
	for name, dialects := range fixtures {
		for _, dialect := range dialects {
			for i, text := range programs(t, name) {
				t.Run(fmt.Sprintf("%s/%s/%d", name, dialect, i), func(t *testing.T) {
					_, errs := check(t, text, dialect)
					for n, line := range strings.Split(text, "\n") {
						_, mark, marked := strings.Cut(line, "// ERROR ")
						message, note, _ := strings.Cut(mark, " // NOTE ")
						at := slices.IndexFunc(errs, func(d diag.Diagnostic) bool {
							return d.Pos.Line == n+1 && strings.Contains(d.Message, message) && strings.Contains(strings.Join(d.Notes, "\n"), note)
						})
						if marked && at < 0 {
							t.Errorf("%s:%d: no error %q", name, n+1, mark)
						} else if marked {
							errs = slices.Delete(errs, at, at+1)
						}
					}
					for _, d := range errs {
						t.Errorf("%s:%d: unexpected error: %s %q", name, d.Pos.Line, d.Message, d.Notes)
					}
				})
			}
		}
	}
}

func TestAutoPicksADialect(t *testing.T) {
	for text, want := range map[string]builtin.Dialect{
		`print("either")`:                                          builtin.Current,
		`print(sqrt(2.0))`:                                         builtin.Current,
		`print((length(input()) + 1) ?: 0)`:                        builtin.V016,
		`print(length(input()) + 1)`:                               builtin.V016,
		"effect E { e: fn() -> int }\nprint(handle E e => 1 in 2)": builtin.V016,
	} {
		if got := mustCheck(t, text, builtin.Both).Dialect; got != want {
			t.Errorf("%s: checked as %s, want %s", text, got, want)
		}
	}
}

func TestAutoNamesTheLikelierDialect(t *testing.T) {
	for text, want := range map[string]string{
		"fn inc(n) = (n + 1) ?: 0\nprint(missing)":   "checked as the 0.16 dialect",
		"fn root(x) = sqrt(x)\nprint(missing)":       "checked as the current dialect",
		"fn id(n: int) -> int = n + 0\nprint(id(1))": "checked as the current dialect",
		"let f = || => 1\nprint((f() + 1) ?: 0)":     "checked as the current dialect",
		"print(missing)":                             "",
	} {
		_, errs := check(t, text, builtin.Both)
		if len(errs) != 1 {
			t.Fatalf("%s: want one error, got %v", text, errs)
		}
		if notes := strings.Join(errs[0].Notes, "\n"); !strings.Contains(notes, want) || want == "" && notes != "" {
			t.Errorf("%s: notes %q, want %q", text, notes, want)
		}
	}
}

func TestFunctionsKnowTheirDefaultTypeAndEffects(t *testing.T) {
	prog := mustCheck(t, `
type Item = { name: string, price: float }
effect Log { line: fn(string) -> Unit }
effect Cell<T> { get: fn() -> T }
fn same(x) = x
fn size(x) = length(x)
fn scale(x) = x * 2.0
fn cost(item) = item.price + item.price
fn next(n) = n + 1
fn odd(n) = if n == 0 { false } else { even(wrapSub(n, 1)) }
fn even(n) = if n == 0 { true } else { perform Log.line("step")
    odd(wrapSub(n, 1)) }
fn quiet(n) = { handle Log { line _ => print("") }
    odd(n) }
fn read() -> string = perform Cell.get()
fn curried(a) = fn(b) => perform Log.line("${a}${b}")
`, builtin.Current)
	var got []string
	for _, fn := range prog.Funcs {
		got = append(got, fmt.Sprint(fn.Name, " ", core.Instantiate(fn, fn.DefaultArgs).Type(), " ", fn.Unhandled))
	}
	want := []string{
		"same (int) -> int []",
		"size (string) -> int []",
		"scale (float) -> float []",
		"cost (Item) -> float []",
		"next (int) -> int [Arith.overflow]",
		"odd (int) -> bool [Log.line]",
		"even (int) -> bool [Log.line]",
		"quiet (int) -> bool []",
		"read () -> string [Cell<string>.get]",
		"curried (int) -> (int) -> Unit [Log.line]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// A missed dependency would leave a stale value in a cache.
func TestAFunctionThatIsLostTrackOfHasUnknownDependencies(t *testing.T) {
	for wraps, want := range map[int]string{2: "Signal<int>.read", 9: core.UnknownDependency} {
		prog := mustCheck(t, chain("fn wrap(f) = || => f()\nlet f0 = || => perform Signal<int>.read()", "let f$1 = wrap(f$0)", wraps)+
			fmt.Sprintf("print(signalDependencies(f%d))", wraps), builtin.Current)
		if got := slices.Collect(maps.Values(prog.Dependencies)); len(got) != 1 || !slices.Equal(got[0], []string{want}) {
			t.Errorf("in %d closures: got %q, want only %s", wraps, got, want)
		}
	}
}

// chain repeats a line, in which $0 is the previous number and $1 the line's own.
func chain(first, step string, n int) string {
	var b strings.Builder
	b.WriteString(first + "\n")
	for i := range n {
		b.WriteString(strings.NewReplacer("$0", fmt.Sprint(i), "$1", fmt.Sprint(i+1)).Replace(step) + "\n")
	}
	return b.String()
}

func TestExplosiveProgramsAreRefused(t *testing.T) {
	const pair = "type P<A, B> = { a: A, b: B }\n"
	for name, text := range map[string]string{
		"wide value":     chain(pair+"let v0 = 1", "let v$1 = P { a: v$0, b: v$0 }", 60),
		"squared type":   chain(pair+"fn f0(x) = P { a: x, b: x }", "fn f$1(x) = f$0(f$0(x))", 60),
		"deep type":      chain("fn f0(x) = [x]", "fn f$1(x) = f$0(f$0(x))", 60),
		"wide alias":     chain(pair+"type T0 = List<int>", "type T$1 = P<T$0, T$0>", 60) + "fn f(x: T60) = 1",
		"wide instance":  chain(pair+"fn f0(x) = 1", "fn f$1(x) = f$0(P { a: x, b: x })", 60),
		"local instance": chain(pair+"fn main() = {\nlet f0 = fn(x) => 1", "let f$1 = fn(x) => f$0(P { a: x, b: x })", 60) + "print(f60(1))\n}",
	} {
		if _, errs := check(t, text, builtin.Both); len(errs) != 1 || !strings.Contains(errs[0].Message, "too large") {
			t.Errorf("%s: got %v", name, errs)
		}
	}
}

func TestLongChainsAreAccepted(t *testing.T) {
	for name, text := range map[string]string{
		"forward calls":        chain("", "fn f$0(x) = f$1(x)", 3000) + "fn f3000(x) = x",
		"generic arithmetic":   chain("fn f0(a, b) = a + b", "fn f$1(a, b) = f$0(a, b) + f$0(b, a)", 300),
		"wide recursive group": chain("", "fn f$0(x) = { print(length(x))\n f$1([]) }", 1000) + "fn f1000(x) = f0([x])",
		"one recursive group":  chain("", "fn f$0(x) = f$1(x)", 3000) + "fn f3000(x) = f0(x)",
	} {
		for _, dialect := range fixtures["both.osp"] {
			if _, errs := check(t, text, dialect); len(errs) > 0 {
				t.Errorf("%s in %s: %v", name, dialect, errs[0])
			}
		}
	}
}
