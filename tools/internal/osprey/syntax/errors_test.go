package syntax

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// expectation matches `//! COLUMN text`, which stands on each line of a fixture that has an error.
var expectation = regexp.MustCompile(`//! (\d+) (.*)`)

func TestOneRunReportsEachErrorWhereItIs(t *testing.T) {
	for _, name := range []string{"testdata/errors.osp", "testdata/errors.ospml"} {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		want := map[string]string{}
		for i, line := range strings.Split(string(text), "\n") {
			if m := expectation.FindStringSubmatch(line); m != nil {
				want[fmt.Sprintf("%s:%d:%s", name, i+1, m[1])] = m[2]
			}
		}
		_, errs := Parse(name, string(text), Options{})
		for _, d := range errs {
			if part, ok := want[d.Pos.String()]; !ok || !strings.Contains(d.Message, part) {
				t.Errorf("unwanted error: %v", d)
			}
			delete(want, d.Pos.String())
		}
		for where, part := range want {
			t.Errorf("%s: no error that says %q", where, part)
		}
	}
}

func wantError(t *testing.T, name, text, want string) {
	t.Helper()
	decoded, err := Decode(name, []byte(text))
	if err == nil {
		_, errs := Parse(name, decoded, Options{})
		err = errs.Err()
	}
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%.40q: got %.300v, want %q", text, err, want)
	}
}

func TestUnterminatedTextEndsTheFile(t *testing.T) {
	wantError(t, "t.osp", "let a = 1\nlet b = \"x\n", "t.osp:2:9: this string is unterminated")
	wantError(t, "t.osp", "f(\"x)\ng(\"y\")\n", "the one that starts at line 1 should end on its line")
	wantError(t, "t.osp", `"${f(`, "t.osp:1:2: this `${` is unterminated")
	wantError(t, "t.ospml", "a = \"x\nb = \"", "t.ospml:1:5: this string is unterminated")
	wantError(t, "t.ospml", "a = 1\n(** doc (* *)", "t.ospml:2:1: this comment is unterminated")
}

func TestFlavors(t *testing.T) {
	if got := treeOf(t, "script.txt", "// osprey: flavor=ml\nf 1", ""); got != "(Call f [1])" {
		t.Errorf("the marker gave %s", got)
	}
	wantError(t, "t.osp", "\n// osprey: flavor=ml\n", "t.osp:2:1: this marker says flavor=ml, but the extension .osp")
	wantError(t, "t.osp", "# osprey: flavor=python\ndef f(): pass", "the Python flavor of Osprey is not supported")
	wantError(t, "t.ts", "function f() {}", "the TypeScript flavor of Osprey is not supported")
	wantError(t, "t.ospml", "// osprey: flavor=ml\n// osprey: types=lean4", `t.ospml:2:1: the type discipline "lean4" is not supported`)
	wantError(t, "t.osp", "// osprey: flavor=lisp", `unknown flavor "lisp"`)
}

func TestOrdinaryFilesMeanTheSame(t *testing.T) {
	resaves := map[string]func(string) string{
		"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":               func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"byte-order mark":  func(s string) string { return "\ufeff" + s },
		"UTF-16LE":         utf16Text(unicode.LittleEndian),
		"UTF-16BE":         utf16Text(unicode.BigEndian),
		"no final newline": strings.TrimSpace,
		"tabs":             func(s string) string { return strings.ReplaceAll(s, "    ", "\t") },
		"trailing spaces":  func(s string) string { return strings.ReplaceAll(s, " =\n", " =  \n   \n") },
		"#! line":          func(s string) string { return "#!/usr/bin/env hunt\n" + s },
	}
	for name, text := range map[string]string{
		"t.osp":   "// Größe, 大小, размер\nfn f(x) =\n    match x {\n        \"é\" => \"二\n行 🦅\"\n    }\n",
		"t.ospml": "(* Größe, 大小 *)\nf x =\n    match x\n        \"é\" => \"🦅\" // حجم\n",
	} {
		want := treeOf(t, name, text, "")
		for how, resave := range resaves {
			decoded, err := Decode(name, []byte(resave(text)))
			if err != nil {
				t.Fatal(err)
			}
			if got := treeOf(t, name, decoded, ""); got != want {
				t.Errorf("%s with %s: got %s, want %s", name, how, got, want)
			}
		}
	}
}

func utf16Text(order unicode.Endianness) func(string) string {
	return func(s string) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(s)
		return text
	}
}

func TestWhatIsNotTextIsOneErrorAtItsFirstByte(t *testing.T) {
	for text, place := range map[string]string{
		"l\x00e\x00t\x00":                      "1:2",
		"\xff\xfe\x00\x00l\x00\x00\x00":        "1:1",
		"1\r\n\"caf\xe9\"":                     "2:5",
		"\ufeff// é \x93\xfa":                  "1:6",
		"// cut short \xe2\x82":                "1:14",
		strings.Repeat("1\n", 9000) + "a\xffb": "9001:2",
	} {
		wantError(t, "t.osp", text, "t.osp:"+place+": this file is not UTF-8 text from here on")
	}
}

func TestLimits(t *testing.T) {
	const n = 3 * MaxDepth
	nested, chained := fmt.Sprint("limit of ", MaxNesting, " levels"), fmt.Sprint("limit of ", MaxDepth, " links")
	for _, c := range []struct{ name, start, repeated, end, want string }{
		{"t.osp", "", "(", "", nested},
		{"t.osp", "", `"${`, "", nested},
		{"t.osp", "", "!", "x", nested},
		{"t.osp", "", "x ?: ", "x", nested},
		{"t.osp", "", "|x| => ", "x", nested},
		{"t.osp", "", "spawn ", "x", nested},
		{"t.osp", "let x: ", "List<", "int", nested},
		{"t.osp", "let x: ", "() -> ", "int", nested},
		{"t.osp", "1", " + 1", "", chained},
		{"t.osp", "a", "<a", "", chained},
		{"t.osp", "x", ".f", "", chained},
		{"t.osp", "x", " |> f", "", chained},
		{"t.osp", "", "if a { 1 } else ", "{ 2 }", chained},
		{"t.osp", "{", "use <- f()\n", "1 }", chained},
		{"t.osp", "", "let = \n", "", "t.osp:100:"},
		{"t.ospml", "", "\\x => ", "x", nested},
		{"t.ospml", "", "await ", "x", nested},
		{"t.ospml", "", "x := ", "x", nested},
		{"t.ospml", "x : ", "int -> ", "int", nested},
		{"t.ospml", "1", " + 1", "", chained},
		{"t.ospml", "f x = x\nf", " 1", "", chained},
		{"t.ospml", "f", " x", " = 1", fmt.Sprint("limit of ", MaxParams, " parameters")},
	} {
		wantError(t, c.name, c.start+strings.Repeat(c.repeated, n)+c.end, c.want)
	}
	wantError(t, "t.osp", strings.Repeat(" ", MaxFileBytes+1), "limit of 8 MiB")
	wantError(t, "t.osp", strings.Repeat(",", MaxTokens+1), "limit of 2000000 tokens")

	mustParse(t, "t.osp", "1"+strings.Repeat(" + 1", MaxDepth-10), "")
	mustParse(t, "t.osp", strings.Repeat("[", MaxNesting-10)+strings.Repeat("]", MaxNesting-10), "")
}
