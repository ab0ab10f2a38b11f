package syntax

import (
	"os"
	"strings"
	"testing"

	"rules_hunt/tools/internal/osprey/diag"
)

func FuzzDefault(f *testing.F) {
	for _, c := range defaultTrees {
		f.Add([]byte(c[0]))
	}
	fuzzParser(f, "t.osp", "testdata/errors.osp")
}

func FuzzML(f *testing.F) {
	for _, c := range twins {
		f.Add([]byte(c[0]))
	}
	fuzzParser(f, "t.ospml", "testdata/errors.ospml")
}

// fuzzParser checks that any bytes give either errors that lie in the file, or a whole tree.
func fuzzParser(f *testing.F, name, fixture string) {
	seed, err := os.ReadFile(fixture)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := Decode(name, data)
		if err != nil {
			return
		}
		for _, dialect := range []Dialect{Dialect016, DialectCurrent} {
			file, errs := Parse(name, text, Options{Dialect: dialect})
			for _, d := range errs {
				if _, ok := (diag.Sources{name: text}).Line(d.Pos); !ok {
					t.Errorf("this error is outside the file: %v", d)
				}
			}
			if len(errs) == 0 {
				checkTree(t, file)
			}
		}
	})
}

func checkTree(t *testing.T, file *File) {
	for _, s := range file.Stmts {
		Inspect(s, func(n Node) bool {
			switch n := n.(type) {
			case *opener, *clause, *valueSignature:
				t.Errorf("%s: a %T outlived its block", n.Position(), n)
			case *Lambda:
				if n.Body == nil {
					t.Errorf("%s: a lambda has no body", n.Pos)
				}
			}
			if !n.Position().IsValid() {
				t.Errorf("a %T has no position", n)
			}
			return true
		})
	}
	if tree := show(file.Stmts); file.Flavor == FlavorML && strings.Contains(tree, "(TupleType [") && !strings.Contains(tree, `"`) {
		t.Errorf("a tuple type outlived the parser: %s", tree)
	}
}
