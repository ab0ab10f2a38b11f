package osprey_test

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rules_hunt/tools/internal/ktest"
	"rules_hunt/tools/internal/osprey"
	"rules_hunt/tools/internal/pipeline"
	"rules_hunt/tools/internal/replay"
	"rules_hunt/tools/internal/selection"
)

func TestFunctionsAndWhyTheyAreSkipped(t *testing.T) {
	program := check(t, `
effect Log { write: fn(string) -> Unit }
type Endless = { next: Endless }
type Button = Plain | Live { press: fn(int) -> int }
extern fn puts(text: string) -> int
fn add(a: int, b: int) = a + b
fn same(x) = x
fn apply(f, x) = f(x)
fn press(b: Button) = 1
fn logs() = perform Log.write("x")
fn quiet() = {
    handle Log { write text => print(text) }
    logs()
}
fn forever(e: Endless) = 1
effect Db { open: fn() -> Ptr }
fn opens() = perform Db.open()
fn pointer(p: Ptr) = 1`)
	got := map[string]string{}
	for _, fn := range program.Functions(osprey.Options{}) {
		got[fn.Name] = fn.Skip
	}
	want := map[string]string{
		"add": "", "same": "", "quiet": "", "apply": "", "press": "", "logs": "",
		"forever": "parameter `e` has no value within depth 3",
		"pointer": "parameter `p` has no value that can be built: only a running program can make a Ptr",
		"opens":   "the answer to `Db.open` has no value that can be built: only a running program can make a Ptr",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	for name, message := range map[string]string{
		"aply":    `no function named "aply"; nearest: apply, `,
		"forever": "cannot hunt function \"forever\": parameter `e` has no value",
		"puts":    `cannot hunt function "puts": it is an extern`,
	} {
		var usage *selection.Error
		if _, err := program.Lower(osprey.Options{Fn: name}); !errors.As(err, &usage) || !strings.HasPrefix(err.Error(), message) {
			t.Errorf("--fn %s: got %v, want %s", name, err, message)
		}
	}
}

func TestEntryStandsBesideMain(t *testing.T) {
	program := check(t, "let used = toUpperCase(\"a\")\nlet unused = input()\nfn f(text) = text + used\nprint(f(unused))")
	module := string(lower(t, program, osprey.Options{Mode: osprey.Symbolic, Fn: "f"}).IR)
	if !strings.Contains(definition(t, module, "main"), "@osprey.init(") {
		t.Error("main no longer runs the program")
	}
	initialisers := definition(t, module, "osprey.initialisers")
	if !strings.Contains(definition(t, module, osprey.Entry), "@osprey.initialisers(") ||
		!strings.Contains(initialisers, "osp_to_upper_case") || strings.Contains(initialisers, "osp_input") {
		t.Errorf("the entry should run the one initialiser that f needs:\n%s", initialisers)
	}
}

// objects are a witness's, by name.
type objects = map[string][]byte

func number(name string, n uint64) objects {
	return objects{name: binary.LittleEndian.AppendUint64(nil, n)}
}

func text(name, s string) objects {
	return joined(objects{name: []byte(s + "unused")}, number(name+".len", uint64(len(s))))
}

func joined(parts ...objects) objects {
	all := objects{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return all
}

const renderedTypes = `
type Item = { name: string, stock: int }
type Tree = Leaf | Node(Tree, Tree)
`

func TestWitnessesReadAsSource(t *testing.T) {
	float := func(x float64) objects { return number("x", math.Float64bits(x)) }
	cases := []struct {
		param   string
		objects objects
		want    string // the argument's source
		printed string // what print makes of that source, if it is not the same
	}{
		{"int", joined(number("x", 1<<63)), "-9223372036854775808", ""},
		{"bool", joined(number("x", 1)), "true", ""},
		{"float", float(-2), "-2.0", ""},
		{"float", float(1e300), `(parseFloat("1e+300") ?: 0.0)`, "1e+300"},
		{"float", float(math.Inf(-1)), `((parseFloat("1e308") ?: 0.0) * 10.0 * -1.0)`, "-inf"},
		{"string", text("x", "\"${\x01"), `"\"$" + "{" + (fromCodePoint(1) ?: "") + ""`, "\"${\x01"},
		{"List<Item>", joined(text("x[0].name", "q"), number("x", 1)), `[Item { name: "q", stock: 0 }]`, `[{ name: "q", stock: 0 }]`},
		{"Tree", joined(number("x", 1), number("x.1", 1)), "Node(Leaf, Node(Leaf, Leaf))", ""},
		{"Result<int, string>", joined(text("x.message", "no"), number("x", 1)), `Error { message: "no" }`, "Error(no)"},
		{"Map<string, int>", joined(text("x[0].key", "k"), number("x", 1), number("x[0].value", 7)), `{ "k": 7 }`, "-"},
	}
	var program, printed strings.Builder
	for _, c := range cases {
		declaration := renderedTypes + "fn f(x: " + c.param + ") = wrapAdd(0, 0)\n"
		stored, err := json.Marshal(lower(t, check(t, declaration), osprey.Options{Fn: "f"}).Side)
		var side osprey.Side
		if err != nil || json.Unmarshal(stored, &side) != nil {
			t.Fatalf("the side file does not round-trip: %v", err)
		}
		call, err := side.Plan.Render(c.objects)
		if err != nil || call.Source != "f("+c.want+")" || !call.Literal {
			t.Errorf("%s: got %+v, %v; want f(%s)", c.param, call, err, c.want)
		}
		check(t, declaration+"print("+call.Source+")")
		if c.printed == "" {
			c.printed = c.want
		}
		if c.printed != "-" {
			program.WriteString("print(" + call.Arguments[0].Value + ")\n")
			printed.WriteString(c.printed + "\n")
		}
	}
	if got, _, _ := runNative(t, check(t, renderedTypes+program.String())); got != printed.String() {
		t.Errorf("the sources do not give their values back (-want +got):\n%s", cmp.Diff(printed.String(), got))
	}
}

func TestWitnessesThatHaveNoSource(t *testing.T) {
	side := lower(t, check(t, renderedTypes+"fn f(x: string, tree: Tree) = 0"), osprey.Options{Fn: "f"}).Side
	if call, err := side.Plan.Render(text("x", "\xff")); err != nil || call.Literal || call.Source != `f("\xff", Leaf)` {
		t.Errorf("a string that is not UTF-8: got %+v, %v", call, err)
	}
	if _, err := side.Plan.Render(joined(number("tree", 2))); err == nil {
		t.Error("a variant that does not exist was accepted")
	}
}

func TestSampledFloatsAreNeverExhausted(t *testing.T) {
	program := check(t, "fn f(xs: List<float>) = 0\nfn g(n: int) = 0")
	for fn, want := range map[string]int{"f": 1, "g": 0} {
		if got := lower(t, program, osprey.Options{Fn: fn, FloatSamples: true}).Side.Incomplete; len(got) != want {
			t.Errorf("%s: incomplete because of %q; want %d reasons", fn, got, want)
		}
	}
}

func TestAComparedFunctionShowsAllThatACallerCouldObserve(t *testing.T) {
	program := check(t, `
effect Db { put: fn(string, int) -> Unit }
type Item = { name: string, counts: Map<string, int> }
fn stock() = {
    print("start")
    perform Db.put("a", 1)
    Item { name: "x", counts: { "b": 2, "a": 1 } }
}
fn price(item: Item) = 1
fn apply(f: (int) -> int) = f(1)`)
	opts := osprey.Options{Mode: osprey.Replay, Fn: "stock", Compared: true}
	replayer := &pipeline.Replayer{Tools: toolsWithRuntime(t), Native: pipeline.NativeOptions{
		Inputs: []string{write(t, "replay.ll", lower(t, program, opts).IR)}, Runtime: pipeline.OspreyRuntime,
	}}
	defer replayer.Close()
	var out strings.Builder
	if _, err := replayer.Run(t.Context(), "", replay.Options{Witness: &ktest.Test{}, Stdout: &out}); err != nil {
		t.Fatal(err)
	}
	if want := "start\nperform Db.put(\"a\", 1)\n{ name: \"x\", counts: { \"a\": 1 \"b\": 2 } }\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
	if got := program.Signature("price"); got != "(item: Item) -> int; Item = Item(name: string, counts: Map<string, int>)" {
		t.Errorf("the signature is %s", got)
	}
	if got := program.Functions(opts)[2]; !strings.Contains(got.Skip, "not compared") {
		t.Errorf("got %+v", got)
	}
}
