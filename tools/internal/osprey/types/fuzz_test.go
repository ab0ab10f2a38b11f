package types_test

import (
	"strings"
	"testing"

	"rules_hunt/tools/internal/osprey/builtin"
	"rules_hunt/tools/internal/osprey/core"
	"rules_hunt/tools/internal/osprey/project"
	"rules_hunt/tools/internal/osprey/types"
)

// FuzzCheck wants errors or a well-formed core for any program, and never a panic.
func FuzzCheck(f *testing.F) {
	for name := range fixtures {
		for _, text := range programs(f, name) {
			f.Add(strings.TrimSpace(text), false)
			// Without its faulty lines, a program reaches the later passes.
			var sound []string
			for line := range strings.Lines(strings.TrimSpace(text)) {
				if !strings.Contains(line, "// ERROR") {
					sound = append(sound, line)
				}
			}
			f.Add(strings.Join(sound, ""), false)
		}
	}
	f.Add("type T = Leaf | Node T T\nsize Leaf = 0\nsize (Node a b) = (size a + size b) ?: 0\nprint (size Leaf)\n", true)
	f.Fuzz(func(t *testing.T, text string, ml bool) {
		src, err := project.LoadText(map[bool]string{false: "fuzz.osp", true: "fuzz.ospml"}[ml], text)
		if err != nil {
			return
		}
		for _, dialect := range []builtin.Dialect{builtin.V016, builtin.Current} {
			prog, errs := types.Check(src, dialect)
			if (prog == nil) == (len(errs) == 0) {
				t.Fatalf("want a program or errors, got %v and %v", prog, errs)
			}
			if prog != nil {
				verify(t, prog)
			}
		}
	})
}

// verify checks the instances of a program against the rules of core.
func verify(t *testing.T, prog *core.Program) {
	type instance struct {
		fn   *core.Func
		args string
	}
	seen := map[instance]bool{}
	var visit func(*core.Func, []*core.Type)
	visit = func(fn *core.Func, args []*core.Type) {
		key := instance{fn, core.Key(args...)}
		if seen[key] || fn.Extern() {
			return
		}
		seen[key] = true
		ground := core.Instantiate(fn, args)
		if free := core.FreeVars(ground.Body, ground.Params...); len(free) > 0 {
			t.Fatalf("%s: `%s` is not bound", fn.Name, free[0].Name)
		}
		agree(t, ground.Body, ground.Result)
		core.Walk(ground.Body, func(e core.Expr) {
			verifyNode(t, e)
			if ref, ok := e.(*core.FuncRef); ok {
				agree(t, ref, core.Instantiate(ref.Func, ref.TypeArgs).Type())
				visit(ref.Func, ref.TypeArgs)
			}
		})
	}
	visit(prog.Init, nil)
	for _, fn := range prog.Funcs {
		if len(fn.DefaultArgs) == len(fn.TypeParams) {
			visit(fn, fn.DefaultArgs)
		}
	}
}

func verifyNode(t *testing.T, e core.Expr) {
	switch e := e.(type) {
	case *core.Overload:
		t.Fatalf("%s: an overload is left", e.Pos)
	case *core.Call:
		for i, param := range e.Fn.Head().Type.Params() {
			agree(t, e.Args[i], param)
		}
		agree(t, e, e.Fn.Head().Type.Result())
	case *core.If:
		agree(t, e.Cond, core.Bool)
		agree(t, e.Then, e.Type)
		agree(t, e.Else, e.Type)
	case *core.Match:
		for _, k := range e.Cases {
			agree(t, k.Body, e.Type)
		}
	case *core.Block:
		agree(t, e.Result, e.Type)
	case *core.Lambda:
		agree(t, e.Body, e.Type.Result())
	case *core.Construct:
		for i, f := range e.Variant.Fields {
			agree(t, e.Args[i], e.Type.FieldType(f))
		}
	case *core.List:
		for _, elem := range e.Elems {
			agree(t, elem, e.Type.Elem())
		}
	case *core.Concat:
		for _, part := range e.Parts {
			agree(t, part, core.String)
		}
	case *core.Prim:
		agree(t, e.Args[len(e.Args)-1], e.Args[0].Head().Type)
	case *core.Arith:
		for _, arg := range e.Args {
			agree(t, arg, map[bool]*core.Type{false: core.Int, true: core.Float}[e.Op >= core.FloatDiv])
		}
	}
}

// agree fails unless e has the type want, but for the names of records.
func agree(t *testing.T, e core.Expr, want *core.Type) {
	var same func(a, b *core.Type) bool
	same = func(a, b *core.Type) bool {
		if a, b = a.Resolved(), b.Resolved(); a.IsRecord() && b.IsRecord() || a.Kind == core.KindVar || b.Kind == core.KindVar {
			return true
		}
		ok := a.Kind == b.Kind && a.Data == b.Data && len(a.Args) == len(b.Args)
		for i := 0; ok && i < len(a.Args); i++ {
			ok = same(a.Args[i], b.Args[i])
		}
		return ok
	}
	if !same(e.Head().Type, want) {
		t.Fatalf("%s: %T has type %s where %s is needed", e.Head().Pos, e, e.Head().Type, want)
	}
}
